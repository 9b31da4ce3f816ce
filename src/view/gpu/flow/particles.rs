//! Specks and foam that travel with liquid, and streaks that travel with wind.

use bevy::prelude::*;

use super::sprite::{Shape, Sprite};
use crate::algorithms::ones;
use crate::fluid::{Field, NODE};
use crate::sand::{Flag, RowBits, TILE};
use crate::tick::{Dice, Purpose};
use crate::view::look::Sight;

/// The most particles of one kind (specks, foam or streaks) that are drawn at once.
const MAX_PARTICLES: usize = 6000;
/// Particles move in steps of at most this many ticks, so that they follow a bend.
const LONGEST_STEP: f32 = 2.0;

/// A speck begins to show at the first speed, and shows fully at the second. The speeds are in
/// cells a tick, as are those for streaks below.
const SPECK_SPEEDS: [f32; 2] = [0.02, 0.2];
const STREAK_SPEEDS: [f32; 2] = [0.45, 1.8];
/// A surface begins to foam at the first churn, and foams fully at the second, at a gravity of 1.
/// *Churn* is the liquid's speed plus twice its shear.
const FOAM_CHURN: [f32; 2] = [2.2, 8.0];
/// The most foam that a cell of the surface makes in a tick.
const FOAM_RATE: f32 = 0.12;
/// How fast foam rises through its liquid, at a gravity of 1.
const FOAM_RISE: f32 = 0.45;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Speck,
    Streak,
    Foam,
}

impl Kind {
    /// How long a particle of this kind lives on average, in ticks.
    fn lifetime(self) -> f32 {
        match self {
            Self::Speck => 110.0,
            Self::Streak => 30.0,
            Self::Foam => 48.0,
        }
    }

    fn field<'a>(self, sight: &Sight<'a>) -> &'a Field {
        if self == Self::Streak { &sight.currents.air } else { &sight.currents.liquid }
    }

    /// Whether a particle lives on at a place. A grain or a bubble that crosses its path only hides
    /// it, but terrain ends it.
    fn survives_at(self, place: Vec2, sight: &Sight) -> bool {
        match self {
            Self::Streak => sight.is_airy(place),
            Self::Speck | Self::Foam => sight.is_wet(place) || sight.is_wet(place - Vec2::Y),
        }
    }
}

#[derive(Clone, Copy)]
struct Particle {
    place: Vec2,
    velocity: Vec2,
    /// The share of its lifetime that has passed, from 0 to 1.
    age: f32,
    /// A random number from 0 to 1 that sets its size and its lifetime.
    size: f32,
}

#[derive(Default)]
pub(super) struct Particles {
    specks: Vec<Particle>,
    streaks: Vec<Particle>,
    foam: Vec<Particle>,
    random: Random,
}

/// A stream of random numbers for the picture alone, on which no result of the simulation depends.
#[derive(Default)]
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f32 {
        self.0 += 1;
        Dice::new(0, 0).fraction(Purpose::DRIFT, self.0)
    }

    fn in_unit_square(&mut self) -> Vec2 {
        Vec2::new(self.fraction(), self.fraction())
    }
}

impl Particles {
    pub(super) fn advance(&mut self, sight: &Sight, ticks: f32) {
        if ticks == 0.0 {
            return;
        }
        let random = &mut self.random;
        scatter(&mut self.specks, Kind::Speck, sight, ticks, random);
        scatter(&mut self.streaks, Kind::Streak, sight, ticks, random);
        churn_up_foam(&mut self.foam, sight, ticks, random);
        carry(&mut self.specks, Kind::Speck, sight, ticks);
        carry(&mut self.streaks, Kind::Streak, sight, ticks);
        carry(&mut self.foam, Kind::Foam, sight, ticks);
    }

    pub(super) fn sprites(&self, sight: &Sight) -> impl Iterator<Item = Sprite> {
        let pixel = sight.pixels_per_cell.recip();
        let specks = self.specks.iter().map(move |speck| {
            let radius = (1.1 * pixel).max(0.25) * (0.85 + 0.5 * speck.size);
            let speed = speck.velocity.length();
            let half_size = Vec2::new(radius + (1.2 * speed).min(3.0), radius);
            let opacity = share_of(speed, SPECK_SPEEDS).sqrt() * (0.4 + 0.6 * speck.size);
            speck.sprite(Shape::Speck, half_size, opacity * speck.fade())
        });
        let streaks = self.streaks.iter().map(move |streak| {
            let speed = streak.velocity.length();
            let half_size = Vec2::new((3.0 + 3.0 * speed).min(12.0), (1.1 * pixel).max(0.2));
            streak.sprite(Shape::Streak, half_size, share_of(speed, STREAK_SPEEDS) * streak.fade())
        });
        let foam = self.foam.iter().map(move |foam| {
            let radius = (0.8 + 3.0 * foam.size.powi(3)).max(pixel);
            let opacity = (1.0 - foam.age) * (1.0 - 0.7 * foam.size);
            foam.sprite(Shape::Foam, Vec2::splat(radius), opacity)
        });
        specks.chain(streaks).chain(foam).filter(|sprite| sprite.amount > 0.01)
    }
}

