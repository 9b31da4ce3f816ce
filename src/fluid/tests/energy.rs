//! Water gains no energy from nowhere.

use bevy::prelude::*;

use rand::RngExt;

use super::tank;
use crate::edit::Edit;
use crate::fluid::{NODE, NODES_A_SIDE, Stirrer, gravity_of};
use crate::sand::{Materials, Matter};
use crate::scene::{BUILT_IN, Shelf};
use crate::testing::{Placement, Tank, in_each_placement, rng};

/// Whole cells lie up to a cell from their true heights, which can be this share of a wave's energy.
const ROUNDING: f32 = 0.03;
/// A gentle swell has this speed, in cells a tick, and takes minutes to die away. A storm has ten times it.
const SWELL: f32 = 0.15;

impl Tank {
    /// The kinetic energy of its liquids, and the potential energy of all that can fall. The unit of
    /// mass is a cell of water.
    pub(crate) fn energy(&self) -> [f32; 2] {
        let materials = self.world.resource::<Materials>();
        let gravity = gravity_of(*self.world.resource());
        let mut sums = [0.0; 2];
        for (at, cell) in self
            .grid()
            .occupied()
            .filter(|it| matches!(materials[it.1.material].phase, Matter::Powder | Matter::Liquid))
        {
            let material = &materials[cell.material];
            let flows = material.phase == Matter::Liquid && !cell.is_moving();
            let velocity = if flows {
                self.currents().liquid.velocity_at(at.as_vec2() + 0.5)
            } else {
                cell.velocity()
            };
            let mass = f64::from(material.density) / 1000.0;
            sums[0] += mass * f64::from(velocity.length_squared()) / 2.0;
            sums[1] += mass * f64::from(gravity * at.y as f32);
        }
        sums.map(|sum| sum as f32)
    }

    /// The greatest speed of a tile's liquid, as the root of its mean square.
    pub(crate) fn roughness(&self) -> f32 {
        let of_tile = |corner: IVec2| {
            let side = NODES_A_SIDE as i32;
            let nodes = (0..side * side)
                .map(|nth| corner + IVec2::new(nth % side, nth / side) * NODE as i32);
            let squares = nodes.map(|at| self.current_at(at.x + 2, at.y + 2).length_squared());
            (squares.sum::<f32>() / (side * side) as f32).sqrt()
        };
        self.currents().liquid.tiles().map(|(corner, _)| of_tile(corner)).fold(0.0, f32::max)
    }
}

/// The energy of a world every 20 ticks, as a share of all that it loses in 1,200.
fn energy_over_time(tank: &mut Tank, placement: Placement) -> Vec<f32> {
    let mut total_after = |ticks| tank.run(placement.ticks(ticks)).energy().iter().sum::<f32>();
    let totals: Vec<_> = [0].into_iter().chain([20; 60]).map(&mut total_after).collect();
    totals.iter().map(|total| (total - totals[60]) / (totals[0] - totals[60])).collect()
}

#[test]
fn a_wave_over_sand_and_kelp_and_through_a_grating_never_gains_energy() {
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([120, 80]);
        sketch.paint("water", [0, 0, 120, 24]).paint("water", [0, 0, 30, 44]);
        sketch.paint("sand", [50, 0, 30, 5]).paint("sand", [56, 18, 12, 4]);
        sketch.paint("kelp", [60, 5, 1, 12]).paint("kelp", [64, 5, 1, 12]);
        for bar in 0..4 {
            let [x, y, ..] = sketch.scaled([95, 4 + 7 * bar, 0, 0]);
            sketch.paint_cells("stone", [x, y, placement.wall, 4], "");
        }
        let grown = "material = { name = 'kelp', growth = { into = 'water', chance = 0 } }";
        let energies = energy_over_time(&mut sketch.tank(grown), placement);
        let mut least = energies[0];
        for &energy in &energies {
            assert!(energy <= least + ROUNDING, "{energies:.2?}");
            least = least.min(energy);
        }
    });
}

