//! The arrays that hold one area's flow while it is solved, and the simple forces on it.

use bevy::prelude::*;

use super::Layout;
use super::passages::{Cushion, Orifice, Part, Passages};
use crate::algorithms::Cores;
use crate::fluid::NODE;

/// New arrays have room for this many more rows, so that spare nodes seldom make them move.
const ROWS_IN_RESERVE: usize = 16;

/// The nodes of one area.
///
/// A node's *faces* are its left side (axis 0) and its bottom (axis 1). Arrays for faces and for
/// nodes share one [`Layout`].
pub(in crate::fluid) struct Nodes {
    pub layout: Layout,
    pub cores: Cores,
    /// The speed through each face, in cells a tick.
    pub velocity: [Vec<f32>; 2],
    pub pressure: Vec<f32>,
    /// For each node, a bit for each of its 16 cells that fluid can flow through: see
    /// [`walls`](super::walls).
    pub open_part: Vec<u16>,
    /// The share of each face that is open.
    pub(super) aperture: [Vec<f32>; 2],
    /// For each node, 1 if its pressure is solved for, and 0 if it has the pressure of the open
    /// air.
    pub is_fluid: Vec<f32>,
    /// The nodes that pumps hold, each with its velocity. Of two entries for one node, the later counts.
    pub(super) held: Vec<(usize, Vec2)>,
    /// The parts of the nodes that walls cut apart, in the order of those nodes. Each is the spare
    /// node of its number.
    pub parts: Vec<Part>,
    pub passages: Passages,
    /// The closed pockets of gas that press on the fluid.
    pub(super) cushions: Vec<Cushion>,
    pub orifices: Vec<Orifice>,
}

impl Nodes {
    /// Makes nodes that are at rest and are all wall.
    pub(in crate::fluid) fn new(layout: Layout, cores: Cores) -> Self {
        let zeros = || zeros_with_reserve(layout);
        Self {
            layout,
            cores,
            velocity: [zeros(), zeros()],
            pressure: zeros(),
            open_part: zeros_with_reserve(layout),
            aperture: [zeros(), zeros()],
            is_fluid: zeros(),
            held: Vec::new(),
            parts: Vec::new(),
            passages: Passages::default(),
            cushions: Vec::new(),
            orifices: Vec::new(),
        }
    }

    /// Makes room in every array for some more spare nodes.
    pub(super) fn add_spares(&mut self, count: usize) {
        self.layout.spares += count;
        let length = self.layout.len();
        self.open_part.resize(length, 0);
        let of_faces = self.velocity.iter_mut().chain(&mut self.aperture);
        for values in of_faces.chain([&mut self.pressure, &mut self.is_fluid]) {
            values.resize(length, 0.0);
        }
    }

    /// The node of the rectangle in which a node lies: itself, or the one that it is a part of.
    pub(in crate::fluid) fn home_of(&self, node: usize) -> usize {
        self.layout.spare_number(node).map_or(node, |nth| self.parts[nth].home)
    }

    /// The lower left cell of a node or a part, counted from the area's corner.
    #[inline]
    pub(in crate::fluid) fn corner_of(&self, node: usize) -> IVec2 {
        self.layout.place_of(self.home_of(node)).map(|along| (along * NODE) as i32).into()
    }

