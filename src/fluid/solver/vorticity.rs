//! Vorticity confinement: gives back to small eddies the spin that advection on coarse nodes takes
//! from them.

use super::Nodes;

impl Nodes {
    /// Pushes the fluid round the places where it already spins most (Fedkiw et al. 2001).
    pub(in crate::fluid) fn confine_vorticity(&mut self, strength: f32) {
        let Self { layout, cores, velocity, aperture, .. } = self;
        let row = layout.step(1);
        // This is the vorticity ∂v/∂x − ∂u/∂y, at each node's lower left corner.
        let mut spin = layout.zeros();
        layout.fill(
            *cores,
            &mut spin,
            #[inline(always)]
            |band, spin| {
                let [across, across_below] = band.around(&velocity[0], [0, -row]);
                let [up, up_left] = band.around(&velocity[1], [0, -1]);
                let [a, b] = band.around(&aperture[0], [0, -row]);
                let [c, d] = band.around(&aperture[1], [0, -1]);
                for i in 0..spin.len() {
                    // Opposite flows on the two sides of a wall are no eddy, so a corner counts
                    // only as far as its four faces are open.
                    let is_open = a[i] * b[i] * c[i] * d[i];
                    spin[i] = is_open * ((up[i] - up_left[i]) - (across[i] - across_below[i]));
                }
            },
        );
        for (axis, sign) in [(0, strength), (1, -strength)] {
            let along = layout.step(axis);
            let aside = layout.step(1 - axis);
            layout.fill(
                *cores,
                &mut velocity[axis],
                #[inline(always)]
                |band, speeds| {
                    // A face runs between two corners, so the vorticity is read at both of its
                    // ends.
                    let [near, far] = band.around(&spin, [0, aside]);
                    let [a, b, c, d] =
                        band.around(&spin, [along, along + aside, -along, aside - along]);
                    for i in 0..speeds.len() {
                        let rise_aside = far[i].abs() - near[i].abs();
                        let rise_along =
                            ((a[i].abs() + b[i].abs()) - (c[i].abs() + d[i].abs())) / 4.0;
                        let slope =
                            (rise_aside * rise_aside + rise_along * rise_along).sqrt() + 1e-4;
                        speeds[i] += sign * (near[i] + far[i]) / 2.0 * rise_aside / slope;
                    }
                },
            );
        }
    }
}
