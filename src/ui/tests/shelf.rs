//! Tests of My worlds: a changed world is stored before anything replaces it, and merely opening a
//! world changes nothing on the shelf.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bevy::prelude::Entity;
use bevy::window::WindowCloseRequested;

use super::*;
use crate::save::Image;
use crate::scene::Tool;
use crate::ui::files::{Entry, Shelf, ShelfRequest};
use crate::ui::shell::OpenDialog;
use crate::ui::storage::testing::{Memory, Threadless};
use crate::ui::storage::{Files, Storage};

/// An empty world in which sand stays where it is drawn, so that its cells identify a drawing.
pub(super) fn still_box() -> Scene {
    let scene = "world = { width = 100, height = 100 }
        flock.count = 0
        tools = { brush_extent = 1, selected = 'line' }
        material = { name = 'sand', phase = 'solid' }";
    Scene::read("box", scene, &[]).unwrap()
}

/// Opens a browser tab. Using a name again acts as a reload of that tab.
pub(super) fn tab(files: &Arc<Memory>, name: &str) -> TestWindow {
    let mut platform = Threadless::new(files.clone(), Some(Path::new("data")));
    platform.tab_folder = Some(name.into());
    TestWindow::of(TestWindow::app(still_box(), Storage::new(platform)))
}

fn on_disk(folder: &Path) -> TestWindow {
    TestWindow::of(TestWindow::app(still_box(), Storage::new(Threadless::on_disk(Some(folder)))))
}

impl TestWindow {
    /// Draws a line of sand that is `cells` long, in the row whose `y` is also `cells`.
    pub(super) fn draw(&mut self, cells: i32) {
        self.drag([10, cells], [9 + cells, cells]);
    }

    pub(super) fn entries(&mut self) -> Vec<Entry> {
        self.trigger(ShelfRequest::List);
        self.finish_jobs();
        self.get::<Shelf>().entries.clone().unwrap()
    }

    pub(super) fn ask(&mut self, request: ShelfRequest) {
        self.trigger(request);
        self.finish_jobs();
    }

    pub(super) fn open_scene(&mut self, scene: Scene) {
        self.trigger(OpenScene(scene.into()));
        self.finish_jobs();
    }

    /// Opens each world on the shelf, and gives its name and its cells of sand, sorted by name.
    fn sand_on_shelf(&mut self) -> Vec<(String, u64)> {
        let mut found = Vec::new();
        for entry in self.entries() {
            self.ask(ShelfRequest::Open(entry.clone()));
            found.push((entry.label.name, self.count("sand")));
        }
        found.sort();
        found
    }

    #[track_caller]
    fn assert_shelf(&mut self, expected: &[(&str, u64)]) {
        let expected: Vec<_> = expected.iter().map(|&(name, sand)| (name.into(), sand)).collect();
        assert_eq!(self.sand_on_shelf(), expected);
    }

    fn restore(&mut self) {
        self.click(&["Restore your last world"]);
        self.finish_jobs();
    }

    fn show_shelf(&mut self) {
        self.click(&["File", "My worlds…"]);
        self.finish_jobs();
    }
}

fn saves_in(files: &Memory) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = files.list("data/worlds".as_ref()).into_iter();
    paths.map(|path| (path.clone(), files.read(&path, 9).unwrap())).collect()
}

#[test]
fn whatever_replaces_a_drawing_first_keeps_it() {
    let replacements: [(&str, fn(&mut TestWindow)); 8] = [
        ("start again", |window| window.press(PLAIN, Key::R)),
        ("clear", |window| window.click(&["Edit", "Clear the world"])),
        ("delete all", |window| {
            window.press(COMMAND, Key::A);
            window.press(PLAIN, Key::Delete);
        }),
        ("a scene", |window| window.open_scene(Scene::open("mill", &[]).unwrap())),
        ("a lesson", |window| window.click(&["Lab", "How sand falls"])),
        ("cropping", |window| window.get_mut::<Requests>().edit(Edit::Resize(UVec2::splat(5)))),
        ("a picture", |window| {
            let picture = Image { size: UVec2::ONE, pixels: vec![[0, 80, 255]] };
            let files = window.get::<Storage>().files();
            files.write("blue.png".as_ref(), &mut |out| picture.write_png(out)).unwrap();
            window.choose_file(FilePurpose::ImportPicture, "blue.png");
        }),
        ("playing on from before it", |window| {
            window.press(PLAIN, Key::Space);
            window.get_mut::<Requests>().seek(1);
            window.frames(2);
            window.press(PLAIN, Key::N);
        }),
    ];
    for (name, replace) in replacements {
        let files = Arc::default();
        let mut window = tab(&files, "one");
        window.play(5).draw(20);
        replace(&mut window);
        window.finish_jobs();
        assert_ne!(window.count("sand"), 20, "{name}");
        window.wait(9);
        drop(window);
        assert!(tab(&files, "one").sand_on_shelf().contains(&("box".into(), 20)), "{name}");
    }
}

