//! Computes a coarse map of depth, daylight, glow, relief and smoke, by which the world is lit.

use bevy::prelude::*;

use super::{Lighting, bilinear};
use crate::habitat::ForFish;
use crate::sand::{Grid, Material, Materials, Matter};

/// The most texels along the world's longer side. This bounds the map's cost for a world of any size.
const TEXELS: i32 = 160;
/// The shares of light that come from the texels to the upper left, above and to the upper right.
const SLANT: [f32; 3] = [0.34, 0.6, 0.06];
/// The share of daylight that passes one texel of terrain.
const THROUGH_TERRAIN: f32 = 0.84;
/// The share of a shadow that scattered light fills in each texel.
const SCATTER: f32 = 0.022;
/// Under this share of the world's height of liquid, a gas is a bubble and no cloud.
const SUBMERGED: f32 = 0.03;

// How far each quantity spreads: the share of it that the blur carries to the next texel.
const GLOW_REACH: f32 = 0.66;
/// Where the day is dim, the eye follows a glow further.
const GLOW_REACH_IN_GLOOM: f32 = 0.82;
const RELIEF_REACH: f32 = 0.5;
const HAZE_REACH: f32 = 0.48;
// How slowly each fades once its source has gone: the share of it that is left a tick later.
const GLOW_LINGERS: f32 = 0.97;
const HAZE_LINGERS: f32 = 0.86;
/// A gas is a scatter of cells, and its cloud looks this many times as dense.
const HAZE_GAIN: f32 = 6.0;

/// The light of the whole world, on a coarse grid of texels whose bottom row comes first.
#[derive(Default)]
pub(crate) struct LightMap {
    pub size: IVec2,
    /// Depth under liquid as a share of the world's height, daylight, glow, and the share of terrain around.
    pub light: Vec<Vec4>,
    /// The sRGB colour of gases times their opacity, and that opacity. Empty if there are none.
    pub haze: Vec<Vec4>,
    /// Where glow and haze come from, before they spread, with what lingers of earlier ticks.
    glow_sources: Vec<f32>,
    haze_sources: Vec<Vec4>,
    glow_reach: f32,
    tick: u64,
    revision: u64,
}

/// What a material does to light.
#[derive(Clone, Copy)]
struct Optics {
    phase: Matter,
    glow: f32,
    /// The material's opacity if it is terrain, which casts shadows, and otherwise 0.
    solidity: f32,
    haze: Vec4,
}

impl Optics {
    fn of(material: &Material) -> Self {
        let haze = || Vec3::from(material.colour(150).map(f32::from)).extend(255.0) / 255.0;
        Self {
            phase: material.phase,
            glow: material.glow,
            solidity: if material.is_terrain() { material.opacity } else { 0.0 },
            haze: if material.phase == Matter::Gas {
                haze() * material.opacity
            } else {
                Vec4::ZERO
            },
        }
    }
}

impl LightMap {
    /// Returns whether the map has changed.
    pub(crate) fn update(
        &mut self,
        grid: &Grid,
        materials: &Materials,
        lighting: &Lighting,
        tick: u64,
    ) -> bool {
        let glow_reach = if lighting.lamplight > 2.0 { GLOW_REACH_IN_GLOOM } else { GLOW_REACH };
        let is_new_world = self.light.is_empty() || grid.was_reset_since(self.revision);
        let is_fading = tick != self.tick && (self.has_glow() || !self.haze.is_empty());
        let is_same = self.revision == grid.revision() && self.glow_reach == glow_reach;
        if !is_new_world && !is_fading && is_same {
            self.tick = tick;
            return false;
        }
        if is_new_world {
            self.start_afresh(grid.size());
        }
        // What is drawn or erased during a pause shows at once.
        let ticks = tick.saturating_sub(self.tick).min(1000) as i32;
        let kept = |share: f32| if is_new_world || ticks == 0 { 0.0 } else { share.powi(ticks) };
        let optics = materials.tabulate(|_, material| Optics::of(material));
        self.trace(grid, &optics, kept(GLOW_LINGERS), kept(HAZE_LINGERS));
        self.glow_reach = glow_reach;
        self.spread();
        self.tick = tick;
        self.revision = grid.revision();
        true
    }

    /// The light at a place, given in shares of the world's width and height.
    pub(super) fn at(&self, share: Vec2) -> Vec4 {
        self.sample(&self.light, share)
    }

    pub(super) fn haze_at(&self, share: Vec2) -> Vec4 {
        if self.haze.is_empty() { Vec4::ZERO } else { self.sample(&self.haze, share) }
    }

    fn sample(&self, map: &[Vec4], share: Vec2) -> Vec4 {
        bilinear(share * self.size.as_vec2(), |texel| {
            let texel = texel.clamp(IVec2::ZERO, self.size - 1);
            // The GPU gets the map as bytes. Edges that depend on a threshold of depth would lie
            // elsewhere in a picture if it used the exact values.
            let exact = map[(texel.y * self.size.x + texel.x) as usize];
            (exact * 255.0).as_u8vec4().as_vec4() / 255.0
        })
    }

