//! Fuzzes the reader of `--set`, one to a line.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::bindings::fuzzing::read_overrides(input));
