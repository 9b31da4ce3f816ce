//! Suggests `flock.nearest` while a pile of fish slows the world.

use bevy::prelude::*;
use bevy_egui::egui::{Button, RichText, Ui};

use crate::flock;
use crate::text::phrase;
use crate::ui::playback::Statistics;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Notices, RootUi, Words, theme};

/// Fish in the average fish's bucket, from which choosing the nearest is faster than summing all.
/// Vectors do the sums for many fish at once, but each fish has to choose on its own.
const PILE: usize = 500;
/// The number of neighbours that starlings heed (Ballerini et al. 2008).
const STARLINGS: u32 = 7;
/// The advice outlasts its cause, since the pointer that held the pile has to travel to it.
const SECONDS_SHOWN: f64 = 15.0;

/// Until when the advice is shown, on egui's clock.
#[derive(Resource, Default)]
pub(super) struct CrowdAdvice(f64);

impl CrowdAdvice {
    pub(super) fn is_due(&self, ui: &Ui, settings: &PlayerSettings) -> bool {
        settings.flock.nearest == 0 && ui.input(|input| input.time) < self.0
    }
}

pub(super) fn watch(world: &mut World) {
    if world.resource::<Statistics>().slowed_to.is_some() && flock::crowding(world) >= PILE {
        let now = world.resource::<RootUi>().input(|input| input.time);
        world.insert_resource(CrowdAdvice(now + SECONDS_SHOWN));
    }
}

pub(super) fn explanation(ui: &mut Ui) {
    ui.label(RichText::new(ui.say("panel-crowd")).color(theme::WARNING));
}

pub(super) fn button(ui: &mut Ui, settings: &mut PlayerSettings, notices: &mut Notices) {
    let label = ui.say(phrase("panel-heed-nearest").with("count", STARLINGS));
    let button = ui.add(Button::new(label).selected(true));
    if button.on_hover_text(ui.say("panel-crowd")).clicked() {
        settings.flock.nearest = STARLINGS;
        notices.tell(phrase("news-nearest").with("count", STARLINGS));
    }
}
