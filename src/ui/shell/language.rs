//! Makes the interface's language available wherever something is drawn.

use bevy::prelude::*;
use bevy_egui::egui::{Context, Id};

use super::pass::{InterfacePass, RootUi, Stage};
use super::window::Appearance;
use crate::text::{Language, Phrase};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SystemLanguage>().add_systems(InterfacePass, choose.in_set(Stage::Prepare));
}

/// The operating system's language, which is used until the player chooses another.
#[derive(Resource)]
pub(crate) struct SystemLanguage(pub Language);

impl Default for SystemLanguage {
    fn default() -> Self {
        Self(sys_locale::get_locales().find_map(|tag| Language::of_tag(&tag)).unwrap_or_default())
    }
}

/// While this resource exists, the interface is in English, because the letters of other languages have yet to arrive.
#[derive(Resource)]
pub(crate) struct LacksFont;

/// Offers [`Language`]'s methods on an egui context, and so on any `Ui`.
pub(crate) trait Localise {
    fn language(&self) -> Language;

    fn say(&self, phrase: impl Into<Phrase>) -> String {
        self.language().say(phrase)
    }

    fn translate(&self, english: &str) -> String {
        self.language().translate(english)
    }
}

impl Localise for Context {
    fn language(&self) -> Language {
        self.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }
}

/// The language that the player has chosen, or else the system's.
pub(crate) fn chosen_language(world: &World) -> Language {
    world.resource::<Appearance>().language.unwrap_or(world.resource::<SystemLanguage>().0)
}

fn choose(world: &World) {
    let language = if world.contains_resource::<LacksFont>() {
        Language::English
    } else {
        chosen_language(world)
    };
    world.resource::<RootUi>().data_mut(|data| data.insert_temp(Id::NULL, language));
}
