//! `shoal run`: steps a scene without a window.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use super::args::RunArgs;
use super::figure::RunFigure;
use super::gif_recorder::GifRecorder;
use super::sampler::Sampler;
use super::{CommandError, outputs, print, progress_bar, remark};
use crate::lab::summary::Summary;
use crate::{flock, lab};

pub(super) fn run(args: &RunArgs) -> Result<(), CommandError> {
    let options = &args.options;
    let scene = options.open(&args.scene)?;
    let others = [&args.gif, &args.metrics, &args.trajectory, &args.plot.plot];
    args.outputs.check(&args.scene, &scene, others.into_iter().filter_map(Option::as_deref))?;
    let protocol = args.measuring.protocol(args.ticks);
    let mut observer = protocol.observer(&scene, scene.first_tick())?;
    let mut figure = RunFigure::new(args, &scene)?;
    warn(protocol.warning(&scene));
    let mut simulation = options.start(&scene);
    warn(lab::warnings_at_start(&scene, &mut simulation.world));
    let mut sampler = Sampler::start(args, &scene)?;
    let pace = scene.settings.world.ticks_per_second;
    let mut gif = args
        .gif
        .as_deref()
        .map(|path| (path, GifRecorder::new(args.ticks, pace, args.outputs.lit)));
    let bar = progress_bar(args.ticks, "{wide_bar} {human_pos}/{human_len} ticks, {eta} left");
    let mut spent = Duration::ZERO;
    for tick in 0..=args.ticks {
        if tick > 0 {
            let start = Instant::now();
            simulation.tick();
            spent += start.elapsed();
            bar.inc(1);
        }
        if let Some((_, recorder)) = &mut gif {
            recorder.record(tick, &simulation.world);
        }
        let world = &simulation.world;
        let averaged = observer.observe(world);
        // Measuring costs as much as several ticks, so it is done only if needed, and at most once
        // in a tick.
        let measures = LazyCell::new(|| averaged.unwrap_or_else(|| observer.measures(world)));
        if let Some(figure) = &mut figure {
            figure.sample(world, &measures);
        }
        sampler.sample(world, &measures, tick == 0 || tick == args.ticks)?;
    }
    bar.finish_and_clear();
    warn(lab::take_warning(&mut simulation.world));
    // The flock's working memory is freed first, so that writing the outputs does not raise the
    // peak of memory.
    flock::free_scratch(&mut simulation.world);

    let recorded = gif
        .map_or(Ok(()), |(path, recorder)| outputs::write_file(path, |out| recorder.finish(out)));
    let drawn = figure.map_or(Ok(()), |figure| figure.draw());
    let written = args.outputs.write(&mut simulation.world).and(recorded).and(drawn);
    let summary = Summary::of(
        simulation,
        &observer,
        spent.as_nanos() as f64 / args.ticks.max(1) as f64 / 1e6,
    );
    let json =
        serde_json::to_string(&summary).map_err(|error| CommandError::System(error.to_string()))?;
    print(&(json + "\n")).and(written)
}

/// Prints each of some warnings on stderr.
pub(super) fn warn(warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        remark(&format!("warning: {warning}"));
    }
}
