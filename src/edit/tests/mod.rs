//! Tests of edits and of their history.

mod basics;
mod drawing;
mod pumps;
mod stamps;
mod time;
