//! The single-valued scene keys of the core, each with its limits and its place in the panels.
//!
//! A feature declares further ones itself; see `feature_settings`.

use super::setting::Field::{Choice, Count, Flag, Number, Point, Seed};
use super::setting::{Named, Setting, SettingGroup, SliderScale};
use super::{Backdrop, ColourBy, FlowOverlay, WaterOverlay};
use crate::IN_BROWSER;
use crate::algorithms::MOST_TILES_A_SIDE;
use crate::flock::{Boundary, MAX_FISH, Model};
use crate::habitat::Habitat;
use crate::sand::{Scan, TILE};

/// The greatest extent of a brush or a spout.
pub(super) const MAX_EXTENT: u32 = 1024;
/// The most cells along a side of the world.
pub(crate) const MAX_SIDE: u32 = if IN_BROWSER { 4096 } else { 16_384 };
const _: () = assert!(MAX_SIDE as usize <= MOST_TILES_A_SIDE as usize * TILE);

const SIDE: SliderScale = SliderScale::new(1.0, MAX_SIDE as f64).lower_in_browser();
const FISH: SliderScale = SliderScale::new(0.0, MAX_FISH as f64).lower_in_browser().logarithmic();
const LEVEL: SliderScale = SliderScale::new(0.0, 16_384.0).slider(0.0, 300.0);
const RADIUS: SliderScale = SliderScale::new(0.0, 1e6).slider(0.0, 4.0);
const WEIGHT: SliderScale = SliderScale::new(-1000.0, 1000.0).slider(0.0, 5.0);

