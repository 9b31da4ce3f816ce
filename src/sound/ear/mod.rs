//! Finds out what can be heard in the part of a world that is in sight.

mod cells;
mod events;
mod school;

use bevy::prelude::*;

use super::signals::Chance;
use super::{Impression, Stereo, Strike, Voice};
use crate::electricity::Field;
use crate::habitat::Habitat;
use crate::sand::{Grid, Materials, Matter};
use crate::scene::Settings;
use crate::tick::TickEvents;
use school::School;

/// Things sound as they are described here when this many cells are in sight from left to right.
const USUAL_WIDTH: f32 = 560.0;

/// Listens to one world, tick by tick. It looks at a sample, so its cost is about the same for any world.
#[derive(Default)]
pub(crate) struct Ear {
    chance: Chance,
    school: School,
}

/// An impression that is being taken.
struct Hearing<'a> {
    /// The cells in sight.
    sight: Rect,
    /// What the power of every sound is multiplied by. It grows as the view closes in.
    nearness: f32,
    chance: &'a mut Chance,
    impression: Impression,
}

impl Ear {
    /// Has the world report its events, without which blasts, splashes and knocks go unheard.
    pub(crate) fn open(world: &mut World) {
        world.resource_mut::<TickEvents>().listen();
    }

    /// What the last tick sounded like within some cells.
    pub(crate) fn listen(&mut self, world: &mut World, sight: Rect) -> Impression {
        let whole = Rect::from_corners(Vec2::ZERO, world.resource::<Grid>().size().as_vec2());
        let sight = sight.intersect(whole);
        if sight.is_empty() {
            return Impression::default();
        }
        let mut hearing = Hearing {
            sight,
            nearness: (USUAL_WIDTH / sight.width()).clamp(0.05, 4.0),
            chance: &mut self.chance,
            impression: Impression { muffling: muffling(world, sight), ..default() },
        };
        cells::listen(&mut hearing, world);
        events::listen(&mut hearing, world);
        self.school.listen(&mut hearing, world);
        listen_to_wires(&mut hearing, world.resource());
        hearing.impression
    }
}

impl Hearing<'_> {
    /// The share of a sound's power that each side gets. Neither ever gets none, which would tire the ear.
    fn sides(&self, place: Vec2) -> Stereo {
        let right = ((place.x - self.sight.min.x) / self.sight.width()).clamp(0.04, 0.96);
        Stereo::new(1.0 - right, right)
    }

    /// Adds to a lasting sound. A power of 1 makes it half as loud as it can get.
    fn add(&mut self, voice: Voice, place: Vec2, power: f32) {
        if self.sight.contains(place) {
            self.impression.powers[voice as usize] += self.sides(place) * power * self.nearness;
        }
    }

    /// Starts a short sound. Its `force` is from 0 to 1.
    fn strike(&mut self, strike: Strike, place: Vec2, force: f32) {
        if self.sight.contains(place) {
            let gain = (self.sides(place) * self.nearness.min(2.0)).map(f32::sqrt) * force.min(1.0);
            self.impression.strikes.push((strike, gain));
        }
    }
}

/// The listener is under water as far as liquid fills the picture.
fn muffling(world: &World, sight: Rect) -> f32 {
    const SIDE: i32 = 8;
    let (grid, materials) = (world.resource::<Grid>(), world.resource::<Materials>());
    let settings = world.resource::<Settings>();
    let is_sea = settings.habitat == Habitat::Open && settings.view.backdrop.is_submerged();
    let (mut wet, mut open) = (0.0, 0.0);
    for nth in 0..SIDE * SIDE {
        // No two of the places lie at the same height, so a level surface is found closely.
        let share = Vec2::new((nth * 3 % SIDE) as f32 + 0.5, (nth as f32 + 0.5) / SIDE as f32)
            / SIDE as f32;
        let cell = grid.get((sight.min + share * sight.size()).as_ivec2()).unwrap_or_default();
        let phase = materials[cell.material].phase;
        wet += f32::from(phase == Matter::Liquid || (is_sea && phase.is_airy()));
        open += f32::from(!phase.is_firm());
    }
    ((wet / open.max(1.0) - 0.7) / 0.3).max(0.0)
}

fn listen_to_wires(hearing: &mut Hearing, field: &Field) {
    const MOST_NODES: usize = 2000;
    let in_sight = field.wires().filter(|(at, _)| hearing.sight.contains(at.as_vec2()));
    let wires: Vec<_> = in_sight.take(MOST_NODES).collect();
    for (at, amperes) in wires {
        let amperes = amperes.length();
        hearing.add(Voice::Hum, at.as_vec2(), amperes / (amperes + 2.0) / 1500.0);
    }
}
