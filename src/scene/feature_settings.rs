//! Turns the keys that features declare into settings like those of the catalogue.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bevy::prelude::*;

use super::catalogue::CATALOGUE;
use super::features::FEATURES;
use super::{Field, SceneError, Setting, SettingGroup, Settings, SliderScale};
use crate::tick::{DeclaredKey, Limits, StoredValue};

/// The most keys that all features together may declare. [`Settings`] is copied freely, so it has
/// a fixed size.
const MAX_KEYS: usize = 32;

/// Every single-valued scene key: those of the catalogue, and then those of the features.
pub(crate) static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
    let mut settings = CATALOGUE.to_vec();
    let declared = declared_keys().take(MAX_KEYS).enumerate();
    settings.extend(declared.map(|(index, (table, key))| setting_of(table, key, index)));
    settings
});

/// Says what is wrong with the keys that features have declared.
pub(super) fn check() -> Result<(), SceneError> {
    if declared_keys().count() > MAX_KEYS {
        return Err(SceneError::new(format!("features may declare at most {MAX_KEYS} settings")));
    }
    let mut keys = BTreeSet::new();
    match SETTINGS.iter().find(|setting| !keys.insert(setting.key)) {
        Some(twice) => Err(SceneError::new(format!("two settings have the key `{}`", twice.key))),
        None => Ok(()),
    }
}

/// The values of the features' keys, in the order in which those were declared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FeatureValues([StoredValue; MAX_KEYS]);

impl Default for FeatureValues {
    fn default() -> Self {
        let mut defaults = declared_keys().map(|(_, key)| key.default);
        Self(std::array::from_fn(|_| defaults.next().unwrap_or_default()))
    }
}

impl FeatureValues {
    /// Gives a world each feature's `Rules` resource, filled with these values.
    pub(super) fn insert_resources(&self, world: &mut World) {
        let mut rest = &self.0[..];
        for rules in &FEATURES.declared.rules {
            (rules.insert)(rest, world);
            rest = &rest[rules.keys.len()..];
        }
    }
}

/// Every key that a feature has declared, each with the name of its table.
fn declared_keys() -> impl Iterator<Item = (&'static str, &'static DeclaredKey)> {
    let all_rules = FEATURES.declared.rules.iter();
    all_rules.flat_map(|rules| rules.keys.iter().map(|key| (rules.table, key)))
}

/// Makes the setting for a declared key, whose value is at `index` in [`FeatureValues`]. It leaks
/// the dotted key and the accessor, which are made once and needed until the process ends.
fn setting_of(table: &'static str, key: &'static DeclaredKey, index: usize) -> Setting {
    let field: Box<dyn Fn(&mut Settings) -> Field<'_> + Send + Sync> = Box::new(move |settings| {
        let StoredValue { number, count, flag } = &mut settings.features.0[index];
        match &key.limits {
            Limits::Number(limits) => {
                Field::Number(number, SliderScale::new(*limits.start(), *limits.end()))
            }
            Limits::Count(limits) => {
                let [least, most] = [*limits.start(), *limits.end()].map(f64::from);
                Field::Count(count, SliderScale::new(least, most))
            }
            Limits::Flag => Field::Flag(flag),
        }
    });
    Setting {
        key: format!("{table}.{}", key.name).leak(),
        panel: Some(SettingGroup::Feature(table)),
        field: Box::leak(field),
    }
}
