//! Searches the table of reactions for cycles that make or destroy water, salt or rock.

use std::collections::{BTreeMap, BTreeSet};

use crate::Scene;
use crate::sand::{MaterialId, Materials, Reaction};
use crate::testing::Tank;

/// Groups of materials that count as the same substance, so that a cycle may turn one of a group
/// into another.
const KINDS: [&[&str]; 3] = [&["water"], &["salt"], &["stone", "gravel", "sand", "soil"]];
const LIVING: [&str; 6] = ["seed", "plant", "flower", "kelp", "duckweed", "termite"];
const LONGEST_CYCLE: usize = 7;

/// The net number of cells of each material that are gained. Materials with no net change are left
/// out.
type Change<'a> = BTreeMap<&'a str, i32>;

fn sum<'a>(changes: impl IntoIterator<Item = (&'a str, i32)>) -> Change<'a> {
    let mut total = Change::new();
    changes.into_iter().for_each(|(name, count)| *total.entry(name).or_default() += count);
    total.retain(|&name, count| *count != 0 && name != "empty");
    total
}

/// What each reaction can change, with each of its partners. Devices and living things are left out.
fn steps(all: &Materials) -> BTreeSet<Change<'_>> {
    let name = |id: MaterialId| all[id].name.as_str();
    let turn = |from, to: Option<_>| to.map(|to| [(name(from), -1), (name(to), 1)]);
    let mut steps = BTreeSet::new();
    for (id, owner) in all.iter() {
        if owner.group == "Devices" || LIVING.contains(&name(id)) {
            continue;
        }
        for (nth, reaction) in owner.reactions.iter().enumerate() {
            let own = turn(id, reaction.becomes).into_iter().flatten();
            let own = own.chain(reaction.releases.map(|it| (name(it), 1)));
            let Some(touching) = reaction.touching else {
                steps.insert(sum(own));
                continue;
            };
            for (partner, _) in all.iter().filter(|(it, _)| touching.contains(*it)) {
                if !owner.reactions[..nth].iter().any(|earlier| always_happens(earlier, partner)) {
                    let other = turn(partner, reaction.other_becomes).into_iter().flatten();
                    steps.insert(sum(own.clone().chain(other)));
                }
            }
        }
    }
    steps
}

fn always_happens(reaction: &Reaction, partner: MaterialId) -> bool {
    let is_unconditional = reaction.above.or(reaction.below).is_none()
        && reaction.side.is_none()
        && reaction.releases.is_none();
    is_unconditional
        && reaction.chance == 1.0
        && reaction.touching.is_some_and(|it| it.contains(partner))
}

/// The net result of each cycle of reactions that changes nothing but the amount of water, salt or
/// rock.
fn unbalanced_cycles(all: &Materials) -> BTreeSet<Change<'_>> {
    let is_basic = |name: &str| KINDS.iter().any(|kind| kind.contains(&name));
    // Water, salt and rock are there in plenty. Any other material must have been made by an
    // earlier step before a step can use it.
    let is_affordable = |total: &Change| total.iter().all(|(name, &n)| n > 0 || is_basic(name));
    let steps = steps(all);
    let mut seen = BTreeSet::new();
    // One cell of anything may be borrowed, as fire or acid is, if the cycle gives it back.
    let mut latest: Vec<_> = all.iter().map(|(_, it)| (it.name.as_str(), Change::new())).collect();
    let mut unbalanced_cycles = BTreeSet::new();
    for _ in 0..LONGEST_CYCLE {
        let mut next = Vec::new();
        for (borrowed, so_far) in latest {
            for step in &steps {
                let total = sum(so_far.clone().into_iter().chain(step.clone()));
                let at_hand = sum(total.clone().into_iter().chain([(borrowed, 1)]));
                let goes_on = step.iter().any(|(name, &count)| {
                    let made =
                        so_far.get(name).copied().unwrap_or(0) + i32::from(*name == borrowed);
                    count < 0 && made > 0
                });
                let pulls_in = so_far.values().all(|count| count.abs() <= 2);
                if goes_on
                    && pulls_in
                    && is_affordable(&at_hand)
                    && seen.insert((borrowed, total.clone()))
                {
                    next.push((borrowed, total));
                }
            }
        }
        for (_, total) in &next {
            let gain = |kind: &[&str]| kind.iter().filter_map(|name| total.get(name)).sum::<i32>();
            if total.keys().all(|name| is_basic(name)) && KINDS.into_iter().any(|it| gain(it) != 0)
            {
                unbalanced_cycles.insert(total.clone());
            }
        }
        latest = next;
    }
    unbalanced_cycles
}

#[test]
fn no_cycle_of_reactions_makes_or_loses_water_salt_or_rock() {
    assert_eq!(unbalanced_cycles(&Scene::from_toml("").unwrap().materials), BTreeSet::new());
}

#[test]
fn the_search_finds_a_cycle_that_does() {
    for (reaction, imbalance) in [
        ("material = 'brine', above = 105, becomes = 'steam'", ("salt", -1)),
        ("material = 'mud', above = 70, becomes = 'soil'", ("water", -1)),
        ("material = 'cinder', above = 9, becomes = 'stone', releases = 'gravel'", ("gravel", 1)),
    ] {
        let scene = Scene::from_toml(&format!("reaction = [{{ {reaction} }}]")).unwrap();
        assert!(
            unbalanced_cycles(&scene.materials).contains(&Change::from([imbalance])),
            "{reaction}"
        );
    }
}

#[test]
fn salt_that_is_dissolved_and_boiled_down_is_all_there() {
    for hob in [120, 180] {
        let mut tank = Tank::new(&format!(
            "world = {{ width = 60, height = 120 }}
            material = [{{ name = 'hob', temperature = {hob}, keeps_temperature = true, conductivity = 1 }}]
            paint = [
              {{ material = 'hob', rect = [0, 0, 60, 1] }},
              {{ material = 'water', rect = [0, 1, 60, 4] }},
              {{ material = 'salt', rect = [15, 6, 30, 1] }},
            ]"
        ));
        let mut most_brine = 0;
        for _ in 0..500 {
            let brine = tank.run(20).count("brine");
            most_brine = most_brine.max(brine);
            assert_eq!(tank.count("salt") + brine, 30);
            assert_eq!(tank.count("water") + tank.count("steam") + brine, 240);
        }
        assert!(most_brine > 0);
        assert_eq!(tank.count("salt"), 30, "at {hob} °C");
    }
}
