//! Groups the tiles that are awake into areas, each of which is solved on its own.

use bevy::math::FloatPow;
use bevy::prelude::*;

use super::currents::{DetailKey, Field, FieldTile, NODE, NODES_A_SIDE, STAYS_AWAKE};
use super::solver::{Layout, Nodes};
use crate::algorithms::{Bitmap, Cores, TileKey, TileMap, bits_within};
use crate::sand::{Grid, RowBits, TILE};

/// Once an area has been undisturbed for this many ticks, the speed that counts as calm starts to
/// rise. So every tank sleeps in the end, also one in which rounding to whole cells keeps some
/// motion alive.
const TICKS_BEFORE_CALM_RISES: f32 = 1500.0;
/// With this many fast passages, a tile has a pipe that flows and not just a ripple at a wall.
const FLOWING_PASSAGES: u32 = 4;
/// How many tiles one thread reads or writes at a time.
pub(super) const TILES_PER_JOB: usize = 32;

/// A group of tiles that touch each other, and the rectangle of nodes that covers them.
pub(super) struct Area {
    /// The tiles, in sorted order.
    pub tiles: Vec<TileKey>,
    /// The rectangle's lower left cell.
    pub origin: IVec2,
    pub layout: Layout,
}

/// One row of one of an area's tiles.
pub(super) struct TileRow<'a> {
    /// The place of its leftmost cell in the world.
    pub start: IVec2,
    pub bits: &'a RowBits,
    /// A bit for each of its cells that lies inside the world.
    pub in_world: u64,
}

impl Area {
    /// Groups tiles that share edges into areas. `tops` has for each tile the y above which it needs
    /// no nodes, so that an area can leave out the empty air over a liquid.
    pub(super) fn group(mut tops: TileMap<i32>) -> Vec<Self> {
        let mut areas = Vec::new();
        for first in tops.keys().collect::<Vec<_>>() {
            let Some(mut top) = tops.remove(first) else { continue };
            let mut group = vec![first];
            let mut next = 0;
            while let Some(&[x, y]) = group.get(next) {
                for tile in [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
                    if let Some(its_top) = tops.remove(tile) {
                        group.push(tile);
                        top = top.max(its_top);
                    }
                }
                next += 1;
            }
            areas.push(Self::covering(group, top));
        }
        areas
    }

    fn covering(mut tiles: Vec<TileKey>, top: i32) -> Self {
        tiles.sort_unstable();
        let corners = || tiles.iter().map(|&tile| IVec2::from(tile) * TILE as i32);
        let origin = corners().fold(IVec2::MAX, IVec2::min);
        let end = corners().fold(IVec2::MIN, IVec2::max) + TILE as i32;
        let columns = (end.x - origin.x) as usize / NODE;
        let rows = ((end.y.min(top) - origin.y).max(1) as usize).div_ceil(NODE);
        Self { tiles, origin, layout: Layout::new(columns, rows) }
    }

    /// Makes some bitmaps from the grid's masks. `read` gives their words for one row of a tile. It may
    /// also add notes, which are returned in an order that depends on the tiles alone.
    #[inline(always)]
    pub(super) fn read_masks<const N: usize, Note: Send>(
        &self,
        grid: &Grid,
        cores: Cores,
        read: impl Fn(TileRow, &mut Vec<Note>) -> [u64; N] + Sync,
    ) -> ([Bitmap; N], Vec<Note>) {
        let height = self.layout.rows * NODE;
        let mut bitmaps = [(); N].map(|()| Bitmap::new(self.layout.columns / NODES_A_SIDE, height));
        let mut bands = bitmaps.each_mut().map(|bitmap| bitmap.bands_mut(TILE));
        let jobs = (0..height).step_by(TILE).map(move |bottom| {
            (bottom, bands.each_mut().map(|bands| bands.next().unwrap_or_default()))
        });
        let notes = cores.threads_only_if(self.layout.is_large()).flat_map(
            jobs,
            #[inline(always)]
            |(bottom, mut bands)| {
                let mut notes = Vec::new();
                let corners = self.tiles.iter().map(|&tile| bounds_of(tile).min);
                for corner in corners.filter(|corner| corner.y - self.origin.y == bottom as i32) {
                    let column = (corner.x - self.origin.x) as usize / TILE;
                    let in_world = bits_within(corner.x, 0..grid.size().x);
                    for (row, bits) in (0..height - bottom).zip(grid.tile_bits(corner)) {
                        let start = corner + IVec2::Y * row as i32;
                        let words = read(TileRow { start, bits, in_world }, &mut notes);
                        for (band, word) in bands.iter_mut().zip(words) {
                            *band.word_mut(column, row) = word;
                        }
                    }
                }
                notes
            },
        );
        (bitmaps, notes)
    }

