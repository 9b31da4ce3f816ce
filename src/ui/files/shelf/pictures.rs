//! The pictures of the worlds on the shelf.
//!
//! Each is painted from its save only when the player first sees its card, so it costs nothing
//! during play. It is stored under the save's fingerprint, so it is never out of date.

use std::collections::HashMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{Context, TextureHandle, TextureOptions};

use super::folder::{Entry, Fingerprint, Folder};
use super::requests::Shelf;
use crate::Simulation;
use crate::save::Image;
use crate::ui::files::jobs::{JobResult, read_scene};
use crate::ui::shell::theme;
use crate::ui::storage::{Files, Queue, Storage};
use crate::view::look::Painter;

/// The length of a picture's longer side, in pixels.
const LONGEST_SIDE: u32 = 288;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pictures>().add_systems(PostUpdate, paint_wanted);
}

#[derive(Resource, Default)]
pub(crate) struct Pictures {
    known: HashMap<Fingerprint, Picture>,
    /// The first visible world that has no picture yet, which is painted next.
    wanted: Option<(Entry, Context)>,
    is_painting: bool,
}

pub(crate) enum Picture {
    Painted(TextureHandle),
    /// The save cannot be opened.
    Damaged,
}

impl Pictures {
    /// A world's picture. If there is none yet, it is made in the background.
    pub(crate) fn of(&mut self, entry: &Entry, context: &Context) -> Option<&Picture> {
        let picture = self.known.get(&entry.fingerprint);
        if picture.is_none() {
            self.wanted.get_or_insert_with(|| (entry.clone(), context.clone()));
        }
        picture
    }
}

/// Paints the wanted picture in the background. Only one is painted at a time, because each needs a
/// whole world in memory.
fn paint_wanted(
    mut pictures: ResMut<Pictures>,
    folder: If<Res<Folder>>,
    shelf: Res<Shelf>,
    storage: Res<Storage>,
) {
    let Some((entry, context)) = pictures.wanted.take() else { return };
    if pictures.is_painting || pictures.known.contains_key(&entry.fingerprint) {
        return;
    }
    pictures.is_painting = true;
    let listed: Vec<_> = shelf.entries.iter().flatten().map(|entry| entry.fingerprint).collect();
    pictures.known.retain(|fingerprint, _| listed.contains(fingerprint));

    let (folder, fingerprint) = (folder.clone(), entry.fingerprint);
    let work = move |files: &dyn Files| read_or_paint(files, &folder, &entry, &listed);
    storage.spawn(Queue::Compute, work, move |image, world| {
        let picture = image.map_or(Picture::Damaged, |image| {
            let image = theme::colour_image(&image);
            Picture::Painted(context.load_texture("world", image, TextureOptions::LINEAR))
        });
        let mut pictures = world.resource_mut::<Pictures>();
        pictures.known.insert(fingerprint, picture);
        pictures.is_painting = false;
    });
}

fn read_or_paint(
    files: &dyn Files,
    folder: &Folder,
    entry: &Entry,
    listed: &[Fingerprint],
) -> JobResult<Image> {
    let store = folder.path().join("pictures");
    let path_of = |of: &Fingerprint| store.join(format!("{:016x}.png", of.0));
    let path = path_of(&entry.fingerprint);
    let stored = files.read(&path, 1).ok().and_then(|it| Image::from_bytes("picture", &it).ok());
    if let Some(image) = stored.filter(|image| image.size.max_element() <= LONGEST_SIDE) {
        return Ok(image);
    }

    let scene = read_scene(files, &folder.save_path(&entry.id))?;
    let simulation = Simulation::new(&scene).with_threads(NonZeroUsize::MIN);
    let image = Painter::default().picture(&simulation.world, LONGEST_SIDE);
    let keep = || -> io::Result<()> {
        let wanted: Vec<PathBuf> = listed.iter().map(path_of).collect();
        let mut outdated = files.list(&store).into_iter().filter(|path| !wanted.contains(path));
        outdated.try_for_each(|path| files.remove(&path))?;
        files.prepare_folder(&store)?;
        files.write(&path, &mut |out| image.write_png(out))
    };
    // A picture that could not be stored is painted again next time, so the error is ignored.
    let _ = keep();
    Ok(image)
}
