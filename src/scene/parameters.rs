//! A scene's `[parameter]` table: numbers with names, which its other keys use in sums.
//!
//! Parameters act only while the scene is read. To change one, the scene is read again.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::arithmetic::{evaluate, is_part_of_name};
use super::effect::no_effect;
use super::ignored::Severity;
use super::node::{MAX_COORDINATE, Node, or};
use super::{ReadFile, SETTINGS, Scene, SceneError, Settings, name, nearest};
use crate::text::abridged;

pub(super) const TABLE: &str = "parameter";
/// The window has room for this many sliders.
const MAX_PARAMETERS: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub value: f64,
    /// The ends of its slider.
    pub range: RangeInclusive<f64>,
    /// The step of its slider, or 0 for none.
    pub step: f64,
}

/// The parameters of a scene that has any, and what is needed to read it again with other values.
#[derive(Debug)]
pub(crate) struct Parameters {
    pub list: Vec<Parameter>,
    pub text: String,
    overrides: Vec<String>,
}

/// The values of the parameters while a scene is read, each with whether a sum has used it.
#[derive(Default)]
pub(super) struct ParameterValues(BTreeMap<String, (f64, Cell<bool>)>);

impl ParameterValues {
    pub(super) fn evaluate(&self, sum: &str) -> Result<f64, String> {
        evaluate(sum, &|name| {
            let (value, is_used) =
                self.0.get(&name::normalise(name)).ok_or_else(|| self.unknown(name))?;
            is_used.set(true);
            Ok(*value)
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn unknown(&self, name: &str) -> String {
        let advice = match nearest(name, self.0.keys().map(String::as_str)) {
            "" => "a scene file declares them under `[parameter]`, and a save has none".into(),
            known => format!("the nearest is `{known}`"),
        };
        format!("there is no parameter `{}`; {advice}", abridged(name))
    }
}

/// What a scene and its overrides say of one parameter. Each field is the last mention of its key.
struct Declaration<'a> {
    name: String,
    value: Node<'a>,
    min: Option<Node<'a>>,
    max: Option<Node<'a>>,
    step: Option<Node<'a>>,
    /// The value in the scene itself, round which a slider without `min` and `max` is laid out.
    own_value: f64,
}

/// The parameters of a scene that is being read.
#[derive(Default)]
pub(super) struct Declared<'a> {
    declarations: Vec<Declaration<'a>>,
    list: Vec<Parameter>,
    pub values: ParameterValues,
}

impl<'a> Declared<'a> {
    /// Reads the `[parameter]` tables of a scene and of its overrides, in order.
    pub(super) fn read(tables: &[Node<'a>]) -> Result<Self, SceneError> {
        let mut all = Self::default();
        for table in tables {
            table.entries()?.into_iter().try_for_each(|entry| all.add(entry))?;
        }
        all.list = all.declarations.iter().map(Declaration::checked).collect::<Result<_, _>>()?;
        let values = all.list.iter().map(|it| (it.name.clone(), (it.value, Cell::new(false))));
        all.values = ParameterValues(values.collect());
        Ok(all)
    }

    fn add(&mut self, entry: Node<'a>) -> Result<(), SceneError> {
        let name = entry.key[TABLE.len() + 1..].to_owned();
        let [value, min, max, step] = if entry.is_table() {
            entry.fields(["value", "min", "max", "step"])?
        } else {
            [Some(entry.clone()), None, None, None]
        };
        if let Some(known) = self.declarations.iter_mut().find(|it| it.name == name) {
            known.value = value.unwrap_or_else(|| known.value.clone());
            known.min = min.or(known.min.take());
            known.max = max.or(known.max.take());
            known.step = step.or(known.step.take());
            return Ok(());
        }
        if entry.is_override() {
            return Err(entry.error(self.values.unknown(&name)));
        }
        // `inf` and `nan` would be read as numbers.
        let is_word = name.chars().all(is_part_of_name) && name.parse::<f64>().is_err();
        if !is_word || !name::is_allowed(&name) {
            return Err(entry.error(
                "a parameter's name has up to 32 letters, digits and underscores, and starts with \
                 a letter",
            ));
        }
        if self.declarations.len() == MAX_PARAMETERS {
            return Err(entry.error(format!("this parameter passes the limit of {MAX_PARAMETERS}")));
        }
        let value = value.ok_or_else(|| entry.error(format!("`{}` needs a `value`", entry.key)))?;
        let own_value = any_number(&value)?;
        self.values.0.insert(name.clone(), (own_value, Cell::new(false)));
        self.declarations.push(Declaration { name, value, min, max, step, own_value });
        Ok(())
    }

    /// Gives a scene that has been read its parameters, and notes those that nothing has used.
    pub(super) fn finish(&self, text: &str, overrides: &[String], scene: &mut Scene) {
        for Declaration { name, value, .. } in &self.declarations {
            if self.values.0.get(name).is_some_and(|(_, is_used)| !is_used.get()) {
                let message = no_effect(&format!("{TABLE}.{name}"), "no key uses it");
                scene.note_ignored(value, Severity::Harmless, message);
            }
        }
        scene.parameters = (!self.list.is_empty()).then(|| {
            let overrides = overrides.to_vec();
            Arc::new(Parameters { list: self.list.clone(), text: text.into(), overrides })
        });
    }
}

impl Declaration<'_> {
    fn checked(&self) -> Result<Parameter, SceneError> {
        let least = or(self.min.clone(), -MAX_COORDINATE, any_number)?;
        let most = or(self.max.clone(), MAX_COORDINATE, |it| it.exact(least..=MAX_COORDINATE))?;
        let value = self.value.exact(least..=most)?;
        let usual = if self.own_value == 0.0 { 1.0 } else { 2.0 * self.own_value };
        let start = if self.min.is_some() { least } else { usual.min(0.0).min(value) };
        let end = if self.max.is_some() { most } else { usual.max(0.0).max(value) };
        let is_whole = [self.own_value, start, end].iter().all(|number| number.fract() == 0.0);
        let usual_step = if is_whole && end - start > 2.0 { 1.0 } else { 0.0 };
        let step = or(self.step.clone(), usual_step, |it| it.exact(0.0..=MAX_COORDINATE))?;
        Ok(Parameter { name: self.name.clone(), value, range: start..=end, step })
    }
}

fn any_number(node: &Node) -> Result<f64, SceneError> {
    node.exact(-MAX_COORDINATE..=MAX_COORDINATE)
}

impl Scene {
    /// Reads the scene again with another value of a parameter. `in_force` are the settings of its
    /// running world, and those that the player has changed stay as they are.
    pub(crate) fn with_parameter(
        &self,
        files: ReadFile,
        (name, value): (&str, f64),
        in_force: Settings,
    ) -> Result<Self, SceneError> {
        let Some(Parameters { text, overrides, .. }) = self.parameters.as_deref() else {
            return Err(SceneError::new(ParameterValues::default().unknown(name)));
        };
        let before = Self::read_through(files, &self.name, text, overrides)?.settings;
        let assignment = format!("{TABLE}.{name}=");
        let mut overrides = overrides.clone();
        overrides.retain(|earlier| !earlier.starts_with(&assignment));
        overrides.push(format!("{assignment}{value}"));
        let scene = Self::read_through(files, &self.name, text, &overrides)?.without_errors()?;

        let players = self.restarting(in_force);
        let mut settings = scene.settings;
        for setting in SETTINGS.iter().filter(|it| it.show(players) != it.show(before)) {
            setting.copy(players, &mut settings);
        }
        Ok(scene.with_settings(settings))
    }
}
