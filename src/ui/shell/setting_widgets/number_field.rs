//! The number beside a slider. What is typed there is taken exactly, or refused with its limits.
//!
//! By default, egui silently rounds a typed number and clamps it to the slider's range. But a
//! slider spans only the usual values, and a scene file may give others.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use bevy_egui::egui::emath::Numeric;
use bevy_egui::egui::{RichText, Slider, SliderClamping, Ui};

use crate::text::phrase;
use crate::ui::shell::{Localise, theme};

/// A number whose text would be longer is shown to four significant digits.
const MOST_CHARACTERS: usize = 8;

/// The state of one number field during one pass. Make it before its widget is drawn, and call
/// [`Self::settle`] afterwards.
pub(crate) struct NumberField {
    limits: RangeInclusive<f64>,
    is_whole: bool,
    least_decimals: usize,
    /// The word for infinity in the player's language.
    unlimited: String,
    typed: RefCell<Option<String>>,
}

impl NumberField {
    pub(crate) fn new<T: Numeric>(
        ui: &Ui,
        limits: RangeInclusive<f64>,
        least_decimals: usize,
    ) -> Self {
        let unlimited = ui.say("panel-any");
        Self { limits, is_whole: T::INTEGRAL, least_decimals, unlimited, typed: RefCell::default() }
    }

    /// A slider whose number is this field.
    pub(crate) fn slider<'a, T: Numeric>(
        &'a self,
        value: &'a mut T,
        range: RangeInclusive<T>,
    ) -> Slider<'a> {
        Slider::new(value, range)
            .clamping(SliderClamping::Edits)
            .update_while_editing(false)
            .custom_formatter(|number, _| self.text_of(number))
            .custom_parser(|text| self.intercept(text))
    }

    /// The parser to give to the widget. It keeps the typed text for [`Self::settle`], and returns
    /// `None`, so that the widget leaves the value alone.
    pub(crate) fn intercept(&self, text: &str) -> Option<f64> {
        self.typed.replace(Some(text.trim().into()));
        None
    }

    /// Sets `value` to the typed number. If that is invalid, it shows the limits until the value
    /// next changes. `name` tells this field from the others in the same `Ui`.
    pub(crate) fn settle<T: Numeric>(&self, ui: &mut Ui, name: &str, value: &mut T) {
        let refused_at = ui.id().with(("refused at", name));
        // A click into the field and out again hands back the rounded text, and means no change.
        if let Some(text) = self.typed.take().filter(|text| *text != self.text_of(value.to_f64())) {
            let number = self.number_in(&text);
            ui.data_mut(|data| match number {
                Some(_) => data.remove::<f64>(refused_at),
                None => *data.get_temp_mut_or_default(refused_at) = value.to_f64(),
            });
            *value = number.map_or(*value, T::from_f64);
        }
        if ui.data(|data| data.get_temp(refused_at)) != Some(value.to_f64()) {
            return ui.data_mut(|data| data.remove::<f64>(refused_at));
        }
        let advice = phrase(if self.is_whole { "panel-type-whole" } else { "panel-type-number" })
            .with("least", *self.limits.start() as f32)
            .with("most", *self.limits.end() as f32);
        ui.end_row();
        ui.label(RichText::new(ui.say(advice)).color(theme::WARNING));
    }

    pub(crate) fn text_of(&self, number: f64) -> String {
        if self.is_whole {
            return theme::grouped(number as u64);
        }
        if number.is_infinite() {
            return self.unlimited.clone();
        }
        let padded = format!("{number:.*}", self.least_decimals);
        let exact = (number as f32).to_string();
        if padded.parse() == Ok(number as f32) {
            padded
        } else if exact.len() <= MOST_CHARACTERS {
            exact
        } else {
            format!("{number:.3e}").parse::<f32>().map_or(exact, |short| short.to_string())
        }
    }

    fn number_in(&self, text: &str) -> Option<f64> {
        let plain = if self.is_whole {
            text.replace([',', ' '], "")
        } else if could_group_thousands(text) {
            return None;
        } else {
            text.replace(',', ".").replace(&self.unlimited, "inf")
        };
        let number: f64 = plain.parse().ok()?;
        let fits = self.limits.contains(&number) && (!self.is_whole || number.fract() == 0.0);
        fits.then_some(number)
    }
}

/// Whether a comma could separate thousands. Such a text is ambiguous: `1,600` means 1600 in some
/// countries, and 1.6 in others.
fn could_group_thousands(text: &str) -> bool {
    text.split_once(',').is_some_and(|(before, after)| {
        (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
    })
}
