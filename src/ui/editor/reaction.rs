//! The forms for a material's reactions.

use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{
    Button, CollapsingHeader, DragValue, PopupCloseBehavior, RichText, ScrollArea, Ui,
};

use super::widgets::{choice, explain, named, row, slider, slider_within, switch};
use crate::sand::{Heat, MAX_STEPS, MaterialId, MaterialSet, Materials, Reaction};
use crate::scene::{EntryError, Part, SIDES};
use crate::text::{Language, abridged, phrase};
use crate::ui::shell::setting_widgets::NumberField;
use crate::ui::shell::{Words, icon};

/// A line of the panel has room for about this many letters.
const TITLE_LETTERS: usize = 38;

pub(super) fn list(
    ui: &mut Ui,
    reactions: &mut Vec<Reaction>,
    all: &Materials,
    mistake: Option<&EntryError>,
) {
    ui.label(RichText::new(ui.say("editor-reactions")).strong());
    let mut removed = None;
    for (nth, reaction) in reactions.iter_mut().enumerate() {
        let is_wrong = mistake.is_some_and(|mistake| mistake.part == Part::Reaction(nth));
        let title: String = format!("{}. {}", nth + 1, summary(reaction, all, ui.language()))
            .chars()
            .take(TITLE_LETTERS)
            .collect();
        let header = CollapsingHeader::new(title).id_salt(nth).open(is_wrong.then_some(true));
        header.show_unindented(ui, |ui| {
            form(ui, reaction, all);
            explain(ui, mistake, Part::Reaction(nth));
            if ui.button((icon::TRASH, ui.say("editor-remove"))).clicked() {
                removed = Some(nth);
            }
            ui.separator();
        });
    }
    if let Some(nth) = removed {
        reactions.remove(nth);
    }
    if ui.button((icon::PLUS, ui.say("editor-add-reaction"))).clicked() {
        reactions.push(Reaction { chance: 0.05, ..Reaction::default() });
    }
}

/// For instance "ember, touching fire +2".
fn summary(reaction: &Reaction, all: &Materials, language: Language) -> String {
    let product = reaction.becomes.or(reaction.other_becomes).or(reaction.releases);
    let trigger = if reaction.touching.is_some() {
        phrase("editor-if-touching").with("names", names_in(reaction.touching, all, language))
    } else if let Some(heat) = reaction.above {
        phrase("editor-if-above").with("degrees", heat.celsius())
    } else if let Some(heat) = reaction.below {
        phrase("editor-if-below").with("degrees", heat.celsius())
    } else {
        "editor-by-chance".into()
    };
    let trigger = language.say(trigger);
    product
        .map_or(trigger.clone(), |id| format!("{}, {trigger}", language.translate(&all[id].name)))
}

fn partners(all: &Materials) -> impl Iterator<Item = MaterialId> {
    all.iter().map(|(id, _)| id).chain([MaterialId::EDGE])
}

fn names_in(set: Option<MaterialSet>, all: &Materials, language: Language) -> String {
    let members: Vec<_> =
        partners(all).filter(|&id| set.is_some_and(|set| set.contains(id))).collect();
    match members[..] {
        [] => "–".into(),
        [only] => abridged(&language.translate(&all[only].name)),
        [first, ..] => format!("{} +{}", language.translate(&all[first].name), members.len() - 1),
    }
}

fn form(ui: &mut Ui, reaction: &mut Reaction, all: &Materials) {
    touching(ui, &mut reaction.touching, all);
    if reaction.touching.is_some() || reaction.side.is_some() {
        let sides: Vec<_> = [("any", None)]
            .into_iter()
            .chain(SIDES.map(|(name, side)| (name, Some(side))))
            .collect();
        choice(ui, "editor-side", &mut reaction.side, &named(ui, &sides));
    }
    degrees(ui, "editor-above", &mut reaction.above, 100.0);
    degrees(ui, "editor-below", &mut reaction.below, 0.0);
    // A scene file takes a chance of 0 to mean that there is no such reaction.
    slider_within(ui, "editor-chance", &mut reaction.chance, 0.0001..=1.0, 1e-9..=1.0);

    let materials = all.iter().map(|(id, material)| (ui.translate(&material.name), Some(id)));
    let products: Vec<_> = [("–".into(), None)].into_iter().chain(materials).collect();
    choice(ui, "editor-becomes", &mut reaction.becomes, &products);
    choice(ui, "editor-other-becomes", &mut reaction.other_becomes, &products);
    choice(ui, "editor-releases", &mut reaction.releases, &products);
    switch(ui, "editor-copies", &mut reaction.copies);
    degrees(ui, "editor-afterwards", &mut reaction.temperature, 20.0);
    slider(ui, "editor-blast", &mut reaction.blast, 0..=MAX_STEPS as u8);
}

fn touching(ui: &mut Ui, touching: &mut Option<MaterialSet>, all: &Materials) {
    let button = Button::new(names_in(*touching, all, ui.language())).right_text(icon::CARET_DOWN);
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let mut set = touching.unwrap_or_default();
    let mut boxes = |ui: &mut Ui| {
        for id in partners(all) {
            if ui.checkbox(&mut set.contains(id), ui.translate(&all[id].name)).clicked() {
                set.toggle(id);
                *touching = Some(set).filter(|&set| set != MaterialSet::default());
            }
        }
    };
    row(ui, "editor-touching", |ui| {
        let menu = MenuButton::from_button(button).config(stays_open);
        menu.ui(ui, |ui| ScrollArea::vertical().max_height(360.0).show(ui, &mut boxes)).0
    });
}

/// A temperature that may be left out. It starts at `usual`.
fn degrees(ui: &mut Ui, id: &'static str, heat: &mut Option<Heat>, usual: f32) {
    row(ui, id, |ui| {
        let mut is_set = heat.is_some();
        let mut degrees = heat.map_or(usual, Heat::celsius);
        let switch = ui.checkbox(&mut is_set, "");
        if is_set {
            let field = NumberField::new::<f32>(ui, Heat::LIMITS, 0);
            let number = DragValue::new(&mut degrees)
                .range(Heat::LIMITS)
                .suffix(" °C")
                .update_while_editing(false)
                .custom_formatter(|number, _| field.text_of(number))
                .custom_parser(|text| field.intercept(text));
            ui.add(number);
            field.settle(ui, id, &mut degrees);
        }
        *heat = is_set.then(|| Heat::from_celsius(degrees));
        switch
    });
}
