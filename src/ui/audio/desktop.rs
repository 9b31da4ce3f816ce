//! Takes the mixer's samples to a desktop's sound device.

use std::error::Error;
use std::thread;

use bevy::prelude::*;

use super::Speaker;
use crate::sound::SAMPLE_RATE;
use crate::ui::shell::Appearance;

/// This is not part of `InterfacePlugin`, since an app that embeds Shoal may have sound of its own.
pub(crate) fn plugin(app: &mut App) {
    let speaker = Speaker::default();
    app.insert_resource(speaker.clone()).add_systems(Last, set_volume);
    // A device may be slow to open, and there may be none. Neither must hold the window up.
    thread::spawn(move || match open(speaker.clone()) {
        Ok(_stream) => {
            speaker.connect();
            loop {
                thread::park();
            }
        }
        Err(cause) => info!("there is no sound: {cause}"),
    });
}

fn set_volume(speaker: Res<Speaker>, appearance: Res<Appearance>) {
    speaker.mixer().set_volume(appearance.loudness());
}

/// Starts a stream, which plays until what is returned is dropped.
#[cfg(target_os = "linux")]
fn open(speaker: Speaker) -> Result<impl Sized, Box<dyn Error>> {
    use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
    use pulseaudio::{AsPlaybackSource, Client, protocol};

    const BYTES_PER_SAMPLE: usize = 2 * size_of::<f32>();
    /// A sound is heard about this many samples after its tick, which is a twentieth of a second.
    const DELAY: u32 = SAMPLE_RATE / 20;
    let settings = protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec {
            format: protocol::SampleFormat::Float32Le,
            channels: 2,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: protocol::ChannelMap::stereo(),
        buffer_attr: BufferAttr { target_length: DELAY * BYTES_PER_SAMPLE as u32, ..default() },
        flags: StreamFlags { adjust_latency: true, ..default() },
        ..default()
    };
    let fill = move |bytes: &mut [u8]| {
        let mut mixer = speaker.mixer();
        let (samples, _) = bytes.as_chunks_mut::<BYTES_PER_SAMPLE>();
        samples.fill_with(|| bytemuck::cast(mixer.sample().to_array().map(f32::to_le_bytes)));
        samples.len() * BYTES_PER_SAMPLE
    };
    let client = Client::from_env(c"Shoal")?;
    let stream =
        bevy::tasks::block_on(client.create_playback_stream(settings, fill.as_playback_source()))?;
    Ok((client, stream))
}

/// Starts a stream, which plays until what is returned is dropped.
#[cfg(not(target_os = "linux"))]
fn open(speaker: Speaker) -> Result<impl Sized, Box<dyn Error>> {
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

    let device = cpal::default_host().default_output_device().ok_or("no device was found")?;
    let settings = cpal::StreamConfig {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        buffer_size: cpal::BufferSize::Default,
    };
    let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
        let mut mixer = speaker.mixer();
        samples.as_chunks_mut().0.fill_with(|| mixer.sample().to_array());
    };
    let stream = device.build_output_stream(
        settings,
        fill,
        |cause| info!("the sound failed: {cause}"),
        None,
    )?;
    stream.play()?;
    Ok(stream)
}
