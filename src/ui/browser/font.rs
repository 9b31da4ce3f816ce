//! Downloads the full Japanese font as soon as a text on the screen needs a glyph from it. The text
//! may be Shoal's own or something that the player has typed.

use bevy::prelude::*;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{Context, FontData, FontFamily, LayerId, Shape};

use super::host;
use crate::text::Language;
use crate::ui::shell::{InterfacePass, LacksFont, RootUi, Stage, chosen_language, theme};

pub(super) fn plugin(app: &mut App) {
    let fetch = fetch_when_needed.run_if(resource_exists::<LacksFont>);
    app.insert_resource(LacksFont).add_systems(InterfacePass, fetch.in_set(Stage::Commit));
}

fn fetch_when_needed(world: &World, mut is_needed: Local<bool>, mut commands: Commands) {
    let root = world.resource::<RootUi>();
    *is_needed =
        *is_needed || chosen_language(world) == Language::Japanese || lacks_a_glyph(root.ctx());
    if *is_needed && let Some(bytes) = host::font() {
        let families = [FontFamily::Proportional, FontFamily::Monospace]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        let font = FontInsert::new("M PLUS 1, whole", FontData::from_owned(bytes), families.into());
        root.ctx().add_font(font);
        root.ctx().request_repaint();
        commands.remove_resource::<LacksFont>();
    }
}

fn lacks_a_glyph(context: &Context) -> bool {
    let mut layers: Vec<_> = context.memory(|memory| memory.layer_ids().collect());
    layers.push(LayerId::background());
    let mut letters = Vec::new();
    context.graphics(|graphics| {
        let lists = layers.iter().filter_map(|&layer| graphics.get(layer));
        for drawn in lists.flat_map(|list| list.all_entries()) {
            if let Shape::Text(text) = &drawn.shape {
                letters.extend(text.galley.text().chars().filter(is_japanese));
            }
        }
    });
    context.fonts_mut(|fonts| letters.iter().any(|&letter| !fonts.has_glyph(&theme::BODY, letter)))
}

/// Whether a character is kana, kanji, Japanese punctuation or a full-width form.
fn is_japanese(letter: &char) -> bool {
    matches!(letter, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}
