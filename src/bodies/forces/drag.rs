//! Drag: currents and wind push each face of a body towards their own velocity.

use bevy::prelude::*;

use super::load::{Conditions, Load};
use crate::bodies::body::Body;
use crate::fluid::{NODE, Push};
use crate::sand::Matter;

// These are distances out from a face, in cells. At the first, the face looks up what it is in, and
// at the second how fast that moves. The flow treats a body as a wall, and so is slow right beside
// it.
const MATERIAL_DISTANCE: f32 = 1.6;
const FLOW_DISTANCE: f32 = 4.5;
/// The coefficient of drag that grows with the square of the speed, for a face that meets the flow
/// head on.
const FORM_DRAG: f32 = 0.5;
/// The coefficient of drag that is linear in the speed, at a gravity of 1. It stands for the waves
/// that a bobbing body sends out.
const WAVE_DRAG: f32 = 0.9;
/// The drag along a face, as a share of that across it.
const SKIN_DRAG: f32 = 0.08;
/// The density of air for drag. It is far more than the real one, so that a fan that lifts snow
/// also drives a sail.
const AIR_DENSITY: f32 = 60.0;
/// A body feels no wind that is faster than this, in cells a tick. The gust of a blast is, but a blast
/// gives its own impulse.
const STRONGEST_WIND: f32 = 4.0;
/// A face pushes the liquid only if it is faster than this, in cells a tick at a gravity of 1. A
/// tank with a log in it could otherwise never sleep.
const SLOWEST_WAKE: f32 = 0.6;
/// For each cell of a face's length, the liquid takes on this share of the difference between their
/// velocities.
const GRIP: f32 = 0.08;

/// Adds the drag on each face of a body to its load.
pub(super) fn add(load: &mut Load, body: &Body, conditions: &Conditions) {
    let Conditions { grid, materials, currents, gravity, .. } = *conditions;
    let ripple_speed = gravity.sqrt();
    let rotation = body.pose.rotation();
    let mut wind_pressures = Vec::new();
    let mut fastest_wind = 0.0_f32;
    for face in &body.shape.faces {
        let arm = rotation.rotate(face.point - body.mass.centre);
        let outwards = rotation.rotate(face.outwards);
        let point_out = |distance: f32| body.pose.position + arm + outwards * distance + 0.5;
        let Some(cell) = grid.get(point_out(MATERIAL_DISTANCE).as_ivec2()) else { continue };
        let material = &materials[cell.material];
        let own = body.motion.at(arm);

        let (flow, resistance) = if material.phase == Matter::Liquid {
            let current = currents.liquid.velocity_at(point_out(FLOW_DISTANCE));
            let flow = if cell.is_moving() { cell.velocity() } else { current };
            let speed = (flow - own).length();
            let threshold = SLOWEST_WAKE * ripple_speed;
            if speed > threshold && own.length() > threshold {
                let grip = (GRIP * face.length).min(0.5);
                load.pushes.push(Push {
                    at: point_out(MATERIAL_DISTANCE).as_ivec2(),
                    velocity: own,
                    grip,
                });
            }
            let thickness = material.flow.clamp(0.05, 1.0).recip();
            (flow, material.density * (FORM_DRAG * speed + WAVE_DRAG * ripple_speed * thickness))
        } else if material.phase.is_airy() && !currents.air.is_still() {
            // Still air does not slow a falling body, as it does not slow sand.
            let wind =
                currents.air.velocity_at(point_out(FLOW_DISTANCE)).clamp_length_max(STRONGEST_WIND);
            let pressure = currents.air.pressure_at(point_out(FLOW_DISTANCE)) * NODE as f32;
            fastest_wind = fastest_wind.max(wind.length());
            wind_pressures.push(WindPressure { arm, area: outwards * face.length, pressure });
            (wind, AIR_DENSITY * wind.length())
        } else {
            continue;
        };
        let relative = flow - own;
        let across = outwards * relative.dot(outwards);
        let resistance = resistance * face.length;
        load.push(arm, (across + (relative - across) * SKIN_DRAG) * resistance);
        load.add_mass(arm, resistance);
    }
    add_wind_pressure(load, &wind_pressures, fastest_wind);
}

/// The pressure of the wind on one face, for air of density 1. The `area` points outwards.
struct WindPressure {
    arm: Vec2,
    area: Vec2,
    pressure: f32,
}

/// A sail stops the wind before it, and the eddy behind it even blows back, so the speeds beside it
/// say little. What drives it is the pressure that stops the wind.
fn add_wind_pressure(load: &mut Load, faces: &[WindPressure], fastest_wind: f32) {
    // The mean also presses on the water that the body floats in, so only differences count.
    let length: f32 = faces.iter().map(|face| face.area.length()).sum();
    let mean = faces.iter().map(|face| face.pressure * face.area.length()).sum::<f32>() / length;
    // Stopping a wind takes no more than this (Bernoulli). Any further difference is that between two
    // rooms, which the pockets of air account for.
    let most = fastest_wind * fastest_wind;
    for face in faces {
        load.push(face.arm, -face.area * (face.pressure - mean).clamp(-most, most) * AIR_DENSITY);
    }
}
