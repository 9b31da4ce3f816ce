//! A river that rises on a wooded bank, and falls from pool to pool.

use bevy::math::vec2;

use super::hump;
use super::sketch::Sketch;
use crate::algorithms::smoothstep;

pub(super) fn draw(sketch: &mut Sketch) {
    let rough = sketch.roughness(18.0);
    // The river runs between the first and the last of these. The others are the lips of its falls.
    let ends = [
        sketch.between(0.08, 0.14),
        sketch.between(0.27, 0.36),
        sketch.between(0.5, 0.6),
        sketch.between(0.84, 0.89),
    ];
    let levels = [sketch.between(0.55, 0.61), sketch.between(0.4, 0.45), sketch.between(0.26, 0.3)];
    let depths = [sketch.between(0.2, 0.3), sketch.between(0.22, 0.32), sketch.between(0.2, 0.24)];

    // Each pool is a hollow in a terrace, whose rim holds the water.
    let rim = move |x: f32| {
        let fall = |nth: usize| {
            (levels[nth - 1] - levels[nth]) * smoothstep(ends[nth], ends[nth] + 0.03, x)
        };
        let banks = 0.14 * (1.0 - smoothstep(ends[0] - 0.04, ends[0], x))
            + 0.09 * smoothstep(ends[3], ends[3] + 0.03, x);
        levels[0] - fall(1) - fall(2) + banks
    };
    let hollow = move |x: f32| {
        let of_pool = |nth: usize| {
            let [start, end] = [ends[nth] + 0.012, ends[nth + 1] - 0.004];
            depths[nth] * smoothstep(0.0, 0.45, hump((start + end) / 2.0, (end - start) / 2.0, x))
        };
        of_pool(0) + of_pool(1) + of_pool(2)
    };
    let ground = move |x: f32| rim(x) - hollow(x) * (1.0 + 0.14 * rough(x));
    sketch.layer("stone", 0.0..1.0, |_| 0.0, ground);

    for nth in 0..3 {
        let (start, end) = (ends[nth], ends[nth + 1]);
        let bed = move |x: f32| ground(x).max(levels[nth] - 0.86 * depths[nth]);
        sketch.layer(if nth == 2 { "sand" } else { "gravel" }, start..end, ground, bed);
        sketch.pool("water", start..end, levels[nth]);
        let margin = 0.27 * (end - start);
        sketch.furnish(start + margin..end - margin, bed, false);
        // Rocks may cover the whole floor of a narrow pool, so weed grows on its slopes too.
        sketch.sow("kelp", "water", start + margin / 2.0..end - margin / 2.0, bed, 0.05);
    }
    for bank in [0.0..ends[0] - 0.02, ends[3] + 0.025..1.0] {
        sketch.layer("turf", bank.clone(), |x| ground(x) - 0.02, ground);
        for x in sketch.scattered(bank.start + 0.012..bank.end - 0.008, 0.1) {
            sketch.tree(vec2(x, ground(x)));
        }
        sketch.sow("plant", "empty", bank, ground, 0.06);
    }
    for nth in 1..3 {
        sketch.ledge(vec2(ends[nth] - 0.004, levels[nth - 1]), 0.04);
    }
    sketch.spring(vec2(ends[0] - 0.04, ground(ends[0] - 0.04)), 0.075, 0.018);
    sketch.block("drain", vec2(ends[3] + 0.002, levels[2] + 0.004), vec2(8.0, 8.0));
}