impl Particle {
    fn new(place: Vec2, random: &mut Random) -> Self {
        Self { place, velocity: Vec2::ZERO, age: 0.0, size: random.fraction() }
    }

    /// The factor for its opacity, by which it fades in and out and does not appear suddenly.
    fn fade(&self) -> f32 {
        (5.0 * self.age.min(1.0 - self.age)).min(1.0)
    }

    fn sprite(&self, shape: Shape, half_size: Vec2, opacity: f32) -> Sprite {
        let heading = self.velocity.normalize_or(Vec2::X);
        Sprite { centre: self.place, heading, half_size, amount: opacity, look: shape as u32 }
    }
}

/// How far a value is from the first of two to the second, from 0 to 1.
fn share_of(value: f32, [low, high]: [f32; 2]) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// Adds particles where their medium moves, as evenly spread on the screen at any zoom.
fn scatter(
    particles: &mut Vec<Particle>,
    kind: Kind,
    sight: &Sight,
    ticks: f32,
    random: &mut Random,
) {
    let is_speck = kind == Kind::Speck;
    let pixels_apart = if is_speck { 15.0 } else { 22.0 };
    let slowest = if is_speck { SPECK_SPEEDS[0] } else { STREAK_SPEEDS[0] };
    // In a large window the particles are spread further apart, so that the limit on their number
    // does not leave one part of it empty.
    let area_each = (pixels_apart / sight.pixels_per_cell)
        .powi(2)
        .max(sight.cells.size().element_product() / MAX_PARTICLES as f32);
    let field = kind.field(sight);
    for corner in sight.tiles_of(field) {
        let tile = IRect::from_corners(corner, corner + TILE as i32).as_rect();
        let rect = tile.intersect(sight.cells);
        let expected = rect.size().element_product() / area_each * ticks / kind.lifetime();
        for _ in 0..(expected + random.fraction()) as usize {
            let place = rect.min + rect.size() * random.in_unit_square();
            if particles.len() < MAX_PARTICLES && field.velocity_at(place).length() > slowest {
                particles.push(Particle::new(place, random));
            }
        }
    }
}

/// Adds foam where liquid that touches air is fast, is sheared, or has closed over that air.
fn churn_up_foam(foam: &mut Vec<Particle>, sight: &Sight, ticks: f32, random: &mut Random) {
    let liquid = &sight.currents.liquid;
    // When a cell is smaller than a pixel, less foam is made, since each fleck is drawn larger.
    let chance = FOAM_RATE * ticks * sight.pixels_per_cell.min(1.0);
    let air_of = |row: &RowBits| !(row.cells(Flag::Firm) | row.cells(Flag::Loose));
    for corner in sight.tiles_of(liquid) {
        // The field may be a tick older than a grid that has just shrunk.
        if sight.grid.get(corner).is_none() {
            continue;
        }
        // Foam is made more slowly as its limit comes near, so that the last tiles get their share.
        let room = 1.0 - foam.len() as f32 / MAX_PARTICLES as f32;
        for (y, row) in (corner.y..).zip(sight.grid.tile_bits(corner)) {
            let air_in_row = |y| sight.grid.row_bits(corner.with_y(y)).map_or(0, air_of);
            let over_air = air_in_row(y - 1);
            let by_air = over_air | air_in_row(y + 1) | air_of(row) << 1 | air_of(row) >> 1;
            for x in ones(row.liquids() & by_air) {
                if random.fraction() >= chance * room || foam.len() == MAX_PARTICLES {
                    continue;
                }
                let place = IVec2::new(corner.x + x, y).as_vec2() + random.in_unit_square();
                let velocity = liquid.velocity_at(place);
                let shear = velocity.distance(liquid.velocity_at(place - Vec2::Y * NODE as f32));
                let trapping = if over_air >> x & 1 == 1 { 1.8 } else { 1.0 };
                let churn = (velocity.length() + 2.0 * shear) * trapping / sight.gravity.sqrt();
                if random.fraction() < share_of(churn, FOAM_CHURN) {
                    foam.push(Particle::new(place - Vec2::Y * random.fraction(), random));
                }
            }
        }
    }
}

/// Moves and ages particles, and drops those that are spent, stranded or out of sight.
fn carry(particles: &mut Vec<Particle>, kind: Kind, sight: &Sight, ticks: f32) {
    let field = kind.field(sight);
    let steps = (ticks / LONGEST_STEP).ceil();
    let step = ticks / steps;
    let rise = Vec2::Y * FOAM_RISE * sight.gravity.sqrt() * step;
    particles.retain_mut(|particle| {
        particle.age += ticks / (kind.lifetime() * (1.4 - 0.8 * particle.size));
        for _ in 0..steps as usize {
            particle.velocity = field.velocity_at(particle.place);
            particle.place += particle.velocity * step;
            if kind == Kind::Foam {
                // Foam floats up to the surface, and follows the surface down when that falls.
                if sight.is_wet(particle.place + rise) {
                    particle.place += rise;
                } else if sight.is_airy(particle.place) {
                    particle.place.y -= 1.0;
                }
            }
        }
        particle.age < 1.0
            && sight.cells.contains(particle.place)
            && kind.survives_at(particle.place, sight)
    });
}
