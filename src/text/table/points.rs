//! Decides whether the several positions in a row are several fish or the body parts of one, and
//! which of them are read.

use super::anatomy::{self, LabelKind};
use super::{TableError, folded, listed};
use crate::text::abridged;

/// TRex's names for the middle of the body, and then the point with no label, best first.
const MAIN_POINTS: [&str; 3] = ["wcentroid", "centroid", ""];
/// Other names for the middle. A pose tracker's point of such a name is a body part like any other.
const OTHER_MAIN_POINTS: [&str; 4] = ["center", "centre", "position", "pos"];
/// The individual to which DeepLabCut gives the points that belong to no animal, such as a feeder.
const NO_ANIMAL: &str = "single";

/// The columns of one position, and of the velocity there.
#[derive(Clone, Debug)]
pub(super) struct Point {
    /// What its headings say besides x and y. After [`choose`], this is the name of its body part,
    /// or empty if no fish has several.
    pub label: String,
    /// In a wide table, the name of the fish that it belongs to.
    pub fish: Option<String>,
    /// Whether the header says that its label is a body part.
    pub is_body_part: bool,
    pub position: [usize; 2],
    pub velocity: Option<[usize; 2]>,
    pub likelihood: Option<usize>,
    /// Each pair is one of its columns, and another with the same heading.
    pub duplicates: Vec<[usize; 2]>,
}

/// What the rest of the header, and the user, say about the points.
pub(super) struct Clues<'a> {
    pub has_ids: bool,
    /// Whether each row has a class or a score, as that of an object detector has.
    pub is_from_detector: bool,
    /// The keypoint that the user has asked for.
    pub wanted: Option<&'a str>,
}

/// The points to read, and sentences on any choice that the user should check.
pub(super) fn choose(
    mut points: Vec<Point>,
    clues: &Clues,
) -> Result<(Vec<Point>, Vec<String>), TableError> {
    let mut remarks = Vec::new();
    let wanted = clues.wanted.map(folded);
    let is_one_label_wanted = points.iter().any(|point| Some(&point.label) == wanted.as_ref());
    let has_main_point = points.iter().any(|point| MAIN_POINTS.contains(&point.label.as_str()));
    let is_settled_by_header = points.iter().any(|it| it.fish.is_some() || it.is_body_part);
    if !is_one_label_wanted && !has_main_point && !is_settled_by_header {
        remarks.extend(share_out_among_fish(&mut points, clues));
    }
    match wanted {
        Some(wanted) => keep_wanted(&mut points, &wanted)?,
        None => remarks.extend(keep_main_point(&mut points)),
    }
    let is_of_animal = |point: &Point| point.fish.as_deref() != Some(NO_ANIMAL);
    if is_settled_by_header && points.iter().any(is_of_animal) && !points.iter().all(is_of_animal) {
        points.retain(is_of_animal);
        remarks.push(format!("The points of `{NO_ANIMAL}` are no animal's, and are left out"));
    }
    if points.iter().all(|point| point.label == points[0].label) {
        points.iter_mut().for_each(|point| point.label.clear());
    }
    Ok((points, remarks))
}

/// Gives each point its fish, if the labels name several.
fn share_out_among_fish(points: &mut [Point], clues: &Clues) -> Option<String> {
    let labels: Vec<_> = points.iter().map(|point| point.label.as_str()).collect();
    let has_likelihoods = points.iter().all(|point| point.likelihood.is_some());
    let is_a_box = labels == ["1", "2"] && clues.is_from_detector;
    let remark = match anatomy::read(&labels) {
        LabelKind::PartsOfSeveral(owners) if !clues.has_ids => {
            for (point, (fish, part)) in points.iter_mut().zip(owners) {
                (point.fish, point.label) = (Some(fish), part);
            }
            return None;
        }
        LabelKind::NumberedFish if labels.len() > 1 || !clues.has_ids => None,
        LabelKind::Numbers if !clues.has_ids && !is_a_box => None,
        LabelKind::Names if !clues.has_ids && !has_likelihoods && labels.len() > 1 => {
            Some(format!(
                "The columns of {} are taken for several fish (if they are parts of one, choose with \
             --keypoint)",
                listed(labels)
            ))
        }
        _ => return None,
    };
    points.iter_mut().for_each(|point| point.fish = Some(std::mem::take(&mut point.label)));
    remark
}

fn keep_wanted(points: &mut Vec<Point>, wanted: &str) -> Result<(), String> {
    let has = |label: &str| points.iter().any(|point| point.label == label);
    // TRex gives the head no label.
    let is_bare_head =
        wanted == "head" && !has("head") && points.iter().all(|it| it.fish.is_none());
    let label = if is_bare_head { "" } else { wanted };
    if !has(label) {
        let mut known: Vec<_> = points.iter().map(|point| point.label.as_str()).collect();
        known.retain(|label| !label.is_empty());
        known.sort_unstable();
        known.dedup();
        let others =
            if known.is_empty() { String::new() } else { format!(", only of {}", listed(known)) };
        return Err(format!("no columns are those of a keypoint `{}`{others}", abridged(wanted)));
    }
    points.retain(|point| point.label == label);
    Ok(())
}

/// Keeps only the middle of the body if the tracker gives one, since that is better than a mean of
/// parts. Returns a remark on that choice.
fn keep_main_point(points: &mut Vec<Point>) -> Option<String> {
    let is_pose = points.iter().any(|point| point.is_body_part || point.likelihood.is_some());
    let mut names = MAIN_POINTS.iter().chain(OTHER_MAIN_POINTS.iter().filter(|_| !is_pose));
    let main = *names.find(|name| points.iter().any(|point| point.label == **name))?;
    let before = points.len();
    points.retain(|point| point.label == main);
    (points.len() < before && !main.is_empty())
        .then(|| format!("A fish's place is its point `{main}` (--keypoint)"))
}
