//! Tests the parts of the API for features (phases, events and layers), and `examples/rain`.

mod events;
mod layers;
mod rain;

use bevy::prelude::*;

use super::{AddFeature, Phase};
use crate::testing::Tank;
use crate::{Scene, Simulation, SimulationPlugin, Tick};

/// A world that has one more plugin than those of the other tests.
fn tank_with(scene: Scene, plugin: fn(&mut App)) -> Tank {
    let mut app = App::new();
    plugin(app.add_plugins(SimulationPlugin::new(scene)));
    Tank(Simulation::of_app(app))
}

#[test]
fn added_phases_run_between_the_main_ones_in_the_order_in_which_they_were_added() {
    #[derive(Resource, Default)]
    struct Log(String);
    fn note<const LETTER: char>(mut log: ResMut<Log>) {
        log.0.push(LETTER);
    }
    let mut tank = tank_with(Scene::from_toml("").unwrap(), |app| {
        app.init_resource::<Log>()
            .add_phase(Phase::Timetable, note::<'f'>)
            .add_phase(Phase::Sand, note::<'c'>)
            .add_phase(Phase::Sand, note::<'d'>)
            .add_phase(Phase::Sense, note::<'a'>)
            .add_systems(
                Tick,
                (note::<'b'>.in_set(Phase::Sand), note::<'e'>.in_set(Phase::Habitat)),
            );
    });
    assert_eq!(tank.run(2).world.resource::<Log>().0, "abcdefabcdef");
}
