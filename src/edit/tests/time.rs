//! Tests undo, redo and rewind.

use std::sync::Arc;

use bevy::prelude::*;

use crate::Scene;
use crate::edit::{Edit, History, Request};
use crate::flock::Lure;
use crate::fluid::Stirrer;
use crate::scene::Settings;
use crate::scene::devices::{Placed, Pump};
use crate::testing::Tank;

struct Session {
    tank: Tank,
    history: History,
}

impl Session {
    fn new(scene: &str) -> Self {
        Self { tank: Tank::built_in(scene, &[]), history: History::default() }
    }

    fn ask(&mut self, request: Request) -> u64 {
        self.history.handle(&mut self.tank.world, request);
        self.tank.checksum()
    }

    fn edit(&mut self, edit: Edit) -> u64 {
        self.ask(Request::Checkpoint);
        self.ask(Request::Edit(edit))
    }

    fn run(&mut self, ticks: usize) -> u64 {
        (0..ticks).for_each(|_| assert!(self.history.run_tick(&mut self.tank.world, None)));
        self.tank.checksum()
    }

    fn dab(&self, material: &str, x: i32) -> Edit {
        Edit::Stroke { brush: self.tank.brush(material, 6), path: vec![IVec2::new(x, 90)] }
    }
}

#[test]
fn every_kind_of_edit_is_undone_and_redone_exactly() {
    let mut session = Session::new("volcano");
    let mut settings = *session.tank.world.resource::<Settings>();
    settings.world.cells_per_unit = 7.0;
    for edit in [
        session.dab("lava", 400),
        Edit::Population(500),
        Edit::Configure(settings),
        Edit::Clear(IRect::new(0, 0, 400, 200)),
        Edit::Resize(UVec2::new(350, 60)),
        Edit::Reset(settings),
        Edit::Load(Arc::new(Scene::from_toml("flock.count = 3").unwrap())),
    ] {
        let before = session.run(40);
        let after = session.edit(edit.clone());
        assert_ne!(before, after);
        assert_eq!(
            [session.ask(Request::Undo), session.ask(Request::Redo)],
            [before, after],
            "{edit:?}"
        );
    }
}

#[test]
fn an_undone_world_runs_on_as_if_nothing_had_happened() {
    let mut session = Session::new("aquarium");
    session.run(200);
    session.edit(session.dab("lava", 300));
    session.run(50);
    session.ask(Request::Undo);
    assert_eq!(session.run(100), Tank::built_in("aquarium", &[]).run(300).checksum());
}

#[test]
fn the_default_scene_keeps_more_than_a_hundred_steps_even_if_every_tile_changes() {
    let mut session = Session::new("aquarium");
    let start = session.tank.checksum();
    for _ in 0..120 {
        session.history.handle(&mut session.tank.world, Request::Checkpoint);
        session.tank.world.resource_mut::<crate::sand::Grid>().wake_all();
        session.tank.tick();
    }
    (0..119).for_each(|_| session.history.handle(&mut session.tank.world, Request::Undo));
    assert_eq!((session.ask(Request::Undo), session.history.steps()), (start, [0, 120]));
}

#[test]
fn rewinding_replays_every_tick_with_its_edits_and_can_come_forward_again() {
    let mut session = Session::new("reef");
    let mut checksums = Vec::new();
    for tick in 0..100 {
        match tick {
            10 => session.edit(Edit::HoldBrush(Some((
                session.tank.brush("water", 3),
                IVec2::new(200, 250),
            )))),
            20 => session.edit(Edit::HoldLure(Some(Lure { at: Vec2::splat(12.0), repels: true }))),
            30 | 47 => session.edit(session.dab("stone", tick * 4)),
            70 => session.edit(Edit::HoldBrush(None)),
            _ => 0,
        };
        checksums.push(session.tank.checksum());
        session.run(1);
    }
    for tick in [45, 0, 99, 30, 29, 61, 47, 75] {
        assert_eq!(session.ask(Request::Seek(tick as u64)), checksums[tick], "tick {tick}");
    }
}

#[test]
fn rewinding_replays_the_stirrer_and_the_pumps() {
    let tank = Tank::built_in("reef", &["fluid.enabled=true"]);
    let mut session = Session { tank, history: History::default() };
    let stirrer = Stirrer { at: Vec2::new(200.0, 150.0), radius: 20.0, velocity: Vec2::X };
    let pump = Pump { rect: IRect::new(300, 150, 308, 158), velocity: Vec2::Y };
    let mut checksums = Vec::new();
    for tick in 0..70 {
        match tick {
            10 => session.edit(Edit::HoldStirrer(Some(stirrer))),
            20 => session.edit(Edit::AddDevice(Placed::new(pump))),
            40 => session.edit(Edit::HoldStirrer(None)),
            50 => session.edit(Edit::RemoveDevice(Placed::new(pump))),
            _ => 0,
        };
        checksums.push(session.tank.checksum());
        session.run(1);
    }
    for tick in [35, 5, 69, 15, 45, 55] {
        assert_eq!(session.ask(Request::Seek(tick as u64)), checksums[tick], "tick {tick}");
    }
}

#[test]
fn playing_on_from_the_past_replaces_what_followed() {
    let mut session = Session::new("reef");
    session.run(50);
    session.edit(session.dab("stone", 240));
    session.run(50);
    session.ask(Request::Seek(40));
    let replayed = session.run(30);
    assert_eq!(
        (replayed, session.history.span()),
        (Tank::built_in("reef", &[]).run(70).checksum(), Some(0..=70))
    );
    session.ask(Request::Seek(3));
    assert_eq!(session.ask(Request::Seek(70)), replayed);
}

#[test]
fn the_default_scene_rewinds_more_than_thirty_seconds_and_forgets_what_is_much_older() {
    let mut session = Session::new("aquarium");
    session.run(60 * 50);
    let span = session.history.span().unwrap();
    assert!((60 * 30..60 * 45).contains(&(span.end() - span.start())), "{span:?}");
}

#[test]
fn what_playing_on_from_the_past_gave_up_comes_back_with_undo() {
    let mut session = Session::new("reef");
    session.run(50);
    session.edit(session.dab("stone", 240));
    let latest = session.run(50);
    session.ask(Request::Seek(20));
    session.ask(Request::Seek(10));
    session.run(5);
    assert_eq!(session.ask(Request::Undo), latest);
}

#[test]
fn looking_back_and_undoing_nothing_are_no_changes() {
    let mut session = Session::new("reef");
    session.ask(Request::Undo);
    session.run(20);
    session.ask(Request::Seek(5));
    assert_eq!(
        (
            session.history.changes,
            session
                .history
                .present()
                .unwrap()
                .state
                .get::<crate::tick::ClockSection>()
                .unwrap()
                .tick
        ),
        (0, 20)
    );
}
