//! Machines that are built from parts alone: logic, a thermostat, a feeder, motors and generators.

use super::*;
use crate::bodies::{self, Bodies};
use crate::edit::Clip;

/// A ready circuit as it is pasted into an empty world, after some quarter turns.
fn pasted(name: &str, turns: usize) -> Tank {
    let (_, toml) = Clip::READY.into_iter().find(|(own, _)| *own == name).unwrap();
    let clip = (0..turns).fold(Clip::of_scene_file(toml).unwrap(), |clip, _| clip.rotated());
    let mut tank = bench([200, 200], "", "");
    let clip = if turns.is_multiple_of(2) { clip } else { clip.mirrored() };
    tank.edit(Edit::Paste { clip: clip.into(), corner: IVec2::new(37, 51) });
    tank
}

#[test]
fn the_ready_torch_is_lit_and_the_divider_gives_a_third() {
    assert!(pasted("torch", 1).is_lit("lamp"));
    assert_within(0.01, 100.0 * pasted("divider", 2).amperes("output"), 3.0);
}

#[test]
fn a_nand_gate_has_its_truth_table_however_it_is_turned() {
    for turns in 0..4 {
        let mut tank = pasted("nand", turns);
        for [a, b] in [[false, false], [true, false], [true, true], [false, true]] {
            assert_eq!(tank.switch("a", a).switch("b", b).run(2).is_lit("lamp"), !(a && b));
        }
    }
}

#[test]
fn a_latch_remembers_which_switch_was_worked_last() {
    let mut tank = pasted("latch", 0);
    assert!(!tank.run(5).is_lit("lamp"));
    assert!(tank.switch("set", true).run(2).switch("set", false).run(50).is_lit("lamp"));
    assert!(!tank.switch("reset", false).run(2).switch("reset", true).run(50).is_lit("lamp"));
}

#[test]
fn a_clock_blinks_with_the_ticks_of_its_delay() {
    let mut tank = pasted("clock", 3);
    let lit: Vec<_> = (0..200).map(|_| tank.run(1).is_lit("lamp")).collect();
    let spells: Vec<_> = lit.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    assert_eq!(spells[1..6], [30; 5]);
}

#[test]
fn the_adder_gives_every_sum_of_four_bits_as_it_counts() {
    let ticks = ["part.a0.ticks=8", "part.a1.ticks=16", "part.a2.ticks=32", "part.a3.ticks=64"];
    let mut tank = Tank::built_in("adder", &ticks);
    for b in 0..16 {
        (0..4).for_each(|bit| _ = tank.switch(&format!("b{bit}"), b >> bit & 1 == 1));
        for a in 0..16 {
            tank.run(6);
            let sum: i32 =
                (0..5).map(|bit| i32::from(tank.is_lit(&format!("sum{bit}"))) << bit).sum();
            assert_eq!(sum, a + b, "{a} + {b}");
            tank.run(2);
        }
    }
}

#[test]
fn a_thermostat_holds_a_block_near_its_threshold() {
    for degrees in [60.0, 120.0] {
        let parts = format!(
            "{{ kind = 'heat sensor', from = [50, 90], to = [50, 60], at = [50, 40], reach = 3, above = {degrees}, closed = true }}"
        );
        let mut tank = on_rails(
            &parts,
            "{ material = 'wire', rect = [50, 10, 1, 50] }, { material = 'heating coil', rect = [48, 36, 5, 9] }",
            "",
        );
        tank.run(1000);
        for _ in 0..20 {
            let celsius = tank.run(50).grid().get(IVec2::new(50, 40)).unwrap().heat.celsius();
            assert!((celsius - degrees).abs() < 0.1 * degrees, "{celsius}");
        }
    }
}

#[test]
fn a_feeder_opens_when_a_fish_comes() {
    let parts = "{ kind = 'fish sensor', from = [20, 90], to = [20, 70], at = [70, 30] },
        { kind = 'socket', from = [20, 70], to = [20, 10], at = [70, 70] }";
    let pond = "{ material = 'glass', line = [[50, 60], [50, 14], [90, 14], [90, 60]] }, { material = 'water', rect = [51, 15, 39, 30] }";
    let mut tank = on_rails(
        parts,
        pond,
        "spout = { material = 'food', at = [70, 75], extent = 1 }\nflock.habitat = 'water'",
    );
    assert!(!tank.makes("food", 60));
    tank.edit(Edit::AddFish { centre: Vec2::new(7.0, 3.0), radius: 0.2, count: 1, species: None });
    assert!(tank.makes("food", 5));
}

#[test]
fn a_pump_with_a_socket_runs_only_while_that_has_power() {
    let parts = "{ name = 'switch', kind = 'switch', from = [20, 90], to = [20, 70] },
        { kind = 'socket', from = [20, 70], to = [20, 10], at = [60, 40] }";
    let keys = "fluid.enabled = true\nsand.gravity = 0.06\npump = { rect = [60, 40, 10, 10], velocity = [0, 1] }
        probe = { name = 'wind', rect = [60, 40, 10, 10], measure = 'velocity' }";
    let mut tank = on_rails(parts, "", keys);
    assert_eq!(tank.run(10).probes()["wind"], 0.0);
    assert!(tank.switch("switch", true).run(10).probes()["wind"] > 0.5);
}

