//! The stored velocity and pressure of liquids and of air, kept only for the tiles that are awake.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::algorithms::{TileKey, TileMap, cell_under};
use crate::sand::TILE;

/// The side of a node, in cells.
pub(crate) const NODE: usize = 4;
/// The side of a tile, in nodes.
pub(crate) const NODES_A_SIDE: usize = TILE / NODE;
/// A tile stays active, and keeps the tiles round it awake, for this many ticks after it last
/// moved. That is longer than the pause at the top of a slow slosh.
pub(super) const STAYS_AWAKE: u8 = 240;
/// For how many ticks the air of a blast expands.
pub(crate) const GUST_TICKS: u8 = 10;

#[inline]
pub(super) fn tile_of(cell: IVec2) -> TileKey {
    cell.div_euclid(IVec2::splat(TILE as i32)).to_array()
}

/// Everything about the fluid that lasts from one tick to the next.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Currents {
    pub liquid: Field,
    pub air: Field,
    pub gusts: Vec<Gust>,
}

impl Currents {
    /// Rounds every speed and pressure to about the error that the solver allows itself.
    ///
    /// The digits beyond that are noise, which does not compress and would add 4,000 characters to
    /// a link for each tile.
    pub(crate) fn round(&mut self) {
        const STEP: f32 = 1.0 / 32.0;
        for tile in self.liquid.0.values_mut().chain(self.air.0.values_mut()) {
            let FieldTile { across, up, pressure, details, .. } = &mut **tile;
            let details = details.iter_mut().map(|(_, value)| value);
            for value in [across, up, pressure].into_iter().flatten().flatten().chain(details) {
                // Adding zero turns -0 into 0, whose bytes differ.
                *value = (*value / STEP).round() * STEP + 0.0;
            }
        }
    }
}

/// The air of a blast, which goes on expanding for a few ticks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Gust {
    pub at: [i32; 2],
    pub radius: u8,
    pub ticks_left: u8,
}

/// The velocity and pressure of one medium, liquid or air. Where it has no tile, the medium is at
/// rest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Field(pub(super) TileMap<Box<FieldTile>>);

/// One value for each node of a tile, as `[row][column]` from the lower left.
pub(crate) type NodeValues = [[f32; NODES_A_SIDE]; NODES_A_SIDE];

/// The nodes of one tile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FieldTile {
    /// The speed to the right through each node's left side, in cells a tick.
    pub across: NodeValues,
    /// The speed upwards through each node's bottom.
    pub up: NodeValues,
    /// The pressure in each node. Under `depth` cells of still water it is
    /// `depth * gravity / NODE`.
    pub pressure: NodeValues,
    /// How many more ticks the tile stays active, counting down from [`STAYS_AWAKE`]. At 0, the
    /// tile is kept only while an active one is near.
    pub(super) ticks_awake: u8,
    /// The number of ticks since anything disturbed the area that the tile is part of.
    pub(super) ticks_undisturbed: u16,
    /// The speeds and pressures of the nodes that walls cut apart, sorted by their keys. A save has
    /// them in a section of their own.
    #[serde(skip)]
    pub(super) details: Vec<(DetailKey, f32)>,
}

/// Names a speed or a pressure within a cut node of a tile: 32 times the node's number, plus
/// `4 * axis + first cell` for a passage, or `16 + first cell` for a part.
pub(super) type DetailKey = u16;

impl Field {
    pub(crate) fn is_still(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any tile of an area of cells is awake.
    pub(crate) fn is_awake_in(&self, area: IRect) -> bool {
        let [[left, bottom], [right, top]] = [area.min, area.max - 1].map(tile_of);
        !self.is_still() && (left..=right).any(|x| (bottom..=top).any(|y| self.0.contains([x, y])))
    }

    /// Each tile that is awake, with its lower left cell.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = (IVec2, &FieldTile)> {
        self.0.iter().map(|(key, tile)| (IVec2::from(key) * TILE as i32, &**tile))
    }

    /// The tile that holds a cell, if it is awake.
    pub(crate) fn tile(&self, cell: IVec2) -> Option<&FieldTile> {
        self.0.get(tile_of(cell)).map(|tile| &**tile)
    }

    /// The velocity in cells a tick, at a point that is given in cells.
    ///
    /// It interpolates between the sides of one node only, so no flow is felt from behind a wall.
    #[inline]
    pub(crate) fn velocity_at(&self, point: Vec2) -> Vec2 {
        let in_nodes = point / NODE as f32;
        let node = cell_under(in_nodes);
        let Some((tile, x, y)) = self.locate(node) else { return Vec2::ZERO };
        let right = match tile.across[y].get(x + 1) {
            Some(&speed) => speed,
            None => self.locate(node + IVec2::X).map_or(0.0, |(next, x, y)| next.across[y][x]),
        };
        let top = match tile.up.get(y + 1) {
            Some(row) => row[x],
            None => self.locate(node + IVec2::Y).map_or(0.0, |(next, x, y)| next.up[y][x]),
        };
        let near = Vec2::new(tile.across[y][x], tile.up[y][x]);
        near + (Vec2::new(right, top) - near) * (in_nodes - node.as_vec2())
    }

    /// The pressure of the node that a point lies in, in the unit of [`FieldTile::pressure`].
    pub(crate) fn pressure_at(&self, point: Vec2) -> f32 {
        let node = cell_under(point / NODE as f32);
        self.locate(node).map_or(0.0, |(tile, x, y)| tile.pressure[y][x])
    }

    /// The tile that holds a node, and the node's column and row within that tile.
    #[inline(always)]
    fn locate(&self, node: IVec2) -> Option<(&FieldTile, usize, usize)> {
        let tile = self.0.get((node >> NODES_A_SIDE.ilog2()).to_array())?;
        Some((tile, node.x as usize % NODES_A_SIDE, node.y as usize % NODES_A_SIDE))
    }

    pub(super) fn wake(&mut self, tile: TileKey) {
        let tile = self.0.get_or_insert_with(tile, default);
        tile.ticks_awake = STAYS_AWAKE;
        tile.ticks_undisturbed = 0;
    }

    /// The tiles that have moved or been disturbed lately. Other tiles are solved only because they
    /// are near these.
    pub(super) fn active_tiles(&self) -> impl Iterator<Item = TileKey> {
        self.0.iter().filter(|(_, tile)| tile.ticks_awake > 0).map(|(key, _)| key)
    }

    /// Keeps a tile active through the next tick, without counting that as a disturbance.
    pub(super) fn keep_awake(&mut self, tile: TileKey) {
        if let Some(tile) = self.0.get_mut(tile) {
            tile.ticks_awake = tile.ticks_awake.max(2);
        }
    }
}
