//! Colours cells by their heat, speed or pressure, or by what their water holds, as `plain.wgsl` does.

use bevy::prelude::*;

use super::{
    OverlayMap, linear, saturate, shown_overlay, shown_water, shows_values, sight_of, smoothstep,
    srgb, water_of,
};
use crate::habitat::ForFish;
use crate::sand::{Cell, Grid, Material, Materials, Matter};
use crate::save::Image;
use crate::scene::{FlowOverlay, Settings, WaterOverlay};
use crate::view::Framing;

/// The cells in the heat view, a flow view or a view of the water, if one of them is on.
pub(super) fn picture(world: &World, framing: &Framing) -> Option<Image> {
    let settings = world.resource::<Settings>();
    let overlay = shown_overlay(settings);
    let shows_water = shown_water(settings) != WaterOverlay::Off;
    if !shows_values(settings) {
        return None;
    }
    let grid = world.resource::<Grid>();
    let materials = world.resource::<Materials>();
    let mut map = OverlayMap::default();
    let sight = sight_of(world, framing);
    if shows_water {
        map = water_of(world, sight.cells);
    } else {
        map.update(&sight, overlay);
    }
    let colour = |pixel: IVec2| {
        let place = framing.place_of(pixel);
        let cell = grid.get(place.as_ivec2().min(grid.size() - 1)).unwrap_or_default();
        srgb(match overlay {
            _ if shows_water => by_water(cell, materials, map.at(place)),
            FlowOverlay::Off => by_heat(cell, materials),
            _ => by_flow(cell, materials, map.at(place), overlay),
        })
    };
    let size = framing.size;
    let pixels = (0..size.y).rev().flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
    Some(Image { size: size.as_uvec2(), pixels: pixels.map(colour).collect() })
}

/// Liquids and gases at room temperature are dim, so that walls stand out.
fn by_heat(cell: Cell, materials: &Materials) -> Vec3 {
    let material = &materials[cell.material];
    if material.phase == Matter::Empty {
        return Vec3::ZERO;
    }
    let celsius = cell.heat.celsius();
    let colour = Vec3::new(0.19, 0.75, 1.0)
        .lerp(Vec3::new(0.05, 0.06, 0.085), smoothstep(-50.0, 20.0, celsius))
        .lerp(Vec3::new(0.58, 0.06, 0.58), saturate((celsius - 20.0) / 80.0))
        .lerp(Vec3::new(1.0, 0.06, 0.02), saturate((celsius - 100.0) / 300.0))
        .lerp(Vec3::new(1.0, 0.51, 0.02), saturate((celsius - 400.0) / 500.0))
        .lerp(Vec3::new(1.0, 1.0, 0.83), saturate((celsius - 900.0) / 600.0));
    let grain = 0.85 + 0.15 * f32::from(cell.shade) / 255.0;
    let stands_out = material.is_terrain() || (celsius - 20.0).abs() > 8.0;
    colour * grain * if stands_out { 1.0 } else { 0.25 }
}

/// Liquid and air in the colour of their speed or pressure, and all else in grey.
fn by_flow(cell: Cell, materials: &Materials, levels: Vec4, overlay: FlowOverlay) -> Vec3 {
    let [liquid_level, air_level, wetness, _] = levels.to_array();
    let material = &materials[cell.material];
    let shows_speed = overlay == FlowOverlay::Velocity;
    let is_water_plant = materials.liquid_around(material).is_some();
    if material.phase == Matter::Liquid || is_water_plant {
        let level = liquid_level / wetness.max(0.004);
        // Bands of equal pressure.
        let band = if shows_speed { 1.0 } else { 0.86 + 0.14 * (level * 16.0).fract() };
        return ramp(level) * band * if is_water_plant { 0.6 } else { 1.0 };
    }
    let grey = in_grey(cell, material);
    if !material.phase.is_airy() {
        return grey;
    }
    if shows_speed {
        return grey + ramp(air_level) * 0.35 * saturate(air_level * 5.0);
    }
    let excess = air_level * 2.0 - 1.0;
    let hue = if excess > 0.0 { Vec3::new(0.6, 0.16, 0.04) } else { Vec3::new(0.2, 0.1, 0.6) };
    grey + hue * (excess.abs() - 0.005).max(0.0)
}

/// Water in the colour of what it holds, and all else in grey.
fn by_water(cell: Cell, materials: &Materials, levels: Vec4) -> Vec3 {
    let [level, _, wetness, is_open] = levels.to_array();
    let material = &materials[cell.material];
    let is_water_plant = materials.liquid_around(material).is_some();
    let is_water = material.phase == Matter::Liquid
        || is_water_plant
        || (is_open > 0.5 && !material.is_terrain());
    if is_water && wetness > 0.004 {
        water_ramp(level / wetness) * if is_water_plant { 0.6 } else { 1.0 }
    } else {
        in_grey(cell, material)
    }
}

fn in_grey(cell: Cell, material: &Material) -> Vec3 {
    let brightness = linear(material.colour(cell.shade)).dot(Vec3::new(0.3, 0.6, 0.1));
    Vec3::splat(0.02 + 0.25 * brightness) * material.opacity
}

/// From low to high: deep blue, blue, teal, yellow, nearly white. It only ever gets lighter, so it reads
/// without colour too.
fn ramp(level: f32) -> Vec3 {
    Vec3::new(0.008, 0.02, 0.13)
        .lerp(Vec3::new(0.01, 0.13, 0.5), saturate(level * 5.0))
        .lerp(Vec3::new(0.04, 0.36, 0.42), saturate(level * 5.0 - 1.0))
        .lerp(Vec3::new(0.8, 0.55, 0.04), saturate(level * 3.5 - 1.4))
        .lerp(Vec3::new(1.0, 0.96, 0.7), saturate(level * 3.2 - 2.2))
}

/// From little to much: plum, deep blue, teal, pale aqua.
fn water_ramp(level: f32) -> Vec3 {
    Vec3::new(0.02, 0.002, 0.02)
        .lerp(Vec3::new(0.09, 0.015, 0.16), saturate(level * 5.0))
        .lerp(Vec3::new(0.02, 0.09, 0.4), saturate(level * 5.0 - 1.0))
        .lerp(Vec3::new(0.01, 0.3, 0.36), saturate(level * 5.0 - 2.0))
        .lerp(Vec3::new(0.3, 0.68, 0.55), saturate(level * 2.5 - 1.5))
}
