//! The unknowns that do not fit the regular grid: the parts of cut nodes, the passages between
//! them, and closed pockets of gas.
//!
//! A thin wall may cut a node into parts that have nothing to do with each other, such as the inside
//! and the outside of a pipe. Each part then gets a pressure of its own, and each opening between a
//! part and a neighbour a speed of its own. Such nodes are few, so they are kept in lists, and the
//! loops over the regular grid see a cut node as a wall.

use super::Layout;
use super::float::limited;
use crate::fluid::NODE;

/// One of the groups of cells into which walls cut a node.
#[derive(Clone, Copy, Debug)]
pub(in crate::fluid) struct Part {
    /// The node that it lies in.
    pub home: usize,
    /// A bit for each of that node's 16 cells that belongs to it.
    pub cells: u16,
}

/// An opening between two nodes, of which one at least is a [`Part`].
#[derive(Clone, Copy, Debug)]
pub(in crate::fluid) struct Passage {
    pub axis: usize,
    /// The node on its left or below it, and the node on its right or above it.
    pub(super) ends: [usize; 2],
    /// The face of the regular grid that it is a piece of.
    pub face: usize,
    /// Which of that face's four cells it begins at. Together with the face, this names it from
    /// one tick to the next.
    pub first_cell: u16,
    /// The share of a whole face that it takes up.
    pub(super) aperture: f32,
    /// In cells a tick, along the axis.
    pub speed: f32,
    /// The faces of its two ends on which it lies.
    pub(super) sides: [usize; 2],
    /// The speeds that [`Passages::show`] last wrote to those faces.
    pub(super) shown: [f32; 2],
}

/// A closed pocket of gas, as the pressure solver sees it: one more unknown, which every surface
/// that borders the pocket shares (Goldade, Aanjaneya and Batty 2020).
#[derive(Clone, Debug)]
pub(in crate::fluid) struct Cushion {
    /// The nodes without fluid that lie in the pocket and border the fluid.
    pub nodes: Vec<usize>,
    /// Its pressure before this tick's flow.
    pub pressure: f32,
    /// The net flow into it that raises its pressure by one unit.
    pub compliance: f32,
}

/// An opening from a node to outside the world.
#[derive(Clone, Copy, Debug)]
pub(in crate::fluid) struct Orifice {
    pub node: usize,
    /// The pressure beyond it.
    pub outside: f32,
    /// The flow through it for a unit of difference in pressure.
    pub conductance: f32,
}

#[derive(Default)]
pub(in crate::fluid) struct Passages {
    pub list: Vec<Passage>,
    /// For each face, the sum of the apertures of the passages on it. Empty if there are none.
    apertures: [Vec<f32>; 2],
    /// For each face of an end of a passage, the other end of the widest one there, or 0.
    beyond: [Vec<u32>; 2],
}

impl Passage {
    /// The faces that show its speed: those of its two ends, and that of the regular grid. An end
    /// that is no part has the last as its own.
    fn faces(&self) -> impl Iterator<Item = usize> + use<> {
        let own = Some(self.face).filter(|face| !self.sides.contains(face));
        self.sides.into_iter().chain(own)
    }
}

impl Passages {
    pub(super) fn new(mut list: Vec<Passage>, layout: Layout) -> Self {
        if list.is_empty() {
            return Self::default();
        }
        let mut apertures = [layout.zeros(), layout.zeros()];
        let mut beyond = [vec![0; layout.len()], vec![0; layout.len()]];
        list.sort_by(|a, b| a.aperture.total_cmp(&b.aperture));
        for passage in &list {
            let Passage { axis, ends, sides, aperture, .. } = *passage;
            passage.faces().for_each(|face| apertures[axis][face] += aperture);
            beyond[axis][sides[0]] = ends[1] as u32;
            beyond[axis][sides[1]] = ends[0] as u32;
        }
        Self { list, apertures, beyond }
    }

    /// The node that the widest passage through a node's face leads to.
    pub(super) fn beyond(&self, axis: usize, face: usize) -> Option<usize> {
        self.beyond[axis].get(face).filter(|&&node| node != 0).map(|&node| node as usize)
    }

