//! The options and the material that the drawing tools share, and the brush that they make.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::table::{BrushKind, ToolInfo, ToolOption};
use crate::edit::LoadedScene;
use crate::flock::SpeciesId;
use crate::sand::{Brush, Ink, MaterialId, Tip};
use crate::scene::{Scene, Tool};
use crate::ui::playback::WorldReplaced;
use crate::ui::session::PlayerSettings;

/// The share of cells that one pass of a sprayed brush fills.
const SPRAY: f32 = 0.12;

pub(super) fn plugin(app: &mut App) {
    let palette = Palette::for_scene(&app.world().resource::<LoadedScene>().0);
    app.init_resource::<Pen>().insert_resource(palette).add_observer(reset_palette);
}

/// The drawing options that are stored in the preferences.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pen {
    pub tip: Tip,
    pub is_sprayed: bool,
    /// Whether rectangles and ellipses are filled rather than outlined.
    pub fills: bool,
    /// Whether the solids that it draws become bodies when the stroke ends. This one is not stored,
    /// since a tank that is drawn loose by accident falls apart.
    #[serde(skip)]
    pub is_loose: bool,
}

/// What the player has chosen from the scene's materials and species.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Palette {
    pub material: MaterialId,
    pub covers: Covers,
    /// The species that Add fish releases, or `None` for the scene's own mix.
    pub species: Option<SpeciesId>,
}

/// Which cells a brush may change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Covers {
    Anything,
    Empty,
    Only(MaterialId),
}

impl Palette {
    fn for_scene(scene: &Scene) -> Self {
        let material = scene.materials.named("sand").unwrap_or_default();
        Self { material, covers: Covers::Anything, species: None }
    }
}

fn reset_palette(
    replaced: On<WorldReplaced>,
    scene: Res<LoadedScene>,
    mut palette: ResMut<Palette>,
    mut pen: ResMut<Pen>,
) {
    // A ramp that leaks or falls, because of an option from another world, would spoil an attempt.
    if replaced.is_other_scene && scene.0.challenge.is_some() {
        (pen.is_sprayed, pen.is_loose) = (false, false);
    }
    let Scene { materials, species_table, .. } = &*scene.0;
    let covered = if let Covers::Only(material) = palette.covers { material } else { default() };
    // An undo may have removed a material or a species that the player had made and chosen.
    let is_known = [palette.material, covered].into_iter().all(|id| materials.has(id))
        && palette.species.is_none_or(|id| species_table.has(id));
    if replaced.is_other_scene || !is_known {
        *palette = Palette::for_scene(&scene.0);
    }
}

/// Makes each tool's brush.
#[derive(SystemParam)]
pub(super) struct Brushes<'w> {
    pen: Res<'w, Pen>,
    palette: Res<'w, Palette>,
    settings: Res<'w, PlayerSettings>,
}

impl Brushes<'_> {
    /// A tool's brush, or `None` if it has none. Only the options that the drawer shows for the
    /// selected tool apply.
    pub(super) fn of(&self, tool: Tool) -> Option<Brush> {
        let info = ToolInfo::of(tool);
        let obeys = |option| info.offers(option) && self.settings.tools.selected == tool;
        let density = if self.pen.is_sprayed && obeys(ToolOption::Sprayed) { SPRAY } else { 1.0 };
        let over = match self.palette.covers {
            _ if !obeys(ToolOption::Covers) => None,
            Covers::Only(material) => Some(material),
            Covers::Empty if info.lays_material() => Some(MaterialId::EMPTY),
            Covers::Empty | Covers::Anything => None,
        };
        let ink = match info.brush? {
            BrushKind::Material => Ink::Cells { material: self.palette.material, density, over },
            BrushKind::Eraser => Ink::Cells { material: MaterialId::EMPTY, density, over },
            BrushKind::Warmth(degrees) => Ink::Warmth(degrees),
        };
        let tip = if info.offers(ToolOption::Tip) { self.pen.tip } else { Tip::Diamond };
        Some(Brush { ink, tip, extent: self.settings.tools.brush_extent })
    }

    /// Whether a tool draws solid shapes, for which the brush's size does not matter.
    pub(super) fn fills(&self, tool: Tool) -> bool {
        self.pen.fills && ToolInfo::of(tool).offers(ToolOption::Filled)
    }
}
