//! The queue of edits, undos and rewinds, which are applied between ticks.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::replay;
use super::transport::Playback;
use crate::edit::{Edit, History, LoadedScene, Request};
use crate::flock::NeighbourPass;
use crate::scene::{Scene, Settings};

/// How long edits wait for a slow tick. After that they go first, and the tick may start over.
const MAX_WAIT: Duration = Duration::from_millis(400);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Requests>()
        .add_systems(Last, (apply_unless_ticking, run_follow_ups).chain().in_set(ApplyRequests));
}

/// Where in `Last` the frame's requests reach the world.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ApplyRequests;

/// Triggered after a load, a reset, a resize, an undo or a rewind.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldReplaced {
    /// Whether another scene was loaded. If so, ids of materials and species have new meanings.
    pub is_other_scene: bool,
    pub is_other_size: bool,
    /// Whether it is only another moment of the same timeline.
    pub is_rewind: bool,
}

/// The player's edits, undos and rewinds that have not been applied to the world yet.
#[derive(Resource, Default)]
pub(crate) struct Requests {
    queue: Vec<Request>,
    follow_ups: Vec<Box<dyn FnOnce(&mut World) + Send + Sync>>,
    /// Since when the queue has been waiting for a slow tick.
    waiting_since: Option<Duration>,
}

impl Requests {
    /// Asks for an edit that one undo takes back.
    pub(crate) fn edit(&mut self, edit: Edit) {
        self.checkpoint();
        self.amend(edit);
    }

    /// Asks for an edit that is undone with the one before it.
    pub(crate) fn amend(&mut self, edit: Edit) {
        self.queue.push(Request::Edit(edit));
    }

    /// Starts a new step to undo.
    pub(crate) fn checkpoint(&mut self) {
        self.queue.push(Request::Checkpoint);
    }

    /// Asks for another world. It starts with nothing to undo, and the present one becomes the previous.
    pub(crate) fn open(&mut self, scene: Arc<Scene>) {
        self.queue.extend([Request::Leave, Request::Edit(Edit::Load(scene))]);
    }

    /// Makes the world that is waiting to be opened one more step of the present one.
    pub(crate) fn open_as_step(&mut self) {
        if let Some(leave) = self.queue.iter_mut().rfind(|it| matches!(it, Request::Leave)) {
            *leave = Request::Checkpoint;
        }
    }

    /// Asks for the previous world.
    pub(crate) fn go_back(&mut self) {
        self.queue.push(Request::GoBack);
    }

    pub(crate) fn undo(&mut self) {
        self.queue.push(Request::Undo);
    }

    pub(crate) fn redo(&mut self) {
        self.queue.push(Request::Redo);
    }

    /// Notes that the player is luring the fish on purpose, so that the world is autosaved.
    pub(crate) fn note_luring(&mut self) {
        self.queue.push(Request::NoteLuring);
    }

    /// Asks to go to a tick of the timeline. This replaces any such request that is waiting.
    pub(crate) fn seek(&mut self, tick: u64) {
        self.queue.retain(|request| !matches!(request, Request::Seek(_)));
        self.queue.push(Request::Seek(tick));
    }

    /// Whether a request to load another scene is waiting.
    pub(crate) fn is_loading(&self) -> bool {
        self.queue.iter().any(|request| matches!(request, Request::Edit(Edit::Load(_))))
    }

    /// Whether a request to change the settings is waiting.
    pub(crate) fn is_configuring(&self) -> bool {
        self.queue.iter().any(|request| matches!(request, Request::Edit(Edit::Configure(_))))
    }

    /// Calls a function at the end of the frame, after all waiting requests have been applied.
    pub(crate) fn follow_up(&mut self, follow_up: impl FnOnce(&mut World) + Send + Sync + 'static) {
        self.follow_ups.push(Box::new(follow_up));
    }
}

/// Applies the waiting requests, but lets a tick that is under way finish first, for up to
/// `MAX_WAIT`. An edit can restart a slow tick, so a steady stream of edits would stop the world.
pub(super) fn apply_unless_ticking(world: &mut World) {
    let now = world.resource::<Time<Real>>().elapsed();
    let is_ticking =
        world.resource::<NeighbourPass>().is_under_way() && !world.resource::<Playback>().is_paused;
    let mut requests = world.resource_mut::<Requests>();
    let must_wait = is_ticking
        && !requests.queue.is_empty()
        && now - *requests.waiting_since.get_or_insert(now) <= MAX_WAIT;
    if !must_wait {
        apply_requests(world);
    }
}

/// A follow-up may save or share the world, so it gets the present one and never a replay.
fn run_follow_ups(world: &mut World) {
    for follow_up in std::mem::take(&mut world.resource_mut::<Requests>().follow_ups) {
        replay::end_replay(world);
        apply_requests(world);
        follow_up(world);
        world.flush();
    }
}

/// Hands the waiting requests to the history at once.
pub(crate) fn apply_requests(world: &mut World) {
    if let Some(before) = world.resource::<History>().before_replay() {
        // A change of tool or view waits for the replay's end. Anything more ends it, and so does a pause.
        let can_wait = |it: &Request| matches!(it, Request::Edit(edit) if !edit.changes_state(&before.settings));
        if !world.resource::<Playback>().is_paused
            && world.resource::<Requests>().queue.iter().all(can_wait)
        {
            return;
        }
    }
    replay::end_replay(world);
    let mut requests = world.resource_mut::<Requests>();
    requests.waiting_since = None;
    let mut queue = std::mem::take(&mut requests.queue).into_iter().peekable();
    let timelines = world.resource::<History>().timelines;

    let scene = world.resource::<LoadedScene>().0.clone();
    let size = world.resource::<Settings>().size();
    let is_same_scene = |world: &World| scene.is_same_as(&world.resource::<LoadedScene>().0);
    let was_replaced = world.resource_scope(|world, mut history: Mut<History>| {
        let replacements = history.replacements;
        while let Some(request) = queue.next() {
            // An undo may have taken away a material or a species that the player had made.
            let has_all = entries(&world.resource::<LoadedScene>().0) >= entries(&scene);
            if (is_same_scene(world) && has_all) || suits_any_scene(&request, queue.peek()) {
                history.handle(world, request);
            }
        }
        history.replacements != replacements
    });
    if was_replaced {
        world.resource_mut::<Playback>().steps = 0;
        world.trigger(WorldReplaced {
            is_other_scene: !is_same_scene(world),
            is_other_size: size != world.resource::<Settings>().size(),
            is_rewind: timelines == world.resource::<History>().timelines,
        });
        world.flush();
    }
}

fn entries(scene: &Scene) -> usize {
    scene.materials.iter().count() + scene.species_table.iter().count()
}

/// Whether a request still makes sense once another scene has been loaded. Most edits do not, since
/// they name the materials and species of the scene that they were made for.
fn suits_any_scene(request: &Request, next: Option<&Request>) -> bool {
    match request {
        Request::Undo
        | Request::Redo
        | Request::Leave
        | Request::GoBack
        | Request::Edit(Edit::Load(_)) => true,
        Request::Checkpoint => matches!(next, Some(Request::Edit(Edit::Load(_)))),
        _ => false,
    }
}
