//! Tests of bodies and walls under the pressure of closed pockets of air, in any placement.

use bevy::prelude::*;

use crate::edit::Edit;
use crate::sand::Pockets;
use crate::testing::{Placement, Sketch, Tank, in_each_placement};

impl Tank {
    fn pressure_at(&self, at: IVec2) -> Option<f32> {
        self.world.resource::<Pockets>().at(at).map(|pocket| pocket.pressure)
    }

    /// Adds air to the pocket at a cell until it has a pressure.
    fn pump_up(&mut self, at: IVec2, pressure: f32) -> &mut Self {
        let mut pockets = self.world.resource_mut::<Pockets>();
        let (pocket, atmosphere) = (*pockets.at(at).unwrap(), pockets.atmosphere().unwrap());
        pockets.add_air(at, (pressure - pocket.pressure) / atmosphere * pocket.volume as f32);
        self
    }
}

impl Sketch {
    fn cell(&self, [x, y]: [i32; 2]) -> IVec2 {
        IVec2::from_slice(&self.rect([x, y, 1, 1]))
    }
}

#[test]
fn a_piston_rests_on_its_air_rises_with_more_and_is_drawn_back_with_less() {
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([40, 70]);
        sketch.vessel("empty", [10, 4, 16, 60], &[IVec2::Y]).body("metal", [10, 24, 16, 6]);
        let mut tank = sketch.with_bodies("");
        let weight = 7.8 * placement.cells(6) as f32;
        let inside = sketch.cell([12, 5]);
        let height = |tank: &mut Tank| {
            (tank.settle(2000).bounds("metal").min.y - sketch.cell([12, 4]).y) as f32
        };
        let squeezed = placement.cells(20) as f32 * 400.0 / (400.0 + weight);
        let air = (placement.cells(16) * placement.cells(20)) as f32;
        for (added, share) in [(0.0, 1.0), (air, 2.0), (-1.5 * air, 0.5)] {
            // All at once, the air would shoot the piston out.
            for _ in 0..100 {
                tank.run(2).world.resource_mut::<Pockets>().add_air(inside, added / 100.0);
            }
            let height = height(&mut tank);
            assert!((height - share * squeezed).abs() < 1.5, "{height} for {}", share * squeezed);
        }
    });
}

#[test]
fn compressed_air_throws_a_ball_out_of_a_barrel_but_does_not_move_one_that_lies_in_it() {
    in_each_placement(2, |placement| {
        let mut sketch = placement.sketch([200, 60]);
        sketch.vessel("empty", [6, 30, 40, 8], &[IVec2::X]).ball("metal", [16, 30], 8);
        sketch.vessel("empty", [6, 4, 30, 16], &[]).body("rubber", [20, 4, 4, 4]);
        let mut tank = sketch.with_bodies("");
        let [ball, lying] = ["metal", "rubber"].map(|material| tank.mean_x(material));
        tank.settle(300).pump_up(sketch.cell([8, 33]), 1200.0).pump_up(sketch.cell([8, 8]), 1200.0);
        let thrown = (tank.run(placement.ticks(60)).mean_x("metal") - ball).abs() as f32;
        assert!(thrown > placement.cells(80) as f32, "{thrown}\n{}", tank.picture());
        assert_eq!(tank.mean_x("rubber"), lying);
    });
}

#[test]
fn a_fixed_or_loose_vessel_bursts_at_the_pressure_that_its_hoop_stress_gives() {
    in_each_placement(3, |placement| {
        let limit = 2.0 * 5000.0 * placement.wall as f32 / placement.cells(24) as f32;
        for keys in ["loose = false", "loose = true"] {
            let holds = |share: f32| {
                let mut sketch = placement.sketch([70, 70]);
                let ([x, y, side, _], wall) = (sketch.scaled([22, 4, 24, 24]), placement.wall);
                sketch.paint_cells(
                    "glass",
                    [x - wall, y - wall, side + 2 * wall, side + 2 * wall],
                    keys,
                );
                let mut tank = sketch.paint("empty", [22, 4, 24, 24]).with_bodies("");
                let (inside, glass) = (sketch.cell([34, 16]), tank.count("glass"));
                tank.settle(400).pump_up(inside, share * limit).run(60);
                assert_eq!(tank.count("glass"), glass);
                tank.pressure_at(inside).is_some_and(|pressure| pressure > 0.5 * limit)
            };
            assert_eq!([0.7, 1.3].map(holds), [true, false], "{keys}");
        }
    });
}

