//! Tests of moving liquid against experiment and theory.

use super::experiments::{self, MARTIN_AND_MOYCE, SIPHON_INLET, Swing};
use super::{GRAVITY, tank};

fn assert_within(share: f32, measured: f32, expected: f32) {
    assert!((measured / expected - 1.0).abs() <= share, "{measured} is not {expected}");
}

#[test]
fn a_collapsing_column_spreads_as_martin_and_moyce_measured() {
    for (width, gravity) in [(64, GRAVITY), (40, 0.25)] {
        let fronts = experiments::fronts(width, gravity);
        for (front, (_, measured)) in fronts.into_iter().zip(MARTIN_AND_MOYCE) {
            assert_within(0.2, front, measured);
        }
    }
}

#[test]
fn a_tank_sloshes_with_the_period_of_linear_theory() {
    for swing in [experiments::slosh(400, 80.0, GRAVITY), experiments::slosh(150, 50.0, 0.5)] {
        assert_within(0.1, swing.period(), swing.theory);
    }
}

#[test]
fn a_u_tube_swings_with_the_period_of_its_length() {
    let swing = experiments::u_tube();
    assert_within(0.1, swing.period(), swing.theory);
}

#[test]
fn the_outflow_through_a_hole_grows_as_the_root_of_the_head() {
    for (hole, wall) in [(8, 4), (3, 1), (2, 2)] {
        // A hole that is thinner than a node passes more or less by where it lies in one.
        let in_all_places =
            |head| (60..64).map(|y| experiments::outflow(hole, wall, head, y)).sum::<f32>();
        let [low, high] = [20, 160].map(in_all_places);
        let exponent = (high / low).ln() / 8_f32.ln();
        assert!((exponent - 0.5).abs() <= 0.15, "{exponent} for a hole of {hole}");
    }
}

#[test]
fn a_slow_jet_arcs_away_from_its_tank() {
    let rects =
        [("water", [0, 0, 200, 85]), ("stone", [200, 0, 4, 99]), ("empty", [200, 61, 4, 8])];
    let mut tank = tank([400, 99], &rects, "");
    let clinging = tank.run(100).count_in("water", [204, 20, 12, 15]);
    assert!(tank.count_in("water", [216, 20, 60, 15]) > 4 * clinging, "{clinging} cells cling");
}

#[test]
fn a_thin_jet_leaves_its_hole_level_and_stays_a_jet_wherever_the_hole_lies() {
    for y in 60..64 {
        let rects =
            [("water", [0, 0, 200, 190]), ("stone", [200, 0, 4, 200]), ("empty", [200, y, 4, 4])];
        let mut tank = tank([420, 200], &rects, "");
        tank.run(100);
        // At the speed of Torricelli's law, it falls by 8 cells in its first 60.
        let mut wet_columns = 0;
        for _ in 0..10 {
            tank.run(5);
            wet_columns +=
                (204..264).filter(|&x| tank.count_in("water", [x, y - 20, 1, 26]) > 0).count();
        }
        assert!(wet_columns > 540, "{wet_columns} of 600 with the hole at {y}");
    }
}

#[test]
fn a_pump_in_a_thin_nozzle_throws_its_jet_as_high_wherever_it_lies() {
    for x in 100..104 {
        let rects =
            [("water", [0, 0, 200, 60]), ("stone", [x - 4, 20, 12, 60]), ("water", [x, 20, 4, 60])];
        let pump = format!("pump = [{{ rect = [{x}, 28, 4, 16], velocity = [0, 3] }}]");
        let mut tank = tank([200, 200], &rects, &pump);
        tank.run(60);
        // A speed of 3 is good for 75 cells above the mouth.
        let aloft: usize = (0..10).map(|_| tank.run(5).count_in("water", [0, 130, 200, 70])).sum();
        assert!(aloft > 200, "{aloft} cells with the nozzle at {x}");
    }
}

#[test]
fn a_primed_siphon_drains_its_tank_to_the_inlet() {
    let levels = experiments::siphon_levels(true);
    let lowest = levels.iter().copied().fold(f32::MAX, f32::min);
    // The water that rushes to the inlet heaps up there, so the tank falls a little below it.
    assert!((-6.0..=2.0).contains(&(lowest - SIPHON_INLET)), "the level fell to {lowest}");
    // When air gets in, the rising leg empties into the tank again, which adds 5 cells.
    assert!(levels.last().unwrap() - lowest <= 7.0, "{levels:?}");
}

#[test]
fn an_unprimed_siphon_does_nothing() {
    let mut tank = experiments::siphon(false);
    let before = tank.map();
    assert_eq!(tank.run(500).map(), before);
}

#[test]
fn a_mirrored_scene_gives_a_mirrored_result() {
    const RUNS: u64 = 16;
    let [plain, mirrored] = [false, true].map(|is_mirrored| {
        (0..RUNS).map(|seed| experiments::wave_over_sand(is_mirrored, seed)).collect::<Vec<_>>()
    });
    // The three moments are as the wave sets out, after it has passed, and after it has come back.
    for (moment, material) in [3, 9, 19].into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let mean = |runs: &[Vec<[f64; 2]>], power| {
            runs.iter().map(|run| run[moment][material].powi(power)).sum::<f64>() / RUNS as f64
        };
        let variance = |runs: &[Vec<[f64; 2]>]| mean(runs, 2) - mean(runs, 1).powi(2);
        let standard_error = ((variance(&plain) + variance(&mirrored)) / RUNS as f64).sqrt();
        let difference = mean(&plain, 1) - mean(&mirrored, 1);
        assert!(
            difference.abs() < 3.5 * standard_error && standard_error < 2.0,
            "{difference} ± {standard_error} for material {material} at moment {moment}"
        );
    }
}

#[test]
fn oil_and_water_make_slow_waves_on_each_other_and_keep_their_layers() {
    let mut layers = vec![("oil", [0, 0, 160, 80])];
    layers.extend(experiments::tilted(160, 40.0, 14.0));
    let mut tank = tank([160, 100], &layers, "");
    let buoyancy = GRAVITY * (1000.0 - 850.0) / (1000.0 + 850.0);
    let swing = Swing::of(&mut tank, experiments::slosh_period(160, 40.0, buoyancy));
    assert_within(0.15, swing.period(), swing.theory);
    assert_eq!(tank.count_in("oil", [0, 0, 160, 24]), 0);
    assert_eq!(tank.count_in("water", [0, 56, 160, 44]), 0);
}

#[test]
fn oil_stays_in_its_own_arm_of_a_swinging_u_tube() {
    let tube = [("water", [0, 0, 76, 86]), ("oil", [0, 86, 18, 60]), ("stone", [18, 16, 40, 164])];
    let mut tank = tank([76, 180], &tube, "");
    assert_eq!(tank.run(1000).count_in("oil", [0, 0, 18, 180]), 18 * 60);
}

#[test]
fn lava_and_mud_stay_thick() {
    let front = |liquid: &str| {
        let mut tank = tank([300, 80], &[(liquid, [0, 0, 40, 70])], "");
        tank.run(80).places_of(liquid).iter().map(|at| at.x - 40).max().unwrap()
    };
    assert!(front("lava") < front("water") / 2 && front("mud") < front("water") / 2);
}
