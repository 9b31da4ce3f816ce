//! The real window, on a virtual screen with a software Vulkan driver.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::message_box::{from_a_menu, wait_for_box};
use crate::screen::{Process, Screen, wait_until};
use crate::{read_fish, shoal, summary};

/// The middle of the world's picture, and its bottom, in a window of 1280 x 720.
const WORLD: &str = "400x400+440+150";
const FLOOR: &str = "400x150+440+515";
/// A point towards the right end of the fish count's slider.
const COUNT_SLIDER: &str = "mousemove 1120 210";

const RESTORE_BUTTON: &str = "mousemove 420 19";

const NO_VULKAN: [(&str, &str); 2] = [("VK_DRIVER_FILES", "/none"), ("VK_ICD_FILENAMES", "/none")];
const NO_OPEN_GL: (&str, &str) = ("__EGL_VENDOR_LIBRARY_FILENAMES", "/none");

fn is_sand([red, green, blue]: [u8; 3]) -> bool {
    red > 70 && red > green && green > blue && red.abs_diff(blue.saturating_mul(2)) < 8
}

fn is_fish([red, _, blue]: [u8; 3]) -> bool {
    blue > 180 && red < 150
}

/// The save of the world that was last put on the shelf, from the test's folder.
fn last_world(folder: &Path) -> String {
    let id = fs::read_to_string(folder.join("data/shoal/last-world.txt")).unwrap_or_default();
    format!("data/shoal/worlds/{id}.shoal")
}

#[test]
fn a_player_sprays_sand_moves_a_slider_and_draws_fish_to_the_cursor() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    fs::write(folder.path().join("tank.toml"), "flock = { count = 100, cursor.radius = 20 }")
        .unwrap();
    let mut app = screen.open(shoal(folder.path(), "tank.toml --fish fish.csv --cells cells.txt"));
    wait_until("fish are drawn", || screen.count_pixels(WORLD, is_fish) > 200);
    assert_eq!(screen.count_pixels(FLOOR, is_sand), 0);

    screen.act(&["mousemove 470 200", "mousedown 1", "mousemove 820 200", "mouseup 1"]);
    wait_until("sand lands", || screen.count_pixels(FLOOR, is_sand) > 3000);
    screen.act(&[
        "key s",
        COUNT_SLIDER,
        "mousedown 1",
        "mousemove_relative -- -5 0",
        "mouseup 1",
        "key s",
    ]);
    screen.act(&["key 1", "mousemove 470 197", "mousedown 1"]);
    wait_until("the fish gather", || {
        let near = screen.count_pixels("240x240+350+77", is_fish);
        near > 500 && screen.count_pixels("630x630+325+40", is_fish) < near * 11 / 10
    });
    screen.act(&["key space", "mouseup 1", "key ctrl+q"]);
    wait_until("the program ends", || app.0.try_wait().unwrap().is_some());
    assert!(app.0.wait().unwrap().success());

    let fish = read_fish(&folder.path().join("fish.csv"));
    assert!((200..5000).contains(&fish.len()), "the slider should have added fish: {}", fish.len());
    let gathered = fish.iter().filter(|fish| (fish[1] - 2.3).hypot(fish[2] - 7.5) < 2.5).count();
    assert!(
        gathered * 10 > fish.len() * 8,
        "{gathered} of {} fish are near the cursor",
        fish.len()
    );
    let cells = fs::read_to_string(folder.path().join("cells.txt")).unwrap();
    let floor = cells.lines().last().unwrap();
    assert!(!floor[28..73].contains('.'), "a quick stroke should leave no gap: {floor}");
}

#[test]
fn with_no_display_or_no_gpu_one_line_says_what_to_do() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let no_display = shoal(folder.path(), "");
    let mut no_gpu = shoal(folder.path(), "");
    no_gpu.env("DISPLAY", &screen.display).envs(NO_VULKAN).envs([NO_OPEN_GL]);
    for (mut command, advice) in [(no_display, "is DISPLAY set?"), (no_gpu, "mesa-vulkan-drivers")]
    {
        let output = command.output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            message.contains(advice)
                && message.contains("`shoal run`")
                && message.lines().count() == 1,
            "{message}"
        );
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn a_drawing_is_undone_saved_and_restored_after_a_kill() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let start = |args| screen.open(shoal(folder.path(), args));
    let cells_of = |save: &str| {
        shoal(folder.path(), &format!("run {save} --ticks 0 --cells -")).output().unwrap().stdout
    };
    let sand_in = |area| screen.count_pixels(area, is_sand);
    const UPPER: &str = "300x60+400+170";
    const LOWER: &str = "300x60+400+370";

    let app = start("classic-sand");
    screen.wait_for_panels();
    screen.act(&[
        "key space",
        "key l",
        "mousemove 400 200",
        "mousedown 1",
        "mousemove 700 200",
        "mouseup 1",
    ]);
    screen.act(&[
        "mousemove 400 400",
        "mousedown 1",
        "mousemove 700 400",
        "mouseup 1",
        "mousemove 350 550",
    ]);
    wait_until("two lines are drawn", || sand_in(UPPER) > 3000 && sand_in(LOWER) > 3000);
    screen.act(&["key ctrl+z"]);
    wait_until("the second is undone", || sand_in(LOWER) == 0);
    screen.act(&["key ctrl+s"]);
    wait_until("the dialog takes the name that it offers", || {
        screen.act(&["sleep 1", "key Return", "sleep 1"]);
        folder.path().join("classic-sand.shoal").exists()
    });
    let drawn = cells_of("classic-sand.shoal");
    let map = |summary: Vec<u8>| {
        String::from_utf8(summary).unwrap().split('{').next().unwrap().to_owned()
    };
    let drawn = map(drawn);
    assert!(drawn.matches('s').count() > 250);
    wait_until("the autosave has caught up", || map(cells_of(&last_world(folder.path()))) == drawn);
    drop(app);

    let _app = start("classic-boids");
    wait_until("fish are drawn", || screen.count_pixels(WORLD, is_fish) > 200);
    screen.wait_for_panels();
    wait_until("the line is back", || {
        // On a busy machine the first frames are slow enough to lose a click.
        screen.act(&[RESTORE_BUTTON, "mousedown 1", "mouseup 1"]);
        sand_in(WORLD) + sand_in(FLOOR) > 3000 && screen.count_pixels(WORLD, is_fish) == 0
    });
}

