//! The table of keyboard shortcuts. It also names the actions in the menus and in the F1 help.

use bevy::prelude::*;
use bevy_egui::egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::action::Action;
use crate::ui::shell::{Drawer, InterfacePass, OpenDialog, RootUi, Stage, id_of_world};

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The shortcuts other than the tools' keys. The first row that matches wins, so a chord with Shift
/// must come before the same chord without it.
#[rustfmt::skip]
const COMMANDS: &[Shortcut] = &[
    bind(PLAIN, Key::Space, Action::PlayOrPause, "action-play"),
    bind(PLAIN, Key::N, Action::Step, "action-step"),
    bind(PLAIN, Key::Period, Action::FastForward, "action-fast-forward"),
    bind(PLAIN, Key::R, Action::Reset, "action-reset"),
    bind(COMMAND_SHIFT, Key::Z, Action::Redo, "action-redo"),
    bind(COMMAND, Key::Y, Action::Redo, "action-redo"),
    bind(COMMAND, Key::Z, Action::Undo, "action-undo"),
    bind(COMMAND_SHIFT, Key::S, Action::SaveAs, "action-save-as"),
    bind(COMMAND, Key::S, Action::Save, "action-save"),
    bind(COMMAND, Key::O, Action::Open, "action-open"),
    bind(PLAIN, Key::F12, Action::Screenshot, "action-screenshot"),
    bind(Modifiers::SHIFT, Key::F9, Action::RecordPast, "action-past"),
    bind(PLAIN, Key::F9, Action::RecordGif, "action-gif"),
    bind(Modifiers::SHIFT, Key::M, Action::Mute, "action-mute"),
    bind(PLAIN, Key::F1, Action::Help, "action-help"),
    bind(COMMAND, Key::Q, Action::Quit, "action-quit"),
    bind(PLAIN, Key::OpenBracket, Action::ResizeTool(-1), "action-smaller"),
    bind(PLAIN, Key::CloseBracket, Action::ResizeTool(1), "action-larger"),
    bind(COMMAND, Key::A, Action::SelectAll, "action-select-all"),
    bind(COMMAND, Key::X, Action::Cut, "action-cut"),
    bind(COMMAND, Key::C, Action::Copy, "action-copy"),
    bind(COMMAND, Key::V, Action::Paste, "action-paste"),
    bind(PLAIN, Key::Delete, Action::Delete, "action-delete"),
    // On a Mac's keyboard, Backspace is the key marked "delete".
    bind(PLAIN, Key::Backspace, Action::Delete, "action-delete"),
    bind(PLAIN, Key::T, Action::Rotate, "action-rotate"),
    bind(PLAIN, Key::Y, Action::Mirror, "action-mirror"),
    bind(PLAIN, Key::Escape, Action::Cancel, "action-cancel"),
    bind(PLAIN, Key::Plus, Action::Zoom(1), "action-zoom-in"),
    bind(PLAIN, Key::Equals, Action::Zoom(1), "action-zoom-in"),
    bind(PLAIN, Key::Minus, Action::Zoom(-1), "action-zoom-out"),
    bind(PLAIN, Key::Num0, Action::Fit, "action-fit"),
    bind(PLAIN, Key::ArrowLeft, Action::Pan(IVec2::NEG_X), "action-pan"),
    bind(PLAIN, Key::ArrowRight, Action::Pan(IVec2::X), "action-pan"),
    bind(PLAIN, Key::ArrowUp, Action::Pan(IVec2::Y), "action-pan"),
    bind(PLAIN, Key::ArrowDown, Action::Pan(IVec2::NEG_Y), "action-pan"),
    bind(PLAIN, Key::F, Action::Follow, "action-follow"),
    bind(PLAIN, Key::O, Action::ToggleSearchGrid, "action-grid"),
    bind(PLAIN, Key::H, Action::ToggleHeatView, "action-heat"),
    bind(PLAIN, Key::V, Action::NextFlowView, "action-flow"),
    bind(PLAIN, Key::Comma, Action::NextWaterView, "action-water"),
    bind(PLAIN, Key::Semicolon, Action::ToggleVoltsView, "action-volts"),
    bind(PLAIN, Key::Num9, Action::TogglePlainLook, "action-plain"),
    bind(PLAIN, Key::X, Action::Toggle(Drawer::Tools), "action-tools"),
    bind(PLAIN, Key::C, Action::Toggle(Drawer::Materials), "action-materials"),
    bind(PLAIN, Key::Z, Action::ToggleTime, "action-time"),
    bind(PLAIN, Key::S, Action::Toggle(Drawer::Settings), "action-settings"),
    bind(PLAIN, Key::K, Action::ToggleLab, "action-lab"),
    bind(PLAIN, Key::D, Action::Toggle(Drawer::Editor), "action-editor"),
    bind(PLAIN, Key::F2, Action::TogglePanels, "action-hide"),
    bind(PLAIN, Key::F11, Action::ToggleFullScreen, "action-full-screen"),
];

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Shortcuts(COMMANDS.to_vec())).add_systems(
        InterfacePass,
        (
            save_while_typing,
            (trigger_actions, drop_text_for_new_dialog).chain().run_if(keys_are_free),
        )
            .chain()
            .in_set(Stage::Input),
    );
}

