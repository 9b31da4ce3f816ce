//! Works out how much time passes between one pose of a fish and its next.

use std::collections::BTreeSet;

use super::fixes::{Clock, Fix, Fixes, is_frame_number};
use super::frames::Pose;
use super::rounding::{self, Beat, Stamp};
use crate::scene::SceneError;
use crate::text::table::TableError;

/// A fit that changes no step by more than this share of a frame is not worth a remark.
const NEGLIGIBLE: f64 = 1e-3;

pub(super) struct Timing {
    /// For each pose, the time since the one before it. That of a fish's first pose means nothing.
    pub since_previous: Vec<f64>,
    /// A sentence for the account, if the file's times were not simply taken at their word.
    pub remark: Option<String>,
}

impl Timing {
    /// Works out the timing of poses that are sorted by fish and then by frame. `moments` has the
    /// number or the time of each frame.
    pub(super) fn of(fixes: &Fixes, poses: &[Pose], moments: &[f64]) -> Result<Self, SceneError> {
        let timing = match (fixes.options.fps, fixes.clock) {
            (Some(fps), _) => Self::by(poses, |a, b| (b.first().moment - a.first().moment) / fps),
            (None, Clock::Frames) if fixes.findings.has_times => Self::by_frames_and_times(poses),
            (None, Clock::Times) => Self::by_times(poses, moments),
            (None, _) => Self::by(poses, |a, b| b.first().moment - a.first().moment),
        };
        for ([earlier, later], &step) in poses.array_windows().zip(&timing.since_previous[1..]) {
            let (earlier, later) = (earlier.first(), later.first());
            if earlier.fish == later.fish && step <= 0.0 {
                let other = fixes.place(earlier.file, earlier.line.into());
                let cause = format!("its frame comes after that of {other}, but its time does not");
                let error = TableError::with_remedy(cause, "go by the frames with --fps");
                return Err(fixes.error_in(later, error));
            }
        }
        Ok(timing)
    }

    fn by(poses: &[Pose], time_between: impl Fn(&Pose, &Pose) -> f64) -> Self {
        let steps = poses.array_windows().map(|[earlier, later]| time_between(earlier, later));
        Self { since_previous: [0.0].into_iter().chain(steps).collect(), remark: None }
    }

    fn by_frames_and_times(poses: &[Pose]) -> Self {
        let stamp = |pose: &Pose| Stamp {
            frame: pose.first().moment,
            time: pose.first().time.unwrap_or_default(),
        };
        let stamps: Vec<_> = poses.iter().map(stamp).collect();
        let mut rest = stamps.as_slice();
        let tracks = poses.chunk_by(Pose::is_same_fish).filter_map(|it| rest.split_off(..it.len()));
        let tracks: Vec<_> = tracks.collect();
        if let Some(beat) = Beat::of(&tracks) {
            let timing = Self::by(poses, |a, b| beat.time_between(&stamp(a), &stamp(b)));
            let is_changed = |[a, b]: &[Stamp; 2]| {
                (beat.time_between(a, b) - (b.time - a.time)).abs() > NEGLIGIBLE * beat.interval
            };
            let has_changes = tracks.iter().flat_map(|it| it.array_windows()).any(is_changed);
            return Self { remark: has_changes.then(|| fitted(beat.interval)), ..timing };
        }
        let has_steps = tracks.len() < poses.len();
        let remark = has_steps.then(|| "The times are uneven, and are used as they stand".into());
        Self { remark, ..Self::by(poses, |a, b| stamp(b).time - stamp(a).time) }
    }

    fn by_times(poses: &[Pose], moments: &[f64]) -> Self {
        let unrounded = rounding::unrounded(moments);
        let times = unrounded.as_ref().map_or(moments, |(times, _)| times);
        let timing = Self::by(poses, |a, b| times[b.frame] - times[a.frame]);
        let is_doubtful = || {
            rounding::could_bias_speeds(moments).then(|| {
            "The times are uneven and coarsely rounded, and are used as they stand, so speeds may be \
             too high. If the frames were even, go by the rows with --column time= --fps N".into()
        })
        };
        Self {
            remark: unrounded.map(|(_, interval)| fitted(interval)).or_else(is_doubtful),
            ..timing
        }
    }
}

fn fitted(interval: f64) -> String {
    let four_digits = format!("{interval:.3e}").parse().unwrap_or(interval);
    format!("The time from frame to frame is fitted to the file's times as {four_digits}")
}

