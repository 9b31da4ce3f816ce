//! The world as it was last opened or saved, to which Reset goes back.

use std::sync::Arc;

use bevy::prelude::*;

use super::{OpenScene, PlayerSettings};
use crate::edit::{Edit, History, LoadedScene, Snapshot};
use crate::scene::Scene;
use crate::scene::devices::Devices;
use crate::ui::input::Action;
use crate::ui::playback::Requests;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Baseline { saved: None, changes: Some(0) })
        .add_observer(start_afresh)
        .add_observer(open_unsaved)
        .add_observer(reset);
}

/// Opens a world that has no file of the player's, such as one from the shelf. It counts as having
/// unsaved changes.
#[derive(Event)]
pub(crate) struct OpenUnsaved(pub Arc<Scene>);

#[derive(Resource)]
pub(crate) struct Baseline {
    /// The world as it was last saved, or `None` if the loaded scene has not been saved.
    pub saved: Option<Arc<Snapshot>>,
    /// `History::changes` when the world was last opened or saved, or `None` if it matches no file.
    pub changes: Option<u64>,
}

impl Baseline {
    /// Whether the player has edited the world since it was opened or saved. Ticks do not count.
    pub(crate) fn has_unsaved_changes(&self, history: &History) -> bool {
        self.changes != Some(history.changes)
    }

    pub(crate) fn mark_unchanged(world: &mut World) {
        world.resource_mut::<Self>().changes = Some(world.resource::<History>().changes);
    }
}

fn start_afresh(_: On<OpenScene>, mut baseline: ResMut<Baseline>, mut requests: ResMut<Requests>) {
    baseline.saved = None;
    requests.follow_up(Baseline::mark_unchanged);
}

fn open_unsaved(open: On<OpenUnsaved>, mut commands: Commands) {
    commands.trigger(OpenScene(Scene::clone(&open.0).into()));
    commands.queue(|world: &mut World| {
        let mark = |world: &mut World| world.resource_mut::<Baseline>().changes = None;
        world.resource_mut::<Requests>().follow_up(mark);
    });
}

/// Handles Reset: the world goes back to its baseline, but keeps the player's settings, materials,
/// species and probes.
fn reset(
    action: On<Action>,
    baseline: Res<Baseline>,
    scene: Res<LoadedScene>,
    settings: Res<PlayerSettings>,
    devices: Res<Devices>,
    mut requests: ResMut<Requests>,
) {
    if *action != Action::Reset {
        return;
    }
    let scene = &scene.0;
    let is_exact = match &baseline.saved {
        None => {
            let settings = scene.restarting(settings.in_force());
            requests.edit(Edit::Reset(settings));
            scene.original.is_none() && settings.runs_like(&scene.settings)
        }
        Some(saved) => {
            let settings = saved.to_scene().restarting(settings.in_force());
            // An undo may have removed a material that the saved cells use. The saved scene's
            // tables are then restored too.
            let loaded = if has_all_entries(scene, &saved.loaded) { scene } else { &saved.loaded };
            let devices = saved.devices.with_instruments_of(&devices, loaded);
            let resumed =
                Snapshot { settings, loaded: loaded.clone(), devices, ..Snapshot::clone(saved) };
            requests.edit(Edit::Resume(resumed.into()));
            Arc::ptr_eq(loaded, &saved.loaded) && settings.runs_like(&saved.settings)
        }
    };
    if is_exact {
        requests.follow_up(Baseline::mark_unchanged);
    }
}

/// Whether `scene` has every material and species that `of` has. Names are compared as well as ids,
/// since an id that an undo has freed may have gone to another entry.
fn has_all_entries(scene: &Scene, of: &Scene) -> bool {
    let Scene { materials, species_table, .. } = scene;
    of.materials.iter().all(|(id, it)| materials.has(id) && materials[id].name == it.name)
        && of
            .species_table
            .iter()
            .all(|(id, it)| species_table.has(id) && species_table[id].name == it.name)
}
