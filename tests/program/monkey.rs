//! A seeded monkey at the real window. `SHOAL_MONKEY_SECONDS` and `SHOAL_MONKEY_SEED` set its run.

use std::time::{Duration, Instant};
use std::{env, fs};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tempfile::tempdir;

use crate::screen::{Process, Screen, wait_until};
use crate::shoal;

const KEYS: &str = "1 2 3 4 4 4 5 6 7 8 l b e g i p m space space n r o h s k f t y F1 F2 F11 0 plus minus \
    Left Right Up Down bracketleft bracketright Delete Tab ctrl+z ctrl+z ctrl+z ctrl+y ctrl+a ctrl+c ctrl+x";
/// Undo, rewind and a million fish together stay under this.
const MOST_MEGABYTES: u64 = 2000;

#[test]
fn a_monkey_breaks_nothing_at_display_scale_1() {
    let_loose(1.0);
}

#[test]
fn a_monkey_breaks_nothing_at_display_scale_1_5() {
    let_loose(1.5);
}

fn let_loose(scale: f32) {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    let duration = Duration::from_secs(number("SHOAL_MONKEY_SECONDS", 25));
    let seed = number("SHOAL_MONKEY_SEED", 0) + (scale * 10.0) as u64;
    let (folder, screen) = (tempdir().unwrap(), Screen::start());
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

    // Undo's budget is filled first, so that whatever grows after that is a leak.
    let is_long = duration >= Duration::from_secs(600);
    (0..if is_long { 150 } else { 0 }).for_each(|_| screen.run("key r sleep 0.3"));

    let mut monkey = Monkey { dice: Xoshiro256PlusPlus::seed_from_u64(seed), size: [1280, 720] };
    let (start, mut memory) = (Instant::now(), Vec::new());
    while start.elapsed() < duration {
        let antic = monkey.antic();
        screen.run(&antic);
        let complaints = fs::read_to_string(file("stderr")).unwrap();
        assert!(
            app.0.try_wait().unwrap().is_none() && complaints.is_empty(),
            "{antic}\n{complaints}"
        );
        memory.push(megabytes(&app));
    }
    let quarters = memory.chunks(memory.len().div_ceil(4));
    let medians: Vec<_> =
        quarters.map(|it| *it.to_vec().select_nth_unstable(it.len() / 2).1).collect();
    let peak = memory.iter().max().unwrap();
    let report = format!("{} antics; MB by quarter {medians:?}, at most {peak}", memory.len());
    assert!(*peak < MOST_MEGABYTES, "{report}");
    assert!(!is_long || medians[3] < medians[0] * 5 / 4, "{report}");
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

fn megabytes(process: &Process) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let mut words = status.split_whitespace().skip_while(|&word| word != "VmRSS:");
    words.nth(1).map_or(0, |kilobytes| kilobytes.parse::<u64>().unwrap() / 1024)
}

const WINDOW: &str = "search --name ^Shoal$";

struct Monkey {
    dice: Xoshiro256PlusPlus,
    size: [u32; 2],
}

impl Monkey {
    /// A chain of xdotool commands.
    ///
    /// Any click may open a file dialog, so Escape follows before another click could leave the
    /// test's folder.
    fn antic(&mut self) -> String {
        let [width, height] = self.size;
        let (here, there) = (self.place(width, height), self.place(width, height));
        let (key, button) = (self.key(), [1, 1, 1, 2, 3][self.dice.random_range(0..5)]);
        let drag = |between: &str| {
            format!("{here} mousedown {button} {there} {between} mouseup {button} sleep 0.1")
        };
        let click = |place: &str| format!("{place} click 1 sleep 0.3");
        let antic = match self.dice.random_range(0..20) {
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
                let (menu, item) = (self.place(400, 36), self.place(width.min(760), 215));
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
        antic + " key Escape"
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
