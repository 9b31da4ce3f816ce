//! The order parameters of a flock, after Tunstrøm et al. 2013.

use bevy::math::DVec2;

use crate::flock::FishState;

/// Both lie between 0 and 1, and are 0 when there are no fish.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Order {
    /// How far the fish swim the same way.
    pub polarisation: f64,
    /// How far they circle their centre of mass.
    pub rotation: f64,
}

impl Order {
    pub(crate) fn of(fish: &[FishState]) -> Self {
        if fish.is_empty() {
            return Self::default();
        }
        let count = fish.len() as f64;
        let heading = |fish: &FishState| fish.velocity.as_dvec2().normalize_or_zero();
        let centre = fish.iter().map(|fish| fish.position.as_dvec2()).sum::<DVec2>() / count;
        let circling = |fish: &FishState| {
            (fish.position.as_dvec2() - centre).normalize_or_zero().perp_dot(heading(fish))
        };
        Self {
            polarisation: (fish.iter().map(heading).sum::<DVec2>().length() / count).min(1.0),
            rotation: (fish.iter().map(circling).sum::<f64>().abs() / count).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec2;

    use super::*;

    fn ring(velocity: impl Fn(Vec2) -> Vec2) -> Order {
        let places = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        Order::of(&places.map(|place| FishState {
            id: 0,
            species: Default::default(),
            position: place + 5.0,
            velocity: velocity(place),
        }))
    }

    #[test]
    fn a_school_is_polarised_and_a_mill_rotates() {
        assert_eq!(ring(|_| Vec2::X * 0.3), Order { polarisation: 1.0, rotation: 0.0 });
        assert_eq!(ring(|place| place.perp() * -0.2), Order { polarisation: 0.0, rotation: 1.0 });
    }

    #[test]
    fn no_fish_and_still_fish_have_no_order() {
        assert_eq!(Order::of(&[]), Order::default());
        assert_eq!(ring(|_| Vec2::ZERO), Order::default());
    }
}
