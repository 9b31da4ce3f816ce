//! Tests of what must hold whatever bodies do: no cell is lost, walls stay tight, and results are
//! exact to the bit.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use bevy::prelude::*;
use rand::RngExt;

use super::{fixed, hull, loose, pinned, tank};
use crate::algorithms::{Bitmap, SimdLevel, Workers};
use crate::bodies::shears::turned;
use crate::edit::{Edit, History, Request};
use crate::testing::{Tank, rng};

/// A world in which bodies of many shapes tumble into a breaking wave, with sand and oil.
fn storm(seed: u64, keys: &str) -> Tank {
    let mut rng = rng(seed);
    let mut paint = vec![
        fixed("water", [0, 0, 300, 36]),
        fixed("water", [0, 0, 60, 100]),
        fixed("oil", [0, 100, 60, 6]),
        fixed("sand", [100, 0, 90, 12]),
        fixed("sand", [120, 125, 60, 8]),
        pinned("wood", [262, 40, 31, 3], [277, 41]),
        hull("wood", [70, 40, 36, 14], 1),
    ];
    for nth in 0..24 {
        let material = ["wood", "stone", "wax", "metal"][rng.random_range(0..4)];
        let [width, height] = [(); 2].map(|()| rng.random_range(1..17));
        let kind = ["rect", "ellipse"][nth as usize % 2];
        let bounds = [110 + nth % 8 * 18, 60 + nth / 8 * 20, width, height];
        paint.push(format!("{{ material = '{material}', {kind} = {bounds:?}, loose = true }}"));
    }
    tank([300, 140], &paint, keys)
}

#[test]
fn turning_keeps_every_cell_and_a_thin_box_stays_tight_at_every_angle() {
    for size in [IVec2::new(4, 4), IVec2::new(20, 9), IVec2::new(13, 40), IVec2::new(60, 25)] {
        let all =
            (-size.y..=size.y).flat_map(|y| (-size.x..=size.x).map(move |x| IVec2::new(x, y)));
        let walls: Vec<_> = all.filter(|cell| cell.abs().cmpeq(size).any()).collect();
        for step in -360..=360 {
            let places = turned(&walls, (step as f32 / 2.0).to_radians());
            assert_eq!(places.iter().collect::<HashSet<_>>().len(), walls.len());
            let exact = Vec2::from_angle((step as f32 / 2.0).to_radians());
            let error = |(cell, place): (&IVec2, &IVec2)| {
                exact.rotate(cell.as_vec2()).distance(place.as_vec2())
            };
            assert!(
                walls.iter().zip(&places).map(error).all(|error| error < 2.5),
                "{size} at {step}"
            );

            let mut open = Bitmap::covering(IVec2::splat(192));
            (0..192).for_each(|y| (0..3).for_each(|column| *open.word_mut(column, y) = u64::MAX));
            places.iter().for_each(|place| open.remove(place + 96));
            assert!(!open.flooded_from(IVec2::splat(96)).contains(IVec2::ZERO), "{size} at {step}");
        }
    }
}

#[test]
fn no_cell_is_lost_or_doubled_in_a_storm() {
    for (seed, keys) in (0..).zip([
        "",
        "",
        "sand.gravity = 0.5",
        "sand.gravity = 16",
        "sand.gravity = 0",
        "fluid.enabled = false",
    ]) {
        let mut tank = storm(seed, keys);
        let counts = tank.measures().cells;
        let bodies = tank.bodies().len();
        for _ in 0..60 {
            assert_eq!(tank.run(10).measures().cells, counts, "{keys}");
        }
        assert!(tank.bodies().len() >= bodies);
        assert!(tank.bounds("stone").max.y < 60, "{keys}\n{}", tank.picture());
    }
}

#[test]
fn a_sealed_box_one_cell_thick_keeps_its_oil_in_and_the_water_out_as_it_is_whirled_about() {
    let paint = [
        fixed("water", [0, 0, 200, 70]),
        loose("glass", [80, 40, 40, 24]),
        fixed("empty", [81, 41, 38, 22]),
        fixed("oil", [81, 41, 38, 6]),
        fixed("gravel", [81, 47, 38, 2]),
    ];
    let mut tank = tank([200, 150], &paint, "material = [{ name = 'glass', strength = 0 }]");
    tank.edit(Edit::Grab(Vec2::new(80.5, 63.5)));
    for tick in 0..900 {
        let hand = Vec2::new(100.0, 75.0) + Vec2::from_angle(tick as f32 / 25.0) * 30.0;
        tank.edit(Edit::HoldGrab(Some(hand)));
        tank.run(1);
    }
    let mut open = Bitmap::covering(IVec2::new(200, 150));
    (0..150).for_each(|y| (0..200).for_each(|x| open.insert(IVec2::new(x, y))));
    tank.places_of("glass").into_iter().for_each(|at| open.remove(at));
    let outside = open.flooded_from(IVec2::ZERO);
    let strays = |material, belongs_outside| {
        tank.places_of(material)
            .into_iter()
            .filter(|&at| outside.contains(at) != belongs_outside)
            .count()
    };
    let strays = [strays("water", true), strays("oil", false), strays("gravel", false)];
    assert_eq!(strays, [0; 3], "{}", tank.picture());
}

