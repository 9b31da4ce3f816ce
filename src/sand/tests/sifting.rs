//! Tests that water plants hold up neither grains nor bubbles.

use crate::testing::{Placement, Sketch, Tank, in_each_placement};

/// A water plant that needs no roots, a gas that lasts, and kelp that stays as it is painted.
const MATERIALS: &str = "material = [
    { name = 'reed', growth = { into = 'water', height = 0 }, withers = 'reed' },
    { name = 'fizz', phase = 'gas' },
    { name = 'kelp', growth.height = 0 },
]";

fn pond(placement: Placement) -> Sketch {
    let mut sketch = placement.sketch([60, 60]);
    sketch.paint("water", [0, 0, 60, 56]);
    sketch
}

#[test]
fn a_heap_spreads_through_a_hedge_as_it_does_through_open_water() {
    in_each_placement(1, |placement| {
        let beyond = |hedge: &str| {
            let mut sketch = pond(placement);
            let [x, _, _, height] = sketch.scaled([30, 0, 1, 50]);
            sketch.paint_cells(hedge, [x, 0, placement.wall, height], "");
            sketch.paint("sand", [18, 0, 12, 40]);
            let mut tank = Tank::new(&sketch.to_toml(MATERIALS));
            let before = ["sand", "water", hedge].map(|name| tank.count(name));
            assert!(tank.run(2500).is_asleep(), "{hedge}");
            assert_eq!(["sand", "water", hedge].map(|name| tank.count(name)), before);
            sketch.count(&tank, "sand", [34, 0, 26, 60])
        };
        let in_the_open = beyond("water");
        assert!(in_the_open > 40, "{in_the_open}");
        assert_eq!(beyond("stone"), 0);
        for plant in ["kelp", "reed"] {
            assert!(beyond(plant) >= in_the_open * 3 / 4, "{plant}: {}", beyond(plant));
        }
    });
}

#[test]
fn grains_sink_through_a_mat_and_what_is_light_rises_through_it() {
    in_each_placement(2, |placement| {
        let [below, above] = [[0, 0, 60, 20], [0, 36, 60, 24]];
        let sinking = ["sand", "gravel", "fine sand", "rubble", "clay", "food"];
        let cases = sinking.map(|it| (it, 40, below)).into_iter();
        for (material, height, goal) in cases.chain([("fizz", 5, above), ("cork", 5, above)]) {
            let mut sketch = pond(placement);
            // The mat spans the pond, so that nothing can go round it.
            let [_, y, width, _] = sketch.scaled([0, 22, 60, 1]);
            sketch.paint_cells("reed", [0, y, width, 2 * placement.wall], "");
            sketch.paint(material, [10, height, 10, 3]);
            let mut tank = Tank::new(&sketch.to_toml(MATERIALS));
            let all = tank.count(material) as usize;
            assert_eq!(sketch.count(tank.run(900), material, goal), all, "{material}");
        }
    });
}

#[test]
fn no_grain_is_left_hanging_in_a_grown_forest() {
    let mut tank = Tank::new(
        "world = { width = 150, height = 140 }
        paint = [
          { material = 'water', rect = [0, 0, 150, 130] },
          { material = 'kelp', rect = [20, 0, 110, 1], density = 0.2 },
        ]
        material = [{ name = 'kelp', growth.height = 100 }]",
    );
    assert!(tank.run(800).count("kelp") > 2000);
    let brush = tank.brush("sand", 3);
    tank.edit(crate::edit::Edit::Stroke { brush, path: vec![[20, 135].into(), [130, 135].into()] });
    let highest = tank.run(2500).places_of("sand").iter().map(|at| at.y).max();
    assert!(highest < Some(25), "{highest:?}\n{}", tank.map().join("\n"));
    assert!(tank.is_asleep());
}
