//! What the world looks like. It reads the world, and never writes to it.
//!
//! `gpu` draws it in the window. `look` holds what needs no GPU, and paints the same picture for
//! files and previews. The rest turns those pictures into PNGs and GIFs.

mod animation;
mod framing;
#[cfg(feature = "gui")]
mod gpu;
pub(crate) mod look;
mod picture;

pub(crate) use animation::Animation;
pub(crate) use framing::Framing;
#[cfg(feature = "gui")]
pub(crate) use gpu::{
    Pose, PoseFish, RenderFailure, TintLevels, WorldView, plugin, shown_overlay, speed_at_level,
    tint,
};
pub(crate) use picture::{draw_dashes, flat_cells, picture};
