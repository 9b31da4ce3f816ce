//! Monkey tests: random input to the real window, which must neither break nor leak memory.
//!
//! `SHOAL_MONKEY_STEPS` and `SHOAL_MONKEY_SEED` set the number of actions and the seed. One seed gives
//! the same actions on any machine.

use std::{env, fs};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tempfile::tempdir;

use crate::screen::{Process, Screen, wait_until};
use crate::shoal;

const KEYS: &str = "1 2 3 4 4 4 5 6 7 8 l b e g i p m space space n r o h s k f t y x c d z q 9 F1 F2 F11 0 plus minus \
    Left Right Up Down bracketleft bracketright Delete Tab ctrl+z ctrl+z ctrl+z ctrl+y ctrl+a ctrl+c ctrl+x";
/// Undo, rewind and a million fish together stay under this.
const MAX_MEGABYTES: u64 = 2000;

/// Draws, undoes, redoes, copies, pastes, zooms, opens help, resizes and starts again.
const ROUND: [&str; 14] = [
    "key b mousemove 400 200 sleep 0.1 mousedown 1",
    "mousemove 700 300 sleep 0.1 mouseup 1",
    "key ctrl+z",
    "key ctrl+y",
    "key ctrl+a sleep 0.1 key ctrl+c",
    "key ctrl+v sleep 0.1 click 1",
    "key Escape",
    "keydown ctrl click 4 sleep 0.1 keyup ctrl",
    "key 0",
    "key F1",
    "key Escape",
    "search --name Shoal$ windowsize 1100 650",
    "search --name Shoal$ windowsize 1280 720",
    "key r",
];
/// Caches, fonts and the allocator's pools fill in these first rounds, which are not measured.
const WARM_UP_ROUNDS: u64 = 2;
/// What a round may add to the memory without a leak: its few steps of undo, each of which holds
/// the world's one tile of 32 kB and its fish, and its samples for the Lab.
const KILOBYTES_A_ROUND: u64 = 512;

#[test]
fn a_monkey_breaks_nothing_at_display_scale_1() {
    play_at_random(1.0);
}

#[test]
fn a_monkey_breaks_nothing_at_display_scale_1_5() {
    play_at_random(1.5);
}

/// Random play fills the undo history by hundreds of megabytes, which would hide a leak. So this
/// monkey repeats one round in a world of one tile.
#[test]
fn a_monkey_that_repeats_itself_leaks_no_memory() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let args = "classic-boids --set world.width=64 --set world.height=64 --set spout={}";
    let mut app = screen.open(shoal(folder.path(), args));
    screen.wait_for_panels();
    let play_round = || {
        let after_each = ROUND.map(|commands| {
            screen.act(&[commands]);
            app.kilobytes()
        });
        median(&after_each)
    };
    (0..WARM_UP_ROUNDS).for_each(|_| _ = play_round());
    let rounds = (steps() / 8).max(6);
    let memory: Vec<_> = (0..rounds).map(|_| play_round()).collect();
    assert!(app.0.try_wait().unwrap().is_none());

    // The allocator takes a few megabytes now and then, but a leak grows in nearly every round.
    let mut growth: Vec<_> =
        memory.array_windows().map(|[before, after]| after.saturating_sub(*before)).collect();
    growth.sort_unstable();
    let lower_quartile = growth[growth.len() / 4];
    assert!(lower_quartile <= KILOBYTES_A_ROUND, "kB in each round: {memory:?}");
}

