//! Actions and their keys. One table binds each key, names it in menus and fills the F1 list.

use std::sync::LazyLock;

use bevy::math::{IRect, IVec2, Vec2};
use bevy_egui::egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::camera::Camera;
use super::dialogs::{Dialog, FileUse};
use super::files::Errand;
use super::tools::kit;
use super::{Controls, toolbox};
use crate::edit::{Clip, Edit, Request};
use crate::scene::Tool;

/// What a key, a button or a menu item can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    PlayOrPause,
    Step,
    Reset,
    Undo,
    Redo,
    Select(Tool),
    /// Makes the tool in hand larger or smaller by this many notches.
    Resize(i32),
    SelectAll,
    Copy,
    Cut,
    Paste,
    Delete,
    Rotate,
    Mirror,
    Cancel,
    /// Zooms in or out by this many notches.
    Zoom(i32),
    Pan(IVec2),
    Fit,
    Follow,
    ToggleOverlay,
    ToggleHeatView,
    ToggleSettings,
    ToggleLab,
    TogglePanels,
    ToggleFullScreen,
    Save,
    Browse(FileUse),
    Help,
    Quit,
}

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

type Shortcut = (Modifiers, Key, Action, &'static str);

/// The commands' keys, and then the tools'.
pub(super) static SHORTCUTS: LazyLock<Vec<Shortcut>> = LazyLock::new(|| {
    let tools =
        Tool::all().map(|tool| (PLAIN, kit(tool).key, Action::Select(tool), kit(tool).name));
    COMMANDS.iter().copied().chain(tools).collect()
});

/// The first row that matches wins, so a chord with Shift comes before the same without.
#[rustfmt::skip]
const COMMANDS: &[Shortcut] = &[
    (PLAIN, Key::Space, Action::PlayOrPause, "Play or pause"),
    (PLAIN, Key::N, Action::Step, "Step one tick"),
    (PLAIN, Key::R, Action::Reset, "Start again"),
    (COMMAND_SHIFT, Key::Z, Action::Redo, "Redo"),
    (COMMAND, Key::Y, Action::Redo, "Redo"),
    (COMMAND, Key::Z, Action::Undo, "Undo"),
    (COMMAND_SHIFT, Key::S, Action::Browse(FileUse::Save), "Save as…"),
    (COMMAND, Key::S, Action::Save, "Save"),
    (COMMAND, Key::O, Action::Browse(FileUse::Open), "Open…"),
    (PLAIN, Key::F12, Action::Browse(FileUse::Screenshot), "Take a screenshot…"),
    (PLAIN, Key::F9, Action::Browse(FileUse::Gif), "Record a GIF…"),
    (PLAIN, Key::F1, Action::Help, "List the shortcuts"),
    (COMMAND, Key::Q, Action::Quit, "Quit"),
    (PLAIN, Key::OpenBracket, Action::Resize(-1), "Smaller tool"),
    (PLAIN, Key::CloseBracket, Action::Resize(1), "Larger tool"),
    (COMMAND, Key::A, Action::SelectAll, "Select all"),
    (COMMAND, Key::X, Action::Cut, "Cut"),
    (COMMAND, Key::C, Action::Copy, "Copy"),
    (COMMAND, Key::V, Action::Paste, "Paste"),
    (PLAIN, Key::Delete, Action::Delete, "Delete the selection"),
    (PLAIN, Key::T, Action::Rotate, "Rotate the paste"),
    (PLAIN, Key::Y, Action::Mirror, "Mirror the paste"),
    (PLAIN, Key::Escape, Action::Cancel, "Cancel or deselect"),
    (PLAIN, Key::Plus, Action::Zoom(1), "Zoom in"),
    (PLAIN, Key::Equals, Action::Zoom(1), "Zoom in"),
    (PLAIN, Key::Minus, Action::Zoom(-1), "Zoom out"),
    (PLAIN, Key::Num0, Action::Fit, "Fit to the window"),
    (PLAIN, Key::ArrowLeft, Action::Pan(IVec2::NEG_X), "Pan"),
    (PLAIN, Key::ArrowRight, Action::Pan(IVec2::X), "Pan"),
    (PLAIN, Key::ArrowUp, Action::Pan(IVec2::Y), "Pan"),
    (PLAIN, Key::ArrowDown, Action::Pan(IVec2::NEG_Y), "Pan"),
    (PLAIN, Key::F, Action::Follow, "Follow a fish"),
    (PLAIN, Key::O, Action::ToggleOverlay, "Search grid and forces"),
    (PLAIN, Key::H, Action::ToggleHeatView, "Heat view"),
    (PLAIN, Key::S, Action::ToggleSettings, "Settings panel"),
    (PLAIN, Key::K, Action::ToggleLab, "Lab panel"),
    (PLAIN, Key::F2, Action::TogglePanels, "Hide all panels"),
    (PLAIN, Key::F11, Action::ToggleFullScreen, "Full screen"),
];

pub(super) fn handle(ui: &Ui, controls: &mut Controls) {
    if ui.ctx().text_edit_focused() || controls.dialog.is_some() {
        return;
    }
    // Keys that are used here are taken out, or Space would also press the focused button.
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, modifiers, repeat, pressed: true, .. } = event else {
                return true;
            };
            let bound = SHORTCUTS
                .iter()
                .find(|(chord, bound, ..)| *bound == key && modifiers.matches_logically(*chord));
            if let Some((.., action, _)) =
                bound.filter(|(.., action, _)| !repeat || action.repeats())
            {
                action.perform(controls);
            }
            bound.is_none() || key == Key::Escape
        });
        // On a slow frame, the letter of a quick Ctrl+S also arrives as text for the new dialog.
        input.events.retain(|event| controls.dialog.is_none() || !matches!(event, Event::Text(_)));
    });
}

