//! The state of a running world, as sections that features register.
//!
//! A feature implements [`Section`] and calls
//! [`add_state_section`](super::AddFeature::add_state_section). Its state is then part of undo,
//! rewind, saves and the checksum, none of which know the feature.

mod checksum;
mod register;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::TickEvents;
pub use checksum::Checksum;
pub(crate) use register::Register;

/// A copy of one feature's state between two ticks.
///
/// Its serialised form is stored in saves, so it must not change once it is released. To store
/// more, add another section.
pub trait Section: Serialize + DeserializeOwned + Debug + Send + Sync + 'static {
    /// The name of the section in a save.
    const TAG: &'static str;

    /// Copies the state, sharing memory with an `earlier` copy from the same world if it can.
    ///
    /// `None` means that the state is that of a new world. It adds nothing to a save or to the
    /// checksum.
    fn capture(world: &World, earlier: Option<&Self>) -> Option<Self>;

    /// Replaces the state. The world's settings and tables are in place, and may differ from those
    /// of the capture: it may be larger or smaller, or have another scale.
    fn restore(section: Option<&Self>, world: &mut World);

    /// Removes what lies in an area of cells, which includes its lower and left edges only. Deleting a
    /// selection and clearing the world call it.
    fn clear(_world: &mut World, _area: IRect) {}

    /// Says what is wrong with a section from a file. `tables` holds the settings, materials,
    /// species and region that it was saved with, as resources.
    fn check(&self, _tables: &World) -> Result<(), &'static str> {
        Ok(())
    }

    /// Its memory in bytes, which counts against the budgets of undo and rewind.
    fn bytes(&self) -> usize {
        postcard::serialize_with_flavor(self, postcard::ser_flavors::Size::default()).unwrap_or(0)
    }

    /// Adds the present state to a checksum.
    fn hash(world: &World, checksum: &mut Checksum) {
        if let Some(section) = Self::capture(world, None) {
            checksum.add_serialised(&(Self::TAG, section));
        }
    }
}

/// A [`Section`] of any type.
pub(crate) trait AnySection: Any + Debug + Send + Sync {
    fn tag(&self) -> &'static str;
    fn encode(&self) -> postcard::Result<Vec<u8>>;
    fn check_against(&self, tables: &World) -> Result<(), &'static str>;
    fn memory(&self) -> usize;
}

impl<S: Section> AnySection for S {
    fn tag(&self) -> &'static str {
        S::TAG
    }

    fn encode(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }

    fn check_against(&self, tables: &World) -> Result<(), &'static str> {
        self.check(tables)
    }

    fn memory(&self) -> usize {
        self.bytes()
    }
}

/// Everything that changes as a world runs. The default is the state of a new, empty world.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    sections: Vec<Arc<dyn AnySection>>,
    notes: RunNotes,
}

/// Data that an observer has recorded about the run so far, such as the Lab's samples.
///
/// They go with a [`State`], so that undo and redo bring back the notes of the run that they return
/// to. No tick reads them, and they are in neither a save nor the checksum.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct RunNotes(Vec<Arc<dyn Any + Send + Sync>>);

impl RunNotes {
    /// The world's note of some type, if it has one.
    pub(crate) fn get<T: Any>(world: &World) -> Option<&T> {
        world.get_resource::<Self>()?.0.iter().find_map(|note| note.downcast_ref())
    }

    /// Gives the world a note, in place of any of its type.
    pub(crate) fn set<T: Any + Send + Sync>(world: &mut World, note: T) {
        let notes = &mut world.get_resource_or_init::<Self>().into_inner().0;
        notes.retain(|old| !old.is::<T>());
        notes.push(Arc::new(note));
    }
}

impl State {
    /// Copies every registered section, sharing memory with an `earlier` state of the same world.
    pub(crate) fn capture(world: &World, earlier: Option<&Self>) -> Self {
        let kinds = world.resource::<Register>().kinds();
        Self {
            sections: kinds.iter().filter_map(|kind| (kind.capture)(world, earlier)).collect(),
            notes: world.get_resource().cloned().unwrap_or_default(),
        }
    }

    /// Restores every registered section. One that this state lacks is reset as in a new world.
    pub(crate) fn restore(&self, world: &mut World) {
        for kind in world.resource::<Register>().kinds().to_vec() {
            (kind.restore)(self, world);
        }
        world.insert_resource(self.notes.clone());
        world.resource_mut::<TickEvents>().forget();
    }

    /// Has every registered section remove what it holds in an area.
    pub(crate) fn clear(world: &mut World, area: IRect) {
        for kind in world.resource::<Register>().kinds().to_vec() {
            (kind.clear)(world, area);
        }
    }

    pub(crate) fn get<S: Section>(&self) -> Option<&S> {
        self.sections().find_map(|section| (section as &dyn Any).downcast_ref())
    }

    #[must_use]
    pub(crate) fn with(mut self, section: impl Section) -> Self {
        self.add(Arc::new(section));
        self
    }

    pub(crate) fn add(&mut self, section: Arc<dyn AnySection>) {
        self.sections.push(section);
    }

    pub(crate) fn sections(&self) -> impl ExactSizeIterator<Item = &dyn AnySection> {
        self.sections.iter().map(|section| &**section)
    }

    /// Its memory in bytes.
    pub(crate) fn bytes(&self) -> usize {
        self.sections().map(AnySection::memory).sum()
    }
}

/// Lets a section hold a vector, as `#[serde(with = "SavedVec2")]`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Vec2")]
pub(crate) struct SavedVec2 {
    x: f32,
    y: f32,
}

/// Lets a section hold a vector of whole numbers, as `#[serde(with = "SavedIVec2")]`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "IVec2")]
pub(crate) struct SavedIVec2 {
    x: i32,
    y: i32,
}
