//! Going back: to the world as last opened or saved, and to one's own after a lesson.

use super::*;

/// Opens a world, draws a line of sand, and saves it as `mine.shoal` in `folder`.
fn saved_in(folder: &std::path::Path) -> TestWindow {
    let mut window = TestWindow::sketchpad(None);
    window.drag([10, 10], [14, 10]);
    window.choose_file(FilePurpose::Save, folder.join("mine.shoal"));
    window
}

#[test]
fn reset_goes_back_to_the_last_save_also_after_undoing_past_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = saved_in(folder.path());
    let saved = window.checksum();
    window.drag([30, 30], [40, 30]);
    window.play(5).press(PLAIN, Key::R);
    assert_eq!(window.checksum(), saved);
    (0..3).for_each(|_| window.press(COMMAND, Key::Z));
    assert_eq!(window.count("sand"), 0);
    window.press(PLAIN, Key::R);
    assert_eq!(window.checksum(), saved);
}

#[test]
fn reset_brings_back_a_saved_material_that_an_undo_has_taken_away() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::sketchpad(None).with_drawer(Drawer::Editor);
    window.click(&["Make a copy"]);
    window.drag([10, 10], [14, 10]);
    window.choose_file(FilePurpose::Save, folder.path().join("mine.shoal"));
    (0..2).for_each(|_| window.press(COMMAND, Key::Z));
    // The new material takes the id that the undo has freed.
    window.click(&["water", "Make a copy"]);
    window.press(PLAIN, Key::R);
    assert_eq!(window.count("sand 2"), 5);
}

#[test]
fn the_title_shows_the_file_and_whether_it_has_unsaved_changes() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = saved_in(folder.path());
    assert_eq!(window.play(3).title(), "mine.shoal - Shoal");
    window.drag([30, 30], [40, 30]);
    assert_eq!(window.title(), "• mine.shoal - Shoal");
    window.press(PLAIN, Key::R);
    assert_eq!(window.title(), "mine.shoal - Shoal");
    window.trigger(OpenScene(Scene::open("school", &[]).unwrap().into()));
    window.frames(3);
    assert_eq!(window.title(), "school - Shoal");
    window.press(PLAIN, Key::R);
    assert_eq!(window.checksum(), Tank::built_in("school", &[]).checksum());
}

#[test]
fn leaving_a_lesson_brings_back_the_players_world_with_its_file_and_its_tool() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = saved_in(folder.path());
    window.press(PLAIN, Key::L);
    window.drag([30, 30], [40, 30]);
    let own = (window.checksum(), window.title(), window.chosen().tools);
    window.click(&["Lab", "How fish school", "Next"]);
    window.play(5).click(&["Leave"]);
    assert_eq!((window.checksum(), window.title(), window.chosen().tools), own);
    window.press(PLAIN, Key::R);
    assert_eq!(window.count("sand"), 5);
}

#[test]
fn going_back_from_another_scene_finds_the_file_and_the_save_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = saved_in(folder.path());
    window.trigger(OpenScene(Scene::open("school", &[]).unwrap().into()));
    window.frames(3);
    window.click(&["File", "Back to the previous world"]);
    window.press(PLAIN, Key::R);
    assert_eq!((window.count("sand"), window.title().as_str()), (5, "mine.shoal - Shoal"));
}

#[test]
fn quitting_in_a_lesson_leaves_the_players_world_to_restore_as_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    window.drag([10, 10], [14, 10]);
    let own = window.checksum();
    window.click(&["Lab", "How sand falls", "Next"]);
    window.drag([30, 30], [40, 30]);
    window.wait(9);
    window.press(COMMAND, Key::Q);
    drop(window);
    let mut next = TestWindow::sketchpad(Some(folder.path()));
    next.click(&["Restore your last world"]);
    next.finish_jobs();
    assert_eq!(next.checksum(), own);
    assert!(next.title().starts_with('•'));
}
