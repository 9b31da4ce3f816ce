//! The bodies' part of a tick: moves the poses of each island that is awake, and then their cells.

use std::cmp::Reverse;

use bevy::prelude::*;

use super::body::Body;
use super::collection::Bodies;
use super::displacement::MoveContext;
use super::drives::Drives;
use super::forces::{Conditions, load_on};
use super::ground::Ground;
use super::islands::{Island, islands_of};
use super::solver::{self, Member};
use super::stress::Crack;
use super::surroundings::Surroundings;
use super::walls::Breach;
use super::{losses, placing};
use crate::algorithms::{CellMask, Workers};
use crate::fluid::{Currents, FluidRules, Push, Pushes, gravity_of};
use crate::sand::{Grid, Materials, Pockets, SandRules};
use crate::tick::{Clock, EventKind, TickEvent, TickEvents};

/// With fewer bodies than this, waking a thread costs more than it saves.
const WORTH_THREADS: usize = 16;
/// Steady loads change slowly, so they are compared with the bodies' strength only once in this many
/// ticks.
pub(super) const WEIGHING_INTERVAL: u64 = 8;

pub(super) fn step(
    mut bodies: ResMut<Bodies>,
    mut grid: ResMut<Grid>,
    mut pushes: ResMut<Pushes>,
    mut events: ResMut<TickEvents>,
    ground: Res<Ground>,
    materials: Res<Materials>,
    currents: Res<Currents>,
    pockets: Res<Pockets>,
    drives: Res<Drives>,
    fluid: Res<FluidRules>,
    sand: Res<SandRules>,
    clock: Res<Clock>,
    workers: Res<Workers>,
) {
    let awake = bodies.list.iter().filter(|body| !body.is_asleep()).count();
    if awake == 0 {
        return;
    }
    let gravity = gravity_of(*sand);
    let has_room_for_pieces = bodies.has_room_for_pieces();
    let Bodies { list, owned, .. } = &mut *bodies;
    let mut islands = islands_of(list, gravity);
    islands.retain(|island| island.members.iter().any(|body| !body.is_asleep()));

    let workers = workers.only_if(awake >= WORTH_THREADS);
    let conditions = Conditions {
        grid: &grid,
        ground: &ground,
        materials: &materials,
        currents: &currents,
        pockets: &pockets,
        drives: &drives,
        gravity,
        weighs_loads: clock.tick.is_multiple_of(WEIGHING_INTERVAL),
        has_room_for_pieces,
    };
    let outcomes = advance_all(islands, workers, |island, workers| {
        let Island { members, pairs } = island;
        let members = workers.map(members, |body| member(body, &conditions, owned));
        let mut island = Island { members, pairs };
        solver::advance(&mut island, &conditions, workers);
        island.members.into_iter().map(Outcome::of).collect()
    });

    let mut moving = Vec::new();
    let mut afterwards = Vec::new();
    let mut breaches = Vec::new();
    for Outcome { body, swings_freely, jolt, crack, breach, pushes: of_body } in outcomes {
        afterwards.push((swings_freely, crack));
        breaches.extend(breach);
        events.report(|| {
            (jolt > 0.0).then(|| TickEvent::new(EventKind::KNOCK, body.pose.position, jolt))
        });
        if fluid.enabled {
            pushes.extend(of_body);
        }
        moving.push(body);
    }
    grid.batch(|grid| {
        let mut context = MoveContext {
            grid,
            owned,
            ground: &ground,
            materials: &materials,
            dice: clock.dice(),
            has_pockets: pockets.any(),
            gravity,
        };
        placing::follow_poses(&mut moving, &mut context);
    });
    let mut cracks = Vec::new();
    for (body, (swings_freely, crack)) in moving.into_iter().zip(afterwards) {
        body.count_towards_sleep(swings_freely);
        cracks.extend(crack.map(|crack| (body.footprint.places[0], crack)));
    }
    for (place, crack) in cracks {
        losses::split(&mut bodies, place, crack, &mut grid, &materials);
    }
    for breach in breaches {
        breach.open(&mut bodies, &mut grid, &ground, &materials);
    }
}

/// What is kept of a [`Member`] once its pose has moved. The thread that made the rest frees it.
struct Outcome<'a> {
    body: &'a mut Body,
    /// Whether only its weight and any pin have acted on it.
    swings_freely: bool,
    jolt: f32,
    crack: Option<Crack>,
    breach: Option<Breach>,
    pushes: Vec<Push>,
}

impl<'a> Outcome<'a> {
    fn of(member: Member<'a>) -> Self {
        let swings_freely = member.bears_only_its_weight() && !member.is_touched;
        let Member { body, load, jolt, crack, breach, .. } = member;
        Self { body, swings_freely, jolt, crack, breach, pushes: load.pushes }
    }
}

/// Moves the poses of every island, and returns the outcomes in their order. Each island is one job, and
/// the largest go first. Threads that are left over help with the one that the calling thread has.
fn advance_all<'a>(
    islands: Vec<Island<&'a mut Body>>,
    workers: Workers,
    advance: impl Fn(Island<&'a mut Body>, Workers) -> Vec<Outcome<'a>> + Sync,
) -> impl Iterator<Item = Outcome<'a>> {
    let mut outcomes: Vec<_> = islands.iter().map(|_| Vec::new()).collect();
    let mut jobs: Vec<_> = islands.into_iter().zip(&mut outcomes).collect();
    jobs.sort_by_key(|(island, _)| Reverse(island.members.len()));
    workers.for_each(jobs.into_iter(), |(island, outcomes)| {
        let workers = workers.only_if(island.members.len() >= WORTH_THREADS);
        *outcomes = advance(island, workers);
    });
    outcomes.into_iter().flatten()
}

/// Reads a body's surroundings, and sums the forces on it.
fn member<'a>(body: &'a mut Body, conditions: &Conditions, owned: &CellMask) -> Member<'a> {
    let around = Surroundings::read(body, conditions.grid, conditions.ground, owned);
    let load = load_on(body, &around, conditions);
    if !load.is_afloat {
        body.heave = default();
        body.roll = default();
    }
    Member { body, around, load, is_touched: false, jolt: 0.0, crack: None, breach: None }
}