#[test]
fn a_cartesian_diver_sinks_when_its_vessel_is_pressed_and_rises_again() {
    in_each_placement(4, |placement| {
        let mut sketch = placement.sketch([70, 90]);
        sketch.vessel("empty", [5, 4, 60, 80], &[]).paint("water", [5, 4, 60, 60]);
        // The cup's roof is light and its rim heavy, so that it stays upside down.
        sketch.paint_cells("wood", sketch.scaled([23, 40, 24, 20]), "loose = true");
        sketch.paint_cells("metal", sketch.scaled([23, 38, 24, 6]), "loose = true");
        sketch.paint("water", [25, 38, 20, 6]).paint("empty", [25, 44, 20, 14]);
        let mut tank = sketch.with_bodies("");
        let above = sketch.cell([8, 80]);
        let floor = sketch.cell([8, 4]).y;
        let keel = |tank: &Tank| (tank.bounds("metal").min.y - floor) as f32 / placement.scale;
        // The pressure goes gently to a target, and stays there until the keel is at a height.
        let mut reaches = |target: f32, heights: std::ops::Range<f32>| {
            (0..placement.ticks(900)).any(|_| {
                let pressure = tank.run(1).pressure_at(above).unwrap();
                tank.pump_up(above, pressure + (target - pressure).clamp(-15.0, 15.0));
                heights.contains(&keel(&tank))
            })
        };
        let stages = [(0.0, 39.0..60.0), (600.0, 0.0..28.0), (0.0, 39.0..60.0)];
        assert_eq!(
            stages.map(|(target, heights)| reaches(target, heights)),
            [true; 3],
            "{}",
            tank.picture()
        );
    });
}

#[test]
fn a_charge_throws_a_ball_three_times_as_high_from_a_barrel_that_it_fits_loosely() {
    in_each_placement(5, |placement| {
        let thrown = |has_barrel: bool| {
            let mut sketch = placement.sketch([60, 160]);
            sketch.paint("stone", [0, 0, 60, 4]);
            if has_barrel {
                sketch.vessel("empty", [25, 4, 10, 40], &[IVec2::Y]);
            }
            sketch.paint("gunpowder", [26, 4, 8, 1]).paint("fire", [34, 4, 1, 3]);
            let mut tank = sketch.ball("metal", [26, 5], 8).with_bodies("");
            let start = tank.bodies()[0].pose.position.y;
            let height = |_| tank.run(1).bodies()[0].pose.position.y - start;
            (0..placement.ticks(90)).map(height).fold(0.0, f32::max)
        };
        let [open, barrel] = [false, true].map(thrown);
        assert!(barrel > 3.0 * open && barrel > 5.0, "{open} {barrel}");
    });
}

#[test]
fn a_fixed_wall_shields_a_body_from_a_blast() {
    in_each_placement(7, |placement| {
        let is_moved = |between: &str| {
            let mut sketch = placement.sketch([80, 30]);
            sketch.paint("stone", [0, 0, 80, 4]).body("brick", [29, 4, 6, 6]);
            let [x, y, _, height] = sketch.scaled([25, 4, 1, 26]);
            sketch.paint_cells(between, [x, y, placement.wall, height], "");
            sketch.paint("gunpowder", [20, 4, 5, 4]).paint("fire", [20, 8, 5, 1]);
            let mut tank = Tank::as_saved(&sketch.to_toml("bodies.enabled = true"));
            let start = tank.bodies()[0].pose.position;
            tank.run(30).bodies()[0].pose.position.distance(start) > 0.5
        };
        assert_eq!(["empty", "stone"].map(is_moved), [true, false]);
    });
}

#[test]
fn a_piston_that_fits_exactly_does_not_wedge_itself_at_the_mouth_of_its_bore_or_at_a_port() {
    in_each_placement(6, |placement| {
        let mut sketch = placement.sketch([60, 100]);
        sketch
            .paint("stone", [0, 0, 60, 80])
            .paint("empty", [4, 0, 52, 14])
            .paint("empty", [20, 14, 20, 66]);
        sketch.paint("empty", [0, 50, 20, 6]).body("metal", [20, 56, 20, 22]);
        // Without the fluid no air bears it, so it must drop past the port and out of the bore.
        let mut tank = Tank::as_saved(&sketch.to_toml("bodies.enabled = true"));
        assert_eq!(tank.settle(900).bounds("metal").min.y, placement.shift.y, "{}", tank.picture());
        let middle = tank.bodies()[0].pose.position;
        tank.edit(Edit::Grab(middle + 0.5));
        tank.edit(Edit::HoldGrab(Some(middle + Vec2::new(0.5, 70.0 * placement.scale))));
        assert!(tank.run(100).bounds("metal").min.y > placement.cells(66), "{}", tank.picture());
    });
}

