//! Plays a recording of fish back: after each tick they are put where the next frame has them.

use std::sync::Arc;

use bevy::prelude::*;

use super::population::place_fish;
use super::{FishState, NextFishId, Region};
use crate::tick::{Clock, Phase, Tick};

pub(super) fn plugin(app: &mut App) {
    let show = |mut commands: Commands| commands.queue(Replay::show_frame);
    let is_playing = |replay: Res<Replay>| replay.0.is_some();
    app.init_resource::<Replay>().add_systems(Tick, show.run_if(is_playing).in_set(Phase::Replay));
}

/// The tracks of some fish, frame by frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recording {
    /// The fish of all frames, sorted by frame and then by id. A fish that was seen only once has a
    /// velocity of NaN.
    pub fish: Vec<FishState>,
    /// Each frame's number, and the index in `fish` after its last fish. There is at least one
    /// frame.
    pub frames: Vec<(u64, usize)>,
    /// One more than the highest id of any fish.
    pub ids: u32,
    /// The position that a replay shows at the world's corner. The positions themselves stay as
    /// they were read, so that the Lab measures a replay exactly as `shoal measure` does.
    pub origin: Vec2,
    /// Whether the tracks name the fish's species, so that the measures can count each.
    pub has_species: bool,
    /// Two fish that are closer than this belong to one group, when groups are measured.
    pub group_radius: f32,
}

impl Recording {
    /// The number and the fish of the frame at an index.
    pub(crate) fn frame(&self, index: usize) -> (u64, &[FishState]) {
        let start = index.checked_sub(1).map_or(0, |before| self.frames[before].1);
        let (number, end) = self.frames[index];
        (number, &self.fish[start..end])
    }

    /// The frame that a tick shows. After the last comes the first again.
    pub(crate) fn frame_at(&self, tick: u64) -> (u64, &[FishState]) {
        self.frame((tick % self.frames.len() as u64) as usize)
    }
}

/// The recording that the world plays, if any, and the region that its positions are measured in.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Replay(pub Option<(Arc<Recording>, Region)>);

impl Replay {
    /// Puts the fish where the present tick's frame has them.
    pub(crate) fn show_frame(world: &mut World) {
        let Some((recording, measured_in)) = world.resource::<Self>().0.clone() else { return };
        let (_, fish) = recording.frame_at(world.resource::<Clock>().tick);
        let region = *world.resource::<Region>();
        let in_region = |fish: &FishState| {
            let position = region.place_from(fish.position - recording.origin, &measured_in)?;
            // The world is drawn and saved, and cannot hold a NaN, so a fish whose velocity is
            // unknown is put at rest.
            let velocity = if fish.velocity.is_nan() { Vec2::ZERO } else { fish.velocity };
            Some(FishState { position, velocity, ..*fish })
        };
        place_fish(world, fish.iter().filter_map(in_region));
        world.insert_resource(NextFishId(recording.ids));
    }
}