fn variable(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn steps() -> u64 {
    variable("SHOAL_MONKEY_STEPS", 50)
}

fn median(values: &[u64]) -> u64 {
    *values.to_vec().select_nth_unstable(values.len() / 2).1
}

fn play_at_random(scale: f32) {
    let seed = variable("SHOAL_MONKEY_SEED", 0);
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let file = |name| folder.path().join(name);
    let mut app = Process(
        shoal(folder.path(), "--cells cells.txt")
            .env("DISPLAY", &screen.display)
            .env("HOME", folder.path())
            .env("WINIT_X11_SCALE_FACTOR", scale.to_string())
            .stderr(fs::File::create(file("stderr")).unwrap())
            .spawn()
            .unwrap(),
    );
    screen.focus_window();

    // Each scale gets actions of its own.
    let dice = Xoshiro256PlusPlus::seed_from_u64(seed + (scale * 10.0) as u64);
    let mut monkey = Monkey { dice, size: [1280, 720] };
    let mut memory = Vec::new();
    for step in 0..steps() {
        let action = monkey.action();
        screen.run(&action);
        let complaints = fs::read_to_string(file("stderr")).unwrap();
        assert!(
            app.0.try_wait().unwrap().is_none() && complaints.is_empty(),
            "seed {seed}, step {step}: {action}\n{complaints}"
        );
        memory.push(app.megabytes());
    }
    let medians: Vec<_> = memory.chunks(memory.len().div_ceil(4)).map(median).collect();
    let peak = memory.iter().max().unwrap();
    let report = format!("{} actions; MB by quarter {medians:?}, at most {peak}", memory.len());
    assert!(*peak < MAX_MEGABYTES, "{report}");
    #[expect(clippy::print_stderr, reason = "a long run is read for its trend")]
    {
        eprintln!("scale {scale}: {report}");
    }

    // Whatever state it left, a stroke must draw, and stop drawing when it ends.
    let blank = "world.ticks_per_second = 1\nmaterial = { name = 'sand', phase = 'solid' }";
    fs::write(file("blank.toml"), blank).unwrap();
    screen.run(&format!("{WINDOW} windowsize 1280 720 windowmove 0 0 key Escape Escape"));
    let preferences =
        || fs::read_to_string(file("data/shoal/preferences.toml")).unwrap_or_default();
    wait_until("a blank scene opens", || {
        let path = format!("type {}", file("blank.toml").display());
        screen.act(&[
            "key Escape sleep 1",
            "key ctrl+o sleep 1",
            "key slash sleep 1",
            "key ctrl+a",
        ]);
        screen.act(&[&path, "sleep 1 key Return sleep 2"]);
        preferences().contains("blank.toml")
    });
    screen.act(&["key 0", "mousemove 600 200", "mousedown 1", "mousemove 610 210", "mouseup 1"]);
    screen.act(&["mousemove 600 470", "mousemove 610 480", "sleep 1 key ctrl+q"]);
    wait_until("the program ends", || app.0.try_wait().unwrap().is_some());
    assert!(app.0.wait().unwrap().success());
    let cells = fs::read_to_string(file("cells.txt")).unwrap();
    let (upper, lower) = cells.split_at(cells.len() / 2);
    assert!(upper.contains('s') && !lower.contains('s'), "{cells}");
}

const WINDOW: &str = "search --name Shoal$";

struct Monkey {
    dice: Xoshiro256PlusPlus,
    size: [u32; 2],
}

impl Monkey {
    /// A chain of xdotool commands.
    ///
    /// Any click may open a file dialog, so Escape follows before another click could leave the
    /// test's folder.
    fn action(&mut self) -> String {
        let [width, height] = self.size;
        let here = self.place(width, height);
        let there = self.place(width, height);
        let key = self.key();
        let button = [1, 1, 1, 2, 3][self.dice.random_range(0..5)];
        let drag = |between: &str| {
            format!("{here} mousedown {button} {there} {between} mouseup {button} sleep 0.1")
        };
        let click = |place: &str| format!("{place} click 1 sleep 0.3");
        let action = match self.dice.random_range(0..20) {
            0..4 => click(&here),
            4..8 => drag(""),
            8 => drag(&format!("key {key} {here}")),
            9..12 => format!("key {key} {} sleep 0.1", self.key()),
            12 => format!("key m {} key ctrl+c sleep 0.1 key ctrl+v t {}", drag(""), click(&here)),
            13 => format!(
                "{here} keydown ctrl click {} keyup ctrl click 4",
                self.dice.random_range(4..6)
            ),
            // A menu or the scene picker, and an item above Quit.
            14..17 => {
                let menu = self.place(400, 36);
                let item = self.place(width.min(760), 215);
                format!("{} {} key Return sleep 0.1", click(&menu), click(&item))
            }
            17 => format!("{WINDOW} windowunmap --sync sleep 0.3 windowmap --sync windowfocus"),
            _ => {
                self.size = match self.dice.random_range(0..6) {
                    0 => [1, 1],
                    1 => [self.dice.random_range(1..1280), self.dice.random_range(1..720)],
                    _ => [1280, 720],
                };
                format!("{WINDOW} windowsize {} {} sleep 0.3", self.size[0], self.size[1])
            }
        };
        action + " key Escape"
    }

    fn place(&mut self, width: u32, height: u32) -> String {
        let [x, y] = [width, height].map(|side| self.dice.random_range(0..side + 4));
        format!("mousemove {x} {y} sleep 0.1")
    }

    fn key(&mut self) -> &'static str {
        let keys: Vec<_> = KEYS.split_whitespace().collect();
        keys[self.dice.random_range(0..keys.len())]
    }
}
