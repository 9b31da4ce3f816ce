//! A fish's breath and belly, and what kills it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::LifeRules;
use super::death::Reaper;
use crate::flock::{Compute, FishId, Obstacles, Position, SavedComponent};
use crate::habitat::{ForFish, Surroundings};
use crate::sand::ToFish;
use crate::tick::{Checksum, Dice, Purpose};

/// How many ticks a fish survives out of water.
pub(super) const BREATH: u16 = 300;
/// A fish among kelp or food can breathe if there is water within this many cells.
const BREATHING_RANGE: i32 = 3;
/// The temperatures that a fish survives, in degrees Celsius.
const BEARABLE: std::ops::RangeInclusive<f32> = -10.0..=45.0;

/// The condition of a fish that lives in water.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Life {
    /// How full the fish is, from 0 (starved) to 1. It falls only while hunger is on.
    pub belly: f32,
    /// How many more ticks the fish can last out of water.
    pub breath: u16,
}

impl SavedComponent for Life {
    const TAG: &'static str = "life";

    fn is_possible(&self) -> bool {
        (0.0..=1.0).contains(&self.belly) && self.breath > 0
    }

    fn add_to(&self, checksum: &mut Checksum) {
        checksum.add_words(&[self.belly.to_bits(), self.breath.into()]);
    }
}

/// Gives a [`Life`] to each fish that has none yet.
pub(super) fn give_life(
    mut commands: Commands,
    newcomers: Query<(Entity, &FishId), Without<Life>>,
) {
    // Bellies start unevenly, or the whole flock would go hungry at once.
    let belly = |id: &FishId| 0.6 + 0.4 * Dice::new(0, 0).fraction(Purpose::BREED, id.0.into());
    let lives: Vec<_> = newcomers
        .iter()
        .map(|(entity, id)| (entity, Life { belly: belly(id), breath: BREATH }))
        .collect();
    if !lives.is_empty() {
        commands.insert_batch(lives);
    }
}

/// Lets each fish breathe and grow hungry for a tick, and replaces it by a corpse if it has
/// suffocated, starved or come to harm.
pub(super) fn breathe_and_starve(
    mut reaper: Reaper,
    around: Surroundings,
    obstacles: Res<Obstacles>,
    rules: Res<LifeRules>,
    compute: Compute,
    mut fish: Query<(Entity, &Position, &mut Life)>,
) {
    let appetite = if rules.empties_bellies() { (rules.fasting_ticks as f32).recip() } else { 0.0 };
    let deaths = compute.map_fish(fish.iter_mut(), |(entity, position, life)| {
        let at = around.region.cell_at(position.0);
        let material = around.material(at)?;
        let celsius = around.grid.heat_at(at).celsius();
        // A fish in kelp or food needs water nearby, since neither helps it on dry land.
        let has_water_near = || {
            (-BREATHING_RANGE..=BREATHING_RANGE).any(|y| {
                (-BREATHING_RANGE..=BREATHING_RANGE)
                    .any(|x| around.material(at + IVec2::new(x, y)).is_some_and(ForFish::is_water))
            })
        };
        let breathes = material.is_water() || (material.is_home_to_fish() && has_water_near());
        life.breath = if breathes { BREATH } else { life.breath - 1 };
        life.belly -= appetite;

        // Whatever is deadly is an obstacle, and that mask is quicker to read than the cells.
        let is_deadly = |offset| {
            obstacles.cells.contains(at + offset)
                && around.material(at + offset).is_some_and(|it| it.to_fish == ToFish::Deadly)
        };
        let touches_deadly = [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .into_iter()
            .any(is_deadly);
        let causes = [
            (touches_deadly, "contact"),
            (celsius > *BEARABLE.end(), "heat"),
            (celsius < *BEARABLE.start(), "cold"),
            (material.is_terrain(), "buried"),
            (life.breath == 0, "suffocated"),
            (life.belly <= 0.0, "starved"),
        ];
        causes.into_iter().find(|(applies, _)| *applies).map(|(_, cause)| (*entity, cause))
    });
    reaper.kill(deaths);
}
