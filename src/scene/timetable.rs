//! A scene's `[[event]]` and `[[ramp]]` entries, which change its settings as it runs.
//!
//! What is due follows from the tick alone, so they have no state of their own to save or rewind.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::prelude::*;

use super::audit::Mention;
use super::effect::GRAVITY;
use super::node::Node;
use super::write::{Entry, text};
use super::{Field, SETTINGS, Scene, SceneError, Setting, Settings};
use crate::fluid::{GRAVITY_LIMITS, gravity_of};
use crate::tick::{Clock, Phase, Tick};

/// Ramps are limited because each is evaluated in every tick.
const MAX_RAMPS: usize = 1000;
const SET_PREFIX: &str = "event.set.";

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<TimetableInForce>()
        .add_systems(Tick, apply_due_changes.in_set(Phase::Timetable));
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timetable {
    /// Sorted by tick, and then in the order in which they were written.
    events: Vec<Event>,
    pub ramps: Vec<Ramp>,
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

/// A setting that changes at a steady rate between two ticks.
#[derive(Clone, Debug)]
pub(crate) struct Ramp {
    pub setting: &'static Setting,
    /// The first tick and the last, which is always later.
    pub ticks: [u64; 2],
    pub values: [f64; 2],
}

impl Ramp {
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
    /// Makes the changes that are due after a tick: ramps first, and then events.
    pub(crate) fn apply(&self, tick: u64, settings: &mut Settings) {
        for ramp in &self.ramps {
            match (ramp.value_at(tick), (ramp.setting.field)(settings)) {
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

    /// These settings, but with the values of `start` for every key that it changes.
    pub(crate) fn rewound(&self, mut settings: Settings, start: Settings) -> Settings {
        let of_events = self.events.iter().map(|event| event.setting);
        for setting in of_events.chain(self.ramps.iter().map(|ramp| ramp.setting)) {
            setting.copy(start, &mut settings);
        }
        settings
    }

    /// Whether it sets a key at a tick, and so overrules the value that a run would start with.
    pub(crate) fn sets(&self, key: &str, tick: u64) -> bool {
        self.events.iter().any(|event| event.setting.key == key && event.tick == tick)
            || self
                .ramps
                .iter()
                .any(|ramp| ramp.setting.key == key && ramp.value_at(tick).is_some())
    }

    /// Whether it sets a key at any tick.
    pub(crate) fn moves(&self, key: &str) -> bool {
        self.events.iter().any(|event| event.setting.key == key)
            || self.ramps.iter().any(|ramp| ramp.setting.key == key)
    }

    /// How many of its changes are over once a tick has run.
    pub(crate) fn changes_over_by(&self, tick: u64) -> usize {
        self.events.iter().filter(|event| event.tick <= tick).count()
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
        for ramp in self.ramps.iter_mut().filter(|ramp| ramp.setting.key == GRAVITY) {
            ramp.values = ramp.values.map(|value| value.clamp(least, most));
        }
    }

    pub(super) fn sort(&mut self) {
        self.events.sort_by_key(|event| event.tick);
    }

    pub(super) fn to_toml(&self) -> String {
        let events = self.events.iter().filter_map(|Event { tick, setting, source }| {
            let set = format!("{{ {} = {} }}", text(setting.key), setting.to_toml(*source)?);
            Some(Entry::new("event").with("tick", tick).with("set", set).0)
        });
        let ramps = self.ramps.iter().map(|Ramp { setting, ticks, values: [from, to] }| {
            let entry = Entry::new("ramp").with("key", text(setting.key));
            entry
                .with("ticks", format!("{ticks:?}"))
                .with("values", format!("[{}, {}]", *from as f32, *to as f32))
                .0
        });
        events.chain(ramps).collect()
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
}

pub(super) fn read_event(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let [Some(tick), Some(set)] = node.fields(["tick", "set"])? else {
        return Err(node.error("each `event` needs a `tick` and a `set`"));
    };
    let tick = read_tick(&tick)?;
    for (value, setting) in settings_in(&set)? {
        let mut source = Settings::default();
        setting.read(&value, &mut source)?;
        Arc::make_mut(&mut scene.timetable).events.push(Event { tick, setting, source });
    }
    Ok(())
}

/// Each value in an event's `set`. The keys may be dotted in quotes, or nested tables.
fn settings_in<'a>(table: &Node<'a>) -> Result<Vec<(Node<'a>, &'static Setting)>, SceneError> {
    let mut found = Vec::new();
    for entry in table.entries()? {
        let key = entry.key.trim_start_matches(SET_PREFIX);
        let is_table_of = |setting: &Setting| {
            setting.key.strip_prefix(key).is_some_and(|rest| rest.starts_with('.'))
        };
        if SETTINGS.iter().any(is_table_of) {
            found.extend(settings_in(&entry)?);
        } else {
            let setting = changeable(&entry, key)?;
            found.push((entry, setting));
        }
    }
    Ok(found)
}

/// The settings that an event or a ramp changes. The entry must have been read without an error
/// already.
pub(super) fn changes_in<'a>(entry: &Node<'a>) -> Result<Vec<Mention<'a>>, SceneError> {
    let mut mentions = Vec::new();
    if let (Some(tick), Some(set)) = (entry.entry("tick")?, entry.entry("set")?) {
        let tick = Some(read_tick(&tick)?);
        let all = settings_in(&set)?.into_iter();
        mentions.extend(all.map(|(node, setting)| Mention { node, setting, tick }));
    }
    if let (Some(ticks), Some(node)) = (entry.entry("ticks")?, entry.entry("key")?) {
        let [first, _] = ticks.array("[first, last]", read_tick)?;
        let setting = changeable(&node, node.text()?)?;
        mentions.push(Mention { node, setting, tick: Some(first) });
    }
    Ok(mentions)
}

pub(super) fn read_ramp(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let [Some(key), Some(ticks), Some(values)] = node.fields(["key", "ticks", "values"])? else {
        return Err(node.error("each `ramp` needs a `key`, `ticks` and `values`"));
    };
    let setting = changeable(&key, key.text()?)?;
    if setting.number(Settings::default()).is_none() {
        let cause = format!("`{}` is no number, so only an `event` can change it", setting.key);
        return Err(key.error(cause));
    }
    let [first, last] = ticks.array("[first, last]", read_tick)?;
    if first >= last {
        return Err(ticks.expected("[first, last], with the last after the first"));
    }
    let values = values.array("[from, to]", |value| {
        let mut settings = Settings::default();
        setting.read(value, &mut settings)?;
        let finite = setting.number(settings).filter(|number| number.is_finite());
        finite.ok_or_else(|| value.expected("a finite number"))
    })?;
    let ramps = &mut Arc::make_mut(&mut scene.timetable).ramps;
    if ramps.len() == MAX_RAMPS {
        return Err(node.error(format!("this ramp passes the limit of {MAX_RAMPS}")));
    }
    ramps.push(Ramp { setting, ticks: [first, last], values });
    Ok(())
}

fn changeable(node: &Node, key: &str) -> Result<&'static Setting, SceneError> {
    Setting::changeable(key).map_err(|error| node.error(error))
}

/// A tick, up to the largest integer that TOML can hold.
fn read_tick(node: &Node) -> Result<u64, SceneError> {
    node.whole(0..=i64::MAX as u64)
}
