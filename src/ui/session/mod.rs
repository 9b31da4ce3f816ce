//! The player's session: their settings, opening a scene, Reset, and the actions for time and view.

mod baseline;
mod crowd_scale;
mod plain_look;
mod settings;

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;

use super::input::Action;
use super::shell::{InterfacePass, Notices, Stage, report};
use crate::edit::History;
use crate::flock;
use crate::scene::{BuiltIn, FlowOverlay, Scene, WaterOverlay};
use crate::ui::playback::{Playback, Requests};
use crate::ui::storage::{Queue, Storage};
pub(crate) use baseline::{Baseline, OpenUnsaved};
pub(crate) use crowd_scale::CrowdScale;
pub(crate) use settings::PlayerSettings;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((settings::plugin, baseline::plugin, plain_look::plugin))
        .init_resource::<FishCount>()
        .init_resource::<Solved>()
        .add_systems(InterfacePass, count_fish.in_set(Stage::Prepare))
        .add_observer(open_scene)
        .add_observer(open_built_in)
        .add_observer(on_action);
}

/// Starts another scene, with its own settings and tools. The present world becomes the previous one.
#[derive(Event)]
pub(crate) struct OpenScene(pub Arc<Scene>);

/// Reads a built-in scene in the background, and opens it.
#[derive(Event)]
pub(crate) struct OpenBuiltIn(pub BuiltIn);

/// The names of the built-in challenges that the player has solved.
#[derive(Resource, Default)]
pub(crate) struct Solved(pub BTreeSet<String>);

/// How many fish are alive.
#[derive(Resource, Default)]
pub(crate) struct FishCount(pub u32);

fn count_fish(world: &mut World) {
    world.resource_mut::<FishCount>().0 = flock::population(world) as u32;
}

fn open_scene(
    open: On<OpenScene>,
    mut settings: ResMut<PlayerSettings>,
    mut playback: ResMut<Playback>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    let scene = &open.0;
    notices.clear_error("failure-open");
    notices.warn(&scene.warnings);
    settings.prepare_for(scene);
    playback.start(scene);
    requests.open(scene.clone());
}

fn open_built_in(open: On<OpenBuiltIn>, storage: Res<Storage>) {
    let built_in = open.0;
    storage.spawn(
        Queue::Read,
        move |_| built_in.read(),
        |scene, world| {
            if let Some(scene) = report("failure-open", scene, world) {
                world.trigger(OpenScene(scene.into()));
            }
        },
    );
}

fn on_action(
    action: On<Action>,
    mut settings: ResMut<PlayerSettings>,
    mut playback: ResMut<Playback>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
    history: Res<History>,
) {
    match *action {
        Action::PlayOrPause => playback.is_paused ^= true,
        Action::Step => playback.step(),
        Action::FastForward => playback.toggle_fast_forward(),
        Action::Undo => {
            if history.steps()[0] == 0 && history.has_previous_world() {
                notices.tell("news-no-undo");
            }
            requests.undo();
        }
        Action::Redo => requests.redo(),
        Action::ToggleSearchGrid => settings.view.search_grid ^= true,
        Action::ToggleHeatView => settings.view.heat ^= true,
        Action::ToggleVoltsView => settings.view.volts ^= true,
        Action::NextFlowView => {
            settings.view.heat = false;
            settings.view.water = WaterOverlay::Off;
            settings.view.flow = match settings.view.flow {
                FlowOverlay::Off => FlowOverlay::Velocity,
                FlowOverlay::Velocity => FlowOverlay::Pressure,
                FlowOverlay::Pressure => FlowOverlay::Off,
            };
        }
        Action::NextWaterView if settings.life.ecosystem => {
            settings.view.heat = false;
            settings.view.flow = FlowOverlay::Off;
            settings.view.water = match settings.view.water {
                WaterOverlay::Off => WaterOverlay::Light,
                WaterOverlay::Light => WaterOverlay::Oxygen,
                WaterOverlay::Oxygen => WaterOverlay::Nutrient,
                WaterOverlay::Nutrient => WaterOverlay::Plankton,
                WaterOverlay::Plankton => WaterOverlay::Off,
            };
        }
        Action::NextWaterView => notices.tell("news-needs-ecosystem"),
        Action::ToggleLab => settings.view.lab ^= true,
        _ => {}
    }
}
