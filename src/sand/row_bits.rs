//! Bit masks that describe a row of 64 cells, so that one instruction can test them all.

use bytemuck::Zeroable;

use super::{Cell, Heat, MAX_STEPS, Material, MaterialId, Materials, Matter};

/// The density of water. The fast paths handle liquids up to this density, and cells of denser ones
/// take single turns.
pub(super) const LIGHT_LIQUID: f32 = 1000.0;

/// Masks over one row of a tile. Bit 0 is its leftmost cell.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(crate) struct RowBits {
    /// The cells that might act in their next turn. The scan skips all others.
    pub(super) awake: u64,
    /// The cells that have had their turn in this tick. It is zero between ticks.
    pub(super) moved: u64,
    /// The cells that have come into being in this tick. It is zero between ticks.
    pub(super) new: u64,
    /// The places whose liquid the fluid has moved in this tick, so that it must not also fall or
    /// run.
    pub(super) carried: u64,
    /// One word for each [`Flag`].
    flags: [u64; 8],
}

/// A property that a cell has or lacks. Every change of a cell keeps its flags current.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flag {
    /// The cell is not empty.
    Filled,
    /// The cell is a solid or a powder.
    Firm,
    /// The cell is a powder or a liquid.
    Loose,
    /// No liquid up to [`LIGHT_LIQUID`] can sink into the cell: it is solid, or a powder or liquid
    /// that is at least as dense.
    HoldsLiquid,
    /// The cell is a powder or a liquid at room temperature, whose fall through empty cells depends
    /// on no roll of the dice.
    FallsFreely,
    // The order matters: `RowBits::drop_into` clears the flags from here on for a cell that falls.
    /// The cell is firm or a light liquid, is at rest and at room temperature, and can neither
    /// react nor grow.
    Resting,
    /// The cell is part of a pool: it is a liquid at rest, or a plant that grows in one.
    InPool,
    /// The cell is part of a pool of some other liquid than [`Materials::first_liquid`].
    InOtherPool,
}

impl Flag {
    const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// For each byte of flags, eight words that are all ones or all zeros as its bits are. With them, a
/// few vector instructions set all of a cell's flags.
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
    /// A row without any cell.
    pub(super) const EMPTY: Self = Self { awake: 0, moved: 0, new: 0, carried: 0, flags: [0; 8] };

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

    /// The cells of [`Materials::first_liquid`] that are at rest.
    #[inline(always)]
    pub(crate) fn still_water(&self) -> u64 {
        self.liquids() & self.cells(Flag::InPool) & !self.cells(Flag::InOtherPool)
    }

    #[inline(always)]
    pub(crate) fn gases(&self) -> u64 {
        self.cells(Flag::Filled) & !self.cells(Flag::Firm) & !self.cells(Flag::Loose)
    }

    /// A mask that includes every cell that is not at room temperature, and may include others.
    #[inline(always)]
    pub(super) fn maybe_warm(&self) -> u64 {
        self.awake & self.cells(Flag::Filled) & !self.known_cool()
    }

    /// Some of the cells that are at room temperature.
    #[inline(always)]
    pub(super) fn known_cool(&self) -> u64 {
        self.cells(Flag::Resting) | self.cells(Flag::FallsFreely)
    }

    /// The cells that fall through empty ones without a roll of the dice.
    #[inline(always)]
    pub(super) fn free_to_fall(&self) -> u64 {
        self.cells(Flag::FallsFreely) & !self.carried
    }

    /// Gives the cell at `x` the flags whose bits are set in `flags`, and clears its others.
    #[inline(always)]
    pub(super) fn set_flags(&mut self, x: usize, flags: u8) {
        for (word, spread) in self.flags.iter_mut().zip(&SPREAD[usize::from(flags)]) {
            *word ^= (*word ^ spread) & 1 << x;
        }
    }

    /// Inverts the flags whose bits are set in `flags`, for each of `cells`.
    #[inline(always)]
    pub(super) fn flip_flags(&mut self, cells: u64, flags: u8) {
        for (word, spread) in self.flags.iter_mut().zip(&SPREAD[usize::from(flags)]) {
            *word ^= spread & cells;
        }
    }

