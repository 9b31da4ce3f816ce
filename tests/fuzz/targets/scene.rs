//! Fuzzes the reader of a scene file.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| shoal::bindings::fuzzing::read_scene(input));
