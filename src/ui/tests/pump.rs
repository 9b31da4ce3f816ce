//! Placing, turning, removing and pasting pumps.

use bevy::math::Vec2;

use super::*;
use crate::fluid::Currents;
use crate::scene::devices::{Devices, Pump};

fn pumps(window: &TestWindow) -> Vec<Pump> {
    window.get::<Devices>().of().copied().collect()
}

/// Opens a pool with one pump round (50, 30) that blows to the right. The Pump tool is selected.
fn pool_with_pump() -> TestWindow {
    let mut window = TestWindow::pool(false);
    window.press(PLAIN, Key::U);
    window.drag([50, 30], [56, 30]);
    window
}

#[test]
fn a_drag_places_a_working_pump_and_turns_moving_water_on_as_one_step_to_undo() {
    let mut window = pool_with_pump();
    let [pump] = pumps(&window)[..] else { panic!("{:?}", pumps(&window)) };
    assert_eq!(pump.rect, IRect::new(46, 26, 54, 34));
    let points = window.cell(56, 30).x - window.cell(50, 30).x;
    assert!(pump.velocity.abs_diff_eq(Vec2::X * points / 40.0, 1e-3), "{pump:?}");
    assert!(window.query_by_label_contains("Moving water is now on").is_some());

    window.slow_frame([], 20);
    let current = window.get::<Currents>().liquid.velocity_at(Vec2::new(50.0, 30.0));
    assert!(current.distance(pump.velocity) < 0.2, "{current}");
    window.press(COMMAND, Key::Z);
    assert!(pumps(&window).is_empty() && !window.settings().fluid.enabled);
    assert_eq!(window.get::<History>().steps(), [0, 1]);
    window.press(COMMAND, Key::Y);
    assert!(pumps(&window) == [pump] && window.settings().fluid.enabled);
}

#[test]
fn a_click_places_a_pump_that_points_up_or_like_the_last_one() {
    let mut window = TestWindow::pool(true);
    window.press(PLAIN, Key::U);
    window.drag([20, 20], [20, 20]);
    window.drag([50, 20], [44, 23]);
    window.drag([80, 20], [80, 20]);
    let [first, aimed, clicked] = pumps(&window)[..] else { panic!("{:?}", pumps(&window)) };
    assert_eq!(first.velocity, Vec2::new(0.0, 1.5));
    assert!(aimed.velocity.angle_to(Vec2::new(-2.0, 1.0)).abs() < 1e-3);
    assert_eq!(clicked.velocity, aimed.velocity);
}

#[test]
fn a_long_and_nearly_upright_drag_from_a_corner_gives_a_whole_upright_pump_at_top_speed() {
    let mut window = TestWindow::pool(true);
    window.press(PLAIN, Key::U);
    window.drag([0, 0], [3, 90]);
    let expected = Pump { rect: IRect::new(0, 0, 8, 8), velocity: Vec2::Y * 6.0 };
    assert_eq!(pumps(&window), [expected]);
}

#[test]
fn a_drag_from_a_pump_turns_it_where_it_is() {
    let mut window = pool_with_pump();
    let before = pumps(&window)[0];
    window.drag([47, 32], [47, 26]);
    let [turned] = pumps(&window)[..] else { panic!("{:?}", pumps(&window)) };
    assert_eq!(turned.rect, before.rect);
    assert_eq!(turned.velocity, Vec2::NEG_Y * before.velocity.x);
    window.press(COMMAND, Key::Z);
    assert_eq!(pumps(&window), [before]);
}

#[test]
fn escape_cancels_a_pump_that_is_being_dragged_out() {
    let mut window = TestWindow::pool(false);
    window.press(PLAIN, Key::U);
    let place = window.cell(50, 30);
    window.send([Event::PointerMoved(place), button(place, true)]);
    window.press(PLAIN, Key::Escape);
    window.send([button(place, false)]);
    assert!(pumps(&window).is_empty() && !window.settings().fluid.enabled);
}

#[test]
fn a_click_the_right_button_erase_and_delete_each_remove_a_pump_as_one_step_to_undo() {
    let ways: [fn(&mut TestWindow); 4] = [
        |window| window.drag([52, 28], [52, 28]),
        |window| {
            let pos = window.cell(52, 28);
            window.send([true, false].map(|pressed| Event::PointerButton {
                pos,
                button: PointerButton::Secondary,
                pressed,
                modifiers: PLAIN,
            }));
        },
        |window| {
            window.press(PLAIN, Key::Num5);
            window.drag([30, 35], [70, 35]);
        },
        |window| {
            window.press(PLAIN, Key::M);
            window.drag([40, 20], [60, 40]);
            window.press(PLAIN, Key::Delete);
        },
    ];
    for (way, remove) in ways.into_iter().enumerate() {
        let mut window = pool_with_pump();
        window.drag([50, 42], [50, 42]);
        let both = pumps(&window);
        remove(&mut window);
        assert_eq!(pumps(&window), &both[1..], "way {way}");
        window.press(COMMAND, Key::Z);
        assert_eq!(pumps(&window), both, "way {way}");
    }
}

#[test]
fn a_pump_is_cut_turned_and_pasted_and_turns_moving_water_on_where_it_lands() {
    let mut window = pool_with_pump();
    let speed = pumps(&window)[0].velocity.x;
    window.press(PLAIN, Key::M);
    window.drag([40, 20], [59, 39]);
    window.press(COMMAND, Key::X);
    assert!(pumps(&window).is_empty());
    window.chosen().fluid.enabled = false;
    window.press(COMMAND, Key::V);
    window.press(PLAIN, Key::T);
    window.drag([20, 70], [20, 70]);
    let [pasted] = pumps(&window)[..] else { panic!("{:?}", pumps(&window)) };
    assert_eq!(pasted.rect, IRect::new(16, 66, 24, 74));
    assert!(pasted.velocity.abs_diff_eq(Vec2::NEG_Y * speed, 1e-4));
    assert!(window.settings().fluid.enabled);
    window.press(COMMAND, Key::Z);
    assert!(pumps(&window).is_empty() && !window.settings().fluid.enabled);
}

#[test]
fn resizing_asks_before_it_cuts_off_a_pump() {
    let mut window = TestWindow::sketchpad(None);
    window.press(PLAIN, Key::U);
    window.drag([90, 10], [90, 10]);
    window.click(&["Edit", "Resize the world"]);
    window.get_by_role_and_label(Role::SpinButton, "Width").focus();
    window.frames(2);
    window.send([Event::Text("50".into())]);
    window.press(PLAIN, Key::Enter);
    assert!(window.query_by_label_contains("The contents need 92 × 12").is_some());
}

#[test]
fn every_kind_of_device_has_an_icon_and_a_key_of_its_own() {
    use crate::scene::Tool;
    use crate::ui::tools::ToolInfo;
    for tool in Tool::all().filter(|tool| tool.device_kind().is_some()) {
        let ToolInfo { icon, key, .. } = ToolInfo::of(tool);
        assert!(key.is_some() && icon != crate::ui::shell::icon::PUZZLE_PIECE, "{tool:?}");
        assert_eq!(Tool::all().filter(|&other| ToolInfo::of(other).key == key).count(), 1);
    }
}
