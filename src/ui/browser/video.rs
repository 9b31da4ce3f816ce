//! Records the last ten seconds as a video with sound, by having the browser film their replay.

use bevy::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::ui::files::{RecordPast, WorldName, file_safe};
use crate::ui::playback::{self, Playback, Requests};
use crate::ui::shell::{Notices, chosen_language};
use crate::view::WorldView;

#[wasm_bindgen(raw_module = "./video.js")]
extern "C" {
    #[wasm_bindgen(js_name = canFilm)]
    fn can_film() -> bool;
    /// Adds this area of the canvas to the video once the frame is drawn. The first call starts a video.
    fn film(left: f32, top: f32, width: f32, height: f32);
    /// Ends the video, and downloads it under this name with the ending of its format.
    #[wasm_bindgen(js_name = finishVideo)]
    fn finish_video(name: &str);
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start).add_systems(Last, follow_replay.after(playback::ApplyRequests));
}

fn start(_: On<RecordPast>, mut requests: ResMut<Requests>, mut notices: ResMut<Notices>) {
    if can_film() {
        requests.follow_up(playback::start_replay);
    } else {
        notices.tell("news-no-video");
    }
}

fn follow_replay(world: &World, name: WorldName, mut is_filming: Local<bool>) {
    let is_replaying = world.resource::<Playback>().is_replaying();
    if is_replaying {
        let area = world.resource::<WorldView>().rect;
        film(area.min.x, area.min.y, area.width(), area.height());
    } else if *is_filming {
        finish_video(&file_safe(&name.in_language(chosen_language(world))));
    }
    *is_filming = is_replaying;
}