#[test]
fn after_start_again_and_a_reload_the_drawing_is_offered_under_its_name() {
    let files = Arc::default();
    let mut window = tab(&files, "one");
    window.draw(20);
    window.press(PLAIN, Key::R);
    window.wait(9);
    window.get_by_label_contains("\"box\" is kept under File, My worlds");
    drop(window);
    let mut window = tab(&files, "one");
    window.restore();
    assert_eq!((window.count("sand"), window.title().as_str()), (20, "• box - Shoal"));
}

#[test]
fn looking_through_the_shelf_changes_nothing() {
    let files = Arc::<Memory>::default();
    let mut window = tab(&files, "one");
    for cells in 11..=18 {
        window.draw(cells);
        window.open_scene(still_box());
    }
    let before = saves_in(&files);
    assert_eq!(window.entries().len(), 8);
    for entry in window.entries() {
        window.ask(ShelfRequest::Open(entry));
        window.press(PLAIN, Key::Space);
        window.play(2).wait(9);
        window.click(&["File", "Back to the previous world"]);
    }
    drop(window);
    assert_eq!(saves_in(&files), before);
}

#[test]
fn watching_scenes_and_following_a_lesson_put_nothing_on_the_shelf() {
    let mut window = tab(&Arc::default(), "one");
    for scene in ["aquarium", "chute", "leaders"] {
        window.open_scene(Scene::open(scene, &["view.run_up=0"]).unwrap());
        window.send([Event::PointerMoved(window.picture().center())]);
        window.play(2).press(PLAIN, Key::R);
        window.wait(9);
    }
    window.click(&["Lab", "How fish school", "Next"]);
    window.chosen().flock.cohesion.weight += 1.0;
    window.play(2).click(&["Next", "Leave"]);
    assert_eq!(window.entries().len(), 0);
}

#[test]
fn stirring_or_luring_alone_puts_a_world_on_the_shelf() {
    for tool in [Tool::Stir, Tool::Repel] {
        let mut window = tab(&Arc::default(), "one");
        let pool = "world = { width = 100, height = 100 }\nfluid.enabled = true\nflock.count = 9";
        window.open_scene(Scene::from_toml(pool).unwrap());
        window.chosen().tools.selected = tool;
        let [from, to] = [30, 50].map(|x| window.cell(x, 50));
        window.send([Event::PointerMoved(from), button(from, true)]);
        window.send([Event::PointerMoved(to)]);
        window.play(2).send([button(to, false)]);
        assert_eq!(window.entries().len(), 1, "{tool:?}");
    }
}

#[test]
fn a_world_from_the_shelf_or_gone_back_to_goes_on_in_its_own_entry() {
    let files = Arc::default();
    let mut window = tab(&files, "one");
    window.draw(10);
    window.open_scene(still_box());
    window.click(&["File", "Back to the previous world"]);
    window.draw(20);
    drop(window);
    let mut window = tab(&files, "one");
    window.restore();
    window.draw(30);
    window.assert_shelf(&[("box", 60)]);
}

#[test]
fn a_lesson_that_is_started_in_the_past_gives_back_the_present() {
    let mut window = tab(&Arc::default(), "one");
    window.play(5).draw(20);
    window.press(PLAIN, Key::Space);
    window.get_mut::<Requests>().seek(1);
    window.click(&["Lab", "How sand falls", "Leave"]);
    window.wait(9);
    window.assert_shelf(&[("box", 20)]);
}

