//! The list of the kinds of state that a world's features have registered.

use std::sync::Arc;

use bevy::prelude::*;

use super::{AnySection, Checksum, Section, State};

/// The order in which the first release hashed these. Other sections follow, in the order of their
/// tags, so that the order of the plugins changes no checksum.
const FIRST_TAGS: [&str; 6] = ["clock", "fish", "life", "hunters", "corpses", "cells"];

/// Every kind of section, in the order in which they are hashed, saved and restored.
#[derive(Resource, Clone, Default)]
pub(crate) struct Register(Vec<Kind>);

/// The functions of one [`Section`] type.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    tag: &'static str,
    pub capture: fn(&World, Option<&State>) -> Option<Arc<dyn AnySection>>,
    pub restore: fn(&State, &mut World),
    pub hash: fn(&World, &mut Checksum),
    decode: Decoder,
}

/// Reads a section's bytes in a save.
pub(crate) type Decoder = fn(&[u8]) -> postcard::Result<Arc<dyn AnySection>>;

impl Kind {
    fn of<S: Section>() -> Self {
        Self {
            tag: S::TAG,
            capture: |world, earlier| {
                let section = S::capture(world, earlier.and_then(State::get))?;
                Some(Arc::new(section))
            },
            restore: |state, world| S::restore(state.get(), world),
            hash: S::hash,
            decode: |bytes| Ok(Arc::new(postcard::from_bytes::<S>(bytes)?)),
        }
    }
}

impl Register {
    pub(super) fn kinds(&self) -> &[Kind] {
        &self.0
    }

    /// `None` if no feature has this tag.
    pub(crate) fn decoder(&self, tag: &str) -> Option<Decoder> {
        self.0.iter().find(|kind| kind.tag == tag).map(|kind| kind.decode)
    }
}

/// Lets a plugin register its state.
pub(crate) trait AddStateSection {
    /// From now on, this state is captured, restored, hashed and saved with the rest.
    fn add_state_section<S: Section>(&mut self) -> &mut Self;
}

impl AddStateSection for App {
    fn add_state_section<S: Section>(&mut self) -> &mut Self {
        let mut register = self.world_mut().get_resource_or_init::<Register>();
        assert!(register.decoder(S::TAG).is_none(), "two sections are tagged `{}`", S::TAG);
        register.0.push(Kind::of::<S>());
        register.0.sort_by_key(|kind| {
            let rank = FIRST_TAGS.iter().position(|&tag| tag == kind.tag);
            (rank.unwrap_or(FIRST_TAGS.len()), kind.tag)
        });
        self
    }
}
