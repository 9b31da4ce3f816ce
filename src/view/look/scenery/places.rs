//! The colours and shapes of each backdrop.

use bevy::math::{vec2, vec3};
use bevy::prelude::*;

use super::{Disc, Hex, Scenery, Skyline};
use crate::scene::Backdrop;

/// No place at all. The others say how they differ from it.
const NOWHERE: Scenery = Scenery {
    sky: [Hex(0); 3],
    disc: None,
    stars: 0.0,
    clouds: (0.0, [Hex(0); 2]),
    skyline: Skyline::None,
    land: [Hex(0); 3],
    daylight: Vec3::ONE,
    water: Vec3::ONE,
    shafts: vec3(0.45, 0.85, 0.8),
};

const DUSK: Scenery = Scenery {
    sky: [Hex(0x141e42), Hex(0x45365c), Hex(0x96626f)],
    stars: 0.35,
    skyline: Skyline::Hills,
    land: [Hex(0x654866), Hex(0x2b2540), Hex(0x2b2540)],
    ..NOWHERE
};

const DAWN: Scenery = Scenery {
    sky: [Hex(0x34528f), Hex(0xb789a8), Hex(0xffc48c)],
    disc: Some(Disc { at: vec2(0.24, 0.2), radius: 0.036, colour: Hex(0xfff0c8), halo: 0.55 }),
    clouds: (0.4, [Hex(0xffc9a8), Hex(0x9a7aa4)]),
    skyline: Skyline::Islands,
    land: [Hex(0xc9929c), Hex(0x4d4878), Hex(0x4d4878)],
    daylight: vec3(1.12, 0.98, 0.92),
    water: vec3(1.3, 1.22, 0.95),
    shafts: vec3(1.25, 0.9, 0.6),
    ..NOWHERE
};

const DAY: Scenery = Scenery {
    sky: [Hex(0x2a68be), Hex(0x559be0), Hex(0xb4dcf0)],
    disc: Some(Disc { at: vec2(0.13, 0.8), radius: 0.028, colour: Hex(0xfffbe8), halo: 0.4 }),
    clouds: (0.42, [Hex(0xffffff), Hex(0xbccde4)]),
    skyline: Skyline::Hills,
    land: [Hex(0x86b2cc), Hex(0x356a52), Hex(0x4d8548)],
    daylight: vec3(1.15, 1.12, 1.05),
    water: vec3(0.8, 1.05, 0.92),
    shafts: vec3(0.6, 0.95, 0.8),
    ..NOWHERE
};

const SHORE: Scenery = Scenery {
    skyline: Skyline::Islands,
    land: [Hex(0x8cb8d4), Hex(0x2f6a8a), Hex(0x3f7d68)],
    water: vec3(0.75, 1.3, 0.95),
    ..DAY
};

const SUNSET: Scenery = Scenery {
    sky: [Hex(0x262a5e), Hex(0xa8486a), Hex(0xff9c48)],
    disc: Some(Disc { at: vec2(0.72, 0.16), radius: 0.05, colour: Hex(0xffe0a0), halo: 0.6 }),
    stars: 0.15,
    clouds: (0.45, [Hex(0xff9a6a), Hex(0x5c3562)]),
    skyline: Skyline::Islands,
    land: [Hex(0xb05c60), Hex(0x33244a), Hex(0x33244a)],
    daylight: vec3(1.08, 0.84, 0.76),
    water: vec3(1.25, 0.78, 0.72),
    shafts: vec3(1.5, 0.75, 0.35),
};

const FOREST: Scenery = Scenery {
    sky: [Hex(0x4a86b4), Hex(0x8cbcc8), Hex(0xe4ecc8)],
    disc: Some(Disc { at: vec2(0.2, 0.72), radius: 0.026, colour: Hex(0xfffbe0), halo: 0.5 }),
    clouds: (0.3, [Hex(0xfffff0), Hex(0xc0d4d8)]),
    skyline: Skyline::Firs,
    land: [Hex(0x96bcb4), Hex(0x1f4a40), Hex(0x2c5c40)],
    daylight: vec3(1.08, 1.1, 0.95),
    water: vec3(0.9, 1.05, 0.6),
    shafts: vec3(0.8, 1.0, 0.55),
    ..NOWHERE
};

