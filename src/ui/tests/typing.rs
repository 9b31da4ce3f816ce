//! Text fields: searching, shortcuts and input methods.

use bevy::input::keyboard::{Key as Logical, KeyCode};

use super::*;
use crate::ui::files::Stamps;

fn in_search() -> TestWindow {
    let mut window = TestWindow::sketchpad(None);
    window.click(&["Materials"]);
    window
}

fn typed(window: &TestWindow) -> String {
    window.get_by_role(Role::TextInput).value().unwrap()
}

fn letter(code: KeyCode, text: &str) -> [(KeyCode, Logical, bool); 2] {
    [true, false].map(|is_down| (code, Logical::Character(text.into()), is_down))
}

/// The key events of a shortcut that is typed so quickly that its modifier is released within the
/// same frame.
fn chord(code: KeyCode, text: &str) -> Vec<(KeyCode, Logical, bool)> {
    let command = if cfg!(target_os = "macos") { Logical::Super } else { Logical::Control };
    let modifier = |is_down| [(KeyCode::ControlLeft, command.clone(), is_down)];
    [&modifier(true)[..], &letter(code, text), &modifier(false)].concat()
}

#[test]
fn materials_are_found_by_name_by_group_and_by_what_they_do() {
    for (search, found) in
        [("MERC", "mercury"), ("devices", "cloner"), ("explodes water", "sodium")]
    {
        let mut window = in_search();
        window.send([Event::Text(search.into())]);
        assert!(
            window.query_by_label(found).is_some() && window.query_by_label("kelp").is_none(),
            "{search}"
        );
    }
}

#[test]
fn a_quick_shortcut_acts_on_a_text_field_and_types_no_letter() {
    let mut window = in_search();
    window.strike(&[letter(KeyCode::KeyO, "o"), letter(KeyCode::KeyI, "i")].concat());
    window.strike(&chord(KeyCode::KeyA, "a"));
    assert_eq!(typed(&window), "oi");
    window.strike(&[&letter(KeyCode::KeyL, "l")[..], &chord(KeyCode::KeyD, "d")].concat());
    assert_eq!(typed(&window), "l");
}

#[test]
fn an_input_method_names_a_stamp() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::sketchpad(Some(folder.path()));
    window.drag([10, 10], [14, 10]);
    window.press(COMMAND, Key::A);
    window.click(&["Edit", "Keep as a stamp"]);
    window.compose(&["s", "す", "すな", "砂"]);
    assert_eq!(typed(&window), "砂");
    window.press(PLAIN, Key::Enter);
    window.finish_jobs();
    assert_eq!(**window.get::<Stamps>(), ["砂"]);
}
