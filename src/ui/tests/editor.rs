//! Making materials and species in the panel, through the real frame systems.

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::harness::TestWindow;
use crate::edit::{History, LoadedScene};
use crate::sand::{Material, Materials};
use crate::scene::Scene;
use crate::ui::files::FilePurpose;
use crate::ui::playback::Playback;
use crate::ui::shell::Drawer;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;
use crate::ui::tools::Palette;

fn with_copy() -> TestWindow {
    let mut window = TestWindow::sized("classic-sand", [1900.0, 1800.0], 1.0);
    window.click(&["Materials", "Make", "Make a copy"]);
    window
}

#[test]
fn a_copy_is_in_hand_a_drag_changes_it_at_once_and_each_is_one_step_to_undo() {
    let mut window = with_copy();
    window.drag([50, 50], [50, 50]);
    assert!(window.count("sand 2") > 0);
    let density = |window: &TestWindow| {
        let materials = window.get::<Materials>();
        materials.named("sand 2").map(|id| materials[id].density)
    };
    window.drag_slider_to_its_end("Density");
    assert_eq!(density(&window), Some(20_000.0));
    assert_eq!(window.get::<History>().steps()[0], 3);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(density(&window), Some(1600.0));
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(density(&window), None);
    assert!(window.get::<Materials>().has(window.get::<Palette>().material));
}

#[test]
fn an_error_is_explained_beside_it_and_changes_nothing_until_it_is_mended() {
    let mut window = with_copy();
    let reactions = |window: &TestWindow| {
        window.get::<Materials>()[window.get::<Palette>().material].reactions.len()
    };
    window.click(&["Add a reaction"]);
    window.frames(20);
    assert!(window.query_by_label_contains("Not in force: it does nothing").is_some());
    assert_eq!(reactions(&window), 1);
    window.drag_slider_to_its_end("Blast");
    assert!(window.query_by_label_contains("Not in force").is_none());
    assert_eq!(reactions(&window), 2);
}

#[test]
fn a_species_is_copied_changed_and_released() {
    let mut window = TestWindow::sized("school", [1900.0, 1800.0], 1.0);
    window.press(Modifiers::NONE, Key::Num3);
    window.click(&["Materials", "Make", "Make a copy"]);
    window.drag_slider_to_its_end("Stripes");
    window.get_by_role_and_label(Role::CheckBox, "Hunts").click();
    window.frames(3);
    window.drag([40, 40], [40, 40]);
    let scene = window.get::<LoadedScene>().0.clone();
    let (_, made) = scene.species_table.iter().last().unwrap();
    assert!(made.stripes == 8 && made.hunts);
    assert!(window.read(|tank| tank.measures().species[&made.name]) > 0);
}

#[test]
fn a_name_counts_only_once_it_is_typed_in_full() {
    let mut window = with_copy();
    let name = |window: &TestWindow| {
        window.get::<Materials>()[window.get::<Palette>().material].name.clone()
    };
    for (typed, expected) in [("water", "sand 2"), ("grit", "grit")] {
        window.get_by_role_and_label(Role::TextInput, "Name").click();
        window.frames(2);
        window.press(Modifiers::COMMAND, Key::A);
        typed.chars().for_each(|letter| window.send([Event::Text(letter.into())]));
        window.press(Modifiers::NONE, Key::Enter);
        assert_eq!(name(&window), expected);
    }
}

fn in_hand(window: &TestWindow) -> &Material {
    &window.get::<Materials>()[window.get::<Palette>().material]
}

/// Replaces the text of a field, and leaves the cursor in it.
fn type_into(window: &mut TestWindow, role: Role, label: &str, text: &str) {
    // A slider's number has no label of its own, and is found by its row.
    let labelled = if role == Role::SpinButton { Role::Slider } else { role };
    let row = window.get_by_role_and_label(labelled, label).rect().center().y;
    window
        .get_all_by_role(role)
        .find(|field| field.rect().y_range().contains(row))
        .unwrap()
        .click();
    window.frames(2);
    window.press(Modifiers::COMMAND, Key::A);
    text.chars().for_each(|letter| window.send([Event::Text(letter.into())]));
}

