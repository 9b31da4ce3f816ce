//! Tests of the sand: falling, liquids and heat, and that sleep and threads change no result.

mod classic;
mod cycles;
mod full_scan;
mod heat;
mod latent_heat;
mod liquids;
mod movement;
mod reactions;
mod sifting;
mod slopes;
mod uses;
