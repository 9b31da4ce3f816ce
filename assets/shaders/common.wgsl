// What the cell and fish shaders share. Places are in cells, with y up.
#define_import_path shoal::common

struct Frame {
    size: vec2<f32>,
    pixels_per_cell: f32,
    seconds: f32,
    fish_length: f32,
    shaped_fish: u32,
    sea: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var cells: texture_2d<u32>;
@group(0) @binding(2) var palette: texture_2d<f32>;

fn clip_position(place: vec2<f32>) -> vec4<f32> {
    return vec4(place / frame.size * 2.0 - 1.0, 0.0, 1.0);
}

// The colour of the cell at a place. Alpha is 1 for terrain.
fn cell_colour(place: vec2<f32>) -> vec4<f32> {
    let cell = textureLoad(cells, vec2<i32>(clamp(place, vec2(0.0), frame.size - 1.0)), 0);
    return textureLoad(palette, cell.yx, 0);
}
