//! The bottom bar: the tools, their reach and the palette.

use bevy_egui::egui::{Label, Panel, Ui, vec2};
use egui_phosphor::regular as icon;

use super::shortcuts::Action;
use super::{Controls, palette, settings_panel, theme};
use crate::scene::{Field, SETTINGS, Setting, Settings, Tool};

/// Each tool with its icon, its name and what it does.
const TOOLS: [(Tool, &str, &str, &str); 7] = [
    (Tool::Attract, icon::MAGNET, "Attract", "Hold the button to draw fish to the cursor."),
    (Tool::Repel, icon::ARROWS_OUT, "Repel", "Hold the button to scatter fish."),
    (Tool::AddFish, icon::FISH_SIMPLE, "Add fish", "Hold the button to release fish."),
    (Tool::Spray, icon::SPRAY_BOTTLE, "Spray", "Drag to draw; hold still to pour."),
    (Tool::Erase, icon::ERASER, "Erase", "Drag to remove cells and fish."),
    (Tool::Heat, icon::FLAME, "Heat", "Hold the button to warm, boil, light and melt things."),
    (Tool::Cool, icon::SNOWFLAKE, "Cool", "Hold the button to chill and freeze things."),
];

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    Panel::bottom("toolbox").frame(theme::panel_frame()).resizable(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (tool, icon, name, help) in TOOLS {
                let lit = controls.settings.tools.selected == tool;
                Action::Select(tool).button(ui, controls, format!("{icon} {name}"), lit, help);
            }
            ui.allocate_ui(vec2(280.0, ui.spacing().interact_size.y), |ui| {
                ui.horizontal(|ui| size(ui, controls))
            });
        });
        let in_hand = ui.horizontal_wrapped(|ui| palette::show(ui, controls)).inner;
        let tools = controls.settings.tools;
        let help = match TOOLS.iter().find(|(tool, ..)| *tool == tools.selected) {
            Some((Tool::Attract, ..)) if tools.hover_attracts => {
                "Hover to draw fish to the cursor."
            }
            found => found.map_or("", |(.., help)| help),
        };
        let line = in_hand.map_or(help.into(), |in_hand| format!("{in_hand}   ·   {help}"));
        ui.add(Label::new(theme::hint(line)).truncate());
    });
}

fn size(ui: &mut Ui, controls: &mut Controls) {
    let tool = controls.settings.tools.selected;
    let Some(size) = size_setting(tool) else { return };
    ui.separator();
    ui.label(if tool.is_lure() { "Reach" } else { "Brush" })
        .on_hover_text(format!("{} The wheel changes it too.", size.help));
    ui.spacing_mut().slider_width = 120.0;
    settings_panel::widget(ui, size, &mut controls.settings);
    settings_panel::way_back(ui, size, &mut controls.settings, controls.scene.settings);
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
