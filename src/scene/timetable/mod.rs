//! A scene's `[[event]]` and `[[ramp]]` entries, which change its settings and its world as it runs.
//!
//! What is due follows from the tick alone, so they have no state of their own to save or rewind.

mod read;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::prelude::*;

use super::actions::Action;
use super::devices::{DeviceKey, Devices, Placed};
use super::effect::GRAVITY;
use super::paint::Layer;
use super::write::{Entry, text};
use super::{Field, Scene, Setting, Settings};
use crate::flock::Region;
use crate::fluid::{GRAVITY_LIMITS, gravity_of};
use crate::tick::{Clock, Phase, Tick};
pub(super) use read::{changes_in, read_event, read_ramp};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<TimetableInForce>()
        .add_systems(Tick, apply_due_changes.in_set(Phase::Timetable));
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timetable {
    /// Sorted by tick, and then in the order in which they were written.
    events: Vec<Event>,
    pub ramps: Vec<Ramp>,
    /// What the events do besides changing settings, each with its tick. They are sorted as those are.
    actions: Vec<(u64, Action)>,
}

/// The timetable of the running world.
#[derive(Resource, Default)]
pub(super) struct TimetableInForce(pub Arc<Timetable>);

/// A change of one setting after one tick.
#[derive(Clone, Debug)]
struct Event {
    tick: u64,
    setting: &'static Setting,
    /// Settings in which this one has its new value. The others are not used.
    source: Settings,
}

/// A number that changes at a steady rate between two ticks.
#[derive(Clone, Debug)]
pub(crate) struct Ramp {
    moved: Moved,
    /// The first tick and the last, which is always later.
    pub ticks: [u64; 2],
    pub values: [f64; 2],
}

/// What a ramp changes.
#[derive(Clone, Debug)]
enum Moved {
    Setting(&'static Setting),
    Device(DeviceKey),
}

impl Ramp {
    /// The dotted key that it changes.
    pub(crate) fn key(&self) -> String {
        match &self.moved {
            Moved::Setting(setting) => setting.key.into(),
            Moved::Device(key) => key.to_string(),
        }
    }

    fn setting(&self) -> Option<&'static Setting> {
        if let Moved::Setting(setting) = self.moved { Some(setting) } else { None }
    }

    fn device_key(&self) -> Option<&DeviceKey> {
        if let Moved::Device(key) = &self.moved { Some(key) } else { None }
    }

    fn moves(&self, key: &str) -> bool {
        self.setting().is_some_and(|setting| setting.key == key)
    }

    /// The value after a tick, or `None` if the tick is outside the ramp.
    pub(crate) fn value_at(&self, tick: u64) -> Option<f64> {
        let [first, last] = self.ticks;
        let [from, to] = self.values;
        (first..=last).contains(&tick).then(|| {
            let share = (tick - first) as f64 / (last - first) as f64;
            from * (1.0 - share) + to * share
        })
    }
}

impl Timetable {
    /// Makes the changes of settings that are due after a tick: ramps first, and then events.
    pub(crate) fn apply(&self, tick: u64, settings: &mut Settings) {
        for ramp in &self.ramps {
            let Some(setting) = ramp.setting() else { continue };
            match (ramp.value_at(tick), (setting.field)(settings)) {
                (Some(value), Field::Number(number, _)) => *number = value as f32,
                (Some(value), Field::Count(count, _)) => *count = value.round() as u32,
                _ => {}
            }
        }
        let from_now = &self.events[self.events.partition_point(|event| event.tick < tick)..];
        for event in from_now.iter().take_while(|event| event.tick == tick) {
            event.setting.copy(event.source, settings);
        }
    }

    /// Does all else that is due after a tick: the ramps of devices first, and then the actions.
    pub(super) fn act(&self, tick: u64, world: &mut World) {
        for (key, value) in self.device_ramps_at(tick) {
            key.turn_to(value, &mut world.resource_mut::<Devices>());
        }
        Action::do_all(self.actions_at(tick), world);
    }

    fn device_ramps_at(&self, tick: u64) -> impl Iterator<Item = (&DeviceKey, f64)> {
        self.ramps.iter().filter_map(move |ramp| ramp.device_key().zip(ramp.value_at(tick)))
    }

    fn actions_at(&self, tick: u64) -> impl Iterator<Item = &Action> {
        let from_now = &self.actions[self.actions.partition_point(|(due, _)| *due < tick)..];
        from_now.iter().take_while(move |(due, _)| *due == tick).map(|(_, action)| action)
    }

    /// Every layer that an event paints.
    pub(super) fn paint(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.actions.iter().flat_map(|(_, action)| match action {
            Action::Paint(layers) => &layers[..],
            _ => &[],
        })
    }

    /// Whether an event adds fish.
    pub(crate) fn adds_fish(&self) -> bool {
        self.actions.iter().any(|(_, action)| matches!(action, Action::AddFish(_)))
    }

    pub(super) fn changes_device(&self, device: &Placed) -> bool {
        let is_change =
            |action: &Action| matches!(action, Action::Change(it) if it.key.is_of(device));
        self.actions.iter().any(|(_, action)| is_change(action))
            || self.ramps.iter().filter_map(Ramp::device_key).any(|key| key.is_of(device))
    }

