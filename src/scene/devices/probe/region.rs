//! Measures the cells of a rectangle: their number, and their mean temperature, pressure and velocity.

use std::sync::Mutex;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::pressure::StillPressure;
use super::{MAX_PROBES, Measure, Probe};
use crate::algorithms::lock;
use crate::bodies::Bodies;
use crate::fluid::{Currents, NODE, WATER, gravity_of};
use crate::sand::{Cell, Grid, Heat, MaterialId, Materials, Matter, Pockets, SandRules};

/// The last value of each probe over cells, so that a region at rest is not read again.
#[derive(Resource, Default)]
pub(super) struct Memory(Mutex<Vec<(Probe, Reading)>>);

#[derive(Clone, Copy)]
struct Reading {
    value: f64,
    /// The cells that the value follows from.
    area: IRect,
    /// The grid's revision and the count of the pockets' changes when it was taken.
    revision: u64,
    pocket_changes: u64,
}

/// The parts of the world that a probe over cells reads.
struct Cells<'a> {
    rect: IRect,
    grid: &'a Grid,
    materials: &'a Materials,
    world: &'a World,
}

pub(super) fn value(probe: &Probe, rect: IRect, world: &World) -> f64 {
    let grid = world.resource::<Grid>();
    let rect = rect.intersect(IRect::from_corners(IVec2::ZERO, grid.size()));
    let cells = Cells { rect, grid, materials: world.resource(), world };
    let follows_flow = matches!(probe.measure, Measure::Pressure | Measure::Velocity);
    if follows_flow && cells.are_moving() {
        return cells.measure(probe).0;
    }

    let pocket_changes =
        if probe.measure == Measure::Pressure { world.resource::<Pockets>().changes() } else { 0 };
    let mut memory = lock(&world.resource::<Memory>().0);
    let known = memory.iter().position(|(known, _)| known == probe);
    if let Some(last) = known.map(|index| memory[index].1)
        && last.pocket_changes == pocket_changes
        && !grid.has_changed_in(last.area, last.revision)
    {
        return last.value;
    }
    let (value, area) = cells.measure(probe);
    let reading = Reading { value, area, revision: grid.revision(), pocket_changes };
    match known {
        Some(index) => memory[index].1 = reading,
        // Probes that have been removed are forgotten once they make up half of the list.
        None if memory.len() >= 2 * MAX_PROBES => memory.clear(),
        None => memory.push((probe.clone(), reading)),
    }
    value
}

/// A sum and the number of cells in it.
#[derive(Clone, Copy, Default)]
struct Mean<T> {
    sum: T,
    cells: f64,
}