    fn has_glow(&self) -> bool {
        self.glow_sources.iter().any(|&glow| glow > 0.0)
    }

    fn start_afresh(&mut self, cells: IVec2) {
        let size = (cells * TEXELS.min(cells.max_element()) / cells.max_element()).max(IVec2::ONE);
        let texels = size.element_product() as usize;
        *self = Self {
            size,
            light: vec![Vec4::ZERO; texels],
            glow_sources: vec![0.0; texels],
            haze_sources: vec![Vec4::ZERO; texels],
            ..default()
        };
    }

    /// Depth and daylight pass down from the top, aslant, and spread as they go.
    fn trace(&mut self, grid: &Grid, optics: &[Optics; 256], glow_kept: f32, haze_kept: f32) {
        const FAINT: f32 = 0.004;
        let width = self.size.x as usize;
        let texel_side = grid.size().as_vec2() / self.size.as_vec2();
        let quarter = (texel_side / 2.0).as_ivec2();
        let deeper = (self.size.y as f32).recip();
        let cell_at = |at| grid.get(at).unwrap_or_default();
        let mut above = vec![Vec4::Y; width];
        for (y, row) in self.light.chunks_mut(width).enumerate().rev() {
            for (x, light) in row.iter_mut().enumerate() {
                let at = ((Vec2::new(x as f32, y as f32) + 0.5) * texel_side).as_ivec2();
                let cell = cell_at(at);
                let own = &optics[cell.material.index()];
                let [left, over, right] =
                    [x.saturating_sub(1), x, (x + 1).min(width - 1)].map(|x| above[x]);
                let depth = (left.x + over.x + right.x) / 3.0;
                let depth = match own.phase {
                    // Not to zero at once, or every pocket of air would cast a streak of light.
                    Matter::Empty => depth * 0.6,
                    Matter::Liquid => depth + deeper,
                    Matter::Gas if depth <= SUBMERGED => depth * 0.6,
                    _ if depth > 0.02 => depth + deeper,
                    _ => depth,
                };
                let day = left.y * SLANT[0] + over.y * SLANT[1] + right.y * SLANT[2];
                let day = day.lerp(1.0, SCATTER).lerp(day * THROUGH_TERRAIN, own.solidity);

                let index = y * width + x;
                let shine = own.glow.max((cell.heat.celsius() - 500.0) / 2000.0);
                let glow = shine.max(self.glow_sources[index] * glow_kept);
                self.glow_sources[index] = if glow < FAINT { 0.0 } else { glow };
                *light = Vec4::new(depth, day, self.glow_sources[index], own.solidity);

                let mut haze = Vec4::ZERO;
                if own.phase.is_airy() && depth <= SUBMERGED {
                    // One cell alone would miss most of a thin gas.
                    let places = [at, at - quarter.with_x(0), at - quarter.with_y(0), at - quarter];
                    haze = places
                        .map(|at| optics[cell_at(at).material.index()].haze)
                        .into_iter()
                        .sum::<Vec4>()
                        / 4.0;
                }
                let haze = haze.lerp(self.haze_sources[index], haze_kept);
                self.haze_sources[index] = if haze.w < FAINT { Vec4::ZERO } else { haze };
            }
            above.copy_from_slice(row);
        }
    }

    fn spread(&mut self) {
        let width = self.size.x as usize;
        blur(&mut self.light, width, Vec4::new(0.0, 0.0, self.glow_reach, RELIEF_REACH));
        if self.has_glow() {
            // A second time rounds off the cross that one pass leaves round a point.
            blur(&mut self.light, width, Vec4::Z * self.glow_reach);
        }
        self.haze.clear();
        if self.haze_sources.iter().any(|haze| haze.w > 0.0) {
            self.haze.clone_from(&self.haze_sources);
            (0..2).for_each(|_| blur(&mut self.haze, width, Vec4::splat(HAZE_REACH)));
            self.haze.iter_mut().for_each(|haze| *haze *= HAZE_GAIN.min(haze.w.recip()));
        }
    }
}

/// Carries a share of each channel on to the next texel: right, left, up and down in turn.
pub(super) fn blur(map: &mut [Vec4], width: usize, reach: Vec4) {
    let rows = map.len() / width;
    let mut carry = |from: usize, to: usize| map[to] += (map[from] - map[to]) * reach;
    // A column at a time, so that no step has to wait for the one before.
    for x in 1..width {
        (0..rows).for_each(|y| carry(y * width + x - 1, y * width + x));
    }
    for x in (1..width).rev() {
        (0..rows).for_each(|y| carry(y * width + x, y * width + x - 1));
    }
    (width..rows * width).for_each(|index| carry(index - width, index));
    (width..rows * width).rev().for_each(|index| carry(index, index - width));
}