/// Two discs on pins, each with a motor, and any further parts.
fn two_wheels(radius: i32, parts: &str) -> Tank {
    let disc = |name, x: i32| {
        let (corner, side) = ([x - radius, 50 - radius], 2 * radius + 1);
        format!(
            "{{ name = '{name}', material = 'wood', ellipse = [{}, {}, {side}, {side}], loose = true, pin = [{x}, 50] }},",
            corner[0], corner[1]
        )
    };
    let keys = format!(
        "bodies.enabled = true\nsand.gravity = 0.06\npaint = [{} {}]
        part = [{{ name = 'left', kind = 'motor', from = [50, 5], to = [50, 15] }}, {parts}]",
        disc("left", 50),
        disc("right", 150)
    );
    bench([200, 100], "", &keys)
}

fn spin(tank: &Tank, name: &str) -> f64 {
    tank.world.resource::<Bodies>().named(name).unwrap().spin.into()
}

#[test]
fn a_motor_runs_up_to_the_speed_of_its_volts_and_reverses_with_the_battery() {
    for (poles, expected) in
        [("from = [50, 15], to = [50, 5]", 1.5), ("from = [50, 5], to = [50, 15]", -1.5)]
    {
        for radius in [4, 25] {
            let mut tank = two_wheels(radius, &format!("{{ kind = 'battery', {poles} }}"));
            assert_within(0.03, spin(tank.run(300), "left"), expected);
        }
    }
}

#[test]
fn a_generator_turns_the_energy_of_its_wheel_into_the_heat_of_its_load() {
    let mut tank =
        two_wheels(25, "{ name = 'lamp', kind = 'lamp', from = [50, 15], to = [50, 5], ohms = 2 }");
    bodies::push(&mut tank.run(1).world, "left", Vec2::ZERO, 2.0);
    let rotor = 1000.0 * 6_f64.to_degrees().powi(2) / 2.0;
    let inertia = 700.0 * std::f64::consts::FRAC_PI_2 * 25.5_f64.powi(4) + rotor;
    let watts: f64 = (0..300).map(|_| tank.run(1).amperes("lamp").powi(2) * 4.0).sum();
    let share = 1000.0 * watts / (inertia * 2_f64.to_radians().powi(2) / 2.0);
    assert!((0.95..1.05).contains(&share), "{share}");
}

#[test]
fn a_heavy_rotor_that_is_put_on_a_turning_wheel_brings_no_energy_with_it() {
    let mut tank =
        two_wheels(4, "{ name = 'lamp', kind = 'lamp', from = [50, 15], to = [50, 5], ohms = 2 }");
    bodies::push(&mut tank.set("left", PartKey::Volts, 0.0).run(1).world, "left", Vec2::ZERO, 3.0);
    let energy =
        700.0 * std::f64::consts::FRAC_PI_2 * 5_f64.powi(4) * 3_f64.to_radians().powi(2) / 2.0;
    tank.run(1).set("left", PartKey::Volts, 60.0);
    let watts: f64 = (0..300).map(|_| tank.run(1).field().power()).sum();
    assert!(watts > 0.0 && 1000.0 * watts < energy, "{watts}");
}

#[test]
fn a_generator_that_drives_a_motor_that_drives_the_generator_runs_down() {
    let second = |at: &str, volts: f32| {
        format!("{{ kind = 'motor', from = [50, 5], to = [50, 15], at = {at}, volts = {volts} }}")
    };
    for parts in [
        second("[50, 50]", 6.0),
        second("[50, 50]", 12.0),
        second("[50, 50]", 3.0),
        second("[150, 50]", 6.0),
    ] {
        for radius in [4, 20] {
            let mut tank = two_wheels(radius, &parts);
            bodies::push(&mut tank.run(1).world, "left", Vec2::ZERO, 3.0);
            let speeds: Vec<_> = (0..30).map(|_| spin(tank.run(100), "left").abs()).collect();
            assert!(
                speeds[0] < 3.0
                    && speeds.is_sorted_by(|a, b| a >= b)
                    && speeds[29] < speeds[0].max(1e-3),
                "{parts}: {speeds:?}"
            );
        }
    }
}

#[test]
fn the_wheel_of_the_dam_lights_the_village_until_the_water_stops() {
    let mut tank = Tank::built_in("hydro-dam", &["flock.count=0"]);
    let amperes = |tank: &mut Tank| {
        (0..20).map(|_| tank.run(10).amperes("house-4").abs()).sum::<f64>() / 20.0
    };
    assert!(30.0 * amperes(tank.run(700)) > 6.0);
    tank.edit(Edit::Stroke {
        brush: tank.brush("stone", 4),
        path: vec![IVec2::new(196, 236), IVec2::new(196, 318)],
    });
    // The wheel coasts and rocks for a while.
    assert!(30.0 * amperes(tank.run(1200)) < 1.0);
}
