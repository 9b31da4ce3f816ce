//! Figures, the clipboard, the camera, time and files.

use super::*;
use crate::edit::Edit;
use crate::ui::shortcuts::SHORTCUTS;

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;

/// An empty box with the thinnest brush.
fn sketchpad(folder: Option<&Path>) -> Harness<'static, Desk> {
    let mut window = open_in(folder, "classic-sand", [1280.0, 900.0], 1.0);
    window.state_mut().controls().settings.tools.brush_extent = 1;
    window.run_steps(1);
    window
}

fn sand(window: &Harness<Desk>) -> u64 {
    window.state().tank.count("sand")
}

fn wait_for(window: &mut Harness<Desk>, message: &str) {
    for _ in 0..2000 {
        window.run_steps(1);
        if window.query_by_label_contains(message).is_some() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    panic!("no message says {message:?}");
}

#[test]
fn a_figure_is_drawn_on_release_and_is_one_step_to_undo() {
    for (key, cells) in [(Key::L, 21 + 10), (Key::B, 2 * (20 + 10))] {
        let mut window = sketchpad(None);
        press(&mut window, PLAIN, key);
        drag(&mut window, [10, 10], [30, 20]);
        assert_eq!(sand(&window), cells);
        press(&mut window, COMMAND, Key::Z);
        assert_eq!(sand(&window), 0);
        press(&mut window, COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(sand(&window), cells);
    }
}

#[test]
fn an_ellipse_is_closed_so_that_a_fill_stays_inside() {
    let mut window = sketchpad(None);
    press(&mut window, PLAIN, Key::E);
    drag(&mut window, [20, 30], [80, 70]);
    press(&mut window, PLAIN, Key::G);
    drag(&mut window, [50, 50], [50, 50]);
    assert!((1900..2150).contains(&sand(&window)), "{}", sand(&window));
}

#[test]
fn a_dialog_or_another_tool_in_mid_stroke_leaves_no_stray_line() {
    for (tool, interruption, dabs) in [
        (Key::L, Key::F1, 0),
        (Key::L, Key::Num4, 0),
        (Key::Num4, Key::F1, 1),
        (Key::B, Key::Escape, 0),
    ] {
        let mut window = sketchpad(None);
        press(&mut window, PLAIN, tool);
        let (from, to) = (cell(&window, 5, 5), cell(&window, 90, 10));
        frame(&mut window, [Event::PointerMoved(from), button(from, true)]);
        press(&mut window, PLAIN, interruption);
        frame(&mut window, [Event::PointerMoved(to)]);
        press(&mut window, PLAIN, Key::Escape);
        frame(&mut window, [Event::PointerMoved(from), button(to, false)]);
        assert_eq!(sand(&window), dabs);
    }
}

#[test]
fn the_right_button_erases_whatever_the_tool() {
    let mut window = sketchpad(None);
    drag(&mut window, [10, 10], [19, 10]);
    press(&mut window, PLAIN, Key::G);
    let pos = cell(&window, 15, 10);
    frame(
        &mut window,
        [true, false].map(|pressed| Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: PLAIN,
        }),
    );
    assert_eq!(sand(&window), 9);
}

#[test]
fn picking_takes_a_material_and_the_spout_tool_places_and_removes() {
    let mut window = sketchpad(None);
    click(&mut window, &["stone"]);
    drag(&mut window, [5, 5], [5, 5]);
    click(&mut window, &["salt", "Pick"]);
    drag(&mut window, [5, 5], [5, 5]);
    press(&mut window, PLAIN, Key::P);
    drag(&mut window, [50, 50], [50, 50]);
    assert_eq!(window.state_mut().tank.run(1).count("stone"), 2);
    drag(&mut window, [50, 51], [50, 51]);
    assert!(window.state().tank.world.resource::<crate::sand::Spouts>().0.is_empty());
}

#[test]
fn a_selection_is_cut_turned_and_pasted() {
    let mut window = sketchpad(None);
    drag(&mut window, [10, 10], [14, 10]);
    press(&mut window, PLAIN, Key::M);
    drag(&mut window, [10, 9], [14, 11]);
    assert_eq!(window.state_mut().controls().selection, Some(IRect::new(10, 9, 15, 12)));
    press(&mut window, COMMAND, Key::X);
    press(&mut window, COMMAND, Key::V);
    press(&mut window, PLAIN, Key::T);
    drag(&mut window, [50, 50], [50, 50]);
    assert_eq!(
        window.state().tank.places_of("sand"),
        [48, 49, 50, 51, 52].map(|y| IVec2::new(50, y))
    );
}

#[test]
fn a_named_stamp_is_there_in_the_next_session_and_typing_its_name_fires_no_shortcut() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = sketchpad(Some(folder.path()));
    drag(&mut window, [10, 10], [14, 10]);
    press(&mut window, PLAIN, Key::M);
    drag(&mut window, [5, 5], [20, 20]);
    click(&mut window, &["Keep as a stamp"]);
    press(&mut window, COMMAND, Key::Z);
    press(&mut window, PLAIN, Key::R);
    frame(&mut window, [Event::Text("bar".into())]);
    press(&mut window, PLAIN, Key::Enter);
    wait_for(&mut window, "Kept \"bar\"");
    assert_eq!(sand(&window), 5);

    let mut next = sketchpad(Some(folder.path()));
    assert!(next.state_mut().controls().preferences.has_seen_hint);
    click(&mut next, &["Select", "Stamps", "bar"]);
    drag(&mut next, [50, 50], [50, 50]);
    assert_eq!(sand(&next), 5);
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer_and_the_brush_still_lands_there() {
    let mut window = sketchpad(None);
    let (place, fitted) = (cell(&window, 40, 60), window.state().canvas);
    let wheel = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: vec2(0.0, 2.0),
        modifiers: COMMAND,
        phase: egui::TouchPhase::Move,
    };
    frame(&mut window, [Event::PointerMoved(place), Event::Zoom(2.0), wheel]);
    frame(&mut window, [button(place, true), button(place, false)]);
    assert!(window.state().canvas.width() > 2.5 * fitted.width());
    assert_eq!(window.state().tank.places_of("sand"), [IVec2::new(40, 60)]);
    press(&mut window, PLAIN, Key::Num0);
    assert_eq!(window.state().canvas, fitted);
}

