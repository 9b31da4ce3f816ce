//! The bodies' part of a tick: moves the poses of each island that is awake, and then their cells.

use bevy::prelude::*;

use super::body::Body;
use super::collection::Bodies;
use super::displacement::MoveContext;
use super::forces::{Conditions, load_on};
use super::ground::Ground;
use super::islands::{Island, islands_of};
use super::placing;
use super::solver::{self, Member};
use super::surroundings::Surroundings;
use crate::algorithms::{CellMask, Workers};
use crate::fluid::{Currents, FluidRules, Pushes, gravity_of};
use crate::sand::{Grid, Materials, SandRules};
use crate::tick::Clock;

/// With fewer bodies than this, waking a thread costs more than it saves.
const WORTH_THREADS: usize = 16;

pub(super) fn step(
    mut bodies: ResMut<Bodies>,
    mut grid: ResMut<Grid>,
    mut pushes: ResMut<Pushes>,
    ground: Res<Ground>,
    materials: Res<Materials>,
    currents: Res<Currents>,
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
    let Bodies { list, owned, .. } = &mut *bodies;
    let mut islands = islands_of(list, gravity);
    islands.retain(|island| island.members.iter().any(|body| !body.is_asleep()));

    let workers = workers.only_if(awake >= WORTH_THREADS);
    let conditions =
        Conditions { grid: &grid, materials: &materials, currents: &currents, gravity };
    let mut islands =
        with_loads(islands, workers, |body| member(body, &conditions, &ground, owned));
    // A large island shares its search for contacts between the threads. Each small island is one
    // thread's job.
    let (large, small): (Vec<_>, Vec<_>) =
        islands.iter_mut().partition(|island| island.members.len() >= WORTH_THREADS);
    large.into_iter().for_each(|island| solver::advance(island, workers));
    workers.for_each(small.into_iter(), |island| solver::advance(island, workers.only_if(false)));

    let mut moving = Vec::new();
    for member in islands.into_iter().flat_map(|island| island.members) {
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
        gravity,
    };
    placing::follow_poses(&mut moving, &mut context);
    moving.into_iter().for_each(Body::count_towards_sleep);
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

fn member<'a>(
    body: &'a mut Body,
    conditions: &Conditions,
    ground: &Ground,
    owned: &CellMask,
) -> Member<'a> {
    let around = Surroundings::read(body, conditions.grid, ground, owned);
    let load = load_on(body, &around, conditions);
    if !load.is_afloat {
        body.heave = default();
        body.roll = default();
    }
    Member { body, around, load }
}
