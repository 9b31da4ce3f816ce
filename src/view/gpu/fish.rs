//! Works out where and how each fish in sight is drawn in this frame, and sends them to the GPU.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::VertexFormat;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::{Pod, Zeroable};

use super::WorldView;
use super::instances::InstanceBuffer;
use super::pose::{Motion, Pose};
use crate::algorithms::Workers;
use crate::flock::{
    BATCH, FishId, FlockRules, Position, SpeciesId, SpeciesTable, Traits, Velocity, tables,
};
use crate::life::ecosystem::{Flesh, Parcel};
use crate::life::{Biography, Corpse};
use crate::sand::Layer;
use crate::scene::{ColourBy, Settings};
use crate::tick::Clock;
use crate::view::look::{
    CROWD, Counted, Crowd, Physique, Sampling, TintLevels, fish_length, level_of_heading,
    level_of_sociability, level_of_speed, linear, tint,
};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<FishId, Pose>()
        .init_resource::<Instances>()
        .init_resource::<TintLevels>()
        .add_systems(
            Last,
            (copy_tint_levels.run_if(resource_changed::<TintLevels>), pose_fish)
                .chain()
                .in_set(PoseFish),
        );
}

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<FishBuffer>().add_systems(ExtractSchedule, upload_fish);
}

/// The systems that prepare fish and flow for drawing, once the frame's ticks and edits are done.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PoseFish;

/// In a crowd, a fish shorter than this many pixels is one point.
const LONGEST_SPECK: f32 = 1.5;

/// Flags in [`Instance::look`].
const DEAD: u32 = 64;
const TINTED: u32 = 128;

/// One fish, as the fish shader reads it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    /// The fish's position, in cells.
    place: Vec2,
    /// The direction that it points in. The vector may have any length.
    heading: Vec2,
    beat: f32,
    bend: f32,
    id: u32,
    /// The lowest byte is the species' index, plus `DEAD` for a corpse or `TINTED` for a tinted
    /// fish. The three bytes above it hold the tint, as sRGB.
    look: u32,
    physique: Physique,
}

impl Instance {
    pub(super) const FORMATS: [VertexFormat; 8] = [
        VertexFormat::Float32x2,
        VertexFormat::Float32x2,
        VertexFormat::Float32,
        VertexFormat::Float32,
        VertexFormat::Uint32,
        VertexFormat::Uint32,
        VertexFormat::Unorm8x4,
        VertexFormat::Unorm8x4,
    ];
}

/// A fish that is too small for any shape to show, as the shader of specks reads it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Speck {
    place: Vec2,
    look: u32,
}

impl Speck {
    pub(super) const FORMATS: [VertexFormat; 2] = [VertexFormat::Float32x2, VertexFormat::Uint32];
}

/// The visible fish among one batch of rows of an ECS table. Each batch is a job for one thread.
#[derive(Default)]
struct Drawn {
    instances: Vec<Instance>,
    specks: Vec<Speck>,
    /// From far out: the fish that stand for all.
    counted: Vec<Counted>,
}

/// All the fish that this frame draws.
#[derive(Resource, Default)]
pub(super) struct Instances {
    /// The living fish in batches, and then one last batch with the corpses.
    batches: Vec<Drawn>,
    /// The number of fish and corpses in the world, whether or not they are in sight.
    pub population: usize,
    /// It takes the place of the living fish when they are too many and too small to tell apart.
    pub crowd: Option<Crowd>,
}

fn copy_tint_levels(levels: Res<TintLevels>, mut fish: Query<(&FishId, &mut Pose)>) {
    fish.iter_mut().for_each(|(&id, mut pose)| pose.tint_level = levels.of(id));
}

