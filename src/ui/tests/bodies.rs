//! Drawing loose, setting loose, grabbing and pinning, through the real frame systems.

use bevy_egui::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::harness::{TestWindow, button};
use crate::bodies::Bodies;

fn lowest(window: &mut TestWindow, material: &str) -> i32 {
    window.places_of(material).iter().map(|at| at.y).min().unwrap()
}

/// Opens a pool, and draws a bar of stone in the air above it with the tool that `key` selects.
fn with_bar(key: Key, is_loose: bool) -> TestWindow {
    let mut window = TestWindow::pool(true);
    window.press(Modifiers::NONE, key);
    window.click(&["stone"]);
    if is_loose {
        window.click(&["Tools", "Loose"]);
    }
    window.drag([30, 80], [60, 84]);
    window
}

#[test]
fn what_is_drawn_loose_falls_and_one_undo_takes_it_back() {
    for key in [Key::Num4, Key::L, Key::B, Key::E] {
        assert!(lowest(with_bar(key, false).play(100), "stone") > 70);
        let mut window = with_bar(key, true);
        assert!(window.settings().bodies.enabled);
        assert!(lowest(window.play(100), "stone") < 55, "{key:?}");
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(window.count("stone"), 0);
        assert!(!window.settings().bodies.enabled);
    }
}

#[test]
fn select_sets_loose_and_fixes() {
    let mut window = with_bar(Key::L, false);
    window.press(Modifiers::NONE, Key::M);
    window.drag([5, 70], [95, 95]);
    window.click(&["Set loose"]);
    let fallen = lowest(window.play(15), "stone");
    assert!(fallen < 76);
    window.drag([5, 5], [95, 95]);
    window.click(&["Fix"]);
    let fixed = lowest(&mut window, "stone");
    assert_eq!(lowest(window.play(30), "stone"), fixed);
}

#[test]
fn grab_lifts_a_body_until_the_button_is_let_go() {
    let mut window = with_bar(Key::L, true);
    window.play(400).press(Modifiers::NONE, Key::A);
    let stone = window.places_of("stone");
    let held = stone[stone.len() / 2];
    let [from, to] = [window.cell(held.x, held.y), window.cell(50, 90)];
    window.send([Event::PointerMoved(from), button(from, true)]);
    window.send([Event::PointerMoved(to)]);
    assert!(window.play(150).read(|tank| tank.mean_y("stone")) > 70.0);
    window.send([button(to, false)]);
    assert!(lowest(window.play(150), "stone") < 50);
}

#[test]
fn a_click_pins_a_body_a_second_frees_it_and_a_miss_is_explained() {
    let mut window = with_bar(Key::L, true);
    window.press(Modifiers::NONE, Key::J);
    window.drag([80, 20], [80, 20]);
    window.get_by_label_contains("Nothing is loose");
    let stone = window.places_of("stone");
    let at = stone[stone.len() / 2].to_array();
    window.drag(at, at);
    assert!(lowest(window.play(200), "stone") > 55);
    window.drag(at, at);
    assert_eq!(window.get::<Bodies>().pins().count(), 0);
    assert!(lowest(window.play(200), "stone") < 30);
}
