//! Tests of the air: updraughts, gusts, fans, and coming to rest.

use bevy::prelude::*;

use super::tank;
use crate::testing::{Tank, in_each_placement};

fn wind_at(tank: &Tank, x: i32, y: i32) -> Vec2 {
    tank.currents().air.velocity_at(IVec2::new(x, y).as_vec2())
}

#[test]
fn a_fire_makes_an_updraught_and_draws_air_in_along_the_ground() {
    let mut tank = tank(
        [200, 200],
        &[],
        "spout = [{ material = 'fire', at = [100, 4], extent = 5, density = 0.3 }]",
    );
    tank.run(150);
    assert!((80..120).any(|x| wind_at(&tank, x, 50).y > 0.5));
    assert!(wind_at(&tank, 80, 2).x > 0.02 && wind_at(&tank, 120, 2).x < -0.02);
}

#[test]
fn a_fan_blows_snow_and_ash_further_than_sand() {
    let blown = |material: &str| {
        let fan = "pump = [{ rect = [10, 30, 8, 60], velocity = [2, 0] }]";
        let mut tank = tank([250, 120], &[(material, [25, 80, 6, 6])], fan);
        tank.run(250).mean_x(material) - 27.5
    };
    let [sand, ash, snow] = ["sand", "ash", "snow"].map(blown);
    assert!(sand < 10.0 && ash > 15.0 && snow > ash, "{sand}, {ash} and {snow}");
}

#[test]
fn a_blast_sends_a_gust_beyond_what_it_throws() {
    let charge = "material = [{ name = 'mine' }]\nreaction = [{ material = 'mine', becomes = 'empty', blast = 9 }]";
    let mut tank = tank([256, 256], &[("mine", [128, 128, 1, 1])], charge);
    tank.run(5);
    assert!(wind_at(&tank, 153, 128).x > 1.0 && wind_at(&tank, 103, 128).x < -1.0);
}

#[test]
fn no_wind_blows_through_a_thin_wall() {
    let fan = "pump = [{ rect = [30, 20, 8, 8], velocity = [4, 0] }]";
    let mut tank = tank([128, 64], &[("stone", [61, 0, 1, 64]), ("ash", [62, 0, 30, 1])], fan);
    let before = tank.map();
    assert_eq!(tank.run(100).map(), before);
}

#[test]
fn still_air_has_no_state_and_a_wind_dies_down() {
    let mut tank = tank([128, 128], &[("smoke", [20, 20, 9, 9]), ("snow", [60, 60, 5, 5])], "");
    assert!(tank.run(30).currents().air.is_still());
    let mut tank = super::tank([128, 128], &[("fire", [50, 0, 20, 20])], "");
    assert!(!tank.run(10).currents().air.is_still());
    assert!(tank.run(1200).currents().air.is_still());
}

#[test]
fn a_strong_wind_raises_waves_and_a_breeze_does_not() {
    let wave_height = |speed: f32| {
        let fan = format!("pump = {{ rect = [4, 40, 12, 30], velocity = [{speed}, 0] }}");
        let mut tank = tank([256, 100], &[("water", [0, 0, 256, 36])], &fan);
        let heights = (0..10).map(|_| tank.run(60).levels("water", 30..250));
        heights.map(|(trough, crest)| crest - trough).max().unwrap()
    };
    assert!(wave_height(4.0) >= 6 && wave_height(0.5) == 0);
}

#[test]
fn a_fan_at_the_edge_of_the_world_blows_a_sail_away() {
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([200, 100]);
        sketch.paint("water", [0, 0, 200, 30]).pump([4, 40, 16, 40], [3.0, 0.0]);
        let [_, surface, ..] = sketch.scaled([0, 32, 0, 0]);
        // This takes away the stone that makes up for the shift, so that the fan stands at the edge.
        sketch.paint_cells("empty", [-4, surface, 4, 200], "");
        for (material, rect) in
            [("wood", [30, 26, 70, 16]), ("empty", [33, 29, 64, 13]), ("wood", [64, 29, 2, 40])]
        {
            let keys = if material == "wood" { "loose = true" } else { "" };
            sketch.paint_cells(material, sketch.scaled(rect), keys);
        }
        let mut tank = sketch.tank("bodies.enabled = true");
        let start = tank.mean_x("wood");
        let sailed = (tank.run(placement.ticks(500)).mean_x("wood") - start)
            * if placement.is_mirrored { -1.0 } else { 1.0 };
        assert!(sailed > 20.0, "{sailed}");
    });
}
