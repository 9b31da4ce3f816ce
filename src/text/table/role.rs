//! What a column of a table of fish can hold, and the headings by which each is known.

use crate::text::abridged;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Frame,
    Time,
    /// The day to which a time of day belongs.
    Date,
    Id,
    /// One of several tanks in a video, each of which numbers its own fish.
    Arena,
    Species,
    Keypoint,
    Likelihood,
    Missing,
    X,
    Y,
    Vx,
    Vy,
}

impl Role {
    const ALL: [(&str, Self); 13] = [
        ("frame", Self::Frame),
        ("time", Self::Time),
        ("date", Self::Date),
        ("id", Self::Id),
        ("arena", Self::Arena),
        ("species", Self::Species),
        ("keypoint", Self::Keypoint),
        ("likelihood", Self::Likelihood),
        ("missing", Self::Missing),
        ("x", Self::X),
        ("y", Self::Y),
        ("vx", Self::Vx),
        ("vy", Self::Vy),
    ];

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(own, _)| own.eq_ignore_ascii_case(name.trim()));
        found.map(|&(_, role)| role).ok_or_else(|| {
            let known = Self::ALL.map(|(name, _)| name).join(", ");
            format!("a column cannot hold `{}`; the roles are {known}", abridged(name))
        })
    }

    /// The names that its column goes by. Of several in one table the earliest here counts, except
    /// that the data choose between several ids.
    pub(super) fn usual_names(self) -> &'static [&'static str] {
        match self {
            Self::Frame => &[
                "tick",
                "frame",
                "frames",
                "frame_idx",
                "frame_id",
                "frame_number",
                "frame_no",
                "frame_index",
                "fnum",
            ],
            Self::Time => &[
                "time",
                "t",
                "seconds",
                "time_s",
                "time_ms",
                "timestamp_ms",
                "trial_time",
                "recording_time",
                "position_t",
            ],
            Self::Date => &["date"],
            Self::Id => &[
                "id",
                "individual",
                "individuals",
                "ind",
                "identity",
                "track",
                "track_id",
                "track_name",
                "fish",
                "fish_id",
                "animal",
                "animal_id",
                "instance_name",
                "particle",
            ],
            Self::Arena => &["arena"],
            Self::Species => &["species"],
            Self::Keypoint => &["keypoint", "keypoints", "bodypart", "bodyparts", "node"],
            Self::Likelihood => &["likelihood", "confidence", "conf"],
            Self::Missing => &["missing"],
            Self::X | Self::Y | Self::Vx | Self::Vy => &[],
        }
    }
}

/// What the user has said about a table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    /// The heading of the column for each of some roles. An empty heading says that no column has
    /// that role.
    pub columns: Vec<(Role, String)>,
    /// Which of a fish's points to take.
    pub keypoint: Option<String>,
}

impl Hints {
    /// The heading that was last given for a role.
    pub(super) fn heading_for(&self, role: Role) -> Option<&str> {
        self.columns.iter().rfind(|(own, _)| *own == role).map(|(_, heading)| heading.as_str())
    }
}
