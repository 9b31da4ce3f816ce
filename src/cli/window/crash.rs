//! Tells the player what went wrong and where their worlds are kept, when the window crashes.

use std::panic;
use std::path::PathBuf;
use std::sync::{Once, OnceLock};

use super::message_box;
use crate::cli::remark;

/// The folder of My worlds. It is global because the panic hook, which needs it, is global too.
static SHELF: OnceLock<PathBuf> = OnceLock::new();

pub(super) fn set_shelf_path(path: PathBuf) {
    SHELF.get_or_init(|| path);
}

/// Adds a line that says where the player's worlds are, if any has been kept.
pub(super) fn with_shelf_advice(message: &str) -> String {
    match SHELF.get().filter(|path| path.exists()) {
        Some(path) => format!(
            "{message}\nYour worlds are safe in {}. File > My worlds opens them.",
            path.display()
        ),
        None => message.into(),
    }
}

/// Installs a panic hook that says where the player's worlds are. The hook saves nothing, because
/// the running world may be half changed while its stored copy is whole.
pub(super) fn explain_panics() {
    let usual_hook = panic::take_hook();
    let explained = Once::new();
    panic::set_hook(Box::new(move |panic| {
        usual_hook(panic);
        explained.call_once(|| {
            let advice = with_shelf_advice(
                "Shoal has met a fault of its own. Please report it with the lines above.",
            );
            remark(&format!("\n{advice}"));
            message_box::show(&format!("{panic}\n\n{advice}"));
        });
    }));
}

#[cfg(test)]
mod tests {
    use std::{env, fs, process, thread};

    const SHELF: &str = "SHOAL_TEST_SHELF";

    /// A panic hook belongs to the whole process, so the test runs itself in a child process, which
    /// panics.
    #[test]
    fn a_panic_says_where_the_worlds_are() {
        if let Some(path) = env::var_os(SHELF) {
            super::explain_panics();
            super::set_shelf_path(path.into());
            panic!("on purpose");
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("worlds");
        fs::create_dir(&path).unwrap();
        let output = process::Command::new(env::current_exe().unwrap())
            .args(["--exact", "--nocapture", thread::current().name().unwrap()])
            .env(SHELF, &path)
            .output();
        let said = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(said.contains("on purpose") && said.contains(path.to_str().unwrap()), "{said}");
    }
}
