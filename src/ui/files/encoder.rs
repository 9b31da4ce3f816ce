//! Turns captures of the window into a PNG or a GIF. It runs in background jobs.

use std::io::{self, Write};

use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use crate::save;
use crate::view::Animation;

pub(super) enum Encoder {
    Png(Option<save::Image>),
    Gif(Box<Animation>),
    Failed(io::Error),
}

impl Encoder {
    /// Adds an area of a captured window as a frame. A GIF shows that frame for `seconds`.
    pub(super) fn add(&mut self, window: &Image, area: URect, seconds: f32) {
        let Some(image) = crop(window, area) else { return };
        match self {
            Self::Png(still) => *still = Some(image),
            Self::Gif(animation) => {
                if let Err(error) = animation.add(&image, seconds) {
                    *self = Self::Failed(error);
                }
            }
            Self::Failed(_) => {}
        }
    }

    /// Writes what has been added, and leaves the encoder empty.
    pub(super) fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match std::mem::replace(self, Self::Png(None)) {
            Self::Png(Some(image)) => image.write_png(out),
            Self::Png(None) => Err(io::Error::other("no frame was captured")),
            Self::Gif(animation) => animation.finish(out),
            Self::Failed(error) => Err(error),
        }
    }
}

fn crop(window: &Image, area: URect) -> Option<save::Image> {
    let area = area.intersect(URect::from_corners(UVec2::ZERO, window.size()));
    if area.is_empty() {
        return None;
    }
    let order = match window.texture_descriptor.format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => [0, 1, 2],
        TextureFormat::Bgra8Unorm => [2, 1, 0],
        _ => return None,
    };
    let (pixels, _) = window.data.as_ref()?.as_chunks::<4>();
    let pixels = pixels
        .chunks(window.width() as usize)
        .skip(area.min.y as usize)
        .take(area.height() as usize)
        .flat_map(|row| &row[area.min.x as usize..area.max.x as usize])
        .map(|pixel| order.map(|channel| pixel[channel]));
    Some(save::Image { size: area.size(), pixels: pixels.collect() })
}
