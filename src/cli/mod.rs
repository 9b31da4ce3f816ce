//! The command line: the only code that prints or decides the exit status.

mod args;
mod bench;
mod error;
mod field;
mod figure;
mod fit;
mod gif_recorder;
mod idle_flags;
mod measure;
mod outputs;
mod run;
mod sampler;
mod sound_recorder;
mod sweep;
mod sweep_args;
mod table;
mod tracks;
#[cfg(feature = "gui")]
mod window;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::scene::{BUILT_IN, BuiltIn};
use args::{Args, Command};
use error::CommandError;

/// The whole of the `shoal` program, for a program that has first
/// [installed](crate::feature::install) features of its own.
pub fn main() -> ExitCode {
    #[cfg(feature = "gui")]
    if window::message_box::show_if_asked() {
        return ExitCode::SUCCESS;
    }
    let args = Args::try_parse().unwrap_or_else(|error| {
        #[cfg(feature = "gui")]
        if error.use_stderr() && !names_a_command() {
            window::message_box::show(&error.to_string());
        }
        error.exit()
    });
    let outcome = match args.command {
        Some(Command::Run(args)) => idle_flags::check_run(&args).and_then(|()| run::run(&args)),
        Some(Command::Sweep(args)) => sweep::sweep(&args),
        Some(Command::Measure(args)) => measure::measure(&args),
        Some(Command::Fit(args)) => fit::fit(&args),
        Some(Command::Bench(args)) => bench::bench(&args),
        Some(Command::Completions { shell }) => {
            // The script is written into memory first, because `generate` panics if it cannot
            // write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "shoal", &mut script);
            write_stdout(|out| out.write_all(&script))
        }
        Some(Command::Scenes { name: None }) => list_scenes(),
        Some(Command::Scenes { name: Some(name) }) => {
            BuiltIn::named(&name).map_err(CommandError::from).and_then(|scene| print(scene.toml))
        }
        #[cfg(feature = "gui")]
        None => window::open(&args.window),
        #[cfg(feature = "gui")]
        Some(Command::Play(args)) => window::play_back(&args),
        #[cfg(not(feature = "gui"))]
        None | Some(Command::Play(_)) => Err(CommandError::Usage(
            "this build has no window; use `shoal run`, or build with the default features".into(),
        )),
    };
    outcome.map_or_else(|error| error.report(), |()| ExitCode::SUCCESS)
}

/// Whether the arguments, even if they are wrong, ask for something other than the window.
#[cfg(feature = "gui")]
fn names_a_command() -> bool {
    let mut command = Args::command();
    // This adds `help` to the commands.
    command.build();
    std::env::args_os().skip(1).any(|word| command.find_subcommand(word).is_some())
}

fn list_scenes() -> Result<(), CommandError> {
    let width = BUILT_IN.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    BUILT_IN.iter().try_for_each(|scene| {
        print(&format!("{:width$}  {}\n", scene.name, scene.read()?.description))
    })
}

fn print(text: &str) -> Result<(), CommandError> {
    write_stdout(|out| out.write_all(text.as_bytes()))
}

/// Prints a value as one line of JSON.
fn print_json(value: &impl serde::Serialize) -> Result<(), CommandError> {
    let json =
        serde_json::to_string(value).map_err(|error| CommandError::System(error.to_string()))?;
    print(&(json + "\n"))
}

/// Writes to stdout. A closed pipe, as after `| head`, is not an error.
fn write_stdout(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), CommandError> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match fill(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(CommandError::System(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line on stderr.
fn remark(message: &str) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Makes a progress bar, which shows only if stderr is a terminal.
fn progress_bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
