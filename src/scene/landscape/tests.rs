//! Landscapes from seeds that nobody has looked at, in worlds of several shapes.

use super::*;
use crate::testing::Tank;

fn tank(landscape: &str, seed: u64, [width, height]: [u32; 2]) -> Tank {
    let keys =
        [format!("seed={seed}"), format!("world.width={width}"), format!("world.height={height}")];
    Tank::built_in(&format!("new-{landscape}"), &keys.each_ref().map(String::as_str))
}

#[test]
fn a_seed_gives_one_landscape_and_another_seed_another() {
    for (name, _) in Landscape::NAMES {
        let map = |seed| tank(name, seed, [240, 135]).map();
        assert!(map(7) == map(7), "{name}");
        let cells = |seed| map(seed).concat().into_bytes();
        let differing = cells(7).into_iter().zip(cells(8)).filter(|(a, b)| a != b).count();
        assert!(differing > 2000, "{name}: {differing}");
    }
}

#[test]
fn the_fish_and_the_plants_of_a_landscape_live_on() {
    for ((name, _), size) in
        Landscape::NAMES.iter().zip([[320, 180], [400, 160], [300, 200], [360, 200]])
    {
        let mut tank = tank(name, 1001, size);
        let fish = tank.fish().len();
        // By then, a spring has filled its pools to the brim.
        let water = tank.run(700).count("water");
        tank.run(400);
        assert!(
            fish > 20 && tank.fish().len() * 10 >= fish * 9,
            "{name}: {} of {fish}",
            tank.fish().len()
        );
        assert!(tank.count("kelp") > 20, "{name}");
        assert!(tank.count("water").abs_diff(water) * 12 < water, "{name}");
    }
}

#[test]
fn a_world_of_any_shape_can_have_a_landscape() {
    for (name, _) in Landscape::NAMES {
        for [width, height] in [[1, 1], [3, 500], [2000, 4]] {
            let keys = format!(
                "world = {{ width = {width}, height = {height} }}\npaint.landscape = '{name}'"
            );
            assert_eq!(Tank::new(&keys).run(2).grid().size(), IVec2::new(width, height));
        }
    }
}
