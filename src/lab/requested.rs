//! The measures that are taken only when they are asked for.

use std::collections::BTreeMap;

use bevy::math::DVec2;

use super::field::{Correlation, nearest_others};
use super::sample::mean_of_finite;
use super::{Sample, order};
use crate::algorithms::Workers;

const MEASURES: [(&str, fn(&Sample, Workers) -> f64); 3] = [
    ("correlation_length", |sample, workers| Correlation::of(sample, workers).length()),
    ("neighbour_alignment", |sample, _| neighbour_alignment(sample)),
    ("spread", |sample, _| order::spread(&sample.fish, sample.torus)),
];

/// Which of those measures are asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Requested([bool; MEASURES.len()]);

impl Requested {
    pub(crate) const ALL: Self = Self([true; MEASURES.len()]);

    /// Those that some names of columns ask for.
    pub(crate) fn by<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_for = |name: &str, measure: &str| {
            name.trim().to_lowercase().trim_start_matches("sd.") == measure
        };
        Self(MEASURES.map(|(measure, _)| names.clone().any(|name| is_for(name, measure))))
    }

    pub(super) fn names(self) -> impl Iterator<Item = &'static str> {
        MEASURES.into_iter().zip(self.0).filter(|(_, is_on)| *is_on).map(|((name, _), _)| name)
    }

    pub(super) fn take(self, sample: &Sample, workers: Workers) -> BTreeMap<String, f64> {
        let asked = MEASURES.into_iter().zip(self.0).filter(|(_, is_on)| *is_on);
        asked.map(|((name, take), _)| (name.into(), take(sample, workers))).collect()
    }
}

/// The mean cosine between the heading of a fish and that of the nearest other.
fn neighbour_alignment(sample: &Sample) -> f64 {
    let heading = |index: usize| DVec2::try_normalize(sample.fish[index].velocity.as_dvec2());
    let cosines =
        nearest_others(sample).filter_map(|[own, other]| Some(heading(own)?.dot(heading(other)?)));
    mean_of_finite(cosines)
}
