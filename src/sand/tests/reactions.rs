//! Tests, with generated materials, that no reaction holds its cell up or waits for room in vain.

use std::num::NonZeroUsize;

use bevy::prelude::*;
use rand::RngExt;

use crate::algorithms::{SimdLevel, Workers};
use crate::sand::Grid;
use crate::testing::{Tank, in_each_placement, rng};

/// Each kind of trigger, in a form that holds for any cell near room temperature.
const TRIGGERS: [&str; 5] = [
    "",
    "above = -100,",
    "below = 1000,",
    "touching = ['empty', 'liquid', 'gas', 'stuff'],",
    "touching = ['empty', 'liquid', 'gas'], side = 'bottom',",
];

/// The keys of a material for each of the rules by which cells move.
const MOVERS: [&str; 8] = [
    "phase = 'powder'",
    "phase = 'powder', repose = 25",
    "phase = 'powder', repose = 70",
    "phase = 'powder', top_speed = 0.7",
    "phase = 'liquid', flow = 3",
    "phase = 'liquid', flow = 0.3",
    "phase = 'gas', sinks = true, density = 3",
    "phase = 'gas', density = 0.2",
];

#[test]
fn a_cell_that_a_reaction_leaves_as_it_was_still_falls_or_rises() {
    let own = ["temperature = 30", "becomes = 'stuff'", "releases = 'fume'", "blast = 2"];
    let on_partner = ["other_becomes = 'fume'", "other_becomes = 'dew'", "other_becomes = 'empty'"];
    let mut dice = rng(1);
    for (mover, trigger) in MOVERS.into_iter().flat_map(|it| TRIGGERS.map(|trigger| (it, trigger)))
    {
        let rises = mover.ends_with("density = 0.2");
        let is_gas = mover.contains("gas");
        let on_partner = on_partner.into_iter().filter(|_| trigger.contains("touching"));
        // A heavy gas would rightly lie on the dew that it made, and the blast of any gas is a
        // fireball of that gas.
        for effect in own
            .into_iter()
            .chain(on_partner)
            .filter(|it| !(is_gas && (it.contains("dew") || it.contains("blast"))))
        {
            let scene = format!(
                "seed = {}\nworld = {{ width = 9, height = 40 }}
                material = [
                  {{ name = 'stuff', {mover} }},
                  {{ name = 'fume', phase = 'gas', density = 1 }},
                  {{ name = 'dew', phase = 'liquid', density = 100 }},
                ]
                reaction = [{{ material = 'stuff', {trigger} {effect} }}]
                paint = [{{ material = 'stuff', rect = [4, 20, 1, 1] }}]",
                dice.random_range(0..1000)
            );
            let mut tank = Tank::new(&scene);
            let goal = if rises { 36..40 } else { 0..4 };
            let arrives = (0..300).any(|_| goal.contains(&tank.run(1).places_of("stuff")[0].y));
            assert!(arrives, "{scene}\n{}", tank.map().join("\n"));
        }
    }
}

#[test]
fn a_reaction_that_changes_nothing_leaves_a_run_as_it_is_without_it() {
    let scene = |mover: &str, reaction: &str| {
        format!(
            "world = {{ width = 30, height = 30 }}\nmaterial = {{ name = 'stuff', {mover} }}
            reaction = [{reaction}]
            paint = [{{ material = 'water', rect = [0, 0, 30, 8] }}, {{ material = 'stuff', rect = [9, 8, 9, 9], density = 0.6 }}]"
        )
    };
    for mover in MOVERS.into_iter().chain(["growth = { chance = 0.5 }"]) {
        let plain = Tank::new(&scene(mover, "")).run(60).map();
        for reaction in [
            "{ material = 'stuff', temperature = 20 }",
            "{ material = 'stuff', becomes = 'stuff' }",
            "{ material = 'stuff', touching = 'water', other_becomes = 'water' }",
            "{ material = 'water', touching = 'stuff', other_becomes = 'stuff' }",
        ] {
            assert_eq!(
                Tank::new(&scene(mover, reaction)).run(60).map(),
                plain,
                "{mover}: {reaction}"
            );
        }
    }
}

#[test]
fn a_reaction_that_keeps_the_material_does_not_hide_a_later_one() {
    let mut tank = Tank::new(
        "material = { name = 'coal' }\npaint = { material = 'coal', rect = [0, 0, 1, 1] }
        reaction = [{ material = 'coal', temperature = 300 }, { material = 'coal', above = 250, becomes = 'ash' }]",
    );
    assert_eq!(tank.run(1).count("ash"), 1);
}

