//! Tests of what comes loose, what stays fixed, and how bodies are cut, made and limited.

use bevy::prelude::*;

use super::{fixed, loose, tank};
use crate::Scene;
use crate::bodies::Bodies;
use crate::bodies::collection::LooseError;
use crate::edit::{Edit, Snapshot};
use crate::sand::Ink;
use crate::scene::{Paint, Shape};
use crate::testing::Tank;

#[test]
fn a_beam_falls_when_its_last_join_is_erased() {
    for (holder, rect) in
        [("stone", [20, 30, 10, 10]), ("wood", [0, 34, 30, 2]), ("wood", [28, 6, 2, 30])]
    {
        let paint =
            [fixed("sand", [0, 0, 100, 6]), fixed(holder, rect), fixed("ice", [30, 33, 30, 4])];
        let mut tank =
            tank([100, 60], &paint, "material = [{ name = 'ice', keeps_temperature = true }]");
        tank.fill("empty", [58, 33, 2, 4]);
        assert_eq!(tank.run(50).bounds("ice").min.y, 33, "losing its far end frees nothing");
        tank.fill("empty", [28, 20, 2, 20]);
        assert_eq!(tank.run(100).bounds("ice").min.y, 6, "{}", tank.picture());
    }
}

#[test]
fn a_post_falls_when_the_sand_under_it_is_erased() {
    let paint = [fixed("wet sand", [0, 0, 60, 20]), fixed("wood", [28, 20, 4, 20])];
    let mut tank = tank([60, 60], &paint, "");
    tank.fill("empty", [20, 10, 20, 10]);
    assert_eq!(tank.run(100).bounds("wood").min.y, 10, "{}", tank.picture());
}

#[test]
fn what_is_drawn_in_mid_air_stays_there_through_cuts_and_showers() {
    let paint = [fixed("wood", [10, 20, 40, 2]), fixed("stone", [70, 0, 4, 40])];
    let mut tank = tank([100, 90], &paint, "spout = [{ at = [30, 80], extent = 8, ticks = 300 }]");
    tank.fill("empty", [28, 20, 4, 2]);
    tank.fill("empty", [70, 10, 4, 4]);
    tank.run(500);
    assert!(tank.bodies().is_empty());
}

#[test]
fn the_crown_of_a_burnt_tree_comes_down() {
    let paint = [
        fixed("soil", [0, 0, 100, 6]),
        fixed("wood", [48, 6, 3, 50]),
        fixed("crown", [35, 56, 30, 12]),
        fixed("ember", [48, 20, 3, 2]),
    ];
    let mut tank = tank([100, 90], &paint, "material = [{ name = 'crown', density = 400 }]");
    assert!(tank.run(3000).bounds("crown").min.y < 15, "{}", tank.picture());
    assert_eq!(tank.count("crown"), 360);
}

#[test]
fn a_body_that_is_cut_becomes_two_and_one_that_burns_away_none() {
    let mut tank =
        tank([100, 60], &[fixed("stone", [10, 0, 20, 30]), loose("wood", [0, 30, 50, 3])], "");
    tank.settle(400).fill("empty", [31, 30, 2, 3]);
    assert_eq!(tank.bodies().len(), 2);
    let wood = tank.settle(900).bounds("wood");
    assert_eq!([wood.min.y, wood.max.y], [0, 33]);
    for at in tank.places_of("wood").into_iter().step_by(9) {
        tank.fill("ember", [at.x, at.y, 1, 1]);
    }
    assert!(tank.run(4000).bodies().is_empty(), "{}", tank.picture());
}

#[test]
fn ice_that_freezes_on_to_a_berg_floats_with_it() {
    let paint = [fixed("water", [0, 0, 128, 70]), loose("ice", [50, 10, 30, 14])];
    let mut tank = tank([128, 100], &paint, "material = [{ name = 'ice', temperature = -120 }]");
    let ice = tank.run(900).places_of("ice");
    assert!(ice.len() > 420);
    assert!(ice.iter().all(|&at| tank.world.resource::<Bodies>().owned.contains(at)));
    assert!(tank.bounds("ice").max.y >= 70, "{}", tank.picture());
}

#[test]
fn a_selection_can_be_set_loose_and_fixed_again() {
    let mut tank = tank([60, 200], &[fixed("stone", [20, 180, 10, 10])], "");
    tank.edit(Edit::SetLoose { runs: (170..200).map(|y| (y, 0..60)).collect(), only: None });
    let fallen = tank.run(30).bounds("stone");
    assert!((140..170).contains(&fallen.min.y));
    tank.edit(Edit::Fix(IRect::new(0, 0, 60, 200)));
    assert_eq!(tank.run(30).bounds("stone"), fallen);
}

