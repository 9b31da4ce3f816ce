//! Fuzzes the reader of a scene file.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| shoal::fuzzing::read_scene(input));
