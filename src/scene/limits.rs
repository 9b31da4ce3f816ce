//! The limits of those keys of materials and species that reach beyond the editor's sliders.

use std::ops::RangeInclusive;

pub(crate) const DENSITY: RangeInclusive<f64> = 0.001..=100_000.0;
pub(crate) const HEAT_CAPACITY: RangeInclusive<f64> = 1.0..=1000.0;
/// Of a species' speed, preference, radii and weights.
pub(crate) const FACTOR: RangeInclusive<f64> = 0.0..=100.0;
