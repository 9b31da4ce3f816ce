//! Keeping a stamp when storage is full, and using one in another world.

use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::ui::files::{StampRequest, Stamps};
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;

fn keep_stamp(window: &mut TestWindow) {
    window.trigger(StampRequest::Keep { name: "bar".into(), area: IRect::new(5, 5, 20, 20) });
    window.frames(2);
    window.finish_jobs();
}

#[test]
fn a_stamp_that_storage_refuses_is_an_error_and_can_be_kept_once_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    let platform = Threadless::on_disk(Some(folder.path()));
    let is_full = platform.is_database_full.clone();
    let mut window = TestWindow::sketchpad_on(Storage::new(platform));
    is_full.store(true, Relaxed);
    keep_stamp(&mut window);
    window.get_by_label_contains("The stamp failed");
    assert!(window.query_by_label_contains("Kept \"bar\"").is_none());
    assert!(window.get::<Stamps>().is_empty() && !folder.path().join("stamps/bar.shoal").exists());

    is_full.store(false, Relaxed);
    keep_stamp(&mut window);
    window.get_by_label_contains("Kept \"bar\"");
    assert_eq!(**window.get::<Stamps>(), ["bar"]);
}

#[test]
fn a_stamp_brings_its_material_into_a_later_session_and_undo_takes_both_away() {
    let folder = tempfile::tempdir().unwrap();
    let scene =
        "material = [{ name = 'jade' }]\npaint = [{ material = 'jade', rect = [10, 10, 5, 1] }]";
    let storage = Storage::new(Threadless::on_disk(Some(folder.path())));
    keep_stamp(&mut TestWindow::of(TestWindow::app(Scene::from_toml(scene).unwrap(), storage)));

    let mut next = TestWindow::sketchpad(Some(folder.path()));
    let before = next.checksum();
    next.click(&["Edit", "Stamps", "bar"]);
    next.drag([50, 50], [50, 50]);
    assert_eq!(next.count("jade"), 5);
    next.press(COMMAND, Key::Z);
    assert_eq!(next.checksum(), before);
    assert_eq!(next.get::<crate::sand::Materials>().named("jade"), None);
}
