//! The command line: the only code that prints or decides the exit status.

mod args;
mod bench;
mod failure;
mod figure;
mod film;
mod outputs;
mod run;
mod sampler;
mod sweep;
mod table;
#[cfg(feature = "gui")]
mod window;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::scene::{BUILT_IN, BuiltIn};
use args::{Args, Command};
use failure::Failure;

/// The whole of the `shoal` program. Not part of the library's API.
pub fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match args.command {
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Sweep(args)) => sweep::sweep(&args),
        Some(Command::Bench(args)) => bench::bench(&args),
        Some(Command::Completions { shell }) => {
            // Into memory first, because `generate` panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "shoal", &mut script);
            write_stdout(|out| out.write_all(&script))
        }
        Some(Command::Scenes { name: None }) => list_scenes(),
        Some(Command::Scenes { name: Some(name) }) => {
            BuiltIn::named(&name).map_err(Failure::from).and_then(|scene| print(scene.toml))
        }
        #[cfg(feature = "gui")]
        None => window::open(&args.window),
        #[cfg(not(feature = "gui"))]
        None => Err(Failure::Usage(
            "this build has no window; use `shoal run`, or build with the default features".into(),
        )),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn list_scenes() -> Result<(), Failure> {
    let width = BUILT_IN.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    BUILT_IN.iter().try_for_each(|scene| {
        print(&format!("{:width$}  {}\n", scene.name, scene.read()?.description))
    })
}

fn print(text: &str) -> Result<(), Failure> {
    write_stdout(|out| out.write_all(text.as_bytes()))
}

/// A reader that has left, as `head` does, is no failure.
fn write_stdout(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match fill(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::System(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

/// A line for the person at the terminal, not for a script.
fn remark(message: &str) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{message}");
}

/// It shows only if stderr is a terminal.
fn progress_bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