    /// These settings, but with the values of `start` for every key that it changes.
    pub(crate) fn rewound(&self, mut settings: Settings, start: Settings) -> Settings {
        let of_events = self.events.iter().map(|event| event.setting);
        for setting in of_events.chain(self.ramps.iter().filter_map(Ramp::setting)) {
            setting.copy(start, &mut settings);
        }
        settings
    }

    /// Whether it sets a key at a tick, and so overrules the value that a run would start with.
    pub(crate) fn sets(&self, key: &str, tick: u64) -> bool {
        self.events.iter().any(|event| event.setting.key == key && event.tick == tick)
            || self.ramps.iter().any(|ramp| ramp.moves(key) && ramp.value_at(tick).is_some())
    }

    /// Whether it sets a key at any tick.
    pub(crate) fn moves(&self, key: &str) -> bool {
        self.events.iter().any(|event| event.setting.key == key)
            || self.ramps.iter().any(|ramp| ramp.moves(key))
    }

    /// How many of its changes are over once a tick has run.
    pub(crate) fn changes_over_by(&self, tick: u64) -> usize {
        self.events.iter().filter(|event| event.tick <= tick).count()
            + self.actions.iter().filter(|(due, _)| *due <= tick).count()
            + self.ramps.iter().filter(|ramp| ramp.ticks[1] <= tick).count()
    }

    /// The settings that a run goes through: those at its start, after each event and at both ends
    /// of each ramp. Each comes with the ticks until the next.
    pub(super) fn stages(
        &self,
        mut settings: Settings,
    ) -> impl Iterator<Item = (RangeInclusive<u64>, Settings)> {
        let of_events = self.events.iter().map(|event| event.tick);
        let of_ramps = self.ramps.iter().flat_map(|ramp| ramp.ticks);
        let turning_points: BTreeSet<_> = of_events.chain(of_ramps).chain([0]).collect();
        let mut ticks = turning_points.into_iter().peekable();
        std::iter::from_fn(move || {
            let first = ticks.next()?;
            // The settings at the start have had the changes of tick 0 already.
            if first > 0 {
                self.apply(first, &mut settings);
            }
            Some((first..=ticks.peek().map_or(u64::MAX, |next| next - 1), settings))
        })
    }

    /// Brings each gravity that it sets within the limits of moving water.
    pub(super) fn fit_gravity(&mut self) {
        for event in self.events.iter_mut().filter(|event| event.setting.key == GRAVITY) {
            event.source.sand.gravity = gravity_of(event.source.sand);
        }
        let [least, most] = [*GRAVITY_LIMITS.start(), *GRAVITY_LIMITS.end()].map(f64::from);
        for ramp in self.ramps.iter_mut().filter(|ramp| ramp.moves(GRAVITY)) {
            ramp.values = ramp.values.map(|value| value.clamp(least, most));
        }
    }

    /// Forgets the events that add a school for which a region has no room.
    pub(super) fn drop_fish_outside(&mut self, region: Region) {
        self.actions.retain(|(_, action)| match action {
            Action::AddFish(school) => school.fish().all(|fish| region.contains(fish.position)),
            _ => true,
        });
    }

    pub(super) fn sort(&mut self) {
        self.events.sort_by_key(|event| event.tick);
        self.actions.sort_by_key(|(tick, _)| *tick);
    }

    pub(super) fn to_toml(&self, scene: &Scene) -> String {
        let events = self.events.iter().filter_map(|Event { tick, setting, source }| {
            let set = format!("{{ {} = {} }}", text(setting.key), setting.to_toml(*source)?);
            Some(Entry::new("event").with("tick", tick).with("set", set).0)
        });
        let actions = self.actions.iter().map(|(tick, action)| action.to_toml(*tick, scene));
        let has_subject =
            |ramp: &&Ramp| ramp.device_key().is_none_or(|it| it.is_among(&scene.devices));
        let ramps = self.ramps.iter().filter(has_subject).map(|ramp| {
            let Ramp { ticks, values: [from, to], .. } = ramp;
            let entry = Entry::new("ramp").with("key", text(&ramp.key()));
            entry
                .with("ticks", format!("{ticks:?}"))
                .with("values", format!("[{}, {}]", *from as f32, *to as f32))
                .0
        });
        events.chain(actions).chain(ramps).collect()
    }
}

fn apply_due_changes(
    timetable: Res<TimetableInForce>,
    clock: Res<Clock>,
    in_force: Res<Settings>,
    mut commands: Commands,
) {
    let mut settings = *in_force;
    timetable.0.apply(clock.tick, &mut settings);
    if settings != *in_force {
        commands.queue(move |world: &mut World| settings.change_in_run(world));
    }
    let tick = clock.tick;
    let timetable = &timetable.0;
    if timetable.actions_at(tick).next().is_some()
        || timetable.device_ramps_at(tick).next().is_some()
    {
        let timetable = timetable.clone();
        commands.queue(move |world: &mut World| timetable.act(tick, world));
    }
}
