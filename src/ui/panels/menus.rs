//! The File, Edit, View, Lab and language menus.

use bevy::prelude::*;
use bevy_egui::egui::containers::menu::MenuButton;
use bevy_egui::egui::{self, Button, RichText, ScrollArea, Ui};

use super::my_worlds::MyWorlds;
use super::new_world::NewWorld;
use super::size_form::SizeForm;
use super::stamps;
use crate::IN_BROWSER;
use crate::edit::{Edit, History, LoadedScene};
use crate::scene::{FlowOverlay, WaterOverlay};
use crate::text::{Language, phrase};
use crate::ui::audio::Speaker;
use crate::ui::canvas::Camera;
use crate::ui::files::{
    Browse, FileChosen, FilePurpose, LastWorld, RecentFiles, Recording, Shelf, ShelfRequest,
};
use crate::ui::input::{Action, ActionButtons};
use crate::ui::lab::{ActiveLesson, Lessons, StartLesson};
use crate::ui::links::{CopyLink, LinkForm};
use crate::ui::playback::{Playback, Requests};
use crate::ui::session::{FishCount, PlayerSettings};
use crate::ui::shell::{
    Appearance, Drawer, Localise, Named, OpenDialog, ShowFocus, icon, show_widget, theme,
};
use crate::ui::tools::{Clipboard, Selection};

const SCALES: [f32; 7] = [0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0];
const VOLUMES: [f32; 6] = [0.1, 0.2, 0.35, 0.5, 0.75, 1.0];

type Menu = fn(&mut World, &mut Ui);

const MENUS: [(&str, Menu); 5] = [
    ("menu-file", |world, ui| show_widget(world, ui, file)),
    ("menu-edit", edit),
    ("menu-view", |world, ui| show_widget(world, ui, view)),
    ("menu-lab", |world, ui| show_widget(world, ui, lab)),
    ("menu-language", |world, ui| show_widget(world, ui, language)),
];

pub(super) fn side_by_side(world: &mut World, ui: &mut Ui) {
    for (name, menu) in MENUS {
        let button = Button::new(ui.say(name)).frame_when_inactive(false);
        MenuButton::from_button(button).ui(ui, |ui| scrolling(world, ui, menu));
    }
}

pub(super) fn folded(world: &mut World, ui: &mut Ui) {
    let button = Button::new(RichText::new(icon::LIST).size(16.0)).frame_when_inactive(false);
    let (button, _) = MenuButton::from_button(button).ui(ui, |ui| {
        for (name, menu) in MENUS {
            ui.menu_button(ui.say(name), |ui| scrolling(world, ui, menu));
        }
    });
    button.named("menu-all");
}

/// Shows a menu in a scroll area, since the longer menus do not fit on a phone held sideways.
fn scrolling(world: &mut World, ui: &mut Ui, menu: Menu) {
    let height = ui.content_rect().height() - 60.0;
    ScrollArea::vertical()
        .min_scrolled_height(height)
        .max_height(height)
        .show_with_focus(ui, |ui| menu(world, ui));
}

fn edit(world: &mut World, ui: &mut Ui) {
    show_widget(world, ui, undo_and_clipboard);
    show_widget(world, ui, stamps::show);
    ui.separator();
    show_widget(world, ui, whole_world);
}

/// The language menu. Each language is named in itself, for a player who cannot read the current
/// one.
fn language(InMut(ui): InMut<Ui>, mut appearance: ResMut<Appearance>) {
    for language in Language::ALL {
        if ui.radio(ui.language() == language, language.say("menu-own-language")).clicked() {
            appearance.language = Some(language);
        }
    }
    ui.label(theme::hint(ui.say("menu-translation")));
}

fn file(
    InMut(ui): InMut<Ui>,
    settings: Res<PlayerSettings>,
    last_world: Res<LastWorld>,
    recording: Option<Res<Recording>>,
    mut recent: ResMut<RecentFiles>,
    shelf: Res<Shelf>,
    lesson: Option<Res<ActiveLesson>>,
    mut playback: ResMut<Playback>,
    history: Res<History>,
    mut requests: ResMut<Requests>,
    mut dialog: ResMut<OpenDialog>,
    mut actions: ActionButtons,
    mut commands: Commands,
) {
    if ui.button(ui.say("menu-new")).clicked() {
        dialog.open(NewWorld::new(settings.size()));
    }
    actions.item(ui, Action::Open);
    ui.add_enabled_ui(!recent.paths.is_empty(), |ui| {
        ui.menu_button(ui.say("menu-recent"), |ui| recent_files(ui, &mut recent, &mut commands))
    });
    // A lesson has its own way back, which its later steps would otherwise hide.
    let can_go_back = history.has_previous_world() && lesson.is_none();
    if ui.add_enabled(can_go_back, Button::new(ui.say("menu-previous"))).clicked() {
        // The world may have been left paused, with a drawing that would fall.
        playback.is_paused = true;
        requests.go_back();
    }
    let restore = Button::new(ui.say("menu-restore"));
    if ui.add_enabled(last_world.entry.is_some(), restore).clicked()
        && let Some(entry) = &last_world.entry
    {
        commands.trigger(ShelfRequest::Open(entry.clone()));
    }
    if ui.add_enabled(shelf.is_kept, Button::new(ui.say("menu-my-worlds"))).clicked() {
        dialog.open(MyWorlds::default());
    }
    actions.item(ui, Action::Save);
    actions.item(ui, Action::SaveAs);
    ui.separator();
    if ui.button(ui.say("menu-link-moment")).clicked() {
        commands.trigger(CopyLink::Moment);
    }
    if ui.button(ui.say("menu-link-start")).clicked() {
        commands.trigger(CopyLink::Start);
    }
    if ui.button(ui.say("menu-link-open")).clicked() {
        dialog.open(LinkForm::default());
    }
    ui.separator();
    if ui.button(ui.say("menu-import")).clicked() {
        commands.trigger(Browse(FilePurpose::ImportPicture));
    }
    if ui.button(ui.say("menu-export")).clicked() {
        commands.trigger(Browse(FilePurpose::ExportScene));
    }
    if ui.button(ui.say("menu-measures")).clicked() {
        commands.trigger(Browse(FilePurpose::ExportMeasures));
    }
    ui.separator();
    actions.item_if(ui, Action::RecordPast, recording.is_none());
    actions.item_if(ui, Action::Screenshot, recording.is_none());
    actions.item_if(ui, Action::RecordGif, recording.is_none());
    if !IN_BROWSER {
        ui.separator();
        actions.item(ui, Action::Quit);
    }
}

