//! Incompressible flow on a staggered (MAC) grid of nodes, for liquid and for air. It knows no
//! materials.
//!
//! `nodes` holds the arrays, as `layout` arranges them, and `passages` what does not fit their grid.
//! Each stage of a step is a file that adds
//! methods to [`Nodes`]:
//!
//! 1. `walls` works out how open each face is, and `venting` lets air in behind thin sheets.
//! 2. `advection` carries the velocity along, and `vorticity` keeps eddies turning.
//! 3. `pressure` makes the flow incompressible, by solving its `equations` with the help of
//!    `multigrid` and `coarsening`.
//! 4. `extrapolation` extends the velocity past the surface, and `sampling` reads it at a cell.
//!
//! Every loop runs over flat arrays without branches, so that the compiler vectorises it, and sums
//! are taken in a fixed order, so that no vector width or thread count changes a bit.

mod advection;
mod coarsening;
mod equations;
mod extrapolation;
mod float;
mod layout;
mod multigrid;
mod nodes;
mod passages;
mod pressure;
mod sampling;
mod venting;
mod vorticity;
mod walls;

pub(super) use layout::Layout;
pub(super) use nodes::Nodes;
pub(super) use passages::{Cushion, Orifice};
pub(super) use pressure::Accuracy;
pub(super) use walls::{WHOLE, block_of, cells_of_block, for_each_block, right_of_or_above};
