//! Moves a body's cells in the grid, with whatever they displace, splash and carry.

use std::collections::VecDeque;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::body::Body;
use super::contents::ContentsPlan;
use super::footprint::Footprint;
use super::ground::Ground;
use super::pieces::SIDES;
use super::room::DisplacementPlan;
use super::surroundings::Surroundings;
use crate::algorithms::{Bitmap, CellMask, cells_along};
use crate::sand::{Cell, Grid, GridWriter, Materials, Matter};
use crate::tick::{Dice, Purpose};

/// How many trapped cells of liquid may seep past a body in one move, plus one for each 16 cells of
/// the body. If more are trapped, they stop it as they would a piston.
const SEEPAGE: usize = 8;
/// Displaced gas looks for room through at most this many cells.
const LARGEST_CLOUD: usize = 8192;
/// A body splashes if it is faster than this, in cells a tick at a gravity of 1.
const SLOWEST_SPLASH: f32 = 3.0;

/// The parts of the world that moving a body's cells reads and changes.
pub(super) struct MoveContext<'a> {
    pub grid: &'a mut Grid,
    pub owned: &'a mut CellMask,
    pub ground: &'a Ground,
    pub materials: &'a Materials,
    pub dice: Dice,
    pub gravity: f32,
    /// Whether any air is shut in, and so keeps its volume.
    pub has_pockets: bool,
}

/// Moves a body's cells to a new footprint, in which they are turned by `angle`. What it has sealed
/// in goes with it, and the cells in its way go to other places.
///
/// Returns false if trapped cells block the move. Nothing has then changed, except that plants in
/// the way are crushed.
pub(super) fn move_cells(
    body: &Body,
    to: &Footprint,
    angle: f32,
    around: &mut Surroundings,
    context: &mut MoveContext,
) -> bool {
    let origin = around.origin;
    let mut covered = around.own.cleared();
    to.places.iter().for_each(|place| covered.insert(place - origin));
    crush_plants(&covered, around, context);

    let shift = (to.centroid - body.footprint.centroid).round().as_ivec2();
    let Some(mut contents) = ContentsPlan::new(around, &body.hollows_in(to, angle), shift) else {
        return false;
    };
    if context.has_pockets {
        contents.carry_cupped_air(around, &covered, shift);
    }
    // To the cells outside it, a sealed body is solid through and through.
    let sealed = (!contents.before.is_empty()).then(|| around.with_own(&contents.before));
    let around = sealed.as_ref().unwrap_or(around);
    let covered = &covered | &contents.after;
    let swept = swept_by(body, to, &covered, around);
    let mut plan = DisplacementPlan::new(around, &covered, &swept, to.bounds.center().x - origin.x);
    if !around.grains.is_empty() {
        let fluid = &around.liquid | &around.gas;
        plan.carry_by_columns(&around.grains, &fluid);
        plan.make_room(&around.grains, &fluid, false);
    }
    plan.make_room(&around.liquid, &around.gas, true);
    plan.make_room(&around.gas, &around.gas.cleared(), false);
    push_gas_further(&mut plan, &covered, around, context);
    if let Some(raised) = raised_to_surface(&plan.trapped, Way::Clear, around, context) {
        plan.trapped.clear();
        plan.moves.extend(raised);
    }
    let seeping = plan.settle_the_rest(shift, &around.liquid);
    if seeping > SEEPAGE + to.places.len() / 16 {
        return false;
    }
    let Some(raised) = raised_to_surface(&plan.trapped, Way::Any, around, context) else {
        return false;
    };
    plan.moves.extend(raised);

    let MoveContext { materials, dice, gravity, .. } = *context;
    let speed = body.motion.velocity.length();
    let splashed = |cell: Cell, at: IVec2| {
        let is_thrown = speed > SLOWEST_SPLASH * gravity.sqrt()
            && materials[cell.material].is_runny()
            && around.empty.contains(at - origin);
        if !is_thrown {
            return cell;
        }
        let roll = |nth: usize| dice.reroll(nth).fraction_at(Purpose::SPRAY, at);
        let outwards = (at.x as f32 - to.centroid.x).signum();
        cell.thrown(Vec2::new(outwards * 0.6 * roll(1), 0.3 + 0.7 * roll(2)) * speed, roll(0))
    };
    context.grid.edit(|grid| {
        let own = body.footprint.places.iter().zip(&to.places).filter(|(from, to)| from != to);
        let others = plan.moves.iter().chain(&contents.moves);
        others.for_each(|&[from, to]| grid.note_move(origin + from, origin + to));
        own.clone().for_each(|(&from, &to)| grid.note_move(from, to));
        let own = own.map(|(&from, &to)| (to, grid.get(from)));
        let displaced = plan
            .moves
            .iter()
            .map(|&[from, to]| (origin + to, splashed(grid.get(origin + from), origin + to)));
        let carried =
            contents.moves.iter().map(|&[from, to]| (origin + to, grid.get(origin + from)));
        let arrivals: Vec<_> = own.chain(displaced).chain(carried).collect();
        let emptied =
            contents.unfilled.cells().into_iter().filter(|&at| !grid.get(origin + at).is_empty());
        for hole in emptied.chain(plan.holes()).collect::<Vec<_>>() {
            grid.set(origin + hole, Cell::EMPTY);
        }
        arrivals.into_iter().for_each(|(at, cell)| grid.set(at, cell));
        drag_cargo(around, shift.x, grid, materials);
    });
    true
}

