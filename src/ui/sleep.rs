//! Saves power by drawing frames only rarely while the world is paused and there is no input.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::egui::Event;
use bevy_egui::{EguiInput, EguiPreUpdateSet};

use super::files::Recording;
use crate::ui::playback::Playback;
use crate::ui::storage::Storage;

/// This is not part of `InterfacePlugin`, since it would also slow the systems of an app that
/// embeds Shoal.
pub(crate) fn plugin(app: &mut App) {
    let before_egui =
        drop_idle_event.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, before_egui).add_systems(Last, sleep_when_idle);
}

/// How long the window stays awake when idle, so that fades, tooltips and the fish's turns end.
const SETTLING: Duration = Duration::from_secs(2);
/// For this long after the last activity, frames still come every `SHORT_WAIT`, so that a pending
/// autosave is written and a message expires.
const LIGHT_SLEEP: Duration = Duration::from_secs(10);
/// The time between frames while asleep, at first and after `LIGHT_SLEEP`. The waits are constants,
/// because Bevy draws a frame whenever the wait changes.
const SHORT_WAIT: Duration = Duration::from_secs(1);
const LONG_WAIT: Duration = Duration::from_secs(30);

/// Switches winit to low power once the window is idle, and back as soon as there is input.
fn sleep_when_idle(
    mut input: MessageReader<WindowEvent>,
    playback: Res<Playback>,
    storage: Res<Storage>,
    recording: Option<Res<Recording>>,
    time: Res<Time<Real>>,
    mut pace: ResMut<WinitSettings>,
    mut last_busy: Local<Duration>,
    mut awake_pace: Local<Option<WinitSettings>>,
) {
    // Raw mouse motion is ignored, since it is also reported while the pointer is elsewhere.
    let is_touched =
        input.read().filter(|it| !matches!(it, WindowEvent::MouseMotion(_))).count() > 0;
    if is_touched || !playback.is_idle() || storage.is_busy() || recording.is_some() {
        *last_busy = time.elapsed();
    }
    let idle = time.elapsed() - *last_busy;
    if idle > SETTLING {
        let wait = if idle > LIGHT_SLEEP { LONG_WAIT } else { SHORT_WAIT };
        let mode = UpdateMode::reactive_low_power(wait);
        let asleep = WinitSettings { focused_mode: mode, unfocused_mode: mode };
        awake_pace.get_or_insert(std::mem::replace(&mut pace, asleep));
    } else if let Some(awake) = awake_pace.take() {
        *pace = awake;
    }
}

/// Drops a repeated `ModifiersChanged` event. `bevy_egui` sends one in every frame, and egui asks
/// for another frame after any event, so the window would never sleep.
fn drop_idle_event(mut input: Single<&mut EguiInput>, mut last: Local<Vec<Event>>) {
    let events = &mut input.0.events;
    if matches!(events[..], [Event::ModifiersChanged(_)]) && *events == *last {
        events.clear();
    } else {
        last.clone_from(events);
    }
}
