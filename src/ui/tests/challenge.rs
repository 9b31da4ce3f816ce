//! A challenge in the window: its limits, and when it counts as solved.

use super::*;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;

fn build_a_wall() -> TestWindow {
    let toml = "tools.brush_extent = 1
        [challenge]
        tools = ['line']
        materials = ['stone']
        hold = 30
        goal = { text = 'A wall', material = 'stone', rect = [0, 0, 50, 50], at_least = 20 }";
    TestWindow::of(TestWindow::app(
        Scene::from_toml(toml).unwrap(),
        Storage::new(Threadless::on_disk(None)),
    ))
}

#[test]
fn it_is_solved_once_the_goal_has_held_long_enough_and_a_reset_starts_it_again() {
    let mut window = build_a_wall();
    let is_solved = |window: &TestWindow| window.query_by_label_contains("Solved").is_some();
    window.drag([45, 10], [90, 10]);
    assert!(!is_solved(window.play(60)));
    window.drag([10, 20], [40, 20]);
    assert!(!is_solved(window.play(24)));
    assert!(is_solved(window.play(18)));
    window.press(PLAIN, Key::R);
    assert!(!is_solved(&window));
}

#[test]
fn keys_and_the_right_button_give_no_tool_that_it_does_not_allow() {
    let mut window = build_a_wall();
    window.press(PLAIN, Key::G);
    window.get_by_label_contains("does not allow");
    window.drag([10, 20], [19, 20]);
    let pos = window.cell(15, 20);
    let button = PointerButton::Secondary;
    window.send([true, false].map(|pressed| Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: PLAIN,
    }));
    window.press(COMMAND, Key::A);
    window.press(PLAIN, Key::Delete);
    assert_eq!(window.count("stone"), 10);
}

#[test]
fn the_scene_after_a_challenge_opens_with_its_own_tool_and_no_complaint() {
    let mut window = build_a_wall();
    window.click(&["scene"]);
    window.frames(3);
    window.click(&["Open aquarium"]);
    assert_eq!(window.settings().world.width, 640);
    assert_eq!(window.chosen().tools.selected, crate::scene::Tool::Attract);
    assert!(window.query_by_label_contains("does not allow").is_none());
}
