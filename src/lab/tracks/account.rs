//! Tells the user how their files were understood.

use super::fixes::Fixes;
use crate::flock::Recording;
use crate::text::abridged;
use crate::text::table::{MIN_LIKELIHOOD, listed};

/// Writes the account that the user is shown: the numbers of fish, frames and gaps, the units, and
/// then each choice that was made for them.
pub(super) fn account(fixes: &Fixes, recording: &Recording) -> String {
    let frames = recording.frames.len() as u64;
    let gaps = u64::from(recording.ids) * frames - recording.fish.len() as u64;
    let mut sentences = vec![
        format!("{} fish in {frames} frames, with {gaps} positions missing", recording.ids),
        format!("Lengths are {}, and speeds {}", unit_of_length(fixes), unit_of_speed(fixes)),
        format!("A group's steps are shorter than {} (--group-radius)", recording.group_radius),
    ];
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
