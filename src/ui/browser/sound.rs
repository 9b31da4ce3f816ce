//! Takes the mixer's samples to the browser, a little ahead of when they are played.

use bevy::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::ui::audio::{self, Speaker};
use crate::ui::shell::Appearance;

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    /// How many samples of each side the browser needs now. It takes none before the first touch.
    #[wasm_bindgen(js_name = samplesWanted)]
    fn samples_wanted() -> usize;
    /// Queues samples, left and right in turn.
    fn play(samples: &[f32]);
    #[wasm_bindgen(js_name = setVolume)]
    fn set_volume(volume: f32);
}

/// For this many seconds after the world has fallen silent, what rings on is still played.
const FADING: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    let speaker = Speaker::default();
    speaker.connect();
    app.insert_resource(speaker).add_systems(Last, feed_browser);
}

fn feed_browser(world: &World, mut unheard_for: Local<f32>) {
    // The browser applies the volume itself, after the point at which a video takes the sound.
    set_volume(world.resource::<Appearance>().loudness());
    let seconds = world.resource::<Time<Real>>().delta_secs();
    *unheard_for = if audio::is_heard(world) { 0.0 } else { *unheard_for + seconds };
    if *unheard_for < FADING {
        let mut mixer = world.resource::<Speaker>().mixer();
        play(&(0..samples_wanted()).flat_map(|_| mixer.sample().to_array()).collect::<Vec<_>>());
    }
}
