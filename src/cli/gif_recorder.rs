//! Records the frames of `shoal run --gif`.

use std::io::{self, Write};

use bevy::prelude::World;

use crate::view::Animation;
use crate::view::look::{Look, Painter};

const MAX_FRAMES: u64 = 300;
const FRAMES_PER_SECOND: f32 = 20.0;

/// Records a run as a GIF. A short run plays at its own pace, and a long one as a time-lapse.
pub(super) struct GifRecorder {
    /// The frames so far, or the first error. The error is reported at the end, so that the run
    /// still finishes.
    animation: io::Result<Animation>,
    painter: Painter,
    look: Look,
    ticks_per_frame: u64,
    seconds_per_frame: f32,
}

impl GifRecorder {
    pub(super) fn new(ticks: u64, ticks_per_second: f32, is_lit: bool) -> Self {
        let real_time_ticks = (ticks_per_second / FRAMES_PER_SECOND).round().max(1.0);
        let ticks_per_frame = (real_time_ticks as u64).max(ticks.div_ceil(MAX_FRAMES));
        Self {
            animation: Ok(Animation::default()),
            painter: Painter::default(),
            look: if is_lit {
                Look::Lit { longest_side: Animation::LONGEST_SIDE }
            } else {
                Look::Flat
            },
            ticks_per_frame,
            seconds_per_frame: real_time_ticks / ticks_per_second,
        }
    }

    /// Adds a frame if one is due. `tick` counts from the start of the run.
    pub(super) fn record(&mut self, tick: u64, world: &World) {
        let Ok(animation) = &mut self.animation else { return };
        if !tick.is_multiple_of(self.ticks_per_frame) {
            return;
        }
        let picture = self.painter.as_viewed(world, self.look);
        if let Err(error) = animation.add(&picture, self.seconds_per_frame) {
            self.animation = Err(error);
        }
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        self.animation?.finish(out)
    }
}