fn pose_fish(
    mut fish: Query<(
        &FishId,
        &SpeciesId,
        &Position,
        &Velocity,
        (Option<&Biography>, Option<&Flesh>, Option<&Traits>),
        &mut Pose,
    )>,
    parcels: Res<Layer<Parcel>>,
    clock: Res<Clock>,
    corpses: Query<&Corpse>,
    mut instances: ResMut<Instances>,
    settings: Res<Settings>,
    species_table: Res<SpeciesTable>,
    world_view: Res<WorldView>,
    real: Res<Time<Real>>,
    played: Res<Time<Virtual>>,
    workers: Res<Workers>,
) {
    let FlockRules { dt, max_speed, .. } = settings.flock;
    let cells_per_unit = settings.world.cells_per_unit;
    let colour_by = settings.view.colour_by;
    let motion = Motion::new(&real, &played, &species_table, max_speed);
    let tints = LazyLock::new(|| {
        std::array::from_fn::<_, 256, _>(|level| {
            let [red, green, blue] = tint(colour_by, level as u8);
            TINTED | u32::from_le_bytes([0, red, green, blue])
        })
    });
    let look = |species: SpeciesId,
                heading: Vec2,
                pose: &Pose,
                velocity: Velocity,
                traits: Option<&Traits>| {
        let level = match colour_by {
            ColourBy::Species => return species.index() as u32,
            ColourBy::Heading => level_of_heading(heading),
            ColourBy::Speed => level_of_speed(velocity.0, &settings.flock),
            ColourBy::Sociability if species_table[species].hunts => return species.index() as u32,
            ColourBy::Sociability => traits.map_or(0, level_of_sociability),
            _ => pose.tint_level,
        };
        species.index() as u32 | tints[usize::from(level)]
    };
    let population = fish.iter().len() + corpses.iter().len();
    let world_view = *world_view;
    let length = fish_length(&settings, population);
    let pixels = length * world_view.pixels_per_cell();
    let is_speck =
        species_table.tabulate(|it| population >= CROWD && pixels * it.size < LONGEST_SPECK);
    let longest =
        species_table.iter().map(|(_, it)| it.size * it.height.max(1.0)).fold(0.0, f32::max);
    let in_sight = world_view.cells.inflate(length * longest + 3.0 / world_view.pixels_per_cell());

    let sampling = Sampling::of(
        population,
        length,
        [settings.size().as_vec2(), world_view.cells.size()],
        world_view.pixels_per_cell(),
    );
    let colours =
        species_table.tabulate(|it| linear(it.colours[0]).lerp(linear(it.colours[1]), 0.35));
    let is_sampled =
        species_table.tabulate(|species| sampling.is_some_and(|it| it.stands_for(species)));
    let channels =
        LazyLock::new(|| std::array::from_fn::<_, 256, _>(|byte| linear([byte as u8; 3]).x));

    let mut all_tables: Vec<_> = tables(fish.contiguous_iter_mut()).collect();
    let jobs =
        all_tables.iter_mut().flat_map(|(ids, species, positions, velocities, life, poses)| {
            let identities = ids.chunks(BATCH).zip(species.chunks(BATCH));
            let motions = positions.chunks(BATCH).zip(velocities.chunks(BATCH));
            let life = *life;
            let lives = (0..).step_by(BATCH).map(move |first: usize| (first, life));
            identities
                .zip(motions)
                .zip(poses.bypass_change_detection().chunks_mut(BATCH))
                .zip(lives)
        });
    let jobs: Vec<_> = jobs.collect();
    instances.population = population;
    instances.batches.resize_with(jobs.len() + 1, Drawn::default);
    let Some((dead, living)) = instances.batches.split_last_mut() else { return };
    workers.only_if(population > BATCH).for_each(jobs.into_iter().zip(living), |(job, drawn)| {
        let ((((ids, species), (positions, velocities)), poses), life) = job;
        let (first, (biographies, flesh, traits)) = life;
        let Drawn { mut instances, mut specks, mut counted } = std::mem::take(drawn);
        instances.clear();
        specks.clear();
        counted.clear();

        for (row, (&position, &velocity)) in positions.iter().zip(velocities).enumerate() {
            let sampling = sampling.filter(|_| is_sampled[species[row].index()]);
            if sampling.is_some_and(|it| !it.counts(ids[row].0)) {
                continue;
            }
            let place = Pose::place(position, velocity, dt, &world_view) * cells_per_unit;
            if !(place.cmpge(in_sight.min) & place.cmple(in_sight.max)).all() {
                continue;
            }
            let species = species[row];
            let pose = &mut poses[row];
            let traits = traits.map(|all| &all[first + row]);
            if sampling.is_some() {
                let [flags, tint @ ..] =
                    look(species, velocity.0, pose, velocity, traits).to_le_bytes();
                let tint = (u32::from(flags) & TINTED != 0)
                    .then(|| tint.map(|byte| channels[usize::from(byte)]).into());
                let colour = tint.unwrap_or(colours[species.index()]);
                counted.push(Counted { id: ids[row].0, place, velocity: velocity.0, colour });
                continue;
            }
            if is_speck[species.index()] {
                specks
                    .push(Speck { place, look: look(species, velocity.0, pose, velocity, traits) });
                continue;
            }
            motion.advance(pose, species, velocity);
            let Pose { heading, beat, bend, .. } = *pose;
            let look = look(species, heading, pose, velocity, traits);
            let physique = biographies.map_or_else(Physique::default, |biographies| {
                let life = (&biographies[first + row], flesh.map(|all| &all[first + row]), traits);
                Physique::of(&species_table[species], life, parcels.get(place.as_ivec2()), *clock)
            });
            let heading = physique.heading(heading);
            instances.push(Instance { place, heading, beat, bend, id: ids[row].0, look, physique });
        }
        *drawn = Drawn { instances, specks, counted };
    });
    *dead = Drawn::default();
    dead.instances.extend(corpses.iter().map(|corpse| Instance {
        place: corpse.position * cells_per_unit - corpse.velocity * world_view.lag,
        heading: Vec2::new(if corpse.id.is_multiple_of(2) { 0.97 } else { -0.97 }, -0.24),
        beat: 0.0,
        bend: 0.0,
        id: corpse.id,
        look: corpse.species.index() as u32 + DEAD,
        physique: Physique::default(),
    }));
    let counted = instances.batches.iter().flat_map(|batch| &batch.counted);
    let is_tinted = colour_by != ColourBy::Species;
    instances.crowd = sampling.map(|it| Crowd::new(it, world_view.cells, counted, is_tinted));
}

/// Every fish on the GPU.
#[derive(Resource, Default)]
pub(super) struct FishBuffer {
    pub instances: InstanceBuffer,
    pub specks: InstanceBuffer,
}

fn upload_fish(
    instances: Extract<Res<Instances>>,
    mut fish: ResMut<FishBuffer>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let batches = instances.batches.iter();
    fish.instances.write(&device, &queue, "fish", batches.clone().map(|it| &it.instances[..]));
    fish.specks.write(&device, &queue, "specks", batches.map(|it| &it.specks[..]));
}
