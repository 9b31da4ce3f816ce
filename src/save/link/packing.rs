//! Turns a link into the text of an address's fragment, and back.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Link, damaged, from_newer_release, refusal};
use crate::scene::SceneError;

const VERSION: u32 = 1;
const MAX_UNPACKED_MEGABYTES: usize = 32;

pub(super) fn pack(link: &impl Serialize) -> Result<String, SceneError> {
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
    packer.write_all(&postcard::to_stdvec(link).map_err(refusal)?).map_err(refusal)?;
    let mut bytes = packer.finish().map_err(refusal)?;
    bytes.extend(check_of(&bytes));
    // It ends in `z`, because a chat program would take a last `-` or `_` for punctuation.
    Ok(format!("{VERSION}.{}z", URL_SAFE_NO_PAD.encode(bytes)))
}

pub(super) fn unpack(fragment: &str) -> Result<Link, SceneError> {
    let (version, text) = fragment.split_once('.').ok_or_else(damaged)?;
    match version.parse::<u32>() {
        Ok(VERSION) => {}
        Ok(version) if version > VERSION => return Err(from_newer_release()),
        _ => return Err(damaged()),
    }
    let text = text.strip_suffix('z').ok_or_else(damaged)?;
    let bytes = URL_SAFE_NO_PAD.decode(text).map_err(|_| damaged())?;
    let checked = bytes.split_last_chunk().filter(|(packed, check)| check_of(packed) == **check);
    let (packed, _) = checked.ok_or_else(damaged)?;

    let limit = MAX_UNPACKED_MEGABYTES << 20;
    let mut unpacked = Vec::new();
    let mut unpacker = DeflateDecoder::new(packed).take(limit as u64 + 1);
    if unpacker.read_to_end(&mut unpacked).map_err(|_| damaged())? > limit {
        return Err(refusal(format!(
            "its world passes the limit of {MAX_UNPACKED_MEGABYTES} MB; ask for the file"
        )));
    }
    postcard::from_bytes(&unpacked).map_err(|_| damaged())
}

fn check_of(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}
