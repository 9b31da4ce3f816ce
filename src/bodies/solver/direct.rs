//! Solves all the constraints of a small island at once.
//!
//! Sequential impulses pass a load on by one contact in each sweep, and through a light body only a
//! little of it, so a tall stack sways and a heavy block crushes its way off a light one. Here each
//! constraint is a very stiff damper on top of the impulse that it already has (an augmented
//! Lagrangian). The velocities that balance all the dampers minimise a convex function that is
//! quadratic in pieces, and Newton's method finds them in a few steps, whatever the masses are.

use bevy::math::{DVec3, FloatOrd};
use bevy::prelude::*;

use super::constraints::{Constraint, Mover};
use super::envelope::EnvelopeMatrix;

/// A damper's impulse for each unit of speed, as a multiple of the greatest mass in the island.
const STIFFNESS: f64 = 3000.0;
/// The bounds of friction follow from the last round's impulses, so it takes more than one.
const ROUNDS: usize = 3;
const NEWTON_STEPS: usize = 16;
const BISECTIONS: usize = 30;
/// The impulses balance once what is left over would change no velocity by more than this.
const TOLERANCE: f64 = 1e-6;

/// Improves the impulses, which must already be applied to the movers, and the velocities with
/// them. A round that finds no balance changes nothing.
pub(super) fn solve(constraints: &mut [Constraint], movers: &mut [Mover]) {
    let ranks = ranks_of(movers);
    for _ in 0..ROUNDS {
        let problem = Problem::new(constraints, movers, &ranks);
        let Some(changes) = problem.balance() else { return };
        for (constraint, damper) in constraints.iter_mut().zip(&problem.dampers) {
            constraint.impulse = damper.impulse_at(damper.speed(&changes)) as f32;
        }
        for (mover, &rank) in movers.iter_mut().zip(&ranks) {
            mover.velocity += changes[rank].as_vec3();
        }
    }
}

/// Numbers the movers along the island's longer side. Those that touch then have close numbers,
/// which keeps the matrix narrow.
fn ranks_of(movers: &[Mover]) -> Vec<usize> {
    let pivots = movers.iter().filter(|it| it.freedom != Vec3::ZERO).map(|it| it.pivot);
    let axis = pivots.fold(Rect::EMPTY, |all, at| all.union_point(at)).size().max_position();
    let mut order: Vec<usize> = (0..movers.len()).collect();
    order.sort_by_key(|&nth| FloatOrd(movers[nth].pivot[axis]));
    let mut ranks = vec![0; movers.len()];
    order.into_iter().enumerate().for_each(|(rank, nth)| ranks[nth] = rank);
    ranks
}

/// One round. Its unknowns are the changes of the movers' velocities, in the order of their ranks.
struct Problem {
    masses: Vec<DVec3>,
    dampers: Vec<Damper>,
}

/// A constraint whose impulse falls as its relative speed rises.
struct Damper {
    ends: [(usize, DVec3); 2],
    /// The impulse that is already in the velocities.
    applied: f64,
    /// The impulse if no velocity changed, and if it had no bounds.
    unbounded: f64,
    stiffness: f64,
    bounds: [f64; 2],
}

impl Damper {
    fn speed(&self, velocities: &[DVec3]) -> f64 {
        self.ends.iter().map(|&(rank, jacobian)| jacobian.dot(velocities[rank])).sum()
    }

    fn impulse_at(&self, speed: f64) -> f64 {
        (self.unbounded - self.stiffness * speed).max(self.bounds[0]).min(self.bounds[1])
    }
}

impl Problem {
    fn new(constraints: &[Constraint], movers: &[Mover], ranks: &[usize]) -> Self {
        let mut masses = vec![DVec3::ONE; movers.len()];
        movers.iter().zip(ranks).for_each(|(mover, &rank)| masses[rank] = mover.mass.as_dvec3());
        let stiffness = STIFFNESS * masses.iter().map(|mass| mass.x).fold(0.0, f64::max);
        let mut impulse_before = 0.0;
        let damper = |it: &Constraint| Damper {
            ends: [0, 1].map(|end| (ranks[it.movers[end]], it.jacobian[end].as_dvec3())),
            applied: it.impulse.into(),
            unbounded: f64::from(it.impulse) + stiffness * f64::from(it.target - it.speed(movers)),
            stiffness,
            bounds: it.bounds(std::mem::replace(&mut impulse_before, it.impulse)).map(f64::from),
        };
        Self { masses, dampers: constraints.iter().map(damper).collect() }
    }

