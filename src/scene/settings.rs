//! The values of every single-valued scene key, and their defaults.

use bevy::prelude::*;

use super::Tool;
use super::feature_settings::FeatureValues;
use crate::bodies::BodyRules;
use crate::electricity::ElectricityRules;
use crate::flock::{FlockRules, Region};
use crate::fluid::FluidRules;
use crate::habitat::Habitat;
use crate::life::LifeRules;
use crate::sand::SandRules;

/// The values of a scene's single-valued keys. As a resource, those of the running world.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    pub seed: u64,
    pub world: WorldSettings,
    pub sand: SandRules,
    pub fluid: FluidRules,
    pub bodies: BodyRules,
    pub flock: FlockRules,
    /// The number of fish that are placed at random at the start: `flock.count`.
    pub fish_count: u32,
    pub habitat: Habitat,
    pub life: LifeRules,
    pub electricity: ElectricityRules,
    pub features: FeatureValues,
    pub tools: ToolSettings,
    pub view: ViewSettings,
    /// The factor by which the window has enlarged the region to make room for many fish. It is
    /// kept so that the region can shrink back.
    pub enlarged_by: Option<f32>,
}

impl Settings {
    /// Whether a world runs the same under both settings, because they differ at most in the tools
    /// and the view.
    pub(crate) fn runs_like(&self, other: &Self) -> bool {
        *self == Self { view: self.view, ..other.with_tools_of(self) }
    }

    /// These settings with the tools of others. The cursor's radius is the size of two of the tools, unless
    /// the scene holds the cursor somewhere by itself.
    pub(crate) fn with_tools_of(mut self, other: &Self) -> Self {
        self.tools = other.tools;
        if self.flock.cursor_at.is_none() {
            self.flock.cursor.radius = other.flock.cursor.radius;
        }
        self
    }

    pub(crate) fn region(&self) -> Region {
        Region::new(self.size(), self.world.cells_per_unit)
    }

    /// The world's size in cells.
    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.world.width, self.world.height)
    }

    pub(crate) fn with_size(mut self, size: UVec2) -> Self {
        self.world.width = size.x;
        self.world.height = size.y;
        self
    }
}

/// The `[world]` table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldSettings {
    pub width: u32,
    pub height: u32,
    pub cells_per_unit: f32,
    pub ticks_per_second: f32,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { width: 100, height: 100, cells_per_unit: 10.0, ticks_per_second: 30.0 }
    }
}

/// The `[tools]` table: how the pointer acts in the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ToolSettings {
    pub selected: Tool,
    pub brush_extent: u32,
    pub hover_attracts: bool,
}

impl Default for ToolSettings {
    fn default() -> Self {
        Self { selected: Tool::Spray, brush_extent: 3, hover_attracts: false }
    }
}

/// The `[view]` and `[lab]` tables. Nothing in them affects the simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ViewSettings {
    pub backdrop: Backdrop,
    /// The height of the backdrop's horizon, as a share of the world's.
    pub horizon: f32,
    /// The length that a fish is drawn with, in flock units.
    pub fish_length: f32,
    /// Whether cells are flat squares, without light or texture.
    pub plain: bool,
    /// The zoom of the view when the scene opens. At 1 the whole world fits.
    pub zoom: f32,
    /// The centre of the view when the scene opens, in cells. `None` is the middle of the world.
    pub centre: Option<Vec2>,
    /// The window hurries through this many ticks at the start.
    pub run_up: u32,
    pub heat: bool,
    pub colour_by: ColourBy,
    pub trails: bool,
    pub search_grid: bool,
    pub awake: bool,
    pub velocities: bool,
    pub flow: FlowOverlay,
    pub water: WaterOverlay,
    /// Whether potential and field lines are drawn.
    pub volts: bool,
    /// Whether the Lab panel is open.
    pub lab: bool,
    /// The distance within which two fish count as one group, in flock units. 0 stands for the
    /// largest radius of the steering rules.
    pub group_radius: f32,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            backdrop: Backdrop::Black,
            horizon: 0.3,
            fish_length: 0.25,
            plain: false,
            zoom: 1.0,
            centre: None,
            run_up: 0,
            heat: false,
            colour_by: ColourBy::Species,
            trails: false,
            search_grid: false,
            awake: false,
            velocities: false,
            flow: FlowOverlay::Off,
            water: WaterOverlay::Off,
            volts: false,
            lab: false,
            group_radius: 0.0,
        }
    }
}

/// What the colour of a fish shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColourBy {
    Species,
    Heading,
    Speed,
    Crowding,
    Group,
    Sociability,
}

/// What the colour of liquid and air shows. The numbers must match those in `plain.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FlowOverlay {
    Off = 0,
    Velocity = 1,
    Pressure = 2,
}

/// What the colour of the water shows in an ecosystem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaterOverlay {
    Off,
    Light,
    Oxygen,
    Nutrient,
    Plankton,
}

/// The place that the world is in: what shows behind it, and the colour of its light and water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backdrop {
    Black,
    Sea,
    Sky,
    Dawn,
    Day,
    Shore,
    Sunset,
    Forest,
    Autumn,
    Mountains,
    Winter,
    Desert,
    Storm,
    Night,
    Cave,
    Reef,
    Deep,
    Room,
    Workshop,
}

impl Backdrop {
    /// Whether the place is under water, so that empty cells look and sound like water too.
    pub(crate) fn is_submerged(self) -> bool {
        matches!(self, Self::Sea | Self::Reef | Self::Deep)
    }
}
