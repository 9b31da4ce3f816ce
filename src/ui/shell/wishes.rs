//! What the player has asked of the system as a whole: less motion, and larger text.

use bevy::prelude::*;
use bevy_egui::egui::style::{ScrollAnimation, Style};

use super::pass::{InterfacePass, RootUi, Stage};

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

fn set_animations(root: Res<RootUi>, wishes: Res<SystemWishes>) {
    let usual = Style::default();
    root.all_styles_mut(|style| {
        style.animation_time = if wishes.less_motion { 0.0 } else { usual.animation_time };
        style.scroll_animation =
            if wishes.less_motion { ScrollAnimation::none() } else { usual.scroll_animation };
    });
}
