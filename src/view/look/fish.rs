//! Paints each fish in the shape that `fish.wgsl` gives it.
//!
//! A fish's own coordinates run from tail at x = -1 to nose at x = 1, with its back at positive y.

use std::collections::HashMap;
use std::f32::consts::TAU;

use bevy::prelude::*;

use super::crowd::{self, Counted, Crowd, Sampling};
use super::painter::Sheet;
use super::{
    FIRELIGHT, LightMap, Lighting, Physique, ambient, filtered, linear, saturate, seconds_at,
    smoothstep,
};
use crate::flock::{
    FishId, FishState, Position, Species, SpeciesId, SpeciesTable, Traits, all_fish,
};
use crate::habitat::ForFish;
use crate::life::Biography;
use crate::life::ecosystem::{Flesh, Parcel};
use crate::sand::{Grid, Layer, Materials};
use crate::scene::{ColourBy, Settings};
use crate::tick::Clock;

/// From this many fish up, small ones are drawn more simply, and none has a halo.
pub(crate) const CROWD: usize = 5000;
/// A halo's radius, in lengths of its fish.
const HALO_REACH: f32 = 1.3;
/// No fish is drawn shorter than this, so that it stays visible.
const MIN_PIXELS: f32 = 2.2;
/// How far a fish with its fins reaches above and below its spine, in its own coordinates.
const HALF_HEIGHT: f32 = 0.62;
/// How far its quad reaches ahead and behind, which leaves room for a smooth edge.
const HALF_LENGTH: f32 = 1.05;
/// Fish are drawn smaller once they would cover the world this many times over. Such a crowd
/// looks the same, and would take seconds to draw at full size.
const MAX_OVERDRAW: f32 = 4.0;

/// How long a fish of size 1 is drawn, in cells.
pub(crate) fn fish_length(settings: &Settings, fish: usize) -> f32 {
    let area = settings.size().as_vec2().element_product();
    let longest = (2.0 * MAX_OVERDRAW * area / fish.max(1) as f32).sqrt();
    (settings.view.fish_length * settings.world.cells_per_unit).min(longest)
}

