//! Follows the player's attempt at a challenge, and keeps them to its tools and materials.

mod display;

use bevy::prelude::*;

use super::session::PlayerSettings;
use super::shell::{InterfacePass, Notices, Stage};
use super::tools::Palette;
use crate::edit::LoadedScene;
use crate::tick::Clock;
use crate::ui::playback::{Requests, Ticked, WorldReplaced};

/// Ticks between two counts.
const EVERY: u64 = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Attempt>()
        .add_observer(|_: On<Ticked>, mut commands: Commands| commands.queue(judge))
        .add_observer(|_: On<WorldReplaced>, mut attempt: ResMut<Attempt>| *attempt = default())
        .add_systems(
            InterfacePass,
            (
                count_at_start.in_set(Stage::Read),
                (keep_to_limits, display::show_bar).in_set(Stage::InnerPanels),
                display::mark_areas.in_set(Stage::Markings),
            ),
        );
}

#[derive(Resource, Default)]
pub(crate) struct Attempt {
    /// One for each goal, or none before the first count.
    counts: Vec<u32>,
    /// The tick since which every goal has held.
    met_since: Option<u64>,
    pub solved_at: Option<u64>,
}

fn count_at_start(world: &mut World) {
    if world.resource::<Attempt>().counts.is_empty() {
        count(world);
    }
}

/// Returns whether every goal holds.
fn count(world: &mut World) -> bool {
    let goals = world.resource::<LoadedScene>().0.challenge.iter().flat_map(|it| &it.goals);
    let counts: Vec<_> = goals.clone().map(|goal| goal.count(world)).collect();
    let are_met = goals.zip(&counts).all(|(goal, &count)| goal.is_met_by(count));
    world.resource_mut::<Attempt>().counts = counts;
    are_met
}

fn judge(world: &mut World) {
    let tick = world.resource::<Clock>().tick;
    let hold = world.resource::<LoadedScene>().0.challenge.as_ref().map(|it| it.hold);
    let Some(hold) = hold.filter(|_| tick.is_multiple_of(EVERY)) else { return };
    let are_met = count(world);
    let mut attempt = world.resource_mut::<Attempt>();
    attempt.met_since = attempt.met_since.or(Some(tick)).filter(|_| are_met);
    if attempt.met_since.is_some_and(|since| tick - since >= hold.into()) {
        attempt.solved_at.get_or_insert(tick);
    }
}

fn keep_to_limits(
    scene: Res<LoadedScene>,
    mut settings: ResMut<PlayerSettings>,
    mut palette: ResMut<Palette>,
    mut notices: ResMut<Notices>,
    requests: Res<Requests>,
) {
    // The tool in hand is then already the next scene's.
    if requests.is_loading() {
        return;
    }
    let Some(challenge) = &scene.0.challenge else { return };
    if !scene.0.allows_tool(settings.tools.selected) {
        if settings.tools.selected != scene.0.settings.tools.selected {
            notices.tell("news-not-allowed");
        }
        settings.tools.selected = challenge.tools[0];
    }
    if !scene.0.allows_material(palette.material) {
        palette.material = challenge.materials[0];
    }
}
