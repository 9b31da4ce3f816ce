//! The list of the features that make up a world. A new one is a folder and a line here.

use std::sync::LazyLock;

use bevy::prelude::*;

use crate::tick::{self, Register};
use crate::{bodies, flock, fluid, habitat, life, sand, scene};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        tick::plugin,
        flock::plugin,
        sand::plugin,
        fluid::plugin,
        bodies::plugin,
        life::plugin,
        habitat::plugin,
        scene::timetable_plugin,
    ));
}

/// The sections that they register, so that a save can be read before there is a world for it.
pub(crate) static REGISTER: LazyLock<Register> =
    LazyLock::new(|| App::new().add_plugins(plugin).world().resource::<Register>().clone());