    /// The index of the node that holds a cell of the world, if the cell lies in the area's
    /// rectangle.
    pub(super) fn node_at(&self, cell: IVec2) -> Option<usize> {
        let local = (cell - self.origin).as_uvec2() / NODE as u32;
        let is_inside =
            (local.x as usize) < self.layout.columns && (local.y as usize) < self.layout.rows;
        is_inside.then(|| self.layout.index(local.x as usize, local.y as usize))
    }

    /// The area's nodes whose centres lie in a rectangle of the world, and at least the one under
    /// the rectangle's middle. Each comes as its index and its centre in cells.
    pub(super) fn nodes_in(&self, rect: IRect) -> impl Iterator<Item = (usize, Vec2)> {
        let side = IVec2::splat(NODE as i32);
        let middle = (rect.center() - self.origin).div_euclid(side);
        let rounded = |corner: IVec2| (corner - self.origin + side / 2).div_euclid(side);
        let size = IVec2::new(self.layout.columns as i32, self.layout.rows as i32);
        let first = rounded(rect.min).min(middle).max(IVec2::ZERO);
        let end = rounded(rect.max).max(middle + 1).min(size);
        let end = if rect.is_empty() { first } else { end };
        (first.y..end.y).flat_map(move |y| {
            (first.x..end.x).map(move |x| {
                let centre = self.origin + IVec2::new(x, y) * side + side / 2;
                (self.layout.index(x as usize, y as usize), centre.as_vec2())
            })
        })
    }

    /// The index of the first node of each of a tile's rows, as far as the area reaches.
    fn rows_of(&self, tile: TileKey) -> impl Iterator<Item = usize> {
        let corner = (IVec2::from(tile) * TILE as i32 - self.origin).as_usizevec2() / NODE;
        let rows = corner.y..(corner.y + NODES_A_SIDE).min(self.layout.rows);
        rows.map(move |y| self.layout.index(corner.x, y))
    }

    /// The area's nodes, with the stored velocity and pressure of its tiles.
    pub(super) fn load(&self, field: &Field, cores: Cores) -> Nodes {
        let mut nodes = Nodes::new(self.layout, cores);
        for &key in &self.tiles {
            let Some(tile) = field.0.get(key) else { continue };
            for (row, first) in self.rows_of(key).enumerate() {
                let within = first..first + NODES_A_SIDE;
                nodes.velocity[0][within.clone()].copy_from_slice(&tile.across[row]);
                nodes.velocity[1][within.clone()].copy_from_slice(&tile.up[row]);
                nodes.pressure[within].copy_from_slice(&tile.pressure[row]);
            }
        }
        nodes
    }

    /// Copies the stored speeds of the passages, and the stored pressures of the parts. One that is
    /// new keeps the value that it took from its node.
    pub(super) fn load_details(&self, field: &Field, nodes: &mut Nodes) {
        let stored = |node: usize, slot: u16| {
            let (tile, key) = self.detail_key(node, slot);
            let details = &field.0.get(tile)?.details;
            Some(details[details.binary_search_by_key(&key, |it| it.0).ok()?].1)
        };
        for passage in &mut nodes.passages.list {
            let slot = 4 * passage.axis as u16 + passage.first_cell;
            passage.speed = stored(passage.face, slot).unwrap_or(passage.speed);
        }
        for (nth, part) in nodes.parts.iter().enumerate() {
            let pressure = &mut nodes.pressure[nodes.layout.spare(nth)];
            *pressure =
                stored(part.home, 16 + part.cells.trailing_zeros() as u16).unwrap_or(*pressure);
        }
        nodes.passages.show(&mut nodes.velocity);
    }