#[test]
fn a_slider_drag_is_one_undo_step_and_the_panel_follows() {
    let mut window = open("classic-boids");
    drag_slider_to_its_end(&mut window, "flock.max_speed");
    press(&mut window, COMMAND, Key::Z);
    assert_eq!(
        (settings(&window).flock.max_speed, window.state_mut().controls().settings.flock.max_speed),
        (0.4, 0.4)
    );
    assert_eq!(window.state().tank.world.resource::<History>().steps(), [0, 1]);
}

#[test]
fn the_timeline_pauses_and_goes_back_and_changing_tool_there_keeps_the_future() {
    let mut window = open("scan-orders");
    window.state_mut().tank.world.resource_scope(
        |world, mut history: bevy::prelude::Mut<History>| {
            (0..200).for_each(|_| assert!(history.run_tick(world, None)));
        },
    );
    let latest = window.state().tank.checksum();
    window.run_steps(1);
    let rail = window.get_by_role_and_label(Role::Slider, "timeline").rect();
    frame(&mut window, [Event::PointerMoved(rail.center()), button(rail.center(), true)]);
    frame(&mut window, [button(rail.center(), false)]);
    assert!(
        window.state_mut().controls().paused
            && window.state().tank.checksum()
                == Tank::built_in("scan-orders", &[]).run(100).checksum()
    );
    press(&mut window, PLAIN, Key::L);
    drag_slider_to_its_end(&mut window, "timeline");
    assert_eq!(window.state().tank.checksum(), latest);
}

#[test]
fn resizing_will_not_cut_anything_off_unasked() {
    let mut window = sketchpad(None);
    drag(&mut window, [90, 10], [90, 10]);
    click(&mut window, &["Edit", "Resize the world"]);
    window.get_by_role_and_label(Role::SpinButton, "Width").focus();
    window.run_steps(2);
    frame(&mut window, [Event::Text("50".into())]);
    press(&mut window, PLAIN, Key::Enter);
    assert_eq!(settings(&window).size(), UVec2::splat(100));
    click(&mut window, &["The contents need 91 × 11", "Cut off what does not fit"]);
    press(&mut window, PLAIN, Key::Enter);
    assert_eq!((settings(&window).size(), sand(&window)), (UVec2::new(50, 100), 0));
}

#[test]
fn the_interface_never_grows_beyond_the_room_for_its_menus() {
    for (size, expected) in [([1024.0, 600.0], 1.25), ([3840.0, 2160.0], 3.0)] {
        let mut window = open_sized("classic-sand", size, 1.0);
        window.state_mut().controls().preferences.interface_scale = 3.0;
        window.run_steps(2);
        assert_eq!(window.ctx.zoom_factor(), expected);
    }
}

#[test]
fn f1_lists_every_shortcut() {
    let mut window = open_sized("classic-sand", [1024.0, 600.0], 1.0);
    press(&mut window, PLAIN, Key::F1);
    assert!(SHORTCUTS.iter().all(|(.., name)| window.query_all_by_label(name).count() > 0));
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_save_opens_and_a_spoilt_one_leaves_the_world_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut window) = (folder.path().join("my tank.shoal"), sketchpad(Some(folder.path())));
    drag(&mut window, [10, 10], [14, 10]);
    window.state_mut().controls().errands.push(Errand::File(FileUse::Save, path.clone()));
    wait_for(&mut window, "Saved ");
    let saved = window.state().tank.checksum();
    window.run_steps(2);
    window.state_mut().tank.world.resource_mut::<Files>().drain();

    let mut next = open_in(Some(folder.path()), "classic-boids", [1280.0, 900.0], 1.0);
    assert_eq!(next.state_mut().controls().shelf.thumbnails.len(), 1);
    next.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.clone())));
    next.run_steps(3);
    assert_eq!(next.state().tank.checksum(), saved);
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..100]).unwrap();
    click(&mut next, &["File", "Open recent"]);
    next.get_all_by_label("my tank.shoal").last().unwrap().click();
    wait_for(&mut next, "it is truncated");
    assert_eq!(next.state().tank.checksum(), saved);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_as_the_cause() {
    let mut window = sketchpad(None);
    window.state_mut().controls().errands.push(Errand::File(FileUse::Save, "/dev/full".into()));
    wait_for(&mut window, "No space left on device");
}

