//! The status line in the top bar. It shows every message except errors and warnings, so that no
//! message covers the world.

use bevy::prelude::*;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Button, Color32, FontId, Label, ProgressBar, RichText, Ui};

use super::crowd_advice::{self, CrowdAdvice};
use crate::edit::LoadedScene;
use crate::scene::{Scene, Tool};
use crate::text::{Language, phrase};
use crate::ui::challenge;
use crate::ui::files::{LastWorld, Recording, ShelfRequest};
use crate::ui::input::Action;
use crate::ui::playback::{Playback, Statistics};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Appearance, Drawer, Localise, Notices, theme};
use crate::ui::tools::{Clipboard, Palette, ToolInfo, help_of};

/// How long a tool or a material is explained after it was chosen.
const ADVICE_SECONDS: f64 = 8.0;
/// The width that a recording's progress bar leaves for its buttons.
const BUTTONS_WIDTH: f32 = 210.0;

/// Shows that the world is paused, how fast it is being wound on, or how much it has slowed down.
pub(super) fn pace(InMut(ui): InMut<Ui>, playback: Res<Playback>, statistics: Res<Statistics>) {
    let text = if playback.is_paused {
        phrase("status-paused")
    } else if playback.is_fast_forwarding() {
        phrase("status-fast-forward")
            .with("speed", format!("{:.1}", statistics.share_of_due * playback.speed))
    } else if let Some(share) = statistics.slowed_to {
        phrase("status-slowed").with("percent", (share * 100.0).round())
    } else {
        return;
    };
    ui.label(RichText::new(ui.say(text)).size(11.5).color(theme::WARNING));
}

/// The status line's explanation of the selected tool and material.
#[derive(Default)]
pub(super) struct Advice {
    text: String,
    /// The scene's own line on what to try, as last seen. A change means that a scene has opened,
    /// and the tool that it selects must not hide that line with an explanation.
    scene_line: Option<String>,
    until: f64,
    /// The egui pass in which the scene opened. A challenge's limits may change the tool in the
    /// first passes, and that does not count as the player's choice.
    opened_in_pass: u64,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    mut settings: ResMut<PlayerSettings>,
    crowd: Res<CrowdAdvice>,
    appearance: Res<Appearance>,
    palette: Res<Palette>,
    clipboard: Res<Clipboard>,
    playback: Res<Playback>,
    mut notices: ResMut<Notices>,
    recording: Option<ResMut<Recording>>,
    mut last_world: ResMut<LastWorld>,
    mut advice: Local<Advice>,
    mut commands: Commands,
) {
    let now = ui.input(|input| input.time);
    let scene_line = ui.translate(scene.0.what_to_try());
    let text = explain(&scene.0, &settings, &palette, &clipboard, ui.language());
    let pass = ui.ctx().cumulative_pass_nr();
    if advice.scene_line.as_ref() != Some(&scene_line) {
        let scene_line = Some(scene_line.clone());
        *advice = Advice { text, scene_line, until: now, opened_in_pass: pass };
    } else if pass <= advice.opened_in_pass + 1 {
        advice.text = text;
    } else if advice.text != text {
        advice.text = text;
        advice.until = now + ADVICE_SECONDS;
    }

    ui.add_space(8.0);
    if let Some(mut recording) = recording {
        progress(ui, &mut recording);
    } else if playback.is_replaying() {
        if ui.button(ui.say("status-stop")).clicked() {
            commands.trigger(Action::RecordPast);
        }
        line(ui, ui.say("status-replaying"), theme::WARNING);
    } else if let Some(news) = &notices.news {
        line(ui, ui.say(news.clone()), theme::WARNING);
    } else if crowd.is_due(ui, &settings) && appearance.drawer != Some(Drawer::Settings) {
        crowd_advice::button(ui, &mut settings, &mut notices);
    } else if now < advice.until || clipboard.is_pasting {
        line(ui, advice.text.clone(), ui.visuals().text_color());
    } else if let Some(entry) = last_world.entry.as_ref().filter(|_| last_world.is_offered) {
        let restore = ui.add(Button::new(ui.say("status-restore")).selected(true));
        if restore.on_hover_text(&entry.label.name).clicked() {
            commands.trigger(ShelfRequest::Open(entry.clone()));
        }
        last_world.is_offered &= !ui.button(ui.say("status-not-now")).clicked();
    } else if scene.0.challenge.is_none() || challenge::fits_instruction(ui) {
        line(ui, scene_line, ui.visuals().weak_text_color());
    }
}

fn line(ui: &mut Ui, text: String, colour: Color32) {
    let mut job =
        LayoutJob::simple(text, FontId::proportional(12.5), colour, ui.available_width() - 4.0);
    job.wrap.max_rows = 2;
    ui.add(Label::new(ui.painter().layout_job(job)));
}

fn explain(
    scene: &Scene,
    settings: &PlayerSettings,
    palette: &Palette,
    clipboard: &Clipboard,
    language: Language,
) -> String {
    let tool = settings.tools.selected;
    let info = ToolInfo::of(tool);
    let help = if clipboard.is_pasting {
        language.say("status-pasting")
    } else if tool == Tool::Attract && settings.tools.hover_attracts {
        language.say("status-hover")
    } else {
        language.say(help_of(tool))
    };
    let [name, description] = match palette.species {
        _ if clipboard.is_pasting => return help,
        Some(id) if tool == Tool::AddFish => {
            [&scene.species_table[id].name, &scene.species_table[id].description]
        }
        _ if info.lays_material() => [
            &scene.materials[palette.material].name,
            &scene.materials[palette.material].description,
        ],
        _ => return help,
    }
    .map(|text| language.translate(text));
    format!("{name}: {description}  ·  {help}")
}

fn progress(ui: &mut Ui, recording: &mut Recording) {
    let (text, done) = recording.progress();
    let width = (ui.available_width() - BUTTONS_WIDTH).max(20.0);
    ui.add(ProgressBar::new(done).desired_width(width).text(ui.say(text)));
    if recording.is_capturing() && ui.button(ui.say("status-stop")).clicked() {
        recording.stop();
    }
    if ui.button(ui.say("button-cancel")).clicked() {
        recording.cancel();
    }
}
