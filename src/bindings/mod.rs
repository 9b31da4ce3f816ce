//! What the Python package in `python` is built on. Not part of the API.
//!
//! Arrays cross as native bytes, and results as the JSON and CSV that the command line writes.

mod forces;
mod session;
mod sweep;

use std::path::PathBuf;

pub use session::Session;
pub use sweep::{Run, Sweep};

use crate::SceneError;
use crate::scene::read_bytes;
use crate::scene::table::{Hints, Role};
use crate::tracks::{TrackOptions, Tracks};

/// The arguments of `shoal measure`.
#[derive(serde::Deserialize)]
struct MeasureRequest {
    paths: Vec<PathBuf>,
    fps: Option<f64>,
    scale: Option<f64>,
    y_down: bool,
    keypoint: Option<String>,
    columns: Vec<(String, String)>,
    group_radius: Option<f64>,
    species: Option<String>,
}

/// The table that `shoal measure` writes, for its arguments as JSON.
pub fn measure(request: &str) -> Result<Vec<u8>, SceneError> {
    let MeasureRequest { paths, fps, scale, y_down, keypoint, columns, group_radius, species } =
        serde_json::from_str(request).map_err(refusal)?;
    let columns = columns.into_iter().map(|(role, heading)| Ok((Role::named(&role)?, heading)));
    let columns = columns.collect::<Result<_, String>>().map_err(refusal)?;
    let hints = Hints { columns, keypoint, ..Default::default() };
    let options = TrackOptions { fps, scale, y_down, group_radius, hints, ..Default::default() };
    let tracks = Tracks::read(&read_bytes, &paths, &options)?;
    let species = species.map(|name| tracks.species(&name)).transpose()?;
    let mut table = Vec::new();
    tracks.write_measures(species, &mut table).map_err(refusal)?;
    Ok(table)
}

fn refusal(cause: impl ToString) -> SceneError {
    SceneError::new(cause.to_string())
}
