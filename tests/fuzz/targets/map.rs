//! Fuzzes the reader of a map of symbols.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::bindings::fuzzing::read_map(input));
