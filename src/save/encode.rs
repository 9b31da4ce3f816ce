//! Writes a save.

use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use xxhash_rust::xxh3::xxh3_64;

use super::{MAGIC, VERSION};
use crate::save::snapshot::Snapshot;
use crate::scene;

pub(crate) fn write(snapshot: &Snapshot, out: &mut dyn Write) -> io::Result<()> {
    let toml = snapshot.to_scene().to_standalone_toml();
    // A text that is longer than the reader's limit would make a save that cannot be opened.
    scene::check_length(&toml).map_err(io::Error::other)?;
    let contents = |body: &mut dyn Write| {
        write_run(body, toml.as_bytes())?;
        write_sections(snapshot, body)
    };
    seal(VERSION, contents, out)
}

/// Writes the sections of state, which follow the scene's text in a save's contents.
pub(crate) fn write_sections(snapshot: &Snapshot, out: &mut dyn Write) -> io::Result<()> {
    write_count(out, snapshot.state.sections().len())?;
    for section in snapshot.state.sections() {
        write_run(out, section.tag().as_bytes())?;
        write_run(out, &section.encode().map_err(io::Error::other)?)?;
    }
    Ok(())
}

/// Compresses some contents, and puts the header before them.
pub(crate) fn seal(
    version: u32,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut body = BufWriter::new(DeflateEncoder::new(Vec::new(), Compression::new(3)));
    contents(&mut body)?;
    let body = body.into_inner()?.finish()?;

    out.write_all(&MAGIC)?;
    out.write_all(&version.to_le_bytes())?;
    out.write_all(&(body.len() as u64).to_le_bytes())?;
    out.write_all(&xxh3_64(&body).to_le_bytes())?;
    out.write_all(&body)
}

/// Writes the number of bytes, and then the bytes.
fn write_run(out: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    write_count(out, bytes.len())?;
    out.write_all(bytes)
}

fn write_count(out: &mut dyn Write, count: usize) -> io::Result<()> {
    out.write_all(&u32::try_from(count).map_err(io::Error::other)?.to_le_bytes())
}
