//! The air in the pockets as a section of the world's state. Their shapes follow from the cells.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Pockets, SavedPocket};
use crate::tick::Section;

/// Far more air than any world can hold, in cells.
const MAX_AMOUNT: f32 = 1e15;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PocketsSection(Vec<SavedPocket>);

impl Section for PocketsSection {
    const TAG: &'static str = "pockets";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        let Pockets { map, list, .. } = world.resource();
        let amounts = map.pockets.iter().zip(list).map(|(extent, pocket)| SavedPocket {
            cell: extent.first.to_array(),
            amount: pocket.amount,
            dry_air: pocket.dry_air,
        });
        Some(Self(amounts.collect())).filter(|section| !section.0.is_empty())
    }

    fn restore(section: Option<&Self>, world: &mut World) {
        let mut pockets = world.resource_mut::<Pockets>();
        pockets.revision = None;
        pockets.restored = section.map(|section| section.0.clone()).unwrap_or_default();
    }

    fn check(&self, _tables: &World) -> Result<(), &'static str> {
        let mut amounts = self.0.iter().flat_map(|pocket| [pocket.amount, pocket.dry_air]);
        let is_possible = amounts.all(|amount| (0.0..=MAX_AMOUNT).contains(&amount));
        if is_possible { Ok(()) } else { Err("the air in a pocket is out of range") }
    }
}
