//! How the drawing tools lay cells down.

use bevy::math::{IRect, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Controls;
use super::tools::{Act, Choice, kit};
use crate::edit::Edit;
use crate::sand::{Brush, Ink, MaterialId, Tip};
use crate::scene::{Paint, Shape, Tool};

/// The share of cells that one pass of a sprayed brush fills.
const SPRAY: f32 = 0.12;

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

/// What a tool's brush holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pigment {
    /// The one in hand.
    Material,
    Nothing,
    /// Degrees that it adds in passing, near room temperature.
    Warmth(f32),
}

/// The brush of a tool that has one. It obeys only the options that are on show.
pub(super) fn brush(controls: &Controls, tool: Tool) -> Option<Brush> {
    let (pen, kit) = (controls.preferences.pen, kit(tool));
    let obeys = |choice| kit.offers(choice) && controls.settings.tools.selected == tool;
    let density = if pen.is_sprayed && obeys(Choice::Sprayed) { SPRAY } else { 1.0 };
    let over = match pen.covers {
        Covers::One => Some(controls.replaced),
        Covers::Empty if kit.lays_material() => Some(MaterialId::EMPTY),
        _ => None,
    };
    let over = over.filter(|_| obeys(Choice::Covers));
    let ink = match kit.pigment? {
        Pigment::Material => Ink::Cells { material: controls.material, density, over },
        Pigment::Nothing => Ink::Cells { material: MaterialId::EMPTY, density, over },
        Pigment::Warmth(degrees) => Ink::Warmth(degrees),
    };
    let tip = if kit.offers(Choice::Tip) { pen.tip } else { Tip::Diamond };
    Some(Brush { ink, tip, extent: controls.settings.tools.brush_extent })
}

/// The cells from one corner to another, both included.
pub(super) fn area_between(a: IVec2, b: IVec2) -> IRect {
    IRect::from_corners(a.min(b), a.max(b) + 1)
}

/// What dragging a tool from one cell to another draws, if it draws figures.
pub(super) fn figure(controls: &Controls, tool: Tool, from: IVec2, to: IVec2) -> Option<Edit> {
    let Act::Figure(draw) = kit(tool).act else { return None };
    Some(draw(controls, brush(controls, tool)?, from, to))
}

pub(super) fn line(_: &Controls, brush: Brush, from: IVec2, to: IVec2) -> Edit {
    Edit::Stroke { brush, path: vec![from, to] }
}

/// Outlines are strokes of the brush, so their cells share edges and they hold powder.
pub(super) fn rectangle(controls: &Controls, brush: Brush, from: IVec2, to: IVec2) -> Edit {
    if controls.preferences.pen.fills {
        return filled(Shape::Rect(area_between(from, to)), brush);
    }
    // A diamond would cut the corners off.
    let brush =
        Brush { tip: if brush.tip == Tip::Diamond { Tip::Square } else { brush.tip }, ..brush };
    Edit::Stroke { brush, path: vec![from, from.with_x(to.x), to, to.with_x(from.x), from] }
}

pub(super) fn ellipse(controls: &Controls, brush: Brush, from: IVec2, to: IVec2) -> Edit {
    if controls.preferences.pen.fills {
        return filled(Shape::Ellipse(area_between(from, to)), brush);
    }
    let (centre, radii) = ((from + to).as_vec2() / 2.0, (to - from).as_vec2() / 2.0);
    let corners = (radii.abs().max_element().sqrt() as u32 + 2) * 8;
    let corner = |nth| {
        let angle = std::f32::consts::TAU * (nth % corners) as f32 / corners as f32;
        (centre + radii * Vec2::from_angle(angle)).round().as_ivec2()
    };
    Edit::Stroke { brush, path: (0..=corners).map(corner).collect() }
}

fn filled(shape: Shape, brush: Brush) -> Edit {
    Edit::Paint(Paint::Fill { shape, ink: brush.ink }.into())
}
