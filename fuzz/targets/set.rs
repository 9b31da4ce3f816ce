//! Fuzzes the reader of `--set`, one to a line.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::fuzzing::read_overrides(input));
