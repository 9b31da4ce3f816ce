//! Times Shoal beside other flocks and other falling sand, on the same work in one run.
//!
//! `cargo bench --manifest-path benches/peers/Cargo.toml -- WORD` runs the comparisons whose title
//! has that word. Without a word it runs them all.

mod child;
mod comparison;
mod flock;
mod memory;
mod on_shoal;
mod process;
mod rounds;
mod sand;
mod table;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder, available_parallelism};

use crate::comparison::Comparison;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Outcome {
    let comparisons: Vec<_> = flock::comparisons().into_iter().chain(sand::comparisons()).collect();
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match args.as_slice() {
        [flag, title, name, folder] if flag == child::FLAG => {
            let comparison = comparisons.iter().find(|it| it.title == *title);
            child::serve(comparison.ok_or("no such comparison")?, name, Path::new(folder))
        }
        words => compare(&comparisons, &words.join(" ")),
    }
}

fn compare(comparisons: &[Comparison], word: &str) -> Outcome {
    let chosen: Vec<_> = comparisons.iter().filter(|it| it.title.contains(word)).collect();
    if chosen.is_empty() {
        let titles: Vec<_> = comparisons.iter().map(|it| it.title.as_str()).collect();
        return Err(format!("no title has `{word}`. They are:\n  {}", titles.join("\n  ")).into());
    }
    println!("{} cores", available_parallelism());
    for comparison in chosen {
        table::print_heading(comparison);
        let folder = tempfile::tempdir()?;
        (comparison.prepare)(folder.path())?;
        table::print_rows(comparison, &rounds::run(comparison, folder.path())?);
    }
    Ok(())
}

/// Bevy's own split would keep some cores back for files and background work.
fn give_bevy_every_core() {
    ComputeTaskPool::get_or_init(|| {
        TaskPoolBuilder::new().num_threads(available_parallelism()).build()
    });
}
