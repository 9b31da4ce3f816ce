mod all_pairs;
mod determinism;
mod options;
mod rules;
mod species;
