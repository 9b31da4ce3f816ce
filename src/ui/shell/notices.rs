//! The messages that the player has yet to read. `panels` draws them.

use bevy::prelude::*;

use crate::scene::Warning;
use crate::text::{Phrase, phrase};

const NEWS_SECONDS: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, age_news);
}

#[derive(Resource, Default)]
pub(crate) struct Notices {
    /// A short message for the status line, which disappears after a few seconds.
    pub news: Option<Phrase>,
    seconds_left: f32,
    /// The latest error of each kind. It stays until that kind of work succeeds, or it is
    /// dismissed.
    pub errors: Vec<Phrase>,
    /// Warnings about the current world. Each stays until it is dismissed, or another world opens.
    pub warnings: Vec<Phrase>,
}

impl Notices {
    pub(crate) fn tell(&mut self, news: impl Into<Phrase>) {
        self.news = Some(news.into());
        self.seconds_left = NEWS_SECONDS;
    }

    /// Shows the warnings of a scene that is being opened, in place of the previous scene's.
    pub(crate) fn warn(&mut self, warnings: &[Warning]) {
        self.warnings =
            warnings.iter().map(|it| phrase("news-warning").with("cause", it)).collect();
    }

    /// Adds a warning about something that the player has just done.
    pub(crate) fn add_warning(&mut self, warning: impl Into<Phrase>) {
        let warning = warning.into();
        self.warnings.retain(|shown| *shown != warning);
        self.warnings.push(warning);
    }

    /// Shows an error. `kind` is the id of a text that says what failed, and has a placeholder for
    /// the cause.
    pub(crate) fn show_error(&mut self, kind: &'static str, cause: impl ToString) {
        self.clear_error(kind);
        self.errors.push(phrase(kind).with("cause", cause));
    }

    pub(crate) fn clear_error(&mut self, kind: &str) {
        self.errors.retain(|error| error.id != kind);
    }
}

/// Shows the error of a result to the player, or else returns its value and clears any earlier
/// error of the same kind.
pub(crate) fn report<T>(
    kind: &'static str,
    result: Result<T, impl ToString>,
    world: &mut World,
) -> Option<T> {
    let mut notices = world.resource_mut::<Notices>();
    notices.clear_error(kind);
    result.map_err(|cause| notices.show_error(kind, cause)).ok()
}

fn age_news(mut notices: ResMut<Notices>, time: Res<Time<Real>>) {
    // A frame counts for at most a second, or the long first frame after a sleep would expire the
    // message that has just arrived.
    notices.seconds_left -= time.delta_secs().min(1.0);
    if notices.seconds_left <= 0.0 {
        notices.news = None;
    }
}
