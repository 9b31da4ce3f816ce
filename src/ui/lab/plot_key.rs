//! The key under a plot, and the dashes by which its lines can be told apart without colour.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Color32, Label, Shape, Stroke, TextFormat, TextStyle, Ui, vec2};
use egui_plot::LineStyle;

const STYLES: [LineStyle; 4] = [
    LineStyle::Solid,
    LineStyle::Dashed { length: 4.0 },
    LineStyle::Dotted { spacing: 6.0 },
    LineStyle::Dashed { length: 10.0 },
];
/// The length of the piece of line in the key, which has room for two of the longest dashes.
const SAMPLE_LENGTH: f32 = 26.0;
// These two are as `egui_plot` draws its lines.
const THICKNESS: f32 = 1.5;
const GAP_FOR_DASH: f32 = 0.618;

pub(super) fn line_style(nth: usize) -> LineStyle {
    STYLES[nth % STYLES.len()]
}

/// Lists the lines of a plot, each as a piece of it and a text in its colour.
pub(super) fn show(ui: &mut Ui, lines: impl Iterator<Item = (String, Color32)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        for (nth, (text, colour)) in lines.enumerate() {
            let format = TextFormat::simple(TextStyle::Small.resolve(ui.style()), colour);
            let mut indented = LayoutJob::default();
            indented.append(&text, SAMPLE_LENGTH + 6.0, format);
            // An entry is never broken across two rows.
            let start = ui.add(Label::new(indented).extend()).rect.left_center();
            let ends = [start, start + vec2(SAMPLE_LENGTH, 0.0)];
            let stroke = Stroke::new(THICKNESS, colour);
            ui.painter().extend(match line_style(nth) {
                LineStyle::Solid => vec![Shape::line_segment(ends, stroke)],
                LineStyle::Dotted { spacing } => {
                    Shape::dotted_line(&ends, colour, spacing, THICKNESS)
                }
                LineStyle::Dashed { length } => {
                    Shape::dashed_line(&ends, stroke, length, GAP_FOR_DASH * length)
                }
            });
        }
    });
    // This keeps the key nearer to its own plot than to what follows.
    ui.add_space(ui.spacing().item_spacing.y);
}
