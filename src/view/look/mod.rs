//! How a world looks, as far as that needs no GPU: the map of light, the patterns of materials, what
//! the views show, and a painter of pictures.
//!
//! The window reads the same maps, tints and trails. `cells`, `values`, `fish` and `crowd` shade as `lit.wgsl`,
//! `plain.wgsl`, `fish.wgsl` and `crowd.wgsl` do, so a change to one of a pair belongs in the other too.
//! `tests/program/look.rs` compares their pixels.

pub(crate) mod awake;
mod cells;
mod circuits;
mod crowd;
mod fish;
mod flow;
mod light;
mod mark;
mod markings;
mod painter;
mod patterns;
mod physique;
mod potential;
mod scenery;
mod sight;
mod symbols;
#[cfg(test)]
mod tests;
mod tint;
mod trails;
mod values;
#[cfg(test)]
mod view_tests;
mod water;

use bevy::prelude::*;

use crate::algorithms::smoothstep;
use crate::scene::{FlowOverlay, Settings, WaterOverlay};
use crate::tick::Clock;
use crate::view::Framing;
pub(crate) use circuits::{circuit_marks, rope};
pub(crate) use crowd::{Counted, Crowd, Sampling};
pub(crate) use fish::{CROWD, fish_length};
pub(crate) use flow::{Arrow, OverlayMap, arrows, shown_overlay, speed_at_level};
pub(crate) use light::LightMap;
pub(crate) use mark::Mark;
pub(crate) use painter::{Look, Painter};
pub(crate) use patterns::{PATTERN_SIDE, PATTERNS, Pattern};
pub(crate) use physique::Physique;
pub(crate) use potential::{VoltScale, colour_of_potential, potential_marks};
pub(crate) use scenery::{Distance, Lighting, Scenery};
pub(crate) use sight::Sight;
pub(crate) use symbols::symbol;
pub(crate) use tint::{
    CROWD_RADIUS, SOCIABILITY_SCALE, TintLevels, level_of_heading, level_of_sociability,
    level_of_speed, tint,
};
pub(crate) use trails::Trails;
pub(crate) use water::{ambient, shown_water, shows_murk, water_at_level};

/// The colour of the light that glowing things cast.
const FIRELIGHT: Vec3 = Vec3::new(1.0, 0.3, 0.05);

/// Whether the view may be lit.
pub(crate) fn allows_light(settings: &Settings) -> bool {
    !settings.view.plain && !shows_values(settings)
}

/// Whether the colours of cells show a value, such as their heat. Light must then not change them.
fn shows_values(settings: &Settings) -> bool {
    settings.view.heat
        || shown_overlay(settings) != FlowOverlay::Off
        || shown_water(settings) != WaterOverlay::Off
}

fn sight_of<'a>(world: &'a World, framing: &Framing) -> Sight<'a> {
    let (cells, scale) = (framing.cells(), framing.pixels_per_cell);
    Sight::new(
        world.resource(),
        world.resource(),
        world.resource(),
        world.resource(),
        world.resource(),
        cells,
        scale,
    )
}

/// The map of an ecosystem's water over some cells.
fn water_of(world: &World, cells: Rect) -> OverlayMap {
    let mut map = OverlayMap::default();
    map.show_water(cells, world.resource(), world.resource(), world.resource::<Clock>().tick);
    map
}

/// The time in seconds that animates the light. It wraps round before an `f32` would lose precision.
pub(crate) fn seconds_at(tick: f64, settings: &Settings) -> f32 {
    const PERIOD: f64 = 1000.0 * std::f64::consts::TAU;
    (tick / f64::from(settings.world.ticks_per_second) % PERIOD) as f32
}

/// Decodes sRGB. Bevy's own colour types are not there in a build without the window.
pub(crate) fn linear(colour: [u8; 3]) -> Vec3 {
    let decode = |v: f32| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) };
    colour.map(|byte| decode(f32::from(byte) / 255.0)).into()
}

fn srgb(colour: Vec3) -> [u8; 3] {
    let encode =
        |v: f32| if v <= 0.003_130_8 { v * 12.92 } else { 1.055 * v.powf(2.4_f32.recip()) - 0.055 };
    colour.to_array().map(|value| (encode(value) * 255.0).round() as u8)
}

/// What is left of white light at a depth. Red goes first.
fn filtered(depth: f32) -> Vec3 {
    (-depth * Vec3::new(0.75, 0.55, 0.3)).exp()
}

fn saturate(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// Blends the four texels round a place, which is counted in texels.
fn bilinear(place: Vec2, texel: impl Fn(IVec2) -> Vec4) -> Vec4 {
    let corner = (place - 0.5).floor();
    let share = place - 0.5 - corner;
    let corner = corner.as_ivec2();
    let row = |left: IVec2| texel(left).lerp(texel(left + IVec2::X), share.x);
    row(corner).lerp(row(corner + IVec2::Y), share.y)
}
