//! Tests of bodies that stand, lean and slide on the ground and on each other, in any placement.

use crate::testing::in_each_placement;

#[test]
fn ten_cubes_stand_on_each_other_and_sleep() {
    in_each_placement(1, |placement| {
        for gravity in [placement.gravity, 0.5, 1.0] {
            let mut sketch = crate::testing::Placement { gravity, ..placement }.sketch([30, 50]);
            (0..10).for_each(|nth| _ = sketch.body("wood", [12, 4 * nth, 4, 4]));
            let mut tank = sketch.with_bodies("");
            let built = tank.places_of("wood");
            assert_eq!(tank.settle(300).places_of("wood"), built, "{}", tank.picture());
        }
    });
}

#[test]
fn a_stack_that_is_kept_awake_does_not_creep() {
    in_each_placement(2, |placement| {
        let mut sketch = placement.sketch([30, 50]);
        (0..10).for_each(|nth| _ = sketch.body("wood", [12, 4 * nth, 4, 4]));
        let mut tank = sketch.with_bodies("");
        let start = tank.bodies()[9].pose.position;
        for _ in 0..30 {
            let mut bodies = tank.run(100).world.resource_mut::<crate::bodies::Bodies>();
            bodies.list.iter_mut().for_each(|body| body.sleep.ticks = 0);
        }
        let crept = tank.bodies()[9].pose.position.distance(start);
        assert!(crept < 0.5, "{crept}");
    });
}

#[test]
fn metal_rests_on_a_slab_eighty_times_lighter() {
    in_each_placement(3, |placement| {
        for drop in [0, 6] {
            let mut sketch = placement.sketch([70, 40]);
            sketch.body("foam", [24, 0, 20, 4]).body("metal", [20, 4 + drop, 30, 20]);
            let mut tank = sketch.with_bodies("material = [{ name = 'foam', density = 100 }]");
            tank.settle(600);
            let [x, y, ..] = sketch.rect([20, 4, 30, 20]);
            let off = tank.bounds("metal").min - bevy::math::IVec2::new(x, y);
            assert!(off.x.abs() <= drop / 6 && off.y == 0, "{off}\n{}", tank.picture());
        }
    });
}

#[test]
fn a_block_lands_flat_on_a_thin_shelf_and_on_sand() {
    in_each_placement(4, |placement| {
        for floor in ["stone", "sand"] {
            let mut sketch = placement.sketch([50, 60]);
            let [x, y, width, _] = sketch.scaled([0, if floor == "sand" { 0 } else { 8 }, 50, 1]);
            sketch
                .paint_cells(floor, [x, y, width, placement.wall], "")
                .body("wood", [14, 46, 20, 8]);
            let mut tank = sketch.with_bodies("");
            let block = tank.settle(900).bounds("wood");
            let expected = (placement.shift.y + y + placement.wall, placement.cells(8));
            assert_eq!((block.min.y, block.height()), expected, "{}", tank.picture());
        }
    });
}

#[test]
fn a_plank_tips_off_a_ledge_only_if_its_middle_is_past_the_edge() {
    in_each_placement(5, |placement| {
        let stays = |x: i32| {
            let mut sketch = placement.sketch([110, 60]);
            sketch.paint("stone", [0, 0, 50, 44]).body("wood", [x, 44, 30, 4]);
            sketch.with_bodies("").settle(2500).bounds("wood").min.y >= placement.cells(44)
        };
        assert_eq!([32, 38].map(stays), [true, false]);
    });
}

#[test]
fn a_block_slides_down_a_steep_slope_and_stays_on_a_gentle_one() {
    in_each_placement(6, |placement| {
        let travel = |rise: i32| {
            let mut sketch = placement.sketch([160, 110]);
            let [run, top] = [100, rise].map(|units| placement.cells(units));
            (0..run).for_each(|x| {
                _ = sketch.paint_cells("stone", [x, -1, 1, 1 + top * (run - x) / run], "")
            });
            let mut tank = sketch.body("wood", [16, rise * 84 / 100 + 1, 14, 4]).with_bodies("");
            let start = tank.mean_x("wood");
            (tank.settle(2500).mean_x("wood") - start).abs() as f32 / placement.scale
        };
        let [gentle, steep] = [20, 100].map(travel);
        assert!(gentle < 5.0 && steep > 70.0, "{gentle} {steep}");
    });
}

#[test]
fn a_seesaw_tips_towards_the_heavier_load() {
    in_each_placement(7, |placement| {
        for load in ["metal", "sand"] {
            let mut sketch = placement.sketch([100, 30]);
            let [x, y, half, _] = sketch.scaled([10, 8, 40, 1]);
            sketch
                .pinned("wood", [x, y, 2 * half + 1, 3], [x + half, y + 1])
                .body(load, [14, 12, 10, 6]);
            let mut tank = sketch.with_bodies("");
            let seesaw = tank.run(placement.ticks(300)).bodies().iter().find(|it| it.pin.is_some());
            let lean = seesaw.unwrap().pose.angle;
            assert!(
                lean * if placement.is_mirrored { -1.0 } else { 1.0 } > 0.12,
                "{lean} for {load}"
            );
        }
    });
}
