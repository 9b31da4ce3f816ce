//! Closed pockets of air, each of which keeps its amount and obeys the gas law.
//!
//! A pocket is a group of empty cells and cells of gas that are joined by their edges, and do not
//! reach the world's top row. `tile` and `map` find the pockets, and read again only the tiles that
//! have changed. This file hands each pocket's air on to those that take its place, by the cells
//! that they share, and works out the pressure: `STANDARD_ATMOSPHERE · amount · warmth / volume`. When a
//! pocket is opened, `outburst` blows its steam and smoke out.

mod map;
mod outburst;
mod saved;
mod survey;
mod tile;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Disturbances, Grid, Materials};
use crate::algorithms::Workers;
use crate::tick::Dice;
pub(crate) use map::Air;
use map::AirMap;
use outburst::{Outburst, outbursts};
pub(super) use saved::PocketsSection;
use survey::{Survey, Surveys};

/// The default pressure of the open air, as a height of water in cells. Amounts of air are measured
/// at this pressure, so that a sealed pocket keeps its own when the open air's changes.
pub(crate) const STANDARD_ATMOSPHERE: f32 = 400.0;
/// No pocket presses harder than this many atmospheres, which keeps every speed and force finite.
const MAX_ATMOSPHERES: f32 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pocket {
    /// The number of its cells.
    pub volume: u32,
    /// Its pressure above that of the open air, as a height of water in cells.
    pub pressure: f32,
    /// How much that pressure rises for each cell of volume that it loses.
    pub stiffness: f32,
    /// Its air, as the cells that it would fill at the standard pressure and the room's temperature.
    amount: f32,
    /// The part of that amount which was shut in as plain air, and so can never condense.
    dry_air: f32,
    /// The amount that its cells of gas count as. Only a change in this adds or takes away air.
    gas: f32,
    /// Its absolute temperature, as a multiple of the room's.
    warmth: f32,
}

/// What a save holds of a [`Pocket`]. It is named by one of its cells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct SavedPocket {
    cell: [i32; 2],
    amount: f32,
    dry_air: f32,
}

/// Why the cells have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    /// The world's own rules, which squeeze and stretch the air.
    Tick,
    /// An edit. Drawing in a pocket takes away the air there, and erasing brings open air.
    Edit,
}

/// The closed pockets of the world. There are none while the fluid is off.
#[derive(Resource, Debug, Default)]
pub(crate) struct Pockets {
    /// The pressure of the open air, as a height of water in cells. `None` while the fluid is off.
    atmosphere: Option<f32>,
    map: AirMap,
    surveys: Surveys,
    /// The revision of the grid that the map shows, or `None` if it has to be made anew.
    revision: Option<u64>,
    list: Vec<Pocket>,
    /// The amounts that a save or a snapshot has given, until the next update takes them in.
    restored: Vec<SavedPocket>,
    /// The cells in which the fluid has torn a vacuum open in this tick.
    pub cavities: Vec<IVec2>,
    /// The pockets that have been opened under pressure in this tick.
    outbursts: Vec<Outburst>,
    /// Grows whenever a pocket's pressure or number changes.
    changes: u64,
}

impl Pockets {
    /// Whether there is any closed pocket.
    pub(crate) fn any(&self) -> bool {
        !self.list.is_empty()
    }

    pub(crate) fn atmosphere(&self) -> Option<f32> {
        self.atmosphere
    }

    pub(crate) fn changes(&self) -> u64 {
        self.changes
    }

    /// The body of air that a cell is part of, or `None` if it holds something else.
    pub(crate) fn air_at(&self, cell: IVec2) -> Option<Air> {
        self.map.at(cell)
    }

    /// Whether a closed pocket may have a cell in a rectangle. It looks only at whole tiles.
    pub(crate) fn any_near(&self, cells: IRect) -> bool {
        self.any() && self.map.tiles_under(cells).any(|tile| self.map.has_pocket_in(tile))
    }

    pub(crate) fn get(&self, air: Air) -> Option<&Pocket> {
        if let Air::Pocket(number) = air { self.list.get(number as usize) } else { None }
    }

    /// The closed pocket that a cell is part of.
    pub(crate) fn at(&self, cell: IVec2) -> Option<&Pocket> {
        self.get(self.air_at(cell)?)
    }

    /// Calls back with each run of the pockets whose pressure is above `least`: that pocket's number,
    /// the pocket, the first cell of the row of its tile, and a bit for each of its cells.
    pub(crate) fn for_each_run_above(
        &self,
        least: f32,
        mut found: impl FnMut(usize, &Pocket, IVec2, u64),
    ) {
        if self.list.iter().any(|pocket| pocket.pressure > least) {
            self.map.for_each_enclosed_run(|number, start, bits| {
                if self.list[number].pressure > least {
                    found(number, &self.list[number], start, bits);
                }
            });
        }
    }

