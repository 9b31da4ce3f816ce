//! Tracks the player's attempt at a challenge, and allows only its tools and materials.

mod display;

use bevy::prelude::*;

use super::session::{PlayerSettings, Solved};
use super::shell::{InterfacePass, Notices, Stage};
use super::tools::Palette;
use crate::edit::{History, LoadedScene};
use crate::life::LifeRules;
use crate::life::ecosystem::Ledger;
use crate::scene::BuiltIn;
use crate::tick::{Clock, RunNotes};
use crate::ui::playback::{Replayed, Requests, Ticked, WorldReplaced};
pub(crate) use display::fits_instruction;

/// The goals are counted once in this many ticks.
const TICKS_PER_COUNT: u64 = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Attempt>()
        .add_observer(|_: On<Ticked>, mut commands: Commands| commands.queue(check_goals))
        .add_observer(|_: On<Replayed>, mut attempt: ResMut<Attempt>| attempt.counts.clear())
        .add_observer(follow_replaced_world)
        .add_systems(
            InterfacePass,
            (
                count_after_changes.in_set(Stage::Read),
                (keep_to_limits, display::show_bar).in_set(Stage::InnerPanels),
                display::mark_areas.in_set(Stage::Markings),
            ),
        );
}

/// The player's progress in the loaded challenge.
#[derive(Resource, Default)]
pub(crate) struct Attempt {
    /// The latest value of each goal's probe. It is empty until the goals are first counted.
    counts: Vec<f64>,
    /// The tick since which every goal has held.
    met_since: Option<u64>,
    /// The books of the ecosystem when the goals were last counted.
    ledger: Ledger,
    /// The tick of the timeline in which it is solved. The world may have been rewound to before that.
    solved_at: Option<u64>,
    /// The player's changes to the world, as `History` counted them when the goals were last read.
    changes: u64,
    /// Whether too few fish are left for a goal, with no way to get more.
    is_lost: bool,
}

impl Attempt {
    /// The tick in which it was solved, if that has come.
    fn solved_by(&self, now: &Clock) -> Option<u64> {
        self.solved_at.filter(|&tick| tick <= now.tick)
    }
}

/// The tick in which a run was solved. As one of its notes, it comes back with the run after an undo or a redo.
struct SolvedAt(Option<u64>);

/// A rewind keeps the attempt. Any other world brings its own.
fn follow_replaced_world(replaced: On<WorldReplaced>, mut commands: Commands) {
    let is_rewind = replaced.is_rewind;
    commands.queue(move |world: &mut World| {
        if !is_rewind {
            let solved_at = RunNotes::get(world).and_then(|&SolvedAt(tick)| tick);
            world.insert_resource(Attempt { solved_at, ..default() });
        }
        count(world);
        note_solution(world);
    });
}

fn note_solution(world: &mut World) {
    RunNotes::set(world, SolvedAt(world.resource::<Attempt>().solved_by(world.resource())));
}

fn count_after_changes(world: &mut World) {
    let changes = world.resource::<History>().changes;
    let mut attempt = world.resource_mut::<Attempt>();
    if std::mem::replace(&mut attempt.changes, changes) != changes || attempt.counts.is_empty() {
        count(world);
    }
}

/// Reads the probe of each goal, and returns whether every goal is met.
fn count(world: &mut World) -> bool {
    if world.resource::<LoadedScene>().0.challenge.is_none() {
        return false;
    }
    let goals = world.resource::<LoadedScene>().0.challenge.iter().flat_map(|it| &it.goals);
    let counts: Vec<_> = goals.clone().map(|goal| goal.probe.value(world)).collect();
    let are_met = goals.zip(&counts).all(|(goal, &count)| goal.is_met_by(count));
    let is_lost = world.resource::<LoadedScene>().0.clone().has_too_few_fish(world);
    let mut attempt = world.resource_mut::<Attempt>();
    (attempt.counts, attempt.is_lost) = (counts, is_lost);
    are_met
}

fn check_goals(world: &mut World) {
    let tick = world.resource::<Clock>().tick;
    // Playing on from an earlier tick gives up what had happened after it.
    let mut attempt = world.resource_mut::<Attempt>();
    attempt.solved_at.take_if(|then| *then >= tick);
    attempt.met_since.take_if(|then| *then >= tick);
    let challenge = world.resource::<LoadedScene>().0.challenge.as_ref();
    let terms = challenge.map(|it| (it.hold, it.is_sealed));
    let Some((hold, is_sealed)) = terms.filter(|_| tick.is_multiple_of(TICKS_PER_COUNT)) else {
        return;
    };
    let are_met = count(world);
    let ledger = *world.resource::<Ledger>();
    let has_ecosystem = world.resource::<LifeRules>().ecosystem;
    let mut attempt = world.resource_mut::<Attempt>();
    let is_untouched = std::mem::replace(&mut attempt.ledger, ledger) == ledger && has_ecosystem;
    let is_holding = are_met && (is_untouched || !is_sealed);
    attempt.met_since = attempt.met_since.or(Some(tick)).filter(|_| is_holding);
    if attempt.met_since.is_some_and(|since| tick - since >= hold.into()) {
        attempt.solved_at.get_or_insert(tick);
        if let Ok(built_in) = BuiltIn::named(&world.resource::<LoadedScene>().0.name) {
            world.resource_mut::<Solved>().0.insert(built_in.name.into());
        }
        note_solution(world);
    }
}

fn keep_to_limits(
    scene: Res<LoadedScene>,
    mut settings: ResMut<PlayerSettings>,
    mut palette: ResMut<Palette>,
    mut notices: ResMut<Notices>,
    requests: Res<Requests>,
) {
    // While another scene is waiting to load, the selected tool is already that scene's.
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
