//! Tests that liquids find their level, sort by density and then sleep.

use std::ops::Range;

use crate::testing::Tank;

/// For each column, one more than the y of its highest cell of a material, or 0.
fn levels(tank: &Tank, material: &str, columns: Range<i32>) -> Vec<i32> {
    let places = tank.places_of(material);
    columns
        .map(|x| places.iter().filter(|at| at.x == x).map(|at| at.y + 1).max().unwrap_or(0))
        .collect()
}

fn spread(levels: impl IntoIterator<Item = i32>) -> i32 {
    let levels: Vec<_> = levels.into_iter().collect();
    levels.iter().max().unwrap() - levels.iter().min().unwrap()
}

/// A U-tube with arms at x = 10 to 30 and x = 70 to 90, joined by a pipe that is `pipe` cells high.
/// The left arm is full of water.
fn u_tube(pipe: i32, gravity: f32, extra: &str) -> Tank {
    Tank::new(&format!(
        "sand.gravity = {gravity}
         material = [{{ name = 'cork', phase = 'powder', density = 250 }}]
         paint = [
             {{ rect = [9, 0, 82, 100] }},
             {{ material = 'water', rect = [10, 1, 20, 80] }},
             {{ material = 'empty', rect = [10, 81, 20, 19] }},
             {{ material = 'empty', rect = [70, 1, 20, 99] }},
             {{ material = 'empty', rect = [30, 1, 40, {pipe}] }},
             {extra}
         ]"
    ))
}

fn spread_of_arms(tank: &Tank) -> i32 {
    spread([10..30, 70..90].into_iter().flat_map(|arm| levels(tank, "water", arm)))
}

#[test]
fn the_arms_of_a_u_tube_end_level_and_asleep() {
    for pipe in [1, 4, 8] {
        for gravity in [0.0, 0.06, 0.5] {
            let mut tank = u_tube(pipe, gravity, "");
            tank.run(1500);
            assert!(spread_of_arms(&tank) <= 1, "pipe {pipe}, gravity {gravity}");
            assert!(tank.is_asleep(), "pipe {pipe}, gravity {gravity}");
            assert_eq!(tank.count("water"), 1600);
        }
    }
}

#[test]
fn a_level_rises_and_falls_by_degrees() {
    let mut tank = u_tube(4, 0.5, "");
    let volume_in = |tank: &Tank, arm: Range<i32>| {
        tank.places_of("water").iter().filter(|at| arm.contains(&at.x) && at.y > 6).count()
    };
    let mut before = 0;
    for _ in 0..400 {
        let after = volume_in(tank.run(1), 70..90);
        assert!(after.abs_diff(before) <= 10, "more than half a row in one tick");
        before = after;
    }
    assert_eq!(before, 30 * 20, "each arm ends 36 cells deep, of which the top 30 are counted");
}

#[test]
fn oil_in_one_arm_stands_higher_by_its_lightness_and_stays_in_that_arm() {
    let mut tank = u_tube(4, 0.5, "{ material = 'oil', rect = [10, 60, 20, 40] }");
    tank.run(3000);
    let under_oil = levels(&tank, "water", 10..30);
    let free = levels(&tank, "water", 70..90);
    assert!(
        (free[10] - under_oil[10] - 34).abs() <= 2,
        "40 cells of oil weigh as 34 of water: {under_oil:?} {free:?}"
    );
    assert!(spread(under_oil) <= 1);
    assert_eq!(tank.count("oil"), 800);
    assert!(tank.places_of("oil").iter().all(|at| at.x < 30));
    assert!(tank.is_asleep());
}

#[test]
fn a_wide_dam_break_ends_flat_and_asleep() {
    for (height, dam) in
        [(100, "[0, 0, 100, 80]"), (200, "[0, 0, 200, 199]"), (40, "[380, 0, 20, 39]")]
    {
        let mut tank = Tank::new(&format!(
            "world = {{ width = 400, height = {height} }}\npaint = [{{ material = 'water', rect = {dam} }}]"
        ));
        let water = tank.count("water");
        assert!(spread(levels(tank.run(3000), "water", 0..400)) <= 1, "{dam}");
        assert!(tank.is_asleep(), "{dam}");
        assert_eq!(tank.count("water"), water);
    }
}

#[test]
fn separate_pools_keep_their_own_levels() {
    let map = ["w#...", "w#...", "w#...", "w#www"];
    assert_eq!(Tank::from_map("", &map).run(200).map(), map);
}

#[test]
fn kelp_does_not_dam_a_lake() {
    let keys = "material = [{ name = 'kelp', growth.height = 0 }]\nreaction = [{ material = 'kelp', touching = 'empty', chance = 0 }]";
    let mut tank = Tank::from_map(keys, &["wk.", "wk.", "wk.", "wk.", "wkw"]);
    assert_eq!(tank.run(200).map(), [".k.", ".k.", "wkw", "wkw", "wkw"]);
}

#[test]
fn density_sorts_a_mixture_into_level_layers_which_then_sleep() {
    let mut tank = Tank::new(
        "world = { width = 60, height = 60 }
         paint = [
             { material = 'water', rect = [0, 0, 60, 50] },
             { material = 'oil', rect = [0, 0, 60, 50], density = 0.3 },
             { material = 'brine', rect = [0, 0, 60, 50], density = 0.3 },
         ]",
    );
    let before = tank.measures().cells;
    assert_eq!(tank.run(3000).measures().cells, before);
    for (heavy, light) in [("brine", "water"), ("water", "oil")] {
        let lowest_light = tank.places_of(light).iter().map(|at| at.y).min().unwrap();
        assert!(
            tank.places_of(heavy).iter().all(|at| at.y <= lowest_light),
            "{heavy} under {light}"
        );
    }
    assert!(tank.is_asleep());
}

#[test]
fn sand_sinks_slowly_through_water_and_a_bubble_rises() {
    let lake = "{ material = 'water', rect = [0, 0, 100, 90] }";
    let mut tank = Tank::new(&format!(
        "paint = [{lake}, {{ material = 'sand', rect = [20, 80, 9, 1] }}, {{ material = 'bubble', rect = [70, 5, 9, 1] }}]"
    ));
    tank.run(60);
    assert!((57.0..63.0).contains(&tank.mean_y("sand")), "about a third of a cell a tick");
    assert!((57.0..67.0).contains(&tank.mean_y("bubble")), "nearly a cell a tick");
    assert!(tank.run(400).mean_y("sand") < 1.0);
    assert_eq!(tank.count("bubble"), 0);
}

#[test]
fn neither_trapped_oil_nor_floating_powder_stops_water_levelling() {
    for extra in [
        "{ material = 'oil', rect = [45, 5, 5, 2] }",
        "{ material = 'water', rect = [30, 1, 60, 4] }, { material = 'cork', rect = [70, 5, 20, 1] }",
    ] {
        let mut tank = u_tube(4, 0.5, extra);
        tank.run(1500);
        assert!(spread_of_arms(&tank) <= 2, "{extra}");
        assert!(tank.is_asleep());
    }
}

#[test]
fn water_levels_from_under_crumbs_that_a_lid_holds_down() {
    for crumbs in 1..=5 {
        let lid = 81 + crumbs;
        let cover = format!(
            "{{ material = 'cork', rect = [10, 81, 20, {crumbs}] }}, {{ rect = [10, {lid}, 20, 2] }}"
        );
        let mut tank = u_tube(4, 0.5, &cover);
        tank.run(1500);
        assert!(spread_of_arms(&tank) <= 3, "{crumbs} crumbs");
        assert!(tank.is_asleep(), "{crumbs} crumbs");
    }
}
