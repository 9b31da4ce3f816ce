//! What worlds sound like, judged by their spectra.

use std::f64::consts::TAU;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::*;
use crate::testing::Tank;

const PER_TICK: usize = SAMPLE_RATE as usize / 60;
const WORLD: &str = "world = { width = 300, height = 200 }\nsand.gravity = 0.06\n";

struct Recording(Vec<Stereo>);

fn tank(keys: &str) -> Tank {
    Tank::new(&format!("{WORLD}{keys}"))
}

fn record_within(mut tank: Tank, ticks: usize, sight: Rect) -> Recording {
    let (mut ear, mut mixer) = (Ear::default(), Mixer::default());
    Ear::open(&mut tank.world);
    let mut samples = Vec::new();
    for _ in 0..ticks {
        mixer.hear(&ear.listen(&mut tank.run(1).world, sight));
        samples.extend((0..PER_TICK).map(|_| mixer.sample()));
    }
    Recording(samples)
}

fn record(keys: &str, ticks: usize) -> Recording {
    record_within(tank(keys), ticks, Rect::new(0.0, 0.0, 1e5, 1e5))
}

impl Recording {
    fn loudness(&self) -> Stereo {
        (self.0.iter().map(|sample| sample * sample).sum::<Stereo>() / self.0.len() as f32)
            .map(f32::sqrt)
    }

    /// The power at a frequency, summed over the columns of a spectrogram.
    fn power_at(&self, hertz: f64) -> f64 {
        const COLUMN: usize = 2048;
        let wave: Vec<_> = (0..COLUMN)
            .map(|nth| {
                let window = 1.0 - (TAU * nth as f64 / COLUMN as f64).cos();
                DVec2::from_angle(TAU * hertz * nth as f64 / f64::from(SAMPLE_RATE)) * window
            })
            .collect();
        let power = |column: &[Stereo]| {
            let terms = column
                .iter()
                .zip(&wave)
                .map(|(sample, wave)| f64::from(sample.element_sum()) * wave);
            terms.sum::<DVec2>().length_squared()
        };
        self.0.windows(COLUMN).step_by(COLUMN / 2).map(power).sum()
    }

