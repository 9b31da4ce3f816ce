//! Encodes a looping GIF, one frame at a time.

use std::io::{self, Write};

use crate::save::Image;

/// NeuQuant looks at one pixel in this many to choose a frame's 256 colours.
const QUANTISER_STRIDE: i32 = 20;

/// A GIF that is being recorded. It is kept in memory, so a recording that is cancelled leaves
/// nothing on disk.
#[derive(Default)]
pub(crate) struct Animation {
    /// The encoder, which starts with the first frame, and that frame's size. Later frames are
    /// resized to it.
    encoder: Option<(gif::Encoder<Vec<u8>>, bevy::math::UVec2)>,
}

impl Animation {
    /// Frames are shrunk to this many pixels on their longer side, at most.
    pub(crate) const LONGEST_SIDE: u32 = 800;

    pub(crate) fn add(&mut self, image: &Image, seconds: f32) -> io::Result<()> {
        let (encoder, size) = match &mut self.encoder {
            Some(started) => started,
            None => {
                let size = image.size_within(Self::LONGEST_SIDE);
                let mut encoder = gif::Encoder::new(Vec::new(), size.x as u16, size.y as u16, &[])
                    .map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                self.encoder.insert((encoder, size))
            }
        };
        let pixels = image.resized(*size).pixels;
        let mut frame = gif::Frame::from_rgb_speed(
            size.x as u16,
            size.y as u16,
            pixels.as_flattened(),
            QUANTISER_STRIDE,
        );
        // Browsers slow down any frame that is shorter than two hundredths of a second.
        frame.delay = ((seconds * 100.0).round() as u16).max(2);
        encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub(crate) fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        let (encoder, _) = self.encoder.ok_or_else(|| io::Error::other("no frame was recorded"))?;
        out.write_all(&encoder.into_inner().map_err(io::Error::other)?)
    }
}
