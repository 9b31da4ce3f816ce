//! Every key of the view shows in pictures, in the flat look and in the lit one.

use super::*;
use crate::save::Image;
use crate::scene::{SETTINGS, Scene};
use crate::testing::Tank;
use crate::{Simulation, view};

const LOOKS: [Look; 2] = [Look::Flat, Look::Lit { longest_side: 80 }];

/// Something for each view to show: fish, a current, falling sand and a hot block.
const POND: &str = "
    world = { width = 80, height = 60 }
    fluid.enabled = true
    sand.gravity = 0.06
    flock = { count = 30, max_speed = 1 }
    paint = [{ material = 'water', rect = [0, 0, 80, 30] }, { material = 'furnace', rect = [70, 50, 10, 10] }]
    pump = { rect = [16, 16, 16, 8], velocity = [2, 0] }
    spout = { at = [10, 58] }";

const VIEWS_OF_LIFE: [&str; 6] = [
    "view.water=off",
    "view.water=light",
    "view.water=oxygen",
    "view.water=nutrient",
    "view.water=plankton",
    "view.colour_by=sociability",
];

const VIEW_OF_VOLTS: &str = "view.volts=true";

fn pond(overrides: &[&str]) -> Tank {
    let overrides: Vec<_> = overrides.iter().map(ToString::to_string).collect();
    let mut tank = Tank(Simulation::new(&Scene::read("pond", POND, &overrides).unwrap()));
    Trails::follow(&mut tank.world);
    tank.run(12);
    tank
}

fn picture(tank: &Tank, look: Look) -> Image {
    Painter::default().as_viewed(&tank.world, look)
}

fn pixel(image: &Image, [x, y]: [u32; 2]) -> [u8; 3] {
    image.pixels[((image.size.y - 1 - y) * image.size.x + x) as usize]
}

#[test]
fn each_view_gives_a_picture_of_its_own_and_leaves_the_run_alone() {
    let views = [
        "view.run_up=0",
        "view.heat=true",
        "view.flow=velocity",
        "view.flow=pressure",
        "view.trails=true",
        "view.colour_by=heading",
        "view.colour_by=speed",
        "view.colour_by=crowding",
        "view.colour_by=group",
        "view.zoom=2",
        "view={ zoom = 2, centre = [0, 0] }",
        "view.awake=true",
        "view.velocities=true",
        "view.search_grid=true",
        "view.backdrop=sky",
        "view.fish_length=1",
        "view.plain=true",
    ];
    let tried: Vec<_> = views
        .iter()
        .chain(&VIEWS_OF_LIFE)
        // Only the lit look has a horizon, which `tests.rs` tries.
        .chain(&[VIEW_OF_VOLTS, "view.horizon=0.5"])
        .flat_map(|view| crate::scene::settings_in(view))
        .collect();
    for setting in SETTINGS.iter().filter(|setting| setting.key.starts_with("view.")) {
        assert!(tried.iter().any(|it| it.key == setting.key), "{} is not tried", setting.key);
    }
    let tanks = views.map(|view| pond(&[view]));
    assert!(tanks.iter().all(|tank| tank.checksum() == tanks[0].checksum()));
    for look in LOOKS {
        let pictures = tanks.each_ref().map(|tank| picture(tank, look));
        for (nth, view) in views.iter().enumerate() {
            let is_flat_anyway = matches!(look, Look::Flat) && *view == "view.plain=true";
            assert_eq!(
                pictures[..nth].contains(&pictures[nth]),
                is_flat_anyway,
                "{view}, {look:?}"
            );
        }
    }
}

#[test]
fn the_default_view_is_the_whole_world_in_its_own_colours() {
    let tank = pond(&[]);
    assert_eq!(picture(&tank, LOOKS[0]), view::picture(&tank.world));
    assert_eq!(picture(&tank, LOOKS[1]), Painter::default().picture(&tank.world, 80));
}

#[test]
fn a_zoom_enlarges_the_cells_round_its_centre_and_stops_at_the_edges() {
    let whole = picture(&pond(&["flock.count=0"]), Look::Flat);
    for (centre, [left, bottom]) in [("40,30", [20, 15]), ("0,0", [0, 0]), ("79,40", [40, 25])] {
        let view = ["flock.count=0", "view.zoom=2", &format!("view.centre={centre}")];
        let close = picture(&pond(&view), Look::Flat);
        for (x, y) in (0..80).flat_map(|x| (0..60).map(move |y| (x, y))) {
            assert_eq!(pixel(&close, [x, y]), pixel(&whole, [left + x / 2, bottom + y / 2]));
        }
    }
}

#[test]
fn heat_shows_a_furnace_bright_and_the_air_black() {
    for look in LOOKS {
        let image = picture(&pond(&["view.heat=true", "flock.count=0"]), look);
        let [red, green, _] = pixel(&image, [75, 55]);
        assert!(red > 230 && green > 220, "{look:?}");
        assert_eq!(pixel(&image, [45, 55]), [0; 3]);
    }
}

#[test]
fn a_trail_lies_behind_its_fish_and_a_heading_to_the_right_is_yellow() {
    let mut tank = Tank::new(
        "view = { trails = true, colour_by = 'heading' }
        flock.max_speed = 1
        fish = { position = [2.05, 5.05], velocity = [1, 0] }",
    );
    Trails::follow(&mut tank.world);
    let image = picture(tank.run(41), Look::Flat);
    let brightness = |at| pixel(&image, at).map(u32::from).iter().sum::<u32>();
    assert!(brightness([55, 50]) > brightness([30, 50]) && brightness([30, 50]) > 0);
    assert_eq!([brightness([70, 50]), brightness([50, 55])], [0, 0]);
    assert_eq!(pixel(&image, [61, 50]), [255, 200, 30]);
}

#[test]
fn life_shows_in_each_of_its_views_in_green_water_and_at_night() {
    let living = |keys: &str| pond(&["life={ ecosystem = true, heredity = true }", keys]);
    for look in LOOKS {
        let pictures = VIEWS_OF_LIFE.map(|view| picture(&living(view), look).pixels);
        assert!((1..pictures.len()).all(|nth| !pictures[..nth].contains(&pictures[nth])));
    }
    for look in LOOKS {
        let totals = |keys| {
            let pixels = picture(&living(keys), look).pixels;
            [1, 2].map(|channel| pixels.iter().map(|pixel| f32::from(pixel[channel])).sum::<f32>())
        };
        let [usual, bloom, dark] =
            ["life.richness=1", "life.richness=8", "life.daylight=0"].map(totals);
        assert!(bloom[0] / bloom[1] > 1.15 * usual[0] / usual[1], "{usual:?} {bloom:?}");
        assert!(dark[0] < 0.7 * usual[0], "{usual:?} {dark:?}");
    }
}

#[test]
fn the_view_of_volts_changes_the_picture_of_a_circuit_and_not_its_run() {
    let [mut plain, mut tinted] = [&[][..], &[VIEW_OF_VOLTS]].map(|set| Tank::built_in("ohm", set));
    assert_eq!(plain.run(5).checksum(), tinted.run(5).checksum());
    for look in LOOKS {
        assert!(picture(&plain, look) != picture(&tinted, look), "{look:?}");
    }
}
