//! The Stir tool, and the switch for moving water.

use bevy::math::Vec2;

use super::*;
use crate::fluid::{Currents, HeldStirrer, Stirrer};
use crate::sand::HeldBrush;
use crate::ui::input::Action;

fn press_at(window: &mut TestWindow, x: i32, y: i32) {
    window.press(PLAIN, Key::W);
    let place = window.cell(x, y);
    window.send([Event::PointerMoved(place), button(place, true)]);
}

/// Moves the pointer right from (20, 30), by one cell for each tick.
fn sweep(window: &mut TestWindow, ticks_a_frame: i32) -> Stirrer {
    press_at(window, 20, 30);
    for frame in 1..=36 / ticks_a_frame {
        let place = window.cell(20 + frame * ticks_a_frame, 30);
        window.slow_frame([Event::PointerMoved(place)], ticks_a_frame as u64);
    }
    held(window).unwrap()
}

fn held(window: &TestWindow) -> Option<Stirrer> {
    window.get::<HeldStirrer>().0
}

fn current_at(window: &TestWindow, point: Vec2) -> Vec2 {
    window.get::<Currents>().liquid.velocity_at(point)
}

#[test]
fn the_water_follows_the_pointer_and_one_undo_takes_it_back() {
    let mut window = TestWindow::pool(true);
    let before = window.checksum();
    let stirrer = sweep(&mut window, 1);
    let current = current_at(&window, stirrer.at);
    assert!((0.6..1.2).contains(&current.x), "{current}");
    window.send([button(window.cell(56, 30), false)]);
    assert_eq!(window.count("water"), 6000);
    window.press(COMMAND, Key::Z);
    assert_eq!(window.checksum(), before);
    assert_eq!(window.get::<History>().steps(), [0, 1]);
}

#[test]
fn the_stirrer_keeps_pace_with_the_pointer_at_any_frame_rate_speed_and_zoom() {
    for ticks_a_frame in [1, 2] {
        for speed in [0.5, 1.0, 2.0] {
            for zoom in [0, 1] {
                let mut window = TestWindow::pool(true);
                window.get_mut::<Playback>().speed = speed;
                window.trigger(Action::Zoom(zoom));
                window.frames(2);
                let Stirrer { at, velocity, .. } = sweep(&mut window, ticks_a_frame);
                let case = format!("{ticks_a_frame} ticks a frame, {speed}x, zoom {zoom}");
                assert!((52.0..57.0).contains(&at.x), "{at} at {case}");
                // Within a long frame the stirrer is fastest in the first tick, and this samples
                // the last.
                let slowest = 0.9 / ticks_a_frame as f32;
                assert!((slowest..1.1).contains(&velocity.x), "{velocity} at {case}");
            }
        }
    }
}

#[test]
fn a_flick_out_of_the_world_is_held_to_the_top_speed_and_then_comes_to_rest() {
    let mut window = TestWindow::pool(true);
    press_at(&mut window, 20, 30);
    window.slow_frame([Event::PointerMoved(window.cell(5000, 30))], 1);
    assert!((held(&window).unwrap().velocity.x - 5.0).abs() < 1e-3);
    window.slow_frame([], 60);
    let stirrer = held(&window).unwrap();
    assert_eq!(stirrer.velocity, Vec2::ZERO);
    assert_eq!(stirrer.at.x.round(), 100.0);
}

#[test]
fn whatever_ends_the_stroke_lifts_the_stirrer() {
    for ending in [
        button(Pos2::ZERO, false),
        key_down(PLAIN, Key::L),
        key_down(PLAIN, Key::Escape),
        key_down(PLAIN, Key::F1),
        key_down(PLAIN, Key::R),
        key_down(COMMAND, Key::Z),
        Event::WindowFocused(false),
    ] {
        let mut window = TestWindow::pool(true);
        press_at(&mut window, 20, 30);
        window.slow_frame([Event::PointerMoved(window.cell(30, 30))], 2);
        assert!(held(&window).is_some());
        window.slow_frame([ending.clone(), Event::PointerMoved(window.cell(40, 30))], 2);
        assert_eq!(held(&window), None, "{ending:?}");
    }
}

#[test]
fn an_undo_in_the_same_frame_as_a_move_leaves_no_brush_pouring() {
    let mut window = TestWindow::sketchpad(None);
    let place = window.cell(20, 30);
    window.send([Event::PointerMoved(place), button(place, true)]);
    window.send([key_down(COMMAND, Key::Z), Event::PointerMoved(window.cell(40, 30))]);
    assert!(window.get::<HeldBrush>().0.is_none());
}

#[test]
fn moving_the_pointer_during_a_pause_stirs_nothing_afterwards() {
    let mut window = TestWindow::pool(true);
    window.press(PLAIN, Key::Space);
    press_at(&mut window, 20, 30);
    assert!(window.query_by_label_contains("the world is paused").is_some());
    window.send([Event::PointerMoved(window.cell(80, 30))]);
    window.press(PLAIN, Key::Space);
    window.slow_frame([], 1);
    assert_eq!(held(&window).unwrap().velocity, Vec2::ZERO);
}

#[test]
fn stirring_turns_moving_water_on_says_so_and_is_still_one_step_to_undo() {
    let mut window = TestWindow::pool(false);
    let before = window.checksum();
    let stirrer = sweep(&mut window, 1);
    window.send([button(window.cell(56, 30), false)]);
    assert!(current_at(&window, stirrer.at).x > 0.6);
    assert!(window.query_by_label_contains("Moving water is now on").is_some());
    window.press(COMMAND, Key::Z);
    assert!(!window.settings().fluid.enabled && !window.chosen().fluid.enabled);
    assert_eq!(window.checksum(), before);
    assert_eq!(window.get::<History>().steps(), [0, 1]);
}

#[test]
fn the_sliders_for_fish_in_a_current_show_only_with_moving_water() {
    let mut window = TestWindow::pool(false).with_drawer(Drawer::Settings);
    let sliders = |window: &TestWindow| {
        ["fluid.rheotaxis", "fluid.wakes"]
            .map(|key| window.query_by_role_and_label(Role::Slider, &slider_of(key)).is_some())
    };
    window.click(&["Water and bodies"]);
    window.frames(20);
    assert_eq!(sliders(&window), [false; 2]);
    window.click(&["Moving water"]);
    assert_eq!(sliders(&window), [true; 2]);
}

#[test]
fn a_new_world_has_moving_water() {
    let mut window = TestWindow::sketchpad(None);
    window.click(&["File", "New world", "Create"]);
    assert!(window.settings().fluid.enabled);
}

#[test]
fn one_key_steps_through_the_flow_views_and_back() {
    use crate::scene::FlowOverlay::{Off, Pressure, Velocity};
    let mut window = TestWindow::pool(true);
    for expected in [Velocity, Pressure, Off] {
        window.press(PLAIN, Key::V);
        assert_eq!(window.chosen().view.flow, expected);
    }
}
