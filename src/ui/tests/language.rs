//! Choosing a language, and every panel in it.

use egui_kittest::kittest::NodeT;

use super::*;
use crate::scene::Tool;
use crate::text::Language;
use crate::ui::shell::SystemLanguage;

#[test]
fn the_systems_language_holds_until_the_menu_chooses_another_which_is_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let in_japan = || {
        let mut window = TestWindow::sketchpad(Some(folder.path()));
        window.get_mut::<SystemLanguage>().0 = Language::Japanese;
        window.frames(3);
        window
    };
    let mut window = in_japan();
    assert!(window.query_by_label("砂").is_some() && window.query_by_label("sand").is_none());
    window.click(&["文A", "English"]);
    window.finish_jobs();
    in_japan().get_by_label("sand");
}

#[test]
fn in_japanese_no_panel_shows_an_english_word() {
    let mut window = TestWindow::sized("mill", [1900.0, 1800.0], 1.0);
    window.get_mut::<SystemLanguage>().0 = Language::Japanese;
    for page in [Drawer::Tools, Drawer::Materials, Drawer::Settings, Drawer::Editor] {
        window = window.with_drawer(page);
        for tool in Tool::all() {
            window.chosen().tools.selected = tool;
            window.frames(2);
            let shown = [Role::Button, Role::CheckBox, Role::Label]
                .map(|role| window.query_all_by_role(role));
            for node in shown.into_iter().flatten() {
                let text = node.accesskit_node().label().or(node.value()).unwrap_or_default();
                let mut words = text.split(|letter: char| !letter.is_ascii_lowercase());
                assert!(words.all(|word| word.len() < 3), "{text} in {page:?}");
            }
        }
    }
}
