//! Recovers a camera's constant frame interval, its *beat*, from times that were rounded.
//!
//! At 60 frames a second, times to two decimals are 0.01 or 0.02 apart. Dividing by those would
//! make the mean speed 11% too high, so one interval is fitted to all of them instead.

use std::collections::BTreeMap;

/// The decimal places that times may have been rounded to. The last place that a file's times use
/// is their *resolution*. Finer rounding than these does not matter.
const RESOLUTIONS: [f64; 5] = [1.0, 0.1, 0.01, 0.001, 0.0001];
/// The coarsest resolution that is taken for rounding. Times such as 0.1, 0.2 and 0.4 are taken to
/// be exact, with a frame left out.
const COARSEST_ROUNDING: f64 = 0.01;
/// Rounded times lie in a band round the true line that is one resolution wide. The fitted line is
/// not quite the true one, so the band round it may be this many resolutions wide.
const BAND: f64 = 1.25;
/// The share of a stretch's duration by which a clock may drift and still count as even.
const DRIFT: f64 = 0.005;

/// The time of one frame.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub frame: f64,
    pub time: f64,
}

/// A constant frame interval, fitted to the times of files that also number their frames.
pub(super) struct Beat {
    pub interval: f64,
    /// The median time for one frame, and how far a step may be from it without being a pause.
    usual: f64,
    leeway: f64,
}

impl Beat {
    /// Fits the interval. Returns `None` if the times are too uneven for one interval.
    pub(super) fn of(tracks: &[&[Stamp]]) -> Option<Self> {
        let steps = tracks.iter().flat_map(|track| track.array_windows());
        let mut steps: Vec<_> =
            steps.map(|[a, b]| (b.time - a.time) / (b.frame - a.frame)).collect();
        let usual = median(&mut steps)?;
        let resolution = resolution_of(tracks.iter().copied().flatten().map(|stamp| stamp.time));
        let is_rounded = resolution <= COARSEST_ROUNDING || steps.contains(&0.0);
        let resolution = if is_rounded { resolution } else { 0.0 };
        let mut beat = Self { interval: usual, usual, leeway: resolution * BAND + usual / 2.0 };

        let stretches = tracks.iter().flat_map(|track| track.chunk_by(|a, b| beat.is_kept(a, b)));
        let stretches: Vec<_> = stretches.collect();
        let interval = fit(&stretches, resolution)?;
        let is_even = |stretch: &&[Stamp]| {
            let duration = stretch[stretch.len() - 1].time - stretch[0].time;
            spread(stretch, interval) <= resolution * BAND + interval + DRIFT * duration
        };
        beat.interval = interval;
        stretches.iter().all(is_even).then_some(beat)
    }

    fn is_kept(&self, earlier: &Stamp, later: &Stamp) -> bool {
        let per_frame = (later.time - earlier.time) / (later.frame - earlier.frame);
        (per_frame - self.usual).abs() <= self.leeway
    }

    /// The time between two stamps, by the fitted interval. Across a pause in the recording it is
    /// the difference of the file's own times.
    pub(super) fn time_between(&self, earlier: &Stamp, later: &Stamp) -> f64 {
        if self.is_kept(earlier, later) {
            (later.frame - earlier.frame) * self.interval
        } else {
            later.time - earlier.time
        }
    }
}

