//! Stamps, autosaves, and the thumbnails of recent files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use bevy::prelude::*;
use bevy_egui::egui::TextureHandle;
use xxhash_rust::xxh3::xxh3_64;

use crate::export::{self, Image};
use crate::save;
use crate::scene::Picture;

const THUMBNAIL_SIDE: u32 = 192;

/// What the menus list from the data folder.
#[derive(Default)]
pub(in crate::ui) struct Shelf {
    folder: Option<PathBuf>,
    /// Their names, sorted.
    pub stamps: Vec<String>,
    /// By the file's path, each with its texture once it has been shown.
    pub thumbnails: HashMap<PathBuf, (Image, Option<TextureHandle>)>,
}

impl Shelf {
    pub(super) fn read(folder: &Path, recent: &[PathBuf]) -> Self {
        let stamps = files_in(&folder.join("stamps"))
            .filter(|path| path.extension().is_some_and(|extension| extension == save::EXTENSION));
        let mut stamps: Vec<String> =
            stamps.filter_map(|path| Some(path.file_stem()?.to_str()?.into())).collect();
        stamps.sort();
        let thumbnail = |path: &PathBuf| {
            let picture = Picture::open(&thumbnail_path(folder, path))
                .ok()
                .filter(|picture| picture.size.max_element() <= THUMBNAIL_SIDE)?;
            let places = (0..picture.size.y)
                .flat_map(|y| (0..picture.size.x).map(move |x| UVec2::new(x, y)));
            let pixels = places.map(|at| picture.colour(at).unwrap_or_default()).collect();
            Some((path.clone(), (Image { size: picture.size, pixels }, None)))
        };
        let thumbnails = recent.iter().filter_map(thumbnail).collect();
        Self { folder: Some(folder.into()), stamps, thumbnails }
    }

    /// Every autosave of any copy or session, with its age, the latest first.
    pub(in crate::ui) fn autosaves(&self) -> Vec<(Duration, PathBuf)> {
        let with_age = |path: PathBuf| {
            let name = path.file_name()?.to_str()?;
            let is_sound = name.starts_with("autosave")
                && name.ends_with(".shoal")
                && !name.contains("damaged");
            let written = path.metadata().ok().filter(|_| is_sound)?.modified().ok()?;
            Some((written.elapsed().unwrap_or_default(), path))
        };
        let mut all: Vec<_> =
            self.folder.iter().flat_map(|it| files_in(it)).filter_map(with_age).collect();
        all.sort();
        all
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(super) fn stamp_path(folder: &Path, name: &str) -> PathBuf {
    folder.join("stamps").join(format!("{name}.{}", save::EXTENSION))
}

fn thumbnail_path(folder: &Path, of: &Path) -> PathBuf {
    folder
        .join("thumbnails")
        .join(format!("{:016x}.png", xxh3_64(of.as_os_str().as_encoded_bytes())))
}

pub(super) fn thumbnail(world: &World) -> Image {
    let picture = export::picture(world);
    picture.resized(picture.size_within(THUMBNAIL_SIDE))
}

/// Also removes the thumbnails of files that have left the recent list.
pub(super) fn store_thumbnail(
    folder: &Path,
    of: &Path,
    thumbnail: &Image,
    recent: &[PathBuf],
) -> io::Result<()> {
    fs::create_dir_all(folder.join("thumbnails"))?;
    export::write_whole(&thumbnail_path(folder, of), |out| thumbnail.write_png(out))?;
    let wanted: Vec<_> = recent.iter().map(|path| thumbnail_path(folder, path)).collect();
    files_in(&folder.join("thumbnails"))
        .filter(|path| !wanted.contains(path))
        .try_for_each(fs::remove_file)
}
