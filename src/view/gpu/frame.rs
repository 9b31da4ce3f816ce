//! The uniform that tells the shaders about this frame and the species.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::{ShaderType, UniformBuffer};
use bevy::render::renderer::{RenderDevice, RenderQueue};

use super::WorldView;
use super::cells::{CellLookup, CellTextures, UploadCells};
use super::fish::Instances;
use super::flow::FlowPicture;
use crate::flock::SpeciesTable;
use crate::scene::{Backdrop, Settings, WaterOverlay};
use crate::tick::Clock;
use crate::view::look::{self, CROWD, Lighting, Scenery, linear, shown_overlay};

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<FrameData>().add_systems(ExtractSchedule, upload_frame.after(UploadCells));
}

/// In a crowd, a fish shorter than this many pixels is one triangle: no shape would show.
const SHORTEST_SHAPED_FISH: f32 = 5.0;

/// The overlays whose map is of an ecosystem's water, as `common.wgsl` numbers them.
const WATER: u32 = 3;
const MURK: u32 = 4;

/// The uniform's data. Its layout must match `Frame` in `common.wgsl`.
#[derive(ShaderType, Clone)]
pub(super) struct Frame {
    view: Vec4,
    size: Vec2,
    pixels_per_cell: f32,
    seconds: f32,
    fish_length: f32,
    pub shaped_fish: u32,
    heat_view: u32,
    pub is_lit: u32,
    bent_plants: u32,
    overlay: u32,
    overlay_bounds: Vec4,
    density_bounds: Vec4,
    backdrop_top: Vec4,
    backdrop_bottom: Vec4,
    ambient: Vec4,
    scenery: SceneryLook,
    cells: CellLookup,
    species: [SpeciesLook; SpeciesTable::LIMIT],
}

#[derive(ShaderType, Clone, Copy, Default)]
struct SpeciesLook {
    back: Vec3,
    size: f32,
    belly: Vec3,
    height: f32,
    fins: Vec3,
    stripes: f32,
    glow: f32,
}

/// `Scenery` in `common.wgsl`. Its flags are numbers, which fill the gaps between its colours.
#[derive(ShaderType, Clone, Copy)]
struct SceneryLook {
    daylight: Vec3,
    lamplight: f32,
    water: Vec3,
    is_submerged: f32,
    shafts: Vec3,
    has_sun: f32,
    cloud_edge: Vec3,
    cloud_cover: f32,
    cloud_core: Vec3,
    cloud_base: f32,
}

impl SceneryLook {
    fn new(settings: &Settings, is_lit: bool) -> Self {
        let lighting = Lighting::of(settings);
        Self {
            daylight: if is_lit { lighting.daylight } else { Vec3::ONE },
            lamplight: lighting.lamplight,
            water: lighting.water,
            is_submerged: lighting.is_submerged.into(),
            shafts: lighting.shafts,
            has_sun: (settings.view.backdrop != Backdrop::Black).into(),
            cloud_edge: lighting.cloud_edge,
            cloud_cover: lighting.cloud_cover,
            cloud_core: lighting.cloud_core,
            cloud_base: lighting.cloud_base,
        }
    }
}

/// The uniform, and the picture's place in the window.
#[derive(Resource)]
pub(super) struct FrameData {
    pub rect: Rect,
    pub has_halos: bool,
    pub uniform: UniformBuffer<Frame>,
}

impl Default for FrameData {
    fn default() -> Self {
        let frame = Frame::new(&WorldView::default(), &Settings::default(), Clock::default(), 0);
        Self { rect: Rect::default(), has_halos: false, uniform: frame.into() }
    }
}

impl Frame {
    pub(super) fn has_murk(&self) -> bool {
        self.overlay == MURK
    }

    fn new(world_view: &WorldView, settings: &Settings, clock: Clock, fish: usize) -> Self {
        let size = settings.region().cells.as_vec2();
        let pixels_per_cell = world_view.pixels_per_cell();
        let overlay = match look::shown_water(settings) {
            WaterOverlay::Off if look::shows_murk(settings) => MURK,
            WaterOverlay::Off => shown_overlay(settings) as u32,
            _ => WATER,
        };
        let fish_length = look::fish_length(settings, fish);
        let [backdrop_top, backdrop_bottom] =
            Scenery::plain_colours(settings.view.backdrop).map(|colour| linear(colour).extend(1.0));
        let tick = if world_view.prefers_stillness {
            0.0
        } else {
            clock.tick as f64 - f64::from(world_view.lag)
        };
        Self {
            view: (world_view.cells.min, world_view.cells.size()).into(),
            size,
            pixels_per_cell,
            seconds: look::seconds_at(tick, settings),
            fish_length,
            shaped_fish: (fish < CROWD || fish_length * pixels_per_cell >= SHORTEST_SHAPED_FISH)
                .into(),
            scenery: SceneryLook::new(settings, world_view.is_lit(settings)),
            density_bounds: Vec4::ONE,
            heat_view: settings.view.heat.into(),
            is_lit: world_view.is_lit(settings).into(),
            bent_plants: 0,
            overlay,
            overlay_bounds: Vec4::ONE,
            backdrop_top,
            backdrop_bottom,
            ambient: look::ambient(settings, clock.tick).extend(1.0),
            cells: default(),
            species: default(),
        }
    }
}

fn upload_frame(
    world_view: Extract<Res<WorldView>>,
    settings: Extract<Res<Settings>>,
    clock: Extract<Res<Clock>>,
    species_table: Extract<Res<SpeciesTable>>,
    fish: Extract<Res<Instances>>,
    flow: Extract<Res<FlowPicture>>,
    textures: Res<CellTextures>,
    mut data: ResMut<FrameData>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    data.rect = world_view.rect;
    data.has_halos = world_view.is_lit(&settings)
        && fish.population < CROWD
        && species_table.iter().any(|(_, species)| species.glow > 0.0);
    data.uniform.set(Frame {
        cells: textures.lookup,
        bent_plants: flow.draws_plants().into(),
        overlay_bounds: flow.overlay_bounds(),
        density_bounds: fish
            .crowd
            .as_ref()
            .map_or(Vec4::ONE, |map| (map.cells.min, map.cells.size()).into()),
        species: species_table.tabulate(|species| {
            let [back, belly, fins] = species.colours.map(linear);
            SpeciesLook {
                back,
                belly,
                fins,
                size: species.size,
                height: species.height,
                stripes: species.stripes as f32,
                glow: species.glow,
            }
        }),
        ..Frame::new(&world_view, &settings, **clock, fish.population)
    });
    data.uniform.write_buffer(&device, &queue);
}
