//! Times frames in a window without panels: one tick, then the upload, then the drawing.
//!
//! The real window overlaps drawing with the next frame's ticks. Here each waits for the other, so
//! that the parts add up.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::window::PresentMode;
use bevy::winit::WinitSettings;

use super::{Table, format_time, median};
use crate::api::simulation::PacedElsewhere;
use crate::cli::args::Options;
use crate::cli::{CommandError, print, remark, window};
use crate::edit::Edit;
use crate::sand::Grid;
use crate::view::{self, PoseFish, WorldView};
use crate::{Scene, tick};

/// The number of frames at the start in which no tick runs and nothing is timed, while the shaders
/// compile and the cells are uploaded.
const WARM_UP: usize = 15;
const FRAMES: usize = 100;
/// Timing a scene stops after this long, so a slow machine times fewer frames.
const LONGEST: Duration = Duration::from_secs(8);

/// The milliseconds that one frame spent on simulation, on upload and on drawing.
type Parts = [f64; 3];

#[derive(Resource)]
struct Stopwatch {
    /// The scenes that are yet to be timed, in reverse order, so that `pop` gives the next.
    waiting: Vec<Arc<Scene>>,
    /// The times of the present scene's frames so far, those of the warm-up included.
    frames: Vec<Parts>,
    warmed_up: Instant,
    tick_began: Instant,
    tick_ended: Instant,
    upload_ended: Instant,
    results: mpsc::Sender<Vec<Parts>>,
}

pub(super) fn bench(
    scenes: Vec<Scene>,
    options: &Options,
    table: &Table,
) -> Result<(), CommandError> {
    let Some((first, rest)) = scenes.split_first() else { return Ok(()) };
    let without_overlap = |all: PluginGroupBuilder| all.disable::<PipelinedRenderingPlugin>();
    let mut app = match window::start(first.clone(), options, without_overlap) {
        Ok(app) => app,
        Err(advice) => {
            remark(&format!("\nFrames were not timed: {advice}"));
            return Ok(());
        }
    };
    let (results, timed) = mpsc::channel();
    let now = Instant::now();
    let waiting = rest.iter().rev().cloned().map(Arc::new).collect();
    app.add_plugins(view::plugin)
        .init_resource::<PacedElsewhere>()
        .insert_resource(WinitSettings::continuous())
        .insert_resource(Stopwatch {
            waiting,
            frames: default(),
            warmed_up: now,
            tick_began: now,
            tick_ended: now,
            upload_ended: now,
            results,
        })
        .add_systems(Last, (fill_window, time_frame).chain().before(PoseFish));
    for mut window in app.world_mut().query::<&mut Window>().iter_mut(app.world_mut()) {
        window.present_mode = PresentMode::AutoNoVsync;
    }
    let (report_gpu, gpu) = mpsc::channel();
    app.add_systems(Startup, move |gpu: Res<RenderAdapterInfo>| {
        drop(report_gpu.send(format!("{} through {}", gpu.name, gpu.backend)));
    });
    if let Some(render) = app.get_sub_app_mut(RenderApp)
        && let Some(mut extract) = render.take_extract()
    {
        render.set_extract(move |main, render| {
            extract(main, render);
            main.resource_mut::<Stopwatch>().upload_ended = Instant::now();
        });
    }
    window::run(app)?;

    print(&format!(
        "\nMedian of up to {FRAMES} frames or {LONGEST:?}, one tick each, in ms ({})\n{}",
        gpu.try_recv().unwrap_or_default(),
        table.row("scene", ["frames", "simulation", "upload", "draw", "together"])
    ))?;
    scenes.iter().zip(timed.try_iter()).try_for_each(|(scene, frames)| {
        let part = |nth: usize| median(&mut frames.iter().map(|it| it[nth]).collect::<Vec<_>>());
        let [simulation, upload, draw] = [0, 1, 2].map(part);
        let figures = [simulation, upload, draw, simulation + upload + draw].map(format_time);
        print(&table.row(&scene.name, [frames.len().to_string()].into_iter().chain(figures)))
    })
}

fn fill_window(window: Single<&Window>, grid: Res<Grid>, mut world_view: ResMut<WorldView>) {
    let room = window.physical_size().as_vec2();
    let cells = grid.size().as_vec2();
    world_view.rect = Rect::from_center_size(room / 2.0, cells * (room / cells).min_element());
    world_view.cells = Rect::from_corners(Vec2::ZERO, cells);
}

/// Records the last frame's times, and runs this frame's tick.
fn time_frame(world: &mut World) {
    // This waits until the GPU has drawn the frame. An error is ignored, because a lost GPU ends
    // the app by itself.
    let _ = world.resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely());
    world.resource_scope(|world, mut watch: Mut<Stopwatch>| {
        let drawn = Instant::now();
        let parts = [
            watch.tick_ended - watch.tick_began,
            watch.upload_ended - watch.tick_ended,
            drawn - watch.upload_ended,
        ];
        watch.frames.push(parts.map(|part| part.as_secs_f64() * 1e3));
        let timed = watch.frames.len().saturating_sub(WARM_UP);
        if timed == 0 {
            watch.warmed_up = drawn;
        } else if timed == FRAMES || drawn - watch.warmed_up > LONGEST {
            let frames = std::mem::take(&mut watch.frames).split_off(WARM_UP);
            drop(watch.results.send(frames));
            match watch.waiting.pop() {
                Some(scene) => Edit::Load(scene).apply(world),
                None => drop(world.write_message(AppExit::Success)),
            }
        }
        watch.tick_began = Instant::now();
        if watch.frames.len() >= WARM_UP {
            tick::run_tick(world, None);
        }
        watch.tick_ended = Instant::now();
    });
}
