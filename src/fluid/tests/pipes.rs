//! Pipes and thin walls, wherever they lie on the grid of nodes.

use bevy::prelude::*;

use super::experiments::{MARTIN_AND_MOYCE, Swing, slosh_period};
use crate::testing::{Placement, Sketch, in_each_placement};

/// The cells of the tank in [`siphon`] that lie well above the pipe's mouth.
const ABOVE_MOUTH: [i32; 4] = [0, 56, 14, 30];

/// A narrow tank on a plinth, with a primed pipe that leads over its wall and down.
pub(super) fn siphon(placement: Placement, path: &[[i32; 2]], bore: i32) -> Sketch {
    let mut sketch = placement.sketch([130, 110]);
    sketch.paint("stone", [0, 0, 40, 40]).vessel("empty", [0, 40, 40, 40], &[IVec2::Y]);
    sketch.paint("water", [0, 40, 40, 32]).pipe("water", path, bore);
    sketch
}

pub(super) const SQUARE: [[i32; 2]; 4] = [[26, 46], [26, 94], [60, 94], [60, 22]];
const SLANTED: [[i32; 2]; 5] = [[22, 46], [29, 88], [42, 98], [58, 86], [85, 22]];
const FREEHAND: [[i32; 2]; 9] =
    [[24, 46], [27, 60], [23, 74], [28, 90], [41, 97], [55, 92], [63, 70], [59, 48], [68, 22]];

fn drains(placement: Placement, path: &[[i32; 2]], bore: i32) {
    let sketch = siphon(placement, path, bore);
    let mut tank = sketch.tank("");
    let ticks = placement.ticks((4500.0 * placement.scale) as usize / bore as usize + 300);
    let is_drained = (0..ticks / 20).any(|_| sketch.count(tank.run(20), "water", ABOVE_MOUTH) == 0);
    assert!(is_drained, "with a bore of {bore}:\n{}", tank.map().join("\n"));
}

#[test]
fn a_primed_siphon_drains_its_tank_in_every_placement() {
    in_each_placement(1, |placement| drains(placement, &SQUARE, 12));
}

#[test]
fn a_pipe_with_a_bore_of_two_works_straight() {
    in_each_placement(2, |placement| drains(placement, &SQUARE, 2));
}

#[test]
fn a_pipe_with_a_bore_of_two_works_slanted() {
    in_each_placement(3, |placement| drains(placement, &SLANTED, 2));
}

#[test]
fn a_pipe_with_a_bore_of_two_or_five_works_drawn_freehand() {
    in_each_placement(4, |placement| {
        [2, 5].into_iter().for_each(|bore| drains(placement, &FREEHAND, bore))
    });
}

#[test]
fn a_u_tube_swings_with_the_period_of_its_length_in_every_placement() {
    in_each_placement(5, |placement| {
        let mut sketch = placement.sketch([88, 124]);
        sketch.vessel("empty", [4, 4, 80, 116], &[IVec2::Y]).paint("water", [4, 4, 80, 16]);
        sketch.vessel("empty", [24, 24, 40, 96], &[IVec2::Y]);
        // The inner wall grows outwards with its thickness, so the gap beside it is filled by halves.
        let wall = placement.wall;
        let [x, y, width, _] = sketch.scaled([4, 4, 80, 0]);
        let [inner_x, inner_y, inner_width, _] = sketch.scaled([24, 24, 40, 0]);
        let bore = inner_x - wall - x;
        let [high, low] = [104, 56].map(|level| placement.cells(level) - y);
        sketch.paint_cells("water", [x, y, width, inner_y - wall - y], "");
        sketch.paint_cells("water", [x, y, bore, high], "");
        sketch.paint_cells("water", [inner_x + inner_width + wall, y, bore, low], "");
        let length = (high + low + width - 2 * bore) as f32;
        let theory = std::f32::consts::TAU * (length / (2.0 * placement.gravity)).sqrt();
        let period = Swing::of(&mut sketch.tank(""), theory).period();
        assert!((period / theory - 1.0).abs() <= 0.1, "{period} is not {theory}");
    });
}

#[test]
fn a_tank_sloshes_with_the_period_of_linear_theory_in_every_placement() {
    in_each_placement(6, |placement| {
        let mut sketch = placement.sketch([160, 70]);
        let (width, depth) = (placement.cells(160), placement.cells(44) as f32);
        for (material, rect) in super::experiments::tilted(width, depth, depth / 6.0) {
            sketch.paint_cells(material, rect, "");
        }
        let swing = Swing::of(&mut sketch.tank(""), slosh_period(width, depth, placement.gravity));
        assert!((swing.period() / swing.theory - 1.0).abs() <= 0.1, "{}", swing.period());
    });
}

#[test]
fn the_outflow_through_a_hole_grows_roughly_as_the_root_of_the_head_in_every_placement() {
    in_each_placement(7, |placement| {
        let outflow = |head: i32| {
            let mut sketch = placement.sketch([190, 130]);
            sketch
                .vessel("empty", [0, 0, 120, 130], &[IVec2::Y])
                .paint("water", [0, 0, 120, 42 + head]);
            let [x, y, ..] = sketch.scaled([120, 42, 0, 0]);
            sketch.paint_cells("empty", [x, y - 1, placement.wall, 3], "");
            let mut tank = sketch.tank("");
            let mut inside =
                |ticks| sketch.count(tank.run(placement.ticks(ticks)), "water", [0, 0, 120, 130]);
            (inside(30) - inside(70)) as f32
        };
        let exponent = (outflow(80) / outflow(16)).ln() / 5_f32.ln();
        // A jet that is thinner than a node gains or loses up to a third of its flow by where it lies.
        assert!((0.2..=0.7).contains(&exponent), "{exponent}");
    });
}

#[test]
fn a_collapsing_column_spreads_as_measured_in_every_placement() {
    in_each_placement(8, |placement| {
        let mut sketch = placement.sketch([220, 100]);
        let mut tank = sketch.paint("water", [0, 0, 44, 88]).tank("");
        let width = placement.cells(44) as f32;
        let mut ticks = 0;
        for (time, measured) in MARTIN_AND_MOYCE {
            let due = (time / (2.0 * placement.gravity / width).sqrt()).round() as usize;
            tank.run(due - std::mem::replace(&mut ticks, due));
            let is_wet = |&x: &i32| tank.count_in("water", sketch.placed([x, 0, 1, 40])) >= 2;
            let front = ((0..placement.cells(220)).rev().find(is_wet).unwrap() + 1) as f32 / width;
            assert!((front / measured - 1.0).abs() <= 0.2, "{front} is not {measured}");
        }
    });
}
