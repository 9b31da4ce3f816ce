//! Tests of what probes read, against counts by hand and against the laws of the world.

use std::num::NonZeroUsize;

use bevy::prelude::*;
use rand::RngExt;

use crate::Simulation;
use crate::edit::{Edit, LoadedScene};
use crate::sand::{Ink, MaterialId};
use crate::scene::devices::Devices;
use crate::scene::{Paint, Scene, Shape};
use crate::testing::{Tank, rng};

const WATER: &str = "fluid.enabled = true\nsand.gravity = 0.1\n";

fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[test]
fn a_region_counts_its_cells_and_fish_as_a_look_at_each_does_in_every_tick() {
    for seed in 0..4 {
        let mut rng = rng(seed);
        let rect @ [x, y, width, height] =
            [-9..120, -9..60, 20..150, 20..60].map(|it| rng.random_range(it));
        let mut tank = Tank::new(&format!(
            "world.width = 200\nflock.count = 80\nspecies = {{ name = 'tang', count = 20 }}
            paint = [{{ material = 'sand', rect = [0, 30, 200, 60], density = 0.3 }},
                {{ material = 'oil', rect = [0, 0, 200, 12] }}]
            probe = [{{ name = 'sand', rect = {rect:?}, material = 'sand' }},
                {{ name = 'all', rect = {rect:?} }},
                {{ name = 'tang', rect = {rect:?}, species = 'tang' }}]"
        ));
        let tang = tank.world.resource::<LoadedScene>().0.species_table.named("tang").unwrap();
        let area = Rect::new(x as f32, y as f32, (x + width) as f32, (y + height) as f32);
        for _ in 0..30 {
            let [sand, oil] = ["sand", "oil"].map(|it| tank.count_in(it, rect) as f64);
            let fish = tank
                .fish()
                .into_iter()
                .filter(|it| it.species == tang && area.contains(it.position * 10.0));
            let expected = [sand + oil, sand, fish.count() as f64];
            assert!(tank.probes().into_values().eq(expected), "{:?}", tank.probes());
            tank.run(3);
        }
    }
}

#[test]
fn a_temperature_is_the_mean_of_the_matter_and_follows_an_edit_at_once() {
    let mut tank = Tank::new(
        "paint = [{ material = 'chiller', rect = [0, 0, 3, 1] }, { rect = [9, 0, 1, 1] }]
        probe = [{ name = 'all', measure = 'temperature' },
            { name = 'ice', measure = 'temperature', material = 'ice' }]",
    );
    assert_eq!(tank.probes()["all"], (3.0 * -80.0 + 20.0) / 4.0);
    assert!(tank.probes()["ice"].is_nan());
    let shape = Shape::Rect(IRect::new(0, 0, 10, 1));
    tank.edit(Edit::Paint(Paint::Fill { shape, ink: Ink::solid(MaterialId::EMPTY) }.into()));
    assert_eq!(tank.probes()["all"], 20.0);
}

#[test]
fn pressure_is_the_depth_under_a_roof_and_under_oil_awake_or_asleep() {
    for fluid in ["", WATER] {
        let mut tank = Tank::new(&format!(
            "{fluid}paint = [{{ material = 'water', rect = [0, 0, 100, 60] }},
                {{ material = 'oil', rect = [0, 60, 100, 10] }}, {{ rect = [50, 25, 50, 60] }}]
            probe = [{{ name = 'open', rect = [10, 9, 7, 2], measure = 'pressure' }},
                {{ name = 'roofed', rect = [80, 9, 7, 2], measure = 'pressure' }},
                {{ name = 'air', rect = [0, 90, 9, 9], measure = 'pressure' }}]"
        ));
        let oil = f64::from(
            tank.world.resource::<crate::sand::Materials>()[tank.material("oil")].density,
        );
        for ticks in [0, 5, 100, 900] {
            let probes = tank.run(ticks).probes();
            assert_near(probes["open"], 50.0 + oil / 100.0, 1.5);
            assert_near(probes["roofed"], 50.0 + oil / 100.0, 1.5);
            assert_eq!(probes["air"], 0.0);
        }
    }
}

