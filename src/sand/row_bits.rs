//! Bit masks that describe a row of 64 cells, so that one instruction can test them all.

use bytemuck::Zeroable;

use super::{Cell, Heat, MAX_STEPS, Material, MaterialId, Materials, Matter};

/// The density of water. The shortcuts cover liquids up to this; denser ones take single turns.
pub(super) const LIGHT_LIQUID: f32 = 1000.0;

/// The cell that [`RowBits::around`] is asked about.
pub(super) const MIDDLE: u64 = 0b010;

/// Masks over one row of a tile. Bit 0 is its leftmost cell.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(crate) struct RowBits {
    /// Cells that might move. All others are skipped.
    pub(super) awake: u64,
    /// Cells that have had their turn in this tick. Clear between ticks.
    pub(super) moved: u64,
    /// Cells that have come into being in this tick. Clear between ticks.
    pub(super) new: u64,
    /// Places whose liquid a flow has moved in this tick, so that it neither falls nor runs.
    pub(super) carried: u64,
    /// One word for each [`Flag`].
    flags: [u64; 8],
}

/// A property that a cell has or lacks. Every change of a cell keeps its flags current.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flag {
    /// Not empty.
    Filled,
    /// Solid or powder.
    Firm,
    /// Powder or liquid.
    Loose,
    /// Solid, or loose and at least as dense as [`LIGHT_LIQUID`], so that no such liquid sinks in
    /// it.
    HoldsLiquid,
    /// A powder or a liquid whose fall through empty cells rolls no dice, at room temperature.
    FallsFreely,
    // A falling cell loses the flags from here on: see `RowBits::drop_into`.
    /// Firm or a light liquid, and at rest at room temperature, with nothing to react to or grow.
    Resting,
    /// Part of a pool: liquid at rest, or a plant that grows in it.
    InPool,
    /// Part of a pool of any liquid but [`Materials::first_liquid`].
    InOtherPool,
}

