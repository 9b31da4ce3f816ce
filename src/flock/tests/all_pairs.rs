//! Tests the neighbour forces against their plain definitions, summed over all pairs in `f64`.

use bevy::math::DVec2;
use bevy::prelude::*;
use rand::RngExt;

use crate::flock::{
    FishId, FishState, FlockRules, Force, Layout, Region, Traits, components_by_id,
};
use crate::testing::{Tank, rng};

/// The force on one fish by the plain definitions. It is `None` where rounding could decide the
/// result: if a neighbour lies on a radius, or a sum all but cancels.
fn force_on(
    me: &FishState,
    flock: &[FishState],
    rules: &FlockRules,
    region: DVec2,
    sociability: f32,
) -> Option<DVec2> {
    let mut sums = [DVec2::ZERO; 3];
    let mut sizes = [0.0; 3];
    let in_use = [rules.separation, rules.alignment, rules.cohesion];
    let offset_of = |other: &FishState| {
        let offset = other.position.as_dvec2() - me.position.as_dvec2();
        if rules.neighbours_wrap { offset - (offset / region).round() * region } else { offset }
    };
    let mut others: Vec<_> = flock.iter().filter(|other| other.id != me.id).collect();
    if rules.nearest > 0 {
        // A stable sort leaves ties in the order of ids.
        others.sort_by(|a, b| offset_of(a).length().total_cmp(&offset_of(b).length()));
        let nearest = rules.nearest as usize;
        if let Some([last, next]) = others.get(nearest - 1..=nearest)
            && (1e-12..1e-5).contains(&(offset_of(next).length() - offset_of(last).length()))
        {
            return None;
        }
        others.truncate(nearest);
    }
    for other in others {
        let offset = offset_of(other);
        let r = offset.length();
        let half_view = f64::from(rules.field_of_view).to_radians() / 2.0;
        let bearing = me.velocity.as_dvec2().angle_to(offset).abs();
        if rules.field_of_view < 360.0 && (bearing - half_view).abs() < 1e-4 {
            return None;
        }
        if bearing > half_view {
            continue;
        }
        let terms = [-offset / (r * r), other.velocity.as_dvec2() - me.velocity.as_dvec2(), offset];
        for (rule, radius) in in_use.map(|rule| f64::from(rule.radius)).into_iter().enumerate() {
            let half_way_round =
                rules.neighbours_wrap && (offset.abs() - region / 2.0).max_element() > -1e-5;
            if (r - radius).abs() < 1e-5 || (r < radius && half_way_round) {
                return None;
            }
            if r < radius {
                sums[rule] += terms[rule];
                sizes[rule] += terms[rule].length();
            }
        }
    }
    let is_stable = (0..3).all(|rule| sums[rule].length() >= sizes[rule] * 0.005);
    let weight = |rule: usize| in_use[rule].weight * if rule == 0 { 1.0 } else { sociability };
    is_stable
        .then(|| (0..3).map(|rule| sums[rule].normalize_or_zero() * f64::from(weight(rule))).sum())
}

/// Checks every `stride`th fish over one tick, and returns how many could be checked.
fn check(tank: &mut Tank, stride: usize) -> usize {
    let before = tank.fish();
    let rules = *tank.world.resource::<FlockRules>();
    let region = tank.world.resource::<Region>().size.as_dvec2();
    let traits = components_by_id::<Traits>(&tank.world);
    tank.tick();
    let mut checked = 0;
    for (id, force) in tank.world.query::<(&FishId, &Force)>().iter(&tank.world).step_by(stride) {
        let nth = id.0 as usize;
        let sociability = traits.get(nth).map_or(1.0, |(_, traits)| traits.sociability);
        if let Some(expected) = force_on(&before[nth], &before, &rules, region, sociability) {
            assert!(
                expected.distance(force.0.as_dvec2()) < 5e-3,
                "{id:?}: {force:?} is not {expected} under {rules:?}"
            );
            checked += 1;
        }
    }
    checked
}

