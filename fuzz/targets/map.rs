//! Fuzzes the reader of a map of symbols.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::harness::read_map(input));
