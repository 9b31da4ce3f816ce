//! `shoal [SCENE]`: opens the window.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::{ExitSystems, WindowResolution};

use super::Failure;
use super::args::WindowArgs;
use crate::{InterfacePlugin, SimulationPlugin};

const NO_DISPLAY: &str = "cannot open a window. Shoal needs a desktop with X11 or XWayland (is DISPLAY set?) and, on \
    Debian or Ubuntu, the packages libxkbcommon-x11-0, libxcursor1, libxi6 and libxrandr2";
const NO_GPU: &str = "no GPU was found. Install your graphics card's driver; on Debian or Ubuntu, the packages \
    mesa-vulkan-drivers and libvulkan1 work even without a card";

pub(super) fn open(args: &WindowArgs) -> Result<(), Failure> {
    let options = &args.options;
    let scene = options.open(&args.scene)?;
    args.outputs.check(&args.scene, [])?;
    // Before Bevy sizes the pool, which on two cores would give it one thread.
    options.workers().pool();
    let mut app = start_bevy()?;
    app.add_plugins((SimulationPlugin::new(scene), InterfacePlugin::of_shoal(args.scene.clone())))
        .insert_resource(options.workers())
        .insert_resource(options.vectors());

    // The app keeps its world to the end, so the outputs are written from inside it.
    let (outputs, (report, outcome)) = (args.outputs.clone(), mpsc::channel());
    let write_outputs = move |world: &mut World| drop(report.send(outputs.write(world)));
    app.add_systems(Last, write_outputs.after(ExitSystems).run_if(on_message::<AppExit>));
    match app.run() {
        AppExit::Success => outcome.try_recv().unwrap_or(Ok(())),
        AppExit::Error(_) => Err(Failure::System("the window closed after an error".into())),
    }
}

/// Bevy reports a missing display or GPU only by panicking, which this turns into advice.
fn start_bevy() -> Result<App, Failure> {
    let window =
        Window { title: "Shoal".into(), resolution: WindowResolution::new(1280, 720), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off".into(), ..default() });
    let mut app = App::new();

    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(usual_hook);

    started.map(|()| app).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map_or("", String::as_str);
        let advice = if message.contains("GPU") { NO_GPU } else { NO_DISPLAY };
        Failure::System(format!("{advice}. To run without a window, use `shoal run`"))
    })
}
