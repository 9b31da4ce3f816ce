//! What a Rust program uses: a world without a window, what a steering rule can read of it, and
//! the parts of a feature.

pub(crate) mod contents;
pub mod feature;
pub(crate) mod senses;
pub(crate) mod simulation;
#[cfg(test)]
pub(crate) mod testing;
