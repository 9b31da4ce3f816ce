//! Algorithms that know nothing of fish or sand: a k-d tree, union-find, sorting, bit masks, easing, and the
//! spreading of work over threads and vector instructions.

mod angle;
mod area;
mod bitmap;
mod contention;
mod cores;
mod counting_sort;
mod easing;
mod helpers;
mod kd_tree;
mod line;
mod mask;
mod mutex;
mod noise;
mod pieces;
mod prediction;
mod prefetch;
mod search_mask;
mod simd;
mod tile_map;
mod union_find;
mod workers;

pub(crate) use angle::rotation;
pub(crate) use area::holds;
pub(crate) use bitmap::{Bitmap, runs_through};
pub(crate) use cores::Cores;
pub(crate) use counting_sort::{
    arrange, counting_sort, items_by_place, order_of, rank_among_equals, ranks_to_places,
};
pub(crate) use easing::smoothstep;
pub(crate) use helpers::{keep_helpers_ready_for, time_shared};
pub(crate) use kd_tree::{KdTree, Seeker, squared_distance};
pub(crate) use line::{cell_under, cells_along, crossing, is_right_of};
pub(crate) use mask::{CellMask, bits_within, ones, runs_in, those_that_hold};
pub(crate) use mutex::lock;
pub(crate) use noise::Noise;
pub(crate) use pieces::Pieces;
pub(crate) use prediction::Prediction;
pub(crate) use prefetch::{prefetch, prefetch_all};
pub(crate) use search_mask::SearchMask;
pub(crate) use simd::{SimdLevel, with_vectors};
pub(crate) use tile_map::{MOST_TILES_A_SIDE, TileKey, TileMap};
pub(crate) use union_find::{join_sets, root_of};
pub(crate) use workers::Workers;
