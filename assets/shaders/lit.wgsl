// Draws the cells with light, texture and smooth edges. `view/look/cells.rs` does the same without a GPU.
#import shoal::common::{Cell, Light, EMPTY, FIRELIGHT, GAS, LIQUID, frame, haze_map, light_map, patterns}
#import shoal::common::{repeating_sampler, smooth_sampler, caustics, cell_at, distance_map}
#import shoal::common::{colour_of, filtered, is_airy, light_at, sway_at, wave, with_murk}

const CLOUDS: u32 = 2u;
// Where the palette's second set of shades starts.
const LIT_SHADES: u32 = 256u;
// What stands in for `marbling` where nothing is murky or glows.
const UNMARBLED: f32 = 0.5;
// The colour in which a glow shows the terrain round it.
const LAMPLIGHT: vec3<f32> = vec3(1.0, 0.45, 0.16);
// Where the relief is looked up a second time, in texels of the light map.
const TOWARDS_SUN: vec2<f32> = vec2(-0.6, 1.2);

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

// Each instance is a rectangle of the picture, for one of the functions at the end; see `view/gpu/regions.rs`.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) region: vec4<f32>) -> Corner {
    let share = select(region.xy, region.zw, vec2(index >= 2u, (index & 1u) == 1u));
    return Corner(vec4(share * 2.0 - 1.0, 0.0, 1.0), frame.view.xy + share * frame.view.zw);
}

// Slanting shafts of light, from 0 to 1. `p` is the place in heights of the world.
fn shafts(p: vec2<f32>) -> f32 {
    let across = p.x + 0.28 * p.y;
    let slow = wave(across * 8.0 + frame.seconds * 0.21);
    let quick = wave(across * 25.0 - frame.seconds * 0.37 + slow * 1.6);
    return smoothstep(-0.5, 2.0, slow + quick);
}

// The colour of the distance. Alpha is how much far rocks darken a liquid.
fn distance_at(place: vec2<f32>) -> vec4<f32> {
    let roots = textureSampleLevel(distance_map, smooth_sampler, place / frame.size, 0.0);
    return vec4(roots.rgb * roots.rgb, roots.a);
}

fn pattern_at(place: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(patterns, repeating_sampler, place / vec2<f32>(textureDimensions(patterns)), 0.0);
}

// The distance, with the clouds that drift over it or the shafts of light that cross it.
fn backdrop(p: vec2<f32>, far: vec3<f32>, light: Light, shaft: f32) -> vec3<f32> {
    let scenery = frame.scenery;
    if scenery.is_submerged != 0.0 {
        return far * (0.6 + 0.4 * light.day) + scenery.shafts * 0.1 * shaft * p.y * p.y * light.day;
    }
    let cover = scenery.cloud_cover * saturate((p.y - scenery.cloud_base) / (1.0 - scenery.cloud_base + 0.01) * 3.0);
    let drifted = p + vec2(frame.seconds * 0.004, 0.0);
    let billows = 0.72 * pattern_at(drifted * vec2(44.0, 190.0)).b
        + 0.28 * pattern_at((drifted + vec2(frame.seconds * 0.002, 0.0)) * vec2(210.0, 420.0)).b;
    let thickness = billows - 0.76 + 0.42 * cover;
    let cloud = mix(scenery.cloud_edge, scenery.cloud_core, saturate(thickness * 5.0));
    return mix(far, cloud, 0.9 * smoothstep(0.0, 0.12, thickness) * saturate(cover * 8.0));
}

// A driver in software runs both sides of every branch, and so pays for every read of a texture in the
// shader. It leaves a loop as soon as it can, so reads that few pixels need are made in loops.

// The cell that is seen at a place. Water plants are drawn from a little to one side, or are sprites.
// Behind a sprite is its liquid, or air if it stands in that.
fn seen_at(place: vec2<f32>) -> Cell {
    let cell = cell_at(place);
    let is_plant = cell.sways_in != 0u;
    let are_sprites = frame.bent_plants != 0u;
    // A sprite looks to both sides for air, and a crown also at the three cells below for its stem.
    let of_sprite = select(2.0 * f32(is_plant), 5.0, cell.is_crown);
    let reads = select(f32(is_plant || cell.phase == LIQUID), of_sprite, are_sprites);
    let sway = sway_at(place);
    var other = cell;
    var stem = cell;
    var air = 0.0;
    for (var nth = 0.0; nth < reads; nth += 1.0) {
        let looks_aside = nth < 2.0;
        let left_or_right = vec2(2.0 * nth - 1.0, 0.0);
        let one_of_three_below = vec2(nth - 3.0, -1.0);
        let around = select(one_of_three_below, left_or_right, looks_aside);
        other = cell_at(place + select(vec2(sway, 0.0), around, are_sprites));
        air += is_airy(other) * f32(looks_aside);
        if !looks_aside && other.sways_in > stem.sways_in {
            stem = other;
        }
    }
    if are_sprites && stem.sways_in != 0u {
        let liquid = select(stem.sways_in, 0u, air > 0.0);
        return Cell(liquid, 128u, cell.celsius, select(LIQUID, EMPTY, air > 0.0), 0.0, 0.0, 0u, false, CLOUDS, stem.opacity);
    }
    if !are_sprites && (other.sways_in == liquid_of(cell) || (is_plant && other.phase == LIQUID)) {
        return other;
    }
    return cell;
}

