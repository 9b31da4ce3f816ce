mod terrain;
mod water;
