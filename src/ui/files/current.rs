//! Tracks which file the world belongs to, also when the player returns to it from another scene.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use crate::Scene;
use crate::edit::{LoadedScene, Snapshot};
use crate::ui::playback::WorldReplaced;
use crate::ui::session::{Baseline, OpenScene};

/// How many files are remembered for such a return. It is few, because each may hold a whole world.
const MAX_KNOWN: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CurrentFile>()
        .init_resource::<KnownFiles>()
        .add_observer(start_afresh)
        .add_observer(|replaced: On<WorldReplaced>, mut commands: Commands| {
            if replaced.is_other_scene {
                commands.queue(follow_loaded_scene);
            }
        });
}

/// The file that "Save" writes to without asking.
#[derive(Resource, Default)]
pub(crate) struct CurrentFile(pub Option<PathBuf>);

impl CurrentFile {
    /// What to call the world: its file's name or else its scene's, without an extension.
    pub(crate) fn title(&self, scene: &Scene) -> String {
        let path = self.0.as_deref().unwrap_or(scene.name.as_ref());
        path.file_stem().unwrap_or_default().to_string_lossy().into()
    }
}

/// The files that this session has opened or saved, the latest first.
#[derive(Resource, Default)]
struct KnownFiles(Vec<KnownFile>);

struct KnownFile {
    scene: Arc<Scene>,
    path: PathBuf,
    /// The world as it was last saved to the file, or `None` if the file has only been opened.
    saved: Option<Arc<Snapshot>>,
}

/// Notes that a scene's world has been opened from a file, or saved to it.
pub(super) fn belongs_to(
    world: &mut World,
    scene: Arc<Scene>,
    path: PathBuf,
    saved: Option<Arc<Snapshot>>,
) {
    let known = &mut world.resource_mut::<KnownFiles>().into_inner().0;
    known.retain(|file| file.path != path && !file.scene.is_same_as(&scene));
    known.insert(0, KnownFile { scene, path, saved });
    known.truncate(MAX_KNOWN);
    follow_loaded_scene(world);
}

fn start_afresh(
    open: On<OpenScene>,
    mut current: ResMut<CurrentFile>,
    mut known: ResMut<KnownFiles>,
) {
    current.0 = None;
    known.0.retain(|file| !file.scene.is_same_as(&open.0));
}

fn follow_loaded_scene(world: &mut World) {
    let scene = &world.resource::<LoadedScene>().0;
    let known = world.resource::<KnownFiles>().0.iter().find(|file| file.scene.is_same_as(scene));
    let path = known.map(|file| file.path.clone());
    let saved = known.and_then(|file| file.saved.clone());
    world.resource_mut::<CurrentFile>().0 = path;
    world.resource_mut::<Baseline>().saved = saved;
}