#[test]
fn the_air_in_a_bell_has_the_pressure_of_the_water_at_its_mouth() {
    let mut tank = Tank::new(&format!(
        "{WATER}paint = [{{ material = 'water', rect = [0, 0, 100, 90] }},
            {{ rect = [30, 20, 40, 24] }}, {{ material = 'empty', rect = [34, 20, 32, 20] }}]
        probe = [{{ name = 'air', rect = [36, 34, 28, 5], measure = 'pressure' }},
            {{ name = 'below', rect = [40, 9, 20, 2], measure = 'pressure' }}]"
    ));
    // The air is a spring, on which the water bounces for a long time.
    let readings: Vec<_> = (0..600).map(|_| tank.run(1).probes()).collect();
    let mean = |name: &str| readings.iter().map(|probes| probes[name]).sum::<f64>() / 600.0;
    // The surface is at 89 and the water in the bell at 23. Water enters by whole cells, and the
    // air comes to rest within 1% of its whole pressure, which is 400 more than a probe reads.
    assert_near(mean("air"), 89.0 - 23.0, 4.7);
    assert_near(mean("below") - mean("air"), 23.0 - 10.0, 1.0);
}

#[test]
fn a_velocity_is_that_of_falling_grains_of_a_pumps_water_and_of_a_fans_wind() {
    let probes = "probe = [{ name = 'speed', rect = RECT, measure = 'velocity' },
        { name = 'up', rect = RECT, measure = 'velocity', direction = [0, 5] }]";
    let pump = format!("{WATER}pump = {{ rect = [40, 20, 16, 16], velocity = [0, 0.8] }}");
    for (world, rect, up) in [
        (
            "sand.gravity = 0.1\npaint = { material = 'sand', rect = [0, 90, 9, 1] }",
            "[0, 0, 99, 99]",
            -2.0,
        ),
        (
            &format!("{pump}\npaint = {{ material = 'water', rect = [0, 0, 100, 80] }}"),
            "[44, 24, 8, 8]",
            0.8,
        ),
        (&pump, "[44, 24, 8, 8]", 0.8),
    ] {
        let found =
            Tank::new(&format!("{world}\n{}", probes.replace("RECT", rect))).run(20).probes();
        assert_near(found["up"], up, 0.25 * up.abs());
        assert_near(found["speed"], found["up"].abs(), 0.01);
    }
}

/// Runs a closed world in which a line parts `beyond` from the rest. In every tick its count must be
/// exactly what that side has gained.
fn assert_counts_exactly(world: &str, material: &str, line: &str, beyond: [i32; 4], least: f64) {
    let probe = format!("probe = {{ name = 'line', line = {line}, material = '{material}' }}");
    let mut tank = Tank::new(&format!("{world}\n{probe}"));
    let start = tank.count_in(material, beyond) as f64;
    for tick in 1..=250 {
        let gained = tank.run(1).count_in(material, beyond) as f64 - start;
        assert_eq!(tank.probes()["line"], gained, "{material} at tick {tick} of\n{world}");
    }
    assert!(tank.probes()["line"].abs() >= least, "{:?} in\n{world}", tank.probes());
    assert_eq!(tank.checksum(), Tank::new(world).run(250).checksum(), "{world}");
}

#[test]
fn a_line_across_a_neck_counts_exactly_the_cells_that_have_gone_through() {
    let kinds = [("", "sand"), ("", "water"), ("sand.gravity = 0.3\n", "sand"), (WATER, "water")];
    for (seed, (rules, material)) in (0..12).zip(kinds.into_iter().cycle()) {
        let mut rng = rng(seed);
        let [x, y, width, thickness] = [40..80, 50..70, 2..12, 1..4].map(|it| rng.random_range(it));
        let world = format!(
            "{rules}world = {{ width = 130, height = 120 }}
            paint = [{{ material = '{material}', rect = [0, {y}, 130, 40] }},
                {{ rect = [0, {y}, 130, {thickness}] }},
                {{ material = 'empty', rect = [{x}, {y}, {width}, {thickness}] }}]"
        );
        let level = y + rng.random_range(0..=thickness);
        let line = format!("[[{x}, {level}], [{}, {level}]]", x + width);
        assert_counts_exactly(&world, material, &line, [0, 0, 130, level], 100.0);
    }
}

#[test]
fn a_line_across_a_pipe_counts_the_water_that_levels_two_vessels_though_no_cell_there_changes() {
    for rules in ["", WATER] {
        let world = format!(
            "{rules}paint = [{{ material = 'water', rect = [0, 0, 40, 70] }},
                {{ material = 'water', rect = [40, 0, 60, 20] }}, {{ rect = [40, 6, 20, 84] }}]"
        );
        assert_counts_exactly(&world, "water", "[[51, 0], [51, 6]]", [51, 0, 49, 100], 300.0);
    }
}

