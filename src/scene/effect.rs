//! Says when a setting has no effect, or another than its value promises.
//!
//! The reader refuses such a setting in `--set`, and the panel hides one that is unused. So a new
//! setting that depends on another gets its line here, and both follow.

use bevy::math::Vec2;

use super::{Backdrop, ColourBy, FlowOverlay, SceneError, Setting, Settings, WaterOverlay};
use crate::flock::{Boundary, LONGEST_FEELER, Model};
use crate::fluid::{GRAVITY_LIMITS, gravity_of};
use crate::habitat::Habitat;
use crate::life::FURTHEST_SMELL;

pub(super) const GRAVITY: &str = "sand.gravity";
pub(super) const FLUID_SWITCH: &str = "fluid.enabled";
pub(super) const BODIES_SWITCH: &str = "bodies.enabled";
pub(super) const ELECTRICITY_SWITCH: &str = "electricity.enabled";
pub(super) const FISH_COUNT: &str = "flock.count";
const NEEDS_ECOSYSTEM: &str = "it needs `life.ecosystem = true`";
pub(super) const NEEDS_HEREDITY: &str = "it needs `life.heredity = true`";

impl Setting {
    /// Why a world with these settings takes no notice of this one, if it takes none.
    pub(crate) fn unused_because(&self, settings: &Settings) -> Option<&'static str> {
        unused_by_model(self.key, settings).or_else(|| switched_off(self.key, settings))
    }

    /// Refuses the value that this has in `settings`, if a running world would not obey it.
    pub(crate) fn check_change(&self, settings: &Settings) -> Result<(), SceneError> {
        let unused = self.unused_because(settings).filter(|_| self.asks_for_something(settings));
        let is_about_gravity = [GRAVITY, FLUID_SWITCH, BODIES_SWITCH].contains(&self.key);
        let error = unused
            .map(|cause| no_effect(self.key, cause))
            .or_else(|| self.out_of_reach(settings))
            .or_else(|| settings.gravity_error().filter(|_| is_about_gravity));
        error.map_or(Ok(()), |error| Err(SceneError::new(error)))
    }

    /// Whether an unused setting is worth reporting. `life.hunger = false` outside water is not,
    /// because it asks for what happens anyway.
    pub(super) fn asks_for_something(&self, settings: &Settings) -> bool {
        // An ecosystem has hunger and breeding, so turning those off asks for something too.
        let is_replaced =
            settings.life.ecosystem && ["life.hunger", "life.breeding"].contains(&self.key);
        is_replaced || unused_by_model(self.key, settings).is_some() || !self.is_default(settings)
    }

    pub(super) fn is_default(&self, settings: &Settings) -> bool {
        self.show(*settings) == self.show(Settings::default())
    }

    /// A message, if its value is within its own limits but beyond those that other settings give it.
    pub(super) fn out_of_reach(&self, settings: &Settings) -> Option<String> {
        let Settings { flock, life, view, .. } = settings;
        let region = settings.region();
        let key = self.key;
        let at_most = |value: f32, most: f32, what: &str| {
            (value > most).then(|| format!("`{key}` = {value} would act as {most}, {what}"))
        };
        match key {
            "flock.min_speed" => at_most(flock.min_speed, flock.max_speed, "the `flock.max_speed`"),
            "flock.start_radius" => at_most(
                flock.start_radius,
                region.size.min_element() / 2.0,
                "the radius of the largest disc in the region",
            ),
            "flock.avoidance.radius" => at_most(
                flock.avoidance.radius,
                LONGEST_FEELER / region.cells_per_unit,
                &format!("since a fish feels at most {LONGEST_FEELER} cells ahead"),
            ),
            "life.food.radius" => at_most(
                life.food.radius,
                FURTHEST_SMELL / region.cells_per_unit,
                &format!("since a fish notices food within at most {FURTHEST_SMELL} cells"),
            ),
            "flock.cursor.at" => {
                let at = flock.cursor_at?;
                let is_inside = at.cmpgt(Vec2::ZERO).all() && at.cmplt(region.size).all();
                let cause = format!("it is not inside the region, [0, 0] to {}", region.size);
                (!is_inside).then(|| no_effect(key, &cause))
            }
            "view.centre" => {
                let at = view.centre?;
                let is_inside =
                    at.cmpge(Vec2::ZERO).all() && at.cmple(region.cells.as_vec2()).all();
                (!is_inside).then(|| {
                    format!("`{key}` lies outside the world, [0, 0] to {} cells", region.cells)
                })
            }
            _ => None,
        }
    }
}

