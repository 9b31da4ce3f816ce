//! One key that a sweep varies, and its values.

use crate::scene::{
    EntryKey, Field, SceneError, Setting, Settings, is_allowed_name, parameter_key,
};
use crate::text::abridged;

const MAX_VALUES: usize = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct VariedKey {
    /// The dotted key. Neither it nor the values need escaping in CSV.
    pub name: String,
    /// The values in their canonical spelling, in which `1.0` is `1`.
    pub values: Vec<String>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Setting(&'static Setting),
    /// A parameter, or a key of an entry of a list. Only a scene can tell whether that exists.
    Entry {
        is_whole: bool,
    },
}

impl VariedKey {
    /// Parses a key and its values, which are `FROM:TO:STEPS` or `A,B,C`. The message of an error
    /// starts with `source`.
    pub(super) fn parse(source: &str, key: &str, values: &str) -> Result<Self, SceneError> {
        let error_for = |why: String| SceneError::new(format!("{source}: {why}"));
        let (name, kind) = identify(key).map_err(error_for)?;
        let mut key = Self { name, values: Vec::new(), kind };
        let written = if values.contains(':') || values.contains("..") {
            range(values, key.is_whole()).map_err(error_for)?
        } else {
            items_of(values).take(MAX_VALUES + 1).map(Into::into).collect()
        };
        if written.len() > MAX_VALUES {
            return Err(error_for(format!("a key takes at most {MAX_VALUES} values")));
        }
        key.values =
            written.iter().map(|value| key.respell(source, value)).collect::<Result<_, _>>()?;
        Ok(key)
    }

    /// Checks a value and returns its canonical spelling. The message of an error starts with
    /// `source`.
    pub(super) fn respell(&self, source: &str, value: &str) -> Result<String, SceneError> {
        if let Kind::Setting(setting) = self.kind {
            let mut settings = Settings::default();
            setting.parse(source, value, &mut settings)?;
            return Ok(setting.show(settings));
        }
        let value = value.trim().to_lowercase();
        if let Some(list) = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            // Spaces take the place of commas, which a field of CSV would have to quote.
            let items = list.split([',', ' ']).filter(|item| !item.is_empty());
            let numbers: Result<Vec<f32>, _> = items.map(str::parse).collect();
            if let Ok(numbers) = numbers {
                let numbers: Vec<_> = numbers.iter().map(f32::to_string).collect();
                return Ok(format!("[{}]", numbers.join(" ")));
            }
        }
        let wanted = match value.parse::<f64>() {
            Ok(number) if self.is_whole() && number.fract() != 0.0 => "a whole number",
            Ok(number) if number.is_finite() => return Ok((number as f32).to_string()),
            Err(_) if is_allowed_name(&value) => return Ok(value),
            _ => "a number, a list of numbers, true, false or a name",
        };
        Err(SceneError::new(format!("{source}: `{}` must be {wanted}", abridged(&value))))
    }

    pub(crate) fn is_whole(&self) -> bool {
        match self.kind {
            Kind::Setting(it) => matches!((it.field)(&mut Settings::default()), Field::Count(..)),
            Kind::Entry { is_whole } => is_whole,
        }
    }

    /// Its values, if they are all finite numbers.
    pub(crate) fn numbers(&self) -> Option<Vec<f64>> {
        let finite = |value: &String| value.parse().ok().filter(|number: &f64| number.is_finite());
        self.values.iter().map(finite).collect()
    }

    /// The indices of the values to try against the scene before the sweep starts. Every name is
    /// tried. Of numbers, the least and the greatest are enough, since a scene that accepts both
    /// accepts those between.
    pub(super) fn doubtful_steps(&self) -> Vec<usize> {
        let steps = 0..self.values.len();
        // Unlike `numbers`, this takes `inf` as a number, so that one such value does not cause
        // every step to be tried.
        let numbers: Result<Vec<f64>, _> = self.values.iter().map(|value| value.parse()).collect();
        let Ok(numbers) = numbers else { return steps.collect() };
        let by_size = |a: &usize, b: &usize| numbers[*a].total_cmp(&numbers[*b]);
        steps.clone().min_by(by_size).into_iter().chain(steps.max_by(by_size)).collect()
    }
}

/// Splits a text at each comma that is not within brackets.
fn items_of(values: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    values.split(move |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == ',' && depth == 0
    })
}

fn identify(key: &str) -> Result<(String, Kind), String> {
    if let Some(entry) = EntryKey::parse(key) {
        let name = entry.to_string();
        if !name.split('.').all(is_allowed_name) {
            return Err("write it as LIST.NAME.KEY, such as species.shark.count".into());
        }
        return Ok((name, Kind::Entry { is_whole: entry.is_whole() }));
    }
    if let Some(name) = parameter_key(key).filter(|name| name.split('.').all(is_allowed_name)) {
        return Ok((name, Kind::Entry { is_whole: false }));
    }
    let setting = Setting::named(key).map_err(|error| error.to_string())?;
    if is_window_key(setting.key) {
        return Err("this key is for the window, and changes nothing in a run".into());
    }
    match (setting.field)(&mut Settings::default()) {
        Field::Seed(_) => Err("use --repeats and --seed to choose the seeds".into()),
        Field::Point(_) => Err("a point cannot be varied".into()),
        _ => Ok((setting.key.into(), Kind::Setting(setting))),
    }
}

/// Whether a key only changes what the window shows, and nothing in a run.
pub(super) fn is_window_key(key: &str) -> bool {
    let prefixes = ["view.", "tools.", "hint", "challenge.", "lab.panel", "world.ticks_per_second"];
    prefixes.iter().any(|prefix| key.starts_with(prefix))
}

/// Evenly spaced values with both ends. Those of a whole-numbered key are rounded.
fn range(text: &str, is_whole: bool) -> Result<Vec<String>, String> {
    let finite = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let parts: Option<Vec<f64>> = text.split(':').map(finite).collect();
    let Some(&[from, to, steps]) = parts.as_deref() else {
        return Err("a range is three numbers, FROM:TO:STEPS".into());
    };
    if steps.fract() != 0.0 || !(1.0..=MAX_VALUES as f64).contains(&steps) {
        return Err(format!("STEPS counts the values: a whole number from 1 to {MAX_VALUES}"));
    }
    if steps == 1.0 && from != to {
        return Err("STEPS counts both ends, so it must be 2 or more".into());
    }
    let last = (steps - 1.0).max(1.0);
    let value = |step: u32| {
        let value = (from * (last - f64::from(step)) + to * f64::from(step)) / last;
        // Where a range crosses zero, float error would give something like 1e-17 for 0.
        let is_nearly_zero =
            value.abs() < (to - from).abs() * 1e-12 && ![from, to].contains(&value);
        let rounds = is_nearly_zero || (is_whole && from.fract() == 0.0 && to.fract() == 0.0);
        (if rounds { value.round() } else { value }).to_string()
    };
    Ok((0..steps as u32).map(value).collect())
}
