//! Draws the measures of real fish over their frames, alone or beside those of a scene.

use super::over_time::{self, Recorder};
use super::{Figure, subject};
use crate::cli::args::{Options, PlotArgs};
use crate::cli::{CommandError, progress_bar};
use crate::lab::chart::{AxisScale, Chart};
use crate::lab::tracks::Tracks;
use crate::lab::{Columns, Measures, Observer, Protocol, Selection};
use crate::scene::Scene;

/// The most ticks that a scene is run for, beside tracks whose frames span as many.
const MAX_TICKS: u64 = 1_000_000;

pub(in crate::cli) struct TracksFigure<'a> {
    figure: Figure<'a>,
    protocol: &'a Protocol,
    tracks: &'a Tracks,
    real: Series,
    beside: Option<(&'a Scene, Observer, Series)>,
}

/// The plotted measures of the tracks or of the scene.
struct Series {
    columns: Columns,
    plotted: Selection,
    rows: Recorder,
}

impl Series {
    fn new(columns: Columns, measures: &[String]) -> Result<Self, CommandError> {
        let plotted = Selection::of(&columns.names(), measures)
            .map_err(|cause| CommandError::Usage(format!("--measure {cause}")))?;
        Ok(Self { columns, plotted, rows: Recorder::default() })
    }

    fn offer<'m>(&mut self, frame: u64, is_last: bool, measures: impl FnOnce() -> &'m Measures) {
        self.rows.offer(frame, is_last, || self.plotted.values(self.columns.values(measures())));
    }

    fn line(&self, measure: &str) -> over_time::Line {
        self.rows.column(self.plotted.names.iter().position(|name| name == measure).unwrap_or(0))
    }
}

impl<'a> TracksFigure<'a> {
    /// Checks `--plot` against the tracks and the scene. Returns `None` if no figure is asked for.
    pub(in crate::cli) fn new(
        args: &'a PlotArgs,
        protocol: &'a Protocol,
        tracks: &'a Tracks,
        beside: Option<&'a Scene>,
    ) -> Result<Option<Self>, CommandError> {
        let known = protocol.tick_columns(tracks.scene())?.names;
        let Some(figure) = Figure::new(args, &known, true)? else { return Ok(None) };
        figure.check_single_run()?;
        let [first, last] = tracks.span();
        if beside.is_some() && last - first > MAX_TICKS {
            return Err(CommandError::Usage(format!(
                "--beside runs at most {MAX_TICKS} ticks, but the frames go from {first} to {last}"
            )));
        }
        let series_of = |scene| Series::new(protocol.columns_of(scene), &figure.measures);
        let prepare = |scene| -> Result<_, CommandError> {
            let unaveraged = Protocol { average_from: None, ..protocol.clone() };
            Ok((scene, unaveraged.observer(scene, 0)?, series_of(scene)?))
        };
        let beside = beside.map(prepare).transpose()?;
        Ok(Some(Self { real: series_of(tracks.scene())?, beside, figure, protocol, tracks }))
    }

    pub(in crate::cli) fn add_frame(&mut self, measures: &Measures) {
        self.real.offer(measures.tick, measures.tick == self.tracks.span()[1], || measures);
    }

    /// Runs the scene, if there is one, and draws the figure.
    pub(in crate::cli) fn draw(mut self, options: &Options) -> Result<(), CommandError> {
        let [first, last] = self.tracks.span();
        let mut title = subject(self.tracks.scene(), self.protocol);
        if let Some((scene, observer, series)) = &mut self.beside {
            title += &format!(" beside {}", subject(scene, self.protocol));
            let mut simulation = options.start(scene);
            let bar = progress_bar(last - first, "{wide_bar} {human_pos}/{human_len} ticks");
            for frame in first..=last {
                observer.observe(&simulation.world);
                series.offer(frame, frame == last, || observer.measures(&simulation.world));
                simulation.tick();
                bar.inc(1);
            }
        }
        self.figure.draw(self.tracks.scene(), |measure| {
            let simulated = self.beside.iter().map(|(.., series)| series);
            let lines: Vec<_> =
                [&self.real].into_iter().chain(simulated).map(|it| it.line(measure)).collect();
            let labels = vec!["real".into(), "simulated".into()];
            let legend = self.beside.as_ref().map(|_| AxisScale::of_names("", labels));
            Chart { title: title.clone(), ..over_time::chart("frame", measure, legend, &lines) }
        })
    }
}
