//! Tests that a wall drawn with the thinnest brush holds liquid, gas and fish, at any angle.

use std::collections::HashSet;

use bevy::prelude::*;

use crate::algorithms::rotation;
use crate::edit::Edit;
use crate::testing::{Placement, Tank, in_each_placement};

/// Half the side of the pen, in the units of a sketch.
const HALF_SIDE: i32 = 14;

/// Draws a square pen at an angle round some filling and some fish, and checks that all stay in it.
fn assert_holds(placement: Placement, degrees: f32, filling: &str, has_fluid: bool) {
    let mut sketch = placement.sketch([48, 48]);
    sketch.paint(filling, [16, 16, 16, 16]);
    let [x, y, ..] = sketch.rect([24, 24, 0, 0]);
    let centre = IVec2::new(x, y);
    let mut tank = Tank::new(&sketch.to_toml(&format!(
        "fluid.enabled = {has_fluid}
        flock = {{ max_speed = 3, min_speed = 1, noise = 30, avoidance.weight = 0 }}
        fish = {{ position = {}, count = 9, spacing = 0.1 }}
        material = [{{ name = 'fume', phase = 'gas', temperature = 200 }}, {{ name = 'syrup', phase = 'liquid', flow = 0.3 }}]",
        centre.as_vec2() / 10.0
    )));
    let half_side = placement.cells(HALF_SIDE) as f32;
    let turn = rotation(degrees);
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]];
    let path =
        corners.map(|it| centre + turn.rotate(Vec2::from(it) * half_side).round().as_ivec2());
    tank.edit(Edit::Stroke { brush: tank.brush("glass", 1), path: path.to_vec() });

    let pen = enclosed(&tank, centre);
    assert!((pen.len() as f32) < 4.0 * half_side * half_side, "the stroke has a hole");
    let amount = tank.count(filling) as usize;
    for _ in 0..placement.ticks(20) {
        let held = tank.run(10).places_of(filling).iter().filter(|at| pen.contains(*at)).count();
        assert_eq!(held, amount, "{filling} at {degrees}°, fluid {has_fluid}");
        let is_in_pen = |position: Vec2| pen.contains(&(position * 10.0).as_ivec2());
        assert!(tank.fish().iter().all(|fish| is_in_pen(fish.position)), "fish at {degrees}°");
    }
    assert_eq!(tank.fish().len(), 9);
}

/// The cells that can be reached from one, also diagonally, without crossing glass.
fn enclosed(tank: &Tank, start: IVec2) -> HashSet<IVec2> {
    let glass = tank.material("glass");
    let mut found = HashSet::from([start]);
    let mut unvisited = vec![start];
    while let Some(at) = unvisited.pop() {
        for next in (0..9).map(|nth| at + IVec2::new(nth % 3, nth / 3) - 1) {
            if tank.grid().get(next).is_some_and(|it| it.material != glass) && found.insert(next) {
                unvisited.push(next);
            }
        }
    }
    found
}

#[test]
fn the_thinnest_wall_holds_liquid_gas_and_fish_at_any_angle() {
    in_each_placement(7, |placement| {
        let first = (placement.shift.x * 4 + placement.shift.y) as f32;
        for degrees in [0.0, 45.0, first, first + 16.0, first + 32.0, first + 55.0, first + 72.0] {
            for filling in ["water", "syrup", "fume", "heavy gas"] {
                assert_holds(placement, degrees, filling, false);
                assert_holds(placement, degrees, filling, true);
            }
        }
    });
}
