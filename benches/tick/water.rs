//! What moving water costs, each case beside its baseline, on two threads.

use shoal::{Scene, Simulation};

use crate::timing::{compare, restarting, running, time};
use crate::{Outcome, TWO};

/// By then the wave has crossed the tank, climbed the far wall and fallen back.
const DAM_TICKS: usize = 300;
/// A tank gets this long to come to rest by itself.
const CALMING_TICKS: usize = 30_000;

pub fn breaking_dam() -> Outcome {
    let column = "{ material = 'water', rect = [0, 0, 200, 280] }";
    let without = scene([640, 360], column, false)?;
    let with = scene([640, 360], column, true)?;
    compare(vec![
        restarting("fluid off", || start(&without), DAM_TICKS),
        restarting("fluid on", || start(&with), DAM_TICKS),
    ]);
    Ok(())
}

/// The tank at rest is the sloshing one later on, so the ratio shows whether it falls asleep.
pub fn sloshing_and_at_rest() -> Outcome {
    let scene = tilted_tank([640, 360])?;
    compare(vec![
        restarting("sloshing, ticks 1 to 200", || start(&scene), 200),
        running("at rest, from tick 30,000", start(&scene), CALMING_TICKS, 1000),
    ]);
    Ok(())
}

/// A ball of water falls into a lake, which is as wide as the world and half as deep.
pub fn splash() -> Outcome {
    let lake = |side: u32| {
        let middle = side / 2;
        let lake = format!("{{ material = 'water', rect = [0, 0, {side}, {middle}] }}");
        let ball = format!("[{}, {}, 32, 32]", middle - 16, middle + 60);
        scene([side, side], &format!("{lake}, {{ material = 'water', ellipse = {ball} }}"), true)
    };
    // A new world's first ticks look at every cell once. The ball is still falling after them.
    let splashing = |scene: Scene| {
        move || {
            let mut simulation = start(&scene);
            time(&mut simulation, 20);
            simulation
        }
    };
    compare(vec![
        restarting("512 x 512", splashing(lake(512)?), 200),
        restarting("4096 x 4096", splashing(lake(4096)?), 200),
    ]);
    Ok(())
}

pub fn four_times_the_water() -> Outcome {
    let small = tilted_tank([640, 360])?;
    let large = tilted_tank([1280, 720])?;
    compare(vec![
        restarting("640 x 360", || start(&small), 150),
        restarting("1280 x 720", || start(&large), 150),
    ]);
    Ok(())
}

/// A hundred blocks side by side drop on to the slope of a sloshing tank, and ride it.
pub fn bodies_in_a_row() -> Outcome {
    beside_the_bare_tank(&blocks_afloat(1, [4, 4]))
}

pub fn bodies_in_a_raft() -> Outcome {
    beside_the_bare_tank(&raft_toml())
}

/// Larger blocks do not fit side by side, and jostle in a raft that is two deep.
pub fn raft_toml() -> String {
    blocks_afloat(2, [10, 6])
}

fn blocks_afloat(rows: u32, [width, height]: [u32; 2]) -> String {
    let block = |nth: u32| {
        let x = 6 + nth / rows * rows * 25 / 4;
        let y = 218 - x * 72 / 640 + nth % rows * (height + 2);
        format!("{{ material = 'wood', rect = [{x}, {y}, {width}, {height}], loose = true }}")
    };
    let blocks: Vec<_> = (0..100).map(block).collect();
    let paint = format!("{}, {}", tilted_water([640, 360]), blocks.join(", "));
    format!("bodies.enabled = true\n{}", toml([640, 360], &paint, true))
}

fn beside_the_bare_tank(with_blocks: &str) -> Outcome {
    let without = tilted_tank([640, 360])?;
    let with = Scene::from_toml(with_blocks)?;
    compare(vec![
        restarting("no bodies", || start(&without), 400),
        restarting("100 wooden blocks", || start(&with), 400),
    ]);
    Ok(())
}

/// The vessel stands in a pool, and has been left to come to rest.
pub fn sealed_vessel() -> Outcome {
    let pool = "{ material = 'water', rect = [0, 0, 640, 200] }";
    let vessel = "{ material = 'metal', rect = [200, 0, 240, 160] }, { material = 'empty', rect = [204, 4, 232, 152] }";
    let without = scene([640, 360], pool, true)?;
    let with = scene([640, 360], &format!("{pool}, {vessel}"), true)?;
    compare(vec![
        running("a still pool", start(&without), 2000, 5000),
        running("with a sealed vessel", start(&with), 2000, 5000),
    ]);
    Ok(())
}

/// A tank that is half full of water, whose surface starts on a slope.
fn tilted_tank(size: [u32; 2]) -> Outcome<Scene> {
    scene(size, &tilted_water(size), true)
}

fn tilted_water([width, height]: [u32; 2]) -> String {
    let left = height * 6 / 10;
    let right = height * 4 / 10;
    let corners = format!("[[0, 0], [0, {left}], [{width}, {right}], [{width}, 0]]");
    format!("{{ material = 'water', polygon = {corners} }}")
}

fn scene(size: [u32; 2], paint: &str, has_fluid: bool) -> Outcome<Scene> {
    Ok(Scene::from_toml(&toml(size, paint, has_fluid))?)
}

/// A scene's text, with the gravity of the built-in scenes.
fn toml([width, height]: [u32; 2], paint: &str, has_fluid: bool) -> String {
    format!(
        "world = {{ width = {width}, height = {height} }}
        sand.gravity = 0.06
        fluid.enabled = {has_fluid}
        paint = [{paint}]"
    )
}

fn start(scene: &Scene) -> Simulation {
    Simulation::new(scene).with_threads(TWO)
}
