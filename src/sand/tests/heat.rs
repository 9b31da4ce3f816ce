//! Tests heat, reactions, explosions and the growth of plants.

use bevy::prelude::*;

use crate::edit::Edit;
use crate::sand::{Brush, Heat, Ink};
use crate::testing::Tank;

fn hold(tank: &mut Tank, degrees: f32) {
    tank.edit(Edit::HoldBrush(Some((
        Brush { ink: Ink::Warmth(degrees), tip: default(), extent: 8 },
        IVec2::new(20, 3),
    ))));
}

#[test]
fn materials_that_meet_make_what_they_should() {
    for (lower, upper, products) in [
        ("water", "lava", &["stone", "steam"][..]),
        ("sand", "lava", &["glass"]),
        ("wood", "fire", &["ember", "smoke", "ash"]),
        ("oil", "lava", &["fire"]),
        ("salt", "water", &["brine"]),
        ("ice", "salt", &["brine"]),
        ("soil", "water", &["mud"]),
        ("soil", "seed", &["plant"]),
        ("stone", "acid", &["gravel"]),
        ("chiller", "water", &["ice"]),
        ("furnace", "brine", &["steam", "salt"]),
        ("vent", "water", &["bubble"]),
        ("source", "empty", &["water"]),
    ] {
        let mut tank = Tank::layers(&[(lower, 6), (upper, 8)]);
        for product in products {
            assert!(tank.makes(product, 1500), "{upper} on {lower} should give {product}");
        }
    }
}

#[test]
fn glass_holds_acid_and_a_drain_empties_a_tank() {
    assert_eq!(Tank::layers(&[("glass", 2), ("acid", 5)]).run(500).count("glass"), 80);
    assert_eq!(
        Tank::layers(&[("drain", 1), ("water", 10), ("sand", 5)])
            .run(300)
            .grid()
            .occupied()
            .count(),
        40
    );
}

#[test]
fn water_freezes_thaws_boils_and_condenses_and_none_is_lost() {
    let mut tank = Tank::layers(&[("water", 6)]);
    hold(&mut tank, -3.0);
    assert!(tank.makes("ice", 100));
    hold(&mut tank, 3.0);
    assert!(tank.makes("steam", 300));
    tank.run(100).edit(Edit::HoldBrush(None));
    assert_eq!(tank.run(6000).count("water"), 240);
}

#[test]
fn heat_runs_further_along_metal_than_along_stone() {
    let far_end = |material| {
        Tank::layers(&[("furnace", 1), (material, 20)])
            .run(150)
            .grid()
            .get(IVec2::new(20, 12))
            .unwrap()
            .heat
            .celsius()
    };
    let metal = far_end("metal");
    let stone = far_end("stone");
    assert!(metal > 200.0, "{metal}");
    assert!(stone < 25.0, "{stone}");
}

#[test]
fn water_puts_out_a_fire() {
    let wood_left =
        |cover| Tank::layers(&[("wood", 20), ("ember", 1), (cover, 20)]).run(800).count("wood");
    let under_water = wood_left("water");
    let in_air = wood_left("empty");
    assert!(under_water > 760, "{under_water}");
    assert!(in_air < 10, "{in_air}");
}

#[test]
fn gunpowder_explodes_and_throws_what_lies_on_it() {
    let mut tank = Tank::layers(&[("ember", 1), ("gunpowder", 3), ("gravel", 4)]);
    let highest =
        (0..40).filter_map(|_| tank.run(1).places_of("gravel").iter().map(|at| at.y).max()).max();
    assert!(highest > Some(25), "{highest:?}");
    assert!(tank.count("gunpowder") < 12);
    assert_eq!(tank.count("gravel"), 160);
}

#[test]
fn a_hot_world_returns_exactly_to_room_temperature_and_sleeps() {
    let mut tank = Tank::layers(&[("stone", 4), ("water", 20), ("lava", 5), ("ice", 3)]);
    assert!(!tank.run(100).is_asleep());
    assert!(tank.run(20_000).is_asleep());
    assert!(tank.grid().occupied().all(|(_, cell)| cell.heat == Heat::ROOM));
}

#[test]
fn kelp_grows_to_its_height_and_then_lets_the_lake_sleep() {
    let mut tank = Tank::new(
        "world.height = 250\npaint = [{ material = 'water', rect = [0, 0, 100, 240] }, { material = 'kelp', rect = [50, 0, 1, 1] }]",
    );
    // The stem grows a row for each unit of vigour, and only its last leaves can reach higher.
    let stem = i32::from(tank.grid().get(IVec2::new(50, 0)).unwrap().vigour);
    let top = tank.run(1500).places_of("kelp").iter().map(|at| at.y).max().unwrap();
    assert!(stem >= 80, "{stem}");
    assert!((stem..=stem + 3).contains(&top), "{top} for a stem of {stem}");
    assert!(tank.is_asleep());
}

