//! Tests that a scene gives the same bits at any vector width, thread count and storage order.

use std::num::NonZeroUsize;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::algorithms::{SimdLevel, Workers};
use crate::edit::Edit;
use crate::flock::{FishId, Position, Velocity};
use crate::scene::Settings;
use crate::testing::Tank;
use crate::tick;

const CROWD: &str = "
    world = { width = 900, height = 700 }
    flock = { count = 20000, cursor = { at = [40, 40], radius = 8 } }
    paint = [{ ellipse = [100, 100, 200, 80] }, { material = 'sand', rect = [0, 500, 900, 150], density = 0.4 }]
    fish = [{ position = [1, 1] }, { position = [1, 1] }]";

fn checksum_after(mut tank: Tank, ticks: usize, simd_level: SimdLevel, threads: usize) -> u64 {
    tank.world.insert_resource(simd_level);
    tank.world.insert_resource(Workers::new(NonZeroUsize::new(threads).unwrap()));
    tank.run(ticks).checksum()
}

/// Runs a world with every vector width on each of some thread counts, and compares the checksums.
fn assert_same_bits(name: &str, start: impl Fn() -> Tank, ticks: usize, thread_counts: &[usize]) {
    let mut first = None;
    for simd_level in SimdLevel::all() {
        for &threads in thread_counts {
            let checksum = checksum_after(start(), ticks, simd_level, threads);
            let expected = *first.get_or_insert(checksum);
            assert_eq!(checksum, expected, "{}, {threads} threads: {name}", simd_level.name());
        }
    }
}

#[test]
fn every_vector_width_and_thread_count_gives_the_same_bits() {
    for scene in [
        CROWD,
        "flock = { count = 3000, start_radius = 0.7, nearest = 7 }",
        "world.width = 1000\nflock = { count = 9000, neighbours_wrap = true }",
        "world.width = 1000\nflock = { count = 9000, noise = 9, field_of_view = 200, min_speed = 0.3, max_turn = 45 }",
        "world.width = 1000\nflock = { count = 9000, neighbours_wrap = true }\nspecies = [{ name = 'tetra', share = 1 }]",
        "world.width = 1000\nflock = { count = 3000, model = 'vicsek', noise = 20, neighbours_wrap = true }\nfish = [{}]",
        "world.width = 1000\nflock = { count = 3000, model = 'couzin', noise = 5, field_of_view = 270, max_turn = 40, cohesion.radius = 1 }
         species = [{ name = 'tetra', share = 1, preference = 0.5 }]",
    ] {
        assert_same_bits(scene, || Tank::new(scene), 8, &[1, 2, 3, 5]);
    }
}

#[test]
fn the_nearest_few_are_the_same_whether_fish_choose_them_singly_or_in_vectors() {
    // On a lattice, many fish are equally near.
    let lattice: String = (0..144)
        .map(|nth| format!("{{ position = [{}e-1, {}e-1] }},", nth % 12 * 2, nth / 12 * 2))
        .collect();
    for (model, nearest) in
        [("boids", 1), ("boids", 7), ("couzin", 8), ("vicsek", 14), ("boids", 15)]
    {
        for wraps in [false, true] {
            let scene = format!(
                "flock = {{ count = 1500, model = '{model}', nearest = {nearest}, neighbours_wrap = {wraps}, alignment.radius = 0.7 }}
                 species = [{{ name = 'tetra', share = 1, alignment.radius = 0.6 }}]
                 fish = [{lattice}]"
            );
            assert_same_bits(
                &format!("{model}, {nearest}, {wraps}"),
                || Tank::new(&scene),
                4,
                &[2],
            );
        }
    }
}

#[test]
fn the_order_and_the_tables_in_which_fish_are_stored_do_not_matter() {
    #[derive(Component)]
    struct Tagged;

    let mut shuffled = Tank::new(CROWD);
    let fish = shuffled.fish();
    crate::flock::remove_fish_where(&mut shuffled.world, |_, _| true);
    for fish in fish.iter().rev() {
        let mut entity = shuffled.world.spawn((
            FishId(fish.id),
            Position(fish.position),
            Velocity(fish.velocity),
        ));
        if fish.id % 3 == 0 {
            entity.insert(Tagged);
        }
    }
    assert_eq!(shuffled.run(10).checksum(), Tank::new(CROWD).run(10).checksum());
}

fn tick_in_slices(tank: &mut Tank) -> usize {
    (1..).find(|_| tick::run_tick(&mut tank.world, Some(Instant::now()))).unwrap()
}

#[test]
fn a_tick_spread_over_many_frames_gives_the_same_result() {
    let mut sliced = Tank::new(CROWD);
    for _ in 0..3 {
        assert!(tick_in_slices(&mut sliced) > 10);
    }
    assert_eq!(sliced.checksum(), Tank::new(CROWD).run(3).checksum());
}

#[test]
fn an_edit_in_the_middle_of_a_slow_tick_counts_as_made_before_it() {
    let mut settings = *Tank::new(CROWD).world.resource::<Settings>();
    settings.flock.cohesion.radius = 1.0;
    let stroke = Edit::Stroke {
        brush: Tank::new("").brush("stone", 30),
        path: vec![IVec2::new(400, 5), IVec2::new(500, 5)],
    };
    for edit in [Edit::Configure(settings), Edit::Population(500), Edit::Population(30_000), stroke]
    {
        let mut interrupted = Tank::new(CROWD);
        let mut plain = Tank::new(CROWD);
        assert!(!tick::run_tick(&mut interrupted.world, Some(Instant::now())));
        interrupted.edit(edit.clone());
        tick_in_slices(&mut interrupted);
        plain.edit(edit);
        assert_eq!(interrupted.checksum(), plain.run(1).checksum());
    }
}

