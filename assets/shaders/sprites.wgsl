// Draws what shows the flow, each on one quad: specks, streaks, foam, plants, arrows and pumps.
#import shoal::common::{LIQUID, frame, caustics, cell_at, clip_position, colour_of, filtered, is_airy, light_at, sway_at}

const SPECK: u32 = 0u;
const STREAK: u32 = 1u;
const FOAM: u32 = 2u;
const PLANT: u32 = 3u;
const ARROW: u32 = 4u;
const PUMP: u32 = 5u;
// No pump is drawn smaller than this, from its centre to its edge, so that it can be found.
const MIN_PUMP_PIXELS: f32 = 6.0;

// See `view/gpu/flow/sprite.rs`.
struct Sprite {
    @location(0) centre: vec2<f32>,
    @location(1) heading: vec2<f32>,
    @location(2) half_size: vec2<f32>,
    @location(3) amount: f32,
    @location(4) look: u32,
}

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
    // From -1 to 1 over the quad.
    @location(1) own: vec2<f32>,
    // The rest is the same at every corner. `fish.wgsl` says why it is not marked flat.
    @location(2) colour: vec4<f32>,
    // Half its size in pixels, and its heading.
    @location(3) build: vec4<f32>,
    // This is a float, because an integer would have to be marked flat.
    @location(4) shape: f32,
}

// Lit as `lit.wgsl` lights a plant that is not bent.
fn plant_colour(look: u32, place: vec2<f32>) -> vec4<f32> {
    let material = (look >> 8u) & 0xffu;
    let own = colour_of(material, (look >> 16u) & 0xffu);
    let light = light_at(place);
    let dapple = caustics(place / frame.size.y) * light.day * saturate(light.depth * 12.0);
    let lighting = frame.scenery.daylight * filtered(light.depth) * (0.42 + 0.85 * light.day + 0.6 * dapple);
    let is_unlit = max(f32(look >> 24u) / 255.0, 1.0 - frame.scenery.has_sun);
    return vec4(own.rgb * mix(lighting, vec3(1.0), is_unlit), own.a);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, sprite: Sprite) -> Corner {
    let shape = sprite.look & 0xffu;
    let own = vec2(f32(index >> 1u), f32(index & 1u)) * 2.0 - 1.0;
    var centre = sprite.centre;
    var axis = sprite.heading;
    var half_size = sprite.half_size;
    var colour = vec4(vec3(0.86, 0.95, 1.0) * frame.scenery.daylight, sprite.amount);
    if shape == PLANT {
        centre.x -= sway_at(centre) * sprite.amount;
        colour = plant_colour(sprite.look, centre);
    } else if shape == PUMP {
        axis = vec2(1.0, 0.0);
        half_size = max(half_size, vec2(MIN_PUMP_PIXELS / frame.pixels_per_cell));
    } else if shape == SPECK {
        // Deep water is dark, so a dimmer speck stands out as much.
        colour = vec4(0.62, 0.86, 0.95, 0.5 * sprite.amount * exp(-1.2 * light_at(centre).depth));
    }
    let offset = own * half_size;
    let place = centre + axis * offset.x + vec2(-axis.y, axis.x) * offset.y;
    let build = vec4(half_size * frame.pixels_per_cell, sprite.heading);
    return Corner(clip_position(place), place, own, colour, build, f32(shape));
}

// The share of a pixel that an arrow covers. Lengths are in pixels.
fn arrow(point: vec2<f32>, half_size: vec2<f32>) -> f32 {
    let from_tip = half_size.x - point.x;
    let head = min(0.55 * from_tip - abs(point.y), 1.5 * half_size.y - from_tip);
    let shaft = min(0.6 - abs(point.y), from_tip - 1.0);
    return saturate(max(head, shaft) + 0.5);
}

// A rounded frame of brass round smoked glass, with chevrons that run the way it pumps.
fn pump(point: vec2<f32>, half_size: vec2<f32>, heading: vec2<f32>, phase: f32) -> vec4<f32> {
    let shorter = min(half_size.x, half_size.y);
    let rounding = min(0.35 * shorter, 7.0);
    let inside = rounding - length(max(abs(point) - half_size + rounding, vec2(0.0))) + max(min(half_size.x - abs(point.x), half_size.y - abs(point.y)) - rounding, 0.0);
    let rim = saturate(clamp(0.12 * shorter, 1.4, 3.0) + 0.5 - inside);

    let spacing = clamp(shorter, 7.0, 22.0);
    // A wide pump has several lanes of chevrons.
    let width = 2.0 * dot(half_size, abs(heading.yx));
    let lanes = max(round(width / (2.6 * spacing)), 1.0);
    let across = abs(fract((dot(point, vec2(-heading.y, heading.x)) / width + 0.5) * lanes) - 0.5) * width / lanes;
    let along = (dot(point, heading) + 0.9 * across) / spacing - phase;
    let stroke = saturate((0.15 - abs(fract(along) - 0.5)) * spacing + 0.5);
    let chevron = stroke * saturate(0.3 * width / lanes - across + 0.5) * saturate(inside / 2.0 - 1.0) * dot(heading, heading);

    let brass = vec3(0.95, 0.62, 0.2);
    let colour = mix(mix(vec3(0.01, 0.015, 0.025), vec3(1.0, 0.88, 0.62), chevron), brass, rim);
    return vec4(colour, saturate(inside + 0.5) * mix(0.5, 0.95, max(rim, chevron)));
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let shape = u32(round(in.shape));
    let half_size = in.build.xy;
    if shape == PUMP {
        return pump(in.own * half_size, half_size, in.build.zw, in.colour.a);
    }
    if shape == ARROW {
        return vec4(vec3(1.0), in.colour.a * arrow(in.own * half_size, half_size));
    }
    let cell = cell_at(in.place);
    let blob = saturate(1.0 - dot(in.own, in.own));
    // Glowing liquid, such as lava, has neither specks nor foam.
    var cover = blob * f32(cell.phase == LIQUID && cell.glow == 0.0);
    if shape == PLANT {
        cover = 1.0 - cell.terrain;
    } else if shape == STREAK {
        cover = 0.16 * blob * (0.6 + 0.4 * in.own.x) * is_airy(cell);
    } else if shape == FOAM {
        cover *= 0.9 * blob;
    }
    return vec4(in.colour.rgb * frame.ambient.rgb, in.colour.a * cover);
}
