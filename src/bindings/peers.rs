//! Internals that the benchmark against other programs, in `peers`, needs. Not part of the API.

use crate::lab::tables;
use crate::{Simulation, flock};

/// Each fish's x, y, vx and vy, by id.
pub fn fish(simulation: &Simulation) -> Vec<[f32; 4]> {
    let all = flock::all_fish(&simulation.world).into_iter();
    all.map(|it| [it.position.x, it.position.y, it.velocity.x, it.velocity.y]).collect()
}

/// The cells as `--cells` writes them.
pub fn cell_map(simulation: &Simulation) -> String {
    let mut map = Vec::new();
    // Writing to memory cannot fail.
    let _ = tables::cell_map(&simulation.world, &mut map);
    String::from_utf8_lossy(&map).into()
}

/// How many others the coming tick's neighbour pass counts for a fish, on average.
pub fn mean_neighbours(simulation: &mut Simulation) -> f64 {
    flock::mean_neighbours(&mut simulation.world)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;

    #[test]
    fn the_mean_number_of_neighbours_counts_those_within_the_largest_radius() {
        let toml =
            "fish = [{ position = [1, 1] }, { position = [1.4, 1] }, { position = [1.8, 1] }, {}]";
        assert_eq!(mean_neighbours(&mut Simulation::new(&Scene::from_toml(toml).unwrap())), 1.0);
    }
}
