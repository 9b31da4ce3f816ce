//! Answers the actions that concern the window itself: its panels and full screen.

use bevy::prelude::*;

use super::action::Action;
use crate::ui::shell::Appearance;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(on_action);
}

fn on_action(action: On<Action>, mut appearance: ResMut<Appearance>) {
    match *action {
        Action::Toggle(drawer) => {
            appearance.drawer = Some(drawer).filter(|_| appearance.drawer != Some(drawer))
        }
        Action::ToggleTime => appearance.shows_time ^= true,
        Action::TogglePanels => appearance.shows_panels ^= true,
        Action::ToggleFullScreen => appearance.is_full_screen ^= true,
        Action::Deselect => appearance.shows_panels = true,
        _ => {}
    }
}
