//! Undo, rewind, lessons, challenges and fingers, each in the middle of the others.

use bevy::input::touch::TouchPhase;

use super::*;
use crate::edit::LoadedScene;
use crate::scene::Tool;
use crate::scene::devices::Devices;
use crate::tick::Clock;
use crate::ui::canvas::Canvas;
use crate::ui::input::Action;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;
use crate::ui::tools::Pen;

fn open(window: &mut TestWindow, name: &str) {
    window.trigger(OpenScene(Scene::open(name, &["view.run_up=0"]).unwrap().into()));
    window.frames(3);
}

fn name(window: &TestWindow) -> &str {
    &window.get::<LoadedScene>().0.name
}

fn seek(window: &mut TestWindow, tick: u64) {
    window.get_mut::<Playback>().is_paused = true;
    window.get_mut::<Requests>().seek(tick);
    window.frames(3);
}

fn shows(window: &TestWindow, text: &str) -> bool {
    window.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn undo_takes_back_a_drag_with_repel_and_never_leaves_the_world() {
    let mut window = TestWindow::sketchpad(None);
    window.drag([10, 50], [19, 50]);
    open(&mut window, "classic-boids");
    window.chosen().tools.selected = Tool::Repel;
    let before = window.play(5).checksum();
    let place = window.cell(50, 50);
    window.send([Event::PointerMoved(place), button(place, true)]);
    window.play(10).send([button(place, false)]);
    (0..3).for_each(|_| window.press(COMMAND, Key::Z));
    assert_eq!((name(&window), window.checksum()), ("classic-boids", before));

    window.click(&["File", "Back to the previous world"]);
    assert!(window.count("sand") == 10 && window.get::<Playback>().is_paused);
    window.press(COMMAND, Key::Z);
    assert_eq!((window.count("sand"), name(&window)), (0, "classic-sand"));
    window.click(&["File", "Back to the previous world"]);
    assert_eq!(window.checksum(), before);
}

#[test]
fn sizing_the_lure_is_no_step_to_undo_and_keeps_the_future() {
    let mut window = TestWindow::open("classic-boids");
    window.chosen().tools.selected = Tool::Attract;
    let end = window.play(40).checksum();
    seek(&mut window, 10);
    let before = window.settings().flock.cursor.radius;
    (0..3).for_each(|_| window.press(PLAIN, Key::OpenBracket));
    let after = window.settings().flock.cursor.radius;
    seek(&mut window, 40);
    assert_eq!((window.checksum(), window.get::<History>().steps()), (end, [0, 0]));
    assert!(after < before && window.settings().flock.cursor.radius == after);
}

#[test]
fn undo_leaves_a_lesson_going_and_afterwards_takes_back_ones_own_last_stroke() {
    let mut window = TestWindow::sketchpad(None);
    window.drag([10, 50], [19, 50]);
    window.drag([10, 60], [14, 60]);
    let lesson = window.get::<crate::ui::lab::Lessons>()[0].clone();
    window.trigger(crate::ui::lab::StartLesson { lesson, step: 0 });
    window.finish_jobs();
    window.click(&["Next"]);
    window.finish_jobs();
    window.press(COMMAND, Key::Z);
    window.click(&["Leave"]);
    assert_eq!(window.count("sand"), 15);
    window.press(COMMAND, Key::Z);
    assert_eq!((window.count("sand"), name(&window)), (10, "classic-sand"));
}

#[test]
fn a_solved_challenge_stays_solved_in_the_same_time_through_a_rewind_and_is_marked_for_good() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    let toml =
        "challenge = { hold = 30, goal = { text = 'Sand', material = 'sand', at_least = 5 } }";
    window.trigger(OpenScene(Scene::read("chute", toml, &[]).unwrap().into()));
    window.frames(3);
    window.play(30).drag([10, 20], [40, 20]);
    window.play(120);
    assert!(shows(&window, "Solved in 2 s") && shows(&window, "Try again"));
    seek(&mut window, 20);
    assert!(!shows(&window, "Solved"));
    seek(&mut window, 150);
    assert!(shows(&window, "Solved in 2 s"));
    window.click(&["Try again"]);
    assert!(!shows(&window, "Solved"));
    window.press(COMMAND, Key::Z);
    assert!(shows(&window, "Solved in 2 s"));
    window.finish_jobs();

    let mut window = TestWindow::sketchpad(Some(folder.path()));
    window.click(&["classic-sand"]);
    assert!(shows(&window, "Open chute, which you have solved"));
}

#[test]
fn a_challenge_with_too_few_fish_left_says_so_even_while_paused() {
    let mut window = TestWindow::open("stranded");
    window.get_mut::<Playback>().is_paused = true;
    assert!(!shows(&window, "cannot be won"));
    window.get_mut::<Requests>().edit(Edit::Population(10));
    window.frames(3);
    assert!(shows(&window, "cannot be won"));
    window.click(&["Try again"]);
    assert!(!shows(&window, "cannot be won"));
}

#[test]
fn a_challenge_starts_with_a_plain_pen_and_its_right_button_removes_a_pump() {
    let mut window = TestWindow::sketchpad(None);
    *window.get_mut() = Pen { is_loose: true, is_sprayed: true, ..Pen::default() };
    open(&mut window, "ferry");
    assert_eq!(*window.get::<Pen>(), Pen::default());

    window.press(PLAIN, Key::U);
    let pumps = |window: &TestWindow| window.get::<Devices>().iter().count();
    let before = pumps(&window);
    window.drag([50, 80], [50, 80]);
    assert_eq!(pumps(&window), before + 1);
    let (pos, button) = (window.cell(50, 80), PointerButton::Secondary);
    for _ in 0..2 {
        window.send([true, false].map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: PLAIN,
        }));
        assert_eq!(pumps(&window), before);
    }
}

