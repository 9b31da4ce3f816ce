//! Experiments whose results can be compared with measurements or theory. `references` tests them,
//! and `figure` draws them for the docs.

use std::f32::consts::{PI, TAU};

use super::{GRAVITY, tank};
use crate::testing::Tank;

/// The measurements of a collapsing column of water by Martin and Moyce 1952, table 2, n² = 2. Each
/// is a time t √(2g / a) and the position of the front, in widths a of the column.
#[rustfmt::skip]
pub(super) const MARTIN_AND_MOYCE: [(f32, f32); 15] = [
    (0.41, 1.11), (0.84, 1.22), (1.19, 1.44), (1.43, 1.67), (1.63, 1.89),
    (1.83, 2.11), (1.98, 2.33), (2.20, 2.56), (2.32, 2.78), (2.51, 3.00),
    (2.65, 3.22), (2.83, 3.44), (2.98, 3.67), (3.11, 3.89), (3.33, 4.11),
];

/// The position of the front of a collapsing column at each time of [`MARTIN_AND_MOYCE`], in widths
/// of the column. The front is the furthest place where the water is 2 cells deep.
pub(super) fn fronts(width: i32, gravity: f32) -> [f32; 15] {
    let column = [("water", [0, 0, width, 2 * width])];
    let mut tank = tank([400, 160], &column, &format!("sand.gravity = {gravity}"));
    let mut ticks = 0;
    MARTIN_AND_MOYCE.map(|(time, _)| {
        let due = (time / (2.0 * gravity / width as f32).sqrt()).round() as usize;
        tank.run(due - std::mem::replace(&mut ticks, due));
        let front = (0..400).rev().find(|&x| tank.count_in("water", [x, 0, 1, 160]) >= 2);
        (front.unwrap() + 1) as f32 / width as f32
    })
}

/// A record of water that swings from side to side.
pub(super) struct Swing {
    /// For each tick, how much more water the left half holds than the right, as a share of that
    /// excess at the start.
    pub tilt: Vec<f32>,
    /// The period that theory gives, in ticks.
    pub theory: f32,
}

impl Swing {
    /// Runs a tank for two of the periods that `theory` gives, and records its tilt.
    pub(super) fn of(tank: &mut Tank, theory: f32) -> Self {
        let size = tank.grid().size();
        let half = tank.count("water") as f32 / 2.0;
        let excess = |tank: &Tank| tank.count_in("water", [0, 0, size.x / 2, size.y]) as f32 - half;
        let at_first = excess(tank);
        let tilt = (0..(2.0 * theory) as usize).map(|_| excess(tank.run(1)) / at_first).collect();
        Self { tilt, theory }
    }

    /// The measured period, in ticks: twice the mean time between the moments at which the water is
    /// level.
    pub(super) fn period(&self) -> f32 {
        // A crossing counts once the water has gone well past the middle, so that ripples make none.
        const MARGIN: f32 = 0.05;
        let mut side = 1.0;
        let mut last_before = 0;
        let mut crossings = Vec::new();
        for (tick, tilt) in self.tilt.iter().enumerate() {
            if side * tilt > 0.0 {
                last_before = tick;
            } else if side * tilt < -MARGIN {
                crossings.push(last_before);
                side = -side;
            }
        }
        assert!(crossings.len() >= 3, "it swung only at ticks {crossings:?}");
        2.0 * (crossings[crossings.len() - 1] - crossings[0]) as f32 / (crossings.len() - 1) as f32
    }
}

/// Columns of water whose tops follow half a cosine.
pub(super) fn tilted(width: i32, depth: f32, amplitude: f32) -> Vec<(&'static str, [i32; 4])> {
    let height = |x: i32| depth + amplitude * (PI * (x as f32 + 0.5) / width as f32).cos();
    (0..width).map(|x| ("water", [x, 0, 1, height(x).round() as i32])).collect()
}

