//! Tests that a feature's registered state, and an app's own components, survive saves, undo and
//! rewind.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Snapshot;
use crate::edit::{Edit, History, Request};
use crate::save::{self, SceneSource};
use crate::tick::{AddFeature, Clock, Phase, Section, Tick};
use crate::{FishId, Scene, Simulation, SimulationPlugin};

/// A whole feature. Nothing outside this file knows of it.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tide {
    heights: Vec<u64>,
}

impl Section for Tide {
    const TAG: &'static str = "tide";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        Some(world.resource::<Self>().clone()).filter(|tide| !tide.heights.is_empty())
    }

    fn restore(section: Option<&Self>, world: &mut World) {
        world.insert_resource(section.cloned().unwrap_or_default());
    }
}

fn tide_plugin(app: &mut App) {
    let rise = |mut tide: ResMut<Tide>, clock: Res<Clock>| tide.heights.push(clock.tick % 7);
    app.add_state_section::<Tide>().add_systems(Tick, rise.in_set(Phase::Sand));
}

struct Game {
    simulation: Simulation,
    history: History,
}

impl Game {
    fn new(scene: Scene) -> Self {
        let mut app = App::new();
        app.add_plugins((SimulationPlugin::new(scene), tide_plugin));
        Self { simulation: Simulation::of_app(app), history: History::default() }
    }

    fn world(&mut self) -> &mut World {
        &mut self.simulation.world
    }

    fn run(&mut self, ticks: usize) -> &mut Self {
        for _ in 0..ticks {
            self.history.run_tick(&mut self.simulation.world, None);
        }
        self
    }

    fn ask(&mut self, request: Request) -> &mut Self {
        self.history.handle(&mut self.simulation.world, request);
        self
    }

    fn edit(&mut self, edit: Edit) -> &mut Self {
        self.ask(Request::Checkpoint).ask(Request::Edit(edit))
    }

    fn tide(&mut self) -> Tide {
        self.world().resource::<Tide>().clone()
    }

    fn save(&mut self) -> SceneSource {
        let mut bytes = Vec::new();
        save::write(&Snapshot::capture(self.world(), None), &mut bytes).unwrap();
        SceneSource::from_bytes("tide".into(), bytes).unwrap()
    }

    fn name_every_fish(&mut self) {
        let world = self.world();
        let fish: Vec<_> = world
            .query::<(Entity, &FishId)>()
            .iter(world)
            .map(|(entity, id)| (entity, Nickname(format!("fish {}", id.get()))))
            .collect();
        world.insert_batch(fish);
    }

    fn nicknames(&mut self) -> Vec<(u32, String)> {
        let world = self.world();
        let mut query = world.query::<(Option<&FishId>, &Nickname)>();
        let mut names: Vec<_> =
            query.iter(world).map(|(id, name)| (id.unwrap().get(), name.0.clone())).collect();
        names.sort();
        names
    }
}

/// A component of a user's own. It is not `Clone`, since a user's component need not be.
#[derive(Component)]
struct Nickname(String);

fn ten_fish() -> Scene {
    Scene::from_toml("flock.count = 10").unwrap()
}

#[test]
fn a_plugins_state_survives_a_save() {
    let mut game = Game::new(ten_fish());
    let save = game.run(20).save();
    let mut resumed = Game::new(save.open_with(game.world().resource(), &[]).unwrap());
    assert_eq!(resumed.tide().heights.len(), 20);
    assert_eq!(resumed.run(5).tide(), game.run(5).tide());
    assert_eq!(resumed.simulation.checksum(), game.simulation.checksum());
}

#[test]
fn a_plugins_state_survives_undo_and_rewind() {
    let mut game = Game::new(ten_fish());
    let at_20 = game.run(20).tide();
    let at_45 = game.edit(Edit::Population(3)).run(25).tide();
    assert_eq!(game.ask(Request::Seek(20)).tide(), at_20);
    assert_eq!(game.ask(Request::Seek(45)).tide(), at_45);
    assert_eq!(game.ask(Request::Undo).tide(), at_20);
    assert_eq!(game.ask(Request::Redo).tide(), at_45);
}

#[test]
fn a_plugins_state_is_in_the_checksum_unless_it_is_as_new() {
    let mut game = Game::new(ten_fish());
    let without_plugin = Simulation::new(&ten_fish()).checksum();
    assert_eq!(game.simulation.checksum(), without_plugin);
    game.world().resource_mut::<Tide>().heights.push(1);
    assert_ne!(game.simulation.checksum(), without_plugin);
}

#[test]
fn a_save_with_a_section_that_no_feature_knows_is_refused_by_its_name() {
    let error = Game::new(ten_fish()).run(1).save().open(&[]).unwrap_err().to_string();
    assert!(error.contains("section `tide`"), "{error}");
}

#[test]
fn undo_and_rewind_keep_a_fishs_entity_and_an_apps_components() {
    let mut game = Game::new(ten_fish());
    game.name_every_fish();
    let names = game.nicknames();
    let world = game.world();
    let entity = world.query_filtered::<Entity, With<FishId>>().iter(world).next().unwrap();
    assert_eq!(game.run(30).ask(Request::Seek(5)).nicknames(), names);
    assert_eq!(game.edit(Edit::Population(12)).ask(Request::Undo).nicknames(), names);
    assert!(game.world().get::<Nickname>(entity).is_some());
}

#[test]
fn fish_that_undo_brings_back_have_an_apps_components_again() {
    for edit in [Edit::Population(4), Edit::Load(Arc::new(ten_fish()))] {
        let mut game = Game::new(ten_fish());
        game.name_every_fish();
        let names = game.nicknames();
        let left = if matches!(edit, Edit::Load(_)) { 0 } else { 4 };
        assert_eq!(game.edit(edit).nicknames(), names[..left]);
        assert_eq!(game.ask(Request::Undo).nicknames(), names);
        assert_eq!(game.ask(Request::Redo).nicknames(), names[..left]);
        assert_eq!(game.ask(Request::Undo).nicknames(), names);
    }
}

#[test]
fn a_new_fish_does_not_inherit_from_the_undone_one_that_had_its_id() {
    let mut game = Game::new(Scene::from_toml("").unwrap());
    game.edit(Edit::Population(1)).name_every_fish();
    game.ask(Request::Undo).edit(Edit::Population(1)).edit(Edit::Population(0)).ask(Request::Undo);
    assert_eq!(game.simulation.fish().len(), 1);
    assert_eq!(game.nicknames(), []);
}

#[test]
fn a_fish_that_a_rewind_adds_again_has_an_apps_components() {
    let mut game = Game::new(ten_fish());
    game.run(5).edit(Edit::Population(12)).name_every_fish();
    let names = game.run(10).nicknames();
    assert_eq!(game.ask(Request::Seek(2)).nicknames(), names[..10]);
    assert_eq!(game.ask(Request::Seek(8)).nicknames(), names);
}
