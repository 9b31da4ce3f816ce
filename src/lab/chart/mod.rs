//! Draws charts of measures over one or two keys, as SVG or PNG.

mod axes;
mod heat_map;
mod lines;

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;

use bevy::math::UVec2;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::save::Image;
use crate::text::JAPANESE_FONT;
pub(crate) use axes::AxisScale;
pub(crate) use lines::MAX_LINES;

/// The width and the height of one chart, in the SVG's pixels. A PNG has twice as many each way.
const SIZE: UVec2 = UVec2::new(800, 520);
const FONT: &str = "sans-serif";
const JAPANESE: &str = "'M PLUS 1', sans-serif";

type DrawResult = Result<(), Box<dyn Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChartFormat {
    Svg,
    Png,
}

impl ChartFormat {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }
}

/// One measure over one or two keys.
pub(crate) struct Chart {
    pub title: String,
    pub measure: String,
    pub across: AxisScale,
    pub up: Option<AxisScale>,
    /// Whether each value of `up` has a line. Otherwise two keys make a heat map.
    pub has_lines: bool,
    /// The runs' results at each place on the two scales. A list is empty where the measure was
    /// undefined in every run: a line breaks there, and a heat map has no square.
    pub samples: Vec<([usize; 2], Vec<f64>)>,
}

impl Chart {
    /// Draws some charts, one below the other.
    pub(crate) fn write(
        charts: &[Self],
        format: ChartFormat,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        // The fonts are embedded, so that a machine with no fonts draws the same figure.
        #[cfg(not(target_arch = "wasm32"))]
        for (name, bytes) in [(FONT, epaint_default_fonts::UBUNTU_LIGHT), (JAPANESE, JAPANESE_FONT)]
        {
            plotters::style::register_font(name, FontStyle::Normal, bytes)
                .map_err(|_| io::Error::other("a built-in font is damaged"))?;
        }
        let failed = |error: Box<dyn Error>| io::Error::other(error.to_string());
        let page = SIZE * UVec2::new(1, charts.len() as u32);
        if format == ChartFormat::Svg {
            let mut svg = String::new();
            Self::draw_all(
                charts,
                &SVGBackend::with_string(&mut svg, page.into()).into_drawing_area(),
                1,
            )
            .map_err(failed)?;
            return out.write_all(svg.as_bytes());
        }
        // The picture is drawn large and then shrunk, which smooths its lines.
        let size = page * 4;
        let mut pixels = vec![[0; 3]; size.element_product() as usize];
        Self::draw_all(
            charts,
            &BitMapBackend::with_buffer(pixels.as_flattened_mut(), size.into()).into_drawing_area(),
            4,
        )
        .map_err(failed)?;
        Image { size, pixels }.resized(page * 2).write_png(out)
    }

    /// Chooses the one font for all of the chart's text, since `plotters` does not fall back from
    /// one font to another.
    fn font(&self) -> &'static str {
        let scales = [&self.across].into_iter().chain(&self.up);
        let on_scales = scales.flat_map(|scale| scale.labels.iter().chain([&scale.name]));
        let mut letters =
            on_scales.chain([&self.title, &self.measure]).flat_map(|text| text.chars());
        let kana_and_kanji = '\u{3000}'..='\u{ffef}';
        if letters.any(|letter| kana_and_kanji.contains(&letter)) { JAPANESE } else { FONT }
    }

    fn draw_all<B: DrawingBackend<ErrorType: 'static>>(
        charts: &[Self],
        page: &DrawingArea<B, Shift>,
        zoom: u32,
    ) -> DrawResult {
        page.fill(&WHITE)?;
        for (chart, part) in charts.iter().zip(page.split_evenly((charts.len(), 1))) {
            chart.draw(&part, zoom)?;
        }
        Ok(page.present()?)
    }

    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        page: &DrawingArea<B, Shift>,
        zoom: u32,
    ) -> DrawResult {
        let mapped = self.up.as_ref().filter(|_| !self.has_lines);
        let how_to_read = match mapped {
            None => "Large dots are means, and the shade is ±1 standard deviation",
            Some(_) => "Each square is the mean of its runs",
        };
        let body = page
            .margin(10 * zoom, 6 * zoom, 6 * zoom, 6 * zoom)
            .titled(&self.title, (self.font(), 22 * zoom))?
            .titled(how_to_read, (self.font(), 15 * zoom))?;
        match mapped {
            None => self.lines(&body, zoom),
            Some(up) => self.heat_map(&body, up, zoom),
        }
    }

    /// Values that the measure's scale must include.
    fn required_values(&self) -> impl Iterator<Item = f64> + Clone {
        let is_share = ["polarisation", "rotation"].contains(&self.measure.as_str());
        [0.0, 1.0].into_iter().filter(move |_| is_share)
    }
}

/// The mean of some values, or NaN if there are none.
fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation. It is taken as 0 for a single value, so that its band has no
/// width.
fn deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (squares / (values.len().max(2) - 1) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn japanese_names_are_drawn_with_their_own_glyphs_and_not_as_like_boxes() {
        let png = |title: &str| {
            let across = AxisScale { name: "x".into(), labels: vec!["a".into()], numbers: None };
            let samples = vec![([0, 0], vec![1.0])];
            let chart = Chart {
                title: title.into(),
                measure: "y".into(),
                has_lines: false,
                across,
                up: None,
                samples,
            };
            let mut bytes = Vec::new();
            Chart::write(&[chart], ChartFormat::Png, &mut bytes).unwrap();
            bytes
        };
        assert!(png("砂") != png("水"));
    }
}
