//! Keeps a table from mixing results of different simulation rules. Some rows of each other version
//! are run again, and compared with what is stored.

use super::{Row, SweepTable};
use crate::lab::Columns;
use crate::text::abridged;

/// Two numbers agree if they differ by no more than this share. A program that has saved the table
/// again may have rounded their last digits, and the checksum is compared exactly.
const TOLERANCE: f64 = 1e-9;

impl SweepTable<'_> {
    /// The version that made every row, if there are rows and one version made them all.
    pub(crate) fn only_version(&self) -> Option<&str> {
        let maker = self.rows.values().next()?.maker;
        let is_alone = self.rows.values().all(|row| row.maker == maker);
        is_alone.then(|| self.makers[maker].version.as_str())
    }

    /// The labels of the runs that must come out as they are stored, in the order of the file.
    ///
    /// These are the first and the last row of each other version. If the table is to hold rows of
    /// two versions, they also include each row whose means may count undefined ticks as 0.
    pub(crate) fn rows_to_check(&self, will_gain_rows: bool) -> Vec<String> {
        let will_mix = will_gain_rows || self.only_version().is_none();
        let mut others: Vec<_> = self.rows.iter().filter(|(_, row)| row.maker != 0).collect();
        others.sort_by_key(|(_, row)| (row.maker, row.order));
        let mut labels = Vec::new();
        for of_one_version in others.chunk_by(|(_, a), (_, b)| a.maker == b.maker) {
            for (nth, &(label, row)) in of_one_version.iter().enumerate() {
                let is_an_end = nth == 0 || nth + 1 == of_one_version.len();
                if is_an_end || (will_mix && self.may_be_diluted(row)) {
                    labels.push(label.clone());
                }
            }
        }
        labels
    }

    /// Compares a stored row with the fields that its run gives now. The error says how they
    /// differ.
    pub(crate) fn check(&self, label: &str, results: &str) -> Result<(), String> {
        let Some(Row { maker, fields: stored, .. }) = self.rows.get(label) else { return Ok(()) };
        let again = format!("{label},{results}");
        let Some([column, then, now]) = self.first_difference(stored, &again) else {
            return Ok(());
        };
        let now = if now.is_empty() { "none" } else { now };
        let names = self.columns.iter().zip(label.split(','));
        let run: Vec<_> = names.map(|(name, value)| format!("{name}={value}")).collect();
        Err(format!(
            "its rows come from another version, Shoal {}, and do not come out the same when run \
             again: the run with {} had the {column} {}, and now has {now}. Either the rules have \
             changed since, or the scene or its settings have",
            self.makers[*maker].version,
            run.join(", "),
            abridged(then).escape_debug(),
        ))
    }

    /// The first column in which two rows disagree, and their fields in it. A row is empty in
    /// the columns that its version lacked, and those are not compared.
    pub(super) fn first_difference<'a>(
        &'a self,
        one: &'a str,
        other: &'a str,
    ) -> Option<[&'a str; 3]> {
        let fields = self.columns.iter().zip(one.split(',').zip(other.split(',')));
        let mut fields = fields.map(|(name, (one, other))| [name.as_str(), one, other]);
        fields.find(|&[name, one, other]| {
            // A checksum may happen to read as a number.
            let are_close = name != "checksum" && are_close(one, other);
            let is_lacking = one.is_empty() || (other.is_empty() && Columns::needs(name).is_none());
            !(one == other || are_close || is_lacking)
        })
    }
}

fn are_close(one: &str, other: &str) -> bool {
    let numbers = one.parse::<f64>().ok().zip(other.parse::<f64>().ok());
    numbers.is_some_and(|(one, other)| (one - other).abs() <= TOLERANCE * other.abs())
}
