//! Advection: the flow carries its own velocity along.
//!
//! Each face takes the velocity from the point that its fluid comes from (the semi-Lagrangian
//! method). Steps are so short that this point lies within a node of the face, so the value is a
//! weighted sum of nine fixed neighbours.

use super::Nodes;
use super::float::{greater, lesser};
use super::walls::ways_aside;
use crate::fluid::NODE;

/// The blend between linear interpolation (0), which smears eddies away, and quadratic
/// interpolation (1), which overshoots.
const SHARPNESS: f32 = 0.7;

impl Nodes {
    /// The greatest speed through any face.
    pub(in crate::fluid) fn top_speed(&self) -> f32 {
        let [across, up] = self.velocity.each_ref().map(|it| self.layout.largest(self.cores, it));
        greater(across, up)
    }

    /// Advects the velocity through one tick, in steps of at most a node. Returns the number of
    /// steps, which is how many nodes the fastest fluid crosses.
    pub(in crate::fluid) fn advect(&mut self) -> usize {
        let steps = (self.top_speed() / NODE as f32).ceil() as usize;
        self.passages.advect(&self.layout, &self.velocity, &self.aperture);
        for _ in 0..steps {
            let advected = |axis| self.advected(axis, 1.0 / (steps * NODE) as f32);
            self.velocity = self.layout.for_both_axes(self.cores, advected);
        }
        steps
    }

    /// The speeds along one axis after a step. `nodes_per_speed` is how many nodes a speed of one
    /// cell a tick covers in that step.
    fn advected(&self, axis: usize, nodes_per_speed: f32) -> Vec<f32> {
        let along = self.layout.step(axis);
        let aside = self.layout.step(1 - axis);
        let own = &self.velocity[axis];
        let other = &self.velocity[1 - axis];
        let mut advected = self.layout.zeros();
        self.layout.fill(
            self.cores,
            &mut advected,
            #[inline(always)]
            |band, speeds| {
                let offsets = [
                    -aside - along,
                    -aside,
                    along - aside,
                    -along,
                    0,
                    along,
                    aside - along,
                    aside,
                    aside + along,
                ];
                let near = band.around(own, offsets);
                let is_open = band.around(&self.aperture[axis], offsets);
                let crosswise = band.around(other, [0, -along, aside, aside - along]);
                let ways = band.around(&self.aperture[1 - axis], [0, -along, aside, aside - along]);
                for i in 0..speeds.len() {
                    let sideways =
                        (crosswise[0][i] + crosswise[1][i]) + (crosswise[2][i] + crosswise[3][i]);
                    let middle = near[4][i];
                    let forwards = middle * nodes_per_speed;
                    // A closed face is given this face's speed and not zero, so that fluid slides
                    // along a stepped wall without being slowed. So is a face beyond a thin wall.
                    let [before, after] = ways_aside(ways, i);
                    let is_reached = [before, 1.0, after];
                    let mut around = [0.0; 9];
                    for nth in 0..9 {
                        let speed = near[nth][i];
                        around[nth] = if is_open[nth][i] * is_reached[nth / 3] > 0.0 {
                            speed
                        } else {
                            middle
                        };
                    }
                    // Fluid that comes out of a pipe one node wide has no speed across that. It would
                    // otherwise keep all that gravity gave it at the mouth, and point down.
                    for (side, first) in [(0, 0), (2, 6)] {
                        let is_closed = |nth: usize| is_open[first + nth][i] == 0.0;
                        let is_pipe = is_closed(1)
                            & ((is_closed(2) & (ways[side][i] > 0.0))
                                | (is_closed(0) & (ways[side + 1][i] > 0.0)));
                        for speed in &mut around[first..first + 3] {
                            *speed = if is_pipe { 0.0 } else { *speed };
                        }
                    }
                    let [a, b, c, d, e, f, g, h, k] = around;
                    let values = [
                        upstream([a, b, c], forwards),
                        upstream([d, e, f], forwards),
                        upstream([g, h, k], forwards),
                    ];
                    speeds[i] = upstream(values, sideways * (nodes_per_speed / 4.0));
                }
            },
        );
        advected
    }
}

/// Interpolates at `-shift` between three values at -1, 0 and 1. The result is clamped between the
/// two nearest values, so that no step can make a speed grow.
#[inline(always)]
fn upstream([behind, middle, ahead]: [f32; 3], shift: f32) -> f32 {
    let spread = shift.abs() * (1.0 - SHARPNESS) + shift * shift * SHARPNESS;
    let curved =
        middle + (shift * (behind - ahead) + spread * (behind + ahead - 2.0 * middle)) / 2.0;
    let source = if shift > 0.0 { behind } else { ahead };
    lesser(greater(curved, lesser(middle, source)), greater(middle, source))
}