#[test]
fn a_line_counts_sinking_grains_rising_water_two_liquids_and_a_bodys_cells() {
    let pool = "paint = [{ material = 'water', rect = [0, 0, 100, 60] }, { material = 'LOAD', rect = [30, 62, 30, 10]";
    let with = |rules: &str, load: &str, keys: &str| {
        format!("{rules}{}{keys} }}]", pool.replace("LOAD", load))
    };
    let bodies = format!("{WATER}bodies.enabled = true\n");
    for (world, material) in [
        (with("", "sand", ""), "sand"),
        (with("", "sand", ""), "water"),
        (with(WATER, "gravel", ""), "gravel"),
        (with(WATER, "mercury", ""), "mercury"),
        (with(&bodies, "metal", ", loose = true"), "metal"),
        (with(&bodies, "metal", ", loose = true"), "water"),
    ] {
        assert_counts_exactly(&world, material, "[[0, 40], [100, 40]]", [0, 0, 100, 40], 100.0);
    }
}

#[test]
fn a_line_across_a_loop_of_pipe_counts_what_its_pump_drives_round() {
    let mut tank = Tank::new(&format!(
        "{WATER}paint = [{{ material = 'water', rect = [0, 0, 100, 80] }}, {{ rect = [30, 12, 40, 40] }}]
        pump = {{ rect = [32, 0, 16, 12], velocity = [1, 0] }}
        probe = [{{ name = 'under', line = [[60, 0], [60, 12]] }},
            {{ name = 'over', line = [[60, 52], [60, 100]] }},
            {{ name = 'speed', rect = [56, 0, 8, 12], measure = 'velocity' }}]"
    ));
    let before = tank.run(200).probes();
    let speed = (0..200).map(|_| tank.run(1).probes()["speed"]).sum::<f64>() / 200.0;
    let rate = |name: &str| (tank.probes()[name] - before[name]) / 200.0;
    assert!(speed > 0.5);
    assert_near(rate("under"), 12.0 * speed, 0.6 * speed);
    assert_near(rate("over"), -rate("under"), 0.15 * rate("under"));
}

#[test]
fn a_line_counts_each_fish_that_crosses_between_its_ends_also_round_a_wrapped_edge() {
    let mut tank = Tank::new(
        "flock = { dt = 1, separation.weight = 0, alignment.weight = 0, cohesion.weight = 0 }
        fish = [{ position = [4.1, 1], velocity = [0.25, 0] },
            { position = [4.1, 3], velocity = [0.25, 0], species = 'tang' },
            { position = [6.1, 8], velocity = [-0.25, 0] }]
        probe = [{ name = 'all', line = [[50, 0], [50, 100]], measure = 'fish' },
            { name = 'back', line = [[50, 50], [50, 0]], measure = 'fish' },
            { name = 'edge', line = [[0, 0], [0, 100]], measure = 'fish' },
            { name = 'tang', line = [[40, 0], [60, 100]], species = 'tang' }]",
    );
    assert!(tank.run(10).probes().into_values().eq([1.0, -2.0, 0.0, 1.0]), "{:?}", tank.probes());
    assert!(tank.run(80).probes().into_values().eq([3.0, -6.0, 2.0, 3.0]), "{:?}", tank.probes());
}

#[test]
fn a_named_body_gives_its_place_angle_and_speed_and_its_largest_piece_keeps_the_name() {
    let probes = ["x", "y", "angle", "speed", "spin"]
        .map(|it| format!("{{ name = '{it}', body = 'plank', measure = '{it}' }}"));
    let mut tank = Tank::new(&format!(
        "bodies.enabled = true\nsand.gravity = 0.01\nprobe = [{}]
        paint = {{ name = 'plank', material = 'wood', rect = [30, 70, 40, 4], loose = true }}
        event = {{ tick = 0, push = {{ body = 'plank', velocity = [0.3, 0], spin = 1.5 }} }}",
        probes.join(", ")
    ));
    assert_eq!([tank.probes()["x"], tank.probes()["y"]], [50.0, 72.0]);
    let mut cut = tank.reopened();
    let found = tank.run(40).probes();
    for (name, value) in [("x", 62.0), ("y", 64.0), ("angle", 60.0), ("speed", 0.5), ("spin", 1.5)]
    {
        assert_near(found[name], value, 0.02 * value);
    }
    cut.edit(Edit::Clear(IRect::new(36, 0, 40, 100)));
    assert_near(cut.probes()["x"], 55.0, 0.01);
    cut.edit(Edit::Clear(IRect::new(0, 1, 100, 100)));
    assert!(cut.probes()["x"].is_nan());
}

