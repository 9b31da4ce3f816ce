//! The `shoal` program, run as a user runs it.
#![cfg(test)]

#[cfg(unix)]
mod docs;
mod experiments;
#[cfg(unix)]
mod figures;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod gpu_errors;
mod headless;
mod kills;
mod lab;
mod layers;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod look;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod message_box;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod monkey;
mod old_sweeps;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod packaging;
mod robustness;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod screen;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

/// `shoal` with these space-separated arguments, to be run in a folder.
fn shoal(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shoal"));
    command
        .current_dir(folder)
        .args(args.split_whitespace())
        .env("XDG_DATA_HOME", folder.join("data"))
        .env("LANGUAGE", "en")
        // No window may open on the desktop of whoever runs the tests.
        .env("XDG_RUNTIME_DIR", folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

/// What a command prints. It must succeed, and print nothing on stderr.
fn stdout(folder: &Path, args: &str) -> String {
    let output = shoal(folder, args).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{args}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn summary(folder: &Path, args: &str) -> serde_json::Value {
    serde_json::from_str(&stdout(folder, args)).unwrap()
}

fn checksum(folder: &Path, args: &str) -> String {
    summary(folder, args)["checksum"].as_str().unwrap().into()
}

/// What a command prints on stderr. It must end with status 2, for bad input.
fn refusal(folder: &Path, args: &str) -> String {
    let output = shoal(folder, args).output().unwrap();
    assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{args}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// The rows of a table, each by the names of its columns.
fn read_table(path: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The numbers of each row of a `--fish` file.
fn read_fish(path: &Path) -> Vec<Vec<f32>> {
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.starts_with("id,x,y,vx,vy"));
    text.lines()
        .skip(1)
        .map(|row| row.split(',').take(5).map(|field| field.parse().unwrap()).collect())
        .collect()
}

/// The width and the RGB pixels of a PNG.
fn read_png(bytes: &[u8]) -> (usize, Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    (frame.width as usize, pixels.as_chunks().0.to_vec())
}