#[test]
fn a_damaged_autosave_is_set_aside_and_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    for (nth, contents) in [(1, "first"), (2, "second")] {
        std::fs::write(folder.path().join("autosave.shoal"), contents).unwrap();
        wait_for(
            &mut sketchpad(Some(folder.path())),
            &format!("set aside as autosave-damaged-{nth}.shoal"),
        );
    }
    assert_eq!(
        std::fs::read_to_string(folder.path().join("autosave-damaged-1.shoal")).unwrap(),
        "first"
    );
}

#[test]
fn opening_the_same_scene_again_does_not_aim_save_at_the_old_file() {
    let mut window = sketchpad(None);
    let controls = window.state_mut().controls();
    controls.file = Some("mine.shoal".into());
    controls.open(controls.scene.clone());
    window.run_steps(2);
    assert_eq!(window.state_mut().controls().file, None);
}

#[test]
fn an_edit_made_for_one_scene_never_lands_in_another() {
    let mut window = open("aquarium");
    let own = Edit::Stroke {
        brush: window.state().tank.brush("sea fan", 3),
        path: vec![IVec2::splat(9)],
    };
    let controls = window.state_mut().controls();
    controls.open(crate::Scene::from_toml("").unwrap().into());
    controls.edit(own);
    window.run_steps(2);
    assert_eq!(window.state().tank.grid().occupied().count(), 0);
}

#[test]
fn two_copies_keep_an_autosave_each_and_the_next_start_gets_the_one_that_was_drawn_in() {
    let folder = tempfile::tempdir().unwrap();
    let path_of =
        |window: &Harness<Desk>| files::autosave_path(&window.state().tank.world).unwrap();
    let (mut first, mut second) = (sketchpad(Some(folder.path())), sketchpad(Some(folder.path())));
    let paths = [&first, &second].map(path_of);
    assert_eq!(paths, ["autosave.shoal", "autosave-2.shoal"].map(|name| folder.path().join(name)));

    drag(&mut second, [10, 10], [20, 10]);
    for window in [&mut second, &mut first] {
        let world = &mut window.state_mut().tank.world;
        world.resource_mut::<Time<Real>>().advance_by(std::time::Duration::from_secs(9));
        files::keep_up(world);
        world.resource_mut::<Files>().drain();
    }
    assert_eq!(paths.each_ref().map(|path| path.exists()), [false, true]);
    drop((first, second));
    assert_eq!(path_of(&sketchpad(Some(folder.path()))), paths[1]);
}

#[test]
fn the_letter_of_a_chord_is_not_typed_into_the_dialog_that_it_opens() {
    let mut window = sketchpad(None);
    let (key, modifiers) = (Key::O, Modifiers::COMMAND);
    let chord = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    frame(&mut window, [chord, Event::Text("o".into())]);
    window.run_steps(2);
    assert_eq!(window.get_by_role(Role::TextInput).value().as_deref(), Some(""));
}

#[test]
fn a_drawing_can_be_restored_after_other_scenes_have_taken_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = sketchpad(Some(folder.path()));
    drag(&mut window, [10, 10], [20, 10]);
    for scene in ["mill", "swarm", "school"] {
        // Until the writing thread has caught up, another autosave is not due.
        let (path, checksum) =
            (folder.path().join("autosave.shoal"), window.state().tank.checksum());
        while crate::Scene::open(&path, &[]).map(|it| crate::Simulation::new(&it).checksum())
            != Ok(checksum)
        {
            let world = &mut window.state_mut().tank.world;
            world.resource_mut::<Time<Real>>().advance_by(std::time::Duration::from_secs(9));
            files::keep_up(world);
        }
        window.state_mut().controls().open(crate::Scene::open(scene, &[]).unwrap().into());
        window.run_steps(2);
        window.state_mut().tank.run(scene.len());
    }
    let autosaves = window.state_mut().controls().shelf.autosaves();
    assert_eq!(autosaves.len(), 2);
    let earlier = folder.path().join("autosave-earlier-1.shoal");
    window.state_mut().controls().errands.push(Errand::Restore(earlier));
    window.run_steps(3);
    assert_eq!(sand(&window), 11);
}
