//! Times each phase of the tick, by a system that reads the clock after it.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use crate::algorithms::{Prediction, time_shared};
use crate::tick::{Phase, Tick, add_phase_to};

/// The phases that have a column of their own, each with those that features add after it.
const SHOWN: [(&str, Phase); 8] = [
    ("sense", Phase::Sense),
    ("steer", Phase::Steer),
    ("swim", Phase::Swim),
    ("bodies", Phase::Bodies),
    ("fluid", Phase::Fluid),
    ("sand", Phase::Sand),
    ("habitat", Phase::Habitat),
    ("upkeep", Phase::Upkeep),
];

/// A time for each of [`SHOWN`], and then for all the other phases.
pub(super) type ByPhase = [Duration; SHOWN.len() + 1];

/// What the ticks so far have spent in each phase.
#[derive(Resource)]
pub(super) struct PhaseTimes {
    /// The clock, [`time_shared`] and the prediction at the end of the last phase.
    lap_began: (Instant, Duration, Prediction),
    /// With imagined workers, these are the predicted times.
    pub totals: ByPhase,
    /// The part of those that fell to one thread: all that was not shared, and the longest job of what was.
    pub serial: ByPhase,
}

fn now() -> (Instant, Duration, Prediction) {
    (Instant::now(), time_shared(), Prediction::so_far())
}

impl PhaseTimes {
    pub(super) fn headings() -> impl Iterator<Item = &'static str> {
        SHOWN.into_iter().map(|(name, _)| name).chain(["other"])
    }

    pub(super) fn add_to(world: &mut World) {
        world.insert_resource(Self { lap_began: now(), totals: default(), serial: default() });
        for phase in Phase::ALL {
            let column = SHOWN.iter().position(|&(_, shown)| shown == phase).unwrap_or(SHOWN.len());
            add_phase_to(world, phase, move |mut times: ResMut<Self>| {
                let (start, shared_before, before) = std::mem::replace(&mut times.lap_began, now());
                let (end, shared, _) = times.lap_began;
                times.totals[column] += Prediction::time_since(before, end - start);
                times.serial[column] += (end - start).saturating_sub(shared - shared_before);
            });
        }
        // The schedule is built now, so that the first tick costs no more than the others. If it
        // cannot be built, the first tick reports that.
        let _ = world.schedule_scope(Tick, |world, schedule| schedule.initialize(world));
    }

    pub(super) fn serial_share(&self) -> f64 {
        let sum = |times: &ByPhase| times.iter().sum::<Duration>();
        sum(&self.serial).div_duration_f64(sum(&self.totals))
    }

    pub(super) fn begin_tick(&mut self) {
        self.lap_began = now();
    }
}
