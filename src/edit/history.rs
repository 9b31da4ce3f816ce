//! Undo, redo and rewind, all made of whole captured states.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::timeline::{self, Timeline};
use super::{Change, Edit, LeftWork, LoadedScene, Snapshot, Work, WorkId};
use crate::bodies::HeldGrab;
use crate::fluid::HeldStirrer;
use crate::sand::HeldBrush;
use crate::tick::Clock;

/// The most memory that the undo steps may take. The latest step is kept whatever its size.
const UNDO_BYTES: usize = if crate::IN_BROWSER { 128 << 20 } else { 320 << 20 };
const UNDO_STEPS: usize = 500;

/// What the player asks of the world or of its past.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every request is an edit")]
pub(crate) enum Request {
    /// Marks the start of something that one undo takes back.
    Checkpoint,
    /// Marks that another world is about to be opened, to which the steps of this one do not belong.
    Leave,
    /// Changes places with the world that was left last, and its steps.
    GoBack,
    Edit(Edit),
    Undo,
    Redo,
    /// Goes to a tick of the timeline.
    Seek(u64),
    /// Notes that the player has lured the fish on purpose, and not just by hovering over them.
    NoteLuring,
}

/// A world that an undo or a redo can go to.
#[derive(Clone)]
struct Step {
    snapshot: Snapshot,
    work: Work,
}

/// The steps of undo and redo of one world.
#[derive(Clone, Default)]
pub(crate) struct Steps {
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    /// The world that was open before this one, with its own steps but no world before it.
    previous: Option<Box<(Step, Steps)>>,
}

/// The world's past: the steps of undo and redo, and the timeline for rewinding.
#[derive(Resource, Default)]
pub(crate) struct History {
    pub steps: Steps,
    timeline: Timeline,
    /// While the player looks at the past, the world as it was before they went back.
    present: Option<Snapshot>,
    before_replay: Option<Snapshot>,
    /// Which of the player's worlds is on show.
    work: Work,
    last_work_id: u64,
    /// The changed worlds that others have replaced, until [`Self::take_left_work`] is called.
    left_work: Vec<LeftWork>,
    /// The last tick of the timeline in which the player drew something.
    last_drawn_at: Option<u64>,
    /// Counts the times that the world has been replaced as a whole.
    pub replacements: u64,
    /// Counts the replacements that began another timeline: all but the rewinds.
    pub timelines: u64,
    /// Counts the changes that the player has made. Opening a scene and rewinding do not count.
    pub changes: u64,
}

impl History {
    /// How many steps can be undone, and how many redone.
    pub(crate) fn steps(&self) -> [usize; 2] {
        [self.steps.undo.len(), self.steps.redo.len()]
    }

    pub(crate) fn has_previous_world(&self) -> bool {
        self.steps.previous.is_some()
    }

    /// Whether [`Self::start_replay`] would find anything to play before a tick.
    pub(crate) fn can_replay(&self, scene: &LoadedScene, now: u64) -> bool {
        self.timeline.first_with(scene).is_some_and(|first| first < now)
    }

    /// Goes back to a tick, or a little further, from where [`Self::replay_tick`] plays on. It stops short of
    /// a change of materials or species, since the panels go on showing today's.
    pub(crate) fn start_replay(&mut self, world: &mut World, tick: u64) {
        let Some(first) = self.timeline.first_with(world.resource()) else { return };
        let now = Snapshot::capture(world, None);
        self.present.get_or_insert_with(|| now.clone());
        self.before_replay = Some(now);
        self.timeline.start_replay(world, tick.max(first));
    }

    /// Runs the next tick of the timeline again, with the player's edits.
    pub(crate) fn replay_tick(&self, world: &mut World) {
        self.timeline.replay_tick(world);
    }

    /// The world as it was before the replay that is under way, if one is.
    pub(crate) fn before_replay(&self) -> Option<&Snapshot> {
        self.before_replay.as_ref()
    }

    pub(crate) fn end_replay(&mut self, world: &mut World) {
        if let Some(before) = self.before_replay.take() {
            before.restore(world);
            timeline::let_go(world);
        }
    }

    /// The ticks that can be gone back to.
    pub(crate) fn span(&self) -> Option<RangeInclusive<u64>> {
        self.timeline.span()
    }

    /// The latest state, if the world is showing an earlier one.
    pub(crate) fn present(&self) -> Option<&Snapshot> {
        self.present.as_ref()
    }

    /// Which of the player's worlds is on show, and what they have done to it.
    pub(crate) fn work(&self) -> Work {
        self.work
    }

    /// Says which work the world on show is, such as one that was put aside and has been resumed.
    pub(crate) fn set_work(&mut self, work: Work) {
        self.work = work;
    }

    /// The changed worlds that others have replaced since the last call, the earliest first.
    pub(crate) fn take_left_work(&mut self) -> Vec<LeftWork> {
        std::mem::take(&mut self.left_work)
    }

    /// Runs a tick as [`crate::tick::run_tick`] does, and records it in the timeline.
    pub(crate) fn run_tick(&mut self, world: &mut World, deadline: Option<Instant>) -> bool {
        self.give_up_future(world);
        let is_finished = self.timeline.run_tick(world, deadline);
        // A brush, a grab or a stirrer that is held down changes the world in each tick without any
        // edit, so those changes are counted here.
        if world.resource::<HeldBrush>().0.is_some() || world.resource::<HeldGrab>().0.is_some() {
            self.changes += 1;
            self.note(Change::Drawn, world);
        } else if world.resource::<HeldStirrer>().0.is_some() {
            self.changes += 1;
            self.note(Change::Influenced, world);
        }
        is_finished
    }

