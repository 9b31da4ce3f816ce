//! Works out the colour of the cells and the backdrop at a place, as `lit.wgsl` does.

use bevy::prelude::*;

use super::water::with_murk;
use super::{
    Distance, FIRELIGHT, LightMap, Lighting, OverlayMap, Pattern, ambient, filtered, linear,
    saturate, smoothstep,
};
use crate::habitat::ForFish;
use crate::sand::{Cell, Grid, Material, MaterialId, Materials, Matter};
use crate::scene::{Backdrop, Settings};
use crate::tick::Clock;

/// The colour in which a glow shows the terrain round it.
const LAMPLIGHT: Vec3 = Vec3::new(1.0, 0.45, 0.16);
/// Where the relief is looked up a second time, in texels of the light map.
const TOWARDS_SUN: Vec2 = Vec2::new(-0.6, 1.2);

pub(super) struct Shader<'a> {
    grid: &'a Grid,
    materials: &'a Materials,
    light: &'a LightMap,
    /// For each material, the linear colour of each shade.
    palettes: Vec<[Vec3; 256]>,
    patterns: [Pattern; 256],
    distance: &'a Distance,
    lighting: Lighting,
    /// Whether terrain is shaded by the sun, which it is not on black.
    has_sun: bool,
    seconds: f32,
    /// What is in the water, if there is an ecosystem.
    water: Option<OverlayMap>,
    ambient: Vec3,
}

/// The light at one place. Each value is from 0 to 1.
struct Light {
    /// The depth under liquid, as a share of the world's height.
    depth: f32,
    /// The share of daylight that gets here.
    day: f32,
    glow: f32,
    /// The share of the cells round about that are terrain.
    relief: f32,
    /// The brightness of the slanting shafts of sunlight.
    shaft: f32,
    /// The brightness of the net of light that ripples cast: the caustics.
    ripple: f32,
    /// The colour of the distance. Alpha is how much far rocks darken a liquid.
    distance: Vec4,
}

/// The four cells nearest to a place, its own first, each with its weight.
type Around = [(Cell, f32); 4];

impl<'a> Shader<'a> {
    pub(super) fn new(
        world: &'a World,
        light: &'a LightMap,
        distance: &'a Distance,
        water: Option<OverlayMap>,
        seconds: f32,
    ) -> Self {
        let materials = world.resource::<Materials>();
        let palette =
            |material: &Material| std::array::from_fn(|shade| linear(material.colour(shade as u8)));
        let settings = world.resource::<Settings>();
        Self {
            grid: world.resource(),
            materials,
            light,
            palettes: materials.iter().map(|(_, material)| palette(material)).collect(),
            patterns: materials.tabulate(|_, material| Pattern::of(material)),
            distance,
            lighting: Lighting::of(settings),
            has_sun: settings.view.backdrop != Backdrop::Black,
            seconds,
            water,
            ambient: ambient(world.resource(), world.resource::<Clock>().tick),
        }
    }

    pub(super) fn colour(&self, place: Vec2, pixels_per_cell: f32) -> Vec3 {
        let around = self.around(place);
        let (cell, _) = around[0];
        let own = &self.materials[cell.material];
        let light = self.light_at(place);
        let sharpen = |share: f32| saturate((share - 0.43) * pixels_per_cell.max(2.0) + 0.5);

        let mut colour = self.backdrop(place, &light);
        let mut cover = 0.0;
        if let Some((liquid, wetness)) = self.liquid_at(place, around, &light) {
            cover = if light.depth > 0.04 { 1.0 } else { sharpen(wetness) };
            colour = colour.lerp(self.liquid(liquid, place, wetness, &light), cover);
        }
        if let Some(water) = &self.water {
            colour = with_murk(colour, water.at(place), cover);
        }
        // A soft cell, such as a plant, is a full square. Terrain gets a smooth edge.
        let (solidity, terrain) = self.share_of(around, ForFish::is_terrain);
        let is_soft = own.phase.is_firm() && !own.is_terrain();
        if let Some(firm) = if is_soft { Some(cell) } else { terrain } {
            let cover = if is_soft { 1.0 } else { sharpen(solidity) };
            let opacity = self.materials[firm.material].opacity;
            colour = colour.lerp(self.firm(firm, place, &light), cover * opacity);
        }
        if own.phase.is_airy() {
            colour = self.with_gas(colour, place, around, &light);
        }

        colour *= self.ambient.lerp(Vec3::ONE, own.glow);
        let shine = saturate((cell.heat.celsius() - 450.0) / 1100.0)
            * (1.0 - own.glow)
            * f32::from(own.phase.is_firm());
        let hot = Vec3::new(0.7, 0.03, 0.0).lerp(Vec3::new(1.0, 0.5, 0.08), shine);
        colour = colour.lerp(hot, shine.sqrt());
        colour + FIRELIGHT * light.glow * (1.0 - 0.85 * own.glow) * (0.4 + 3.0 * colour.y)
    }

