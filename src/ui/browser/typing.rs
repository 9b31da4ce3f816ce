//! Lets a phone's keyboard and an input method (IME) type into egui's text fields.
//!
//! A browser offers both only to an HTML input element, so `web/src/typing.js` keeps a hidden one.

use bevy::prelude::*;
use bevy_egui::EguiInput;
use bevy_egui::egui::{Event, ImeEvent, OutputCommand};
use wasm_bindgen::prelude::wasm_bindgen;

use super::host;
use crate::ui::shell::{InterfacePass, RootUi, Stage};

#[wasm_bindgen(raw_module = "./typing.js")]
extern "C" {
    /// Focuses the hidden input element and moves it to the text cursor, given in CSS pixels.
    #[wasm_bindgen(js_name = startTyping)]
    fn start_typing(x: f32, y: f32);
    #[wasm_bindgen(js_name = stopTyping)]
    fn stop_typing();
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, (follow_focus, copy_text).in_set(Stage::Commit));
}

fn follow_focus(root: Res<RootUi>) {
    match root.ctx().output(|output| output.ime) {
        Some(field) => {
            let cursor = field.cursor_rect.min * root.zoom_factor();
            start_typing(cursor.x, cursor.y);
        }
        None => stop_typing(),
    }
}

/// Sends copied text to the clipboard through the page's JavaScript. `bevy_egui` would write to the
/// clipboard from within the frame, which Safari refuses.
fn copy_text(root: Res<RootUi>) {
    root.ctx().output_mut(|output| {
        output.commands.retain(|command| {
            let OutputCommand::CopyText(text) = command else { return true };
            host::copy_text(text);
            false
        });
    });
}

/// Passes typed text to egui. A draft is what an input method shows before the player accepts it.
pub(super) fn enter(text: String, is_draft: bool, world: &mut World) {
    let event = if is_draft {
        ImeEvent::Preedit { text, active_range_chars: None }
    } else {
        ImeEvent::Commit(text)
    };
    for mut input in world.query::<&mut EguiInput>().iter_mut(world) {
        input.0.events.push(Event::Ime(event.clone()));
    }
}
