//! What becomes of a key that a world would ignore: a refusal, or a warning.
//!
//! | It stands in | Is |
//! |---|---|
//! | `--set` | Refused |
//! | A scene file | Refused if it is a [`Severity::Error`], and else a warning. File ▸ Open only warns |
//! | A link | A warning, since a link that once opened must always open |
//! | A save | A warning if it is an error. A save holds every key, so the harmless ones are passed over |
//!
//! The reader only ever warns. Whoever knows where the text came from then turns warnings into errors.

use std::fmt::Display;

use super::node::Node;
use super::overrides::Override;
use super::{Scene, SceneError, Warning};

/// The most warnings of one severity for a file. More would only bury the first, and finding the
/// line of each takes a pass over the file.
const MOST_FROM_A_FILE: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Severity {
    /// A file may have good reason to hold it, such as the weights for a model to switch to.
    Harmless,
    /// The world would not be the one that is described.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ignored {
    pub(super) message: SceneError,
    /// The name of the file or of the override in which the key is written.
    source: String,
    severity: Severity,
}

impl Scene {
    pub(super) fn note_ignored(&mut self, node: &Node, severity: Severity, message: impl Display) {
        if !node.is_override() {
            let alike = self.ignored().filter(|earlier| earlier.severity == severity);
            let is_only_stored = node.is_in_save() && severity == Severity::Harmless;
            if is_only_stored || alike.count() >= MOST_FROM_A_FILE {
                return;
            }
        }
        let source = node.source().into();
        self.warnings.push(Warning::Ignored(Ignored {
            message: node.error(message),
            source,
            severity,
        }));
    }

    /// Refuses a scene that would ignore one of the overrides with which it was read.
    pub(crate) fn obeying(self, overrides: &[String]) -> Result<Self, SceneError> {
        let names: Vec<_> = overrides.iter().map(|text| Override::name_of(text)).collect();
        self.refused_for(|ignored| names.contains(&ignored.source))
    }

    /// Removes the warnings of those overrides that it would ignore without harm, and returns them
    /// with each override's text. In a sweep, another run may have a use for such an override.
    pub(crate) fn take_idle_overrides(
        &mut self,
        overrides: &[String],
    ) -> Vec<(String, SceneError)> {
        let mut idle = Vec::new();
        self.warnings.retain(|warning| {
            let Warning::Ignored(ignored) = warning else { return true };
            let text = overrides.iter().find(|text| Override::name_of(text) == ignored.source);
            let text = text.filter(|_| ignored.severity == Severity::Harmless);
            idle.extend(text.map(|text| (text.clone(), ignored.message.clone())));
            text.is_none()
        });
        idle
    }

    /// Refuses a scene that has a warning of [`Severity::Error`].
    pub(crate) fn without_errors(self) -> Result<Self, SceneError> {
        self.refused_for(|ignored| ignored.severity == Severity::Error)
    }

    fn refused_for(self, is_refused: impl Fn(&Ignored) -> bool) -> Result<Self, SceneError> {
        let error = self.ignored().find(|it| is_refused(it)).map(|it| it.message.clone());
        error.map_or(Ok(self), Err)
    }

    fn ignored(&self) -> impl Iterator<Item = &Ignored> {
        self.warnings.iter().filter_map(|warning| match warning {
            Warning::Ignored(ignored) => Some(ignored),
            _ => None,
        })
    }
}
