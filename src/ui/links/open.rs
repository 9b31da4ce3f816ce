//! Opens a link that is pasted on the world, or into a form.

use bevy::prelude::*;
use bevy_egui::egui::{Context, Event, TextEdit};

use crate::save::link::{self, Address};
use crate::ui::session::OpenScene;
use crate::ui::shell::{
    Dialog, InterfacePass, Localise, Notices, OpenDialog, RootUi, Stage, accept_or_cancel, modal,
    report, theme,
};
use crate::ui::storage::{Queue, Storage};
use crate::ui::tools::Clipboard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, open_pasted.in_set(Stage::Input));
}

/// Opens a pasted link. Once the player has copied part of the world, Paste pastes that instead.
fn open_pasted(
    root: Res<RootUi>,
    clipboard: Res<Clipboard>,
    dialog: Res<OpenDialog>,
    storage: Res<Storage>,
) {
    if clipboard.clip.is_some() || dialog.is_open() || root.ctx().text_edit_focused() {
        return;
    }
    root.input(|input| {
        for event in &input.events {
            if let Event::Paste(text) = event
                && link::is_link(text)
            {
                open(&storage, text.clone());
            }
        }
    });
}

fn open(storage: &Storage, link: String) {
    storage.spawn(
        Queue::Read,
        move |_| Address::open_given(&link, &[]),
        |scene, world| {
            if let Some(scene) = report("failure-open", scene, world) {
                world.trigger(OpenScene(scene.into()));
                world.resource_mut::<Notices>().tell("news-link-opened");
            }
        },
    );
}

#[derive(Default)]
pub(crate) struct LinkForm {
    text: String,
}

impl Dialog for LinkForm {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| {
            ui.heading(ui.say("form-link"));
            let field = TextEdit::singleline(&mut self.text).hint_text(ui.say("form-link-hint"));
            let field = ui.add(field);
            // Requesting the focus again would interrupt what an input method is composing.
            if !field.has_focus() {
                field.request_focus();
            }
            ui.label(theme::hint(ui.say("form-kept")));
            if accept_or_cancel(ui, "form-open", !self.text.trim().is_empty()) {
                open(world.resource(), self.text.clone());
            }
        })
    }
}
