//! How the drawing tools lay cells down.

use bevy::math::{IRect, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Controls;
use crate::edit::Edit;
use crate::sand::{Brush, Ink, MaterialId, Tip};
use crate::scene::{Paint, Shape, Tool};

/// The share of cells that one pass of a sprayed brush fills.
const SPRAY: f32 = 0.12;
/// Degrees that the heat and cool tools add or take in passing, near room temperature.
const WARMTH: f32 = 24.0;

/// The options that all drawing tools share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Pen {
    pub tip: Tip,
    pub is_sprayed: bool,
    /// Whether rectangles and ellipses are filled rather than outlined.
    pub fills: bool,
    /// Left out of the preferences: a pen that paints nothing after a restart would be a riddle.
    #[serde(skip)]
    pub covers: Covers,
}

/// Which cells a material goes over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Covers {
    #[default]
    Anything,
    Empty,
    /// [`Controls::replaced`].
    One,
}

/// The brush of a tool that has one.
pub(super) fn brush(controls: &Controls, tool: Tool) -> Option<Brush> {
    let pen = controls.preferences.pen;
    let density = if pen.is_sprayed { SPRAY } else { 1.0 };
    let one = (pen.covers == Covers::One).then_some(controls.replaced);
    let ink = match tool {
        Tool::Spray | Tool::Line | Tool::Rectangle | Tool::Ellipse | Tool::Fill => Ink::Cells {
            material: controls.material,
            density,
            over: one.or((pen.covers == Covers::Empty).then_some(MaterialId::EMPTY)),
        },
        // The right button has no options on show, so it obeys none.
        Tool::Erase => Ink::Cells {
            material: MaterialId::EMPTY,
            density: 1.0,
            over: one.filter(|_| controls.settings.tools.selected == Tool::Erase),
        },
        Tool::Spout => Ink::Cells { material: controls.material, density, over: None },
        Tool::Heat => Ink::Warmth(WARMTH),
        Tool::Cool => Ink::Warmth(-WARMTH),
        Tool::Attract | Tool::Repel | Tool::AddFish | Tool::Pick | Tool::Select | Tool::Inspect => {
            return None;
        }
    };
    // A scene file describes a spout by its extent alone.
    let tip = if tool == Tool::Spout { Tip::Diamond } else { pen.tip };
    Some(Brush { ink, tip, extent: controls.settings.tools.brush_extent })
}

/// The cells from one corner to another, both included.
pub(super) fn area_between(a: IVec2, b: IVec2) -> IRect {
    IRect::from_corners(a.min(b), a.max(b) + 1)
}

/// What dragging a line, a rectangle or an ellipse from one cell to another draws.
///
/// Outlines are strokes of the brush, so their cells share edges and they hold powder.
pub(super) fn figure(controls: &Controls, tool: Tool, from: IVec2, to: IVec2) -> Option<Edit> {
    let (brush, fills) = (brush(controls, tool)?, controls.preferences.pen.fills);
    let filled = |shape| Edit::Paint(Paint::Fill { shape, ink: brush.ink }.into());
    Some(match tool {
        Tool::Line => Edit::Stroke { brush, path: vec![from, to] },
        Tool::Rectangle if fills => filled(Shape::Rect(area_between(from, to))),
        Tool::Ellipse if fills => filled(Shape::Ellipse(area_between(from, to))),
        Tool::Rectangle => {
            // A diamond would cut the corners off.
            let brush = Brush {
                tip: if brush.tip == Tip::Diamond { Tip::Square } else { brush.tip },
                ..brush
            };
            Edit::Stroke { brush, path: vec![from, from.with_x(to.x), to, to.with_x(from.x), from] }
        }
        Tool::Ellipse => {
            let (centre, radii) = ((from + to).as_vec2() / 2.0, (to - from).as_vec2() / 2.0);
            let corners = (radii.abs().max_element().sqrt() as u32 + 2) * 8;
            let corner = |nth| {
                (centre
                    + radii
                        * Vec2::from_angle(
                            std::f32::consts::TAU * (nth % corners) as f32 / corners as f32,
                        ))
                .round()
                .as_ivec2()
            };
            Edit::Stroke { brush, path: (0..=corners).map(corner).collect() }
        }
        _ => return None,
    })
}
