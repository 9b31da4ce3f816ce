//! Tells the player where their work is when the window panics.

use std::panic;
use std::path::PathBuf;
use std::sync::Once;

use crate::cli::remark;

/// Nothing is saved on a panic: the world may be half changed, and the last autosave is whole.
pub(super) fn explain_panics(autosave: Option<PathBuf>) {
    let (usual_hook, explained) = (panic::take_hook(), Once::new());
    panic::set_hook(Box::new(move |panic| {
        usual_hook(panic);
        explained.call_once(|| {
            remark("\nShoal has met a fault of its own. Please report it with the lines above.");
            if let Some(path) = autosave.as_ref().filter(|path| path.exists()) {
                remark(&format!(
                    "Your last autosave is safe in {}. The next start offers it.",
                    path.display()
                ));
            }
        });
    }));
}

#[cfg(test)]
mod tests {
    use std::{env, fs, process, thread};

    const AUTOSAVE: &str = "SHOAL_TEST_AUTOSAVE";

    /// The hook is the whole process's, so the test starts itself again to panic.
    #[test]
    fn a_panic_says_where_the_autosave_is() {
        if let Some(path) = env::var_os(AUTOSAVE) {
            super::explain_panics(Some(path.into()));
            panic!("on purpose");
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("autosave.shoal");
        fs::write(&path, "").unwrap();
        let output = process::Command::new(env::current_exe().unwrap())
            .args(["--exact", "--nocapture", thread::current().name().unwrap()])
            .env(AUTOSAVE, &path)
            .output();
        let said = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(said.contains("on purpose") && said.contains(path.to_str().unwrap()), "{said}");
    }
}