// The cell's own material if it is a liquid, or the one that it grows in, or 0.
fn liquid_of(cell: Cell) -> u32 {
    return select(cell.sways_in, cell.material, cell.phase == LIQUID);
}

// Turns the share of a place that something takes into a smooth edge one pixel wide.
fn sharpen(share: f32) -> f32 {
    return saturate((share - 0.43) * max(frame.pixels_per_cell, 2.0) + 0.5);
}

// A liquid that has its surface near a place, and the share of it in a wide, flat patch there. That
// levels the steps of single cells on the surface.
struct Surface {
    is_found: bool,
    liquid: Cell,
    wetness: f32,
}

fn surface_near(place: vec2<f32>, way: f32, far: f32, may_be_near: bool) -> Surface {
    var surface = Surface();
    var wet = 0.0;
    var open = 1e-6;
    let first = floor(place.x - 0.5) - 2.5;
    // There are three stages, each of which adds the reads of the next if it succeeds: one for liquid
    // 2.5 cells below, one for terrain in between, and two rows of eight for the patch.
    var reads = f32(may_be_near);
    for (var nth = 0.0; nth < reads; nth += 1.0) {
        let is_other_row = nth >= 10.0;
        let in_patch = vec2(first + nth - select(2.0, 10.0, is_other_row), place.y + way * f32(is_other_row));
        let cell = cell_at(select(in_patch, place - vec2(0.0, select(1.2, 2.5, nth == 0.0)), nth < 2.0));
        if nth == 0.0 {
            surface.liquid = cell;
            reads += f32(cell.phase == LIQUID);
        } else if nth == 1.0 {
            surface.is_found = cell.terrain == 0.0;
            reads += 16.0 * f32(surface.is_found);
        } else {
            let weight = (4.0 - abs(in_patch.x - place.x)) * select(1.0 - far, far, is_other_row);
            wet += weight * f32(liquid_of(cell) != 0u);
            open += weight * (f32(liquid_of(cell) != 0u) + is_airy(cell));
        }
    }
    surface.wetness = wet / open;
    return surface;
}

// Which shade of its palette a murky liquid or an ember has at a place, from 0 to 1.
fn marbling(place: vec2<f32>) -> f32 {
    return smoothstep(0.2, 0.8, pattern_at(place * 1.6 + vec2(1.5, 2.0) * frame.seconds).b);
}

// A clear liquid is darkened by depth and crossed by light. A murky or glowing one is marbled.
fn liquid_colour(liquid: Cell, marble: f32, wetness: f32, light: Light, sun: vec3<f32>, behind: vec3<f32>) -> vec3<f32> {
    let shaft = sun.x;
    let ripple = sun.y;
    let rocks = sun.z;
    let clarity = saturate((1.0 - liquid.opacity) * 5.0);
    let own = colour_of(liquid_of(liquid), select(128u, u32(255.0 * mix(marble, 0.5, clarity)), clarity < 0.95));
    let shadow = (0.42 + 0.58 * light.day) * (1.0 - 0.5 * rocks) * (1.0 - 0.5 * light.relief);
    let deep = own.rgb * frame.scenery.water * exp(-light.depth * vec3(3.6, 2.7, 1.8)) * shadow;
    let fade = exp(-light.depth * 2.6);
    let lit = frame.scenery.shafts * light.day * light.day * (0.22 * shaft * fade + 0.16 * ripple * fade * fade * fade * fade);
    let daylight = mix(frame.scenery.daylight, vec3(1.0), liquid.glow);
    let body = mix(behind, mix(own.rgb * daylight, deep + lit, clarity), saturate(own.a + light.depth * 6.0));
    let foam = saturate(2.2 - 2.2 * wetness) * select(0.8, 0.3, light.depth > 0.04);
    return mix(body, (own.rgb * 0.5 + 0.55) * daylight, foam * (0.65 + 0.35 * ripple) * (1.0 - liquid.glow));
}