/// Every built-in setting. The order is that of the reference in the docs and, within a group, that
/// of the panel.
pub(super) const CATALOGUE: &[Setting] = &[
    Setting { key: "seed", panel: None, field: &|s| Seed(&mut s.seed) },
    Setting { key: "world.width", panel: None, field: &|s| Count(&mut s.world.width, SIDE) },
    Setting { key: "world.height", panel: None, field: &|s| Count(&mut s.world.height, SIDE) },
    Setting {
        key: "world.cells_per_unit",
        panel: Some(SettingGroup::World),
        field: &|s| {
            Number(
                &mut s.world.cells_per_unit,
                SliderScale::new(0.01, 1e4).slider(0.1, 50.0).logarithmic(),
            )
        },
    },
    Setting {
        key: "world.ticks_per_second",
        panel: None,
        field: &|s| Number(&mut s.world.ticks_per_second, SliderScale::new(1.0, 1000.0)),
    },
    Setting {
        key: "sand.scan",
        panel: Some(SettingGroup::Sand),
        field: &|s| Choice(&mut s.sand.scan),
    },
    Setting {
        key: "sand.gravity",
        panel: Some(SettingGroup::Sand),
        field: &|s| Number(&mut s.sand.gravity, SliderScale::new(0.0, 16.0).slider(0.0, 1.0)),
    },
    Setting {
        key: "fluid.enabled",
        panel: Some(SettingGroup::Water),
        field: &|s| Flag(&mut s.fluid.enabled),
    },
    Setting {
        key: "fluid.rheotaxis",
        panel: Some(SettingGroup::Water),
        field: &|s| Number(&mut s.fluid.rheotaxis, SliderScale::new(0.0, 1000.0).slider(0.0, 3.0)),
    },
    Setting {
        key: "fluid.wakes",
        panel: Some(SettingGroup::Water),
        field: &|s| Number(&mut s.fluid.wakes, SliderScale::new(0.0, 1000.0).slider(0.0, 5.0)),
    },
    Setting {
        key: "fluid.atmosphere",
        panel: Some(SettingGroup::Water),
        field: &|s| Number(&mut s.fluid.atmosphere, SliderScale::new(0.0, 1e5).slider(0.0, 1000.0)),
    },
    Setting {
        key: "fluid.open_edges",
        panel: Some(SettingGroup::Water),
        field: &|s| Flag(&mut s.fluid.open_edges),
    },
    Setting {
        key: "fluid.left_level",
        panel: Some(SettingGroup::Water),
        field: &|s| Count(&mut s.fluid.levels[0], LEVEL),
    },
    Setting {
        key: "fluid.right_level",
        panel: Some(SettingGroup::Water),
        field: &|s| Count(&mut s.fluid.levels[1], LEVEL),
    },
    Setting {
        key: "bodies.enabled",
        panel: Some(SettingGroup::Water),
        field: &|s| Flag(&mut s.bodies.enabled),
    },
    Setting {
        key: "electricity.enabled",
        panel: Some(SettingGroup::Electricity),
        field: &|s| Flag(&mut s.electricity.enabled),
    },
    Setting {
        key: "flock.count",
        panel: Some(SettingGroup::Fish),
        field: &|s| Count(&mut s.fish_count, FISH.slider(0.0, 1e6)),
    },
    Setting {
        key: "flock.start_radius",
        panel: None,
        field: &|s| Number(&mut s.flock.start_radius, RADIUS),
    },
    Setting { key: "flock.exact_shares", panel: None, field: &|s| Flag(&mut s.flock.exact_shares) },
    Setting {
        key: "flock.model",
        panel: Some(SettingGroup::Fish),
        field: &|s| Choice(&mut s.flock.model),
    },
    Setting {
        key: "flock.merged_zones",
        panel: Some(SettingGroup::Fish),
        field: &|s| Flag(&mut s.flock.merged_zones),
    },
    Setting {
        key: "flock.nearest",
        panel: Some(SettingGroup::Fish),
        field: &|s| Count(&mut s.flock.nearest, SliderScale::new(0.0, 1000.0).slider(0.0, 30.0)),
    },
    Setting {
        key: "flock.max_speed",
        panel: Some(SettingGroup::Fish),
        field: &|s| Number(&mut s.flock.max_speed, SliderScale::new(0.0, 1e6).slider(0.0, 4.0)),
    },
    Setting {
        key: "flock.min_speed",
        panel: Some(SettingGroup::Fish),
        field: &|s| Number(&mut s.flock.min_speed, SliderScale::new(0.0, 1e6).slider(0.0, 4.0)),
    },
    Setting {
        key: "flock.noise",
        panel: Some(SettingGroup::Senses),
        field: &|s| Number(&mut s.flock.noise, SliderScale::new(0.0, 180.0)),
    },
    Setting {
        key: "flock.field_of_view",
        panel: Some(SettingGroup::Senses),
        field: &|s| Number(&mut s.flock.field_of_view, SliderScale::new(0.0, 360.0)),
    },
    Setting {
        key: "flock.max_turn",
        panel: Some(SettingGroup::Senses),
        field: &|s| {
            Number(
                &mut s.flock.max_turn,
                SliderScale::new(0.0, f64::INFINITY).slider(5.0, f64::INFINITY).logarithmic(),
            )
        },
    },
    Setting {
        key: "flock.dt",
        panel: Some(SettingGroup::World),
        field: &|s| Number(&mut s.flock.dt, SliderScale::new(0.0, 1000.0).slider(0.01, 0.5)),
    },
    Setting {
        key: "flock.boundary",
        panel: Some(SettingGroup::Fish),
        field: &|s| Choice(&mut s.flock.boundary),
    },
    Setting {
        key: "flock.neighbours_wrap",
        panel: Some(SettingGroup::Fish),
        field: &|s| Flag(&mut s.flock.neighbours_wrap),
    },
    Setting {
        key: "flock.habitat",
        panel: Some(SettingGroup::Life),
        field: &|s| Choice(&mut s.habitat),
    },
    Setting {
        key: "flock.separation.radius",
        panel: Some(SettingGroup::Separation),
        field: &|s| Number(&mut s.flock.separation.radius, RADIUS),
    },
    Setting {
        key: "flock.separation.weight",
        panel: Some(SettingGroup::Separation),
        field: &|s| Number(&mut s.flock.separation.weight, WEIGHT),
    },
    Setting {
        key: "flock.alignment.radius",
        panel: Some(SettingGroup::Alignment),
        field: &|s| Number(&mut s.flock.alignment.radius, RADIUS),
    },
    Setting {
        key: "flock.alignment.weight",
        panel: Some(SettingGroup::Alignment),
        field: &|s| Number(&mut s.flock.alignment.weight, WEIGHT),
    },
    Setting {
        key: "flock.cohesion.radius",
        panel: Some(SettingGroup::Cohesion),
        field: &|s| Number(&mut s.flock.cohesion.radius, RADIUS),
    },
    Setting {
        key: "flock.cohesion.weight",
        panel: Some(SettingGroup::Cohesion),
        field: &|s| Number(&mut s.flock.cohesion.weight, WEIGHT),
    },
    Setting {
        key: "flock.cursor.radius",
        panel: Some(SettingGroup::Cursor),
        field: &|s| Number(&mut s.flock.cursor.radius, RADIUS.slider(0.0, 20.0)),
    },
    Setting {
        key: "flock.cursor.weight",
        panel: Some(SettingGroup::Cursor),
        field: &|s| Number(&mut s.flock.cursor.weight, WEIGHT),
    },
    Setting { key: "flock.cursor.at", panel: None, field: &|s| Point(&mut s.flock.cursor_at) },
    Setting {
        key: "flock.avoidance.radius",
        panel: Some(SettingGroup::Avoidance),
        field: &|s| Number(&mut s.flock.avoidance.radius, RADIUS),
    },
    Setting {
        key: "flock.avoidance.weight",
        panel: Some(SettingGroup::Avoidance),
        field: &|s| Number(&mut s.flock.avoidance.weight, WEIGHT),
    },
    Setting {
        key: "flock.body_length",
        panel: Some(SettingGroup::Avoidance),
        field: &|s| Number(&mut s.flock.body_length, SliderScale::new(0.0, 100.0).slider(0.0, 1.5)),
    },
    Setting {
        key: "flock.chase.radius",
        panel: Some(SettingGroup::Hunting),
        field: &|s| Number(&mut s.flock.chase.radius, RADIUS.slider(0.0, 20.0)),
    },
    Setting {
        key: "flock.chase.weight",
        panel: Some(SettingGroup::Hunting),
        field: &|s| Number(&mut s.flock.chase.weight, WEIGHT),
    },
    Setting {
        key: "flock.chase.alertness",
        panel: Some(SettingGroup::Hunting),
        field: &|s| {
            Number(
                &mut s.flock.hunt.alertness,
                SliderScale::new(0.0, 1.0).slider(1e-5, 1.0).logarithmic(),
            )
        },
    },
    Setting {
        key: "flock.chase.reach",
        panel: Some(SettingGroup::Hunting),
        field: &|s| Number(&mut s.flock.hunt.reach, RADIUS),
    },
    Setting {
        key: "flock.chase.rest",
        panel: Some(SettingGroup::Hunting),
        field: &|s| {
            Count(&mut s.flock.hunt.rest, SliderScale::new(0.0, 60_000.0).slider(0.0, 600.0))
        },
    },
    Setting {
        key: "flock.chase.confusion",
        panel: Some(SettingGroup::Hunting),
        field: &|s| {
            Number(&mut s.flock.hunt.confusion, SliderScale::new(0.0, 1000.0).slider(0.0, 6.0))
        },
    },
    Setting {
        key: "flock.fear.radius",
        panel: Some(SettingGroup::Hunting),
        field: &|s| Number(&mut s.flock.fear.radius, RADIUS.slider(0.0, 10.0)),
    },
    Setting {
        key: "flock.fear.weight",
        panel: Some(SettingGroup::Hunting),
        field: &|s| Number(&mut s.flock.fear.weight, WEIGHT),
    },
    Setting {
        key: "life.ecosystem",
        panel: Some(SettingGroup::Life),
        field: &|s| Flag(&mut s.life.ecosystem),
    },
    Setting {
        key: "life.daylight",
        panel: Some(SettingGroup::Life),
        field: &|s| Number(&mut s.life.daylight, SliderScale::new(0.0, 10.0).slider(0.0, 2.0)),
    },
    Setting {
        key: "life.day_ticks",
        panel: Some(SettingGroup::Life),
        field: &|s| Count(&mut s.life.day_ticks, SliderScale::new(0.0, 1e6).slider(0.0, 10_000.0)),
    },
    Setting {
        key: "life.richness",
        panel: Some(SettingGroup::Life),
        field: &|s| Number(&mut s.life.richness, SliderScale::new(0.0, 100.0).slider(0.0, 4.0)),
    },
    Setting {
        key: "life.heredity",
        panel: Some(SettingGroup::Life),
        field: &|s| Flag(&mut s.life.heredity),
    },
    Setting {
        key: "life.mutation",
        panel: Some(SettingGroup::Life),
        field: &|s| Number(&mut s.life.mutation, SliderScale::new(0.0, 1.0).slider(0.0, 0.3)),
    },
    Setting {
        key: "life.hunger",
        panel: Some(SettingGroup::Life),
        field: &|s| Flag(&mut s.life.hunger),
    },
    Setting {
        key: "life.fasting_ticks",
        panel: Some(SettingGroup::Life),
        field: &|s| {
            Count(
                &mut s.life.fasting_ticks,
                SliderScale::new(1.0, 1e6).slider(100.0, 1e5).logarithmic(),
            )
        },
    },
    Setting {
        key: "life.breeding",
        panel: Some(SettingGroup::Life),
        field: &|s| Flag(&mut s.life.breeding),
    },
    Setting {
        key: "life.limit",
        panel: Some(SettingGroup::Life),
        field: &|s| Count(&mut s.life.limit, FISH.slider(0.0, 1e5)),
    },
    Setting {
        key: "life.food.radius",
        panel: Some(SettingGroup::Life),
        field: &|s| Number(&mut s.life.food.radius, RADIUS.slider(0.0, 10.0)),
    },
    Setting {
        key: "life.food.weight",
        panel: Some(SettingGroup::Life),
        field: &|s| Number(&mut s.life.food.weight, WEIGHT),
    },
    Setting {
        key: "lab.group_radius",
        panel: None,
        field: &|s| Number(&mut s.view.group_radius, RADIUS),
    },
    Setting { key: "lab.panel", panel: None, field: &|s| Flag(&mut s.view.lab) },
    Setting { key: "tools.selected", panel: None, field: &|s| Choice(&mut s.tools.selected) },
    Setting {
        key: "tools.brush_extent",
        panel: Some(SettingGroup::Toolbox),
        field: &|s| {
            Count(
                &mut s.tools.brush_extent,
                SliderScale::new(1.0, MAX_EXTENT.into()).slider(1.0, 40.0),
            )
        },
    },
    Setting {
        key: "tools.hover_attracts",
        panel: Some(SettingGroup::Cursor),
        field: &|s| Flag(&mut s.tools.hover_attracts),
    },
    Setting {
        key: "view.fish_length",
        panel: Some(SettingGroup::World),
        field: &|s| Number(&mut s.view.fish_length, SliderScale::new(0.0, 100.0).slider(0.05, 1.5)),
    },
    Setting { key: "view.plain", panel: None, field: &|s| Flag(&mut s.view.plain) },
    Setting {
        key: "view.zoom",
        panel: None,
        field: &|s| Number(&mut s.view.zoom, SliderScale::new(1.0, 1000.0)),
    },
    Setting { key: "view.centre", panel: None, field: &|s| Point(&mut s.view.centre) },
    Setting {
        key: "view.run_up",
        panel: None,
        field: &|s| Count(&mut s.view.run_up, SliderScale::new(0.0, 1e5)),
    },
    Setting { key: "view.heat", panel: None, field: &|s| Flag(&mut s.view.heat) },
    Setting {
        key: "view.backdrop",
        panel: Some(SettingGroup::World),
        field: &|s| Choice(&mut s.view.backdrop),
    },
    Setting {
        key: "view.horizon",
        panel: Some(SettingGroup::World),
        field: &|s| Number(&mut s.view.horizon, SliderScale::new(0.0, 1.0)),
    },
    Setting {
        key: "view.colour_by",
        panel: Some(SettingGroup::FishMarkings),
        field: &|s| Choice(&mut s.view.colour_by),
    },
    Setting {
        key: "view.trails",
        panel: Some(SettingGroup::FishMarkings),
        field: &|s| Flag(&mut s.view.trails),
    },
    Setting {
        key: "view.search_grid",
        panel: Some(SettingGroup::FishMarkings),
        field: &|s| Flag(&mut s.view.search_grid),
    },
    Setting {
        key: "view.awake",
        panel: Some(SettingGroup::SandMarkings),
        field: &|s| Flag(&mut s.view.awake),
    },
    Setting {
        key: "view.velocities",
        panel: Some(SettingGroup::SandMarkings),
        field: &|s| Flag(&mut s.view.velocities),
    },
    Setting {
        key: "view.flow",
        panel: Some(SettingGroup::SandMarkings),
        field: &|s| Choice(&mut s.view.flow),
    },
    Setting {
        key: "view.water",
        panel: Some(SettingGroup::WaterMarkings),
        field: &|s| Choice(&mut s.view.water),
    },
    Setting {
        key: "view.volts",
        panel: Some(SettingGroup::Electricity),
        field: &|s| Flag(&mut s.view.volts),
    },
];

