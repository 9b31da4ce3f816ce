//! Fuzzes the reader of a `.shoal` file.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| shoal::bindings::fuzzing::read_save(input));
