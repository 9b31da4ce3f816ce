//! The classic rules, which both peers run. Each brings its own way to find neighbours.

use bevy::math::Vec2;

/// The radius of alignment and cohesion.
pub const SIGHT: f32 = 0.5;
const SEPARATION_RADIUS: f32 = 0.2;
const SEPARATION_WEIGHT: f32 = 1.0;
const ALIGNMENT_WEIGHT: f32 = 1.0;
const COHESION_WEIGHT: f32 = 0.5;
const CURSOR_WEIGHT: f32 = 1.5;
const MAX_SPEED: f32 = 0.4;
const DT: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Fish {
    pub position: Vec2,
    pub velocity: Vec2,
}

/// A square with edges that wrap, though no fish sees across them.
#[derive(Clone, Copy)]
pub struct Tank {
    pub side: f32,
    /// It draws every fish, however far.
    pub cursor: Option<Vec2>,
}

/// What one fish has seen of others.
pub struct Neighbours {
    of: Fish,
    pub count: u32,
    away: Vec2,
    offsets: Vec2,
    velocities: Vec2,
}

impl Neighbours {
    pub fn of(fish: Fish) -> Self {
        Self { of: fish, count: 0, away: Vec2::ZERO, offsets: Vec2::ZERO, velocities: Vec2::ZERO }
    }

    /// Counts another fish if it is in sight.
    pub fn consider(&mut self, other: Fish) {
        let offset = other.position - self.of.position;
        let squared = offset.length_squared();
        if squared < SIGHT * SIGHT {
            self.count += 1;
            self.offsets += offset;
            self.velocities += other.velocity;
            if squared > 0.0 && squared <= SEPARATION_RADIUS * SEPARATION_RADIUS {
                self.away -= offset / squared;
            }
        }
    }

    /// The fish a tick later.
    pub fn swim(&self, tank: Tank) -> Fish {
        let velocity = (self.of.velocity + self.force(tank) * DT).clamp_length_max(MAX_SPEED);
        let wrap = |at: f32| {
            if (0.0..=tank.side).contains(&at) { at } else { at.rem_euclid(tank.side) }
        };
        Fish { position: (self.of.position + velocity * DT).map(wrap), velocity }
    }

    fn force(&self, tank: Tank) -> Vec2 {
        let mut force = self.away.normalize_or_zero() * SEPARATION_WEIGHT;
        if self.count > 0 {
            let to_mean_velocity = self.velocities / self.count as f32 - self.of.velocity;
            force += to_mean_velocity.normalize_or_zero() * ALIGNMENT_WEIGHT;
            force += self.offsets.normalize_or_zero() * COHESION_WEIGHT;
        }
        if let Some(cursor) = tank.cursor {
            force += (cursor - self.of.position).normalize_or_zero() * CURSOR_WEIGHT;
        }
        force
    }
}