#[test]
fn nothing_is_thrown_or_squeezed_through_a_wall_one_cell_thick() {
    for size in [1, 3, 14] {
        let paint = [
            fixed("stone", [100, 0, 1, 100]),
            fixed("water", [0, 0, 100, 40]),
            loose("metal", [30, 60, size, size]),
        ];
        let mut tank = tank([200, 100], &paint, "");
        tank.edit(Edit::Grab(Vec2::new(30.5, 60.5)));
        let mut rng = rng(3);
        for _ in 0..40 {
            let x = [20.0, 190.0][rng.random_range(0..2)];
            tank.edit(Edit::HoldGrab(Some(Vec2::new(x, rng.random_range(0.0..100.0)))));
            tank.run(20);
            let beyond =
                ["metal", "water"].map(|material| tank.count_in(material, [100, 0, 100, 100]));
            assert_eq!(beyond, [0; 2], "{}", tank.picture());
        }
    }
}

const FIRE: &str = "spout = [{ material = 'fire', at = [160, 58], ticks = 90, extent = 6 }]
flock = { count = 60, habitat = 'water', boundary = 'reflect' }";

#[test]
fn threads_and_vectors_change_no_bit() {
    let checksum = |threads: usize, simd_level: SimdLevel| {
        let mut tank = storm(1, FIRE);
        tank.world.insert_resource(Workers::new(NonZeroUsize::new(threads).unwrap()));
        tank.world.insert_resource(simd_level);
        tank.run(300).checksum()
    };
    assert_eq!(checksum(1, SimdLevel::OFF), checksum(4, SimdLevel::default()));
}

#[test]
fn a_run_that_is_reopened_again_and_again_ends_as_an_unbroken_one() {
    let mut unbroken = storm(2, FIRE);
    let mut broken = storm(2, FIRE);
    for ticks in [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377] {
        broken = broken.run(ticks).reopened();
        assert_eq!(broken.checksum(), unbroken.run(ticks).checksum(), "after {ticks}");
    }
}

#[test]
fn rewind_and_undo_replay_grabs_pins_and_cuts_exactly() {
    let mut tank = storm(3, "");
    let mut history = History::default();
    let mut checksums = Vec::new();
    for tick in 0..90 {
        let edits = match tick {
            2 => vec![
                Edit::Grab(Vec2::new(70.5, 45.0)),
                Edit::HoldGrab(Some(Vec2::new(90.0, 120.0))),
            ],
            40 => vec![Edit::HoldGrab(None), Edit::Unpin(IVec2::new(277, 41))],
            50 => vec![Edit::Clear(IRect::new(150, 0, 152, 140))],
            _ => Vec::new(),
        };
        if tick == 50 {
            history.handle(&mut tank.world, Request::Checkpoint);
            checksums.push(tank.checksum());
        }
        edits.into_iter().for_each(|edit| history.handle(&mut tank.world, Request::Edit(edit)));
        checksums.push(tank.checksum());
        history.run_tick(&mut tank.world, None);
    }
    let before_cut = checksums.remove(50);
    for tick in [19, 89, 36, 44, 70] {
        history.handle(&mut tank.world, Request::Seek(tick));
        assert_eq!(tank.checksum(), checksums[tick as usize], "tick {tick}");
    }
    history.handle(&mut tank.world, Request::Seek(90));
    history.handle(&mut tank.world, Request::Undo);
    assert_eq!(tank.checksum(), before_cut);
}

#[test]
fn a_smaller_world_keeps_what_fits_of_each_body() {
    let mut tank = storm(4, "");
    tank.run(20).edit(Edit::Resize(UVec2::new(150, 70)));
    let counts = tank.measures().cells;
    assert_eq!(tank.run(200).reopened().run(50).measures().cells, counts);
}
