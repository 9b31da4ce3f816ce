//! The bodies' part of a tick: moves the poses of each island that is awake, and then their cells.

use bevy::prelude::*;

use super::body::Body;
use super::collection::Bodies;
use super::displacement::MoveContext;
use super::drives::Drives;
use super::forces::{Conditions, load_on};
use super::ground::Ground;
use super::islands::{Island, islands_of};
use super::solver::{self, Member};
use super::surroundings::Surroundings;
use super::{losses, placing};
use crate::algorithms::{CellMask, Workers};
use crate::fluid::{Currents, FluidRules, Pushes, gravity_of};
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
    let mut islands = with_loads(islands, workers, |body| member(body, &conditions, owned));
    // A large island shares its search for contacts between the threads. Each small island is one
    // thread's job.
    let (large, small): (Vec<_>, Vec<_>) =
        islands.iter_mut().partition(|island| island.members.len() >= WORTH_THREADS);
    large.into_iter().for_each(|island| solver::advance(island, &conditions, workers));
    workers.for_each(small.into_iter(), |island| {
        solver::advance(island, &conditions, workers.only_if(false))
    });

    let mut moving = Vec::new();
    let mut outcomes = Vec::new();
    let mut breaches = Vec::new();
    for member in islands.into_iter().flat_map(|island| island.members) {
        outcomes.push((member.bears_only_its_weight() && !member.is_touched, member.crack));
        breaches.extend(member.breach);
        events.report(|| {
            (member.jolt > 0.0)
                .then(|| TickEvent::new(EventKind::KNOCK, member.body.pose.position, member.jolt))
        });
        if fluid.enabled {
            pushes.extend(member.load.pushes);
        }
        moving.push(member.body);
    }
    let mut context = MoveContext {
        grid: &mut grid,
        owned,
        ground: &ground,
        materials: &materials,
        dice: clock.dice(),
        has_pockets: pockets.any(),
        gravity,
    };
    placing::follow_poses(&mut moving, &mut context);
    let mut cracks = Vec::new();
    for (body, (swings_freely, crack)) in moving.into_iter().zip(outcomes) {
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

/// Reads the surroundings and sums the forces of every body in the islands, on all threads.
fn with_loads<'a>(
    islands: Vec<Island<&'a mut Body>>,
    workers: Workers,
    member: impl Fn(&'a mut Body) -> Member<'a> + Sync,
) -> Vec<Island<Member<'a>>> {
    let mut bodies = Vec::new();
    let mut layouts = Vec::new();
    for Island { members, pairs } in islands {
        layouts.push((members.len(), pairs));
        bodies.extend(members);
    }
    let mut members = workers.map(bodies, member).into_iter();
    let island = |(count, pairs)| Island { members: members.by_ref().take(count).collect(), pairs };
    layouts.into_iter().map(island).collect()
}

fn member<'a>(body: &'a mut Body, conditions: &Conditions, owned: &CellMask) -> Member<'a> {
    let around = Surroundings::read(body, conditions.grid, conditions.ground, owned);
    let load = load_on(body, &around, conditions);
    if !load.is_afloat {
        body.heave = default();
        body.roll = default();
    }
    Member { body, around, load, is_touched: false, jolt: 0.0, crack: None, breach: None }
}
