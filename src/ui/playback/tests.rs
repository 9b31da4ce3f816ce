//! Pace, steps, undo and rewind in an app with no window and no egui.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::time::{TimePlugin, TimeUpdateStrategy};

use super::*;
use crate::edit::Edit;
use crate::tick::{self, Checksum, Clock};
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;
use crate::{Scene, SimulationPlugin, flock};

#[derive(Resource, Default)]
struct Replacements(Vec<WorldReplaced>);

fn app(scene: &str, frames_per_second: u32) -> App {
    let frame = Duration::from_secs(1) / frames_per_second;
    let mut app = App::new();
    app.insert_resource(Storage::new(Threadless::on_disk(None)))
        .add_plugins((TimePlugin, SimulationPlugin::new(Scene::from_toml(scene).unwrap()), plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .init_resource::<Replacements>()
        .add_observer(|event: On<WorldReplaced>, mut all: ResMut<Replacements>| all.0.push(*event))
        .finish();
    app.update();
    app
}

fn tick_after(app: &mut App, frames: u32) -> u64 {
    (0..frames).for_each(|_| app.update());
    app.world().resource::<Clock>().tick
}

fn playback(app: &mut App) -> Mut<'_, Playback> {
    app.world_mut().resource_mut()
}

fn request(app: &mut App, ask: impl FnOnce(&mut Requests)) {
    ask(&mut app.world_mut().resource_mut());
    app.update();
}

fn fish(app: &mut App) -> usize {
    flock::population(app.world_mut())
}

#[test]
fn the_pace_follows_the_speed_and_not_the_refresh_rate() {
    for rate in [30, 60, 144] {
        for (speed, expected) in [(0.5, 60), (1.0, 120), (2.0, 240)] {
            let mut app = app("", rate);
            playback(&mut app).speed = speed;
            let ticks = tick_after(&mut app, 4 * rate);
            assert!(ticks.abs_diff(expected) <= 2, "{ticks} ticks at {rate} Hz and speed {speed}");
        }
    }
}

#[test]
fn a_long_stall_causes_no_burst_of_ticks() {
    let mut app = app("", 60);
    let before = tick_after(&mut app, 10);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(30)));
    assert!((1..=2).contains(&(tick_after(&mut app, 1) - before)));
}

#[test]
fn a_step_pauses_and_runs_exactly_one_tick() {
    let mut app = app("", 60);
    playback(&mut app).step();
    assert_eq!(tick_after(&mut app, 30), 1);
}

#[test]
fn a_step_in_the_same_frame_as_a_reset_leaves_no_steps_over() {
    let mut app = app("", 60);
    playback(&mut app).step();
    let settings = *app.world().resource();
    request(&mut app, |requests| requests.edit(Edit::Reset(settings)));
    assert_eq!(tick_after(&mut app, 5), 0);
}

#[test]
fn an_unfinished_tick_goes_on_before_the_next_is_due() {
    let mut app = app("flock.count = 600\nworld.ticks_per_second = 1", 1000);
    assert!(!tick::run_tick(app.world_mut(), Some(Instant::now())));
    assert_eq!(tick_after(&mut app, 10), 1);
}

#[test]
fn an_edit_and_its_amendments_are_undone_and_redone_as_one() {
    let mut app = app("flock.count = 10", 60);
    request(&mut app, |requests| requests.edit(Edit::Population(20)));
    request(&mut app, |requests| requests.amend(Edit::Population(30)));
    request(&mut app, Requests::undo);
    assert_eq!(fish(&mut app), 10);
    request(&mut app, Requests::redo);
    assert_eq!(fish(&mut app), 30);
}

#[test]
fn a_rewind_gives_back_the_state_of_that_tick() {
    let mut app = app("flock.count = 10", 60);
    let tick = tick_after(&mut app, 50);
    let checksum = Checksum::of(app.world());
    assert!(tick_after(&mut app, 50) > tick);
    playback(&mut app).is_paused = true;
    request(&mut app, |requests| requests.seek(tick));
    assert_eq!(Checksum::of(app.world()), checksum);
}

#[test]
fn a_replacement_says_whether_the_scene_and_the_size_have_changed() {
    let mut app = app("", 60);
    request(&mut app, |requests| requests.edit(Edit::Population(5)));
    request(&mut app, |requests| requests.edit(Edit::Resize(UVec2::splat(50))));
    let other = Scene::from_toml("world = { width = 50, height = 50 }").unwrap();
    request(&mut app, |requests| requests.edit(Edit::Load(other.into())));
    let resized = WorldReplaced { is_other_scene: false, is_other_size: true, is_rewind: false };
    let loaded = WorldReplaced { is_other_scene: true, is_other_size: false, is_rewind: false };
    assert_eq!(app.world().resource::<Replacements>().0, [resized, loaded]);
}

#[test]
fn a_follow_up_sees_the_edits_of_its_frame() {
    #[derive(Resource)]
    struct Seen(usize);

    let mut app = app("", 60);
    request(&mut app, |requests| {
        requests.edit(Edit::Population(7));
        requests.follow_up(|world| {
            let fish = flock::population(world);
            world.insert_resource(Seen(fish));
        });
    });
    assert_eq!(app.world().resource::<Seen>().0, 7);
}

#[test]
fn a_hurried_world_pauses_at_exactly_its_last_tick() {
    for last_tick in [0, 1, 137] {
        let mut app = app("flock.count = 5", 60);
        playback(&mut app).hurry_to(last_tick);
        assert_eq!(tick_after(&mut app, 10), last_tick);
        playback(&mut app).is_paused = false;
        assert!(tick_after(&mut app, 10) > last_tick);
    }
}
