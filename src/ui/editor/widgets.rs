//! The widgets of the editor's forms, each with a label and a line of explanation.

use bevy_egui::egui::emath::Numeric;
use bevy_egui::egui::{ComboBox, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit, Ui};

use crate::scene::{EntryError, Part, SliderScale};
use crate::text::phrase;
use crate::ui::shell::setting_widgets::NumberField;
use crate::ui::shell::{Localise, Named, ShowFocus, icon, theme};

const LABEL_WIDTH: f32 = 92.0;
/// The width that is kept free beside a slider for its number.
const NUMBER_WIDTH: f32 = 66.0;

/// A label, its widget, and a line of explanation below them. `id` is that of the label's text.
pub(super) fn row(ui: &mut Ui, id: &str, widget: impl FnOnce(&mut Ui) -> Response) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let label = ui.label(ui.say(id.to_owned()));
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        ui.spacing_mut().slider_width =
            (ui.max_rect().width() - LABEL_WIDTH - NUMBER_WIDTH).max(20.0);
        widget(ui).labelled_by(label.id).named(id.to_owned());
    });
    help(ui, id);
}

fn help(ui: &mut Ui, id: &str) {
    ui.add_space(-3.0);
    ui.label(theme::hint(ui.say(format!("{id}-help"))));
}

/// A slider over the usual values, beside which any number within the limits can be typed.
pub(super) fn slider<T: Numeric>(ui: &mut Ui, id: &str, value: &mut T, scale: SliderScale) {
    let range = T::from_f64(*scale.slider.start())..=T::from_f64(*scale.slider.end());
    let field = NumberField::new::<T>(ui, scale.limits, 0);
    row(ui, id, |ui| {
        let response = ui.add(field.slider(value, range).logarithmic(scale.logarithmic));
        field.settle(ui, id, value);
        response
    });
}

pub(super) fn switch(ui: &mut Ui, id: &str, is_on: &mut bool) {
    ui.checkbox(is_on, ui.say(id.to_owned()));
    help(ui, id);
}

pub(super) fn text(ui: &mut Ui, id: &str, text: &mut String) {
    let field = TextEdit::singleline(text)
        .char_limit(200)
        .desired_width(ui.available_width() - LABEL_WIDTH - 16.0);
    row(ui, id, |ui| ui.add(field));
}

pub(super) fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    id: &str,
    value: &mut T,
    choices: &[(String, T)],
) {
    let chosen =
        choices.iter().find(|(_, choice)| choice == value).map_or("", |(name, _)| name.as_str());
    let combo = ComboBox::from_id_salt(id)
        .width(130.0)
        .height(420.0)
        .selected_text(chosen)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    row(ui, id, |ui| {
        let list = combo.show_ui(ui, |ui| {
            searchable(ui, choices, |ui, name, choice| {
                if ui.selectable_value(value, choice, name).clicked() {
                    ui.close();
                }
            });
        });
        list.response
    });
}

/// Shows each of some named things. A long list has a field above it, and shows only what matches that.
pub(super) fn searchable<T: Copy>(
    ui: &mut Ui,
    all: &[(String, T)],
    mut show: impl FnMut(&mut Ui, &str, T),
) {
    const SHORT: usize = 12;
    let id = ui.id().with("search");
    let pass = ui.ctx().cumulative_pass_nr();
    // A list that was not shown in the last pass has just opened, and starts with all its things.
    let kept = ui
        .data(|data| data.get_temp::<(u64, String)>(id))
        .filter(|(shown_in, _)| shown_in + 1 == pass);
    let has_just_opened = kept.is_none();
    let (_, mut wanted) = kept.unwrap_or_default();
    if all.len() > SHORT {
        let field = TextEdit::singleline(&mut wanted)
            .hint_text(ui.say("drawer-search"))
            .desired_width(150.0);
        let field = ui.add(field).named("drawer-search");
        // On a phone the keyboard would cover the list.
        if has_just_opened && !ui.input(|input| input.has_touch_screen()) {
            field.request_focus();
        }
    }
    let part = wanted.trim().to_lowercase();
    ui.data_mut(|data| data.insert_temp(id, (pass, wanted)));
    ScrollArea::vertical().max_height(340.0).show_with_focus(ui, |ui| {
        for (name, thing) in all.iter().filter(|(name, _)| name.to_lowercase().contains(&part)) {
            show(ui, name, *thing);
        }
    });
}

/// The field for an entry's name. A built-in name cannot change, so its translation is only shown.
pub(super) fn name(ui: &mut Ui, id: &str, name: &mut String) {
    let translated = ui.translate(name);
    if translated == *name || ui.ctx().text_edit_focused() {
        text(ui, id, name);
    } else {
        row(ui, id, |ui| ui.strong(translated));
    }
}

/// Says what is wrong with a part of the entry, if anything is.
pub(super) fn explain(ui: &mut Ui, error: Option<&EntryError>, part: Part) {
    if let Some(error) = error.filter(|error| error.part == part) {
        let cause = ui.say(error.cause.clone()).replace('`', "\"").replace('_', " ");
        let text = format!(
            "{} {}",
            icon::WARNING,
            ui.say(phrase("editor-not-in-force").with("reason", cause))
        );
        ui.label(RichText::new(text).color(theme::WARNING));
    }
}
