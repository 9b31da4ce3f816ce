//! The classic flock as one would first write it in Bevy: a hash map of cells, and `par_iter`.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::peer::Peer;
use super::rules::{Fish, Neighbours, SIGHT, Tank};

pub fn start(tank: Tank, fish: Vec<Fish>) -> Box<dyn Peer> {
    crate::give_bevy_every_core();
    let mut app = App::new();
    app.insert_resource(Surroundings(tank))
        .init_resource::<Grid>()
        .add_systems(Update, (fill_grid, swim).chain());
    let components = fish.into_iter().map(|it| (Position(it.position), Velocity(it.velocity)));
    let entities = app.world_mut().spawn_batch(components).collect();
    Box::new(OnBevy { app, entities })
}

struct OnBevy {
    app: App,
    entities: Vec<Entity>,
}

impl Peer for OnBevy {
    fn step(&mut self) {
        self.app.update();
    }

    fn mean_neighbours(&mut self) -> f64 {
        let world = self.app.world_mut();
        let filled = world.run_system_cached(fill_grid).ok();
        filled.and_then(|()| world.run_system_cached(count_neighbours).ok()).unwrap_or(f64::NAN)
    }

    fn velocities(&mut self) -> Vec<Vec2> {
        let velocity = |&entity: &Entity| Some(self.app.world().get::<Velocity>(entity)?.0);
        self.entities.iter().filter_map(velocity).collect()
    }
}

#[derive(Component)]
struct Position(Vec2);

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Resource)]
struct Surroundings(Tank);

/// Holds copies, so that a neighbour costs no look-up in the ECS.
#[derive(Resource, Default)]
struct Grid(HashMap<IVec2, Vec<(Entity, Fish)>>);

impl Grid {
    fn neighbours(&self, entity: Entity, fish: Fish) -> Neighbours {
        let mut neighbours = Neighbours::of(fish);
        let centre = cell_at(fish.position);
        for y in -1..=1 {
            for x in -1..=1 {
                let Some(cell) = self.0.get(&(centre + IVec2::new(x, y))) else { continue };
                for &(other_entity, other) in cell {
                    if other_entity != entity {
                        neighbours.consider(other);
                    }
                }
            }
        }
        neighbours
    }
}

fn cell_at(position: Vec2) -> IVec2 {
    (position / SIGHT).as_ivec2()
}

fn fill_grid(mut grid: ResMut<Grid>, all: Query<(Entity, &Position, &Velocity)>) {
    // Cells in use keep their allocations.
    grid.0.retain(|_, cell| {
        let in_use = !cell.is_empty();
        cell.clear();
        in_use
    });
    for (entity, &Position(position), &Velocity(velocity)) in &all {
        grid.0.entry(cell_at(position)).or_default().push((entity, Fish { position, velocity }));
    }
}

fn swim(
    grid: Res<Grid>,
    surroundings: Res<Surroundings>,
    mut all: Query<(Entity, &mut Position, &mut Velocity)>,
) {
    all.par_iter_mut().for_each(|(entity, mut position, mut velocity)| {
        let fish = Fish { position: position.0, velocity: velocity.0 };
        let next = grid.neighbours(entity, fish).swim(surroundings.0);
        position.0 = next.position;
        velocity.0 = next.velocity;
    });
}

fn count_neighbours(grid: Res<Grid>) -> f64 {
    let all = || grid.0.values().flatten();
    let counts = all().map(|&(entity, fish)| f64::from(grid.neighbours(entity, fish).count));
    counts.sum::<f64>() / all().count() as f64
}