fn recent_files(ui: &mut Ui, recent: &mut RecentFiles, commands: &mut Commands) {
    for path in &recent.paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let button = match recent.thumbnails.get_mut(path) {
            Some(thumbnail) => {
                let picture = egui::Image::new(thumbnail.texture(ui.ctx()));
                Button::new((picture.fit_to_exact_size(egui::vec2(96.0, 54.0)), name))
            }
            None => Button::new(name),
        };
        if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
            commands.trigger(FileChosen { purpose: FilePurpose::Open, path: path.clone() });
        }
    }
}

fn undo_and_clipboard(
    InMut(ui): InMut<Ui>,
    history: Res<History>,
    selection: Res<Selection>,
    clipboard: Res<Clipboard>,
    mut actions: ActionButtons,
) {
    let [undo_steps, redo_steps] = history.steps();
    actions.item_if(ui, Action::Undo, undo_steps > 0);
    actions.item_if(ui, Action::Redo, redo_steps > 0);
    ui.separator();
    actions.item(ui, Action::SelectAll);
    for action in [Action::Cut, Action::Copy, Action::Delete] {
        actions.item_if(ui, action, selection.0.is_some());
    }
    actions.item_if(ui, Action::Paste, clipboard.clip.is_some());
}

fn whole_world(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    settings: Res<PlayerSettings>,
    mut dialog: ResMut<OpenDialog>,
    mut requests: ResMut<Requests>,
    mut actions: ActionButtons,
) {
    actions.item(ui, Action::Toggle(Drawer::Editor));
    if scene.0.challenge.is_some() {
        ui.disable();
    }
    if ui.button(ui.say("menu-resize")).clicked() {
        dialog.open(SizeForm::resize(settings.size()));
    }
    if ui.button(ui.say("menu-clear")).clicked() {
        requests.edit(Edit::Clear(settings.whole_world()));
    }
}

fn view(
    InMut(ui): InMut<Ui>,
    camera: Res<Camera>,
    speaker: Option<Res<Speaker>>,
    fish: Res<FishCount>,
    settings: Res<PlayerSettings>,
    mut appearance: ResMut<Appearance>,
    mut actions: ActionButtons,
) {
    for action in [Action::Zoom(1), Action::Zoom(-1), Action::Fit] {
        actions.item(ui, action);
    }
    actions.add_item(ui, Action::Follow, fish.0 > 0, camera.follows);
    ui.separator();
    actions.toggle(ui, Action::ToggleSearchGrid, settings.view.search_grid);
    actions.toggle(ui, Action::ToggleHeatView, settings.view.heat);
    actions.toggle(ui, Action::ToggleVoltsView, settings.view.volts);
    let shows_flow = settings.view.flow != FlowOverlay::Off;
    actions.add_item(ui, Action::NextFlowView, settings.fluid.enabled, shows_flow);
    let shows_water = settings.view.water != WaterOverlay::Off;
    actions.add_item(ui, Action::NextWaterView, settings.life.ecosystem, shows_water);
    actions.toggle(ui, Action::TogglePlainLook, appearance.is_plain() || settings.view.plain);
    ui.separator();
    actions.item(ui, Action::TogglePanels);
    actions.toggle(ui, Action::ToggleFullScreen, appearance.is_full_screen);
    ui.menu_button(ui.say("menu-scale"), |ui| {
        for scale in SCALES {
            ui.radio_value(&mut appearance.scale, scale, format!("{:.0}%", scale * 100.0));
        }
    });
    if speaker.is_some_and(|speaker| speaker.is_connected()) {
        ui.separator();
        actions.toggle(ui, Action::Mute, appearance.is_muted);
        ui.menu_button(ui.say("menu-volume"), |ui| {
            for volume in VOLUMES {
                let label = format!("{:.0}%", volume * 100.0);
                if ui.radio_value(&mut appearance.volume, volume, label).clicked() {
                    appearance.is_muted = false;
                }
            }
        });
    }
    ui.separator();
    actions.item(ui, Action::Help);
}

fn lab(
    InMut(ui): InMut<Ui>,
    settings: Res<PlayerSettings>,
    lessons: Res<Lessons>,
    mut actions: ActionButtons,
    mut commands: Commands,
) {
    actions.toggle(ui, Action::ToggleLab, settings.view.lab);
    ui.separator();
    for lesson in lessons.iter() {
        if ui
            .button(ui.say(phrase("menu-lesson").with("title", ui.say(lesson.title.clone()))))
            .clicked()
        {
            commands.trigger(StartLesson { lesson: lesson.clone(), step: 0 });
        }
    }
}