    pub(crate) fn set_atmosphere(&mut self, atmosphere: Option<f32>) {
        if atmosphere.is_none() {
            *self =
                Self { changes: self.changes + u64::from(self.atmosphere.is_some()), ..default() };
        } else if std::mem::replace(&mut self.atmosphere, atmosphere) != atmosphere {
            self.set_list(self.list.clone());
            self.changes += 1;
        }
    }

    /// Adds air to the pocket at a cell, if there is one. The amount is in cells at the standard pressure.
    pub(crate) fn add_air(&mut self, cell: IVec2, amount: f32) {
        if let (Some(Air::Pocket(number)), Some(atmosphere)) = (self.air_at(cell), self.atmosphere)
        {
            let pocket = &mut self.list[number as usize];
            pocket.amount += amount;
            pocket.dry_air = pocket.dry_air.min(pocket.amount);
            pocket.apply_gas_law(atmosphere);
            self.changes += 1;
        }
    }

    /// Lets a pocket take the pressure of the open air.
    pub(crate) fn air(&mut self, air: Air) {
        let Air::Pocket(number) = air else { return };
        let pocket = &mut self.list[number as usize];
        let atmosphere = self.atmosphere.unwrap_or(0.0);
        pocket.amount = pocket.open_air(pocket.volume, atmosphere);
        pocket.dry_air = pocket.dry_air.min(pocket.amount);
        pocket.apply_gas_law(atmosphere);
        self.changes += 1;
    }

    /// Moves the gas of this tick's outbursts to just outside their openings.
    pub(crate) fn blow_out(&mut self, grid: &mut Grid, materials: &Materials, dice: Dice) {
        for outburst in std::mem::take(&mut self.outbursts) {
            let moves = outburst.moves(grid, materials, dice);
            grid.edit(|grid| moves.into_iter().for_each(|[from, to]| grid.swap(from, to)));
        }
    }

    /// Takes in the cells that have changed since the last call.
    pub(crate) fn update(
        &mut self,
        grid: &Grid,
        materials: &Materials,
        cause: Cause,
        workers: Workers,
    ) {
        if self.atmosphere.is_none() || self.revision == Some(grid.revision()) {
            return;
        }
        let known = self.revision.replace(grid.revision());
        let Some(revision) = known.filter(|&revision| !grid.was_reset_since(revision)) else {
            return self.start_anew(grid, materials);
        };
        let map = self.map.updated(grid, revision, workers);
        let now = map.as_ref().unwrap_or(&self.map);
        self.surveys.forget_changed(now, grid, revision);
        let surveys = self.surveys.of_pockets(now, grid, materials);
        let list =
            if surveys.is_empty() { Vec::new() } else { self.successors(now, &surveys, cause) };
        if let Some(map) = map {
            if cause == Cause::Tick {
                let atmosphere = self.atmosphere.unwrap_or(0.0);
                let share_of = |number: usize| self.list[number].share_of_gas_to_lose(atmosphere);
                self.outbursts.extend(outbursts(&self.map, &map, share_of));
            }
            self.map = map;
        }
        self.set_list(list);
    }

    /// Every pocket gets its restored amount, or else the pressure of the open air.
    fn start_anew(&mut self, grid: &Grid, materials: &Materials) {
        self.map = AirMap::of(grid);
        self.surveys = Surveys::default();
        let surveys = self.surveys.of_pockets(&self.map, grid, materials);
        let mut list = self.at_rest(&self.map, &surveys);
        for SavedPocket { cell, amount, dry_air } in std::mem::take(&mut self.restored) {
            if let Some(Air::Pocket(number)) = self.map.at(cell.into()) {
                list[number as usize] = Pocket { amount, dry_air, ..list[number as usize] };
            }
        }
        self.set_list(list);
        self.changes += 1;
    }

    /// The pockets of a map, as they would be at the pressure of the open air.
    fn at_rest(&self, map: &AirMap, surveys: &[Survey]) -> Vec<Pocket> {
        let atmosphere = self.atmosphere.unwrap_or(0.0);
        let pockets = map.pockets.iter().zip(surveys);
        pockets.map(|(extent, survey)| Pocket::at_rest(extent.volume, survey, atmosphere)).collect()
    }

