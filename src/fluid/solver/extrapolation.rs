//! Extends the fluid's velocity a few nodes past its surface, where the surface is about to move.

use super::Nodes;
use super::float::greater;

impl Nodes {
    /// Gives each open face that touches no fluid the mean speed of its known neighbours, working
    /// outwards for this many `layers` of nodes.
    pub(in crate::fluid) fn extrapolate(&mut self, layers: usize) {
        let Self { layout, cores, velocity, aperture, is_fluid, .. } = self;
        let offsets = [-1, 1, -layout.step(1), layout.step(1)];
        let mut known = layout.zeros();
        let mut next_known = layout.zeros();
        let mut next_speeds = layout.zeros();
        for axis in 0..2 {
            let aperture = &aperture[axis];
            layout.fill(
                *cores,
                &mut known,
                #[inline(always)]
                |band, known| {
                    let open = band.of(aperture, 0);
                    let before = band.of(is_fluid, -layout.step(axis));
                    let after = band.of(is_fluid, 0);
                    for i in 0..known.len() {
                        known[i] = if open[i] * (before[i] + after[i]) > 0.0 { 1.0 } else { 0.0 };
                    }
                },
            );
            for layer in 1..=layers {
                let speeds = &velocity[axis];
                // Faces that are not known hold zero, so they add nothing to a sum.
                layout.fill(
                    *cores,
                    &mut next_speeds,
                    #[inline(always)]
                    |band, next| {
                        let [a, b, c, d] = band.around(speeds, offsets);
                        let [e, f, g, h] = band.around(&known, offsets);
                        let own = band.of(speeds, 0);
                        let is_known = band.of(&known, 0);
                        let open = band.of(aperture, 0);
                        for i in 0..next.len() {
                            let count = (e[i] + f[i]) + (g[i] + h[i]);
                            let mean = ((a[i] + b[i]) + (c[i] + d[i])) / greater(count, 1.0);
                            let kept = own[i];
                            next[i] =
                                if (is_known[i] > 0.0) | (open[i] == 0.0) { kept } else { mean };
                        }
                    },
                );
                std::mem::swap(&mut velocity[axis], &mut next_speeds);
                if layer == layers {
                    break;
                }
                layout.fill(
                    *cores,
                    &mut next_known,
                    #[inline(always)]
                    |band, next| {
                        let [a, b, c, d] = band.around(&known, offsets);
                        let own = band.of(&known, 0);
                        let open = band.of(aperture, 0);
                        for i in 0..next.len() {
                            let near = own[i] + (a[i] + b[i]) + (c[i] + d[i]);
                            next[i] = if open[i] * near > 0.0 { 1.0 } else { 0.0 };
                        }
                    },
                );
                std::mem::swap(&mut known, &mut next_known);
            }
        }
    }
}
