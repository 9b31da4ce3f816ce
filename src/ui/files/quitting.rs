//! Quits when the player asks to. If their world could not be autosaved, it asks them first.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::egui::Context;

use super::shelf::autosave::Autosave;
use crate::IN_BROWSER;
use crate::text::phrase;
use crate::ui::input::Action;
use crate::ui::shell::{Dialog, Localise, OpenDialog, modal};

pub(super) fn plugin(app: &mut App) {
    // A page cannot close itself, and the browser asks its own question before closing a tab.
    if !IN_BROWSER {
        app.add_observer(quit).add_systems(PreUpdate, hold_back_closing);
    }
}

fn quit(
    action: On<Action>,
    autosave: Option<Res<Autosave>>,
    mut dialog: ResMut<OpenDialog>,
    mut exit: MessageWriter<AppExit>,
) {
    if *action != Action::Quit {
        return;
    }
    if autosave.is_some_and(|autosave| autosave.has_failed) {
        dialog.open(UnsavedWorldsDialog);
    } else {
        exit.write(AppExit::Success);
    }
}

/// If the autosave has failed, takes away a request to close the window before Bevy acts on it, and
/// asks the player instead.
fn hold_back_closing(
    autosave: If<Res<Autosave>>,
    mut requests: ResMut<Messages<WindowCloseRequested>>,
    mut dialog: ResMut<OpenDialog>,
) {
    if autosave.has_failed && requests.drain().count() > 0 {
        dialog.open(UnsavedWorldsDialog);
    }
}

struct UnsavedWorldsDialog;

impl Dialog for UnsavedWorldsDialog {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| {
            ui.set_max_width(340.0);
            ui.heading(ui.say("form-not-kept"));
            ui.label(ui.say("form-not-kept-why"));
            ui.add_space(6.0);
            for download in world.resource::<Autosave>().unwritten() {
                if ui
                    .button(ui.say(phrase("form-save-world").with("name", &download.name)))
                    .clicked()
                {
                    download.ask(world);
                }
            }
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                if ui.button(ui.say("form-quit-anyway")).clicked() {
                    world.write_message(AppExit::Success);
                }
                if ui.button(ui.say("button-cancel")).clicked() {
                    ui.close();
                }
            });
        })
    }
}
