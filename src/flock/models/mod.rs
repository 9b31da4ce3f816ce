//! The models of a flock. Each says what a fish makes of its neighbours, as [`Sums`] for the kernel.
//!
//! [`Sums`]: super::neighbours::Sums

mod boids;
mod couzin;
mod vicsek;

pub(super) use boids::BoidSums;
pub(super) use couzin::CouzinSums;
pub(super) use vicsek::VicsekSums;
