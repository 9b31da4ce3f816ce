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
use crate::sand::{Brush, Ink, MaterialId};
use crate::scene::Tool;

const FISH_PER_SECOND: f32 = 40.0;
/// Degrees that the heat and cool tools add or take in one stamp, near room temperature.
const WARMTH: f32 = 3.0;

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
    /// The cell under the pointer.
    pub over: Option<IVec2>,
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
    // One edit for a frame's whole path: each edit costs a pass over the fish.
    let mut path = Vec::new();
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
                paint(controls, std::mem::replace(&mut path, vec![lens.cell_under(pos)]));
                controls.hand.stroke = Some((tool, pos));
                release_fish(controls, lens);
            }
            (
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
                | Event::WindowFocused(false),
                _,
            ) => {
                controls.hand.stroke = None;
            }
            (Event::PointerMoved(to), Some((_, from))) => {
                controls.hand.stroke = Some((tool, to));
                if lens.cell_under(to) != lens.cell_under(from) {
                    path.extend([from, to].map(|place| lens.cell_under(place)));
                    path.dedup();
                }
            }
            _ => {}
        }
    }
    paint(controls, path);
    controls.hand.stroke.take_if(|_| !still_held);
    // Big fish come more slowly.
    let rate = FISH_PER_SECOND
        / controls.species.map_or(1.0, |id| controls.scene.bestiary[id].size.powi(2).max(1.0));
    controls.hand.fish_owed = (controls.hand.fish_owed + rate * seconds).min(FISH_PER_SECOND);
    release_fish(controls, lens);
    hold(controls, lens, hover);
}

fn brush(controls: &Controls) -> Option<Brush> {
    let ink = match controls.settings.tools.selected {
        Tool::Spray => Ink::solid(controls.material),
        Tool::Erase => Ink::solid(MaterialId::EMPTY),
        Tool::Heat => Ink::Warmth(WARMTH),
        Tool::Cool => Ink::Warmth(-WARMTH),
        Tool::Attract | Tool::Repel | Tool::AddFish => return None,
    };
    Some(Brush { ink, extent: controls.settings.tools.brush_extent })
}

fn paint(controls: &mut Controls, path: Vec<IVec2>) {
    let Some(brush) = brush(controls).filter(|_| !path.is_empty()) else { return };
    if controls.settings.tools.selected == Tool::Erase {
        controls.edits.push(Edit::RemoveFish { path: path.clone(), extent: brush.extent });
    }
    controls.edits.push(Edit::Stroke { brush, path });
}

fn release_fish(controls: &mut Controls, lens: Lens) {
    let count = controls.hand.fish_owed as u32;
    if let Some((Tool::AddFish, place)) = controls.hand.stroke.filter(|_| count > 0) {
        controls.hand.fish_owed -= count as f32;
        let (radius, species) = (controls.brush_radius(), controls.species);
        controls.edits.push(Edit::AddFish { centre: lens.to_world(place), radius, count, species });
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
