//! The table of materials that cells point into.

use std::ops::Index;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

/// A material's place in [`Materials`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct MaterialId(u8);

impl MaterialId {
    pub(crate) const EMPTY: Self = Self(0);
    /// What lies beyond the edge of the world.
    pub(super) const EDGE: Self = Self(u8::MAX);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// How a material moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Empty,
    Solid,
    Powder,
}

/// What all cells of one material have in common.
#[derive(Clone, Debug)]
pub(crate) struct Material {
    pub name: String,
    /// Stands for the material in maps and in `--cells`.
    pub symbol: char,
    pub description: String,
    /// The sRGB colours of shades 0 and 255.
    pub palette: [[u8; 3]; 2],
    pub phase: Phase,
}

impl Material {
    /// The sRGB colour of a cell of this material.
    pub(crate) fn colour(&self, shade: u8) -> [u8; 3] {
        let [dark, light] = self.palette;
        let along = f32::from(shade) / 255.0;
        std::array::from_fn(|i| f32::from(dark[i]).lerp(f32::from(light[i]), along).round() as u8)
    }

    /// Whether a fish has to swim round it.
    pub(crate) fn is_terrain(&self) -> bool {
        matches!(self.phase, Phase::Solid | Phase::Powder)
    }

    /// Whether it stays where it is put.
    pub(crate) fn is_fixed(&self) -> bool {
        self.phase == Phase::Solid
    }
}

/// Every material of a world. The first is always `empty`.
#[derive(Resource, Clone, Debug)]
pub(crate) struct Materials(Vec<Material>);

impl Default for Materials {
    fn default() -> Self {
        let material = |name: &str, symbol, description: &str, palette, phase| Material {
            name: name.into(),
            symbol,
            description: description.into(),
            palette,
            phase,
        };
        Self(vec![
            material("empty", '.', "Nothing at all.", [[0; 3]; 2], Phase::Empty),
            // Hue 30°, saturation 50%, brightness 30 to 49%.
            material(
                "sand",
                's',
                "Falls and piles up.",
                [[77, 57, 38], [125, 94, 62]],
                Phase::Powder,
            ),
            material(
                "stone",
                '#',
                "Stays where it is put.",
                [[72, 78, 90], [96, 103, 116]],
                Phase::Solid,
            ),
        ])
    }
}

impl Materials {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        (0..u8::MAX).map(MaterialId).zip(&self.0)
    }

    /// Finds a material by name, in any letter case.
    pub(crate) fn named(&self, name: &str) -> Option<MaterialId> {
        self.find(|material| material.name.eq_ignore_ascii_case(name.trim()))
    }

    pub(crate) fn with_symbol(&self, symbol: char) -> Option<MaterialId> {
        self.find(|material| material.symbol == symbol)
    }

    fn find(&self, wanted: impl Fn(&Material) -> bool) -> Option<MaterialId> {
        self.iter().find(|(_, material)| wanted(material)).map(|(id, _)| id)
    }
}

impl Index<MaterialId> for Materials {
    type Output = Material;

    #[inline]
    fn index(&self, id: MaterialId) -> &Material {
        &self.0[id.index()]
    }
}
