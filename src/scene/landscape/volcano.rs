//! A volcano by the sea. Its lava runs down the far side into a lake, and spares the wooded shore.

use bevy::math::vec2;

use super::hump;
use super::sketch::Sketch;
use crate::algorithms::smoothstep;

const SEA_LEVEL: f32 = 0.33;
const LAVA_LEVEL: f32 = 0.2;
/// Half the width of the crater.
const CRATER: f32 = 0.034;

pub(super) fn draw(sketch: &mut Sketch) {
    let (rough, dunes, winding) =
        (sketch.roughness(22.0), sketch.roughness(5.0), sketch.roughness(5.0));
    let peak = sketch.between(0.25, 0.34);
    let height = sketch.between(0.64, 0.78);
    let shore = peak + sketch.between(0.27, 0.33);

    let rock = move |x: f32| {
        let aside = (x - peak).abs();
        let steepness = (1.0 - (aside - CRATER).max(0.0) / 0.24).max(0.0);
        let plain = 0.12 + 0.26 * smoothstep(peak - 0.1, peak + 0.1, x)
            - 0.34 * smoothstep(shore - 0.02, shore + 0.1, x);
        // The rim is lower on the side of the lake, so that is where the lava spills.
        let crater =
            0.09 * hump(peak - 0.008, CRATER + 0.006, x) - 0.035 * hump(peak + CRATER, 0.03, x);
        plain + (height - plain) * steepness * (0.35 + 0.65 * steepness) - crater + 0.012 * rough(x)
    };
    let sand =
        move |x: f32| 0.07 + 0.2 * (1.0 - smoothstep(shore, shore + 0.24, x)) + 0.02 * dunes(x);
    sketch.layer("sand", shore..1.0, |_| 0.0, sand);
    sketch.layer("basalt", 0.0..1.0, |_| 0.0, rock);
    sketch.pool("water", shore - 0.02..1.0, SEA_LEVEL);
    sketch.furnish(shore + 0.14..0.97, sand, true);

    let wood = peak + 0.17..shore;
    sketch.layer("turf", wood.clone(), |x| rock(x) - 0.018, rock);
    for x in sketch.scattered(wood.start + 0.03..wood.end - 0.01, 0.1) {
        sketch.tree(vec2(x, rock(x)));
    }
    sketch.sow("plant", "empty", wood, rock, 0.05);

    // The throat winds up from a chamber to the crater.
    sketch.rock("magma", vec2(peak, 0.13), 0.055);
    for nth in 0..=60 {
        let y = 0.13 + (rock(peak) - 0.14) * nth as f32 / 60.0;
        sketch.rock(
            "magma",
            vec2(peak + 0.018 * winding(y) * smoothstep(60.0, 40.0, nth as f32), y),
            0.011,
        );
    }
    sketch.block("magma", vec2(peak, rock(peak) - 0.01), vec2(4.0, 34.0));
    sketch.layer("magma", 0.0..peak - 0.1, |x| rock(x) - 0.02, |x| rock(x).min(LAVA_LEVEL - 0.04));
    sketch.pool("lava", 0.0..peak - 0.05, LAVA_LEVEL);
    sketch.block("drain", vec2(0.0, LAVA_LEVEL), vec2(2.0, 8.0));
}
