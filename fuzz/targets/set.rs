//! Fuzzes the reader of `--set`, one to a line.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::harness::read_overrides(input));
