//! The weight and the spring of air: cups, barometers, straws and bottles.

use bevy::prelude::*;

use super::pipes::{SQUARE, siphon};
use super::tank;
use crate::edit::Edit;
use crate::sand::{Ink, MaterialId, Pocket, Pockets};
use crate::scene::{Paint, Shape};
use crate::testing::{Tank, in_each_placement};

impl Tank {
    fn pocket_at(&self, [x, y, ..]: [i32; 4]) -> Pocket {
        *self.world.resource::<Pockets>().at(IVec2::new(x, y)).unwrap()
    }

    fn draw(&mut self, material: MaterialId, [x, y, width, height]: [i32; 4]) {
        let shape = Shape::Rect(IRect::new(x, y, x + width, y + height));
        self.edit(Edit::Paint(Paint::Fill { shape, ink: Ink::solid(material) }.into()));
    }

    /// The mean number of cells of a material in a rectangle, over some ticks.
    fn mean_count(&mut self, material: &str, rect: [i32; 4], ticks: usize) -> f32 {
        let counts = (0..ticks / 10).map(|_| self.run(10).count_in(material, rect));
        counts.sum::<usize>() as f32 / (ticks / 10) as f32
    }
}

#[test]
fn an_upturned_cup_keeps_the_air_that_the_gas_law_leaves_it() {
    const ATMOSPHERE: f32 = 200.0;
    const CUP: [i32; 4] = [20, 12, 20, 30];
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([60, 130]);
        sketch.paint("water", [0, 0, 60, 110]).vessel("empty", CUP, &[IVec2::NEG_Y]);
        let mut tank = sketch.tank(&format!("fluid.atmosphere = {ATMOSPHERE}"));
        let [_, y, width, height] = sketch.rect(CUP);
        let air = tank.run(placement.ticks(400)).mean_count("empty", sketch.rect(CUP), 200);
        let [x, floor, ..] = sketch.rect([5, 0, 1, 1]);
        let surface = floor as f32 + tank.count_in("water", [x, 0, 1, 999]) as f32;
        let depth = surface - ((y + height) as f32 - air / width as f32);
        let expected = (width * height) as f32 * ATMOSPHERE / (ATMOSPHERE + depth);
        assert!((air / expected - 1.0).abs() <= 0.1, "{air} is not {expected}");
    });
}

#[test]
fn a_barometer_stands_as_high_as_the_atmosphere_and_lower_for_a_heavier_liquid() {
    const TUBE: [i32; 4] = [36, 8, 8, 100];
    in_each_placement(2, |placement| {
        for (liquid, atmosphere) in [("water", 50.0), ("mercury", 600.0)] {
            let mut sketch = placement.sketch([80, 120]);
            sketch.paint(liquid, [0, 0, 80, 16]).vessel(liquid, TUBE, &[IVec2::NEG_Y]);
            let mut tank = sketch.tank(&format!("fluid.atmosphere = {atmosphere}"));
            let [_, y, width, _] = sketch.rect(TUBE);
            let column = tank.run(placement.ticks(700)).mean_count(liquid, sketch.rect(TUBE), 300);
            let beside = sketch.rect([0, 0, 20, 120]);
            let bath = beside[1] as f32 + tank.count_in(liquid, beside) as f32 / beside[2] as f32;
            let height = y as f32 + column / width as f32 - bath;
            let density =
                tank.world.resource::<crate::sand::Materials>()[tank.material(liquid)].density;
            let expected = atmosphere * 1000.0 / density;
            assert!((height / expected - 1.0).abs() <= 0.1, "{liquid}: {height} is not {expected}");
        }
    });
}

#[test]
fn a_siphon_whose_crest_is_higher_than_the_atmosphere_does_not_run() {
    in_each_placement(3, |placement| {
        let sketch = siphon(placement, &SQUARE, 6);
        let mut tank = sketch.tank("fluid.atmosphere = 8");
        let before = sketch.count(&tank, "water", [0, 40, 14, 40]);
        let after = sketch.count(tank.run(placement.ticks(600)), "water", [0, 40, 14, 40]);
        assert!(after * 10 >= before * 9, "{after} of {before} are left");
    });
}

