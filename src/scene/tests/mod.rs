//! Tests of the scene reader.

mod challenges;
mod editing;
mod effect;
mod encodings;
mod exporting;
mod keys;
mod names;
mod pictures;
mod reading;
mod reference;
mod replacing;
mod timetable;
