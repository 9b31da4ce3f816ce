//! Corrects egui's key events, so that each has the modifiers that were held when it was pressed,
//! and types the text that goes with those.
//!
//! `bevy_egui` gives all of a frame's keys the modifiers at its end. So on a slow frame a quick
//! Ctrl+Z arrives as a plain Z, and a quick Ctrl+A types an "a".

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Modifiers};
use bevy_egui::helpers::bevy_to_egui_physical_key;
use bevy_egui::{EguiClipboard, EguiInput, EguiPreUpdateSet};

use crate::IN_BROWSER;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        correct_keys.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    );
}

#[derive(Default)]
struct HeldKeys {
    modifiers: Modifiers,
    has_super: bool,
    /// The key of the latest shortcut, while it is held. It goes on repeating after the modifier is
    /// released, and those repeats must not type its letter.
    shortcut: Option<KeyCode>,
}

impl HeldKeys {
    fn note(&mut self, key: &KeyboardInput) {
        let is_down = key.state.is_pressed();
        let held = &mut self.modifiers;
        match key.logical_key {
            Key::Control => held.ctrl = is_down,
            Key::Shift => held.shift = is_down,
            Key::Alt => held.alt = is_down,
            Key::Super | Key::Meta => self.has_super = is_down,
            _ => {}
        }
        // The same web build runs on every operating system, so it accepts both Ctrl and Cmd.
        held.mac_cmd = self.has_super && (cfg!(target_os = "macos") || IN_BROWSER);
        held.command = held.mac_cmd || (held.ctrl && !cfg!(target_os = "macos"));
        if is_down && self.is_shortcut_held() {
            self.shortcut = Some(key.key_code);
        } else if self.shortcut == Some(key.key_code) && !key.repeat {
            self.shortcut = None;
        }
    }

    /// Whether the held modifiers turn a key into a shortcut. Ctrl with Alt does not, because
    /// Windows reports AltGr that way, and AltGr types letters.
    fn is_shortcut_held(&self) -> bool {
        self.has_super || (self.modifiers.ctrl && !self.modifiers.alt)
    }
}

fn correct_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut input: Single<&mut EguiInput>,
    mut clipboard: ResMut<EguiClipboard>,
    mut held: Local<HeldKeys>,
) {
    let events = &mut input.0.events;
    if !keys.is_empty() {
        events.retain(|event| !matches!(event, Event::Text(_) | Event::Copy | Event::Cut));
    }
    let mut next = 0;
    for key in keys.read() {
        held.note(key);
        let is_down = key.state.is_pressed();
        let physical = bevy_to_egui_physical_key(&key.key_code);
        let is_this = |event: &Event| match *event {
            Event::Key { physical_key: key @ Some(_), pressed, .. } => {
                key == physical && pressed == is_down
            }
            _ => false,
        };
        let mut meaning = None;
        if let Some(skipped) = events[next..].iter().position(is_this) {
            next += skipped + 1;
            if let Event::Key { modifiers, key, .. } = &mut events[next - 1] {
                *modifiers = held.modifiers;
                meaning = Some(*key);
            }
        }
        let for_text_field = if !is_down {
            None
        } else if held.is_shortcut_held() {
            meaning
                .filter(|_| held.modifiers.command)
                .and_then(|key| clipboard_event(key, &mut clipboard))
        } else if held.shortcut == Some(key.key_code) {
            None
        } else {
            typed_text(&key.logical_key)
        };
        if let Some(event) = for_text_field {
            events.insert(next, event);
            next += 1;
        }
    }
    if focus_lost.read().count() > 0 {
        *held = HeldKeys::default();
    }
}

fn clipboard_event(key: egui::Key, clipboard: &mut EguiClipboard) -> Option<Event> {
    match key {
        egui::Key::C => Some(Event::Copy),
        egui::Key::X => Some(Event::Cut),
        // A browser reports a paste by itself.
        egui::Key::V if !IN_BROWSER => clipboard.get_text().map(Event::Paste),
        _ => None,
    }
}

fn typed_text(key: &Key) -> Option<Event> {
    match key {
        Key::Character(text) if !text.contains(char::is_control) => {
            Some(Event::Text(text.to_string()))
        }
        Key::Space => Some(Event::Text(" ".into())),
        _ => None,
    }
}
