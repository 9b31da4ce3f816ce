//! Copies links to the world, and opens those that the player is given.

mod copy;
mod open;
mod questions;

use bevy::prelude::*;

pub(crate) use copy::CopyLink;
#[cfg(any(test, target_family = "wasm"))]
pub(crate) use copy::LinkMade;
#[cfg(target_family = "wasm")]
pub(crate) use copy::PageAddress;
pub(crate) use open::LinkForm;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((copy::plugin, open::plugin));
}
