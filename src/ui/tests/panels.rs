//! Sliders, the timeline, the picker, forms and keys.

use super::*;
use crate::edit::LoadedScene;
use crate::scene::BUILT_IN;
use crate::text::Language;
use crate::ui::input::Shortcuts;
use crate::ui::panels::Previews;
use crate::ui::shell::Appearance;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;

#[test]
fn a_slider_changes_the_world_and_has_a_way_back() {
    let mut window = TestWindow::open("classic-boids").with_drawer(Drawer::Settings);
    window.drag_slider_to_its_end(&slider_of("flock.max_speed"));
    assert_eq!(window.settings().flock.max_speed, 4.0);
    window.get_by_label(&format!("Restore {}", slider_of("flock.max_speed"))).click();
    window.frames(2);
    assert_eq!(window.settings().flock.max_speed, 0.4);
}

#[test]
fn a_slider_drag_is_one_undo_step_and_the_panel_follows() {
    let mut window = TestWindow::open("classic-boids").with_drawer(Drawer::Settings);
    window.drag_slider_to_its_end(&slider_of("flock.max_speed"));
    window.press(COMMAND, Key::Z);
    assert_eq!((window.settings().flock.max_speed, window.chosen().flock.max_speed), (0.4, 0.4));
    assert_eq!(window.get::<History>().steps(), [0, 1]);
}

#[test]
fn showing_the_panels_changes_no_setting() {
    let mut window = TestWindow::open("classic-boids").with_drawer(Drawer::Settings);
    window.chosen().flock.max_speed = 12.345;
    window.chosen().flock.separation.radius = 0.123_456;
    window.frames(3);
    assert_eq!(
        (window.settings().flock.max_speed, window.settings().flock.separation.radius),
        (12.345, 0.123_456)
    );
}

#[test]
fn a_huge_flock_gets_room_and_gives_it_back() {
    let mut window = TestWindow::open("classic-boids").with_drawer(Drawer::Settings);
    let before = window.settings();
    let scene = window.get::<LoadedScene>().0.clone();
    window.app.world_mut().resource_scope(
        |world, mut settings: bevy::prelude::Mut<PlayerSettings>| {
            settings.set_population(40_000, &scene, &mut world.resource_mut());
        },
    );
    window.frames(1);
    assert_eq!((window.read(Tank::fish).len(), window.settings().region().size.x), (40_000, 200.0));
    // Changing the cursor's reach while the region is enlarged must not make the enlargement stay.
    window.press(PLAIN, Key::OpenBracket);
    let [reach, count] =
        ["flock.cursor.radius", "flock.count"].map(|key| format!("Restore {}", slider_of(key)));
    window.click(&["Tools", &reach, "Settings", &count]);
    assert_eq!((window.read(Tank::fish).len(), window.settings()), (100, before));
}

#[test]
fn reset_keeps_the_chosen_scan_order_so_the_lean_goes() {
    let mut window = TestWindow::open("scan-orders").with_drawer(Drawer::Settings);
    assert!(window.play(500).read(|tank| tank.mean_x("sand")) > 59.0);
    window.get_by_label("alternating").click();
    window.press(PLAIN, Key::R);
    window.frames(3);
    assert!((window.play(500).read(|tank| tank.mean_x("sand")) - 50.0).abs() < 0.2);
}

#[test]
fn the_timeline_pauses_and_goes_back_and_changing_tool_there_keeps_the_future() {
    let mut window = TestWindow::open("scan-orders");
    window.click(&["Rewind and speed"]);
    window.play(200);
    let latest = window.checksum();
    window.frames(1);
    let rail = window.get_by_role_and_label(Role::Slider, "timeline").rect();
    window.send([Event::PointerMoved(rail.center()), button(rail.center(), true)]);
    window.send([button(rail.center(), false)]);
    assert!(
        window.get::<Playback>().is_paused
            && window.checksum() == Tank::built_in("scan-orders", &[]).run(100).checksum()
    );
    window.press(PLAIN, Key::L);
    window.drag_slider_to_its_end("timeline");
    assert_eq!(window.checksum(), latest);
}

#[test]
fn the_picker_opens_a_scene() {
    let mut window = TestWindow::open("classic-sand");
    window.get_by_label_contains("classic-sand").click();
    window.frames(3);
    window.click(&["Open harbour"]);
    assert_eq!(window.checksum(), Tank::built_in("harbour", &[]).checksum());
}

#[test]
fn the_picker_leaves_reading_and_picturing_its_scenes_to_background_jobs() {
    let platform = Threadless::on_disk(None);
    let is_held = platform.is_held.clone();
    let mut window = TestWindow::sketchpad_on(Storage::new(platform));
    is_held.store(true, std::sync::atomic::Ordering::Relaxed);
    window.click(&["classic-sand"]);
    let previews = &window.get::<Previews>().0;
    assert_eq!(previews.len(), BUILT_IN.len());
    assert!(previews.iter().all(|preview| preview.scene.is_none() && preview.picture.is_none()));

    window.click(&["Open harbour"]);
    is_held.store(false, std::sync::atomic::Ordering::Relaxed);
    window.frames(2);
    assert_eq!(window.checksum(), Tank::built_in("harbour", &[]).checksum());
}

