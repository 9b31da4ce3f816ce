//! Reads one `--vary`: a key and the values that it takes.

use std::collections::HashSet;

use crate::scene::{Field, SceneError, Setting, Settings, abridged};

const MAX_VALUES: usize = 10_000;

/// A setting and its values.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub key: &'static str,
    /// Checked, and spelt as [`Setting::show`] does: plain numbers and names, never a user's text.
    pub values: Vec<String>,
}

impl Axis {
    /// From `KEY=FROM:TO:STEPS` or `KEY=A,B,C`.
    pub(crate) fn parse(text: &str) -> Result<Self, SceneError> {
        let name = format!("--vary {}", abridged(text));
        let fault = |why: &str| SceneError::new(format!("{name}: {why}"));
        let (key, values) = text.split_once('=').ok_or_else(|| {
            fault("write it as KEY=FROM:TO:STEPS or KEY=A,B,C, such as flock.noise=0:90:10")
        })?;
        let setting = Setting::named(key).map_err(|error| fault(&error.to_string()))?;
        let shows_only = ["view.", "tools.", "lab.panel", "world.ticks_per_second"];
        if shows_only.iter().any(|start| setting.key.starts_with(start)) {
            return Err(fault("this key is for the window, and changes nothing in a run"));
        }
        let is_whole = match (setting.field)(&mut Settings::default()) {
            Field::Seed(_) => return Err(fault("use --repeats and --seed to choose the seeds")),
            Field::Point(_) => return Err(fault("a point cannot be varied")),
            field => matches!(field, Field::Count(..)),
        };
        let written = if values.contains(':') || values.contains("..") {
            range(values, is_whole).map_err(|why| fault(&why))?
        } else {
            values.split(',').take(MAX_VALUES + 1).map(Into::into).collect()
        };
        if written.len() > MAX_VALUES {
            return Err(fault(&format!("a key takes at most {MAX_VALUES} values")));
        }
        let spelt = |value: &String| {
            let mut settings = Settings::default();
            setting.parse(&name, value, &mut settings).map(|()| setting.show(settings))
        };
        let values: Vec<_> = written.iter().map(spelt).collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        match values.iter().find(|&value| !seen.insert(value)) {
            Some(twice) => Err(fault(&format!(
                "it gives the value {twice} twice{}",
                if is_whole { " (counts are rounded)" } else { "" }
            ))),
            None => Ok(Self { key: setting.key, values }),
        }
    }

    /// Its values, if they are all finite numbers.
    pub(crate) fn numbers(&self) -> Option<Vec<f64>> {
        let finite = |value: &String| value.parse().ok().filter(|number: &f64| number.is_finite());
        self.values.iter().map(finite).collect()
    }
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
        // Rounding must not leave a crumb where a range crosses zero.
        let is_crumb = value.abs() < (to - from).abs() * 1e-12 && ![from, to].contains(&value);
        let rounds = is_crumb || (is_whole && from.fract() == 0.0 && to.fract() == 0.0);
        (if rounds { value.round() } else { value }).to_string()
    };
    Ok((0..steps as u32).map(value).collect())
}
