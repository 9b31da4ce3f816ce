//! `shoal [SCENE]`: opens the window.

mod crash;
mod graphics;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;

use bevy::app::PluginGroupBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{ExitSystems, WindowResolution};

use super::Failure;
use super::args::WindowArgs;
use crate::sim::Workers;
use crate::{InterfacePlugin, SimulationPlugin, ui};
use graphics::Graphics;

const NO_DISPLAY: &str = "cannot open a window. Shoal needs a desktop with X11 or Wayland (is DISPLAY set?) and, on \
    Debian or Ubuntu, the packages libxkbcommon-x11-0, libxcursor1, libxi6 and libxrandr2";
const NO_GPU: &str = "no GPU with Vulkan, Metal, DirectX 12 or OpenGL was found. Install your graphics card's driver; \
    on Debian or Ubuntu, the packages mesa-vulkan-drivers and libvulkan1 work even without a card";

pub(super) fn open(args: &WindowArgs) -> Result<(), Failure> {
    let options = &args.options;
    let scene = options.open(&args.scene)?;
    args.outputs.check(&args.scene, &scene, [])?;
    let mut app = start_bevy(options.workers(), |plugins| plugins).map_err(|advice| {
        Failure::System(format!("{advice}. To run without a window, use `shoal run`"))
    })?;
    app.add_plugins((
        SimulationPlugin::new(scene),
        InterfacePlugin::of_shoal(args.scene.clone()),
        ui::rest_plugin,
    ))
    .insert_resource(options.workers())
    .insert_resource(options.vectors());
    crash::explain_panics(ui::autosave_path(app.world()));

    // The app keeps its world to the end, so the outputs are written from inside it.
    let (outputs, (report, outcome)) = (args.outputs.clone(), mpsc::channel());
    let write_outputs = move |world: &mut World| drop(report.send(outputs.write(world)));
    app.add_systems(Last, write_outputs.after(ExitSystems).run_if(on_message::<AppExit>));
    run(app).and_then(|()| outcome.try_recv().unwrap_or(Ok(())))
}

pub(super) fn run(mut app: App) -> Result<(), Failure> {
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(Failure::System("the window closed after an error".into())),
    }
}

/// An app with a window and a renderer, or advice on what the machine lacks.
pub(super) fn start_bevy(
    workers: Workers,
    adjust: fn(PluginGroupBuilder) -> PluginGroupBuilder,
) -> Result<App, String> {
    // Before Bevy sizes the pool, which would leave half of the cores out of it.
    workers.pool();
    let window = Window {
        title: "Shoal".into(),
        // A desktop finds the icon by this name.
        name: Some("shoal".into()),
        resolution: WindowResolution::new(1280, 720),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin {
            level: Level::ERROR,
            filter: "wgpu_hal=off,sctk_adwaita=off".into(),
            ..default()
        })
        .add_before::<RenderPlugin>(Graphics)
        .disable::<RenderPlugin>();
    let mut app = App::new();

    // Bevy reports a missing display or GPU only by panicking.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(adjust(plugins));
    }));
    panic::set_hook(usual_hook);
    let Err(panic) = started else { return Ok(app) };
    let cause =
        panic.downcast_ref::<String>().and_then(|text| text.lines().next()).unwrap_or_default();
    Err(if graphics::display(&app).is_none() && cfg!(target_os = "linux") {
        NO_DISPLAY.into()
    } else if cause.contains("GPU") {
        NO_GPU.into()
    } else {
        format!("cannot open a window: {cause}")
    })
}
