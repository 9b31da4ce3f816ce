//! `--plot` and its flags: the figure of a sweep, of one run, of tracks or of a fit.

mod of_fit;
mod of_run;
mod of_sweep;
mod of_tracks;
mod over_time;

use std::path::Path;

use super::CommandError;
use super::args::PlotArgs;
use super::outputs::write_file;
use crate::lab::chart::{Band, Chart, ChartFormat};
use crate::lab::{Columns, Protocol, REACHED_AT, Selection};
use crate::scene::Scene;
pub(super) use of_fit::FitFigure;
pub(super) use of_run::RunFigure;
pub(super) use of_sweep::SweepFigure;
pub(super) use of_tracks::TracksFigure;

const MAX_MEASURES: usize = 6;

/// The figure that `--plot` asks for, after its file name and its measures have been checked.
struct Figure<'a> {
    args: &'a PlotArgs,
    path: &'a Path,
    format: ChartFormat,
    /// The names of the columns to plot. Each gets a chart of its own.
    measures: Vec<String>,
}

impl<'a> Figure<'a> {
    /// Checks the flags against `known`, the names of the columns that the command will have.
    /// Returns `None` if no figure is asked for.
    fn new(
        args: &'a PlotArgs,
        known: &[String],
        has_fish: bool,
    ) -> Result<Option<Self>, CommandError> {
        let Some(path) = args.plot.as_deref() else { return Ok(None) };
        let format = format_of(path)?;
        let mut measures = Vec::new();
        for asked in &args.measure {
            let chosen = Selection::of(known, std::slice::from_ref(asked))
                .map_err(|cause| CommandError::Usage(format!("--measure {cause}")))?;
            // A selection always starts with the tick, which is plotted only if it is asked for.
            measures.extend(chosen.names.into_iter().skip(usize::from(asked != "tick")));
        }
        if measures.is_empty() {
            measures = usual_measures(known, has_fish);
        }
        let refusal = if measures.len() > MAX_MEASURES {
            format!("--measure takes at most {MAX_MEASURES} names")
        } else if args.y_label.len() > measures.len() {
            format!("there are more --y-label than the {} plotted measures", measures.len())
        } else {
            return Ok(Some(Self { args, path, format, measures }));
        };
        Err(CommandError::Usage(refusal))
    }

    /// Refuses a band that shows the error of a mean, where there are no independent runs.
    fn check_single_run(&self) -> Result<(), CommandError> {
        if matches!(self.args.band, Some(Band::Se | Band::Ci)) {
            return Err(CommandError::Usage(
                "--band se and ci need independent runs, which a sweep with --repeats has".into(),
            ));
        }
        Ok(())
    }

    /// Draws a chart for each measure, as the flags would have it. `scene` has the probes.
    fn draw(
        &self,
        scene: &Scene,
        mut chart_of: impl FnMut(&str) -> Chart,
    ) -> Result<(), CommandError> {
        let mut charts = Vec::new();
        for (nth, measure) in self.measures.iter().enumerate() {
            let mut chart = chart_of(measure);
            chart.range = Columns::range(measure, scene);
            self.args.shape(nth, &mut chart);
            charts.push(chart);
        }
        write_file(self.path, |out| Chart::write(&charts, self.format, out))
    }
}

fn format_of(path: &Path) -> Result<ChartFormat, CommandError> {
    ChartFormat::of(path).ok_or_else(|| {
        CommandError::Usage(format!("--plot {}: the name must end in .svg or .png", path.display()))
    })
}

/// What is plotted unless `--measure` says so: the first of these that a table has.
fn usual_measures(known: &[String], has_fish: bool) -> Vec<String> {
    let general = if has_fish { "polarisation" } else { "sand_x" };
    let choices: [&dyn Fn(&str) -> bool; 5] = [
        &|name| name == REACHED_AT,
        &|name| name.starts_with("probe."),
        &|name| name == general,
        &|name| name != "tick",
        &|_| true,
    ];
    let chosen = |is_chosen: &dyn Fn(&str) -> bool| -> Vec<_> {
        known.iter().filter(|name| is_chosen(name)).take(MAX_MEASURES).cloned().collect()
    };
    choices.into_iter().map(chosen).find(|names| !names.is_empty()).unwrap_or_default()
}

/// What a title calls a scene, or the one species of it that was measured.
pub(super) fn subject(scene: &Scene, protocol: &Protocol) -> String {
    let scene = Path::new(&scene.name).file_stem().unwrap_or_default().display();
    protocol
        .species
        .as_ref()
        .map_or_else(|| scene.to_string(), |species| format!("{species} in {scene}"))
}