impl Action {
    fn repeats(self) -> bool {
        matches!(
            self,
            Self::Step | Self::Resize(_) | Self::Zoom(_) | Self::Pan(_) | Self::Undo | Self::Redo
        )
    }

    pub(super) fn perform(self, controls: &mut Controls) {
        let camera = &mut controls.camera;
        match self {
            Self::PlayOrPause => controls.paused ^= true,
            Self::Step => controls.step(),
            Self::Reset => controls.reset(),
            Self::Undo => controls.requests.push(Request::Undo),
            Self::Redo => controls.requests.push(Request::Redo),
            Self::Select(tool) => {
                (controls.settings.tools.selected, controls.is_pasting) = (tool, false)
            }
            Self::Resize(notches) => toolbox::resize(&mut controls.settings, notches),
            Self::SelectAll => controls.selection = Some(whole_world(controls)),
            Self::Copy | Self::Cut => match controls.selection {
                Some(area) => controls.errands.push(Errand::Copy { area, cuts: self == Self::Cut }),
                None => controls.notices.tell("Select something first: press M and drag."),
            },
            Self::Paste => start_pasting(controls),
            Self::Delete => {
                controls.selection.into_iter().for_each(|area| controls.edit(Edit::Clear(area)))
            }
            Self::Rotate => turn_paste(controls, Clip::rotated),
            Self::Mirror => turn_paste(controls, Clip::mirrored),
            Self::Cancel if controls.hand.is_down() => controls.hand.drop_stroke(),
            Self::Cancel => {
                controls.overlay.fish.take_if(|_| !camera.follows);
                (controls.is_pasting, controls.selection, controls.shows_panels) =
                    (false, None, true)
            }
            Self::Zoom(notches) => camera.zoom *= 1.4_f32.powi(notches),
            Self::Pan(way) => {
                (camera.centre, camera.follows) =
                    (camera.centre + way.as_vec2() * Vec2::splat(0.12) / camera.zoom, false)
            }
            Self::Fit => *camera = Camera::default(),
            Self::Follow => {
                (camera.zoom, camera.follows) = (
                    if camera.follows { camera.zoom } else { camera.zoom.max(3.0) },
                    !camera.follows,
                )
            }
            Self::ToggleOverlay => controls.settings.view.search_grid ^= true,
            Self::ToggleLab => controls.settings.view.lab ^= true,
            Self::ToggleHeatView => controls.settings.view.heat ^= true,
            Self::ToggleSettings => controls.preferences.shows_settings ^= true,
            Self::TogglePanels => controls.shows_panels ^= true,
            Self::ToggleFullScreen => controls.preferences.is_full_screen ^= true,
            Self::Save => match controls.file.clone() {
                Some(path) => controls.errands.push(Errand::File(FileUse::Save, path)),
                None => Self::Browse(FileUse::Save).perform(controls),
            },
            Self::Browse(FileUse::Gif) if controls.is_filming() => {
                controls.errands.push(Errand::StopRecording)
            }
            Self::Browse(purpose) => controls.dialog = Some(Dialog::file(purpose, controls)),
            Self::Help => controls.dialog = Some(Dialog::Help),
            Self::Quit => controls.quit = true,
        }
    }

    /// Its name and its first key, if it has one.
    fn binding(self, ui: &Ui) -> Option<(&'static str, String)> {
        let &(modifiers, key, _, name) =
            SHORTCUTS.iter().find(|(.., action, _)| *action == self)?;
        Some((name, chord_name(ui, modifiers, key)))
    }

    /// Adds a button for this action, whose tooltip ends with the key.
    pub(super) fn button(self, ui: &mut Ui, controls: &mut Controls, button: Button, help: &str) {
        let key = self.binding(ui).map(|(_, key)| format!("  [{key}]"));
        if ui.add(button).on_hover_text(format!("{help}{}", key.unwrap_or_default())).clicked() {
            self.perform(controls);
        }
    }

    /// Adds a menu item with this action's name and key.
    pub(super) fn item(self, ui: &mut Ui, controls: &mut Controls, is_enabled: bool, is_on: bool) {
        let (name, key) = self.binding(ui).unwrap_or_default();
        if ui
            .add_enabled(is_enabled, Button::new(name).shortcut_text(key).selected(is_on))
            .clicked()
        {
            self.perform(controls);
        }
    }
}

/// A chord as this platform writes it, with punctuation as it stands on the key.
pub(super) fn chord_name(ui: &Ui, modifiers: Modifiers, key: Key) -> String {
    let name = ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
    if key.symbol_or_name().is_ascii() || key == Key::Minus {
        name.replace(key.name(), key.symbol_or_name())
    } else {
        name
    }
}

pub(super) fn whole_world(controls: &Controls) -> IRect {
    IRect::from_corners(IVec2::ZERO, controls.settings.size().as_ivec2())
}

fn start_pasting(controls: &mut Controls) {
    let Some(clip) = controls.clipboard.clone() else {
        return controls.notices.tell("There is nothing to paste yet.");
    };
    (controls.is_pasting, controls.selection) = (true, None);
    let unknown = clip.unknown_to(&controls.scene);
    if !unknown.is_empty() {
        controls
            .notices
            .tell(format!("This world has no {}, so that is left out.", unknown.join(" or ")));
    }
}

fn turn_paste(controls: &mut Controls, turn: fn(&Clip) -> Clip) {
    if let Some(clip) = controls.clipboard.as_mut().filter(|_| controls.is_pasting) {
        *clip = turn(clip).into();
    }
}
