// Draws each fish on one quad. A fish's own coordinates run from tail at x = -1 to nose at x = 1,
// with its back at positive y.
#import shoal::common::{frame, cell_colour, clip_position}

const TAU: f32 = 6.2831853;
const HALF_HEIGHT: f32 = 0.55;
// The length in pixels of a fish that would otherwise be too small to see.
const SPECK: f32 = 2.2;

struct Fish {
    @location(0) place: vec2<f32>,
    @location(1) heading: vec2<f32>,
    @location(2) beat: f32,
    @location(3) id: u32,
}

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
    @location(1) own: vec2<f32>,
    @location(2) @interpolate(flat) back: vec3<f32>,
    // The tail's phase, a pixel's size in own coordinates, and the opacity.
    @location(3) @interpolate(flat) pose: vec3<f32>,
}

// A number in [0, 1) that is a fish's own for life.
fn quirk(id: u32, salt: u32) -> f32 {
    let bits = (id + salt) * 0x9e3779b9u;
    return f32(((bits ^ (bits >> 15u)) * 0x85ebca6bu) >> 8u) / 16777216.0;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, fish: Fish) -> Corner {
    let true_length = frame.fish_length * mix(0.85, 1.15, quirk(fish.id, 0u));
    let half_length = 0.5 * max(true_length, SPECK / frame.pixels_per_cell);
    let side = f32(index & 1u) * 2.0 - 1.0;
    var own = vec2(f32(index >> 1u) * 2.1 - 1.05, side * HALF_HEIGHT);
    if frame.shaped_fish == 0u && index == 2u {
        own.y = 0.0;
    }
    // A fish that swims left is mirrored, not upside down.
    let up = vec2(-fish.heading.y, fish.heading.x) * select(1.0, -1.0, fish.heading.x < 0.0);
    let place = fish.place + (fish.heading * own.x + up * own.y) * half_length;

    let back = mix(vec3(0.03, 0.42, 0.85), vec3(0.08, 0.75, 0.72), quirk(fish.id, 7919u));
    let phase = (fish.beat + quirk(fish.id, 104729u)) * TAU;
    let pixel = 1.0 / (half_length * frame.pixels_per_cell);
    // A speck is larger than its fish, so it is fainter, and a crowd still shows its density.
    let opacity = clamp(0.5 * true_length / half_length, 0.2, 1.0);
    return Corner(clip_position(place), place, own, back, vec3(phase, pixel, opacity));
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let visible = in.pose.z * (1.0 - cell_colour(in.place).a);
    if frame.shaped_fish == 0u {
        return vec4(mix(in.back, vec3(1.0), 0.35), visible);
    }
    let pixel = in.pose.y;
    // A wave runs down the body and grows towards the tail.
    let aft = 0.5 - 0.5 * in.own.x;
    let p = vec2(in.own.x, in.own.y - 0.17 * aft * aft * sin(in.pose.x - aft * 3.5));

    // Each part's distance from its edge, positive inside.
    let along = (p.x - 0.17) / 0.83;
    let body = 0.31 * (1.0 - along * along) * (1.0 + 0.3 * along) - abs(p.y);
    let tail = min((-0.45 - p.x) * 0.62 - abs(p.y), min(p.x + 0.84 + 0.55 * abs(p.y), p.x + 1.0));
    let fin = min(min(0.45 - 0.55 * (p.x + 0.05) - p.y, p.x + 0.2 - 0.4 * p.y), p.y);
    let eye = 0.065 - distance(p, vec2(0.68, 0.05));

    let in_body = saturate(body / pixel + 0.5);
    let cover = max(in_body, 0.85 * saturate(max(tail, fin) / pixel + 0.5));
    var colour = mix(in.back, vec3(0.85, 0.93, 0.95), in_body * (1.0 - smoothstep(-0.16, 0.12, p.y)));
    colour *= 1.0 - 0.9 * saturate(eye / pixel + 0.4);
    return vec4(colour, cover * visible);
}
