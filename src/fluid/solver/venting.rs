//! Lets liquid come away from a wall or a ceiling: where air gets in behind a sheet, and where the
//! suction is more than the atmosphere can hold up.
//!
//! In two dimensions a sheet seals the wall behind it, so suction would hold it there, and a slow
//! jet would run down its tank's side. Real air gets in from the sheet's edges.

use super::Nodes;
use super::walls::WHOLE;

/// The thickest sheet that air gets behind, in nodes.
const SHEET: usize = 3;

impl Nodes {
    /// The nodes in which a sheet pulls away from a wall, each with the node of air that lies in
    /// front of the sheet. Liquid that fills a pipe has no air across from its wall, so a siphon
    /// holds. `highest` is the greatest pressure that any air has.
    pub(in crate::fluid) fn peeling_sheets(&self, highest: f32) -> Vec<[usize; 2]> {
        let peels = |&node: &usize| {
            let mut ways = [(0, 1), (0, -1), (1, -1)].into_iter();
            Some([node, ways.find_map(|(axis, sign)| self.air_ahead(node, axis, sign))?])
        };
        self.at_walls_with_pressure_up_to(highest).iter().filter_map(peels).collect()
    }

    /// The nodes under a ceiling whose pressure has fallen to that of a vacuum. `fill` is the share
    /// of each node that holds liquid.
    pub(in crate::fluid) fn cavities(&self, vacuum: f32, fill: &[f32]) -> Vec<usize> {
        let is_cavity = |&node: &usize| {
            // Once the liquid has come back and filled the node, it presses on the ceiling again.
            let is_refilled = fill[node] >= 1.0 && self.centre_velocity(node).y > 0.0;
            self.neighbour(node, 1, 1).is_none() && !is_refilled
        };
        self.at_walls_with_pressure_up_to(vacuum).into_iter().filter(is_cavity).collect()
    }

    /// Lets the liquid in a node leave the walls behind it. The speed at a wall is otherwise zero, so
    /// the solver would see liquid flow out of the node while none of its cells moved.
    pub(in crate::fluid) fn detach(&mut self, node: usize) {
        for (axis, sign) in [(0, 1), (0, -1), (1, -1)] {
            let [behind, ahead] = [-sign, sign].map(|sign| self.face_of(node, axis, sign));
            let speed = self.velocity[axis][ahead];
            if speed * sign as f32 > 0.0 && self.neighbour(node, axis, -sign).is_none() {
                self.velocity[axis][behind] = speed;
            }
        }
    }

    /// The air on the far side of a curtain of falling liquid that hangs beside a node of air.
    pub(in crate::fluid) fn air_beyond_curtain(
        &self,
        node: usize,
        least_speed: f32,
    ) -> Option<usize> {
        let is_falling = |&node: &usize| {
            self.is_fluid[node] > 0.0
                && self.open_part[node] == WHOLE
                && self.centre_velocity(node).y < -least_speed
        };
        [-1, 1].into_iter().find_map(|sign| {
            let line = std::iter::successors(Some(node), |&node| self.neighbour(node, 0, sign));
            let last = line.skip(1).take(SHEET).take_while(is_falling).last()?;
            self.neighbour(last, 0, sign).filter(|&beyond| self.is_fluid[beyond] == 0.0)
        })
    }

    /// The nodes and parts with fluid that have a closed face at a side or on top, and whose last
    /// pressure was no more than this.
    fn at_walls_with_pressure_up_to(&self, limit: f32) -> Vec<usize> {
        self.layout.nodes_where(
            self.cores,
            #[inline(always)]
            |band| {
                let [pressure, is_fluid] = [band.of(&self.pressure, 0), band.of(&self.is_fluid, 0)];
                let [left, right] = band.around(&self.aperture[0], [0, 1]);
                let top = band.of(&self.aperture[1], self.layout.step(1));
                #[inline(always)]
                move |i| {
                    (is_fluid[i] > 0.0)
                        & (pressure[i] <= limit)
                        & (left[i] * right[i] * top[i] == 0.0)
                }
            },
        )
    }

    /// The air a little way ahead of a node that has a wall behind it and is sucked away from that.
    fn air_ahead(&self, node: usize, axis: usize, sign: isize) -> Option<usize> {
        let moves_on = self.velocity[axis][self.face_of(node, axis, sign)] * sign as f32 > 0.0;
        if !moves_on || self.neighbour(node, axis, -sign).is_some() {
            return None;
        }
        let line = std::iter::successors(Some(node), |&node| self.neighbour(node, axis, sign));
        let air = line.skip(1).take(SHEET).find(|&node| self.is_fluid[node] == 0.0)?;
        // The air in a narrow pipe cannot get past the liquid, which spans it.
        let is_roomy = self.open_part[air] == WHOLE && self.neighbour(air, axis, sign).is_some();
        (is_roomy && self.pressure[node] <= self.pressure[air]).then_some(air)
    }
}
