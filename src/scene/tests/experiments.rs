//! The scenes of the worked examples show the laws that they are about, also at values that their
//! figures do not have.

use crate::testing::Tank;

#[test]
fn twice_the_neck_passes_about_twice_as_much_and_only_water_slows_in_a_lower_tank() {
    let outflow = |width: u32, depth: u32| {
        let keys = [format!("parameter.width={width}"), format!("parameter.depth={depth}")];
        let probes = Tank::built_in("neck", &[&keys[0], &keys[1]]).run(50).probes();
        [probes["sand"], probes["water"]]
    };
    let [sand, water] = outflow(5, 100);
    let [wide_sand, wide_water] = outflow(10, 100);
    assert!(wide_sand == 2.0 * sand && (1.6..2.3).contains(&(wide_water / water)));
    let [low_sand, low_water] = outflow(10, 25);
    assert!(low_sand == wide_sand && low_water < 0.7 * wide_water);
}

#[test]
fn the_lever_balances_where_half_the_weight_has_twice_the_distance() {
    for left in [17, 33, 52] {
        let angle = |right: i32| {
            let keys = [format!("parameter.left={left}"), format!("parameter.right={right}")];
            Tank::built_in("lever", &[&keys[0], &keys[1]]).run(200).probes()["angle"]
        };
        let [near, level, far] = [-3, 0, 3].map(|offset| angle(2 * left + offset));
        assert!(near > 1.0 && level.abs() < 0.3 && far < -1.0, "{near} {level} {far}");
    }
}

#[test]
fn water_stays_at_its_freezing_point_until_it_has_frozen_and_for_less_time_in_a_colder_bath() {
    let plateau = |bath: &str| {
        let mut tank = Tank::built_in("cooling", &[bath, "parameter.start=35"]);
        let curve: Vec<_> = (0..1500).map(|_| tank.run(1).probes()["temperature"]).collect();
        assert!(curve[1499] < -5.0 && tank.count("water") == 0, "{}", curve[1499]);
        curve.iter().filter(|degrees| degrees.abs() <= 1.0).count()
    };
    let [mild, cold] = ["parameter.bath=-18", "parameter.bath=-35"].map(plateau);
    assert!(mild > 300 && cold < mild * 2 / 3, "{mild} {cold}");
}

#[test]
fn the_lock_lifts_its_boat_into_the_upper_reach_at_either_end_of_the_slider() {
    for sluice in ["parameter.sluice=2", "parameter.sluice=6"] {
        let probes = Tank::built_in("lock", &[sluice]).run(2200).probes();
        assert!(probes["height"] > 78.0 && probes["distance"] > 215.0, "{sluice}: {probes:?}");
    }
}
