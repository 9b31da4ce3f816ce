//! Light, nutrient, plankton and oxygen in the water, and what plants and fish make of them.

use bevy::prelude::*;

use super::{living_pond, matter};
use crate::life::ecosystem::Parcel;
use crate::sand::Layer;
use crate::testing::Tank;

fn parcel(tank: &Tank, x: i32, y: i32) -> Parcel {
    tank.world.resource::<Layer<Parcel>>().get(IVec2::new(x, y))
}

fn matter_in(tank: &Tank, is_inside: impl Fn(IVec2) -> bool) -> u64 {
    let inside = tank.world.resource::<Layer<Parcel>>().iter().filter(|&(at, _)| is_inside(at));
    inside.map(|(_, it)| u64::from(it.nutrient + it.plankton + it.detritus)).sum()
}

#[test]
fn light_fades_with_depth_passes_glass_and_is_stopped_by_stone() {
    let roofs = "{ material = 'glass', rect = [32, 90, 32, 3] }, { rect = [64, 90, 36, 1] }";
    let mut tank = living_pond(roofs, "");
    tank.run(1);
    let [open, glazed, roofed] = [16, 48, 80].map(|x| parcel(&tank, x, 56).light());
    assert!(
        open > glazed && glazed > 0.8 * open && roofed < 0.2 * open,
        "{open} {glazed} {roofed}"
    );
    assert!((0.8..0.9).contains(&(parcel(&tank, 16, 0).light() / open)));
}

#[test]
fn plankton_and_oxygen_rise_by_day_and_fall_by_night() {
    let mut tank = living_pond("", "");
    let mut read = |ticks| (matter(tank.run(ticks)).plankton, parcel(&tank, 50, 20).saturation());
    let [morning, evening, dawn] = [8, 1200, 900].map(&mut read);
    assert!(evening.0 > morning.0 && dawn.0 < evening.0, "{morning:?} {evening:?} {dawn:?}");
    assert!(evening.1 > morning.1 && dawn.1 < evening.1, "{morning:?} {evening:?} {dawn:?}");
}

#[test]
fn nothing_passes_the_thinnest_wall_wherever_it_stands() {
    for x in 48..52 {
        let paint = format!(
            "{{ rect = [{x}, 0, 1, 100] }}, {{ material = 'food', rect = [0, 0, {x}, 3] }}"
        );
        let fish =
            format!("fish = [{{ position = [{}, 3], count = 4, spacing = 0.1 }}]", x / 10 - 1);
        let mut tank = living_pond(
            &paint,
            &format!(
                "fluid.enabled = true\npump = {{ rect = [20, 20, 8, 8], velocity = [0.5, 0] }}\n{fish}"
            ),
        );
        let beyond = |at: IVec2| at.x + 2 > x;
        let before = matter_in(tank.run(1), beyond);
        assert_eq!(matter_in(tank.run(600), beyond), before, "{x}");
        assert!(
            matter_in(&tank, |at| !beyond(at)) > before + 10_000,
            "the food should have dissolved"
        );
    }
}

#[test]
fn a_corner_full_of_food_goes_foul_unless_a_pump_stirs_it_and_spreads_the_nutrient() {
    for mirrors in [false, true] {
        let x = |x: i32, width: i32| if mirrors { 100 - x - width } else { x };
        let after = |speed: f32| {
            let speed = if mirrors { -speed } else { speed };
            let keys = format!(
                "life.daylight = 0\nfluid.enabled = true\npump = {{ rect = [{}, 4, 8, 12], velocity = [{speed}, 0] }}",
                x(24, 8)
            );
            let mut tank = living_pond(
                &format!("{{ material = 'food', rect = [{}, 0, 12, 12] }}", x(0, 12)),
                &keys,
            );
            tank.run(1300);
            (parcel(&tank, x(4, 1), 5).saturation(), parcel(&tank, x(90, 1), 30).nutrient)
        };
        let [still, stirred] = [0.0, 0.6].map(after);
        // Fish gasp below a saturation of 0.45.
        assert!(still.0 < 0.45 && stirred.0 > 0.65, "{still:?} {stirred:?}");
        assert!(stirred.1 > still.1 + 50, "{still:?} {stirred:?}");
    }
}

#[test]
fn kelp_grows_from_light_and_nutrient_dies_back_in_the_dark_and_returns() {
    let bed =
        "{ rect = [0, 0, 100, 4] }, { material = 'kelp', rect = [0, 4, 100, 1], density = 0.1 }";
    let grown = |keys| {
        let mut tank = living_pond(
            bed,
            &format!("material = {{ name = 'kelp', growth.height = 12 }}\n{keys}"),
        );
        [0, 600, 6000, 600].map(|ticks| tank.run(ticks).count("kelp"))
    };
    let [roots, ..] = grown("");
    assert_eq!(grown("life.daylight = 0"), [roots; 4]);
    assert!(grown("life.richness = 0")[1] <= roots);
    let [_, lit, dark, again] = grown(
        "life.day_ticks = 0\nevent = [{ tick = 600, set.life.daylight = 0 }, { tick = 6600, set.life.daylight = 1 }]",
    );
    assert!(lit > 8 * roots && dark < lit / 3 && again > lit / 2, "{roots} {lit} {dark} {again}");
}

const ROTTING_BED: &str = "{ material = 'food', rect = [0, 0, 100, 6] }";
const IN_THE_DARK: &str = "life.daylight = 0\nlife.food.weight = 0\nflock.count = 30";

#[test]
fn in_stale_water_fish_go_up_for_air() {
    let mut tank = living_pond(ROTTING_BED, IN_THE_DARK);
    let mut mean_height = || {
        let fish = tank.run(10).fish();
        fish.iter().map(|fish| fish.position.y).sum::<f32>() / fish.len() as f32
    };
    let highest = (0..300).map(|_| mean_height()).fold(0.0, f32::max);
    assert!(highest > 5.0, "{highest}");
}

#[test]
fn fish_that_cannot_leave_foul_water_choke() {
    let lidded = format!("{ROTTING_BED}, {{ rect = [0, 25, 100, 35] }}");
    let mut tank = Tank(living_pond(&lidded, IN_THE_DARK).0.with_events());
    let mut choked = 0;
    for _ in 0..3000 {
        let events = tank.run(1).events();
        choked += events.iter().filter(|it| it.fish.is_some_and(|it| it.cause == "foul")).count();
    }
    assert!(choked > 20, "{choked}");
}

#[test]
fn a_school_that_is_lured_into_a_ball_does_not_choke_itself() {
    let mut tank = Tank::new(
        "world = { width = 300, height = 200 }
         flock = { count = 250, habitat = 'water', boundary = 'reflect', cursor = { at = [15, 6], radius = 30 } }
         life.ecosystem = true
         paint = { material = 'water', rect = [0, 0, 300, 190] }",
    );
    assert!(tank.run(1500).fish().len() >= 250);
}
