//! A user's steering rule: what it can read, how strongly it acts, and how Inspect shows it.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use crate::flock::{RuleForce, forces_on, neighbours_of};
use crate::testing::Tank;
use crate::{FishId, Force, Position, Senses, SpeciesId};

/// What a rule finds for each fish in the first tick, by id.
fn sensed<T: Send + 'static>(
    tank: Tank,
    sense: impl Fn(&Senses, FishId, SpeciesId, Position) -> T + Send + Sync + 'static,
) -> Vec<T> {
    let found = Arc::new(Mutex::new(Vec::new()));
    let notes = found.clone();
    let rule = move |senses: Senses, fish: Query<(&FishId, &SpeciesId, &Position)>| {
        for (&id, &species, &position) in &fish {
            notes.lock().unwrap().push((id, sense(&senses, id, species, position)));
        }
    };
    tank.0.with_rules(rule).tick();
    let mut found = std::mem::take(&mut *found.lock().unwrap());
    found.sort_by_key(|(id, _)| *id);
    found.into_iter().map(|(_, value)| value).collect()
}

fn shown(tank: &mut Tank, id: u32) -> Vec<RuleForce> {
    let mut query = tank.world.query::<(Entity, &FishId)>();
    let (entity, _) = query.iter(&tank.world).find(|(_, other)| other.get() == id).unwrap();
    let (sums, _) = neighbours_of(&mut tank.world, FishId(id)).unwrap();
    forces_on(&mut tank.world, entity, &sums).unwrap()
}

fn force_named(forces: &[RuleForce], name: &str) -> Vec2 {
    forces.iter().find(|rule| rule.name == name).unwrap().force
}

fn lift(mut forces: Query<&mut Force>) {
    forces.iter_mut().for_each(|mut force| force.0.y += 8.0);
}

fn drift(mut forces: Query<&mut Force>) {
    forces.iter_mut().for_each(|mut force| force.0.x += 4.0);
}

/// A fish beside food and warm water, and a shark that is after it.
const BUSY: &str = "flock.habitat = 'water'
    paint = [{ material = 'water', rect = [0, 0, 100, 100] }, { material = 'food', rect = [50, 60, 1, 1] }, { material = 'warm', rect = [54, 40, 9, 15] }]
    material = [{ name = 'warm', phase = 'liquid', to_fish = 'home', temperature = 35 }]
    fish = [{ position = [5, 5], velocity = [0.3, 0] }, { position = [4, 5], species = 'shark' }]";

#[test]
fn a_rule_gets_the_neighbours_that_a_search_of_all_pairs_finds() {
    for wraps in [false, true] {
        for radius in [0.3, 1.7, 7.0] {
            let scene = format!(
                "flock = {{ count = 120, neighbours_wrap = {wraps} }}\nspecies = [{{ name = 'pike', count = 30 }}]"
            );
            let fish = Tank::new(&scene).fish();
            let found = sensed(Tank::new(&scene), move |senses, id, _, position| {
                let mut all: Vec<_> = senses.neighbours(id, position, radius).collect();
                all.sort_by_key(|other| other.id);
                all.iter()
                    .map(|it| (it.id.get(), it.species, it.offset, it.velocity))
                    .collect::<Vec<_>>()
            });
            for (one, found) in fish.iter().zip(found) {
                let seen = fish.iter().filter(|other| other.id != one.id).filter_map(|other| {
                    let direct = other.position - one.position;
                    let offset =
                        if wraps { direct - (direct / 10.0).round() * 10.0 } else { direct };
                    (offset.length() < radius).then_some((
                        other.id,
                        other.species,
                        offset,
                        other.velocity,
                    ))
                });
                assert_eq!(found, seen.collect::<Vec<_>>(), "radius {radius}, wraps {wraps}");
            }
        }
    }
}

#[test]
fn a_wall_hides_a_neighbour_from_a_rule() {
    let tank = Tank::new(
        "flock.habitat = 'water'
        paint = [{ material = 'water', rect = [0, 0, 100, 100] }, { material = 'stone', rect = [50, 0, 1, 100] }]
        fish = [{ position = [4.5, 5] }, { position = [5.5, 5] }, { position = [4, 5] }]",
    );
    let counts =
        sensed(tank, |senses, id, _, position| senses.neighbours(id, position, 3.0).count());
    assert_eq!(counts, [1, 0, 1]);
}

#[test]
fn a_rule_reads_a_fishs_species_and_the_cell_at_a_place() {
    let found = sensed(Tank::new(BUSY), |senses, _, species, position| {
        assert_eq!(senses.species_named(senses.species_name(species)), Some(species));
        assert_eq!(senses.cell_at(senses.size() + 0.1), None);
        let cell = senses.cell_at(position.0 + Vec2::X).unwrap();
        (senses.species_name(species) == "shark", cell.material.to_owned(), cell.celsius)
    });
    assert_eq!(found, [(false, "warm".into(), 35.0), (true, "water".into(), 20.0)]);
}

