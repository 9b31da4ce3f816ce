//! How the tables of release 0.1 differ from later ones.
//!
//! They have no column `version`. They hold 0 for a measure that is undefined, and their means over
//! ticks count those zeros in, which dilutes the mean of a run that had no fish for a while.

use super::{Row, SweepTable};
use crate::lab::Columns;

/// The version that is assumed for a row that names none.
pub(super) const VERSION: &str = "0.1.0";

/// The present name of a column in such a table.
pub(super) fn present_name(name: &str) -> &str {
    if name == "accuracy" { "direction_cosine" } else { name }
}

/// Empties each field of a row whose 0 only stands for "undefined".
pub(super) fn clear_undefined(columns: &[String], fields: &mut [String]) {
    let number =
        |name: &str| fields[columns.iter().position(|column| column == name)?].parse::<f64>().ok();
    let is_undefined = |measure: &str| {
        let Some((count, least)) = Columns::needs(measure) else { return false };
        let is_steady = number(&format!("sd.{count}")).is_none_or(|spread| spread == 0.0);
        let always_had_too_few = is_steady && number(count).is_some_and(|count| count < least);
        // These two can be undefined with any number of fish. When they are defined they are not
        // exactly 0, so a 0 always means "undefined".
        let is_ratio = ["binder_cumulant", "direction_cosine"].contains(&measure);
        number(measure) == Some(0.0) && (always_had_too_few || is_ratio)
    };
    let undefined: Vec<_> = (0..columns.len()).filter(|&nth| is_undefined(&columns[nth])).collect();
    for column in undefined {
        fields[column].clear();
    }
}

impl SweepTable<'_> {
    fn is_of_release_0_1(&self, row: &Row) -> bool {
        self.makers[row.maker].version == VERSION
    }

    /// Whether a row's mean of a measure certainly counts undefined ticks as 0.
    pub(super) fn is_diluted(&self, row: &Row, measure: &str) -> bool {
        let has_too_few = |(count, least): (&str, f64)| {
            row.number(self.column(count)).is_some_and(|mean| mean < least)
        };
        self.is_of_release_0_1(row) && Columns::needs(measure).is_some_and(has_too_few)
    }

    /// Whether any of a row's means might count undefined ticks as 0.
    ///
    /// None of n values lies further from their mean than √(n − 1) standard deviations (Samuelson's
    /// inequality), so a count's mean and spread give the least that it can have been.
    pub(super) fn may_be_diluted(&self, row: &Row) -> bool {
        let Some(first_tick) = self.plan.protocol.average_from else { return false };
        let furthest = (self.plan.last_tick().saturating_sub(first_tick) as f64).sqrt();
        let may_have_had_too_few = |(count, least): (&str, f64)| {
            let mean = row.number(self.column(count));
            let spread = row.number(self.column(&format!("sd.{count}")));
            mean.zip(spread)
                .is_some_and(|(mean, spread)| spread > 0.0 && mean - furthest * spread < least)
        };
        let mut needs = self.columns.iter().filter_map(|measure| Columns::needs(measure));
        self.is_of_release_0_1(row) && needs.any(may_have_had_too_few)
    }
}
