//! Tests of what a current carries and what stirs it: grains, heat, fish, blasts, pumps and the
//! stirrer.

use bevy::prelude::*;

use super::tank;
use crate::edit::Edit;
use crate::fluid::Stirrer;
use crate::testing::Tank;

/// A sealed loop of water round a shelf. The pump above the shelf drives the lower half to the right.
fn flume(speed: f32, rects: &[(&str, [i32; 4])], keys: &str) -> Tank {
    let rects = [&[("water", [0, 0, 400, 104]), ("stone", [48, 48, 304, 8])], rects].concat();
    let pump = format!("pump = [{{ rect = [190, 56, 16, 48], velocity = [{}, 0] }}]", -speed);
    tank([400, 104], &rects, &format!("{pump}\n{keys}"))
}

const FISH: &str = "flock = { habitat = 'water', boundary = 'reflect', dt = 0.05, max_speed = 1.0, avoidance.radius = 1.0 }";

/// Twenty fish in the lower half of a flume, whose top speed is half a cell a tick.
fn school(keys: &str) -> String {
    let fish = (0..20).map(|nth| {
        format!(
            "{{ position = [{}, {}], velocity = [0, 0.3] }}",
            15.0 + (nth / 4) as f32 * 0.3,
            2.0 + (nth % 4) as f32 * 0.3
        )
    });
    format!("{FISH}\n{keys}\nfish = [{}]", fish.collect::<Vec<_>>().join(", "))
}

/// The mean x of the fish, in cells.
fn mean_fish_x(tank: &Tank) -> f32 {
    tank.fish().iter().map(|fish| fish.position.x * 10.0).sum::<f32>() / tank.fish().len() as f32
}

#[test]
fn a_pump_holds_the_water_in_it_at_its_velocity() {
    let pump = "pump = [{ rect = [40, 20, 12, 12], velocity = [0.8, -0.3] }]";
    let current = tank([100, 80], &[("water", [0, 0, 100, 60])], pump).run(50).current_at(46, 26);
    assert!(current.abs_diff_eq(Vec2::new(0.8, -0.3), 0.03), "{current}");
}

#[test]
fn a_scene_with_a_pump_must_say_whether_the_fluid_is_on() {
    let pump = "pump = [{ rect = [4, 2, 8, 8], velocity = [1, 0] }]";
    let error = crate::Scene::from_toml(pump).unwrap_err().to_string();
    assert!(error.ends_with("line 1: a `pump` needs `fluid.enabled = true`"), "{error}");
    let mut idle = Tank::new(&format!("fluid.enabled = false\n{pump}"));
    assert!(idle.run(5).currents().air.is_still());
}

#[test]
fn a_pump_that_points_up_makes_a_fountain() {
    let pump = "pump = [{ rect = [56, 20, 8, 8], velocity = [0, 3] }]";
    let mut tank = tank([120, 120], &[("water", [0, 0, 120, 30])], pump);
    assert!(tank.run(60).count_in("water", [40, 60, 40, 60]) > 100);
}

#[test]
fn the_stirrer_drags_water_along() {
    let mut tank = tank([100, 80], &[("water", [0, 0, 100, 60])], "");
    tank.edit(Edit::HoldStirrer(Some(Stirrer {
        at: Vec2::new(50.0, 30.0),
        radius: 8.0,
        velocity: Vec2::X,
    })));
    assert!(tank.run(20).current_at(50, 30).x > 0.7);
}

#[test]
fn water_swirls_back_behind_an_obstacle() {
    let mut tank = flume(1.0, &[("stone", [120, 0, 8, 22])], "");
    assert!(tank.run(200).current_at(140, 36).x > 1.0);
    assert!((132..170).any(|x| tank.current_at(x, 2).x < -0.15));
}

#[test]
fn light_things_drift_further_than_heavy_ones() {
    let drift = |material: &str| {
        let grains: Vec<_> = (0..10).map(|nth| (material, [100 + 3 * nth, 40, 1, 1])).collect();
        let mut tank = flume(0.6, &grains, "");
        let start = tank.mean_x(material);
        tank.run(40).mean_x(material) - start
    };
    let [gravel, sand, food] = ["gravel", "sand", "food"].map(drift);
    assert!(3.0 < gravel && gravel < sand && sand < food, "{gravel}, {sand} and {food}");
}

