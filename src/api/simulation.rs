//! The world without a window: as a plugin, and on its own.

use std::num::NonZeroUsize;
use std::sync::Arc;

use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

use crate::algorithms::{SimdLevel, Workers};
use crate::api::contents;
use crate::edit::{Edit, LoadedScene};
use crate::scene::{Scene, features};
use crate::tick::{self, Checksum, FeatureEdit, Tick, TickEvent, TickEvents};
use crate::{Cells, FishView, Steer};

/// Adds a scene's world to a Bevy app, and ticks it from `FixedUpdate` at the scene's pace.
///
/// Each fish is an entity with a [`Position`](crate::Position), a [`Velocity`](crate::Velocity) and
/// a [`Force`](crate::Force). The plugin draws nothing. It sets the app's fixed timestep.
#[derive(Debug)]
pub struct SimulationPlugin(Arc<Scene>);

impl SimulationPlugin {
    /// Starts from this scene.
    pub fn new(scene: Scene) -> Self {
        Self(scene.into())
    }
}

impl Plugin for SimulationPlugin {
    fn build(&self, app: &mut App) {
        let pace = self.0.settings.world.ticks_per_second;
        let tick = |world: &mut World| {
            tick::run_tick(world, None);
        };
        app.add_plugins(features::plugin)
            .insert_resource(Time::<Fixed>::from_hz(pace.into()))
            .add_systems(FixedUpdate, tick.run_if(not(resource_exists::<PacedElsewhere>)));
        app.insert_resource(LoadedScene(self.0.clone()));
    }

    /// Fish are spawned only now, so that later plugins can still require components of them.
    fn finish(&self, app: &mut App) {
        // The crate's own tests add state to single worlds, and open their saves by hand.
        assert!(
            cfg!(test) || features::are_all_installed(app.world()),
            "add a feature with `shoal::feature::install`, and not as a plugin"
        );
        Edit::Load(self.0.clone()).apply(app.world_mut());
    }
}

/// This resource is present when the interface runs the ticks itself, so that it can pause and
/// record them. The plugin then does not tick from `FixedUpdate`.
#[derive(Resource, Default)]
pub(crate) struct PacedElsewhere;

/// A running scene. It steps the same schedule as the window does.
#[derive(Debug)]
pub struct Simulation {
    pub(crate) world: World,
    /// How often [`Self::with_rules`] has been called.
    rule_batches: usize,
}

/// The rules of one call of [`Simulation::with_rules`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct RuleBatch(usize);

impl Simulation {
    /// The scene's starting state, set to use every core and the widest vector instructions.
    pub fn new(scene: &Scene) -> Self {
        let mut app = App::new();
        app.add_plugins(SimulationPlugin::new(scene.clone()));
        Self::of_app(app)
    }

    /// Takes the world of an app that has the [`SimulationPlugin`].
    pub(crate) fn of_app(mut app: App) -> Self {
        app.finish();
        let mut world = std::mem::take(app.world_mut());
        // The schedule is built now, so that the first tick costs no more than the others. If it
        // cannot be built, the first tick reports that.
        let _ = world.schedule_scope(Tick, |world, schedule| schedule.initialize(world));
        Self { world, rule_batches: 0 }
    }

    /// Uses at most this many threads. Results do not change.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.world.insert_resource(Workers::new(threads));
        self
    }

    /// Processes fish and cells one at a time, without vector instructions. Results do not change.
    #[must_use]
    pub fn without_simd(mut self) -> Self {
        self.world.insert_resource(SimdLevel::OFF);
        self
    }

    /// Adds steering rules of your own: a system, or several in a `chain`, as for [`Steer`].
    ///
    /// They run after the rules of any earlier call.
    #[must_use]
    pub fn with_rules<M>(mut self, rules: impl IntoScheduleConfigs<ScheduleSystem, M>) -> Self {
        let nth = self.rule_batches;
        self.rule_batches += 1;
        self.world
            .resource_mut::<Schedules>()
            .configure_sets(Tick, RuleBatch(nth).before(RuleBatch(nth + 1)).in_set(Steer))
            .add_systems(Tick, rules.in_set(RuleBatch(nth)));
        self
    }

    /// Records what happens in each tick, for [`Self::events`]. Results do not change.
    #[must_use]
    pub fn with_events(mut self) -> Self {
        self.world.resource_mut::<TickEvents>().listen();
        self
    }

    /// What happened in the last tick. It is empty without [`Self::with_events`].
    pub fn events(&self) -> &[TickEvent] {
        self.world.resource::<TickEvents>().list()
    }

    /// Makes an edit of a [feature](crate::feature), between two ticks.
    pub fn apply(&mut self, edit: impl FeatureEdit) {
        Edit::Feature(Arc::new(edit)).apply(&mut self.world);
    }

    /// A resource of a [feature](crate::feature), such as its state or a layer.
    pub fn resource<R: Resource>(&self) -> Option<&R> {
        self.world.get_resource()
    }

    /// Advances the world by one tick.
    pub fn tick(&mut self) {
        tick::run_tick(&mut self.world, None);
        // An app does this each frame; without it the log of removed fish would only grow.
        self.world.clear_trackers();
    }

    /// Every living fish, by ascending id.
    pub fn fish(&self) -> Vec<FishView<'_>> {
        contents::fish(&self.world)
    }

    /// The grid of cells.
    pub fn cells(&self) -> Cells<'_> {
        Cells::new(self.world.resource(), self.world.resource())
    }

    /// A hash of the whole state: the tick, every cell and every fish.
    pub fn checksum(&self) -> u64 {
        Checksum::of(&self.world)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::time::{TimePlugin, TimeUpdateStrategy};

    use super::*;
    use crate::{Force, Velocity};

    #[test]
    fn an_app_ticks_at_the_scenes_pace_and_obeys_a_rule_of_its_own() {
        let push = |mut forces: Query<&mut Force>| {
            forces.iter_mut().for_each(|mut force| force.0.y += 0.1)
        };
        let mut app = App::new();
        app.add_plugins((
            TimePlugin,
            SimulationPlugin::new(Scene::from_toml("fish = [{}]").unwrap()),
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(101)))
        .add_systems(Tick, push.in_set(Steer))
        .finish();
        (0..=10).for_each(|_| app.update());
        assert_eq!(crate::Measures::of(app.world()).tick, 30);
        let velocity = *app.world_mut().query::<&Velocity>().single(app.world()).unwrap();
        assert!(velocity.0.abs_diff_eq(Vec2::new(0.0, 0.3), 1e-5), "{velocity:?}");
    }
}
