//! Records where the fish have been, for `view.trails`. The simulation never reads it.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;

use crate::flock::{FishId, Position, Region};
use crate::scene::Settings;
use crate::tick::{Act, Clock, Tick};

/// At most this many fish get a trail. More would merge into a fog.
const MAX_FISH: usize = 600;
const POINTS: usize = 30;
const TICKS_APART: u64 = 2;

/// The last places of the oldest fish, earliest first.
#[derive(Resource, Default)]
pub(crate) struct Trails(BTreeMap<FishId, VecDeque<Vec2>>);

impl Trails {
    pub(crate) const COLOUR: [u8; 3] = [170, 220, 255];

    /// Has a world record its trails from now on, in every tick in which its view shows them.
    pub(crate) fn follow(world: &mut World) {
        world.init_resource::<Self>();
        world.resource_mut::<Schedules>().add_systems(Tick, record.after(Act));
    }

    /// Each straight piece, with its two ends in flock units, and its opacity.
    pub(crate) fn pieces(&self, region: Region) -> impl Iterator<Item = ([Vec2; 2], f32)> {
        let pieces = self.0.values().flat_map(|trail| {
            let newest_first = trail.iter().zip(trail.iter().skip(1)).rev().enumerate();
            newest_first
                .map(|(age, (&from, &to))| ([from, to], 0.45 * (1.0 - age as f32 / POINTS as f32)))
        });
        // A step across half the world has gone round its edge.
        pieces.filter(move |([from, to], _)| (to - from).abs().cmple(region.size / 2.0).all())
    }
}

fn record(
    settings: Res<Settings>,
    clock: Res<Clock>,
    fish: Query<(&FishId, &Position)>,
    mut trails: ResMut<Trails>,
) {
    if !settings.view.trails {
        return trails.0.clear();
    }
    if !clock.tick.is_multiple_of(TICKS_APART) {
        return;
    }
    let mut fish: Vec<_> = fish.iter().map(|(&id, position)| (id, position.0)).collect();
    if fish.len() > MAX_FISH {
        fish.select_nth_unstable_by_key(MAX_FISH, |&(id, _)| id);
        fish.truncate(MAX_FISH);
    }
    let mut earlier = std::mem::take(&mut trails.0);
    for (id, place) in fish {
        let mut trail = earlier.remove(&id).unwrap_or_default();
        trail.drain(..trail.len().saturating_sub(POINTS - 1));
        trail.push_back(place);
        trails.0.insert(id, trail);
    }
}
