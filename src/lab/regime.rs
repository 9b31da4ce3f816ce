//! Classes a flock as a school, a mill or a swarm, by the thresholds of Tunstrøm et al. 2013.

use std::sync::LazyLock;

use super::Measures;
use crate::flock::FlockRules;
use crate::scene::{BuiltIn, SceneError};

const LOW: [f64; 2] = [0.0, 0.35];
const HIGH: [f64; 2] = [0.65, 1.0];

/// A collective state of a flock: a range of polarisation and a range of rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Regime {
    /// Its name, which is also that of the built-in scene whose rules lead to it.
    pub name: &'static str,
    pub polarisation: [f64; 2],
    pub rotation: [f64; 2],
}

pub(crate) const REGIMES: [Regime; 3] = [
    Regime { name: "school", polarisation: HIGH, rotation: LOW },
    Regime { name: "mill", polarisation: LOW, rotation: HIGH },
    Regime { name: "swarm", polarisation: LOW, rotation: LOW },
];

impl Regime {
    /// The regime that these measures fall in. `None` if they fall between regimes, or there are
    /// fewer than two fish.
    pub(crate) fn of(measures: &Measures) -> Option<Self> {
        let within = |[low, high]: [f64; 2], value| (low..=high).contains(&value);
        REGIMES.into_iter().filter(|_| measures.fish > 1).find(|regime| {
            within(regime.polarisation, measures.polarisation)
                && within(regime.rotation, measures.rotation)
        })
    }

    /// The flock's rules that lead to this regime. Those for the cursor, terrain and predators are
    /// kept as they are in `over`.
    pub(crate) fn rules(self, over: FlockRules) -> Result<FlockRules, SceneError> {
        // The scenes are read only once, because the panel asks in every frame.
        static OWN: LazyLock<[Result<FlockRules, SceneError>; 3]> = LazyLock::new(|| {
            REGIMES.map(|regime| Ok(BuiltIn::named(regime.name)?.read()?.settings.flock))
        });
        let FlockRules { cursor, cursor_at, avoidance, body_length, chase, fear, .. } = over;
        let index = REGIMES.iter().position(|regime| *regime == self).unwrap_or(0);
        let own = OWN[index].clone()?;
        Ok(FlockRules { cursor, cursor_at, avoidance, body_length, chase, fear, ..own })
    }
}
