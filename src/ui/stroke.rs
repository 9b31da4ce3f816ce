//! Turns the pointer's presses and movements into edits.
//!
//! It reads every pointer event rather than one place a frame, so a quick curve stays a curve and
//! a click shorter than a frame still counts.

use bevy::math::IVec2;
use bevy_egui::egui::{Event, PointerButton, Pos2, Ui};

use super::Controls;
use super::canvas::Lens;
use crate::edit::Edit;
use crate::flock::Lure;
use crate::sand::{Brush, MaterialId};
use crate::scene::Tool;

const FISH_PER_SECOND: f32 = 40.0;

/// What the pointer is doing to the world.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hand {
    /// The tool with which the stroke began, and where it has got to.
    stroke: Option<(Tool, Pos2)>,
    /// What the world was last told is held.
    lure: Option<Lure>,
    brush: Option<(Brush, IVec2)>,
    /// The part of a fish that the add tool still owes.
    fish_owed: f32,
    /// The part of a notch that the wheel has turned.
    pub wheel: f32,
}

impl Hand {
    pub(super) fn is_down(&self) -> bool {
        self.stroke.is_some()
    }
}

pub(super) fn follow(
    ui: &Ui,
    controls: &mut Controls,
    lens: Lens,
    hover: Option<Pos2>,
    can_start_at: impl Fn(Pos2) -> bool,
) {
    let tool = controls.settings.tools.selected;
    controls.hand.stroke.take_if(|(began_with, _)| *began_with != tool);
    let (events, seconds, still_held) =
        ui.input(|input| (input.events.clone(), input.unstable_dt, input.pointer.primary_down()));
    for event in events {
        match (event, controls.hand.stroke) {
            (
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. },
                _,
            ) if can_start_at(pos) => {
                if tool.is_lure() {
                    controls.overlay.pick_at = controls.overlay.shown.then(|| lens.to_world(pos));
                }
                controls.hand.fish_owed = 1.0;
                extend(controls, lens, pos, pos);
                release_fish(controls, lens);
            }
            (
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
                | Event::WindowFocused(false),
                _,
            ) => {
                controls.hand.stroke = None;
            }
            (Event::PointerMoved(to), Some((_, from))) => extend(controls, lens, from, to),
            _ => {}
        }
    }
    controls.hand.stroke.take_if(|_| !still_held);
    controls.hand.fish_owed =
        (controls.hand.fish_owed + FISH_PER_SECOND * seconds).min(FISH_PER_SECOND);
    release_fish(controls, lens);
    hold(controls, lens, hover);
}

fn brush(controls: &Controls) -> Option<Brush> {
    let material = match controls.settings.tools.selected {
        Tool::Spray => controls.material,
        Tool::Erase => MaterialId::EMPTY,
        Tool::Attract | Tool::Repel | Tool::AddFish => return None,
    };
    Some(Brush { material, extent: controls.settings.tools.brush_extent, density: 1.0 })
}

fn extend(controls: &mut Controls, lens: Lens, from: Pos2, to: Pos2) {
    let is_first = controls.hand.stroke.replace((controls.settings.tools.selected, to)).is_none();
    let (from, to) = (lens.cell_under(from), lens.cell_under(to));
    if let Some(brush) = brush(controls).filter(|_| is_first || from != to) {
        controls.edits.push(Edit::Stroke { brush, from, to });
        if brush.material == MaterialId::EMPTY {
            controls.edits.push(Edit::RemoveFish { from, to, extent: brush.extent });
        }
    }
}

fn release_fish(controls: &mut Controls, lens: Lens) {
    let count = controls.hand.fish_owed as u32;
    if let Some((Tool::AddFish, place)) = controls.hand.stroke.filter(|_| count > 0) {
        controls.hand.fish_owed -= count as f32;
        let radius =
            (controls.settings.tools.brush_extent as f32 - 0.5) / lens.region.cells_per_unit;
        controls.edits.push(Edit::AddFish { centre: lens.to_world(place), radius, count });
    }
}

/// Tells the world what is held, which then acts in every tick, whatever the frame rate.
fn hold(controls: &mut Controls, lens: Lens, hover: Option<Pos2>) {
    let tools = controls.settings.tools;
    let pressed_at = controls.hand.stroke.map(|(_, place)| place);
    let hovering = hover.filter(|_| tools.hover_attracts && tools.selected == Tool::Attract);
    let lure = pressed_at.or(hovering).filter(|_| tools.selected.is_lure());
    let lure =
        lure.map(|place| Lure { at: lens.to_world(place), repels: tools.selected == Tool::Repel });
    if std::mem::replace(&mut controls.hand.lure, lure) != lure {
        controls.edits.push(Edit::HoldLure(lure));
    }
    let held = brush(controls).zip(pressed_at.map(|place| lens.cell_under(place)));
    if std::mem::replace(&mut controls.hand.brush, held) != held {
        controls.edits.push(Edit::HoldBrush(held));
    }
}