#[test]
fn a_long_wave_in_a_shallow_pool_dies_away_wherever_its_surface_lies() {
    for depth in 28..32 {
        let mut tank =
            tank([400, 50], &[("water", [0, 0, 400, depth]), ("water", [0, depth, 70, 4])], "");
        let mut peak_over_a_swing =
            || (0..10).map(|_| tank.run(60).roughness()).fold(0.0, f32::max);
        let peaks = [(); 4].map(|()| peak_over_a_swing());
        assert!(peaks[3] < 0.95 * peaks[0], "{peaks:?} at a depth of {depth}");
    }
}

#[test]
fn grains_that_lie_on_a_plant_or_under_a_ledge_drive_no_current() {
    let cork = "material = [{ name = 'cork', phase = 'powder', density = 200 }, { name = 'sponge', growth = { into = 'water', chance = 0 } }]";
    let rects = [
        ("water", [0, 0, 128, 100]),
        ("sponge", [20, 0, 30, 40]),
        ("sand", [24, 40, 22, 8]),
        ("stone", [80, 50, 34, 14]),
        ("cork", [83, 50, 28, 11]),
    ];
    let mut tank =
        tank([128, 120], &rects, &format!("{cork}\nspout = {{ at = [64, 110], ticks = 20 }}"));
    assert!(tank.run(1400).roughness() < 0.05, "{}", tank.roughness());
}

#[test]
fn the_aquarium_calms_down_within_a_minute_of_five_seconds_of_sand() {
    let pour = "spout={ material = 'sand', at = [268, 340], extent = 5, ticks = 300 }";
    let usual = Tank::built_in("aquarium", &[]).run(600).roughness();
    let after = Tank::built_in("aquarium", &[pour]).run(3900).roughness();
    assert!(after < 1.5 * usual, "{after}, where {usual} is usual");
}

/// Pours sand and water, sets off gunpowder and stirs, twice each and in places that a seed chooses.
fn play_roughly(tank: &mut Tank, seed: u64) {
    let mut dice = rng(seed);
    let size = tank.grid().size();
    let mut place = |heights: std::ops::Range<f32>| {
        Vec2::new(dice.random_range(0.1..0.9), dice.random_range(heights)) * size.as_vec2()
    };
    let dab = |tank: &mut Tank, material: &str, extent: u32, at: Vec2| {
        tank.edit(Edit::Stroke { brush: tank.brush(material, extent), path: vec![at.as_ivec2()] });
    };
    for poured in ["sand", "water"] {
        let (above, charge, stirred) = (place(0.85..0.95), place(0.3..0.8), place(0.1..0.5));
        dab(tank, "gunpowder", 6, charge);
        dab(tank, "fire", 9, charge);
        let velocity = (place(0.0..1.0) / size.as_vec2() - 0.5) * 8.0;
        tank.edit(Edit::HoldStirrer(Some(Stirrer { at: stirred, radius: 14.0, velocity })));
        for _ in 0..60 {
            dab(tank.run(2), poured, 5, above);
        }
    }
    tank.edit(Edit::HoldStirrer(None));
}

/// The greatest roughness over five seconds.
fn peak_roughness(tank: &mut Tank) -> f32 {
    (0..5).map(|_| tank.run(60).roughness()).fold(0.0, f32::max)
}

/// By default it tries one scene. `SHOAL_STORMS=3` tries every scene for play with three seeds.
#[test]
fn a_minute_after_pours_blasts_and_stirs_the_water_is_as_calm_as_without_them() {
    let seeds: Option<u64> = std::env::var("SHOAL_STORMS").ok().map(|it| it.parse().unwrap());
    let for_play = BUILT_IN.iter().filter(|it| it.shelf == Shelf::Play).map(|it| it.name);
    let mut stormy = Vec::new();
    for name in for_play.filter(|&name| seeds.is_some() || name == "harbour") {
        let usual = peak_roughness(Tank::built_in(name, &[]).run(600));
        for seed in 0..seeds.unwrap_or(1) {
            let mut tank = Tank::built_in(name, &[]);
            play_roughly(&mut tank, seed);
            let after = peak_roughness(tank.run(3300));
            stormy.extend((after > 1.5 * usual + SWELL).then_some((name, seed, after, usual)));
        }
    }
    assert!(stormy.is_empty(), "{stormy:?}");
}
