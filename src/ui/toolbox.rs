//! The tools down the left, and under the world their options, the palette and the timeline.

use bevy_egui::egui::{Button, ComboBox, Label, Panel, ScrollArea, TextWrapMode, Ui, vec2};
use egui_phosphor::regular as icon;

use super::pen::Covers;
use super::shortcuts::Action;
use super::tools::{Choice, Kit, kit};
use super::{Controls, Readout, menus, palette, settings_panel, theme, timeline_bar};
use crate::sand::Tip;
use crate::scene::{Field, SETTINGS, Setting, Settings, Tool};

const TOOL_WIDTH: f32 = 100.0;

/// The tools that start a group of buttons.
const AFTER_A_GAP: [Tool; 2] = [Tool::Spray, Tool::Erase];

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    Panel::bottom("toolbox").frame(theme::panel_frame()).resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| timeline_bar::show(ui, controls, readout));
        // Rows scroll rather than wrap, so that changing tool never moves the world.
        ScrollArea::horizontal()
            .id_salt("options")
            .show(ui, |ui| ui.horizontal(|ui| options(ui, controls)));
        let in_hand = ScrollArea::horizontal()
            .id_salt("palette")
            .show(ui, |ui| ui.horizontal(|ui| palette::show(ui, controls)).inner);
        let tools = controls.settings.tools;
        let help = if controls.is_pasting {
            "Click to lay it down. T rotates, Y mirrors and Esc cancels."
        } else if tools.selected == Tool::Attract && tools.hover_attracts {
            "Hover to draw fish to the cursor."
        } else {
            kit(tools.selected).help
        };
        let line = in_hand.inner.map_or(help.into(), |in_hand| format!("{help}   ·   {in_hand}"));
        ui.add(Label::new(theme::hint(line)).truncate());
    });
    Panel::left("tools")
        .frame(theme::panel_frame())
        .resizable(false)
        .exact_size(TOOL_WIDTH + 20.0)
        .show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                for tool in Tool::all() {
                    ui.add_space(if AFTER_A_GAP.contains(&tool) { 6.0 } else { 0.0 });
                    let Kit { icon, name, help, .. } = kit(tool);
                    let button = Button::new(format!("{icon} {name}"))
                        .right_text("")
                        .wrap_mode(TextWrapMode::Extend)
                        .min_size(vec2(TOOL_WIDTH, 0.0))
                        .selected(controls.settings.tools.selected == tool);
                    Action::Select(tool).button(ui, controls, button, help);
                }
            });
        });
}

fn options(ui: &mut Ui, controls: &mut Controls) {
    let tool = controls.settings.tools.selected;
    if controls.is_pasting || tool == Tool::Select {
        return clipboard(ui, controls);
    }
    let kit = kit(tool);
    if kit.offers(Choice::Size) {
        size(ui, controls);
    }
    let pen = &mut controls.preferences.pen;
    if kit.offers(Choice::Tip) {
        for (tip, symbol, name) in [
            (Tip::Round, icon::CIRCLE, "Round"),
            (Tip::Square, icon::SQUARE, "Square"),
            (Tip::Diamond, icon::DIAMOND, "Diamond"),
        ] {
            let button = ui
                .selectable_value(&mut pen.tip, tip, symbol)
                .on_hover_text(format!("{name} brush"));
            ui.ctx().accesskit_node_builder(button.id, |node| node.set_label(name));
        }
    }
    if kit.offers(Choice::Sprayed) {
        ui.checkbox(&mut pen.is_sprayed, "Sprayed")
            .on_hover_text("Scatters cells instead of filling them all");
    }
    if kit.offers(Choice::Filled) {
        ui.checkbox(&mut pen.fills, "Filled");
    }
    if kit.offers(Choice::Covers) {
        covers(ui, controls);
    }
}

fn covers(ui: &mut Ui, controls: &mut Controls) {
    let (covers, materials) = (&mut controls.preferences.pen.covers, &controls.scene.materials);
    let chosen = match covers {
        Covers::Anything => "Over anything".into(),
        Covers::Empty => "Only empty cells".into(),
        Covers::One => format!("Only over {}", materials[controls.replaced].name),
    };
    let combo = ComboBox::from_id_salt("covers")
        .width(132.0)
        .height(360.0)
        .selected_text(chosen)
        .show_ui(ui, |ui| {
            ui.selectable_value(covers, Covers::Anything, "Over anything");
            ui.selectable_value(covers, Covers::Empty, "Only empty cells");
            ui.separator();
            for (id, material) in materials.iter().skip(1) {
                if ui
                    .selectable_label(
                        *covers == Covers::One && controls.replaced == id,
                        format!("Only over {}", material.name),
                    )
                    .clicked()
                {
                    (*covers, controls.replaced) = (Covers::One, id);
                }
            }
        });
    combo.response.on_hover_text("Which cells the tool may change");
}

fn clipboard(ui: &mut Ui, controls: &mut Controls) {
    let (has_selection, has_clip) = (controls.selection.is_some(), controls.clipboard.is_some());
    let actions = if controls.is_pasting {
        vec![
            (Action::Rotate, "Rotate", true),
            (Action::Mirror, "Mirror", true),
            (Action::Cancel, "Cancel", true),
        ]
    } else {
        vec![
            (Action::Copy, "Copy", has_selection),
            (Action::Cut, "Cut", has_selection),
            (Action::Delete, "Delete", has_selection),
            (Action::Paste, "Paste", has_clip),
        ]
    };
    for (action, name, is_enabled) in actions {
        ui.add_enabled_ui(is_enabled, |ui| action.button(ui, controls, Button::new(name), name));
    }
    menus::stamp_items(ui, controls);
}

fn size(ui: &mut Ui, controls: &mut Controls) {
    let tool = controls.settings.tools.selected;
    let Some(size) = size_setting(tool) else { return };
    ui.label(if kit(tool).is_lure() { "Reach" } else { "Brush" })
        .on_hover_text(format!("{} The wheel changes it too.", size.help));
    ui.spacing_mut().slider_width = 100.0;
    settings_panel::widget(ui, size, &mut controls.settings);
    settings_panel::way_back(ui, size, &mut controls.settings, controls.scene.settings);
}

/// The setting that says how far a tool reaches.
fn size_setting(tool: Tool) -> Option<&'static Setting> {
    let key = if kit(tool).is_lure() { "flock.cursor.radius" } else { "tools.brush_extent" };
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
