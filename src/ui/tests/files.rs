//! Saves, stamps, pictures and preferences.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::edit::LoadedScene;
use crate::sand::Tip;
use crate::save::Image;
use crate::ui::files::{CurrentFile, FileChosen, RecentFiles};
use crate::ui::hints::{Hint, Hints};
use crate::ui::shell::Appearance;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::{Memory, Threadless};
use crate::ui::tools::Pen;

#[test]
fn a_named_stamp_is_there_in_the_next_session_and_typing_its_name_fires_no_shortcut() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    window.drag([10, 10], [14, 10]);
    window.press(PLAIN, Key::M);
    window.drag([5, 5], [20, 20]);
    window.click(&["Edit", "Keep as a stamp"]);
    window.press(COMMAND, Key::Z);
    window.press(PLAIN, Key::R);
    window.send([Event::Text("bar".into())]);
    window.press(PLAIN, Key::Enter);
    window.finish_jobs();
    window.get_by_label_contains("Kept \"bar\"");
    assert_eq!(window.count("sand"), 5);

    let mut next = TestWindow::sketchpad(Some(folder.path()));
    assert_eq!(next.get::<Hints>().done, [Hint::Pour]);
    next.click(&["Edit", "Stamps", "bar"]);
    next.drag([50, 50], [50, 50]);
    assert_eq!(next.count("sand"), 5);
}

#[test]
fn a_dropped_save_opens_and_a_spoilt_one_leaves_the_world_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my tank.shoal");
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    window.drag([10, 10], [14, 10]);
    window.choose_file(FilePurpose::Save, &path);
    window.get_by_label_contains("Saved ");
    let saved = window.checksum();

    let storage = Storage::new(Threadless::on_disk(Some(folder.path())));
    let mut next =
        TestWindow::of(TestWindow::app(Scene::open("classic-boids", &[]).unwrap(), storage));
    assert_eq!(next.get::<RecentFiles>().thumbnails.len(), 1);
    next.drop_file(&path);
    assert_eq!(next.checksum(), saved);
    fs::write(&path, &fs::read(&path).unwrap()[..100]).unwrap();
    next.click(&["File", "Open recent"]);
    next.get_all_by_label("my tank.shoal").last().unwrap().click();
    next.finish_jobs();
    next.get_by_label_contains("it is truncated");
    assert_eq!(next.checksum(), saved);
}

#[test]
fn with_no_disk_and_no_thread_a_save_is_written_and_opened_by_jobs_alone() {
    let platform = Threadless::new(Arc::new(Memory::default()), Some(Path::new("data")));
    let is_held = platform.is_held.clone();
    let mut window = TestWindow::sketchpad_on(Storage::new(platform));
    window.drag([10, 10], [14, 10]);
    window.choose_file(FilePurpose::Save, "in memory.shoal");
    window.press(COMMAND, Key::Z);

    is_held.store(true, Relaxed);
    window.trigger(FileChosen { purpose: FilePurpose::Open, path: "in memory.shoal".into() });
    window.frames(3);
    assert_eq!(window.count("sand"), 0);
    is_held.store(false, Relaxed);
    window.finish_jobs();
    assert_eq!(window.count("sand"), 5);
    assert_eq!(window.get::<RecentFiles>().thumbnails.len(), 1);
    assert!(!Path::new("in memory.shoal").exists() && !Path::new("data").exists());
}

#[test]
fn a_dropped_picture_becomes_cells_and_pauses() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dune.PNG");
    let mut window = TestWindow::sketchpad(None);
    let sand = window.read(|tank| tank.material("sand"));
    let colour = window.get::<LoadedScene>().0.materials[sand].colour(102);
    let picture = Image { size: UVec2::new(2, 1), pixels: vec![colour; 2] };
    picture.write_png(&mut fs::File::create(&path).unwrap()).unwrap();
    window.drop_file(&path);
    assert_eq!(window.count("sand"), 100 * 50);
    assert!(window.get::<Playback>().is_paused);
}

#[test]
fn the_preferences_of_the_first_release_are_read_and_kept_in_the_same_form() {
    const RELEASED: &str = "interface_scale = 1.25\nshows_settings = false\nis_full_screen = false\n\
        has_seen_hint = true\nrecent = [\"/tanks/reef.shoal\"]\n\n\
        [pen]\ntip = \"Square\"\nis_sprayed = true\nfills = false\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("preferences.toml");
    fs::write(&path, RELEASED).unwrap();
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    assert_eq!(window.get::<Appearance>().scale, 1.25);
    assert_eq!(
        *window.get::<Pen>(),
        Pen { is_loose: false, tip: Tip::Square, is_sprayed: true, fills: false }
    );
    window.press(PLAIN, Key::S);
    window.finish_jobs();
    let expected = RELEASED.replace("shows_settings = false", "shows_settings = true");
    assert_eq!(fs::read_to_string(path).unwrap(), expected);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_as_the_cause() {
    let mut window = TestWindow::sketchpad(None);
    window.choose_file(FilePurpose::Save, "/dev/full");
    window.get_by_label_contains("No space left on device");
}

#[test]
fn opening_the_same_scene_again_does_not_aim_save_at_the_old_file() {
    let mut window = TestWindow::sketchpad(None);
    window.get_mut::<CurrentFile>().0 = Some("mine.shoal".into());
    window.trigger(OpenScene(window.get::<LoadedScene>().0.clone()));
    window.frames(2);
    assert_eq!(window.get::<CurrentFile>().0, None);
}

#[test]
fn a_world_runs_on_after_the_dialog_for_a_gif_of_its_past_is_cancelled() {
    let mut window = TestWindow::sketchpad(None);
    window.play(30);
    window.get_mut::<Playback>().is_paused = false;
    window.press(Modifiers::SHIFT, Key::F9);
    window.frames(3);
    assert!(window.get::<Playback>().is_paused);
    window.press(PLAIN, Key::Escape);
    window.finish_jobs();
    window.frames(2);
    assert!(!window.get::<Playback>().is_paused);
}
