//! Draws the rows of a form from the declarations of its keys, with a widget for each kind of
//! value.

use std::ops::RangeInclusive;

use bevy::math::Vec2;
use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{Button, DragValue, PopupCloseBehavior, Ui};

use super::widgets::{choice, row, searchable, slider, switch, text};
use crate::algorithms::rotation;
use crate::sand::{Heat, MaterialId, MaterialSet, Materials};
use crate::scene::SliderScale;
use crate::scene::keys::{Field, FormGroup, Key, Keyed, MAX_COLOURS, OptionalNumber};
use crate::text::{Language, abridged};
use crate::ui::shell::setting_widgets::NumberField;
use crate::ui::shell::{Localise, Named, icon};

/// The rows of all the keys that are declared for a group of the form.
pub(super) fn group<T: Keyed>(ui: &mut Ui, group: FormGroup, entry: &mut T, all: &Materials) {
    for key in T::KEYS.iter().filter(|key| key.form_group == Some(group)) {
        one(ui, key, entry, all);
    }
}

/// The row of one key, unless the entry's other keys leave it nothing to do.
pub(super) fn one<T: Keyed>(ui: &mut Ui, key: &Key<T>, entry: &mut T, all: &Materials) {
    if key.is_shown(entry, all)
        && let Some(field) = key.field(entry)
    {
        widget(ui, &key.label(), field, all);
    }
}

fn widget(ui: &mut Ui, id: &str, field: Field, all: &Materials) {
    match field {
        Field::Number(value, scale) => slider(ui, id, value, scale),
        Field::Count(value, scale) => slider(ui, id, value, scale),
        Field::SmallCount(value, scale) => slider(ui, id, value, scale),
        Field::Optional { value, limits, usual } => optional_number(ui, id, value, limits, usual),
        Field::Temperature(value, scale) => temperature(ui, id, value, scale),
        Field::Flag(value) => switch(ui, id, value),
        Field::Choice(value) => {
            let names = value.names().into_iter().map(|name| ui.say(format!("choice-{name}")));
            let choices: Vec<_> = names.zip(0..).collect();
            let mut chosen = value.chosen();
            choice(ui, id, &mut chosen, &choices);
            value.choose(chosen);
        }
        Field::Text(value) | Field::ShortText(value) => text(ui, id, value),
        Field::Palette(value) => palette(ui, id, value),
        Field::FishColours(value) => {
            for (id, colour) in ["editor-back", "editor-belly", "editor-fins"].iter().zip(value) {
                row(ui, id, |ui| ui.color_edit_button_srgb(colour));
            }
        }
        Field::Direction(value) => direction(ui, id, value),
        Field::Material(value) => {
            let choices = by_name(all.iter().map(|(id, _)| id), all, ui.language());
            choice(ui, id, value, &choices);
        }
        Field::OptionalMaterial(value) => {
            let materials = by_name(all.iter().map(|(id, _)| id), all, ui.language());
            let materials = materials.into_iter().map(|(name, id)| (name, Some(id)));
            let choices: Vec<_> = [("–".into(), None)].into_iter().chain(materials).collect();
            choice(ui, id, value, &choices);
        }
        Field::MaterialSet(value) => material_set(ui, id, value, all),
        Field::Growth(Some(growth)) => group(ui, FormGroup::Main, growth, all),
        Field::Rule(rule) => group(ui, FormGroup::Main, rule, all),
        // Only a scene file can make a material a plant, or choose its symbol and its tags.
        Field::Growth(None) | Field::Symbol(_) | Field::Tags(_) => {}
    }
}

