//! The projection step: finds the pressure that makes the flow incompressible, by preconditioned
//! conjugate gradients, and applies it.

use std::collections::BTreeMap;

use super::Nodes;
use super::equations::{Equations, Irregular, Link};
use super::float::{greater, lesser, limited};
use super::multigrid::Multigrid;
use super::passages::{Cushion, Passage};
use crate::fluid::rules::MAX_PRESSURE;

/// The surface is taken to be at least this share of a node away from a fluid node's centre, so that
/// no equation divides by zero. It must be tiny: the extra pressure that it gives a half-full node
/// feeds any long wave whose surface passes through the middle of the nodes.
const NEAREST_SURFACE: f32 = 0.005;
/// The same for an opening that walls have narrowed. If that gave way as freely, it would take all
/// that wider openings let in, and speed up without end.
const NEAREST_SURFACE_IN_GAP: f32 = 0.1;
/// The most speed that a pump's face gains from a unit of pressure, where free water gains 1. It
/// must yield a little, or a pump that faces a sealed space would need an infinite pressure.
const PUMP_YIELD: f32 = 0.01;

/// How exactly a medium's pressure is found.
#[derive(Clone, Copy)]
pub(in crate::fluid) struct Accuracy {
    /// The largest net flow out of any node that may be left, in cells a tick.
    pub tolerance: f32,
    pub max_iterations: usize,
    /// How much net inflow a node absorbs for each unit of its pressure. Without it, the pressure
    /// in a sealed vessel would have no single solution.
    pub compressibility: f32,
}

/// The parts of the equations that passages and pockets add to.
struct IrregularTerms<'a> {
    leaks: &'a mut [f32],
    inflow: &'a mut [f32],
    links: Vec<Link>,
}

/// The speed that an opening gains from a unit of pressure across it, given the two nodes that it
/// joins. It is 0 if neither holds fluid.
#[inline(always)]
fn mobility_of(aperture: f32, is_fluid: [f32; 2], fill: [f32; 2], density: [f32; 2]) -> f32 {
    let nearest = if aperture < 1.0 { NEAREST_SURFACE_IN_GAP } else { NEAREST_SURFACE };
    let fluids = is_fluid[0] + is_fluid[1];
    let to_surface = lesser(greater(fill[0] + fill[1] - 0.5, nearest), 1.0);
    let length = if fluids > 1.0 { 0.5 } else { to_surface };
    let mass = (is_fluid[0] * density[0] + is_fluid[1] * density[1]) * length;
    if fluids > 0.0 { 1.0 / mass } else { 0.0 }
}

impl Nodes {
    /// Applies gravity, and then the pressure.
    ///
    /// `fill` is the share of each node that holds fluid, which places a free surface between two
    /// nodes (the ghost fluid method). `density` is relative to water's. Each of `sources` is a node
    /// and the net flow out of it that is wanted.
    pub(in crate::fluid) fn project(
        &mut self,
        gravity: f32,
        fill: &[f32],
        density: &[f32],
        sources: &[(usize, f32)],
        accuracy: Accuracy,
    ) {
        self.passages.take_forces(&self.velocity);
        // The sort is stable, so each node's latest entry comes first and is the one that is kept.
        self.held.reverse();
        self.held.sort_by_key(|&(node, _)| node);
        self.held.dedup_by_key(|&mut (node, _)| node);
        let of_passages = self.accelerate_passages(gravity, fill, density);
        let mut mobility = [0, 1].map(|axis| self.mobility(axis, fill, density));
        self.layout.fill(
            self.cores,
            &mut self.velocity[1],
            #[inline(always)]
            |_, speeds| {
                speeds.iter_mut().for_each(|speed| *speed -= gravity);
            },
        );
        for &(node, velocity) in &self.held {
            for (axis, face) in self.layout.faces_of(node) {
                self.velocity[axis][face] = velocity[axis];
                mobility[axis][face] = lesser(mobility[axis][face], PUMP_YIELD);
            }
        }
        let mut inflow = self.inflow();
        for &(node, outflow) in sources {
            inflow[node] += outflow * self.is_fluid[node];
        }
        let (conductances, mut leaks) = self.regular_terms(&mobility, accuracy.compressibility);
        for orifice in &self.orifices {
            leaks[orifice.node] += orifice.conductance;
            inflow[orifice.node] += orifice.conductance * orifice.outside;
        }
        let mut terms =
            IrregularTerms { leaks: &mut leaks, inflow: &mut inflow, links: Vec::new() };
        let cushion_of = self.add_cushions(&mut terms, &mobility, accuracy.compressibility);
        self.add_passages(&mut terms, &of_passages, &cushion_of);
        let homes = (0..self.layout.spares).map(|nth| self.parts.get(nth).map(|part| part.home));
        let irregular = Irregular { links: terms.links, homes: homes.collect() };
        let equations = Equations::new(self.layout, self.cores, conductances, leaks, irregular);
        self.solve(equations, inflow, accuracy);

        for (&node, &cushion) in &cushion_of {
            self.pressure[node] = self.pressure[cushion];
        }
        self.push_by_pressure(&mobility);
        for (passage, mobility) in self.passages.list.iter_mut().zip(of_passages) {
            let [before, after] = passage.ends.map(|end| self.pressure[end]);
            let pushed = limited(passage.speed + mobility * (before - after));
            passage.speed = if mobility > 0.0 { pushed } else { 0.0 };
        }
    }