#[test]
fn a_fast_current_moves_a_bed_of_sand_and_a_slow_one_leaves_it() {
    let moved = |speed| {
        let mut tank = flume(speed, &[("sand", [100, 0, 60, 3])], "");
        180 - tank.run(400).count_in("sand", [95, 0, 70, 4])
    };
    assert_eq!(moved(0.15), 0);
    assert!(moved(1.2) > 120);
}

#[test]
fn a_jet_digs_a_hole_and_banks_the_sand_beside_it() {
    let pump = "pump = [{ rect = [76, 40, 8, 8], velocity = [0, -2] }]";
    let mut tank = tank([160, 100], &[("water", [0, 0, 160, 80]), ("sand", [0, 0, 160, 24])], pump);
    assert!(tank.run(500).count_in("sand", [70, 14, 20, 10]) < 40);
    assert!(tank.count_in("sand", [0, 24, 160, 8]) > 200);
}

fn warmth_in(tank: &Tank, [x, y, width, height]: [i32; 4]) -> f32 {
    let places = (y..y + height).flat_map(|y| (x..x + width).map(move |x| IVec2::new(x, y)));
    places.map(|at| tank.grid().get(at).unwrap().heat.celsius() - 20.0).sum()
}

const HEATER: &str = "material = [{ name = 'heater', temperature = 90, keeps_temperature = true, conductivity = 1 }]";

#[test]
fn heat_travels_with_the_flow() {
    let mut tank = flume(0.8, &[("heater", [150, 20, 4, 4])], HEATER);
    assert!(warmth_in(tank.run(100), [170, 0, 60, 48]) > 500.0);
    assert_eq!(warmth_in(&tank, [70, 0, 60, 48]), 0.0);
}

#[test]
fn a_hot_liquid_stays_hot_as_it_falls_and_splashes() {
    let melt = "material = [{ name = 'melt', phase = 'liquid', flow = 4, temperature = 1000, conductivity = 0, heat_capacity = 100 }]";
    for gravity in [0.06, 0.5] {
        let rects = [("melt", [0, 0, 50, 90]), ("melt", [120, 100, 40, 40])];
        let mut tank = tank([200, 150], &rects, &format!("{melt}\nsand.gravity = {gravity}"));
        let coldest = tank.run(120).grid().occupied().map(|(_, cell)| cell.heat).min().unwrap();
        assert!(coldest.celsius() > 950.0, "{} at gravity {gravity}", coldest.celsius());
    }
}

#[test]
fn a_long_fish_stirs_nothing_behind_a_wall() {
    let shark = "fish = [{ position = [6.6, 3], velocity = [1, 0], species = 'shark' }]\nspecies = [{ name = 'shark', size = 8 }]";
    let rects = [("water", [0, 0, 200, 60]), ("stone", [63, 0, 1, 70])];
    let mut tank = tank([200, 70], &rects, &format!("{FISH}\n{shark}"));
    assert!(tank.run(5).current_at(66, 30).x > 0.01);
    assert!(tank.current_at(50, 30).length() < 0.01, "{}", tank.current_at(50, 30));
}

#[test]
fn a_heater_turns_a_tank_over() {
    let mut tank =
        tank([100, 100], &[("water", [0, 0, 100, 80]), ("heater", [0, 0, 20, 2])], HEATER);
    // The current is sampled at three points of a clockwise loop round the tank. It is averaged
    // over time, because the plume wavers.
    let ways = [([6, 40], Vec2::Y), ([40, 74], Vec2::X), ([40, 4], Vec2::NEG_X)];
    let mut speeds = [0.0; 3];
    tank.run(1000);
    for _ in 0..30 {
        tank.run(20);
        for (speed, ([x, y], way)) in speeds.iter_mut().zip(ways) {
            *speed += tank.current_at(x, y).dot(way) / 30.0;
        }
    }
    assert!(speeds.iter().all(|&speed| speed > 0.03), "{speeds:?}");
    assert!(warmth_in(&tank, [0, 60, 100, 20]) > 500.0);
}

#[test]
fn a_falling_heap_makes_a_splash() {
    let mut tank =
        tank([160, 200], &[("water", [0, 0, 160, 50]), ("gravel", [70, 170, 20, 20])], "");
    let crest = (0..100).map(|_| tank.run(1).levels("water", 0..160).1).max().unwrap();
    assert!(crest > 70, "{crest}");
}

