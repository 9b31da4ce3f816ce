//! `shoal [SCENE]`: opens the window.

mod crash;
mod graphics;
pub(super) mod message_box;
mod sudden_exit;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;

use bevy::app::PluginGroupBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{ExitSystems, WindowResolution};

use super::args::{Options, WindowArgs};
use super::tracks::TrackArgs;
use super::{CommandError, idle_flags};
use crate::lab::tracks::{self, Tracks};
use crate::scene::read_bytes;
use crate::view::RenderFailure;
use crate::{InterfacePlugin, Scene, SimulationPlugin, ui};
use graphics::GraphicsPlugin;

const NO_DISPLAY: &str = "cannot open a window. Shoal needs a desktop with X11 or Wayland (is DISPLAY set?) and, on \
    Debian or Ubuntu, the packages libxkbcommon-x11-0, libxcursor1, libxi6 and libxrandr2";
const NO_GPU: &str = "no GPU with Vulkan, Metal, DirectX 12 or OpenGL was found. Install your graphics card's driver; \
    on Debian or Ubuntu, the packages mesa-vulkan-drivers and libvulkan1 work even without a card";

pub(super) fn open(args: &WindowArgs) -> Result<(), CommandError> {
    crash::explain_panics();
    let Options { seed, overrides, .. } = &args.options;
    let scene = if let Err(failure) = idle_flags::check_window(args) {
        Err(failure)
    } else if tracks::is_table(&args.scene) && seed.is_some() {
        Err(CommandError::Usage(
            "recorded tracks are played as they are, so --seed has no effect".into(),
        ))
    } else if tracks::is_table(&args.scene) && overrides.is_empty() {
        Tracks::read(&read_bytes, std::slice::from_ref(&args.scene), &default())
            .and_then(Tracks::into_replay)
            .map_err(CommandError::from)
    } else {
        args.options.open(&args.scene)
    };
    let played = scene.and_then(|scene| play(scene, args));
    played.inspect_err(|failure| message_box::show(&format!("Error: {failure}")))
}

/// Runs `shoal play`, which plays a tracker's files back in the window.
pub(super) fn play_back(args: &TrackArgs) -> Result<(), CommandError> {
    crash::explain_panics();
    let scene = args.read()?.into_replay()?;
    // No path is given, which keeps the tracks out of the list of recent files. That list could not
    // open them again with these flags.
    play(scene, &WindowArgs { scene: default(), options: default(), outputs: default() })
}

fn play(scene: Scene, args: &WindowArgs) -> Result<(), CommandError> {
    args.outputs.check(&args.scene, &scene, [])?;
    let mut app = start(scene, &args.options, |plugins| plugins).map_err(|advice| {
        CommandError::System(format!("{advice}. To run without a window, use `shoal run`"))
    })?;
    app.add_plugins((
        InterfacePlugin::of_shoal(args.scene.clone()),
        ui::sleep_plugin,
        ui::title_plugin,
        ui::desktop_plugin,
    ));
    if let Some(path) = ui::shelf_path(app.world()) {
        crash::set_shelf_path(path);
    }
    if cfg!(target_os = "macos") {
        sudden_exit::write_outputs_then(&mut app, args.outputs.clone());
    }
    let outputs = args.outputs.clone();
    let written = on_exit(&mut app, move |world| {
        sudden_exit::cancel(world);
        outputs.write(world)
    });
    run(app)?;
    written.try_recv().unwrap_or(Ok(()))
}

/// Runs the app until its window closes.
pub(super) fn run(mut app: App) -> Result<(), CommandError> {
    let failure = on_exit(&mut app, |world| world.get_resource::<RenderFailure>().cloned());
    if app.run().is_success() {
        return Ok(());
    }
    let message = match failure.try_recv().ok().flatten() {
        Some(RenderFailure(cause)) => format!("the window closed because {cause}"),
        None => "the window closed after an error".into(),
    };
    Err(CommandError::System(crash::with_shelf_advice(&message)))
}

/// Runs `work` in the app's last frame, and hands its result out through a channel. It cannot run
/// afterwards, because Bevy drops the world before `App::run` returns.
fn on_exit<T: Send + 'static>(
    app: &mut App,
    work: impl Fn(&mut World) -> T + Send + Sync + 'static,
) -> mpsc::Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    let system = move |world: &mut World| drop(sender.send(work(world)));
    app.add_systems(Last, system.after(ExitSystems).run_if(on_message::<AppExit>));
    receiver
}

/// An app with a window, a renderer and a scene, or advice on what the machine lacks.
pub(super) fn start(
    scene: Scene,
    options: &Options,
    adjust: fn(PluginGroupBuilder) -> PluginGroupBuilder,
) -> Result<App, String> {
    // The thread pool is made first, because Bevy would give it only half of the cores.
    options.workers().make_pool();
    let mut app = start_bevy(adjust)?;
    app.add_plugins(SimulationPlugin::new(scene));
    options.apply_to(app.world_mut());
    Ok(app)
}

fn start_bevy(adjust: fn(PluginGroupBuilder) -> PluginGroupBuilder) -> Result<App, String> {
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
        .add_before::<RenderPlugin>(GraphicsPlugin)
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
