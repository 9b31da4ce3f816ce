//! Opens saves and scene files, and imports pictures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::browse::{Browse, FileChosen, FilePurpose};
use super::jobs::{JobResult, read_picture, read_scene};
use super::shelf::LastWorld;
use super::{current, recent};
use crate::edit::{Edit, LoadedScene};
use crate::scene::Paint;
use crate::ui::input::Action;
use crate::ui::playback::{self, Playback, Requests};
use crate::ui::session::{OpenScene, PlayerSettings};
use crate::ui::shell::{Notices, report};
use crate::ui::storage::{Files, Queue, Storage};
use crate::ui::tools::Selection;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(on_action).add_observer(on_file_chosen);
}

/// Records which file the loaded scene came from, and adds it to the recent files. A built-in scene
/// has no file, and is ignored.
pub(crate) fn note_opened(path: &Path, world: &mut World) {
    let files = world.resource::<Storage>().files();
    if !files.exists(path) {
        return;
    }
    let scene = world.resource::<LoadedScene>().0.clone();
    if scene.is_save() {
        let path = files.resolve(path);
        current::belongs_to(world, scene.clone(), path, None);
    }
    world.resource_mut::<LastWorld>().is_offered = false;
    recent::remember(world, path, move |_| Some(Arc::unwrap_or_clone(scene)));
}

fn on_action(action: On<Action>, mut commands: Commands) {
    if *action == Action::Open {
        commands.trigger(Browse(FilePurpose::Open));
    }
}

fn on_file_chosen(chosen: On<FileChosen>, storage: Res<Storage>, mut requests: ResMut<Requests>) {
    let path = chosen.path.clone();
    match chosen.purpose {
        FilePurpose::Open if !FilePurpose::ImportPicture.suits(&path) => open(&storage, path),
        FilePurpose::Open | FilePurpose::ImportPicture => {
            requests.follow_up(|world| import_picture(world, path));
        }
        _ => {}
    }
}

fn open(storage: &Storage, path: PathBuf) {
    let name = path.clone();
    storage.spawn(
        Queue::Read,
        move |files| read_scene(files, &name),
        move |scene, world| {
            let Some(scene) = report("failure-open", scene, world) else { return };
            world.trigger(OpenScene(scene.into()));
            playback::apply_requests(world);
            note_opened(&path, world);
        },
    );
}

fn import_picture(world: &mut World, path: PathBuf) {
    let scene = world.resource::<LoadedScene>().0.clone();
    if scene.challenge.is_some() {
        return world.resource_mut::<Notices>().tell("news-not-allowed");
    }
    let whole_world = world.resource::<PlayerSettings>().whole_world();
    let area = world.resource::<Selection>().0.unwrap_or(whole_world);
    let materials = scene.materials.clone();
    let convert = move |files: &dyn Files| -> JobResult<Paint> {
        let allowed = materials.for_pictures();
        let picture = read_picture(files, &path)?;
        Ok(picture.to_paint(area, whole_world.size(), &materials, |id| allowed.contains(id)))
    };
    world.resource::<Storage>().spawn(Queue::Read, convert, move |paint, world| {
        let Some(paint) = report("failure-open", paint, world) else { return };
        if !scene.is_same_as(&world.resource::<LoadedScene>().0) {
            let news = "news-not-imported";
            return world.resource_mut::<Notices>().tell(news);
        }
        // The world is paused, so that the player sees the picture before it falls apart.
        world.resource_mut::<Playback>().is_paused = true;
        world.resource_mut::<Requests>().edit(Edit::Paint(paint.into()));
    });
}
