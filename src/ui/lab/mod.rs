//! The lab in the window: live measures, their plots, markings on the world and the lessons.

pub(super) mod lessons;
pub(super) mod markings;
mod notebook;
pub(super) mod panel;
mod plots;
mod trails;

pub(super) use notebook::{Notebook, observe};
pub(super) use trails::Trails;
