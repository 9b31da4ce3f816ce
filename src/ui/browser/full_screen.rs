//! Keeps the menu's "Full screen" in step with the browser, which may refuse it or end it.
//!
//! winit is not used for this. It would make the request from within a frame, which Safari refuses,
//! and it would fail on an iPhone, which has no full screen.

use bevy::prelude::*;

use super::host;
use crate::ui::shell::Appearance;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, follow_browser);
}

fn follow_browser(mut appearance: ResMut<Appearance>, mut was_full_screen: Local<bool>) {
    if appearance.is_full_screen != *was_full_screen {
        host::set_full_screen(appearance.is_full_screen);
    }
    *was_full_screen = host::is_full_screen();
    if appearance.is_full_screen != *was_full_screen {
        appearance.is_full_screen = *was_full_screen;
    }
}
