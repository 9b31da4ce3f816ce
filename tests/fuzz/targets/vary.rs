//! Fuzzes the reader of `--vary`, one to a line.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| shoal::bindings::fuzzing::read_axes(input));
