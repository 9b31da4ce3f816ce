//! Hears the events of a tick: blasts, splashes, sparks and bodies that knock.

use bevy::prelude::*;

use super::Hearing;
use crate::bodies::Bodies;
use crate::sand::{Grid, Material, Materials};
use crate::sound::Strike;
use crate::tick::{EventKind, TickEvent, TickEvents};

/// Of each kind, only this many of a tick's events are heard: the strongest. More would be one noise.
const MOST_OF_A_KIND: usize = 2;

pub(super) fn listen(hearing: &mut Hearing, world: &World) {
    use EventKind as Kind;
    let all = world.resource::<TickEvents>().list();
    for kind in [Kind::BLAST, Kind::KNOCK, Kind::ARC, Kind::DISCHARGE, Kind::SPLASH] {
        let is_heard = |event: &&TickEvent| event.kind == kind && hearing.sight.contains(event.at);
        let mut events: Vec<_> = all.iter().filter(is_heard).collect();
        events.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        for &TickEvent { at, amount, .. } in events.into_iter().take(MOST_OF_A_KIND) {
            match kind {
                Kind::BLAST => {
                    hearing.strike(Strike::Thump { radius: amount }, at, (amount / 24.0).min(0.8))
                }
                Kind::KNOCK => knock(hearing, world, at, amount),
                Kind::ARC => hearing.strike(Strike::Zap, at, 0.25 + amount / 100.0),
                Kind::DISCHARGE => hearing.strike(Strike::Zap, at, 0.7),
                // A steady stream of grains makes a splash in every tick, of which a few are heard.
                _ if hearing.chance.round((amount / 20.0).min(1.0)) > 0 => {
                    hearing.strike(Strike::Splash, at, 0.25 + amount / 60.0);
                }
                _ => {}
            }
        }
    }
}

fn knock(hearing: &mut Hearing, world: &World, centre: Vec2, jolt: f32) {
    let Some((place, cells)) = world.resource::<Bodies>().centred_at(centre) else { return };
    let Some(cell) = world.resource::<Grid>().get(place) else { return };
    let (pitch, ring) = timbre_of(&world.resource::<Materials>()[cell.material]);
    // 1 for a block of 10 by 10 cells, and 2 for one that is four times as wide.
    let bulk = (cells as f32 / 100.0).sqrt().sqrt();
    let hertz = (pitch / bulk).clamp(60.0, 2600.0);
    hearing.strike(Strike::Knock { hertz, ring }, centre, 0.4 * jolt.sqrt() * bulk.sqrt());
}

/// The pitch of a block of 10 by 10 cells, and how long it rings. They follow from what a material is like,
/// so a user's own has a sound too.
fn timbre_of(material: &Material) -> (f32, f32) {
    let is_metal = material.density > 5000.0;
    let is_glassy = material.opacity < 1.0;
    let is_soft = material.bounce > 0.6 || material.density < 300.0;
    match material.density {
        _ if is_soft => (130.0, 0.0),
        _ if is_metal => (620.0, 1.0),
        _ if is_glassy => (1300.0, 0.55),
        ..1500.0 => (330.0, 0.25),
        _ => (200.0, 0.1),
    }
}
