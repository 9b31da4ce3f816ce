//! The comparisons of flocks.

mod on_bevy;
mod on_krabmaga;
mod peer;
mod rules;
mod state;

use std::path::Path;

use bevy::math::Vec2;
use shoal::{Simulation, bindings::peers};

use self::peer::{Peer, Reference};
use self::rules::{Fish, Tank};
use crate::Outcome;
use crate::comparison::{Comparison, Contender, Timing};
use crate::on_shoal::{OnShoal, Variant, simulate};

/// By then schools have formed, and a fish has about 10 neighbours.
const SCHOOLING_TICKS: usize = 320;
/// By then the fish from the corners of the small tank have reached the cursor.
const PILING_TICKS: usize = 60;

type StartPeer = fn(Tank, Vec<Fish>) -> Box<dyn Peer>;
const PEERS: [(&str, StartPeer); 2] =
    [("krabmaga", on_krabmaga::start), ("plain Bevy", on_bevy::start)];

const NOTES: &[&str] = &[
    "The peers run the same rules on their own grids, and get the fish in the order of their ids.",
    "Unlike Shoal, they do not part fish that share a place. krabmaga runs on one thread.",
];

pub fn comparisons() -> Vec<Comparison> {
    vec![
        against_peers("1,000 fish", Flock::schooled(1_000), Timing::going_on(2, 9, 10)),
        against_peers("10,000 fish", Flock::schooled(10_000), Timing::going_on(2, 9, 10)),
        against_peers("100,000 fish", Flock::schooled(100_000), Timing::going_on(2, 9, 5)),
        against_peers("1,000,000 fish", Flock::schooled(1_000_000), Timing::going_on(2, 5, 2)),
        against_peers(
            "20,000 piled on the cursor",
            Flock::piled(20_000),
            Timing::going_on(1, 5, 1),
        ),
        scaling(),
    ]
}

/// Fish at classic values, as they are after some ticks in Shoal.
#[derive(Clone, Copy)]
struct Flock {
    count: u32,
    tank: Tank,
    age: usize,
}

impl Flock {
    /// One fish to a square unit.
    fn schooled(count: u32) -> Self {
        let tank = Tank { side: (count as f32).sqrt().round(), cursor: None };
        Self { count, tank, age: SCHOOLING_TICKS }
    }

    fn piled(count: u32) -> Self {
        Self { count, tank: Tank { side: 3.0, cursor: Some(Vec2::splat(1.5)) }, age: PILING_TICKS }
    }

    fn simulate(self) -> Outcome<Simulation> {
        let Self { count, tank: Tank { side, cursor }, age } = self;
        let world = format!("world = {{ width = {side}, height = {side}, cells_per_unit = 1 }}");
        let cursor = cursor.map_or(String::new(), |Vec2 { x, y }| {
            format!("flock.cursor = {{ radius = {side}, at = [{x}, {y}] }}")
        });
        simulate(&format!("{world}\nflock.count = {count}\n{cursor}"), age)
    }
}

fn against_peers(title: &str, flock: Flock, timing: Timing) -> Comparison {
    let variants = [Variant::Full, Variant::WithoutSimd, Variant::OneThread];
    let peers = PEERS.map(|(name, start)| {
        Contender::new(name, move |folder| Ok(start(flock.tank, state::read_start(folder)?)))
    });
    Comparison {
        title: format!("flock: {title}"),
        timing,
        prepare: Box::new(move |folder| prepare(flock, timing, folder)),
        contenders: variants.map(|it| shoal_variant(it, flock)).into_iter().chain(peers).collect(),
        notes: NOTES,
    }
}

/// Writes the starting state, and checks the peers on it.
fn prepare(flock: Flock, timing: Timing, folder: &Path) -> Outcome {
    let mut simulation = flock.simulate()?;
    state::write_start(folder, &peers::fish(&simulation))?;
    let mean_neighbours = peers::mean_neighbours(&mut simulation);
    println!("  Shoal starts with {mean_neighbours:.4} neighbours a fish, at tick {}.", flock.age);
    simulation.tick();
    let velocities = peers::fish(&simulation).into_iter().map(|[.., vx, vy]| Vec2::new(vx, vy));
    let reference = Reference { mean_neighbours, next_velocities: velocities.collect() };
    for (name, start) in PEERS {
        reference.check(name, start(flock.tank, state::read_start(folder)?).as_mut())?;
    }
    (1..timing.ticks_a_start()).for_each(|_| simulation.tick());
    state::write_last_checksum(folder, simulation.checksum())
}

/// It swims to the starting state by itself, as loading that would add to its peak memory.
fn shoal_variant(variant: Variant, flock: Flock) -> Contender {
    Contender::new(variant.name(), move |folder| {
        let expected = state::read_last_checksum(folder)?;
        Ok(OnShoal::new(variant.apply(flock.simulate()?), move |simulation| {
            if simulation.checksum() != expected {
                return Err("this is not the flock that the peers were checked against".into());
            }
            describe(simulation)
        }))
    })
}

fn describe(simulation: &mut Simulation) -> Outcome<String> {
    Ok(peer::describe(peers::mean_neighbours(simulation)))
}

fn scaling() -> Comparison {
    let sizes = [("100,000 fish", 100_000), ("1,000,000 fish", 1_000_000), ("100 fish", 100)];
    let contender = |(name, count): (&str, u32)| {
        Contender::new(name, move |_| {
            Ok(OnShoal::new(Flock::schooled(count).simulate()?, describe))
        })
    };
    Comparison {
        title: "flock: Shoal's scaling".into(),
        timing: Timing::going_on(2, 9, 10),
        prepare: Box::new(|_| Ok(())),
        contenders: sizes.map(contender).into(),
        notes: &[],
    }
}