fn optional_number(
    ui: &mut Ui,
    id: &str,
    value: &mut dyn OptionalNumber,
    limits: RangeInclusive<f64>,
    usual: f32,
) {
    row(ui, id, |ui| {
        let mut is_set = value.get().is_some();
        let mut number = value.get().unwrap_or(usual);
        let switch = ui.checkbox(&mut is_set, "");
        if is_set {
            let field = NumberField::new::<f32>(ui, limits.clone(), 0);
            let widget = DragValue::new(&mut number)
                .range(limits)
                .suffix(value.unit())
                .update_while_editing(false)
                .custom_formatter(|number, _| field.text_of(number))
                .custom_parser(|text| field.intercept(text));
            ui.add(widget).named(id.to_owned());
            field.settle(ui, id, &mut number);
        }
        value.set(is_set.then_some(number));
        switch
    });
}

fn temperature(ui: &mut Ui, id: &str, heat: &mut Option<Heat>, scale: SliderScale) {
    let before = heat.unwrap_or_default().celsius();
    let mut degrees = before;
    slider(ui, id, &mut degrees, scale);
    if degrees != before {
        *heat = Some(Heat::from_celsius(degrees));
    }
}

/// A direction is shown as an angle. The vector is kept as it is until the player changes that.
fn direction(ui: &mut Ui, id: &str, direction: &mut Vec2) {
    let before = direction.to_angle().to_degrees().round();
    let mut degrees = before;
    slider(ui, id, &mut degrees, SliderScale::new(-180.0, 180.0));
    if degrees != before {
        *direction = rotation(degrees);
    }
}

fn palette(ui: &mut Ui, id: &str, palette: &mut Vec<[u8; 3]>) {
    row(ui, id, |ui| {
        ui.spacing_mut().interact_size.x = 26.0;
        for colour in palette.iter_mut() {
            ui.color_edit_button_srgb(colour).named(id.to_owned());
        }
        let fewer =
            ui.add_enabled(palette.len() > 1, Button::new(icon::MINUS)).named("editor-fewer");
        if fewer.on_hover_text(ui.say("editor-fewer")).clicked() {
            palette.pop();
        }
        let more = ui
            .add_enabled(palette.len() < MAX_COLOURS, Button::new(icon::PLUS))
            .named("editor-more");
        if more.clicked() {
            palette.extend(palette.last().copied());
        }
        more.on_hover_text(ui.say("editor-more"))
    });
}

/// A menu with a checkbox for each material. A set from which all are taken becomes `None`.
fn material_set(ui: &mut Ui, id: &str, value: &mut Option<MaterialSet>, all: &Materials) {
    let mut set = value.unwrap_or_default();
    let button = Button::new(names_in(set, all, ui.language())).right_text(icon::CARET_DOWN);
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let boxes = |ui: &mut Ui| {
        let materials = by_name(materials_and_edge(all), all, ui.language());
        searchable(ui, &materials, |ui, name, id| {
            if ui.checkbox(&mut set.contains(id), name).clicked() {
                set.toggle(id);
                *value = Some(set).filter(|&set| set != MaterialSet::default());
            }
        });
    };
    row(ui, id, |ui| MenuButton::from_button(button).config(stays_open).ui(ui, boxes).0);
}

/// Some materials with their names in a language, in the order of those.
fn by_name(
    ids: impl Iterator<Item = MaterialId>,
    all: &Materials,
    language: Language,
) -> Vec<(String, MaterialId)> {
    let mut named: Vec<_> = ids.map(|id| (language.translate(&all[id].name), id)).collect();
    named.sort_by(|a, b| a.0.cmp(&b.0));
    named
}

fn materials_and_edge(all: &Materials) -> impl Iterator<Item = MaterialId> {
    all.iter().map(|(id, _)| id).chain([MaterialId::EDGE])
}

/// The first name in a set and the number of others, such as "fire +2".
pub(super) fn names_in(set: MaterialSet, all: &Materials, language: Language) -> String {
    let members: Vec<_> = materials_and_edge(all).filter(|&id| set.contains(id)).collect();
    match members[..] {
        [] => "–".into(),
        [only] => abridged(&language.translate(&all[only].name)),
        [first, ..] => format!("{} +{}", language.translate(&all[first].name), members.len() - 1),
    }
}