    /// Gives the fluid some closed pockets of gas to press against, in place of the open air.
    pub(in crate::fluid) fn set_cushions(&mut self, cushions: Vec<Cushion>) {
        self.add_spares(cushions.len());
        self.cushions = cushions;
    }

    /// Applies gravity and the pumps to the passages. Returns the mobility of each.
    fn accelerate_passages(&mut self, gravity: f32, fill: &[f32], density: &[f32]) -> Vec<f32> {
        let Self { passages, is_fluid, held, .. } = self;
        let accelerate = |passage: &mut Passage| {
            let at_ends = |values: &[f32]| passage.ends.map(|end| values[end]);
            let mobility =
                mobility_of(passage.aperture, at_ends(is_fluid), at_ends(fill), at_ends(density));
            passage.speed -= if passage.axis == 1 { gravity } else { 0.0 };
            let entry_of = |end| held.binary_search_by_key(&end, |&(node, _)| node).ok();
            match passage.ends.into_iter().find_map(entry_of) {
                Some(entry) => {
                    passage.speed = held[entry].1[passage.axis];
                    lesser(mobility, PUMP_YIELD)
                }
                None => mobility,
            }
        };
        passages.list.iter_mut().map(accelerate).collect()
    }

    /// Gives each pocket its unknown, and joins to it the fluid that borders it on the regular grid.
    /// Returns that unknown for each node of a pocket.
    fn add_cushions(
        &mut self,
        terms: &mut IrregularTerms,
        mobility: &[Vec<f32>; 2],
        compressibility: f32,
    ) -> BTreeMap<usize, usize> {
        let mut cushion_of = BTreeMap::new();
        for (nth, cushion) in self.cushions.iter().enumerate() {
            let unknown = self.layout.spare(self.parts.len() + nth);
            self.is_fluid[unknown] = 1.0;
            self.pressure[unknown] = cushion.pressure;
            terms.leaks[unknown] = cushion.compliance;
            terms.inflow[unknown] = cushion.compliance * cushion.pressure;
            for &node in &cushion.nodes {
                cushion_of.insert(node, unknown);
                for (axis, sign) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
                    let face = self.face_of(node, axis, sign);
                    let aperture = self.aperture[axis][face];
                    let conductance = aperture * mobility[axis][face];
                    if conductance > 0.0 {
                        let fluid = node.wrapping_add_signed(sign * self.layout.step(axis));
                        // This face was counted as a leak into the open air.
                        terms.leaks[fluid] =
                            greater(terms.leaks[fluid] - conductance, compressibility);
                        terms.inflow[unknown] -= sign as f32 * aperture * self.velocity[axis][face];
                        terms.links.push(Link { ends: [fluid, unknown], conductance });
                    }
                }
            }
        }
        cushion_of
    }

    fn add_passages(
        &self,
        terms: &mut IrregularTerms,
        mobility: &[f32],
        cushion_of: &BTreeMap<usize, usize>,
    ) {
        let unknown_at = |node: usize| {
            if self.is_fluid[node] > 0.0 { Some(node) } else { cushion_of.get(&node).copied() }
        };
        for (passage, &mobility) in self.passages.list.iter().zip(mobility).filter(|it| *it.1 > 0.0)
        {
            let conductance = passage.aperture * mobility;
            let flow = passage.aperture * passage.speed;
            let [from, to] = passage.ends.map(unknown_at);
            from.into_iter().for_each(|node| terms.inflow[node] -= flow);
            to.into_iter().for_each(|node| terms.inflow[node] += flow);
            match (from, to) {
                (Some(from), Some(to)) => terms.links.push(Link { ends: [from, to], conductance }),
                _ => from.or(to).into_iter().for_each(|node| terms.leaks[node] += conductance),
            }
        }
    }

    /// The speed that each face gains from a unit of pressure across it. It is 0 where a face is
    /// closed or touches no fluid.
    fn mobility(&self, axis: usize, fill: &[f32], density: &[f32]) -> Vec<f32> {
        let offsets = [-self.layout.step(axis), 0];
        let mut mobility = self.layout.zeros();
        self.layout.fill(
            self.cores,
            &mut mobility,
            #[inline(always)]
            |band, mobility| {
                let open = band.of(&self.aperture[axis], 0);
                let [is_a, is_b] = band.around(&self.is_fluid, offsets);
                let [fill_a, fill_b] = band.around(fill, offsets);
                let [density_a, density_b] = band.around(density, offsets);
                for i in 0..mobility.len() {
                    let free = mobility_of(
                        open[i],
                        [is_a[i], is_b[i]],
                        [fill_a[i], fill_b[i]],
                        [density_a[i], density_b[i]],
                    );
                    mobility[i] = if open[i] > 0.0 { free } else { 0.0 };
                }
            },
        );
        mobility
    }

    /// The net flow into each fluid node.
    fn inflow(&self) -> Vec<f32> {
        let row = self.layout.step(1);
        let mut inflow = self.layout.zeros();
        self.layout.fill(
            self.cores,
            &mut inflow,
            #[inline(always)]
            |band, inflow| {
                let [left, right] = band.around(&self.velocity[0], [0, 1]);
                let [bottom, top] = band.around(&self.velocity[1], [0, row]);
                let [left_open, right_open] = band.around(&self.aperture[0], [0, 1]);
                let [bottom_open, top_open] = band.around(&self.aperture[1], [0, row]);
                let is_fluid = band.of(&self.is_fluid, 0);
                for i in 0..inflow.len() {
                    let across = left[i] * left_open[i] - right[i] * right_open[i];
                    let upwards = bottom[i] * bottom_open[i] - top[i] * top_open[i];
                    inflow[i] = (across + upwards) * is_fluid[i];
                }
            },
        );
        inflow
    }

    /// The conductances and the leaks of the regular grid.
    fn regular_terms(
        &self,
        mobility: &[Vec<f32>; 2],
        compressibility: f32,
    ) -> ([Vec<f32>; 2], Vec<f32>) {
        let Self { layout, cores, aperture, is_fluid, .. } = self;
        let row = layout.step(1);
        let conductances = [0, 1].map(|axis| {
            let mut conductances = layout.zeros();
            layout.fill(
                *cores,
                &mut conductances,
                #[inline(always)]
                |band, conductances| {
                    let [is_a, is_b] = band.around(is_fluid, [-layout.step(axis), 0]);
                    let open = band.of(&aperture[axis], 0);
                    let mobility = band.of(&mobility[axis], 0);
                    for i in 0..conductances.len() {
                        conductances[i] = open[i] * mobility[i] * is_a[i] * is_b[i];
                    }
                },
            );
            conductances
        });
        let mut leaks = layout.zeros();
        layout.fill(
            *cores,
            &mut leaks,
            #[inline(always)]
            |band, leaks| {
                let [own, left, right, below, above] = band.around(is_fluid, [0, -1, 1, -row, row]);
                let [left_open, right_open] = band.around(&aperture[0], [0, 1]);
                let [below_open, above_open] = band.around(&aperture[1], [0, row]);
                let [to_left, to_right] = band.around(&mobility[0], [0, 1]);
                let [to_below, to_above] = band.around(&mobility[1], [0, row]);
                for i in 0..leaks.len() {
                    let across = left_open[i] * to_left[i] * (1.0 - left[i])
                        + right_open[i] * to_right[i] * (1.0 - right[i]);
                    let upright = below_open[i] * to_below[i] * (1.0 - below[i])
                        + above_open[i] * to_above[i] * (1.0 - above[i]);
                    leaks[i] = (across + upright + compressibility) * own[i];
                }
            },
        );
        (conductances, leaks)
    }

    /// Solves for the pressure by conjugate gradients. It starts from the last tick's pressure,
    /// which is usually nearly right.
    fn solve(&mut self, equations: Equations, inflow: Vec<f32>, accuracy: Accuracy) {
        let Self { layout, cores, pressure, is_fluid, .. } = self;
        let cores = *cores;
        layout.fill(
            cores,
            pressure,
            #[inline(always)]
            |band, pressure| {
                let is_fluid = band.of(is_fluid, 0);
                for i in 0..pressure.len() {
                    pressure[i] *= is_fluid[i];
                }
            },
        );
        let mut residual = layout.zeros();
        equations.residual(pressure, &inflow, &mut residual);
        let is_solved = |residual: &[f32]| layout.largest(cores, residual) <= accuracy.tolerance;
        if is_solved(&residual) {
            return;
        }

        let mut multigrid = Multigrid::new(equations);
        let mut direction = layout.zeros();
        let mut outflow = inflow;
        let mut last_rho = f64::INFINITY;
        for _ in 0..accuracy.max_iterations {
            let estimate = multigrid.v_cycle(&residual);
            let rho = layout.dot(cores, &residual, estimate);
            let beta = (rho / last_rho) as f32;
            layout.fill(
                cores,
                &mut direction,
                #[inline(always)]
                |band, direction| {
                    let estimate = band.of(estimate, 0);
                    for i in 0..direction.len() {
                        direction[i] = estimate[i] + beta * direction[i];
                    }
                },
            );
            multigrid.equations().outflow(&direction, &mut outflow);
            let step = (rho / layout.dot(cores, &direction, &outflow)) as f32;
            // Rounding can leave nothing to gain before the tolerance is met.
            if !(step.is_finite() && step > 0.0) {
                break;
            }
            layout.add_scaled(cores, pressure, step, &direction);
            layout.add_scaled(cores, &mut residual, -step, &outflow);
            if is_solved(&residual) {
                break;
            }
            last_rho = rho;
        }
        if layout.largest(cores, pressure) > MAX_PRESSURE {
            pressure.fill(0.0);
        }
    }

    /// Accelerates each face by the difference in pressure across it, and stops every face that is
    /// closed or touches no fluid.
    fn push_by_pressure(&mut self, mobility: &[Vec<f32>; 2]) {
        let Self { layout, cores, velocity, pressure, .. } = self;
        for axis in 0..2 {
            layout.fill(
                *cores,
                &mut velocity[axis],
                #[inline(always)]
                |band, speeds| {
                    let [before, after] = band.around(pressure, [-layout.step(axis), 0]);
                    let mobility = band.of(&mobility[axis], 0);
                    for i in 0..speeds.len() {
                        let pushed = limited(speeds[i] + mobility[i] * (before[i] - after[i]));
                        speeds[i] = if mobility[i] > 0.0 { pushed } else { 0.0 };
                    }
                },
            );
        }
    }
}
