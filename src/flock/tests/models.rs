//! Tests Vicsek's and Couzin's models against their plain definitions, over all pairs in `f64`.

use bevy::math::DVec2;
use rand::RngExt;

use crate::flock::{FishState, FlockRules, Model, Region, SpeciesTable};
use crate::testing::{Tank, rng};

/// The unit vector that a fish wants to swim along, by the plain definitions. It is `None` where
/// rounding could decide the result.
fn wanted(me: &FishState, flock: &[FishState], rules: &FlockRules, region: DVec2) -> Option<DVec2> {
    let heading = |fish: &FishState| fish.velocity.as_dvec2().normalize();
    let [inner, mut middle, outer] =
        [rules.separation, rules.alignment, rules.cohesion].map(|rule| f64::from(rule.radius));
    let is_couzin = rules.model == Model::Couzin;
    if is_couzin && rules.merged_zones {
        middle = outer;
    }
    let half_view = f64::from(rules.field_of_view).to_radians() / 2.0;
    let [mut repelling, mut orienting, mut attracting] = [const { Vec::new() }; 3];
    for other in flock.iter().filter(|other| other.id != me.id) {
        let mut offset = other.position.as_dvec2() - me.position.as_dvec2();
        if rules.neighbours_wrap {
            offset -= (offset / region).round() * region;
        }
        let r = offset.length();
        let bearing = heading(me).angle_to(offset).abs();
        if [inner - r, middle - r, outer - r, bearing - half_view].iter().any(|it| it.abs() < 1e-5)
        {
            return None;
        }
        let is_seen = !is_couzin || bearing < half_view;
        repelling.extend((is_couzin && r < inner).then_some(-offset / r));
        orienting.extend((is_seen && r < middle).then_some(heading(other)));
        let is_in_outer_zone = r < outer && (r >= middle || rules.merged_zones);
        attracting.extend((is_couzin && is_seen && is_in_outer_zone).then_some(offset / r));
    }
    if !orienting.is_empty() {
        orienting.push(heading(me));
    }
    let direction = |terms: &[DVec2]| {
        let sum: DVec2 = terms.iter().sum();
        (sum.length() >= 0.02 * terms.len() as f64).then(|| sum.normalize_or_zero())
    };
    let wanted = if !repelling.is_empty() {
        direction(&repelling)?
    } else if rules.merged_zones {
        direction(&[orienting, attracting].concat())?
    } else {
        let zones = [direction(&orienting)?, direction(&attracting)?];
        direction(&zones.into_iter().filter(|&zone| zone != DVec2::ZERO).collect::<Vec<_>>())?
    };
    Some(wanted.normalize_or(heading(me)))
}

#[test]
fn each_model_turns_and_moves_its_fish_as_all_pairs_say() {
    let mut checked = 0;
    let mut total = 0;
    for seed in 0..120 {
        let mut rng = rng(seed);
        let mut tank = Tank::new(&format!(
            "seed = {seed}
             world = {{ width = {}, height = 70 }}
             species = {{ name = 'leader', share = {}, direction = [0, -3], preference = 0.5 }}
             [flock]
             model = '{}'
             merged_zones = {}
             count = {}
             neighbours_wrap = {}
             field_of_view = {}
             max_turn = {}
             separation = {{ radius = 0.15, weight = 7 }}
             alignment.radius = {}
             cohesion.radius = 1.7",
            rng.random_range(40..200),
            seed % 2,
            ["vicsek", "couzin", "couzin"][seed as usize % 3],
            seed % 3 == 2,
            rng.random_range(1..200),
            rng.random_bool(0.5),
            [360, 270, 120][rng.random_range(0..3)],
            [200, 5000][rng.random_range(0..2)],
            rng.random_range(0.2..1.5),
        ));
        let before = tank.run(rng.random_range(0..4)).fish();
        let rules = *tank.world.resource::<FlockRules>();
        let region = tank.world.resource::<Region>().size.as_dvec2();
        let leader = tank.world.resource::<SpeciesTable>().named("leader").unwrap();
        let most = if rules.model == Model::Couzin { rules.max_turn * rules.dt } else { 180.0 };
        let most = f64::from(most).to_radians();
        for (old, new) in before.iter().zip(tank.run(1).fish()) {
            total += 1;
            let Some(social) = wanted(old, &before, &rules, region) else { continue };
            let pull = if old.species == leader { DVec2::new(0.0, -0.5) } else { DVec2::ZERO };
            let heading = old.velocity.as_dvec2().normalize();
            let turn = heading.angle_to(social + pull);
            if turn.abs() > std::f64::consts::PI - 0.003 {
                continue;
            }
            let velocity = DVec2::from_angle(turn.clamp(-most, most)).rotate(heading) * 0.4;
            assert!(velocity.distance(new.velocity.as_dvec2()) < 1e-3, "seed {seed}: {old:?}");
            let position = (old.position.as_dvec2() + velocity * 0.1).rem_euclid(region);
            assert!(position.distance(new.position.as_dvec2()) < 1e-3, "seed {seed}: {old:?}");
            checked += 1;
        }
    }
    assert!(checked * 10 > total * 9, "only {checked} of {total} fish could be checked");
}

#[test]
fn a_fish_at_rest_gets_a_heading_and_swims_at_top_speed() {
    for model in ["vicsek", "couzin"] {
        let toml = format!("flock.model = '{model}'\nfish = [{{}}, {{ position = [1, 1] }}]");
        let fish = Tank::new(&toml).run(1).fish();
        assert!(fish.iter().all(|fish| (fish.velocity.length() - 0.4).abs() < 1e-5), "{fish:?}");
        assert_ne!(fish[0].velocity, fish[1].velocity);
    }
}

/// The expected values are the mean polarisations of a plain NumPy version of the model, for 100
/// fish in a square of side 5.
#[test]
fn vicseks_order_falls_with_noise_as_in_a_reference() {
    for (eta, expected) in [(1.0, 0.95), (2.0, 0.82), (3.0, 0.61), (4.0, 0.34), (5.0, 0.13)] {
        let noise = format!("flock.noise={}", eta * 90.0 / std::f64::consts::PI);
        let mut tank =
            Tank::built_in("vicsek", &[&noise, "flock.count=100", "world.cells_per_unit=20"]);
        tank.run(500);
        let mean = (0..300).map(|_| tank.run(10).measures().polarisation).sum::<f64>() / 300.0;
        assert!((mean - expected).abs() < 0.04, "η = {eta}: {mean}");
    }
}
