//! How many groups there are of each size.

use std::collections::BTreeMap;

use super::Distribution;
use crate::algorithms::Workers;
use crate::lab::Sample;
use crate::lab::chart::{Chart, Marks};

/// For each size, the number of groups that have had it, summed over the ticks.
#[derive(Default)]
pub(crate) struct GroupSizes(BTreeMap<u32, u64>);

impl GroupSizes {
    /// Each size with its count, and with the share of all groups that this is.
    fn rows(&self) -> impl Iterator<Item = (u32, u64, f64)> {
        let total: u64 = self.0.values().sum();
        self.0.iter().map(move |(&size, &groups)| (size, groups, groups as f64 / total as f64))
    }
}

impl Distribution for GroupSizes {
    fn add(&mut self, sample: &Sample, _workers: Workers) {
        let sizes = sample.proximity().group_sizes();
        for size in sizes.into_iter().filter(|&size| size > 0) {
            *self.0.entry(size).or_default() += 1;
        }
    }

    fn to_csv(&self) -> String {
        let rows = self.rows().map(|(size, groups, share)| format!("{size},{groups},{share}\n"));
        format!("size,groups,share\n{}", rows.collect::<String>())
    }

    /// Both axes are logarithmic, since sizes span decades and a power law is then a straight line.
    fn chart(&self) -> Chart {
        let points = self.rows().map(|(size, _, share)| (size.into(), share));
        let mut chart = Chart::of_curve("fish in a group", "share of groups", points);
        chart.marks = Marks::Dots;
        chart.style.log_x = true;
        chart.style.log_y = true;
        chart
    }
}