/// Treats the column of times as frame numbers, which `--fps` needs, or refuses it if it cannot be
/// that. The tool animovement writes such a column by default.
pub(super) fn take_times_for_frames(fixes: &mut Fixes) -> Result<(), SceneError> {
    fixes.clock = Clock::Frames;
    let cause = "its times are not the numbers of frames, so --fps has nothing to count";
    let odd =
        fixes.all.iter().find(|fix| fixes.findings.has_seconds || !is_frame_number(fix.moment));
    if let Some(fix) = odd {
        let remedy = "count the rows with --column time= or leave --fps out";
        return Err(fixes.error_in(fix, TableError::with_remedy(cause, remedy)));
    }
    // Whole milliseconds look like frame numbers too, but no two of them are consecutive.
    let moments: BTreeSet<u64> = fixes.all.iter().map(|fix| fix.moment as u64).collect();
    let are_consecutive = moments.len() < 2 || moments.iter().any(|it| moments.contains(&(it + 1)));
    match fixes.all.first().filter(|_| !are_consecutive) {
        Some(fix) => {
            let remedy = "leave --fps out or, if they are, say so with --column frame=HEADING";
            Err(fixes.error_in(fix, TableError::with_remedy(cause, remedy)))
        }
        None => Ok(()),
    }
}

/// Refuses times of day that pass midnight without a date, since sorting would put the rows after
/// midnight first. The fixes must be in the order of their rows.
pub(super) fn refuse_undated_midnight(fixes: &Fixes) -> Result<(), SceneError> {
    const DAY: f64 = 86_400.0;
    let passes_midnight = |[earlier, later]: &&[Fix; 2]| {
        earlier.file == later.file
            && (DAY - 600.0..DAY).contains(&earlier.moment)
            && later.moment < 600.0
    };
    let has_only_times_of_day = fixes.clock == Clock::Times && fixes.findings.has_seconds;
    // In a recording of a whole day, the time also falls from late to early between one fish's last
    // row and the next one's first. Such a recording has rows near noon.
    let has_noon = || fixes.all.iter().any(|fix| (0.4 * DAY..0.6 * DAY).contains(&fix.moment));
    match fixes.all.array_windows().find(passes_midnight) {
        Some([_, later]) if has_only_times_of_day && !has_noon() => {
            let cause = "its times pass midnight, and have no date";
            let remedy = "add a column `date`, or one of frames";
            Err(fixes.error_in(later, TableError::with_remedy(cause, remedy)))
        }
        _ => Ok(()),
    }
}

/// At 120 frames a second, times to two decimals repeat. If the order of the rows shows which frame
/// each is, this numbers the frames and returns true. The fixes are sorted by [`Fix::order`].
pub(super) fn number_repeated_times(fixes: &mut [Fix], moments: &[f64]) -> bool {
    let is_repeat = |a: &Fix, b: &Fix| a.order(b).is_eq();
    if !fixes.array_windows().any(|[a, b]| is_repeat(a, b)) || !are_in_order_of_time(fixes) {
        return false;
    }
    let index_of = |fix: &Fix| moments.partition_point(|&moment| moment < fix.moment);
    let mut repeats = vec![None; moments.len()];
    for same in fixes.chunk_by(is_repeat) {
        // A fish that lacks a row could be missing from either frame of that time.
        if *repeats[index_of(&same[0])].get_or_insert(same.len()) != same.len() {
            return false;
        }
    }
    let (mut times, mut first_frames) = (Vec::new(), Vec::new());
    for (&moment, repeats) in moments.iter().zip(repeats) {
        first_frames.push(times.len());
        times.extend(std::iter::repeat_n(moment, repeats.unwrap_or(1)));
    }
    if !rounding::is_faster_than_resolution(&times) {
        return false;
    }
    for same in fixes.chunk_by_mut(is_repeat) {
        let frames = first_frames[index_of(&same[0])]..;
        same.iter_mut().zip(frames).for_each(|(fix, frame)| fix.moment = frame as f64);
    }
    true
}

/// Whether each fish's rows come in one file, and in the order of their times.
fn are_in_order_of_time(fixes: &[Fix]) -> bool {
    fixes.array_windows().all(|[a, b]| {
        a.fish != b.fish || (a.file == b.file && (a.moment == b.moment || a.line < b.line))
    })
}
