//! Shows where the keyboard's focus is, keeps it in sight, and gives controls their names.

use bevy::prelude::*;
use bevy_egui::egui::scroll_area::ScrollAreaOutput;
use bevy_egui::egui::{Color32, Context, Id, LayerId, Order, Response, ScrollArea, StrokeKind, Ui};

use super::language::Localise;
use super::pass::{InterfacePass, RootUi, Stage};
use crate::text::Phrase;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, draw_ring.in_set(Stage::Commit));
}

/// The id of the part of the window that shows the world, which can have the focus as a control can.
pub(crate) fn id_of_world() -> Id {
    Id::new("the world")
}

fn focused(context: &Context) -> Option<Response> {
    context.read_response(context.memory(|memory| memory.focused())?)
}

/// A text field and the world each have a cursor of their own to show that they have the focus.
fn draw_ring(root: Res<RootUi>) {
    let Some(control) =
        focused(&root).filter(|it| it.id != id_of_world() && !root.text_edit_focused())
    else {
        return;
    };
    let painter = root.ctx().layer_painter(LayerId::new(Order::Tooltip, "focus".into()));
    painter.rect_stroke(control.interact_rect, 4.0, (2.0, Color32::WHITE), StrokeKind::Inside);
}

pub(crate) trait ShowFocus {
    /// As `ScrollArea::show`, but it scrolls to a control that gets the focus.
    fn show_with_focus<R>(
        self,
        ui: &mut Ui,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> ScrollAreaOutput<R>;
}

impl ShowFocus for ScrollArea {
    fn show_with_focus<R>(
        self,
        ui: &mut Ui,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> ScrollAreaOutput<R> {
        self.show(ui, |ui| {
            let result = contents(ui);
            let is_inside = |it: &Response| {
                it.layer_id == ui.layer_id() && ui.min_rect().contains(it.rect.center())
            };
            let control = focused(ui).filter(is_inside);
            // egui's own `gained_focus` misses a move by the arrow keys, which it makes after the pass.
            let now = control.as_ref().map(|it| it.id);
            let before =
                ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), now));
            if let Some(control) = control.filter(|_| before != now) {
                control.scroll_to_me(None);
            }
            result
        })
    }
}

pub(crate) trait Named {
    /// Gives a control that has no text of its own a name, which a screen reader says.
    fn named(self, name: impl Into<Phrase>) -> Self;
}

impl Named for Response {
    fn named(self, name: impl Into<Phrase>) -> Self {
        let context = &self.ctx;
        // egui holds a lock while it calls back, so the text is looked up first.
        let name = context.say(name);
        context.accesskit_node_builder(self.id, |node| node.set_label(name));
        self
    }
}