// The colour of a solid or a powder. Alpha is its opacity.
fn firm_colour(cell: Cell, place: vec2<f32>, marble: f32, light: Light, ripple: f32) -> vec4<f32> {
    let speckled = colour_of(cell.material, select(LIT_SHADES + cell.shade, u32(255.0 * marble), cell.glow > 0.75));
    if cell.glow > 0.75 {
        return speckled;
    }
    let pattern = dot(pattern_at(place), vec4<f32>(vec4(0u, 1u, 2u, 3u) == vec4(cell.pattern)));
    let strength = select(2.0, 0.6, cell.pattern == CLOUDS);
    let own = speckled.rgb * (1.0 + strength * (pattern - 0.5));
    if frame.scenery.has_sun == 0.0 {
        return vec4(own, speckled.a);
    }
    // A face is bright if there is less terrain towards the sun than here.
    let sunward = place + TOWARDS_SUN * frame.size / vec2<f32>(textureDimensions(light_map));
    let bevel = (light.relief - light_at(sunward).relief) * cell.terrain;
    let dapple = ripple * light.day * light.day * saturate(light.depth * 12.0);
    let amount = 0.42 + 0.8 * light.day + 2.2 * bevel * (0.4 + light.day) + 1.8 * dapple;
    let lit = frame.scenery.daylight * filtered(light.depth) * max(amount, 0.15);
    return vec4(own * mix(lit + LAMPLIGHT * frame.scenery.lamplight * light.glow, vec3(1.0), cell.glow), speckled.a);
}

fn with_haze(behind: vec3<f32>, place: vec2<f32>, light: Light) -> vec3<f32> {
    let haze = textureSampleLevel(haze_map, smooth_sampler, place / frame.size, 0.0);
    if haze.a == 0.0 {
        return behind;
    }
    let billow = pattern_at(place * 1.3 - vec2(2.0, 9.0) * frame.seconds).b;
    let own = pow(saturate(haze.rgb / haze.a), vec3(2.2)) * (0.75 + 0.5 * billow);
    let lit = min(mix(frame.scenery.daylight, vec3(1.0), saturate(light.glow * 8.0)), vec3(1.0));
    return mix(behind, own * lit, saturate(haze.a * (2.4 * billow - 0.2)) * 0.92);
}

// The first of three cells that is of some kind, or else the last.
fn nearest(is_kind: vec4<bool>, own: Cell, beside: Cell, over: Cell) -> Cell {
    if is_kind.x {
        return own;
    }
    if is_kind.y {
        return beside;
    }
    return over;
}

// Adds the night, the shine of what is hot, and the light of what glows nearby.
fn finished(colour: vec3<f32>, cell: Cell, is_firm: bool, light: Light) -> vec4<f32> {
    let shine = saturate((cell.celsius - 450.0) / 1100.0) * (1.0 - cell.glow) * f32(is_firm);
    let hot = mix(vec3(0.7, 0.03, 0.0), vec3(1.0, 0.5, 0.08), shine);
    let own = mix(colour * mix(frame.ambient.rgb, vec3(1.0), cell.glow), hot, sqrt(shine));
    return vec4(own + FIRELIGHT * light.glow * (1.0 - 0.85 * cell.glow) * (0.4 + 3.0 * own.g), 1.0);
}

fn open_liquid(place: vec2<f32>, marble: f32) -> vec4<f32> {
    let p = place / frame.size.y;
    let light = light_at(place);
    let far = distance_at(place);
    let cell = cell_at(place);
    var colour = liquid_colour(cell, marble, 1.0, light, vec3(shafts(p), caustics(p), far.a), far.rgb);
#ifdef HAS_MURK
    colour = with_murk(colour, place, 1.0);
#endif
    return finished(colour, cell, false, light);
}

// The next five give what `at_edges` would, where all cells nearby are of that kind.

@fragment
fn in_air(in: Corner) -> @location(0) vec4<f32> {
    let p = in.place / frame.size.y;
    let light = light_at(in.place);
    var colour = backdrop(p, distance_at(in.place).rgb, light, shafts(p));
#ifdef HAS_MURK
    colour = with_murk(colour, in.place, 0.0);
#endif
    return finished(with_haze(colour, in.place, light), Cell(), false, light);
}

