//! Reading challenges, and solving the built-in ones with the tools that they allow.

use bevy::prelude::*;

use crate::edit::{Edit, LoadedScene};
use crate::flock::{Lure, SpeciesTable};
use crate::life::ecosystem::Ledger;
use crate::sand::Ink;
use crate::scene::devices::{Placed, Pump};
use crate::scene::{BUILT_IN, Scene, Shelf, Tool};
use crate::testing::Tank;

fn is_met(tank: &Tank) -> bool {
    tank.world.resource::<LoadedScene>().0.challenge.as_ref().unwrap().is_met(&tank.world)
}

/// Whether the goals come to hold within some seconds.
fn is_solved(tank: &mut Tank, seconds: u32) -> bool {
    (0..seconds).any(|_| is_met(tank.run(60)))
}

fn draw(tank: &mut Tank, material: &str, extent: u32, path: &[[i32; 2]]) {
    let path = path.iter().map(|&at| at.into()).collect();
    tank.edit(Edit::Stroke { brush: tank.brush(material, extent), path });
}

fn pump(tank: &mut Tank, [x, y]: [i32; 2], velocity: [f32; 2]) {
    tank.edit(Edit::AddDevice(Placed::new(Pump {
        rect: IRect::new(x, y, x + 10, y + 10),
        velocity: velocity.into(),
    })));
}

#[test]
fn no_challenge_solves_itself() {
    for scene in BUILT_IN.iter().filter(|it| it.shelf == Shelf::Challenge) {
        assert!(!is_solved(&mut Tank::built_in(scene.name, &[]), 30), "{}", scene.name);
    }
}

#[test]
fn fish_that_are_left_alone_never_round_themselves_up() {
    assert!(!is_solved(&mut Tank::built_in("round-up", &[]), 240));
}

#[test]
fn a_channel_takes_the_stranded_school_to_the_sea() {
    let mut tank = Tank::built_in("stranded", &[]);
    draw(&mut tank, "empty", 10, &[[80, 138], [290, 96]]);
    for at in [[15.0, 12.0], [22.0, 10.5], [27.0, 9.5], [33.0, 9.0]] {
        tank.edit(Edit::HoldLure(Some(Lure { at: at.into(), repels: false })));
        tank.run(300);
    }
    assert!(is_solved(&mut tank, 10));
}

#[test]
fn a_jar_with_seeds_and_a_few_pike_lives_for_thirty_days() {
    let mut tank = Tank::built_in("own-jar", &[]);
    draw(&mut tank, "sand", 5, &[[70, 24], [330, 24]]);
    let water = Ink::solid(tank.material("water"));
    tank.run(100).edit(Edit::Flood { from: IVec2::new(200, 240), ink: water });
    draw(&mut tank, "seed", 1, &[[80, 40], [110, 40]]);
    for (name, count) in [("guppy", 120), ("pike", 6)] {
        let species = tank.world.resource::<SpeciesTable>().named(name);
        tank.edit(Edit::AddFish { centre: Vec2::new(20.0, 14.0), radius: 9.0, count, species });
    }
    assert!(is_solved(&mut tank, 60));
    let books = *tank.world.resource::<Ledger>();
    assert!((0..60).all(|_| is_met(tank.run(600))), "{:?}", tank.measures().species);
    assert_eq!(*tank.world.resource::<Ledger>(), books);
}

#[test]
fn a_ramp_takes_the_sand_to_the_glass() {
    let mut tank = Tank::built_in("chute", &[]);
    draw(&mut tank, "stone", 2, &[[78, 240], [228, 76]]);
    assert!(is_solved(&mut tank, 30));
}

#[test]
fn scaring_the_hindmost_fish_herds_the_school_into_the_cave() {
    const CAVE: Vec2 = Vec2::new(41.0, 5.5);
    let mut tank = Tank::built_in("round-up", &[]);
    let is_herded = (0..900).any(|_| {
        let places = tank.fish().into_iter().map(|fish| fish.position);
        let hindmost = places.max_by(|a, b| a.distance(CAVE).total_cmp(&b.distance(CAVE))).unwrap();
        let at = hindmost + (hindmost - CAVE).normalize() * 2.0;
        tank.edit(Edit::HoldLure(Some(Lure { at, repels: true })));
        is_met(tank.run(10))
    });
    assert!(is_herded);
}

#[test]
fn fans_blow_the_ferry_across() {
    let mut tank = Tank::built_in("ferry", &[]);
    for x in [38, 150, 260] {
        pump(&mut tank, [x, 135], [4.0, 0.0]);
    }
    assert!(is_solved(&mut tank, 60));
}

#[test]
fn a_jet_fills_the_tower() {
    let mut tank = Tank::built_in("water-tower", &[]);
    pump(&mut tank, [236, 68], [1.1, 4.6]);
    assert!(is_solved(&mut tank, 60));
}

