//! The bottom bar: tools, their size and the materials.

use bevy_egui::egui::{self, Panel, RichText, Ui};
use egui_phosphor::regular as icon;

use super::shortcuts::Action;
use super::{Controls, settings_panel, theme};
use crate::sand::MaterialId;
use crate::scene::{Field, SETTINGS, Setting, Settings, Tool};

/// Each tool with its icon, its name and what it does.
const TOOLS: [(Tool, &str, &str, &str); 5] = [
    (Tool::Attract, icon::MAGNET, "Attract", "Hold the button to draw fish to the cursor."),
    (Tool::Repel, icon::ARROWS_OUT, "Repel", "Hold the button to scatter fish."),
    (Tool::AddFish, icon::FISH_SIMPLE, "Add fish", "Hold the button to release fish."),
    (Tool::Spray, icon::SPRAY_BOTTLE, "Spray", "Drag to draw; hold still to pour."),
    (Tool::Erase, icon::ERASER, "Erase", "Drag to remove cells and fish."),
];

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    Panel::bottom("toolbox").frame(theme::panel_frame()).resizable(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (tool, icon, name, help) in TOOLS {
                let lit = controls.settings.tools.selected == tool;
                Action::Select(tool).button(ui, controls, format!("{icon} {name}"), lit, help);
            }
            ui.separator();
            materials(ui, controls);
        });
        ui.horizontal_wrapped(|ui| size_and_help(ui, controls));
    });
}

fn materials(ui: &mut Ui, controls: &mut Controls) {
    let tool = &mut controls.settings.tools.selected;
    for (id, material) in controls.scene.materials.iter().filter(|(id, _)| *id != MaterialId::EMPTY)
    {
        let swatch = RichText::new("⏹").color(theme::rgb(material.colour(u8::MAX)));
        let button = egui::Button::new((swatch, material.name.as_str()))
            .selected(*tool == Tool::Spray && controls.material == id);
        if ui.add(button).on_hover_text(&material.description).clicked() {
            (*tool, controls.material) = (Tool::Spray, id);
        }
    }
}

fn size_and_help(ui: &mut Ui, controls: &mut Controls) {
    let tools = controls.settings.tools;
    let Some(size) = size_setting(tools.selected) else { return };
    ui.label(if tools.selected.is_lure() { "Reach" } else { "Brush size" });
    ui.spacing_mut().slider_width = 130.0;
    settings_panel::widget(ui, size, &mut controls.settings);
    settings_panel::way_back(ui, size, &mut controls.settings, controls.scene.settings);
    let help = match TOOLS.iter().find(|(tool, ..)| *tool == tools.selected) {
        Some((Tool::Attract, ..)) if tools.hover_attracts => "Hover to draw fish to the cursor.",
        found => found.map_or("", |(.., help)| help),
    };
    ui.label(theme::hint(format!("{}  {help}", size.help)));
}

/// The setting that says how far a tool reaches.
fn size_setting(tool: Tool) -> Option<&'static Setting> {
    let key = if tool.is_lure() { "flock.cursor.radius" } else { "tools.brush_extent" };
    SETTINGS.iter().find(|setting| setting.key == key)
}

/// Changes the reach of the tool in hand by notches of the wheel, within its slider.
pub(super) fn resize(settings: &mut Settings, notches: i32) {
    let factor = 1.15_f64.powi(notches);
    match size_setting(settings.tools.selected).map(|setting| (setting.field)(settings)) {
        Some(Field::Number(reach, scale)) => {
            let most = scale.slider.end().max(f64::from(*reach));
            *reach = (f64::from(*reach) * factor).clamp(0.1, most) as f32;
        }
        Some(Field::Count(extent, scale)) => {
            let (now, most) = (f64::from(*extent), scale.slider.end().max(f64::from(*extent)));
            let change =
                (now * factor - now).abs().max(f64::from(notches.abs())).copysign(notches.into());
            *extent = (now + change).round().clamp(1.0, most) as u32;
        }
        _ => {}
    }
}
