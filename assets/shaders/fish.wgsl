// Draws each fish on one quad. `view/look/fish.rs` does the same without a GPU.
// A fish's own coordinates run from tail at x = -1 to nose at x = 1,
// with its back at positive y.
#import shoal::common::{DEAD, FIRELIGHT, TINTED, frame, cell_at, clip_position, filtered, light_at, tint_of}

const TAU: f32 = 6.2831853;
const HALF_HEIGHT: f32 = 0.62;
// How far the sharpest turn swings the tail aside.
const BEND: f32 = 0.55;
// No fish is drawn shorter than this, so that it stays visible.
const MIN_PIXELS: f32 = 2.2;

struct Fish {
    @location(0) place: vec2<f32>,
    @location(1) heading: vec2<f32>,
    @location(2) beat: f32,
    @location(3) bend: f32,
    @location(4) id: u32,
    @location(5) look: u32,
    // Its length, height, eye and line, and then its hue, greyness and gasping; see `Physique`.
    @location(6) build: vec4<f32>,
    @location(7) state: vec4<f32>,
}

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
    @location(1) own: vec2<f32>,
    // The rest is the same at every corner, yet not marked flat: WebGL takes a flat value from a
    // triangle's last corner and Metal from its first, so Apple's browsers must rewrite each such draw.
    // The fourth values of these three colours are the tail's phase, a pixel's size in own coordinates,
    // and the opacity.
    @location(2) back: vec4<f32>,
    @location(3) belly: vec4<f32>,
    @location(4) fins: vec4<f32>,
    // The number of stripes, the body's height, the eye's radius, and the bend towards its back.
    @location(5) build: vec4<f32>,
    // The strength of the line along its flank, and how wide its mouth is open.
    @location(6) marks: vec2<f32>,
}

// A random number in [0, 1) that stays the same for a fish.
fn random_of(id: u32, salt: u32) -> f32 {
    let bits = (id + salt) * 0x9e3779b9u;
    return f32(((bits ^ (bits >> 15u)) * 0x85ebca6bu) >> 8u) / 16777216.0;
}