/// Every shortcut. Other modules may add their own, as `tools` does.
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Shortcuts(Vec<Shortcut>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shortcut {
    pub modifiers: Modifiers,
    pub key: Key,
    pub action: Action,
    /// The id of the text that names the action.
    pub name: &'static str,
}

const fn bind(modifiers: Modifiers, key: Key, action: Action, name: &'static str) -> Shortcut {
    Shortcut { modifiers, key, action, name }
}

impl Shortcut {
    /// The key combination as this platform writes it. Punctuation is shown as its symbol, such as
    /// `[`, and not by its name.
    pub(super) fn chord(&self, context: &Context) -> String {
        let key = self.key;
        let chord = context.format_shortcut(&KeyboardShortcut::new(self.modifiers, key));
        if key.symbol_or_name().is_ascii() || key == Key::Minus {
            chord.replace(key.name(), key.symbol_or_name())
        } else {
            chord
        }
    }
}

fn keys_are_free(root: Res<RootUi>, dialog: Res<OpenDialog>) -> bool {
    !root.ctx().text_edit_focused() && !dialog.is_open()
}

/// Makes Save and Save as work while a text field has the focus. The field loses the focus first,
/// and the action follows in the next pass, once what was typed has reached the world.
fn save_while_typing(
    root: Res<RootUi>,
    dialog: Res<OpenDialog>,
    shortcuts: Res<Shortcuts>,
    mut waiting: Local<Option<Action>>,
    mut commands: Commands,
) {
    if let Some(action) = waiting.take() {
        commands.trigger(action);
    }
    if dialog.is_open() || !root.ctx().text_edit_focused() {
        return;
    }
    let mut saving =
        shortcuts.iter().filter(|it| matches!(it.action, Action::Save | Action::SaveAs));
    let pressed = root.input_mut(|input| saving.find(|it| input.consume_key(it.modifiers, it.key)));
    if let Some(shortcut) = pressed {
        *waiting = Some(shortcut.action);
        root.memory_mut(|memory| memory.focused().map(|field| memory.surrender_focus(field)));
    }
}

/// Triggers the action of each pressed shortcut, and removes its key event. A control that has the
/// focus keeps Space and the arrows for itself, and the world keeps the arrows.
fn trigger_actions(root: Res<RootUi>, shortcuts: Res<Shortcuts>, mut commands: Commands) {
    let focus = root.memory(|memory| memory.focused());
    let is_for_focus = |key| match key {
        Key::Space => focus.is_some_and(|id| id != id_of_world()),
        Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => focus.is_some(),
        _ => false,
    };
    root.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, modifiers, repeat, pressed: true, .. } = event else {
                return true;
            };
            let is_pressed = |it: &&Shortcut| {
                it.key == key && !is_for_focus(key) && modifiers.matches_logically(it.modifiers)
            };
            let Some(shortcut) = shortcuts.iter().find(is_pressed) else { return true };
            if !repeat || shortcut.action.repeats() {
                commands.trigger(shortcut.action);
            }
            key == Key::Escape
        });
    });
}

/// Drops typed text when a shortcut has just opened a dialog. On a slow frame, the letter of a
/// quick Ctrl+S also arrives as text, and would be typed into that dialog.
fn drop_text_for_new_dialog(root: Res<RootUi>, dialog: Res<OpenDialog>) {
    if dialog.is_open() {
        root.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
    }
}
