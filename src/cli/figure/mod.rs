//! `--plot` and `--measure`: the figure of a sweep, or of one run.

mod of_run;
mod of_sweep;

use std::path::Path;

use super::CommandError;
use super::args::PlotArgs;
use super::outputs::write_file;
use crate::lab::Averages;
use crate::lab::chart::{Chart, ChartFormat};
use crate::scene::{Scene, nearest};
use crate::text::abridged;
pub(super) use of_run::RunFigure;
pub(super) use of_sweep::SweepFigure;

const MAX_MEASURES: usize = 6;

/// The figure that `--plot` asks for, after its file name and its measures have been checked.
struct Figure<'a> {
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
        let format = ChartFormat::of(path).ok_or_else(|| {
            CommandError::Usage(format!(
                "--plot {}: the name must end in .svg or .png",
                path.display()
            ))
        })?;
        let wanted =
            args.measure.as_deref().unwrap_or(if has_fish { "polarisation" } else { "sand_x" });
        let measures: Vec<_> = wanted.split(',').map(|name| name.trim().to_lowercase()).collect();
        if measures.len() > MAX_MEASURES {
            return Err(CommandError::Usage(format!(
                "--measure takes at most {MAX_MEASURES} names"
            )));
        }
        if let Some(unknown) = measures.iter().find(|name| !known.contains(name)) {
            let advice = if unknown == "accuracy" {
                "for leaders, plot `direction_cosine`".into()
            } else if Averages::gives(unknown) {
                "only a sweep with --average-from has it".into()
            } else {
                format!("the nearest is `{}`", nearest(unknown, known.iter().map(String::as_str)))
            };
            return Err(CommandError::Usage(format!(
                "--measure {}: there is no such measure; {advice}",
                abridged(unknown).escape_debug(),
            )));
        }
        Ok(Some(Self { path, format, measures }))
    }

    fn draw(&self, chart_of: impl FnMut(&String) -> Chart) -> Result<(), CommandError> {
        let charts: Vec<_> = self.measures.iter().map(chart_of).collect();
        write_file(self.path, |out| Chart::write(&charts, self.format, out))
    }
}

/// What a title calls a scene, or the one species of it that was measured.
fn subject(scene: &Scene, species: Option<&str>) -> String {
    let scene = Path::new(&scene.name).file_stem().unwrap_or_default().display();
    species.map_or_else(|| scene.to_string(), |species| format!("{species} in {scene}"))
}
