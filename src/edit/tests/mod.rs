//! Tests of edits and of their history.

mod basics;
mod devices;
mod drawing;
mod stamps;
mod time;