    /// The spare nodes that are the parts of a node. There are none unless walls cut it apart.
    pub(in crate::fluid) fn parts_of(&self, home: usize) -> impl Iterator<Item = usize> + use<'_> {
        let first = self.parts.partition_point(|part| part.home < home);
        let own = self.parts[first..].iter().take_while(move |part| part.home == home);
        own.enumerate().map(move |(nth, _)| self.layout.spare(first + nth))
    }

    /// The face on one side of a node, whose `sign` is -1 or 1 along an axis.
    pub(in crate::fluid) fn face_of(&self, node: usize, axis: usize, sign: isize) -> usize {
        if sign > 0 { node + self.layout.step(axis) as usize } else { node }
    }

    /// The node that fluid reaches through one side of a node, or `None` if that side is closed.
    pub(in crate::fluid) fn neighbour(
        &self,
        node: usize,
        axis: usize,
        sign: isize,
    ) -> Option<usize> {
        let face = self.face_of(node, axis, sign);
        if self.aperture[axis][face] > 0.0 {
            Some(node.wrapping_add_signed(sign * self.layout.step(axis)))
        } else {
            self.passages.beyond(axis, face)
        }
    }

    /// The nodes and parts of air that border fluid, and whose last pressure was no more than `limit`.
    pub(in crate::fluid) fn bordering_air(&self, limit: f32) -> Vec<usize> {
        let row = self.layout.step(1);
        let mut found = self.layout.nodes_where(
            self.cores,
            #[inline(always)]
            |band| {
                let (pressure, open_part) =
                    (band.of(&self.pressure, 0), band.of(&self.open_part, 0));
                let [own, left, right, below, above] =
                    band.around(&self.is_fluid, [0, -1, 1, -row, row]);
                let [left_face, right_face] = band.around(&self.aperture[0], [0, 1]);
                let [bottom, top] = band.around(&self.aperture[1], [0, row]);
                #[inline(always)]
                move |i| {
                    // A face that is closed in the arrays may still have a passage to fluid.
                    let may_border = (left[i] + right[i] + below[i] + above[i] > 0.0)
                        | (left_face[i] * right_face[i] * bottom[i] * top[i] == 0.0);
                    (own[i] == 0.0) & (open_part[i] != 0) & (pressure[i] <= limit) & may_border
                }
            },
        );
        found.retain(|&node| {
            let sides = [(0, -1), (0, 1), (1, -1), (1, 1)].into_iter();
            sides
                .filter_map(|(axis, sign)| self.neighbour(node, axis, sign))
                .any(|it| self.is_fluid[it] > 0.0)
        });
        found
    }

    /// The velocity at a node's centre.
    #[inline(always)]
    pub(in crate::fluid) fn centre_velocity(&self, node: usize) -> Vec2 {
        let [across, up] = &self.velocity;
        Vec2::new(across[node] + across[node + 1], up[node] + up[node + self.layout.stride]) / 2.0
    }

    /// Changes a node's velocity. It shares each face with a neighbour, so a face gets half.
    pub(in crate::fluid) fn accelerate(&mut self, node: usize, change: Vec2) {
        for (axis, face) in self.layout.faces_of(node) {
            self.velocity[axis][face] += change[axis] / 2.0;
        }
    }

    /// Pulls a node's velocity towards another, by the share `grip` of their difference.
    pub(in crate::fluid) fn drag_towards(&mut self, node: usize, velocity: Vec2, grip: f32) {
        self.accelerate(node, (velocity - self.centre_velocity(node)) * grip);
    }

    /// Holds a node at a velocity, as a pump does. The next [`Self::project`] sets that velocity,
    /// and lets pressure change it only a little.
    pub(in crate::fluid) fn hold(&mut self, node: usize, velocity: Vec2) {
        for part in self.parts_of(node).collect::<Vec<_>>() {
            self.held.push((part, velocity));
        }
        self.held.push((node, velocity));
    }

    /// Slows the fluid. Every face loses the share `drag` of its speed. A face beside a wall also
    /// loses the share `friction` for each cell a tick of its speed.
    pub(in crate::fluid) fn slow_down(&mut self, drag: f32, friction: f32) {
        let Self { layout, cores, velocity, aperture, .. } = self;
        for axis in 0..2 {
            let crosswise = &aperture[1 - axis];
            let along = layout.step(axis);
            let aside = layout.step(1 - axis);
            layout.fill(
                *cores,
                &mut velocity[axis],
                #[inline(always)]
                |band, speeds| {
                    let [a, b, c, d] = band.around(crosswise, [0, -along, aside, aside - along]);
                    for (i, speed) in speeds.iter_mut().enumerate() {
                        let walled = 1.0 - (a[i] + b[i] + c[i] + d[i]) / 4.0;
                        *speed /= 1.0 + drag + friction * walled * speed.abs();
                    }
                },
            );
        }
        self.passages.slow_down(&self.layout, &self.aperture, drag, friction);
        self.passages.show(&mut self.velocity);
    }
}

fn zeros_with_reserve<T: Copy + Default>(layout: Layout) -> Vec<T> {
    let mut values = Vec::with_capacity(layout.len() + ROWS_IN_RESERVE * layout.stride);
    values.resize(layout.len(), T::default());
    values
}
