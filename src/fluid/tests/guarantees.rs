//! Tests of what must hold whatever the flow does: no cell is lost, walls stay tight, pools end
//! level and asleep, and results are exact to the bit.

use std::num::NonZeroUsize;

use bevy::prelude::*;
use rand::RngExt;

use super::{scene, tank};
use crate::algorithms::{Cores, SimdLevel, Workers};
use crate::edit::{Edit, History, Request};
use crate::fluid::Currents;
use crate::fluid::Stirrer;
use crate::sand::Grid;
use crate::scene::Settings;
use crate::scene::devices::{Placed, Pump};
use crate::testing::{Tank, rng};

/// A scene with a wave of two liquids over sand and kelp, and with fish, a pump, a fire, a
/// charge, an upturned cup, a sealed boiler, a drain and open edges.
fn storm(width: i32, height: i32) -> String {
    let rects = [
        ("water", [0, 0, width, 30]),
        ("water", [0, 0, width / 3, height - 20]),
        ("oil", [0, height - 30, width / 3, 10]),
        ("sand", [width / 2, 0, 40, 9]),
        ("kelp", [width / 2 - 9, 0, 3, 1]),
        ("furnace", [20, 0, 3, 1]),
        ("wood", [width - 30, 60, 20, 4]),
        ("fire", [width - 30, 64, 10, 4]),
        ("gunpowder", [width - 20, 64, 6, 4]),
        ("snow", [width - 60, 70, 9, 9]),
        ("stone", [width - 50, 6, 14, 14]),
        ("empty", [width - 49, 6, 12, 13]),
        ("stone", [width / 2, 70, 20, 24]),
        ("empty", [width / 2 + 1, 71, 18, 22]),
        ("water", [width / 2 + 1, 71, 18, 8]),
        ("furnace", [width / 2 + 8, 71, 3, 1]),
        ("drain", [width - 12, 0, 3, 1]),
    ];
    let keys = "fluid.open_edges = true\nfluid.left_level = 36\nfluid.right_level = 26\nflock = { count = 60, habitat = 'water', boundary = 'reflect' }\npump = [{ rect = [70, 8, 9, 9], velocity = [1, 0.5] }]";
    scene([width, height], &rects, keys)
}

#[test]
fn counts_stay_exact_and_speeds_finite_at_any_gravity_with_any_pump() {
    for (seed, gravity) in (0..).zip([0.0, 0.004, 0.06, 0.5, 1.0, 3.0, 16.0]) {
        let mut rng = rng(seed);
        let mut rect = |side| {
            [
                rng.random_range(0..130),
                rng.random_range(0..70),
                rng.random_range(1..side),
                rng.random_range(1..side),
            ]
        };
        let materials = ["water", "oil", "brine", "water", "gravel", "sand", "stone", "stone"];
        let rects = materials.map(|it| (it, rect(if it == "stone" { 25 } else { 60 })));
        let keys = format!(
            "sand.gravity = {gravity}\npump = [{{ rect = {:?}, velocity = [12, -12] }}, {{ rect = {:?}, velocity = [-3, 12] }}]",
            rect(30),
            rect(30)
        );
        let mut tank = tank([141, 83], &rects, &keys);
        let counts = tank.measures().cells;
        for _ in 0..8 {
            assert_eq!(tank.run(25).measures().cells, counts, "gravity {gravity}");
            assert_eq!(tank.reopened().checksum(), tank.checksum(), "gravity {gravity}");
        }
    }
}

#[test]
fn nothing_passes_a_wall_one_cell_thick_wherever_it_lies() {
    for offset in 0..4 {
        let upright = vec![("stone", [60 + offset, 0, 1, 64])];
        // The cells of this wall touch only at their corners where it steps sideways.
        let slanting: Vec<_> = (0..64).map(|y| ("stone", [45 + offset + y / 2, y, 1, 1])).collect();
        for wall in [upright, slanting] {
            let rects =
                [&[("water", [0, 0, 40, 60]), ("oil", [90, 0, 30, 50])], &wall[..]].concat();
            let mut tank =
                tank([120, 64], &rects, "pump = [{ rect = [30, 4, 12, 12], velocity = [6, 0] }]");
            tank.run(250);
            let wall_x = |at: &IVec2| {
                wall.iter().find(|(_, it)| (it[1]..it[1] + it[3]).contains(&at.y)).unwrap().1[0]
            };
            assert!(tank.places_of("water").iter().all(|at| at.x < wall_x(at)));
            assert!(tank.places_of("oil").iter().all(|at| at.x > wall_x(at)));
        }
    }
}

