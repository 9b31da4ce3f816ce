//! The files that hold the final state.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::World;

use super::Failure;
use crate::export;

type Writer = fn(&World, &mut dyn Write) -> io::Result<()>;

#[derive(Clone, Debug, clap::Args)]
pub(super) struct Outputs {
    /// At the end, write each fish's position and velocity
    #[arg(long, value_name = "FILE.csv")]
    fish: Option<PathBuf>,
    /// At the end, write the cells as a map of symbols
    #[arg(long, value_name = "FILE.txt")]
    cells: Option<PathBuf>,
    /// At the end, write a picture with one pixel for each cell
    #[arg(long, value_name = "FILE.png")]
    png: Option<PathBuf>,
}

impl Outputs {
    fn files(&self) -> impl Iterator<Item = (&Path, Writer)> {
        let all: [(_, Writer); 3] = [
            (&self.fish, export::fish_csv),
            (&self.cells, export::cell_map),
            (&self.png, export::png),
        ];
        all.into_iter().filter_map(|(path, writer)| Some((path.as_deref()?, writer)))
    }

    /// Refuses a file that cannot be written, or that would replace the scene or another output.
    pub(super) fn check(&self, scene: &Path) -> Result<(), Failure> {
        let mut taken: Vec<_> =
            scene.is_file().then(|| export::resolve(scene)).into_iter().collect();
        for (path, _) in self.files().filter(|(path, _)| !is_stdout(path)) {
            let resolved = export::resolve(path);
            if taken.contains(&resolved) {
                return Err(Failure::Usage(format!(
                    "{} is named twice; give each output a file of its own",
                    path.display()
                )));
            }
            taken.push(resolved);
            export::check_writable(path).map_err(|error| cannot_write(path, &error))?;
        }
        Ok(())
    }

    /// Writes every file that it can, and reports the first that it cannot.
    pub(super) fn write(&self, world: &World) -> Result<(), Failure> {
        let write = |(path, writer): (&Path, Writer)| {
            if is_stdout(path) {
                return writer(world, &mut io::stdout().lock())
                    .map_err(|error| cannot_write(path, &error));
            }
            export::write_whole(path, |out| writer(world, out))
                .map_err(|error| cannot_write(path, &error))
        };
        self.files().map(write).fold(Ok(()), Result::and)
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::System(format!("cannot write {}: {error}", path.display()))
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}
