//! Tells the user how their files were understood.

use super::fixes::Fixes;
use super::rounding::median;
use crate::flock::Recording;
use crate::text::abridged;
use crate::text::table::{MIN_LIKELIHOOD, listed};

/// A speed is suspect if it is this many times the median.
const JUMP: f64 = 20.0;

/// Writes the account that the user is shown: the numbers of fish, frames and gaps, the units, and
/// then each choice that was made for them.
pub(super) fn account(fixes: &Fixes, recording: &Recording) -> String {
    let frames = recording.frames.len() as u64;
    let gaps = u64::from(recording.ids) * frames - recording.fish.len() as u64;
    let mut sentences = vec![
        format!("{} fish in {frames} frames, with {gaps} positions missing", recording.ids),
        format!("Lengths are {}, and speeds {}", unit_of_length(fixes), unit_of_speed(fixes)),
    ];
    if recording.ids > 1 {
        let radius = recording.group_radius;
        sentences
            .push(format!("Fish that are closer than {radius} are one group (--group-radius)"));
    }
    let findings = &fixes.findings;
    sentences.extend(findings.remarks.iter().cloned());
    if fixes.roster.keypoint_names().len() > 1 {
        let names = listed(fixes.roster.keypoint_names());
        sentences.push(format!("A fish's place is the centre of its points {names} (--keypoint)"));
    }
    if findings.unlikely_points > 0 {
        let threshold = fixes.options.min_likelihood.unwrap_or(MIN_LIKELIHOOD);
        sentences.push(format!(
            "Points with a likelihood below {threshold} are gaps: {} in all (--min-likelihood)",
            findings.unlikely_points
        ));
    }
    if findings.has_marks_of_loss {
        sentences.push("Positions of -1, -1 are gaps, since no other is negative".into());
    }
    let jumps = jumps_in(recording);
    if jumps > 0 {
        sentences.push(format!(
            "Speeds of over {JUMP} times the median may be jumps of the tracker, and are kept: {jumps} in all"
        ));
    }
    if findings.points_without_id > 0 {
        let count = findings.points_without_id;
        sentences.push(format!("Points with no id are left out: {count} in all"));
    }
    let without_velocity = recording.fish.iter().filter(|fish| fish.velocity.is_nan()).count();
    if without_velocity > 0 {
        sentences.push(format!(
            "A fish that is seen only once has no velocity: {without_velocity} in all"
        ));
    }
    if findings.has_depth {
        sentences.push("The column z is ignored: measures are in x and y".into());
    }
    sentences.join(". ")
}

/// How many times a moving fish is far faster than moving fish usually are.
fn jumps_in(recording: &Recording) -> usize {
    let speeds = recording.fish.iter().map(|fish| f64::from(fish.velocity.length()));
    let mut speeds: Vec<_> = speeds.filter(|&speed| speed > 0.0).collect();
    let Some(usual) = median(&mut speeds) else { return 0 };
    speeds.into_iter().filter(|&speed| speed > JUMP * usual).count()
}

fn unit_of_length(fixes: &Fixes) -> String {
    match (fixes.options.scale, fixes.findings.unit.as_str()) {
        (Some(scale), _) => format!("{scale} times the file's"),
        (None, "") => "the file's own".into(),
        (None, unit) => format!("in {}", abridged(unit).escape_debug()),
    }
}

fn unit_of_speed(fixes: &Fixes) -> &'static str {
    let findings = &fixes.findings;
    if fixes.all.iter().any(|fix| fix.velocity.is_some()) {
        "the file's own"
    } else if fixes.options.fps.is_some() || (findings.has_times && findings.has_seconds) {
        "per second"
    } else if findings.has_times {
        "per unit of the file's time"
    } else {
        "per frame (--fps makes them per second)"
    }
}