/// Paints every fish over the sheet. Without a map of light, every fish is in full daylight. A tint takes the place of its own colours.
pub(super) fn paint(
    sheet: &mut Sheet,
    world: &World,
    light: Option<&LightMap>,
    tint_of: impl Fn(&FishState) -> Option<[u8; 3]>,
) {
    let settings = world.resource::<Settings>();
    let seconds = seconds_at(world.resource::<Clock>().tick as f64, settings);
    let framing = sheet.framing;
    let grid = world.resource::<Grid>();
    let materials = world.resource::<Materials>();
    let species_table = world.resource::<SpeciesTable>();
    let colours = species_table.tabulate(|species| species.colours.map(linear));
    // Terrain hides a fish, and a water plant half hides it.
    let visibilities = materials.tabulate(|_, material| match materials.liquid_around(material) {
        _ if material.is_terrain() => 0.0,
        Some(_) => 0.45,
        None => 1.0_f32,
    });
    let ambient = ambient(settings, world.resource::<Clock>().tick);
    let physiques = physiques(world);
    let mut all = all_fish(world);
    let is_crowd = all.len() >= CROWD;
    let length = fish_length(settings, all.len());
    let cells_per_unit = settings.world.cells_per_unit;
    if let Some(sampling) = Sampling::of(
        all.len(),
        length,
        [grid.size().as_vec2(), framing.cells().size()],
        framing.pixels_per_cell,
    ) {
        let count = |fish: FishState| {
            let [back, belly, _] = colours[fish.species.index()];
            let colour = tint_of(&fish).map_or(back.lerp(belly, 0.35), linear);
            Counted {
                id: fish.id,
                place: fish.position * cells_per_unit,
                velocity: fish.velocity,
                colour,
            }
        };
        let small = all.extract_if(.., |fish| sampling.stands_for(&species_table[fish.species]));
        let counted = small.filter(|fish| sampling.counts(fish.id)).map(count);
        let counted: Vec<_> = counted.filter(|fish| framing.cells().contains(fish.place)).collect();
        let is_tinted = settings.view.colour_by != ColourBy::Species;
        let crowd = Crowd::new(sampling, framing.cells(), counted.iter(), is_tinted);
        let is_open = |place: Vec2| {
            grid.get(place.as_ivec2()).is_some_and(|cell| visibilities[cell.material.index()] > 0.0)
        };
        crowd::paint(sheet, &crowd, is_open);
    }
    let length = length * framing.pixels_per_cell;
    let daylight = light.map_or(Vec3::ONE, |_| Lighting::of(settings).daylight);
    if light.is_some() && !is_crowd {
        for fish in all.iter().filter(|fish| species_table[fish.species].glow > 0.0) {
            let Species { glow, size, .. } = species_table[fish.species];
            let centre = framing.point_of(fish.position * cells_per_unit);
            paint_halo(
                sheet,
                centre,
                HALO_REACH * length * size,
                colours[fish.species.index()][0] * glow,
            );
        }
    }
    for fish in all {
        let species = &species_table[fish.species];
        let place = fish.position * cells_per_unit;
        let physique = physiques.get(&fish.id).copied().unwrap_or_default();
        let height = species.height * Physique::value(physique.height);
        let heading = physique.heading(fish.velocity.normalize_or(Vec2::X)).normalize_or(Vec2::X);
        // Some fish are smaller and dimmer, as if further from the glass.
        let nearness = random_of(fish.id, 0);
        let true_length =
            length * species.size * Physique::value(physique.length) * 0.82.lerp(1.15, nearness);
        let half_length = 0.5 * true_length.max(MIN_PIXELS);
        // A fish that is drawn too large is fainter, so that a crowd still shows its density.
        let opacity = (0.5 * true_length / half_length).max(0.2)
            * if settings.view.heat { 0.35 } else { 1.0 };
        let light = light.map_or(Vec4::Y, |map| map.at(place / settings.size().as_vec2()));
        let [depth, day, glow, _] = light.to_array();
        let flash = 0.35 * smoothstep(0.3, 0.8, heading.y.abs());
        let lit = filtered(depth * 0.6)
            * (0.7.lerp(1.0, nearness) + flash)
            * (0.6 + 0.4 * day)
            * (ambient * daylight).map(f32::sqrt)
            + FIRELIGHT * glow;
        let lit = lit.lerp(Vec3::splat(1.3), species.glow);
        let (own_colours, stripes) = match tint_of(&fish).map(linear) {
            Some(tint) => ([tint, tint.lerp(Vec3::ONE, 0.1), tint], 0),
            None => (colours[fish.species.index()].map(|it| physique.colour(it)), species.stripes),
        };
        let figure = Figure {
            species,
            physique,
            height,
            colours: own_colours.map(|colour| colour * lit),
            stripes,
            phase: 15.0 * seconds + TAU * random_of(fish.id, 104_729),
            pixel: half_length.recip(),
        };

        // A fish that swims left is mirrored, not upside down.
        let up = if heading.x < 0.0 { -heading.perp() } else { heading.perp() };
        let centre = framing.point_of(place);
        let reach =
            (heading.abs() * HALF_LENGTH + up.abs() * HALF_HEIGHT * height) * half_length + 1.0;
        for at in framing.pixels_between(centre - reach, centre + reach) {
            let point = at.as_vec2() + 0.5;
            let offset = (point - centre) / half_length;
            let own = Vec2::new(offset.dot(heading), offset.dot(up) / height);
            let is_on_quad = own.x.abs() < HALF_LENGTH && own.y.abs() < HALF_HEIGHT;
            let Some(cell) = grid.get(framing.place_of(at).as_ivec2()).filter(|_| is_on_quad)
            else {
                continue;
            };
            let visibility = visibilities[cell.material.index()];
            let colour = figure.colour(own);
            let pixel = &mut sheet.pixels[framing.index_of(at)];
            // A GPU cuts off what is brighter than white before it blends.
            let [behind, own] = [*pixel, colour.xyz()].map(|colour| colour.min(Vec3::ONE));
            *pixel = behind.lerp(own, colour.w * opacity * visibility);
        }
    }
}

