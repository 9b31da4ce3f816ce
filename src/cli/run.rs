//! `shoal run`: steps a scene without a window.

use std::time::{Duration, Instant};

use super::args::RunArgs;
use super::field::FieldTables;
use super::figure::{RunFigure, subject};
use super::gif_recorder::GifRecorder;
use super::sampler::Sampler;
use super::sound_recorder::SoundRecorder;
use super::{CommandError, outputs, print_json, progress_bar, remark};
use crate::lab::Protocol;
use crate::lab::summary::Summary;
use crate::{flock, lab};

pub(super) fn run(args: &RunArgs) -> Result<(), CommandError> {
    let options = &args.options;
    let scene = options.open(&args.scene)?;
    let mut field = FieldTables::new(&args.field);
    let others =
        [&args.gif, &args.sound, &args.metrics, &args.trajectory, &args.events, &args.plot.plot];
    let others = others.into_iter().filter_map(Option::as_deref).chain(field.paths());
    args.outputs.check(&args.scene, &scene, others)?;
    let until = args.ending.until.clone();
    let protocol = Protocol { ticks: args.ticks, until, ..args.measuring.protocol(&args.plot) };
    let mut observer = protocol.observer(&scene, scene.first_tick())?;
    let chosen = protocol.tick_columns(&scene)?;
    let mut figure = RunFigure::new(args, &protocol, &scene)?;
    warn(protocol.warning(&scene));
    let mut simulation = options.start(&scene);
    if args.events.is_some() {
        simulation = simulation.with_events();
    }
    warn(lab::warnings_at_start(&scene, &mut simulation.world));
    let mut sound = match &args.sound {
        Some(path) => Some((path, SoundRecorder::start(path, args.ticks, &mut simulation.world)?)),
        None => None,
    };
    let mut sampler = Sampler::start(args, &scene, protocol.columns_of(&scene), chosen)?;
    let pace = scene.settings.world.ticks_per_second;
    let mut gif = args
        .gif
        .as_deref()
        .map(|path| (path, GifRecorder::new(args.ticks, pace, args.outputs.lit)));
    let bar = progress_bar(args.ticks, "{wide_bar} {human_pos}/{human_len} ticks, {eta} left");
    let mut spent = Duration::ZERO;
    let mut done = 0;
    let last_tick = loop {
        let world = &simulation.world;
        if let Some((_, recorder)) = &mut gif {
            recorder.record(done, world);
        }
        let tick = observer.observe(world);
        let is_last = done == args.ticks || observer.has_ended();
        if let Some(figure) = &mut figure {
            figure.sample(world, &observer, is_last);
        }
        sampler.sample(world, &observer, done == 0 || is_last)?;
        let counts = match protocol.average_from {
            Some(_) => observer.is_averaging(tick) && (is_last || tick.is_multiple_of(args.every)),
            None => is_last,
        };
        if counts && !field.is_empty() {
            field.add(&observer.sample(world), options.workers());
        }
        if is_last {
            break tick;
        }
        let start = Instant::now();
        simulation.tick();
        spent += start.elapsed();
        if let Some((_, recorder)) = &mut sound {
            recorder.record(&mut simulation.world);
        }
        done += 1;
        bar.inc(1);
    };
    bar.finish_and_clear();
    warn(lab::take_warning(&mut simulation.world));
    if protocol.average_from.is_some_and(|from| from > last_tick) {
        warn([format!("the run ended at tick {last_tick}, before the average had started")]);
    }
    // The flock's working memory is freed first, so that writing the outputs does not raise the
    // peak of memory.
    flock::free_scratch(&mut simulation.world);

    let recorded = gif
        .map_or(Ok(()), |(path, recorder)| outputs::write_file(path, |out| recorder.finish(out)));
    let heard = sound
        .map_or(Ok(()), |(path, recorder)| outputs::write_file(path, |out| recorder.finish(out)));
    let drawn = figure.map_or(Ok(()), |figure| figure.draw(&scene, last_tick));
    let when = match protocol.average_from {
        Some(from) => format!("over ticks {} to {last_tick}", from.max(scene.first_tick())),
        None => format!("at tick {last_tick}"),
    };
    let tabled = field.write(&format!("{} {when}", subject(&scene, &protocol)), &args.plot);
    let written =
        args.outputs.write(&mut simulation.world).and(recorded).and(heard).and(drawn).and(tabled);
    let ms_per_tick = spent.as_nanos() as f64 / done.max(1) as f64 / 1e6;
    print_json(&Summary::of(simulation, &observer, ms_per_tick)).and(written)
}

/// Prints each of some warnings on stderr.
pub(super) fn warn(warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        remark(&format!("warning: {warning}"));
    }
}