/// Sends gas that has found no place near a body to the nearest empty cells beyond its own cloud.
/// Steam packs tightly under a piston, and would otherwise seep past it.
fn push_gas_further(
    plan: &mut DisplacementPlan,
    covered: &Bitmap,
    around: &Surroundings,
    context: &MoveContext,
) {
    let mut waiting: Vec<_> = plan.trapped.extract_if(.., |at| around.gas.contains(*at)).collect();
    let mut reached: HashSet<IVec2> = waiting.iter().copied().collect();
    let mut frontier: VecDeque<IVec2> = waiting.iter().copied().collect();
    while let Some(at) = frontier.pop_front().filter(|_| !waiting.is_empty()) {
        for next in SIDES.map(|side| at + side).into_iter().filter(|&it| !covered.contains(it)) {
            let cell = context.grid.get(around.origin + next);
            let is_airy = cell.is_some_and(|it| context.materials[it.material].phase.is_airy());
            if !is_airy || reached.len() > LARGEST_CLOUD || !reached.insert(next) {
                continue;
            }
            frontier.push_back(next);
            // The empty cells near the body have been given out already.
            if cell.is_some_and(|it| it.is_empty()) && !around.empty.contains(next) {
                plan.moves.extend(waiting.pop().map(|from| [from, next]));
            }
        }
    }
    plan.trapped.extend(waiting);
}

/// What may lie between a cell and the surface that it is sent to.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// Only liquid, as over a cup that lifts off the floor.
    Clear,
    /// The body too.
    Any,
}

/// Sends the cells that have found no place near a body deep in a pool to the surface above it.
/// `None` if the pool has no surface there.
fn raised_to_surface(
    trapped: &[IVec2],
    way: Way,
    around: &Surroundings,
    context: &MoveContext,
) -> Option<Vec<[IVec2; 2]>> {
    let phase_at =
        |at| context.grid.get(around.origin + at).map(|it| context.materials[it.material].phase);
    let mut moves: Vec<[IVec2; 2]> = Vec::new();
    for &from in trapped {
        let top = from.with_y(around.own.height() as i32 - 1);
        let is_blocked = |y| phase_at(from.with_y(y)) != Some(Matter::Liquid);
        if way == Way::Clear && (from.y..top.y).any(is_blocked) {
            return None;
        }
        let is_taken =
            |at| phase_at(at) == Some(Matter::Liquid) || moves.iter().any(|it| it[1] == at);
        let to = (0..).map(|height| top + IVec2::Y * height).find(|&at| !is_taken(at))?;
        if to == top || phase_at(to) != Some(Matter::Empty) {
            return None;
        }
        moves.push([from, to]);
    }
    Some(moves)
}

/// Turns each plant in a body's way into what it would wither to, so that it can be displaced.
fn crush_plants(covered: &Bitmap, around: &mut Surroundings, context: &mut MoveContext) {
    if around.plants.is_empty() {
        return;
    }
    let crushed = (covered & &around.plants).cells();
    let origin = around.origin;
    let MoveContext { materials, dice, .. } = *context;
    context.grid.change(crushed.into_iter().map(|at| origin + at), |at, plant| {
        let remains = materials[plant.material].withers_to().unwrap_or_default();
        let kind = match materials[remains].phase {
            Matter::Liquid => &mut around.liquid,
            Matter::Gas => &mut around.gas,
            Matter::Powder => &mut around.grains,
            Matter::Empty | Matter::Solid => &mut around.empty,
        };
        kind.insert(at - origin);
        around.plants.remove(at - origin);
        if materials[remains].phase == Matter::Solid {
            Cell::EMPTY
        } else {
            materials.fresh(remains, at, dice)
        }
    });
}

/// The places that the body's cells leave, enter or pass over. Everything in them is displaced, or
/// a fast, thin wall would hop over some cells and leave them on its other side.
fn swept_by(body: &Body, to: &Footprint, covered: &Bitmap, around: &Surroundings) -> Bitmap {
    let mut swept = covered | &around.own;
    let mut has_long_step = false;
    for (&from, &to) in body.footprint.places.iter().zip(&to.places) {
        if from.manhattan_distance(to) > 1 {
            has_long_step = true;
            cells_along(from - around.origin, to - around.origin).for_each(|at| swept.insert(at));
        }
    }
    if !has_long_step {
        return swept;
    }
    // The paths of two neighbouring cells may part, so a cell that lies between two paths counts
    // too.
    let unwalled = around.yielding();
    swept.select(&(&swept | &unwalled), |it| it.own | (it.left & it.right) | (it.below & it.above))
}

/// Moves the grains that lie on a body sideways with it by `shift` cells, as friction would.
fn drag_cargo(around: &Surroundings, shift: i32, grid: &mut GridWriter, materials: &Materials) {
    if shift == 0 {
        return;
    }
    let step = IVec2::X * shift.signum();
    let mut cargo = around.cargo();
    if shift > 0 {
        cargo.reverse();
    }
    for grain in cargo {
        for at in (0..shift.abs()).map(|nth| around.origin + grain + step * nth) {
            let phase_at = |at| materials[grid.get(at).material].phase;
            if phase_at(at) != Matter::Powder || phase_at(at + step).is_firm() {
                break;
            }
            grid.swap(at, at + step);
        }
    }
}
