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
    pub news: Option<Phrase>,
    seconds_left: f32,
    /// The latest of each kind. It stays until that kind of work succeeds, or it is dismissed.
    pub failures: Vec<Phrase>,
    /// About the world on show. Each stays until it is dismissed, or another world is opened.
    pub warnings: Vec<Phrase>,
}

impl Notices {
    pub(crate) fn tell(&mut self, news: impl Into<Phrase>) {
        self.news = Some(news.into());
        self.seconds_left = NEWS_SECONDS;
    }

    /// Shows the warnings of a scene that is being opened, in place of those of the last.
    pub(crate) fn warn(&mut self, warnings: &[Warning]) {
        self.warnings =
            warnings.iter().map(|it| phrase("news-warning").with("cause", it)).collect();
    }

    /// Adds one that is about what the player has just done.
    pub(crate) fn add_warning(&mut self, warning: impl Into<Phrase>) {
        let warning = warning.into();
        self.warnings.retain(|shown| *shown != warning);
        self.warnings.push(warning);
    }

    /// `kind` is the id of a text that says what failed, and has a place for the cause.
    pub(crate) fn fail(&mut self, kind: &'static str, cause: impl ToString) {
        self.clear_failure(kind);
        self.failures.push(phrase(kind).with("cause", cause));
    }

    pub(crate) fn clear_failure(&mut self, kind: &str) {
        self.failures.retain(|failure| failure.id != kind);
    }
}

/// The value of a result, or else `None` and a notice of the failure.
pub(crate) fn report<T>(
    kind: &'static str,
    result: Result<T, impl ToString>,
    world: &mut World,
) -> Option<T> {
    let mut notices = world.resource_mut::<Notices>();
    notices.clear_failure(kind);
    result.map_err(|cause| notices.fail(kind, cause)).ok()
}

fn age_news(mut notices: ResMut<Notices>, time: Res<Time<Real>>) {
    // A window that has just woken up must still show what woke it.
    notices.seconds_left -= time.delta_secs().min(1.0);
    if notices.seconds_left <= 0.0 {
        notices.news = None;
    }
}