#[test]
fn what_is_released_under_a_pool_makes_room_unless_the_pool_is_sealed() {
    let reactors = ["phase = 'solid'", "phase = 'powder'", "phase = 'liquid'"];
    let products = ["phase = 'solid'", "phase = 'powder'", "phase = 'liquid'", "phase = 'gas'"];
    let triggers = ["", "above = 0,", "below = 50, latent_heat = 4,", "touching = 'water',"];
    in_each_placement(3, |placement| {
        for (nth, reactor) in reactors.into_iter().enumerate() {
            for (product, trigger) in products
                .into_iter()
                .zip(triggers.into_iter().cycle().skip(nth + placement.wall as usize))
            {
                let keys = format!(
                    "material = [{{ name = 'tablet', {reactor} }}, {{ name = 'made', {product} }}, {{ name = 'rest', phase = 'liquid' }}]
                    reaction = [{{ material = 'tablet', {trigger} chance = 0.2, becomes = 'rest', releases = 'made' }}]"
                );
                // The tablets lie in a chamber whose only surface is up a shaft at the far end.
                let mut sketch = placement.sketch([50, 40]);
                sketch.vessel("water", [5, 5, 40, 8], &[]);
                sketch.paint_cells("tablet", [placement.cells(7), placement.cells(5), 6, 1], "");
                let mut sealed = Tank::new(&sketch.to_toml(&keys));
                assert_eq!(sealed.run(100).count("made"), 0, "{keys}");

                sketch.vessel("water", [40, 13, 4, 10], &[IVec2::Y, IVec2::NEG_Y]);
                let mut tank = Tank::new(&sketch.to_toml(&keys));
                let water = tank.count("water");
                tank.run(200);
                let [left, rest, made] = ["tablet", "rest", "made"].map(|name| tank.count(name));
                assert_eq!([left + rest, made, tank.count("water")], [6, rest, water], "{keys}");
                // A firm product can bury a tablet, which then has no pool.
                let is_firm = product.contains("solid") || product.contains("powder");
                let loses_touch = trigger.contains("touching") && !product.contains("gas");
                assert!(made >= if is_firm || loses_touch { 2 } else { 6 }, "{made}: {keys}");
            }
        }
    });
}

#[test]
fn brine_boils_on_a_hot_plate_as_water_does() {
    for fluid in [false, true] {
        let pot = |liquid: &str| {
            Tank::new(&format!(
                "world = {{ width = 40, height = 60 }}\nfluid.enabled = {fluid}
                material = {{ name = 'plate', temperature = 200, keeps_temperature = true, conductivity = 1 }}
                paint = [{{ material = 'plate', rect = [0, 0, 40, 2] }}, {{ material = '{liquid}', rect = [0, 2, 40, 20] }}]"
            ))
        };
        let within = if fluid { 3000 } else { 300 };
        assert!(pot("water").makes("steam", within));
        let mut brine = pot("brine");
        assert!(brine.makes("steam", within) && brine.count("salt") > 0);
        brine.run(500);
        assert_eq!(brine.count("brine") + brine.count("salt"), 800);
        assert_eq!(brine.count("brine") + brine.count("water") + brine.count("steam"), 800);
    }
}

#[test]
fn a_sunken_cloner_copies_sand_but_does_not_flood_the_world() {
    let cloner = |on_top: &str| {
        let mut tank = Tank::new(&format!(
            "reaction = [{{ material = 'cloner', touching = ['powder', 'liquid', 'gas'], chance = 0 }},
              {{ material = 'cloner', touching = '{on_top}', copies = true }}]
            paint = [
              {{ material = 'water', rect = [0, 0, 100, 40] }},
              {{ material = 'cloner', rect = [48, 20, 5, 1] }},
              {{ material = '{on_top}', rect = [50, 21, 1, 1] }},
            ]"
        ));
        let before = tank.count(on_top);
        tank.run(200).count(on_top) - before
    };
    assert!(cloner("sand") > 10);
    assert_eq!(cloner("water"), 0);
}

#[test]
fn making_room_gives_the_same_cells_with_sleep_fast_paths_and_threads_as_without() {
    let scene = "world = { width = 700, height = 80 }
        material = [{ name = 'tablet', phase = 'powder' }]
        reaction = [{ material = 'tablet', touching = 'liquid', chance = 0.02, becomes = 'sand', releases = 'steam' }]
        paint = [
          { material = 'water', rect = [0, 0, 700, 60] },
          { material = 'brine', rect = [0, 1, 700, 6] },
          { material = 'furnace', rect = [0, 0, 700, 1], density = 0.1 },
          { material = 'tablet', rect = [0, 10, 700, 50], density = 0.05 },
          { rect = [30, 30, 640, 1] },
        ]";
    let mut quick = Tank::new(scene);
    quick.world.insert_resource(Workers::new(NonZeroUsize::new(3).unwrap()));
    let mut plain = Tank::new(scene);
    plain.world.insert_resource(Workers::new(NonZeroUsize::MIN));
    plain.world.insert_resource(SimdLevel::OFF);
    for tick in 1..=60 {
        plain.world.resource_mut::<Grid>().wake_all();
        assert!(quick.run(1).grid().occupied().eq(plain.run(1).grid().occupied()), "tick {tick}");
    }
    assert!(quick.count("salt") > 0 && quick.count("sand") > 500);
}

#[test]
fn a_drain_takes_a_drop_that_the_fluid_lets_go_of() {
    let mut tank = Tank::new(
        "flock.count = 0\npaint = [{ material = 'drain', rect = [0, 0, 9, 1] }, { material = 'water', rect = [4, 1, 1, 1] }]",
    );
    let mark = |tank: &mut Tank, drop: u64| {
        let mut grid = tank.world.resource_mut::<crate::sand::Grid>();
        grid.edit(|grid| grid.mark_carried(bevy::math::IVec2::ZERO, [0, drop].into_iter()));
    };
    mark(&mut tank, 1 << 4);
    assert_eq!(tank.run(10).count("water"), 1);
    mark(&mut tank, 0);
    assert_eq!(tank.run(2).count("water"), 0);
}
