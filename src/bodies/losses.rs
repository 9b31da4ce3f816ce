//! Rebuilds the bodies whose cells have burnt, melted or been erased, and splits those that are cut
//! or broken in two.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::body::{Attachment, Body, Mass, REACH, is_rigid};
use super::collection::{Bodies, MAX_BODIES};
use super::pieces::{chosen, pieces_of};
use super::stress::Crack;
use crate::algorithms::Workers;
use crate::sand::{Grid, Materials};

/// A pin or a grip lets go once the body has no cell within this distance of it. It is more than
/// [`REACH`], because either may have been set a little beside the body.
const ATTACHMENT_REACH: f32 = REACH as f32 + 1.5;
/// How many bodies one thread checks for changes at a time.
const BODIES_PER_JOB: usize = 24;

/// Replaces each body whose cells have changed by a new body for each piece that is left of it.
pub(super) fn rebuild_changed(
    bodies: &mut Bodies,
    grid: &mut Grid,
    materials: &Materials,
    workers: Workers,
) {
    let rigid = materials.tabulate(|_, material| is_rigid(material));
    let is_kept = |at, grid: &Grid| grid.get(at).is_some_and(|cell| rigid[cell.material.index()]);
    let is_changed = |body: &Body| {
        let places = &body.footprint.places;
        grid.has_changed_in(body.footprint.bounds, bodies.checked_at)
            && (places.iter().any(|&at| !is_kept(at, grid))
                || Mass::of(&body.shape.cells, places, grid, materials) != body.mass)
    };
    let mut changed = workers.map_items(&bodies.list, BODIES_PER_JOB, is_changed).into_iter();
    let removed = bodies.remove_where(grid, |_| changed.next() == Some(true));
    let kept_pieces =
        |old: &Body| pieces_where(old, |nth| is_kept(old.footprint.places[nth], grid));
    let remains: Vec<_> = removed.iter().map(|old| Remains::of(old, kept_pieces(old))).collect();

    // Every body's largest piece is added first. If the limit on bodies is reached, it is then only
    // splinters that stay fixed.
    let largest =
        remains.iter().flat_map(|it| (0..it.pieces.len().min(1)).map(move |nth| (it, nth)));
    let splinters = remains.iter().flat_map(|it| (1..it.pieces.len()).map(move |nth| (it, nth)));
    for (remains, nth) in largest.chain(splinters) {
        if bodies.is_full() {
            break;
        }
        bodies.add(remains.body(nth, grid, materials), grid);
    }
    bodies.checked_at = grid.revision();
}

/// Replaces the body that has a cell at a place by the pieces on the two sides of a crack, unless
/// they would be too many for the world.
pub(super) fn split(
    bodies: &mut Bodies,
    place: IVec2,
    crack: Crack,
    grid: &mut Grid,
    materials: &Materials,
) {
    let Some(index) = bodies.owner_of(place) else { return };
    let old = &bodies.list[index];
    let sides = [true, false]
        .map(|side| pieces_where(old, |nth| crack.is_before(old.shape.cells[nth]) == side));
    let remains = Remains::of(old, sides.concat());
    if bodies.list.len() - 1 + remains.pieces.len() <= MAX_BODIES {
        let pieces: Vec<_> =
            (0..remains.pieces.len()).map(|nth| remains.body(nth, grid, materials)).collect();
        bodies.list.splice(index..=index, pieces);
    }
}

/// The connected pieces of those of a body's cells whose indices pass a test, largest first.
fn pieces_where(body: &Body, is_kept: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let kept: Vec<_> = (0..body.shape.cells.len()).filter(|&nth| is_kept(nth)).collect();
    let mut pieces = pieces_of(&chosen(&body.shape.cells, &kept));
    pieces.iter_mut().flatten().for_each(|nth| *nth = kept[*nth]);
    pieces
}

/// The connected pieces that are left of a body after it has lost cells or broken.
struct Remains<'a> {
    old: &'a Body,
    /// Each piece as indices into the old body's cells.
    pieces: Vec<Vec<usize>>,
    /// The indices of the pieces that keep the old body's pin and its grip.
    pinned: Option<usize>,
    gripped: Option<usize>,
    /// The same for each of its ends of ropes.
    tied: Vec<Option<usize>>,
}

impl<'a> Remains<'a> {
    fn of(old: &'a Body, pieces: Vec<Vec<usize>>) -> Self {
        let nearest_piece = |attachment: Attachment| {
            let distance =
                |cell: usize| old.shape.cells[cell].as_vec2().distance(attachment.on_body);
            let cells = pieces
                .iter()
                .enumerate()
                .flat_map(|(nth, piece)| piece.iter().map(move |&cell| (nth, cell)));
            let (nth, cell) = cells.min_by_key(|&(_, cell)| FloatOrd(distance(cell)))?;
            (distance(cell) <= ATTACHMENT_REACH).then_some(nth)
        };
        let pinned = old.pin.and_then(nearest_piece);
        let gripped = old.grip.and_then(nearest_piece);
        let tied = old.ties.iter().map(|tie| nearest_piece(tie.end)).collect();
        Self { old, pieces, pinned, gripped, tied }
    }

    fn body(&self, nth: usize, grid: &Grid, materials: &Materials) -> Body {
        let Self { old, pieces, .. } = self;
        let cells = chosen(&old.shape.cells, &pieces[nth]);
        let places = chosen(&old.footprint.places, &pieces[nth]);
        let mut body = old.reshaped(cells, places, grid, materials);
        body.pin = body.pin.filter(|_| self.pinned == Some(nth));
        body.grip = body.grip.filter(|_| self.gripped == Some(nth));
        let mut tied = self.tied.iter();
        body.ties.retain(|_| tied.next() == Some(&Some(nth)));
        // The largest piece goes on under the old body's names.
        if (0..pieces.len()).rev().max_by_key(|&piece| pieces[piece].len()) != Some(nth) {
            body.names.clear();
        }
        body
    }
}