#[test]
fn foraging_does_not_weaken_a_users_rule() {
    let forces = |mut tank: Tank| {
        tank.tick();
        let mut query = tank.world.query::<(&FishId, &Force)>();
        query.iter(&tank.world).find(|(id, _)| id.get() == 0).unwrap().1.0
    };
    assert_ne!(force_named(&shown(&mut Tank::new(BUSY), 0), "Food"), Vec2::ZERO);
    let with_rule = forces(Tank(Tank::new(BUSY).0.with_rules(lift)));
    assert_eq!(with_rule, forces(Tank::new(BUSY)) + Vec2::new(0.0, 8.0));
}

#[test]
fn inspect_shows_food_heat_fear_and_chase_and_changes_nothing() {
    let mut tank = Tank::new(BUSY);
    let prey = shown(&mut tank, 0);
    assert!(force_named(&prey, "Food").y > 0.0);
    assert!(force_named(&prey, "Heat").x < 0.0);
    assert!(force_named(&prey, "Fear").x > 0.0);
    assert!(force_named(&shown(&mut tank, 1), "Chase").x > 0.0);
    assert_eq!(tank.checksum(), Tank::new(BUSY).checksum());
    assert_eq!(tank.run(5).checksum(), Tank::new(BUSY).run(5).checksum());
}

#[test]
fn the_forces_that_inspect_shows_on_a_feeding_fish_add_up_to_the_next_ticks() {
    let mut tank = Tank::new(BUSY);
    let sum: Vec2 = shown(&mut tank, 0).iter().map(|rule| rule.force).sum();
    tank.tick();
    let mut query = tank.world.query::<(&FishId, &Force)>();
    let (_, force) = query.iter(&tank.world).find(|(id, _)| id.get() == 0).unwrap();
    assert!(sum.abs_diff_eq(force.0, 1e-4), "{sum} and {force:?}");
}

#[test]
fn inspect_shows_each_of_a_users_rules_by_its_name() {
    let never =
        (|mut forces: Query<&mut Force>| forces.iter_mut().for_each(|mut it| it.0.x += 1.0))
            .run_if(|| false);
    let mut tank = Tank(Tank::new(BUSY).0.with_rules((lift, never).chain()).with_rules(drift));
    assert_eq!(force_named(&shown(&mut tank, 0), "lift"), Vec2::ZERO);
    let forces = shown(tank.run(1), 0);
    let own: Vec<_> = forces
        .iter()
        .filter(|rule| !rule.is_built_in)
        .map(|rule| (&rule.name[..], rule.force.round()))
        .collect();
    let closure = "inspect_shows_each_of_a_users_rules_by_its_name";
    assert_eq!(own, [("lift", Vec2::Y * 8.0), (closure, Vec2::ZERO), ("drift", Vec2::X * 4.0)]);
}

#[test]
fn a_simulation_hands_over_its_fish_and_cells() {
    let simulation = Tank::new(BUSY).0;
    let shark = simulation.fish()[1];
    assert_eq!((shark.id.get(), shark.species, shark.position), (1, "shark", Vec2::new(4.0, 5.0)));
    let cells = simulation.cells();
    let food = cells.iter().filter(|(_, cell)| cell.material == "food").map(|(at, _)| at);
    assert_eq!(food.collect::<Vec<_>>(), [UVec2::new(50, 60)]);
    assert_eq!(cells.iter().count(), 100 * 100);
    assert_eq!([cells.get(100, 0), cells.get(0, u32::MAX)], [None, None]);
}

#[test]
fn a_rule_feels_the_current() {
    let mut tank = Tank::new(
        "fluid.enabled = true
        paint = [{ material = 'water', rect = [0, 0, 100, 80] }]
        pump = [{ rect = [40, 20, 12, 12], velocity = [0.8, 0] }]
        fish = [{}]",
    );
    tank.run(20);
    let currents = sensed(tank, |senses, _, _, _| senses.current_at(Vec2::new(4.6, 2.6)));
    assert!(currents[0].abs_diff_eq(Vec2::new(0.8, 0.0), 0.03), "{currents:?}");
}

#[test]
fn a_fish_whose_force_is_not_a_number_coasts_and_inspect_shows_the_rule() {
    fn broken(mut forces: Query<&mut Force>) {
        forces.iter_mut().for_each(|mut force| force.0 += Vec2::ZERO.normalize());
    }
    let scene = "fish = [{ position = [5, 5], velocity = [0.5, 0] }]";
    let mut tank = Tank(Tank::new(scene).0.with_rules(broken));
    assert_eq!(tank.run(3).checksum(), Tank::new(scene).run(3).checksum());
    assert!(force_named(&shown(&mut tank, 0), "broken").is_nan());
}
