//! The dam break that both programs run, and the check that they really did. Lengths are in cells
//! and times in Shoal's ticks.

use std::time::{Duration, Instant};

pub const TANK: [u32; 2] = [640, 360];
/// Twice as high as it is wide, as in Martin and Moyce's experiment.
pub const COLUMN: [u32; 2] = [128, 256];
pub const GRAVITY: f32 = 0.06;
/// By then the wave has crossed the tank, climbed the far wall and fallen back.
const TICKS: u32 = 300;
/// Martin and Moyce 1952, table 2, n² = 2: the time t √(2g / a), and the front in widths a.
pub const MEASURED: [(f32, f32); 4] = [(1.19, 1.44), (1.83, 2.11), (2.51, 3.00), (3.11, 3.89)];
/// How far a front may be from the measured one, as a share of it.
const FRONT_TOLERANCE: f32 = 0.25;
/// The share of its water that a sound run may lose through the walls.
const MAX_LEAK: f32 = 0.01;
/// The front is the end of the unbroken sheet of water that lies this near the floor.
const SHEET_HEIGHT: f32 = 8.0;
const SHEET_GAP: f32 = 8.0;

/// A program that has been given the dam.
pub trait Contender {
    /// Advances by one time step, and returns its length.
    fn step(&mut self) -> f32;
    /// The centre of every cell or particle of water.
    fn water(&self) -> Vec<[f32; 2]>;
}

/// What was measured of one dam break.
pub struct Run {
    pub ms_a_tick: f64,
    /// At the times of [`MEASURED`], in widths of the column.
    pub fronts: Vec<f32>,
    /// The share of the water that is outside the tank at the end.
    leak: f32,
}

impl Run {
    /// Only the steps are timed, not the looks at the water between them.
    pub fn of(mut contender: impl Contender) -> Self {
        let width = COLUMN[0] as f32;
        let at_first = contender.water().len();
        let mut spent = Duration::ZERO;
        let mut now = 0.0;
        let mut fronts = Vec::new();
        while now < TICKS as f32 {
            let start = Instant::now();
            now += contender.step();
            spent += start.elapsed();
            let time = now * (2.0 * GRAVITY / width).sqrt();
            if MEASURED.get(fronts.len()).is_some_and(|&(due, _)| time >= due) {
                fronts.push(front(&contender.water()) / width);
            }
        }
        let at_last = contender.water().into_iter().filter(is_in_tank).count();
        Self {
            ms_a_tick: spent.as_secs_f64() * 1e3 / f64::from(now),
            fronts,
            leak: 1.0 - at_last as f32 / at_first as f32,
        }
    }

    /// Fails unless the front ran as real water does and the tank held its water.
    pub fn check(&self) -> Result<(), String> {
        for (front, (_, measured)) in self.fronts.iter().zip(MEASURED) {
            if (front / measured - 1.0).abs() > FRONT_TOLERANCE {
                return Err(format!("the front is at {front:.2} widths, not near {measured}"));
            }
        }
        if self.leak > MAX_LEAK {
            return Err(format!("{:.1}% of the water left the tank", 100.0 * self.leak));
        }
        Ok(())
    }
}

pub fn title() -> String {
    format!(
        "A column of {} x {} cells collapses in a tank of {} x {}, for {TICKS} ticks",
        COLUMN[0], COLUMN[1], TANK[0], TANK[1]
    )
}

/// Water that is pressed a little way into a wall still counts.
fn is_in_tank(place: &[f32; 2]) -> bool {
    place.iter().zip(TANK).all(|(along, side)| (-4.0..side as f32 + 4.0).contains(along))
}

fn front(water: &[[f32; 2]]) -> f32 {
    let sheet = water.iter().filter(|[_, y]| *y < SHEET_HEIGHT);
    let mut places: Vec<f32> = sheet.map(|&[x, _]| x).collect();
    places.sort_by(f32::total_cmp);
    let mut front = 0.0;
    for x in places {
        if x - front > SHEET_GAP {
            break;
        }
        front = x;
    }
    front
}
