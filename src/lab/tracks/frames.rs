//! Sorts fixes into frames, and gives each fish a velocity by differences where it has none.

use bevy::math::{DVec2, Vec2};

use super::fixes::{Clock, Fix, Fixes};
use super::rounding::median;
use super::timing::{self, Timing};
use crate::algorithms::{SimdLevel, arrange, counting_sort, order_of};
use crate::flock::{FishState, Recording};
use crate::scene::SceneError;
use crate::text::table::TableError;

/// Tracks further from the origin than this many times their extent are moved to it.
const FAR: f64 = 16.0;

/// The points of one fish that were seen in one frame.
pub(super) struct Pose<'a> {
    /// The fixes of its points, sorted by keypoint. There is at least one.
    points: &'a [Fix],
    /// The index of its frame.
    pub frame: usize,
}

impl Pose<'_> {
    pub(super) fn first(&self) -> &Fix {
        &self.points[0]
    }

    pub(super) fn is_same_fish(&self, other: &Self) -> bool {
        self.first().fish == other.first().fish
    }

    /// How far the fish has moved from here to another pose. Only the points that both have count,
    /// since the centre of all points jumps whenever one of them is lost.
    fn step_to(&self, other: &Self) -> Option<DVec2> {
        mean(self.points.iter().filter_map(|own| {
            let same = other.points.binary_search_by_key(&own.keypoint, |fix| fix.keypoint).ok()?;
            Some(other.points[same].position? - own.position?)
        }))
    }
}

/// The recording, and the usual time between its frames if that is known.
pub(super) fn assemble(fixes: &mut Fixes) -> Result<(Recording, Option<f64>), SceneError> {
    let moments = sort(fixes)?;
    check_for_doubles(fixes)?;
    let mut poses: Vec<Pose> = Vec::with_capacity(fixes.all.len());
    for points in fixes.all.chunk_by(|a, b| a.fish == b.fish && a.moment == b.moment) {
        // A fish is nearly always seen again in the next frame, which saves a search.
        let next = poses.last().map(|last| last.frame + 1);
        let frame = next
            .filter(|&next| moments.get(next) == Some(&points[0].moment))
            .unwrap_or_else(|| moments.partition_point(|&moment| moment < points[0].moment));
        poses.push(Pose { points, frame });
    }
    let timing = Timing::of(fixes, &poses, &moments)?;

    let origin = origin(&fixes.all);
    let sighting = |index: usize| {
        let pose = &poses[index];
        let position = mean(pose.points.iter().filter_map(|fix| fix.position)).unwrap_or_default();
        let velocity = mean(pose.points.iter().filter_map(|fix| fix.velocity))
            .or_else(|| velocity_by_difference(&poses, index, &timing))
            .map(|velocity| velocity.as_vec2());
        FishState {
            id: pose.first().fish,
            species: pose.first().species.unwrap_or_default(),
            position: (position - origin).as_vec2(),
            velocity: velocity.filter(|velocity| velocity.is_finite()).unwrap_or(Vec2::NAN),
        }
    };
    let mut starts = vec![0; moments.len() + 1];
    let mut places = vec![0; poses.len()];
    counting_sort(
        SimdLevel::OFF,
        poses.iter().map(|pose| pose.frame as u32),
        0,
        &mut starts,
        &mut places,
    );
    let mut fish = vec![sighting(0); poses.len()];
    for (index, place) in places.into_iter().enumerate() {
        fish[place as usize] = sighting(index);
    }
    check_for_tracks(fixes, &fish, &starts)?;

    let frame = |(index, &moment): (usize, &f64)| {
        let number = if fixes.clock == Clock::Times { index as u64 } else { moment as u64 };
        (number, starts[index + 1] as usize)
    };
    let recording = Recording {
        frames: moments.iter().enumerate().map(frame).collect(),
        fish,
        ids: fixes.fish,
        has_species: fixes.findings.has_species,
        ..Recording::default()
    };
    let steps = poses.array_windows().zip(&timing.since_previous[1..]);
    let steps = steps.filter(|([earlier, later], _)| earlier.is_same_fish(later));
    let usual_interval = median(&mut steps.map(|(_, &step)| step).collect::<Vec<_>>());
    let is_timed = fixes.options.fps.is_some() || fixes.findings.has_times;
    fixes.findings.remarks.extend(timing.remark);
    Ok((recording, usual_interval.filter(|_| is_timed)))
}

