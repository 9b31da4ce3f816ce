//! Shows a great flock from far out, where single fish would look like noise: as a soft map of its
//! density, and streaks that follow those of its fish that go with the flow round them.
//! `crowd.wgsl` draws the same in the window.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::light::blur;
use super::painter::Sheet;
use super::{bilinear, saturate, smoothstep};
use crate::flock::Species;

/// A flock is shown this way once each fish has fewer pixels than this to itself.
const PIXELS_PER_FISH: f32 = 24.0;
/// It is also shown fish by fish while they are at least this many pixels long.
const LONGEST_FISH: f32 = 1.5;
/// There are about this many pixels to each fish that the map counts, and to each that has a streak.
const PIXELS_PER_SAMPLE: f32 = 6.0;
const PIXELS_PER_STREAK: f32 = 22.0;
/// A texel of the map is from one to two times this many pixels wide.
const TEXEL_PIXELS: f32 = 4.0;
/// On a large screen they are wider, so that there are no more than this many.
const MOST_TEXELS: f32 = 60_000.0;
/// The length of a streak and half its width, in pixels. `crowd.wgsl` has them too.
const STREAK: Vec2 = Vec2::new(22.0, 1.1);

/// Which fish stand for a flock. The choice goes by id, so the same ones are followed from frame to frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    /// The shares of the fish that are counted and that have a streak, out of 2^32.
    counted: u32,
    streaked: u32,
    /// The side of a texel of the map, in cells.
    texel: f32,
    /// How many counted fish a texel would hold if they were spread evenly.
    mean: f32,
    /// Fish of a species up to this size are too small to be seen by themselves.
    largest_size: f32,
}

/// One of the fish that stand for a flock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counted {
    pub id: u32,
    /// In cells.
    pub place: Vec2,
    pub velocity: Vec2,
    /// Its tint, or else its species' colour.
    pub colour: Vec3,
}

/// As `crowd.wgsl` reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Streak {
    head: Vec2,
    /// A vector of length 1.
    heading: Vec2,
    colour: Vec4,
}

/// The picture of a flock over the cells in sight.
pub(crate) struct Crowd {
    /// The cells that the map of density covers.
    pub cells: Rect,
    pub size: UVec2,
    /// The square root of the fish's mean colour, and how much they hide. The bottom row comes first.
    pub texels: Vec<[u8; 4]>,
    pub streaks: Vec<Streak>,
}

impl Sampling {
    /// `None` if the fish are few or large enough to be drawn one by one. Lengths are in cells.
    pub(crate) fn of(
        fish: usize,
        fish_length: f32,
        [world, in_sight]: [Vec2; 2],
        pixels_per_cell: f32,
    ) -> Option<Self> {
        let per_cell = fish as f32 / world.element_product();
        let per_pixel = per_cell / (pixels_per_cell * pixels_per_cell);
        let is_noise =
            per_pixel * PIXELS_PER_FISH > 1.0 && fish_length * pixels_per_cell < LONGEST_FISH;
        let share = |pixels: f32| (per_pixel * pixels).recip().min(1.0);
        // A power of two, so that the map stays still while the view zooms.
        let side =
            (TEXEL_PIXELS / pixels_per_cell).max((in_sight.element_product() / MOST_TEXELS).sqrt());
        let texel = side.log2().ceil().exp2();
        (is_noise && fish >= super::CROWD).then(|| Self {
            counted: (share(PIXELS_PER_SAMPLE) * u32::MAX as f32) as u32,
            streaked: (share(PIXELS_PER_STREAK) * u32::MAX as f32) as u32,
            texel,
            mean: per_cell * share(PIXELS_PER_SAMPLE) * texel * texel,
            largest_size: LONGEST_FISH / (fish_length * pixels_per_cell),
        })
    }

    /// Whether it stands for the fish of a species. Larger ones, such as sharks, are still drawn one by one.
    #[inline]
    pub(crate) fn stands_for(self, species: &Species) -> bool {
        species.size <= self.largest_size
    }

    #[inline]
    pub(crate) fn counts(self, id: u32) -> bool {
        Self::lot(id) <= self.counted
    }

    fn streaks(self, id: u32) -> bool {
        Self::lot(id) <= self.streaked
    }

    /// Species are dealt to ids by steps of the golden ratio, so this takes steps of the square root of 2.
    #[inline]
    fn lot(id: u32) -> u32 {
        id.wrapping_mul(0x6a09_e667)
    }
}

/// Warm for a flow to the right and cool for one to the left, and paler if it climbs.
fn colour_of_flow(heading: Vec2) -> Vec3 {
    const LEFT: Vec3 = Vec3::new(0.02, 0.5, 1.0);
    const RIGHT: Vec3 = Vec3::new(1.0, 0.6, 0.12);
    LEFT.lerp(RIGHT, smoothstep(-0.7, 0.9, heading.x)) * (0.85 + 0.2 * heading.y)
}