/// Undoes the rounding of the ascending times of a file that does not number its frames. Returns
/// the true times, counted from the first, and the frame interval. Returns `None` unless the times
/// look like evenly spaced ones that were rounded.
pub(super) fn unrounded(times: &[f64]) -> Option<(Vec<f64>, f64)> {
    let resolution = resolution_of(times.iter().copied());
    if resolution == 0.0 || resolution > COARSEST_ROUNDING {
        return None;
    }
    let places_between = |earlier: f64, later: f64| ((later - earlier) / resolution).round() as u64;
    let shorter = shorter_step(times.array_windows().map(|&[a, b]| places_between(a, b)))?;
    let is_one_frame = |a: f64, b: f64| (shorter..=shorter + 1).contains(&places_between(a, b));
    let stamps = numbered(times);
    let stretches: Vec<_> = stamps.chunk_by(|a, b| is_one_frame(a.time, b.time)).collect();
    let interval = fit(&stretches, resolution)?;
    let widest = stretches.iter().map(|stretch| spread(stretch, interval)).fold(0.0, f64::max);
    if widest > resolution * BAND {
        if let Some(found) = on_whole_rate(times, resolution, interval) {
            return Some(found);
        }
        // A clock that jitters by less than half a frame still keeps the beat.
        if widest > resolution * BAND + interval / 2.0 {
            return None;
        }
    }
    // The two times beside a gap can be wrong by a frame between them, so its frames are counted
    // between the lines that fit the stretches.
    let on_lines: Vec<_> = stretches.iter().flat_map(|it| on_line(it, interval)).collect();
    let mut elapsed = vec![0.0];
    for (index, &[earlier, later]) in times.array_windows().enumerate() {
        let step = later - earlier;
        let frames = ((on_lines[index + 1] - on_lines[index]) / interval).round();
        let is_on_beat = frames > 0.0 && (frames * interval - step).abs() <= resolution * BAND;
        elapsed.push(elapsed[index] + if is_on_beat { frames * interval } else { step });
    }
    Some((elapsed, interval))
}

/// The times that a stretch's frames have on the line of this slope that fits them best.
fn on_line(stretch: &[Stamp], interval: f64) -> impl Iterator<Item = f64> {
    let offsets = stretch.iter().map(|stamp| stamp.time - stamp.frame * interval);
    let offset = offsets.sum::<f64>() / stretch.len() as f64;
    stretch.iter().map(move |stamp| offset + stamp.frame * interval)
}

/// At 75 frames a second, a step of 0.02 is one frame or two, so frames that are left out cannot be
/// told by their steps. This looks for a whole frame rate on whose beat all the times lie. Counting
/// every step as one frame gave the interval `longest`, so the true one is no longer.
fn on_whole_rate(times: &[f64], resolution: f64, longest: f64) -> Option<(Vec<f64>, f64)> {
    let slowest = longest.recip().floor() as u32;
    let intervals = (slowest.max(1)..=slowest + slowest / 4).map(|rate| f64::from(rate).recip());
    // An interval that is hardly longer than the resolution would fit any times, so it is skipped.
    intervals.filter(|&interval| interval > 1.04 * resolution).find_map(|interval| {
        let mut phases: Vec<_> = times.iter().map(|time| (time - times[0]) % interval).collect();
        phases.sort_unstable_by(f64::total_cmp);
        phases.push(phases[0] + interval);
        // Rounding spreads the phases over one resolution, and leaves the rest of the beat empty.
        let gaps = phases.array_windows().map(|&[before, after]| (after - before, after));
        let mut gaps: Vec<_> =
            gaps.filter(|(gap, _)| interval - gap <= resolution * 1.001).collect();
        gaps.sort_by(|one, other| other.0.total_cmp(&one.0));
        gaps.into_iter().find_map(|(gap, band_start)| {
            let on_beat = band_start + (interval - gap) / 2.0;
            let frame = |time: f64| ((time - times[0] - on_beat) / interval).round();
            let elapsed = |&time: &f64| (frame(time) - frame(times[0])) * interval;
            // Any times to two decimals lie on the beat of 75 or 80, but then some share a frame.
            let are_apart = times.array_windows().all(|&[a, b]| frame(a) < frame(b));
            are_apart.then(|| (times.iter().map(elapsed).collect(), interval))
        })
    })
}

/// Whether these ascending times are rounded so coarsely, compared with their steps, that using
/// them as they stand would raise a mean speed by about 1% or more.
pub(super) fn could_bias_speeds(times: &[f64]) -> bool {
    let resolution = resolution_of(times.iter().copied());
    let places = times.array_windows().map(|&[a, b]| ((b - a) / resolution).round() as u64);
    resolution > 0.0
        && resolution <= COARSEST_ROUNDING
        && shorter_step(places).is_some_and(|it| it < 5)
}