const AUTUMN: Scenery = Scenery {
    sky: [Hex(0x5584ac), Hex(0xa4b8bc), Hex(0xf8dca8)],
    disc: Some(Disc { at: vec2(0.3, 0.6), radius: 0.03, colour: Hex(0xfff4d0), halo: 0.5 }),
    clouds: (0.38, [Hex(0xfff0d8), Hex(0xb4acb0)]),
    skyline: Skyline::Woods,
    land: [Hex(0xc8b09c), Hex(0x7c3420), Hex(0xcc8428)],
    daylight: vec3(1.2, 1.05, 0.85),
    water: vec3(1.2, 0.85, 0.48),
    shafts: vec3(0.75, 0.7, 0.3),
    ..NOWHERE
};

const MOUNTAINS: Scenery = Scenery {
    sky: [Hex(0x22529c), Hex(0x5890d0), Hex(0xc4dcec)],
    clouds: (0.34, [Hex(0xffffff), Hex(0xb8c8e0)]),
    skyline: Skyline::Peaks,
    land: [Hex(0x7c9cc4), Hex(0x2c4c58), Hex(0xf0f4fc)],
    water: vec3(0.8, 1.2, 0.88),
    ..DAY
};

const WINTER: Scenery = Scenery {
    sky: [Hex(0x1c3060), Hex(0x5878ac), Hex(0xecc8c0)],
    disc: Some(Disc { at: vec2(0.66, 0.42), radius: 0.024, colour: Hex(0xfff4e8), halo: 0.35 }),
    stars: 0.2,
    clouds: (0.25, [Hex(0xf0dce0), Hex(0x8c9cc0)]),
    skyline: Skyline::Peaks,
    land: [Hex(0x94a4cc), Hex(0x3c5484), Hex(0xe4e8fc)],
    daylight: vec3(0.98, 1.02, 1.15),
    water: vec3(0.55, 0.66, 0.66),
    shafts: vec3(0.55, 0.8, 0.95),
};

const DESERT: Scenery = Scenery {
    sky: [Hex(0x2c6098), Hex(0x7ca4b8), Hex(0xf4cc98)],
    disc: Some(Disc { at: vec2(0.8, 0.66), radius: 0.034, colour: Hex(0xfff8e0), halo: 0.5 }),
    clouds: (0.16, [Hex(0xfff4e4), Hex(0xe0ccc0)]),
    skyline: Skyline::Mesas,
    land: [Hex(0xd0a08c), Hex(0x743c30), Hex(0x94543c)],
    daylight: vec3(1.22, 1.08, 0.9),
    water: vec3(0.9, 1.25, 0.85),
    shafts: vec3(0.9, 1.0, 0.65),
    ..NOWHERE
};

const STORM: Scenery = Scenery {
    sky: [Hex(0x161c28), Hex(0x364454), Hex(0x7c8c90)],
    clouds: (0.8, [Hex(0x5c6c7c), Hex(0x1a202c)]),
    skyline: Skyline::Islands,
    land: [Hex(0x5c6c78), Hex(0x202c38), Hex(0x202c38)],
    daylight: vec3(0.74, 0.8, 0.86),
    water: vec3(0.85, 0.66, 0.44),
    shafts: vec3(0.25, 0.4, 0.38),
    ..NOWHERE
};

const NIGHT: Scenery = Scenery {
    sky: [Hex(0x050818), Hex(0x0e1a3c), Hex(0x2a4070)],
    disc: Some(Disc { at: vec2(0.17, 0.7), radius: 0.03, colour: Hex(0xe4ecff), halo: 0.1 }),
    stars: 1.0,
    clouds: (0.26, [Hex(0x3c4c74), Hex(0x141c38)]),
    skyline: Skyline::Peaks,
    land: [Hex(0x1e2e58), Hex(0x0a1024), Hex(0x3c5080)],
    daylight: vec3(0.42, 0.5, 0.7),
    water: vec3(0.3, 0.26, 0.36),
    shafts: vec3(0.16, 0.26, 0.42),
};

