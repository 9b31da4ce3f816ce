//! Draws charts of measures over one or two keys, as SVG or PNG.

mod axes;
mod band;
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
pub(crate) use band::Band;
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
    /// Without one, the chart has no heading at all, and is left to a caption.
    pub title: String,
    /// The label of the measure's scale.
    pub measure: String,
    /// The least and the greatest value that the measure can have.
    pub range: [f64; 2],
    pub across: AxisScale,
    /// A second key. Each of its values has a line, or a row of squares.
    pub up: Option<AxisScale>,
    pub marks: Marks,
    pub style: Style,
    /// The runs' results at each place on the two scales. A list is empty where the measure was
    /// undefined in every run: a line breaks there, and a heat map has no square.
    pub samples: Vec<([usize; 2], Vec<f64>)>,
}

/// How the samples are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    /// A dot for each mean, with a line through them and a band.
    Means,
    /// The line and the band alone, for places that are too many for dots.
    Curve,
    /// The dots alone.
    Dots,
    /// A heat map.
    Squares,
    /// A heat map of a plane, whose two scales are drawn alike.
    Plane,
}

/// What the user has chosen for a chart of lines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub band: Band,
    pub log_x: bool,
    pub log_y: bool,
}

impl Chart {
    /// A chart without a title or samples.
    pub(crate) fn new(across: AxisScale, measure: &str) -> Self {
        Self {
            title: String::new(),
            measure: measure.into(),
            range: [f64::NEG_INFINITY, f64::INFINITY],
            across,
            up: None,
            marks: Marks::Means,
            style: Style::default(),
            samples: Vec::new(),
        }
    }

    /// A line through some points.
    pub(crate) fn of_curve(
        across: &str,
        measure: &str,
        points: impl Iterator<Item = (f64, f64)>,
    ) -> Self {
        let (xs, ys): (Vec<_>, Vec<_>) = points.unzip();
        Self {
            marks: Marks::Curve,
            samples: ys.into_iter().enumerate().map(|(nth, y)| ([nth, 0], vec![y])).collect(),
            ..Self::new(AxisScale::of_numbers(across, xs.into_iter()), measure)
        }
    }

    /// Draws some charts, one below the other or, if there are more than three, in two columns.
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
        let page = SIZE * layout(charts.len());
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
        let [columns, rows] = layout(charts.len()).as_usizevec2().to_array();
        for (chart, part) in charts.iter().zip(page.split_evenly((rows, columns))) {
            chart.draw(&part, zoom)?;
        }
        Ok(page.present()?)
    }

    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        page: &DrawingArea<B, Shift>,
        zoom: u32,
    ) -> DrawResult {
        let mut body = page.margin(10 * zoom, 6 * zoom, 6 * zoom, 6 * zoom);
        if !self.title.is_empty() {
            body = body.titled(&self.title, (self.font(), 22 * zoom))?;
            if let Some(note) = self.how_to_read() {
                body = body.titled(&note, (self.font(), 15 * zoom))?;
            }
        }
        match &self.up {
            Some(up) if matches!(self.marks, Marks::Squares | Marks::Plane) => {
                self.heat_map(&body, up, zoom)
            }
            _ => self.lines(&body, zoom),
        }
    }

    /// The line under the title. There is none if each place has just one value.
    fn how_to_read(&self) -> Option<String> {
        let shade = self.style.band.description().map(|band| format!(", and the shade is {band}"));
        let shade = shade.unwrap_or_default();
        let note = match self.marks {
            Marks::Means => format!("Large dots are means{shade}"),
            Marks::Curve => format!("Lines are means{shade}"),
            Marks::Squares => "Each square is the mean of its runs".into(),
            Marks::Dots | Marks::Plane => return None,
        };
        self.samples.iter().any(|(_, runs)| runs.len() > 1).then_some(note)
    }

    /// Values that the measure's scale must include.
    fn required_values(&self) -> impl Iterator<Item = f64> + Clone {
        let is_share = self.range == [0.0, 1.0] && !self.style.log_y;
        self.range.into_iter().filter(move |_| is_share)
    }
}

/// The columns and the rows of a page of charts.
fn layout(charts: usize) -> UVec2 {
    let columns = if charts > 3 { 2 } else { 1 };
    UVec2::new(columns, (charts as u32).div_ceil(columns))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn japanese_names_are_drawn_with_their_own_glyphs_and_not_as_like_boxes() {
        let png = |title: &str| {
            let line = Chart::of_curve("x", "y", [(0.0, 1.0)].into_iter());
            let chart = Chart { title: title.into(), ..line };
            let mut bytes = Vec::new();
            Chart::write(&[chart], ChartFormat::Png, &mut bytes).unwrap();
            bytes
        };
        assert!(png("砂") != png("水"));
    }
}
