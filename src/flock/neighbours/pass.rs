//! The systems of the neighbour pass, which may take several runs of the schedule.
//!
//! A large flock is summed band by band: each is sorted, summed and given back while it is in a
//! core's cache, and no hash of all fish is ever built. The sums are the same either way.

use std::sync::Mutex;

use bevy::ecs::component::Components;
use bevy::prelude::*;

use super::Neighbours;
use super::crowds::Crowds;
use super::inputs::{InputReader, Inputs};
use super::kernel::KernelInputs;
use crate::algorithms::{lock, prefetch_all};
use crate::flock::batches::Compute;
use crate::flock::hash::{AllFish, Band, Bands, Entry, SpatialHash};
use crate::flock::species::find_present_species;
use crate::flock::{Hunter, Layout, Obstacles};
use crate::tick::{Deadline, Phase, Tick};

/// How many fish one job sums. It is small, because a fish in a crowd is slow and the deadline is
/// checked only between jobs.
const JOB: usize = 256;
/// The most bands that one job sums. It is small for the same reason.
const LONGEST_STRETCH: usize = 8;
/// With fewer fish than this, handing jobs to other threads costs more than it saves.
const FISH_WORTH_THREADS: usize = 3000;

/// The time that one fish takes, relative to open water. Testing lines of sight is slow.
fn cost_of_a_fish(obstacles: &Obstacles) -> usize {
    if obstacles.can_hide() { 8 } else { 1 }
}

pub(in crate::flock) fn plugin(app: &mut App) {
    let pass = (find_present_species, hash_fish, sum_neighbours, hand_out_sums).chain();
    app.init_resource::<Bands>()
        .init_resource::<SpatialHash>()
        .init_resource::<Crowds>()
        .init_resource::<NeighbourPass>()
        .add_systems(Tick, pass.in_set(Phase::Sense));
}

/// The neighbour pass of the coming tick.
#[derive(Resource, Default)]
pub(crate) struct NeighbourPass {
    /// Whether this pass sums one band of rows at a time, and so builds no hash of all fish.
    goes_by_band: bool,
    /// Whether Inspect has read the hash since the last tick, in which case it needs all fish in it.
    pub(super) is_inspected: bool,
    /// Each fish's sums in the order of [`Crowds`]. It is empty in a pass that goes by band.
    sums: Vec<Neighbours>,
    /// Buffers that finished bands have left, which the next bands use again.
    spare: Mutex<Vec<(SpatialHash, Vec<Entry>)>>,
    /// How many jobs are done, while a pass is unfinished.
    progress: Option<usize>,
    /// The inputs of the unfinished pass. If they have changed since, the pass starts over.
    seen: Option<Inputs>,
}

impl NeighbourPass {
    pub(crate) fn is_under_way(&self) -> bool {
        self.progress.is_some()
    }
}

/// Marks a system that reads the hash, by being one of its parameters as `Option<Res<_>>`.
///
/// It is never inserted. Adding such a system registers the type with the world, which
/// [`hash_fish`] sees: every tick from then on fills the hash with all fish.
#[derive(Resource)]
pub(in crate::flock) struct ReadsWholeHash;

/// Frees the memory that only ticks use. The next tick takes it again.
pub(crate) fn free_scratch(world: &mut World) {
    world.insert_resource(Bands::default());
    world.insert_resource(SpatialHash::default());
    world.insert_resource(Crowds::default());
    world.insert_resource(NeighbourPass::default());
}

pub(super) fn hash_fish(
    mut bands: ResMut<Bands>,
    mut hash: ResMut<SpatialHash>,
    mut crowds: ResMut<Crowds>,
    mut pass: ResMut<NeighbourPass>,
    inputs: InputReader,
    compute: Compute,
    fish: AllFish,
    hunters: Query<(), With<Hunter>>,
    known: &Components,
) {
    let InputReader { rules, region, species_table, obstacles, clock } = &inputs;
    let has_reader = pass.is_inspected || known.component_id::<ReadsWholeHash>().is_some();
    let may_go_by_band = !has_reader && hunters.is_empty() && rules.nearest == 0;
    let lacks_hash = pass.goes_by_band && !may_go_by_band;
    if pass.is_under_way() && (lacks_hash || pass.seen != Some(inputs.read(&fish))) {
        pass.progress = None;
    }
    let count = fish.iter().len();
    if pass.is_under_way() || count + bands.fish() == 0 {
        return;
    }
    let longest_stretch =
        may_go_by_band.then(|| LONGEST_STRETCH.div_ceil(cost_of_a_fish(obstacles)));
    bands.group(Layout::new(rules, species_table, region, count), &fish, longest_stretch, &compute);
    pass.goes_by_band = bands.stand_alone();
    *crowds = Crowds::default();
    if pass.goes_by_band {
        *hash = SpatialHash::default();
        pass.sums = Vec::new();
        return;
    }
    let cores = compute.cores().threads_only_if(bands.is_large());
    hash.fill(&mut bands, cores);
    if rules.model.has_fixed_speed() {
        hash.find_headings(clock.seed, compute.cores());
    }
    if species_table.sole().is_none() {
        hash.number_species();
    }
    if rules.nearest > 0 {
        *crowds = Crowds::of(&hash, region, compute.workers());
    }
}

