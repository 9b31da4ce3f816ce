//! Shadow, glow, smoke and fish in the lit picture.

use super::*;
use crate::edit::Edit;
use crate::save::Image;
use crate::testing::Tank;

fn tank(keys: &str) -> Tank {
    Tank::new(&format!("view.backdrop = 'sky'\n{keys}"))
}

/// The sum of a pixel's channels, in a picture of a world of 100 x 100 with a pixel for each cell.
fn brightness(image: &Image, [x, y]: [usize; 2]) -> u32 {
    image.pixels[(99 - y) * 100 + x].map(u32::from).iter().sum()
}

fn picture(tank: &Tank) -> Image {
    Painter::default().picture(&tank.world, 100)
}

#[test]
fn rock_shadows_the_water_under_it() {
    let water = "[[paint]]\nmaterial = 'water'\nrect = [0, 0, 100, 90]\n";
    let open = picture(&tank(water));
    let roofed = picture(&tank(&format!("{water}[[paint]]\nrect = [10, 70, 30, 10]")));
    assert!(brightness(&roofed, [28, 60]) * 10 < brightness(&open, [28, 60]) * 9);
    assert_eq!(brightness(&roofed, [85, 60]), brightness(&open, [85, 60]));
}

#[test]
fn a_glow_lights_what_is_near_lingers_and_then_goes() {
    let dark = brightness(&picture(&tank("")), [53, 50]);
    let mut tank = tank(
        "material = { name = 'lamp', glow = 1 }\npaint = { material = 'lamp', rect = [40, 45, 10, 10] }",
    );
    let mut painter = Painter::default();
    let mut beside = |tank: &Tank| brightness(&painter.picture(&tank.world, 100), [53, 50]);
    let lit = beside(&tank);
    tank.edit(Edit::Clear(IRect::new(0, 0, 100, 100)));
    let fading = beside(tank.run(10));
    assert!(lit > fading && fading > dark + 20, "{lit} {fading} {dark}");
    assert_eq!(beside(tank.run(300)), dark);
}

#[test]
fn scattered_smoke_is_one_soft_cloud() {
    let clear = picture(&tank(""));
    let smoky =
        picture(&tank("paint = { material = 'steam', rect = [20, 50, 60, 40], density = 0.25 }"));
    let added = |x| brightness(&smoky, [x, 70]) as i32 - brightness(&clear, [x, 70]) as i32;
    assert!((30..70).all(|x| added(x) > 30 && (added(x) - added(x + 1)).abs() < 60));
}

#[test]
fn a_fish_is_drawn_along_its_heading_and_not_over_rock() {
    let fish = "view.fish_length = 3\nfish = { position = [5, 5], velocity = [0.3, 0] }\n";
    let is_fish = |keys: &str, at| {
        brightness(&picture(&tank(&format!("{fish}{keys}"))), at)
            != brightness(&picture(&tank(keys)), at)
    };
    assert!(is_fish("", [57, 50]) && !is_fish("", [50, 61]));
    assert!(!is_fish("paint = { rect = [56, 40, 20, 20] }", [57, 50]));
}

#[test]
fn a_world_of_any_shape_has_a_picture() {
    for [width, height, rows] in [[1, 1, 64], [3000, 1, 1], [2, 900, 64]] {
        let tank =
            tank(&format!("world = {{ width = {width}, height = {height} }}\nflock.count = 3"));
        assert_eq!(Painter::default().picture(&tank.world, 64).size.y, rows);
    }
}

#[test]
fn each_backdrop_is_a_place_of_its_own_whose_land_stands_at_the_horizon() {
    let backdrop = crate::scene::Setting::named("view.backdrop").unwrap();
    let mut settings = Settings::default();
    let crate::scene::Field::Choice(choice) = (backdrop.field)(&mut settings) else { panic!() };
    let of = |keys: String| picture(&Tank::new(&keys)).pixels;
    let all: std::collections::HashSet<_> =
        choice.names().iter().map(|name| of(format!("view.backdrop = '{name}'"))).collect();
    assert_eq!(all.len(), choice.names().len());

    let is_land = |horizon: f32| {
        let [_, green, blue] =
            of(format!("view = {{ backdrop = 'day', horizon = {horizon} }}"))[60 * 100];
        green > blue
    };
    assert!(is_land(0.7) && !is_land(0.1));
}

#[test]
fn a_glowing_fish_shines_in_the_dark_and_lights_the_water_round_it() {
    let deep = |glow: f32| {
        picture(&Tank::new(&format!(
            "view = {{ backdrop = 'deep', fish_length = 2 }}
            fish = {{ position = [5, 5], velocity = [0.3, 0] }}
            species = {{ name = 'sardine', glow = {glow} }}"
        )))
    };
    for place in [[53, 50], [50, 58]] {
        assert!(brightness(&deep(1.0), place) > brightness(&deep(0.0), place) + 60, "{place:?}");
    }
}

#[test]
fn from_far_out_a_great_flock_shows_where_it_is_and_which_way_it_goes() {
    let image = picture(&Tank::new(
        "world.cells_per_unit = 1
        fish = [{ position = [25, 70], velocity = [0.3, 0], count = 4000, spacing = 0.3 },
          { position = [75, 70], velocity = [-0.3, 0], count = 4000, spacing = 0.3 }]",
    ));
    let [rightwards, leftwards] = [25, 75].map(|x| image.pixels[30 * 100 + x]);
    assert!(
        rightwards[0] > rightwards[2] && leftwards[2] > leftwards[0],
        "{rightwards:?} {leftwards:?}"
    );
    assert_eq!(brightness(&image, [50, 15]), 0);
}

#[test]
fn the_scales_of_colour_grow_lighter_for_an_eye_that_cannot_tell_red_from_green() {
    // The lightness that is left without the cones for red, and without those for green.
    for weights in [Vec3::new(0.11, 0.82, 0.07), Vec3::new(0.28, 0.65, 0.07)] {
        let lightness = |level| linear(tint(crate::scene::ColourBy::Speed, level)).dot(weights);
        assert!((0..240).step_by(15).all(|level| lightness(level) < lightness(level + 15)));
    }
}
