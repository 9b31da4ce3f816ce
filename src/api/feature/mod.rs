//! All that a feature of your own needs: state, settings, chance, tools, layers and events.
//!
//! A feature is a plugin that registers its parts through [`AddFeature`], and [`install`] adds it
//! to every world of the process. Its state is then saved, undone and rewound with the rest, and
//! its settings are scene keys. `examples/rain` is a whole one.
//!
//! ```
//! use bevy::prelude::*;
//! use shoal::feature::{self, AddFeature, CellWriter, Clock, Phase, Purpose};
//! use shoal::{Scene, Simulation};
//!
//! fn snow(mut cells: CellWriter, clock: Res<Clock>) {
//!     const FLAKE: Purpose = Purpose::named("snow flake");
//!     let size = cells.size();
//!     let x = clock.dice().roll(FLAKE, 0) % size.x as u64;
//!     cells.place(IVec2::new(x as i32, size.y - 1), "snow");
//! }
//!
//! feature::install(&[|app| {
//!     app.add_phase(Phase::Sand, snow);
//! }])?;
//! let mut world = Simulation::new(&Scene::from_toml("")?);
//! world.tick();
//! assert_eq!(world.cells().iter().filter(|(_, cell)| cell.material == "snow").count(), 1);
//! # Ok::<(), shoal::SceneError>(())
//! ```

#[cfg(test)]
mod tests;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use crate::fluid::carried_layer;
use crate::sand::{Grid, Materials};
pub use crate::sand::{Layer, LayerValue};
pub use crate::scene::features::install;
pub use crate::tick::{
    AddFeature, CatchUp, Checksum, Clock, Dice, EventKind, FeatureEdit, FeatureTool, FishEvent,
    Key, Phase, Purpose, Rules, Section, TickEvent, TickEvents, Value,
};
use crate::{CellView, Cells};

/// Lets a feature's system read and change the cells.
#[derive(SystemParam)]
pub struct CellWriter<'w> {
    grid: ResMut<'w, Grid>,
    materials: Res<'w, Materials>,
    clock: Res<'w, Clock>,
}

impl CellWriter<'_> {
    /// The width and the height of the world, in cells.
    pub fn size(&self) -> IVec2 {
        self.grid.size()
    }

    /// The cell at a place, or `None` outside the world.
    pub fn get(&self, at: IVec2) -> Option<CellView<'_>> {
        let at = UVec2::try_from(at).ok()?;
        Cells::new(&self.grid, &self.materials).get(at.x, at.y)
    }

    /// Puts a fresh cell of a material at a place. Returns false, and changes nothing, if the place
    /// is outside the world or the scene has no material of that name.
    pub fn place(&mut self, at: IVec2, material: &str) -> bool {
        let material = self.materials.named(material).filter(|_| self.grid.get(at).is_some());
        let Some(material) = material else { return false };
        self.grid.place([(at, self.materials.fresh(material, at, self.clock.dice()))]);
        true
    }
}
