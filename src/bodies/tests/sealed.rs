//! Tests that nothing gets into a sealed body or out of it, in any placement.

use bevy::prelude::*;

use crate::algorithms::Bitmap;
use crate::edit::Edit;
use crate::testing::{Tank, in_each_placement};

impl Tank {
    /// How many cells of a material are cut off from the world's top left corner by `walls`.
    fn count_within(&self, walls: &str, material: &str) -> usize {
        let size = self.grid().size() + 2;
        let mut open = Bitmap::covering(size);
        (0..size.y).for_each(|y| (0..size.x).for_each(|x| open.insert(IVec2::new(x, y))));
        self.places_of(walls).into_iter().for_each(|at| open.remove(at + 1));
        let outside = open.flooded_from(IVec2::ZERO);
        self.places_of(material).into_iter().filter(|at| !outside.contains(at + 1)).count()
    }
}

#[test]
fn a_full_crate_keeps_its_sand_as_it_falls_and_tumbles_and_falls_no_faster_for_it() {
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([90, 100]);
        sketch.paint("stone", [0, 0, 30, 36]);
        sketch
            .crate_round("metal", [22, 76, 26, 12], placement.wall)
            .paint("sand", [22, 76, 26, 12]);
        let mut tank = sketch.with_bodies("");
        let sand = tank.count("sand") as usize;
        let speed = -tank.run(10).bodies()[0].motion.velocity.y;
        assert!((speed / placement.gravity - 10.0).abs() < 0.1, "{speed}");
        for _ in 0..placement.ticks(60) {
            assert_eq!(tank.run(5).count_within("metal", "sand"), sand, "{}", tank.picture());
        }
        assert_eq!(tank.bounds("metal").min.y, placement.shift.y, "{}", tank.picture());
    });
}

#[test]
fn a_barrel_that_a_pump_tosses_stays_dry_and_keeps_its_oil() {
    in_each_placement(2, |placement| {
        let mut sketch = placement.sketch([100, 80]);
        sketch.paint("water", [0, 0, 100, 35]).pump([30, 4, 12, 12], [2.0, 4.0]);
        sketch.crate_round("wood", [38, 48, 16, 11], placement.wall).paint("oil", [38, 48, 16, 7]);
        let mut tank = sketch.with_bodies("material = [{ name = 'wood', strength = 0 }]");
        let counts = tank.measures().cells;
        for _ in 0..placement.ticks(60) {
            tank.run(10);
            let within =
                ["water", "oil"].map(|material| tank.count_within("wood", material) as u64);
            assert_eq!(within, [0, counts["oil"]], "{}", tank.picture());
        }
        assert_eq!(tank.measures().cells, counts);
    });
}

#[test]
fn two_compartments_keep_apart_as_they_turn_deep_under_water() {
    in_each_placement(3, |placement| {
        let mut sketch = placement.sketch([76, 90]);
        sketch.paint("water", [0, 0, 76, 82]);
        sketch.crate_round("metal", [18, 22, 24, 10], placement.wall).paint("oil", [18, 22, 12, 9]);
        let [x, y, _, height] = sketch.scaled([30, 22, 1, 10]);
        sketch.paint("gravel", [30, 22, 12, 8]).paint_cells(
            "metal",
            [x, y, placement.wall, height],
            "loose = true",
        );
        let mut tank = sketch.with_bodies("");
        let counts = tank.measures().cells;
        let [x, y, ..] = sketch.placed([placement.cells(18) - 1, y, 1, 1]);
        let hand = IVec2::new(x, y).as_vec2();
        tank.edit(Edit::Grab(hand));
        tank.edit(Edit::HoldGrab(Some(Vec2::new(38.0, 44.0) * placement.scale)));
        for _ in 0..placement.ticks(40) {
            tank.run(10);
            let within = ["water", "oil", "gravel"].map(|it| tank.count_within("metal", it) as u64);
            assert_eq!(within, [0, counts["oil"], counts["gravel"]], "{}", tank.picture());
        }
        assert_eq!(tank.measures().cells, counts);
        assert!(tank.bodies()[0].footprint_angle.abs() > 0.7, "{}", tank.picture());
        assert!(tank.bounds("oil").min.y > tank.mean_y("gravel") as i32, "{}", tank.picture());
    });
}
