//! Captures screenshots and GIFs of the world as the window shows it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::browse::{Browse, FileChosen, FilePurpose};
use super::encoder::Encoder;
use super::jobs::{cannot_write, say_saved};
use super::past;
use crate::scene::Settings;
use crate::text::{Phrase, phrase};
use crate::tick::Clock;
use crate::ui::canvas::CanvasState;
use crate::ui::input::Action;
use crate::ui::playback::{self, ApplyRequests, Playback};
use crate::ui::shell::{Notices, report};
use crate::ui::storage::{self, Files, Queue, Storage};
use crate::view::WorldView;

const MAX_GIF_SECONDS: f32 = 10.0;
const SECONDS_PER_FRAME: f32 = 0.05;
/// How many frames to wait before the first capture, so that the dialog and the captions are gone.
const SETTLING_FRAMES: u32 = 4;
/// How long to wait for a capture that the GPU may never deliver.
const MAX_WAIT_SECONDS: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(on_action)
        .add_observer(on_file_chosen)
        .add_systems(Last, (record, hide_captions).chain().after(ApplyRequests));
}

/// The screenshot or GIF that is under way. If it is dropped, what it has captured is saved.
#[derive(Resource)]
pub(crate) struct Recording {
    storage: Storage,
    output: Arc<Output>,
    purpose: FilePurpose,
    /// In a GIF of the past, the tick of the latest capture.
    last_tick: Option<u64>,
    phase: Phase,
    age_in_frames: u32,
    /// How many captures have been requested from the GPU.
    requested: u32,
    received: u32,
    seconds: f32,
    since_capture: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Capturing,
    /// The last captures have yet to come from the GPU.
    Waiting,
    Writing,
}

