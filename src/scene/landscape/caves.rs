//! A cavern with a lake, which a fall of lava lights from behind a ridge.

use bevy::math::vec2;

use super::hump;
use super::sketch::Sketch;
use crate::algorithms::smoothstep;

pub(super) fn draw(sketch: &mut Sketch) {
    let (rough, roof_rough) = (sketch.roughness(11.0), sketch.roughness(7.0));
    let ridge = sketch.between(0.27, 0.38);
    let lake_level = sketch.between(0.42, 0.5);
    let lava_level = sketch.between(0.22, 0.32);
    let mound = sketch.between(0.58, 0.8);
    let mound_height = sketch.between(0.08, 0.24);
    let mut dripstones = Vec::new();
    for x in sketch.scattered(ridge + 0.06..0.95, 0.1) {
        dripstones.push((x, sketch.between(0.012, 0.028), sketch.between(0.04, 0.22)));
    }

    let walls = |x: f32| 1.0 - smoothstep(0.0, 0.075, x.min(1.0 - x));
    let floor = move |x: f32| {
        let between = (lake_level - 0.02) * hump(ridge, 0.11, x);
        0.11 + 0.035 * rough(x) + between + mound_height * hump(mound, 0.07, x) + 0.55 * walls(x)
    };
    let roof = |x: f32| {
        let hang = |&(middle, reach, length): &(f32, f32, f32)| {
            let nearness = (1.0 - (x - middle).abs() / reach).max(0.0);
            length * nearness * nearness
        };
        0.86 + 0.07 * roof_rough(x)
            - 0.25 * walls(x)
            - dripstones.iter().map(hang).fold(0.0, f32::max)
    };
    let bed = move |x: f32| floor(x).max(0.125);
    sketch.layer("sand", ridge..1.0, |_| 0.0, bed);
    // Basalt hardly conducts heat, so the lake stays cool.
    sketch.layer("basalt", 0.0..1.0, |_| 0.0, floor);
    sketch.layer("basalt", 0.0..1.0, roof, |_| 1.0);
    sketch.pool("water", ridge..1.0, lake_level);
    sketch.furnish(ridge + 0.12..0.9, bed, true);

    sketch.layer(
        "magma",
        0.05..ridge - 0.07,
        |x| floor(x) - 0.02,
        |x| floor(x).min(lava_level - 0.04),
    );
    sketch.pool("lava", 0.0..ridge, lava_level);
    let fall = sketch.between(0.11, ridge - 0.13);
    sketch.block("magma", vec2(fall, roof(fall) - 0.004), vec2(9.0, 5.0));
    // The drain juts into the lake, since lava would set in any channel that led to it.
    sketch.layer("drain", 0.03..0.075, |_| lava_level, |_| lava_level + 0.012);
}
