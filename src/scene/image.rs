//! Turns a PNG or a JPEG into materials, by nearest colour.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use bevy::prelude::*;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Paint, SceneError, text};
use crate::sand::{MaterialId, Materials, blend};

const MOST_PIXELS: usize = 64_000_000;

/// 8-bit sRGB pixels with one to four channels, top row first.
pub(crate) struct Picture {
    /// As it is meant to be seen.
    pub size: UVec2,
    /// How the stored pixels lie: the EXIF orientation, from 1 to 8.
    orientation: u32,
    channels: usize,
    bytes: Vec<u8>,
}

impl Picture {
    pub(crate) fn open(path: &Path) -> Result<Self, SceneError> {
        let bytes = text::read_bytes(path, text::MAX_MEGABYTES)?;
        let decoded = match bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => Self::from_png(&bytes),
            [0xff, 0xd8, ..] => Self::from_jpeg(&bytes),
            _ => Err("it is neither a PNG nor a JPEG".into()),
        };
        decoded.map_err(|why| SceneError::unreadable(path, why))
    }

    fn from_png(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("the PNG is damaged: {error}");
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        check_size(reader.info().width as usize, reader.info().height as usize)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        Ok(Self {
            orientation: 1,
            size: UVec2::new(frame.width, frame.height),
            channels: frame.color_type.samples(),
            bytes,
        })
    }

    fn from_jpeg(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("the JPEG is damaged: {error}");
        let options = DecoderOptions::default()
            .jpeg_set_out_colorspace(ColorSpace::RGB)
            .set_strict_mode(true);
        let mut decoder = JpegDecoder::new_with_options(
            Cursor::new(bytes),
            options.set_max_width(65_535).set_max_height(65_535),
        );
        decoder.decode_headers().map_err(damaged)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        check_size(width, height)?;
        let bytes = decoder.decode().map_err(damaged)?;
        let tags = decoder.exif().and_then(|raw| exif::Reader::new().read_raw(raw.clone()).ok());
        let orientation = tags.and_then(|tags| {
            tags.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
        });
        let (orientation, stored) = (
            orientation.filter(|tag| (1..=8).contains(tag)).unwrap_or(1),
            UVec2::new(width as u32, height as u32),
        );
        Ok(Self {
            orientation,
            size: if orientation > 4 { stored.yx() } else { stored },
            channels: bytes.len() / (width * height),
            bytes,
        })
    }

    /// `None` where it is more transparent than not.
    pub(crate) fn colour(&self, at: UVec2) -> Option<[u8; 3]> {
        let (at, stored) =
            if self.orientation > 4 { (at.yx(), self.size.yx()) } else { (at, self.size) };
        let flips = BVec2::new(
            matches!(self.orientation, 2 | 3 | 7 | 8),
            matches!(self.orientation, 3 | 4 | 6 | 7),
        );
        let at = UVec2::select(flips, stored - 1 - at, at);
        let start = (at.y as usize * stored.x as usize + at.x as usize) * self.channels;
        match *self.bytes.get(start..start + self.channels)? {
            [grey] | [grey, 128..=255] => Some([grey; 3]),
            [red, green, blue] | [red, green, blue, 128..=255] => Some([red, green, blue]),
            _ => None,
        }
    }

    /// The picture as large as fits in an area of a world, in its middle.
    pub(crate) fn to_paint(
        &self,
        area: IRect,
        world: IVec2,
        materials: &Materials,
        allowed: impl Fn(MaterialId) -> bool,
    ) -> Paint {
        let scale = (area.size().as_dvec2() / self.size.as_dvec2()).min_element();
        let size =
            (self.size.as_dvec2() * scale).round().as_ivec2().max(IVec2::ONE).min(area.size());
        let corner = area.min + (area.size() - size) / 2;
        let shown = IRect::from_corners(corner, corner + size)
            .intersect(IRect::from_corners(IVec2::ZERO, world));

        // Each material as it is, and as a picture on black shows it.
        let candidates =
            materials.iter().filter(|(id, _)| *id != MaterialId::EMPTY && allowed(*id));
        let swatches: Vec<_> = candidates
            .flat_map(|(id, material)| {
                (0..=u8::MAX)
                    .step_by(51)
                    .map(move |shade| (id, material.colour(shade), material.opacity))
            })
            .flat_map(|(id, colour, opacity)| [(id, colour), (id, blend([0; 3], colour, opacity))])
            .collect();
        let mut known = HashMap::new();
        let mut material_at = |at: IVec2| {
            let from_top = IVec2::new(at.x - corner.x, corner.y + size.y - 1 - at.y);
            let colour = self.colour(
                ((from_top.as_i64vec2() * 2 + 1) * self.size.as_i64vec2()
                    / (size.as_i64vec2() * 2))
                    .as_uvec2(),
            )?;
            let nearest = || {
                swatches
                    .iter()
                    .min_by_key(|(_, swatch)| difference(*swatch, colour))
                    .map(|(id, _)| *id)
            };
            *known.entry(colour).or_insert_with(nearest)
        };
        let mut row = |y| {
            (shown.min.x..shown.max.x)
                .map(|x| Some(material_at(IVec2::new(x, y)).unwrap_or_default()))
                .collect()
        };
        Paint::Map { at: shown.min, rows: (shown.min.y..shown.max.y).rev().map(&mut row).collect() }
    }
}

fn check_size(width: usize, height: usize) -> Result<(), String> {
    let fits = (1..=MOST_PIXELS).contains(&width.saturating_mul(height));
    fits.then_some(()).ok_or_else(|| {
        format!("it has {width} x {height} pixels, and the limit is {MOST_PIXELS} in all")
    })
}

/// Squared, with the weights that roughly follow the eye.
fn difference(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.into_iter()
        .zip(b)
        .zip([2, 4, 3])
        .map(|((a, b), weight)| weight * u32::from(a.abs_diff(b)).pow(2))
        .sum()
}
