//! All the bodies of a world, the cells that they own, and the limits on them.

use bevy::prelude::*;

use super::body::{Body, REACH};
use super::footprint::Footprint;
use super::pieces::{Run, bounds_of, merged, pieces_of_runs};
use super::shape::MAX_SIDE;
use crate::algorithms::CellMask;
use crate::sand::{Grid, Materials, places_of};

pub(crate) const MAX_BODIES: usize = 1000;
/// Nothing breaks unless the world has room for this many more bodies.
const ROOM_FOR_PIECES: usize = 16;
/// A new body leans by this many radians. Nothing real is balanced exactly, and a plank on its end
/// would otherwise stand in water for ever.
const LEAN: f32 = 0.003;

/// Every body, in an order that is the same in every run.
#[derive(Resource, Default)]
pub(crate) struct Bodies {
    pub(super) list: Vec<Body>,
    /// The places of the grid that hold a cell of any body.
    pub(super) owned: CellMask,
    /// The revision of the grid at which the bodies were last checked for cells that had changed.
    pub(super) checked_at: u64,
    /// The latest request that could not be met. It stays here until it is taken to be shown.
    pub(super) error: Option<LooseError>,
}

/// Why cells could not be set loose, or a body pinned or tied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LooseError {
    #[error("The world has reached its limit of {MAX_BODIES} bodies. Further pieces stay fixed.")]
    TooMany,
    #[error("A body is at most {MAX_SIDE} cells wide and high. A larger piece stays fixed.")]
    TooLarge,
    #[error("There is no body at {0} to pin.")]
    NothingToPin(IVec2),
    #[error(
        "The rope or spring from {0} needs a body at one end, and another or none at the other."
    )]
    NothingToTie(IVec2),
}

impl Bodies {
    /// The body whose centre is nearest to a point: the place of one of its cells, and how many it has.
    pub(crate) fn centred_at(&self, point: Vec2) -> Option<(IVec2, usize)> {
        let distance = |body: &&Body| body.pose.position.distance_squared(point);
        let places =
            &self.list.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.footprint.places;
        Some((*places.get(places.len() / 2)?, places.len()))
    }

    pub(crate) fn take_error(&mut self) -> Option<LooseError> {
        self.error.take()
    }

    /// The position of every pin, in cells from the world's lower left corner.
    pub(crate) fn pins(&self) -> impl Iterator<Item = Vec2> {
        self.list.iter().filter_map(|body| Some(body.pin?.at + 0.5))
    }

    pub(crate) fn has_cell(&self, at: IVec2) -> bool {
        self.owned.contains(at)
    }

    fn awake_in(&self, area: IRect) -> impl Iterator<Item = &Body> {
        let reaches_in =
            move |body: &Body| !body.footprint.bounds.inflate(1).intersect(area).is_empty();
        self.list.iter().filter(move |body| !body.is_asleep() && reaches_in(body))
    }

    /// Whether a body that is awake may have a cell in an area.
    pub(crate) fn is_awake_in(&self, area: IRect) -> bool {
        self.awake_in(area).next().is_some()
    }

    /// Calls back with the place and the velocity of each cell in an area whose body is awake.
    pub(crate) fn for_each_moving_cell(&self, area: IRect, mut visit: impl FnMut(IVec2, Vec2)) {
        let holds = |at: &&IVec2| at.cmpge(area.min).all() && at.cmplt(area.max).all();
        for body in self.awake_in(area) {
            for &at in body.footprint.places.iter().filter(holds) {
                visit(at, body.motion.at(at.as_vec2() - body.pose.position));
            }
        }
    }

    /// The index of the body that has a cell at a place.
    pub(super) fn owner_of(&self, at: IVec2) -> Option<usize> {
        let has_cell = |it: &Footprint| it.bounds.contains(at) && it.places.contains(&at);
        self.list.iter().position(|body| has_cell(&body.footprint))
    }

    /// The places of the body that a pin or a grab at a cell would take.
    pub(crate) fn within_reach(&self, at: IVec2) -> Option<&[IVec2]> {
        Some(&self.list[self.index_near(at)?].footprint.places)
    }

    /// Whether unpinning at a cell would take out a pin.
    pub(crate) fn has_pin_near(&self, at: IVec2) -> bool {
        self.list.iter().any(|body| body.pin.is_some_and(|pin| pin.is_near(at)))
    }

    pub(super) fn near(&mut self, at: IVec2) -> Option<&mut Body> {
        self.index_near(at).map(|nth| &mut self.list[nth])
    }

    pub(super) fn index_near(&self, at: IVec2) -> Option<usize> {
        let nearest = self.owned.covers(at).then(|| self.owned.nearest(at, REACH, |_| true))??;
        self.owner_of(nearest)
    }

    pub(super) fn has_room_for_pieces(&self) -> bool {
        self.list.len() + ROOM_FOR_PIECES <= MAX_BODIES
    }

    /// Whether the world has no room for another body. If so, this also records the error.
    pub(super) fn is_full(&mut self) -> bool {
        let is_full = self.list.len() >= MAX_BODIES;
        if is_full {
            self.error = Some(LooseError::TooMany);
        }
        is_full
    }

    /// Makes a body of each connected piece of `runs`, whose cells must be rigid and in no body
    /// yet.
    pub(super) fn loosen(&mut self, runs: Vec<Run>, grid: &mut Grid, materials: &Materials) {
        let runs = merged(runs);
        for piece in pieces_of_runs(&runs) {
            let piece = piece.into_iter().map(|nth| runs[nth].clone());
            let ends =
                piece.clone().flat_map(|(y, xs)| [xs.start, xs.end - 1].map(|x| IVec2::new(x, y)));
            if bounds_of(&ends.collect::<Vec<_>>()).size().max_element() > MAX_SIDE {
                self.error = Some(LooseError::TooLarge);
                continue;
            }
            if self.is_full() {
                return;
            }
            let places = places_of(piece).collect();
            let mut body = Body::new(places, grid, materials);
            let side = if body.footprint.bounds.min.x % 2 == 0 { 1.0 } else { -1.0 };
            body.pose.angle = side * LEAN.min(0.2 / body.radius());
            self.add(body, grid);
        }
    }

    /// Adds a body. The caller must have checked [`Self::is_full`].
    pub(super) fn add(&mut self, body: Body, grid: &mut Grid) {
        self.claim(&body.footprint.places, grid);
        self.list.push(body);
    }

    /// Removes and returns the bodies that pass a test. Their cells stay in the grid, as fixed
    /// cells.
    pub(super) fn remove_where(
        &mut self,
        grid: &mut Grid,
        mut is_removed: impl FnMut(&Body) -> bool,
    ) -> Vec<Body> {
        let removed: Vec<_> = self.list.extract_if(.., |body| is_removed(body)).collect();
        for body in &removed {
            body.footprint.places.iter().for_each(|&at| self.owned.set(at, false));
            grid.touch(&body.footprint.places);
        }
        removed
    }

    pub(super) fn claim(&mut self, places: &[IVec2], grid: &mut Grid) {
        places.iter().for_each(|&at| self.owned.set(at, true));
        grid.touch(places);
    }
}
