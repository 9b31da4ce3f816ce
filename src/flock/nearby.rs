//! Finds the fish round a point, for a user's steering rule.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::hash::SpatialHash;
use super::neighbours::ReadsWholeHash;
use super::{FishId, FlockRules, Obstacles, Region, SpeciesId};

/// Another fish, as it was at the start of the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// The other fish's id.
    pub id: FishId,
    /// The other fish's species. [`Senses::species_name`](crate::Senses::species_name) gives its
    /// name.
    pub species: SpeciesId,
    /// The offset from the fish that looks to the other, in flock units. It goes across the world's
    /// edge if that is shorter and fish see across edges.
    pub offset: Vec2,
    /// The other fish's velocity.
    pub velocity: Vec2,
}

/// Read access to the spatial hash of the tick in progress.
#[derive(SystemParam)]
pub(crate) struct Nearby<'w> {
    _reads_whole_hash: Option<Res<'w, ReadsWholeHash>>,
    hash: Res<'w, SpatialHash>,
    rules: Res<'w, FlockRules>,
    region: Res<'w, Region>,
    obstacles: Res<'w, Obstacles>,
}

impl Nearby<'_> {
    /// The fish closer to a point than `radius` that no wall hides, in an order that is the same
    /// in every run.
    pub(crate) fn around(&self, point: Vec2, radius: f32) -> impl Iterator<Item = Neighbour> {
        let is_searchable = self.hash.len() > 0 && radius > 0.0;
        let laps: &[f32] = if self.rules.sees_across_edges() { &[0.0, -1.0, 1.0] } else { &[0.0] };
        let laps = laps.iter().flat_map(move |&y| laps.iter().map(move |&x| Vec2::new(x, y)));
        // To see across a wrapped edge, the search is repeated from the point's image on the other
        // side. A *lap* is that image's offset, in whole sizes of the region.
        let is_within_reach = move |lap: &Vec2| {
            let image = point + *lap * self.region.size;
            is_searchable && image.distance(image.clamp(Vec2::ZERO, self.region.size)) < radius
        };
        laps.filter(is_within_reach).flat_map(move |lap| {
            let slots = self.hash.slots_near(point + lap * self.region.size, radius);
            slots.filter_map(move |slot| self.neighbour(slot, point, lap, radius))
        })
    }

    fn neighbour(&self, slot: usize, point: Vec2, lap: Vec2, radius: f32) -> Option<Neighbour> {
        let (position, velocity) = self.hash.motion(slot);
        let direct = position.0 - point;
        // A fish counts only in the lap that gives the shortest way to it, so that it is found
        // once.
        if self.rules.sees_across_edges() && (direct / self.region.size).round() != lap {
            return None;
        }
        let offset = direct - lap * self.region.size;
        if offset.length() >= radius || self.is_hidden(point, position.0, lap) {
            return None;
        }
        Some(Neighbour {
            id: FishId(self.hash.ids[slot]),
            species: self.hash.species[slot],
            offset,
            velocity: velocity.0,
        })
    }

    fn is_hidden(&self, from: Vec2, to: Vec2, lap: Vec2) -> bool {
        let from = self.region.cell_at(from);
        let to = self.region.cell_at(to);
        if lap == Vec2::ZERO {
            return self.obstacles.hides(from, to);
        }
        let beyond_edge = to - lap.as_ivec2() * self.region.cells;
        self.obstacles.can_hide()
            && self.obstacles.hides_across_edge(from, beyond_edge, self.region.cells)
    }
}
