//! The Lab panel and the lessons.

use super::*;
use crate::edit::LoadedScene;
use crate::lab::tracks::{TrackOptions, Tracks};
use crate::lab::{Columns, Lesson, REGIMES};
use crate::scene::read_bytes;
use crate::text::Language;
use crate::ui::lab::Measurements;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;

fn sampled_ticks(window: &TestWindow) -> Vec<u64> {
    let samples = window.get::<Measurements>().samples();
    let mut ticks: Vec<_> = samples.map(|sample| sample.measures.tick).collect();
    ticks.reverse();
    ticks
}

/// The text of the Lab's CSV.
fn exported(window: &mut TestWindow) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("measures.csv");
    window.choose_file(FilePurpose::ExportMeasures, &path);
    std::fs::read_to_string(path).unwrap()
}

/// The tick and the number of fish in each row of the Lab's CSV.
fn exported_fish(window: &mut TestWindow) -> String {
    let start = |row: &str| row.split(',').take(2).collect::<Vec<_>>().join(":");
    exported(window).lines().skip(1).map(start).collect::<Vec<_>>().join(" ")
}

fn request(window: &mut TestWindow, ask: impl FnOnce(&mut Requests)) {
    ask(&mut window.get_mut::<Requests>());
    window.frames(2);
}

fn window_on(toml: &str) -> TestWindow {
    let storage = Storage::new(Threadless::on_disk(None));
    TestWindow::of(TestWindow::app(Scene::from_toml(toml).unwrap(), storage))
}

#[test]
fn a_small_world_is_sampled_from_its_start_and_a_reset_starts_the_samples_again() {
    let mut window = TestWindow::open("classic-boids");
    window.play(12);
    window.press(PLAIN, Key::K);
    window.play(9);
    assert_eq!(sampled_ticks(&window), [0, 5, 10, 15, 20]);
    window.press(PLAIN, Key::R);
    window.play(6);
    assert_eq!(sampled_ticks(&window), [0, 5]);
}

#[test]
fn a_large_world_is_sampled_only_while_the_lab_is_open() {
    let mut window = window_on("world = { width = 600, height = 500 }");
    window.play(7);
    assert_eq!(sampled_ticks(&window), [0; 0]);
    assert_eq!(exported_fish(&mut window), "7:0");
    window.press(PLAIN, Key::K);
    window.play(3);
    assert_eq!(sampled_ticks(&window), [7, 10]);
}

#[test]
fn undo_and_redo_bring_back_the_samples_of_the_run_that_they_return_to() {
    let mut window = window_on("flock.count = 3");
    window.play(6);
    request(&mut window, |requests| requests.edit(Edit::Population(8)));
    window.play(10);
    let with_the_edit = "0:3 5:3 10:8 15:8";
    assert_eq!(exported_fish(&mut window), with_the_edit);
    request(&mut window, Requests::undo);
    assert_eq!(exported_fish(&mut window), "0:3 5:3");
    window.play(5);
    assert_eq!(exported_fish(&mut window), "0:3 5:3 10:3");
    request(&mut window, Requests::redo);
    assert_eq!(exported_fish(&mut window), with_the_edit);

    request(&mut window, |requests| requests.edit(Edit::Resize(UVec2::splat(120))));
    assert_eq!(exported_fish(&mut window), with_the_edit);
    window.press(PLAIN, Key::R);
    assert_eq!(sampled_ticks(&window), [0]);
    request(&mut window, Requests::undo);
    assert_eq!(exported_fish(&mut window), with_the_edit);
}

#[test]
fn a_rewind_hides_later_samples_and_playing_on_replaces_them() {
    let mut window = window_on("flock.count = 3");
    window.play(16);
    request(&mut window, |requests| requests.seek(7));
    assert_eq!(exported_fish(&mut window), "0:3 5:3");
    request(&mut window, |requests| requests.seek(16));
    assert_eq!(exported_fish(&mut window), "0:3 5:3 10:3 15:3");
    request(&mut window, |requests| requests.seek(7));
    request(&mut window, |requests| requests.amend(Edit::Population(8)));
    window.play(4);
    assert_eq!(exported_fish(&mut window), "0:3 5:3 10:8");
    request(&mut window, Requests::undo);
    assert_eq!(exported_fish(&mut window), "0:3 5:3 10:3 15:3");
}

#[test]
fn the_lab_says_that_a_measure_of_one_fish_is_undefined() {
    let mut window = window_on("flock.count = 1\nlab.panel = true");
    window.play(5);
    window.get_by_label("Too few fish to have a regime.");
    window.get_by_label_contains("rotation undefined");
}

