//! Tests of swinging and bouncing, and that bodies gain no energy from nowhere.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use rand::RngExt;

use crate::bodies::body::Body;
use crate::testing::{Placement, Tank, in_each_placement, rng};

/// The angle between straight down and the line from a body's pin to its centre of mass.
fn swing_of(body: &Body) -> f32 {
    Vec2::NEG_Y.angle_to(body.pose.position - body.pin.unwrap().at)
}

#[test]
fn a_pendulum_keeps_its_swing_and_has_the_period_of_theory() {
    // This is how much longer a swing from 90° takes than a small one: 2 K(sin 45°) / π.
    const WIDE_SWING: f32 = 1.180_34;
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([110, 70]);
        let [x, y, length, _] = sketch.scaled([53, 56, 36, 1]);
        let mut tank = sketch.pinned("wood", [x, y, length, 5], [x + 2, y + 2]).with_bodies("");
        let lever = (length - 1) as f32 / 2.0 - 2.0;
        let gyration = (length * length + 25) as f32 / 12.0 + lever * lever;
        let period = WIDE_SWING * TAU * (gyration / lever / placement.gravity).sqrt();

        let ticks = placement.ticks(1200);
        let swings: Vec<_> =
            (0..ticks + period as usize).map(|_| swing_of(&tank.run(1).bodies()[0])).collect();
        let crossings: Vec<_> =
            (1..ticks).filter(|&it| (swings[it - 1] < 0.0) != (swings[it] < 0.0)).collect();
        let measured = 2.0 * (crossings[10] - crossings[0]) as f32 / 10.0;
        let last = swings[ticks..].iter().fold(0.0, |most, swing| swing.abs().max(most));
        assert!((80_f32.to_radians()..FRAC_PI_2).contains(&last), "{}", last.to_degrees());
        assert!((measured / period - 1.0).abs() < 0.05, "{measured} for {period}");
    });
}

#[test]
fn a_pendulum_with_a_heavy_bob_keeps_its_swing_up_to_the_limit_of_speed() {
    in_each_placement(5, |placement| {
        let mut sketch = Placement { gravity: 0.5, scale: 1.0, ..placement }.sketch([80, 50]);
        sketch.paint_cells("metal", [62, 40, 5, 5], "loose = true");
        sketch.paint_cells("wood", [38, 41, 24, 3], "loose = true\npin = PIN");
        let [x, y, ..] = sketch.placed([39, 42, 1, 1]);
        let scene = sketch.to_toml("bodies.enabled = true").replace("PIN", &format!("[{x}, {y}]"));
        let mut tank = crate::testing::Tank::as_saved(&scene);
        tank.run(100);
        let widest = (0..60).map(|_| swing_of(&tank.run(1).bodies()[0]).abs()).fold(0.0, f32::max);
        assert!(widest.to_degrees() > 80.0, "{}", widest.to_degrees());
    });
}

#[test]
fn a_ball_bounces_alike_when_another_breaks_beside_it() {
    let rebound = |has_glass: bool| {
        let mut sketch = Placement { gravity: 0.5, ..Placement::PLAIN }.sketch([60, 70]);
        sketch.ball("rubber", [6, 50], 8).ball("metal", [25, 50], 8);
        let mut tank =
            sketch.ball(if has_glass { "glass" } else { "stone" }, [44, 50], 8).with_bodies("");
        tank.run(16);
        (0..20).map(|_| tank.run(1).bounds("rubber").min.y).max().unwrap()
    };
    assert!(rebound(false) > 15 && rebound(true) == rebound(false));
}

#[test]
fn a_beam_that_is_pinned_off_centre_hangs_straight_at_the_lowest_gravity() {
    in_each_placement(2, |placement| {
        let mut sketch = Placement { gravity: 0.01, scale: 1.0, ..placement }.sketch([100, 100]);
        let mut tank = sketch.pinned("wood", [7, 48, 86, 5], [49, 50]).with_bodies("");
        let swing = swing_of(&tank.settle(20_000).bodies()[0]).to_degrees();
        assert!(swing.abs() < 1.0, "{swing}");
    });
}

#[test]
fn a_ball_bounces_by_its_material_or_by_the_floor_and_not_on_sand() {
    in_each_placement(3, |placement| {
        for (ball, floor, bounce) in [
            ("rubber", "stone", 0.85),
            ("stone", "stone", 0.25),
            ("stone", "rubber", 0.85),
            ("wax", "wax", 0.0),
            ("rubber", "sand", 0.0),
        ] {
            let mut sketch = placement.sketch([60, 64]);
            sketch.paint(floor, [0, 0, 60, 4]).ball(ball, [25, 50], 10);
            let mut tank = sketch.with_bodies("");
            let (start, drop) = (tank.bodies()[0].pose.position.y, placement.cells(46) as f32);
            let height = |_| (tank.run(1).bodies()[0].pose.position.y - start) / drop + 1.0;
            let heights: Vec<_> = (0..placement.ticks(110)).map(height).collect();
            let rebound = heights[placement.ticks(42)..].iter().copied().fold(0.0, f32::max);
            assert!((rebound - bounce * bounce).abs() < 0.04, "{rebound} for {ball} on {floor}");
            tank.settle(4000);
        }
    });
}

#[test]
fn the_energy_of_tumbling_bodies_never_grows() {
    in_each_placement(4, |placement| {
        let mut dice = rng(placement.shift.dot(IVec2::new(1, 4)) as u64);
        let mut sketch = placement.sketch([80, 80]);
        let [x, y, length, _] = sketch.scaled([24, 20, 30, 1]);
        sketch.pinned("wood", [x, y, length, 3], [x + length / 3, y + 1]);
        for nth in 0..10 {
            let material = ["wood", "rubber", "glass", "metal", "sponge"][dice.random_range(0..5)];
            let [width, height] = [(); 2].map(|()| dice.random_range(2..12));
            let [x, y] = [4 + nth % 5 * 15, 44 + nth / 5 * 18];
            match nth % 2 {
                0 => sketch.body(material, [x, y, width, height]),
                _ => sketch.ball(material, [x, y], width),
            };
        }
        // The fluid is off, since air that bodies shut in would hold some of the energy.
        let mut tank = Tank::as_saved(&sketch.to_toml("bodies.enabled = true"));
        let start = tank.energy_of_bodies();
        let mut least = start;
        for tick in 0..placement.ticks(700) {
            let energy = tank.run(1).energy_of_bodies();
            // Outlines are rounded to cells, so a body may be lifted by a part of one.
            assert!(energy < least + 0.01 * start, "{} at {tick}", (energy - least) / start);
            least = least.min(energy);
        }
    });
}