    /// Adds the passages and the parts to the tiles that [`Self::store`] has made. A tile whose
    /// passages flow faster than `calm` stays active, since a thin pipe adds little to its mean speed.
    pub(super) fn store_details(&self, nodes: &Nodes, field: &mut Field, calm: f32) {
        let calm = calm * leniency(self.ticks_undisturbed(field));
        let mut flowing = TileMap::<u32>::default();
        for passage in &nodes.passages.list {
            let (key, detail) =
                self.detail_key(passage.face, 4 * passage.axis as u16 + passage.first_cell);
            let Some(tile) = field.0.get_mut(key) else { continue };
            tile.details.push((detail, passage.speed));
            *flowing.get_or_insert_with(key, || 0) += u32::from(passage.speed.abs() > 3.0 * calm);
        }
        for (nth, part) in nodes.parts.iter().enumerate() {
            let (key, detail) = self.detail_key(part.home, 16 + part.cells.trailing_zeros() as u16);
            let Some(tile) = field.0.get_mut(key) else { continue };
            let spare = nodes.layout.spare(nth);
            tile.details.push((detail, nodes.pressure[spare]));
            if nodes.is_fluid[spare] > 0.0 {
                // Those who read the tile see one pressure for the node.
                let number = usize::from(detail / 32);
                tile.pressure[number / NODES_A_SIDE][number % NODES_A_SIDE] = nodes.pressure[spare];
            }
        }
        field.0.values_mut().for_each(|tile| tile.details.sort_unstable_by_key(|it| it.0));
        for (key, _) in flowing.iter().filter(|&(_, &passages)| passages >= FLOWING_PASSAGES) {
            if let Some(tile) = field.0.get_mut(key) {
                tile.ticks_awake = STAYS_AWAKE;
            }
        }
    }

    fn detail_key(&self, node: usize, slot: u16) -> (TileKey, DetailKey) {
        let [x, y] = self.layout.place_of(node);
        let tile = self.origin / TILE as i32 + IVec2::new(x as i32, y as i32) / NODES_A_SIDE as i32;
        let number = y % NODES_A_SIDE * NODES_A_SIDE + x % NODES_A_SIDE;
        (tile.to_array(), 32 * number as u16 + slot)
    }

    /// The number of ticks since anything disturbed any of the area's tiles.
    pub(super) fn ticks_undisturbed(&self, field: &Field) -> u16 {
        let stored = self.tiles.iter().filter_map(|&key| field.0.get(key));
        stored.map(|tile| tile.ticks_undisturbed).min().unwrap_or(0)
    }

    /// Copies the solved velocity and pressure back into tiles, for the next tick. A tile stays
    /// active while the root mean square speed of its fluid is above `calm`.
    pub(super) fn store(&self, nodes: &Nodes, old: &Field, calm: f32) -> Field {
        let ticks_undisturbed = self.ticks_undisturbed(old).saturating_add(1);
        let calm = calm * leniency(ticks_undisturbed);
        let stored = |&key: &TileKey| {
            let (mut tile, is_moving) = nodes.cores.widen(
                #[inline(always)]
                || self.copy_of_tile(key, nodes, calm),
            );
            let ticks_left = old.0.get(key).map_or(0, |old| old.ticks_awake.saturating_sub(1));
            tile.ticks_awake = if is_moving { STAYS_AWAKE } else { ticks_left };
            tile.ticks_undisturbed = ticks_undisturbed;
            (key, tile)
        };
        let tiles = nodes.cores.workers().map_items(&self.tiles, TILES_PER_JOB, stored);
        Field(tiles.into_iter().collect())
    }

    /// The velocity and pressure of one tile, and whether its fluid is faster than `calm`.
    #[inline(always)]
    fn copy_of_tile(&self, key: TileKey, nodes: &Nodes, calm: f32) -> (Box<FieldTile>, bool) {
        let mut tile = Box::<FieldTile>::default();
        let mut excess = [0.0; NODES_A_SIDE];
        for (row, first) in self.rows_of(key).enumerate() {
            let within = first..first + NODES_A_SIDE;
            tile.across[row].copy_from_slice(&nodes.velocity[0][within.clone()]);
            tile.up[row].copy_from_slice(&nodes.velocity[1][within.clone()]);
            tile.pressure[row].copy_from_slice(&nodes.pressure[within.clone()]);
            for (x, &is_fluid) in nodes.is_fluid[within].iter().enumerate() {
                let speed_squared =
                    Vec2::new(tile.across[row][x], tile.up[row][x]).length_squared();
                excess[x] += is_fluid * (speed_squared - calm * calm);
            }
        }
        // The threshold is above zero so that a puddle of a few nodes can sleep, although its
        // coarse surface never quite settles.
        (tile, excess.iter().sum::<f32>() > 32.0 * calm * calm)
    }
}

/// The factor by which the speed that counts as calm has risen.
fn leniency(ticks_undisturbed: u16) -> f32 {
    (f32::from(ticks_undisturbed) / TICKS_BEFORE_CALM_RISES).max(1.0).squared()
}

/// The cells of a tile.
pub(super) fn bounds_of(tile: TileKey) -> IRect {
    let corner = IVec2::from(tile) * TILE as i32;
    IRect::from_corners(corner, corner + TILE as i32)
}
