//! How a drawn fish turns, bends and beats its tail. The simulation never reads it.

use bevy::prelude::*;

use super::WorldView;
use crate::flock::{Position, SpeciesId, SpeciesTable, Velocity};

/// The time constant, in seconds, with which a drawn fish turns towards its velocity. It smooths
/// the jitter of the classic rules.
const TURN_TIME: f32 = 0.07;
/// The spine bends by this much for each radian that the drawn heading lags.
const BEND_PER_LAG: f32 = 4.0;
/// How many times a second the tail beats, at rest and at the top speed.
const BEATS_AT_REST: f32 = 0.6;
const BEATS_AT_TOP_SPEED: f32 = 3.4;

/// How a fish looks.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    pub(super) heading: Vec2,
    /// The tail's place in its beat, from 0 to 1.
    pub(super) beat: f32,
    /// How sharply it is turning to its left, from -1 to 1.
    pub(super) bend: f32,
    /// Its entry in [`TintLevels`](super::TintLevels).
    pub(super) tint_level: u8,
}

impl Pose {
    /// Where a fish is drawn, in flock units. The picture lags behind the latest tick, so this is
    /// part of the way back along the fish's last step.
    #[inline]
    pub(crate) fn place(
        position: Position,
        velocity: Velocity,
        dt: f32,
        world_view: &WorldView,
    ) -> Vec2 {
        position.0 - velocity.0 * (dt * world_view.lag)
    }
}

/// How far poses move on in this frame.
pub(super) struct Motion {
    turn: f32,
    /// For each species, how much of a tail beat passes in this frame at one beat a second. Larger
    /// fish beat more slowly.
    beats: [f32; SpeciesTable::LIMIT],
    per_top_speed: f32,
}

impl Motion {
    pub(super) fn new(
        real: &Time<Real>,
        played: &Time<Virtual>,
        species_table: &SpeciesTable,
        top_speed: f32,
    ) -> Self {
        Self {
            turn: 1.0 - (-real.delta_secs().max(played.delta_secs()) / TURN_TIME).exp(),
            beats: species_table.tabulate(|species| played.delta_secs() / species.size.sqrt()),
            per_top_speed: top_speed.max(1e-6).recip(),
        }
    }

    #[inline]
    pub(super) fn advance(&self, pose: &mut Pose, species: SpeciesId, velocity: Velocity) {
        let speed = velocity.0.length();
        let turn = if speed > 0.0 { self.turn } else { 0.0 };
        let course = velocity.0 * (speed + 1e-30).recip();
        let bend = (pose.heading.perp_dot(course) * BEND_PER_LAG).clamp(-1.0, 1.0);
        pose.bend += (bend - pose.bend) * turn * 0.5;
        pose.heading += (course - pose.heading) * turn;
        let effort = (speed * self.per_top_speed).min(1.0);
        let beats = self.beats[species.index()] * BEATS_AT_REST.lerp(BEATS_AT_TOP_SPEED, effort);
        pose.beat = (pose.beat + beats).fract();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spine_bends_into_a_turn_and_straightens_after_it() {
        let motion = Motion { turn: 0.2, beats: default(), per_top_speed: 1.0 };
        let mut poses = [Pose { heading: Vec2::X, ..default() }; 2];
        let mut swim = |angle: f32| {
            let velocities = [angle, -angle].map(|angle| Velocity(Vec2::from_angle(angle)));
            for (pose, velocity) in poses.iter_mut().zip(velocities) {
                motion.advance(pose, default(), velocity);
            }
            poses.map(|pose| pose.bend)
        };
        let [left, right] =
            (1..=30).map(|frame| swim(0.04 * frame as f32)).fold([0.0; 2], |_, bends| bends);
        assert!(left > 0.5 && right < -0.5, "{left} {right}");
        let [left, _] = (0..60).map(|_| swim(1.2)).fold([0.0; 2], |_, bends| bends);
        assert!(left.abs() < 0.01);
    }
}
