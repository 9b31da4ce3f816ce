//! The seed and the count of ticks, from which every random number is derived.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{AddFeature, Checksum, Dice, Phase, Section, Tick};

/// The greatest tick that a save may be at. No run gets near it, and counting on from it cannot
/// overflow a `u64`.
const LAST_TICK: u64 = 1 << 62;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Clock>()
        .add_state_section::<ClockSection>()
        .add_systems(Tick, count_tick.in_set(Phase::Count));
}

/// The seed and the number of ticks run.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The scene's seed.
    pub seed: u64,
    /// The tick in progress or, between ticks, the last one finished. The first tick is 1.
    pub tick: u64,
}

impl Clock {
    /// This tick's dice.
    pub fn dice(self) -> Dice {
        Dice::new(self.seed, self.tick)
    }
}

fn count_tick(mut clock: ResMut<Clock>) {
    clock.tick += 1;
}

/// The tick that a world has reached, as a section of state. The seed is saved with the settings.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ClockSection {
    pub tick: u64,
}

impl Section for ClockSection {
    const TAG: &'static str = "clock";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        Some(Self { tick: world.resource::<Clock>().tick })
    }

    fn restore(section: Option<&Self>, world: &mut World) {
        world.resource_mut::<Clock>().tick = section.map_or(0, |section| section.tick);
    }

    fn check(&self, _tables: &World) -> Result<(), &'static str> {
        if self.tick <= LAST_TICK { Ok(()) } else { Err("its tick is out of range") }
    }

    fn hash(world: &World, checksum: &mut Checksum) {
        let clock = world.resource::<Clock>();
        checksum.add_u64(clock.seed);
        checksum.add_u64(clock.tick);
    }
}
