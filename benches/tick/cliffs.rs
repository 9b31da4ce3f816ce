//! Looks for sudden rises in cost: each kind of input at two sizes.

use std::fs;

use shoal::Scene;
use tempfile::TempDir;

use crate::program::in_turns;
use crate::timing::{Case, compare, milliseconds};
use crate::{Outcome, flock_toml};

/// A name, the ticks to run, and the scene at a scale of 1 or 10.
type Input = (&'static str, u32, fn(u32) -> String);

const INPUTS: [Input; 12] = [
    ("100,000 fish", 20, |scale| flock_toml(100_000 * scale, "")),
    ("20,000 piled, nearest 7", 5, |scale| {
        format!("flock = {{ count = {}, nearest = 7, start_radius = 0.5 }}", 20_000 * scale)
    }),
    ("10,000 fish, 100 hunters", 20, |scale| {
        flock_toml(
            10_000 * scale,
            &format!("species = {{ name = 'shark', count = {} }}", 100 * scale),
        )
    }),
    ("2 species of 10,000", 20, |scale| {
        let species = list(2 * scale, |nth| format!("name = 's{nth}', share = 1000"));
        flock_toml(20_000 * scale, &format!("species = {species}"))
    }),
    ("10,000 paints", 1, |scale| {
        let side = (1e6 * f64::from(scale)).sqrt() as u32;
        let paint = list(10_000 * scale, |nth| {
            let cell = nth * 9973 % (side * side);
            format!("rect = [{}, {}, 3, 3]", cell % side, cell / side)
        });
        format!("world = {{ width = {side}, height = {side} }}\npaint = {paint}")
    }),
    ("160 spouts", 100, |scale| {
        wide(
            scale,
            &format!(
                "spout = {}",
                list(160 * scale, |nth| format!("at = [{}, 280]", 10 * nth + 5))
            ),
        )
    }),
    ("6 reactions", 50, |scale| {
        let partners = list(6 * scale, |nth| format!("name = 'm{nth}'"));
        let reaction = |nth| format!("material = 'sand', touching = 'm{nth}', becomes = 'stone'");
        let sand = "paint = { material = 'sand', rect = [0, 200, 1600, 100], density = 0.3 }";
        wide(1, &format!("{sand}\nmaterial = {partners}\nreaction = {}", list(6 * scale, reaction)))
    }),
    ("40 pumps", 30, |scale| {
        let pump = |nth| format!("rect = [{}, 20, 8, 8], velocity = [0, 1]", 40 * nth + 16);
        let water = "paint = { material = 'water', rect = [0, 0, 16000, 60] }";
        wide(scale, &format!("fluid.enabled = true\n{water}\npump = {}", list(40 * scale, pump)))
    }),
    ("80 pockets", 60, |scale| {
        let cup = |nth| {
            let x = 20 * nth + 3;
            format!(
                "rect = [{x}, 10, 14, 22] }}, {{ material = 'empty', rect = [{}, 10, 10, 20]",
                x + 2
            )
        };
        let cups = list(80 * scale, cup);
        let water = "{ material = 'water', rect = [0, 0, 16000, 60] }";
        wide(scale, &format!("fluid.enabled = true\npaint = [{water}, {}", &cups[1..]))
    }),
    ("100 bodies", 100, |scale| {
        let block = |nth| {
            format!(
                "material = 'wood', rect = [{}, 30, 6, 6], loose = true, separate = true",
                16 * nth
            )
        };
        wide(scale, &format!("bodies.enabled = true\npaint = {}", list(100 * scale, block)))
    }),
    ("5,000 events", 200, |scale| {
        let event = |nth| format!("tick = {}, set.flock.noise = {}", nth % 200, nth % 7);
        format!("flock.count = 100\nevent = {}", list(5000 * scale, event))
    }),
    ("400 pools", 100, |scale| {
        let basin = |nth| {
            let [x, y] = [nth / 10 * 40, nth % 10 * 30];
            format!(
                "rect = [{x}, {y}, 40, 28] }}, {{ material = 'empty', rect = [{0}, {1}, 36, 26] }},
                {{ material = 'water', rect = [{0}, {1}, 10, 24]",
                x + 2,
                y + 2
            )
        };
        wide(scale, &format!("paint = {}", list(400 * scale, basin)))
    }),
];

fn list(count: u32, entry: impl Fn(u32) -> String) -> String {
    format!("[{}]", (0..count).map(|nth| format!("{{ {} }},\n", entry(nth))).collect::<String>())
}

fn wide(scale: u32, rest: &str) -> String {
    format!("world = {{ width = {}, height = 300 }}\n{rest}", 1600 * scale)
}

pub fn ten_times_the_input() -> Outcome {
    let folder = TempDir::new()?;
    println!("  {:28} {:>28} {:>28}", "", "a tick: ms, and at ten times", "the whole run");
    for (name, ticks, scene) in INPUTS {
        fs::write(folder.path().join("small.toml"), scene(1))?;
        fs::write(folder.path().join("large.toml"), scene(10))?;
        let args = ["small", "large"].map(|size| format!("{size}.toml --ticks {ticks}"));
        let [small, large] = in_turns(folder.path(), 3, &args)?;
        let ticking = large.ms_per_tick / small.ms_per_tick;
        let in_all = large.ms_in_all / small.ms_in_all;
        println!(
            "  {name:28} {:10.3} {:10.3} {ticking:5.1}x {:10.0} {:10.0} {in_all:5.1}x",
            small.ms_per_tick, large.ms_per_tick, small.ms_in_all, large.ms_in_all,
        );
    }
    Ok(())
}

pub fn four_times_the_reactions() -> Outcome {
    let case = |name, count| {
        let materials = list(160, |nth| format!("name = 'm{nth}'"));
        let reaction = |nth| {
            format!("material = 'm{}', touching = 'm{}', becomes = 'stone'", nth % 160, nth / 160)
        };
        let toml = format!("material = {materials}\nreaction = {}", list(count, reaction));
        Scene::from_toml(&toml)?;
        Outcome::<Case>::Ok((
            name,
            Box::new(move || milliseconds(|| drop(Scene::from_toml(&toml)))),
        ))
    };
    compare(vec![case("2,500, read once", 2500)?, case("10,000", 10_000)?]);
    Ok(())
}
