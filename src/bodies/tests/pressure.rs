//! Tests of bodies and walls under the pressure of closed pockets of air, in any placement.

use bevy::prelude::*;

use crate::sand::Pockets;
use crate::testing::{Sketch, Tank, in_each_placement};

impl Tank {
    fn pressure_at(&self, at: IVec2) -> Option<f32> {
        self.world.resource::<Pockets>().at(at).map(|pocket| pocket.pressure)
    }

    /// Adds air to the pocket at a cell until it has a pressure.
    fn pump_up(&mut self, at: IVec2, pressure: f32) -> &mut Self {
        let mut pockets = self.world.resource_mut::<Pockets>();
        let (pocket, atmosphere) = (*pockets.at(at).unwrap(), pockets.atmosphere().unwrap());
        pockets.add_air(at, (pressure - pocket.pressure) / atmosphere * pocket.volume as f32);
        self
    }
}

impl Sketch {
    fn cell(&self, [x, y]: [i32; 2]) -> IVec2 {
        IVec2::from_slice(&self.rect([x, y, 1, 1]))
    }
}

#[test]
fn compressed_air_throws_a_ball_out_of_a_barrel_but_does_not_move_one_that_lies_in_it() {
    in_each_placement(2, |placement| {
        let mut sketch = placement.sketch([200, 60]);
        sketch.vessel("empty", [6, 30, 40, 8], &[IVec2::X]).ball("metal", [16, 30], 8);
        sketch.vessel("empty", [6, 4, 30, 16], &[]).body("rubber", [20, 4, 4, 4]);
        let mut tank = sketch.with_bodies("");
        let [ball, lying] = ["metal", "rubber"].map(|material| tank.mean_x(material));
        tank.settle(300).pump_up(sketch.cell([8, 33]), 1200.0).pump_up(sketch.cell([8, 8]), 1200.0);
        let thrown = (tank.run(placement.ticks(60)).mean_x("metal") - ball).abs() as f32;
        assert!(thrown > placement.cells(80) as f32, "{thrown}\n{}", tank.picture());
        assert_eq!(tank.mean_x("rubber"), lying);
    });
}

#[test]
fn a_fixed_or_loose_vessel_bursts_at_the_pressure_that_its_hoop_stress_gives() {
    in_each_placement(3, |placement| {
        let limit = 2.0 * 5000.0 * placement.wall as f32 / placement.cells(24) as f32;
        for keys in ["loose = false", "loose = true"] {
            let holds = |share: f32| {
                let mut sketch = placement.sketch([70, 70]);
                let ([x, y, side, _], wall) = (sketch.scaled([22, 4, 24, 24]), placement.wall);
                sketch.paint_cells(
                    "glass",
                    [x - wall, y - wall, side + 2 * wall, side + 2 * wall],
                    keys,
                );
                let mut tank = sketch.paint("empty", [22, 4, 24, 24]).with_bodies("");
                let (inside, glass) = (sketch.cell([34, 16]), tank.count("glass"));
                tank.settle(400).pump_up(inside, share * limit).run(60);
                assert_eq!(tank.count("glass"), glass);
                tank.pressure_at(inside).is_some_and(|pressure| pressure > 0.5 * limit)
            };
            assert_eq!([0.7, 1.3].map(holds), [true, false], "{keys}");
        }
    });
}