/// The period of the longest wave in a tank, by linear theory.
pub(super) fn slosh_period(width: i32, depth: f32, gravity: f32) -> f32 {
    let wavenumber = PI / width as f32;
    TAU / (gravity * wavenumber * (wavenumber * depth).tanh()).sqrt()
}

pub(super) fn slosh(width: i32, depth: f32, gravity: f32) -> Swing {
    let water = tilted(width, depth, depth / 8.0);
    let mut tank = tank([width, 120], &water, &format!("sand.gravity = {gravity}"));
    Swing::of(&mut tank, slosh_period(width, depth, gravity))
}

pub(super) fn u_tube() -> Swing {
    const CENTRE_LINE: f32 = 200.0;
    let tube = [
        ("water", [0, 0, 80, 16]),
        ("stone", [16, 16, 48, 104]),
        ("water", [0, 16, 16, 84]),
        ("water", [64, 16, 16, 36]),
    ];
    Swing::of(&mut tank([80, 120], &tube, ""), TAU * (CENTRE_LINE / (2.0 * GRAVITY)).sqrt())
}

/// The cells a tick that leave a wide tank through a hole at the height `y`, once the flow is steady.
pub(super) fn outflow(hole: i32, wall: i32, head: i32, y: i32) -> f32 {
    const TICKS: usize = 70;
    let rects = [
        ("water", [0, 0, 200, y + hole / 2 + head]),
        ("stone", [200, 0, wall, 240]),
        ("empty", [200, y, wall, hole]),
    ];
    let mut tank = tank([400, 240], &rects, "");
    let before = tank.run(40).count_in("water", [0, 0, 200, 240]);
    (before - tank.run(TICKS).count_in("water", [0, 0, 200, 240])) as f32 / TICKS as f32
}

pub(super) const SIPHON_INLET: f32 = 92.0;

/// A tank on a plinth, with a pipe that leads over its wall and down. If it is primed, the pipe
/// starts full of water.
pub(super) fn siphon(is_primed: bool) -> Tank {
    let contents = if is_primed { "water" } else { "empty" };
    let rects = [
        ("stone", [0, 0, 164, 80]),
        ("water", [0, 80, 160, 60]),
        ("stone", [160, 80, 4, 72]),
        ("stone", [132, 92, 20, 80]),
        ("stone", [132, 152, 64, 20]),
        ("stone", [176, 50, 20, 122]),
        (contents, [136, 92, 12, 76]),
        (contents, [136, 156, 56, 12]),
        (contents, [180, 50, 12, 118]),
        ("water", [136, 92, 12, 48]),
    ];
    tank([420, 180], &rects, "")
}

/// The mean height of the water in the tank of [`siphon`], every 10 ticks.
pub(super) fn siphon_levels(is_primed: bool) -> Vec<f32> {
    let mut tank = siphon(is_primed);
    let level = |tank: &Tank| 80.0 + tank.count_in("water", [0, 80, 120, 100]) as f32 / 120.0;
    (0..120).map(|_| level(tank.run(10))).collect()
}

/// A wave runs over sand and a step. Gives the mean x of the water and of the sand every 10 ticks,
/// measured from the side that the wave starts on.
pub(super) fn wave_over_sand(is_mirrored: bool, seed: u64) -> Vec<[f64; 2]> {
    let place = |[x, y, width, height]: [i32; 4]| {
        [if is_mirrored { 200 - x - width } else { x }, y, width, height]
    };
    let rects = [("water", [0, 0, 50, 80]), ("sand", [70, 0, 40, 5]), ("stone", [130, 0, 7, 13])];
    let rects = rects.map(|(material, rect)| (material, place(rect)));
    let mut tank = tank([200, 100], &rects, &format!("seed = {seed}"));
    let centres = |tank: &Tank| {
        ["water", "sand"].map(|it| tank.mean_x(it)).map(|x| if is_mirrored { 199.0 - x } else { x })
    };
    (0..20).map(|_| centres(tank.run(10))).collect()
}