    fn cell_at(&self, place: Vec2) -> Cell {
        self.grid.get(place.as_ivec2().clamp(IVec2::ZERO, self.grid.size() - 1)).unwrap_or_default()
    }

    /// The cell that is seen at a place. A water plant sways, by being read from a little to one side.
    fn seen_at(&self, place: Vec2) -> Cell {
        let cell = self.cell_at(place);
        let Some(liquid) = self.liquid_of(cell) else { return cell };
        let p = place / self.grid.size().y as f32;
        let sway = wave(self.seconds * 1.1 + p.y * 16.0 + p.x * 5.0) * (p.y * 9.0).min(2.4);
        let swayed = self.cell_at(place + Vec2::X * sway);
        let is_liquid = |cell: Cell| self.materials[cell.material].phase == Matter::Liquid;
        let plant_arrives = !is_liquid(swayed) && self.liquid_of(swayed) == Some(liquid);
        let plant_leaves = !is_liquid(cell) && is_liquid(swayed);
        if plant_arrives || plant_leaves { swayed } else { cell }
    }

    /// The cell's own material if it is a liquid, or the liquid that it grows in.
    fn liquid_of(&self, cell: Cell) -> Option<MaterialId> {
        let material = &self.materials[cell.material];
        match material.phase {
            Matter::Liquid => Some(cell.material),
            _ => self.materials.liquid_around(material),
        }
    }

    fn is_wet(&self, material: &Material) -> bool {
        material.phase == Matter::Liquid || self.materials.liquid_around(material).is_some()
    }

    /// The nearest liquid, and its share of the liquid and air at a place.
    fn liquid_at(&self, place: Vec2, around: Around, light: &Light) -> Option<(MaterialId, f32)> {
        let (wet, nearest) = self.share_of(around, |it| self.is_wet(it));
        let (dry, _) = self.share_of(around, |it| it.phase.is_airy());
        let nearest = nearest.and_then(|cell| self.liquid_of(cell));
        let own = around[0].0.material;
        let [between, below] =
            [1.2, 2.5].map(|depth| self.cell_at(place - Vec2::Y * depth).material);
        let is_open = |id| !self.materials[id].is_terrain();
        if light.depth < 0.03
            && is_open(own)
            && is_open(between)
            && self.materials[below].phase == Matter::Liquid
        {
            return Some((nearest.unwrap_or(below), self.wetness_along_surface(place)));
        }
        Some((nearest?, wet / (wet + dry).max(1e-6)))
    }

    /// The share of liquid in a wide, flat patch, which levels the steps of single cells on a surface.
    fn wetness_along_surface(&self, place: Vec2) -> f32 {
        let corner = (place - 0.5).floor() + 0.5;
        let mut wet = 0.0;
        let mut open = 1e-6;
        for centre in (-3..=4).flat_map(|x| [0, 1].map(|y| corner + IVec2::new(x, y).as_vec2())) {
            let weight = (Vec2::new(4.0, 1.0) - (centre - place).abs()).element_product();
            let material = &self.materials[self.cell_at(centre).material];
            wet += weight * f32::from(self.is_wet(material));
            open += weight * f32::from(self.is_wet(material) || material.phase.is_airy());
        }
        wet / open
    }

    /// Which shade of its palette a murky liquid or an ember has at a place, from 0 to 1.
    fn marbling(&self, place: Vec2) -> f32 {
        smoothstep(0.2, 0.8, Pattern::Clouds.at(place * 1.6 + Vec2::new(1.5, 2.0) * self.seconds))
    }

