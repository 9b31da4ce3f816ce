//! The window for those who use a keyboard, a screen reader, larger text or less motion.

use egui_kittest::kittest::NodeT;

use super::*;
use crate::scene::Tool;
use crate::ui::shell::{Appearance, SystemWishes};
use crate::view::WorldView;

const CONTROLS: [Role; 8] = [
    Role::Button,
    Role::CheckBox,
    Role::RadioButton,
    Role::ComboBox,
    Role::Slider,
    Role::SpinButton,
    Role::TextInput,
    Role::ColorWell,
];

/// The name that a screen reader would say. The signs of the icon font are no name.
fn name_of(node: &egui_kittest::Node) -> String {
    node.accesskit_node()
        .label()
        .unwrap_or_default()
        .chars()
        .filter(|it| it.is_alphanumeric() || *it == ' ')
        .collect()
}

fn focus(window: &TestWindow) -> Option<String> {
    window.query_all_by(|node| node.is_focused()).next().map(|node| name_of(&node))
}

fn tab_to(window: &mut TestWindow, name: &str) {
    let is_reached = (0..400).any(|_| {
        window.press(PLAIN, Key::Tab);
        focus(window).is_some_and(|own| own.contains(name))
    });
    assert!(is_reached, "{name}");
}

#[test]
fn every_control_has_a_name() {
    let mut nameless = std::collections::BTreeSet::new();
    for scene in ["mill", "neck", "ohm"] {
        let mut window = TestWindow::sized(scene, [1900.0, 1800.0], 1.0);
        window.get_mut::<Appearance>().shows_time = true;
        window.chosen().view.lab = true;
        for page in [Drawer::Tools, Drawer::Materials, Drawer::Settings, Drawer::Editor] {
            window = window.with_drawer(page);
            for tool in Tool::all().filter(|&tool| {
                page == Drawer::Tools || [Tool::Spray, Tool::AddFish].contains(&tool)
            }) {
                window.chosen().tools.selected = tool;
                window.frames(2);
                let controls = CONTROLS.into_iter().flat_map(|role| window.query_all_by_role(role));
                let without = controls.filter(|node| name_of(node).trim().is_empty());
                nameless.extend(without.map(|node| {
                    format!("{:?} at {} in {page:?}", node.accesskit_node().role(), node.rect().min)
                }));
            }
        }
    }
    assert!(nameless.is_empty(), "{nameless:#?}");
}

#[test]
fn the_keyboard_alone_chooses_a_material_moves_a_slider_and_draws() {
    let mut window = TestWindow::sketchpad(None);
    tab_to(&mut window, "stone");
    window.press(PLAIN, Key::Space);
    assert!(!window.get::<Playback>().is_paused);

    tab_to(&mut window, "Cohesion");
    let before = window.settings().flock.cohesion.weight;
    window.press(PLAIN, Key::ArrowRight);
    assert!(window.settings().flock.cohesion.weight > before);

    tab_to(&mut window, "The world");
    window.send([key_down(PLAIN, Key::Enter)]);
    (0..10).for_each(|_| window.press(PLAIN, Key::ArrowRight));
    window.press(PLAIN, Key::Enter);
    let line = window.places_of("stone");
    assert!(line.len() > 10 && line.iter().all(|at| at.y == line[0].y), "{line:?}");
    window.press(PLAIN, Key::ArrowUp);
    assert_eq!(window.places_of("stone"), line);
}

#[test]
fn a_panel_scrolls_to_the_control_that_gets_the_focus() {
    let mut window =
        TestWindow::sized("school", [1280.0, 500.0], 1.0).with_drawer(Drawer::Settings);
    tab_to(&mut window, "World");
    window.frames(3);
    assert!(window.widget("World").rect().bottom() < 460.0);
}

#[test]
fn the_systems_wishes_enlarge_the_text_and_still_the_decoration() {
    let mut window = TestWindow::sketchpad(None);
    *window.get_mut() = SystemWishes { less_motion: true, text_scale: 1.5 };
    window.frames(3);
    assert_eq!(window.context().zoom_factor(), 1.5);
    assert!(window.get::<WorldView>().prefers_stillness);
}
