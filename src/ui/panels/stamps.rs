//! The menu of stamps, and the form that names a new one.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Context, TextEdit, Ui};

use crate::text::phrase;
use crate::ui::files::{StampRequest, Stamps};
use crate::ui::shell::{Dialog, Localise, Named, OpenDialog, accept_or_cancel, icon, modal, theme};
use crate::ui::tools::Selection;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    selection: Res<Selection>,
    stamps: Res<Stamps>,
    mut dialog: ResMut<OpenDialog>,
    mut commands: Commands,
) {
    if ui.add_enabled(selection.0.is_some(), Button::new(ui.say("stamp-keep-as"))).clicked() {
        dialog.open(NameForm::default());
    }
    ui.menu_button(ui.say("stamp-list"), |ui| {
        if stamps.is_empty() {
            ui.label(theme::hint(ui.say("stamp-none")));
        }
        for name in stamps.iter() {
            ui.horizontal(|ui| row(ui, name, &mut commands));
        }
    });
}

fn row(ui: &mut Ui, name: &str, commands: &mut Commands) {
    if ui.add(Button::new(name).right_text("").min_size(egui::vec2(140.0, 0.0))).clicked() {
        commands.trigger(StampRequest::Paste(name.into()));
    }
    ui.menu_button(icon::TRASH, |ui| {
        if ui.button(ui.say(phrase("stamp-delete").with("name", name))).clicked() {
            commands.trigger(StampRequest::Delete(name.into()));
        }
    })
    .response
    .named("button-delete");
}

#[derive(Default)]
struct NameForm {
    name: String,
}

impl Dialog for NameForm {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| {
            ui.heading(ui.say("stamp-title"));
            let field =
                TextEdit::singleline(&mut self.name).hint_text(ui.say("stamp-name")).char_limit(40);
            let field = ui.add(field);
            // Requesting the focus again would interrupt what an input method is composing.
            if !field.has_focus() {
                field.request_focus();
            }
            let name = self.name.trim();
            let is_same = |known: &String| known.to_lowercase() == name.to_lowercase();
            let is_taken = world.resource::<Stamps>().iter().any(is_same);
            ui.label(theme::hint(if is_taken {
                ui.say("stamp-taken")
            } else {
                ui.say("stamp-rule")
            }));
            if accept_or_cancel(ui, "stamp-keep", suits_a_file(name) && !is_taken)
                && let Some(area) = world.resource::<Selection>().0
            {
                world.trigger(StampRequest::Keep { name: name.into(), area });
            }
        })
    }
}

/// Whether a stamp's name is safe as a file name. Thai and Hindi words contain combining marks that
/// are not alphanumeric, so the characters of Unicode identifiers are allowed too.
fn suits_a_file(name: &str) -> bool {
    let is_allowed =
        |c: char| c.is_alphanumeric() || unicode_ident::is_xid_continue(c) || " -".contains(c);
    !name.is_empty() && name.chars().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_may_be_named_in_any_script_but_not_like_a_path() {
        for name in ["my reef-2_b", "น้ำ", "समुद्र", "珊瑚"] {
            assert!(suits_a_file(name), "{name}");
        }
        for name in ["", "../reef", "a/b", "a\\b", "c:d"] {
            assert!(!suits_a_file(name), "{name}");
        }
    }
}