#[test]
fn water_stays_in_a_straw_that_is_closed_at_the_top_and_falls_when_it_is_opened() {
    in_each_placement(4, |placement| {
        for bore in [2, 3, 4] {
            let mut sketch = placement.sketch([30, 90]);
            let wall = placement.wall;
            sketch.paint_cells("stone", [12 - wall, 30, bore + 2 * wall, 40 + wall], "");
            sketch.paint_cells("water", [12, 30, bore, 40], "");
            let straw = sketch.placed([12, 30, bore, 40]);
            let mut tank = sketch.tank("");
            let kept = tank.run(1500).count_in("water", straw);
            assert!(kept as i32 >= bore * 36, "bore {bore}:\n{}", tank.map().join("\n"));
            tank.draw(MaterialId::EMPTY, sketch.placed([12, 70, bore, wall]));
            assert_eq!(tank.run(300).count_in("water", straw), 0, "bore {bore}");
        }
    });
}

#[test]
fn straws_keep_their_water_at_the_default_gravity_wherever_they_lie() {
    let straws = (0..48).map(|nth| [12 * nth + 2 + nth % 4, 24 + nth / 4 % 4, 2 + nth / 16, 40]);
    let with_wall = |[x, y, bore, height]: [i32; 4]| {
        [("glass", [x - 1, y, bore + 2, height + 1]), ("water", [x, y, bore, height])]
    };
    let rects: Vec<_> = straws.clone().flat_map(with_wall).collect();
    let mut tank = tank([580, 72], &rects, "sand.gravity = 0.5");
    tank.run(600);
    let leaks: Vec<_> =
        straws.filter(|&it| (tank.count_in("water", it) as i32) < it[2] * 36).collect();
    assert!(leaks.is_empty(), "{leaks:?}");
}

#[test]
fn a_wide_sheet_of_water_falls_from_a_ceiling() {
    in_each_placement(5, |placement| {
        let mut sketch = placement.sketch([64, 64]);
        let mut tank = sketch.paint("water", [0, 56, 64, 8]).tank("");
        assert_eq!(sketch.count(tank.run(1200), "water", [0, 24, 64, 40]), 0);
    });
}

#[test]
fn a_full_bottle_upside_down_glugs_empty() {
    const BODY: [i32; 4] = [20, 60, 32, 36];
    in_each_placement(6, |placement| {
        let mut sketch = placement.sketch([72, 110]);
        let ([x, y, ..], wall) = (sketch.scaled([30, 60, 0, 0]), placement.wall);
        sketch.vessel("water", BODY, &[]);
        sketch.paint_cells("stone", [x - wall, y - 16, 12 + 2 * wall, 16], "");
        sketch.paint_cells("water", [x, y - 16, 12, 16], "");
        let mut tank = sketch.tank("");
        let [.., width, height] = sketch.scaled(BODY);
        let mut left = |ticks| sketch.count(tank.run(placement.ticks(ticks)), "water", BODY) as i32;
        // With air let in at its top it would be empty by now.
        assert!(left(90) > width * height / 2);
        // A film may stay on the bottle's flat shoulders.
        assert!(left(3000) <= 2 * width, "{}", tank.map().join("\n"));
    });
}

/// A sealed box of 20 x 20 cells of air, from (10, 10).
fn sealed_box(keys: &str) -> Tank {
    tank([150, 80], &[("metal", [8, 8, 24, 24]), ("empty", [10, 10, 20, 20])], keys)
}

#[test]
fn a_pocket_starts_at_the_pressure_of_the_open_air_and_an_edit_leaves_it_so() {
    let mut tank = sealed_box("");
    assert_eq!(tank.pocket_at([10, 29, 0, 0]).pressure, 0.0);
    tank.draw(tank.material("stone"), [10, 10, 20, 10]);
    let pocket = tank.pocket_at([10, 29, 0, 0]);
    assert!(pocket.volume == 200 && pocket.pressure.abs() < 0.01, "{pocket:?}");
    tank.draw(MaterialId::EMPTY, [15, 30, 1, 2]);
    assert!(!tank.world.resource::<Pockets>().any());
}

#[test]
fn what_is_poured_into_a_pocket_squeezes_it_and_a_wall_shares_its_air_out() {
    let mut tank =
        sealed_box("spout = { at = [20, 27], extent = 1, material = 'sand', ticks = 400 }");
    let pocket = tank.run(500).pocket_at([10, 29, 0, 0]);
    let expected = 400.0 * (400.0 / pocket.volume as f32 - 1.0);
    assert!(pocket.volume < 350 && (pocket.pressure - expected).abs() < 0.1, "{pocket:?}");

    assert_eq!(tank.reopened().pocket_at([10, 29, 0, 0]), pocket);
    tank.draw(tank.material("stone"), [14, 10, 1, 20]);
    for corner in [[10, 29, 0, 0], [29, 29, 0, 0]] {
        let half = tank.pocket_at(corner);
        assert!(half.volume < pocket.volume && (half.pressure - pocket.pressure).abs() < 0.1);
    }
}

