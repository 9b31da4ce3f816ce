//! Ends the program when the player asks, but asks back first if their world could not be kept.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::egui::Context;

use super::shelf::autosave::Autosave;
use crate::IN_BROWSER;
use crate::text::phrase;
use crate::ui::input::Action;
use crate::ui::shell::{Dialog, OpenDialog, Words, modal};

pub(super) fn plugin(app: &mut App) {
    // A page cannot end itself, and its browser does the asking.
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
        dialog.open(NotKept);
    } else {
        exit.write(AppExit::Success);
    }
}

/// Takes the request away before Bevy closes the window for it.
fn hold_back_closing(
    autosave: If<Res<Autosave>>,
    mut requests: ResMut<Messages<WindowCloseRequested>>,
    mut dialog: ResMut<OpenDialog>,
) {
    if autosave.has_failed && requests.drain().count() > 0 {
        dialog.open(NotKept);
    }
}

struct NotKept;

impl Dialog for NotKept {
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
