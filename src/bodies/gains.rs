//! Adds cells that have just set or frozen to the body that they touch. One that touches nothing,
//! like ice on open water, becomes a body of its own.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::body::{Body, is_rigid};
use super::collection::Bodies;
use super::ground::Ground;
use super::pieces::{AROUND, SIDES, add_to_runs};
use super::shape::MAX_SIDE;
use super::shears::quarter_turns;
use crate::sand::{Grid, Materials};

/// Gives each of this tick's `new_solids` to the body that it touches, or sets it loose if nothing
/// holds it.
pub(super) fn add_new_solids(
    bodies: &mut Bodies,
    mut new_solids: Vec<IVec2>,
    grid: &mut Grid,
    ground: &Ground,
    materials: &Materials,
) {
    let material_at = |at, grid: &Grid| grid.get(at).map(|cell| &materials[cell.material]);
    new_solids
        .retain(|&at| material_at(at, grid).is_some_and(is_rigid) && !bodies.owned.contains(at));
    // For each cell of a body that has new solid cells beside it, this lists the sides that they
    // are on.
    let mut touched: HashMap<IVec2, Vec<IVec2>> = HashMap::new();
    for &at in &new_solids {
        if let Some(side) = SIDES.into_iter().find(|&side| bodies.owned.contains(at - side)) {
            touched.entry(at - side).or_default().push(side);
        }
    }
    for nth in (0..bodies.list.len()).take_while(|_| !touched.is_empty()) {
        if let Some(grown) = grown(&bodies.list[nth], &touched, grid, materials) {
            bodies.claim(&grown.footprint.places[bodies.list[nth].shape.cells.len()..], grid);
            bodies.list[nth] = grown;
        }
    }

    // A new cell stays fixed beside a fixed one, at the world's edge, or beside a plant, whose
    // fruit it may be.
    let holds = |at| {
        ground.fixed.contains(at)
            || material_at(at, grid).is_none_or(|it| it.withers_to().is_some())
    };
    let mut adrift = Vec::new();
    for at in new_solids.into_iter().filter(|&at| !bodies.owned.contains(at)) {
        let is_on_body = SIDES.into_iter().any(|side| bodies.owned.contains(at + side));
        let is_held =
            AROUND.into_iter().any(|step| holds(at + step)) || ground.soil.contains(at - IVec2::Y);
        if is_on_body || !is_held {
            add_to_runs(&mut adrift, at);
        }
    }
    bodies.loosen(adrift, grid, materials);
}

/// The body with the new cells that touch it added after its own, or `None` if none touches it.
fn grown(
    body: &Body,
    touched: &HashMap<IVec2, Vec<IVec2>>,
    grid: &Grid,
    materials: &Materials,
) -> Option<Body> {
    let (undo, _) = quarter_turns(-body.footprint_angle);
    let mut taken = HashSet::new();
    let mut gains = Vec::new();
    for (&cell, &place) in body.shape.cells.iter().zip(&body.footprint.places) {
        for &side in touched.get(&place).into_iter().flatten() {
            // The shape is stored unturned, and may already have a cell on that side. The new cell
            // then takes any free place next to its neighbour.
            let steps = [undo.rotate(side)].into_iter().chain(SIDES).chain(AROUND);
            let room = steps.map(|step| cell + step).find(|&room| {
                !body.shape.contains(room)
                    && room.abs().max_element() < MAX_SIDE / 2
                    && taken.insert(room)
            });
            gains.extend(room.map(|room| (room, place + side)));
        }
    }
    if gains.is_empty() {
        return None;
    }
    let mut all = (body.shape.cells.clone(), body.footprint.places.clone());
    all.extend(gains);
    Some(body.reshaped(all.0, all.1, grid, materials))
}
