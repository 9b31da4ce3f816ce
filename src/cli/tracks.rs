//! The flags by which `shoal measure`, `shoal fit` and `shoal play` read a tracker's files.

use std::path::PathBuf;

use super::{CommandError, remark};
use crate::lab::tracks::{TrackOptions, Tracks};
use crate::scene::read_bytes;
use crate::text::table::{Hints, Role};

#[derive(Debug, clap::Args)]
pub(super) struct TrackArgs {
    /// One table of all fish, long or wide, or one file for each fish, or a NumPy array of
    /// frames × fish × 2
    #[arg(value_name = "TRACKS.csv", required = true)]
    pub files: Vec<PathBuf>,
    /// Frames a second, by which speeds are per second [default: by the file's times]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<f64>,
    /// Multiply every length by this, such as the centimetres in a pixel
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    scale: Option<f64>,
    /// The file's y points down, as in a video
    #[arg(long)]
    y_down: bool,
    /// Which point of a fish is its place, where the file has several [default: their centre]
    #[arg(long, value_name = "NAME")]
    keypoint: Option<String>,
    /// A point that is less likely than this is a gap [default: 0.6]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    min_likelihood: Option<f64>,
    /// Say what a column holds, such as id=tag, or with time= that there is none; may be repeated
    #[arg(long = "column", value_name = "ROLE=HEADING", value_parser = column)]
    columns: Vec<(Role, String)>,
    /// The longest step within a group, after --scale [default: three times the median distance
    /// to the nearest neighbour]
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    group_radius: Option<f64>,
}

impl TrackArgs {
    /// Reads the tracks, and says on stderr how the files were understood.
    pub(super) fn read(&self) -> Result<Tracks, CommandError> {
        let options = TrackOptions {
            fps: self.fps,
            scale: self.scale,
            y_down: self.y_down,
            group_radius: self.group_radius,
            min_likelihood: self.min_likelihood,
            hints: Hints { columns: self.columns.clone(), keypoint: self.keypoint.clone() },
        };
        let tracks = Tracks::read(&read_bytes, &self.files, &options)?;
        remark(&tracks.account);
        Ok(tracks)
    }
}

fn column(text: &str) -> Result<(Role, String), String> {
    let (role, heading) = text.split_once('=').ok_or("write it as ROLE=HEADING, such as id=tag")?;
    Ok((Role::named(role)?, heading.into()))
}