#[test]
fn a_bell_that_is_led_gently_takes_its_air_to_the_wreck() {
    let mut tank = Tank::built_in("air-supply", &[]);
    let top = tank.run(200).places_of("brass").into_iter().max_by_key(|at| at.y).unwrap().as_vec2();
    tank.edit(Edit::Grab(top));
    for step in 0..=600 {
        tank.edit(Edit::HoldGrab(Some(top.lerp(Vec2::new(250.0, 100.0), step as f32 / 600.0))));
        tank.run(1);
    }
    assert!(is_solved(&mut tank, 5));
}

#[test]
fn a_mended_boiler_with_a_fire_lifts_the_gold() {
    let mut tank = Tank::built_in("steam-lift", &[]);
    draw(&mut tank, "brick", 3, &[[166, 72], [184, 72]]);
    draw(&mut tank, "furnace", 3, &[[180, 36], [220, 36]]);
    assert!(is_solved(&mut tank, 30));
}

#[test]
fn a_charge_in_the_barrel_throws_the_ball_into_the_fort() {
    let mut tank = Tank::built_in("siege", &[]);
    draw(tank.run(60), "gunpowder", 3, &[[53, 106], [56, 108]]);
    draw(tank.run(60), "fire", 2, &[[54, 106]]);
    assert!(is_solved(&mut tank, 20));
}

#[test]
fn a_zigzag_of_graphite_lights_the_lighthouse_and_a_straight_line_overloads_it() {
    let solves = |path: &[[i32; 2]]| {
        let mut tank = Tank::built_in("lighthouse", &[]);
        draw(&mut tank, "graphite", 1, path);
        is_solved(&mut tank, 2) && is_met(tank.run(600))
    };
    assert!(solves(&[[40, 124], [80, 124], [80, 168], [140, 168], [140, 124], [195, 124]]));
    assert!(!solves(&[[40, 124], [195, 124]]));
}

#[test]
fn the_minus_pole_under_the_hood_fills_it_with_hydrogen() {
    let solves = |[minus, plus]: [&[[i32; 2]]; 2]| {
        let mut tank = Tank::built_in("gas-works", &[]);
        for path in [&[[160, 30], [200, 30]][..], minus, plus] {
            draw(&mut tank, "wire", 1, path);
        }
        is_solved(&mut tank, 40)
    };
    assert!(solves([&[[140, 30], [230, 68]], &[[220, 30], [220, 16], [110, 16], [130, 68]]]));
    assert!(!solves([&[[140, 30], [130, 68]], &[[220, 30], [230, 68]]]));
}

const OWN: &str = r#"
    hint = "Try \"this\""
    fish = [{ position = [1, 1] }, { position = [1, 2], species = "tang" }, { position = [9, 9] }]
    paint = { material = "wood", rect = [0, 50, 10, 10] }
    [challenge]
    tools = ["Add fish", "line"]
    materials = "stone"
    goal = [
        { text = "a", rect = [0, 0, 50, 50], at_least = 2 },
        { text = "b", species = "tang", at_most = 1 },
        { text = "c", material = "wood", rect = [5, 0, 900, 900], at_least = 50 },
    ]
"#;

#[test]
fn goals_count_within_their_areas_also_after_a_save_and_an_export() {
    let mut tank = Tank::new(OWN);
    let exported = Scene::from_toml(&Scene::from_toml(OWN).unwrap().to_toml()).unwrap();
    let reopened = tank.reopened();
    for scene in [&exported, &*reopened.world.resource::<LoadedScene>().0] {
        let goals = &scene.challenge.as_ref().unwrap().goals;
        assert_eq!(
            goals.iter().map(|goal| goal.probe.value(&tank.world)).collect::<Vec<_>>(),
            [2.0, 1.0, 50.0]
        );
        assert!(scene.allows_tool(Tool::AddFish) && !scene.allows_tool(Tool::Spray));
        assert!(
            scene.allows_material(tank.material("stone"))
                && !scene.allows_material(tank.material("wood"))
        );
        assert_eq!(scene.what_to_try(), "Try \"this\"");
    }
    assert!(is_met(&reopened));
    draw(&mut tank, "empty", 1, &[[7, 55]]);
    assert!(!is_met(&tank));
}

#[test]
fn a_mistake_in_a_challenge_is_refused_with_its_cause() {
    for (toml, cause) in [
        ("challenge.hold = 5", "needs 1 to 8"),
        ("challenge.goal = { at_least = 1 }", "needs a `text`"),
        ("challenge.goal = { text = '' }", "either `at_least` or `at_most`"),
        ("challenge.goal = { text = '', at_least = 1, material = 'snad' }", "sand"),
        (
            "challenge.goal = { text = '', at_least = 1, material = 'sand', species = 'tang' }",
            "not both",
        ),
        ("challenge = { tools = 'wand', goal = { text = '', at_least = 1 } }", "\"attract\""),
    ] {
        let error = Scene::from_toml(toml).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
