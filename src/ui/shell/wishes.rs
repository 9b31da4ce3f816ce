//! What the player has asked of the system as a whole: less motion, and larger text.

use bevy::prelude::*;

use super::pass::{InterfacePass, RootUi, Stage};
use bevy_egui::egui::style::{ScrollAnimation, Style};

pub(super) fn plugin(app: &mut App) {
    let follow = set_animations.run_if(resource_changed::<SystemWishes>);
    app.init_resource::<SystemWishes>().add_systems(InterfacePass, follow.in_set(Stage::Prepare));
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct SystemWishes {
    /// The world still runs, but nothing moves for decoration.
    pub less_motion: bool,
    /// How many times its usual size text should be, beyond the display's own scale factor.
    pub text_scale: f32,
}

impl Default for SystemWishes {
    fn default() -> Self {
        Self { less_motion: false, text_scale: 1.0 }
    }
}

/// Asks a desktop for its wishes. Its size of text is already part of the display's scale factor.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn desktop_plugin(app: &mut App) {
    const PATIENCE: std::time::Duration = std::time::Duration::from_millis(200);
    let preferences = mundy::Preferences::once_blocking(mundy::Interest::ReducedMotion, PATIENCE);
    let less_motion = preferences.is_some_and(|it| it.reduced_motion.is_reduce());
    app.insert_resource(SystemWishes { less_motion, ..default() });
}

fn set_animations(root: Res<RootUi>, wishes: Res<SystemWishes>) {
    let usual = Style::default();
    root.all_styles_mut(|style| {
        style.animation_time = if wishes.less_motion { 0.0 } else { usual.animation_time };
        style.scroll_animation =
            if wishes.less_motion { ScrollAnimation::none() } else { usual.scroll_animation };
    });
}