const CAVE: Scenery = Scenery {
    sky: [Hex(0x1c2038), Hex(0x2c3450), Hex(0x4c4058)],
    skyline: Skyline::Cavern,
    land: [Hex(0x2c2c44), Hex(0x161424), Hex(0x1c141c)],
    daylight: vec3(0.72, 0.64, 0.76),
    water: vec3(0.25, 0.5, 0.42),
    shafts: vec3(0.1, 0.3, 0.3),
    ..NOWHERE
};

const SEA: Scenery = Scenery {
    sky: [Hex(0x166486), Hex(0x125678), Hex(0x0a3252)],
    skyline: Skyline::SeaBed,
    land: [Hex(0x0c3c5c), Hex(0x061e3a), Hex(0x061e3a)],
    ..NOWHERE
};

const REEF: Scenery = Scenery {
    sky: [Hex(0x38b4bc), Hex(0x14849c), Hex(0x0c5480)],
    disc: Some(Disc { at: vec2(0.25, 1.15), radius: 0.0, colour: Hex(0xffe0b0), halo: 0.9 }),
    skyline: Skyline::Reef,
    land: [Hex(0x10608c), Hex(0x0a3060), Hex(0x403878)],
    daylight: vec3(1.15, 1.08, 1.0),
    water: vec3(1.0, 1.3, 0.95),
    shafts: vec3(1.3, 1.15, 0.75),
    ..NOWHERE
};

const DEEP: Scenery = Scenery {
    sky: [Hex(0x0a2448), Hex(0x061430), Hex(0x040c20)],
    skyline: Skyline::Reef,
    land: [Hex(0x061430), Hex(0x020612), Hex(0x020612)],
    daylight: vec3(0.26, 0.36, 0.56),
    water: vec3(0.14, 0.12, 0.2),
    shafts: vec3(0.05, 0.14, 0.3),
    ..NOWHERE
};

const ROOM: Scenery = Scenery {
    sky: [Hex(0x3a2c2c), Hex(0x5c4438), Hex(0x6c5040)],
    skyline: Skyline::Window,
    land: [Hex(0x4a3226), Hex(0x2a1c18), Hex(0xffd8a0)],
    daylight: vec3(1.12, 1.02, 0.9),
    shafts: vec3(0.85, 0.9, 0.6),
    ..NOWHERE
};

const WORKSHOP: Scenery = Scenery {
    sky: [Hex(0x10283a), Hex(0x173a50), Hex(0x14324a)],
    skyline: Skyline::SquaredPaper,
    land: [Hex(0x14324a), Hex(0x14324a), Hex(0x3c7090)],
    daylight: Vec3::splat(1.08),
    ..NOWHERE
};

impl Scenery {
    pub(super) fn of(backdrop: Backdrop) -> Self {
        match backdrop {
            Backdrop::Black => NOWHERE,
            Backdrop::Sea => SEA,
            Backdrop::Sky => DUSK,
            Backdrop::Dawn => DAWN,
            Backdrop::Day => DAY,
            Backdrop::Shore => SHORE,
            Backdrop::Sunset => SUNSET,
            Backdrop::Forest => FOREST,
            Backdrop::Autumn => AUTUMN,
            Backdrop::Mountains => MOUNTAINS,
            Backdrop::Winter => WINTER,
            Backdrop::Desert => DESERT,
            Backdrop::Storm => STORM,
            Backdrop::Night => NIGHT,
            Backdrop::Cave => CAVE,
            Backdrop::Reef => REEF,
            Backdrop::Deep => DEEP,
            Backdrop::Room => ROOM,
            Backdrop::Workshop => WORKSHOP,
        }
    }
}
