//! Every tool: its button, its key, its options and what it does to the world.

use bevy::math::IVec2;
use bevy_egui::egui::Key;
use egui_phosphor::regular as icon;

use super::Controls;
use super::files::Errand;
use super::gesture::{Click, spout_under};
use super::pen::{self, Pigment};
use crate::edit::Edit;
use crate::sand::{Brush, Spout};
use crate::scene::Tool;

/// All that the interface knows of a tool.
pub(super) struct Kit {
    pub icon: &'static str,
    pub name: &'static str,
    pub key: Key,
    pub help: &'static str,
    pub act: Act,
    /// What its brush holds, if it has one.
    pub pigment: Option<Pigment>,
    pub options: &'static [Choice],
}

/// How a tool answers the pointer.
#[derive(Clone, Copy)]
pub(super) enum Act {
    /// Holds the cursor rule's point.
    Lure {
        repels: bool,
    },
    ReleaseFish,
    /// Drags its brush along, and holds it down.
    Freehand,
    /// Previews an edit from one cell to another, and makes it on release.
    Figure(fn(&Controls, Brush, IVec2, IVec2) -> Edit),
    /// Acts once, as the button goes down.
    Click(fn(&mut Controls, Click)),
    Select,
}

/// An option under the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Size,
    Tip,
    Sprayed,
    Filled,
    Covers,
}

const SIZED: &[Choice] = &[Choice::Size];
const DRAWN: &[Choice] = &[Choice::Size, Choice::Tip, Choice::Sprayed, Choice::Covers];
const SHAPED: &[Choice] =
    &[Choice::Size, Choice::Tip, Choice::Sprayed, Choice::Filled, Choice::Covers];

#[rustfmt::skip]
pub(super) fn kit(tool: Tool) -> Kit {
    let new = |icon, name, key, help, act, pigment, options| Kit { icon, name, key, help, act, pigment, options };
    let material = Some(Pigment::Material);
    match tool {
        Tool::Attract => new(icon::MAGNET, "Attract", Key::Num1, "Hold the button to draw fish to the cursor.",
            Act::Lure { repels: false }, None, SIZED),
        Tool::Repel => new(icon::ARROWS_OUT, "Repel", Key::Num2, "Hold the button to scatter fish.",
            Act::Lure { repels: true }, None, SIZED),
        Tool::AddFish => new(icon::FISH_SIMPLE, "Add fish", Key::Num3, "Hold the button to release fish.",
            Act::ReleaseFish, None, SIZED),
        Tool::Inspect => new(icon::MAGNIFYING_GLASS, "Inspect", Key::Num8, "Click a fish to see its neighbours and each rule's force.",
            Act::Click(inspect), None, &[]),
        Tool::Spray => new(icon::SPRAY_BOTTLE, "Spray", Key::Num4, "Drag to draw; hold still to pour.",
            Act::Freehand, material, DRAWN),
        Tool::Line => new(icon::LINE_SEGMENT, "Line", Key::L, "Drag out a straight line.",
            Act::Figure(pen::line), material, DRAWN),
        Tool::Rectangle => new(icon::RECTANGLE, "Rectangle", Key::B, "Drag from corner to corner.",
            Act::Figure(pen::rectangle), material, SHAPED),
        Tool::Ellipse => new(icon::CIRCLE, "Ellipse", Key::E, "Drag from corner to corner.",
            Act::Figure(pen::ellipse), material, SHAPED),
        Tool::Fill => new(icon::PAINT_BUCKET, "Fill", Key::G, "Click to fill the area that lights up.",
            Act::Click(fill), material, &[Choice::Sprayed, Choice::Covers]),
        Tool::Spout => new(icon::DROP, "Spout", Key::P, "Click to place a spout; click one to remove it.",
            Act::Click(spout), material, &[Choice::Size, Choice::Sprayed]),
        Tool::Erase => new(icon::ERASER, "Erase", Key::Num5, "Drag to remove cells and fish.",
            Act::Freehand, Some(Pigment::Nothing), &[Choice::Size, Choice::Tip, Choice::Covers]),
        Tool::Heat => new(icon::FLAME, "Heat", Key::Num6, "Hold the button to warm, boil, light and melt things.",
            Act::Freehand, Some(Pigment::Warmth(24.0)), &[Choice::Size, Choice::Tip]),
        Tool::Cool => new(icon::SNOWFLAKE, "Cool", Key::Num7, "Hold the button to chill and freeze things.",
            Act::Freehand, Some(Pigment::Warmth(-24.0)), &[Choice::Size, Choice::Tip]),
        Tool::Pick => new(icon::EYEDROPPER, "Pick", Key::I, "Click a cell to take its material.",
            Act::Click(pick), None, &[]),
        Tool::Select => new(icon::SELECTION, "Select", Key::M, "Drag over an area to copy, cut or keep it.",
            Act::Select, None, &[]),
    }
}

impl Kit {
    pub(super) fn offers(&self, choice: Choice) -> bool {
        self.options.contains(&choice)
    }

    /// Whether it puts down the material in hand.
    pub(super) fn lays_material(&self) -> bool {
        self.pigment == Some(Pigment::Material)
    }

    /// Whether it acts through the cursor rule rather than the brush.
    pub(super) fn is_lure(&self) -> bool {
        matches!(self.act, Act::Lure { .. })
    }
}

pub(super) fn inspect(controls: &mut Controls, click: Click) {
    controls.overlay.pick_at = Some(click.lens.to_world(click.place));
}

fn pick(controls: &mut Controls, click: Click) {
    controls.errands.push(Errand::Pick(click.cell));
}

fn fill(controls: &mut Controls, click: Click) {
    if let Some(brush) = pen::brush(controls, Tool::Fill) {
        controls.edit(Edit::Flood { from: click.cell, ink: brush.ink });
    }
}

fn spout(controls: &mut Controls, Click { readout, lens, place, cell }: Click) {
    if let Some(spout) = spout_under(readout, lens, place) {
        controls.edit(Edit::RemoveSpout(spout.at));
    } else if let Some(brush) = pen::brush(controls, Tool::Spout) {
        let at = cell.clamp(IVec2::ZERO, lens.region.cells - 1);
        controls.edit(Edit::AddSpout(Spout { brush, at, last_tick: None }));
    }
}
