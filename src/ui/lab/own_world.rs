//! The player's own world, which is set aside during a lesson and restored afterwards.

use std::sync::Arc;

use bevy::prelude::*;

use crate::edit::{Edit, History, Snapshot, Steps, Work};
use crate::ui::canvas::Camera;
use crate::ui::playback::{self, Playback, Requests};
use crate::ui::session::{Baseline, PlayerSettings};
use crate::ui::tools::Palette;

#[derive(Clone)]
pub(super) struct OwnWorld {
    snapshot: Arc<Snapshot>,
    work: Work,
    steps: Steps,
    has_unsaved_changes: bool,
    playback: Playback,
    camera: Camera,
    palette: Palette,
}

impl OwnWorld {
    pub(super) fn put_aside(world: &mut World) -> Self {
        playback::end_replay(world);
        playback::apply_requests(world);
        // If the world is rewound, its latest state is kept, since the rewound one may lack what
        // was drawn later.
        let present = world.resource::<History>().present().cloned();
        let snapshot = present.unwrap_or_else(|| Snapshot::capture(world, None)).into();
        let baseline = world.resource::<Baseline>();
        Self {
            snapshot,
            work: world.resource::<History>().work(),
            steps: world.resource::<History>().steps.clone(),
            has_unsaved_changes: baseline.has_unsaved_changes(world.resource::<History>()),
            playback: *world.resource(),
            camera: *world.resource(),
            palette: *world.resource(),
        }
    }

    pub(super) fn bring_back(self, world: &mut World) {
        let tools = self.snapshot.settings.tools;
        world.resource_mut::<Requests>().amend(Edit::Resume(self.snapshot));
        // The world is restored first, because loading another scene resets the resources below.
        playback::apply_requests(world);
        world.resource_mut::<History>().set_work(self.work);
        world.resource_mut::<History>().steps = self.steps;
        world.resource_mut::<PlayerSettings>().tools = tools;
        world.insert_resource(self.playback);
        world.insert_resource(self.camera);
        world.insert_resource(self.palette);
        if !self.has_unsaved_changes {
            Baseline::mark_unchanged(world);
        }
    }
}
