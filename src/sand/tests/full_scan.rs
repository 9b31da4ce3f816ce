//! Tests that sleep, fast paths and threads give the same cells as a plain scan of every cell.

use std::num::NonZeroUsize;
use std::ops::Range;

use bevy::prelude::*;
use rand::RngExt;

use crate::algorithms::{SimdLevel, Workers};
use crate::edit::Edit;
use crate::sand::scan::ROWS_WORTH_THREADS;
use crate::sand::{Cell, Grid, MaterialId, Materials, SandRules, Scan, strips};
use crate::testing::{Tank, rng};
use crate::tick::{Clock, Purpose};

/// The classic rules, written as plainly as they can be.
struct Reference {
    size: IVec2,
    cells: Vec<Cell>,
}

impl Reference {
    fn of(tank: &Tank) -> Self {
        let size = tank.grid().size();
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
        Self { size, cells: places.map(|at| tank.grid().get(at).unwrap()).collect() }
    }

    fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    fn is_free(&self, at: IVec2) -> bool {
        at.x >= 0 && at.x < self.size.x && at.y >= 0 && self.cells[self.index(at)].is_empty()
    }

    fn tick(&mut self, sand: MaterialId, rules: SandRules, clock: Clock) {
        let dice = clock.dice();
        let mut moved = vec![false; self.cells.len()];
        let pass = |pass| strips::strips(self.size.x, pass, dice).map(move |strip| (pass, strip));
        for (pass, strip) in pass(0).chain(pass(1)).collect::<Vec<_>>() {
            let up_to_date = if pass == 0 { strip.clone() } else { 0..self.size.x };
            for y in 0..self.size.y {
                let mut xs: Vec<_> = strip.clone().collect();
                let leftwards = match rules.scan {
                    Scan::LeftToRight => false,
                    Scan::Alternating => (clock.tick + y as u64) % 2 == 1,
                    Scan::Random => dice.roll(Purpose::ROW_DIRECTION, y as u64) % 2 == 1,
                };
                if leftwards {
                    xs.reverse();
                }
                for x in xs {
                    let at = IVec2::new(x, y);
                    let from = self.index(at);
                    if self.cells[from].material == sand && !moved[from] {
                        let to = self.move_grain(at, &up_to_date, rules.gravity, clock);
                        moved[to] = true;
                    }
                }
            }
        }
    }

    fn move_grain(
        &mut self,
        start: IVec2,
        up_to_date: &Range<i32>,
        gravity: f32,
        clock: Clock,
    ) -> usize {
        let from = self.index(start);
        let speed =
            (f32::from(self.cells[from].speed) + (gravity * 256.0).round()).min(16.0 * 256.0);
        let mut at = start;
        let steps = if gravity > 0.0 { (speed / 256.0).ceil() as u32 } else { 1 };
        for _ in 0..steps {
            let [below, left, right] = [0, -1, 1].map(|dx| at + IVec2::new(dx, -1));
            let coin = clock.dice().roll_at(Purpose::SLIDE, at).is_multiple_of(2);
            let choices = if coin { [below, left, right] } else { [below, right, left] };
            let Some(next) = choices.into_iter().find(|&next| self.is_free(next)) else { break };
            if at != start && !up_to_date.contains(&next.x) {
                break;
            }
            at = next;
        }
        self.cells[from].speed = if at == start { 0 } else { speed as i16 };
        let to = self.index(at);
        self.cells.swap(from, to);
        to
    }
}

/// Runs a scene of sand and stone on each thread count beside the reference, digging now and then.
fn assert_equals_full_scan(seed: u64, width: i32, scan: &str, gravity: f32) {
    let mut rng = rng(seed);
    let height = rng.random_range(1..150);
    let scene = format!(
"seed = {seed}
             world = {{ width = {width}, height = {height} }}
             sand = {{ scan = '{scan}', gravity = {gravity} }}
             paint = [{{ material = 'sand', rect = [0, 0, 999, 999], density = 0.3 }}, {{ rect = [0, 0, 999, 999], density = 0.02 }}]"
);
    let thread_counts = [1, 3];
    let mut tanks = thread_counts.map(|threads| {
        let mut tank = Tank::new(&scene);
        tank.world.insert_resource(Workers::new(NonZeroUsize::new(threads).unwrap()));
        tank
    });
    let sand = tanks[0].material("sand");
    let rules = *tanks[0].world.resource();
    let mut reference = Reference::of(&tanks[0]);
    for tick in 1..=45 {
        reference.tick(sand, rules, Clock { seed, tick });
        for (threads, tank) in thread_counts.into_iter().zip(&mut tanks) {
            let is_equal = Reference::of(tank.run(1)).cells == reference.cells;
            assert!(is_equal, "tick {tick} differs on {threads} threads in\n{scene}");
        }
        if tick % 15 == 0 {
            // A hole is dug here, which must wake whatever has gone to sleep above it.
            let path = [0; 2]
                .map(|_| IVec2::new(rng.random_range(0..width), rng.random_range(0..=height / 3)));
            for tank in &mut tanks {
                tank.edit(Edit::Stroke { brush: tank.brush("empty", 2), path: path.to_vec() });
            }
            reference = Reference::of(&tanks[0]);
        }
    }
}

