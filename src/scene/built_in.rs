//! The scenes, materials and species that are embedded in the binary.

use super::{Scene, SceneError};
use crate::text::abridged;

/// The materials and species that a scene file starts from, as TOML.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tables<'a> {
    /// The materials and their reactions.
    pub materials: &'a str,
    pub species: &'a str,
}

impl Tables<'static> {
    pub(super) const BUILT_IN: Self = Self {
        materials: include_str!("../../assets/materials.toml"),
        species: include_str!("../../assets/species.toml"),
    };
    /// What a save starts from, because it holds all of its own.
    pub(super) const EMPTY: Self = Self { materials: "", species: "" };
}

/// A scene file from `assets/scenes`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub shelf: Shelf,
    pub toml: &'static str,
}

/// What a built-in scene is for, which decides its heading in the window's list of scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Play,
    Build,
    Challenge,
    Learn,
    Measure,
}

macro_rules! built_in {
    ($($shelf:ident: $($name:literal),+;)*) => {
        &[$($(BuiltIn {
            name: $name,
            shelf: Shelf::$shelf,
            toml: include_str!(concat!("../../assets/scenes/", $name, ".toml")),
        }),+),*]
    };
}

/// In the order in which they are offered.
pub(crate) const BUILT_IN: &[BuiltIn] = built_in![
    Play: "aquarium", "dam-break", "volcano", "harbour", "deep-sea", "lava-cave", "river", "surf", "icebergs", "reef",
        "bait-ball", "sealed-jar", "garden", "fountain", "eel", "diving-bell", "cannon";
    Build: "empty", "new-coast", "new-caves", "new-river", "new-volcano", "water-wheel", "hydro-dam", "steam-engine", "circuits";
    Challenge: "stranded", "chute", "round-up", "ferry", "water-tower", "air-supply", "steam-lift", "siege",
        "own-jar", "lighthouse", "gas-works";
    Learn: "classic-boids", "classic-sand", "scan-orders", "hourglass", "vessels", "siphon",
        "evolution", "guppies", "ohm", "adder";
    Measure: "neck", "lever", "cooling", "lock", "school", "mill", "swarm", "vicsek", "couzin", "leaders", "ocean", "million", "avalanche";
];

/// The scene that `shoal` opens when it is given none.
pub(crate) const DEFAULT_SCENE: &str = BUILT_IN[0].name;

impl BuiltIn {
    pub(crate) fn named(name: &str) -> Result<Self, SceneError> {
        let found = BUILT_IN.iter().find(|scene| scene.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let known: Vec<_> = BUILT_IN.iter().map(|scene| scene.name).collect();
            SceneError::new(format!(
                "there is no scene `{}`; the built-in ones are {}",
                abridged(name),
                known.join(", ")
            ))
        })
    }

    pub(crate) fn read(self) -> Result<Scene, SceneError> {
        Scene::read(self.name, self.toml, &[])
    }
}
