//! The drawer: a side panel with tabs for the tools, materials, settings and editor.

use bevy::prelude::*;
use bevy_egui::egui::{Align, Button, Layout, ScrollArea, Ui};

use super::{materials, settings, tool_options, tools};
use crate::ui::editor;
use crate::ui::input::Action;
use crate::ui::shell::{Drawer, Localise, Named, ShowFocus, icon, show_widget};

const TABS: [(Drawer, &str); 4] = [
    (Drawer::Tools, "drawer-tools"),
    (Drawer::Materials, "drawer-materials"),
    (Drawer::Settings, "drawer-settings"),
    (Drawer::Editor, "drawer-editor"),
];

pub(super) fn show(world: &mut World, ui: &mut Ui, page: Drawer) {
    if let Some(toggled) = ui.horizontal(|ui| tabs(ui, page)).inner {
        world.trigger(Action::Toggle(toggled));
    }
    ui.separator();
    match page {
        Drawer::Tools => {
            ScrollArea::vertical().auto_shrink(false).show_with_focus(ui, |ui| {
                show_widget(world, ui, tools::in_drawer);
                ui.separator();
                tool_options::show(world, ui);
            });
        }
        Drawer::Materials => show_widget(world, ui, materials::in_drawer),
        Drawer::Settings => show_widget(world, ui, settings::show),
        Drawer::Editor => show_widget(world, ui, editor::show),
    }
}

/// Shows the tabs and the close button, and returns the page to toggle if one was clicked.
fn tabs(ui: &mut Ui, open: Drawer) -> Option<Drawer> {
    let mut toggled = None;
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.spacing_mut().button_padding.x = 7.0;
    for (page, name) in TABS {
        if ui.selectable_label(page == open, ui.say(name)).clicked() && page != open {
            toggled = Some(page);
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let close = ui.add(Button::new(icon::X).frame_when_inactive(false)).named("button-close");
        if close.clicked() {
            toggled = Some(open);
        }
    });
    toggled
}
