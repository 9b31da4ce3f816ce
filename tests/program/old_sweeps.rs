//! Runs `shoal sweep` on the tables that an earlier release wrote.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::{refusal, shoal};

/// A sweep whose runs still give the rows that are stored.
const UNCHANGED: &str =
    "sweep sweep-exit.toml --vary flock.count=0,1,6 --ticks 20 --out sweep-exit-0.1.0.csv";
/// A sweep whose runs no longer do, because its scene has heat and those rules have been corrected.
const CHANGED: &str =
    "sweep sweep-0.1.0.toml --vary flock.noise=0,45 --ticks 20 --out sweep-0.1.0.csv";
const FILES: [&str; 4] =
    ["sweep-exit.toml", "sweep-exit-0.1.0.csv", "sweep-0.1.0.toml", "sweep-0.1.0.csv"];

fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap()
}

fn folder_of_samples() -> TempDir {
    let folder = tempdir().unwrap();
    for name in FILES {
        fs::write(folder.path().join(name), sample(name)).unwrap();
    }
    folder
}

fn assert_untouched(folder: &Path) {
    for name in FILES {
        assert!(fs::read(folder.join(name)).unwrap() == sample(name), "{name}");
    }
}

#[test]
fn an_old_table_whose_rows_come_out_the_same_resumes() {
    let folder = folder_of_samples();
    let other_settings = refusal(folder.path(), &format!("{UNCHANGED} --set flock.dt=0.2"));
    assert!(other_settings.contains("do not come out the same"), "{other_settings}");
    let run = |more| shoal(folder.path(), &format!("{UNCHANGED} {more}")).output().unwrap();
    assert!(run("--repeats 2 --plot plot.svg").status.success());
    assert_untouched(folder.path());

    let output = run("--repeats 3");
    assert!(output.status.success(), "{output:?}");
    assert_eq!(output.stderr, b"sweep-exit-0.1.0.csv has 6 of the 9 runs already\n");
    let table = fs::read_to_string(folder.path().join("sweep-exit-0.1.0.csv")).unwrap();
    let rows_by = |version: &str| table.matches(&format!(",{version},")).count();
    assert_eq!([rows_by("0.1.0"), rows_by(env!("CARGO_PKG_VERSION"))], [6, 3]);
}

#[test]
fn an_old_table_of_other_rules_gains_no_row_and_can_still_be_plotted() {
    let folder = folder_of_samples();
    for more in ["--repeats 2", "--repeats 3", "--repeats 3 --plot partial.svg"] {
        let cause = refusal(folder.path(), &format!("{CHANGED} {more}"));
        assert!(cause.contains("Shoal 0.1.0") && cause.contains("checksum"), "{cause}");
    }
    let whole = format!("{CHANGED} --repeats 2 --plot whole.svg");
    let output = shoal(folder.path(), &whole).output().unwrap();
    assert!(output.status.success() && output.stderr.starts_with(b"warning:"), "{output:?}");
    for figure in ["partial.svg", "whole.svg"] {
        let svg = fs::read_to_string(folder.path().join(figure)).unwrap();
        assert!(svg.contains("sweep-0.1.0.csv by Shoal 0.1.0, 4 runs"), "{figure}");
    }
    assert_untouched(folder.path());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), FILES.len() + 2);
}

#[test]
fn a_lock_that_cannot_be_taken_stops_a_sweep() {
    let folder = folder_of_samples();
    fs::create_dir(folder.path().join("sweep-exit-0.1.0.csv.lock")).unwrap();
    let output = shoal(folder.path(), &format!("{UNCHANGED} --repeats 3")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: cannot lock"), "{output:?}");
    assert_untouched(folder.path());
}

#[cfg(target_os = "linux")]
#[test]
fn old_tables_are_plotted_from_a_read_only_folder() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65_534;
    let set_mode = |path: &Path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode));
    let tables = folder_of_samples();
    let figures = tempdir().unwrap();
    for name in FILES {
        set_mode(&tables.path().join(name), 0o644).unwrap();
    }
    set_mode(tables.path(), 0o555).unwrap();
    set_mode(figures.path(), 0o777).unwrap();

    let sweep = |args: &str, repeats: u32| {
        let figure = figures.path().join("figure.svg");
        // Permissions do not hold for root, so then another user runs the program. That user may
        // not be let into the program's folder, and gets it as a file that is open already.
        let mut command = std::process::Command::new("/proc/self/fd/0");
        command.stdin(fs::File::open(env!("CARGO_BIN_EXE_shoal")).unwrap());
        if tables.path().metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.current_dir(tables.path()).args(args.split_whitespace());
        command.args(["--repeats", &repeats.to_string(), "--plot"]).arg(&figure);
        let output = command.output().unwrap();
        let remarks = String::from_utf8(output.stderr).unwrap();
        assert!(fs::remove_file(figure).is_ok(), "no figure was drawn: {remarks}");
        (output.status.code(), remarks.contains("Permission denied"))
    };
    assert_eq!(sweep(UNCHANGED, 2), (Some(0), false));
    assert_eq!(sweep(CHANGED, 2), (Some(0), false));
    assert_eq!(sweep(CHANGED, 3), (Some(2), false));
    assert_eq!(sweep(UNCHANGED, 3), (Some(1), true), "the folder really is read-only");
    assert_untouched(tables.path());
    set_mode(tables.path(), 0o755).unwrap();
}