#[test]
fn a_blast_pushes_the_water() {
    let charge = "material = [{ name = 'mine' }]\nreaction = [{ material = 'mine', becomes = 'fire', blast = 12 }]";
    let mut tank =
        tank([160, 120], &[("water", [0, 0, 160, 50]), ("mine", [80, 36, 1, 1])], charge);
    assert!(tank.run(20).count_in("water", [60, 56, 40, 60]) > 20);
}

#[test]
fn a_current_carries_fish_that_do_not_swim_against_it() {
    let mut tank = flume(
        0.3,
        &[],
        &school("fluid.rheotaxis = 0\nlife.food.weight = 0")
            .replace("max_speed = 1.0", "max_speed = 0"),
    );
    let start = mean_fish_x(&tank);
    assert!(
        (80.0..100.0).contains(&(mean_fish_x(tank.run(300)) - start)),
        "{}",
        mean_fish_x(&tank) - start
    );
}

#[test]
fn fish_face_a_current_and_hold_their_place_up_to_their_top_speed() {
    let swept = |speed| {
        let mut tank = flume(speed, &[], &school(""));
        let start = mean_fish_x(tank.run(40));
        let swept = mean_fish_x(tank.run(160)) - start;
        assert!(tank.fish().iter().all(|fish| fish.velocity.normalize().x < -0.7), "at {speed}");
        swept
    };
    assert!(swept(0.25).abs() < 8.0 && swept(0.4).abs() < 8.0, "{} {}", swept(0.25), swept(0.4));
    assert!(swept(1.0) > 60.0);
}

#[test]
fn fish_find_shelter_behind_a_rock() {
    let kept = |rocks: &[(&str, [i32; 4])]| {
        let mut tank = flume(0.7, rocks, &school(""));
        let is_near = |fish: &&crate::flock::FishState| {
            (12.0..22.0).contains(&fish.position.x) && fish.position.y < 4.8
        };
        tank.run(500).fish().iter().filter(is_near).count()
    };
    assert!(kept(&[("stone", [120, 0, 12, 24])]) >= 15);
    assert!(kept(&[]) <= 5);
}

#[test]
fn a_wave_throws_fish_onto_dry_land() {
    let rects = [("water", [0, 0, 80, 130]), ("stone", [150, 0, 10, 20])];
    let mut tank = tank([300, 160], &rects, &FISH.replace("habitat", "count = 100, habitat"));
    let is_aloft = |tank: &Tank, at: Vec2| {
        at.y > 3.0 && tank.grid().get((at * 10.0).as_ivec2()).is_some_and(|cell| cell.is_empty())
    };
    let aloft = |tank: &Tank| {
        tank.fish()
            .iter()
            .filter(|fish| fish.position.x > 16.0 && is_aloft(tank, fish.position))
            .count()
    };
    assert!((0..150).map(|_| aloft(tank.run(1))).max().unwrap() >= 3);
}

#[test]
fn a_big_fish_leaves_a_wake_that_moves_silt() {
    let moved = |wakes: f32| {
        let silt = "material = [{ name = 'silt', phase = 'powder', density = 1000 }]";
        let shark = "fish = [{ position = [2, 3], velocity = [1, 0], species = 'shark' }]\nspecies = [{ name = 'shark', size = 6.5 }]";
        let grains: Vec<_> =
            (0..20).map(|nth| ("silt", [40 + 2 * nth, 29 + nth % 3, 1, 1])).collect();
        let rects = [&[("water", [0, 0, 200, 60])], &grains[..]].concat();
        let mut tank =
            tank([200, 70], &rects, &format!("{FISH}\n{silt}\n{shark}\nfluid.wakes = {wakes}"));
        let start = tank.places_of("silt");
        let is_far = |at: &IVec2| start.iter().all(|from| from.distance_squared(*at) >= 4);
        tank.run(300).places_of("silt").into_iter().filter(is_far).count()
    };
    assert_eq!(moved(0.0), 0);
    assert!(moved(1.0) >= 10, "{}", moved(1.0));
}

#[test]
fn a_dense_school_sets_the_water_moving_and_a_few_fish_do_not() {
    let fastest = |count: u32| {
        let fish = FISH.replace("habitat", &format!("count = {count}, min_speed = 0.6, habitat"));
        let mut tank = tank([128, 80], &[("water", [0, 0, 128, 64])], &fish);
        tank.run(300);
        (0..128 * 60).map(|nth| tank.current_at(nth % 128, nth / 128).length()).fold(0.0, f32::max)
    };
    assert_eq!(fastest(3), 0.0);
    assert!(fastest(400) > 0.1, "{}", fastest(400));
}