@fragment
fn in_liquid(in: Corner) -> @location(0) vec4<f32> {
    return open_liquid(in.place, marbling(in.place));
}

@fragment
fn in_clear_water(in: Corner) -> @location(0) vec4<f32> {
    return open_liquid(in.place, UNMARBLED);
}

@fragment
fn in_terrain(in: Corner) -> @location(0) vec4<f32> {
    let light = light_at(in.place);
    let cell = cell_at(in.place);
    let firm = firm_colour(cell, in.place, marbling(in.place), light, caustics(in.place / frame.size.y));
    return finished(firm.rgb, cell, true, light);
}

@fragment
fn under_clear_water(in: Corner) -> @location(0) vec4<f32> {
    return with_edges(in.place, true);
}

@fragment
fn at_edges(in: Corner) -> @location(0) vec4<f32> {
    return with_edges(in.place, false);
}

// `is_under_water` is a constant in each call, so the driver leaves out the reads that it rules out.
fn with_edges(place: vec2<f32>, is_under_water: bool) -> vec4<f32> {
    let p = place / frame.size.y;
    let light = light_at(place);
    let distant = distance_at(place);
    let sun = vec3(shafts(p), caustics(p), distant.a);

    // Edges are smoothed over the four nearest cells. The diagonal one may be on the other side of a
    // wall, so it counts towards the shares but never gives its material.
    let from_centre = fract(place) - 0.5;
    let way = select(vec2(-1.0), vec2(1.0), from_centre > vec2(0.0));
    let far = abs(from_centre);
    let near = 1.0 - far;
    let weights = vec4(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y);
    let cell = seen_at(place);
    let beside = cell_at(place + vec2(way.x, 0.0));
    let over = cell_at(place + vec2(0.0, way.y));
    let aslant = cell_at(place + way);

    let is_wet = vec4(liquid_of(cell), liquid_of(beside), liquid_of(over), liquid_of(aslant)) != vec4(0u);
    var liquid = nearest(is_wet, cell, beside, over);
    var colour = distant.rgb;
    var wetness = 1.0;
    var marble = UNMARBLED;
    if !is_under_water {
        colour = backdrop(p, distant.rgb, light, sun.x);
        marble = marbling(place);
        let wet = dot(weights, vec4<f32>(is_wet));
        let dry = dot(weights, vec4(is_airy(cell), is_airy(beside), is_airy(over), is_airy(aslant)));
        wetness = wet / max(wet + dry, 1e-6);
        let surface = surface_near(place, way.y, far.y, light.depth < 0.03 && cell.terrain == 0.0);
        if surface.is_found {
            wetness = surface.wetness;
            if liquid_of(liquid) == 0u {
                liquid = surface.liquid;
            }
        }
    }
    var cover = 0.0;
    if liquid_of(liquid) != 0u {
        // A bubble, or a gap that is about to close, has liquid in front of it.
        cover = select(sharpen(wetness), 1.0, light.depth > 0.04);
        colour = mix(colour, liquid_colour(liquid, marble, wetness, light, sun, distant.rgb), cover);
    }
#ifdef HAS_MURK
    colour = with_murk(colour, place, cover);
#endif

    let terrain = vec4(cell.terrain, beside.terrain, over.terrain, aslant.terrain);
    let is_soft = cell.phase != LIQUID && is_airy(cell) + cell.terrain == 0.0;
    let is_firm = vec4(is_soft || terrain.x > 0.0, terrain.yzw > vec3(0.0));
    if any(is_firm.xyz) {
        let firm = firm_colour(nearest(is_firm, cell, beside, over), place, marble, light, sun.y);
        colour = mix(colour, firm.rgb, firm.a * select(sharpen(dot(weights, terrain)), 1.0, is_soft));
    }

    // A gas hangs as a cloud, in which its single cells show only faintly.
    if !is_under_water && is_airy(cell) > 0.0 {
        colour = with_haze(colour, place, light);
        let is_gas = vec4(cell.phase, beside.phase, over.phase, aslant.phase) == vec4(GAS);
        if any(is_gas.xyz) {
            let gas = nearest(is_gas, cell, beside, over);
            let own = colour_of(gas.material, gas.shade);
            let is_cloud_too_coarse = frame.size.x > 12.0 * f32(textureDimensions(light_map).x);
            let presence = select(0.1 + 0.4 * gas.glow, 1.0, light.depth > 0.03 || is_cloud_too_coarse);
            colour = mix(colour, own.rgb, dot(weights, vec4<f32>(is_gas)) * own.a * presence);
        }
    }

    return finished(colour, cell, is_firm.x, light);
}
