//! Turns moving water on for a tool that would do nothing without it.

use bevy::prelude::*;

use crate::scene::Settings;
use crate::text::Phrase;
use crate::ui::playback::Requests;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Notices, setting_widgets};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(turn_on);
}

/// An event that turns moving water on. Trigger it right after requesting an edit, so that one undo
/// takes back both.
#[derive(Event)]
pub(super) struct FluidNeeded;

fn turn_on(
    _: On<FluidNeeded>,
    mut settings: ResMut<PlayerSettings>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    if !settings.fluid.enabled {
        let news = switch_on(&mut settings, &mut requests, |it| it.fluid.enabled = true);
        notices.tell(news.unwrap_or_else(|| "news-fluid".into()));
    }
}

/// Turns on moving water or bodies, which both limit gravity. If gravity had to change, returns a
/// message for the player.
pub(super) fn switch_on(
    settings: &mut PlayerSettings,
    requests: &mut Requests,
    switch: fn(&mut Settings),
) -> Option<Phrase> {
    let mut switched = settings.chosen;
    switch(&mut switched);
    let news = setting_widgets::fit_gravity(&mut switched);
    settings.amend(requests, |settings| {
        switch(settings);
        settings.sand.gravity = switched.sand.gravity;
    });
    news
}
