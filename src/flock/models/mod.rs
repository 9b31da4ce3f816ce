//! The arithmetic of the three neighbour rules, in each model of a flock: boids, Vicsek's and
//! Couzin's.
//!
//! Each model implements [`Sums`](super::neighbours::Sums), which the neighbour pass feeds with
//! every pair of fish that are in sight of each other. `docs/models.md` states the models.

mod boids;
mod couzin;
mod vicsek;

pub(super) use boids::BoidSums;
pub(super) use couzin::CouzinSums;
pub(super) use vicsek::VicsekSums;
