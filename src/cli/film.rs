//! Chooses the frames of `shoal run --gif`.

use std::io::{self, Write};

use bevy::prelude::World;

use crate::export::{self, Animation};

const MOST_FRAMES: u64 = 300;
const FRAMES_PER_SECOND: f32 = 20.0;

/// A short run plays at its own pace, and a long one as a time-lapse.
pub(super) struct Film {
    /// The first failure is kept for the end, so that it does not cost the run.
    animation: io::Result<Animation>,
    ticks_apart: u64,
    seconds_each: f32,
}

impl Film {
    pub(super) fn new(ticks: u64, ticks_per_second: f32) -> Self {
        let at_pace = (ticks_per_second / FRAMES_PER_SECOND).round().max(1.0);
        let ticks_apart = (at_pace as u64).max(ticks.div_ceil(MOST_FRAMES));
        Self {
            animation: Ok(Animation::default()),
            ticks_apart,
            seconds_each: at_pace / ticks_per_second,
        }
    }

    /// `tick` counts from the start of the run.
    pub(super) fn shoot(&mut self, tick: u64, world: &World) {
        if let Ok(animation) = &mut self.animation
            && tick.is_multiple_of(self.ticks_apart)
            && let Err(error) = animation.add(&export::picture(world), self.seconds_each)
        {
            self.animation = Err(error);
        }
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        self.animation?.finish(out)
    }
}
