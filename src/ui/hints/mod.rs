//! Wordless hints that show a new player how to lead fish, pour sand and change the school. Each is
//! shown until the player has done it.

mod blank_world;
mod hand;

use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId, Order};
use serde::{Deserialize, Serialize};

use super::canvas::{Canvas, CanvasState, is_not_capturing};
use super::session::{FishCount, PlayerSettings};
use super::shell::{InterfacePass, Stage, shows_panels, theme};
use super::tools::{Palette, StrokeStarted};
use crate::edit::LoadedScene;
use crate::scene::Tool;
use crate::ui::shell::SystemWishes;
use hand::Hand;

pub(super) fn plugin(app: &mut App) {
    let hints = (show.run_if(shows_panels), blank_world::prompt).run_if(is_not_capturing);
    app.init_resource::<Hints>()
        .add_observer(note_stroke)
        .add_systems(InterfacePass, hints.in_set(Stage::Hints));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Hint {
    Lead,
    Pour,
    School,
}

impl Hint {
    /// Every hint, in the order in which they are shown.
    pub(crate) const ALL: [Self; 3] = [Self::Lead, Self::Pour, Self::School];
}

#[derive(Resource, Default)]
pub(crate) struct Hints {
    pub done: Vec<Hint>,
    /// Whether hints are hidden, as they are while a lesson gives its own advice.
    pub are_held_back: bool,
    /// Where the bar has drawn the widget of each hint, in the order of [`Hint::ALL`].
    widgets: [Option<egui::Rect>; 3],
    pub shown: Option<Hint>,
}

impl Hints {
    pub(crate) fn are_all_done(&self) -> bool {
        Hint::ALL.iter().all(|hint| self.done.contains(hint))
    }

    pub(crate) fn finish(&mut self, hint: Hint) {
        if !self.done.contains(&hint) {
            self.done.push(hint);
        }
    }

    /// Records where the widget for a hint is. The bar calls this again in every pass.
    pub(crate) fn point_at(&mut self, hint: Hint, widget: egui::Rect) {
        self.widgets[hint as usize] = Some(widget);
    }
}

fn note_stroke(stroke: On<StrokeStarted>, mut hints: ResMut<Hints>) {
    match stroke.tool {
        Tool::Attract => hints.finish(Hint::Lead),
        Tool::Spray => hints.finish(Hint::Pour),
        _ => {}
    }
}

fn show(
    canvas: Res<Canvas>,
    canvas_state: Res<CanvasState>,
    scene: Res<LoadedScene>,
    settings: Res<PlayerSettings>,
    palette: Res<Palette>,
    fish: Res<FishCount>,
    wishes: Res<SystemWishes>,
    mut hints: ResMut<Hints>,
) {
    let widgets = std::mem::take(&mut hints.widgets);
    let is_due = |hint: &Hint| !hints.done.contains(hint) && (fish.0 > 0 || *hint == Hint::Pour);
    let is_busy = canvas.is_covered
        || canvas_state.has_stroke
        || hints.are_held_back
        || scene.0.challenge.is_some();
    let next = Hint::ALL.into_iter().find(is_due).filter(|_| !is_busy);
    hints.shown = next;
    let Some(hint) = next else { return };

    let hand = Hand::new(
        canvas.painter.ctx().layer_painter(LayerId::new(Order::Foreground, "hints".into())),
        *wishes,
    );
    let world = canvas.viewport.visible;
    match (hint, settings.tools.selected, widgets[hint as usize]) {
        (Hint::Lead, Tool::Attract, _) => hand.lead(world),
        (Hint::Pour, Tool::Spray, _) => {
            hand.pour(world, theme::rgb(scene.0.materials[palette.material].colour(200)))
        }
        (Hint::School, _, Some(slider)) => hand.slide(slider),
        // A button is pointed at only from Attract or Spray. Any other tool means that the player
        // or the scene has something else in mind.
        (_, Tool::Attract | Tool::Spray, Some(button)) => hand.tap(button),
        _ => {}
    }
}