    /// The frequency with the most power, in steps of a semitone from 60 Hz to 8 kHz.
    fn pitch(&self) -> f64 {
        let notes = (0..85).map(|step| 60.0 * (f64::from(step) / 12.0).exp2());
        notes
            .map(|hertz| (hertz, self.power_at(hertz)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap()
            .0
    }

    fn first_heard_in_tick(&self) -> usize {
        self.0.iter().position(|sample| sample.length() > 0.01).unwrap() / PER_TICK
    }
}

fn sand_at(x: i32) -> String {
    format!("paint = {{ material = 'sand', rect = [{x}, 120, 12, 70], density = 0.3 }}")
}

#[test]
fn a_world_at_rest_is_silent_and_one_that_comes_to_rest_falls_silent() {
    let still = "fluid.enabled = true\nbodies.enabled = true
        paint = [{ material = 'water', rect = [0, 0, 300, 90] }, { material = 'sand', rect = [0, 0, 300, 20] }]";
    assert_eq!(record(still, 120).loudness(), Stereo::ZERO);
    let Recording(samples) = record(&sand_at(100), 500);
    assert!(samples[..60 * PER_TICK].iter().any(|sample| sample.length() > 0.02));
    assert!(samples[440 * PER_TICK..].iter().all(|&sample| sample == Stereo::ZERO));
}

#[test]
fn a_sound_comes_from_its_side_grows_as_the_view_closes_in_and_stops_out_of_sight() {
    let [left, right] = [20, 268].map(|x| record(&sand_at(x), 50).loudness());
    assert!(left.x > 2.0 * left.y && right.y > 2.0 * right.x, "{left} {right}");
    let within = |left, right| {
        record_within(tank(&sand_at(20)), 50, Rect::new(left, 0.0, right, 200.0)).loudness()
    };
    assert!(within(0.0, 100.0).length() > 1.15 * left.length());
    assert_eq!(within(100.0, 300.0), Stereo::ZERO);
}

#[test]
fn each_thing_has_its_own_part_of_the_spectrum() {
    let block = |material: &str| {
        format!("paint = {{ material = '{material}', rect = [100, 100, 30, 60], density = 0.4 }}")
    };
    let circuit = "electricity.enabled = true
        paint = [{ material = 'graphite', rect = [50, 50, 200, 4] },
          { material = 'mains', rect = [46, 50, 4, 4] }, { material = 'earth', rect = [250, 50, 4, 4] }]";
    let trickle = "paint = { material = 'sand', rect = [100, 150, 2, 40], density = 0.2 }";
    for (keys, band) in
        [(trickle, 3500.0..8000.0), (&block("steam"), 1700.0..2700.0), (circuit, 95.0..105.0)]
    {
        let pitch = record(keys, 40).pitch();
        assert!(band.contains(&pitch), "{pitch} Hz from {keys}");
    }
    let [fire, water] = ["fire", "water"].map(|material| record(&block(material), 40));
    assert!(fire.pitch() < 250.0, "{}", fire.pitch());
    let brightness = |it: &Recording| {
        (0..8).map(|nth| it.power_at(900.0 + 100.0 * f64::from(nth))).sum::<f64>()
            / it.power_at(140.0)
    };
    assert!(brightness(&water) > 5.0 * brightness(&fire));
}

#[test]
fn a_larger_bubble_rings_lower() {
    let pitch = |size| {
        let mut mixer = Mixer::default();
        mixer.hear(&Impression {
            strikes: vec![(Strike::Bubble { size }, Stereo::ONE)],
            ..default()
        });
        let silence = vec![Stereo::ZERO; 1024];
        Recording(silence.into_iter().chain((0..8192).map(|_| mixer.sample())).collect()).pitch()
    };
    assert!((3.5..4.5).contains(&(pitch(1.5) / pitch(6.0))));
    let vent = "paint = [{ material = 'water', rect = [0, 0, 300, 100] }, { material = 'vent', rect = [100, 0, 60, 2] }]";
    let pitch = record(vent, 120).pitch();
    assert!((500.0..1500.0).contains(&pitch), "{pitch}");
}

#[test]
fn a_body_knocks_as_it_lands_lower_if_it_is_larger_and_by_its_material() {
    let drop = |material: &str, side: i32| {
        record(
            &format!(
                "bodies.enabled = true\npaint = {{ material = '{material}', rect = [100, 27, {side}, {side}], loose = true }}"
            ),
            60,
        )
    };
    let [small, large, metal] = [drop("wood", 8), drop("wood", 32), drop("metal", 8)];
    // A fall of 27 cells at this gravity takes 30 ticks.
    assert!((28..=31).contains(&small.first_heard_in_tick()), "{}", small.first_heard_in_tick());
    assert!(small.pitch() > 1.7 * large.pitch() && metal.pitch() > 1.5 * small.pitch());
}

#[test]
fn a_blast_thumps_and_the_greatest_never_clips() {
    let keg = "paint = [{ material = 'gunpowder', rect = [0, 0, 300, 120] }, { material = 'ember', rect = [0, 60, 300, 1] }]";
    let blast = record(keg, 30);
    let peak = blast.0.iter().map(|sample| sample.abs().max_element()).fold(0.0, f32::max);
    assert!((0.6..0.91).contains(&peak) && blast.pitch() < 160.0, "{peak} {}", blast.pitch());
}

#[test]
fn a_school_rushes_when_it_turns_and_not_when_it_cruises() {
    let school = |keys: &str| {
        let keys = format!(
            "{keys}\nfish = {{ position = [15, 10], velocity = [0.5, 0], count = 80, spacing = 0.4 }}"
        );
        record(&keys, 60).loudness().length()
    };
    let turning = school("species = { name = 'sardine', direction = [-1, 1], preference = 0.5 }");
    assert!(turning > 0.01 && turning > 3.0 * school(""), "{turning} {}", school(""));
}

#[test]
fn under_water_the_highs_are_muffled() {
    let highs = |keys: &str| record(&format!("{keys}\n{}", sand_at(100)), 50).power_at(5000.0);
    assert!(highs("view.backdrop = 'sea'") < 0.05 * highs("view.backdrop = 'sky'"));
}

#[test]
fn listening_changes_no_result_and_gives_the_same_samples_each_time() {
    let (mut heard, mut unheard) = (Tank::built_in("harbour", &[]), Tank::built_in("harbour", &[]));
    let mut ear = Ear::default();
    Ear::open(&mut heard.world);
    for _ in 0..40 {
        ear.listen(&mut heard.run(1).world, Rect::new(0.0, 0.0, 1e5, 1e5));
    }
    assert_eq!(heard.checksum(), unheard.run(40).checksum());
    assert!(record(&sand_at(20), 20).0 == record(&sand_at(20), 20).0);
}
