//! A wooded cliff over a sea with a reef. A spring falls from the cliff.

use bevy::math::vec2;

use super::hump;
use super::sketch::Sketch;
use crate::algorithms::smoothstep;

const SEA_LEVEL: f32 = 0.56;

pub(super) fn draw(sketch: &mut Sketch) {
    let (rough, dunes) = (sketch.roughness(14.0), sketch.roughness(4.0));
    let edge = sketch.between(0.16, 0.3);
    let top = sketch.between(0.68, 0.77);
    let stack = sketch.between(0.6, 0.85);
    // It is an islet in some worlds, and a drowned reef in others.
    let stack_top = sketch.between(0.2, 0.62);
    let shelf = sketch.between(0.2, 0.34);

    let sand = move |x: f32| {
        0.1 + shelf * (1.0 - smoothstep(edge - 0.1, edge + 0.4, x)) + 0.035 * dunes(x)
    };
    let rock = move |x: f32| {
        let cliff = (top + 0.12 * (edge - x))
            * (1.0 - smoothstep(edge, edge + 0.085, x + 0.006 * rough(x * 3.0)));
        let tower = stack_top * smoothstep(0.0, 0.8, hump(stack, 0.11, x + 0.03 * rough(x * 2.0)));
        cliff.max(tower) + 0.04 + 0.016 * rough(x)
    };
    sketch.layer("sand", 0.0..1.0, |_| 0.0, sand);
    sketch.layer("stone", 0.0..1.0, |_| 0.0, rock);
    sketch.layer("turf", 0.0..edge + 0.008, |x| rock(x) - 0.018, rock);
    sketch.pool("water", 0.0..1.0, SEA_LEVEL);

    sketch.furnish(edge + 0.13..stack - 0.1, sand, true);
    sketch.furnish(stack + 0.11..0.98, sand, true);
    let summit = vec2(stack, rock(stack));
    if summit.y > SEA_LEVEL + 0.04 {
        sketch.layer("turf", stack - 0.022..stack + 0.022, |x| rock(x) - 0.014, rock);
        sketch.tree(summit);
    } else if summit.y < SEA_LEVEL - 0.1 {
        sketch.coral(summit);
    }
    for x in sketch.scattered(0.02..edge - 0.02, 0.15) {
        sketch.tree(vec2(x, rock(x)));
    }
    sketch.sow("plant", "empty", 0.0..edge, rock, 0.05);

    // The sea overflows into a drain at the far edge, so the spring never raises it.
    sketch.spring(vec2(edge, rock(edge) - 0.012), 0.055, 0.008);
    sketch.block("drain", vec2(1.0, SEA_LEVEL + 0.006), vec2(2.0, 8.0));
}
