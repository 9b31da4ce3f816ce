//! Tests of parameters, and of the sums that use them.

use crate::Simulation;
use crate::scene::{Scene, Settings, read_bytes};
use crate::testing::Tank;

const DOOR: &str = "
    parameter = { gap = { value = 6, min = 1, max = 40 }, '幅' = 2 }
    flock = { count = '5 * 幅', noise = '-(GAP - 10) / 8' }
    paint = [
        { rect = [0, 50, '50 - gap / 2', 1] },
        { rect = ['50 + gap / 2', 50, 100, 1] },
    ]";

fn read(toml: &str, overrides: &[&str]) -> Result<Scene, String> {
    let overrides: Vec<_> = overrides.iter().map(ToString::to_string).collect();
    Scene::read("scene", toml, &overrides).map_err(|error| error.to_string())
}

#[test]
fn one_number_moves_both_posts_of_a_door_and_leaves_exactly_that_gap() {
    for gap in 1..=9 {
        let scene = read(DOOR, &[&format!("parameter.gap={gap}"), "parameter.幅=3"]).unwrap();
        assert_eq!(scene.settings.flock.noise, (10 - gap) as f32 / 8.0);
        let tank = Tank(Simulation::new(&scene));
        assert_eq!((tank.count("stone"), tank.fish().len()), (100 - gap, 15));
    }
}

#[test]
fn sums_follow_the_usual_order_of_operations() {
    for (sum, value) in
        [("1 + 2 * a", 7.0), ("(1 + 2) * a", 9.0), ("12 / a / 2", 2.0), ("9 - a - -1.5", 7.5)]
    {
        let scene = read(&format!("parameter.a = 3\nflock.noise = '{sum}'"), &[]).unwrap();
        assert_eq!(scene.settings.flock.noise, value, "{sum}");
    }
}

#[test]
fn a_mistake_in_a_parameter_or_a_sum_is_refused_with_its_cause() {
    let deep = format!("flock.noise={}gap", "(".repeat(100_000));
    for (set, cause) in [
        ("parameter.gapp=3", "no parameter `gapp`; the nearest is `gap`"),
        ("parameter.gap=41", "from 1 to 40"),
        ("parameter.gap=wide", "must be a number"),
        ("parameter.gap=14", "which is -0.5"),
        ("flock.noise=2 * gaps", "the nearest is `gap`"),
        ("flock.noise=2 gap", "does not follow"),
        ("flock.noise=(gap", "`)` is missing"),
        ("flock.noise=gap *", "is missing"),
        ("flock.noise=1 / (gap - 6)", "divides by zero"),
        ("flock.count=2.5", "a whole number"),
        (&deep, "nested"),
        ("event={ tick = 5, set.parameter.gap = 3 }", "cannot change during a run"),
    ] {
        let error = read(DOOR, &[set]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    for (toml, cause) in [
        ("parameter.'door width' = 3", "letters, digits and underscores"),
        ("parameter.inf = 3", "letters, digits and underscores"),
        ("parameter.gap.max = 3", "needs a `value`"),
    ] {
        assert!(read(toml, &[]).unwrap_err().contains(cause), "{toml}");
    }
}

#[test]
fn a_parameter_that_nothing_uses_is_warned_of_in_a_file_and_refused_in_an_override() {
    let warnings = read("parameter.idle = 1", &[]).unwrap().warnings;
    assert!(warnings[0].to_string().contains("`parameter.idle` has no effect"), "{warnings:?}");
    assert!(read("parameter.idle = 1", &["parameter.idle=2"]).unwrap_err().contains("no key uses"));
}

#[test]
fn another_value_keeps_the_overrides_and_the_settings_that_the_player_has_changed() {
    let scene = read(DOOR, &["flock.dt=0.25"]).unwrap();
    let mut players: Settings = scene.settings;
    players.flock.max_speed = 0.75;
    let next = scene.with_parameter(&read_bytes, ("gap", 2.0), players).unwrap();
    let last = next.with_parameter(&read_bytes, ("幅", 4.0), next.settings).unwrap().settings;
    assert_eq!([last.flock.dt, last.flock.max_speed, last.flock.noise], [0.25, 0.75, 1.0]);
    assert_eq!(last.fish_count, 20);
}
