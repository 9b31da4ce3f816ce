//! Reads `--shard K/N`, which splits the runs of a sweep between several processes.

use std::str::FromStr;

/// The `K`th of `N` equal parts of a sweep, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    nth: u64,
    count: u64,
}

impl Shard {
    /// Whether a run belongs to this shard. Runs are dealt out in turn, so that each shard gets its
    /// share of the slow ones.
    pub(crate) fn holds(self, run: u64) -> bool {
        run % self.count == self.nth - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(nth, count)| {
            Some(Self { nth: nth.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.nth))
            .ok_or("write it as K/N, with K from 1 to N")
    }
}
