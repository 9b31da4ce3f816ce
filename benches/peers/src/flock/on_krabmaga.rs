//! The classic flock on krabmaga's field and schedule.
//!
//! Its `parallel` feature is off: that locks the whole state for each agent's step, so threads only
//! take turns, and it swaps the field's arrays for hash maps.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use bevy::math::Vec2;
use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use super::peer::Peer;
use super::rules::{Fish, Neighbours, SIGHT, Tank};

/// A search reaches ⌊radius / cell⌋ cells, so it misses fish unless the cell divides the radius.
/// Of the cells that do, the largest is the fastest.
const CELL: f32 = SIGHT;
/// Each search allocates room for twice this. krabmaga's own estimate rounds down to 0 here.
const FISH_A_SEARCH: usize = 24;

pub fn start(tank: Tank, fish: Vec<Fish>) -> Box<dyn Peer> {
    // A cell wider, as a fish may be on the far edge. "Toroidal" stops a search at the edges.
    let field = Field2D::new(tank.side + CELL, tank.side + CELL, CELL, true);
    let mut sea = Sea { tank, field };
    let mut schedule = Schedule::new();
    for (id, fish) in (0..).zip(fish) {
        let boid = Boid { id, fish };
        sea.field.set_object_location(boid, boid.get_location());
        schedule.schedule_repeating(Box::new(boid), 0.0, 0);
    }
    // Step 0 would begin with this update. Doing it here lets the starting state be searched.
    sea.update(0);
    schedule.step = 1;
    sea.field.density_estimation = FISH_A_SEARCH;
    Box::new(OnKrabmaga { sea, schedule })
}

struct OnKrabmaga {
    sea: Sea,
    schedule: Schedule,
}

impl OnKrabmaga {
    fn boids(&self) -> impl Iterator<Item = &Boid> {
        self.schedule.events.iter().filter_map(|(event, _)| event.agent.downcast_ref())
    }
}

impl Peer for OnKrabmaga {
    fn step(&mut self) {
        self.schedule.step(&mut self.sea);
    }

    fn mean_neighbours(&mut self) -> f64 {
        let counts = self.boids().map(|boid| f64::from(self.sea.neighbours(*boid).count));
        counts.sum::<f64>() / self.schedule.events.len() as f64
    }

    fn velocities(&mut self) -> Vec<Vec2> {
        let mut boids: Vec<_> = self.boids().collect();
        boids.sort_by_key(|boid| boid.id);
        boids.iter().map(|boid| boid.fish.velocity).collect()
    }
}

struct Sea {
    tank: Tank,
    field: Field2D<Boid>,
}

impl Sea {
    fn neighbours(&self, boid: Boid) -> Neighbours {
        let mut neighbours = Neighbours::of(boid.fish);
        for other in self.field.get_neighbors_within_relax_distance(boid.get_location(), SIGHT) {
            if other != boid {
                neighbours.consider(other.fish);
            }
        }
        neighbours
    }
}

impl State for Sea {
    fn init(&mut self, _: &mut Schedule) {}

    fn reset(&mut self) {}

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

#[derive(Clone, Copy)]
struct Boid {
    id: u32,
    fish: Fish,
}

impl Agent for Boid {
    fn step(&mut self, state: &mut dyn State) {
        let Some(sea) = state.as_any().downcast_ref::<Sea>() else { return };
        self.fish = sea.neighbours(*self).swim(sea.tank);
        sea.field.set_object_location(*self, self.get_location());
    }
}

impl Location2D<Real2D> for Boid {
    fn get_location(self) -> Real2D {
        Real2D { x: self.fish.position.x, y: self.fish.position.y }
    }

    fn set_location(&mut self, location: Real2D) {
        self.fish.position = Vec2::new(location.x, location.y);
    }
}

impl PartialEq for Boid {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Boid {}

impl Hash for Boid {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl fmt::Display for Boid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "fish {}", self.id)
    }
}
