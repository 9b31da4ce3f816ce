//! The bar above the world: the menus, the scene, the status line, and undo and play.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};

use super::{menus, picker, status};
use crate::edit::History;
use crate::ui::audio::Speaker;
use crate::ui::input::{Action, ActionButtons};
use crate::ui::playback::Playback;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Appearance, Drawer, icon, show_widget, theme};

/// Below this width the menus fold into one.
const WIDTH_FOR_MENUS: f32 = 1100.0;
/// Below this width the status takes a row of its own.
pub(super) const ONE_ROW: f32 = 760.0;
/// The bar's height, which fits two lines of status text.
const ROW_HEIGHT: f32 = 32.0;

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    let width = ui.available_width();
    let is_embedded = world.resource::<Appearance>().is_embedded;
    let is_one_row = width >= ONE_ROW || is_embedded;
    let row = egui::vec2(width, ROW_HEIGHT.max(ui.spacing().interact_size.y));
    let from_the_left = Layout::left_to_right(Align::Center);
    ui.allocate_ui_with_layout(row, from_the_left, |ui| {
        if !is_embedded {
            menus_and_picker(world, ui, width);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.scope(|ui| show_widget(world, ui, buttons));
            if is_one_row {
                ui.scope(|ui| show_widget(world, ui, mute));
                status_line(world, ui);
            }
        });
    });
    if !is_one_row {
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            ui.set_min_size(row);
            ui.scope(|ui| show_widget(world, ui, mute));
            ui.scope(|ui| show_widget(world, ui, fast_forward));
            status_line(world, ui);
        });
    }
}

fn menus_and_picker(world: &mut World, ui: &mut Ui, width: f32) {
    if width >= WIDTH_FOR_MENUS {
        ui.label(RichText::new(icon::FISH).size(20.0).color(theme::ACCENT));
        ui.spacing_mut().item_spacing.x = 2.0;
        menus::side_by_side(world, ui);
    } else {
        menus::folded(world, ui);
    }
    show_widget(world, ui, picker::show);
}

/// Shows the status in the space that is left in a right-to-left row.
fn status_line(world: &mut World, ui: &mut Ui) {
    show_widget(world, ui, status::pace);
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| show_widget(world, ui, status::show));
}

/// A narrow window has this button beside the status, and only for a world that changes over generations.
fn fast_forward(
    InMut(ui): InMut<Ui>,
    settings: Res<PlayerSettings>,
    playback: Res<Playback>,
    mut actions: ActionButtons,
) {
    if settings.life.has_generations() {
        actions.icon(ui, Action::FastForward, icon::FAST_FORWARD, playback.is_fast_forwarding());
    }
}

fn mute(
    InMut(ui): InMut<Ui>,
    speaker: Option<Res<Speaker>>,
    appearance: Res<Appearance>,
    mut actions: ActionButtons,
) {
    if speaker.is_some_and(|speaker| speaker.is_connected()) {
        let symbol = if appearance.is_muted { icon::SPEAKER_SLASH } else { icon::SPEAKER_HIGH };
        actions.icon(ui, Action::Mute, symbol, appearance.is_muted);
    }
}

/// Adds the buttons at the right end of the bar, from right to left.
fn buttons(
    InMut(ui): InMut<Ui>,
    history: Res<History>,
    playback: Res<Playback>,
    appearance: Res<Appearance>,
    mut actions: ActionButtons,
) {
    ui.spacing_mut().item_spacing.x = 1.0;
    let shows_settings = appearance.drawer == Some(Drawer::Settings);
    actions.icon(ui, Action::Toggle(Drawer::Settings), icon::SLIDERS_HORIZONTAL, shows_settings);
    actions.icon(ui, Action::ToggleTime, icon::CLOCK_COUNTER_CLOCKWISE, appearance.shows_time);
    if ui.content_rect().width() >= ONE_ROW {
        actions.icon(ui, Action::FastForward, icon::FAST_FORWARD, playback.is_fast_forwarding());
    }
    let play = if playback.is_paused { icon::PLAY } else { icon::PAUSE };
    actions.icon(ui, Action::PlayOrPause, play, playback.is_paused);
    actions.icon(ui, Action::Reset, icon::SKIP_BACK, false);
    let [undo_steps, redo_steps] = history.steps();
    // A narrow window leaves out the Redo button, since the Edit menu has Redo too.
    if ui.content_rect().width() >= ONE_ROW {
        ui.add_enabled_ui(redo_steps > 0, |ui| {
            actions.icon(ui, Action::Redo, icon::ARROW_U_UP_RIGHT, false)
        });
    }
    ui.add_enabled_ui(undo_steps > 0, |ui| {
        actions.icon(ui, Action::Undo, icon::ARROW_U_UP_LEFT, false)
    });
}
