//! The Lab panel, the inspector and the lessons.

use super::*;
use crate::lab::{Lesson, REGIMES};
use crate::ui::lab::{self, lessons};

/// Runs ticks as playback does.
fn play(window: &mut Harness<Desk>, ticks: usize) {
    for _ in 0..ticks {
        let world = &mut window.state_mut().tank.world;
        world.resource_scope(|world, mut history: bevy::prelude::Mut<History>| {
            history.run_tick(world, None)
        });
        lab::observe(world, true);
    }
    window.run_steps(2);
}

fn sampled_ticks(window: &mut Harness<Desk>) -> Vec<u64> {
    window.state_mut().controls().notebook.samples().map(|sample| sample.tick).collect()
}

#[test]
fn nothing_is_measured_until_the_lab_opens_and_a_reset_starts_the_plots_again() {
    let mut window = open("classic-boids");
    play(&mut window, 12);
    assert!(sampled_ticks(&mut window).is_empty());
    press(&mut window, Modifiers::NONE, Key::K);
    play(&mut window, 9);
    assert_eq!(sampled_ticks(&mut window), [12, 15, 20]);
    press(&mut window, Modifiers::NONE, Key::R);
    play(&mut window, 6);
    assert_eq!(sampled_ticks(&mut window), [0, 5]);

    [Key::K, Key::R].into_iter().for_each(|key| press(&mut window, Modifiers::NONE, key));
    play(&mut window, 8);
    press(&mut window, Modifiers::NONE, Key::K);
    assert_eq!(sampled_ticks(&mut window), [8], "a reset counts while the Lab is closed too");
}

#[test]
fn the_export_is_the_table_of_samples() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), open("mill"));
    play(&mut window, 10);
    let path = folder.path().join("mill.csv");
    window.state_mut().controls().errands.push(Errand::File(FileUse::Measures, path.clone()));
    window.run_steps(1);
    window.state_mut().tank.world.resource_mut::<Files>().drain();
    let table = std::fs::read_to_string(path).unwrap();
    let columns = crate::lab::Columns::of(&window.state_mut().controls().scene);
    assert_eq!(table.lines().count(), 4);
    assert!(
        table.starts_with("tick,")
            && table.ends_with(&columns.row(&Tank::built_in("mill", &[]).run(10).measures()))
    );
}

#[test]
fn one_click_gives_the_same_fish_another_regimes_rules() {
    let mut window = open("school");
    play(&mut window, 20);
    let (fish, before) = (window.state().tank.fish(), settings(&window).flock);
    window.get_by_role_and_label(Role::Button, "mill").click();
    window.run_steps(3);
    assert_eq!(settings(&window).flock, REGIMES[1].rules(before).unwrap());
    assert_eq!(window.state().tank.fish(), fish);
    press(&mut window, Modifiers::COMMAND, Key::Z);
    assert_eq!(settings(&window).flock, before);
}

#[test]
fn a_click_inspects_the_nearest_fish_and_changes_nothing() {
    let mut window = open("mill");
    let (fish, checksum) = (window.state().tank.fish()[42], window.state().tank.checksum());
    let at = (fish.position * 10.0).as_ivec2().to_array();
    drag(&mut window, at, at);
    assert_eq!(window.state_mut().controls().overlay.fish.map(|id| id.0), Some(42));
    assert_eq!(window.state().tank.checksum(), checksum);
    assert_eq!(
        window.state_mut().tank.run(50).checksum(),
        Tank::built_in("mill", &[]).run(50).checksum()
    );
}

#[test]
fn a_lesson_goes_from_step_to_step_and_ends_when_another_world_opens() {
    let mut window = open("classic-boids");
    let lesson = Lesson::all().swap_remove(0);
    lessons::go_to(window.state_mut().controls(), lesson.clone(), 0);
    window.run_steps(3);
    assert_eq!(window.state().tank.count("sand"), 1);
    for step in &lesson.steps[1..] {
        click(&mut window, &["Next"]);
        play(&mut window, 5);
        window.get_by_label(&step.text);
    }
    assert_eq!(settings(&window).sand.gravity, 0.5);
    press(&mut window, Modifiers::COMMAND, Key::Z);
    assert!(window.query_by_label("Next").is_none());
}
