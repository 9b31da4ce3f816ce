//! Poses every fish for this frame and gathers them into one buffer.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages, VertexFormat};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::{Pod, Zeroable};

use super::Stage;
use super::tint::{Marks, level_of_heading, tint};
use crate::flock::{BATCH, Bestiary, FishId, Position, SpeciesId, Velocity, tables};
use crate::habitat::Corpse;
use crate::scene::{ColourBy, Settings};
use crate::sim::Workers;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<FishId, Pose>()
        .init_resource::<Instances>()
        .init_resource::<Marks>()
        .add_systems(
            Last,
            (mark_fish.run_if(resource_changed::<Marks>), pose_fish).chain().in_set(PoseFish),
        );
}

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<FishBuffer>().add_systems(ExtractSchedule, upload_fish);
}

/// Runs once the frame's ticks and edits are done.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PoseFish;

/// Seconds for a drawn fish to come round to its velocity, which the classic rules make tremble.
const TURN_TIME: f32 = 0.07;
/// Tail beats a second, when still and at top speed.
const BEATS: (f32, f32) = (0.6, 3.4);

const DEAD: u32 = 64;
const TINTED: u32 = 128;

/// How a fish looks. The simulation never reads it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    heading: Vec2,
    /// The tail's place in its beat, from 0 to 1.
    beat: f32,
    /// Its entry in [`Marks`].
    mark: u8,
}

impl Pose {
    /// Where a fish is drawn: back along its last step by the lag, in flock units.
    #[inline]
    pub(crate) fn place(position: Position, velocity: Velocity, dt: f32, stage: &Stage) -> Vec2 {
        position.0 - velocity.0 * (dt * stage.lag)
    }
}

/// One fish, as the fish shader reads it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    /// In cells.
    place: Vec2,
    heading: Vec2,
    beat: f32,
    id: u32,
    /// The species' index, plus `DEAD` for a corpse, or `TINTED` and above that three bytes of sRGB.
    look: u32,
}

impl Instance {
    pub(super) const FORMATS: [VertexFormat; 5] = [
        VertexFormat::Float32x2,
        VertexFormat::Float32x2,
        VertexFormat::Float32,
        VertexFormat::Uint32,
        VertexFormat::Uint32,
    ];
}

#[derive(Resource, Default)]
pub(super) struct Instances(pub Vec<Instance>);

fn mark_fish(marks: Res<Marks>, mut fish: Query<(&FishId, &mut Pose)>) {
    fish.iter_mut().for_each(|(&id, mut pose)| pose.mark = marks.of(id));
}

fn pose_fish(
    mut fish: Query<(&FishId, &SpeciesId, &Position, &Velocity, &mut Pose)>,
    corpses: Query<&Corpse>,
    mut instances: ResMut<Instances>,
    settings: Res<Settings>,
    bestiary: Res<Bestiary>,
    stage: Res<Stage>,
    real: Res<Time<Real>>,
    played: Res<Time<Virtual>>,
    workers: Res<Workers>,
) {
    let turn = 1.0 - (-real.delta_secs().max(played.delta_secs()) / TURN_TIME).exp();
    let (seconds, per_top_speed) =
        (played.delta_secs(), settings.flock.max_speed.max(1e-6).recip());
    let (dt, cells_per_unit) = (settings.flock.dt, settings.world.cells_per_unit);
    let per_beat = bestiary.tabulate(|species| species.size.sqrt().recip());
    let colour_by = settings.view.colour_by;
    let tints: [u32; 256] = std::array::from_fn(|level| {
        let [red, green, blue] = tint(colour_by, level as u8);
        TINTED | u32::from_le_bytes([0, red, green, blue])
    });
    instances.0.resize(fish.iter().len(), Instance::default());
    let mut unfilled = &mut instances.0[..];
    for (ids, species, positions, velocities, mut poses) in tables(fish.contiguous_iter_mut()) {
        let instances = unfilled.split_off_mut(..ids.len()).unwrap_or_default();
        let jobs = instances.chunks_mut(BATCH).zip(poses.chunks_mut(BATCH)).enumerate();
        workers.for_each(jobs, |(batch, (instances, poses))| {
            for (row, (instance, pose)) in (batch * BATCH..).zip(instances.iter_mut().zip(poses)) {
                let (course, speed) = velocities[row].0.normalize_and_length();
                pose.heading =
                    pose.heading.lerp(if speed > 0.0 { course } else { pose.heading }, turn);
                pose.beat = (pose.beat
                    + seconds
                        * per_beat[species[row].index()]
                        * BEATS.0.lerp(BEATS.1, (speed * per_top_speed).min(1.0)))
                .fract();
                let tint = match colour_by {
                    ColourBy::Species => 0,
                    ColourBy::Heading => tints[usize::from(level_of_heading(pose.heading))],
                    ColourBy::Speed => tints[usize::from((speed * per_top_speed * 255.0) as u8)],
                    ColourBy::Crowding | ColourBy::Group => tints[usize::from(pose.mark)],
                };
                *instance = Instance {
                    place: Pose::place(positions[row], velocities[row], dt, &stage)
                        * cells_per_unit,
                    heading: pose.heading.normalize_or(Vec2::X),
                    beat: pose.beat,
                    id: ids[row].0,
                    look: species[row].index() as u32 | tint,
                };
            }
        });
    }
    instances.0.extend(corpses.iter().map(|corpse| Instance {
        place: corpse.position * cells_per_unit - corpse.velocity * stage.lag,
        heading: Vec2::new(if corpse.id.is_multiple_of(2) { 0.97 } else { -0.97 }, -0.24),
        beat: 0.0,
        id: corpse.id,
        look: corpse.species.index() as u32 + DEAD,
    }));
}

/// Every fish on the GPU.
#[derive(Resource, Default)]
pub(super) struct FishBuffer {
    pub buffer: Option<Buffer>,
    pub count: u32,
}

fn upload_fish(
    instances: Extract<Res<Instances>>,
    mut fish: ResMut<FishBuffer>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let bytes: &[u8] = bytemuck::cast_slice(&instances.0);
    fish.count = instances.0.len() as u32;
    let large_enough = fish.buffer.take().filter(|buffer| buffer.size() >= bytes.len() as u64);
    let buffer = fish.buffer.insert(large_enough.unwrap_or_else(|| {
        device.create_buffer(&BufferDescriptor {
            label: Some("fish"),
            size: (bytes.len() as u64).max(4096).next_power_of_two(),
            usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }));
    queue.write_buffer(buffer, 0, bytes);
}
