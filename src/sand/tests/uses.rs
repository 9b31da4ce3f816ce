//! The built-in materials from fine sand on, and the tags, do what their descriptions say.

use crate::Scene;
use crate::testing::Tank;

fn material_in<'a>(scene: &'a Scene, name: &str) -> &'a crate::sand::Material {
    &scene.materials[scene.materials.named(name).unwrap()]
}

#[test]
fn there_are_eighty_three_built_in_materials() {
    assert_eq!(Scene::from_toml("").unwrap().materials.iter().skip(1).count(), 83);
}

#[test]
fn each_turns_into_what_its_description_says() {
    for (lower, upper, product) in [
        ("furnace", "wet sand", "steam"),
        ("ember", "clay", "brick"),
        ("cement", "water", "stone"),
        ("water", "liquid nitrogen", "ice"),
        ("water", "molten wax", "wax"),
        ("wax", "ember", "molten wax"),
        ("sponge", "water", "wet sponge"),
        ("furnace", "wet sponge", "steam"),
        ("water", "sodium", "fire"),
        ("dry ice", "empty", "heavy gas"),
        ("empty", "cloud", "water"),
        ("chiller", "brine", "sea ice"),
        ("sea ice", "empty", "brine"),
    ] {
        let mut tank = Tank::layers(&[(lower, 6), (upper, 8)]);
        assert!(tank.makes(product, 1500), "{upper} on {lower} should give {product}");
    }
}

#[test]
fn each_does_away_with_what_its_description_says() {
    for (layers, victim) in [
        (&[("sugar", 3), ("water", 10)][..], "sugar"),
        (&[("wood", 10), ("termite", 1)], "wood"),
        (&[("ember", 1), ("fuse", 50)], "fuse"),
        (&[("ember", 1), ("cork", 10)], "cork"),
        (&[("metal", 2), ("thermite", 12), ("ember", 1)], "metal"),
        (&[("ember", 1), ("marsh gas", 59)], "marsh gas"),
    ] {
        let mut tank = Tank::layers(layers);
        let before = tank.count(victim);
        assert!(tank.run(1500).count(victim) < before / 4, "{layers:?}: {}", tank.count(victim));
    }
}

#[test]
fn gravel_floats_on_mercury_and_cork_on_water() {
    for (light, heavy) in [("gravel", "mercury"), ("cork", "water")] {
        let mut tank = Tank::layers(&[(light, 3), (heavy, 12)]);
        assert!(tank.run(600).mean_y(light) > 12.0, "{light}");
    }
}

#[test]
fn brick_keeps_heat_in() {
    let far_side = |wall| {
        let mut tank = Tank::layers(&[("furnace", 1), (wall, 4), ("metal", 1)]);
        tank.run(500).grid().get([20, 5].into()).unwrap().heat.celsius()
    };
    assert!(far_side("brick") < 25.0 && far_side("glass") > 200.0);
}

#[test]
fn duckweed_spreads_over_a_pond() {
    let mut tank = Tank::new(
        "paint = [{ material = 'water', rect = [0, 0, 100, 30] }, { material = 'duckweed', rect = [48, 30, 4, 1] }]",
    );
    let weed = tank.run(12_000).places_of("duckweed");
    let covered = (0..100).filter(|&x| weed.iter().any(|at| at.x == x)).count();
    assert!(covered > 60, "{covered}");
    assert!(weed.len() < 300, "it grows only where it has both water and air");
}

#[test]
fn heavy_gas_pools_under_light_gas_and_smothers_a_fire() {
    let mut tank = Tank::layers(&[("marsh gas", 10), ("empty", 30), ("heavy gas", 10)]);
    assert!(tank.run(600).mean_y("heavy gas") < 7.0 && tank.mean_y("marsh gas") > 52.0);
    let embers_under = |gas| Tank::layers(&[("ember", 1), (gas, 20)]).run(20).count("ember");
    assert!(embers_under("heavy gas") == 0 && embers_under("empty") > 25);
}

#[test]
fn a_cloner_pours_out_what_touches_it() {
    let mut tank = Tank::new(
        "paint = [{ material = 'cloner', rect = [48, 50, 5, 1] }, { material = 'salt', rect = [50, 51, 1, 1] }]",
    );
    assert!(tank.run(200).count("salt") > 30);
}

#[test]
fn a_tag_gives_a_new_material_its_reactions_and_can_be_touched() {
    let mut tank = Tank::new(
        "material = [{ name = 'paper', tags = 'flammable' }, { name = 'moth' }]
        reaction = [{ material = 'moth', touching = 'flammable', becomes = 'salt' }]
        paint = [
          { material = 'paper', rect = [0, 1, 9, 1] }, { material = 'ember', rect = [0, 0, 9, 1] },
          { material = 'cork', rect = [50, 0, 1, 1] }, { material = 'moth', rect = [51, 0, 1, 1] },
        ]",
    );
    assert_eq!([tank.run(100).count("paper"), tank.count("salt")], [0, 1]);
}

#[test]
fn a_materials_own_reaction_wins_over_its_tags() {
    let scene =
        Scene::from_toml("reaction = [{ material = 'flammable', above = 90, becomes = 'snow' }]")
            .unwrap();
    let makes_snow = |name| {
        let snow = scene.materials.named("snow");
        material_in(&scene, name).reactions.iter().any(|it| it.becomes == snow)
    };
    assert!(makes_snow("cork") && !makes_snow("wood"));
}
