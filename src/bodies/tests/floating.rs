//! Tests of bodies in liquid and in wind.

use super::{fixed, hull, loose, pinned, tank};

#[test]
fn a_block_floats_as_deep_as_its_density_says_and_then_sleeps() {
    for (density, liquid, of_liquid) in [
        (100, "water", 1000),
        (300, "water", 1000),
        (500, "water", 1000),
        (700, "water", 1000),
        (920, "water", 1000),
        (700, "oil", 850),
        (7800, "mercury", 13500),
    ] {
        for keys in ["", "fluid.enabled = false", "sand.gravity = 0.5"] {
            let keys = format!("{keys}\nmaterial = [{{ name = 'block', density = {density} }}]");
            let paint = [fixed(liquid, [0, 0, 128, 40]), loose("block", [49, 44, 30, 16])];
            let mut tank = tank([128, 90], &paint, &keys);
            let level = tank.settle(9000).level();
            let under = tank.count_in("block", [0, 0, 128, level]) as f32 / 480.0;
            let expected = density as f32 / of_liquid as f32;
            assert!((under - expected).abs() < 0.1, "{under} for {keys}\n{}", tank.picture());
        }
    }
}

#[test]
fn metal_sinks_and_wood_comes_up_from_the_bottom() {
    let paint = [
        fixed("water", [0, 0, 128, 60]),
        loose("metal", [20, 62, 12, 8]),
        loose("wood", [80, 0, 20, 8]),
    ];
    let mut tank = tank([128, 90], &paint, "");
    tank.run(900);
    assert_eq!(tank.bounds("metal").min.y, 0, "{}", tank.picture());
    assert!(tank.bounds("wood").max.y > tank.level(), "{}", tank.picture());
}

#[test]
fn a_metal_hull_floats_dry_until_it_is_swamped() {
    let paint = [fixed("water", [0, 0, 200, 60]), hull("metal", [60, 60, 80, 30], 1)];
    let mut tank = tank([200, 130], &paint, "");
    let afloat = tank.run(1500).bounds("metal");
    assert!((40..60).contains(&afloat.min.y), "{}", tank.picture());
    let inside = [afloat.min.x + 3, afloat.min.y + 3, afloat.width() - 6, afloat.height() - 3];
    assert_eq!(tank.count_in("water", inside), 0, "{}", tank.picture());

    tank.fill("water", inside);
    assert_eq!(tank.run(1500).bounds("metal").min.y, 0, "{}", tank.picture());
}

#[test]
fn a_hull_sits_lower_for_its_sand_and_sinks_with_too_much() {
    let paint = [fixed("water", [0, 0, 200, 70]), hull("wood", [70, 70, 60, 24], 3)];
    let mut tank = tank([200, 150], &paint, "");
    let mut keels = vec![tank.run(600).bounds("wood").min.y];
    for _ in 0..9 {
        let hull = tank.bounds("wood");
        tank.fill("sand", [hull.min.x + 8, hull.max.y + 1, 44, 3]);
        keels.push(tank.run(300).bounds("wood").min.y);
        if keels.len() == 3 {
            assert_eq!(tank.count_in("sand", [0, 0, 200, keels[2]]), 0, "{}", tank.picture());
        }
    }
    assert!((45..keels[0] - 3).contains(&keels[2]), "{keels:?}");
    assert!(tank.run(900).bounds("wood").min.y < 10, "{keels:?}\n{}", tank.picture());
}

#[test]
fn a_tall_plank_falls_over_and_floats_flat() {
    let paint = [fixed("water", [0, 0, 128, 70]), loose("wood", [61, 42, 6, 40])];
    let mut tank = tank([128, 110], &paint, "");
    let plank = tank.settle(9000).bounds("wood");
    assert!(plank.width() >= 39 && plank.height() <= 8, "{}", tank.picture());
}

#[test]
fn a_stream_turns_a_pinned_wheel() {
    let paint = [
        fixed("water", [0, 0, 200, 60]),
        fixed("stone", [30, 20, 140, 4]),
        loose("wood", [75, 65, 51, 3]),
        pinned("wood", [99, 41, 3, 51], [100, 66]),
    ];
    let mut tank =
        tank([200, 110], &paint, "pump = [{ rect = [90, 0, 12, 20], velocity = [-1.5, 0] }]");
    let turned: f32 = (0..2000).map(|_| tank.run(1).bodies()[0].motion.spin).sum();
    assert!(turned > std::f32::consts::TAU, "{turned}\n{}", tank.picture());
    assert!(tank.bodies()[0].pose.position.distance([100.0, 66.0].into()) < 1.0);
}

#[test]
fn waves_and_wind_push_what_floats() {
    let drift = |extra: String, keys: &str| {
        let paint = [
            fixed("water", [0, 0, 300, 30]),
            loose("wood", [130, 25, 40, 6]),
            loose("sponge", [149, 31, 2, 20]),
            extra,
        ];
        let mut tank = tank([300, 120], &paint, keys);
        (0..150).map(|_| tank.run(1).mean_x("wood") - 149.5).fold(0.0, f64::max)
    };
    let nothing = || fixed("empty", [0, 100, 1, 1]);
    assert!(drift(nothing(), "") < 2.0);
    let by_wave = drift(fixed("water", [0, 30, 60, 60]), "");
    let by_wind = drift(nothing(), "pump = [{ rect = [100, 34, 12, 20], velocity = [3, 0] }]");
    assert!(by_wave > 15.0 && by_wind > 5.0, "{by_wave} {by_wind}");
}

#[test]
fn a_raft_takes_its_heap_of_sand_along() {
    let paint = [
        fixed("water", [0, 0, 300, 40]),
        loose("wood", [30, 33, 60, 10]),
        fixed("sand", [52, 43, 16, 3]),
    ];
    let mut tank = tank([300, 80], &paint, "");
    tank.run(100).edit(crate::edit::Edit::Grab([88.0, 38.0].into()));
    for step in 0..300 {
        tank.edit(crate::edit::Edit::HoldGrab(Some([88.0 + step as f32 * 0.3, 38.0].into())));
        tank.run(1);
    }
    let raft = tank.bounds("wood");
    assert!(raft.min.x > 110);
    assert_eq!(tank.count_in("sand", [raft.min.x, raft.min.y, 60, 30]), 48, "{}", tank.picture());
}

#[test]
fn a_sleeping_wreck_comes_up_when_the_liquid_grows_denser() {
    let mut tank =
        tank([60, 60], &[fixed("water", [0, 0, 60, 40]), loose("metal", [25, 0, 10, 6])], "");
    let flood = crate::sand::Ink::solid(tank.material("mercury"));
    tank.settle(500).edit(crate::edit::Edit::Flood { from: [1, 1].into(), ink: flood });
    assert!(tank.run(500).bounds("metal").min.y > 30);
}
