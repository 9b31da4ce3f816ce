//! Hears fish that turn together, by following a few of those in sight.

use bevy::math::USizeVec2;
use bevy::prelude::*;

use super::Hearing;
use crate::flock::{Position, Region, Velocity, tables};
use crate::sound::Voice;

/// The most fish that are followed, and the most that are looked through for new ones in a tick.
const FOLLOWED: usize = 192;
const SEARCHED: usize = 4096;
/// The sight is divided into this many patches each way, and the fish in one count as a school.
const PATCHES: usize = 5;
/// A school that turns more slowly than this is silent, in radians a tick.
const GENTLE: f32 = 0.012;

#[derive(Default)]
pub(super) struct School {
    /// Each followed fish, with its heading in the last tick.
    followed: Vec<(Entity, Vec2)>,
    /// How many fish the search for new ones has passed.
    searched: usize,
    query: Option<QueryState<(Entity, &'static Position, &'static Velocity)>>,
}

impl School {
    pub(super) fn listen(&mut self, hearing: &mut Hearing, world: &mut World) {
        let query = self.query.get_or_insert_with(|| world.query());
        query.update_archetypes(world);
        let fish = query.query_manual(world);
        let (sight, scale) = (hearing.sight, world.resource::<Region>().cells_per_unit);

        // For each patch, the sum of the turns and the number of fish. Turns to the left and the right cancel.
        let mut patches = [[(0.0_f32, 0.0_f32); PATCHES]; PATCHES];
        self.followed.retain_mut(|(entity, heading)| {
            let Ok((_, position, velocity)) = fish.get(*entity) else { return false };
            let share = (position.0 * scale - sight.min) / sight.size();
            let patch = (share * PATCHES as f32).as_usizevec2().min(USizeVec2::splat(PATCHES - 1));
            let before = std::mem::replace(heading, velocity.0.normalize_or_zero());
            let (turns, count) = &mut patches[patch.x][patch.y];
            *turns += before.perp_dot(*heading).clamp(-0.1, 0.1);
            *count += 1.0;
            sight.contains(position.0 * scale)
        });
        for (column, patches) in patches.into_iter().enumerate() {
            let x = sight.min.x + (column as f32 + 0.5) / PATCHES as f32 * sight.width();
            let turning =
                patches.map(|(turns, count)| (turns.abs() - GENTLE * count - 0.1).max(0.0));
            let power = turning.iter().sum::<f32>() / hearing.nearness.sqrt() * 0.6;
            hearing.add(Voice::Rush, sight.center().with_x(x), power);
        }

        let population = fish.iter().len();
        self.searched = if self.searched < population { self.searched } else { 0 };
        let mut to_skip = self.searched;
        self.searched += SEARCHED;
        for (entities, positions, velocities) in tables(fish.contiguous_iter()) {
            let first = to_skip.min(entities.len());
            to_skip -= first;
            for row in (first..entities.len()).take(SEARCHED) {
                if self.followed.len() == FOLLOWED {
                    return;
                }
                if sight.contains(positions[row].0 * scale)
                    && self.followed.iter().all(|(entity, _)| *entity != entities[row])
                {
                    self.followed.push((entities[row], velocities[row].0.normalize_or_zero()));
                }
            }
        }
    }
}
