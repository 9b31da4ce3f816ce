//! Poses every fish for this frame and gathers them into one buffer.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages, VertexFormat};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::{Pod, Zeroable};

use super::Stage;
use crate::flock::{BATCH, Bestiary, FishId, Position, SpeciesId, Velocity, tables};
use crate::habitat::Corpse;
use crate::scene::Settings;
use crate::sim::Workers;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<FishId, Pose>()
        .init_resource::<Instances>()
        .add_systems(Last, pose_fish.in_set(PoseFish));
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

const DEAD: u32 = 256;

/// How a fish looks. The simulation never reads it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    heading: Vec2,
    /// The tail's place in its beat, from 0 to 1.
    beat: f32,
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
    /// The species' index, plus `DEAD` for a corpse.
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
                *instance = Instance {
                    place: Pose::place(positions[row], velocities[row], dt, &stage)
                        * cells_per_unit,
                    heading: pose.heading.normalize_or(Vec2::X),
                    beat: pose.beat,
                    id: ids[row].0,
                    look: species[row].index() as u32,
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