impl Flag {
    const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// Each bit of each byte as a whole word, so that a few vector instructions set all of a cell's flags.
static SPREAD: [[u64; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut nth = 0;
    while nth < 256 * 8 {
        table[nth / 8][nth % 8] = u64::MAX * ((nth / 8) as u64 >> (nth % 8) & 1);
        nth += 1;
    }
    table
};

impl RowBits {
    #[inline(always)]
    pub(crate) fn cells(&self, flag: Flag) -> u64 {
        self.flags[flag as usize]
    }

    #[inline(always)]
    pub(crate) fn solids(&self) -> u64 {
        self.cells(Flag::Firm) & !self.cells(Flag::Loose)
    }

    #[inline(always)]
    pub(crate) fn powders(&self) -> u64 {
        self.cells(Flag::Firm) & self.cells(Flag::Loose)
    }

    #[inline(always)]
    pub(crate) fn liquids(&self) -> u64 {
        self.cells(Flag::Loose) & !self.cells(Flag::Firm)
    }

    #[inline(always)]
    pub(crate) fn gases(&self) -> u64 {
        self.cells(Flag::Filled) & !self.cells(Flag::Firm) & !self.cells(Flag::Loose)
    }

    /// All the cells that are not at room temperature, and some others.
    #[inline(always)]
    pub(super) fn maybe_warm(&self) -> u64 {
        let known_cool = self.cells(Flag::Resting) | self.cells(Flag::FallsFreely);
        self.awake & self.cells(Flag::Filled) & !known_cool
    }

    /// The cells that fall through empty ones without a roll of the dice.
    #[inline(always)]
    pub(super) fn free_to_fall(&self) -> u64 {
        self.cells(Flag::FallsFreely) & !self.carried
    }

    /// Gives one cell these flags.
    #[inline(always)]
    pub(super) fn set_flags(&mut self, x: usize, flags: u8) {
        for (word, spread) in self.flags.iter_mut().zip(&SPREAD[usize::from(flags)]) {
            *word ^= (*word ^ spread) & 1 << x;
        }
    }

    /// Flips these flags of some cells.
    #[inline(always)]
    pub(super) fn flip_flags(&mut self, cells: u64, flags: u8) {
        for (word, spread) in self.flags.iter_mut().zip(&SPREAD[usize::from(flags)]) {
            *word ^= spread & cells;
        }
    }

    /// Notes that some cells have fallen into the empty cells of another row.
    #[inline(always)]
    pub(super) fn drop_into(&mut self, target: &mut Self, cells: u64) {
        for (from, to) in self.flags.iter_mut().zip(&mut target.flags[..Flag::Resting as usize]) {
            *to |= *from & cells;
        }
        self.flags.iter_mut().for_each(|word| *word &= !cells);
        target.moved |= cells;
    }

    /// The flags of three cells, as the lowest bits of a row. They start at `x`, and go on in `next`.
    #[inline(always)]
    pub(super) fn around(&self, x: usize, next: &Self) -> Self {
        let three = |nth: usize| self.flags[nth] >> x | next.flags[nth] << 1 << (63 - x);
        Self { flags: std::array::from_fn(three), ..Self::zeroed() }
    }

    /// Resting cells that cannot move: solid, or blocked below and, if liquid, on both sides.
    ///
    /// It cannot see other columns, so it never counts the first or the last cell as blocked.
    #[inline(always)]
    pub(super) fn settled_on(&self, below: &Self) -> u64 {
        let firm = self.cells(Flag::Firm);
        let firm_held = below.three_wide(Flag::Firm) | self.solids();
        let liquid_held =
            below.three_wide(Flag::HoldsLiquid) & flanked(self.cells(Flag::HoldsLiquid));
        self.cells(Flag::Resting) & ((firm & firm_held) | (!firm & liquid_held))
    }

    /// Resting, firm cells that cannot fall, but might sink through a liquid below.
    #[inline(always)]
    pub(super) fn supported_by(&self, below: &Self) -> u64 {
        self.cells(Flag::Resting) & self.cells(Flag::Firm) & below.three_wide(Flag::HoldsLiquid)
    }

    /// Supported grains with no liquid below but the first, at rest. All such grains have the same
    /// flags if they can sink, and so has all such liquid.
    #[inline(always)]
    pub(super) fn grains_on_still_water(&self, below: &Self) -> u64 {
        let is_still_water = below.cells(Flag::Resting) & !below.cells(Flag::InOtherPool);
        let is_plain = below.cells(Flag::Firm) | is_still_water;
        self.supported_by(below) & self.cells(Flag::FallsFreely) & is_plain & flanked(is_plain)
    }

    /// The cells that have a flag, and whose left and right neighbours have it too.
    #[inline(always)]
    fn three_wide(&self, flag: Flag) -> u64 {
        self.cells(flag) & flanked(self.cells(flag))
    }
}

/// The places whose left and right neighbours are both among `cells`.
#[inline(always)]
fn flanked(cells: u64) -> u64 {
    (cells << 1) & (cells >> 1)
}

/// The flags of each material: of a cell at rest, and of one that is moving.
#[derive(Clone, Debug)]
pub(super) struct FlagTable([[u8; 2]; 256]);

impl Default for FlagTable {
    fn default() -> Self {
        Self([[0; 2]; 256])
    }
}

impl FlagTable {
    pub(super) fn new(materials: &Materials) -> Self {
        let first_liquid = materials.first_liquid();
        Self(materials.tabulate(|id, material| {
            let Material { phase, density, top_speed, .. } = *material;
            let is_inert = material.reactions.iter().all(|it| !it.suits(Heat::ROOM));
            let is_liquid = phase == Matter::Liquid;
            let is_water_plant = materials.liquid_around(material).is_some();
            let is_other_pool = materials.pooled_in(id) != first_liquid;
            let holds_liquid =
                phase == Matter::Solid || (phase.is_loose() && density >= LIGHT_LIQUID);
            // The fast paths know neither roots nor other slopes than the classic one.
            let is_plain = material.withers_to().is_none() && material.has_classic_slope();
            let falls_freely =
                phase.is_loose() && is_inert && is_plain && top_speed == f32::from(MAX_STEPS);
            let can_rest =
                is_inert && is_plain && (phase.is_firm() || (is_liquid && density <= LIGHT_LIQUID));
            let bits = |flags: &[(Flag, bool)]| {
                flags.iter().filter(|(_, holds)| *holds).fold(0, |bits, (it, _)| bits | it.bit())
            };
            let always = bits(&[
                (Flag::Filled, id != MaterialId::EMPTY),
                (Flag::Firm, phase.is_firm()),
                (Flag::Loose, phase.is_loose()),
                (Flag::HoldsLiquid, holds_liquid),
                (Flag::FallsFreely, falls_freely),
                (Flag::InPool, is_water_plant && !is_liquid),
                (Flag::InOtherPool, is_water_plant && is_other_pool),
            ]);
            let only_at_rest = bits(&[
                (Flag::Resting, can_rest),
                (Flag::InPool, is_liquid),
                (Flag::InOtherPool, is_liquid && is_other_pool),
            ]);
            [always | only_at_rest, always]
        }))
    }

    #[inline(always)]
    pub(super) fn of(&self, cell: Cell) -> u8 {
        let flags = self.0[cell.material.index()][usize::from(cell.is_moving())];
        // A warm or growing cell has work to do in its turn, so no shortcut may skip it.
        let is_busy = (cell.heat != Heat::ROOM) | (cell.vigour != 0);
        flags & if is_busy { !(Flag::Resting.bit() | Flag::FallsFreely.bit()) } else { u8::MAX }
    }
}