/// The state that a recording shares with its background jobs.
struct Output {
    path: PathBuf,
    encoder: Mutex<Encoder>,
    encoded: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Recording {
    fn new(storage: Storage, path: PathBuf, purpose: FilePurpose) -> Self {
        let is_still = purpose == FilePurpose::Screenshot;
        let encoder =
            Mutex::new(if is_still { Encoder::Png(None) } else { Encoder::Gif(default()) });
        Self {
            storage,
            output: Arc::new(Output { path, encoder, encoded: default(), is_cancelled: default() }),
            purpose,
            last_tick: None,
            phase: Phase::Capturing,
            age_in_frames: 0,
            requested: 0,
            received: 0,
            seconds: 0.0,
            since_capture: SECONDS_PER_FRAME,
        }
    }

    pub(crate) fn is_capturing(&self) -> bool {
        self.phase == Phase::Capturing
    }

    /// A text that says what the recording is doing, and its progress from 0 to 1.
    pub(crate) fn progress(&self) -> (Phrase, f32) {
        if self.is_capturing() && self.purpose != FilePurpose::Screenshot {
            return (
                phrase("status-recording").with("seconds", format!("{:.1}", self.seconds)),
                self.seconds / MAX_GIF_SECONDS,
            );
        }
        (
            "status-saving".into(),
            self.output.encoded.load(Relaxed) as f32 / self.requested.max(1) as f32,
        )
    }

    /// Stops capturing. The file is written once the last captures have arrived.
    pub(crate) fn stop(&mut self) {
        if self.is_capturing() {
            self.phase = Phase::Waiting;
        }
    }

    pub(crate) fn cancel(&mut self) {
        self.output.is_cancelled.store(true, Relaxed);
        self.write();
    }

    fn encode(&mut self, window: Image, area: URect, seconds: f32) {
        self.received += 1;
        let output = self.output.clone();
        let encode = move |_: &dyn Files| {
            if !output.is_cancelled.load(Relaxed) {
                storage::lock(&output.encoder).add(&window, area, seconds);
                output.encoded.fetch_add(1, Relaxed);
            }
        };
        self.storage.spawn(Queue::Record, encode, |(), _| {});
    }

    fn write(&mut self) {
        if std::mem::replace(&mut self.phase, Phase::Writing) == Phase::Writing {
            return;
        }
        let output = self.output.clone();
        let write = move |files: &dyn Files| {
            let Output { path, encoder, is_cancelled, .. } = &*output;
            if is_cancelled.load(Relaxed) {
                return Ok(None);
            }
            match files.write(path, &mut |out| storage::lock(encoder).finish(out)) {
                Ok(()) => Ok(Some(path.clone())),
                Err(error) => Err(cannot_write(path, &error)),
            }
        };
        self.storage.spawn(Queue::Record, write, |written, world| {
            world.remove_resource::<Recording>();
            match report("failure-export", written, world) {
                Some(Some(path)) => say_saved(&path, world),
                Some(None) => world.resource_mut::<Notices>().tell("news-cancelled"),
                None => {}
            }
        });
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        if self.received > 0 {
            self.write();
        }
    }
}

fn on_action(action: On<Action>, recording: Option<ResMut<Recording>>, mut commands: Commands) {
    match (*action, recording) {
        (Action::RecordGif, Some(mut recording)) if recording.is_capturing() => recording.stop(),
        (Action::RecordGif, _) => commands.trigger(Browse(FilePurpose::Gif)),
        (Action::Screenshot, _) => commands.trigger(Browse(FilePurpose::Screenshot)),
        _ => {}
    }
}

/// Starts a recording. It first checks that the file can be written, so that nothing is recorded in
/// vain.
fn on_file_chosen(chosen: On<FileChosen>, storage: Res<Storage>) {
    let purpose = chosen.purpose;
    if !matches!(purpose, FilePurpose::Screenshot | FilePurpose::Gif | FilePurpose::GifOfPast) {
        return;
    }
    let path = chosen.path.clone();
    let check = move |files: &dyn Files| match files.check_writable(&path) {
        Ok(()) => Ok(path),
        Err(error) => Err(cannot_write(&path, &error)),
    };
    storage.spawn(Queue::Read, check, move |checked, world| {
        let Some(path) = report("failure-export", checked, world) else { return };
        if world.contains_resource::<Recording>() {
            return world.resource_mut::<Notices>().tell("news-busy");
        }
        world.insert_resource(Recording::new(world.resource::<Storage>().clone(), path, purpose));
    });
}

fn record(
    If(mut recording): If<ResMut<Recording>>,
    world_view: Res<WorldView>,
    time: Res<Time<Real>>,
    clock: Res<Clock>,
    settings: Res<Settings>,
    mut playback: ResMut<Playback>,
    mut commands: Commands,
) {
    let is_of_past = recording.purpose == FilePurpose::GifOfPast;
    recording.age_in_frames += 1;
    if is_of_past && recording.age_in_frames == SETTLING_FRAMES && recording.is_capturing() {
        commands.queue(past::replay_for_gif);
    }
    if recording.age_in_frames <= SETTLING_FRAMES {
        return;
    }
    if is_of_past && recording.is_capturing() != playback.is_replaying() {
        recording.stop();
        commands.queue(playback::end_replay);
    }
    recording.since_capture += time.delta_secs();
    if !recording.is_capturing() {
        if recording.received == recording.requested || recording.since_capture > MAX_WAIT_SECONDS {
            recording.write();
        }
        return;
    }
    if recording.since_capture < SECONDS_PER_FRAME * 0.9 || recording.last_tick == Some(clock.tick)
    {
        return;
    }
    let mut seconds = std::mem::take(&mut recording.since_capture);
    if is_of_past {
        // The GIF has the world's own pace, however slowly this machine replays it.
        let ticks = recording
            .last_tick
            .replace(clock.tick)
            .map_or(0, |last| clock.tick.saturating_sub(last));
        seconds = (ticks as f32 / settings.world.ticks_per_second).max(0.02);
    }
    let area = world_view.rect.as_urect();
    let output = recording.output.clone();
    let receive = move |mut shot: On<ScreenshotCaptured>, mut recording: If<ResMut<Recording>>| {
        // A capture for a cancelled recording may arrive during the next one.
        if Arc::ptr_eq(&output, &recording.output) {
            recording.encode(std::mem::take(&mut shot.image), area, seconds);
        }
    };
    commands.spawn(Screenshot::primary_window()).observe(receive);
    // A GIF of a paused world would not move. The world is unpaused only after the first capture,
    // so that the first frame shows a drawing as the player left it.
    if recording.purpose == FilePurpose::Gif && recording.requested == 0 {
        playback.is_paused = false;
    }
    recording.requested += 1;
    recording.seconds += seconds;
    if recording.purpose == FilePurpose::Screenshot
        || (!is_of_past && recording.seconds >= MAX_GIF_SECONDS)
    {
        recording.stop();
    }
}

fn hide_captions(
    recording: Option<Res<Recording>>,
    playback: Res<Playback>,
    mut canvas_state: ResMut<CanvasState>,
) {
    canvas_state.is_capturing =
        playback.is_replaying() || recording.is_some_and(|recording| recording.is_capturing());
}
