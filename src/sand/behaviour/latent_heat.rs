//! Latent heat: what a cell takes in to melt or boil, or gives off to condense or freeze.
//!
//! While a cell is past the temperature of such a reaction, the heat beyond that temperature goes
//! into a store, so the cell stays where it is on the thermometer. The reaction happens once the
//! store is full. A cell that turns back empties its store first. No heat is made or lost: the store
//! counts whole portions, and the products get whatever is left over.

use crate::sand::patch::{HERE, Patch};
use crate::sand::{Cell, Heat, Material, MaterialId, Reaction};
use crate::tick::Purpose;

const LEFT_OVER: Purpose = Purpose::named("left-over heat");

/// A reaction that has latent heat, in steps of the [`Heat`] of the material that undergoes it.
pub(super) struct Transition {
    temperature: Heat,
    /// 1 if the reaction takes heat in, and -1 if it gives heat off.
    sign: i32,
    /// The steps by which the latent heat would warm the cell.
    steps: f32,
    /// The steps that one portion in the store stands for.
    portion: i32,
}

impl Transition {
    /// The transition that a reaction is, if it has latent heat and the material can store that.
    #[inline(always)]
    pub(super) fn of(reaction: &Reaction, material: &Material) -> Option<Self> {
        if reaction.latent_heat == 0.0 || !material.stores_latent_heat() {
            return None;
        }
        Some(Self {
            temperature: reaction.above.or(reaction.below)?,
            sign: if reaction.above.is_some() { 1 } else { -1 },
            steps: in_steps(reaction.latent_heat, material),
            portion: portion(material),
        })
    }

    /// How many steps a cell is past the reaction's temperature. It is negative short of it.
    fn overshoot(&self, cell: Cell) -> i32 {
        self.sign * (i32::from(cell.heat.0) - i32::from(self.temperature.0))
    }

    /// How many portions a cell has stored towards this reaction.
    fn stored(&self, cell: Cell) -> i32 {
        self.sign * i32::from(cell.latent_portions())
    }

    fn missing(&self, cell: Cell) -> i32 {
        (self.steps / self.portion as f32).ceil() as i32 - self.stored(cell)
    }

    pub(super) fn is_complete(&self, cell: Cell) -> bool {
        self.missing(cell) <= 0
    }

    /// Moves heat from a cell that is past the reaction's temperature into its store. The cell
    /// stays past that temperature by at least a step, so that the reaction still suits it.
    pub(super) fn store(&self, patch: &mut Patch) {
        let portions =
            ((self.overshoot(patch.cell) - 1) / self.portion).min(self.missing(patch.cell));
        self.shift(patch, portions.max(0));
    }

    fn shift(&self, patch: &mut Patch, portions: i32) {
        let cell = patch.cell;
        let heat = i32::from(cell.heat.0) - self.sign * portions * self.portion;
        let stored = i32::from(cell.latent_portions()) + self.sign * portions;
        patch.stay_as(cell.with_warmth((Heat(heat as i16), stored as i8)));
    }

    /// The temperature of the reaction's products, which share the heat that the cell has beyond
    /// what the reaction takes.
    pub(super) fn temperature_of(
        &self,
        patch: &Patch,
        products: impl Iterator<Item = MaterialId>,
    ) -> Heat {
        let spare = self.overshoot(patch.cell) + self.stored(patch.cell) * self.portion;
        let spare = self.sign as f32 * (spare as f32 - self.steps) * patch.material.heat_capacity;
        let capacity: f32 = products.map(|id| patch.context.materials[id].heat_capacity).sum();
        // Rounding at random loses nothing on average.
        let steps = (spare / capacity + patch.fraction(LEFT_OVER, HERE)).floor();
        Heat::from_celsius(self.temperature.celsius() + steps / Heat::PER_DEGREE)
    }
}

/// Empties the store of a cell that has turned back, as far as it takes to keep its temperature.
#[inline(never)]
pub(super) fn draw_on_store(patch: &mut Patch) {
    let (cell, material) = (patch.cell, patch.material);
    let transitions = material.reactions.iter().filter_map(|it| Transition::of(it, material));
    let under_way = transitions.filter(|it| it.stored(cell) > 0);
    if let Some(nearest) = under_way.max_by_key(|it| it.overshoot(cell)) {
        let portions = (-nearest.overshoot(cell) / nearest.portion).clamp(0, nearest.stored(cell));
        nearest.shift(patch, -portions);
    }
}

/// The steps of [`Heat`] that one portion in a material's store stands for: the fewest with which
/// the greatest of its latent heats fits.
pub(in crate::sand) fn portion(material: &Material) -> i32 {
    let greatest = material.reactions.iter().map(|it| it.latent_heat).fold(0.0, f32::max);
    ((in_steps(greatest, material) / f32::from(i8::MAX)).ceil() as i32).max(1)
}

fn in_steps(heat: f32, material: &Material) -> f32 {
    heat * Heat::PER_DEGREE / material.heat_capacity
}