#[test]
fn boiling_raises_a_pockets_pressure_and_condensing_lowers_it_again() {
    let plate = "material = [{ name = 'plate', temperature = 200, keeps_temperature = true, conductivity = 1 }]";
    let rects = [
        ("stone", [8, 8, 44, 44]),
        ("empty", [10, 10, 40, 40]),
        ("plate", [10, 8, 40, 2]),
        ("water", [10, 10, 40, 8]),
    ];
    let mut tank = tank([60, 60], &rects, plate);
    let is_high = |tank: &mut Tank| tank.run(20).pocket_at([30, 44, 0, 0]).pressure > 100.0;
    assert!((0..100).any(|_| is_high(&mut tank)));
    tank.draw(tank.material("stone"), [10, 8, 40, 2]);
    let pocket = tank.run(6000).pocket_at([30, 44, 0, 0]);
    assert!(tank.count("steam") == 0 && pocket.pressure.abs() < 60.0, "{pocket:?}");
}

#[test]
fn smoke_that_thins_away_stays_in_its_pocket_as_air() {
    let mut tank =
        sealed_box("spout = { at = [20, 15], extent = 1, material = 'smoke', ticks = 20 }");
    let with_smoke = tank.run(21).pocket_at([10, 10, 0, 0]).pressure;
    let without = tank.run(2000).pocket_at([10, 10, 0, 0]).pressure;
    assert_eq!(tank.count("smoke"), 0);
    assert!(with_smoke > 15.0 && (without - with_smoke).abs() < 2.0, "{with_smoke}, {without}");
}

#[test]
fn bubbles_add_to_the_air_in_an_upturned_cup() {
    const CUP: [i32; 4] = [14, 20, 24, 16];
    in_each_placement(7, |placement| {
        let mut sketch = placement.sketch([52, 70]);
        sketch.paint("water", [0, 0, 52, 50]).vessel("water", CUP, &[IVec2::NEG_Y]);
        let mut tank =
            sketch.paint("empty", [14, 32, 24, 4]).paint("vent", [18, 0, 16, 1]).tank("");
        let before = sketch.count(&tank, "empty", CUP);
        let air = sketch.count(tank.run(600), "empty", CUP);
        assert!(air > before + 100, "{}", tank.map().join("\n"));
    });
}

#[test]
fn a_pocket_at_two_atmospheres_blows_half_of_its_gas_out_when_it_is_opened() {
    let keys = "material = [{ name = 'dye', phase = 'gas', top_speed = 0.01 }, { name = 'plug' }]
        reaction = { material = 'plug', becomes = 'empty' }";
    let rects = [("metal", [8, 8, 24, 24]), ("dye", [10, 10, 20, 20]), ("plug", [30, 20, 2, 2])];
    let mut tank = tank([80, 60], &rects, keys);
    tank.world.resource_mut::<Pockets>().add_air(IVec2::new(15, 15), 400.0);
    let inside = tank.run(2).count_in("dye", [10, 10, 20, 20]);
    assert!((170..230).contains(&inside) && tank.count("dye") == 400, "{inside}");
}

#[test]
fn steam_that_was_shut_in_takes_only_its_own_share_away_as_it_condenses() {
    let rects =
        [("stone", [8, 8, 24, 24]), ("empty", [10, 10, 20, 20]), ("steam", [10, 25, 20, 5])];
    let mut tank = tank([40, 40], &rects, "");
    let pocket = tank.run(4000).pocket_at([20, 28, 0, 0]);
    // The water takes the steam's place, and the air has cooled a little.
    assert!(tank.count("steam") == 0 && (-60.0..=0.0).contains(&pocket.pressure), "{pocket:?}");
}

#[test]
fn a_sealed_pocket_keeps_its_pressure_when_the_open_air_is_pumped_away() {
    let mut tank = sealed_box("event = { tick = 5, set.fluid.atmosphere = 0 }");
    assert_eq!(tank.run(10).pocket_at([10, 29, 0, 0]).pressure, 400.0);
    assert_eq!(tank.reopened().pocket_at([10, 29, 0, 0]).pressure, 400.0);
}

#[test]
fn a_sealed_vessel_at_rest_sleeps() {
    let rects =
        [("water", [0, 0, 80, 60]), ("stone", [18, 10, 24, 32]), ("empty", [20, 10, 20, 30])];
    tank([80, 80], &rects, "").run_to_rest(4000);
}
