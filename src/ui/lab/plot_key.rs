//! The key under a plot, and the dashes by which its lines can be told apart without colour.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Color32, Label, Pos2, Shape, Stroke, TextFormat, TextStyle, TextWrapMode, Ui, vec2,
};
use egui_plot::LineStyle;

const STYLES: [LineStyle; 5] = [
    LineStyle::Solid,
    LineStyle::Dashed { length: 4.0 },
    LineStyle::Dotted { spacing: 6.0 },
    LineStyle::Dashed { length: 10.0 },
    LineStyle::Dotted { spacing: 12.0 },
];
/// The length of the piece of line in the key, which has room for two of the longest dashes.
const SAMPLE_LENGTH: f32 = 26.0;
// These two are as `egui_plot` draws its lines.
const THICKNESS: f32 = 1.5;
const GAP_FOR_DASH: f32 = 0.618;

pub(super) fn line_style(nth: usize) -> LineStyle {
    STYLES[nth % STYLES.len()]
}

/// Lists the lines of a plot side by side, each as a piece of it and a text in its colour.
pub(super) fn show(ui: &mut Ui, lines: impl Iterator<Item = (String, Color32)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        for (nth, (text, colour)) in lines.enumerate() {
            // An entry is never broken across two rows.
            entry(ui, &text, colour, line_style(nth), TextWrapMode::Extend);
        }
    });
    // This keeps the key nearer to its own plot than to what follows.
    ui.add_space(ui.spacing().item_spacing.y);
}

/// One line's entry in a key. If its text wraps, it must be on a row of its own.
pub(super) fn entry(
    ui: &mut Ui,
    text: &str,
    colour: Color32,
    style: LineStyle,
    wrap: TextWrapMode,
) {
    let font = TextStyle::Small.resolve(ui.style());
    let row_height = ui.fonts_mut(|fonts| fonts.row_height(&font));
    let mut indented = LayoutJob::default();
    indented.append(text, SAMPLE_LENGTH + 6.0, TextFormat::simple(font, colour));
    let start = ui.add(Label::new(indented).wrap_mode(wrap)).rect.left_top();
    paint_sample(ui, start + vec2(0.0, row_height / 2.0), colour, style);
}

/// Shows a piece of a line by itself, to stand before a label of the caller's.
pub(super) fn sample(ui: &mut Ui, colour: Color32, style: LineStyle) {
    let (_, rect) = ui.allocate_space(vec2(SAMPLE_LENGTH, THICKNESS));
    paint_sample(ui, rect.left_center(), colour, style);
}

fn paint_sample(ui: &Ui, start: Pos2, colour: Color32, style: LineStyle) {
    let ends = [start, start + vec2(SAMPLE_LENGTH, 0.0)];
    let stroke = Stroke::new(THICKNESS, colour);
    ui.painter().extend(match style {
        LineStyle::Solid => vec![Shape::line_segment(ends, stroke)],
        LineStyle::Dotted { spacing } => Shape::dotted_line(&ends, colour, spacing, THICKNESS),
        LineStyle::Dashed { length } => {
            Shape::dashed_line(&ends, stroke, length, GAP_FOR_DASH * length)
        }
    });
}
