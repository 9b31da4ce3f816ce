//! Falling sand and schooling fish in one living world.
//!
//! A [`Scene`] describes a world and a [`Simulation`] steps it without a window. One scene and
//! seed give one result, bit for bit, at any thread count or vector width. To put the world in a
//! Bevy app of your own, add [`SimulationPlugin`], and steering rules of your own in [`Steer`];
//! [`Senses`] tells them what a fish senses. [`feature`] adds state, settings and tools of your
//! own.
//!
//! ```
//! use shoal::{Scene, Simulation};
//!
//! let scene = Scene::from_toml("flock.count = 100")?;
//! let mut first = Simulation::new(&scene);
//! let mut second = Simulation::new(&scene).without_simd();
//! for _ in 0..50 {
//!     first.tick();
//!     second.tick();
//! }
//! assert_eq!(first.checksum(), second.checksum());
//! # Ok::<(), shoal::SceneError>(())
//! ```
#![cfg_attr(
    any(not(feature = "gui"), target_family = "wasm"),
    allow(
        dead_code,
        unused_imports,
        reason = "only the desktop's window uses everything; its build checks for dead code"
    )
)]

// The tests compile an example, which knows the crate by its name.
#[cfg(test)]
extern crate self as shoal;

mod algorithms;
mod api;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod bindings;
mod bodies;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod edit;
mod electricity;
mod flock;
mod fluid;
mod habitat;
mod lab;
mod life;
#[cfg(all(feature = "gui", target_family = "wasm"))]
mod page;
mod sand;
mod save;
mod scene;
mod sound;
mod text;
mod tick;
#[cfg(feature = "gui")]
mod ui;
mod view;

pub use api::contents::{CellView, Cells, FishView};
pub use api::feature;
pub use api::senses::Senses;
pub use api::simulation::{Simulation, SimulationPlugin};
#[cfg(test)]
use api::testing;
#[cfg(not(target_family = "wasm"))]
pub use cli::main;
pub use flock::{FishId, Force, Neighbour, Position, SpeciesId, Steer, Traits, Velocity};
pub use lab::{
    EcosystemMeasures, ElectricityMeasures, LifeMeasures, Measures, Spread, TraitSpreads,
};
pub use life::ecosystem::Inventory;
#[cfg(all(feature = "gui", target_family = "wasm"))]
#[doc(hidden)]
pub use page::main;
pub use scene::{Scene, SceneError};
pub use tick::Tick;
#[cfg(feature = "gui")]
pub use ui::InterfacePlugin;

/// A page has one thread and little memory, so some limits are lower there.
const IN_BROWSER: bool = cfg!(target_family = "wasm");
