//! bevy_falling_sand without a window, started from Shoal's cells.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_falling_sand::prelude::*;

use super::cells::{Cells, EMPTY};
use super::census::{Census, Course};
use super::materials;
use crate::Outcome;
use crate::comparison::Running;

/// Spawning all at once would add its queue of commands to the peak memory.
const SPAWNED_AT_ONCE: usize = 32_768;
/// That of Shoal's spouts.
const SPOUT_EXTENT: i32 = 3;

#[derive(Clone, Copy)]
pub struct Settings {
    /// At least 32: chunks race unless they are twice as wide as the fastest particle's step.
    pub chunk_size: u32,
    /// Whether chunks and systems run on all cores. With little awake, one can be faster.
    pub parallel: bool,
    /// The reactions' systems visit every awake cell, so they are left out where nothing reacts.
    pub reacts: bool,
}

impl Settings {
    pub fn on_one_thread(self) -> Self {
        Self { parallel: false, ..self }
    }

    pub fn name(self) -> &'static str {
        if self.parallel { "bevy_falling_sand" } else { "bevy_falling_sand, serial" }
    }
}

pub struct OnFallingSand {
    app: App,
    /// Where Shoal's origin is on the peer's map, which has its own in the middle.
    corner: IVec2,
    size: IVec2,
    spout: Vec<IVec2>,
    start: Census,
    course: Course,
}

impl OnFallingSand {
    pub fn start(cells: &Cells, settings: Settings, course: Course) -> Outcome<Self> {
        let size = cells.size();
        let side = size.max_element().unsigned_abs().next_power_of_two();
        let mut peer = Self {
            app: paused_app(side, settings),
            corner: IVec2::splat(side as i32 / -2),
            size,
            spout: Vec::new(),
            start: Census::of(cells.filled().map(|(at, _)| at)),
            course,
        };
        let filled = cells.filled().map(|(at, symbol)| (at, opened(cells, at, symbol)));
        peer.spawn(filled.chain(walls(size)));
        if peer.census() != peer.start {
            return Err("the peer does not start from Shoal's cells; is a material missing?".into());
        }
        peer.app.init_resource::<ParticleSimulationRun>();
        Ok(peer)
    }

    /// Pours sand in the same diamond as a spout of Shoal's.
    pub fn with_spout(mut self, at: IVec2) -> Self {
        let reach = || -SPOUT_EXTENT..=SPOUT_EXTENT;
        let square = reach().flat_map(|y| reach().map(move |x| IVec2::new(x, y)));
        let diamond = square.filter(|offset| offset.abs().element_sum() < SPOUT_EXTENT);
        self.spout = diamond.map(|offset| self.corner + at + offset).collect();
        self
    }

    fn spawn(&mut self, cells: impl Iterator<Item = (IVec2, u8)>) {
        for (index, (at, symbol)) in cells.enumerate() {
            let signal = SpawnParticleSignal::new(materials::id(symbol), self.corner + at);
            self.app.world_mut().write_message(signal);
            if (index + 1) % SPAWNED_AT_ONCE == 0 {
                self.app.update();
            }
        }
        // The second update does the last of what new particles set off, so no timed tick has to.
        self.app.update();
        self.app.update();
    }

    fn census(&mut self) -> Census {
        let world = self.app.world_mut();
        let mut positions = world.query_filtered::<&GridPosition, With<Particle>>();
        let all = positions.iter(world).map(|position| position.0 - self.corner);
        Census::of(all.filter(|at| at.cmplt(self.size).all()))
    }
}

impl Running for OnFallingSand {
    fn tick(&mut self) {
        for &at in &self.spout {
            let signal = SpawnParticleSignal::new(materials::id(materials::SAND), at);
            self.app.world_mut().write_message(signal);
        }
        self.app.update();
    }

    fn inspect(&mut self) -> Outcome<String> {
        let end = self.census();
        self.course.check(self.start, end)?;
        let world = self.app.world_mut();
        let mut chunks = world.query::<&ChunkDirtyState>();
        let awake = chunks.iter(world).filter(|chunk| chunk.is_dirty()).count();
        Ok(format!("{end}, {awake} chunks awake"))
    }
}

fn paused_app(side: u32, settings: Settings) -> App {
    crate::give_bevy_every_core();
    let map = FallingSandMinimalPlugin::default()
        .with_chunk_size(settings.chunk_size)
        .with_map_size(side / settings.chunk_size);
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, map, FallingSandMovementPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(materials::TICK));
    if settings.reacts {
        app.add_plugins(FallingSandReactionsPlugin);
    }
    app.finish();
    app.cleanup();
    app.world_mut().remove_resource::<ParticleSimulationRun>();
    materials::define(app.world_mut());
    // Chunks exist only once a loader has been among them. After that it would only cost time.
    let loader = app.world_mut().spawn((ChunkLoader, GlobalTransform::IDENTITY)).id();
    app.update();
    app.world_mut().despawn(loader);
    if !settings.parallel {
        app.insert_resource(NextState::Pending(ChunkIterationState::Serial));
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    app
}

fn opened(cells: &Cells, at: IVec2, symbol: u8) -> u8 {
    let is_open = || {
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        sides.into_iter().any(|side| cells.get(at + side) == Some(EMPTY))
    };
    if symbol == materials::MAGMA && is_open() { materials::OPEN_MAGMA } else { symbol }
}

/// Closes off a world that is smaller than the map. The peer ignores what lies beyond the map.
fn walls(size: IVec2) -> impl Iterator<Item = (IVec2, u8)> {
    let right = (0..size.y).map(move |y| IVec2::new(size.x, y));
    let top = (0..=size.x).map(move |x| IVec2::new(x, size.y));
    right.chain(top).map(|at| (at, materials::STONE))
}