#[test]
fn past_a_limit_pieces_stay_fixed_and_the_world_says_why() {
    let error = |tank: &mut Tank| tank.world.resource_mut::<Bodies>().take_error();
    let specks: Vec<_> =
        (0..1003).map(|nth| loose("wood", [nth % 40 * 3, 9 + nth / 40 * 3, 1, 1])).collect();
    let mut crowded = tank([120, 100], &specks, "");
    assert_eq!((crowded.bodies().len(), error(&mut crowded)), (1000, Some(LooseError::TooMany)));
    assert_eq!(crowded.run(100).count("wood"), 1003);
    let mut wide = tank([600, 20], &[loose("wood", [0, 9, 513, 2])], "");
    assert_eq!((wide.bodies().len(), error(&mut wide)), (0, Some(LooseError::TooLarge)));
}

#[test]
fn loose_paint_needs_the_switch_and_a_pin_needs_loose_paint() {
    let error = |toml: &str| Scene::from_toml(toml).unwrap_err().to_string();
    let paint = "paint = [{ rect = [5, 50, 9, 9], loose = true }]";
    assert!(error(paint).contains("needs `bodies.enabled = true`"));
    assert!(
        error("paint = [{ rect = [5, 5, 9, 9], pin = [6, 6] }]").contains("needs `loose = true`")
    );
    let mut off = Tank::new(&format!("bodies.enabled = false\n{paint}"));
    assert_eq!(off.run(50).bounds("stone").min.y, 50);
}

#[test]
fn an_exported_scene_keeps_its_bodies_and_pins() {
    let paint = [
        super::pinned("wood", [10, 30, 21, 3], [20, 31]),
        loose("glass", [14, 34, 5, 5]),
        loose("glass", [22, 34, 5, 5]),
        fixed("stone", [70, 9, 5, 5]),
    ];
    let mut tank = tank([100, 60], &paint, "");
    let again = Tank::new(&Snapshot::capture(&mut tank.run(60).world, None).to_toml());
    assert_eq!(again.map(), tank.map());
    let pins: Vec<_> = again.world.resource::<Bodies>().pins().collect();
    assert_eq!((again.bodies().len(), pins), (3, vec![Vec2::new(20.5, 31.5)]));
}

#[test]
fn a_weight_falls_when_its_rope_has_burnt_away_from_the_pin_cell_by_cell() {
    let paint = [super::pinned("wood", [30, 40, 1, 20], [30, 59]), loose("metal", [27, 34, 7, 6])];
    let mut tank = tank([60, 70], &paint, "");
    for y in (45..60).rev() {
        tank.fill("empty", [30, y, 1, 1]);
    }
    assert_eq!(tank.run(100).bounds("metal").min.y, 0);
}

#[test]
fn at_the_limit_a_body_that_loses_a_cell_stays_one() {
    let mut paint: Vec<_> =
        (0..998).map(|nth| loose("wood", [nth % 40 * 3, nth / 40 * 3, 1, 1])).collect();
    paint.extend([loose("glass", [0, 90, 60, 1]), loose("metal", [70, 90, 5, 5])]);
    let mut tank = tank([120, 100], &paint, "");
    let cuts = Paint::Fill {
        shape: Shape::Checks(Shape::Rect(IRect::new(0, 90, 71, 91)).into(), 1),
        ink: Ink::solid(default()),
    };
    tank.edit(Edit::Paint(cuts.into()));
    assert!(tank.run(30).bounds("metal").min.y < 85);
}

#[test]
fn a_pin_beside_nothing_is_reported() {
    let mut tank = tank([60, 60], &[super::pinned("wood", [5, 5, 4, 4], [40, 40])], "");
    let error = tank.world.resource_mut::<Bodies>().take_error().unwrap();
    assert_eq!(error.to_string(), "There is no body at [40, 40] to pin.");
}

#[test]
fn cement_that_sets_on_its_way_down_still_reaches_the_bottom() {
    let mut tank =
        tank([50, 130], &[fixed("water", [0, 0, 50, 120]), fixed("cement", [10, 124, 30, 1])], "");
    // A grain that the eddies take to the world's edge may set there, and is then fixed.
    assert!(
        tank.run(3000).count("stone") > 25 && tank.count_in("stone", [1, 8, 48, 122]) == 0,
        "{}",
        tank.picture()
    );
}
