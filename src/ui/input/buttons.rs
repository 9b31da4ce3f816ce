//! Buttons and menu items that trigger an action and show its key.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Response, RichText, Ui};

use super::action::Action;
use super::shortcuts::{Shortcut, Shortcuts};
use crate::ui::shell::{Localise, Named};

#[derive(SystemParam)]
pub(crate) struct ActionButtons<'w, 's> {
    shortcuts: Res<'w, Shortcuts>,
    commands: Commands<'w, 's>,
}

impl ActionButtons<'_, '_> {
    /// Adds a button whose tooltip is the action's name and key.
    pub(crate) fn button(&mut self, ui: &mut Ui, action: Action, button: Button) {
        let response = ui.add(button);
        self.answer(response, action);
    }

    /// Adds a button with only an icon. Screen readers get the action's name as its label.
    pub(crate) fn icon(&mut self, ui: &mut Ui, action: Action, icon: &str, is_on: bool) {
        let side = ui.spacing().interact_size.y.max(28.0);
        ui.spacing_mut().button_padding = egui::Vec2::splat(4.0);
        let button =
            Button::new(RichText::new(icon).size(18.0)).selected(is_on).frame_when_inactive(is_on);
        let response = ui.add_sized([side + 4.0, side], button);
        let response = match self.shortcut(action) {
            Some(shortcut) => response.named(shortcut.name),
            None => response,
        };
        self.answer(response, action);
    }

    /// Makes a click on any widget trigger an action, and adds a tooltip with its name and key.
    pub(crate) fn answer(&mut self, response: Response, action: Action) {
        if response.clicked() {
            self.commands.trigger(action);
        }
        if let Some(shortcut) = self.shortcut(action) {
            response.on_hover_ui(|ui| {
                ui.label(format!("{}  [{}]", ui.say(shortcut.name), shortcut.chord(ui.ctx())));
            });
        }
    }

    /// Adds a menu item with the action's name and key.
    pub(crate) fn item(&mut self, ui: &mut Ui, action: Action) {
        self.add_item(ui, action, true, false);
    }

    /// Adds a menu item that is greyed out unless `is_enabled`.
    pub(crate) fn item_if(&mut self, ui: &mut Ui, action: Action, is_enabled: bool) {
        self.add_item(ui, action, is_enabled, false);
    }

    /// Adds a menu item that is highlighted while `is_on`.
    pub(crate) fn toggle(&mut self, ui: &mut Ui, action: Action, is_on: bool) {
        self.add_item(ui, action, true, is_on);
    }

    /// Adds a menu item that may be both greyed out and highlighted.
    pub(crate) fn add_item(&mut self, ui: &mut Ui, action: Action, is_enabled: bool, is_on: bool) {
        let Some(shortcut) = self.shortcut(action) else { return };
        let item = Button::new(ui.say(shortcut.name)).shortcut_text(shortcut.chord(ui.ctx()));
        if ui.add_enabled(is_enabled, item.selected(is_on)).clicked() {
            self.commands.trigger(action);
        }
    }

    fn shortcut(&self, action: Action) -> Option<&Shortcut> {
        self.shortcuts.iter().find(|shortcut| shortcut.action == action)
    }
}
