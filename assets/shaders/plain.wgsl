// Draws each cell as a flat square: in its own colour, or in that of a value such as its heat.
#import shoal::common::{Cell, EMPTY, LIQUID, MURK, WATER, frame, overlay_at, with_murk}
#import shoal::common::{backdrop_at, cell_at, clip_position, colour_of, corner_of_view, is_airy}

const VELOCITY: u32 = 1u;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let place = corner_of_view(index);
    return Corner(clip_position(place), place);
}

fn heat_colour(celsius: f32) -> vec3<f32> {
    var colour = mix(vec3(0.19, 0.75, 1.0), vec3(0.05, 0.06, 0.085), smoothstep(-50.0, 20.0, celsius));
    colour = mix(colour, vec3(0.58, 0.06, 0.58), saturate((celsius - 20.0) / 80.0));
    colour = mix(colour, vec3(1.0, 0.06, 0.02), saturate((celsius - 100.0) / 300.0));
    colour = mix(colour, vec3(1.0, 0.51, 0.02), saturate((celsius - 400.0) / 500.0));
    return mix(colour, vec3(1.0, 1.0, 0.83), saturate((celsius - 900.0) / 600.0));
}

// From low to high: deep blue, blue, teal, yellow, nearly white.
fn ramp(level: f32) -> vec3<f32> {
    var colour = mix(vec3(0.008, 0.02, 0.13), vec3(0.01, 0.13, 0.5), saturate(level * 5.0));
    colour = mix(colour, vec3(0.04, 0.36, 0.42), saturate(level * 5.0 - 1.0));
    colour = mix(colour, vec3(0.8, 0.55, 0.04), saturate(level * 3.5 - 1.4));
    return mix(colour, vec3(1.0, 0.96, 0.7), saturate(level * 3.2 - 2.2));
}

// From little to much: plum, deep blue, teal, pale aqua. It has no warm colours, among which fish would be lost.
fn water_ramp(level: f32) -> vec3<f32> {
    var colour = mix(vec3(0.02, 0.002, 0.02), vec3(0.09, 0.015, 0.16), saturate(level * 5.0));
    colour = mix(colour, vec3(0.02, 0.09, 0.4), saturate(level * 5.0 - 1.0));
    colour = mix(colour, vec3(0.01, 0.3, 0.36), saturate(level * 5.0 - 2.0));
    return mix(colour, vec3(0.3, 0.68, 0.55), saturate(level * 2.5 - 1.5));
}

// Liquid and air in the colour of their speed or pressure, or water in that of what it holds. All else is grey.
fn overlay_colour(place: vec2<f32>, cell: Cell) -> vec3<f32> {
    let map = overlay_at(place);
    let own = colour_of(cell.material, cell.shade);
    let grey = vec3(0.02 + 0.25 * dot(own.rgb, vec3(0.3, 0.6, 0.1))) * own.a * f32(cell.phase != EMPTY);
    if frame.overlay == WATER {
        let is_water = cell.phase == LIQUID || cell.sways_in != 0u || (map.a > 0.5 && cell.terrain == 0.0);
        return select(grey, water_ramp(map.r / max(map.b, 0.004)) * select(1.0, 0.6, cell.sways_in != 0u), is_water && map.b > 0.004);
    }
    if cell.phase == LIQUID || cell.sways_in != 0u {
        let level = map.r / max(map.b, 0.004);
        // Bands of equal pressure.
        let band = select(0.86 + 0.14 * fract(level * 16.0), 1.0, frame.overlay == VELOCITY);
        return ramp(level) * band * select(1.0, 0.6, cell.sways_in != 0u);
    }
    let excess = map.g * 2.0 - 1.0;
    let pressure = select(vec3(0.2, 0.1, 0.6), vec3(0.6, 0.16, 0.04), excess > 0.0) * max(abs(excess) - 0.005, 0.0);
    let air = select(pressure, ramp(map.g) * 0.35 * saturate(map.g * 5.0), frame.overlay == VELOCITY);
    return grey + air * is_airy(cell);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let cell = cell_at(in.place);
    if frame.heat_view != 0u {
        let grain = 0.85 + 0.15 * f32(cell.shade) / 255.0;
        let solidity = select(0.25, 1.0, cell.terrain > 0.0 || abs(cell.celsius - 20.0) > 8.0);
        return vec4(heat_colour(cell.celsius) * grain * solidity * f32(cell.phase != EMPTY), 1.0);
    }
    if frame.overlay != 0u && frame.overlay != MURK {
        return vec4(overlay_colour(in.place, cell), 1.0);
    }
    let own = colour_of(cell.material, cell.shade);
    var colour = mix(backdrop_at(in.place), own.rgb, own.a);
    if frame.overlay == MURK && cell.terrain == 0.0 {
        colour = with_murk(colour, in.place, f32(cell.phase == LIQUID));
    }
    return vec4(colour * mix(frame.ambient.rgb, vec3(1.0), cell.glow), 1.0);
}
