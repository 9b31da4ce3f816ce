//! Fuzzes the reader of a table of fish.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| shoal::bindings::fuzzing::read_fish_table(input));
