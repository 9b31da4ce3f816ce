//! The flags of `sweep`, and those for measuring and plotting that `run` and `measure` share with it.

use std::path::PathBuf;

use super::args::{Options, counting_number, whole_number};
use super::run::warn;
use crate::lab::Protocol;
use crate::lab::chart::{Band, Chart};
use crate::lab::sweep::Shard;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("sampled").multiple(true).args(["metrics", "over_time"]))]
pub(super) struct SweepArgs {
    /// A built-in scene's name, a .toml scene or a .shoal save
    pub scene: PathBuf,
    /// A key and its values: flock.noise=0:90:10 is ten from 0 to 90, and
    /// sand.scan=random,alternating is a list; may be repeated. Keys joined by + move together
    #[arg(long, value_name = "KEY=FROM:TO:STEPS|KEY=A,B,C")]
    pub vary: Vec<String>,
    /// Runs of each combination, with seeds that count up from the scene's
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true, value_parser = counting_number)]
    pub repeats: u64,
    /// How many ticks each run lasts
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    pub ticks: u64,
    /// The table of runs. Runs that it already holds are not done again
    #[arg(long, value_name = "FILE.csv")]
    pub out: PathBuf,
    /// Keep each run's time course: the measures of each sampled tick
    #[arg(long, value_name = "FILE.csv")]
    pub metrics: Option<PathBuf>,
    /// Sample every Nth tick, besides the first and the last
    #[arg(long, value_name = "N", default_value = "10", requires = "sampled", allow_negative_numbers = true, value_parser = counting_number)]
    pub every: u64,
    #[command(flatten)]
    pub ending: EndingArgs,
    #[command(flatten)]
    pub measuring: MeasuringArgs,
    #[command(flatten)]
    pub plot: PlotArgs,
    /// Plot two keys as a line for each value of the second, and not as a heat map
    #[arg(long, requires = "plot", conflicts_with = "over_time")]
    pub lines: bool,
    /// Do only the Kth of N equal parts, counted from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    pub shard: Shard,
    #[command(flatten)]
    pub options: Options,
}

/// What ends a run of `run` or `sweep` early.
#[derive(Debug, clap::Args)]
pub(super) struct EndingArgs {
    /// End a run at the first tick at which this holds, such as 'probe.beyond>=100' or 'fish<10'
    #[arg(long, value_name = "CONDITION")]
    pub until: Option<String>,
}

/// How `run`, `sweep` and `measure` measure.
#[derive(Debug, clap::Args)]
pub(super) struct MeasuringArgs {
    /// Average each measure over the ticks or frames from this one on
    #[arg(long, value_name = "TICK", allow_negative_numbers = true, value_parser = whole_number)]
    pub average_from: Option<u64>,
    /// Measure the fish of this species only
    #[arg(long, value_name = "NAME")]
    pub species: Option<String>,
    /// The measures that a table holds, such as polarisation,probe.*,correlation_length [default: all
    /// but correlation_length, neighbour_alignment and spread]
    #[arg(id = "table_columns", long = "columns", value_name = "NAME,NAME", value_delimiter = ',', value_parser = name)]
    pub columns: Vec<String>,
}

impl MeasuringArgs {
    /// The protocol of a run of no ticks.
    pub(super) fn protocol(&self, plot: &PlotArgs) -> Protocol {
        Protocol {
            average_from: self.average_from,
            species: self.species.clone(),
            columns: self.columns.clone(),
            plotted: plot.measure.clone(),
            ..Protocol::default()
        }
    }
}

#[derive(Debug, Default, clap::Args)]
#[command(group = clap::ArgGroup::new("figures").multiple(true))]
pub(super) struct PlotArgs {
    /// Draw a figure, as SVG or PNG: a sweep over its varied keys, a run over its ramp or its ticks,
    /// tracks over their frames
    #[arg(long, value_name = "FILE.svg", group = "figures")]
    pub plot: Option<PathBuf>,
    /// The columns to plot, with commas between [default: the probes, or else polarisation, or sand_x
    /// without fish]
    #[arg(long, value_name = "NAME", requires = "plot", value_delimiter = ',', value_parser = name)]
    pub measure: Vec<String>,
    /// Plot over the ticks, and not over a key. A sweep has a line for each combination, which is the
    /// mean of its seeds
    #[arg(long, requires = "plot")]
    pub over_time: bool,
    /// What the shade round a mean shows [default: sd]
    #[arg(long, value_enum, requires = "plot", ignore_case = true)]
    pub band: Option<Band>,
    /// Make the horizontal axis logarithmic
    #[arg(long, requires = "figures")]
    pub log_x: bool,
    /// Make the vertical axis logarithmic
    #[arg(long, requires = "figures")]
    pub log_y: bool,
    /// The figure's title; '' leaves it and the line under it out
    #[arg(long, value_name = "TEXT", requires = "figures", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// The label of the horizontal axis
    #[arg(long, value_name = "TEXT", requires = "figures", allow_hyphen_values = true)]
    pub x_label: Option<String>,
    /// The label of a measure's scale; give one for each measure, in their order
    #[arg(long, value_name = "TEXT", requires = "figures", allow_hyphen_values = true)]
    pub y_label: Vec<String>,
}

impl PlotArgs {
    /// Gives the nth chart of a figure the user's words, band and axes.
    pub(super) fn shape(&self, nth: usize, chart: &mut Chart) {
        chart.style.band = self.band.unwrap_or_default();
        chart.style.log_x |= self.log_x;
        chart.style.log_y |= self.log_y;
        for (own, text) in [
            (self.title.as_ref(), &mut chart.title),
            (self.x_label.as_ref(), &mut chart.across.name),
            (self.y_label.get(nth), &mut chart.measure),
        ] {
            own.into_iter().for_each(|own| *text = own.replace(char::is_control, " "));
        }
        // A title that the user gives is the whole figure's, and stands once.
        if self.title.is_some() && nth > 0 {
            chart.title.clear();
        }
        let left_out = chart.left_out_by_axes();
        warn((left_out > 0).then(|| {
            let measure = &chart.measure;
            format!("a logarithmic axis has no place for {left_out} of the points of `{measure}`")
        }));
    }
}

/// Parses the name of a measure, in any letter case.
pub(super) fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_lowercase()).filter(|name| !name.is_empty()).ok_or("a name is missing")
}