fn sum_neighbours(
    mut pass: ResMut<NeighbourPass>,
    mut bands: ResMut<Bands>,
    mut deadline: ResMut<Deadline>,
    hash: Res<SpatialHash>,
    crowds: Res<Crowds>,
    inputs: KernelInputs,
    compute: Compute,
) {
    let pass = &mut *pass;
    let resumed_at = pass.progress.take().unwrap_or(0);
    let mut done = resumed_at;
    // Every run does at least one job, so a tick ends however short the deadlines are.
    let mut may_start = || {
        let may = done == resumed_at || !deadline.has_passed();
        done += usize::from(may);
        may
    };
    let cost = cost_of_a_fish(&inputs.obstacles);
    let workers = compute.workers().only_if(bands.fish() * cost >= FISH_WORTH_THREADS);
    let total = if pass.goes_by_band {
        let jobs = bands.in_stretches().into_iter().skip(resumed_at).take_while(|_| may_start());
        workers.for_each(jobs, |mut stretch| {
            while let Some(band) = stretch.next() {
                sum_band(band, stretch.unread_chunks(), pass, &inputs, &crowds, &compute);
            }
        });
        bands.stretch_count()
    } else {
        let kernel = inputs.kernel(&hash, &crowds);
        pass.sums.resize(hash.len(), Neighbours::default());
        let job = JOB / cost;
        let jobs = pass.sums.chunks_mut(job).enumerate().skip(resumed_at);
        workers
            .for_each(jobs.take_while(|_| may_start()), |(nth, sums)| kernel.run(nth * job, sums));
        hash.len().div_ceil(job)
    };
    if done < total {
        pass.progress = Some(done);
        deadline.postpone_tick();
    }
}

/// The `coming` chunks are brought into the cache meanwhile, since the sums leave the memory idle.
fn sum_band(
    band: Band,
    coming: &[&mut [Entry]],
    pass: &NeighbourPass,
    inputs: &KernelInputs,
    crowds: &Crowds,
    compute: &Compute,
) {
    let spare = || lock(&pass.spare);
    let (mut hash, mut copies) = spare().pop().unwrap_or_default();
    let slots = hash.fill_with(&band, &mut copies, compute.cores().simd_level());
    if inputs.rules.model.has_fixed_speed() {
        hash.find_headings(inputs.clock.seed, compute.cores().threads_only_if(false));
    }
    if inputs.species_table.sole().is_none() {
        hash.number_species();
    }
    // The copies of the fish are no longer needed. The sums reuse their memory, which is in the cache.
    let sums = bytemuck::cast_slice_mut(&mut copies[..slots.len()]);
    let kernel = inputs.kernel(&hash, crowds);
    let pieces = sums.len().div_ceil(JOB).max(1);
    let mut coming = coming.chunks(coming.len().div_ceil(pieces).max(1));
    for (first, sums) in slots.step_by(JOB).zip(sums.chunks_mut(JOB)) {
        coming.next().into_iter().flatten().for_each(|chunk| prefetch_all(chunk));
        kernel.run(first, sums);
    }
    hash.give(band, sums);
    spare().push((hash, copies));
}

fn hand_out_sums(
    mut bands: ResMut<Bands>,
    mut pass: ResMut<NeighbourPass>,
    hash: Res<SpatialHash>,
    crowds: Res<Crowds>,
    inputs: InputReader,
    compute: Compute,
    fish: AllFish,
) {
    if pass.is_under_way() {
        pass.seen = Some(inputs.read(&fish));
        return;
    }
    pass.is_inspected = false;
    if bands.fish() > 0 {
        let workers = compute.workers().only_if(bands.is_large());
        if !pass.goes_by_band {
            hash.give_all(&mut bands, |slot| pass.sums[crowds.turn_of(slot)], workers);
        }
        bands.return_to_rows(workers);
    }
}
