//! Reads the table that earlier runs of a sweep have written, in this version or in another.

use std::collections::HashSet;

use super::{Maker, Row, SETUP, SweepTable, VERSION, release_0_1};
use crate::lab::REACHED_AT;
use crate::lab::sweep::Plan;
use crate::lab::sweep::setup::{is_hash, is_setup};

const OTHER_SWEEP: &str = "its rows come from another scene, other settings or another --ticks, \
                           --average-from, --until or --species";

/// How the rows under one header are laid out.
struct Layout {
    /// For each field before `setup`, the index of its column in the table. `None` for `version`.
    columns: Vec<Option<usize>>,
    /// Whether the rows hold averages over ticks, if the columns show that.
    has_averages: Option<bool>,
}

impl<'a> SweepTable<'a> {
    /// Reads one file's text, or that of several files one after the other.
    ///
    /// A last row that an interruption has cut short is dropped. Rows of another version are taken
    /// on trust here, so [`Self::rows_to_check`] must be run again before any row is added.
    pub(crate) fn read(plan: &'a Plan, text: &str) -> Result<Self, String> {
        let mut table = Self::new(plan);
        let mut latest_layout = None;
        let mut lines_read = 0_usize;
        for (number, written) in (1..).zip(text.split_inclusive('\n')) {
            let line = written.trim_start_matches('\u{feff}').trim();
            if line.trim_matches(',').is_empty() {
                continue;
            }
            lines_read += 1;
            let (fields, setup) = line.rsplit_once(',').unwrap_or_default();
            let setup = setup.trim();
            let fields: Vec<_> = fields.split(',').map(str::trim).collect();
            let Some(layout) = latest_layout.as_ref().filter(|_| setup != SETUP) else {
                latest_layout = Some(table.read_header(&fields, setup)?);
                continue;
            };
            if fields.len() == layout.columns.len() && is_setup(setup) {
                table.read_row(number, &fields, setup, layout)?;
            } else if written.ends_with('\n') {
                return Err(not_a_row(number));
            }
        }
        table.lines_dropped = lines_read.saturating_sub(table.rows.len() + 1);
        Ok(table)
    }

    /// Finds each of a header's columns in the table, and adds those that it lacks.
    fn read_header(&mut self, names: &[&str], last: &str) -> Result<Layout, String> {
        let start = self.plan.leading_columns();
        let keys_of =
            |names: &[&str]| Some(names[..names.iter().position(|&it| it == "seed")?].join(", "));
        let (own, wanted) = (keys_of(names), keys_of(&start).unwrap_or_default());
        let has_duplicates = names.iter().collect::<HashSet<_>>().len() < names.len();
        let has_foreign_name = !names.iter().all(|name| may_be_column_name(name));
        if let Some(own) = own.filter(|own| last == SETUP && !has_foreign_name && *own != wanted) {
            return Err(format!(
                "its columns are not this sweep's: it varies [{own}], and not [{wanted}]"
            ));
        }
        if last != SETUP || !names.starts_with(&start) || has_duplicates || has_foreign_name {
            return Err(
                "its columns are not this sweep's, or a spreadsheet has rewritten them".into()
            );
        }
        let is_of_release_0_1 = !names.contains(&VERSION);
        let mut index_of = |name: &str| {
            let name = if is_of_release_0_1 { release_0_1::present_name(name) } else { name };
            self.column(name).unwrap_or_else(|| {
                self.columns.push(name.into());
                self.columns.len() - 1
            })
        };
        // Only the first format is sure to have all its columns.
        let has_spreads = names.iter().any(|name| name.starts_with("sd."));
        Ok(Layout {
            columns: names.iter().map(|&name| (name != VERSION).then(|| index_of(name))).collect(),
            has_averages: (has_spreads || is_of_release_0_1).then_some(has_spreads),
        })
    }

    /// Adds the row on a line of the file. Of two rows for one run, the first is kept.
    fn read_row(
        &mut self,
        line: usize,
        written: &[&str],
        setup: &str,
        layout: &Layout,
    ) -> Result<(), String> {
        let mut version = release_0_1::VERSION;
        let mut fields = vec![String::new(); self.columns.len()];
        for (&column, &field) in layout.columns.iter().zip(written) {
            match column {
                Some(column) => fields[column] = field.into(),
                None => version = field,
            }
        }
        let label = self.respell_label(&mut fields).filter(|_| may_be_version(version));
        let label = label.ok_or_else(|| not_a_row(line))?;
        if version == release_0_1::VERSION {
            release_0_1::clear_undefined(&self.columns, &mut fields);
        }
        let maker = self.find_or_add_maker(version, setup)?;
        let row = Row { order: self.rows.len(), maker, fields: fields.join(",") };

        // The `setup` hash of another version cannot be compared with this one's. But the row
        // itself shows its last tick and whether it was averaged, and those must match.
        let protocol = &self.plan.protocol;
        let end = row.number(self.column(REACHED_AT)).filter(|_| protocol.until.is_some());
        let end = end.unwrap_or(f64::INFINITY).min(self.plan.last_tick() as f64);
        let is_averaged_otherwise = layout.has_averages == Some(protocol.average_from.is_none());
        if row.number(self.column("tick")) != Some(end) || is_averaged_otherwise {
            return Err(OTHER_SWEEP.into());
        }
        let Some(first) = self.rows.get(&label) else {
            self.rows.insert(label, row);
            return Ok(());
        };
        if first.maker != maker && self.first_difference(&first.fields, &row.fields).is_some() {
            return Err(format!(
                "it mixes rules: line {line}, by Shoal {version}, repeats a run by Shoal {} with \
                 another result",
                self.makers[first.maker].version
            ));
        }
        Ok(())
    }

    /// Rewrites the varied values and the seed in their canonical spelling, and returns them as a
    /// label. Returns `None` if the fields do not identify a finished run.
    ///
    /// Another program may have saved `0` as `0.0`, and that run must not be done twice.
    fn respell_label(&self, fields: &mut [String]) -> Option<String> {
        for (key, value) in self.plan.keys().zip(&mut *fields) {
            *value = key.respell(&key.name, value).ok()?;
        }
        let keys = self.plan.keys().count();
        let [seed, checksum, ..] = &mut fields[keys..] else { return None };
        *seed = seed.parse::<u64>().ok()?.to_string();
        is_hash(checksum).then(|| fields[..=keys].join(","))
    }

    /// Returns the index of a version among the table's makers, and adds it if it is new. A version
    /// gives a sweep only one `setup`, so a row with a second one belongs to another sweep.
    fn find_or_add_maker(&mut self, version: &str, setup: &str) -> Result<usize, String> {
        match self.makers.iter().position(|maker| maker.version == version) {
            Some(known) if self.makers[known].setup == setup => Ok(known),
            Some(_) => Err(OTHER_SWEEP.into()),
            None => {
                self.makers.push(Maker { version: version.into(), setup: setup.into() });
                Ok(self.makers.len() - 1)
            }
        }
    }
}

fn not_a_row(line: usize) -> String {
    format!("line {line} is not a row of this sweep")
}

/// Whether any version of Shoal could have written this name of a column. `mean_speed` and
/// `cells.wet sand` pass, and `Mean speed` does not.
fn may_be_column_name(name: &str) -> bool {
    let start = name.split('.').next().unwrap_or_default();
    !start.is_empty() && start.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
}

/// Whether this has the form of `0.2.0` or `1.0.0-rc.1`.
fn may_be_version(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
}
