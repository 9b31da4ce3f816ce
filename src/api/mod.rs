//! What a Rust program uses: a world without a window, and what a steering rule can read of it.

pub(crate) mod contents;
pub(crate) mod senses;
pub(crate) mod simulation;
