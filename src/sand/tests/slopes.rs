//! Tests the angle at which each powder piles.

use crate::sand::Grid;
use crate::testing::Tank;

/// The slope in degrees of the heap that a spout pours, between a fifth and four fifths of its height.
fn slope_of(material: &str, keys: &str) -> f32 {
    let mut tank = Tank::new(&format!(
        "world = {{ width = 250, height = 130 }}\n{keys}
        spout = [{{ material = '{material}', at = [125, 125], extent = 1, ticks = 2500 }}]"
    ));
    let places = tank.run(4500).places_of(material);
    assert!(tank.is_asleep(), "{material} is still moving");
    let height = places.iter().map(|at| at.y).max().unwrap();
    let [low, high] = [height / 5, height * 4 / 5];
    let width_at = |y| places.iter().filter(|at| at.y == y).count() as f32;
    ((high - low) as f32).atan2((width_at(low) - width_at(high)) / 2.0).to_degrees()
}

#[test]
fn a_powder_piles_near_its_angle_of_repose_and_sleeps() {
    for repose in [20.0, 30.0, 45.0, 55.0, 70.0] {
        let grit = format!("material = [{{ name = 'grit', phase = 'powder', repose = {repose} }}]");
        let slope = slope_of("grit", &grit);
        assert!((slope - repose).abs() < 6.0, "{slope} for {repose}");
    }
}

#[test]
fn fine_sand_spreads_and_rubble_stands_steep_also_under_water() {
    for keys in ["", "paint = [{ material = 'water', rect = [0, 0, 250, 100] }]"] {
        let [fine, plain, rubble] = ["fine sand", "sand", "rubble"].map(|it| slope_of(it, keys));
        assert!(fine < plain - 10.0 && rubble > plain + 10.0, "{fine}, {plain} and {rubble}");
    }
}

#[test]
fn wet_sand_holds_a_wall_but_no_overhang() {
    let mut tank = Tank::new(
        "paint = [{ material = 'wet sand', rect = [40, 0, 6, 60] }, { material = 'wet sand', rect = [46, 55, 3, 2] }]",
    );
    let places = tank.run(300).places_of("wet sand");
    assert_eq!(places.iter().filter(|at| at.x < 46).count(), 360);
    assert!(places.iter().all(|at| at.x < 46 || at.y < 2));
}

#[test]
fn a_steep_pile_that_is_dug_into_moves_as_if_it_never_slept() {
    let checksum = |wakes_all: bool| {
        let mut tank = Tank::new("paint = [{ material = 'clay', rect = [20, 0, 50, 70] }]");
        for tick in 0..400 {
            if tick % 40 == 39 {
                let path = vec![[tick / 8, 0].into()];
                tank.edit(crate::edit::Edit::Stroke { brush: tank.brush("empty", 3), path });
            }
            if wakes_all {
                tank.world.resource_mut::<Grid>().wake_all();
            }
            tank.tick();
        }
        tank.checksum()
    };
    assert_eq!(checksum(false), checksum(true));
}
