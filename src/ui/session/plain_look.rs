//! Chooses the plain look: when the player asks for it, and when drawing is slow.

use bevy::prelude::*;

use super::PlayerSettings;
use crate::ui::files::Recording;
use crate::ui::input::Action;
use crate::ui::playback::{Playback, Statistics};
use crate::ui::shell::{Appearance, Notices};
use crate::view::WorldView;

/// A frame that takes longer than this, without its ticks, is slow.
const SLOW_FRAME_MS: f32 = 50.0;
/// The plain look is chosen once slow frames outweigh fast ones by this many seconds. That is
/// longer than shaders take to compile, so the slow start does not count.
const MAX_SLOW_SECONDS: f32 = 4.0;
/// The most seconds that one frame counts for, so that a stall or a hidden tab does not decide.
const LONGEST_FRAME: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SlowFrames>().add_systems(Update, watch_frames).add_observer(toggle);
}

#[derive(Resource, Default)]
struct SlowFrames {
    seconds: f32,
    /// Whether the player has chosen a look in this session. Slow frames then change nothing.
    is_overruled: bool,
}

fn watch_frames(
    mut slow: ResMut<SlowFrames>,
    mut appearance: ResMut<Appearance>,
    mut notices: ResMut<Notices>,
    settings: Res<PlayerSettings>,
    world_view: Res<WorldView>,
    playback: Res<Playback>,
    statistics: Res<Statistics>,
    recording: Option<Res<Recording>>,
    time: Res<Time<Real>>,
) {
    // Recording slows the frames, and a film should not change its look halfway.
    if recording.is_some() || playback.is_replaying() {
        return;
    }
    // A paused window draws few frames on purpose, so it is not judged.
    if slow.is_overruled || playback.is_paused || !world_view.is_lit(&settings) {
        return;
    }
    let seconds = time.delta_secs().min(LONGEST_FRAME);
    let is_slow = statistics.ms_besides_ticks > SLOW_FRAME_MS;
    slow.seconds = (slow.seconds + if is_slow { seconds } else { -seconds }).max(0.0);
    if slow.seconds > MAX_SLOW_SECONDS {
        appearance.is_plain_for_speed = true;
        notices.tell("news-plain");
    }
}

fn toggle(
    action: On<Action>,
    mut slow: ResMut<SlowFrames>,
    mut appearance: ResMut<Appearance>,
    mut settings: ResMut<PlayerSettings>,
) {
    if *action == Action::TogglePlainLook {
        appearance.prefers_plain = !appearance.is_plain() && !settings.view.plain;
        appearance.is_plain_for_speed = false;
        settings.view.plain = false;
        slow.is_overruled = true;
    }
}
