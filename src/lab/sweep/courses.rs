//! The time courses of a sweep's runs: a table with a row for each sampled tick of each.

use std::collections::BTreeMap;

use super::Plan;
use super::setup::hash_of;
use super::table::THIS_VERSION;

pub(crate) struct Courses<'a> {
    plan: &'a Plan,
    /// The names of the fields that a run gives for a tick. The first is the tick.
    pub names: Vec<String>,
    /// Ends each row, and tells it from those of any other sweep, interval or version.
    setup: String,
    /// The lines that each run gave, by its label.
    by_label: BTreeMap<String, String>,
}

impl<'a> Courses<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        let setup = hash_of(&format!("{} {:?} {THIS_VERSION}", plan.setup, plan.protocol.every));
        let names = plan.protocol.course_columns(&plan.scene).names;
        Self { plan, names, setup, by_label: BTreeMap::new() }
    }

    /// Reads what earlier runs of the sweep have written, in one file or in several one after the
    /// other. The course of a run that an interruption has cut short is dropped.
    pub(crate) fn read(plan: &'a Plan, text: &str) -> Result<Self, String> {
        let mut courses = Self::new(plan);
        let header = courses.header();
        let label_fields = plan.keys().count() + 1;
        let ending = format!(",{}", courses.setup);
        let has_header = text.contains(header.trim_end());
        let mut latest = "";
        for written in text.split_inclusive('\n') {
            let line = written.trim_start_matches('\u{feff}').trim();
            if line.is_empty() || line == header.trim_end() {
                continue;
            }
            let row = line.strip_suffix(&ending).and_then(|row| {
                let (comma, _) = row.match_indices(',').nth(label_fields - 1)?;
                let fields = &row[comma + 1..];
                (fields.split(',').count() == courses.names.len()).then(|| (&row[..comma], fields))
            });
            match row {
                Some((label, fields)) if has_header => {
                    let course = courses.by_label.entry(label.into()).or_default();
                    if std::mem::replace(&mut latest, label) != label {
                        course.clear();
                    }
                    course.extend([fields, "\n"]);
                }
                None if !written.ends_with('\n') && !latest.is_empty() => {
                    courses.by_label.remove(latest);
                }
                _ => {
                    return Err("it holds something other than this sweep's time courses, with \
                                these --columns and this --every"
                        .into());
                }
            }
        }
        Ok(courses)
    }

    pub(crate) fn header(&self) -> String {
        let keys: String = self.plan.keys().map(|key| format!("{},", key.name)).collect();
        format!("{keys}seed,{},setup\n", self.names.join(","))
    }

    pub(crate) fn has(&self, label: &str) -> bool {
        self.by_label.contains_key(label)
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.by_label.retain(|label, _| is_kept(label));
    }

    pub(crate) fn add(&mut self, label: &str, course: &str) {
        self.by_label.insert(label.into(), course.into());
    }

    /// A run's lines of CSV.
    pub(crate) fn lines(&self, label: &str) -> String {
        let rows = self.by_label.get(label).into_iter().flat_map(|course| course.lines());
        rows.map(|fields| format!("{label},{fields},{}\n", self.setup)).collect()
    }

    /// The header, the plan's runs in their order, and then any others.
    pub(crate) fn to_csv(&self) -> String {
        let planned = (0..self.plan.runs()).map(|run| (self.plan.label(run), run));
        let planned: BTreeMap<_, _> = planned.collect();
        let mut labels: Vec<_> = self.by_label.keys().collect();
        labels.sort_by_key(|label| planned.get(*label).unwrap_or(&u64::MAX));
        self.header() + &labels.into_iter().map(|label| self.lines(label)).collect::<String>()
    }

    /// Each sampled tick of a run with its value of a measure, which is NaN where that is undefined.
    pub(crate) fn values(&self, run: u64, measure: &str) -> Vec<(u64, f64)> {
        let column = self.names.iter().position(|name| name == measure);
        let rows = self.by_label.get(&self.plan.label(run)).into_iter().flat_map(|it| it.lines());
        let read = |row: &str| {
            let tick = row.split(',').next()?.parse().ok()?;
            Some((tick, row.split(',').nth(column?)?.parse().unwrap_or(f64::NAN)))
        };
        rows.filter_map(read).collect()
    }
}