// One of a species' colours, turned round the circle of hues by some half turns, and greyed.
fn own_colour(usual: vec3<f32>, hue: f32, greyness: f32) -> vec3<f32> {
    let axis = vec3(0.57735);
    let angle = hue * 0.5 * TAU;
    let turned = max(mix(axis * dot(axis, usual), usual, cos(angle)) + cross(axis, usual) * sin(angle), vec3(0.0));
    return mix(turned, vec3(dot(turned, vec3(1.0 / 3.0))), greyness);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, fish: Fish) -> Corner {
    var species = frame.species[fish.look % DEAD];
    let build = fish.build * (255.0 / 128.0);
    let state = fish.state * (255.0 / 128.0);
    species.height *= build.y;
    if state.x + state.y > 0.0 {
        species.back = own_colour(species.back, state.x, state.y);
        species.belly = own_colour(species.belly, state.x, state.y);
        species.fins = own_colour(species.fins, state.x, state.y);
    }
    let dead = f32((fish.look & DEAD) != 0u);
    if (fish.look & TINTED) != 0u {
        let tint = tint_of(fish.look);
        species.back = tint;
        species.belly = mix(tint, vec3(1.0), 0.1);
        species.fins = tint;
        species.stripes = 0.0;
    }
    // Some fish are smaller and dimmer, as if further from the glass.
    let nearness = random_of(fish.id, 0u);
    let true_length = frame.fish_length * species.size * build.x * mix(0.82, 1.15, nearness);
    let half_length = 0.5 * max(true_length, MIN_PIXELS / frame.pixels_per_cell);
    let side = f32(index & 1u) * 2.0 - 1.0;
    // A fish that swims left is mirrored. Only the dead are upside down.
    let mirror = select(1.0, -1.0, fish.heading.x < 0.0) * (1.0 - 2.0 * dead);
    let bend = fish.bend * mirror * BEND / max(species.height, 1.0);
    // The quad widens on the side to which the tail swings.
    var own = vec2(f32(index >> 1u) * 2.1 - 1.05, side * (HALF_HEIGHT + max(side * bend, 0.0) * f32(frame.shaped_fish)));
    if frame.shaped_fish == 0u && index == 2u {
        own.y = 0.0;
    }
    let heading = select(vec2(1.0, 0.0), normalize(fish.heading), dot(fish.heading, fish.heading) > 1e-12);
    let up = vec2(-heading.y, heading.x) * mirror;
    let place = fish.place + (heading * own.x + up * own.y * species.height) * half_length;

    let light = light_at(fish.place);
    let flash = 0.35 * smoothstep(0.3, 0.8, abs(heading.y));
    // A fish leans into a turn and its flank mirrors the sun, so a flash runs through a wheeling school.
    let is_silvery = f32(frame.is_lit != 0u && (fish.look & TINTED) == 0u && species.size < 3.0);
    let glint = smoothstep(0.3, 0.9, abs(fish.bend)) * light.day * is_silvery;
    species.back = mix(species.back, species.belly * 1.3 + 0.12, 0.7 * glint);
    species.belly *= 1.0 + 0.6 * glint;
    let by_day = filtered(light.depth * 0.6) * (mix(0.7, 1.0, nearness) + flash) * (0.6 + 0.4 * light.day) * sqrt(frame.ambient.rgb * frame.scenery.daylight) * (1.0 - dead) + FIRELIGHT * light.glow;
    let lit = mix(by_day, vec3(1.3), species.glow * (1.0 - dead));
    let pallor = vec3(0.36, 0.34, 0.32) * dead;
    let phase = (fish.beat + random_of(fish.id, 104729u)) * TAU;
    let pixel = 1.0 / (half_length * frame.pixels_per_cell);
    // A fish that is drawn too large is fainter, so that a crowd still shows its density.
    let opacity = clamp(0.5 * true_length / half_length, 0.2, 1.0) * select(1.0, 0.35, frame.heat_view != 0u);
    return Corner(
        clip_position(place),
        place,
        own,
        vec4(species.back * lit + pallor * 0.6, phase),
        vec4(species.belly * lit + pallor, pixel),
        vec4(species.fins * lit + pallor * 0.6, opacity),
        vec4(species.stripes, species.height, 0.07 * build.z * inverseSqrt(max(species.size, 1.0)), bend),
        vec2(build.w, 0.2 * state.z * (0.7 + 0.3 * sin(phase))),
    );
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let cell = cell_at(in.place);
    let visible = in.fins.w * (1.0 - cell.terrain) * select(1.0, 0.45, cell.sways_in != 0u && frame.bent_plants == 0u);
    if frame.shaped_fish == 0u {
        return vec4(mix(in.back.rgb, in.belly.rgb, 0.35), visible);
    }
    let pixel = in.belly.w;
    // A wave runs down the body and grows towards the tail.
    let aft = 0.5 - 0.5 * in.own.x;
    let beat = 0.17 * aft * aft * sin(in.back.w - aft * 3.5) / max(in.build.y, 1.0);
    // In a turn, nose and tail both curve towards its centre.
    let arc = (in.own.x - 0.25) * 0.8;
    let p = vec2(in.own.x, in.own.y - beat - in.build.w * arc * arc);

    // Each part's distance from its edge, positive inside.
    let along = (p.x - 0.15) / 0.85;
    let mouth = length(vec2(p.x - 1.0, p.y * 1.6)) - in.marks.y;
    let body = min(0.29 * (1.0 - along * along) * (1.0 + 0.3 * along) - abs(p.y), mouth);
    let tail = min((-0.5 - p.x) * 0.85 - abs(p.y), min(p.x + 0.8 + 0.5 * abs(p.y), p.x + 1.0));
    let dorsal = min(min(0.56 - 0.95 * (p.x + 0.02) - p.y, p.x - 0.02 + 0.1 * p.y), p.y);
    let pectoral = min(min(0.46 - 1.1 * (p.x - 0.2) + p.y, p.x - 0.33 - 0.3 * p.y), -p.y);
    let eye = in.build.z - length((p - vec2(0.7, 0.05)) * vec2(1.0, in.build.y));

    let in_body = saturate(body * in.build.y / pixel + 0.5);
    let in_fin = saturate(max(tail, max(dorsal, pectoral)) / pixel + 0.5);
    var flank = mix(in.belly.rgb, in.back.rgb, smoothstep(-0.14, 0.06, p.y));
    let stripe = (0.17 - abs(fract((p.x + 0.62) * in.build.x / 1.4) - 0.5)) / (pixel * max(in.build.x, 1.0));
    flank = mix(flank, vec3(0.9), saturate(stripe + 0.5) * min(in.build.x, 1.0));
    let line = saturate(min(0.045 - abs(p.y), 0.55 - p.x) * in.build.y / pixel + 0.5);
    flank = mix(flank, in.belly.rgb * 0.6 + 0.5, line * in.marks.x);
    let colour = mix(in.fins.rgb, flank, in_body) * (1.0 - 0.92 * saturate(eye / pixel + 0.4));
    return vec4(colour, max(in_body, 0.9 * in_fin) * visible);
}