#[test]
fn a_seed_on_soil_grows_a_flower_that_sows_more() {
    let mut tank = Tank::new(
        "paint = [{ material = 'soil', rect = [0, 0, 100, 3] }, { material = 'seed', rect = [50, 9, 1, 1] }]",
    );
    assert!(tank.makes("flower", 2000));
    assert_eq!(tank.count("seed"), 0, "the first seed has sprouted");
    assert!(tank.makes("seed", 20_000));
}

#[test]
fn lava_poured_on_a_lake_sets_on_its_bed_and_not_on_its_surface() {
    let mut tank = Tank::layers(&[("water", 40), ("lava", 4)]);
    assert!(tank.run(900).count("stone") > 120, "{:?}", tank.map());
    assert!(tank.mean_y("stone") < 8.0, "{:?}", tank.map());
}

#[test]
fn a_large_charge_goes_off_within_moments() {
    assert!(
        Tank::layers(&[("ember", 1), ("gunpowder", 20), ("stone", 1)]).run(12).count("gunpowder")
            < 20
    );
}

#[test]
fn heat_and_chains_of_reactions_spread_alike_in_every_direction() {
    let by_heat = "above = 20.5";
    let by_touch = "touching = ['hot', 'reached']";
    for trigger in [by_heat, by_touch] {
        let mut tank = Tank::new(&format!(
            "world = {{ width = 301, height = 101 }}
            material = [
              {{ name = 'probe', conductivity = 1 }},
              {{ name = 'reached', conductivity = 1 }},
              {{ name = 'hot', temperature = 5000, keeps_temperature = true, conductivity = 1 }},
            ]
            reaction = [{{ material = 'probe', {trigger}, becomes = 'reached' }}]
            paint = [{{ material = 'probe', rect = [0, 0, 301, 101] }}, {{ material = 'hot', rect = [150, 50, 1, 1] }}]"
        ));
        let reached = tank.run(5).places_of("reached");
        let reach = |way: IVec2| reached.iter().map(|at| (at - IVec2::new(150, 50)).dot(way)).max();
        assert_eq!([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(reach), [Some(5); 4]);
    }
}

#[test]
fn seeds_sprout_on_the_bed_of_a_lake_and_not_on_their_way_down() {
    let mut tank = Tank::new(
        "world = { width = 60, height = 200 }
        paint = [{ material = 'water', rect = [0, 0, 60, 180] }, { material = 'seed', rect = [10, 185, 40, 1] }]",
    );
    for _ in 0..100 {
        let kelp = tank.run(50).places_of("kelp");
        assert!(kelp.iter().map(|at| at.y).min().is_none_or(|lowest| lowest <= 2));
    }
    assert!(tank.count("kelp") > 500);
}

#[test]
fn a_plant_withers_above_a_cut_flower_and_all() {
    for (plant, medium) in [("plant", "empty"), ("kelp", "water")] {
        let mut tank = Tank::new(&format!(
            "world.height = 200
            reaction = [{{ material = 'flower', touching = 'empty', chance = 0 }}]
            paint = [{{ material = '{medium}', rect = [0, 0, 100, 200] }}, {{ material = '{plant}', rect = [50, 0, 1, 1] }}]"
        ));
        assert!(tank.run(1500).places_of(plant).iter().any(|at| at.y > 15));
        let path = vec![IVec2::new(0, 8), IVec2::new(99, 8)];
        tank.edit(Edit::Stroke { brush: tank.brush(medium, 1), path });
        let left = tank.run(1500).places_of(plant);
        assert!(!left.is_empty() && left.iter().all(|at| at.y < 8), "{left:?}");
        assert_eq!(tank.count("flower"), 0);
    }
}

#[test]
fn the_grid_knows_whether_any_cell_is_hot_for_as_long_as_one_is() {
    let mut tank = Tank::new(
        "material = [{ name = 'hot', temperature = 90 }]\npaint = [{ material = 'hot', rect = [70, 0, 3, 3] }]",
    );
    let mut answers = Vec::new();
    for _ in 0..60 {
        let is_hot = tank.grid().occupied().any(|(_, cell)| cell.heat.celsius() > 60.0);
        assert_eq!(tank.grid().has_heat_above(60.0), is_hot);
        answers.push(is_hot);
        tank.run(30);
    }
    assert!(answers[0] && !answers[59]);
}