    /// The changes of velocity at which the dampers' impulses account for the changes of momentum.
    fn balance(&self) -> Option<Vec<DVec3>> {
        let mut changes = vec![DVec3::ZERO; self.masses.len()];
        for _ in 0..NEWTON_STEPS {
            let left_over = self.left_over(&changes);
            let is_small = |(left, mass): (&DVec3, &DVec3)| {
                (left / mass).abs().cmplt(DVec3::splat(TOLERANCE)).all()
            };
            if left_over.iter().zip(&self.masses).all(is_small) {
                return Some(changes);
            }
            let mut way: Vec<f64> = left_over.iter().flat_map(DVec3::to_array).collect();
            self.hessian(&changes).solve(&mut way);
            let way: Vec<DVec3> = way.chunks(3).map(DVec3::from_slice).collect();
            let share = self.best_share(&changes, &way);
            changes.iter_mut().zip(way).for_each(|(change, way)| *change += way * share);
        }
        None
    }

    /// For each mover, the impulse on it that its change of velocity does not account for.
    fn left_over(&self, changes: &[DVec3]) -> Vec<DVec3> {
        let mut left: Vec<_> =
            changes.iter().zip(&self.masses).map(|(it, mass)| -it * mass).collect();
        for damper in &self.dampers {
            let impulse = damper.impulse_at(damper.speed(changes)) - damper.applied;
            damper.ends.iter().for_each(|&(rank, jacobian)| left[rank] += jacobian * impulse);
        }
        left
    }

    /// The masses, plus the stiffness of each damper that is not at one of its bounds.
    fn hessian(&self, changes: &[DVec3]) -> EnvelopeMatrix {
        let mut matrix =
            EnvelopeMatrix::from_diagonal(self.masses.iter().flat_map(DVec3::to_array).collect());
        for damper in &self.dampers {
            if damper.bounds.contains(&damper.impulse_at(damper.speed(changes))) {
                continue;
            }
            let entries: [(usize, f64); 6] = std::array::from_fn(|nth| {
                let (rank, jacobian) = damper.ends[nth / 3];
                (3 * rank + nth % 3, jacobian[nth % 3])
            });
            matrix.add_outer_product(&entries, damper.stiffness);
        }
        matrix
    }

    /// How much of a Newton step to take. Dampers that reach or leave their bounds on the way can
    /// put the minimum before its end.
    fn best_share(&self, changes: &[DVec3], way: &[DVec3]) -> f64 {
        let momentum_along = |velocities: &[DVec3]| -> f64 {
            (0..way.len()).map(|rank| (self.masses[rank] * velocities[rank]).dot(way[rank])).sum()
        };
        let [at_start, growth] = [changes, way].map(momentum_along);
        // Most dampers are contacts that stay open all the way, and add nothing.
        let acting = self.dampers.iter().map(|it| (it, it.speed(changes), it.speed(way))).filter(
            |(it, start, rate)| {
                [0.0, 1.0].iter().any(|share| it.impulse_at(start + share * rate) != it.applied)
            },
        );
        let acting: Vec<_> = acting.collect();
        let slope = |share: f64| {
            let work = acting.iter().map(|(damper, start, rate)| {
                (damper.impulse_at(start + share * rate) - damper.applied) * rate
            });
            at_start + share * growth - work.sum::<f64>()
        };
        if slope(1.0) <= 1e-9 * slope(0.0).abs() {
            return 1.0;
        }
        let [mut low, mut high] = [0.0, 1.0];
        for _ in 0..BISECTIONS {
            let middle = (low + high) / 2.0;
            *(if slope(middle) < 0.0 { &mut low } else { &mut high }) = middle;
        }
        high
    }
}
