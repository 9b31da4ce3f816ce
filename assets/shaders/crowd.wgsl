// Draws a great flock from far out: a map of its density, then streaks. `view/look/crowd.rs` does the same without a GPU.
#import shoal::common::{frame, cell_at, clip_position, corner_of_view, density_map, smooth_sampler}

// The length of a streak and half its width, in pixels.
const STREAK: vec2<f32> = vec2(22.0, 1.1);

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
    // From 0 at a streak's tail to 1 at its head, and from -1 to 1 across it.
    @location(1) own: vec2<f32>,
    @location(2) colour: vec4<f32>,
}

@vertex
fn density_vertex(@builtin(vertex_index) index: u32) -> Corner {
    let place = corner_of_view(index);
    return Corner(clip_position(place), place, vec2(0.0), vec4(0.0));
}

@fragment
fn density_fragment(in: Corner) -> @location(0) vec4<f32> {
    let share = (in.place - frame.density_bounds.xy) / frame.density_bounds.zw;
    let texel = textureSampleLevel(density_map, smooth_sampler, share, 0.0);
    return vec4(texel.rgb * texel.rgb, texel.a * (1.0 - cell_at(in.place).terrain));
}

@vertex
fn streak_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) head: vec2<f32>,
    @location(1) heading: vec2<f32>,
    @location(2) colour: vec4<f32>,
) -> Corner {
    let own = vec2(f32(index >> 1u), f32(index & 1u) * 2.0 - 1.0);
    let offset = (own - vec2(1.0, 0.0)) * STREAK / frame.pixels_per_cell;
    let place = head + heading * offset.x + vec2(-heading.y, heading.x) * offset.y;
    return Corner(clip_position(place), place, own, colour);
}

@fragment
fn streak_fragment(in: Corner) -> @location(0) vec4<f32> {
    return vec4(in.colour.rgb, in.colour.a * in.own.x * (1.0 - abs(in.own.y)) * (1.0 - cell_at(in.place).terrain));
}