    fn around(&self, place: Vec2) -> Around {
        let from_centre = place.fract_gl() - 0.5;
        let way = IVec2::select(from_centre.cmpgt(Vec2::ZERO), IVec2::ONE, IVec2::NEG_ONE);
        let far = from_centre.abs();
        let near = 1.0 - far;
        let cell = |offset: IVec2| self.cell_at(place + offset.as_vec2());
        [
            (self.seen_at(place), near.x * near.y),
            (cell(way.with_y(0)), far.x * near.y),
            (cell(way.with_x(0)), near.x * far.y),
            (cell(way), far.x * far.y),
        ]
    }

    /// How much of a place is of some kind, and the nearest such cell. The diagonal cell may
    /// be on the other side of a wall, so it is never taken as the nearest.
    fn share_of(&self, around: Around, is_kind: impl Fn(&Material) -> bool) -> (f32, Option<Cell>) {
        let is_kind = |(cell, _): &&(Cell, f32)| is_kind(&self.materials[cell.material]);
        let share = around.iter().filter(is_kind).map(|(_, weight)| weight).sum();
        (share, around[..3].iter().find(is_kind).map(|&(cell, _)| cell))
    }

    fn light_at(&self, place: Vec2) -> Light {
        let [depth, day, glow, relief] =
            self.light.at(place / self.grid.size().as_vec2()).to_array();
        let p = place / self.grid.size().y as f32;
        let across = p.x + 0.28 * p.y;
        let slow = wave(across * 8.0 + self.seconds * 0.21);
        let quick = wave(across * 25.0 - self.seconds * 0.37 + slow * 1.6);
        let q = p * Vec2::new(52.0, 95.0);
        let a = wave(q.x + self.seconds * 0.9 + 1.4 * wave(q.y * 0.7 + self.seconds * 0.6));
        let b = wave(q.y - self.seconds * 0.7 + 1.7 * wave(q.x * 0.6 - self.seconds * 0.5));
        let ripple = (1.0 - 0.5 * (a + b).abs()).powi(4);
        let distance = self.distance.at(place / self.grid.size().as_vec2());
        Light {
            depth,
            day,
            glow,
            relief,
            shaft: smoothstep(-0.5, 2.0, slow + quick),
            ripple,
            distance,
        }
    }

    /// The distance, with the clouds that drift over it or the shafts of light that cross it.
    fn backdrop(&self, place: Vec2, light: &Light) -> Vec3 {
        let Lighting { shafts, cloud_edge, cloud_core, cloud_cover, cloud_base, .. } =
            self.lighting;
        let p = place / self.grid.size().y as f32;
        let colour = light.distance.xyz();
        if self.lighting.is_submerged {
            return colour * (0.6 + 0.4 * light.day)
                + shafts * 0.1 * light.shaft * p.y * p.y * light.day;
        }
        let drifted = p + Vec2::X * self.seconds * 0.004;
        let billows = 0.72 * Pattern::Clouds.at(drifted * Vec2::new(44.0, 190.0))
            + 0.28
                * Pattern::Clouds
                    .at((drifted + Vec2::X * self.seconds * 0.002) * Vec2::new(210.0, 420.0));
        let cover = cloud_cover * saturate((p.y - cloud_base) / (1.0 - cloud_base + 0.01) * 3.0);
        let thickness = billows - 0.76 + 0.42 * cover;
        let cloud = cloud_edge.lerp(cloud_core, saturate(thickness * 5.0));
        colour.lerp(cloud, 0.9 * smoothstep(0.0, 0.12, thickness) * saturate(cover * 8.0))
    }

