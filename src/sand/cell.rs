//! The eight bytes of one grid cell: its material, shade, velocity and temperature.

use bevy::math::Vec2;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::MaterialId;

/// The value of [`Cell::speed`] that means one cell a tick.
pub(super) const SPEED_ONE: i16 = 256;
/// The furthest that a cell moves or acts in one tick, in cells.
pub(crate) const MAX_STEPS: i16 = 16;

/// One cell of the grid. An empty cell is all zeros. The shader that draws cells reads these bytes
/// as they are.
#[derive(Clone, Copy, Debug, Default, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cell {
    pub material: MaterialId,
    /// The cell's colour, as a position in its material's palette. It never changes.
    pub shade: u8,
    /// Falling speed, in 1/256 of a cell a tick. Negative while it is thrown upwards.
    pub speed: i16,
    pub heat: Heat,
    /// The speed to the right, in whole cells a tick. In a growing plant it is instead the side
    /// that a leaf leans to.
    pub drift: i8,
    /// In a plant, how many more cells will grow from this one. In a grain, the side that it is
    /// rolling to, if any. In any other cell, its [`Self::latent_portions`].
    pub vigour: u8,
}

impl PartialEq for Cell {
    /// Compares all eight bytes at once. The derived version would compare six fields in turn.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Cell {
    pub(crate) const EMPTY: Self = Self::of(MaterialId::EMPTY);

    pub(super) const fn of(material: MaterialId) -> Self {
        Self { material, shade: 0, speed: 0, heat: Heat::ROOM, drift: 0, vigour: 0 }
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        bytemuck::cast(self)
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.material == MaterialId::EMPTY
    }

    #[inline]
    pub(crate) fn is_moving(self) -> bool {
        (self.speed != 0) | (self.drift != 0)
    }

    /// The portions of latent heat that the cell has stored on its way to melting or boiling, or
    /// minus those that it has given off on its way to freezing or condensing.
    #[inline(always)]
    pub(super) fn latent_portions(self) -> i8 {
        self.vigour.cast_signed()
    }

    /// All the heat that the cell holds: its temperature, and its latent portions.
    #[inline(always)]
    pub(crate) fn warmth(self) -> (Heat, i8) {
        (self.heat, self.latent_portions())
    }

    #[inline(always)]
    pub(crate) fn with_warmth(self, (heat, portions): (Heat, i8)) -> Self {
        Self { heat, vigour: portions.cast_unsigned(), ..self }
    }

    /// The cell's velocity in cells a tick, with y up.
    pub(crate) fn velocity(self) -> Vec2 {
        Vec2::new(self.drift.into(), -f32::from(self.speed) / f32::from(SPEED_ONE))
    }

    /// The cell's fields in order, as bytes that are the same on every platform.
    pub(crate) fn to_le_bytes(self) -> [u8; 8] {
        bytemuck::cast(Self { speed: self.speed.to_le(), heat: Heat(self.heat.0.to_le()), ..self })
    }

    pub(crate) fn from_le_bytes(bytes: [u8; 8]) -> Self {
        let cell: Self = bytemuck::pod_read_unaligned(&bytes);
        Self { speed: i16::from_le(cell.speed), heat: Heat(i16::from_le(cell.heat.0)), ..cell }
    }

    /// Whether a cell from a file is one that the rules could have made. They rely on nothing
    /// moving further than [`MAX_STEPS`] in a tick.
    pub(crate) fn is_possible(self) -> bool {
        let steps = -MAX_STEPS..=MAX_STEPS;
        let is_slow_enough = self.speed.unsigned_abs() <= (MAX_STEPS * SPEED_ONE) as u16
            && steps.contains(&self.drift.into());
        if self.is_empty() { self == Self::EMPTY } else { is_slow_enough }
    }

    /// Whether each of `cells` is either empty or has this cell's velocity.
    #[inline(always)]
    pub(super) fn moves_like_all(self, cells: &[Self]) -> bool {
        const VELOCITY: Cell = Cell { speed: -1, drift: -1, ..Cell::EMPTY };
        let difference = |cell: &Self| if cell.bits() == 0 { 0 } else { cell.bits() ^ self.bits() };
        let differences = cells.iter().fold(0, |any, cell| any | difference(cell));
        differences & VELOCITY.bits() == 0
    }

    /// This cell with another speed. It masks bits so that a loop over cells vectorises.
    #[inline(always)]
    pub(super) fn with_speed(self, speed: i16) -> Self {
        let speed_bits = |speed| Self { speed, ..Self::EMPTY }.bits();
        let other_fields = self.bits() & !speed_bits(-1);
        bytemuck::cast(other_fields | speed_bits(speed))
    }

    /// This cell with a new velocity, in cells a tick. The sideways speed is stored as a whole
    /// number, so `dither`, a random number from 0 to 1, decides which way it is rounded.
    pub(crate) fn thrown(self, velocity: Vec2, dither: f32) -> Self {
        let limit = Vec2::splat(MAX_STEPS.into());
        let velocity = velocity.clamp(-limit, limit);
        let drift = (velocity.x + dither).floor().min(limit.x) as i8;
        Self { speed: (-velocity.y * f32::from(SPEED_ONE)) as i16, drift, ..self }
    }

    pub(crate) fn at_rest(self) -> Self {
        Self { speed: 0, drift: 0, ..self }
    }
}

/// Calls `found` with each material that some cells of a tile's row have, and with a mask of those
/// that have it. A row seldom has more than three, so this beats a look-up for each cell.
#[inline(always)]
pub(crate) fn split_by_material<S: Simd>(
    simd: S,
    row: &[Cell],
    mut cells: u64,
    mut found: impl FnMut(MaterialId, u64),
) {
    let row = &row[..u64::BITS as usize];
    while cells != 0 {
        let material = row[cells.trailing_zeros() as usize].material;
        let mut same = 0;
        for (nth, &eight) in row.as_chunks::<8>().0.iter().enumerate() {
            let eight = u64x8::load_array(simd, bytemuck::cast(eight));
            let materials = eight & Cell::of(MaterialId::EDGE).bits();
            same |= materials.simd_eq(Cell::of(material).bits()).to_bitmask() << (8 * nth);
        }
        found(material, same & cells);
        cells &= !same;
    }
}

/// A temperature, in quarter degrees above room temperature. It is an integer so that it can return
/// to exactly 0, which lets the cell sleep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Heat(pub i16);

impl Heat {
    /// The temperature of empty cells, to which everything returns.
    pub(crate) const ROOM: Self = Self(0);
    /// The temperatures that a cell can have, in degrees Celsius.
    pub(crate) const LIMITS: std::ops::RangeInclusive<f64> = -273.0..=5000.0;
    const ROOM_CELSIUS: f32 = 20.0;
    pub(crate) const PER_DEGREE: f32 = 4.0;

    pub(crate) fn from_celsius(degrees: f32) -> Self {
        let degrees = degrees.clamp(*Self::LIMITS.start() as f32, *Self::LIMITS.end() as f32);
        Self(((degrees - Self::ROOM_CELSIUS) * Self::PER_DEGREE).round() as i16)
    }

    pub(crate) fn celsius(self) -> f32 {
        f32::from(self.0) / Self::PER_DEGREE + Self::ROOM_CELSIUS
    }
}
