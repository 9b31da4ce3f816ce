//! The chase: a hunter picks one fish, follows it until it is caught or lost, and then rests.

use bevy::prelude::*;

use super::{Focus, seek};
use crate::flock::hash::SpatialHash;
use crate::flock::{
    FishId, FlockRules, Force, Hunter, Obstacles, Position, Region, SpeciesId, SpeciesTable,
    Velocity, remove_fish,
};
use crate::tick::{EventKind, FishEvent, TickEvent, TickEvents};

/// A fish is caught within this share of the chase's radius.
const BITE_RANGE: f32 = 0.05;
/// The share of its top speed at which a hunter cruises.
const CRUISE: f32 = 0.55;

/// Steers each hunter towards its quarry, and removes the fish that are caught.
pub(super) fn chase(
    mut commands: Commands,
    mut hunters: Query<(
        Entity,
        &FishId,
        &mut Hunter,
        &SpeciesId,
        &Position,
        &Velocity,
        &mut Force,
    )>,
    prey: Query<(Entity, &FishId), Without<Hunter>>,
    focus: Res<Focus>,
    hash: Res<SpatialHash>,
    rules: Res<FlockRules>,
    species_table: Res<SpeciesTable>,
    region: Res<Region>,
    obstacles: Res<Obstacles>,
    mut events: ResMut<TickEvents>,
) {
    let rule = rules.chase;
    let mut caught = Vec::new();
    let mut attacks = Vec::new();
    let event = |kind, cause, slot: usize, hunter: &FishId| {
        let species = hash.species[slot].index();
        let fish = FishEvent { id: hash.ids[slot], species, cause, by: Some(hunter.0) };
        TickEvent::of_fish(kind, hash.position(slot) * region.cells_per_unit, fish)
    };
    for (entity, id, mut state, &species, &Position(position), &Velocity(velocity), mut force) in
        &mut hunters
    {
        if !focus.includes(entity) {
            continue;
        }
        let mut hunter = *state;
        let top_speed = species_table[species].rules(&rules).max_speed;
        let distance = |slot| hash.position(slot).distance(position);
        let is_visible =
            |slot| !obstacles.hides(region.cell_at(position), region.cell_at(hash.position(slot)));
        let is_walled_off = |slot| {
            obstacles
                .cells
                .any_between(region.cell_at(position), region.cell_at(hash.position(slot)))
        };
        // The hunter goes for the nearest fish in sight, unless the one that it is already chasing
        // is still in sight.
        let mut best: Option<(f32, usize)> = None;
        if hunter.rest == 0 && !prey.is_empty() {
            for slot in hash
                .slots_near(position, rule.radius)
                .filter(|&slot| !species_table[hash.species[slot]].hunts)
            {
                let rank =
                    if hunter.quarry == Some(hash.ids[slot]) { -1.0 } else { distance(slot) };
                if distance(slot) < rule.radius
                    && best.is_none_or(|(least, _)| rank < least)
                    && is_visible(slot)
                {
                    best = Some((rank, slot));
                }
            }
        }
        if let Some((_, slot)) = best.filter(|&(_, slot)| hunter.quarry != Some(hash.ids[slot])) {
            attacks.push(event(EventKind::ATTACK, "hunted", slot, id));
        }
        hunter = Hunter {
            quarry: best.map(|(_, slot)| hash.ids[slot]),
            rest: hunter.rest.saturating_sub(1),
        };
        match best {
            Some((_, slot))
                if distance(slot) < BITE_RANGE * rule.radius && !is_walled_off(slot) =>
            {
                caught.push((hash.ids[slot], id.0, event(EventKind::DEATH, "eaten", slot, id)));
                hunter = Hunter { quarry: None, rest: Hunter::REST };
            }
            Some((_, slot)) => {
                force.0 += rule.weight * seek(hash.position(slot) - position, velocity, top_speed)
            }
            None => {
                // With nothing to chase, the hunter cruises, and slowly turns towards the
                // horizontal.
                let heading = (velocity * Vec2::new(1.0, 0.9)).normalize_or(Vec2::X);
                let wanted =
                    (heading * CRUISE * top_speed - velocity) / top_speed.max(f32::EPSILON);
                force.0 += rule.weight * wanted.clamp_length_max(1.0);
            }
        }
        if focus.0.is_none() {
            *state = hunter;
        }
    }
    if focus.0.is_some() {
        return;
    }
    events.report_by_id(attacks);
    if !caught.is_empty() {
        // A fish that two hunters catch at once dies only once.
        caught.sort_unstable_by_key(|&(prey, hunter, _)| (prey, hunter));
        caught.dedup_by_key(|(prey, ..)| *prey);
        let is_caught =
            |id: &FishId| caught.binary_search_by_key(&id.0, |(prey, ..)| *prey).is_ok();
        for (entity, _) in prey.iter().filter(|(_, id)| is_caught(id)) {
            commands.entity(entity).queue(remove_fish);
        }
        events.report(|| caught.iter().map(|(.., death)| *death));
    }
}
