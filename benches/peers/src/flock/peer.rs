//! What a flock other than Shoal's must offer, and the check that it does Shoal's work.

use bevy::math::Vec2;

use crate::Outcome;
use crate::comparison::Running;

/// A pair at the very edge of sight may round either way.
const NEIGHBOURS_TOLERANCE: f64 = 1e-5;
/// A thousandth of what one rule adds in a tick. Sums in another order round differently.
const VELOCITY_TOLERANCE: f32 = 1e-4;
/// Where a sum all but cancels, rounding decides its direction.
const LEAST_SHARE_AGREEING: f64 = 0.999;

pub trait Peer {
    fn step(&mut self);

    /// How many others a fish counts in the coming tick, on average.
    fn mean_neighbours(&mut self) -> f64;

    /// In the order in which the fish were given.
    fn velocities(&mut self) -> Vec<Vec2>;
}

impl Running for Box<dyn Peer> {
    fn tick(&mut self) {
        self.step();
    }

    fn inspect(&mut self) -> Outcome<String> {
        Ok(describe(self.mean_neighbours()))
    }
}

pub fn describe(mean_neighbours: f64) -> String {
    format!("{mean_neighbours:.2} neighbours")
}

/// What Shoal makes of the starting state.
pub struct Reference {
    pub mean_neighbours: f64,
    pub next_velocities: Vec<Vec2>,
}

impl Reference {
    /// Fails unless the peer finds the same neighbours and takes the same first tick.
    pub fn check(&self, name: &str, peer: &mut dyn Peer) -> Outcome {
        let neighbours = peer.mean_neighbours();
        peer.step();
        let pairs = peer.velocities().into_iter().zip(&self.next_velocities);
        let agreeing = pairs.filter(|(own, shoals)| own.abs_diff_eq(**shoals, VELOCITY_TOLERANCE));
        let share = agreeing.count() as f64 / self.next_velocities.len() as f64;
        println!(
            "  {name} starts with {neighbours:.4}; a tick later {:.3}% of velocities are Shoal's.",
            share * 100.0
        );
        let same_neighbours =
            (neighbours / self.mean_neighbours - 1.0).abs() < NEIGHBOURS_TOLERANCE;
        if same_neighbours && share >= LEAST_SHARE_AGREEING {
            Ok(())
        } else {
            Err(format!("{name} does not do the same work as Shoal").into())
        }
    }
}
