//! The tables that `shoal run` writes as it goes: `--metrics` and `--trajectory`.

use std::io::{self, Write};
use std::path::Path;

use bevy::prelude::World;

use super::args::RunArgs;
use super::outputs::{cannot_write, is_stdout};
use super::{Failure, write_stdout};
use crate::export::{self, FISH_COLUMNS, RowFile};
use crate::lab::{Columns, Measures};
use crate::scene::Scene;
use crate::sim::Clock;

pub(super) struct Sampler<'a> {
    every: u64,
    columns: Columns,
    metrics: Option<Table<'a>>,
    trajectory: Option<Table<'a>>,
}

impl<'a> Sampler<'a> {
    pub(super) fn start(args: &'a RunArgs, scene: &Scene) -> Result<Self, Failure> {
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

    /// Samples the world if its tick is due, or is at an end of the run.
    pub(super) fn sample(&mut self, world: &World, is_an_end: bool) -> Result<(), Failure> {
        let tick = world.resource::<Clock>().tick;
        if !(is_an_end || tick.is_multiple_of(self.every)) {
            return Ok(());
        }
        if let Some(table) = &mut self.metrics {
            table.add(|out| out.write_all(self.columns.row(&Measures::of(world)).as_bytes()))?;
        }
        let fish = |out: &mut dyn Write| export::fish_rows(world, &format!("{tick},"), out);
        self.trajectory.as_mut().map_or(Ok(()), |table| table.add(fish))
    }
}

struct Table<'a> {
    path: &'a Path,
    /// `None` for stdout.
    file: Option<RowFile>,
}

impl<'a> Table<'a> {
    fn start(path: &'a Path, header: &str) -> Result<Self, Failure> {
        let file = (!is_stdout(path)).then(|| RowFile::create(path)).transpose();
        let mut table = Self { path, file: file.map_err(|error| cannot_write(path, &error))? };
        table.add(|out| out.write_all(header.as_bytes())).map(|()| table)
    }

    fn add(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let Some(file) = &mut self.file else { return write_stdout(fill) };
        let mut rows = Vec::new();
        fill(&mut rows)
            .and_then(|()| file.add(&rows))
            .map_err(|error| cannot_write(self.path, &error))
    }
}
