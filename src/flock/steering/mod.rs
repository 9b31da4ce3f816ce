//! The steering rules. Each is a system that adds one term to [`Force`].

mod alignment;
mod avoidance;
mod chase;
mod cohesion;
mod cursor;
mod fear;
mod inspection;
mod preference;
mod register;
mod seek;
mod separation;
mod term;
mod trace;

use bevy::prelude::*;

use crate::tick::{Phase, Tick};
pub(crate) use avoidance::LONGEST_FEELER;
pub(crate) use cursor::{HeldLure, Lure};
pub(crate) use inspection::{RuleForce, forces_on};
use register::BuiltInRules;
pub use register::Steer;
pub(crate) use register::{AddRule, Focus};
pub(crate) use seek::seek;
use term::{Fish, Steering};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HeldLure>()
        .init_resource::<Focus>()
        .configure_sets(Tick, (BuiltInRules, Steer).chain().in_set(Phase::Steer))
        .add_plugins(trace::plugin)
        .add_rule("Separation", separation::separate)
        .add_rule("Alignment", alignment::align)
        .add_rule("Cohesion", cohesion::cohere)
        .add_rule("Preference", preference::prefer)
        .add_rule("Cursor", cursor::follow)
        .add_rule("Avoidance", avoidance::avoid)
        .add_rule("Fear", fear::flee)
        .add_rule("Chase", chase::chase);
}
