//! Shoal as a contender.

use std::num::NonZeroUsize;

use shoal::{Scene, Simulation};

use crate::Outcome;
use crate::comparison::Running;

/// How much of the machine Shoal may use.
#[derive(Clone, Copy)]
pub enum Variant {
    Full,
    WithoutSimd,
    OneThread,
}

impl Variant {
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "Shoal",
            Self::WithoutSimd => "Shoal, SIMD off",
            Self::OneThread => "Shoal, one thread",
        }
    }

    pub fn apply(self, simulation: Simulation) -> Simulation {
        match self {
            Self::Full => simulation,
            Self::WithoutSimd => simulation.without_simd(),
            Self::OneThread => simulation.with_threads(NonZeroUsize::MIN),
        }
    }
}

/// A scene after some ticks. They come out the same in every process.
pub fn simulate(toml: &str, ticks: usize) -> Outcome<Simulation> {
    let mut simulation = Simulation::new(&Scene::from_toml(toml)?);
    (0..ticks).for_each(|_| simulation.tick());
    Ok(simulation)
}

pub struct OnShoal<Inspect> {
    simulation: Simulation,
    inspect: Inspect,
}

impl<Inspect: Fn(&mut Simulation) -> Outcome<String>> OnShoal<Inspect> {
    pub fn new(simulation: Simulation, inspect: Inspect) -> Self {
        Self { simulation, inspect }
    }
}

impl<Inspect: Fn(&mut Simulation) -> Outcome<String>> Running for OnShoal<Inspect> {
    fn tick(&mut self) {
        self.simulation.tick();
    }

    fn inspect(&mut self) -> Outcome<String> {
        (self.inspect)(&mut self.simulation)
    }
}
