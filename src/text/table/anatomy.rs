//! Tells from the labels of a table's positions, such as `head`, `fish2` or `nemo_tail`, whether they
//! name fish or body parts.

use std::collections::{BTreeMap, BTreeSet};

use super::heading::WORD_SEPARATORS;

/// Labels of an x and a y that are not a place. Bonsai writes a region of interest for every image.
const NOT_PLACES: &str = "acc accel acceleration dir direction error force offset origin \
    regionofinterest roi scale sd size speed std v var vel velocity";
/// The parts that an animal has only one of. Two heads are two animals, but two legs are not.
const SINGLE_PARTS: &str = "head nose snout mouth beak neck thorax center centre centroid";
/// Other body parts, the corners of a box, and what trackers call a point that has no name.
const OTHER_PARTS: &str = "abdomen anal antenna back base belly bladder body bodypart bottom \
    caudal chest corner dorsal ear elbow eye fin foot front gill hand hip joint keypoint knee kp \
    leg marker middle midline node part paw pectoral peduncle pelvic point rear rump \
    shoulder spine tail tip top trunk ventral whisker wing wrist";
/// Words for a side of the body. Beside a body part, as in `left_eye`, they never name a fish.
/// Alone, `left` and `right` may be the fish of two tanks.
const SIDES: &str = "l r left right upper lower fore hind mid anterior posterior end";
const ANIMALS: &str = "fish animal individual ind id track subject mouse rat fly";

/// What a set of labels names.
#[derive(Debug, PartialEq)]
pub(super) enum LabelKind {
    /// `head` and `tail`.
    PartsOfOne,
    /// `nemo_head` and `dory_head`. This holds the fish and the part of each label.
    PartsOfSeveral(Vec<(String, String)>),
    /// `fish1` and `fish2`.
    NumberedFish,
    /// `1` and `2`, which may be fish or the corners of a box.
    Numbers,
    /// `nemo` and `dory`, or parts that are not known here.
    Names,
}

pub(super) fn is_a_place(label: &str) -> bool {
    !words_of(label).iter().any(|word| is_among(NOT_PLACES, word))
}

pub(super) fn read(labels: &[&str]) -> LabelKind {
    if labels == ["min", "max"] {
        return LabelKind::PartsOfOne;
    }
    let labels: Vec<_> = labels.iter().map(|label| words_of(label)).collect();
    let is_numbered_fish = |words: &Vec<&str>| {
        words.iter().any(|word| is_number(word)) && words.iter().any(|it| is_among(ANIMALS, it))
    };
    if labels.iter().flatten().any(|word| is_part(word)) {
        owners_and_parts(&labels).map_or(LabelKind::PartsOfOne, LabelKind::PartsOfSeveral)
    } else if labels.iter().all(is_numbered_fish) {
        LabelKind::NumberedFish
    } else if labels.iter().flatten().all(|word| is_number(word)) {
        LabelKind::Numbers
    } else {
        LabelKind::Names
    }
}

/// Splits each label into a fish and its part, if some part has several owners and every label
/// starts or ends with one of those.
fn owners_and_parts(labels: &[Vec<&str>]) -> Option<Vec<(String, String)>> {
    let mut owners_by_part: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (owner, part) in labels.iter().filter_map(|words| split_at_part(words)) {
        // A bare number after a part that comes in numbers, as in `spine2`, is no owner.
        let is_single_part = part.iter().any(|word| is_among(SINGLE_PARTS, word));
        if is_single_part || !owner.iter().all(|word| is_number(word)) {
            owners_by_part.entry(part).or_default().insert(owner);
        }
    }
    let owners =
        owners_by_part.into_values().max_by_key(BTreeSet::len).filter(|it| it.len() > 1)?;
    let split = |words: &Vec<&str>| {
        let mut cuts = (1..words.len()).map(|cut| words.split_at(cut));
        let owner_first = cuts.clone().rfind(|(start, _)| owners.contains(start));
        let (owner, part) = owner_first.or_else(|| {
            cuts.find(|(_, end)| owners.contains(end)).map(|(start, end)| (end, start))
        })?;
        Some((owner.join("_"), joined(part)))
    };
    labels.iter().map(split).collect()
}

/// The owner and the part in one label. The owner is what stands before the part or, failing that,
/// after it.
fn split_at_part<'a>(words: &'a [&'a str]) -> Option<(&'a [&'a str], &'a [&'a str])> {
    let is_of_body = |word: &&str| is_part(word) || is_among(SIDES, word);
    let start = words.iter().position(is_of_body)?;
    if start > 0 {
        return Some(words.split_at(start));
    }
    let (part, owner) = words.split_at(words.iter().position(|word| !is_of_body(word))?);
    Some((owner, part))
}

/// The runs of letters and the runs of digits in a label.
fn words_of(label: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in label.split(WORD_SEPARATORS) {
        while !rest.is_empty() {
            let starts_with_digit = is_number(rest);
            let end = rest.find(|c: char| c.is_ascii_digit() != starts_with_digit);
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            words.push(word);
            rest = after;
        }
    }
    words
}

/// Words as a user would type them after `--keypoint`: `left_eye` or `spine2`.
fn joined(words: &[&str]) -> String {
    let mut text = String::new();
    for word in words {
        if !text.is_empty() && !is_number(word) {
            text.push('_');
        }
        text.push_str(word);
    }
    text
}

/// Whether a word is a body part, alone or in a compound such as `tailbase` or `leftear`.
fn is_part(word: &str) -> bool {
    let parts = || SINGLE_PARTS.split(' ').chain(OTHER_PARTS.split(' '));
    // A single letter counts only after the part, as in SLEAP's `eyeL`.
    let after_side = |part| word.strip_suffix(part).filter(|side: &&str| side.len() > 1);
    let mut rests =
        parts().flat_map(|part| word.strip_prefix(part).into_iter().chain(after_side(part)));
    rests.any(|rest| rest.is_empty() || is_among(SIDES, rest) || parts().any(|part| part == rest))
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}