    /// Writes to each face the mean speed of the passages on it. Whatever reads a node's faces then
    /// works for a part too.
    pub(in crate::fluid) fn show(&mut self, velocity: &mut [Vec<f32>; 2]) {
        for passage in &self.list {
            passage.faces().for_each(|face| velocity[passage.axis][face] = 0.0);
        }
        for passage in &self.list {
            let Passage { axis, speed, aperture, .. } = *passage;
            for face in passage.faces() {
                let speeds = &mut velocity[axis];
                speeds[face] =
                    limited(speeds[face] + speed * aperture / self.apertures[axis][face]);
            }
        }
        for passage in &mut self.list {
            passage.shown = passage.sides.map(|face| velocity[passage.axis][face]);
        }
    }

    /// The faces of the regular nodes without fluid that a part with fluid opens into, each with the
    /// speed of that opening. The dry parts beside it must not slow such a jet.
    pub(super) fn outlets(&self, axis: usize, is_fluid: &[f32]) -> Vec<(usize, f32)> {
        let is_outlet = |passage: &&Passage| {
            let regular = passage.sides.iter().position(|&side| side == passage.face);
            let is_wet = |end: usize| is_fluid[passage.ends[end]] > 0.0;
            passage.axis == axis && regular.is_some_and(|end| !is_wet(end) && is_wet(1 - end))
        };
        self.list.iter().filter(is_outlet).map(|passage| (passage.face, passage.speed)).collect()
    }

    /// Takes over what forces have done to the faces of its ends since [`Self::show`].
    pub(super) fn take_forces(&mut self, velocity: &[Vec<f32>; 2]) {
        for passage in &mut self.list {
            for (face, shown) in passage.sides.into_iter().zip(passage.shown) {
                passage.speed += velocity[passage.axis][face] - shown;
            }
        }
    }

    /// Advection by the upwind scheme: a passage takes on some of the speed with which fluid enters
    /// the node upstream of it. It is why water needs a head to speed up into a pipe.
    pub(super) fn advect(
        &mut self,
        layout: &Layout,
        velocity: &[Vec<f32>; 2],
        regular: &[Vec<f32>; 2],
    ) {
        for passage in &mut self.list {
            let Passage { axis, ends, speed, .. } = *passage;
            let entry = if speed > 0.0 { ends[0] } else { ends[1] + layout.step(axis) as usize };
            // As on the regular grid, fluid that comes round a step of a wall is not slowed by it.
            if regular[axis][entry] + self.apertures[axis][entry] > 0.0 {
                let share = (speed.abs() / NODE as f32).min(1.0);
                passage.speed += (velocity[axis][entry] - speed) * share;
            }
        }
    }

    /// Does for the passages what `Nodes::slow_down` does for the faces.
    pub(super) fn slow_down(
        &mut self,
        layout: &Layout,
        regular: &[Vec<f32>; 2],
        drag: f32,
        friction: f32,
    ) {
        for passage in &mut self.list {
            let other = 1 - passage.axis;
            let aside = layout.step(other) as usize;
            let [a, b] = passage.ends;
            let open = |face: usize| regular[other][face] + self.apertures[other][face];
            let walled = 1.0 - (open(a) + open(a + aside) + open(b) + open(b + aside)) / 4.0;
            passage.speed /= 1.0 + drag + friction * walled * passage.speed.abs();
        }
    }

    /// Gives each passage that touches no fluid the mean speed of the moving faces that lie before
    /// and behind it, so that a surface can advance through it.
    pub(super) fn extrapolate(
        &mut self,
        layout: &Layout,
        velocity: &[Vec<f32>; 2],
        is_fluid: &[f32],
    ) {
        for passage in &mut self.list {
            let Passage { axis, ends: [a, b], .. } = *passage;
            if is_fluid[a] + is_fluid[b] == 0.0 {
                let around = [a, b + layout.step(axis) as usize].map(|face| velocity[axis][face]);
                let moving = around.iter().filter(|&&speed| speed != 0.0).count();
                passage.speed = (around[0] + around[1]) / moving.max(1) as f32;
            }
        }
    }
}
