//! Undo, redo and rewind, all made of whole captured states.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;

use super::timeline::Timeline;
use super::{Edit, Origin};
use crate::scene::Scene;

/// Undo and redo together keep at most this much, but always one step.
const UNDO_BYTES: usize = 320 << 20;
const UNDO_STEPS: usize = 500;

/// A world as it was between two ticks.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    origin: Arc<Scene>,
    pub scene: Arc<Scene>,
}

impl Moment {
    /// It shares memory with an `earlier` one.
    pub(crate) fn of(world: &mut World, earlier: Option<&Self>) -> Self {
        let origin = world.resource::<Origin>().0.clone();
        Self { scene: origin.capture(world, earlier.map(|earlier| &*earlier.scene)).into(), origin }
    }

    pub(super) fn restore(&self, world: &mut World) {
        world.insert_resource(Origin(self.origin.clone()));
        self.scene.spawn(world);
    }

    pub(super) fn bytes(&self) -> usize {
        self.scene.state.as_ref().map_or(0, |state| state.bytes())
    }
}

/// What the player asks of the world or of its past.
#[derive(Clone, Debug)]
pub(crate) enum Request {
    /// Marks the start of something that one undo takes back.
    Checkpoint,
    Edit(Edit),
    Undo,
    Redo,
    /// Goes to a tick of the timeline.
    Seek(u64),
}

/// The world's past.
#[derive(Resource, Default)]
pub(crate) struct History {
    undo: VecDeque<Moment>,
    redo: Vec<Moment>,
    pub timeline: Timeline,
    /// Counts the times that the world has been replaced as a whole.
    pub replacements: u64,
    /// Counts the changes that the player has made.
    pub changes: u64,
}

impl History {
    /// How many steps can be undone, and how many redone.
    pub(crate) fn steps(&self) -> [usize; 2] {
        [self.undo.len(), self.redo.len()]
    }

    pub(crate) fn handle(&mut self, world: &mut World, request: Request) {
        self.changes +=
            u64::from(!matches!(&request, Request::Edit(edit) if !edit.changes_state(world)));
        match request {
            Request::Checkpoint => {
                self.redo.clear();
                self.undo.push_back(Moment::of(world, self.undo.back()));
                while self.undo.len() > 1
                    && (self.undo.len() > UNDO_STEPS
                        || self.undo.iter().map(Moment::bytes).sum::<usize>() > UNDO_BYTES)
                {
                    self.undo.pop_front();
                }
            }
            Request::Edit(edit) if edit.replaces_world() => {
                edit.apply(world);
                self.start_afresh();
            }
            Request::Edit(edit) => self.timeline.apply(world, edit),
            Request::Undo => {
                let Some(past) = self.undo.pop_back() else { return };
                self.redo.push(Moment::of(world, Some(&past)));
                past.restore(world);
                self.start_afresh();
            }
            Request::Redo => {
                let Some(future) = self.redo.pop() else { return };
                self.undo.push_back(Moment::of(world, self.undo.back()));
                future.restore(world);
                self.start_afresh();
            }
            Request::Seek(tick) => {
                self.timeline.seek(world, tick);
                self.replacements += 1;
            }
        }
    }

    fn start_afresh(&mut self) {
        self.timeline = Timeline::default();
        self.replacements += 1;
    }
}