#[test]
fn two_vessels_of_one_liquid_keep_their_own_and_a_still_one_stays_level() {
    for x in 60..64 {
        let rects =
            [("water", [0, 0, 30, 60]), ("stone", [x, 0, 1, 100]), ("water", [x + 1, 0, 70, 21])];
        let mut tank = tank([120, 100], &rects, "");
        for _ in 0..30 {
            assert_eq!(tank.run(10).count_in("water", [0, 0, x, 100]), 1800);
            let (lowest, highest) = tank.levels("water", x + 1..120);
            assert!(lowest >= 19 && highest <= 23, "{lowest} to {highest} beside a wall at {x}");
        }
    }
}

#[test]
fn vessels_level_through_a_pipe_one_cell_wide() {
    // In the first case the pipe's walls are thick. In the others they are so thin that the pipe
    // shares its nodes with the open air.
    for (y, walls) in [(5, [40, 0, 30, 80]), (11, [40, 10, 30, 3]), (8, [40, 7, 30, 3])] {
        let rects = [
            ("water", [0, 0, 40, 60]),
            ("stone", [40, 0, 1, 80]),
            ("stone", [69, 0, 1, 80]),
            ("stone", walls),
            ("empty", [40, y, 30, 1]),
        ];
        let mut tank = tank([110, 80], &rects, "");
        tank.run_to_rest(6000);
        let left = tank.levels("water", 0..40);
        let right = tank.levels("water", 70..110);
        assert!(left.1.max(right.1) - left.0.min(right.0) <= 1, "{left:?} and {right:?}");
    }
}

#[test]
fn vessels_level_however_far_apart_and_wherever_their_surfaces_lie() {
    // In the first case the lower surface lies on the edge of a tile. In the second the pipe is
    // longer than the flow reaches.
    for (length, lower) in [(720, 64), (3600, 60)] {
        let rects = [
            ("water", [0, 0, length + 40, lower]),
            ("water", [0, 0, 20, 120]),
            ("stone", [20, 6, length, 130]),
        ];
        let mut tank = tank([length + 40, 136], &rects, "");
        tank.run_to_rest(8000);
        let level = (120 + lower) / 2;
        for xs in [0..20, length + 20..length + 40] {
            let (lowest, highest) = tank.levels("water", xs);
            assert!(lowest >= level - 1 && highest <= level + 1, "{lowest} to {highest}");
        }
    }
}

#[test]
fn a_tall_u_tube_swings() {
    let rects =
        [("water", [0, 0, 100, 520]), ("water", [0, 0, 18, 640]), ("stone", [18, 18, 64, 700])];
    let mut tank = tank([100, 700], &rects, "");
    assert!(tank.run(310).levels("water", 82..100).0 > 595);
}

#[test]
fn waves_in_one_tank_do_not_slow_the_levelling_of_another() {
    let moved = |speed: f32| {
        let rects = [
            ("syrup", [0, 0, 20, 120]),
            ("syrup", [0, 0, 60, 8]),
            ("stone", [20, 8, 20, 130]),
            ("stone", [60, 0, 100, 130]),
            ("water", [160, 0, 100, 60]),
        ];
        let keys = format!(
            "material = [{{ name = 'syrup', phase = 'liquid', flow = 0.5 }}]
            pump = [{{ rect = [200, 30, 8, 8], velocity = [0, {speed}] }}]"
        );
        tank([260, 130], &rects, &keys).run(200).count_in("syrup", [40, 8, 20, 120]) as f32
    };
    assert!((moved(2.0) / moved(0.0) - 1.0).abs() < 0.25, "{} and {}", moved(2.0), moved(0.0));
}

#[test]
fn left_alone_a_tank_ends_level_and_sleeps() {
    let mut shore: Vec<_> = (0..30).map(|y| ("stone", [70 + 2 * y, y, 100, 1])).collect();
    shore.extend([("water", [0, 0, 30, 70]), ("sand", [40, 0, 20, 8])]);
    let layers = vec![("water", [0, 0, 30, 70]), ("oil", [60, 0, 60, 15])];
    for gravity in [0.0, 0.06, 0.5, 16.0] {
        for (rects, top) in [(&shore, "water"), (&layers, "oil")] {
            let mut tank = tank([130, 80], rects, &format!("sand.gravity = {gravity}"));
            tank.run_to_rest(12_000);
            let (lowest, highest) = tank.levels(top, 0..90);
            assert!(highest - lowest <= 1, "{lowest} to {highest} at gravity {gravity}");
        }
    }
}

