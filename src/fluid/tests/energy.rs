//! Water gains no energy from nowhere.

use bevy::prelude::*;

use super::tank;
use crate::fluid::{NODE, NODES_A_SIDE, gravity_of};
use crate::sand::{Materials, Matter};
use crate::testing::{Tank, in_each_placement};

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

#[test]
fn a_wave_over_sand_and_kelp_and_through_a_grating_never_gains_energy() {
    in_each_placement(1, |placement| {
        let mut sketch = placement.sketch([120, 80]);
        sketch
            .paint("water", [0, 0, 120, 24])
            .paint("water", [0, 0, 30, 44])
            .paint("sand", [50, 0, 30, 5]);
        sketch
            .paint("kelp", [60, 5, 1, 12])
            .paint("kelp", [64, 5, 1, 12])
            .paint("sand", [56, 18, 12, 4]);
        for bar in 0..4 {
            let [x, y, ..] = sketch.scaled([95, 4 + 7 * bar, 0, 0]);
            sketch.paint_cells("stone", [x, y, placement.wall, 4], "");
        }
        let mut tank = sketch.tank("");
        let total = |tank: &Tank| tank.energy().iter().sum::<f32>();
        let totals: Vec<_> = (0..60).map(|_| total(tank.run(placement.ticks(20)))).collect();
        // Whole cells are up to a cell from their true heights, which is 2% of what the wave has.
        let rounding = 0.02 * (totals[0] - totals[59]);
        let mut least = totals[0];
        for &total in &totals {
            assert!(total <= least + rounding, "{totals:?}");
            least = least.min(total);
        }
    });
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
