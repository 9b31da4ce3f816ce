//! An RGB image in memory, which can be resized, written as a PNG and read back.

use std::io::{self, Write};

use bevy::math::{UVec2, UVec3};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::scene::{Picture, SceneError};

/// An image of sRGB pixels, with the top row first. It has at least one pixel.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    /// Reads the contents of a PNG or JPEG file. Transparent pixels become black.
    pub(crate) fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, SceneError> {
        let picture = Picture::from_bytes(name, bytes)?;
        Ok(Self::from_fn(picture.size, |at| picture.colour(at).unwrap_or_default()))
    }

    fn from_fn(size: UVec2, colour: impl Fn(UVec2) -> [u8; 3]) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, pixels: places.map(colour).collect() }
    }

    /// The contents of a PNG file.
    pub(crate) fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive)
            .write_image(
                self.pixels.as_flattened(),
                self.size.x,
                self.size.y,
                ExtendedColorType::Rgb8,
            )
            .map_err(io::Error::other)?;
        Ok(bytes)
    }

    pub(crate) fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        // It is encoded in memory first, because the encoder hides what kind of error a writer had.
        out.write_all(&self.to_png()?)
    }

    /// Its size, shrunk in proportion if a side is longer than this.
    pub(crate) fn size_within(&self, longest: u32) -> UVec2 {
        (self.size * longest.min(self.size.max_element()) / self.size.max_element()).max(UVec2::ONE)
    }

    /// The image at another size. Each new pixel is the mean of the old ones that it covers.
    pub(crate) fn resized(&self, size: UVec2) -> Self {
        let mean = |at: UVec2| {
            let low = at * self.size / size;
            let high = ((at + 1) * self.size / size).max(low + 1);
            let covered = (low.y..high.y).flat_map(|y| {
                &self.pixels[(y * self.size.x) as usize..][low.x as usize..high.x as usize]
            });
            let sum: UVec3 = covered.map(|pixel| UVec3::from(pixel.map(u32::from))).sum();
            (sum / (high - low).element_product()).as_u8vec3().to_array()
        };
        Self::from_fn(size, mean)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_png_reads_back_as_the_image_that_was_written() {
        let image = Image::from_fn(UVec2::new(3, 2), |at| [at.x as u8, at.y as u8, 200]);
        assert_eq!(Image::from_bytes("image", &image.to_png().unwrap()), Ok(image));
    }
}
