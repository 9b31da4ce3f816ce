//! Reads a PNG or a JPEG, and turns its pixels into the materials of the nearest colours.

use std::collections::HashMap;
use std::io::Cursor;

use bevy::prelude::*;
use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Paint, SceneError};
use crate::sand::{MaterialId, Materials, blend};

const MAX_PIXELS: u64 = if crate::IN_BROWSER { 25_000_000 } else { 64_000_000 };

/// A decoded picture, turned the way that it is meant to be seen.
pub(crate) struct Picture {
    pub size: UVec2,
    pixels: DynamicImage,
}

impl Picture {
    /// Decodes the contents of a file. Errors call it `name`.
    pub(crate) fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, SceneError> {
        let pixels = decode(bytes).map_err(|why| SceneError::unreadable(name.as_ref(), why))?;
        Ok(Self { size: pixels.dimensions().into(), pixels })
    }

    /// The sRGB colour of a pixel, counted from the top left. `None` where it is mostly transparent.
    pub(crate) fn colour(&self, at: UVec2) -> Option<[u8; 3]> {
        if at.cmpge(self.size).any() {
            return None;
        }
        let [red, green, blue, alpha] = match &self.pixels {
            // A 16-bit channel counts by its high byte. `get_pixel` would round it instead, and a
            // scene would then get other materials from some pixels.
            DynamicImage::ImageRgba16(deep) => {
                deep.get_pixel(at.x, at.y).0.map(|channel| (channel >> 8) as u8)
            }
            pixels => pixels.get_pixel(at.x, at.y).0,
        };
        (alpha >= 128).then_some([red, green, blue])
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

        let mut palette = Palette::new(materials, allowed);
        let mut material_at = |at: IVec2| {
            let from_top = IVec2::new(at.x - corner.x, corner.y + size.y - 1 - at.y);
            // The pixel under the cell's centre, in whole numbers so that nothing is rounded.
            let pixel =
                (from_top.as_i64vec2() * 2 + 1) * self.size.as_i64vec2() / (size.as_i64vec2() * 2);
            self.colour(pixel.as_uvec2()).map_or(MaterialId::EMPTY, |it| palette.nearest(it))
        };
        let row =
            |y| (shown.min.x..shown.max.x).map(|x| Some(material_at(IVec2::new(x, y)))).collect();
        Paint::Map { at: shown.min, rows: (shown.min.y..shown.max.y).rev().map(row).collect() }
    }
}

fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    let (mut pixels, exif) = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => decode_png(bytes)?,
        Ok(ImageFormat::Jpeg) => decode_jpeg(bytes)?,
        _ => return Err("it is neither a PNG nor a JPEG".into()),
    };
    if let Some(orientation) = exif.and_then(|exif| Orientation::from_exif_chunk(&exif)) {
        pixels.apply_orientation(orientation);
    }
    Ok(pixels)
}

/// The pixels as they are stored, and the EXIF data if there is any.
type Decoded = (DynamicImage, Option<Vec<u8>>);

fn decode_png(bytes: &[u8]) -> Result<Decoded, String> {
    let damaged = |error| format!("the PNG is damaged: {error}");
    let reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions().into())?;
    let exif = decoder.exif_metadata().ok().flatten();
    let pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let has_16_bits = pixels.color().bytes_per_pixel() > pixels.color().channel_count();
    Ok((if has_16_bits { pixels.into_rgba16().into() } else { pixels }, exif))
}

/// `image` has the same decoder inside, but lets it fill the rest of a truncated file with grey.
fn decode_jpeg(bytes: &[u8]) -> Result<Decoded, String> {
    let damaged = |error| format!("the JPEG is damaged: {error}");
    // `check_size` limits the number of pixels, whatever the shape.
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // This makes an early end of the data an error. The decoder's strict mode does so too, but it
    // also refuses a whole picture that has stray bytes between its segments.
    decoder.set_incremental_mode(true);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = UVec2::new(width as u32, height as u32);
    check_size(size)?;
    let pixels = RgbImage::from_raw(size.x, size.y, decoder.decode().map_err(damaged)?);
    let pixels = pixels.ok_or("the JPEG's colours cannot be turned into RGB")?;
    Ok((pixels.into(), decoder.exif().cloned()))
}

/// Refuses a picture by the size that its header claims, before any memory is taken for its pixels.
fn check_size(size: UVec2) -> Result<(), String> {
    if (1..=MAX_PIXELS).contains(&size.as_u64vec2().element_product()) {
        return Ok(());
    }
    Err(format!("it has {} x {} pixels, and the limit is {MAX_PIXELS} in all", size.x, size.y))
}

/// Finds the material that looks most like a colour.
struct Palette {
    /// Several shades of each material, both as it is and as it shows on black.
    swatches: Vec<(MaterialId, [u8; 3])>,
    cache: HashMap<[u8; 3], MaterialId>,
}

impl Palette {
    fn new(materials: &Materials, allowed: impl Fn(MaterialId) -> bool) -> Self {
        let mut swatches = Vec::new();
        for (id, material) in materials.iter() {
            if id == MaterialId::EMPTY || !allowed(id) {
                continue;
            }
            for shade in (0..=u8::MAX).step_by(51) {
                let colour = material.colour(shade);
                swatches.push((id, colour));
                swatches.push((id, blend([0; 3], colour, material.opacity)));
            }
        }
        Self { swatches, cache: HashMap::new() }
    }

    fn nearest(&mut self, colour: [u8; 3]) -> MaterialId {
        *self.cache.entry(colour).or_insert_with(|| {
            let nearest = self.swatches.iter().min_by_key(|(_, it)| difference(*it, colour));
            nearest.map_or(MaterialId::EMPTY, |(id, _)| *id)
        })
    }
}

/// The squared distance between two colours, with weights that roughly follow the eye.
fn difference(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.into_iter()
        .zip(b)
        .zip([2, 4, 3])
        .map(|((a, b), weight)| weight * u32::from(a.abs_diff(b)).pow(2))
        .sum()
}
