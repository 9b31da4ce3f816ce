//! What a killed program leaves behind.
//!
//! A kill from outside would seldom land inside a write. So Linux is asked to kill the program at the
//! moment that a file reaches a chosen size, and each test checks that the file did stop there.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::{shoal, stdout};

/// Runs `shoal` until it has written `bytes` into one file, and checks that it was killed there.
#[cfg(target_os = "linux")]
fn kill_at_byte(folder: &Path, args: &str, bytes: usize) {
    use std::os::unix::process::ExitStatusExt;

    /// The signal for a file that would outgrow its limit. Like any kill, it allows no tidying up.
    const SIGXFSZ: i32 = 25;
    let output = std::process::Command::new("env")
        // Whatever started the tests may ignore that signal, and would hand that down.
        .args(["--default-signal=XFSZ", "prlimit", "--core=0", &format!("--fsize={bytes}")])
        .arg(env!("CARGO_BIN_EXE_shoal"))
        .args(args.split_whitespace())
        .current_dir(folder)
        .output()
        .unwrap();
    assert_eq!(output.status.signal(), Some(SIGXFSZ), "{output:?}");
}

/// Removes the one draft that a kill has left in a folder, and returns its bytes.
#[cfg(target_os = "linux")]
fn take_draft(folder: &Path) -> Vec<u8> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let drafts: Vec<_> = files
        .filter(|file| file.file_name().to_string_lossy().starts_with(".shoal-draft-"))
        .collect();
    assert_eq!(drafts.len(), 1);
    let bytes = fs::read(drafts[0].path()).unwrap();
    fs::remove_file(drafts[0].path()).unwrap();
    bytes
}

/// Runs the rest of a sweep, which must find `kept` of its runs done and end as an unbroken one.
fn assert_resumes(folder: &Path, sweep: &str, kept: usize) {
    let output = shoal(folder, &format!("{sweep} --out runs.csv")).output().unwrap();
    let remarks = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && remarks.contains(&format!("has {kept} of")), "{remarks}");
    let table = fs::read_to_string(folder.join("runs.csv")).unwrap();
    assert_eq!(table, stdout(folder, &format!("{sweep} --out -")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_at_any_byte_of_a_save_leaves_the_old_file() {
    const RESAVE: &str = "run world.shoal --ticks 1 --save world.shoal";
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let read = |name| fs::read(folder.join(name)).unwrap();
    stdout(folder, "run aquarium --ticks 0 --save world.shoal");
    stdout(folder, "run world.shoal --ticks 1 --save new.shoal");
    let (old, new) = (read("world.shoal"), read("new.shoal"));
    assert!(old != new);

    // Before the first byte, in the header, in the body and before the last byte.
    for bytes in [0, 10, new.len() / 2, new.len() - 1] {
        kill_at_byte(folder, RESAVE, bytes);
        assert!(take_draft(folder) == new[..bytes], "the kill did not come at byte {bytes}");
        assert!(read("world.shoal") == old, "a kill at byte {bytes} changed the old file");
    }
    stdout(folder, RESAVE);
    assert!(read("world.shoal") == new);
}

/// A finished draft must take the old file's name in one step. If it were copied over the old file,
/// a kill during that copy would spoil the save, and the second name would show the new bytes.
#[test]
fn a_save_never_writes_into_the_file_that_it_replaces() {
    let folder = tempdir().unwrap();
    let file = |name| folder.path().join(name);
    stdout(folder.path(), "run mill --ticks 0 --save world.shoal");
    let old = fs::read(file("world.shoal")).unwrap();
    fs::hard_link(file("world.shoal"), file("second-name.shoal")).unwrap();
    stdout(folder.path(), "run world.shoal --ticks 1 --save world.shoal");
    assert!(fs::read(file("world.shoal")).unwrap() != old);
    assert!(fs::read(file("second-name.shoal")).unwrap() == old);
}

#[cfg(target_os = "linux")]
#[test]
fn a_sweep_that_is_killed_in_the_middle_of_a_row_keeps_the_rows_before_it() {
    const SWEEP: &str = "sweep swarm --repeats 6 --ticks 20 --threads 1";
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let table = || fs::read_to_string(folder.join("runs.csv")).unwrap();
    let whole = stdout(folder, &format!("{SWEEP} --out -"));
    let header_and_two_rows: usize = whole.split_inclusive('\n').take(3).map(str::len).sum();
    let cut = header_and_two_rows + 40;

    kill_at_byte(folder, &format!("{SWEEP} --out runs.csv"), cut);
    assert!(table() == whole[..cut] && !table().ends_with('\n'));

    // Going on begins with writing the table again without the broken row. A kill there loses nothing.
    kill_at_byte(folder, &format!("{SWEEP} --out runs.csv"), cut / 2);
    assert!(take_draft(folder) == whole.as_bytes()[..cut / 2]);
    assert!(table() == whole[..cut]);

    assert_resumes(folder, SWEEP, 2);
}

#[test]
fn a_sweep_that_is_killed_from_outside_keeps_its_rows_and_frees_its_table() {
    const SWEEP: &str = "sweep swarm --ticks 200 --threads 1";
    let folder = tempdir().unwrap();
    let lines = || {
        fs::read_to_string(folder.path().join("runs.csv")).unwrap_or_default().matches('\n').count()
    };
    // It has so many runs that it cannot end before the kill.
    let endless = format!("{SWEEP} --repeats 100000 --out runs.csv");
    let mut sweep = shoal(folder.path(), &endless).spawn().unwrap();
    while lines() < 3 {
        assert_eq!(sweep.try_wait().unwrap(), None, "the sweep ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    sweep.kill().unwrap();
    assert!(!sweep.wait().unwrap().success());

    let kept = lines() - 1;
    assert_resumes(folder.path(), &format!("{SWEEP} --repeats {}", kept + 2), kept);
}