    pub(crate) fn handle(&mut self, world: &mut World, request: Request) {
        let only_looks = match &request {
            Request::Seek(_) | Request::NoteLuring => true,
            Request::Edit(edit) => !edit.changes_state(world.resource()),
            Request::Checkpoint
            | Request::Leave
            | Request::GoBack
            | Request::Undo
            | Request::Redo => false,
        };
        if !only_looks {
            self.give_up_future(world);
        }
        match request {
            Request::Checkpoint => {
                self.steps.redo.clear();
                let now = self.step_of(world);
                self.keep(now);
            }
            Request::Leave => drop(self.leave_steps(world)),
            Request::GoBack if self.has_previous_world() => {
                let (now, Some(previous)) = self.leave_steps(world) else { return };
                let (step, steps) = *previous;
                self.go_to(world, &step, now);
                self.steps = Steps { previous: self.steps.previous.take(), ..steps };
            }
            Request::GoBack => {}
            Request::Edit(edit) => {
                self.changes += u64::from(!only_looks && !matches!(edit, Edit::Load(_)));
                let change = edit.change(world);
                if edit.discards_world(world) {
                    if self.work.change > Change::None {
                        let snapshot = self.step_of(world).snapshot;
                        self.leave_work(snapshot);
                    }
                    self.start_new_work();
                }
                if edit.replaces_world() {
                    edit.apply(world);
                    self.start_new_timeline();
                } else {
                    self.timeline.apply(world, edit);
                }
                self.note(change, world);
            }
            Request::Undo => {
                let Some(past) = self.steps.undo.pop_back() else { return };
                let snapshot = Snapshot::capture(world, Some(&past.snapshot));
                self.steps.redo.push(Step { snapshot: snapshot.clone(), work: self.work });
                self.go_to(world, &past, snapshot);
            }
            Request::Redo => {
                let Some(future) = self.steps.redo.pop() else { return };
                let now = self.step_of(world);
                self.go_to(world, &future, now.snapshot.clone());
                self.steps.undo.push_back(now);
            }
            Request::Seek(tick) => {
                self.present.get_or_insert_with(|| Snapshot::capture(world, None));
                self.timeline.seek(world, tick);
                self.replacements += 1;
            }
            Request::NoteLuring => {
                self.changes += 1;
                self.note(Change::Influenced, world);
            }
        }
    }

    fn note(&mut self, change: Change, world: &World) {
        self.work.change = self.work.change.max(change);
        if change == Change::Drawn {
            self.last_drawn_at = Some(world.resource::<Clock>().tick);
        }
    }

    fn step_of(&self, world: &mut World) -> Step {
        let earlier = self.steps.undo.back().map(|step| &step.snapshot);
        Step { snapshot: Snapshot::capture(world, earlier), work: self.work }
    }

    /// Makes the world on show the previous one. Returns it, and the one that had been the previous.
    fn leave_steps(&mut self, world: &mut World) -> (Snapshot, Option<Box<(Step, Steps)>>) {
        let now = self.step_of(world);
        let mut steps = std::mem::take(&mut self.steps);
        let earlier = steps.previous.take();
        self.steps.previous = Some(Box::new((now.clone(), steps)));
        (now.snapshot, earlier)
    }

    fn leave_work(&mut self, snapshot: Snapshot) {
        if self.work.change > Change::None {
            self.left_work.push(LeftWork { work: self.work, snapshot });
        }
    }

    fn start_new_work(&mut self) {
        self.last_work_id += 1;
        self.work = Work { id: WorkId(self.last_work_id), change: Change::None };
        self.last_drawn_at = None;
    }

    /// Drops the ticks after the present one, when the player plays on from a rewound tick. One
    /// undo brings them back.
    fn give_up_future(&mut self, world: &World) {
        let tick = world.resource::<Clock>().tick;
        let is_back = self.span().is_some_and(|span| tick < *span.end());
        let Some(present) = self.present.take().filter(|_| is_back) else { return };
        self.keep(Step { snapshot: present.clone(), work: self.work });
        // If the player drew something in the dropped ticks, the world with that drawing is kept as
        // a separate one.
        if self.last_drawn_at > Some(tick) {
            self.leave_work(present);
            self.start_new_work();
        }
    }

    fn keep(&mut self, step: Step) {
        let Steps { undo, previous, .. } = &mut self.steps;
        undo.push_back(step);
        // The previous world's steps share the limits, and are the first to go.
        let mut none = VecDeque::new();
        let older = previous.as_mut().map_or(&mut none, |previous| &mut previous.1.undo);
        while older.len() + undo.len() > 1 {
            let bytes: usize =
                older.iter().chain(&*undo).map(|step| step.snapshot.state.bytes()).sum();
            if older.len() + undo.len() <= UNDO_STEPS && bytes <= UNDO_BYTES {
                break;
            }
            older.pop_front().or_else(|| undo.pop_front());
        }
    }

    /// Restores a step for an undo or a redo. `from` is the world as it was just before.
    fn go_to(&mut self, world: &mut World, step: &Step, from: Snapshot) {
        if step.work.id != self.work.id {
            self.leave_work(from);
            self.work = step.work;
        }
        step.snapshot.restore(world);
        self.changes += 1;
        self.start_new_timeline();
    }

    fn start_new_timeline(&mut self) {
        self.timeline = Timeline::default();
        self.last_drawn_at = None;
        self.timelines += 1;
        self.replacements += 1;
    }
}
