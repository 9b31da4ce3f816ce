//! The Spout tool, which marks the spouts, and places or removes one at a click.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Pos2};

use super::gesture::StrokeStarted;
use super::pen::Brushes;
use crate::edit::Edit;
use crate::sand::{Ink, Materials, Spout, Spouts};
use crate::scene::Tool;
use crate::ui::canvas::{Canvas, Viewport, is_not_filmed};
use crate::ui::playback::Requests;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Stage, theme};

/// A click within this many points of a spout is on it.
const CLICK_RADIUS: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(place_or_remove)
        .add_systems(InterfacePass, mark_spouts.run_if(is_not_filmed).in_set(Stage::Previews));
}

fn place_or_remove(
    stroke: On<StrokeStarted>,
    canvas: Res<Canvas>,
    spouts: Res<Spouts>,
    brushes: Brushes,
    mut requests: ResMut<Requests>,
) {
    if stroke.tool != Tool::Spout {
        return;
    }
    if let Some(spout) = spout_under(&spouts, canvas.viewport, stroke.place) {
        requests.edit(Edit::RemoveSpout(spout.at));
    } else if let Some(brush) = brushes.of(Tool::Spout) {
        let at = stroke.start.clamp(IVec2::ZERO, canvas.viewport.region.cells - 1);
        requests.edit(Edit::AddSpout(Spout { brush, at, last_tick: None }));
    }
}

fn mark_spouts(
    canvas: Res<Canvas>,
    settings: Res<PlayerSettings>,
    spouts: Res<Spouts>,
    materials: Res<Materials>,
) {
    if settings.tools.selected != Tool::Spout {
        return;
    }
    let hovered = canvas.hover.and_then(|place| spout_under(&spouts, canvas.viewport, place));
    for spout in &spouts.0 {
        let Ink::Cells { material, .. } = spout.brush.ink else { continue };
        let rim = if hovered == Some(spout) { theme::DANGER } else { Color32::WHITE };
        let colour = theme::rgb(materials[material].colour(200));
        let centre = on_screen(spout, canvas.viewport);
        canvas.painter.circle(centre, 8.0, colour, egui::Stroke::new(2.0, rim));
    }
}

fn spout_under(spouts: &Spouts, viewport: Viewport, place: Pos2) -> Option<&Spout> {
    spouts.0.iter().find(|spout| on_screen(spout, viewport).distance(place) < CLICK_RADIUS)
}

fn on_screen(spout: &Spout, viewport: Viewport) -> Pos2 {
    viewport.to_screen(viewport.region.centre_of(spout.at))
}
