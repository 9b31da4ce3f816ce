//! Tests of how bodies float and come to rest in a still pool, in any placement.

use crate::testing::in_each_placement;

#[test]
fn a_log_stays_where_it_is_put_and_sleeps() {
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([120, 56]);
        let mut tank =
            sketch.paint("water", [0, 0, 120, 30]).ball("wood", [50, 28], 20).with_bodies("");
        let start = tank.mean_x("wood");
        let drift = (tank.settle(5000).mean_x("wood") - start).abs() as f32 / placement.scale;
        assert!(drift < 6.0, "{drift}");
    });
}

#[test]
fn three_planks_on_each_other_calm_down_and_mostly_come_to_rest() {
    let rested = std::cell::RefCell::new(Vec::new());
    in_each_placement(2, |placement| {
        let mut sketch = placement.sketch([60, 50]);
        sketch.paint("water", [0, 0, 60, 30]);
        (0..3).for_each(|nth| _ = sketch.body("wood", [15 + 3 * nth, 20 + 5 * nth, 14, 4]));
        let mut tank = sketch.with_bodies("");
        let has_rested = (0..100).any(|_| tank.run(50).bodies().iter().all(|it| it.is_asleep()));
        rested.borrow_mut().push(has_rested);
        // Planks that lean on each other can go on rocking, as `docs/bodies.md` says.
        let speeds = tank.bodies().iter().map(|it| it.motion.velocity.length());
        assert!(speeds.fold(0.0, f32::max) < 0.2, "{}", tank.picture());
    });
    let rested = rested.into_inner();
    assert!(2 * rested.iter().filter(|&&it| it).count() > rested.len(), "{rested:?}");
}

#[test]
fn a_block_floats_as_deep_as_its_density_says() {
    in_each_placement(3, |placement| {
        for density in [300, 700] {
            let mut sketch = placement.sketch([90, 56]);
            sketch.paint("water", [0, 0, 90, 30]).body("block", [30, 32, 30, 12]);
            let mut tank = sketch
                .with_bodies(&format!("material = [{{ name = 'block', density = {density} }}]"));
            let beside = sketch.count(tank.settle(5000), "water", [0, 0, 10, 56]);
            let level = placement.shift.y + beside as i32 / placement.cells(10);
            let draught = (level - tank.bounds("block").min.y) as f32;
            let expected = (placement.cells(12) * density) as f32 / 1000.0;
            assert!(
                (draught - expected).abs() < 2.0,
                "{draught} for {expected}\n{}",
                tank.picture()
            );
        }
    });
}

#[test]
fn a_hull_floats_dry_and_a_block_of_its_material_sinks() {
    in_each_placement(4, |placement| {
        let mut sketch = placement.sketch([110, 70]);
        sketch.paint("water", [0, 0, 110, 34]).body("metal", [2, 36, 8, 8]);
        let [x, y, width, height] = sketch.scaled([30, 34, 60, 26]);
        let wall = placement.wall.min(2);
        sketch.body("brick", [30, 34, 60, 26]);
        sketch.paint_cells("empty", [x + wall, y + wall, width - 2 * wall, height], "");
        let mut tank = sketch.with_bodies("");
        let hull = tank.run(placement.ticks(700)).bounds("brick");
        let inside = [hull.min.x + 4, hull.min.y + 2, hull.width() - 8, hull.height()];
        assert!(
            hull.max.y > placement.cells(45) && tank.count_in("water", inside) == 0,
            "{}",
            tank.picture()
        );
        assert_eq!(tank.bounds("metal").min.y, placement.shift.y, "{}", tank.picture());
    });
}

#[test]
fn a_tall_plank_falls_over_and_floats_flat() {
    in_each_placement(5, |placement| {
        let mut sketch = placement.sketch([80, 60]);
        sketch.paint("water", [0, 0, 80, 36]).body("wood", [38, 16, 4, 28]);
        let mut tank = sketch.with_bodies("");
        assert!(
            tank.settle(5000).bounds("wood").height() <= placement.cells(4) + 2,
            "{}",
            tank.picture()
        );
    });
}
