//! A fish's breath and belly, and what kills it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Corpse, LifeRules};
use crate::flock::{FishId, Hunter, Position, SpeciesId, remove_fish};
use crate::habitat::{ForFish, Surroundings};
use crate::sand::ToFish;
use crate::tick::{Dice, Purpose};

/// Ticks that a fish survives out of water.
pub(super) const BREATH: u16 = 300;
/// How many cells away water still counts for a fish among kelp or food.
const BREATHING_RANGE: i32 = 3;
/// The temperatures that a fish survives, in degrees Celsius.
const BEARABLE: std::ops::RangeInclusive<f32> = -10.0..=45.0;

/// The condition of a fish that lives in water.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Life {
    /// From 0, starved, to 1. It empties only while hunger is on.
    pub belly: f32,
    /// Ticks that it can still last out of water.
    pub breath: u16,
}

pub(super) fn begin(mut commands: Commands, newcomers: Query<(Entity, &FishId), Without<Life>>) {
    // Bellies start unevenly, or the whole flock would go hungry at once.
    let belly = |id: &FishId| 0.6 + 0.4 * Dice::new(0, 0).fraction(Purpose::Breed, id.0.into());
    let lives: Vec<_> = newcomers
        .iter()
        .map(|(entity, id)| (entity, Life { belly: belly(id), breath: BREATH }))
        .collect();
    if !lives.is_empty() {
        commands.insert_batch(lives);
    }
}

pub(super) fn age(
    mut commands: Commands,
    around: Surroundings,
    rules: Res<LifeRules>,
    mut fish: Query<(Entity, &FishId, &SpeciesId, &Position, &mut Life, Option<&Hunter>)>,
) {
    let appetite = if rules.hunger { (rules.fasting_ticks as f32).recip() } else { 0.0 };
    for (entity, id, &species, position, mut life, hunter) in &mut fish {
        let at = around.region.cell_at(position.0);
        let Some((cell, material)) = around.grid.get(at).zip(around.material(at)) else { continue };
        // Kelp and food are no help on dry land.
        let has_water_near = || {
            (-BREATHING_RANGE..=BREATHING_RANGE).any(|y| {
                (-BREATHING_RANGE..=BREATHING_RANGE)
                    .any(|x| around.material(at + IVec2::new(x, y)).is_some_and(ForFish::is_water))
            })
        };
        let breathes = material.is_water() || (material.is_home_to_fish() && has_water_near());
        life.breath = if breathes { BREATH } else { life.breath - 1 };
        life.belly = if hunter.is_some_and(|hunter| hunter.has_just_eaten()) {
            1.0
        } else {
            life.belly - appetite
        };

        let is_deadly = |offset| {
            around.material(at + offset).is_some_and(|material| material.to_fish == ToFish::Deadly)
        };
        let is_harmed = [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .into_iter()
            .any(is_deadly)
            || !BEARABLE.contains(&cell.heat.celsius())
            || material.is_terrain();
        if is_harmed || life.breath == 0 || life.belly <= 0.0 {
            commands.entity(entity).queue(remove_fish);
            commands.spawn(Corpse {
                id: id.0,
                species,
                position: position.0,
                velocity: Vec2::ZERO,
            });
        }
    }
}
