//! Shows an error in a message box, for a player who started Shoal from a menu and sees no stderr.
//!
//! A second copy of the program shows the box. The first ends at once with its usual status, so a
//! script never waits for a click.

use std::process::{Command, Stdio};
use std::sync::Once;
use std::{env, io};

use rfd::{MessageDialog, MessageLevel};

/// The environment variable that hands the text to the second copy of the program.
const TEXT_VARIABLE: &str = "SHOAL_MESSAGE_BOX";

/// Shows the text in a box, if nobody may be reading stderr. Only the first call shows one, since
/// later errors follow from the first.
pub(in crate::cli) fn show(text: &str) {
    static SHOWN: Once = Once::new();
    if stderr_may_go_unread() {
        // If the box cannot be shown, nothing more can be done. The text is on stderr too.
        SHOWN.call_once(|| drop(start_copy(text)));
    }
}

/// If this process is the second copy, shows the box until it is closed and returns true.
pub(in crate::cli) fn show_if_asked() -> bool {
    let Ok(text) = env::var(TEXT_VARIABLE) else { return false };
    MessageDialog::new()
        .set_level(MessageLevel::Error)
        .set_title("Shoal")
        .set_description(text)
        .show();
    true
}

fn start_copy(text: &str) -> io::Result<()> {
    Command::new(env::current_exe()?)
        .env(TEXT_VARIABLE, text)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}

/// Whether stderr is neither a terminal, which a person reads, nor a pipe, which a script reads. A
/// desktop's menu sends it to a log or nowhere.
#[cfg(unix)]
fn stderr_may_go_unread() -> bool {
    use std::io::IsTerminal;
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    let stderr = io::stderr().as_fd().try_clone_to_owned().map(std::fs::File::from);
    let is_pipe = stderr.and_then(|file| file.metadata()).is_ok_and(|it| it.file_type().is_fifo());
    !is_pipe && !io::stderr().is_terminal()
}

/// Whether the output goes to a console. Windows gives a program that is started from a menu a
/// console of its own, which closes before anybody can read it.
#[cfg(not(unix))]
fn stderr_may_go_unread() -> bool {
    use std::io::IsTerminal;

    io::stdout().is_terminal() && io::stderr().is_terminal()
}
