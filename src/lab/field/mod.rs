//! The measures of a flock that are whole tables, and not single numbers. Each can gather many ticks
//! or frames.

mod correlation;
mod group_sizes;
mod neighbours;

use super::Sample;
use super::chart::Chart;
use crate::algorithms::Workers;
use crate::flock::FishState;
use crate::tick::{Dice, Purpose};
pub(crate) use correlation::Correlation;
pub(crate) use group_sizes::GroupSizes;
pub(crate) use neighbours::NeighbourMap;
pub(super) use neighbours::nearest_others;

/// With more fish than this, the costly measures take a sample of this many.
const MAX_FISH_MEASURED: usize = 3000;
const CHOICE: Purpose = Purpose::named("choosing fish to measure");

pub(crate) trait Distribution {
    /// Adds the fish of one tick or frame.
    fn add(&mut self, sample: &Sample, workers: Workers);
    fn to_csv(&self) -> String;
    fn chart(&self) -> Chart;
}

/// The indices of the fish that have a velocity, in order. Of too many, it chooses some by a hash of
/// the tick and their ids, so a run always takes the same.
fn chosen_fish(sample: &Sample) -> Vec<usize> {
    let fish: &[FishState] = &sample.fish;
    let mut chosen: Vec<_> =
        (0..fish.len()).filter(|&nth| fish[nth].velocity.is_finite()).collect();
    if chosen.len() > MAX_FISH_MEASURED {
        let dice = Dice::new(0, sample.tick());
        let lot = |&nth: &usize| (dice.roll(CHOICE, fish[nth].id.into()), nth);
        chosen.select_nth_unstable_by_key(MAX_FISH_MEASURED, lot);
        chosen.truncate(MAX_FISH_MEASURED);
        chosen.sort_unstable();
    }
    chosen
}