#[test]
fn the_steam_engine_keeps_turning_over() {
    let mut tank = Tank::built_in("steam-engine", &["flock.count=0"]);
    let heights: Vec<_> = (0..50).map(|_| tank.run(30).bounds("metal").min.y).collect();
    let later = &heights[20..];
    let middle = later.iter().sum::<i32>() / later.len() as i32;
    let strokes =
        later.array_windows().filter(|[before, after]| *before < middle && middle <= *after);
    let stroke = later.iter().max().unwrap() - later.iter().min().unwrap();
    assert!(strokes.count() >= 2 && stroke > 15, "{heights:?}");
}

#[test]
fn a_sealed_boiler_lifts_a_piston_and_draws_it_back_when_it_cools() {
    // The piston lies on its side, so that only suction can bring it back.
    const PLATE: [i32; 4] = [10, 2, 8, 2];
    in_each_placement(8, |placement| {
        let mut sketch = placement.sketch([110, 40]);
        sketch.vessel("empty", [4, 20, 104, 10], &[IVec2::X]).paint("stone", [2, 0, 24, 20]);
        sketch.paint("empty", [4, 4, 20, 20]).paint("water", [4, 4, 20, 10]);
        let mut tank =
            sketch.paint("furnace", PLATE).body("glass", [30, 20, 10, 10]).with_bodies("");
        let start = tank.mean_x("glass");
        let travel = |tank: &mut Tank| (tank.run(10).mean_x("glass") - start).abs() as f32;
        let is_out = (0..200).any(|_| travel(&mut tank) > placement.cells(25) as f32);
        assert!(is_out, "{}", tank.picture());

        let [x, y, width, height] = sketch.rect(PLATE);
        let plate = (y..y + height).flat_map(|y| (x..x + width).map(move |x| IVec2::new(x, y)));
        let brush = tank.brush("stone", 1);
        plate.for_each(|at| tank.edit(Edit::Stroke { brush, path: vec![at] }));
        let is_back = (0..600).any(|_| travel(&mut tank) < placement.cells(8) as f32);
        assert!(is_back, "{}", tank.picture());
    });
}

#[test]
fn a_full_charge_throws_a_ball_three_times_as_far_from_a_barrel_as_in_the_open() {
    in_each_placement(9, |placement| {
        let range = |has_barrel: bool| {
            let mut sketch = Placement { scale: 1.0, ..placement }.sketch([420, 80]);
            sketch.paint("stone", [0, 0, if has_barrel { 60 } else { 26 }, 40]);
            if has_barrel {
                sketch.vessel("empty", [10, 40, 50, 8], &[IVec2::X]);
            }
            sketch.paint("gunpowder", [10, 40, 7, 8]).paint("fire", [10, 44, 1, 1]);
            let mut tank = sketch.ball("metal", [17, 40], 8).with_bodies("");
            let has_landed = |_: &usize| tank.run(1).bounds("metal").min.y < 10;
            let muzzle = sketch.cell([if has_barrel { 60 } else { 26 }, 0]).x as f64;
            assert!((0..400).find(has_landed).is_some(), "{}", tank.picture());
            (tank.mean_x("metal") - muzzle).abs()
        };
        assert!(range(true) > 3.0 * range(false), "{} and {}", range(true), range(false));
    });
}

#[test]
fn a_diver_that_has_shut_its_mouth_on_a_flat_floor_rises_again() {
    in_each_placement(10, |placement| {
        let mut sketch = Placement { scale: 1.0, ..placement }.sketch([50, 110]);
        sketch.paint("water", [0, 0, 50, 90]).paint_cells(
            "glass",
            [17, 66, 15, 22],
            "loose = true",
        );
        for x in [17, 31] {
            sketch.paint_cells("metal", [x, 63, 1, 3], "loose = true");
        }
        sketch.paint("empty", [18, 66, 13, 21]).paint("water", [18, 66, 13, 6]);
        let mut tank = sketch.with_bodies(
            "event = [{ tick = 200, set.fluid.atmosphere = 1000 }, { tick = 1000, set.fluid.atmosphere = 400 }]",
        );
        let keels = [1000, 800].map(|ticks| tank.run(ticks).bounds("metal").min.y);
        assert!(keels[0] < 6 && keels[1] > 50, "{keels:?}\n{}", tank.picture());
    });
}
