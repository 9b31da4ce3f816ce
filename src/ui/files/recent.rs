//! The recent files, with their thumbnails.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::{Context, TextureHandle, TextureOptions};
use xxhash_rust::xxh3::xxh3_64;

use super::jobs::DataFolder;
use crate::save::Image;
use crate::ui::shell::theme;
use crate::ui::storage::{Files, Queue, Storage};
use crate::{Scene, Simulation, view};

const MAX_RECENT: usize = 8;
const THUMBNAIL_SIDE: u32 = 192;
const THUMBNAIL_FOLDER: &str = "thumbnails";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RecentFiles>().add_systems(Startup, load_thumbnails);
}

#[derive(Resource, Default)]
pub(crate) struct RecentFiles {
    /// The recently opened or saved files, the latest first.
    pub paths: Vec<PathBuf>,
    pub thumbnails: HashMap<PathBuf, Thumbnail>,
}

pub(crate) struct Thumbnail {
    image: Image,
    /// The image as an egui texture, which is made when it is first shown.
    texture: Option<TextureHandle>,
}

impl Thumbnail {
    pub(crate) fn texture(&mut self, context: &Context) -> &TextureHandle {
        self.texture.get_or_insert_with(|| {
            context.load_texture(
                "thumbnail",
                theme::colour_image(&self.image),
                TextureOptions::LINEAR,
            )
        })
    }
}

/// Puts a file at the top of the list, and draws its thumbnail in the background. `scene` supplies
/// the world to draw.
pub(super) fn remember(
    world: &mut World,
    path: &Path,
    scene: impl FnOnce(&dyn Files) -> Option<Scene> + Send + 'static,
) {
    let storage = world.resource::<Storage>().clone();
    let path = storage.files().resolve(path);
    // The list is stored as TOML, which cannot hold a path that is not valid Unicode.
    if path.to_str().is_none() {
        return;
    }
    let paths = &mut world.resource_mut::<RecentFiles>().into_inner().paths;
    paths.retain(|known| *known != path);
    paths.insert(0, path.clone());
    paths.truncate(MAX_RECENT);

    let draw = move |files: &dyn Files| {
        let picture = view::picture(&Simulation::new(&scene(files)?).world);
        Some(picture.resized(picture.size_within(THUMBNAIL_SIDE)))
    };
    storage.spawn(Queue::Compute, draw, |image, world| {
        if let Some(image) = image {
            keep_thumbnail(world, path, image);
        }
    });
}

fn keep_thumbnail(world: &mut World, path: PathBuf, image: Image) {
    let mut recent = world.resource_mut::<RecentFiles>();
    recent.thumbnails.insert(path.clone(), Thumbnail { image: image.clone(), texture: None });
    let listed = recent.paths.clone();
    let Some(folder) = world.get_resource::<DataFolder>() else { return };
    let folder = folder.join(THUMBNAIL_FOLDER);
    let store = move |files: &dyn Files| -> io::Result<()> {
        files.prepare_folder(&folder)?;
        files.write(&thumbnail_path(&folder, &path), &mut |out| image.write_png(out))?;
        let wanted: Vec<_> = listed.iter().map(|path| thumbnail_path(&folder, path)).collect();
        let mut unwanted = files.list(&folder).into_iter().filter(|path| !wanted.contains(path));
        unwanted.try_for_each(|path| files.remove(&path))
    };
    // A file without a thumbnail is still listed, so an error here is not worth a message.
    world.resource::<Storage>().spawn(Queue::Write, store, |_, _| {});
}

fn load_thumbnails(storage: Res<Storage>, folder: If<Res<DataFolder>>, recent: Res<RecentFiles>) {
    for path in recent.paths.clone() {
        let stored = thumbnail_path(&folder.join(THUMBNAIL_FOLDER), &path);
        let read = move |files: &dyn Files| read_thumbnail(files, &stored);
        storage.spawn(Queue::Read, read, |image, world| {
            if let Some(image) = image {
                let mut recent = world.resource_mut::<RecentFiles>();
                recent.thumbnails.entry(path).or_insert(Thumbnail { image, texture: None });
            }
        });
    }
}

fn read_thumbnail(files: &dyn Files, path: &Path) -> Option<Image> {
    let image = Image::from_bytes(&path.to_string_lossy(), &files.read(path, 1).ok()?).ok()?;
    (image.size.max_element() <= THUMBNAIL_SIDE).then_some(image)
}

fn thumbnail_path(folder: &Path, of: &Path) -> PathBuf {
    folder.join(format!("{:016x}.png", xxh3_64(of.as_os_str().as_encoded_bytes())))
}
