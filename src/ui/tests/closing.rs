//! Every way of ending keeps the latest world and preferences.

use std::fs;
use std::path::Path;

use bevy::app::{AppLabel, SubApp};
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::{App, AppExit, First, Last, MessageWriter, PostUpdate, Resource, Update};
use bevy::prelude::{IntoScheduleConfigs, resource_exists};

use super::*;
use crate::ui::storage::{Desktop, Storage};

#[derive(Resource)]
struct Ending;

#[derive(AppLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Renderer;

fn app_in(folder: &Path, scene: &str) -> App {
    let storage = Storage::new(Desktop::new(Some(folder.into())));
    TestWindow::app(Scene::from_toml(scene).unwrap(), storage)
}

/// Changes the world and a preference. The test ends before another autosave is due, so only the
/// save on exit can keep these changes.
fn work_in(app: App) -> TestWindow {
    let mut window = TestWindow::of(app);
    window.drag([10, 40], [20, 40]);
    window.drag([10, 50], [20, 50]);
    window.press(PLAIN, Key::S);
    assert_ne!(window.count("sand"), 0);
    window
}

fn assert_kept(folder: &Path, checksum: u64) {
    let id = fs::read_to_string(folder.join("last-world.txt")).unwrap();
    let autosave = Scene::open(folder.join(format!("worlds/{id}.shoal")), &[]).unwrap();
    assert_eq!(Simulation::new(&autosave).checksum(), checksum);
    let preferences = fs::read_to_string(folder.join("preferences.toml")).unwrap();
    assert!(preferences.contains("shows_settings = true"), "{preferences}");
}

#[test]
fn an_exit_from_any_schedule_saves_within_that_frame() {
    for schedule in [First.intern(), Update.intern(), PostUpdate.intern(), Last.intern()] {
        for exit in [AppExit::Success, AppExit::error()] {
            let folder = tempfile::tempdir().unwrap();
            let mut app = app_in(folder.path(), "");
            let written = exit.clone();
            let end = move |mut exits: MessageWriter<AppExit>| {
                exits.write(written.clone());
            };
            app.add_systems(schedule, end.run_if(resource_exists::<Ending>));
            let mut window = work_in(app);
            window.app.insert_resource(Ending);
            window.frames(1);
            assert_eq!(window.app.should_exit(), Some(exit));
            assert_kept(folder.path(), window.checksum());
        }
    }
}

#[test]
fn an_exit_that_the_renderer_writes_after_the_last_schedule_saves_too() {
    let folder = tempfile::tempdir().unwrap();
    let mut renderer = SubApp::new();
    renderer.set_extract(|main_world, _| {
        if main_world.contains_resource::<Ending>() {
            main_world.write_message(AppExit::error());
        }
    });
    let mut app = app_in(folder.path(), "");
    app.insert_sub_app(Renderer, renderer);
    let mut window = work_in(app);
    window.app.insert_resource(Ending);
    window.frames(1);
    let checksum = window.checksum();
    window.app.world_mut().clear_all();
    assert_kept(folder.path(), checksum);
}

/// At any exit, Bevy's runner clears the world. On Cmd+Q that is all that happens.
#[test]
fn clearing_the_world_with_no_last_frame_saves_the_latest_tick() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = work_in(app_in(folder.path(), ""));
    let checksum = window.play(3).checksum();
    window.app.world_mut().clear_all();
    assert_kept(folder.path(), checksum);
}

#[test]
fn clearing_a_large_world_keeps_the_latest_edit() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = work_in(app_in(folder.path(), "world = { width = 600, height = 600 }"));
    let checksum = window.checksum();
    window.app.world_mut().clear_all();
    assert_kept(folder.path(), checksum);
}

#[test]
fn a_session_without_an_edit_leaves_the_last_ones_world_alone() {
    let folder = tempfile::tempdir().unwrap();
    let checksum = work_in(app_in(folder.path(), "")).checksum();
    TestWindow::of(app_in(folder.path(), "flock.count = 5")).play(3).app.world_mut().clear_all();
    assert_kept(folder.path(), checksum);
}

#[test]
fn a_closing_save_that_fails_makes_the_exit_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = work_in(app_in(folder.path(), ""));
    window.finish_jobs();
    fs::remove_dir_all(folder.path().join("worlds")).unwrap();
    fs::write(folder.path().join("worlds"), "a file in the folder's place").unwrap();
    window.drag([10, 60], [20, 60]);
    window.press(COMMAND, Key::Q);
    assert_eq!(window.app.should_exit(), Some(AppExit::error()));
}
