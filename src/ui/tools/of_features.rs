//! The tools that features declare. Each turns a finished drag into one edit.

use bevy::prelude::*;

use super::gesture::StrokeEnded;
use crate::edit::Edit;
use crate::ui::playback::Requests;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|stroke: On<StrokeEnded>, mut requests: ResMut<Requests>| {
        if let Some(tool) = stroke.tool.declaration() {
            requests.edit(Edit::Feature((tool.edit)(stroke.start, stroke.end).into()));
        }
    });
}
