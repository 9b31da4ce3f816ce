//! `shoal fit`: searches for the settings under which a scene's fish have the measures of real ones.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::args::{Options, counting_number, number_within, whole_number};
use super::figure::FitFigure;
use super::outputs::{check_files, is_stdout, write_file};
use super::run::warn;
use super::sweep_args::name;
use super::tracks::TrackArgs;
use super::{CommandError, print_json, progress_bar, remark};
use crate::lab::fit::{Fit, Fitted, Range, Request};
use crate::save::SceneSource;

/// A measure counts as missed if the tracks lie this many standard deviations from the fitted runs,
/// and also differ from them by [`MISS_SHARE`].
const MISS_DEVIATIONS: f64 = 4.0;
const MISS_SHARE: f64 = 0.1;

#[derive(Debug, clap::Args)]
pub(super) struct FitArgs {
    #[command(flatten)]
    tracks: TrackArgs,
    /// The model: a built-in scene's name or a .toml scene
    #[arg(long, value_name = "SCENE")]
    scene: PathBuf,
    /// A key and the range to search, such as flock.noise=0:90; up to four
    #[arg(long, value_name = "KEY=LOW:HIGH", required = true)]
    vary: Vec<String>,
    /// The scene with the best values
    #[arg(long, value_name = "FILE.toml")]
    out: PathBuf,
    /// The figure of real beside fitted, as SVG or PNG [default: the name of --out, with .svg]
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// The measures to match [default: polarisation, rotation, nearest_neighbour,
    /// neighbour_alignment, spread and forecast_error]
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', value_parser = name)]
    measure: Vec<String>,
    /// The first frame that counts [default: a third of the way through]
    #[arg(long, value_name = "FRAME", allow_negative_numbers = true, value_parser = whole_number)]
    average_from: Option<u64>,
    /// Measure the fish of this species only
    #[arg(long, value_name = "NAME")]
    species: Option<String>,
    /// How many ticks each run lasts [default: the number of the last frame, within 500 and 2,000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = counting_number)]
    ticks: Option<u64>,
    /// How many runs the search takes, at least 50 [default: 200 for each key]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = number_within::<50, 20_000>)]
    runs: Option<u16>,
    #[command(flatten)]
    options: Options,
}

pub(super) fn fit(args: &FitArgs) -> Result<(), CommandError> {
    let options = &args.options;
    let ranges = args.vary.iter().map(|text| Range::parse(text)).collect::<Result<_, _>>()?;
    let source = SceneSource::read(&args.scene)?;
    if matches!(source, SceneSource::Save { .. }) {
        return Err(CommandError::Usage(
            "--scene takes a scene and not a save; File ▸ Export as a scene makes one".into(),
        ));
    }
    let beside_scene = (!is_stdout(&args.out)).then(|| args.out.with_extension("svg"));
    let plot = args.plot.clone().or(beside_scene);
    let figure = plot.as_deref().map(FitFigure::new).transpose()?;
    let tracks = args.tracks.read()?;
    let request = Request {
        ranges,
        overrides: options.overrides.clone(),
        seed: options.seed,
        measures: args.measure.clone(),
        species: args.species.clone(),
        average_from: args.average_from,
        ticks: args.ticks,
        runs: args.runs.map(Into::into),
    };
    let fit = Fit::new(&tracks, source, request)?;
    let inputs = args.tracks.files.iter().chain([&args.scene]).chain(&fit.plan.scene.inputs);
    check_files(inputs, [args.out.as_path()].into_iter().chain(plot.as_deref()))?;
    warn(fit.plan.warnings.clone());
    remark(&fit.account);

    let bar = progress_bar(fit.all_runs() as u64, "{wide_bar} {pos}/{len} runs, {eta} left");
    let fitted = fit.run((options.workers(), options.simd_level()), || bar.inc(1))?;
    bar.finish_and_clear();
    warn(doubts(&fit, &fitted));
    let scene = write_file(&args.out, |out| out.write_all(scene_text(&fit, &fitted).as_bytes()));
    let drawn = figure.map_or(Ok(()), |figure| figure.draw(tracks.scene(), &fit, &fitted));
    print_json(&report(&fit, &fitted)).and(scene).and(drawn)
}

fn scene_text(fit: &Fit, fitted: &Fitted) -> String {
    let lines = fit.ranges.iter().zip(&fitted.values).map(|(range, (best, [low, high]))| {
        format!("# Fitted: {} = {best}, with a 95% interval of {low} to {high}.\n", range.key())
    });
    lines.collect::<String>() + &fitted.scene.to_toml()
}

/// What a user should know before they trust the result.
fn doubts(fit: &Fit, fitted: &Fitted) -> Vec<String> {
    let mut doubts = Vec::new();
    for (range, &(best, interval)) in fit.ranges.iter().zip(&fitted.values) {
        let key = range.key();
        if range.verdict(interval) == "not" {
            doubts
                .push(format!("`{key}` is not determined: the measures hardly depend on it, or the --runs are too few"));
        } else if range.is_at_an_end(best, interval) {
            doubts
                .push(format!("`{key}` is best near an end of its range, which may be too narrow"));
        }
    }
    for ((name, &real), &[mean, deviation]) in
        fit.measures.iter().zip(&fit.targets).zip(&fitted.measures)
    {
        let allowed = (MISS_DEVIATIONS * deviation).max(MISS_SHARE * real.abs());
        if mean.is_nan() || (real - mean).abs() > allowed {
            let is_length =
                ["nearest_neighbour", "spread", "correlation_length"].contains(&&**name);
            let advice =
                if is_length { "; --scale brings tracks into the scene's units" } else { "" };
            doubts.push(format!(
                "the fit misses `{name}`, which is {real:.3} in the tracks and {mean:.3} in the scene{advice}"
            ));
        }
    }
    doubts
}

fn report(fit: &Fit, fitted: &Fitted) -> Value {
    let by_key = |value: fn(&Range, (f64, [f64; 2])) -> Value| -> Map<_, _> {
        let estimates = fit.ranges.iter().zip(&fitted.values);
        estimates.map(|(range, &it)| (range.key().to_owned(), value(range, it))).collect()
    };
    let compared = fit.measures.iter().zip(&fit.targets).zip(&fitted.measures);
    let measures = compared.map(|((name, real), [mean, deviation])| {
        (name.clone(), json!({ "real": real, "fitted": mean, "sd": deviation }))
    });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "best": by_key(|_, (best, _)| best.into()),
        "interval": by_key(|_, (_, interval)| json!(interval)),
        "determined": by_key(|range, (_, interval)| range.verdict(interval).into()),
        "measures": measures.collect::<Map<_, _>>(),
        "runs": fitted.trials.len(),
    })
}
