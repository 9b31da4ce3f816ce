//! The interface's real plugins in a real app, with no renderer.

mod access;
mod bodies;
mod challenge;
mod circuits;
mod closing;
mod editor;
mod extremes;
mod feature;
mod files;
mod harness;
mod inspect;
mod lab;
mod language;
mod layout;
mod life;
mod links;
mod messages;
mod panels;
mod pointer;
mod probes;
mod pump;
mod reset;
mod shelf;
mod shelf_monkey;
mod sound;
mod stamps;
mod stir;
mod surprises;
mod tools;
mod touch;
mod typing;

use bevy::math::{IRect, IVec2, UVec2};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::files::FilePurpose;
use super::session::{OpenScene, PlayerSettings};
use super::shell::Drawer;
use crate::edit::{Edit, History};
use crate::testing::Tank;
use crate::ui::playback::{Playback, Requests};
use crate::{Scene, Simulation};
use harness::{COMMAND, PLAIN, TestWindow, button, key_down};

/// The name of a setting's slider, in English.
fn slider_of(key: &str) -> String {
    let setting = crate::scene::Setting::named(key).unwrap();
    super::shell::setting_widgets::spoken_name(setting, crate::text::Language::English)
}
