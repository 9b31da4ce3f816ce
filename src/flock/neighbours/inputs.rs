//! A slow neighbour pass is spread over several frames. This notices when the player has changed
//! its inputs meanwhile, so that the pass starts over.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::flock::hash::AllFish;
use crate::flock::{FlockRules, Obstacles, Region, SpeciesTable};
use crate::tick::Clock;

/// A summary of all that the neighbour sums depend on.
#[derive(PartialEq)]
pub(super) struct Inputs {
    /// A hash of every fish's id, species, position and velocity.
    fish: u64,
    rules: FlockRules,
    radii: [[f32; 3]; SpeciesTable::LIMIT],
    region: Region,
    clock: Clock,
    /// The revision of the obstacles, if they hide fish from each other.
    walls: Option<u64>,
}

#[derive(SystemParam)]
pub(super) struct InputReader<'w> {
    pub rules: Res<'w, FlockRules>,
    pub region: Res<'w, Region>,
    pub species_table: Res<'w, SpeciesTable>,
    pub obstacles: Res<'w, Obstacles>,
    pub clock: Res<'w, Clock>,
}

impl InputReader<'_> {
    pub(super) fn read(&self, fish: &AllFish) -> Inputs {
        let bits = bytemuck::cast::<Vec2, u64>;
        let motions = fish.iter().map(|(id, species, position, velocity)| {
            let identity = u64::from(id.0) | (species.index() as u64) << 32;
            bits(position.0) ^ bits(velocity.0).rotate_left(17) ^ identity
        });
        Inputs {
            fish: hash_in_order(motions),
            rules: *self.rules,
            radii: self.species_table.tabulate(|species| {
                [species.separation, species.alignment, species.cohesion].map(|rule| rule.radius)
            }),
            region: *self.region,
            clock: *self.clock,
            walls: self.obstacles.can_hide().then_some(self.obstacles.revision),
        }
    }
}

/// The hash depends on the order, because sums are handed back to fish by their rows in the ECS.
fn hash_in_order(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0, |hash, word| (hash.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
