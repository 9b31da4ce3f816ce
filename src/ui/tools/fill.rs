//! The Fill tool, which lights up the area under the pointer and fills it at a click.

use bevy::prelude::*;

use super::clipboard::Clipboard;
use super::cursor::{preview_colour, shade};
use super::gesture::StrokeStarted;
use super::loose::Drawn;
use super::pen::{Brushes, Palette};
use crate::edit::{self, Edit};
use crate::sand::{Grid, Materials};
use crate::scene::Tool;
use crate::ui::canvas::{Canvas, is_not_capturing};
use crate::ui::playback::Requests;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Stage};

/// The most cells that the preview highlights, so that hovering over a large area stays quick.
const MAX_CELLS_SHOWN: usize = 1_000_000;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(fill)
        .add_systems(InterfacePass, preview.run_if(is_not_capturing).in_set(Stage::Previews));
}

fn fill(
    stroke: On<StrokeStarted>,
    brushes: Brushes,
    grid: Res<Grid>,
    materials: Res<Materials>,
    mut requests: ResMut<Requests>,
    mut commands: Commands,
) {
    if stroke.tool == Tool::Fill
        && let Some(brush) = brushes.of(Tool::Fill)
    {
        requests.edit(Edit::Flood { from: stroke.start, ink: brush.ink });
        commands.trigger(Drawn(edit::flood(
            &grid,
            &materials,
            stroke.start,
            brush.ink,
            MAX_CELLS_SHOWN,
        )));
    }
}

fn preview(
    canvas: Res<Canvas>,
    settings: Res<PlayerSettings>,
    clipboard: Res<Clipboard>,
    grid: Res<Grid>,
    materials: Res<Materials>,
    palette: Res<Palette>,
    brushes: Brushes,
) {
    if settings.tools.selected == Tool::Fill
        && !clipboard.is_pasting
        && let Some(at) = canvas.hovered_cell()
        && let Some(brush) = brushes.of(Tool::Fill)
    {
        let colour = preview_colour(&materials, &palette).gamma_multiply(0.6);
        shade(&canvas, edit::flood(&grid, &materials, at, brush.ink, MAX_CELLS_SHOWN), colour);
    }
}