    /// The pockets of a later map, with the air that they get from the present ones.
    fn successors(&self, later: &AirMap, surveys: &[Survey], cause: Cause) -> Vec<Pocket> {
        // A gap takes no air with it, so that none is lost when it closes.
        let mut overlaps = self.map.overlaps(later);
        overlaps.retain(|(pair, _)| !pair.contains(&Air::Gap));
        let mut shares = vec![Inheritance::default(); later.pockets.len()];
        for heirs in overlaps.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let kept: u32 = heirs.iter().map(|(_, cells)| cells).sum();
            for &([old, new], cells) in heirs {
                let Air::Pocket(new) = new else { continue };
                let inheritance = &mut shares[new as usize];
                let Some(old) = self.get(old) else {
                    inheritance.from_open_air += cells;
                    continue;
                };
                let share =
                    cells as f32 / if cause == Cause::Edit { old.volume } else { kept } as f32;
                inheritance.cells += cells;
                inheritance.amount += old.amount * share;
                inheritance.dry_air += old.dry_air * share;
                inheritance.gas += old.gas * share;
            }
        }
        for &cell in &self.cavities {
            if let Some(Air::Pocket(number)) = later.at(cell) {
                shares[number as usize].is_cavity = true;
            }
        }
        let atmosphere = self.atmosphere.unwrap_or(0.0);
        let pockets = self.at_rest(later, surveys).into_iter().zip(shares);
        pockets.map(|(pocket, share)| share.given_to(pocket, cause, atmosphere)).collect()
    }

    fn set_list(&mut self, mut list: Vec<Pocket>) {
        list.iter_mut().for_each(|pocket| pocket.apply_gas_law(self.atmosphere.unwrap_or(0.0)));
        self.changes += u64::from(list != self.list);
        self.list = list;
    }
}

/// A cell of gas that is gone counts as condensed, which takes it out of its pocket. This first
/// credits each pocket with those that have only faded into its air.
pub(super) fn keep_faded_gases(
    mut pockets: ResMut<Pockets>,
    disturbances: Res<Disturbances>,
    materials: Res<Materials>,
) {
    if pockets.any() {
        for (at, gas) in disturbances.take_faded_gases() {
            pockets.add_air(at.into(), materials[gas].gas_volume);
        }
    }
}

/// What a pocket gets from the bodies of air whose cells it has taken over.
#[derive(Clone, Copy, Default)]
struct Inheritance {
    /// How many of its cells were in closed pockets, and the air and gas that those bring.
    cells: u32,
    amount: f32,
    dry_air: f32,
    gas: f32,
    /// How many of its cells were open air.
    from_open_air: u32,
    /// Whether the fluid has torn it open.
    is_cavity: bool,
}

impl Inheritance {
    /// `pocket` starts at the pressure of the open air.
    fn given_to(self, pocket: Pocket, cause: Cause, atmosphere: f32) -> Pocket {
        let with_open_air = |cells: u32| {
            let added = pocket.open_air(cells, atmosphere);
            let dry_share = cells as f32 / pocket.volume as f32;
            [self.amount + added, self.dry_air + (pocket.dry_air * dry_share).min(added)]
        };
        let [amount, dry_air] = match cause {
            Cause::Edit => with_open_air(pocket.volume - self.cells),
            Cause::Tick if self.cells == 0 && self.from_open_air == 0 && self.is_cavity => [0.0; 2],
            Cause::Tick if self.cells == 0 => [pocket.amount, pocket.dry_air],
            Cause::Tick if self.from_open_air > 0 => with_open_air(self.from_open_air),
            // Steam that has risen into it adds to it, and steam that has condensed is gone.
            Cause::Tick => {
                [(self.amount + (pocket.gas - self.gas)).max(self.dry_air), self.dry_air]
            }
        };
        Pocket { amount, dry_air, ..pocket }
    }
}

impl Pocket {
    /// A pocket at the pressure of the open air.
    fn at_rest(volume: u32, survey: &Survey, atmosphere: f32) -> Self {
        let pocket = Self { volume, gas: survey.gas, warmth: survey.warmth(volume), ..default() };
        Self {
            amount: pocket.open_air(volume, atmosphere),
            dry_air: pocket.open_air(volume - survey.gas_cells, atmosphere),
            ..pocket
        }
    }

    /// The amount of air that some of its cells hold at the pressure of the open air.
    fn open_air(&self, cells: u32, atmosphere: f32) -> f32 {
        cells as f32 * (atmosphere / STANDARD_ATMOSPHERE) / self.warmth
    }

    /// The share of its cells of gas that would leave it if it were opened.
    fn share_of_gas_to_lose(&self, atmosphere: f32) -> f32 {
        let has_gas_to_lose = self.gas > 0.0 && self.pressure > 0.0;
        if has_gas_to_lose { self.pressure / (atmosphere + self.pressure) } else { 0.0 }
    }

    fn apply_gas_law(&mut self, atmosphere: f32) {
        let highest = MAX_ATMOSPHERES * atmosphere.max(STANDARD_ATMOSPHERE);
        let density = self.amount / self.volume as f32;
        let absolute = (STANDARD_ATMOSPHERE * density * self.warmth).min(highest);
        self.pressure = absolute - atmosphere;
        self.stiffness = absolute / self.volume as f32;
    }
}
