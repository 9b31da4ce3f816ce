//! Lays out the measures as CSV columns, for `--metrics`, sweeps and the Lab panel.

use super::Measures;
use crate::scene::Scene;

const SCALARS: [(&str, fn(&Measures) -> f64); 10] = [
    ("tick", |measures| measures.tick as f64),
    ("fish", |measures| measures.fish as f64),
    ("polarisation", |measures| measures.polarisation),
    ("rotation", |measures| measures.rotation),
    ("mean_speed", |measures| measures.mean_speed),
    ("nearest_neighbour", |measures| measures.nearest_neighbour),
    ("groups", |measures| measures.groups as f64),
    ("largest_group", |measures| measures.largest_group as f64),
    ("sand_x", |measures| measures.sand_x),
    ("sand_y", |measures| measures.sand_y),
];

/// Every measure but the counts of species and materials.
pub(super) fn scalars(measures: &Measures) -> impl Iterator<Item = f64> {
    SCALARS.iter().map(|(_, value)| value(measures))
}

/// The CSV columns of a scene's measures. Every species and material has one, since any may appear
/// during a run.
///
/// Their names start with a letter and hold no comma or quote, so they need no escaping.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    species: Vec<String>,
    materials: Vec<String>,
}

impl Columns {
    pub(crate) fn of(scene: &Scene) -> Self {
        Self {
            species: scene.species_table.iter().map(|(_, species)| species.name.clone()).collect(),
            materials: scene.materials.iter().skip(1).map(|(_, it)| it.name.clone()).collect(),
        }
    }

    pub(crate) fn names(&self) -> Vec<String> {
        (SCALARS.iter().map(|(name, _)| (*name).to_owned()))
            .chain(self.species.iter().map(|name| format!("species.{name}")))
            .chain(self.materials.iter().map(|name| format!("cells.{name}")))
            .collect()
    }

    /// What a measure needs in order to be defined: a column that counts something, and the least
    /// count. For example, `rotation` needs 2 in `fish`. Returns `None` if it is always defined.
    pub(crate) fn needs(measure: &str) -> Option<(&'static str, f64)> {
        match measure.trim_start_matches("sd.") {
            "polarisation" | "mean_speed" | "susceptibility" | "binder_cumulant"
            | "direction_cosine" => Some(("fish", 1.0)),
            "rotation" | "nearest_neighbour" => Some(("fish", 2.0)),
            "sand_x" | "sand_y" => Some(("cells.sand", 1.0)),
            _ => None,
        }
    }

    /// The names as a line of CSV.
    pub(crate) fn header(&self) -> String {
        self.names().join(",") + "\n"
    }

    /// A value for each of [`Self::names`].
    pub(crate) fn values(&self, measures: &Measures) -> impl Iterator<Item = f64> {
        let counts = (self.species.iter().map(|name| measures.species.get(name)))
            .chain(self.materials.iter().map(|name| measures.cells.get(name)))
            .map(|count| *count.unwrap_or(&0) as f64);
        scalars(measures).chain(counts)
    }

    /// The measures as a line of CSV.
    pub(crate) fn row(&self, measures: &Measures) -> String {
        csv_fields(self.values(measures)) + "\n"
    }
}

/// Joins numbers with commas. Each is the shortest text that reads back as the same number, and an
/// undefined one is an empty field.
pub(super) fn csv_fields(values: impl Iterator<Item = f64>) -> String {
    let field = |value: f64| if value.is_nan() { String::new() } else { value.to_string() };
    values.map(field).collect::<Vec<_>>().join(",")
}
