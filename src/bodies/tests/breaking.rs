//! Tests of what breaks under a blow or a load, and of what does not, in any placement.

use crate::testing::{Sketch, in_each_placement};

/// Runs a sketch, checks that no cell is lost, and returns how many more bodies there are.
fn new_pieces(sketch: &Sketch, keys: &str, ticks: usize) -> usize {
    let mut tank = sketch.with_bodies(keys);
    let (counts, bodies) = (tank.measures().cells, tank.bodies().len());
    assert_eq!(tank.run(ticks).measures().cells, counts);
    tank.bodies().len() - bodies
}

#[test]
fn glass_and_ice_break_in_a_high_fall_on_stone_but_not_in_a_low_one_or_on_sand() {
    in_each_placement(1, |placement| {
        let pieces = |material: &str, height: i32, floor: &str| {
            let mut sketch = placement.sketch([60, 110]);
            sketch.paint(floor, [0, 0, 60, 4]).body(material, [24, 4 + height, 12, 10]);
            new_pieces(
                &sketch,
                "material = [{ name = 'ice', keeps_temperature = true }]",
                placement.ticks(120),
            )
        };
        for material in ["glass", "ice"] {
            assert!(pieces(material, 90, "stone") > 0, "{material}");
            assert_eq!(
                [pieces(material, 6, "stone"), pieces(material, 90, "sand")],
                [0, 0],
                "{material}"
            );
        }
        assert_eq!([pieces("wood", 90, "stone"), pieces("stone", 90, "stone")], [0, 0]);
    });
}

#[test]
fn a_heavy_ball_goes_through_a_loose_or_fixed_plank_that_stops_a_light_one() {
    in_each_placement(2, |placement| {
        let goes_through = |ball: &str, plank: &str| {
            let mut sketch = placement.sketch([80, 110]);
            sketch.paint("stone", [0, 0, 16, 30]).paint("stone", [64, 0, 16, 30]);
            sketch.paint_cells("wood", sketch.scaled([12, 30, 56, 2]), plank).ball(
                ball,
                [34, 90],
                12,
            );
            let mut tank = sketch.with_bodies("");
            let counts = tank.measures().cells;
            assert_eq!(tank.run(placement.ticks(200)).measures().cells, counts);
            (tank.bodies().len() > 2, tank.bounds(ball).min.y < placement.cells(20))
        };
        for plank in ["loose = true", "loose = false"] {
            let outcomes = ["metal", "sponge"].map(|ball| goes_through(ball, plank));
            assert_eq!(outcomes, [(true, true), (false, false)], "{plank}");
        }
    });
}

#[test]
fn a_beam_breaks_at_the_load_that_theory_gives() {
    in_each_placement(3, |placement| {
        let [length, depth, block] = [40, 4, 6].map(|units| placement.cells(units) as f32);
        // A weight on the end of a cantilever bends its root by 6 · weight · lever / depth².
        let stress = 6.0 * 7.8 * block * block * (length - block / 2.0) / (depth * depth);
        let pieces = |strength: f32| {
            let mut sketch = placement.sketch([80, 50]);
            sketch.paint("stone", [0, 0, 30, 20]).paint("stone", [0, 24, 30, 4]);
            sketch.body("beam", [10, 20, 60, 4]).body("metal", [64, 24, 6, 6]);
            let beam =
                format!("material = [{{ name = 'beam', density = 100, strength = {strength} }}]");
            new_pieces(&sketch, &beam, 40)
        };
        assert_eq!([0.8, 1.25].map(|share| pieces(share * stress) > 0), [true, false]);
    });
}

#[test]
fn a_slab_of_ice_bears_a_load_on_a_floor_that_breaks_it_over_a_gap() {
    in_each_placement(4, |placement| {
        let pieces = |under: &str| {
            let mut sketch = placement.sketch([100, 50]);
            sketch.paint("stone", [0, 0, 100, 20]).paint(under, [20, 0, 60, 20]);
            sketch.body("ice", [10, 20, 80, 4]).body("metal", [44, 24, 12, 12]);
            new_pieces(&sketch, "material = [{ name = 'ice', keeps_temperature = true }]", 60)
        };
        assert_eq!(["stone", "empty"].map(|under| pieces(under) > 0), [false, true]);
    });
}

#[test]
fn a_fixed_shelf_of_glass_bears_wood_and_gives_way_under_metal() {
    in_each_placement(5, |placement| {
        let pieces = |load: &str| {
            let mut sketch = placement.sketch([60, 50]);
            sketch.paint("glass", [0, 20, 60, 2]).body(load, [21, 22, 18, 18]);
            new_pieces(&sketch, "", 60)
        };
        assert_eq!(["wood", "metal"].map(|load| pieces(load) > 0), [false, true]);
    });
}
