//! Adds forces that come from outside, one for each fish, to those of the rules.

use bevy::prelude::*;

use crate::tick::Phase;
use crate::{FishId, Force, Tick};

pub(super) fn plugin(app: &mut App) {
    let are_given = |given: Res<GivenForces>| !given.0.is_empty();
    app.init_resource::<GivenForces>()
        .add_systems(Tick, add.run_if(are_given).after(Phase::Steer).before(Phase::Swim));
}

/// The extra force on each fish, in the order of ascending ids. The coming tick uses them up.
#[derive(Resource, Default)]
pub(super) struct GivenForces(pub Vec<Vec2>);

fn add(mut given: ResMut<GivenForces>, mut fish: Query<(&FishId, &mut Force)>) {
    let mut fish: Vec<_> = fish.iter_mut().collect();
    fish.sort_unstable_by_key(|(id, _)| **id);
    for ((_, mut force), extra) in fish.into_iter().zip(given.0.drain(..)) {
        force.0 += extra;
    }
}
