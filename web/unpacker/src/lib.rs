//! Unpacks the page's program as it arrives. It is packed with xz, which is a third smaller than gzip,
//! and which no browser unpacks by itself.

use lzma_rust2::{Action, Status, XzStream};
use wasm_bindgen::prelude::*;

const BUFFER_BYTES: usize = 1 << 16;

#[wasm_bindgen]
pub struct Unpacker(XzStream);

#[wasm_bindgen]
impl Unpacker {
    pub fn start() -> Self {
        Self(XzStream::new(false))
    }

    /// Takes the next bytes of the file, and returns those of the program that they complete.
    pub fn unpack(&mut self, bytes: &[u8]) -> Result<Vec<u8>, JsError> {
        Ok(self.process(bytes, Action::Run)?.0)
    }

    /// Returns the last bytes of the program, and fails if the file was cut short.
    pub fn finish(mut self) -> Result<Vec<u8>, JsError> {
        match self.process(&[], Action::Finish)? {
            (bytes, Status::StreamEnd) => Ok(bytes),
            (_, Status::Ok) => Err(JsError::new("the program's file is incomplete")),
        }
    }

    fn process(&mut self, mut bytes: &[u8], action: Action) -> Result<(Vec<u8>, Status), JsError> {
        let mut program = Vec::new();
        let mut buffer = vec![0; BUFFER_BYTES];
        loop {
            let step = self.0.process(bytes, &mut buffer, action)?;
            bytes = &bytes[step.bytes_consumed..];
            program.extend_from_slice(&buffer[..step.bytes_produced]);
            if step.bytes_consumed + step.bytes_produced == 0 {
                return Ok((program, step.status));
            }
        }
    }
}
