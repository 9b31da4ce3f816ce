//! The number by which a cell names its material, and sets of such numbers.

use bytemuck::{Pod, Zeroable};

/// A material's place in [`Materials`](super::Materials).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct MaterialId(pub(super) u8);

impl MaterialId {
    pub(crate) const EMPTY: Self = Self(0);
    /// What lies beyond the edge of the world: a solid that takes no heat and reacts with nothing.
    pub(crate) const EDGE: Self = Self(u8::MAX);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A set of materials, with a bit for each id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MaterialSet([u64; 4]);

impl MaterialSet {
    #[inline]
    pub(crate) fn contains(&self, id: MaterialId) -> bool {
        self.0[id.index() / 64] >> (id.index() % 64) & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = MaterialId> {
        (0..=u8::MAX).map(MaterialId).filter(move |&id| self.contains(id))
    }

    pub(crate) fn toggle(&mut self, id: MaterialId) {
        self.0[id.index() / 64] ^= 1 << (id.index() % 64);
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl FromIterator<MaterialId> for MaterialSet {
    fn from_iter<I: IntoIterator<Item = MaterialId>>(ids: I) -> Self {
        let mut set = Self::default();
        ids.into_iter().for_each(|id| set.0[id.index() / 64] |= 1 << (id.index() % 64));
        set
    }
}
