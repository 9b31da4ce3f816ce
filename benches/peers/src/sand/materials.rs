//! Shoal's materials and reactions, as nearly as bevy_falling_sand can express them.
//!
//! Symbols, densities and most chances are Shoal's. The peer has no heat, so what would cool or
//! condense does so by chance.

use std::time::Duration;

use bevy::prelude::*;
use bevy_falling_sand::prelude::*;

pub const SAND: u8 = b's';
pub const STONE: u8 = b'#';
const WATER: u8 = b'w';
const LAVA: u8 = b'l';
const SOIL: u8 = b'd';
const SEED: u8 = b'e';
const GUNPOWDER: u8 = b'u';
const CINDER: u8 = b'r';
const WOOD: u8 = b'W';
const EMBER: u8 = b'E';
const FIRE: u8 = b'x';
const SMOKE: u8 = b'z';
const STEAM: u8 = b'v';
pub const MAGMA: u8 = b'1';
const BASALT: u8 = b'2';
const LEAVES: u8 = b'3';
/// Magma at the surface. Only this wells up, which spares the peer the buried rest.
pub const OPEN_MAGMA: u8 = b'4';

/// The materials that `volcano` adds, and leaves without symbols.
pub const VOLCANO_SYMBOLS: [(&str, u8); 3] =
    [("magma", MAGMA), ("basalt", BASALT), ("leaves", LEAVES)];

/// The peer's timers count time, not ticks.
pub const TICK: Duration = Duration::from_micros(16_667);
/// As in the peer's own introduction: a cell a tick faster for every 5 cells fallen, up to 10.
const FALLING: Speed = Speed::new(5, 10);

pub fn id(symbol: u8) -> ParticleTypeId {
    ParticleTypeId::from_raw(symbol.into())
}

pub fn define(world: &mut World) {
    for symbol in [STONE, BASALT, MAGMA, WOOD, LEAVES] {
        add(world, symbol, ());
    }
    for (symbol, density) in [(SAND, 1600), (SOIL, 1300), (SEED, 1050), (GUNPOWDER, 1700)] {
        add(world, symbol, powder(density));
    }
    add(world, WATER, (flowing(-1), Density(1000), FALLING));
    add(world, CINDER, (powder(2550), ChanceMutation::new(id(STONE), 0.02)));
    add(world, SMOKE, (gas(3), ChanceLifetime::new(0.006)));
    add(world, STEAM, (gas(2), ChanceMutation::new(id(WATER), 0.005)));
    add(world, FIRE, (gas(1), ChanceLifetime::new(0.05), ChanceMutation::new(id(SMOKE), 0.012)))
        .insert(kindling());
    add(world, EMBER, (giving_off(FIRE, 0.25), ChanceLifetime::new(0.005), kindling()));
    add(world, OPEN_MAGMA, giving_off(LAVA, 0.16));
    let quenching = ContactRule { consumes: Consumes::Source, ..turning(WATER, CINDER, 0.5) };
    let reactions = kindling().with_rule(turning(WATER, STEAM, 0.5)).with_rule(quenching);
    add(world, LAVA, (flowing(-1), Density(2500), Speed::new(5, 2), reactions));
}

fn add(world: &mut World, symbol: u8, traits: impl Bundle) -> EntityWorldMut<'_> {
    world.spawn((ParticleType::from_id(id(symbol)), traits))
}

/// Straight on, or else along a diagonal. `dy` is 1 for up and -1 for down.
fn steps(dy: i32) -> Vec<Vec<IVec2>> {
    vec![vec![IVec2::new(0, dy)], vec![IVec2::new(-1, dy), IVec2::new(1, dy)]]
}

fn flowing(dy: i32) -> Movement {
    let mut steps = steps(dy);
    steps.push(vec![IVec2::NEG_X, IVec2::X]);
    steps.into()
}

fn powder(density: u32) -> impl Bundle {
    (Movement::from(steps(-1)), Density(density), FALLING)
}

fn gas(density: u32) -> impl Bundle {
    (flowing(1), Density(density), Speed::new(1, 1))
}

/// Burning for ever is the peer's one way to fill the empty cells round a particle.
fn giving_off(product: u8, chance: f64) -> Flammable {
    Flammable::new(Duration::from_secs(3600), TICK)
        .with_reaction(BurnProduct::new(id(product), chance))
        .with_ignites_on_spawn()
}

fn kindling() -> ContactReaction {
    let rules = [(WOOD, EMBER, 0.04), (LEAVES, EMBER, 0.2), (GUNPOWDER, FIRE, 1.0)];
    ContactReaction::new(rules.map(|(touched, into, chance)| turning(touched, into, chance)))
}

fn turning(touched: u8, into: u8, chance: f64) -> ContactRule {
    let target = id(touched);
    let becomes = id(into);
    ContactRule { target, becomes, chance, radius: 1.0, consumes: Consumes::Target }
}
