//! The arrays that hold one area's flow while it is solved, and the simple forces on it.

use bevy::prelude::*;

use super::Layout;
use crate::algorithms::Cores;

/// The nodes of one area.
///
/// A node's *faces* are its left side (axis 0) and its bottom (axis 1). Arrays for faces and for
/// nodes share one [`Layout`].
pub(in crate::fluid) struct Nodes {
    pub layout: Layout,
    pub(super) cores: Cores,
    /// The speed through each face, in cells a tick.
    pub velocity: [Vec<f32>; 2],
    pub pressure: Vec<f32>,
    /// Which of each node's 16 cells belong to it: see [`walls`].
    pub room: Vec<u16>,
    /// The share of each face that is open.
    pub(super) aperture: [Vec<f32>; 2],
    /// 1 where the pressure is solved for, and 0 where it is that of the open air.
    pub is_fluid: Vec<f32>,
    /// The velocity at which a pump holds each node. Empty while there is no such node.
    pub(super) held: Vec<Option<Vec2>>,
}

impl Nodes {
    /// Nodes at rest, and all wall.
    pub(in crate::fluid) fn new(layout: Layout, cores: Cores) -> Self {
        Self {
            layout,
            cores,
            velocity: [layout.zeros(), layout.zeros()],
            pressure: layout.zeros(),
            room: vec![0; layout.len()],
            aperture: [layout.zeros(), layout.zeros()],
            is_fluid: layout.zeros(),
            held: Vec::new(),
        }
    }

    /// The two faces of a node on each axis, as axis and index.
    pub(super) fn faces_of(&self, node: usize) -> [(usize, usize); 4] {
        [(0, node), (0, node + 1), (1, node), (1, node + self.layout.stride)]
    }

    /// The velocity at a node's centre.
    #[inline(always)]
    pub(in crate::fluid) fn centre_velocity(&self, node: usize) -> Vec2 {
        let [across, up] = &self.velocity;
        Vec2::new(across[node] + across[node + 1], up[node] + up[node + self.layout.stride]) / 2.0
    }

    /// Changes a node's velocity. It shares each face with a neighbour, so a face gets half.
    pub(in crate::fluid) fn accelerate(&mut self, node: usize, change: Vec2) {
        for (axis, face) in self.faces_of(node) {
            self.velocity[axis][face] += change[axis] / 2.0;
        }
    }

    /// Takes away a share of the difference between a node's velocity and another.
    pub(in crate::fluid) fn drag_towards(&mut self, node: usize, velocity: Vec2, grip: f32) {
        self.accelerate(node, (velocity - self.centre_velocity(node)) * grip);
    }

    /// Has the next [`Self::project`] set a node's velocity, and let pressure change it only a little.
    pub(in crate::fluid) fn hold(&mut self, node: usize, velocity: Vec2) {
        self.held.resize(self.layout.len(), None);
        self.held[node] = Some(velocity);
    }

    /// Slows the fluid. `friction` is the share of its speed that a face beside a wall loses for
    /// each cell a tick that it has, and `drag` the share that every face loses.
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
    }
}