/// Sorts the fixes and drops the gaps. Returns the moment of each frame, with or without fish.
fn sort(fixes: &mut Fixes) -> Result<Vec<f64>, SceneError> {
    if fixes.options.fps.is_some() && fixes.clock == Clock::Times {
        timing::take_times_for_frames(fixes)?;
    }
    timing::refuse_undated_midnight(fixes)?;
    let sort_and_list_moments = |fixes: &mut [Fix]| {
        let mut moments: Vec<_> = fixes.iter().map(|fix| fix.moment).collect();
        moments.dedup();
        moments.sort_by(f64::total_cmp);
        moments.dedup();
        // Each fish's rows are usually in order already, and then the general sort has nothing to do.
        arrange(fixes, order_of(&fixes.iter().map(|fix| fix.fish).collect::<Vec<_>>()));
        fixes.sort_by(Fix::order);
        moments
    };
    let mut moments = sort_and_list_moments(&mut fixes.all);
    if fixes.clock == Clock::Times && timing::number_repeated_times(&mut fixes.all, &moments) {
        fixes.clock = Clock::Frames;
        moments = sort_and_list_moments(&mut fixes.all);
    }
    fixes.all.retain(|fix| fix.position.is_some());
    Ok(moments)
}

/// Refuses a fish that is in two places in one frame.
fn check_for_doubles(fixes: &Fixes) -> Result<(), SceneError> {
    let Some([earlier, later]) = fixes.all.array_windows().find(|[a, b]| a.order(b).is_eq()) else {
        return Ok(());
    };
    let findings = &fixes.findings;
    let has_ids = findings.has_id_column || findings.is_wide;
    let remedy = if fixes.clock == Clock::None {
        "say which column tells the rows apart, with --column frame=HEADING or --column time=HEADING"
    } else if earlier.file != later.file {
        "if each file is one fish, whatever its ids say, add --column id="
    } else if findings.has_empty_id_column {
        "the column of ids is empty, so have the tracker link its points into tracks, or name \
         another column with --column id=HEADING"
    } else if has_ids && fixes.clock == Clock::Times {
        "export the times with more decimals, or name a column of frames with --column frame=HEADING"
    } else if has_ids {
        "if another column tells the fish apart, name it with --column id=HEADING. Tracks that \
         split or merge cannot be measured"
    } else {
        "name the column that tells the fish apart with --column id=HEADING"
    };
    let other = fixes.place(earlier.file, earlier.line.into());
    let cause = format!("the same fish has a position in the same frame in {other}");
    Err(fixes.error_in(later, TableError::with_remedy(cause, remedy)))
}

/// Refuses data in which no fish is seen twice, or no two fish share a frame. Either means that a
/// column of ids or of times has been misunderstood. `starts` has the index of each frame's first fish.
fn check_for_tracks(fixes: &Fixes, fish: &[FishState], starts: &[u32]) -> Result<(), SceneError> {
    let Some(second_fish) = fixes.all.iter().find(|fix| fix.fish != fixes.all[0].fish) else {
        return Ok(());
    };
    let counts = || starts.array_windows().map(|[start, end]| end - start);
    let has_several_frames = counts().filter(|&count| count > 0).nth(1).is_some();
    let has_velocity = fish.iter().any(|fish| fish.velocity.is_finite());
    let is_ever_shared = counts().any(|count| count > 1);
    let error = if fixes.findings.has_id_column && has_several_frames && !has_velocity {
        TableError::with_remedy(
            "no id comes again in a later frame, so the ids are those of rows and not of fish",
            "name another column with --column id=HEADING, or add --column id= if it is one fish",
        )
    } else if fixes.clock == Clock::Times && !is_ever_shared {
        TableError::with_remedy(
            "no two fish ever have the same time, so they never share a frame",
            "round the times, or name a column of frames with --column frame=HEADING",
        )
    } else {
        return Ok(());
    };
    Err(fixes.error_in(second_fish, error))
}

/// A fish's velocity from the difference of two positions. It uses the pose before, as a tick does,
/// unless the next pose is fewer frames away. Returns `None` for a fish that is seen only once.
fn velocity_by_difference(poses: &[Pose], index: usize, timing: &Timing) -> Option<DVec2> {
    let over_step_to = |later: usize| {
        let (from, to) = (poses.get(later.checked_sub(1)?)?, poses.get(later)?);
        let step = from.is_same_fish(to).then(|| from.step_to(to))??;
        Some((to.frame - from.frame, step / timing.since_previous[later]))
    };
    let candidates = [index, index + 1].into_iter().filter_map(over_step_to);
    candidates.min_by_key(|&(frames, _)| frames).map(|(_, velocity)| velocity)
}

fn mean(vectors: impl Iterator<Item = DVec2>) -> Option<DVec2> {
    let (sum, count) = vectors.map(|it| (it, 1.0)).reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
    Some(sum / count)
}

/// The point to subtract from all positions: the tracks' lower left corner if they lie far from
/// zero, and otherwise zero. Map coordinates are millions of metres, at which an `f32` would lose
/// the distances between fish.
fn origin(fixes: &[Fix]) -> DVec2 {
    let positions = || fixes.iter().filter_map(|fix| fix.position);
    let low = positions().fold(DVec2::INFINITY, DVec2::min);
    let high = positions().fold(DVec2::NEG_INFINITY, DVec2::max);
    if low.abs().max_element() > FAR * (high - low).max_element() { low } else { DVec2::ZERO }
}
