//! Rewinding. Only a few states are kept: any tick between them is replayed, edits and all.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::{Edit, LoadedScene, Snapshot};
use crate::bodies::HeldGrab;
use crate::flock::{HeldLure, KeptComponents};
use crate::fluid::HeldStirrer;
use crate::sand::HeldBrush;
use crate::scene::Settings;
use crate::tick::{self, Clock};

/// How far back a world can be rewound, and the time between two keyframes, in simulated seconds.
const SECONDS_KEPT: f32 = 40.0;
const SECONDS_APART: f32 = 0.5;
/// The most memory that the keyframes may take. A world too large for it is rewound less far.
const MAX_BYTES: usize = if crate::IN_BROWSER { 96 << 20 } else { 192 << 20 };

/// A stored state, and the edits that followed it. Each edit has the tick after which it was made.
struct Keyframe {
    tick: u64,
    snapshot: Snapshot,
    edits: Vec<(u64, Edit)>,
}

/// The recent past of one unbroken run.
#[derive(Default)]
pub(super) struct Timeline {
    keyframes: VecDeque<Keyframe>,
    /// The latest tick that has been reached.
    head: u64,
    /// Whether the world has been rewound, so that the later ticks must be dropped before it goes
    /// on.
    is_rewound: bool,
}

impl Timeline {
    /// The ticks that can be gone to.
    pub(super) fn span(&self) -> Option<RangeInclusive<u64>> {
        self.keyframes.front().map(|first| first.tick..=self.head)
    }

    /// Runs a tick as [`tick::run_tick`] does, and records it.
    pub(super) fn run_tick(&mut self, world: &mut World, deadline: Option<Instant>) -> bool {
        self.cut_at_present(world);
        let finished = tick::run_tick(world, deadline);
        self.head = world.resource::<Clock>().tick;
        let pace = world.resource::<Settings>().world.ticks_per_second;
        if finished
            && self
                .keyframes
                .back()
                .is_some_and(|last| (self.head - last.tick) as f32 >= SECONDS_APART * pace)
        {
            self.keep(world);
            let is_old =
                |keyframe: &Keyframe| (self.head - keyframe.tick) as f32 >= SECONDS_KEPT * pace;
            let bytes = |keyframes: &VecDeque<Keyframe>| {
                keyframes.iter().map(|keyframe| keyframe.snapshot.state.bytes()).sum::<usize>()
            };
            while self
                .keyframes
                .get(1)
                .is_some_and(|second| is_old(second) || bytes(&self.keyframes) > MAX_BYTES)
            {
                self.keyframes.pop_front();
            }
        }
        finished
    }

    /// Makes an edit and records it. In a rewound world, an edit that changes no state (such as a
    /// change of view) is not recorded, and leaves the later ticks in place.
    pub(super) fn apply(&mut self, world: &mut World, edit: Edit) {
        if !self.is_rewound || edit.changes_state(world.resource()) {
            self.cut_at_present(world);
            self.record(edit.clone());
        }
        edit.apply(world);
    }

    /// The last keyframe that is not after a tick, or else the first of all.
    fn keyframe_before(&self, tick: u64) -> Option<&Keyframe> {
        self.keyframes.iter().rfind(|keyframe| keyframe.tick <= tick).or(self.keyframes.front())
    }

    /// The tick of the first keyframe that has a scene's own materials and species.
    pub(super) fn first_with(&self, scene: &LoadedScene) -> Option<u64> {
        self.keyframes
            .iter()
            .find(|it| Arc::ptr_eq(&it.snapshot.loaded, &scene.0))
            .map(|it| it.tick)
    }

    /// Restores the keyframe before a tick, with whatever the player was holding down then.
    pub(super) fn start_replay(&mut self, world: &mut World, tick: u64) {
        let Some(keyframe) = self.keyframe_before(tick) else { return };
        keyframe.snapshot.restore(world);
        self.replay(world, |_| {});
        self.is_rewound = true;
    }

    pub(super) fn replay_tick(&self, world: &mut World) {
        self.replay(world, |world| _ = tick::run_tick(world, None));
    }

    /// Does some work, and then makes the edits that followed the tick at which that leaves the world.
    fn replay(&self, world: &mut World, work: fn(&mut World)) {
        world.resource_mut::<KeptComponents>().is_replaying = true;
        work(world);
        let now = world.resource::<Clock>().tick;
        let edits = self.keyframe_before(now).into_iter().flat_map(|keyframe| &keyframe.edits);
        edits.filter(|(after, _)| *after == now).for_each(|(_, edit)| edit.clone().apply(world));
        world.resource_mut::<KeptComponents>().is_replaying = false;
    }

    pub(super) fn seek(&mut self, world: &mut World, tick: u64) {
        let tick = tick.min(self.head);
        let Some(first) = self.keyframe_before(tick).map(|keyframe| keyframe.tick) else { return };
        self.start_replay(world, tick);
        (first..tick).for_each(|_| self.replay_tick(world));
        let_go(world);
    }

    /// Makes the present the end of the timeline.
    fn cut_at_present(&mut self, world: &mut World) {
        self.head = world.resource::<Clock>().tick;
        if std::mem::take(&mut self.is_rewound) {
            self.keyframes.retain(|keyframe| keyframe.tick <= self.head);
            self.keyframes
                .back_mut()
                .into_iter()
                .for_each(|last| last.edits.retain(|(after, _)| *after <= self.head));
            // The size of the cursor may have changed while the player only looked.
            self.record(Edit::Configure(*world.resource()));
            self.record_holds(world);
        }
        if self.keyframes.is_empty() {
            self.keep(world);
        }
    }

    fn keep(&mut self, world: &mut World) {
        let snapshot = Snapshot::capture(world, self.keyframes.back().map(|last| &last.snapshot));
        self.keyframes.push_back(Keyframe { tick: self.head, snapshot, edits: Vec::new() });
        self.record_holds(world);
    }

    fn record_holds(&mut self, world: &World) {
        self.record(Edit::HoldBrush(world.resource::<HeldBrush>().0));
        self.record(Edit::HoldLure(world.resource::<HeldLure>().0));
        self.record(Edit::HoldStirrer(world.resource::<HeldStirrer>().0));
        self.record(Edit::HoldGrab(world.resource::<HeldGrab>().0));
    }

    fn record(&mut self, edit: Edit) {
        if let Some(last) = self.keyframes.back_mut() {
            last.edits.push((self.head, edit));
        }
    }
}

/// Releases the brush or the cursor that a replay held, since the player is no longer holding them.
pub(super) fn let_go(world: &mut World) {
    Edit::HoldBrush(None).apply(world);
    Edit::HoldLure(None).apply(world);
    Edit::HoldStirrer(None).apply(world);
    Edit::HoldGrab(None).apply(world);
}
