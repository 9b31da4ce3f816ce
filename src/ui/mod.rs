//! The interface: everything that the player sees round the world, and does to it.
//!
//! Each module keeps its state in resources, and registers its systems in its own `plugin`. A
//! module imports only from those below it in this table, and those reach it through events.
//!
//! | Module | Job |
//! |---|---|
//! | `browser` | Only in the page: its address, its file picker, its font, its keyboard, its sound and video |
//! | `panels` | The bars, the menus, the settings and the forms |
//! | `challenge` | A challenge's goals and limits |
//! | `editor` | Copying and changing materials and species |
//! | `lab` | Measurements, plots, markings and lessons |
//! | `links` | Copying and opening links |
//! | `files` | Opening, saving, the shelf of worlds, stamps, preferences and recordings |
//! | `hints` | What a new player is shown to try |
//! | `tools` | What the pointer does to the world |
//! | `audio` | Plays the sound of what is in sight |
//! | `inspect` | One fish's neighbours and forces |
//! | `canvas` | The camera, and the part of the window that shows the world |
//! | `session` | The player's settings, opening a scene, and Reset |
//! | `input` | Actions, their keys and their buttons |
//! | `shell` | The egui pass, the theme, the language, notices, dialogs and shared widgets |
//! | `playback` | Pause, speed and the queue of edits, without egui |
//! | `storage` | Files, background jobs and the clock, on a desktop or in a browser |

mod audio;
#[cfg(target_family = "wasm")]
pub(crate) mod browser;
mod canvas;
mod challenge;
mod editor;
mod files;
mod hints;
mod input;
mod inspect;
mod lab;
mod links;
mod panels;
pub(crate) mod playback;
mod session;
mod shell;
mod sleep;
pub(crate) mod storage;
#[cfg(test)]
mod tests;
mod tools;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiPlugin;

use crate::SimulationPlugin;
use crate::view::{self, PoseFish};
pub(crate) use files::{shelf_path, title_plugin};
use playback::ApplyRequests;
#[cfg(test)]
pub(crate) use shell::theme::fonts;
pub(crate) use sleep::plugin as sleep_plugin;
use storage::{DeliverResults, Desktop, Storage};

/// Shoal's window: the picture of the world, the tools and the panels, and playback.
///
/// Add it after Bevy's `DefaultPlugins` and [`SimulationPlugin`](crate::SimulationPlugin). It
/// spawns a camera and adds `bevy_egui`. It leaves the worlds and the preferences of the `shoal`
/// program alone, and keeps none of its own.
///
/// It spreads a slow tick over several frames, and starts that tick again if a fish changes
/// meanwhile. So change fish from systems in [`Tick`](crate::Tick), not in every `Update`.
#[derive(Debug, Default)]
pub struct InterfacePlugin {
    data_folder: Option<PathBuf>,
    /// The name or path of the scene that the program was started with.
    opened: PathBuf,
}

impl InterfacePlugin {
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn of_shoal(opened: PathBuf) -> Self {
        Self { data_folder: storage::data_folder(), opened }
    }
}

/// What only the `shoal` program's own window takes from a desktop: its sound device and its wishes.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn desktop_plugin(app: &mut App) {
    app.add_plugins((audio::desktop::plugin, shell::desktop_wishes::plugin));
}

impl Plugin for InterfacePlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<SimulationPlugin>(),
            "add SimulationPlugin before InterfacePlugin"
        );
        // The web page and the tests insert their own storage before this plugin is added.
        if !app.world().contains_resource::<Storage>() {
            app.insert_resource(Storage::new(Desktop::new(self.data_folder.clone())));
        }
        app.add_plugins((storage::plugin, playback::plugin, view::plugin, EguiPlugin::default()))
            .configure_sets(Last, (DeliverResults, ApplyRequests, PoseFish).chain())
            .add_plugins((
                shell::plugin,
                input::plugin,
                session::plugin,
                canvas::plugin,
                audio::plugin,
                inspect::plugin,
                tools::plugin,
                hints::plugin,
                files::plugin,
                links::plugin,
                editor::plugin,
                lab::plugin,
                challenge::plugin,
                panels::plugin,
            ));
    }

    fn finish(&self, app: &mut App) {
        files::note_opened(&self.opened, app.world_mut());
    }
}
