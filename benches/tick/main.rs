//! Times whole ticks. Each case runs beside its baseline, in turns, so that both meet the same
//! machine. `cargo bench -- WORD` runs the comparisons whose title has that word.
#![expect(clippy::print_stdout, reason = "the table is the result")]

mod baseline;
mod cliffs;
mod electricity;
mod life;
mod probes;
mod program;
mod threads;
mod timing;
mod water;

use std::error::Error;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::process::{Child, Command, Stdio};

use shoal::{Scene, Simulation};
use tempfile::TempDir;

use crate::timing::{compare, milliseconds, restarting, running, time};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The same as the program has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Ticks before a flock is timed, by which schools have formed.
const SCHOOLING_TICKS: usize = 200;
/// A second species, with a speed, a radius and weights of its own.
const OTHER_SPECIES: &str = "species = [{ name = 'other', share = 1, speed = 1.3, separation.weight = 1.2, alignment = { radius = 0.8, weight = 0.7 }, cohesion.weight = 2 }]";
const TWO: NonZeroUsize = NonZeroUsize::MIN.saturating_add(1);

fn main() -> Outcome {
    let comparisons: [(&str, fn() -> Outcome); 30] = [
        ("baseline: another commit", baseline::against_another_commit),
        ("cliffs: ten times the input", cliffs::ten_times_the_input),
        ("reading: four times the reactions", cliffs::four_times_the_reactions),
        ("threads: one and two, in every scene", threads::in_every_scene),
        ("busy: another thread spins all the time", threads::beside_a_busy_core),
        ("lab: what the options cost 100,000 fish", options),
        ("lab: measuring 100,000 fish once", measuring),
        ("lab: 1,000 runs of 100 fish for 1,000 ticks", sweep),
        ("probes: in the aquarium, from tick 600", probes::in_the_aquarium),
        ("probes: over a heap of 1024 x 512 at rest", probes::at_rest),
        ("probes: the correlation length of 10,000 fish", probes::correlation_length),
        ("sand: 1024 x 1024, top half falling", fall_and_rest),
        ("water: a 1024 x 1024 lake", pouring_and_settled),
        ("aquarium: 640 x 360, from tick 1,000", aquarium),
        ("life: the ecosystem in the aquarium, from tick 600", life::in_the_aquarium),
        ("life: the traits of 100,000 fish", life::traits),
        ("life: ten times the water", life::ten_times_the_water),
        ("life: evolution, ticks 1 to 20,000", life::evolution),
        ("electricity: a speckled block of 320 x 180 at rest", electricity::at_rest),
        ("electricity: a sloshing tank of 640 x 360, ticks 1 to 480", electricity::sloshing),
        ("electricity: the adder, counting", electricity::adder),
        ("electricity: the first solve of ten times the cells", electricity::ten_times_the_cells),
        ("habitat: what terrain, species and `nearest` cost 100,000 fish", habitat),
        ("fluid: a breaking dam in 640 x 360, ticks 1 to 300", water::breaking_dam),
        ("fluid: a tank of 640 x 360, sloshing and come to rest", water::sloshing_and_at_rest),
        ("fluid: one splash in a small and a large world, ticks 21 to 220", water::splash),
        ("fluid: a sloshing tank, and one twice as wide and deep", water::four_times_the_water),
        ("fluid: a sealed vessel at rest", water::sealed_vessel),
        ("bodies: blocks of 4 x 4 on waves in 640 x 360, ticks 1 to 400", water::bodies_in_a_row),
        ("bodies: blocks of 10 x 6 on the same waves", water::bodies_in_a_raft),
    ];
    let word = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    for (title, compare) in comparisons.iter().filter(|(title, _)| title.contains(&word)) {
        println!("\n{title}");
        compare()?;
    }
    Ok(())
}

fn options() -> Outcome {
    let all =
        "flock.noise = 2\nflock.field_of_view = 270\nflock.min_speed = 0.3\nflock.max_turn = 45";
    let start = |extra| Outcome::Ok(Simulation::new(&flock_with(100_000, extra)?));
    compare(vec![
        running("classic", start("")?, SCHOOLING_TICKS, 10),
        running("all four options", start(all)?, SCHOOLING_TICKS, 10),
        running("all four options, scalar", start(all)?.without_simd(), SCHOOLING_TICKS, 10),
    ]);
    Ok(())
}

