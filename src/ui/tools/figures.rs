//! The Line, Rectangle and Ellipse tools, which show a figure as it is dragged and then draw it.

use std::f32::consts::TAU;
use std::ops::Range;

use bevy::prelude::*;

use super::cursor::{preview_colour, shade};
use super::gesture::{Gesture, Stroke, StrokeEnded};
use super::loose::Drawn;
use super::pen::{Brushes, Palette};
use crate::edit::{self, Edit};
use crate::sand::{Brush, BrushPath, Grid, Materials, Tip};
use crate::scene::{Paint, Shape, Tool};
use crate::ui::canvas::{Canvas, is_not_capturing};
use crate::ui::playback::Requests;
use crate::ui::shell::{InterfacePass, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(draw)
        .add_systems(InterfacePass, preview.run_if(is_not_capturing).in_set(Stage::Previews));
}

fn draw(
    stroke: On<StrokeEnded>,
    brushes: Brushes,
    grid: Res<Grid>,
    mut requests: ResMut<Requests>,
    mut commands: Commands,
) {
    if let Some(figure) = figure(**stroke, &brushes) {
        commands.trigger(Drawn(runs_of(&figure, grid.size())));
        requests.edit(figure);
    }
}

fn preview(
    canvas: Res<Canvas>,
    gesture: Res<Gesture>,
    materials: Res<Materials>,
    palette: Res<Palette>,
    brushes: Brushes,
) {
    let colour = preview_colour(&materials, &palette);
    let size = canvas.viewport.region.cells;
    if let Some(figure) = gesture.stroke.and_then(|stroke| figure(stroke, &brushes)) {
        shade(&canvas, runs_of(&figure, size), colour);
    }
}

/// The cells that a figure covers in a world of this size.
fn runs_of(figure: &Edit, size: IVec2) -> Vec<(i32, Range<i32>)> {
    match figure {
        Edit::Stroke { brush, path } => {
            edit::legs(path).flat_map(|leg| BrushPath::new(*brush, leg, size).runs()).collect()
        }
        Edit::Paint(paint) => match &**paint {
            Paint::Fill { shape, .. } => shape.runs(size).collect(),
            Paint::Map { .. } | Paint::Landscape(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// The edit that draws a stroke's figure. An outline is drawn as a stroke of the brush, so that its
/// cells share edges and powder cannot leak through it.
fn figure(stroke: Stroke, brushes: &Brushes) -> Option<Edit> {
    let Stroke { tool, start, end, .. } = stroke;
    let brush = brushes.of(tool)?;
    let filled = |shape| Edit::Paint(Paint::Fill { shape, ink: brush.ink }.into());
    Some(match tool {
        Tool::Line => Edit::Stroke { brush, path: vec![start, end] },
        Tool::Rectangle if brushes.fills(tool) => filled(Shape::Rect(stroke.area())),
        Tool::Ellipse if brushes.fills(tool) => filled(Shape::Ellipse(stroke.area())),
        Tool::Rectangle => rectangle(brush, start, end),
        Tool::Ellipse => ellipse(brush, start, end),
        _ => return None,
    })
}

fn rectangle(brush: Brush, from: IVec2, to: IVec2) -> Edit {
    // A diamond tip would cut the corners off, so a square one is used instead.
    let tip = if brush.tip == Tip::Diamond { Tip::Square } else { brush.tip };
    let path = vec![from, from.with_x(to.x), to, to.with_x(from.x), from];
    Edit::Stroke { brush: Brush { tip, ..brush }, path }
}

fn ellipse(brush: Brush, from: IVec2, to: IVec2) -> Edit {
    let centre = (from + to).as_vec2() / 2.0;
    let radii = (to - from).as_vec2() / 2.0;
    let corners = (radii.abs().max_element().sqrt() as u32 + 2) * 8;
    let corner = |nth| {
        let angle = TAU * (nth % corners) as f32 / corners as f32;
        (centre + radii * Vec2::from_angle(angle)).round().as_ivec2()
    };
    Edit::Stroke { brush, path: (0..=corners).map(corner).collect() }
}
