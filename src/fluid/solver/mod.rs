//! Incompressible flow on a staggered grid of nodes, for liquid and for air. It knows no cells.
//!
//! Every loop runs over flat arrays without branches, so that the compiler vectorises it, and sums
//! are taken in a fixed order, so that no vector width or thread count changes a bit.

mod advection;
mod extrapolation;
mod float;
mod layout;
mod multigrid;
mod nodes;
mod pressure;
mod sampling;
mod swirl;
mod venting;
mod walls;

pub(super) use layout::Layout;
pub(super) use nodes::Nodes;
pub(super) use pressure::Accuracy;
pub(super) use walls::block_of;