    /// A clear liquid is darkened by depth and crossed by light. A murky or glowing one is marbled.
    fn liquid(&self, id: MaterialId, place: Vec2, wetness: f32, light: &Light) -> Vec3 {
        let material = &self.materials[id];
        let clarity = saturate((1.0 - material.opacity) * 5.0);
        let marbled = || (self.marbling(place).lerp(0.5, clarity) * 255.0) as usize;
        let own = self.palettes[id.index()][if clarity < 0.95 { marbled() } else { 128 }];
        let shadow =
            (0.42 + 0.58 * light.day) * (1.0 - 0.5 * light.distance.w) * (1.0 - 0.5 * light.relief);
        let deep =
            own * self.lighting.water * (-light.depth * Vec3::new(3.6, 2.7, 1.8)).exp() * shadow;
        let fade = (-light.depth * 2.6).exp();
        let lit = self.lighting.shafts
            * light.day
            * light.day
            * (0.22 * light.shaft * fade + 0.16 * light.ripple * fade.powi(4));
        let daylight = self.lighting.daylight.lerp(Vec3::ONE, material.glow);
        let body = light.distance.xyz().lerp(
            (own * daylight).lerp(deep + lit, clarity),
            saturate(material.opacity + light.depth * 6.0),
        );
        let foam = saturate(2.2 - 2.2 * wetness) * if light.depth > 0.04 { 0.3 } else { 0.8 };
        body.lerp(
            (own * 0.5 + 0.55) * daylight,
            foam * (0.65 + 0.35 * light.ripple) * (1.0 - material.glow),
        )
    }

    /// The colour of a solid or a powder.
    fn firm(&self, cell: Cell, place: Vec2, light: &Light) -> Vec3 {
        let material = &self.materials[cell.material];
        let pattern = self.patterns[cell.material.index()];
        let palette = &self.palettes[cell.material.index()];
        if material.glow > 0.75 {
            return palette[(self.marbling(place) * 255.0) as usize];
        }
        let strength = if pattern == Pattern::Clouds { 0.6 } else { 2.0 };
        let smoothing = if material.is_terrain() { 0.55 } else { 0.0 };
        let own = palette[usize::from(cell.shade)].lerp(palette[128], smoothing)
            * (1.0 + strength * (pattern.at(place) - 0.5));
        if !self.has_sun {
            return own;
        }
        let sunward = place / self.grid.size().as_vec2() + TOWARDS_SUN / self.light.size.as_vec2();
        let bevel = (light.relief - self.light.at(sunward).w) * f32::from(material.is_terrain());
        let dapple = light.ripple * light.day * light.day * saturate(light.depth * 12.0);
        let amount = 0.42 + 0.8 * light.day + 2.2 * bevel * (0.4 + light.day) + 1.8 * dapple;
        let lit = self.lighting.daylight * filtered(light.depth) * amount.max(0.15);
        own * (lit + LAMPLIGHT * self.lighting.lamplight * light.glow)
            .lerp(Vec3::ONE, material.glow)
    }

    /// A gas hangs as a cloud, in which its single cells show only faintly.
    fn with_gas(&self, behind: Vec3, place: Vec2, around: Around, light: &Light) -> Vec3 {
        let size = self.grid.size().as_vec2();
        let mut colour = behind;
        let haze = self.light.haze_at(place / size);
        if haze.w > 0.0 {
            let billow = Pattern::Clouds.at(place * 1.3 - Vec2::new(2.0, 9.0) * self.seconds);
            let own = (haze.xyz() / haze.w).min(Vec3::ONE).powf(2.2) * (0.75 + 0.5 * billow);
            let own = own
                * self.lighting.daylight.lerp(Vec3::ONE, saturate(light.glow * 8.0)).min(Vec3::ONE);
            colour = colour.lerp(own, saturate(haze.w * (2.4 * billow - 0.2)) * 0.92);
        }
        let (share, gas) = self.share_of(around, |it| it.phase == Matter::Gas);
        let Some(gas) = gas else { return colour };
        let material = &self.materials[gas.material];
        let is_cloud_too_coarse = size.x > 12.0 * self.light.size.x as f32;
        let presence =
            if light.depth > 0.03 || is_cloud_too_coarse { 1.0 } else { 0.1 + 0.4 * material.glow };
        colour.lerp(
            self.palettes[gas.material.index()][usize::from(gas.shade)],
            share * material.opacity * presence,
        )
    }
}

/// A cheap approximation of a sine, made of two parabolas. `common.wgsl` uses the same one.
fn wave(angle: f32) -> f32 {
    let x = (angle / std::f32::consts::TAU).rem_euclid(1.0) * 2.0 - 1.0;
    4.0 * x * (x.abs() - 1.0)
}
