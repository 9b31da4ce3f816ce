//! Tests that melting and boiling take latent heat, and that heat adds up.

use bevy::prelude::*;

use crate::Scene;
use crate::edit::Edit;
use crate::sand::behaviour::latent_portion;
use crate::sand::patch::SIDES;
use crate::sand::{Brush, Cell, Grid, Heat, Ink, Materials, heat};
use crate::testing::{Tank, in_each_placement};
use crate::tick::{Phase, Tick};

fn degrees_at(tank: &Tank, at: [i32; 2]) -> f32 {
    tank.grid().get(at.into()).unwrap().heat.celsius()
}

/// For how many ticks a cell that starts at one temperature stays within a degree of each of some
/// others, on a plate that is at another.
fn ticks_near<const N: usize>(cell: &str, plate: i32, marks: [f32; N], keys: &str) -> [usize; N] {
    let mut tank = Tank::new(&format!(
        "world = {{ width = 1, height = 2 }}\n{keys}
        [[material]]\nname = 'plate'\ntemperature = {plate}\nkeeps_temperature = true\nconductivity = 0.02
        [[paint]]\nmaterial = 'plate'\nrect = [0, 0, 1, 1]
        [[paint]]\nmaterial = '{cell}'\nrect = [0, 1, 1, 1]"
    ));
    let curve: Vec<_> = (0..1500).map(|_| degrees_at(tank.run(1), [0, 1])).collect();
    marks.map(|mark| curve.iter().filter(|&&degrees| (degrees - mark).abs() <= 1.0).count())
}

#[test]
fn a_cooling_curve_and_a_heating_curve_have_plateaus_as_long_as_the_latent_heat_takes() {
    // The plate passes 0.008 of the difference in a tick, and 0.001 of the excess leaks away.
    for (cell, plate, at, latent_heat) in [
        ("water", -80, 0.0, 120.0),
        ("ice", 60, 0.0, 120.0),
        ("water", 250, 100.0, 240.0),
        ("steam", 30, 100.0, 240.0),
        ("molten wax", 21, 55.0, 40.0),
    ] {
        let [before, plateau, after] = ticks_near(cell, plate, [at - 8.0, at, at + 8.0], "");
        let flow: f32 = 0.008 * (plate as f32 - at) - 0.001 * (at - 20.0);
        let ratio = plateau as f32 / (latent_heat / flow.abs());
        assert!((0.75..1.3).contains(&ratio), "{cell}: {plateau} ticks, {ratio} of theory");
        assert!(plateau > 3 * before.max(after), "{cell}: {before}, {plateau}, {after}");
    }
    let without = "reaction = { material = 'water', below = 0, becomes = 'ice', temperature = 0 }";
    assert!(ticks_near("water", -80, [0.0], without)[0] < 50);
}

#[test]
fn water_that_is_half_boiled_stays_at_the_boil_until_it_has_given_that_heat_back() {
    let mut tank = Tank::from_map("", &["w"]);
    let brush = Brush { ink: Ink::Warmth(110.0), tip: default(), extent: 1 };
    tank.edit(Edit::Stroke { brush, path: vec![IVec2::ZERO] });
    assert!((99.0..101.0).contains(&degrees_at(tank.run(2), [0, 0])));
    assert!((99.0..101.0).contains(&degrees_at(tank.reopened().run(600), [0, 0])));
    assert!(tank.run(8000).is_asleep() && tank.count("water") == 1);
}

#[test]
fn latent_heat_is_refused_where_it_has_no_one_temperature_or_no_product() {
    for keys in [
        "becomes = 'ash'",
        "above = 1, below = 9, becomes = 'ash'",
        "above = 1, releases = 'ash'",
        "above = 1, becomes = 'ash', temperature = 5",
    ] {
        let toml = format!("reaction = {{ material = 'oil', latent_heat = 9, {keys} }}");
        let error = Scene::from_toml(&toml).unwrap_err().to_string();
        assert!(error.contains("can have `latent_heat`"), "{error}");
    }
}

/// The heat that has crossed the border of the cells, by the rules as `docs/models.md` gives them.
#[derive(Resource, Default)]
struct Account {
    from_sources: f64,
    leaked: f64,
}

fn excess(cell: Cell) -> f64 {
    f64::from(cell.heat.celsius() - Heat::ROOM.celsius())
}

fn keep_account(grid: Res<Grid>, materials: Res<Materials>, mut account: ResMut<Account>) {
    for (at, cell) in grid.occupied() {
        let own = &materials[cell.material];
        if own.keeps_temperature {
            continue;
        }
        if cell.heat != Heat::ROOM {
            let least = f64::from(own.heat_capacity) / 80.0;
            account.leaked += excess(cell) / 1000.0 + least.copysign(excess(cell));
        }
        for beside in SIDES.map(|side| grid.get_or_wall(at + side)) {
            let other = &materials[beside.material];
            let warm_cells = [cell, beside].iter().filter(|it| it.heat != Heat::ROOM).count();
            let share =
                warm_cells as f64 * 0.2 * f64::from(own.conductivity.min(other.conductivity));
            let gain = share * (excess(beside) - excess(cell));
            if beside.is_empty() {
                account.leaked -= gain;
            } else if other.keeps_temperature {
                account.from_sources += gain;
            }
        }
    }
}

