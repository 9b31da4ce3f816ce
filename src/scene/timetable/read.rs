//! Reads `[[event]]` and `[[ramp]]` entries.

use std::sync::Arc;

use super::{Event, Moved, Ramp};
use crate::scene::actions::{self, Action};
use crate::scene::audit::Mention;
use crate::scene::devices::DeviceChange;
use crate::scene::listed_fish::School;
use crate::scene::node::{Node, or};
use crate::scene::{EntryKey, SETTINGS, Scene, SceneError, Setting, Settings};

/// Ramps are limited because each is evaluated in every tick.
const MAX_RAMPS: usize = 1000;
const SET_PREFIX: &str = "event.set.";

/// What a key in an event or a ramp stands for.
enum Key {
    Setting(&'static Setting),
    OfPlacedThing(EntryKey),
}

impl Key {
    fn read(node: &Node, key: &str) -> Result<Self, SceneError> {
        match EntryKey::parse(key).filter(EntryKey::is_of_placed_thing) {
            Some(key) => Ok(Self::OfPlacedThing(key)),
            None => Setting::changeable(key).map(Self::Setting).map_err(|error| node.error(error)),
        }
    }
}

pub(in crate::scene) fn read_event(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let [tick, set, paint, fish, push] = node.fields(["tick", "set", "paint", "fish", "push"])?;
    let does_something = [&set, &paint, &fish, &push].iter().any(|field| field.is_some());
    let Some(tick) = tick.filter(|_| does_something) else {
        return Err(
            node.error("each `event` needs a `tick` and a `set`, `paint`, `fish` or `push`")
        );
    };
    let tick = read_tick(&tick)?;
    let mut actions = Vec::new();
    for (value, key) in or(set, Vec::new(), values_in)? {
        match key {
            Key::OfPlacedThing(key) => actions.extend(actions::read_change(&key, &value, scene)?),
            Key::Setting(setting) => {
                let mut source = Settings::default();
                setting.read(&value, &mut source)?;
                Arc::make_mut(&mut scene.timetable).events.push(Event { tick, setting, source });
            }
        }
    }
    if let Some(paint) = paint {
        actions.push(actions::read_paint(&paint, scene)?);
    }
    for entry in or(fish, Vec::new(), Node::items)? {
        actions.push(Action::AddFish(School::read(&entry, scene)?));
    }
    for entry in or(push, Vec::new(), Node::items)? {
        actions.push(actions::read_push(&entry)?);
    }
    let due = actions.into_iter().map(|action| (tick, action));
    Arc::make_mut(&mut scene.timetable).actions.extend(due);
    Ok(())
}

/// Each value in an event's `set`. The keys may be dotted in quotes, or nested tables.
fn values_in<'a>(table: &Node<'a>) -> Result<Vec<(Node<'a>, Key)>, SceneError> {
    let mut found = Vec::new();
    for entry in table.entries()? {
        let key = entry.key.trim_start_matches(SET_PREFIX);
        let is_table_of = |setting: &Setting| {
            setting.key.strip_prefix(key).is_some_and(|rest| rest.starts_with('.'))
        };
        let is_setting = SETTINGS.iter().any(|setting| setting.key == key);
        if SETTINGS.iter().any(is_table_of) || (entry.is_table() && !is_setting) {
            found.extend(values_in(&entry)?);
        } else {
            let key = Key::read(&entry, key)?;
            found.push((entry, key));
        }
    }
    Ok(found)
}

/// The settings that an event or a ramp changes. The entry must have been read without an error
/// already.
pub(in crate::scene) fn changes_in<'a>(entry: &Node<'a>) -> Result<Vec<Mention<'a>>, SceneError> {
    let (tick, changes) = match (entry.entry("tick")?, entry.entry("ticks")?, entry.entry("key")?) {
        (Some(tick), ..) => (read_tick(&tick)?, or(entry.entry("set")?, Vec::new(), values_in)?),
        (None, Some(ticks), Some(node)) => {
            let [first, _] = ticks.array("[first, last]", read_tick)?;
            let key = Key::read(&node, node.text()?)?;
            (first, vec![(node, key)])
        }
        _ => return Ok(Vec::new()),
    };
    let mention = |(node, key)| match key {
        Key::Setting(setting) => Some(Mention { node, setting, tick: Some(tick) }),
        Key::OfPlacedThing(_) => None,
    };
    Ok(changes.into_iter().filter_map(mention).collect())
}

pub(in crate::scene) fn read_ramp(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let [Some(key), Some(ticks), Some(values)] = node.fields(["key", "ticks", "values"])? else {
        return Err(node.error("each `ramp` needs a `key`, `ticks` and `values`"));
    };
    let no_number =
        |name: &str| key.error(format!("`{name}` is no number, so only an `event` can change it"));
    let moved = match Key::read(&key, key.text()?)? {
        Key::Setting(setting) if setting.number(Settings::default()).is_none() => {
            return Err(no_number(setting.key));
        }
        Key::Setting(setting) => {
            vec![(Moved::Setting(setting), ends_of_setting(setting, &values)?)]
        }
        Key::OfPlacedThing(key) if key.list == "paint" => return Err(no_number(&key.to_string())),
        Key::OfPlacedThing(key) => {
            ends_of_device(&key, &values, scene)?.ok_or_else(|| no_number(&key.to_string()))?
        }
    };
    let [first, last] = ticks.array("[first, last]", read_tick)?;
    if first >= last {
        return Err(ticks.expected("[first, last], with the last after the first"));
    }
    let ramps = &mut Arc::make_mut(&mut scene.timetable).ramps;
    if ramps.len() + moved.len() > MAX_RAMPS {
        return Err(node.error(format!("this ramp passes the limit of {MAX_RAMPS}")));
    }
    ramps.extend(moved.into_iter().map(|(moved, values)| Ramp {
        moved,
        ticks: [first, last],
        values,
    }));
    Ok(())
}

fn ends_of_setting(setting: &Setting, values: &Node) -> Result<[f64; 2], SceneError> {
    values.array("[from, to]", |value| {
        let mut settings = Settings::default();
        setting.read(value, &mut settings)?;
        let finite = setting.number(settings).filter(|number| number.is_finite());
        finite.ok_or_else(|| value.expected("a finite number"))
    })
}

/// The first and the last value of each number in a device's key, such as both components of a
/// velocity. `None` if the key holds no number.
fn ends_of_device(
    key: &EntryKey,
    values: &Node,
    scene: &Scene,
) -> Result<Option<Vec<(Moved, [f64; 2])>>, SceneError> {
    let Ok([from, to]) = <[Node; 2]>::try_from(values.one_or_more()) else {
        return Err(values.expected("[from, to]"));
    };
    let ends = DeviceChange::read(key, &from, scene)?.into_iter();
    let ends = ends.zip(DeviceChange::read(key, &to, scene)?).map(|(from, to)| {
        let values = [from.number()?, to.number()?];
        Some((Moved::Device(from.key), values))
    });
    Ok(ends.collect())
}

/// A tick, up to the largest integer that TOML can hold.
fn read_tick(node: &Node) -> Result<u64, SceneError> {
    node.whole(0..=i64::MAX as u64)
}