#[test]
fn each_tab_restores_its_own_world_and_a_new_one_the_latest() {
    let files = Arc::default();
    let [mut first, mut second] = ["first", "second"].map(|name| tab(&files, name));
    first.draw(10);
    first.wait(9);
    second.draw(20);
    drop([first, second]);
    for (name, sand) in [("first", 10), ("second", 20), ("third", 20)] {
        let mut window = tab(&files, name);
        window.restore();
        assert_eq!(window.count("sand"), sand, "{name}");
    }
}

#[test]
fn two_windows_that_change_one_world_each_keep_their_own() {
    let folder = tempfile::tempdir().unwrap();
    on_disk(folder.path()).draw(10);
    let mut windows = [(); 2].map(|()| on_disk(folder.path()));
    windows.iter_mut().for_each(TestWindow::restore);
    for (window, cells) in windows.iter_mut().zip([20, 30]) {
        window.draw(cells);
        window.wait(9);
    }
    drop(windows);
    on_disk(folder.path()).assert_shelf(&[("box", 30), ("box 2", 40)]);
}

#[test]
fn a_world_is_renamed_copied_downloaded_and_deleted_on_its_card() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = on_disk(folder.path());
    window.draw(10);
    window.show_shelf();
    window.click(&["Rename \"box\""]);
    window.send([Event::Text("珊瑚 v1.2/b".into())]);
    window.press(PLAIN, Key::Enter);
    window.finish_jobs();
    assert_eq!(window.title(), "• 珊瑚 v1.2/b - Shoal");

    window.click(&["Copy \"珊瑚 v1.2/b\""]);
    window.finish_jobs();
    window.click(&["Delete \"珊瑚 v1.2/b\" for good", "Keep it"]);
    assert_eq!(window.entries().len(), 2);
    window.click(&["Delete \"珊瑚 v1.2/b\" for good", "Delete"]);
    window.play(2).wait(9);

    window.click(&["Download \"珊瑚 v1.2/b 2\""]);
    let path = folder.path().join("download.shoal");
    window.choose_file(FilePurpose::Download, &path);
    assert!(Scene::open(path, &[]).unwrap().is_save());
    drop(window);
    on_disk(folder.path()).assert_shelf(&[("珊瑚 v1.2/b 2", 10)]);
}

#[test]
fn a_card_shows_a_picture_and_a_date_and_opens_its_world_on_a_phone() {
    let files = Arc::<Memory>::default();
    tab(&files, "one").draw(10);
    let platform = Threadless::new(files.clone(), Some(Path::new("data")));
    let app = TestWindow::app(still_box(), Storage::new(platform));
    let mut window = TestWindow::start(app, [320.0, 560.0], 2.0);
    window.click(&["Menu", "File", "My worlds…"]);
    (0..2).for_each(|_| window.finish_jobs());
    assert_eq!(files.list("data/worlds/pictures".as_ref()).len(), 1);
    let written = window.entries()[0].written;
    window.get_by_label_contains(&written.strftime("%Y-%m-%d %H:%M").to_string());
    window.tap(&["Delete \"box\" for good", "Keep it", "Open box"]);
    window.finish_jobs();
    assert_eq!(window.count("sand"), 10);
}

#[test]
fn saving_a_world_under_a_name_gives_it_that_name_on_the_shelf() {
    let mut window = tab(&Arc::default(), "one");
    window.draw(10);
    window.choose_file(FilePurpose::Save, "castle.shoal");
    window.assert_shelf(&[("castle", 10)]);
}

#[test]
fn the_autosaves_of_the_first_release_appear_on_the_shelf_whole() {
    let folder = tempfile::tempdir().unwrap();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let mut checksums = Vec::new();
    for (sample, name) in [
        ("format-1", "autosave-earlier-5"),
        ("format-2-moving", "autosave-2"),
        ("format-2", "autosave"),
    ] {
        let sample = samples.join(format!("{sample}.shoal"));
        fs::write(folder.path().join(format!("{name}.shoal")), fs::read(&sample).unwrap()).unwrap();
        checksums.push(Simulation::new(&Scene::open(sample, &[]).unwrap()).checksum());
    }
    drop(on_disk(folder.path()));
    let mut window = on_disk(folder.path());
    window.get_by_label("Restore your last world");
    for entry in window.entries() {
        assert!(entry.label.name.starts_with("Earlier world"));
        window.ask(ShelfRequest::Open(entry));
        let found = checksums.iter().position(|&checksum| checksum == window.checksum());
        checksums.remove(found.unwrap());
    }
    assert!(checksums.is_empty());
}

