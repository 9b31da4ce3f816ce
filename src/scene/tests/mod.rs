//! Tests of the scene reader.

mod actions;
mod challenges;
mod editing;
mod effect;
mod encodings;
mod experiments;
mod exporting;
mod keys;
mod named;
mod names;
mod parameters;
mod pictures;
mod reading;
mod reference;
mod replacing;
mod timetable;
