//! Copying links, and opening them.

use bevy::prelude::{MessageReader, ResMut, Resource, Update};

use super::*;
use crate::save::link;
use crate::ui::links::LinkMade;
use crate::ui::shell::OpenDialog;
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;

#[test]
fn a_pasted_link_opens_its_world_and_going_back_brings_back_the_players_own() {
    let scene = Scene::open("classic-boids", &["flock.count=37"]).unwrap();
    let link = format!("{}#{}", link::PAGE, link::to_start(&scene).unwrap());
    let mut window = TestWindow::sketchpad(None);
    window.drag([10, 10], [14, 10]);
    window.send([Event::Paste(link[..link.len() - 3].into())]);
    window.finish_jobs();
    window.get_by_label_contains("damaged or cut short");
    assert_eq!(window.count("sand"), 5);

    window.send([Event::Paste(link)]);
    window.finish_jobs();
    assert_eq!(window.read(|tank| tank.fish().len()), 37);
    window.click(&["File", "Back to the previous world"]);
    assert_eq!(window.count("sand"), 5);
}

const MOMENT: [&str; 2] = ["File", "Copy link: this world, as it is now"];
const START: [&str; 2] = ["File", "Copy link: only the scene and its settings"];

/// The links that have been made. They are collected here, since a test has no clipboard.
#[derive(Resource, Default)]
struct Copied(Vec<String>);

fn window_of(scene: &str, overrides: &[&str]) -> TestWindow {
    let storage = Storage::new(Threadless::on_disk(None));
    let mut app = TestWindow::app(Scene::open(scene, overrides).unwrap(), storage);
    app.init_resource::<Copied>().add_systems(
        Update,
        |mut made: MessageReader<LinkMade>, mut copied: ResMut<Copied>| {
            copied.0.extend(made.read().map(|LinkMade(link)| link.clone()));
        },
    );
    TestWindow::of(app)
}

/// Clicks some widgets, and returns the link that this has made, if any.
fn copied_by(labels: &[&str], window: &mut TestWindow) -> Option<String> {
    window.click(labels);
    window.finish_jobs();
    window.frames(2);
    window.get_mut::<Copied>().0.pop()
}

fn world_of(link: &str) -> Tank {
    Tank(crate::Simulation::new(&link::Address::open_given(link, &[]).unwrap()))
}

#[test]
fn a_world_too_large_for_a_link_is_offered_as_a_file_or_from_its_start() {
    let mut window = window_of("aquarium", &[]);
    assert_eq!(copied_by(&MOMENT, &mut window), None);
    assert!(copied_by(&["a link to its start"], &mut window).unwrap().len() < 200);
    window.get_by_label_contains("The link is copied");
    copied_by(&MOMENT, &mut window);
    window.click(&["Save a file"]);
    assert!(window.get::<OpenDialog>().is_open());
}

#[test]
fn a_link_to_the_start_asks_before_it_leaves_out_a_drawing() {
    let mut window = window_of("classic-sand", &["tools.brush_extent=1"]);
    assert!(copied_by(&START, &mut window).is_some());
    window.drag([10, 10], [14, 10]);
    for (answer, grains) in [("Link to the world as it is now", 5), ("Leave the drawing out", 0)] {
        assert_eq!(copied_by(&START, &mut window), None);
        assert_eq!(world_of(&copied_by(&[answer], &mut window).unwrap()).count("sand"), grains);
    }
}

#[test]
fn a_link_to_the_start_takes_changed_settings_without_a_question() {
    let mut window = window_of("classic-boids", &[]);
    window.chosen().flock.noise = 7.0;
    window.frames(3);
    let link = copied_by(&START, &mut window).unwrap();
    assert_eq!(link::Address::open_given(&link, &[]).unwrap().settings.flock.noise, 7.0);
}

#[test]
fn a_burning_drawing_has_a_short_link_and_an_untouched_run_is_never_changed_for_one() {
    let mut window =
        window_of("empty", &["paint={ material = 'fire', rect = [230, 100, 10, 10] }"]);
    let before = window.play(10).checksum();
    copied_by(&MOMENT, &mut window);
    assert_eq!(window.checksum(), before);
    window.click(&["Cancel"]);

    window.drag([20, 50], [22, 50]);
    assert!(window.count("sand") > 0);
    let link = copied_by(&MOMENT, &mut window).unwrap();
    assert!(link.len() < 6000, "{} characters", link.len());
    assert_eq!(world_of(&link).run(10).checksum(), window.play(10).checksum());
}