#[test]
fn sleeping_sand_equals_a_full_scan_at_any_thread_count() {
    let mut seed = 0;
    for width in [1, 7, 64, 129, 256, 257, 900] {
        for scan in ["alternating", "random", "left-to-right"] {
            for gravity in [0.0, 0.1, 0.5, 3.0, 16.0] {
                seed += 1;
                assert_equals_full_scan(seed, width, scan, gravity);
            }
        }
    }
}

/// A scene with a jumble of every material, in blocks and sprinkles.
fn jumble(seed: u64, width: i32, gravity: f32) -> String {
    let mut rng = rng(seed);
    let tank = Tank::new("");
    let names: Vec<_> =
        tank.world.resource::<Materials>().iter().map(|(_, material)| &material.name).collect();
    let layer = |nth: usize| {
        let name =
            if nth.is_multiple_of(4) { "water" } else { names[rng.random_range(0..names.len())] };
        let rect = [0..width, 0..80, 1..60, 1..30].map(|range| rng.random_range(range));
        format!(
            "{{ material = '{name}', rect = {rect:?}, density = {} }},",
            [1.0, 1.0, 0.3][nth % 3]
        )
    };
    let layers: String = (0..width as usize / 4).map(layer).collect();
    format!(
        "seed = {seed}\nworld = {{ width = {width}, height = 90 }}\nsand.gravity = {gravity}\npaint = [{layers}]"
    )
}

#[test]
fn every_material_gives_the_same_cells_at_every_vector_width_and_thread_count() {
    let scene = jumble(1, 2000, 0.5);
    let checksum = |simd_level: SimdLevel, threads| {
        let mut tank = Tank::new(&scene);
        tank.world.insert_resource(simd_level);
        tank.world.insert_resource(Workers::new(NonZeroUsize::new(threads).unwrap()));
        assert!(tank.run(20).grid().awake_rows() >= ROWS_WORTH_THREADS, "too calm for threads");
        tank.checksum()
    };
    let expected = checksum(SimdLevel::OFF, 1);
    for simd_level in SimdLevel::all() {
        for threads in [1, 3] {
            assert_eq!(
                checksum(simd_level, threads),
                expected,
                "{}, {threads} threads",
                simd_level.name()
            );
        }
    }
}

#[test]
fn giving_every_cell_its_own_turn_in_every_tick_changes_nothing_for_any_material() {
    let cases = [100, 200, 400]
        .into_iter()
        .flat_map(|width| [0.5, 0.06, 0.0, 16.0].map(|gravity| (width, gravity)));
    for (seed, (width, gravity)) in (0..).zip(cases) {
        let scene = jumble(seed, width, gravity);
        let mut sleeping = Tank::new(&scene);
        let mut woken = Tank::new(&scene);
        woken.world.insert_resource(Workers::new(NonZeroUsize::MIN));
        woken.world.insert_resource(SimdLevel::OFF);
        for tick in 1..=300 {
            woken.world.resource_mut::<Grid>().wake_all();
            assert!(
                sleeping.run(1).grid().occupied().eq(woken.run(1).grid().occupied()),
                "seed {seed} differs at tick {tick}"
            );
        }
    }
}

#[test]
fn grains_sink_across_the_sides_of_tiles_as_in_single_turns_in_cool_and_warm_water() {
    for (width, temperature) in [(130, 20), (600, 20), (600, 90)] {
        let scene = format!(
            "world = {{ width = {width}, height = 60 }}
             material = [{{ name = 'plate', phase = 'solid', temperature = {temperature}, keeps_temperature = true }}]
             paint = [
                 {{ material = 'water', rect = [0, 0, 999, 50] }},
                 {{ material = 'plate', rect = [0, 0, 999, 20], density = 0.1 }},
                 {{ material = 'sand', rect = [0, 25, 999, 25], density = 0.5 }},
                 {{ rect = [0, 0, 999, 50], density = 0.03 }},
             ]"
        );
        let [mut together, mut singly] = [(); 2].map(|()| Tank::new(&scene));
        singly.world.insert_resource(SimdLevel::OFF);
        for tick in 1..=120 {
            let is_equal = together.run(1).grid().occupied().eq(singly.run(1).grid().occupied());
            assert!(is_equal, "tick {tick} differs in\n{scene}");
        }
    }
}
