//! What of a world survives its export as a scene.

use bevy::prelude::*;

use crate::Simulation;
use crate::bodies::BodiesSection;
use crate::edit::{Edit, Snapshot};
use crate::flock::SpeciesTable;
use crate::scene::{BUILT_IN, Scene, Settings};
use crate::testing::Tank;
use crate::tick::Section;

fn exported(tank: &mut Tank) -> String {
    Snapshot::capture(&mut tank.world, None).to_toml()
}

fn with_clownfish(toml: &str) -> Tank {
    let mut tank = Tank::new(toml);
    let species = tank.world.resource::<SpeciesTable>().named("clownfish");
    tank.edit(Edit::AddFish { centre: Vec2::splat(3.0), radius: 1.0, count: 7, species });
    tank
}

#[test]
fn fish_that_were_added_by_hand_keep_their_species_places_and_velocities() {
    let mut tank = with_clownfish("flock.count = 20\nspecies = { name = 'shark', count = 1 }");
    let again = Tank::new(&exported(tank.run(10)));
    let fish = |tank: &Tank| {
        tank.fish().iter().map(|it| (it.species, it.position, it.velocity)).collect::<Vec<_>>()
    };
    assert_eq!(again.measures().species["clownfish"], 7);
    assert_eq!(fish(&again), fish(&tank));
}

#[test]
fn fish_that_have_to_start_at_random_keep_their_species_and_the_file_says_so() {
    for toml in [
        "flock.count = 10000\nworld.cells_per_unit = 1",
        "life.breeding = true\nspecies = { name = 'tang', count = 3 }",
        "flock.count = 5\nevent = { tick = 2, set.flock.count = 9 }",
    ] {
        let mut tank = with_clownfish(toml);
        let text = exported(tank.run(2));
        assert!(text.contains("of the fish start at random places"), "{toml}");
        assert_eq!(Tank::new(&text).run(2).measures().species, tank.measures().species, "{toml}");
    }
}

#[test]
fn a_world_with_what_a_scene_file_may_not_hold_is_exported_as_one_that_opens() {
    let mut tank = Tank::as_saved(
        "fluid.enabled = true\nsand.gravity = 0\nspout = { at = [500, 5] }
        event = { tick = 9, set.sand.gravity = 4 }",
    );
    let text = exported(&mut tank);
    assert!(text.contains("# Gravity has been brought within"));
    let gravity = |tank: &Tank| tank.world.resource::<Settings>().sand.gravity;
    let mut again = Tank::new(&text);
    assert_eq!([gravity(&again), gravity(again.run(9))], [0.01, 1.0]);
}

#[test]
fn each_built_in_scene_comes_back_with_its_cells_fish_devices_and_no_warning() {
    for built_in in BUILT_IN {
        let scene = built_in.read().unwrap();
        if scene.starting_fish() > 20_000 || scene.settings.size().element_product() > 200_000 {
            continue;
        }
        let mut tank = Tank(Simulation::new(&scene));
        let again = Scene::from_toml(&exported(&mut tank)).unwrap();
        let contents = |scene: &Scene, tank: &Tank| {
            let devices = scene.devices.to_toml(scene);
            let bodies =
                BodiesSection::capture(&tank.world, None).map(|all| all.footprints().count());
            (tank.map(), tank.measures().species, devices, bodies, scene.warnings.clone())
        };
        let is_same = contents(&again, &Tank(Simulation::new(&again))) == contents(&scene, &tank);
        assert!(is_same, "{}: {:?}", built_in.name, again.warnings);
    }
}