fn measuring() -> Outcome {
    let mut measured = Simulation::new(&flock(100_000)?);
    time(&mut measured, SCHOOLING_TICKS);
    compare(vec![
        running("a tick", Simulation::new(&flock(100_000)?), SCHOOLING_TICKS, 10),
        ("all measures", Box::new(|| milliseconds(|| drop(black_box(measured.measures()))))),
    ]);
    Ok(())
}

/// This runs the program itself, so that all of a sweep's work counts: reading, measuring and writing.
fn sweep() -> Outcome {
    const TICKS: usize = 1000 * 1000;
    let cores = std::thread::available_parallelism()?.get();
    let all_at_once = |copies: usize, args: String| {
        let start = move |folder: &TempDir| {
            Command::new(program::THIS_BUILD)
                .args(args.split(' '))
                .current_dir(folder)
                .stdout(Stdio::null())
                .spawn()
        };
        let succeeds = |child: std::io::Result<Child>| {
            child.and_then(|mut it| it.wait()).is_ok_and(|it| it.success())
        };
        move || {
            let folders: Vec<_> = (0..copies).flat_map(|_| TempDir::new()).collect();
            let run = || {
                let children: Vec<_> = folders.iter().map(&start).collect();
                assert_eq!(children.into_iter().map(succeeds).filter(|&it| it).count(), copies);
            };
            milliseconds(run) / TICKS as f64
        }
    };
    let long_run = format!("run classic-boids --threads 1 --ticks {}", TICKS / cores);
    let sweep = "sweep classic-boids --repeats 1000 --ticks 1000 --out runs.csv".into();
    compare(vec![
        ("one long run on each core", Box::new(all_at_once(cores, long_run))),
        ("the sweep", Box::new(all_at_once(1, sweep))),
    ]);
    Ok(())
}

fn fall_and_rest() -> Outcome {
    let scene = sandfall()?;
    compare(vec![
        restarting("in full fall, ticks 1 to 40", || Simulation::new(&scene), 40),
        running("at rest", Simulation::new(&scene), 200, 1000),
    ]);
    Ok(())
}

fn pouring_and_settled() -> Outcome {
    let lake = |spout| {
        Scene::from_toml(&format!(
            "world = {{ width = 1024, height = 1024 }}\npaint = [{{ material = 'water', rect = [0, 0, 1024, 700] }}]\nspout = [{{ material = 'water', at = [512, 1000], {spout} }}]"
        ))
    };
    compare(vec![
        running("while a spout pours", Simulation::new(&lake("")?), 300, 100),
        running("settled", Simulation::new(&lake("ticks = 300")?), 3000, 1000),
    ]);
    Ok(())
}

fn aquarium() -> Outcome {
    let scene = Scene::open("aquarium", &[])?;
    compare(vec![
        running("2 threads", Simulation::new(&scene).with_threads(TWO), 1000, 200),
        running("1 thread", Simulation::new(&scene).with_threads(NonZeroUsize::MIN), 1000, 200),
    ]);
    Ok(())
}

fn habitat() -> Outcome {
    let case = |name, extra| {
        Outcome::Ok(running(
            name,
            Simulation::new(&flock_with(100_000, extra)?),
            SCHOOLING_TICKS,
            10,
        ))
    };
    compare(vec![
        case("no terrain, one species", "")?,
        case("a floor of stone", "paint = [{ rect = [0, 0, 316, 4] }]")?,
        case("two species", OTHER_SPECIES)?,
        case("the nearest 7", "flock.nearest = 7")?,
    ]);
    Ok(())
}

/// A flock with the classic rules, in a world that has a square unit for each fish.
fn flock(fish: u32) -> Outcome<Scene> {
    flock_with(fish, "")
}

fn flock_with(fish: u32, extra: &str) -> Outcome<Scene> {
    Ok(Scene::from_toml(&flock_toml(fish, extra))?)
}

fn flock_toml(fish: u32, extra: &str) -> String {
    let side = f64::from(fish).sqrt().round();
    format!(
        "world = {{ width = {side}, height = {side}, cells_per_unit = 1 }}\nflock.count = {fish}\n{extra}"
    )
}

fn sandfall() -> Outcome<Scene> {
    Ok(Scene::from_toml(
        "world = { width = 1024, height = 1024 }\npaint = [{ material = 'sand', rect = [0, 512, 1024, 512] }]",
    )?)
}
