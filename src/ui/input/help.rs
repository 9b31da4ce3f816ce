//! The dialog that lists the shortcuts.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Event, Grid, Key, RichText, ScrollArea, Ui};

use super::action::Action;
use super::shortcuts::{Shortcut, Shortcuts};
use crate::ui::shell::{Dialog, Localise, OpenDialog, modal, theme};

const COLUMN_WIDTH: f32 = 310.0;

/// The help's rows for the focus, the mouse and touch, as text ids of an input and of its effect.
const POINTER: [(&str, &str); 8] = [
    ("help-tab", "help-next"),
    ("help-enter", "help-draw"),
    ("help-right", "tool-erase"),
    ("help-wheel", "help-size"),
    ("help-pinch", "help-zoom"),
    ("help-shift", "action-pan"),
    ("help-middle", "action-pan"),
    ("help-fingers", "action-pan"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|action: On<Action>, mut dialog: ResMut<OpenDialog>| {
        if *action == Action::Help {
            dialog.open(Help);
        }
    });
}

struct Help;

impl Dialog for Help {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        let row = |same: &[Shortcut]| {
            let chords: Vec<_> = same.iter().map(|shortcut| shortcut.chord(context)).collect();
            (chords.join(", "), context.say(same[0].name))
        };
        let keys = world.resource::<Shortcuts>().chunk_by(|a, b| a.name == b.name).map(row);
        let pointer = POINTER.map(|(input, effect)| (context.say(input), context.say(effect)));
        let rows: Vec<_> = keys.chain(pointer).collect();
        modal(context, |ui| contents(ui, &rows))
    }
}

fn contents(ui: &mut Ui, rows: &[(String, String)]) {
    ui.heading(ui.say("help-title"));
    let room = ui.ctx().content_rect().size() - egui::vec2(50.0, 130.0);
    ui.set_max_width(room.x.clamp(100.0, 940.0));
    ScrollArea::both().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
        let height = rows.len().div_ceil(((room.x / COLUMN_WIDTH) as usize).clamp(1, 3));
        Grid::new("shortcuts").striped(true).spacing([8.0, 0.0]).show(ui, |ui| {
            for row in 0..height {
                for (input, effect) in rows.iter().skip(row).step_by(height) {
                    ui.label(RichText::new(input).color(theme::ACCENT));
                    ui.horizontal(|ui| {
                        ui.label(effect);
                        ui.add_space(20.0);
                    });
                }
                ui.end_row();
            }
        });
    });
    let is_f1 =
        |event: &_| matches!(event, &Event::Key { key: Key::F1, pressed: true, repeat: false, .. });
    if ui.button(ui.say("button-close")).clicked()
        || ui.input(|input| input.events.iter().any(is_f1))
    {
        ui.close();
    }
}
