//! The captions in the corners of the world, and the lines under its spouts.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, StrokeKind};

use super::area::{Canvas, is_not_capturing};
use super::paint::{caption, plumb_lines};
use crate::electricity::Field;
use crate::fluid::Currents;
use crate::life::ecosystem::Parcel;
use crate::sand::{Grid, Layer, Materials, Pockets};
use crate::scene::devices::Devices;
use crate::scene::{Backdrop, FlowOverlay, WaterOverlay};
use crate::text::phrase;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Localise, Stage, theme};
use crate::view::look::{VoltScale, colour_of_potential, shown_water, water_at_level};
use crate::view::{shown_overlay, speed_at_level};

const MARGIN: f32 = 8.0;
/// The width of a patch of colour in a key.
const PATCH: f32 = 18.0;
/// Points on the heat view's scale, in degrees Celsius, with their colours in `plain.wgsl`.
const HEAT_KEY: [(i32, [u8; 3]); 6] = [
    (-50, [120, 225, 255]),
    (20, [150, 158, 176]),
    (100, [200, 70, 200]),
    (400, [255, 70, 40]),
    (900, [255, 190, 40]),
    (1500, [255, 255, 235]),
];

/// Levels on the ramp of the flow views, with their colours in `plain.wgsl`.
const FLOW_KEY: [(f32, [u8; 3]); 4] =
    [(0.2, [25, 101, 188]), (0.4, [56, 162, 173]), (0.69, [231, 196, 56]), (1.0, [255, 250, 218])];
/// The same for the views of the water.
const WATER_KEY: [(f32, [u8; 3]); 4] =
    [(0.2, [85, 33, 111]), (0.4, [39, 85, 170]), (0.6, [25, 149, 162]), (1.0, [149, 215, 196])];

pub(super) fn plugin(app: &mut App) {
    let captions = (spout_lines, hovered_cell, heat_key, flow_key, water_key, volts_key).chain();
    app.add_systems(InterfacePass, captions.run_if(is_not_capturing).in_set(Stage::Captions));
}

fn spout_lines(canvas: Res<Canvas>, settings: Res<PlayerSettings>, devices: Res<Devices>) {
    if settings.view.backdrop == Backdrop::Black {
        plumb_lines(&canvas.painter, canvas.viewport, &devices);
    }
}

fn hovered_cell(
    canvas: Res<Canvas>,
    grid: Res<Grid>,
    materials: Res<Materials>,
    currents: Res<Currents>,
    pockets: Res<Pockets>,
    parcels: Res<Layer<Parcel>>,
) {
    let Some(at) = canvas.hovered_cell() else { return };
    let Some(cell) = grid.get(at) else { return };
    let material = &materials[cell.material];
    // Adding zero turns -0 into 0.
    let degrees = cell.heat.celsius().round() + 0.0;
    let mut text = format!("{} · {degrees:.0} °C", canvas.translate(&material.name));
    let field = if material.phase.is_airy() { &currents.air } else { &currents.liquid };
    let speed = field.velocity_at(at.as_vec2() + 0.5).length();
    if speed >= 0.05 && !material.phase.is_firm() {
        text += &format!(
            " · {}",
            canvas.say(phrase("caption-speed").with("speed", format!("{speed:.1}")))
        );
    }
    if let Some((pocket, atmosphere)) =
        pockets.at(at).zip(pockets.atmosphere().filter(|&it| it > 0.0))
    {
        let atmospheres = format!("{:.2}", 1.0 + pocket.pressure / atmosphere);
        text += &format!(
            " · {}",
            canvas.say(phrase("caption-pocket").with("atmospheres", atmospheres))
        );
    }
    let parcel = parcels.get(at);
    if parcel.is_wet && !material.phase.is_firm() {
        let oxygen = phrase("caption-oxygen").with("value", (100.0 * parcel.saturation()).round());
        let plankton = phrase("caption-plankton").with("value", parcel.plankton);
        text += &format!(" · {} · {}", canvas.say(oxygen), canvas.say(plankton));
    }
    let corner = canvas.viewport.visible.shrink(MARGIN).left_bottom();
    caption(&canvas.painter, Align2::LEFT_BOTTOM, corner, text, Color32::WHITE);
}

fn heat_key(canvas: Res<Canvas>, settings: Res<PlayerSettings>) {
    if settings.view.heat {
        colour_key(&canvas, HEAT_KEY.map(|(degrees, colour)| (format!("{degrees} °C"), colour)));
    }
}

fn flow_key(canvas: Res<Canvas>, settings: Res<PlayerSettings>) {
    let label = |level: f32| match shown_overlay(&settings) {
        FlowOverlay::Off => None,
        FlowOverlay::Velocity => {
            Some(phrase("caption-speed").with("speed", format!("{:.1}", speed_at_level(level))))
        }
        FlowOverlay::Pressure => Some(
            phrase("caption-pressure").with("depth", (level * settings.size().y as f32).round()),
        ),
    };
    colour_key(
        &canvas,
        FLOW_KEY.iter().filter_map(|&(level, colour)| Some((canvas.say(label(level)?), colour))),
    );
}

fn water_key(canvas: Res<Canvas>, settings: Res<PlayerSettings>) {
    let overlay = shown_water(&settings);
    let (text, unit) = match overlay {
        WaterOverlay::Off => return,
        WaterOverlay::Light => ("caption-light", 100.0),
        WaterOverlay::Oxygen => ("caption-oxygen", 100.0),
        WaterOverlay::Nutrient => ("caption-nutrient", 1.0),
        WaterOverlay::Plankton => ("caption-plankton", 1.0),
    };
    let label = |level| phrase(text).with("value", (unit * water_at_level(overlay, level)).round());
    colour_key(&canvas, WATER_KEY.map(|(level, colour)| (canvas.say(label(level)), colour)));
}

fn volts_key(canvas: Res<Canvas>, settings: Res<PlayerSettings>, field: Res<Field>) {
    let has_other_key = settings.view.heat
        || shown_overlay(&settings) != FlowOverlay::Off
        || shown_water(&settings) != WaterOverlay::Off;
    let scale = if settings.view.volts && !has_other_key { VoltScale::of(&field) } else { return };
    let label =
        |share| Some((theme::quantity(scale.volts_at(share)?, "V"), colour_of_potential(share)));
    colour_key(&canvas, [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().filter_map(label));
}

/// Stacks labels up from the lower right corner, each with a patch of its colour.
fn colour_key(canvas: &Canvas, labels: impl IntoIterator<Item = (String, [u8; 3])>) {
    let mut corner = canvas.viewport.visible.shrink(MARGIN).right_bottom();
    for (label, colour) in labels {
        let beside = corner - egui::vec2(PATCH, 0.0);
        let plate = caption(&canvas.painter, Align2::RIGHT_BOTTOM, beside, label, Color32::WHITE);
        let patch = egui::Rect::from_two_pos(plate.right_top(), corner);
        canvas.painter.rect(
            patch,
            3.0,
            theme::rgb(colour),
            (1.0, Color32::BLACK),
            StrokeKind::Inside,
        );
        corner.y = plate.top() - 2.0;
    }
}