/// Adds a soft disc of light, as `halos.wgsl` does.
fn paint_halo(sheet: &mut Sheet, centre: Vec2, radius: f32, colour: Vec3) {
    for at in sheet.framing.pixels_between(centre - radius, centre + radius) {
        let fall = saturate(1.0 - (at.as_vec2() + 0.5).distance(centre) / radius);
        sheet.pixels[sheet.framing.index_of(at)] += colour * 0.35 * fall.powi(3);
    }
}

/// The physique of each fish that has a biography, by its id.
fn physiques(world: &World) -> HashMap<u32, Physique> {
    type Life<'a> = (&'a Biography, Option<&'a Flesh>, Option<&'a Traits>);
    let Some(mut query) = world.try_query::<(&FishId, &SpeciesId, &Position, Life)>() else {
        return HashMap::new();
    };
    let region = world.resource::<Settings>().region();
    let all = query.iter(world).map(|(id, &species, position, life)| {
        let parcel = world.resource::<Layer<Parcel>>().get(region.cell_at(position.0));
        let species = &world.resource::<SpeciesTable>()[species];
        (id.0, Physique::of(species, life, parcel, *world.resource()))
    });
    all.collect()
}

/// A number from 0 to 1 that stays the same for a fish. `fish.wgsl` has the same hash.
fn random_of(id: u32, salt: u32) -> f32 {
    let bits = id.wrapping_add(salt).wrapping_mul(0x9e37_79b9);
    ((bits ^ (bits >> 15)).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

/// One fish's shape and colours.
struct Figure<'a> {
    species: &'a Species,
    physique: Physique,
    /// How tall it is for its length.
    height: f32,
    /// The colours of the back, the belly and the fins.
    colours: [Vec3; 3],
    stripes: u32,
    /// The phase of the tail's beat, in radians.
    phase: f32,
    /// The size of a pixel, in the fish's own coordinates.
    pixel: f32,
}

impl Figure<'_> {
    /// The colour at a point in the fish's own coordinates. Alpha is the share of the pixel that it covers.
    fn colour(&self, own: Vec2) -> Vec4 {
        let height = self.height;
        let aft = 0.5 - 0.5 * own.x;
        let x = own.x;
        let y = own.y - 0.17 * aft * aft * (self.phase - aft * 3.5).sin() / height.max(1.0);

        // Each part's distance from its edge, positive inside.
        let along = (x - 0.15) / 0.85;
        let body = 0.29 * (1.0 - along * along) * (1.0 + 0.3 * along) - y.abs();
        let gape = 0.2 * Physique::value(self.physique.gasping) * (0.7 + 0.3 * self.phase.sin());
        let body = body.min(Vec2::new(x - 1.0, y * 1.6).length() - gape);
        let tail = ((-0.5 - x) * 0.85 - y.abs()).min(x + 0.8 + 0.5 * y.abs()).min(x + 1.0);
        let dorsal = (0.56 - 0.95 * (x + 0.02) - y).min(x - 0.02 + 0.1 * y).min(y);
        let pectoral = (0.46 - 1.1 * (x - 0.2) + y).min(x - 0.33 - 0.3 * y).min(-y);
        let eye = 0.07 * Physique::value(self.physique.eye) / self.species.size.max(1.0).sqrt()
            - Vec2::new(x - 0.7, (y - 0.05) * height).length();

        let [back, belly, fins] = self.colours;
        let in_body = saturate(body * height / self.pixel + 0.5);
        let in_fin = saturate(tail.max(dorsal).max(pectoral) / self.pixel + 0.5);
        let stripes = self.stripes as f32;
        let stripe = (0.17 - (((x + 0.62) * stripes / 1.4).rem_euclid(1.0) - 0.5).abs())
            / (self.pixel * stripes.max(1.0));
        let flank = belly.lerp(back, smoothstep(-0.14, 0.06, y));
        let flank = flank.lerp(Vec3::splat(0.9), saturate(stripe + 0.5) * stripes.min(1.0));
        let line = saturate((0.045 - y.abs()).min(0.55 - x) * height / self.pixel + 0.5);
        let flank = flank.lerp(belly * 0.6 + 0.5, line * Physique::value(self.physique.line));
        let colour = fins.lerp(flank, in_body) * (1.0 - 0.92 * saturate(eye / self.pixel + 0.4));
        colour.extend(in_body.max(0.9 * in_fin))
    }
}
