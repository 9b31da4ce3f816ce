//! Plays the sound of what is in sight, where the program has a [`Speaker`].

#[cfg(not(target_family = "wasm"))]
pub(crate) mod desktop;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use bevy::prelude::*;

use super::input::Action;
use super::playback::{Playback, Replayed, Ticked};
use super::shell::Appearance;
use super::storage;
use crate::sound::{Ear, Impression, Mixer};
use crate::view::WorldView;

/// At a high speed, the ticks of a frame beyond this many are not listened to.
const TICKS_HEARD: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Listener>()
        .add_observer(|_: On<Ticked>, mut commands: Commands| commands.queue(listen))
        .add_observer(|_: On<Replayed>, mut commands: Commands| commands.queue(listen))
        .add_observer(|action: On<Action>, mut appearance: ResMut<Appearance>| {
            appearance.is_muted ^= *action == Action::Mute;
        })
        .add_systems(Last, end_frame);
}

/// The mixer, shared with whatever takes its samples to a sound device.
#[derive(Resource, Clone, Default)]
pub(crate) struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    is_connected: Arc<AtomicBool>,
}

impl Speaker {
    pub(crate) fn mixer(&self) -> MutexGuard<'_, Mixer> {
        storage::lock(&self.mixer)
    }

    /// Whether there is a sound device. Without one, nothing is listened to and no button is shown.
    pub(crate) fn is_connected(&self) -> bool {
        self.is_connected.load(Relaxed)
    }

    pub(crate) fn connect(&self) {
        self.is_connected.store(true, Relaxed);
    }
}

#[derive(Resource, Default)]
struct Listener {
    ear: Ear,
    ticks_in_frame: u32,
}

/// Whether anybody would hear the world. A recording of the past has its sound even while the player has none.
pub(crate) fn is_heard(world: &World) -> bool {
    let playback = world.resource::<Playback>();
    let is_wanted = world.resource::<Appearance>().loudness() > 0.0 || playback.is_replaying();
    is_wanted && !playback.is_paused
}

fn listen(world: &mut World) {
    let speaker = world.get_resource::<Speaker>().filter(|it| it.is_connected() && is_heard(world));
    let Some(speaker) = speaker.cloned() else { return };
    world.resource_scope(|world, mut listener: Mut<Listener>| {
        listener.ticks_in_frame += 1;
        if listener.ticks_in_frame <= TICKS_HEARD {
            Ear::open(world);
            let sight = world.resource::<WorldView>().cells;
            let impression = listener.ear.listen(world, sight);
            speaker.mixer().hear(&impression);
        }
    });
}

fn end_frame(speaker: If<Res<Speaker>>, playback: Res<Playback>, mut listener: ResMut<Listener>) {
    listener.ticks_in_frame = 0;
    if playback.is_paused {
        speaker.mixer().hear(&Impression::default());
    }
}
