//! An explosion: throws and scorches the loose cells that no solid shields.

use bevy::math::{IVec2, Vec2};

use crate::algorithms::cells_along;
use crate::sand::cell::SPEED_ONE;
use crate::sand::patch::{HERE, Patch};
use crate::sand::{Cell, Heat, Matter};
use crate::tick::Purpose;

/// The speed at which a cell at the centre of a blast is thrown, in cells a tick for each cell of
/// the radius, at a gravity of 1.
const THROW: f32 = 1.6;
/// An upward part that is added to the unit direction of every throw, so that things leave the
/// ground.
const LIFT: f32 = 0.9;
/// The greatest speed that a blast gives a cell, in cells a tick.
const FASTEST_THROW: f32 = 12.0;
/// The share of the radius within which powder takes on the blast's heat.
const SCORCHED: f32 = 0.7;
/// If a blast's product is a gas, this is the chance that it fills an empty cell at the centre. The
/// chance falls to 0 at the radius.
const FIREBALL: f32 = 0.5;

/// Sets off an explosion round the cell. `product` is what that cell has just become, and gives the
/// blast its heat and its fireball.
pub(super) fn blast(patch: &mut Patch, radius: i32, product: Cell) {
    let makes_fireball = patch.context.materials[product.material].phase == Matter::Gas;
    // The speed grows with the square root of gravity, so that debris flies equally high in any
    // scene.
    let gravity = (f32::from(patch.context.gravity) / f32::from(SPEED_ONE)).clamp(0.06, 1.0);
    let strongest = THROW * radius as f32 * gravity.sqrt();
    for offset in (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| IVec2::new(x, y)))
    {
        let share = offset.as_vec2().length() / radius as f32;
        let is_engulfed = makes_fireball
            && patch.get(offset).is_empty()
            && patch.fraction(Purpose::BLAST, offset) < FIREBALL * (1.0 - share);
        if is_engulfed && !is_shielded(patch, offset) {
            patch.put(offset, patch.fresh(product.material, offset));
        }
        if offset == HERE
            || share > 1.0
            || !patch.phase_at(offset).is_loose()
            || is_shielded(patch, offset)
        {
            continue;
        }
        let way = (offset.as_vec2().normalize() + Vec2::Y * LIFT).normalize_or(Vec2::Y);
        let falloff = 1.0 - share / 2.0;
        let scatter = 0.6 + 0.8 * patch.fraction(Purpose::BLAST, offset);
        let strength = strongest * falloff * scatter;
        let throw = way * strength.min(FASTEST_THROW);
        let cell = patch.get(offset);
        let is_scorched = share <= SCORCHED
            && patch.phase_at(offset) == Matter::Powder
            && !patch.material_at(offset).keeps_temperature;
        let thrown = Cell {
            speed: (-throw.y * f32::from(SPEED_ONE)) as i16,
            drift: throw.x.round() as i8,
            heat: if is_scorched && cell.heat.0 < product.heat.0 / 4 {
                Heat(product.heat.0 / 2)
            } else {
                cell.heat
            },
            ..cell
        };
        if thrown.heat == cell.heat {
            patch.disturb(offset, thrown);
        } else {
            // A scorched cell loses its turn, or a chain of blasts would spread faster along the
            // scan.
            patch.put(offset, thrown);
        }
    }
}

/// Whether a solid lies on the line from the centre of the blast to a cell.
fn is_shielded(patch: &Patch, offset: IVec2) -> bool {
    cells_along(HERE, offset).skip(1).any(|between| patch.phase_at(between) == Matter::Solid)
}
