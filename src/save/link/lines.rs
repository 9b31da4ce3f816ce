//! Shortens a save's text by pointing at lines that every copy of Shoal has.
//!
//! Most of that text is the table of materials, which would take 8,000 characters of a link.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{from_newer_release, refusal};
use crate::scene::SceneError;

/// The lines that every copy has. Each text is the scene in a save of `empty`, as some version wrote it.
///
/// Stored links point into them by line number, so none may change. When links grow long because the
/// built-in tables have, add the present text at the end.
pub(super) const COMMON_TEXTS: [&str; 4] = [
    include_str!("common_lines_1.txt"),
    include_str!("common_lines_2.txt"),
    include_str!("common_lines_3.txt"),
    include_str!("common_lines_4.txt"),
];

/// The most text that a link may expand to. A few pieces can stand for much text, and the page
/// parses it on its only thread.
const MAX_MEGABYTES: usize = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Piece {
    Common { first: u16, count: u16 },
    Own(String),
}

fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn common_lines() -> Vec<&'static str> {
    COMMON_TEXTS.into_iter().flat_map(lines_of).collect()
}

pub(super) fn shorten(text: &str) -> Vec<Piece> {
    let common = common_lines();
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, line) in common.iter().enumerate() {
        places.entry(line).or_default().push(index);
    }
    let mut pieces = Vec::new();
    let mut rest = &lines_of(text)[..];
    while let Some(&line) = rest.first() {
        let shared_from = |first: usize| {
            common[first..].iter().zip(rest).take_while(|(known, line)| known == line).count()
        };
        let runs = places.get(line).into_iter().flatten().map(|&first| (shared_from(first), first));
        let longest = runs.max();
        pieces.push(match longest {
            Some((count, first)) => Piece::Common { first: first as u16, count: count as u16 },
            None => Piece::Own(line.into()),
        });
        rest = &rest[longest.map_or(1, |(count, _)| count)..];
    }
    pieces
}

pub(super) fn restore(pieces: &[Piece]) -> Result<String, SceneError> {
    let common = common_lines();
    let mut text = String::new();
    for piece in pieces {
        match *piece {
            Piece::Own(ref line) => text += line,
            Piece::Common { first, count } => {
                let first = usize::from(first);
                let lines = common.get(first..first + usize::from(count));
                text.extend(lines.ok_or_else(from_newer_release)?.iter().copied());
            }
        }
        if text.len() > MAX_MEGABYTES << 20 {
            return Err(refusal(format!(
                "its tables pass the limit of {MAX_MEGABYTES} MB; ask for the file"
            )));
        }
    }
    Ok(text)
}