#[test]
fn resizing_will_not_cut_anything_off_unasked() {
    let mut window = TestWindow::sketchpad(None);
    window.drag([90, 10], [90, 10]);
    window.click(&["Edit", "Resize the world"]);
    window.get_by_role_and_label(Role::SpinButton, "Width").focus();
    window.frames(2);
    window.send([Event::Text("50".into())]);
    window.press(PLAIN, Key::Enter);
    assert_eq!(window.settings().size(), UVec2::splat(100));
    window.click(&["The contents need 91 × 11", "Cut off what does not fit"]);
    window.press(PLAIN, Key::Enter);
    assert_eq!((window.settings().size(), window.count("sand")), (UVec2::new(50, 100), 0));
}

#[test]
fn the_interface_never_grows_beyond_the_room_for_its_menus() {
    for (size, expected) in
        [([1024.0, 600.0], 1.5), ([390.0, 844.0], 1.25), ([1500.0, 1200.0], 3.0)]
    {
        let mut window = TestWindow::sized("classic-sand", size, 1.0);
        window.get_mut::<Appearance>().scale = 3.0;
        window.frames(2);
        assert_eq!(window.context().zoom_factor(), expected);
    }
}

#[test]
fn f1_lists_every_shortcut() {
    let mut window = TestWindow::sized("classic-sand", [1024.0, 600.0], 1.0);
    window.press(PLAIN, Key::F1);
    assert!(
        window
            .get::<Shortcuts>()
            .iter()
            .all(|it| window.query_all_by_label(&Language::English.say(it.name)).count() > 0)
    );
}

#[test]
fn no_two_shortcuts_share_a_chord() {
    let window = TestWindow::sketchpad(None);
    let all = window.get::<Shortcuts>();
    let chords: std::collections::HashSet<_> =
        all.iter().map(|row| (row.modifiers, row.key)).collect();
    assert_eq!(chords.len(), all.len());
}

#[test]
fn holding_the_pause_key_pauses_once() {
    let mut window = TestWindow::open("classic-sand");

    for _ in 0..4 {
        window.send([key_down(PLAIN, Key::Space)]);
        assert!(window.get::<Playback>().is_paused);
    }
}

#[test]
fn the_letter_of_a_chord_is_not_typed_into_the_dialog_that_it_opens() {
    let mut window = TestWindow::sketchpad(None);

    window.send([key_down(COMMAND, Key::O), Event::Text("o".into())]);
    window.frames(2);
    assert_eq!(window.get_by_role(Role::TextInput).value().as_deref(), Some(""));
}

#[test]
fn a_pile_that_slows_the_world_brings_the_advice_to_heed_only_the_nearest() {
    const ADVICE: &str = "Speed up: let each fish heed only its 7 nearest";
    let advises = |count: u32, start_radius: f32| {
        let scene = format!("flock = {{ count = {count}, start_radius = {start_radius} }}");
        let storage = Storage::new(Threadless::on_disk(None));
        let mut window =
            TestWindow::of(TestWindow::app(Scene::from_toml(&scene).unwrap(), storage));
        window.play(1);
        window.app.world_mut().resource_mut::<crate::ui::playback::Statistics>().slowed_to =
            Some(0.2);
        window.frames(3);
        window.query_by_label(ADVICE).is_some().then_some(window)
    };
    assert!(advises(1000, 0.0).is_none());
    assert!(advises(300, 0.01).is_none(), "so small a pile is faster as it is");
    let mut window = advises(3000, 0.3).unwrap();
    window.click(&[ADVICE]);
    assert_eq!(window.settings().flock.nearest, 7);
    assert!(window.query_by_label(ADVICE).is_none());
    let news = &window.get::<crate::ui::shell::Notices>().news;
    assert_eq!(news.as_ref().map(|news| &*news.id), Some("news-nearest"), "it tells the way back");
}

#[test]
fn slow_frames_choose_the_plain_look_until_the_player_chooses_another() {
    let is_plain_after = |window: &mut TestWindow, frame_ms: u64| {
        let frame = std::time::Duration::from_millis(frame_ms);
        window.app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(frame));
        window.frames(6000 / frame_ms as usize);
        window.get::<Appearance>().is_plain()
    };
    let mut window = TestWindow::pool(false);
    assert!(!is_plain_after(&mut window, 40));
    assert!(is_plain_after(&mut window, 150));
    assert!(!window.get::<Appearance>().prefers_plain, "it is not kept for the next session");
    window.click(&["View", "Plain cells"]);
    assert!(!is_plain_after(&mut window, 150));
}
