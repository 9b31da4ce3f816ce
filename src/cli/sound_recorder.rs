//! Records the sound of `shoal run --sound`.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use bevy::prelude::*;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::CommandError;
use crate::sound::{Ear, Mixer, SAMPLE_RATE};

/// The recording has this pace, whatever the scene's own.
const TICKS_PER_SECOND: u32 = 60;
/// Six hours, which is nearly all that a WAV file can hold.
const MAX_TICKS: u64 = 6 * 3600 * TICKS_PER_SECOND as u64;

/// Listens to the whole world. The samples wait in a temporary file, since a WAV file starts with its length.
pub(super) struct SoundRecorder {
    ear: Ear,
    mixer: Mixer,
    file: File,
    /// The writer, or the first error. The error is reported at the end, so that the run still finishes.
    writer: hound::Result<WavWriter<BufWriter<File>>>,
}

impl SoundRecorder {
    pub(super) fn start(path: &Path, ticks: u64, world: &mut World) -> Result<Self, CommandError> {
        if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("wav")) {
            return Err(CommandError::Usage(format!(
                "--sound writes WAV, so {} should end in .wav",
                path.display()
            )));
        }
        if ticks > MAX_TICKS {
            return Err(CommandError::Usage(format!(
                "--sound records at most {MAX_TICKS} ticks, which is six hours"
            )));
        }
        let files = tempfile::tempfile().and_then(|file| Ok((file.try_clone()?, file)));
        let (copy, file) = files
            .map_err(|error| CommandError::System(format!("cannot record the sound: {error}")))?;
        let format = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        Ear::open(world);
        Ok(Self {
            ear: default(),
            mixer: default(),
            file,
            writer: WavWriter::new(BufWriter::new(copy), format),
        })
    }

    /// Adds the sound of the tick that has just run.
    pub(super) fn record(&mut self, world: &mut World) {
        let Ok(writer) = &mut self.writer else { return };
        self.mixer.hear(&self.ear.listen(world, Rect::from_corners(Vec2::ZERO, Vec2::MAX)));
        let samples =
            (0..SAMPLE_RATE / TICKS_PER_SECOND).flat_map(|_| self.mixer.sample().to_array());
        let mut samples = samples.map(|sample| (sample * f32::from(i16::MAX)) as i16);
        if let Err(error) = samples.try_for_each(|sample| writer.write_sample(sample)) {
            self.writer = Err(error);
        }
    }

    pub(super) fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.writer.and_then(WavWriter::finalize).map_err(io::Error::other)?;
        self.file.rewind()?;
        io::copy(&mut self.file, out).map(drop)
    }
}
