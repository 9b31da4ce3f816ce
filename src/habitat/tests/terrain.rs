//! Tests of fish among sand and stone.

use bevy::prelude::*;

use crate::flock::Region;
use crate::testing::Tank;

fn fish_in_terrain(tank: &Tank) -> usize {
    let region = tank.world.resource::<Region>();
    tank.fish()
        .iter()
        .filter(|fish| !tank.grid().get(region.cell_at(fish.position)).unwrap().is_empty())
        .count()
}

#[test]
fn a_fish_turns_before_it_reaches_sand_or_stone() {
    for material in ["sand", "stone"] {
        let mut tank = Tank::new(&format!(
            "fish = [{{ position = [5, 4], velocity = [0, -0.4] }}]\npaint = [{{ material = '{material}', rect = [0, 0, 100, 20] }}]"
        ));
        let lowest = (0..150).map(|_| tank.run(1).fish()[0].position.y).fold(f32::MAX, f32::min);
        assert!((2.1..2.9).contains(&lowest), "came down to {lowest}");
        assert!(tank.fish()[0].velocity.length() > 0.3, "it should swim on");
    }
}

#[test]
fn far_terrain_and_the_worlds_edge_change_nothing() {
    let school = "fish = [{ position = [9.9, 9], velocity = [0.3, 0] }, { position = [9.7, 9.1], velocity = [0.2, 0.1] }]";
    let mut with_terrain = Tank::new(&format!("{school}\npaint = [{{ rect = [40, 30, 20, 5] }}]"));
    assert_eq!(with_terrain.run(60).fish(), Tank::new(school).run(60).fish());
}

#[test]
fn no_fish_crosses_a_wall_one_cell_thick_at_any_speed() {
    let diagonal: Vec<String> =
        (0..40).map(|y| (0..40).map(|x| if x == y { '#' } else { '.' }).collect()).collect();
    for speed in [0.4, 5.0, 90.0] {
        let keys = format!(
            "flock = {{ count = 80, max_speed = {speed}, boundary = 'reflect', avoidance.weight = 0 }}"
        );
        let mut tank = Tank::from_map(&keys, &diagonal);
        let sides = |tank: &Tank| {
            tank.fish().iter().map(|fish| fish.position.element_sum() > 4.0).collect::<Vec<_>>()
        };
        let before = sides(&tank);
        for _ in 0..200 {
            assert_eq!(sides(tank.run(1)), before, "at speed {speed}");
        }
    }
}

#[test]
fn fish_start_in_free_cells_however_few_there_are() {
    let tank = Tank::new(
        "flock.count = 50\npaint = [{ rect = [0, 0, 100, 100] }, { material = 'empty', rect = [70, 30, 2, 1] }]",
    );
    assert_eq!((tank.fish().len(), fish_in_terrain(&tank)), (50, 0));
}

#[test]
fn falling_sand_pushes_fish_aside() {
    let mut tank = Tank::new("flock.count = 300\nspout = [{ extent = 8, ticks = 60 }]");
    for _ in 0..200 {
        assert_eq!(fish_in_terrain(tank.run(1)), 0);
    }
}

#[test]
fn stone_drawn_over_a_fish_does_not_push_it_through_the_wall_beside_it() {
    let mut tank =
        Tank::new("paint = [{ rect = [20, 0, 1, 100] }]\nfish = [{ position = [1.98, 5.05] }]");
    tank.edit(crate::edit::Edit::Stroke {
        brush: tank.brush("stone", 4),
        path: vec![IVec2::new(17, 50)],
    });
    assert!(tank.fish()[0].position.x < 2.0 && fish_in_terrain(&tank) == 0);
}

#[test]
fn no_predator_eats_through_a_wall() {
    let fish = "fish = [{ position = [1.98, 5], species = 'shark' }, { position = [2.12, 5] }]";
    assert_eq!(
        Tank::new(&format!("flock.max_speed = 0\npaint = [{{ rect = [20, 0, 1, 100] }}]\n{fish}"))
            .run(10)
            .fish()
            .len(),
        2
    );
}
