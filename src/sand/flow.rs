//! The resources through which the sand's rules talk to `fluid` and `bodies`, which they cannot
//! import.

use std::sync::Mutex;

use bevy::prelude::*;

use super::{Material, MaterialId, Reaction, TILE};
use crate::algorithms::{TileMap, lock};

/// What the fluid is doing in this tick. The single cells that it carries are marked in the grid.
#[derive(Resource, Default)]
pub(crate) struct FlowState {
    pub is_on: bool,
    /// The tiles whose liquid the fluid moves.
    pub tiles: TileMap<FlowTile>,
}

/// What levelling needs to know about a tile whose liquid the fluid moves.
#[derive(Clone, Copy)]
pub(crate) struct FlowTile {
    /// The index of the area that the tile is solved in. Pressure passes only between tiles of one
    /// area.
    pub area: usize,
    /// Whether the tile has waves, which levelling must not flatten.
    pub has_waves: bool,
}

impl FlowState {
    pub(super) fn has_waves(&self) -> bool {
        self.tiles.iter().any(|(_, tile)| tile.has_waves)
    }

    /// The fluid's state in the tile that holds a place, or `None` if liquid there is left to the
    /// sand's rules.
    pub(super) fn tile_at(&self, at: IVec2) -> Option<FlowTile> {
        self.tiles.get((at / TILE as i32).to_array()).copied()
    }
}

/// Whether the world has bodies. Powder then cannot slip between two solid cells that touch at a
/// corner, because a turned hull has such corners and would leak.
#[derive(Resource, Default)]
pub(crate) struct LooseSolids(pub bool);

/// The things that happened under the sand's rules in this tick that may start a flow or change a
/// body.
///
/// Some of the lists have locks, because several threads add to them as they scan their strips.
#[derive(Resource, Default)]
pub(crate) struct Disturbances {
    /// Places on pools that are far from level, and that the fluid does not move yet.
    pub uneven: Vec<IVec2>,
    blasts: Mutex<Vec<([i32; 2], u8)>>,
    new_solids: Mutex<Vec<[i32; 2]>>,
    faded_gases: Mutex<Vec<([i32; 2], MaterialId)>>,
}

impl Disturbances {
    pub(super) fn begin_scan(&mut self) {
        self.blasts = default();
        self.new_solids = default();
        self.faded_gases = default();
    }

    pub(super) fn note_blast(&self, at: IVec2, radius: u8) {
        lock(&self.blasts).push((at.to_array(), radius));
    }

    pub(super) fn note_new_solid(&self, at: IVec2) {
        lock(&self.new_solids).push(at.to_array());
    }

    pub(super) fn note_faded_gas(&self, at: IVec2, gas: MaterialId) {
        lock(&self.faded_gases).push((at.to_array(), gas));
    }

    /// The place and material of each cell of gas that has mixed into the air, as smoke does. They
    /// are recorded only while the fluid is on.
    pub(super) fn take_faded_gases(&self) -> Vec<([i32; 2], MaterialId)> {
        let mut list = std::mem::take(&mut *lock(&self.faded_gases));
        list.sort_unstable_by_key(|&(at, gas)| (at, gas.index()));
        list
    }

    /// The place and radius of each blast.
    pub(crate) fn blasts(&self) -> Vec<([i32; 2], u8)> {
        sorted(&self.blasts)
    }

    /// The places where a cell has turned solid in this tick. They are recorded only while
    /// [`LooseSolids`] is true.
    pub(crate) fn new_solids(&self) -> Vec<IVec2> {
        let mut places = sorted(&self.new_solids);
        places.dedup();
        places.into_iter().map(IVec2::from).collect()
    }
}

/// A copy of a list, sorted so that its order does not depend on which thread came first.
fn sorted<T: Clone + Ord>(list: &Mutex<Vec<T>>) -> Vec<T> {
    let mut list = lock(list).clone();
    list.sort_unstable();
    list
}

/// What the fluid needs to know of drains and sources, which are solids with plain reactions.
impl Material {
    pub(crate) fn is_drain(&self) -> bool {
        self.reactions.iter().any(Reaction::is_swallowing)
    }

    /// Whether it removes a material that touches it, at once and at any temperature.
    pub(crate) fn swallows(&self, other: MaterialId) -> bool {
        self.reactions
            .iter()
            .any(|it| it.is_swallowing() && it.touching.is_some_and(|set| set.contains(other)))
    }

    /// Whether it could be a drain or a source. Most solids that are not at rest only wait to burn.
    pub(crate) fn may_be_port(&self) -> bool {
        self.reactions.iter().any(Reaction::is_endless)
    }

    /// The material with which it fills the empty cells beside it, if it does that.
    pub(crate) fn poured(&self) -> Option<MaterialId> {
        let fills = |it: &&Reaction| it.touching.is_some_and(|set| set.contains(MaterialId::EMPTY));
        self.reactions.iter().filter(|it| it.is_endless()).find(fills)?.other_becomes
    }
}

impl Reaction {
    /// Whether it is a drain's.
    pub(super) fn is_swallowing(&self) -> bool {
        self.other_becomes == Some(MaterialId::EMPTY) && self.chance >= 1.0 && self.is_endless()
    }

    /// Whether it works on every side and at any temperature, and leaves its own cell as it is.
    fn is_endless(&self) -> bool {
        self.becomes.is_none() && self.side.is_none() && self.above.or(self.below).is_none()
    }
}
