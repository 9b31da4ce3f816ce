// What all the shaders share. Places are in cells, with y up, and colours are linear.
#define_import_path shoal::common

const EMPTY: u32 = 0u;
const LIQUID: u32 = 3u;
const GAS: u32 = 4u;
const CROWN: u32 = 8u;
const TERRAIN: u32 = 16u;
// The overlays whose map is of an ecosystem's water: a view of it, or its own colour. See `view/look/water.rs`.
const WATER: u32 = 3u;
const MURK: u32 = 4u;
// The colours of water that is thick with plankton, and with detritus.
const BLOOM: vec3<f32> = vec3(0.42, 1.25, 0.1);
const SILT: vec3<f32> = vec3(1.1, 0.85, 0.4);
// Flags in a fish's look.
const DEAD: u32 = 64u;
const TINTED: u32 = 128u;
const FIRELIGHT: vec3<f32> = vec3(1.0, 0.3, 0.05);

struct SpeciesLook {
    back: vec3<f32>,
    size: f32,
    belly: vec3<f32>,
    height: f32,
    fins: vec3<f32>,
    stripes: f32,
    glow: f32,
}

// The cell texture holds only the part of the world that is in sight, and wraps round.
struct CellLookup {
    // The texel of the world that is at the texture's lower left corner.
    origin: vec2<u32>,
    size: vec2<u32>,
    // A texel spans 2^level cells each way.
    level: u32,
}

// See `Lighting` in `view/look/scenery/mod.rs`.
struct Scenery {
    daylight: vec3<f32>,
    lamplight: f32,
    water: vec3<f32>,
    is_submerged: f32,
    shafts: vec3<f32>,
    has_sun: f32,
    cloud_edge: vec3<f32>,
    cloud_cover: f32,
    cloud_core: vec3<f32>,
    cloud_base: f32,
}

