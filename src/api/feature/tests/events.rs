//! The events that the built-in features report.

use std::num::NonZeroUsize;

use crate::feature::{EventKind, TickEvent};
use crate::{Scene, Simulation};

/// Sand above a pool with breeding fish, and two charges beside a fire.
const BUSY: &str = "
    world = { width = 200, height = 100 }
    sand.gravity = 0.06
    flock = { count = 150, habitat = 'water', boundary = 'reflect' }
    life.breeding = true
    paint = [
        { material = 'water', rect = [0, 0, 100, 40] },
        { material = 'stone', rect = [100, 0, 4, 100] },
        { material = 'sand', rect = [30, 80, 10, 3] },
        { material = 'gunpowder', rect = [150, 0, 6, 3] },
        { material = 'lava', rect = [156, 0, 6, 3] },
    ]";

/// Runs 150 ticks. Returns each event with the tick that it happened in, and the final world.
fn run(mut world: Simulation) -> (Vec<(usize, TickEvent)>, Simulation) {
    let mut events = Vec::new();
    for tick in 1..=150 {
        world.tick();
        events.extend(world.events().iter().map(|&event| (tick, event)));
    }
    (events, world)
}

fn busy_world() -> Simulation {
    Simulation::new(&Scene::from_toml(BUSY).unwrap())
}

#[test]
fn splashes_blasts_and_births_are_reported_where_they_happen() {
    let (events, world) = run(busy_world().with_events());
    let of = |kind| events.iter().map(|it| it.1).filter(|it| it.kind == kind).collect::<Vec<_>>();

    let splashes = of(EventKind::SPLASH);
    let is_at_surface = |it: &TickEvent| it.at.distance([35.0, 41.0].into()) < 10.0;
    assert!(!splashes.is_empty() && splashes.iter().all(is_at_surface), "{splashes:?}");

    let blasts = of(EventKind::BLAST);
    assert!(!blasts.is_empty() && blasts.iter().all(|it| it.at.x > 104.0 && it.amount >= 1.0));

    let births = of(EventKind::BIRTH);
    let young = world.fish().iter().filter(|fish| fish.id.get() >= 150).count();
    assert!(young > 0 && births.len() == young, "{young} young, and {births:?}");
    assert!(births.iter().all(|it| it.at.x < 100.0 && it.at.y < 45.0), "{births:?}");
}

#[test]
fn listening_changes_no_result_and_threads_change_no_event() {
    let (none, unheard) = run(busy_world());
    let (events, heard) = run(busy_world().with_events());
    let (alone, _) = run(busy_world().with_events().with_threads(NonZeroUsize::MIN).without_simd());
    assert_eq!(none, []);
    assert_eq!(heard.checksum(), unheard.checksum());
    assert_eq!(events, alone);
}
