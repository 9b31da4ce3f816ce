// Adds the light round each glowing fish. `view/look/fish.rs` does the same without a GPU.
#import shoal::common::{DEAD, frame, clip_position}

// A halo's radius, in lengths of its fish.
const REACH: f32 = 1.3;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    // From -1 to 1 over the quad.
    @location(0) own: vec2<f32>,
    @location(1) colour: vec3<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) centre: vec2<f32>, @location(5) look: u32) -> Corner {
    let species = frame.species[look % DEAD];
    let glow = species.glow * f32((look & DEAD) == 0u);
    let own = vec2(f32(index >> 1u), f32(index & 1u)) * 2.0 - 1.0;
    // The quad of any other fish has no size.
    let radius = REACH * frame.fish_length * species.size * f32(glow > 0.0);
    return Corner(clip_position(centre + own * radius), own, species.back * glow);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let fall = saturate(1.0 - length(in.own));
    return vec4(in.colour * 0.35 * fall * fall * fall, 1.0);
}
