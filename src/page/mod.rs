//! Starts Shoal in a web page. It is to a browser what `cli` is to a desktop.

mod platform;
mod script;

use std::process::ExitCode;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::winit::WinitSettings;

use crate::save::link::Address;
use crate::scene::{BuiltIn, DEFAULT_SCENE};
use crate::ui::browser::{self, host};
use crate::ui::storage::Storage;
use crate::{InterfacePlugin, SimulationPlugin, ui};

/// The whole of the page's program. Not part of the library's API.
pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| host::stop(&panic.to_string())));
    let address = Address::read(&host::address());
    let asked = address.last_tick().and_then(|_| address.open(&[]));
    // A visitor with a damaged link gets the default scene, and the error is shown over it.
    let scene = asked.clone().or_else(|_| BuiltIn::named(DEFAULT_SCENE)?.read());
    let Ok(scene) = scene.inspect_err(|error| host::stop(&error.to_string())) else {
        return ExitCode::FAILURE;
    };

    let window = Window {
        title: "Shoal".into(),
        canvas: Some("#world".into()),
        fit_canvas_to_parent: true,
        // When it is embedded in another page, it must not take the keyboard's focus from that
        // page.
        focused: !address.is_embedded,
        // Otherwise the browser would neither paste nor reload. `web/src/input.js` prevents the
        // default actions that would get in the way.
        prevent_default_event_handling: false,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: String::new(), ..default() })
        .disable::<bevy::app::PanicHandlerPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, SimulationPlugin::new(scene)))
        // Frames then come only when the browser paints, so a hidden tab gets none.
        .insert_resource(WinitSettings::continuous())
        // When it is embedded in someone else's page, it must not touch the visitor's stored work.
        .insert_resource(Storage::new(platform::Browser::new(!address.is_embedded)))
        .add_plugins((InterfacePlugin::default(), ui::sleep_plugin, ui::title_plugin))
        .add_plugins((browser::plugin, script::plugin));
    browser::follow(&address, asked.err(), app.world_mut());
    app.run();
    ExitCode::SUCCESS
}
