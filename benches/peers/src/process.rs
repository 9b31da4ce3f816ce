//! Commands a contender in a process of its own, which keeps its memory and threads apart.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::{Outcome, child};

pub struct Process {
    name: String,
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Process {
    /// Returns once the contender is ready to be timed.
    pub fn start(title: &str, name: &str, folder: &Path) -> Outcome<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .args([child::FLAG, title, name])
            .arg(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or("a contender has no output")?);
        let mut process = Self { name: name.into(), child, answers };
        process.ask(child::WARM_UP)?;
        Ok(process)
    }

    pub fn ask(&mut self, command: &str) -> Outcome<String> {
        let commands = self.child.stdin.as_mut().ok_or("a contender has no input")?;
        let mut answer = String::new();
        if writeln!(commands, "{command}").is_err() || self.answers.read_line(&mut answer)? == 0 {
            return Err(format!("`{}` failed at `{command}`", self.name).into());
        }
        Ok(answer.trim_end().into())
    }
}

impl Drop for Process {
    /// Killing it saves the wait while it drops millions of entities.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
