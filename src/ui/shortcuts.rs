//! The keyboard. One table binds each key and names it in tooltips.

use bevy_egui::egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::Controls;
use crate::scene::Tool;

/// What a key or a button can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    PlayOrPause,
    Step,
    Reset,
    Select(Tool),
    /// Makes the tool in hand larger or smaller by this many notches.
    Resize(i32),
    ToggleOverlay,
    ToggleHeatView,
    ToggleSettings,
    Quit,
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const SHORTCUTS: &[(KeyboardShortcut, Action)] = &[
    (plain(Key::Space), Action::PlayOrPause),
    (plain(Key::N), Action::Step),
    (plain(Key::R), Action::Reset),
    (plain(Key::Num1), Action::Select(Tool::Attract)),
    (plain(Key::Num2), Action::Select(Tool::Repel)),
    (plain(Key::Num3), Action::Select(Tool::AddFish)),
    (plain(Key::Num4), Action::Select(Tool::Spray)),
    (plain(Key::Num5), Action::Select(Tool::Erase)),
    (plain(Key::Num6), Action::Select(Tool::Heat)),
    (plain(Key::Num7), Action::Select(Tool::Cool)),
    (plain(Key::H), Action::ToggleHeatView),
    (plain(Key::S), Action::ToggleSettings),
    (plain(Key::OpenBracket), Action::Resize(-1)),
    (plain(Key::CloseBracket), Action::Resize(1)),
    (plain(Key::O), Action::ToggleOverlay),
    (KeyboardShortcut::new(Modifiers::COMMAND, Key::Q), Action::Quit),
];

pub(super) fn handle(ui: &Ui, controls: &mut Controls) {
    if ui.ctx().text_edit_focused() {
        return;
    }
    // Keys that are used here are taken out, or Space would also press the focused button.
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, modifiers, repeat, pressed: true, .. } = event else {
                return true;
            };
            let bound = SHORTCUTS.iter().find(|(shortcut, _)| {
                shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers)
            });
            if let Some((_, action)) = bound
                .filter(|(_, action)| !repeat || matches!(action, Action::Step | Action::Resize(_)))
            {
                action.perform(controls);
            }
            bound.is_none()
        });
    });
}

impl Action {
    pub(super) fn perform(self, controls: &mut Controls) {
        match self {
            Self::PlayOrPause => controls.paused ^= true,
            Self::Step => controls.step(),
            Self::Reset => controls.reset(),
            Self::Select(tool) => controls.settings.tools.selected = tool,
            Self::Resize(notches) => super::toolbox::resize(&mut controls.settings, notches),
            Self::ToggleOverlay => controls.overlay.shown ^= true,
            Self::ToggleHeatView => controls.settings.view.heat ^= true,
            Self::ToggleSettings => controls.shows_settings ^= true,
            Self::Quit => controls.quit = true,
        }
    }

    /// A button for this action, whose tooltip ends with the key.
    pub(super) fn button(
        self,
        ui: &mut Ui,
        controls: &mut Controls,
        label: String,
        lit: bool,
        help: &str,
    ) {
        let key = SHORTCUTS.iter().find(|(_, action)| *action == self);
        let key = key.map(|(shortcut, _)| format!("  [{}]", ui.ctx().format_shortcut(shortcut)));
        let button = ui.add(Button::new(label).selected(lit));
        if button.on_hover_text(format!("{help}{}", key.unwrap_or_default())).clicked() {
            self.perform(controls);
        }
    }
}
