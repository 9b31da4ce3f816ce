//! Fuzzes the reader of `--vary`, one to a line.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::fuzzing::read_axes(input));