/// The heat in all cells but the sources, counted from water at room temperature.
fn heat_held(tank: &Tank) -> f64 {
    let materials = tank.world.resource::<Materials>();
    let held = |cell: Cell| {
        let material = &materials[cell.material];
        let stored = i32::from(cell.latent_portions()) * latent_portion(material);
        let degrees = excess(cell) + f64::from(stored) / f64::from(Heat::PER_DEGREE);
        // Ice at 0 °C has 120 less than water at 0 °C, and steam at 100 °C has 240 more than water.
        let base = match material.name.as_str() {
            "ice" => (4.0 - 8.0) * -20.0 - 120.0,
            "steam" => (4.0 - 2.0) * 80.0 + 240.0,
            _ => 0.0,
        };
        if material.keeps_temperature {
            0.0
        } else {
            base + degrees * f64::from(material.heat_capacity)
        }
    };
    tank.grid().occupied().map(|(_, cell)| held(cell)).sum()
}

#[test]
fn heat_adds_up_through_melting_boiling_and_flow() {
    const PLATE: &str = "material = { name = 'plate', temperature = 400, keeps_temperature = true, conductivity = 0.5 }";
    in_each_placement(4, |placement| {
        let mut sketch = placement.sketch([32, 28]);
        sketch.paint("water", [0, 0, 32, 12]).paint("ice", [18, 8, 12, 12]);
        sketch.paint("plate", [2, 0, 6, 1]).pump([10, 2, 6, 6], [0.3, 0.0]);
        let mut tank = sketch.tank(PLATE);
        tank.world.init_resource::<Account>();
        let accounting = keep_account.before(heat::conduct).in_set(Phase::Sand);
        tank.world.resource_mut::<Schedules>().add_systems(Tick, accounting);
        let at_start = heat_held(&tank);
        let mut most_steam = 0;
        for _ in 0..20 {
            most_steam = most_steam.max(tank.run(500).count("steam"));
            let Account { from_sources, leaked } = *tank.world.resource();
            let error = heat_held(&tank) - (at_start + from_sources - leaked);
            // The error is measured against the heat held, which is far less than has passed through.
            assert!(
                error.abs() < 0.01 * (heat_held(&tank) - at_start),
                "{error} of {} (given {from_sources})",
                heat_held(&tank) - at_start
            );
        }
        assert!(most_steam > 10 && tank.count("ice") == 0, "{most_steam}");
    });
}

#[test]
fn a_flow_neither_makes_nor_loses_heat() {
    const HOT: &str = "material = { name = 'hot', phase = 'liquid', flow = 4, density = 1000, conductivity = 0, heat_capacity = 1000 }";
    in_each_placement(5, |placement| {
        let mut sketch = placement.sketch([70, 60]);
        sketch.paint("hot", [0, 0, 30, 50]);
        let mut tank = sketch.tank(HOT);
        let [x, y, ..] = sketch.rect([12, 20, 1, 1]);
        let brush = Brush { ink: Ink::Warmth(1000.0), tip: default(), extent: 9 };
        tank.edit(Edit::Stroke { brush, path: vec![IVec2::new(x, y)] });
        let warm_cells = |tank: &Tank| {
            tank.grid().occupied().filter(|(_, it)| it.heat.celsius() > 500.0).count()
        };
        let before = warm_cells(&tank);
        assert!(before > 100);
        assert_eq!(warm_cells(tank.run(400)), before);
    });
}

#[test]
fn steam_condenses_where_a_scene_has_water_boil() {
    for (keys, latent_heat) in [("", 0.0), (", latent_heat = 100", 100.0)] {
        let boiling =
            format!("reaction = {{ material = 'water', above = 70, becomes = 'steam'{keys} }}");
        let materials = crate::Scene::from_toml(&boiling).unwrap().materials;
        let condensing = materials[materials.named("steam").unwrap()].reactions[0];
        assert_eq!(
            (condensing.below.unwrap().celsius(), condensing.latent_heat),
            (70.0, latent_heat)
        );
    }
}

#[test]
fn a_latent_heat_that_its_material_cannot_store_is_refused_in_an_override() {
    let melting = |name: &str| {
        let reaction = format!(
            "reaction={{ material = '{name}', above = 900, becomes = 'lava', latent_heat = 50 }}"
        );
        crate::Scene::open("classic-sand", &[&reaction]).map(|_| ()).map_err(|it| it.to_string())
    };
    assert_eq!(melting("sand"), Ok(()));
    assert!(melting("rubble").unwrap_err().contains("has no effect"));
}