impl Named for Scan {
    const NAMES: &[(&str, Self)] = &[
        ("alternating", Self::Alternating),
        ("random", Self::Random),
        ("left-to-right", Self::LeftToRight),
    ];
}

impl Named for Boundary {
    const NAMES: &[(&str, Self)] =
        &[("wrap", Self::Wrap), ("reflect", Self::Reflect), ("remove", Self::Remove)];
}

impl Named for Model {
    const NAMES: &[(&str, Self)] =
        &[("boids", Self::Boids), ("vicsek", Self::Vicsek), ("couzin", Self::Couzin)];
}

impl Named for Habitat {
    const NAMES: &[(&str, Self)] = &[("open", Self::Open), ("water", Self::Water)];
}

impl Named for Backdrop {
    const NAMES: &[(&str, Self)] = &[
        ("black", Self::Black),
        ("sea", Self::Sea),
        ("sky", Self::Sky),
        ("dawn", Self::Dawn),
        ("day", Self::Day),
        ("shore", Self::Shore),
        ("sunset", Self::Sunset),
        ("forest", Self::Forest),
        ("autumn", Self::Autumn),
        ("mountains", Self::Mountains),
        ("winter", Self::Winter),
        ("desert", Self::Desert),
        ("storm", Self::Storm),
        ("night", Self::Night),
        ("cave", Self::Cave),
        ("reef", Self::Reef),
        ("deep", Self::Deep),
        ("room", Self::Room),
        ("workshop", Self::Workshop),
    ];
}

impl Named for FlowOverlay {
    const NAMES: &[(&str, Self)] =
        &[("off", Self::Off), ("velocity", Self::Velocity), ("pressure", Self::Pressure)];
}

impl Named for WaterOverlay {
    const NAMES: &[(&str, Self)] = &[
        ("off", Self::Off),
        ("light", Self::Light),
        ("oxygen", Self::Oxygen),
        ("nutrient", Self::Nutrient),
        ("plankton", Self::Plankton),
    ];
}

impl Named for ColourBy {
    const NAMES: &[(&str, Self)] = &[
        ("species", Self::Species),
        ("heading", Self::Heading),
        ("speed", Self::Speed),
        ("crowding", Self::Crowding),
        ("group", Self::Group),
        ("sociability", Self::Sociability),
    ];
}
