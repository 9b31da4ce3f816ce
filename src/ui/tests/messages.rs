//! Where messages are shown, and when they disappear.

use super::*;
use crate::ui::canvas::Canvas;

#[test]
fn news_and_errors_stand_outside_the_world() {
    let mut window = TestWindow::sketchpad(None);
    let before = window.picture();
    window.press(COMMAND, Key::V);
    assert_eq!(window.picture(), before);
    window.choose_file(FilePurpose::Open, "no such.shoal");
    for message in ["nothing to paste", "no such.shoal"] {
        assert!(
            !window.widget(message).rect().intersects(window.get::<Canvas>().column),
            "{message}"
        );
    }
}

#[test]
fn an_error_goes_when_that_kind_of_work_succeeds_and_not_before() {
    let folder = tempfile::tempdir().unwrap();
    let good = folder.path().join("good.shoal");
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    let errors = |window: &TestWindow| {
        ["Not saved", "Could not open"].map(|text| window.query_by_label_contains(text).is_some())
    };
    window.choose_file(FilePurpose::Save, folder.path().join("no/such/folder.shoal"));
    window.choose_file(FilePurpose::Open, &good);
    window.press(PLAIN, Key::S);
    window.wait(9);
    assert_eq!(errors(&window), [true, true]);
    window.choose_file(FilePurpose::Save, &good);
    assert_eq!(errors(&window), [false, true]);
    window.choose_file(FilePurpose::Open, &good);
    assert_eq!(errors(&window), [false, false]);
}

#[test]
fn every_warning_shows_until_it_is_dismissed_or_another_world_opens() {
    let toml = "flock = { model = 'vicsek', min_speed = 0.1, max_turn = 9, field_of_view = 90 }";
    let scene = Scene::from_toml(toml).unwrap();
    let mut window = TestWindow::sketchpad(None);
    window.trigger(OpenScene(scene.into()));
    let shown = |window: &TestWindow| window.query_all_by_label_contains("has no effect").count();
    window.wait(9);
    assert_eq!(shown(&window), 3);
    window.get_all_by_label("Close").next().unwrap().click();
    window.frames(3);
    assert_eq!(shown(&window), 2);
    window.trigger(OpenScene(Scene::from_toml("").unwrap().into()));
    window.frames(3);
    assert_eq!(shown(&window), 0);
}

#[test]
fn turning_moving_water_on_brings_gravity_within_its_limits_and_says_so() {
    let mut window = TestWindow::sized("scan-orders", [1900.0, 1800.0], 1.0);
    window.press(PLAIN, Key::S);
    window.click(&["Water and bodies"]);
    window.frames(20);
    window.click(&["Moving water"]);
    assert_eq!((window.settings().fluid.enabled, window.settings().sand.gravity), (true, 0.01));
    assert!(window.query_by_label_contains("so it is now 0.01").is_some());
    window.press(COMMAND, Key::Z);
    assert_eq!((window.settings().fluid.enabled, window.settings().sand.gravity), (false, 0.0));
}
