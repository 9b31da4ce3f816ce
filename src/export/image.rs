//! Pixels, and a PNG of them.

use std::io::{self, Write};

use bevy::math::{UVec2, UVec3};

/// sRGB pixels, top row first. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub(crate) fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        // In memory first, because the encoder hides what kind of error a writer had.
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        out.write_all(&bytes)
    }

    /// Its size, shrunk in proportion if a side is longer than this.
    pub(crate) fn size_within(&self, longest: u32) -> UVec2 {
        (self.size * longest.min(self.size.max_element()) / self.size.max_element()).max(UVec2::ONE)
    }

    /// Each new pixel is the mean of the old ones that it covers.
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
        Self {
            size,
            pixels: (0..size.y)
                .flat_map(|y| (0..size.x).map(move |x| mean(UVec2::new(x, y))))
                .collect(),
        }
    }
}
