//! The comparisons of falling sand.

mod cells;
mod census;
mod materials;
mod on_falling_sand;

use bevy::math::IVec2;
use shoal::{Simulation, bindings::peers};

use self::cells::Cells;
use self::census::{Census, Course};
use self::on_falling_sand::{OnFallingSand, Settings};
use crate::comparison::{Comparison, Contender, Timing};
use crate::on_shoal::{OnShoal, Variant, simulate};
use crate::{Outcome, memory};

const AVALANCHE: &str = include_str!("../../../../assets/scenes/avalanche.toml");
const VOLCANO: &str = include_str!("volcano.toml");

/// By then `avalanche` is at rest in Shoal.
const SETTLING_TICKS: usize = 3000;
/// How far a spout is above the settled sand. The pile never grows as high.
const SPOUT_HEIGHT: i32 = 150;

pub fn comparisons() -> Vec<Comparison> {
    vec![avalanche(), at_rest(), one_spout(), volcano()]
}

fn avalanche() -> Comparison {
    let settings = Settings { chunk_size: 64, parallel: true, reacts: false };
    Comparison {
        title: "sand: avalanche, ticks 1 to 100".into(),
        timing: Timing::restarting(3, 100),
        prepare: Box::new(|folder| Cells::write(&simulate(AVALANCHE, 0)?, folder)),
        contenders: vec![
            shoal(Variant::Full, AVALANCHE.into(), 0),
            shoal(Variant::OneThread, AVALANCHE.into(), 0),
            peer(settings, Course::Fall),
            peer(settings.on_one_thread(), Course::Fall),
        ],
        notes: &[
            "The peer visits cells in random order, so a block frays from below and most has yet",
            "to fall by tick 100. Shoal has by then landed, and spends most of its time on sorting.",
            "Its top speed is 10 cells a tick to Shoal's 16, and it has no heat and no levelling.",
        ],
    }
}

fn at_rest() -> Comparison {
    let settings = Settings { chunk_size: 64, parallel: true, reacts: false };
    Comparison {
        title: "sand: avalanche at rest".into(),
        timing: Timing::going_on(200, 9, 100),
        prepare: Box::new(|folder| {
            let mut simulation = simulate(AVALANCHE, SETTLING_TICKS)?;
            let before = peers::cell_map(&simulation);
            (0..10).for_each(|_| simulation.tick());
            if peers::cell_map(&simulation) != before {
                return Err(format!("`avalanche` still moves at tick {SETTLING_TICKS}").into());
            }
            Cells::write(&simulation, folder)
        }),
        contenders: vec![
            shoal(Variant::Full, AVALANCHE.into(), SETTLING_TICKS),
            peer(settings, Course::Rest),
            peer(settings.on_one_thread(), Course::Rest),
        ],
        notes: &[
            "Both start from Shoal's settled cells. Asleep, the peer still looks for changes in",
            "each particle's entity.",
        ],
    }
}

fn one_spout() -> Comparison {
    let settings = Settings { chunk_size: 64, parallel: true, reacts: false };
    // At an entity to a grain, a full world would take the peer over 8 GB.
    let large = Dune { side: 4096, depth: 1024 };
    Comparison {
        title: "sand: one spout in a settled 4096 x 4096 world, a quarter full".into(),
        timing: Timing::going_on(100, 7, 100),
        prepare: Box::new(move |folder| Cells::write(&simulate(&large.toml(), 0)?, folder)),
        contenders: vec![
            large.on_shoal("Shoal"),
            Dune { side: 256, depth: 64 }.on_shoal("Shoal, 256 x 256"),
            // Pages that are never written take no memory, so only this shows the most a cell costs.
            Dune { side: 4096, depth: 3900 }.on_shoal("Shoal, 95% full"),
            large.on_peer(settings),
            large.on_peer(settings.on_one_thread()),
        ],
        notes: &[
            "Every spout is 150 cells above the sand, and fills only cells that have been left, so",
            "the amounts poured differ. Bytes a cell are the whole process's peak over the cells.",
        ],
    }
}

fn volcano() -> Comparison {
    let settings = Settings { chunk_size: 32, parallel: true, reacts: true };
    let toml =
        materials::VOLCANO_SYMBOLS.iter().fold(VOLCANO.to_owned(), |toml, (name, symbol)| {
            let name = format!("name = \"{name}\"");
            toml.replace(&name, &format!("{name}\nsymbol = \"{}\"", char::from(*symbol)))
        });
    Comparison {
        title: "sand: volcano, ticks 1 to 1,200".into(),
        timing: Timing::restarting(5, 1200),
        contenders: vec![
            shoal(Variant::Full, toml.clone(), 0),
            peer(settings, Course::Grow),
            peer(settings.on_one_thread(), Course::Grow),
        ],
        prepare: Box::new(move |folder| Cells::write(&simulate(&toml, 0)?, folder)),
        notes: &[
            "The peer's lava wells up, flows, boils water and lights wood. It has no heat, blasts,",
            "smoke from lava, growing plants, levelling or fish, all of which Shoal runs.",
        ],
    }
}

/// A square world with a flat bed of sand, and a spout above it.
#[derive(Clone, Copy)]
struct Dune {
    side: i32,
    depth: i32,
}

impl Dune {
    fn spout(self) -> IVec2 {
        IVec2::new(self.side / 2, self.depth + SPOUT_HEIGHT)
    }

    fn toml(self) -> String {
        let Self { side, depth } = self;
        let IVec2 { x, y } = self.spout();
        format!(
            "world = {{ width = {side}, height = {side} }}\n\
             paint = [{{ material = 'sand', rect = [0, 0, {side}, {depth}] }}]\n\
             spout = [{{ at = [{x}, {y}] }}]"
        )
    }

    fn on_peer(self, settings: Settings) -> Contender {
        Contender::new(settings.name(), move |folder| {
            let peer = OnFallingSand::start(&Cells::read(folder)?, settings, Course::Grow)?;
            Ok(peer.with_spout(self.spout()))
        })
    }

    fn on_shoal(self, name: &str) -> Contender {
        let inspect = move |simulation: &mut Simulation| {
            let per_cell = |bytes| bytes as f64 / f64::from(self.side * self.side);
            let cost = memory::peak_bytes().map(|it| format!(", {:.1} bytes a cell", per_cell(it)));
            Ok(describe(simulation)? + &cost.unwrap_or_default())
        };
        Contender::new(name, move |_| Ok(OnShoal::new(simulate(&self.toml(), 0)?, inspect)))
    }
}

fn shoal(variant: Variant, toml: String, age: usize) -> Contender {
    Contender::new(variant.name(), move |_| {
        Ok(OnShoal::new(variant.apply(simulate(&toml, age)?), describe))
    })
}

fn describe(simulation: &mut Simulation) -> Outcome<String> {
    Ok(Census::of(Cells::of(simulation).filled().map(|(at, _)| at)).to_string())
}

fn peer(settings: Settings, course: Course) -> Contender {
    Contender::new(settings.name(), move |folder| {
        OnFallingSand::start(&Cells::read(folder)?, settings, course)
    })
}