/// Rounding makes the step between two frames come out as one of two lengths, which differ by one
/// resolution. Given the steps in resolutions, this returns the shorter length, provided that most
/// steps have one of the two.
fn shorter_step(steps: impl ExactSizeIterator<Item = u64>) -> Option<u64> {
    let total = steps.len();
    let mut counts: BTreeMap<u64, usize> = BTreeMap::new();
    steps.for_each(|step| *counts.entry(step).or_default() += 1);
    let pairs = counts
        .iter()
        .filter_map(|(&step, &shorter)| Some((step, shorter, *counts.get(&step.checked_add(1)?)?)));
    let (step, shorter, longer) = pairs.max_by_key(|(_, shorter, longer)| shorter + longer)?;
    // Steps of one place, with a step of two here and there, are exact times with frames left out.
    let may_be_exact = step == 1 && longer < 3 && longer <= shorter;
    (2 * (shorter + longer) > total && !may_be_exact).then_some(step)
}

/// Whether some times, one for each frame, repeat because frames come faster than the resolution.
/// The times of several unnamed fish repeat too, but then each repeats equally often.
pub(super) fn is_faster_than_resolution(times: &[f64]) -> bool {
    let repeats: Vec<_> = times.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
    // The recording may start and end part of the way through the frames of one time.
    let [_, inner @ .., _] = repeats.as_slice() else { return false };
    let fewest_and_most = inner.iter().min().zip(inner.iter().max());
    let resolution = resolution_of(times.iter().copied());
    let stamps = numbered(times);
    fewest_and_most.is_some_and(|(fewest, most)| *most == fewest + 1)
        && resolution <= COARSEST_ROUNDING
        && fit(&[&stamps], resolution).is_some_and(|it| spread(&stamps, it) <= resolution * BAND)
}

pub(super) fn median(values: &mut [f64]) -> Option<f64> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

fn numbered(times: &[f64]) -> Vec<Stamp> {
    times.iter().enumerate().map(|(frame, &time)| Stamp { frame: frame as f64, time }).collect()
}

/// The last decimal place that the times use, or 0 if they have many decimals.
fn resolution_of(times: impl Iterator<Item = f64> + Clone) -> f64 {
    let divides_all = |place: &f64| {
        // The tolerance is needed because seconds since 1970 are only exact to about a millionth.
        times.clone().all(|time| (time - (time / place).round() * place).abs() < 2e-6)
    };
    RESOLUTIONS.into_iter().find(divides_all).unwrap_or(0.0)
}

/// The slope of time against frame by least squares, with each stretch free to start at any time.
fn fit(stretches: &[&[Stamp]], resolution: f64) -> Option<f64> {
    let (mut covariance, mut variance) = (0.0, 0.0);
    for stretch in stretches {
        let first = stretch.first()?;
        let frames = stretch.iter().map(|stamp| stamp.frame - first.frame);
        let mean_frame = frames.clone().sum::<f64>() / stretch.len() as f64;
        for (frame, stamp) in frames.zip(*stretch) {
            covariance += (frame - mean_frame) * (stamp.time - first.time);
            variance += (frame - mean_frame) * (frame - mean_frame);
        }
    }
    let fitted = Some(covariance / variance).filter(|slope| *slope > 0.0 && slope.is_finite())?;
    // A short recording leaves the slope uncertain, and most cameras have a whole frame rate.
    let whole = fitted.recip().round().recip();
    let lies_within = |interval, width| stretches.iter().all(|it| spread(it, interval) <= width);
    let standard_error = resolution / (12.0 * variance).sqrt();
    let is_whole = (whole - fitted).abs() < 2.0 * standard_error
        && lies_within(whole, resolution * 1.001)
        && !lies_within(fitted, resolution * 0.001);
    Some(if is_whole { whole } else { fitted })
}

/// The width of the band round a line of this slope that holds all the times.
fn spread(stretch: &[Stamp], interval: f64) -> f64 {
    let offsets = stretch
        .iter()
        .map(|stamp| stamp.time - stretch[0].time - (stamp.frame - stretch[0].frame) * interval);
    offsets.clone().fold(0.0, f64::max) - offsets.fold(0.0, f64::min)
}
