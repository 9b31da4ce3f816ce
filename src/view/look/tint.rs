//! Colours that show something about a fish other than its species.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::flock::{FishId, FishState, FlockRules, SpeciesTable, Traits, components_by_id};
use crate::lab::Sample;
use crate::sand::blend;
use crate::scene::{ColourBy, Settings};

/// The colours of a scale, from low to high. All are bright enough to show on a dark sea, and each is
/// lighter than the one before, so the scale reads without telling red from green.
const RAMP: [[u8; 3]; 4] = [[84, 96, 255], [60, 180, 230], [250, 196, 50], [255, 252, 215]];
/// The colours round a circle: yellow, white, blue and a darker rose.
const WHEEL: [[u8; 3]; 5] =
    [[255, 200, 30], [245, 245, 245], [50, 140, 255], [190, 70, 110], [255, 200, 30]];
const GREY: [u8; 3] = [140, 146, 156];
/// Crowding counts the fish within this many flock units.
pub(crate) const CROWD_RADIUS: f32 = 1.0;

/// The crowding or the group of each fish, as a level for [`tint`], sorted by id.
#[derive(Resource, Default)]
pub(crate) struct TintLevels(pub Vec<(FishId, u8)>);

impl TintLevels {
    /// The levels of a sample's fish, and the count that the top of the crowding scale stands for.
    /// `groups` are those that measuring the sample gives.
    pub(crate) fn of_sample(
        sample: &Sample,
        groups: impl Iterator<Item = (usize, u32)>,
        colour_by: ColourBy,
    ) -> (Self, u32) {
        let mut most_crowded = 0;
        let levels: Vec<u8> = match colour_by {
            // A group keeps its colour for as long as it keeps its oldest fish.
            ColourBy::Group => {
                let level = |first: usize| (sample.fish[first].id % 255 * 97 % 255 + 1) as u8;
                groups.map(|(first, size)| if size > 1 { level(first) } else { 0 }).collect()
            }
            ColourBy::Crowding => {
                let counts = sample.crowding(CROWD_RADIUS);
                // The top of the scale is a power of two, so that it does not change in every frame.
                most_crowded = counts.iter().copied().fold(8, u32::max).next_power_of_two();
                counts.iter().map(|count| (count * 255 / most_crowded) as u8).collect()
            }
            _ => Vec::new(),
        };
        let ids = sample.fish.iter().map(|fish| FishId(fish.id));
        (Self(ids.zip(levels).collect()), most_crowded)
    }

    pub(crate) fn of(&self, id: FishId) -> u8 {
        self.0.binary_search_by_key(&id, |&(id, _)| id).map_or(0, |index| self.0[index].1)
    }
}

/// The sRGB colour of a level. For groups, level 0 is a fish on its own.
pub(crate) fn tint(colour_by: ColourBy, level: u8) -> [u8; 3] {
    let share = f32::from(level) / 255.0;
    match colour_by {
        ColourBy::Species => GREY,
        ColourBy::Group if level == 0 => GREY,
        ColourBy::Heading | ColourBy::Group => along(&WHEEL, share),
        ColourBy::Speed | ColourBy::Crowding | ColourBy::Sociability => along(&RAMP, share),
    }
}

/// The colour that lies a share of the way along a scale.
fn along(scale: &[[u8; 3]], share: f32) -> [u8; 3] {
    let steps = share.min(0.9999) * (scale.len() - 1) as f32;
    blend(scale[steps as usize], scale[steps as usize + 1], steps.fract())
}

/// The colour that the view gives each of a world's fish, unless that is its species' own.
pub(super) fn tints_in(world: &World) -> impl Fn(&FishState) -> Option<[u8; 3]> {
    let settings = world.resource::<Settings>();
    let colour_by = settings.view.colour_by;
    let mut levels = TintLevels::default();
    if matches!(colour_by, ColourBy::Crowding | ColourBy::Group) {
        let sample = Sample::take(world, None);
        let (_, groups) = sample.measure(*world.resource());
        (levels, _) = TintLevels::of_sample(&sample, groups, colour_by);
    }
    if colour_by == ColourBy::Sociability {
        let traits = components_by_id::<Traits>(world).into_iter();
        levels.0 = traits.map(|(id, traits)| (FishId(id), level_of_sociability(&traits))).collect();
    }
    move |fish| {
        let level = match colour_by {
            ColourBy::Species => return None,
            // Predators keep their colours, so that they are not taken for the most sociable prey.
            ColourBy::Sociability if world.resource::<SpeciesTable>()[fish.species].hunts => {
                return None;
            }
            ColourBy::Heading => level_of_heading(fish.velocity),
            ColourBy::Speed => level_of_speed(fish.velocity, &settings.flock),
            ColourBy::Crowding | ColourBy::Group | ColourBy::Sociability => {
                levels.of(FishId(fish.id))
            }
        };
        Some(tint(colour_by, level))
    }
}

/// A speed as a level: 0 at the flock's least speed, and 255 at its top speed.
#[inline]
pub(crate) fn level_of_speed(velocity: Vec2, rules: &FlockRules) -> u8 {
    let span = (rules.max_speed - rules.min_speed).max(1e-6);
    ((velocity.length() - rules.min_speed) / span * 255.0) as u8
}

/// The sociability at the two ends of its scale of colours.
pub(crate) const SOCIABILITY_SCALE: [f32; 2] = [-0.25, 1.0];

pub(crate) fn level_of_sociability(traits: &Traits) -> u8 {
    let [low, high] = SOCIABILITY_SCALE;
    (f32::inverse_lerp(low, high, traits.sociability) * 255.0) as u8
}

/// A heading as a level: a full turn has 256, counted anticlockwise from the right.
pub(crate) fn level_of_heading(heading: Vec2) -> u8 {
    (heading.to_angle() / TAU * 256.0) as i32 as u8
}