#[test]
fn an_apps_change_to_a_fish_in_the_middle_of_a_slow_tick_counts_as_made_before_it() {
    #[derive(Component)]
    struct Chosen;
    let changes: [fn(EntityWorldMut); 3] = [
        |fish| fish.despawn(),
        |mut fish| _ = fish.insert(Chosen),
        |mut fish| _ = fish.insert(crate::Position(Vec2::ONE)),
    ];
    for change in changes {
        let mut interrupted = Tank::new(CROWD);
        let mut plain = Tank::new(CROWD);
        assert!(!tick::run_tick(&mut interrupted.world, Some(Instant::now())));
        for world in [&mut interrupted.world, &mut plain.world] {
            let mut fish = world.query_filtered::<Entity, With<crate::Position>>();
            let first = fish.iter(world).next().unwrap();
            change(world.entity_mut(first));
        }
        tick_in_slices(&mut interrupted);
        assert_eq!(interrupted.checksum(), plain.run(1).checksum());
    }
}

#[test]
fn an_app_sees_that_a_tick_has_changed_every_position_and_velocity() {
    let mut tank = Tank::new(CROWD);
    tank.tick();
    let changes = |tank: &mut Tank| {
        let mut fish = tank.world.query::<(Ref<Position>, Ref<Velocity>)>();
        fish.iter(&tank.world)
            .flat_map(|(a, b)| [a.last_changed(), b.last_changed()])
            .collect::<Vec<_>>()
    };
    let before = changes(&mut tank);
    tank.tick();
    let changed =
        before.iter().zip(changes(&mut tank)).filter(|(before, now)| now.get() > before.get());
    assert_eq!(changed.count(), 2 * 20_002);
}

#[test]
fn the_checksum_tells_apart_seeds_ticks_and_the_smallest_change() {
    let mut checksums = [
        Tank::new("flock.count = 5").checksum(),
        Tank::new("flock.count = 5\nseed = 1").checksum(),
        Tank::new("").checksum(),
        Tank::new("").run(1).checksum(),
        Tank::new("fish = [{ velocity = [0, 1e-30] }]").checksum(),
        Tank::new("fish = [{ velocity = [0, 0] }]").checksum(),
        Tank::new("paint = [{ rect = [0, 0, 1, 1] }]").checksum(),
        Tank::new("paint = [{ rect = [0, 0, 1, 1], material = 'sand' }]").checksum(),
    ];
    checksums.sort_unstable();
    assert!(checksums.array_windows().all(|[a, b]| a != b));
}

#[test]
fn living_worlds_give_the_same_bits_at_every_vector_width_and_thread_count() {
    for (scene, hungry) in [
        ("aquarium", ["life.heredity=true", "species.tetra.lifespan=200"]),
        ("volcano", ["life.hunger=true", "life.fasting_ticks=400"]),
    ] {
        let start = || Tank::built_in(scene, &[&["flock.count=1500"], &hungry[..]].concat());
        assert_same_bits(scene, start, 20, &[1, 3]);
        // Hunger takes longer to have an effect, so the plainest and the fastest way are also
        // compared over a longer run.
        let plain = checksum_after(start(), 300, SimdLevel::OFF, 1);
        assert_eq!(checksum_after(start(), 300, SimdLevel::default(), 3), plain, "{scene}");
    }
}

/// A user's rule that takes `Senses` makes the tick build the whole hash, which gives the result to
/// compare with.
#[test]
fn summing_band_by_band_gives_the_bits_of_one_whole_hash() {
    for (size, rest) in [
        ("width = 200, height = 200", ""),
        // In these two, the last band has one row of buckets and a few rows.
        (
            "width = 200, height = 257",
            "flock = { neighbours_wrap = true, cohesion.radius = 0.998 }",
        ),
        ("width = 200, height = 203", "flock = { neighbours_wrap = true, model = 'vicsek' }"),
        (
            "width = 200, height = 200",
            "flock.boundary = 'remove'\nspecies = { name = 'tetra', share = 1 }",
        ),
    ] {
        let toml = format!("world = {{ {size}, cells_per_unit = 1 }}\n{rest}");
        let start = || {
            let mut tank = Tank(Tank::new(&toml).0.with_threads(NonZeroUsize::MIN));
            tank.edit(Edit::Population(60_000));
            tank
        };
        let hashed = |tank: &Tank| tank.world.resource::<crate::flock::hash::SpatialHash>().len();
        let mut whole = Tank(start().0.with_rules(|_: crate::Senses| {}));
        let mut by_band = start();
        whole.run(6);
        by_band.run(5);
        assert!(tick_in_slices(&mut by_band) > 3);
        assert!(hashed(&by_band) == 0 && hashed(&whole) > 0, "{toml}");
        assert_eq!(by_band.checksum(), whole.checksum(), "{toml}");
    }
}

#[test]
fn fish_in_open_rows_move_as_if_each_were_tested_against_the_terrain() {
    let mixed = "species = [{ name = 'dart', share = 1, speed = 2 }]\nlife.heredity = true";
    for (boundary, others) in [("wrap", ""), ("reflect", ""), ("remove", ""), ("reflect", mixed)] {
        let toml = format!(
            "flock = {{ count = 400, max_speed = 3, boundary = '{boundary}' }}
            paint = [{{ rect = [0, 0, 100, 9] }}, {{ rect = [30, 70, 40, 1] }}]
            {others}"
        );
        let mut tested = Tank::new(&toml);
        let open_rows =
            &mut tested.world.resource_mut::<crate::flock::Obstacles>().into_inner().open_rows;
        assert_eq!(std::mem::take(open_rows), 9..70);
        assert_eq!(tested.run(100).checksum(), Tank::new(&toml).run(100).checksum(), "{boundary}");
    }
}
