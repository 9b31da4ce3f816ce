//! Lets a paused window that nobody touches sleep.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::egui::Event;
use bevy_egui::{EguiInput, EguiPreUpdateSet};

use super::files::Recording;
use crate::ui::playback::Playback;
use crate::ui::storage::Storage;

/// Not part of `InterfacePlugin`, since it would put another app's own systems to sleep too.
pub(crate) fn plugin(app: &mut App) {
    let before_egui =
        drop_idle_event.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, before_egui).add_systems(Last, rest);
}

/// Time for fades, tooltips and the fish's turns to end.
const SETTLING: Duration = Duration::from_secs(2);
/// Until then frames come often enough for a late autosave or message.
const LIGHT_SLEEP: Duration = Duration::from_secs(10);
/// Fixed lengths, because Bevy draws a frame whenever the length changes.
const SHORT_WAIT: Duration = Duration::from_secs(1);
const LONG_WAIT: Duration = Duration::from_secs(30);

/// Input wakes it at once.
fn rest(
    mut input: MessageReader<WindowEvent>,
    playback: Res<Playback>,
    storage: Res<Storage>,
    recording: Option<Res<Recording>>,
    time: Res<Time<Real>>,
    mut pace: ResMut<WinitSettings>,
    mut last_busy: Local<Duration>,
    mut awake_pace: Local<Option<WinitSettings>>,
) {
    // Raw mouse motion comes from anywhere on the desktop.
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

/// `bevy_egui` reports the modifiers in every frame, and egui answers any event with another frame.
fn drop_idle_event(mut input: Single<&mut EguiInput>, mut last: Local<Vec<Event>>) {
    let events = &mut input.0.events;
    if matches!(events[..], [Event::ModifiersChanged(_)]) && *events == *last {
        events.clear();
    } else {
        last.clone_from(events);
    }
}
