//! The options of the selected tool.

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Ui};

use super::{parts, probe_options, stamps};
use crate::edit::LoadedScene;
use crate::sand::{Materials, Tip};
use crate::scene::{Settings, Tool};
use crate::text::phrase;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Localise, Named, icon, setting_widgets, show_widget, theme};
use crate::ui::tools::{Covers, Palette, Pen, ToolInfo, ToolOption, help_of, size_setting};

const TIPS: [(Tip, &str, &str); 3] = [
    (Tip::Round, icon::CIRCLE, "option-round"),
    (Tip::Square, icon::SQUARE, "option-square"),
    (Tip::Diamond, icon::DIAMOND, "option-diamond"),
];

pub(super) fn show(world: &mut World, ui: &mut Ui) {
    let tool = world.resource::<PlayerSettings>().tools.selected;
    ui.label(ui.say(help_of(tool)));
    ui.add_space(4.0);
    if tool == Tool::Select {
        ui.horizontal_wrapped(|ui| show_widget(world, ui, stamps::show));
    } else if ToolInfo::of(tool).offers(ToolOption::Measure) {
        show_widget(world, ui, probe_options::show);
    } else if ToolInfo::of(tool).offers(ToolOption::Part) {
        show_widget(world, ui, parts::in_drawer);
    } else {
        show_widget(world, ui, brush_options);
    }
}

fn brush_options(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    mut settings: ResMut<PlayerSettings>,
    mut pen: ResMut<Pen>,
    mut palette: ResMut<Palette>,
) {
    let info = ToolInfo::of(settings.tools.selected);
    if info.offers(ToolOption::Reach) || info.offers(ToolOption::Size) {
        ui.horizontal(|ui| size(ui, &mut settings, scene.0.settings));
    }
    if info.offers(ToolOption::Tip) {
        ui.horizontal_wrapped(|ui| {
            for (tip, symbol, name) in TIPS {
                ui.selectable_value(&mut pen.tip, tip, (symbol, ui.say(name)));
            }
        });
    }
    let mut switch = |option, is_on: &mut bool, name: &'static str| {
        if info.offers(option) {
            ui.checkbox(is_on, ui.say(name));
            ui.label(theme::hint(ui.say(format!("{name}-help"))));
        }
    };
    switch(ToolOption::Sprayed, &mut pen.is_sprayed, "option-sprayed");
    switch(ToolOption::Filled, &mut pen.fills, "option-filled");
    switch(ToolOption::Loose, &mut pen.is_loose, "option-loose");
    if info.offers(ToolOption::Covers) {
        covers(ui, &mut palette.covers, &scene.0.materials);
    }
}

fn size(ui: &mut Ui, settings: &mut Settings, defaults: Settings) {
    let Some(size) = size_setting(settings.tools.selected) else { return };
    ui.label(ui.say(size.label()));
    ui.spacing_mut().slider_width = (ui.available_width() - 100.0).max(20.0);
    setting_widgets::editor(ui, size, settings);
    setting_widgets::restore_button(ui, size, settings, defaults);
}

fn covers(ui: &mut Ui, chosen: &mut Covers, materials: &Materials) {
    let language = ui.language();
    let label = |covers| {
        language.say(match covers {
            Covers::Anything => phrase("option-anything"),
            Covers::Empty => phrase("option-empty"),
            Covers::Only(id) => {
                phrase("option-only").with("name", language.translate(&materials[id].name))
            }
        })
    };
    let combo = ComboBox::from_id_salt("covers").width(132.0).height(360.0);
    combo
        .selected_text(label(*chosen))
        .show_ui(ui, |ui| {
            for covers in [Covers::Anything, Covers::Empty] {
                ui.selectable_value(chosen, covers, label(covers));
            }
            ui.separator();
            for covers in materials.iter().skip(1).map(|(id, _)| Covers::Only(id)) {
                ui.selectable_value(chosen, covers, label(covers));
            }
        })
        .response
        .named("option-covers");
    ui.label(theme::hint(ui.say("option-covers")));
}