#[test]
fn a_click_on_a_rules_sketch_and_set_loose_on_sand_change_nothing() {
    let mut window = TestWindow::sketchpad(None);
    let (before, sketch) =
        (window.settings(), window.widget("Cohesion").rect().left_center() + vec2(14.0, 0.0));
    window.send([Event::PointerMoved(sketch), button(sketch, true)]);
    window.send([button(sketch, false)]);
    window.drag([10, 50], [19, 50]);
    window.press(COMMAND, Key::A);
    window.trigger(Action::SetLoose);
    window.frames(3);
    assert!(window.settings() == before && shows(&window, "Only solids"));
}

#[test]
fn a_finger_that_moves_up_from_a_slider_scrolls_and_one_that_moves_along_it_sets_it() {
    let mut window = TestWindow::sized("school", [390.0, 844.0], 1.0).with_drawer(Drawer::Settings);
    let rail = |window: &TestWindow| {
        window.get_by_role_and_label(Role::Slider, &slider_of("flock.count")).rect()
    };
    let (fish, before) = (window.read(Tank::fish).len(), rail(&window));
    let start = before.left_center() + vec2(20.0, 0.0);
    window.touch(1, TouchPhase::Started, start);
    (1..=4)
        .for_each(|nth| window.touch(1, TouchPhase::Moved, start + vec2(1.0, -5.0) * nth as f32));
    window.frames(40);
    window.touch(1, TouchPhase::Ended, start + vec2(4.0, -20.0));
    window.frames(3);
    assert_eq!(window.read(Tank::fish).len(), fish);
    assert!((before.top() - rail(&window).top() - 20.0).abs() < 2.0, "{before} {}", rail(&window));

    let start = rail(&window).center();
    window.swipe(&[start, start - vec2(15.0, 1.0), start - vec2(60.0, 2.0)]);
    assert_ne!(window.read(Tank::fish).len(), fish);
}

#[test]
fn on_a_phone_nothing_overlaps_and_the_world_keeps_its_room() {
    let window = TestWindow::sized("stranded", [320.0, 640.0], 1.0);
    assert!(window.widget("stranded").rect().right() <= window.widget("Undo").rect().left());
    assert!(window.widget("before the pool drains").rect().height() > 30.0);

    let mut window = TestWindow::sized("aquarium", [844.0, 390.0], 1.0);
    assert!(window.get::<Canvas>().viewport.visible.width() > 840.0);
    window.chosen().view.lab = true;
    assert!(window.with_drawer(Drawer::Settings).get::<Canvas>().viewport.space.width() > 400.0);
}

#[test]
fn the_last_ten_seconds_play_again_exactly_and_leave_the_world_as_it_was() {
    let scene = Scene::open("classic-sand", &["flock.count=20"]).unwrap();
    let mut window =
        TestWindow::of(TestWindow::app(scene, Storage::new(Threadless::on_disk(None))));
    window.play(100);
    let place = window.cell(50, 80);
    window.send([Event::PointerMoved(place), button(place, true)]);
    window.play(40).send([button(place, false)]);
    let (middle, end) = (window.play(60).checksum(), window.play(130).checksum());
    let steps = window.get::<History>().steps();

    window.get_mut::<Requests>().follow_up(crate::ui::playback::start_replay);
    window.frames(2);
    assert_eq!(window.get::<Clock>().tick, 30);
    window.drag([10, 10], [20, 10]);
    assert_eq!(window.play(170).checksum(), middle);
    window.click(&["Stop and save"]);
    assert!(!window.get::<Playback>().is_replaying());
    assert_eq!((window.checksum(), window.get::<History>().steps()), (end, steps));
}

#[test]
fn a_setting_that_is_changed_during_a_replay_reaches_the_present_world_and_loses_no_other() {
    let mut window = TestWindow::open("classic-boids");
    window.play(20).chosen().flock.cohesion.weight = 5.0;
    window.frames(2);
    window.play(20).get_mut::<Requests>().follow_up(crate::ui::playback::start_replay);
    window.frames(2);
    window.chosen().tools.selected = Tool::Repel;
    assert!(window.play(10).get::<Playback>().is_replaying());
    window.chosen().flock.noise = 9.0;
    window.frames(2);
    assert_eq!((window.get::<Clock>().tick, window.settings().flock.cohesion.weight), (40, 5.0));
    assert_eq!(window.settings(), *window.chosen());
}

#[test]
fn a_new_landscape_is_the_one_that_the_command_line_makes() {
    let mut window = TestWindow::open("empty");
    window.click(&["File", "New world…", "River", "Create"]);
    let keys = ["seed=1", "world.width=480", "world.height=270"];
    assert_eq!(window.checksum(), Tank::built_in("new-river", &keys).checksum());
}

#[test]
fn inspect_and_the_settings_call_couzins_zones_zones() {
    let window = TestWindow::sized("couzin", [1900.0, 1800.0], 1.0).with_drawer(Drawer::Settings);
    assert!(shows(&window, "Zone of orientation") && !shows(&window, "Alignment"));
}
