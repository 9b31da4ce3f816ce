//! The settings as the player has set them, kept in step with the world's.

use bevy::prelude::*;

use super::crowd_scale::CrowdScale;
use crate::edit::{Edit, LoadedScene};
use crate::scene::{Scene, Settings};
use crate::tick::Clock;
use crate::ui::playback::{Requests, Ticked, WorldReplaced};
use crate::ui::shell::{InterfacePass, RootUi, Stage};

pub(super) fn plugin(app: &mut App) {
    let settings = app.world().resource::<LoadedScene>().0.settings;
    app.insert_resource(PlayerSettings {
        chosen: settings,
        crowd_scale: CrowdScale { is_enabled: true, fish: 0 },
        sent: settings,
        is_adjusting: false,
    })
    .add_systems(InterfacePass, send_changes.in_set(Stage::Commit))
    .add_observer(follow_timetable)
    .add_observer(follow_replaced_world);
}

/// The player's copy of the settings, which panels change freely. Any changes reach the world as an
/// edit at the end of the egui pass.
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct PlayerSettings {
    #[deref]
    pub chosen: Settings,
    pub crowd_scale: CrowdScale,
    /// The settings that the world has, or is about to get.
    sent: Settings,
    /// Whether a slider is being dragged. The whole drag is one undo step.
    is_adjusting: bool,
}

impl PlayerSettings {
    /// The settings to send to the world: the player's, enlarged for a crowd if need be.
    pub(crate) fn in_force(&self) -> Settings {
        self.crowd_scale.apply(self.chosen)
    }

    /// The rectangle that covers every cell of the world.
    pub(crate) fn whole_world(&self) -> IRect {
        IRect::from_corners(IVec2::ZERO, self.size().as_ivec2())
    }

    /// How far the brush reaches from the middle of its cell, in flock units.
    pub(crate) fn brush_radius(&self) -> f32 {
        (self.tools.brush_extent as f32 - 0.5) / self.in_force().world.cells_per_unit
    }

    /// Changes the number of fish, now and after a reset.
    pub(crate) fn set_population(&mut self, fish: u32, scene: &Scene, requests: &mut Requests) {
        let placed = scene.fish.len() as u32 + scene.species_table.counted();
        self.chosen.fish_count = fish.saturating_sub(placed);
        self.crowd_scale.fish = self.chosen.fish_count;
        self.send(requests);
        self.begin_adjustment(requests);
        requests.amend(Edit::Population(fish));
    }

    /// Changes a setting as part of the previous edit, so that one undo takes back both.
    pub(crate) fn amend(&mut self, requests: &mut Requests, change: impl Fn(&mut Settings)) {
        change(&mut self.chosen);
        change(&mut self.sent);
        requests.amend(Edit::Configure(self.sent));
    }

    /// Takes the tools and the view of a scene that is about to be loaded.
    pub(super) fn prepare_for(&mut self, scene: &Scene) {
        self.chosen.tools = scene.settings.tools;
        self.chosen.view = scene.settings.view;
        self.sent = self.in_force();
    }

    fn send(&mut self, requests: &mut Requests) {
        let settings = self.in_force();
        let before = std::mem::replace(&mut self.sent, settings);
        if !before.runs_like(&settings) {
            self.begin_adjustment(requests);
        }
        if before != settings {
            requests.amend(Edit::Configure(settings));
        }
    }

    fn begin_adjustment(&mut self, requests: &mut Requests) {
        if !self.is_adjusting {
            self.is_adjusting = true;
            requests.checkpoint();
        }
    }
}

fn send_changes(
    root: Res<RootUi>,
    mut settings: ResMut<PlayerSettings>,
    mut requests: ResMut<Requests>,
) {
    settings.send(&mut requests);
    settings.is_adjusting &= root.input(|input| input.pointer.any_down());
}

/// Applies the scene's events and ramps to the player's settings, so that the sliders move with
/// them. The world has applied them to its own settings already.
fn follow_timetable(
    _: On<Ticked>,
    scene: Res<LoadedScene>,
    clock: Res<Clock>,
    mut player: ResMut<PlayerSettings>,
    mut requests: ResMut<Requests>,
) {
    let before = player.chosen;
    let was_sent = player.sent == player.in_force();
    scene.0.timetable.apply(clock.tick, &mut player.chosen);
    if player.chosen != before && was_sent {
        player.sent = player.in_force();
        // A waiting `Configure` holds older settings, and would undo this tick's changes.
        if requests.is_configuring() {
            requests.amend(Edit::Configure(player.sent));
        }
    }
}

/// Takes over the settings of a world that has been loaded or restored. The tool stays as the
/// player has it, and so does the view within one scene, since undo does not apply to those.
fn follow_replaced_world(
    replaced: On<WorldReplaced>,
    in_force: Res<Settings>,
    mut player: ResMut<PlayerSettings>,
) {
    let restored = player.crowd_scale.take_back(*in_force);
    player.chosen = if replaced.is_other_scene {
        Settings { tools: player.tools, ..restored }
    } else {
        Settings { view: player.view, ..restored.with_tools_of(&player) }
    };
    player.sent = Settings { view: in_force.view, ..player.in_force().with_tools_of(&in_force) };
}