    /// Updates the masks of this row and of `target`, after `cells` have fallen from here into
    /// empty cells there.
    #[inline(always)]
    pub(super) fn drop_into(&mut self, target: &mut Self, cells: u64) {
        for (from, to) in self.flags.iter_mut().zip(&mut target.flags[..Flag::Resting as usize]) {
            *to |= *from & cells;
        }
        self.flags.iter_mut().for_each(|word| *word &= !cells);
        target.moved |= cells;
    }
}

/// A row of a tile between those of the tiles to its left and right, so that its first and last cells
/// have neighbours too. Beyond the world there are none.
#[derive(Clone, Copy)]
pub(super) struct FlankedRow<'a> {
    pub left: &'a RowBits,
    pub own: &'a RowBits,
    pub right: &'a RowBits,
}

impl FlankedRow<'_> {
    /// The places whose left neighbour is among some `cells`, and those whose right one is.
    #[inline(always)]
    pub(super) fn beside(self, cells: impl Fn(&RowBits) -> u64) -> [u64; 2] {
        let own = cells(self.own);
        [own << 1 | cells(self.left) >> 63, own >> 1 | cells(self.right) << 63]
    }

    /// The resting cells that cannot move: solids, and cells that are blocked below and, if they
    /// are liquid, on both sides too.
    #[inline(always)]
    pub(super) fn settled_on(self, below: Self) -> u64 {
        let firm_held = self.own.powders() & below.three_wide(|row| row.cells(Flag::Firm));
        self.own.cells(Flag::Resting) & (firm_held | self.hemmed_in_on(below))
    }

    /// The solids, and the still cells of liquid that cannot move unless they are denser than
    /// [`LIGHT_LIQUID`]. They may be warm, or about to react.
    #[inline(always)]
    pub(super) fn hemmed_in_on(self, below: Self) -> u64 {
        let holds_liquid = |row: &RowBits| row.cells(Flag::HoldsLiquid);
        let [left, right] = self.beside(holds_liquid);
        let still = self.own.liquids() & self.own.cells(Flag::InPool);
        self.own.solids() | (still & below.three_wide(holds_liquid) & left & right)
    }

    /// Resting, firm cells that cannot fall, but might sink through a liquid below.
    #[inline(always)]
    pub(super) fn supported_by(self, below: Self) -> u64 {
        let cannot_fall = below.three_wide(|row| row.cells(Flag::HoldsLiquid));
        self.own.cells(Flag::Resting) & self.own.cells(Flag::Firm) & cannot_fall
    }

    /// The grains that have nothing below them but firm cells and [`Materials::first_liquid`] at
    /// rest.
    ///
    /// All such grains that can sink have the same flags, and so has all such liquid. A swap of the
    /// two therefore always flips the same flags.
    #[inline(always)]
    pub(super) fn grains_on_still_water(self, below: Self) -> u64 {
        let is_plain = |row: &RowBits| {
            row.cells(Flag::Firm) | (row.cells(Flag::Resting) & !row.cells(Flag::InOtherPool))
        };
        self.supported_by(below) & self.own.cells(Flag::FallsFreely) & below.three_wide(is_plain)
    }

    /// Those of some `cells` whose left and right neighbours are among them too.
    #[inline(always)]
    fn three_wide(self, cells: impl Fn(&RowBits) -> u64) -> u64 {
        let [left, right] = self.beside(&cells);
        cells(self.own) & left & right
    }
}

/// The flags of each material, as two bytes: those of a cell at rest, and those of a cell that is
/// moving.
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
            // The fast paths cannot handle plants, which check their roots, or powders that do not
            // pile at 45°.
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
        // A warm or growing cell has work to do in its turn, so no fast path may skip it.
        let is_busy = (cell.heat != Heat::ROOM) | (cell.vigour != 0);
        flags & if is_busy { !(Flag::Resting.bit() | Flag::FallsFreely.bit()) } else { u8::MAX }
    }
}
