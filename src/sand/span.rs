//! One row of a column as bits, so that a question about 64 cells is a few instructions.

use bytemuck::Zeroable;

use super::{Cell, Heat, MAX_STEPS, Material, MaterialId, Materials, Matter};

/// The density of water, the liquid for which the bits are exact. Denser ones take the slow path.
pub(super) const LIGHT_LIQUID: f32 = 1000.0;

/// A bit for each cell of one row of a column.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Span {
    /// Cells that might move. All others are skipped.
    pub awake: u64,
    /// Cells that have had their turn in this tick. Clear between ticks.
    pub moved: u64,
    /// One word for each [`Trait`].
    traits: [u64; 7],
}

/// What a cell may be. Every change of a cell keeps these current.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trait {
    Filled,
    /// Solid or powder.
    Firm,
    /// Holds up a light liquid.
    Bearing,
    /// A powder or a liquid whose fall through empty cells rolls no dice, at room temperature.
    Plain,
    /// Firm or a light liquid, and at rest at room temperature, with nothing to react to or grow.
    Calm,
    /// Part of a body of liquid: liquid at rest, or a plant that grows in it.
    Pooled,
    /// Pooled, in another liquid than the table's first, which as a rule is water.
    PooledApart,
}

impl Trait {
    const fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Span {
    #[inline(always)]
    pub(super) fn cells(&self, that_are: Trait) -> u64 {
        self.traits[that_are as usize]
    }

    /// Gives one cell these traits.
    #[inline(always)]
    pub(super) fn describe(&mut self, x: usize, traits: u8) {
        for (nth, word) in self.traits.iter_mut().enumerate() {
            *word = *word & !(1 << x) | u64::from(traits >> nth & 1) << x;
        }
    }

    /// Notes that some cells have fallen into the empty cells of another span.
    #[inline(always)]
    pub(super) fn drop_into(&mut self, target: &mut Self, cells: u64) {
        for (from, to) in self.traits.iter_mut().zip(&mut target.traits[..Trait::Calm as usize]) {
            *to |= *from & cells;
        }
        self.traits.iter_mut().for_each(|word| *word &= !cells);
        target.moved |= cells;
    }

    /// Cells whose turn would change nothing: calm, and held from below and, if liquid, both sides.
    ///
    /// It cannot see other columns, so it never names the first or the last cell.
    #[inline(always)]
    pub(super) fn settled_on(&self, below: &Self) -> u64 {
        let firm = self.cells(Trait::Firm);
        let liquid_held = below.under(Trait::Bearing) & flanked(self.cells(Trait::Bearing));
        self.cells(Trait::Calm) & (firm & below.under(Trait::Firm) | !firm & liquid_held)
    }

    /// Calm, firm cells that could at most sink through a liquid.
    #[inline(always)]
    pub(super) fn borne_by(&self, below: &Self) -> u64 {
        self.cells(Trait::Calm) & self.cells(Trait::Firm) & below.under(Trait::Bearing)
    }

    /// The places above which all three cells of this row have a trait.
    #[inline(always)]
    fn under(&self, kind: Trait) -> u64 {
        self.cells(kind) & flanked(self.cells(kind))
    }
}

/// The places that have one of these on either side.
#[inline(always)]
fn flanked(cells: u64) -> u64 {
    cells << 1 & cells >> 1
}

/// The traits of each material: of a cell at rest, and of one that is moving.
#[derive(Clone, Debug)]
pub(super) struct Traits([[u8; 2]; 256]);

impl Default for Traits {
    fn default() -> Self {
        Self([[0; 2]; 256])
    }
}

impl Traits {
    pub(super) fn new(materials: &Materials) -> Self {
        let usual = materials.first_liquid();
        Self(materials.tabulate(|id, material| {
            let Material { phase, density, top_speed, .. } = *material;
            let is_inert = material.reactions.iter().all(|it| !it.suits(Heat::ROOM));
            let (is_liquid, is_water_plant) =
                (phase == Matter::Liquid, materials.liquid_around(material).is_some());
            let is_apart = materials.pooled_in(id) != usual;
            let bits = |traits: &[(Trait, bool)]| {
                traits.iter().filter(|(_, holds)| *holds).fold(0, |bits, (it, _)| bits | it.bit())
            };
            let moving = bits(&[
                (Trait::Filled, id != MaterialId::EMPTY),
                (Trait::Firm, phase.is_firm()),
                (
                    Trait::Bearing,
                    phase == Matter::Solid || (phase.is_loose() && density >= LIGHT_LIQUID),
                ),
                (Trait::Plain, phase.is_loose() && is_inert && top_speed == f32::from(MAX_STEPS)),
                (Trait::Pooled, is_water_plant && !is_liquid),
                (Trait::PooledApart, is_water_plant && is_apart),
            ]);
            let still = bits(&[
                (
                    Trait::Calm,
                    is_inert && (phase.is_firm() || (is_liquid && density <= LIGHT_LIQUID)),
                ),
                (Trait::Pooled, is_liquid),
                (Trait::PooledApart, is_liquid && is_apart),
            ]);
            [moving | still, moving]
        }))
    }

    #[inline(always)]
    pub(super) fn of(&self, cell: Cell) -> u8 {
        let traits = self.0[cell.material.index()][usize::from(cell.is_moving())];
        let is_busy = (cell.heat != Heat::ROOM) | (cell.vigour != 0);
        traits & if is_busy { !(Trait::Calm.bit() | Trait::Plain.bit()) } else { u8::MAX }
    }
}