#[test]
fn the_export_is_the_table_of_samples() {
    let mut window = TestWindow::open("mill");
    window.play(10);
    let table = exported(&mut window);
    let columns = Columns::of(&window.get::<LoadedScene>().0);
    assert_eq!(table.lines().count(), 4);
    assert!(
        table.starts_with("tick,")
            && table.ends_with(&columns.row(&Tank::built_in("mill", &[]).run(10).measures()))
    );
}

#[test]
fn one_click_gives_the_same_fish_another_regimes_rules() {
    let mut window = TestWindow::open("school");
    window.play(20);
    let fish = window.read(Tank::fish);
    let before = window.settings().flock;
    window.widget("mill").click();
    window.frames(3);
    assert_eq!(window.settings().flock, REGIMES[1].rules(before).unwrap());
    assert_eq!(window.read(Tank::fish), fish);
    window.press(COMMAND, Key::Z);
    assert_eq!(window.settings().flock, before);
}

#[test]
fn a_lesson_goes_from_step_to_step_and_ends_when_another_world_opens() {
    let mut window = TestWindow::open("classic-boids");
    let lesson = Lesson::all().swap_remove(0);
    window.get_by_label("Lab").click();
    window.frames(3);
    window.click(&["How sand falls"]);
    assert_eq!(window.count("sand"), 1);
    for step in &lesson.steps[1..] {
        window.click(&["Next"]);
        window.play(5);
        window.get_by_label(&Language::English.say(step.text.clone()));
    }
    assert_eq!(window.settings().sand.gravity, 0.5);
    window.trigger(OpenScene(Scene::open("school", &[]).unwrap().into()));
    window.frames(3);
    assert!(window.query_by_label("Next").is_none());
}

#[test]
fn the_lab_measures_the_species_that_is_chosen() {
    let mut window = TestWindow::open("leaders");
    window.press(PLAIN, Key::K);
    window.play(5);
    window.click(&["Measure", "leader"]);
    window.play(10);
    assert_eq!(exported_fish(&mut window), "10:5 15:5");
    window.click(&["Measure", "all fish"]);
    assert_eq!(exported_fish(&mut window), "0:50 5:50 10:50 15:50");
}

#[test]
fn a_ramp_moves_its_slider_as_it_does_without_a_window_and_a_reset_starts_it_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ramp.toml");
    let toml = "flock.count = 30
        ramp = { key = 'flock.noise', ticks = [0, 20], values = [10, 50] }
        event = { tick = 5, set.flock.count = 40 }";
    std::fs::write(&path, toml).unwrap();
    let mut window = TestWindow::open("empty");
    window.choose_file(FilePurpose::Open, &path);
    for _ in 0..2 {
        window.press(PLAIN, Key::R);
        assert_eq!(window.settings().flock.noise, 10.0);
        window.play(10);
        assert_eq!(window.get::<crate::ui::session::PlayerSettings>().flock.noise, 30.0);
        assert_eq!(window.read(|tank| tank.checksum()), Tank::new(toml).run(10).checksum());
    }
}

#[test]
fn a_table_of_tracks_opens_as_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tracks.csv");
    std::fs::write(&path, "frame,x1,y1,x2,y2\n70,0,0,5,5\n71,1,0,nan,nan").unwrap();
    let mut window = TestWindow::open("empty");
    window.choose_file(FilePurpose::Open, &path);
    window.press(PLAIN, Key::R);
    assert_eq!(window.read(Tank::fish).len(), 2);
    window.play(1);
    assert_eq!(window.read(Tank::fish).len(), 1);
    window.get_by_label("Recorded fish: frame 71");
}

#[test]
fn the_export_of_a_replay_is_the_table_of_shoal_measure_and_never_replaces_the_tracks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tracks.csv");
    let tracks =
        "frame,id,x,y\n70,a,0.1,0\n70,b,5,5.3\n70,stray,2,9\n71,a,1.2,0\n71,b,5,6\n75,a,3,1";
    std::fs::write(&path, tracks).unwrap();
    let read = Tracks::read(&read_bytes, std::slice::from_ref(&path), &TrackOptions::default());
    let (measured, _) = read
        .unwrap()
        .measure(&crate::lab::Protocol::default(), Default::default(), |_, _| {})
        .unwrap();

    let mut window = TestWindow::open("empty");
    window.choose_file(FilePurpose::Open, &path);
    window.play(7);
    assert_eq!(exported(&mut window), measured);
    window.choose_file(FilePurpose::ExportMeasures, &path);
    window.get_by_label_contains("another name");
    assert_eq!(std::fs::read_to_string(path).unwrap(), tracks);
}