#[test]
fn a_shelf_as_it_was_first_stored_opens_with_its_names() {
    let folder = tempfile::tempdir().unwrap();
    let worlds = folder.path().join("worlds");
    fs::create_dir(&worlds).unwrap();
    let save = include_bytes!("../../../tests/samples/format-2.shoal");
    fs::write(worlds.join("00c0ffee.shoal"), save).unwrap();
    fs::write(worlds.join("00c0ffee.toml"), include_str!("../../../tests/samples/label.toml"))
        .unwrap();
    let mut window = on_disk(folder.path());
    window.restore();
    assert_eq!(window.title(), "• My reef - Shoal");
    window.get_by_label_contains("The tracks of trial-3.csv are not kept");
}

#[test]
fn a_damaged_world_says_so_and_is_never_written_over() {
    let files = Arc::<Memory>::default();
    let path = Path::new("data/worlds/torn.shoal");
    files.write(path, &mut |out| out.write_all(b"SHOAL")).unwrap();
    let mut window = tab(&files, "one");
    window.restore();
    window.get_by_label_contains("it is truncated");
    window.draw(10);
    window.show_shelf();
    (0..3).for_each(|_| window.finish_jobs());
    window.get_by_label("This file cannot be opened.");
    assert_eq!(files.read(path, 1).unwrap(), b"SHOAL");
}

#[test]
fn on_a_full_disk_the_player_is_asked_and_no_world_is_lost() {
    let files = Arc::<Memory>::default();
    let mut window = tab(&files, "one");
    window.draw(10);
    window.open_scene(still_box());
    files.is_full.store(true, Relaxed);
    window.draw(20);
    window.wait(9);
    window.get_by_label_contains("There is no room");
    window.press(PLAIN, Key::Escape);
    window.open_scene(still_box());
    window.wait(9);
    assert!(!window.get::<OpenDialog>().is_open(), "it asks once");

    window.app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
    window.frames(3);
    window.click(&["Cancel"]);
    window.press(COMMAND, Key::Q);
    window.get_by_label("Quit anyway");
    assert_eq!(window.app.should_exit(), None);

    files.is_full.store(false, Relaxed);
    window.click(&["Save \"box\" as a file"]);
    window.choose_file(FilePurpose::Download, "rescued.shoal");
    window.press(PLAIN, Key::Escape);
    window.choose_file(FilePurpose::Open, "rescued.shoal");
    assert_eq!(window.count("sand"), 20);
    window.wait(9);
    tab(&files, "two").assert_shelf(&[("box", 10), ("box 2", 20)]);
}

#[test]
fn a_browser_without_room_asks_too_and_does_not_call_the_world_kept() {
    let platform = Threadless::new(Arc::new(Memory::default()), Some(Path::new("data")));
    platform.is_database_full.store(true, Relaxed);
    let mut window = TestWindow::of(TestWindow::app(still_box(), Storage::new(platform)));
    window.draw(10);
    window.open_scene(still_box());
    window.get_by_label_contains("There is no room");
    assert!(window.query_by_label_contains("is kept under").is_none());
}

#[test]
fn after_a_reload_there_is_word_that_a_recording_is_gone_and_its_fish_do_not_coast() {
    let files = Arc::<Memory>::default();
    let tracks = b"frame,id,x,y\n0,1,0,0\n0,2,5,5\n1,1,3,0\n1,2,8,5\n";
    files.write("trial.csv".as_ref(), &mut |out| out.write_all(tracks)).unwrap();
    let mut window = tab(&files, "one");
    window.choose_file(FilePurpose::Open, "trial.csv");
    window.chosen().flock.cohesion.weight += 1.0;
    window.wait(9);
    drop(window);

    let mut window = tab(&files, "one");
    window.get_by_label_contains("The tracks of trial.csv are not kept");
    window.click(&["Close"]);
    window.restore();
    window.get_by_label_contains("The tracks of trial.csv are not kept");
    assert_eq!(crate::flock::population(window.app.world_mut()), 0);
}