struct Frame {
    // The lower left corner and the size of the part of the world that is on the screen.
    view: vec4<f32>,
    size: vec2<f32>,
    pixels_per_cell: f32,
    seconds: f32,
    fish_length: f32,
    shaped_fish: u32,
    heat_view: u32,
    is_lit: u32,
    // Whether water plants are drawn as sprites, and not where their cells are.
    bent_plants: u32,
    overlay: u32,
    // The lower left corner and the size of the overlay's map.
    overlay_bounds: vec4<f32>,
    // The same for the map of a great flock's density.
    density_bounds: vec4<f32>,
    backdrop_top: vec4<f32>,
    backdrop_bottom: vec4<f32>,
    // What the time of day multiplies every colour by.
    ambient: vec4<f32>,
    scenery: Scenery,
    cells: CellLookup,
    species: array<SpeciesLook, 32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var cells: texture_2d<u32>;
@group(0) @binding(2) var palette: texture_2d<f32>;
@group(0) @binding(3) var light_map: texture_2d<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;
@group(0) @binding(5) var overlay_map: texture_2d<f32>;
@group(0) @binding(6) var haze_map: texture_2d<f32>;
@group(0) @binding(7) var patterns: texture_2d<f32>;
@group(0) @binding(8) var repeating_sampler: sampler;
@group(0) @binding(9) var distance_map: texture_2d<f32>;
@group(0) @binding(10) var density_map: texture_2d<f32>;

struct Cell {
    material: u32,
    shade: u32,
    celsius: f32,
    phase: u32,
    glow: f32,
    // 1 for terrain, else 0.
    terrain: f32,
    // For a water plant, the liquid that it grows in. Otherwise 0.
    sways_in: u32,
    // Whether its material crowns a water plant.
    is_crown: bool,
    pattern: u32,
    // Its opacity or, for a water plant, that of the liquid.
    opacity: f32,
}

// A place must be in sight or within `MARGIN` cells of it; see `view/gpu/cells/layout.rs`.
fn texel_of(place: vec2<f32>) -> vec2<u32> {
    let cell = vec2<u32>(clamp(place, vec2(0.0), frame.size - 1.0));
    let texel = (cell >> vec2(frame.cells.level)) - frame.cells.origin;
    // WebGL2 cannot select between vectors of integers.
    return texel - frame.cells.size * vec2<u32>(texel >= frame.cells.size);
}

// `view/gpu/cells/texel.rs` packs the texel.
fn cell_at(place: vec2<f32>) -> Cell {
    let bits = textureLoad(cells, texel_of(place), 0);
    let kind = (bits.x >> 16u) & 0xffu;
    return Cell(
        bits.x & 0xffu,
        (bits.x >> 8u) & 0xffu,
        f32(bitcast<i32>(bits.y << 16u) >> 16u) * 0.25 + 20.0,
        kind & (CROWN - 1u),
        f32(bits.x >> 24u) / 255.0,
        f32((kind & TERRAIN) != 0u),
        (bits.y >> 16u) & 0xffu,
        (kind & CROWN) != 0u,
        kind >> 5u,
        f32(bits.y >> 24u) / 255.0,
    );
}

// The colour of a shade of a material. Alpha is the material's opacity.
fn colour_of(material: u32, shade: u32) -> vec4<f32> {
    return textureLoad(palette, vec2(shade, material), 0);
}

struct Light {
    // The depth under liquid, as a share of the world's height.
    depth: f32,
    day: f32,
    glow: f32,
    // The share of the cells around that are terrain.
    relief: f32,
}

fn light_at(place: vec2<f32>) -> Light {
    if frame.is_lit == 0u {
        return Light(0.0, 1.0, 0.0, 0.0);
    }
    let light = textureSampleLevel(light_map, smooth_sampler, place / frame.size, 0.0);
    return Light(light.r, light.g, light.b, light.a);
}

fn overlay_at(place: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(overlay_map, smooth_sampler, (place - frame.overlay_bounds.xy) / frame.overlay_bounds.zw, 0.0);
}

// The colour of water with what lives and rots in it. `cover` is the share of liquid at the place.
fn with_murk(colour: vec3<f32>, place: vec2<f32>, cover: f32) -> vec3<f32> {
    let map = overlay_at(place);
    let murk = map.rg / max(map.b, 0.004) * max(cover, map.a);
    let brightness = dot(colour, vec3(0.3, 0.6, 0.1));
    return mix(mix(colour, SILT * brightness, murk.y * murk.y), BLOOM * brightness, murk.x * sqrt(murk.x));
}

// Unpacks the sRGB colour in the upper three bytes of a fish's `look`.
fn tint_of(look: u32) -> vec3<f32> {
    let bytes = vec3(look >> 8u, look >> 16u, look >> 24u) & vec3(0xffu);
    return pow(vec3<f32>(bytes) / 255.0, vec3(2.2));
}

// What is left of white light at a depth. Red goes first.
fn filtered(depth: f32) -> vec3<f32> {
    return exp(-depth * vec3(0.75, 0.55, 0.3));
}

// A sine, close enough for light and much cheaper on a GPU in software.
fn wave(angle: f32) -> f32 {
    let x = fract(angle * 0.15915494) * 2.0 - 1.0;
    return 4.0 * x * (abs(x) - 1.0);
}

// The net of light that ripples throw, from 0 to 1.
fn caustics(p: vec2<f32>) -> f32 {
    let q = p * vec2(52.0, 95.0);
    let a = wave(q.x + frame.seconds * 0.9 + 1.4 * wave(q.y * 0.7 + frame.seconds * 0.6));
    let b = wave(q.y - frame.seconds * 0.7 + 1.7 * wave(q.x * 0.6 - frame.seconds * 0.5));
    let line = 1.0 - 0.5 * abs(a + b);
    return line * line * line * line;
}

fn is_airy(cell: Cell) -> f32 {
    return f32(cell.phase == EMPTY || cell.phase == GAS);
}

// How far to the left a water plant sways by itself.
fn sway_at(place: vec2<f32>) -> f32 {
    let p = place / frame.size.y;
    return wave(frame.seconds * 1.1 + p.y * 16.0 + p.x * 5.0) * min(p.y * 9.0, 2.4);
}

fn clip_position(place: vec2<f32>) -> vec4<f32> {
    return vec4((place - frame.view.xy) / frame.view.zw * 2.0 - 1.0, 0.0, 1.0);
}

// A corner of the one triangle that covers the view.
fn corner_of_view(index: u32) -> vec2<f32> {
    return frame.view.xy + vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 * frame.view.zw;
}

fn backdrop_at(place: vec2<f32>) -> vec3<f32> {
    return mix(frame.backdrop_bottom.rgb, frame.backdrop_top.rgb, sqrt(place.y / frame.size.y));
}
