//! Colours, fonts and spacing.

use bevy_egui::egui::{self, Color32, FontId, Frame, Margin, RichText, TextStyle, vec2};

use crate::IN_BROWSER;
use crate::save::Image;
use crate::text::JAPANESE_FONT;

pub(crate) const ACCENT: Color32 = Color32::from_rgb(86, 204, 226);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 190, 90);
pub(crate) const DANGER: Color32 = Color32::from_rgb(255, 120, 110);
pub(crate) const SUCCESS: Color32 = Color32::from_rgb(116, 226, 136);
const PANEL: Color32 = Color32::from_rgb(22, 27, 36);
const TEXT: Color32 = Color32::from_rgb(218, 225, 234);
const QUIET_TEXT: Color32 = Color32::from_rgb(146, 158, 175);

const SMALL: FontId = FontId::proportional(11.5);
pub(crate) const BODY: FontId = FontId::proportional(13.5);

/// The colours of the steering rules, by the names under which they report their forces. The three main
/// ones differ in blue and in lightness, so they need no eye for red and green.
const RULE_COLOURS: [(&str, Color32); 11] = [
    ("Anode", Color32::from_rgb(255, 100, 225)),
    ("Separation", Color32::from_rgb(255, 112, 112)),
    ("Alignment", Color32::from_rgb(255, 214, 92)),
    ("Cohesion", Color32::from_rgb(120, 195, 255)),
    ("Cursor", Color32::from_rgb(214, 150, 255)),
    ("Avoidance", Color32::from_rgb(236, 240, 246)),
    ("Fear", Color32::from_rgb(255, 150, 70)),
    ("Chase", Color32::from_rgb(255, 120, 200)),
    ("Food", Color32::from_rgb(210, 180, 140)),
    ("Heat", Color32::from_rgb(150, 140, 255)),
    ("Current", Color32::from_rgb(0, 196, 190)),
];

/// The colour of a rule that has one of its own.
pub(crate) fn rule_colour(name: &str) -> Option<Color32> {
    RULE_COLOURS.iter().find(|(known, _)| *known == name).map(|&(_, colour)| colour)
}

/// egui's fonts without Noto Emoji and the monospaced Hack, which would add 400 kB to the page's download.
/// The digits of the text's font are equally wide, so changing figures do not jitter.
fn fewer_fonts() -> egui::FontDefinitions {
    use egui::FontFamily::{Monospace, Proportional};
    use epaint_default_fonts::{EMOJI_ICON, UBUNTU_LIGHT};
    let mut fonts = egui::FontDefinitions::empty();
    for (name, bytes) in [("text", UBUNTU_LIGHT), ("signs", EMOJI_ICON)] {
        fonts.font_data.insert(name.into(), egui::FontData::from_static(bytes).into());
    }
    for family in [Proportional, Monospace] {
        fonts.families.insert(family, ["text", "signs"].map(Into::into).into());
    }
    fonts
}

pub(crate) fn fonts() -> egui::FontDefinitions {
    let mut fonts = if IN_BROWSER { fewer_fonts() } else { egui::FontDefinitions::default() };
    super::icon::add_to_fonts(&mut fonts);
    fonts.font_data.insert("M PLUS 1".into(), egui::FontData::from_static(JAPANESE_FONT).into());
    for family in fonts.families.values_mut() {
        family.push("M PLUS 1".into());
    }
    fonts
}

/// Sets the size of the widgets. A finger needs a larger target than a mouse.
pub(super) fn size_widgets(context: &egui::Context, is_for_fingers: bool) {
    context.all_styles_mut(|style| {
        let spacing = &mut style.spacing;
        spacing.interact_size.y = if is_for_fingers { 34.0 } else { 22.0 };
        spacing.button_padding = if is_for_fingers { vec2(10.0, 8.0) } else { vec2(7.0, 3.0) };
        spacing.item_spacing = vec2(6.0, 3.0);
    });
}

pub(super) fn install(context: &egui::Context) {
    // egui's zoom keys are off, because the View menu sets the scale and stores it.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    // A press counts as a click however long it is held.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    // Any press elsewhere takes the focus from a text field, also one that starts a drag. Otherwise
    // shortcuts would go on typing into the field.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    context.set_fonts(fonts());
    size_widgets(context, false);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Small, SMALL);
        style.text_styles.insert(TextStyle::Body, BODY);
        style.text_styles.insert(TextStyle::Button, BODY);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.widgets.inactive.bg_stroke = egui::Stroke::new(1.0, Color32::from_rgb(58, 68, 86));
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.weak_text_color = Some(QUIET_TEXT);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = Color32::from_rgb(24, 104, 128);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(42, 50, 64);
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        for (widget, fill) in [
            (&mut visuals.widgets.inactive, [42, 51, 66]),
            (&mut visuals.widgets.hovered, [58, 70, 90]),
        ] {
            widget.bg_fill = rgb(fill);
            widget.weak_bg_fill = rgb(fill);
        }
    });
}

pub(crate) fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(crate) fn colour_image(image: &Image) -> egui::ColorImage {
    egui::ColorImage::from_rgb(image.size.as_usizevec2().to_array(), image.pixels.as_flattened())
}

pub(crate) fn panel_frame() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 7))
}

/// Styles a short explanation as small, dim text.
pub(crate) fn hint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Puts the common glyphs into egui's atlas early. A new glyph reaches the GPU a frame late, so a
/// changing number would flicker.
pub(super) fn prepare_glyphs(context: &egui::Context) {
    // egui rasterises a glyph anew for each subpixel offset, and the repeats hit all of those.
    let text: String = ('!'..='~').flat_map(|glyph| [[glyph, glyph, 'i']; 8]).flatten().collect();
    for font in [SMALL, BODY] {
        context.fonts_mut(|fonts| fonts.layout_no_wrap(text.clone(), font, TEXT));
    }
}

/// A measured value: a count in groups of digits, another number with two decimals, or a dash if it
/// is undefined.
pub(crate) fn figure(value: f64) -> String {
    if value.is_nan() {
        "–".into()
    } else if value.fract() == 0.0 {
        format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(value.abs() as u64))
    } else {
        format!("{value:.2}")
    }
}

/// A value with three digits and a unit, which gets the prefix that suits it.
pub(crate) fn quantity(value: f64, unit: &str) -> String {
    let prefixes = [(1e6, "M"), (1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "µ")];
    let Some((size, prefix)) = prefixes.into_iter().find(|(size, _)| value.abs() >= 0.9995 * size)
    else {
        return format!("0 {unit}");
    };
    let number = value / size;
    let decimals = usize::from(number.abs() < 9.995) + usize::from(number.abs() < 99.95);
    format!("{number:.decimals$} {prefix}{unit}")
}
