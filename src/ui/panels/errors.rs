//! Shows errors and warnings in a strip of their own above the world.

use bevy::prelude::*;
use bevy_egui::egui::{Align, Color32, Label, Layout, Panel, RichText, ScrollArea, Ui};

use super::layout;
use crate::edit::LoadedScene;
use crate::text::Phrase;
use crate::ui::shell::{InterfacePass, Localise, Notices, RootUi, Stage, theme};

/// The list of warnings scrolls if it would take more than this fraction of the window's height.
const MOST_OF_HEIGHT: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    // The first scene is loaded without an `OpenScene` event, so its warnings are shown here.
    let first_scene = app.world().resource::<LoadedScene>().0.clone();
    app.world_mut().resource_mut::<Notices>().warn(&first_scene.warnings);
    app.add_systems(InterfacePass, show.after(layout::show).in_set(Stage::Panels));
}

fn show(mut root: ResMut<RootUi>, mut notices: ResMut<Notices>) {
    if notices.errors.is_empty() && notices.warnings.is_empty() {
        return;
    }
    let most_height = root.ctx().content_rect().height() * MOST_OF_HEIGHT;
    Panel::top("errors").frame(theme::panel_frame()).resizable(false).show(&mut root, |ui| {
        rows(ui, &mut notices.errors, theme::DANGER);
        if !notices.warnings.is_empty() {
            let list =
                ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height);
            list.show(ui, |ui| rows(ui, &mut notices.warnings, theme::WARNING));
        }
    });
}

/// Shows each message with a button that removes it from the list.
fn rows(ui: &mut Ui, messages: &mut Vec<Phrase>, colour: Color32) {
    messages.retain(|message| {
        let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let is_dismissed = ui.button(ui.say("button-close")).clicked();
            let text = RichText::new(ui.say(message.clone())).color(colour);
            ui.vertical(|ui| ui.add(Label::new(text).wrap()));
            is_dismissed
        });
        !row.inner
    });
}
