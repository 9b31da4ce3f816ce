//! The message box of a window that fails. A script in the place of zenity records what it is given.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::screen::wait_until;
use crate::shoal;

/// Like a real box, the script keeps running. It ends when the test's folder is removed.
const ZENITY: &str = r#"#!/bin/sh
echo "$*" >> boxes.txt
while [ -e boxes.txt ]; do /bin/sleep 0.1; done
"#;

/// `shoal` as a menu starts it: with nobody reading stderr.
pub fn from_a_menu(folder: &Path, args: &str) -> Command {
    let zenity = folder.join("zenity");
    if !zenity.exists() {
        fs::write(&zenity, ZENITY).unwrap();
        fs::set_permissions(&zenity, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = shoal(folder, args);
    command.env("PATH", folder).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Waits for a box with some text, and returns the text of every box so far.
pub fn wait_for_box(folder: &Path, text: &str) -> String {
    let boxes = || fs::read_to_string(folder.join("boxes.txt")).unwrap_or_default();
    wait_until(&format!("a box says {text}"), || boxes().contains(text));
    boxes()
}

#[test]
fn a_start_that_fails_shows_why_and_ends_with_its_status_while_the_box_is_open() {
    let folder = tempdir().unwrap();
    for (args, cause, status) in [
        ("missing.toml", "cannot read missing.toml", 2),
        ("--sead 3", "unexpected argument '--sead'", 2),
        ("mill --png nowhere/p.png", "its folder does not exist", 1),
    ] {
        assert_eq!(from_a_menu(folder.path(), args).status().unwrap().code(), Some(status));
        wait_for_box(folder.path(), cause);
    }
}

#[test]
fn commands_help_and_a_piped_stderr_show_no_box() {
    let folder = tempdir().unwrap();
    for args in ["run missing.toml --ticks 1", "run --sead 3", "help nothing", "--help"] {
        from_a_menu(folder.path(), args).status().unwrap();
    }
    let piped = from_a_menu(folder.path(), "missing.toml").stderr(Stdio::piped()).output().unwrap();
    assert!(String::from_utf8(piped.stderr).unwrap().contains("cannot read missing.toml"));

    // A box for any of those would have been started before this one.
    from_a_menu(folder.path(), "last.toml").status().unwrap();
    let boxes = wait_for_box(folder.path(), "last.toml");
    assert_eq!(boxes.matches("--error").count(), 1, "{boxes}");
}
