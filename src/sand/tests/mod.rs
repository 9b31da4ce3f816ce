mod classic;
mod full_scan;
mod heat;
mod liquids;
mod movement;
