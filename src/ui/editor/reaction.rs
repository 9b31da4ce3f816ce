//! The list of a material's reactions. The rows of each are declared in `scene/keys/reaction.rs`.

use bevy_egui::egui::{Align, CollapsingHeader, RichText, Ui};

use super::rows::{self, names_in};
use super::widgets::explain;
use crate::sand::{Materials, Reaction};
use crate::scene::keys::FormGroup;
use crate::scene::{EntryError, Part};
use crate::text::{Language, phrase};
use crate::ui::shell::{Localise, icon};

/// A line of the panel has room for about this many letters.
const TITLE_LETTERS: usize = 38;

pub(super) fn list(
    ui: &mut Ui,
    reactions: &mut Vec<Reaction>,
    all: &Materials,
    error: Option<&EntryError>,
) {
    ui.label(RichText::new(ui.say("editor-reactions")).strong());
    let mut removed = None;
    let just_added = ui.data_mut(|data| data.remove_temp::<usize>(ui.id().with("added")));
    for (nth, reaction) in reactions.iter_mut().enumerate() {
        let is_wrong = error.is_some_and(|error| error.part == Part::Reaction(nth));
        let title: String = format!("{}. {}", nth + 1, summary(reaction, all, ui.language()))
            .chars()
            .take(TITLE_LETTERS)
            .collect();
        let is_new = just_added == Some(nth);
        let header =
            CollapsingHeader::new(title).id_salt(nth).open((is_wrong || is_new).then_some(true));
        let shown = header.show_unindented(ui, |ui| {
            rows::group(ui, FormGroup::Main, reaction, all);
            explain(ui, error, Part::Reaction(nth));
            if ui.button((icon::TRASH, ui.say("editor-remove"))).clicked() {
                removed = Some(nth);
            }
            ui.separator();
        });
        if is_new {
            shown.header_response.scroll_to_me(Some(Align::TOP));
        }
    }
    if let Some(nth) = removed {
        reactions.remove(nth);
    }
    if ui.button((icon::PLUS, ui.say("editor-add-reaction"))).clicked() {
        ui.data_mut(|data| data.insert_temp(ui.id().with("added"), reactions.len()));
        reactions.push(Reaction { chance: 0.25, ..Reaction::default() });
    }
}

/// A reaction in a few words for its heading, with its cause before an arrow and its product after.
fn summary(reaction: &Reaction, all: &Materials, language: Language) -> String {
    let product = reaction.becomes.or(reaction.other_becomes).or(reaction.releases);
    let trigger = if let Some(touching) = reaction.touching {
        phrase("editor-if-touching").with("names", names_in(touching, all, language))
    } else if let Some(heat) = reaction.above {
        phrase("editor-if-above").with("degrees", heat.celsius())
    } else if let Some(heat) = reaction.below {
        phrase("editor-if-below").with("degrees", heat.celsius())
    } else {
        "editor-by-chance".into()
    };
    let trigger = language.say(trigger);
    let Some(product) = product else { return trigger };
    let product = language.translate(&all[product].name);
    let blast = if reaction.blast > 0 { icon::BOMB } else { "" };
    format!("{trigger} {} {product} {blast}", icon::ARROW_RIGHT)
}