impl Settings {
    /// Whether gravity has the narrower limits of moving water, which bodies share.
    pub(crate) fn limits_gravity(&self) -> bool {
        self.fluid.enabled || self.bodies.enabled
    }

    /// A message, if water or bodies would fall under another gravity than the sand.
    pub(super) fn gravity_error(&self) -> Option<String> {
        let gravity = self.sand.gravity;
        let switch = if self.fluid.enabled { FLUID_SWITCH } else { BODIES_SWITCH };
        (self.limits_gravity() && !GRAVITY_LIMITS.contains(&gravity)).then(|| {
            format!(
                "with `{switch}`, `{GRAVITY}` must be from {} to {}, not {gravity}",
                GRAVITY_LIMITS.start(),
                GRAVITY_LIMITS.end()
            )
        })
    }

    /// Gives the sand the gravity that water and bodies feel. Returns whether that was a change.
    pub(crate) fn fit_gravity(&mut self) -> bool {
        let is_outside_limits = self.gravity_error().is_some();
        if is_outside_limits {
            self.sand.gravity = gravity_of(self.sand);
        }
        is_outside_limits
    }
}

pub(super) fn no_effect(key: &str, cause: &str) -> String {
    format!("`{key}` has no effect, because {cause}")
}

/// Why the flock's model ignores a setting, if it does. A test checks this against
/// `Model::restrict`.
fn unused_by_model(key: &str, settings: &Settings) -> Option<&'static str> {
    let is_for_boids = matches!(
        key,
        "flock.min_speed"
            | "flock.separation.weight"
            | "flock.alignment.weight"
            | "flock.cohesion.weight"
    );
    let is_beyond_vicsek = matches!(
        key,
        "flock.field_of_view"
            | "flock.max_turn"
            | "flock.separation.radius"
            | "flock.cohesion.radius"
    );
    match settings.flock.model {
        Model::Vicsek if is_for_boids || is_beyond_vicsek => {
            Some("the `vicsek` model does not use it")
        }
        Model::Couzin if is_for_boids => Some("the `couzin` model does not use it"),
        Model::Couzin if key == "flock.alignment.radius" && settings.flock.merged_zones => {
            Some("the `couzin` model does not use it with `flock.merged_zones`")
        }
        _ => None,
    }
}

fn switched_off(key: &str, settings: &Settings) -> Option<&'static str> {
    let Settings { flock, fluid, life, view, habitat, .. } = settings;
    Some(match key {
        "flock.merged_zones" if flock.model != Model::Couzin => "only the `couzin` model uses it",
        "flock.neighbours_wrap" if flock.boundary != Boundary::Wrap => {
            "it needs `flock.boundary = \"wrap\"`"
        }
        _ if !fluid.enabled
            && (key == "view.flow" || key.starts_with("fluid.") && key != FLUID_SWITCH) =>
        {
            "it needs `fluid.enabled = true`"
        }
        "fluid.left_level" | "fluid.right_level" if !fluid.open_edges => {
            "it needs `fluid.open_edges = true`"
        }
        "view.flow" if view.heat && view.flow != FlowOverlay::Off => "`view.heat` takes its place",
        "view.horizon" if view.backdrop == Backdrop::Black => "a black backdrop has no horizon",
        "view.volts" if !settings.electricity.enabled => "it needs `electricity.enabled = true`",
        "view.water" if !life.ecosystem => NEEDS_ECOSYSTEM,
        "view.water" if view.heat && view.water != WaterOverlay::Off => {
            "`view.heat` takes its place"
        }
        "view.flow"
            if life.ecosystem
                && view.water != WaterOverlay::Off
                && view.flow != FlowOverlay::Off =>
        {
            "`view.water` takes its place"
        }
        "view.colour_by" if view.colour_by == ColourBy::Sociability && !life.heredity => {
            NEEDS_HEREDITY
        }
        "life.daylight" | "life.day_ticks" | "life.richness" if !life.ecosystem => NEEDS_ECOSYSTEM,
        "life.mutation" if !life.heredity => NEEDS_HEREDITY,
        "life.ecosystem" | "life.daylight" | "life.day_ticks" | "life.richness" => return None,
        "life.heredity" | "life.mutation" => return None,
        "life.limit" if life.ecosystem => return None,
        "life.hunger" | "life.fasting_ticks" | "life.breeding" if life.ecosystem => {
            "`life.ecosystem` takes its place"
        }
        _ if key.starts_with("life.") && *habitat != Habitat::Water => {
            "it needs `flock.habitat = \"water\"`"
        }
        "life.fasting_ticks" if !life.hunger => "it needs `life.hunger = true`",
        "life.limit" if !life.breeding => "it needs `life.breeding = true`",
        _ => return None,
    })
}
