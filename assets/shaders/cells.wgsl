// Colours the raw cells, and draws the backdrop behind the empty ones.
#import shoal::common::{frame, cell_colour, clip_position}

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

// One triangle that covers the world.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let place = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 * frame.size;
    return Corner(clip_position(place), place);
}

// Slanting shafts of light, from 0 to 1.
fn shafts(place: vec2<f32>) -> f32 {
    let across = (place.x + 0.3 * place.y) / frame.size.y;
    let slow = sin(across * 9.0 + frame.seconds * 0.21);
    let quick = sin(across * 23.0 - frame.seconds * 0.33 + slow * 1.5);
    return smoothstep(-0.4, 2.0, slow + quick);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let cell = cell_colour(in.place);
    if frame.sea == 0u {
        return vec4(cell.rgb, 1.0);
    }
    let height = in.place.y / frame.size.y;
    let light = shafts(in.place);
    var water = mix(vec3(0.002, 0.014, 0.045), vec3(0.008, 0.13, 0.24), height * height);
    water += vec3(0.02, 0.075, 0.085) * light * height * height;

    let exposed = 2.0 - cell_colour(in.place + vec2(0.0, 1.0)).a - cell_colour(in.place + vec2(-1.0, 4.0)).a;
    let ground = cell.rgb * vec3(1.5, 1.75, 1.7) * (1.0 + exposed * (0.55 + 0.3 * light));
    return vec4(mix(water, ground, cell.a), 1.0);
}
