//! Fuzzes the reader of a map of symbols.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::fuzzing::read_map(input));
