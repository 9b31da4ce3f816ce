//! One cell of the grid.

use bevy::math::IVec2;
use bytemuck::{Pod, Zeroable};

use super::MaterialId;
use crate::sim::{Dice, Purpose};

/// A speed of one cell a tick.
pub(super) const SPEED_ONE: u16 = 256;
/// The most steps that a cell takes in one tick.
pub(super) const MAX_STEPS: u16 = 16;

/// A cell. All zeros is an empty one. The sand shader reads these bytes as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cell {
    pub material: MaterialId,
    /// Where in its material's palette the cell's colour lies, for life.
    pub shade: u8,
    /// Falling speed, in 1/256 of a cell a tick.
    pub speed: u16,
}

impl Cell {
    pub(crate) const EMPTY: Self = Self::of(MaterialId::EMPTY);

    pub(super) const fn of(material: MaterialId) -> Self {
        Self { material, shade: 0, speed: 0 }
    }

    /// A new cell at rest, with a shade of its own.
    pub(crate) fn fresh(material: MaterialId, at: IVec2, dice: Dice) -> Self {
        if material == MaterialId::EMPTY {
            return Self::EMPTY;
        }
        Self { shade: dice.roll_at(Purpose::Shade, at) as u8, ..Self::of(material) }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.material == MaterialId::EMPTY
    }
}
