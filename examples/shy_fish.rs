//! A steering rule with senses and a memory: fish that meet strangers take fright and hide in kelp.

use bevy::prelude::*;
use shoal::{
    FishId, Force, InterfacePlugin, Position, Scene, Senses, SimulationPlugin, SpeciesId, Steer,
    Tick,
};

/// How far a fish minds strangers and looks for kelp, in flock units.
const SIGHT: f32 = 1.5;

/// The share of its fright that a fish keeps from one tick to the next.
const FADING: f32 = 0.99;

/// How frightened a fish is: 0 when it is calm, and 1 when it has just met a stranger.
#[derive(Component, Default)]
struct Fright(f32);

fn main() -> Result<AppExit> {
    let scene = Scene::open("aquarium", &["flock.count=400"])?;
    Ok(App::new()
        .add_plugins((DefaultPlugins, SimulationPlugin::new(scene), InterfacePlugin::default()))
        .register_required_components::<FishId, Fright>()
        .add_systems(Tick, be_shy.in_set(Steer))
        .run())
}

/// Fish swim away from other species, and towards kelp until their fright has faded.
fn be_shy(
    senses: Senses,
    mut fish: Query<(&FishId, &SpeciesId, &Position, &mut Fright, &mut Force)>,
) {
    for (id, species, position, mut fright, mut force) in &mut fish {
        let neighbours = senses.neighbours(*id, *position, SIGHT);
        let strangers = neighbours.filter(|other| other.species != *species);
        let away: Vec2 = strangers.map(|other| -other.offset).sum();
        fright.0 = if away == Vec2::ZERO { fright.0 * FADING } else { 1.0 };
        force.0 += 0.5 * away.normalize_or_zero() + fright.0 * way_to_kelp(&senses, position.0);
    }
}

/// The way to the nearest kelp to the left, to the right or below; zero if none is in sight.
fn way_to_kelp(senses: &Senses, from: Vec2) -> Vec2 {
    let is_kelp = |place| senses.cell_at(place).is_some_and(|cell| cell.material == "kelp");
    let distances = (1..=20).map(|step| SIGHT * step as f32 / 20.0);
    distances
        .flat_map(|distance| [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y].map(|way| way * distance))
        .find(|&offset| is_kelp(from + offset))
        .map_or(Vec2::ZERO, Vec2::normalize)
}
