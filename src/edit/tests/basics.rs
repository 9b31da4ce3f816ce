//! Tests the edits that draw strokes, add or remove fish, and change settings.

use std::sync::Arc;

use bevy::prelude::*;
use rand::RngExt;

use crate::Scene;
use crate::edit::Edit;
use crate::flock::Lure;
use crate::scene::Settings;
use crate::testing::{Tank, rng};

#[test]
fn the_thinnest_stroke_across_the_world_holds_sand() {
    for seed in 0..20 {
        let mut rng = rng(seed);
        let mut tank = Tank::new("paint = [{ material = 'sand', rect = [0, 95, 100, 5] }]");
        let from = IVec2::new(-5, rng.random_range(5..90));
        let to = IVec2::new(120, rng.random_range(5..90));
        tank.edit(Edit::Stroke { brush: tank.brush("stone", 1), path: vec![from, to] });
        assert!(
            tank.run(300).places_of("sand").iter().all(|at| at.y > from.y.min(to.y)),
            "{from} to {to}"
        );
    }
}

#[test]
fn a_held_brush_pours_as_a_spout_does() {
    let mut by_hand = Tank::new("");
    by_hand.edit(Edit::HoldBrush(Some((by_hand.brush("sand", 3), IVec2::new(50, 90)))));
    by_hand.run(40).edit(Edit::HoldBrush(None));
    assert_eq!(
        by_hand.run(40).checksum(),
        Tank::new("spout = [{ ticks = 40 }]").run(80).checksum()
    );
}

#[test]
fn the_lure_attracts_or_repels() {
    for (repels, way) in [(false, 1.0), (true, -1.0)] {
        let mut tank = Tank::new("fish = [{ position = [5, 5] }]");
        tank.edit(Edit::HoldLure(Some(Lure { at: Vec2::new(6.0, 5.0), repels })));
        assert_eq!(tank.run(1).fish()[0].velocity.normalize(), Vec2::X * way);
    }
}

#[test]
fn the_population_changes_at_the_newest_end() {
    let mut tank = Tank::new("flock.count = 50");
    let before = tank.run(5).fish();
    tank.edit(Edit::Population(80));
    assert_eq!((tank.fish().len(), &tank.fish()[..50]), (80, &before[..]));
    tank.edit(Edit::Population(20));
    assert_eq!(tank.fish(), before[..20]);
}

#[test]
fn fish_are_added_within_reach_and_removed_under_the_eraser() {
    let mut tank = Tank::new("fish = [{ position = [9, 9] }]");
    tank.edit(Edit::AddFish { centre: Vec2::new(0.0, 5.0), radius: 0.5, count: 10, species: None });
    assert_eq!(
        tank.fish()
            .iter()
            .filter(|fish| fish.position.x >= 0.0 && fish.position.distance(Vec2::Y * 5.0) <= 0.5)
            .count(),
        10
    );
    tank.edit(Edit::RemoveFish {
        brush: tank.brush("empty", 5),
        path: vec![IVec2::new(2, 40), IVec2::new(2, 60)],
    });
    assert_eq!(tank.fish().len(), 1);
}

#[test]
fn changing_the_scale_leaves_fish_among_the_same_cells() {
    let mut tank = Tank::new("fish = [{ position = [2, 10] }]");
    let mut settings = *tank.world.resource::<Settings>();
    settings.world.cells_per_unit = 2.0;
    tank.edit(Edit::Configure(settings));
    assert_eq!(tank.fish()[0].position, Vec2::new(10.0, 50.0));
}

#[test]
fn loading_a_scene_leaves_nothing_of_the_last() {
    let mut tank = Tank::built_in("aquarium", &[]);
    tank.edit(Edit::HoldLure(Some(Lure { at: Vec2::ONE, repels: false })));
    tank.run(20).edit(Edit::Load(Arc::new(Scene::open("classic-boids", &[]).unwrap())));
    assert_eq!(tank.run(20).checksum(), Tank::built_in("classic-boids", &[]).run(20).checksum());
}
