//! The dam break in salva2d, with a particle for each of Shoal's nodes.
//!
//! salva2d's tolerances assume metres and seconds, so the dam is scaled to the size of its examples.

use std::fmt;

use salva2d::LiquidWorld;
use salva2d::math::Vector;
use salva2d::object::interaction_groups::InteractionGroups;
use salva2d::object::{Boundary, Fluid, FluidHandle};
use salva2d::solver::{DFSPHSolver, IISPHSolver, XSPHViscosity};

use crate::Outcome;
use crate::dam::{COLUMN, Contender, GRAVITY, Run, TANK};

/// The side of a node, in cells.
const NODE: u32 = 4;
const METRES_A_CELL: f32 = 0.025;
const EARTH_GRAVITY: f32 = 9.81;
const DENSITY: f32 = 1000.0;
/// The kernel reaches this many particles each way.
const SMOOTHING: f32 = 2.0;
/// salva2d gives a particle this share of the square of its diameter as its volume.
const PACKING: f32 = 0.8;
/// A little viscosity lets it take longer steps.
const VISCOSITY: f32 = 0.05;
/// Two layers keep fast particles from slipping through a wall.
const WALL_LAYERS: i32 = 2;

#[derive(Clone, Copy, Debug)]
pub enum Solver {
    Dfsph,
    Iisph,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub solver: Solver,
    /// In Shoal's ticks.
    pub step: f32,
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} in steps of {:.2} ticks", self.solver, self.step)
    }
}

pub fn run(setup: Setup, threads: usize) -> Outcome<Run> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    Ok(pool.install(|| Run::of(Salva::new(setup))))
}

struct Salva {
    world: LiquidWorld,
    water: FluidHandle,
    step: f32,
}

impl Salva {
    fn new(Setup { solver, step }: Setup) -> Self {
        // At rest a particle then fills exactly one node.
        let radius = 0.5 * NODE as f32 * METRES_A_CELL / PACKING.sqrt();
        let mut world = match solver {
            Solver::Dfsph => LiquidWorld::new(<DFSPHSolver>::new(), radius, SMOOTHING, 1.0),
            Solver::Iisph => LiquidWorld::new(<IISPHSolver>::new(), radius, SMOOTHING, 1.0),
        };
        let column = nodes(COLUMN, 0).map(centre).collect();
        let mut water = Fluid::new(column, radius, DENSITY, InteractionGroups::default());
        water.nonpressure_forces.push(Box::new(XSPHViscosity::new(VISCOSITY, 0.0)));
        let water = world.add_fluid(water);

        let [across, up] = TANK.map(|side| 0..(side / NODE) as i32);
        let is_wall = |[x, y]: &[i32; 2]| !(across.contains(x) && up.contains(y));
        let walls = nodes(TANK, WALL_LAYERS).filter(is_wall).map(centre).collect();
        world.add_boundary(Boundary::new(walls, InteractionGroups::default()));
        Self { world, water, step }
    }
}

impl Contender for Salva {
    fn step(&mut self) -> f32 {
        let seconds_a_tick = (GRAVITY * METRES_A_CELL / EARTH_GRAVITY).sqrt();
        self.world.step(self.step * seconds_a_tick, &Vector::new(0.0, -EARTH_GRAVITY));
        self.step
    }

    fn water(&self) -> Vec<[f32; 2]> {
        let places = self.world.fluids()[self.water].positions.iter();
        places.map(|place| [place.x / METRES_A_CELL, place.y / METRES_A_CELL]).collect()
    }
}

/// The nodes of a rectangle of cells at the origin, and of a margin of nodes round it.
fn nodes(size: [u32; 2], margin: i32) -> impl Iterator<Item = [i32; 2]> {
    let [across, up] = size.map(|side| -margin..(side / NODE) as i32 + margin);
    up.flat_map(move |y| across.clone().map(move |x| [x, y]))
}

/// In metres.
fn centre(node: [i32; 2]) -> Vector<f32> {
    let [x, y] = node.map(|along| (along as f32 + 0.5) * NODE as f32 * METRES_A_CELL);
    Vector::new(x, y)
}