impl Crowd {
    /// Unless the fish are tinted, their colours also show which way they flow.
    pub(crate) fn new<'a>(
        sampling: Sampling,
        in_sight: Rect,
        counted: impl Iterator<Item = &'a Counted> + Clone,
        is_tinted: bool,
    ) -> Self {
        let first = (in_sight.min / sampling.texel).floor();
        let size = ((in_sight.max / sampling.texel).ceil() - first).max(Vec2::ONE);
        let cells = Rect::from_corners(first * sampling.texel, (first + size) * sampling.texel);
        let size = size.as_ivec2();
        let index = |texel: IVec2| {
            let texel = texel.clamp(IVec2::ZERO, size - 1);
            (texel.y * size.x + texel.x) as usize
        };
        let in_texels = |fish: &Counted| fish.place / sampling.texel - first;
        let mut sums = vec![Vec4::ZERO; size.element_product() as usize];
        let mut flows = sums.clone();
        for fish in counted.clone() {
            let index = index(in_texels(fish).as_ivec2());
            sums[index] += fish.colour.extend(1.0);
            flows[index] += fish.velocity.extend(0.0).extend(0.0);
        }
        // A blur takes the texels at the border to go on for ever, which would make streams of them.
        for (index, flow) in (0..).zip(&mut flows) {
            let texel = IVec2::new(index % size.x, index / size.x);
            if texel.min(size - 1 - texel).min_element() == 0 && size.min_element() > 2 {
                *flow = Vec4::ZERO;
            }
        }
        // The flow is the mean over several schools. Each blur is made twice, which rounds it.
        for (map, reach) in [(&mut sums, 0.4), (&mut flows, 0.8)] {
            (0..2).for_each(|_| blur(map, size.x as usize, Vec4::splat(reach)));
        }
        let shown = |own: Vec3, flow: Vec2| {
            if is_tinted { own } else { own.lerp(colour_of_flow(flow), 0.85) }
        };

        // Schools that go every way cancel out, and leave open water between the streams. A stream
        // is judged against the usual flow in sight, so that a weak drift among small schools shows too.
        let squares: f32 = flows.iter().map(|flow| flow.length_squared()).sum();
        let usual = (squares / flows.len() as f32).sqrt().max(1e-12);
        let stream = |flow: Vec2| smoothstep(0.5, 1.4, flow.length() / usual);
        let texel = |(sum, flow): (&Vec4, &Vec4)| {
            let colour =
                shown(sum.xyz() / sum.w.max(1e-6), (flow.xy() / usual).clamp_length_max(1.0));
            // Only what is denser than the mean shows much, or an even flock would be one flat veil.
            let density = (sum.w / sampling.mean).powi(3);
            let opacity =
                0.25 * density * ((density + 6.0).recip() + stream(flow.xy()) / (density + 1.0));
            (colour.map(f32::sqrt).extend(opacity) * 255.0).as_u8vec4().to_array()
        };
        let streak = |fish: &Counted| {
            let flow = bilinear(in_texels(fish), |texel| flows[index(texel)]).xy();
            let heading = flow.try_normalize()?;
            let agreement = smoothstep(0.0, 0.8, heading.dot(fish.velocity.normalize_or_zero()));
            let opacity = 0.75 * agreement * stream(flow);
            let colour = shown(fish.colour, heading).extend(opacity);
            (opacity > 0.0).then_some(Streak { head: fish.place, heading, colour })
        };
        Self {
            cells,
            size: size.as_uvec2(),
            texels: sums.iter().zip(&flows).map(texel).collect(),
            streaks: counted.filter(|fish| sampling.streaks(fish.id)).filter_map(streak).collect(),
        }
    }

    fn at(&self, place: Vec2) -> Vec4 {
        let size = self.size.as_ivec2();
        let roots =
            bilinear((place - self.cells.min) / self.cells.size() * size.as_vec2(), |texel| {
                let texel = texel.clamp(IVec2::ZERO, size - 1);
                Vec4::from(self.texels[(texel.y * size.x + texel.x) as usize].map(f32::from))
                    / 255.0
            });
        roots * roots.with_w(1.0)
    }
}

pub(super) fn paint(sheet: &mut Sheet, crowd: &Crowd, is_open: impl Fn(Vec2) -> bool) {
    let framing = sheet.framing;
    let mut blend = |pixel: IVec2, colour: Vec4| {
        if is_open(framing.place_of(pixel)) {
            let behind = &mut sheet.pixels[framing.index_of(pixel)];
            *behind = behind.min(Vec3::ONE).lerp(colour.xyz().min(Vec3::ONE), colour.w);
        }
    };
    for pixel in framing.pixels_between(Vec2::ZERO, framing.size.as_vec2()) {
        blend(pixel, crowd.at(framing.place_of(pixel)));
    }
    for streak in &crowd.streaks {
        let head = framing.point_of(streak.head);
        let tail = head - streak.heading * STREAK.x;
        for pixel in framing.pixels_between(head.min(tail) - STREAK.y, head.max(tail) + STREAK.y) {
            let offset = pixel.as_vec2() + 0.5 - tail;
            let own =
                Vec2::new(offset.dot(streak.heading), offset.perp_dot(streak.heading)) / STREAK;
            if (0.0..1.0).contains(&own.x) {
                blend(pixel, streak.colour * Vec3::ONE.extend(own.x * saturate(1.0 - own.y.abs())));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use rand::RngExt;

    use super::*;

    #[test]
    fn streaks_show_a_stream_and_leave_open_the_water_where_fish_go_every_way() {
        let world = Vec2::new(600.0, 200.0);
        let mut rng = crate::testing::rng(4);
        let fish = |id: u32| {
            let place = UVec2::new(id % 600, id / 600).as_vec2();
            let is_in_stream = place.x < 200.0;
            let velocity =
                if is_in_stream { Vec2::Y } else { Vec2::from_angle(rng.random_range(0.0..TAU)) };
            Counted { id, place, velocity, colour: Vec3::ONE }
        };
        let all: Vec<_> = (0..120_000).map(fish).collect();
        let sampling = Sampling::of(all.len(), 0.3, [world; 2], 1.0).unwrap();
        let crowd = Crowd::new(sampling, Rect::from_corners(Vec2::ZERO, world), all.iter(), false);
        assert!(crowd.streaks.len() > 1000, "{}", crowd.streaks.len());
        for streak in &crowd.streaks {
            assert!(streak.head.x < 280.0 && streak.heading.y > 0.9, "{streak:?}");
        }
    }
}
