//! The one dialog that may be open, and the parts that forms share.

use bevy::prelude::*;
use bevy_egui::egui::{Button, Context, Key, Modal, Ui};

use super::language::Localise;
use super::pass::{InterfacePass, RootUi, Stage};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OpenDialog>().add_systems(InterfacePass, show.in_set(Stage::Dialogs));
}

/// A window that takes the keys and the pointer away from the world.
pub(crate) trait Dialog: Send + Sync + 'static {
    /// Draws the dialog, and returns whether it stays open.
    fn show(&mut self, context: &Context, world: &mut World) -> bool;
}

#[derive(Resource, Default)]
pub(crate) struct OpenDialog(Option<Box<dyn Dialog>>);

impl OpenDialog {
    /// Opens a dialog, in place of any that is open.
    pub(crate) fn open(&mut self, dialog: impl Dialog) {
        self.0 = Some(Box::new(dialog));
    }

    pub(crate) fn is_open(&self) -> bool {
        self.0.is_some()
    }
}

fn show(world: &mut World) {
    let Some(mut dialog) = world.resource_mut::<OpenDialog>().0.take() else { return };
    let context = world.resource::<RootUi>().ctx().clone();
    if dialog.show(&context, world) {
        world.resource_mut::<OpenDialog>().0.get_or_insert(dialog);
    }
}

/// Shows a form in the middle of a dimmed window. Returns whether it stays open.
pub(crate) fn modal(context: &Context, contents: impl FnOnce(&mut Ui)) -> bool {
    !Modal::new("dialog".into()).show(context, contents).should_close()
}

/// Adds the buttons that end a form, and returns whether the form was accepted.
pub(crate) fn accept_or_cancel(ui: &mut Ui, accept: &'static str, is_valid: bool) -> bool {
    let mut is_accepted = is_valid && ui.input(|input| input.key_pressed(Key::Enter));
    let mut is_cancelled = false;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        is_accepted |=
            ui.add_enabled(is_valid, Button::new(ui.say(accept)).selected(is_valid)).clicked();
        is_cancelled = ui.button(ui.say("button-cancel")).clicked();
    });
    if is_accepted || is_cancelled {
        ui.close();
    }
    is_accepted
}