impl Cells<'_> {
    /// Whether a current, a wind or a body may move here while no cell changes.
    fn are_moving(&self) -> bool {
        let Currents { liquid, air, .. } = self.world.resource();
        liquid.is_awake_in(self.rect)
            || air.is_awake_in(self.rect)
            || self.world.resource::<Bodies>().is_awake_in(self.rect)
    }

    /// The value, and the cells that it follows from.
    fn measure(&self, probe: &Probe) -> (f64, IRect) {
        let value = match probe.measure {
            Measure::Pressure => return self.pressure(),
            Measure::Temperature => self.temperature(probe.material),
            Measure::Velocity => {
                let velocity = self.velocity(probe.material);
                let along = |direction: Vec2| velocity.dot(direction.as_dvec2().normalize());
                // Adding zero turns -0 into 0.
                probe.direction.map_or_else(|| velocity.length(), along) + 0.0
            }
            _ => self.sum_of_heat(probe.material).cells,
        };
        (value, self.rect)
    }

    /// The heat of the cells of a material, or of all that are not empty.
    fn sum_of_heat(&self, only: Option<MaterialId>) -> Mean<i64> {
        let wanted = only.unwrap_or(MaterialId::EMPTY);
        let mut total = Mean::default();
        self.grid.for_each_row_in(self.rect, |_, row| {
            let mut heat = 0;
            let mut cells = 0;
            for cell in row {
                let counts = i32::from((cell.material == wanted) == only.is_some());
                heat += counts * i32::from(cell.heat.0);
                cells += counts;
            }
            total.sum += i64::from(heat);
            total.cells += f64::from(cells);
        });
        total
    }

    fn temperature(&self, only: Option<MaterialId>) -> f64 {
        let Mean { sum, cells } = self.sum_of_heat(only);
        let room = f64::from(Heat::ROOM.celsius());
        if cells == 0.0 && only.is_none() {
            return room;
        }
        room + sum as f64 / cells * (f64::from(Heat(1).celsius()) - room)
    }

    /// Calls back with each square of the fluid's lattice, from the top down: the cells of it that
    /// are in the region. Currents are looked up once for each square, and not for each cell.
    fn for_each_node(&self, mut visit: impl FnMut(&[(IVec2, Cell)])) {
        let side = NODE as i32;
        let first = self.rect.min / side;
        let last = (self.rect.max - 1) / side;
        let mut cells = Vec::with_capacity(NODE * NODE);
        for y in (first.y..=last.y).rev() {
            for x in first.x..=last.x {
                let corner = IVec2::new(x, y) * side;
                let square = IRect::from_corners(corner, corner + side).intersect(self.rect);
                cells.clear();
                self.grid.for_each_row_in(square, |start, row| {
                    cells.extend((start.x..).zip(row).map(|(x, &cell)| (start.with_x(x), cell)));
                });
                visit(&cells);
            }
        }
    }

    /// The mean velocity of a material or else of all liquid, grains and bodies. Where there is none
    /// of those, it is the air's.
    fn velocity(&self, only: Option<MaterialId>) -> DVec2 {
        let currents = self.world.resource::<Currents>();
        let bodies = self.world.resource::<Bodies>();
        let phases = self
            .materials
            .tabulate(|id, it| Some(it.phase).filter(|_| only.is_none_or(|only| only == id)));
        let mut matter = Mean::<DVec2>::default();
        let mut air = Mean::<DVec2>::default();
        self.for_each_node(|cells| {
            // A current is linear within a node, so its mean is its value at the mean place.
            let mut in_liquid = Mean::<IVec2>::default();
            let mut in_air = Mean::<IVec2>::default();
            for &(at, cell) in cells {
                match phases[cell.material.index()] {
                    None => {}
                    Some(Matter::Solid) => {
                        matter.cells += f64::from(only.is_some() || bodies.has_cell(at));
                    }
                    Some(phase) if phase.is_airy() => in_air.add(at),
                    Some(_) if self.grid.is_carried(at) => in_liquid.add(at),
                    Some(_) => matter.add(cell.velocity().as_dvec2()),
                }
            }
            for (places, field, mean) in
                [(in_liquid, &currents.liquid, &mut matter), (in_air, &currents.air, &mut air)]
            {
                if places.cells > 0.0 {
                    let middle = places.sum.as_vec2() / places.cells as f32 + 0.5;
                    mean.sum += field.velocity_at(middle).as_dvec2() * places.cells;
                    mean.cells += places.cells;
                }
            }
        });
        bodies.for_each_moving_cell(self.rect, |at, velocity| {
            if self.grid.get(at).is_some_and(|cell| phases[cell.material.index()].is_some()) {
                matter.sum += velocity.as_dvec2();
            }
        });
        let Mean { sum, cells } = if matter.cells > 0.0 { matter } else { air };
        sum / cells
    }

    /// The mean pressure of the liquid or, where there is none, of the air, with the cells that were
    /// read for it.
    fn pressure(&self) -> (f64, IRect) {
        let liquid_field = &self.world.resource::<Currents>().liquid;
        let pockets = self.world.resource::<Pockets>();
        let depth_per_unit = NODE as f32 / gravity_of(*self.world.resource::<SandRules>());
        let mut still = StillPressure::new(self.rect, self.grid, self.materials, pockets);
        let mut liquid = Mean::<f64>::default();
        let mut air = Mean::<f64>::default();
        self.for_each_node(|cells| {
            let Some(&(first, _)) = cells.first() else { return };
            let of_node = liquid_field.pressure_at(first.as_vec2()) * depth_per_unit;
            let middle = (first.y - first.y % NODE as i32) as f32 + (NODE - 1) as f32 / 2.0;
            for &(at, cell) in cells.iter().rev() {
                let material = &self.materials[cell.material];
                match material.phase {
                    // A node that sleeps, or that counts as air, holds no pressure.
                    Matter::Liquid if of_node == 0.0 => liquid.add(still.at(at).into()),
                    Matter::Liquid => {
                        let weight = (middle - at.y as f32) * material.density / WATER;
                        liquid.add((of_node + weight).into());
                    }
                    phase if phase.is_airy() && liquid.cells == 0.0 => {
                        air.add(pockets.at(at).map_or(0.0, |pocket| pocket.pressure.into()));
                    }
                    _ => {}
                }
            }
        });
        let Mean { sum, cells } = if liquid.cells > 0.0 { liquid } else { air };
        (sum / cells, still.area_read)
    }
}

impl<T: std::ops::AddAssign> Mean<T> {
    fn add(&mut self, value: T) {
        self.sum += value;
        self.cells += 1.0;
    }
}