#[test]
fn the_masks_of_a_row_tell_the_same_materials_as_its_cells_in_a_storm() {
    let mut tank = Tank::new(&storm(330, 100));
    for _ in 0..6 {
        let grid = tank.run(15).grid();
        for at in (-1..=330).flat_map(|x| (-1..=100).map(move |y| IVec2::new(x, y))) {
            assert_eq!(grid.material_at(at), grid.get(at).map(|cell| cell.material), "{at}");
        }
    }
}

#[test]
fn any_threads_vectors_or_sleep_give_the_same_bits() {
    // Threads take whole stages of a middling area side by side, and share the loops of a large one.
    let scenes =
        [(storm(330, 100), 120, false), (storm(900, 200), 30, false), (storm(2400, 760), 4, true)];
    for (scene, ticks, is_large) in scenes {
        let checksum = |simd_level: SimdLevel, workers: Workers, wakes_all: bool| {
            let mut tank = Tank::new(&scene);
            tank.world.insert_resource(simd_level);
            tank.world.insert_resource(workers);
            for _ in 0..ticks {
                if wakes_all {
                    tank.world.resource_mut::<Grid>().wake_all();
                }
                tank.tick();
            }
            let liquid = &tank.world.resource::<Currents>().liquid;
            let cores = Cores::new(Workers::ALONE, simd_level);
            let areas = crate::fluid::liquid::areas(liquid, tank.grid(), cores);
            assert_eq!(areas.iter().any(|area| area.layout.is_large()), is_large);
            tank.checksum()
        };
        let expected = checksum(SimdLevel::OFF, Workers::ALONE, true);
        assert_eq!(checksum(SimdLevel::default(), Workers::imagined(64), false), expected);
        for simd_level in SimdLevel::all() {
            for threads in [1, 3] {
                let workers = Workers::new(NonZeroUsize::new(threads).unwrap());
                assert_eq!(
                    checksum(simd_level, workers, false),
                    expected,
                    "{simd_level:?} on {threads} threads"
                );
            }
        }
    }
}

#[test]
fn a_run_that_is_reopened_again_and_again_ends_as_an_unbroken_one() {
    let mut unbroken = Tank::new(&storm(200, 100));
    let mut broken = Tank::new(&storm(200, 100));
    for ticks in [1, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89] {
        broken = broken.run(ticks).reopened();
        assert_eq!(broken.checksum(), unbroken.run(ticks).checksum());
    }
}

#[test]
fn rewind_and_undo_replay_stirring_and_pumps_exactly() {
    let mut tank = Tank::new(&storm(200, 100));
    let mut history = History::default();
    let stirrer =
        Stirrer { at: Vec2::new(150.0, 25.0), radius: 9.0, velocity: Vec2::new(-2.0, 1.0) };
    let pump = Pump { rect: IRect::new(100, 60, 110, 70), velocity: Vec2::Y };
    let mut checksums = Vec::new();
    for tick in 0..80 {
        let requests = match tick {
            10 => vec![Request::Edit(Edit::HoldStirrer(Some(stirrer)))],
            40 => vec![Request::Edit(Edit::HoldStirrer(None))],
            50 => {
                vec![Request::Checkpoint, Request::Edit(Edit::AddDevice(Placed::new(pump)))]
            }
            _ => Vec::new(),
        };
        requests.into_iter().for_each(|request| history.handle(&mut tank.world, request));
        checksums.push(tank.checksum());
        history.run_tick(&mut tank.world, None);
    }
    for tick in [29, 79, 44, 56] {
        history.handle(&mut tank.world, Request::Seek(tick));
        assert_eq!(tank.checksum(), checksums[tick as usize], "tick {tick}");
    }
    history.handle(&mut tank.world, Request::Seek(80));
    history.handle(&mut tank.world, Request::Undo);
    assert_eq!(tank.checksum(), checksums[50]);
    assert_ne!(tank.run(29).checksum(), checksums[79], "the pump is undone");
}

#[test]
fn switched_off_in_mid_wave_the_water_settles_by_the_sands_rules() {
    let mut tank = tank([130, 80], &[("water", [0, 0, 30, 70])], "");
    let mut settings = *tank.run(30).world.resource::<Settings>();
    settings.fluid.enabled = false;
    tank.edit(Edit::Configure(settings));
    assert!(tank.run(1).currents().liquid.is_still());
    tank.run_to_rest(2000);
    assert_eq!(tank.levels("water", 0..130), (16, 17));
}

#[test]
fn a_splash_wakes_only_the_water_near_it() {
    let mut tank =
        tank([3000, 100], &[("water", [0, 0, 3000, 40]), ("water", [100, 70, 12, 12])], "");
    let furthest =
        tank.run(60).currents().liquid.tiles().map(|(corner, _)| corner.x).max().unwrap();
    assert!((200..800).contains(&furthest), "{furthest}");
}
