//! The window's scale, full screen, and which panels it shows.

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};
use bevy_egui::egui::{self, Panel, Ui};
use serde::{Deserialize, Serialize};

use super::pass::{InterfacePass, RootUi, Stage};
use super::theme;
use super::wishes::SystemWishes;
use crate::IN_BROWSER;
use crate::text::Language;

/// The smallest window, in points, in which the bars fit.
const MIN_ROOM: egui::Vec2 = egui::vec2(310.0, 360.0);
/// In a window larger than this the interface is scaled up, or it would look tiny.
const AMPLE_ROOM: egui::Vec2 = egui::vec2(1536.0, 864.0);
/// A window whose shorter side is less than this many points is treated as a phone's.
const PHONE_SIDE: f32 = 500.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Appearance>().add_systems(
        InterfacePass,
        (
            (apply_scale, size_for_fingers).in_set(Stage::Prepare),
            // A browser may refuse full screen, so there `browser` makes the request instead.
            apply_full_screen.run_if(|| !IN_BROWSER).in_set(Stage::Commit),
        ),
    );
}

/// How the player has arranged the window.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Appearance {
    /// The interface's scale, which multiplies the display's own scale factor.
    pub scale: f32,
    /// The language that the player has chosen, or `None` to follow the system's.
    pub language: Option<Language>,
    pub is_full_screen: bool,
    pub prefers_plain: bool,
    /// Whether slow frames have chosen the plain look, for this session only.
    pub is_plain_for_speed: bool,
    pub shows_panels: bool,
    /// Whether Shoal is embedded in another web page, where it has no menus and no scene picker.
    pub is_embedded: bool,
    /// Whether the row with rewind, speed and single steps is shown.
    pub shows_time: bool,
    pub drawer: Option<Drawer>,
    /// How loud the sound is while it is not muted, from 0 to 1.
    pub volume: f32,
    pub is_muted: bool,
}

/// A page of the drawer, which is the side panel that the player can open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Drawer {
    Tools,
    Materials,
    Settings,
    Editor,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            scale: 1.0,
            language: None,
            is_full_screen: false,
            prefers_plain: false,
            is_plain_for_speed: false,
            shows_panels: true,
            is_embedded: false,
            shows_time: false,
            drawer: None,
            volume: 0.5,
            is_muted: false,
        }
    }
}

impl Appearance {
    /// What every sample is multiplied by.
    pub(crate) fn loudness(&self) -> f32 {
        if self.is_muted { 0.0 } else { self.volume }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.prefers_plain || self.is_plain_for_speed
    }
}

/// The run condition of every panel.
pub(crate) fn shows_panels(appearance: Res<Appearance>) -> bool {
    appearance.shows_panels
}

/// A panel on the right of the world, or under it in an upright window.
pub(crate) fn side_panel(root: &Ui, name: &'static str, width: f32) -> Panel {
    let window = root.content_rect();
    let panel = if window.height() > window.width() {
        Panel::bottom(egui::Id::new((name, "below"))).exact_size(root.available_height() * 0.58)
    } else {
        Panel::right(name).exact_size(width.min(root.available_width() / 2.0))
    };
    panel.frame(theme::panel_frame()).resizable(false)
}

/// Applies the player's scale, but only as far as the bars still fit, so that the menu for scaling
/// back stays within reach.
fn apply_scale(root: Res<RootUi>, appearance: Res<Appearance>, wishes: Res<SystemWishes>) {
    let window = root.content_rect().size() * root.zoom_factor();
    let scale_to_fit =
        |room: egui::Vec2| (((window / room).min_elem() * 4.0 + 0.01).floor() / 4.0).max(1.0);
    let wanted = appearance.scale * scale_to_fit(AMPLE_ROOM).max(wishes.text_scale);
    root.set_zoom_factor(wanted.min(scale_to_fit(MIN_ROOM)));
}

/// Enlarges the widgets on a phone or a touch screen. It waits until no finger is down, so that
/// nothing moves under the first touch.
fn size_for_fingers(
    root: Res<RootUi>,
    mut has_been_touched: Local<bool>,
    mut is_large: Local<bool>,
) {
    let is_touched = root.input(|input| input.any_touches());
    *has_been_touched |= is_touched;
    let wants_large = *has_been_touched || root.content_rect().size().min_elem() < PHONE_SIDE;
    if !is_touched && wants_large != *is_large {
        *is_large = wants_large;
        theme::size_widgets(root.ctx(), wants_large);
    }
}

/// Sets the window's mode only when the player's choice changes, so that an app which embeds Shoal
/// can choose its own mode.
fn apply_full_screen(
    appearance: Res<Appearance>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut was_full_screen: Local<bool>,
) {
    if *was_full_screen == appearance.is_full_screen {
        return;
    }
    *was_full_screen = appearance.is_full_screen;
    window.mode = if appearance.is_full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
}