#[test]
fn forces_equal_all_pairs_for_any_radii_view_region_crowding_and_number_heeded() {
    let mut checked = 0;
    let mut total = 0;
    for seed in 0..240 {
        let mut rng = rng(seed);
        let [width, height] = [0; 2].map(|_| [3, 11, 14, 40, 100, 300][rng.random_range(0..6)]);
        let [separation, alignment, cohesion] =
            [0; 3].map(|_| [0.0, 0.01, 0.2, 0.5, 1.3, 50.0][rng.random_range(0..6)]);
        let count = rng.random_range(1..300);
        let wraps = rng.random_bool(0.5);
        let view = [360, 360, 270, 90][seed as usize % 4];
        let nearest = [0, 0, 0, 1, 7][seed as usize % 5];
        let mut tank = Tank::new(&format!(
            "seed = {seed}
             world = {{ width = {width}, height = {height} }}
             [flock]
             count = {count}
             neighbours_wrap = {wraps}
             field_of_view = {view}
             nearest = {nearest}
             separation.radius = {separation}
             alignment.radius = {alignment}
             cohesion.radius = {cohesion}"
        ));
        checked += check(tank.run(rng.random_range(0..4)), 1);
        total += count;
    }
    assert!(checked * 10 > total * 8, "only {checked} of {total} fish could be checked");
}

#[test]
fn forces_equal_all_pairs_in_a_flock_of_many_batches_and_bands() {
    let mut tank = Tank::new(
        "world = { width = 1500, height = 1300 }\nflock = { count = 30000, neighbours_wrap = true }",
    );
    assert!(check(tank.run(30), 29) > 800);
}

#[test]
fn forces_equal_all_pairs_in_tall_strips_however_few_and_wherever_the_last_one_ends() {
    // A row of buckets is 5 cells high, and a strip 20.
    for (width, height) in [(4000, 16), (4000, 27), (3000, 46), (1500, 61), (30, 4000), (400, 411)]
    {
        for (wraps, nearest) in [(false, 0), (true, 0), (true, 3)] {
            let mut tank = Tank::new(&format!(
                "world = {{ width = {width}, height = {height} }}
                 flock = {{ count = 4200, neighbours_wrap = {wraps}, nearest = {nearest} }}"
            ));
            let world = &tank.world;
            let layout = Layout::new(world.resource(), world.resource(), world.resource(), 4200);
            assert!(layout.strips < layout.rows, "{width} × {height}");
            assert!(check(tank.run(2), 42) > 70, "{width} × {height}");
        }
    }
}

#[test]
fn forces_equal_all_pairs_when_each_fish_has_weights_of_its_own() {
    for (count, side, stride) in [(300, 100, 1), (20_000, 1100, 23)] {
        let mut tank = Tank::new(&format!(
            "world = {{ width = {side}, height = {side} }}\nflock.count = {count}\nlife.heredity = true"
        ));
        let mut rng = rng(count);
        for mut traits in tank.world.query::<&mut Traits>().iter_mut(&mut tank.world) {
            traits.sociability = rng.random_range(-2.0..2.0);
        }
        assert!(check(tank.run(20), stride) * stride * 10 > count as usize * 8);
    }
}

#[test]
fn of_fish_that_are_equally_near_those_with_the_lowest_ids_are_heeded() {
    // The fish form a lattice that is crowded enough to be searched by a k-d tree. Its ids are
    // shuffled, and its distances are exact so that there are ties.
    let fish = (0..400).map(|id| {
        let place = id * 37 % 400;
        let [x, y] = [place % 20, place / 20].map(|along| 4.75 + f64::from(along) / 32.0);
        format!("{{ position = [{x}, {y}], velocity = [{}, 0.1] }},", f64::from(id) / 2000.0)
    });
    let fish: String = fish.collect();
    for nearest in [1, 3, 6] {
        assert!(
            check(&mut Tank::new(&format!("flock.nearest = {nearest}\nfish = [{fish}]")), 1) > 300
        );
    }
}

#[test]
fn heeding_more_fish_than_there_are_in_sight_changes_no_bit() {
    for model in ["boids", "vicsek", "couzin"] {
        let run = |nearest| {
            let flock = format!(
                "count = 900, neighbours_wrap = true, model = '{model}', nearest = {nearest}"
            );
            Tank::new(&format!("world.width = 30\nflock = {{ {flock} }}")).run(10).checksum()
        };
        assert_eq!(run(1000), run(0), "{model}");
    }
}
