//! Tests that moving cells are conserved, stay behind walls and drift to neither side.

use std::cmp::Ordering;

use crate::testing::Tank;

/// A scene's line that defines a gas which neither decays nor reacts.
const INERT_GAS: &str = "material = [{ name = 'argon', symbol = 'A', phase = 'gas' }]";

#[test]
fn movement_conserves_every_material_and_room_temperature_changes_none() {
    for (seed, gravity) in [0.5, 0.0, 16.0].into_iter().enumerate() {
        let layers = ["water", "sand", "oil", "argon", "gravel"].map(|name| {
            format!("{{ material = '{name}', rect = [0, 0, 300, 80], density = 0.2 }},")
        });
        let mut tank = Tank::new(&format!(
            "seed = {seed}\nworld.width = 300\nsand.gravity = {gravity}\n{INERT_GAS}\npaint = [{} {{ rect = [0, 0, 300, 99], density = 0.04 }}]",
            layers.concat()
        ));
        let before = tank.measures().cells;
        assert_eq!(tank.run(600).measures().cells, before);
    }
}

#[test]
fn liquids_and_gases_do_not_slip_between_corners() {
    for (upper, lower) in [('w', '.'), ('.', 'A'), ('w', 'o'), ('w', 'A'), ('l', '.')] {
        // This draws a diagonal wall whose cells touch only at their corners.
        let symbol = |x: usize, row: usize| match x.cmp(&row) {
            Ordering::Less => lower,
            Ordering::Equal => '#',
            Ordering::Greater => upper,
        };
        let map: Vec<String> =
            (0..12).map(|row| (0..12).map(|x| symbol(x, row)).collect()).collect();
        let keys =
            format!("{INERT_GAS}\nreaction = [{{ material = 'lava', below = 0, chance = 0 }}]");
        assert_eq!(Tank::from_map(&keys, &map).run(200).map(), map);
    }
}

#[test]
fn nothing_leaves_a_box_with_walls_one_cell_thick_even_in_an_explosion() {
    for gravity in [0.06, 0.5, 16.0] {
        let mut tank = Tank::new(&format!(
            "sand.gravity = {gravity}
             paint = [
                 {{ rect = [30, 30, 40, 40] }},
                 {{ material = 'empty', rect = [31, 31, 38, 38] }},
                 {{ material = 'gunpowder', rect = [31, 31, 38, 8] }},
                 {{ material = 'sand', rect = [31, 39, 38, 4] }},
                 {{ material = 'water', rect = [31, 43, 38, 4] }},
                 {{ material = 'ember', rect = [50, 31, 1, 1] }},
             ]"
        ));
        for _ in 0..300 {
            assert!(
                tank.run(1)
                    .grid()
                    .occupied()
                    .all(|(at, _)| at.min_element() >= 30 && at.max_element() < 70)
            );
        }
        assert!(tank.count("gunpowder") < 100);
    }
}

#[test]
fn nothing_drifts_left_or_right() {
    for (material, y) in [("sand", 80), ("soil", 80), ("water", 80), ("mud", 20), ("argon", 5)] {
        for width in [201, 401] {
            let middle = width / 2;
            let drift = |seed| {
                let spout = format!(
                    "spout = [{{ material = '{material}', at = [{middle}, {y}], ticks = 80 }}]"
                );
                Tank::new(&format!("seed = {seed}\nworld.width = {width}\n{INERT_GAS}\n{spout}"))
                    .run(100)
                    .mean_x(material)
                    - f64::from(middle)
            };
            let mean = (0..12).map(drift).sum::<f64>() / 12.0;
            assert!(mean.abs() < 0.8, "{material} drifts by {mean} in a world {width} wide");
        }
    }
}

#[test]
fn a_mirrored_dam_break_runs_as_far() {
    let reach = |left: i32, seed| {
        let dam = format!("paint = [{{ material = 'water', rect = [{left}, 0, 60, 80] }}]");
        Tank::new(&format!("seed = {seed}\nworld.width = 400\n{dam}")).run(150).mean_x("water")
    };
    let difference =
        (0..4).map(|seed| reach(0, seed) - (399.0 - reach(340, seed))).sum::<f64>() / 4.0;
    assert!(reach(0, 0) > 60.0, "the water has hardly moved");
    assert!(difference.abs() < 1.5, "{difference}");
}
