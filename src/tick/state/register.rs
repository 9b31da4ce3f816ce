//! The list of the kinds of state that a world's features have registered.

use std::sync::Arc;

use bevy::prelude::*;

use super::{AnySection, Checksum, Section, State};

/// Every kind of section. They are hashed, saved and restored in the order in which they were
/// added.
#[derive(Resource, Clone, Default)]
pub(crate) struct Register(Vec<Kind>);

/// The functions of one [`Section`] type.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    tag: &'static str,
    pub capture: fn(&World, Option<&State>) -> Option<Arc<dyn AnySection>>,
    pub restore: fn(&State, &mut World),
    pub clear: fn(&mut World, IRect),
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
            clear: S::clear,
            hash: S::hash,
            decode: |bytes| Ok(Arc::new(postcard::from_bytes::<S>(bytes)?)),
        }
    }
}

impl Register {
    pub(super) fn kinds(&self) -> &[Kind] {
        &self.0
    }

    /// The function that reads the section with this tag, or `None` if no feature has registered
    /// it.
    pub(crate) fn decoder(&self, tag: &str) -> Option<Decoder> {
        self.0.iter().find(|kind| kind.tag == tag).map(|kind| kind.decode)
    }

    pub(crate) fn tags(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|kind| kind.tag)
    }

    pub(crate) fn add<S: Section>(&mut self) {
        assert!(self.decoder(S::TAG).is_none(), "two sections are tagged `{}`", S::TAG);
        self.0.push(Kind::of::<S>());
    }
}
