//! The warnings that only running a scene brings up, for `shoal run`, sweeps and Python alike.

use bevy::prelude::World;

use crate::bodies::Bodies;
use crate::flock::{self, MAX_FISH};
use crate::scene::Scene;

/// Warns of what the scene asked for and did not get. `world` is its world before the first tick.
pub(crate) fn warnings_at_start(scene: &Scene, world: &mut World) -> Vec<String> {
    let unplaced = unplaced_fish(scene.starting_fish(), flock::population(world));
    unplaced.into_iter().chain(take_warning(world)).collect()
}

/// A warning if the world has run into a limit since the last call.
pub(crate) fn take_warning(world: &mut World) -> Option<String> {
    world.resource_mut::<Bodies>().take_error().map(|error| error.to_string())
}

fn unplaced_fish(asked: u32, placed: usize) -> Option<String> {
    if placed >= asked as usize {
        None
    } else if placed >= MAX_FISH as usize {
        Some(format!("the scene asks for {asked} fish, but a world holds at most {MAX_FISH}"))
    } else {
        Some("no cell of this scene can hold a fish, so no random fish were placed".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fish_past_the_limit_are_not_blamed_on_the_cells() {
        assert_eq!(unplaced_fish(MAX_FISH, MAX_FISH as usize), None);
        let past_the_limit = unplaced_fish(MAX_FISH + 2, MAX_FISH as usize).unwrap();
        assert!(past_the_limit.contains("at most 4000000"), "{past_the_limit}");
        assert!(unplaced_fish(5, 0).unwrap().starts_with("no cell"));
    }
}
