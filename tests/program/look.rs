//! Holds the window's shaders and the painter of `--png --lit` together, by comparing their pixels.
//!
//! Each test opens a save, which starts paused, in the real window with its panels hidden. The world
//! then fills 1280 x 720 pixels, as it does in the PNG. Moving water is switched off, since only the
//! window draws its specks and bends its plants. Fish are compared at tick 0, since the window beats
//! their tails by its own clock.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::screen::{Screen, holds_in_time};
use crate::{read_png, shoal, stdout};

/// The columns to the right of these have the button that brings the panels back, and colour keys.
const COLUMNS_COMPARED: usize = 1180;

/// How far the two pictures may differ. The software driver rounds to a byte whenever it blends
/// texels, and the painter does not.
struct Tolerance {
    /// In any channel of a pixel, out of 255.
    levels: u8,
    /// How many pixels may differ by more than that.
    stray_pixels: usize,
}

/// One step of the glow is up to four levels of a dark colour. A pixel whose middle lies on the edge
/// of a fish can fall on either side.
const CLEAR: Tolerance = Tolerance { levels: 4, stray_pixels: 100 };
/// A cloud's colour is one rounded byte divided by another, which magnifies the error where it is
/// thin. And the shading of liquid changes at set depths, whose outline rounding moves by a pixel.
const CLOUDY: Tolerance = Tolerance { levels: 8, stray_pixels: 1000 };
/// Which of two streaks lies on top is not fixed.
const STREAKED: Tolerance = Tolerance { levels: 13, stray_pixels: 5000 };
/// Over black, one step of a cloud's opacity is 13 levels of sRGB.
const CLOUDY_ON_BLACK: Tolerance = Tolerance { levels: 13, ..CLOUDY };

#[test]
fn fish_water_and_plants_look_the_same_in_the_window_and_in_a_picture() {
    let folder = tempdir().unwrap();
    let kelp = "--set paint={material='kelp',rect=[280,130,6,110]}";
    let lava = "--set paint={material='lava',rect=[200,200,20,12]}";
    // Which of two fish lies on top is not fixed where only one of them hunts.
    let no_sharks = "--set species.shark.count=0";
    stdout(
        folder.path(),
        &format!("run aquarium {kelp} {lava} {no_sharks} --ticks 0 --save world.shoal"),
    );
    assert_same_pixels(folder.path(), "", CLEAR);
}

#[test]
fn fire_and_smoke_look_the_same_in_the_window_and_in_a_picture() {
    let folder = tempdir().unwrap();
    stdout(folder.path(), "run volcano --set flock.count=0 --ticks 400 --save world.shoal");
    assert_same_pixels(folder.path(), "", CLOUDY);
}

#[test]
fn glowing_fish_in_a_cave_and_a_great_flock_look_the_same_in_the_window_and_in_a_picture() {
    let folder = tempdir().unwrap();
    let few = "--set flock.count=12";
    stdout(folder.path(), &format!("run new-caves {few} --ticks 0 --save world.shoal"));
    assert_same_pixels(folder.path(), "", CLOUDY);
    let wide = "--set world.width=800 --set world.height=450 --set view.zoom=1";
    stdout(folder.path(), &format!("run ocean {wide} --ticks 60 --save world.shoal"));
    assert_same_pixels(folder.path(), "", STREAKED);
}

#[test]
fn the_heat_view_looks_the_same_in_the_window_and_in_a_picture() {
    let folder = tempdir().unwrap();
    stdout(folder.path(), "run volcano --ticks 0 --save world.shoal");
    assert_same_pixels(folder.path(), "--set view.heat=true", CLEAR);
}

#[test]
fn green_water_at_dusk_and_its_oxygen_look_the_same_in_the_window_and_in_a_picture() {
    let folder = tempdir().unwrap();
    let bloom = "--set life.richness=4 --set species.guppy.count=0 --set species.pike.count=0";
    let wide = "--set world.width=608 --set world.height=342";
    stdout(
        folder.path(),
        &format!("run sealed-jar {bloom} {wide} --ticks 1200 --save world.shoal"),
    );
    assert_same_pixels(folder.path(), "", CLOUDY);
    assert_same_pixels(folder.path(), "--set view.water=oxygen", CLOUDY);
}

#[test]
fn every_material_looks_the_same_in_the_window_and_in_a_picture() {
    let folder = tempdir().unwrap();
    let table = stdout(folder.path(), "sweep classic-sand --ticks 0 --out -");
    let header = table.lines().next().unwrap();
    let materials = header.split(',').filter_map(|column| column.strip_prefix("cells."));

    // Each material is a ragged block in air, and another under water.
    let mut scene = String::from(
        "world = { width = 320, height = 180 }\n[[paint]]\nmaterial = 'water'\nrect = [0, 0, 320, 90]\n",
    );
    for (nth, name) in materials.enumerate() {
        let [x, y] = [2 + nth % 16 * 18, 2 + nth / 16 * 16];
        for y in [y, y + 92] {
            scene += &format!(
                "[[paint]]\nmaterial = '{name}'\nrect = [{x}, {y}, 14, 11]\ndensity = 0.9\n"
            );
        }
    }
    fs::write(folder.path().join("materials.toml"), scene).unwrap();
    stdout(folder.path(), "run materials.toml --ticks 2 --save world.shoal");
    assert_same_pixels(folder.path(), "--set view.backdrop=sea", CLOUDY);
    assert_same_pixels(folder.path(), "--set view.backdrop=black", CLOUDY_ON_BLACK);
}

/// Shows the folder's `world.shoal` both ways, with the flags in `view`.
fn assert_same_pixels(folder: &Path, view: &str, Tolerance { levels, stray_pixels }: Tolerance) {
    let flags = format!("world.shoal --set fluid.enabled=false {view}");
    stdout(folder, &format!("run {flags} --ticks 0 --png painted.png --lit"));
    let (width, painted) = read_png(&fs::read(folder.join("painted.png")).unwrap());

    // A new player would be shown a hand that points at things to try.
    fs::create_dir_all(folder.join("data/shoal")).unwrap();
    fs::write(folder.join("data/shoal/preferences.toml"), "has_seen_hint = true").unwrap();
    let screen = Screen::start();
    let _app = screen.open(shoal(folder, &flags));
    screen.wait_for_panels();
    // The pointer leaves the window, so that no brush is drawn.
    screen.act(&["key F2", "mousemove 0 725"]);

    let mut screenshot = Vec::new();
    let mut differing = 0;
    let are_same = holds_in_time(|| {
        screenshot = screen.screenshot("1280x720+0+0");
        let (_, drawn) = read_png(&screenshot);
        assert_eq!(drawn.len(), painted.len());
        let differs = |index: &usize| {
            let mut channels = drawn[*index].into_iter().zip(painted[*index]);
            channels.any(|(drawn, painted)| drawn.abs_diff(painted) > levels)
        };
        let compared = (0..drawn.len()).filter(|index| index % width < COLUMNS_COMPARED);
        differing = compared.filter(differs).count();
        differing <= stray_pixels
    });
    if !are_same {
        let kept = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
        fs::write(kept.join("window.png"), screenshot).unwrap();
        fs::copy(folder.join("painted.png"), kept.join("painted.png")).unwrap();
        panic!("{differing} pixels differ by more than {levels}; both pictures are in {kept:?}");
    }
}
