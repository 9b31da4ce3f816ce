//! Tests of fish that live in water: they stay in it, and sense nothing through its walls.

use bevy::prelude::*;

use super::{all_are_in, pond};
use crate::edit::Edit;
use crate::flock::Region;
use crate::testing::Tank;

#[test]
fn fish_start_in_water_and_stay_in_it() {
    let mut tank = pond("{ ellipse = [30, 20, 30, 20] }", "flock.count = 150");
    assert!(
        (0..1000).all(|ticks| all_are_in(tank.run(ticks.min(1)), "water"))
            && tank.fish().len() == 150
    );
}

#[test]
fn a_fish_turns_before_the_surface() {
    let mut tank = pond("", "fish = [{ position = [5, 3], velocity = [0, 0.4] }]");
    let highest = (0..200).map(|_| tank.run(1).fish()[0].position.y).fold(0.0, f32::max);
    assert!((5.1..5.9).contains(&highest), "{highest}");
}

#[test]
fn nothing_behind_a_wall_is_flocked_with_chased_feared_or_smelt() {
    const NEAR: &str = "{ position = [4.85, 0.5] }";
    let velocities = |wall: &str, paint: &str, other: &str| {
        let mut tank = pond(
            &format!("{wall} {paint}"),
            &format!("flock.avoidance.weight = 0\nfish = [{NEAR}, {other}]"),
        );
        tank.run(1).fish().iter().map(|fish| fish.velocity).collect::<Vec<_>>()
    };
    for (paint, other) in [
        ("", "{ position = [5.25, 0.5] }"),
        ("", "{ position = [5.25, 0.5], species = 'shark' }"),
        ("{ material = 'food', rect = [60, 0, 1, 1] }", ""),
    ] {
        let open = velocities("", paint, other);
        let walled = velocities("{ rect = [50, 0, 1, 100] },", paint, other);
        assert!(open[0] != Vec2::ZERO && walled[0] == Vec2::ZERO, "{paint} {other}");
        assert!(
            open[1..].iter().all(|other| other.x < 0.0)
                && walled[1..].iter().all(|other| other.x >= 0.0)
        );
    }
}

#[test]
fn falling_sand_pushes_fish_aside_alive_and_never_through_a_wall() {
    let mut tank = pond(
        "{ rect = [50, 0, 1, 100] }",
        "flock.count = 100\nflock.boundary = 'reflect'\nspout = [{ at = [44, 90], extent = 5, ticks = 40 }]",
    );
    let sides =
        |tank: &Tank| tank.fish().iter().map(|fish| fish.position.x < 5.0).collect::<Vec<_>>();
    let before = sides(&tank);
    let region = *tank.world.resource::<Region>();
    for _ in 0..500 {
        let sand = tank.run(1).places_of("sand");
        assert!(tank.fish().iter().all(|fish| !sand.contains(&region.cell_at(fish.position))));
    }
    assert_eq!(sides(&tank), before);
}

#[test]
fn the_aquarium_has_a_big_school_that_moves_as_one() {
    let mut tank = Tank::built_in("aquarium", &[]);
    let sardine = tank.fish()[0].species;
    let school: Vec<_> =
        tank.run(600).fish().into_iter().filter(|it| it.species == sardine).collect();
    let heading: bevy::math::Vec2 = school.iter().map(|fish| fish.velocity.normalize()).sum();
    assert!(school.len() > 400 && heading.length() > 0.6 * school.len() as f32, "{heading}");
}

#[test]
fn no_scene_for_play_lets_its_fish_slow_to_a_standstill() {
    let for_play = crate::scene::BUILT_IN.iter().filter(|it| it.shelf == crate::scene::Shelf::Play);
    for scene in for_play.map(|it| it.read().unwrap()) {
        assert!(
            scene.settings.flock.min_speed > 0.1 * scene.settings.flock.max_speed,
            "{}",
            scene.name
        );
    }
}

#[test]
fn a_world_with_predators_can_be_loaded_again_and_again() {
    let mut tank = Tank::new("");
    let scene = std::sync::Arc::new(crate::Scene::open("aquarium", &[]).unwrap());
    let checksums = [0; 5].map(|_| {
        tank.edit(Edit::Load(scene.clone()));
        tank.run(40).checksum()
    });
    assert_eq!(checksums, [checksums[0]; 5]);
}
