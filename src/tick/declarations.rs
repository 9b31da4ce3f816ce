//! The settings, edits and tools that a feature declares from its plugin.
//!
//! This file only collects them. `scene/features.rs` turns them into scene keys and tools.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use bevy::prelude::*;

/// A feature's settings, as one resource that its systems read.
///
/// Each key can then be written in a scene, given to `--set` and `--vary`, changed by an event or a
/// ramp, and moved in the window's panel. It is saved with the world. Its default is its value in
/// [`Default`].
pub trait Rules: Resource + Default {
    /// The table of a scene file that holds the keys, in lower case.
    const TABLE: &'static str;
    /// The heading of the feature's section in the panel.
    const TITLE: &'static str;
    /// The settings, in the order of the panel.
    const KEYS: &'static [Key<Self>];
}

/// One setting of a feature.
pub struct Key<R> {
    /// Its key within the feature's table, in lower case.
    pub name: &'static str,
    /// Its name in the panel.
    pub label: &'static str,
    /// The sentence that explains it in the panel.
    pub help: &'static str,
    /// Finds its value among the feature's rules.
    pub value: fn(&mut R) -> Value<'_>,
}

/// A reference to a setting's value, with the limits that the value must stay within.
#[derive(Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A number within limits.
    Number(&'a mut f32, RangeInclusive<f64>),
    /// A whole number within limits.
    Count(&'a mut u32, RangeInclusive<u32>),
    /// A switch.
    Flag(&'a mut bool),
}

/// A change that a feature makes between two ticks, at a player's or a program's request.
///
/// Rewinding replays it, so it must depend on nothing but itself and the world.
pub trait FeatureEdit: Debug + Send + Sync + 'static {
    /// Makes the change.
    fn apply(&self, world: &mut World);
}

/// A tool that a feature adds to the window's toolbox.
#[derive(Clone, Copy, Debug)]
pub struct FeatureTool {
    /// Its name in `tools.selected` and in a challenge's `tools`, in lower case.
    pub name: &'static str,
    /// The word on its button.
    pub label: &'static str,
    /// The sentence that says how to use it.
    pub help: &'static str,
    /// The edit for a drag from one cell to another. In a click, both are the same.
    pub edit: fn(IVec2, IVec2) -> Box<dyn FeatureEdit>,
}

/// A copy of a setting's value, which a world's settings can hold without knowing the feature.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StoredValue {
    pub number: f32,
    pub count: u32,
    pub flag: bool,
}

/// The kind and the limits of a setting's value.
#[derive(Clone, Debug)]
pub(crate) enum Limits {
    Number(RangeInclusive<f64>),
    Count(RangeInclusive<u32>),
    Flag,
}

/// A [`Key`] with its type parameter erased, so that the keys of all features fit in one list.
#[derive(Clone, Debug)]
pub(crate) struct DeclaredKey {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub limits: Limits,
    pub default: StoredValue,
}

/// The description of a [`Rules`] type, with the type erased so that all features fit in one list.
#[derive(Clone, Debug)]
pub(crate) struct DeclaredRules {
    pub table: &'static str,
    pub title: &'static str,
    pub keys: Vec<DeclaredKey>,
    /// Gives a world the feature's resource, made from one value for each key.
    pub insert: fn(&[StoredValue], &mut World),
}

/// All that the features of an app have declared, in the order of their plugins.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Declarations {
    pub rules: Vec<DeclaredRules>,
    pub tools: Vec<FeatureTool>,
}

impl DeclaredRules {
    pub(super) fn of<R: Rules>() -> Self {
        let mut defaults = R::default();
        let keys = R::KEYS.iter().map(|key| {
            let blank = StoredValue::default();
            let (limits, default) = match (key.value)(&mut defaults) {
                Value::Number(&mut number, limits) => {
                    (Limits::Number(limits), StoredValue { number, ..blank })
                }
                Value::Count(&mut count, limits) => {
                    (Limits::Count(limits), StoredValue { count, ..blank })
                }
                Value::Flag(&mut flag) => (Limits::Flag, StoredValue { flag, ..blank }),
            };
            DeclaredKey { name: key.name, label: key.label, help: key.help, limits, default }
        });
        Self { table: R::TABLE, title: R::TITLE, keys: keys.collect(), insert: insert::<R> }
    }
}

fn insert<R: Rules>(values: &[StoredValue], world: &mut World) {
    let mut rules = R::default();
    for (key, stored) in R::KEYS.iter().zip(values) {
        match (key.value)(&mut rules) {
            Value::Number(number, _) => *number = stored.number,
            Value::Count(count, _) => *count = stored.count,
            Value::Flag(flag) => *flag = stored.flag,
        }
    }
    world.insert_resource(rules);
}
