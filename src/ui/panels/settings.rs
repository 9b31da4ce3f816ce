//! The settings panel: a widget for every setting that can change while the world runs.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{CollapsingHeader, Color32, RichText, ScrollArea, Separator, Ui};

use super::crowd_advice::{self, CrowdAdvice};
use crate::edit::LoadedScene;
use crate::flock::Model;
use crate::habitat::Habitat;
use crate::scene::features::FEATURES;
use crate::scene::{Field, SETTINGS, Scene, Setting, SettingGroup, Settings, Tool, ViewSettings};
use crate::text::phrase;
use crate::ui::inspect::names_of_rules;
use crate::ui::playback::Requests;
use crate::ui::session::{CrowdScale, FishCount, PlayerSettings};
use crate::ui::shell::{Localise, Notices, ShowFocus, icon, setting_widgets, theme};

const LABEL_WIDTH: f32 = 76.0;
/// What a slider leaves of its row for its number and its restore button.
const NUMBER_WIDTH: f32 = 92.0;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    fish: Res<FishCount>,
    advice: Res<CrowdAdvice>,
    mut settings: ResMut<PlayerSettings>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    if advice.is_due(ui, &settings) {
        crowd_advice::explanation(ui);
        crowd_advice::button(ui, &mut settings, &mut notices);
        ui.separator();
    }
    let scene = &*scene.0;
    // The count slider shows and sets all the fish there are, however they came.
    let mut shown = Settings { fish_count: fish.0, ..settings.chosen };
    // Births and deaths are not the player's doing, so they do not bring up a restore button.
    let is_as_opened = settings.fish_count == scene.settings.fish_count;
    let default_count = if is_as_opened { fish.0 } else { scene.starting_fish() };
    let defaults = Settings { fish_count: default_count, ..scene.settings };

    ScrollArea::vertical().id_salt(&scene.name).auto_shrink(false).show_with_focus(ui, |ui| {
        for Section { group, title, starts_open } in sections(scene, shown.flock.model, ui) {
            let is_shown =
                |it: &&Setting| it.panel == Some(group) && it.unused_because(&shown).is_none();
            let rows: Vec<_> = SETTINGS.iter().filter(is_shown).collect();
            if rows.is_empty() {
                continue;
            }
            let header = CollapsingHeader::new(title).id_salt((&scene.name, group));
            header.default_open(starts_open).show_unindented(ui, |ui| {
                for setting in rows {
                    row(ui, setting, &mut shown, defaults);
                    if setting.key == "flock.count" {
                        make_room(ui, &mut settings.crowd_scale, &shown);
                    }
                }
            });
            ui.add(Separator::default().spacing(2.0));
        }
        if ui.button((icon::ARROW_COUNTER_CLOCKWISE, ui.say("panel-restore-all"))).clicked() {
            let view = ViewSettings { lab: shown.view.lab, ..defaults.view };
            shown = Settings { view, ..defaults.with_size(shown.size()) };
        }
    });

    // Moving water and bodies limit gravity. A save may have a gravity beyond those limits, and
    // keeps it until the player changes gravity or switches one of the two.
    let falling = |it: &Settings| (it.sand.gravity, it.fluid.enabled, it.bodies.enabled);
    if falling(&shown) != falling(&settings.chosen)
        && let Some(news) = setting_widgets::fit_gravity(&mut shown)
    {
        notices.tell(news);
    }
    settings.chosen = Settings { fish_count: settings.fish_count, ..shown };
    if shown.fish_count != fish.0 && scene.allows_tool(Tool::AddFish) {
        settings.set_population(shown.fish_count, scene, &mut requests);
    }
}

struct Section {
    group: SettingGroup,
    title: RichText,
    starts_open: bool,
}

/// The panel's sections, in order. Those that matter most in this scene start open.
fn sections(scene: &Scene, model: Model, ui: &Ui) -> Vec<Section> {
    let [separation, alignment, cohesion] = names_of_rules(model);
    let has_fish = scene.starting_fish() > 0;
    let is_plain_flock = has_fish && scene.settings.habitat != Habitat::Water;
    let section = |group, title: &str, rule, starts_open| {
        let colour = theme::rule_colour(rule).unwrap_or(Color32::WHITE);
        Section {
            group,
            title: RichText::new(ui.say(title.to_owned())).size(14.5).color(colour),
            starts_open,
        }
    };
    let of_features = FEATURES.declared.rules.iter().map(|rules| {
        section(SettingGroup::Feature(rules.table), &format!("section-{}", rules.table), "", true)
    });
    let of_core = [
        section(SettingGroup::Sand, "section-sand", "", !has_fish),
        section(SettingGroup::Water, "section-water", "", false),
        section(
            SettingGroup::Electricity,
            "section-electricity",
            "",
            scene.devices.parts().next().is_some(),
        ),
        section(SettingGroup::Fish, "section-fish", "", has_fish),
        section(SettingGroup::Senses, "section-senses", "", scene.settings.view.lab),
        section(SettingGroup::Separation, separation, "Separation", is_plain_flock),
        section(SettingGroup::Alignment, alignment, "Alignment", is_plain_flock),
        section(SettingGroup::Cohesion, cohesion, "Cohesion", is_plain_flock),
        section(SettingGroup::Cursor, "rule-cursor", "Cursor", false),
        section(SettingGroup::Avoidance, "rule-avoidance", "Avoidance", false),
        section(SettingGroup::Hunting, "section-hunting", "Fear", false),
        section(SettingGroup::Life, "section-life", "", scene.settings.life.has_generations()),
        section(SettingGroup::World, "section-world", "", false),
    ];
    of_features.chain(of_core).collect()
}

/// Shows the checkbox that enlarges the region for a crowd, once there are enough fish to need it.
fn make_room(ui: &mut Ui, crowd_scale: &mut CrowdScale, settings: &Settings) {
    let factor = CrowdScale { is_enabled: true, ..*crowd_scale }.factor(settings);
    if factor > 1.0 {
        let label =
            RichText::new(ui.say(phrase("panel-make-room").with("factor", format!("{factor:.1}"))))
                .color(theme::WARNING);
        ui.checkbox(&mut crowd_scale.is_enabled, label);
        explain(ui, ui.say("panel-make-room-help"));
    }
}

/// Shows one setting: its label, its widget and its restore button, with its help under them.
fn row(ui: &mut Ui, setting: &Setting, settings: &mut Settings, defaults: Settings) {
    let label = ui.say(setting.label());
    ui.push_id(setting.key, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if let Field::Flag(flag) = (setting.field)(settings) {
                ui.checkbox(flag, label);
            } else {
                let label = ui
                    .label(label)
                    .on_hover_text(ui.say(phrase("panel-key").with("key", setting.key)));
                ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
            }
            ui.spacing_mut().slider_width =
                (ui.max_rect().width() - LABEL_WIDTH - NUMBER_WIDTH).max(20.0);
            ui.spacing_mut().button_padding.x = 4.0;
            setting_widgets::editor(ui, setting, settings);
            setting_widgets::restore_button(ui, setting, settings, defaults);
        });
        explain(ui, ui.say(setting.help()));
    });
}

fn explain(ui: &mut Ui, help: String) {
    ui.add_space(-3.0);
    ui.label(theme::hint(help));
}
