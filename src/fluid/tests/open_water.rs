//! Drains, sources and open edges.

use super::tank;
use crate::testing::{Tank, in_each_placement};

#[test]
fn a_wall_of_drain_empties_a_tank_as_a_broken_dam_would() {
    in_each_placement(1, |placement| {
        let left_after = |beyond: &str| {
            let mut sketch = placement.sketch([330, 50]);
            let [x, ..] = sketch.paint("water", [0, 0, 60, 32]).scaled([60, 0, 0, 0]);
            let mut tank = sketch.paint_cells(beyond, [x, 0, placement.wall, 80], "").tank("");
            let full = tank.count("water") as f32;
            sketch.count(tank.run(placement.ticks(100)), "water", [0, 0, 60, 50]) as f32 / full
        };
        let [drained, broken] = ["drain", "empty"].map(left_after);
        assert!(
            (drained - broken).abs() <= 0.15,
            "{drained} is left, and {broken} behind a broken dam"
        );
    });
}

#[test]
fn a_drain_under_oil_and_water_takes_the_water_first() {
    let rects = [("oil", [0, 0, 60, 50]), ("water", [0, 0, 60, 40]), ("drain", [28, 0, 4, 1])];
    let mut tank = tank([60, 60], &rects, "");
    assert!(
        tank.run(60).count("water") < 2100 && tank.count("oil") == 600,
        "{:?}",
        tank.measures().cells
    );
}

/// The mean depth and the mean speed in the middle of a channel, over 200 ticks.
fn stream(tank: &mut Tank) -> [f32; 2] {
    let mut sums = [0.0; 2];
    for _ in 0..20 {
        sums[0] += tank.run(10).count_in("water", [60, 0, 80, 80]) as f32 / 80.0;
        sums[1] += tank.current_at(100, 8).x;
    }
    sums.map(|sum| sum / 20.0)
}

fn assert_steady(tank: &mut Tank, least_depth: f32) {
    let [depth, speed] = stream(tank.run(800));
    let [later_depth, later_speed] = stream(tank.run(400));
    assert!(
        depth > least_depth && (later_depth - depth).abs() < 2.0,
        "{depth}, then {later_depth}"
    );
    assert!(speed > 0.3 && (later_speed / speed - 1.0).abs() < 0.2, "{speed}, then {later_speed}");
}

#[test]
fn a_source_a_pump_and_a_drain_make_a_steady_stream() {
    let rects = [("water", [0, 0, 200, 30]), ("source", [0, 0, 2, 30]), ("drain", [198, 0, 2, 60])];
    let pump = "pump = { rect = [8, 0, 12, 30], velocity = [1, 0] }";
    assert_steady(&mut tank([200, 80], &rects, pump), 15.0);
}

#[test]
fn a_river_flows_in_at_one_open_edge_and_out_at_the_other_at_a_steady_depth() {
    let edges = "fluid.open_edges = true\nfluid.left_level = 36\nfluid.right_level = 24";
    assert_steady(&mut tank([200, 80], &[], edges), 24.0);
}

#[test]
fn between_open_edges_of_one_level_the_water_comes_to_rest_at_that_level() {
    let edges = "fluid.open_edges = true\nfluid.left_level = 22\nfluid.right_level = 22";
    let mut tank = tank([100, 60], &[("water", [30, 0, 40, 50])], edges);
    tank.run_to_rest(6000);
    let (lowest, highest) = tank.levels("water", 0..100);
    assert!(lowest >= 21 && highest <= 23, "{lowest} to {highest}");
}
