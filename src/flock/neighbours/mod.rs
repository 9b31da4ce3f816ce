//! The neighbour pass: sorts fish into the spatial hash, and sums over each one's neighbours.
//!
//! `pass` has the systems and `summing` the loops, whose candidates pass a `sieve`. What is summed for
//! each rule is in `flock/models`. A fish's *slot* is its index in the sorted hash, and a *lane* is one
//! element of a SIMD vector.

mod crowds;
mod group;
mod horizon;
mod inputs;
mod inspection;
mod kernel;
mod lanes;
mod nearest;
mod pass;
mod sieve;
mod summing;
mod walls;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

pub(super) use group::{Group, Other, SAME_PLACE, Sums};
pub(crate) use inspection::{crowding, mean_neighbours, neighbours_of};
pub(super) use kernel::Kernel;
pub(super) use lanes::{Lanes, Pair, add_where, unit, unit_or};
pub(crate) use pass::{NeighbourPass, free_scratch};
pub(super) use pass::{ReadsWholeHash, plugin};

/// The direction in which each neighbour rule points. For boids each has length 1 or is zero. In a
/// model of fixed speed they add up to a vector of length 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Neighbours {
    /// Away from the fish that are too close, and most from the closest.
    pub away: Vec2,
    /// From this fish's velocity towards its neighbours' mean velocity.
    pub to_match: Vec2,
    /// Towards its neighbours' mean position.
    pub to_centre: Vec2,
}
