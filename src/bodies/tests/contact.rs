//! Tests of bodies on the ground and on each other, in a hand and in a blast.

use bevy::prelude::*;

use super::{fixed, loose, tank};
use crate::edit::Edit;

#[test]
fn a_block_falls_lands_flat_and_sleeps_while_a_fixed_one_hangs() {
    for floor in ["stone", "sand"] {
        let paint = [
            fixed(floor, [0, 0, 100, 10]),
            loose("wood", [20, 60, 20, 8]),
            fixed("metal", [60, 60, 9, 9]),
        ];
        let mut tank = tank([100, 80], &paint, "");
        assert_eq!(tank.settle(400).bounds("wood"), IRect::new(20, 10, 40, 18), "on {floor}");
        assert_eq!(tank.bounds("metal").min.y, 60);
    }
}

#[test]
fn a_stack_stands_at_any_gravity_and_falls_when_its_floor_goes() {
    for gravity in [0.06, 0.5, 16.0] {
        let material = |nth: i32| if nth % 3 == 2 { "stone" } else { "wood" };
        let mut paint: Vec<_> =
            (0..6).map(|nth| loose(material(nth), [40 + nth % 2, 22 + 10 * nth, 16, 8])).collect();
        paint.push(fixed("metal", [20, 19, 60, 1]));
        let mut tank = tank([100, 100], &paint, &format!("sand.gravity = {gravity}"));
        let top = tank.settle(1500).bounds("stone").max.y;
        assert!((68..=70).contains(&top), "{gravity}\n{}", tank.picture());
        tank.fill("empty", [20, 19, 60, 1]);
        assert_eq!(tank.settle(2500).bounds("wood").min.y, 0, "{gravity}\n{}", tank.picture());
    }
}

#[test]
fn a_grabbed_body_follows_the_hand_and_flies_on_when_let_go() {
    let mut tank = tank([300, 150], &[loose("wood", [20, 0, 10, 10])], "");
    tank.settle(400).edit(Edit::Grab(Vec2::new(25.0, 5.0)));
    tank.edit(Edit::HoldGrab(Some(Vec2::new(40.0, 80.0))));
    assert!(tank.run(200).bounds("wood").center().distance_squared(IVec2::new(40, 80)) < 9);
    for step in 1..=20 {
        tank.edit(Edit::HoldGrab(Some(Vec2::new(40.0 + 2.0 * step as f32, 80.0))));
        tank.run(1);
    }
    tank.edit(Edit::HoldGrab(None));
    let landed = tank.settle(900).bounds("wood");
    assert!(landed.min.y == 0 && landed.min.x > 140, "{landed:?}");
}

#[test]
fn a_blast_throws_a_crate() {
    let paint = [
        loose("glass", [100, 0, 8, 8]),
        fixed("gunpowder", [93, 0, 6, 6]),
        fixed("fire", [93, 6, 6, 1]),
    ];
    let mut tank = tank([300, 150], &paint, "");
    assert!(tank.run(300).bounds("glass").min.x > 115, "{}", tank.picture());
}
