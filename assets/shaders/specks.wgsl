// Draws each fish that is too small for a shape as one pixel, as bright as its triangle would be.
#import shoal::common::{DEAD, TINTED, frame, cell_at, clip_position, filtered, light_at, tint_of}

struct Point {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
}

@vertex
fn vertex(@location(0) place: vec2<f32>, @location(1) look: u32) -> Point {
    let species = frame.species[look % DEAD];
    let own = select(mix(species.back, species.belly, 0.35), tint_of(look), (look & TINTED) != 0u);
    let light = light_at(place);
    let by_day = filtered(light.depth * 0.6) * (0.6 + 0.4 * light.day) * sqrt(frame.ambient.rgb * frame.scenery.daylight);
    let lit = mix(by_day, vec3(1.3), species.glow);
    let pixels = frame.fish_length * species.size * frame.pixels_per_cell;
    let opacity = clamp(0.65 * pixels, 0.3, 1.0) * select(1.0, 0.35, frame.heat_view != 0u);
    return Point(clip_position(place), vec4(own * lit, opacity * (1.0 - cell_at(place).terrain)));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4<f32> {
    return in.colour;
}