#[test]
fn without_vulkan_sand_and_fish_are_drawn_through_open_gl() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let mut command = shoal(folder.path(), "classic-boids --set spout={}");
    let _app = Process(command.env("DISPLAY", &screen.display).envs(NO_VULKAN).spawn().unwrap());
    wait_until("both are drawn", || {
        screen.count_pixels(WORLD, is_fish) > 200 && screen.count_pixels(FLOOR, is_sand) > 3000
    });
}

#[test]
fn the_largest_world_is_drawn_in_little_memory() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let scene = "world = { width = 16384, height = 16384 }
        material = { name = 'sand', phase = 'solid' }
        paint = { material = 'sand', rect = [8192, 2048, 2048, 1024] }";
    fs::write(folder.path().join("large.toml"), scene).unwrap();
    let app = screen.open(shoal(folder.path(), "large.toml"));
    wait_until("the sand is drawn", || screen.count_pixels(FLOOR, is_sand) > 1500);
    // A texture for all of its cells would take 2,048.
    assert!(app.megabytes() < 1000, "{} MB", app.megabytes());
}

/// No GPU can draw into a window that is wider than its largest texture.
#[test]
fn a_gpu_error_saves_the_world_and_says_where() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let mut app = screen.open(from_a_menu(folder.path(), "classic-boids --save end.shoal"));
    wait_until("fish are drawn", || screen.count_pixels(WORLD, is_fish) > 200);
    screen.wait_for_panels();
    wait_until("the world is changed, and so is kept", || {
        screen.act(&["mousemove 470 200", "mousedown 1", "mousemove 600 200", "mouseup 1"]);
        folder.path().join(last_world(folder.path())).exists()
    });
    screen.run("search --name Shoal$ windowsize 20000 100");
    wait_until("the program ends", || app.0.try_wait().unwrap().is_some());
    assert_eq!(app.0.wait().unwrap().code(), Some(1));

    let text = wait_for_box(folder.path(), "data/shoal/worlds");
    assert!(text.contains("the GPU refused a command"), "{text}");
    let tick_of =
        |save: &str| summary(folder.path(), &format!("run {save} --ticks 0"))["tick"].as_u64();
    assert_eq!(tick_of(&last_world(folder.path())).unwrap(), tick_of("end.shoal").unwrap());
}

#[test]
fn the_benchmark_times_ticks_and_with_a_display_frames() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let mut command = shoal(folder.path(), "bench mill scan-orders --ticks 20");
    let output = command.env("DISPLAY", &screen.display).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && report.contains("simulation      upload        draw"));
    let rows: Vec<_> = report.lines().filter(|line| line.starts_with("  mill")).collect();
    let times = [rows[0], rows[rows.len() - 1]]
        .into_iter()
        .flat_map(|row| row.split_whitespace().rev().take(3));
    assert_eq!(times.filter(|time| time.parse::<f64>().unwrap() > 0.0).count(), 6, "{report}");
}

#[test]
fn a_paused_window_stops_drawing_until_it_is_touched() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    let app = screen.open(shoal(folder.path(), "scan-orders"));
    wait_until("sand lands", || screen.count_pixels(FLOOR, is_sand) > 500);
    screen.act(&["key space"]);
    let processor_time = || {
        let stat = fs::read_to_string(format!("/proc/{}/stat", app.0.id())).unwrap();
        stat.split(' ').nth(13).unwrap().to_owned()
    };
    wait_until("it uses no processor time", || {
        let before = processor_time();
        screen.run("sleep 3");
        processor_time() == before
    });
    screen.act(&["key r"]);
    wait_until("it wakes and clears the pile", || screen.count_pixels(FLOOR, is_sand) == 0);
}

#[test]
fn the_last_seconds_become_a_gif_and_the_paused_world_stays_as_it_was() {
    let folder = tempdir().unwrap();
    let screen = Screen::start();
    fs::write(folder.path().join("heap.toml"), "spout = { at = [50, 95] }").unwrap();
    let mut app = screen.open(shoal(folder.path(), "heap.toml --save end.shoal"));
    wait_until("sand lands", || screen.count_pixels(FLOOR, is_sand) > 3000);
    screen.act(&["key space", "key shift+F9", "sleep 1", "key Return"]);
    let path = folder.path().join("heap.gif");
    wait_until("the GIF is written", || path.exists());
    screen.act(&["key ctrl+q"]);
    wait_until("the program ends", || app.0.try_wait().unwrap().is_some());

    let mut gif = gif::DecodeOptions::new().read_info(fs::File::open(path).unwrap()).unwrap();
    let delays = std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay));
    let seconds = delays.map(f64::from).sum::<f64>() / 100.0;
    let ticks = summary(folder.path(), "run end.shoal --ticks 0")["tick"].as_f64().unwrap();
    assert!((seconds - (ticks / 30.0).min(10.0)).abs() < 1.0, "{seconds} s of {ticks} ticks");
}
