//! The currents as a section of the world's state: how they are captured, restored and checked.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::currents::{Currents, DetailKey, Field, FieldTile};
use super::rules::MAX_PRESSURE;
use super::{HeldStirrer, MAX_SPEED};
use crate::algorithms::TileKey;
use crate::sand::{GridSize, TILE};
use crate::tick::Section;

impl Section for Currents {
    const TAG: &'static str = "currents";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        let currents = world.resource::<Self>();
        let is_still = currents.liquid.is_still() && currents.air.is_still();
        (!is_still || !currents.gusts.is_empty()).then(|| currents.clone())
    }

    fn restore(section: Option<&Self>, world: &mut World) {
        let size = world.resource::<GridSize>().0;
        let mut currents = section.cloned().unwrap_or_default();
        currents.liquid.0.retain(|tile| is_inside(tile, size));
        currents.air.0.retain(|tile| is_inside(tile, size));
        currents.gusts.retain(|gust| IVec2::from(gust.at).cmplt(size.as_ivec2()).all());
        world.insert_resource(currents);
        world.insert_resource(HeldStirrer::default());
    }

    fn check(&self, tables: &World) -> Result<(), &'static str> {
        let size = tables.resource::<GridSize>().0;
        let is_possible = |field: &Field| {
            field.0.iter().all(|(key, tile)| is_inside(key, size) && is_within_limits(tile))
        };
        let is_in_world = |at: [i32; 2]| IVec2::from(at).as_uvec2().cmplt(size).all();
        let has_possible_gusts = self.gusts.iter().all(|gust| is_in_world(gust.at));
        if is_possible(&self.liquid) && is_possible(&self.air) && has_possible_gusts {
            Ok(())
        } else {
            Err("a current is out of range")
        }
    }

    fn bytes(&self) -> usize {
        (self.liquid.0.len() + self.air.0.len()) * size_of::<FieldTile>()
    }
}

/// The speeds and pressures inside the nodes that walls cut apart, by tile.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PassagesSection(BTreeMap<TileKey, Vec<(DetailKey, f32)>>);

impl Section for PassagesSection {
    const TAG: &'static str = "passages";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        let tiles = world.resource::<Currents>().liquid.0.iter();
        let cut = tiles.filter(|(_, tile)| !tile.details.is_empty());
        Some(Self(cut.map(|(key, tile)| (key, tile.details.clone())).collect()))
            .filter(|section| !section.0.is_empty())
    }

    /// The currents have been restored already.
    fn restore(section: Option<&Self>, world: &mut World) {
        let tiles = &mut world.resource_mut::<Currents>().into_inner().liquid.0;
        tiles.values_mut().for_each(|tile| tile.details.clear());
        for (&key, details) in section.into_iter().flat_map(|section| &section.0) {
            if let Some(tile) = tiles.get_mut(key) {
                tile.details = details.clone();
            }
        }
    }

    fn check(&self, _tables: &World) -> Result<(), &'static str> {
        let limit = |key: DetailKey| if key % 32 < 16 { MAX_SPEED } else { MAX_PRESSURE };
        let is_possible = self.0.values().flatten().all(|&(key, value)| value.abs() <= limit(key));
        if is_possible { Ok(()) } else { Err("a current is out of range") }
    }
}

fn is_inside(tile: TileKey, world_size: UVec2) -> bool {
    IVec2::from(tile).as_uvec2().cmplt(world_size.map(|side| side.div_ceil(TILE as u32))).all()
}

fn is_within_limits(tile: &FieldTile) -> bool {
    let mut speeds = tile.across.iter().chain(&tile.up).flatten();
    speeds.all(|speed| speed.abs() <= MAX_SPEED)
        && tile.pressure.iter().flatten().all(|pressure| pressure.abs() <= MAX_PRESSURE)
}