#[test]
fn a_name_without_enter_and_dragged_sliders_are_kept_when_the_drawer_closes() {
    for (typed, name) in [("grit", "grit"), ("water", "sand 2")] {
        let mut window = with_copy();
        type_into(&mut window, Role::TextInput, "Name", typed);
        window.drag_slider_to_its_end("Density");
        window.drag_slider_to_its_end("Glow");
        let was_paused = window.get::<Playback>().is_paused;
        window.press(Modifiers::NONE, Key::Space);
        assert_ne!(window.get::<Playback>().is_paused, was_paused);
        window.click(&["Close"]);
        let made = in_hand(&window);
        assert_eq!((made.name.as_str(), made.density, made.glow), (name, 20_000.0, 1.0));
        assert_eq!(window.query_by_label_contains("the old one stays").is_some(), typed != name);
        assert_eq!(window.get::<History>().steps()[0], 4);
    }
}

#[test]
fn a_number_without_enter_is_kept_when_the_drawer_closes() {
    let mut window = with_copy();
    type_into(&mut window, Role::SpinButton, "Density", "123");
    window.click(&["Close"]);
    assert_eq!(in_hand(&window).density, 123.0);
}

#[test]
fn the_key_that_saves_works_while_typing_and_saves_what_was_typed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.shoal");
    let mut window = with_copy();
    window.choose_file(FilePurpose::Save, &path);
    type_into(&mut window, Role::TextInput, "Name", "grit");
    type_into(&mut window, Role::SpinButton, "Density", "123");
    window.press(Modifiers::COMMAND, Key::S);
    window.frames(2);
    window.finish_jobs();
    let saved = Scene::open(&path, &[]).unwrap().materials;
    assert_eq!(saved.named("grit").map(|id| saved[id].density), Some(123.0));
}

#[test]
fn a_typed_value_beyond_the_slider_is_taken_exactly_or_refused_with_its_limits() {
    let mut window = with_copy();
    for (typed, density, is_refused) in [
        ("50000", 50_000.0, false),
        ("200000", 50_000.0, true),
        ("1,600", 50_000.0, true),
        ("0,5", 0.5, false),
        ("12.345678", 12.345_678, false),
        ("", 12.345_678, false),
    ] {
        type_into(&mut window, Role::SpinButton, "Density", typed);
        window.press(Modifiers::NONE, Key::Enter);
        window.frames(2);
        assert_eq!(in_hand(&window).density, density, "{typed}");
        let error = window.query_by_label_contains("from 0.001 to 100000");
        assert_eq!(error.is_some(), is_refused, "{typed}");
    }
}

#[test]
fn one_tick_makes_a_material_burn_melt_dissolve_or_explode_and_another_takes_that_back() {
    for (wish, agent) in
        [("Burns", "ember"), ("Melts", "furnace"), ("Dissolves", "water"), ("Explodes", "ember")]
    {
        let toml = format!(
            "material = {{ name = 'stuff', density = 900 }}
            paint = [{{ material = 'stuff', rect = [40, 0, 12, 6] }}, {{ material = '{agent}', rect = [0, 0, 40, 12] }}]"
        );
        let scene = Scene::from_toml(&toml).unwrap();
        let stuff = scene.materials.named("stuff").unwrap();
        let app = TestWindow::app(scene, Storage::new(Threadless::on_disk(None)));
        let mut window = TestWindow::of(app).with_drawer(Drawer::Editor);
        window.get_mut::<Palette>().material = stuff;
        window.frames(2);
        window.click(&[wish, wish]);
        assert!(window.get::<Materials>()[stuff].reactions.is_empty(), "{wish}");
        window.click(&[wish]);
        let left = window.play(500).count("stuff");
        assert!(left < 50, "{wish} leaves {left} of 72");
    }
}

#[test]
fn a_new_reaction_opens_in_sight_and_its_lists_of_materials_can_be_searched() {
    let mut window =
        TestWindow::sized("classic-sand", [1280.0, 720.0], 1.0).with_drawer(Drawer::Editor);
    window.widget("Add a reaction").scroll_to_me();
    window.frames(3);
    window.click(&["Add a reaction"]);
    window.frames(5);
    assert!(window.widget("Touching").rect().bottom() < 670.0);
    window.click(&["Touching"]);
    window.send([Event::Text("wet".into())]);
    let is_offered = |name| window.query_by_role_and_label(Role::CheckBox, name).is_some();
    assert!(is_offered("wet sand") && is_offered("wet sponge") && !is_offered("lava"));
}
