//! A sweep's CSV table: its finished rows, from which it can go on and be plotted.
//!
//! Each row names the version of Shoal that made it. `read` parses a file, `versions` checks the
//! rows of other versions against this one's rules, and `release_0_1` knows that release's format.
//! `columns` makes a sweep go on with the columns that its file has.

mod columns;
mod read;
mod release_0_1;
mod versions;

use std::collections::HashMap;

use super::Plan;
use crate::lab::Columns;

/// The names of the last two columns.
const VERSION: &str = "version";
const SETUP: &str = "setup";
pub(super) const THIS_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The finished rows. It also keeps those of runs that the plan lacks, such as another shard's.
///
/// Columns are matched by name, because another version may have other measures and materials.
pub(crate) struct SweepTable<'a> {
    plan: &'a Plan,
    /// The plan's columns, and then any that only the file has, without `version` and `setup`.
    columns: Vec<String>,
    /// The versions of Shoal that made the rows. The first is this version, whether or not it has
    /// made any.
    makers: Vec<Maker>,
    /// The rows, keyed by [`Plan::label`].
    rows: HashMap<String, Row>,
    /// How many lines of the file were neither its first header nor a row that was kept.
    lines_dropped: usize,
}

/// A version of Shoal that wrote rows, and the `setup` hash that it gave this sweep.
struct Maker {
    version: String,
    setup: String,
}

struct Row {
    /// How many rows were added before it.
    order: usize,
    /// An index into the table's makers.
    maker: usize,
    /// The row's fields as CSV, in the order of the table's columns. It has no fields for columns
    /// that the table gained later.
    fields: String,
}

/// One column's values in the finished runs.
#[derive(Default)]
pub(crate) struct ColumnValues {
    /// For each combination that has a finished run, its [`Plan::value_indices`] and the values
    /// of those runs that have one.
    pub by_combination: Vec<(Vec<usize>, Vec<f64>)>,
    /// The number of runs in which the measure is undefined, such as those with too few fish.
    pub undefined: usize,
    /// The number of runs that were done by a version that lacked the column.
    pub unrecorded: usize,
}

impl<'a> SweepTable<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            columns: plan.column_names(),
            makers: vec![Maker { version: THIS_VERSION.into(), setup: plan.setup.clone() }],
            rows: HashMap::new(),
            lines_dropped: 0,
        }
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// Adds the fields that [`Plan::run`] returned for a label, unless that run has a row already.
    pub(crate) fn add(&mut self, label: &str, results: &str) {
        let row = Row { order: self.rows.len(), maker: 0, fields: format!("{label},{results}") };
        self.rows.entry(label.into()).or_insert(row);
    }

    pub(crate) fn has(&self, label: &str) -> bool {
        self.rows.contains_key(label)
    }

    pub(crate) fn header(&self) -> String {
        format!("{},{VERSION},{SETUP}\n", self.columns.join(","))
    }

    /// A finished run's line of CSV.
    pub(crate) fn line(&self, label: &str) -> Option<String> {
        self.rows.get(label).map(|row| self.line_of(row))
    }

    /// A row as a line of CSV. `setup` comes last, so a reader that finds it knows that the line
    /// was not cut short.
    fn line_of(&self, row: &Row) -> String {
        let missing = self.columns.len() - row.fields.split(',').count();
        let Maker { version, setup } = &self.makers[row.maker];
        format!("{}{},{version},{setup}\n", row.fields, ",".repeat(missing))
    }

    /// The plan's rows in its order, and then any others in the order of the file.
    fn sorted_rows(&self) -> Vec<&Row> {
        let mut others: HashMap<_, _> = self.rows.iter().collect();
        let mut sorted: Vec<_> =
            (0..self.plan.runs()).filter_map(|run| others.remove(&self.plan.label(run))).collect();
        let mut others: Vec<_> = others.into_values().collect();
        others.sort_by_key(|row| row.order);
        sorted.append(&mut others);
        sorted
    }

    /// The header and the sorted rows.
    pub(crate) fn to_csv(&self) -> String {
        let lines = self.sorted_rows().into_iter().map(|row| self.line_of(row));
        self.header() + &lines.collect::<String>()
    }

    /// Whether the file that it was read from has one header, and each row once and in its place.
    pub(crate) fn is_tidy(&self) -> bool {
        self.lines_dropped == 0 && self.sorted_rows().is_sorted_by_key(|row| row.order)
    }

    /// Collects the values of one measure for a figure.
    pub(crate) fn values(&self, measure: &str) -> ColumnValues {
        let column = self.column(measure);
        let can_be_undefined = Columns::can_be_undefined(measure);
        let mut values = ColumnValues::default();
        for run in 0..self.plan.runs() {
            let Some(row) = self.rows.get(&self.plan.label(run)) else { continue };
            let value = row.number(column).filter(|_| !self.is_diluted(row, measure));
            match value {
                Some(_) => {}
                None if can_be_undefined => values.undefined += 1,
                None => values.unrecorded += 1,
            }
            let indices = self.plan.value_indices(run);
            match values.by_combination.last_mut() {
                Some((last, runs)) if *last == indices => runs.extend(value),
                _ => values.by_combination.push((indices, Vec::from_iter(value))),
            }
        }
        values
    }

    /// Warns of each varied key whose values all gave the same results, seed by seed. It also warns
    /// of rows in the first format whose means may be too low (see `release_0_1`).
    ///
    /// No check of the scene could foresee every such key, such as the speed of an absent species.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let plan = self.plan;
        let results = |run: u64| {
            let label = plan.label(run);
            self.rows.get(&label).map(|row| &row.fields[label.len()..])
        };
        let mut warnings = Vec::new();
        // `stride` is the difference between the numbers of two runs that are one step apart on the
        // present axis.
        let mut stride = plan.runs();
        for axis in &plan.axes {
            let steps = axis.len() as u64;
            stride /= steps;
            let is_as_at_first_step = |run: u64| {
                let at_first_step = run - run / stride % steps * stride;
                results(run).is_some_and(|own| Some(own) == results(at_first_step))
            };
            if steps > 1 && plan.protocol.ticks > 0 && (0..plan.runs()).all(is_as_at_first_step) {
                let key = &axis.keys[0].name;
                warnings.push(format!("varying `{key}` changed nothing in any run of this scene"));
            }
        }
        let diluted = self.rows.values().filter(|row| self.may_be_diluted(row)).count();
        if diluted > 0 {
            warnings.push(format!(
                "in {diluted} rows from Shoal 0.1.0 the fish may have died out for a while, and \
                 that version counted such ticks as 0 in its means; for true means, sweep again \
                 with another --out"
            ));
        }
        warnings
    }
}

impl Row {
    /// The number in a column. `None` if the field is empty, or the table has no such column.
    fn number(&self, column: Option<usize>) -> Option<f64> {
        let number: f64 = self.fields.split(',').nth(column?)?.parse().ok()?;
        number.is_finite().then_some(number)
    }
}
