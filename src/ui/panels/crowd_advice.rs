//! Suggests `flock.nearest` while a pile of fish slows the world.

use bevy::prelude::*;
use bevy_egui::egui::{Button, RichText, Ui};

use crate::flock;
use crate::text::phrase;
use crate::ui::playback::Statistics;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Localise, Notices, RootUi, theme};

/// The advice is given once the average fish shares its bucket with this many. From there on,
/// choosing the nearest neighbours is faster than summing over all. It takes so many because SIMD
/// does the sums for several fish at once, while each fish has to choose on its own.
const CROWDED_BUCKET: usize = 500;
/// The advice is seven neighbours, as many as starlings heed (Ballerini et al. 2008).
const SUGGESTED_NEIGHBOURS: u32 = 7;
/// How long the advice stays after the crowd has gone. The pointer that gathered the crowd needs
/// time to reach the button.
const SECONDS_SHOWN: f64 = 15.0;

/// The time until which the advice is shown, in seconds on egui's clock.
#[derive(Resource, Default)]
pub(super) struct CrowdAdvice(f64);

impl CrowdAdvice {
    pub(super) fn is_due(&self, ui: &Ui, settings: &PlayerSettings) -> bool {
        settings.flock.nearest == 0 && ui.input(|input| input.time) < self.0
    }
}

pub(super) fn watch(world: &mut World) {
    if world.resource::<Statistics>().slowed_to.is_some()
        && flock::crowding(world) >= CROWDED_BUCKET
    {
        let now = world.resource::<RootUi>().input(|input| input.time);
        world.insert_resource(CrowdAdvice(now + SECONDS_SHOWN));
    }
}

pub(super) fn explanation(ui: &mut Ui) {
    ui.label(RichText::new(ui.say("panel-crowd")).color(theme::WARNING));
}

pub(super) fn button(ui: &mut Ui, settings: &mut PlayerSettings, notices: &mut Notices) {
    let label = ui.say(phrase("panel-heed-nearest").with("count", SUGGESTED_NEIGHBOURS));
    let button = ui.add(Button::new(label).selected(true));
    if button.on_hover_text(ui.say("panel-crowd")).clicked() {
        settings.flock.nearest = SUGGESTED_NEIGHBOURS;
        notices.tell(phrase("news-nearest").with("count", SUGGESTED_NEIGHBOURS));
    }
}
