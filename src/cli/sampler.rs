//! The tables that `shoal run` writes as it goes: `--metrics` and `--trajectory`.

use std::io::Write;
use std::ops::Deref;

use bevy::prelude::World;

use super::CommandError;
use super::args::RunArgs;
use super::table::Table;
use crate::lab::tables::{self, FISH_COLUMNS};
use crate::lab::{Columns, Measures};
use crate::scene::Scene;
use crate::tick::Clock;

pub(super) struct Sampler<'a> {
    every: u64,
    columns: Columns,
    metrics: Option<Table<'a>>,
    trajectory: Option<Table<'a>>,
}

impl<'a> Sampler<'a> {
    pub(super) fn start(args: &'a RunArgs, scene: &Scene) -> Result<Self, CommandError> {
        let columns = Columns::of(scene);
        let start = |path: &'a Option<_>, header: String| {
            path.as_deref().map(|path| Table::start(path, &header)).transpose()
        };
        Ok(Self {
            every: args.every,
            metrics: start(&args.metrics, columns.header())?,
            trajectory: start(&args.trajectory, format!("tick,{FISH_COLUMNS}\n"))?,
            columns,
        })
    }

    /// Writes a sample if the tick is a multiple of `--every`, or is the run's first or last.
    pub(super) fn sample(
        &mut self,
        world: &World,
        measures: &impl Deref<Target = Measures>,
        is_an_end: bool,
    ) -> Result<(), CommandError> {
        let tick = world.resource::<Clock>().tick;
        if !(is_an_end || tick.is_multiple_of(self.every)) {
            return Ok(());
        }
        if let Some(table) = &mut self.metrics {
            table.add(|out| out.write_all(self.columns.row(measures).as_bytes()))?;
        }
        let fish = |out: &mut dyn Write| tables::fish_rows(world, &format!("{tick},"), out);
        self.trajectory.as_mut().map_or(Ok(()), |table| table.add(fish))
    }
}
