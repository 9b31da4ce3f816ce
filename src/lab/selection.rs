//! The columns that a table holds, of all that it could.

use super::metrics::csv_fields;
use super::requested::Requested;
use super::{Averages, REACHED_AT};
use crate::scene::nearest;
use crate::text::abridged;

#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub names: Vec<String>,
    /// For each of them, its index among all the columns.
    indices: Vec<usize>,
}

impl Selection {
    /// Chooses the first column, which is the tick, and then those that are `asked` for, in their
    /// order. A name that ends in `*` stands for all that start so, and no name at all for every one.
    pub(crate) fn of(all: &[String], asked: &[String]) -> Result<Self, String> {
        match asked.iter().find(|name| matches(all, name).next().is_none()) {
            Some(name) => Err(Self::unknown(name, all)),
            None => Ok(Self::of_known(all, asked)),
        }
    }

    /// As [`Self::of`], but it passes over the names that are no columns.
    pub(super) fn of_known(all: &[String], asked: &[String]) -> Self {
        let mut indices = if asked.is_empty() { (0..all.len()).collect() } else { vec![0] };
        for index in asked.iter().flat_map(|name| matches(all, name)) {
            if !indices.contains(&index) {
                indices.push(index);
            }
        }
        Self { names: indices.iter().map(|&index| all[index].clone()).collect(), indices }
    }

    /// Says that a name is none of the `known` measures, and what may have been meant.
    pub(crate) fn unknown(name: &str, known: &[String]) -> String {
        let advice = match name {
            "accuracy" => "for leaders, take `direction_cosine`".into(),
            REACHED_AT => "only a sweep with --until has it".into(),
            _ if Averages::gives(name) => "only a sweep with --average-from has it".into(),
            _ => {
                let known = known.iter().map(String::as_str);
                let on_request = Requested::ALL.names().map(|name| -> &str { name });
                format!("the nearest is `{}`", nearest(name, known.chain(on_request)))
            }
        };
        format!("{}: there is no such measure; {advice}", abridged(name).escape_debug())
    }

    /// The names as a line of CSV.
    pub(crate) fn header(&self) -> String {
        self.names.join(",") + "\n"
    }

    /// The chosen ones of a value for every column.
    pub(crate) fn values(&self, all: impl Iterator<Item = f64>) -> Vec<f64> {
        let all: Vec<_> = all.collect();
        self.indices.iter().map(|&index| all[index]).collect()
    }

    /// The same as fields of CSV.
    pub(crate) fn fields(&self, all: impl Iterator<Item = f64>) -> String {
        csv_fields(self.values(all).into_iter())
    }
}

fn matches<'a>(all: &'a [String], asked: &str) -> impl Iterator<Item = usize> + use<'a> {
    let asked = asked.trim().to_lowercase();
    let is_meant = move |name: &str| match asked.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == asked,
    };
    (0..all.len()).filter(move |&index| is_meant(&all[index]))
}
