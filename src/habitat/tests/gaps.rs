//! Tests that a fish cannot pass a gap that is narrower than its body.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::algorithms::cells_along;
use crate::edit::Edit;
use crate::flock::SpeciesTable;
use crate::testing::{Tank, in_each_placement};

/// Fish that press to the right. At 10 cells a unit, a giant is 8.7 cells deep and a bream 2.2.
const SHOAL: &str = "
    species = [
      { name = 'minnow', direction = [1, 0], preference = 1 },
      { name = 'bream', size = 3, direction = [1, 0], preference = 1 },
      { name = 'giant', size = 4, height = 3, direction = [1, 0], preference = 1 },
    ]
    fish = [
      { species = 'minnow', position = [1.2, 2], count = 16, spacing = 0.2 },
      { species = 'bream', position = [1.2, 3], count = 16, spacing = 0.2 },
      { species = 'giant', position = [1.2, 4], count = 16, spacing = 0.2 },
    ]
    flock.boundary = 'reflect'
    flock.max_speed = 1
    flock.min_speed = 0.5
    flock.noise = 20
    flock.avoidance.weight = 0.5";

/// How many minnows, bream and giants ever get to where a test holds, within some ticks.
fn arrivals(tank: &mut Tank, ticks: usize, has_arrived: impl Fn(Vec2) -> bool) -> [usize; 3] {
    let mut arrived = [(); 3].map(|()| BTreeSet::new());
    for _ in 0..ticks / 5 {
        for fish in tank.run(5).fish().iter().filter(|it| has_arrived(it.position * 10.0)) {
            let name = tank.world.resource::<SpeciesTable>().name_of(fish.species);
            let kind = ["minnow", "bream", "giant"].iter().position(|it| *it == name);
            arrived[kind.unwrap()].insert(fish.id);
        }
    }
    arrived.map(|ids| ids.len())
}

/// A pool with a net across it that is one cell thick, and leans by `lean` cells over its height.
fn netted(lean: i32, mesh: usize, keys: &str) -> Tank {
    let mut tank = Tank::new(&format!(
        "world = {{ width = 140, height = 60 }}\nflock.habitat = 'water'\n{SHOAL}\n{keys}
        paint = {{ material = 'water', rect = [0, 0, 140, 60] }}"
    ));
    let line: Vec<_> = cells_along(IVec2::new(40, 0), IVec2::new(40 + lean, 59)).collect();
    for strand in line.chunks(mesh + 4) {
        let path = strand[..strand.len().min(4)].to_vec();
        tank.edit(Edit::Stroke { brush: tank.brush("stone", 1), path });
    }
    tank
}

fn beyond(lean: i32) -> impl Fn(Vec2) -> bool {
    move |at| at.x > 44.0 + lean as f32 * at.y / 59.0
}

#[test]
fn a_net_at_any_slant_sorts_fish_by_size() {
    for lean in [0, 9, 25, 41, 59] {
        let [minnows, bream, giants] = arrivals(&mut netted(lean, 2, ""), 900, beyond(lean));
        assert!(minnows > 8 && bream == 0 && giants == 0, "{lean}: {minnows}, {bream}, {giants}");
        let [_, bream, giants] = arrivals(&mut netted(lean, 7, ""), 900, beyond(lean));
        assert!(bream > 8 && giants == 0, "{lean}: {bream}, {giants}");
        let [.., giants] = arrivals(&mut netted(lean, 16, ""), 900, beyond(lean));
        assert!(giants > 8, "{lean}: {giants}");
    }
}

#[test]
fn the_flock_sets_the_size_of_a_body_and_the_view_does_not() {
    let giants = |keys| arrivals(&mut netted(0, 5, keys), 900, beyond(0))[2];
    assert!(giants("flock.body_length = 0") > 8);
    assert_eq!(giants("view.fish_length = 0"), 0);
}

#[test]
fn no_current_carries_a_fish_through_a_net_or_under_it() {
    in_each_placement(6, |placement| {
        let mut sketch = placement.sketch([120, 60]);
        sketch.paint("water", [0, 0, 120, 60]);
        let [x, _, _, height] = sketch.scaled([60, 0, 1, 60]);
        for y in (5..height).step_by(9) {
            sketch.paint_cells("stone", [x, y, placement.wall, 4], "");
        }
        sketch.pump([44, 4, 12, 20], [1.0, 0.0]).pump([66, 36, 12, 20], [-1.0, 0.0]);
        let mut tank = sketch.tank(&format!("flock.habitat = 'water'\n{SHOAL}"));
        let far_side = sketch.placed([x, 0, placement.wall, 1])[0] + placement.wall;
        let [minnows, _, giants] = arrivals(&mut tank, 500, |at| at.x > far_side as f32);
        assert!(minnows > 0 && giants == 0, "{minnows}, {giants}");
    });
}

#[test]
fn a_stranded_fish_does_not_fall_through_a_grating() {
    let bars: String =
        (0..100).step_by(4).map(|x| format!("{{ rect = [{x}, 10, 1, 1] }},")).collect();
    let mut tank = Tank::new(&format!("flock.habitat = 'water'\n{SHOAL}\npaint = [{bars}]"));
    let [minnows, _, giants] = arrivals(&mut tank, 200, |at| at.y < 9.0);
    assert!(minnows > 8 && giants == 0, "{minnows}, {giants}");
}

#[test]
fn a_fish_that_starts_in_too_tight_a_channel_swims_out_of_it() {
    let mut tank = Tank::new(
        "flock.boundary = 'reflect'\nspecies = { name = 'giant', size = 10 }
        fish = { species = 'giant', position = [2, 5.15], velocity = [0.4, 0] }
        paint = [{ rect = [0, 40, 40, 10] }, { rect = [0, 53, 40, 10] }]",
    );
    assert!((0..600).any(|_| tank.run(1).fish()[0].position.x > 5.0));
}
