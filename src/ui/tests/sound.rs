//! Sound in the window: when it plays, and its mute button.

use super::*;
use crate::ui::audio::Speaker;

fn with_speaker(folder: &std::path::Path) -> TestWindow {
    let mut window = TestWindow::sketchpad(Some(folder));
    window.app.init_resource::<Speaker>();
    window.frames(2);
    assert!(window.query_by_label("Mute").is_none(), "there is no sound device yet");
    window.get::<Speaker>().connect();
    window.frames(2);
    window
}

/// Whether sand that is drawn high up can be heard as it falls.
fn is_heard(window: &mut TestWindow) -> bool {
    window.drag([10, 95], [90, 95]);
    let mut mixer = window.play(5).get::<Speaker>().mixer();
    (0..8000).any(|_| mixer.sample().length() > 0.01)
}

#[test]
fn the_world_sounds_until_it_is_muted_which_is_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = with_speaker(folder.path());
    assert!(is_heard(&mut window));
    window.click(&["Mute"]);
    window.finish_jobs();

    let mut window = with_speaker(folder.path());
    assert!(!is_heard(&mut window));
    window.press(Modifiers::SHIFT, Key::M);
    assert!(is_heard(&mut window));
}
