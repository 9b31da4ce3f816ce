mod all_pairs;
mod determinism;
mod rules;
mod species;
