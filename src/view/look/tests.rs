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