#[test]
fn probes_read_the_same_at_any_thread_count_without_vectors_and_after_a_save() {
    let scene = Scene::open("neck", &["probe={ name = 'deep', measure = 'pressure' }"]).unwrap();
    let threads = NonZeroUsize::new(3).unwrap();
    let mut tank = Tank(Simulation::new(&scene).with_threads(threads));
    let mut resumed = tank.run(30).reopened();
    let mut plain = Tank(Simulation::new(&scene).with_threads(NonZeroUsize::MIN).without_simd());
    let expected = tank.run(30).probes();
    assert!(expected.values().all(|&value| value > 20.0), "{expected:?}");
    assert_eq!([&resumed.run(30).probes(), &plain.run(60).probes()], [&expected; 2]);
}

#[test]
fn a_players_probe_outlasts_a_reset_and_a_deletion_and_counts_afresh_when_placed_again() {
    let mut tank = Tank::new("spout = {}\nprobe = { name = 'own', line = [[0, 50], [100, 50]] }");
    let mut players = tank.world.resource::<Devices>()[1].clone();
    assert!(tank.run(80).probes()["own"] > 100.0);
    tank.edit(Edit::RemoveDevice(players.clone()));
    players.name = Some("added".into());
    tank.edit(Edit::AddDevice(players));
    assert_eq!(tank.probes()["added"], 0.0);
    tank.edit(Edit::Clear(IRect::new(1, 1, 99, 99)));
    let settings = *tank.world.resource();
    tank.edit(Edit::Reset(settings));
    assert!(tank.probes().into_keys().eq(["added", "own"]));
}

#[test]
fn a_goal_is_any_probe_and_a_save_keeps_its_count() {
    let mut tank = Tank::new(
        "spout = { ticks = 5 }\nprobe = { name = 'chill', measure = 'temperature' }
        challenge.goal = [{ text = 'a', line = [[0, 50], [100, 50]], measure = 'cells', at_least = 20 },
            { text = 'b', probe = 'chill', at_most = 20.5 }]",
    );
    let is_met = |tank: &Tank| {
        tank.world.resource::<LoadedScene>().0.challenge.as_ref().unwrap().is_met(&tank.world)
    };
    assert!(!is_met(tank.run(10)));
    assert!(is_met(&tank.run(70).reopened()));
}

#[test]
fn a_probe_that_could_measure_nothing_is_refused_with_the_cause() {
    for (keys, cause) in [
        ("rect = [100, 0, 5, 5]", "no cell inside the world"),
        ("rect = [0, 0, 5, 5], line = [[0, 0], [1, 1]]", "only one of"),
        ("line = [[3, 3], [3, 3]]", "two different points"),
        ("line = [0, 0, 5, 5]", "[[x, y], [x, y]]"),
        ("line = [[0, 0], [5, 5]], measure = 'pressure'", "\"cells\" or \"fish\""),
        ("line = [[0, 0], [5, 5]], material = 'empty'", "empty ones do not"),
        ("measure = 'fish', material = 'sand'", "no effect on \"fish\""),
        ("measure = 'velocity', direction = [0, 0]", "other than [0, 0]"),
        ("material = 'snad'", "sand"),
        ("body = 'boat'", "needs a `measure`"),
        ("body = 'boat', measure = 'x'", "has the name `boat`"),
    ] {
        let set = format!("probe={{ name = 'p', {keys} }}");
        let error = Scene::read("scene", "", &[set]).unwrap_err().to_string();
        assert!(error.contains(cause), "{keys}: {error}");
    }
}

#[test]
fn lines_along_the_edges_count_every_fish_that_leaves_the_world() {
    let mut tank = Tank::new(
        "flock = { count = 100, boundary = 'remove' }
        probe = [{ name = 'right', line = [[100, 0], [100, 100]], measure = 'fish' },
            { name = 'top', line = [[100, 100], [0, 100]], measure = 'fish' },
            { name = 'left', line = [[0, 100], [0, 0]], measure = 'fish' },
            { name = 'bottom', line = [[0, 0], [100, 0]], measure = 'fish' }]",
    );
    let gone = 100 - tank.run(300).fish().len();
    assert!(gone > 20);
    assert_eq!(tank.probes().values().sum::<f64>(), gone as f64);
}

#[test]
fn a_line_that_would_count_cells_in_a_world_of_fish_is_pointed_out() {
    let line = |more: &str| format!("probe = {{ name = 'a', line = [[9, 0], [9, 99]]{more} }}");
    let read = |more| Scene::read("scene", "flock.count = 9", &[line(more)]);
    assert!(read("").unwrap_err().to_string().contains("only fish"));
    assert!(read(", measure = 'fish'").is_ok());
}
