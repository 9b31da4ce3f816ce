//! `--correlation`, `--group-sizes` and `--neighbours`: the measures that are whole tables.

use std::path::{Path, PathBuf};

use super::CommandError;
use super::args::PlotArgs;
use super::outputs::write_file;
use crate::algorithms::Workers;
use crate::lab::Sample;
use crate::lab::chart::{Chart, ChartFormat};
use crate::lab::field::{Correlation, Distribution, GroupSizes, NeighbourMap};

#[derive(Debug, clap::Args)]
pub(super) struct FieldArgs {
    /// Write the correlation of velocity fluctuations over distance; a name in .svg or .png draws it
    #[arg(long, value_name = "FILE.csv", group = "figures")]
    correlation: Option<PathBuf>,
    /// Write how many groups have each size; a name in .svg or .png draws it
    #[arg(long, value_name = "FILE.csv", group = "figures")]
    group_sizes: Option<PathBuf>,
    /// Write the map of where neighbours sit round a fish; a name in .svg or .png draws it
    #[arg(long, value_name = "FILE.csv", group = "figures")]
    neighbours: Option<PathBuf>,
}

/// The tables that are asked for, each with its file.
pub(super) struct FieldTables<'a>(Vec<(&'a Path, Box<dyn Distribution>)>);

impl<'a> FieldTables<'a> {
    pub(super) fn new(args: &'a FieldArgs) -> Self {
        let all: [(_, Box<dyn Distribution>); 3] = [
            (&args.correlation, Box::new(Correlation::default())),
            (&args.group_sizes, Box::new(GroupSizes::default())),
            (&args.neighbours, Box::new(NeighbourMap::default())),
        ];
        Self(all.into_iter().filter_map(|(path, table)| Some((path.as_deref()?, table))).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn paths(&self) -> Vec<&'a Path> {
        self.0.iter().map(|(path, _)| *path).collect()
    }

    pub(super) fn add(&mut self, sample: &Sample, workers: Workers) {
        self.0.iter_mut().for_each(|(_, table)| table.add(sample, workers));
    }

    /// Writes every file that it can, and reports the first that it cannot. The flags that shape a
    /// figure are for these only if there is no `--plot`.
    pub(super) fn write(&self, title: &str, flags: &PlotArgs) -> Result<(), CommandError> {
        let written = self.0.iter().map(|(path, table)| {
            write_file(path, |out| match ChartFormat::of(path) {
                Some(format) => {
                    let mut chart = Chart { title: title.into(), ..table.chart() };
                    if flags.plot.is_none() {
                        flags.shape(0, &mut chart);
                    }
                    Chart::write(&[chart], format, out)
                }
                None => out.write_all(table.to_csv().as_bytes()),
            })
        });
        written.fold(Ok(()), Result::and)
    }
}
