//! A map from the tiles of a world to values, in which a look-up is two array reads.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The column and the row of a tile, counted in tiles from the world's lower left corner.
pub(crate) type TileKey = [i32; 2];

/// No world has this many tiles along a side. A map makes room for every tile up to its highest key,
/// so a damaged file must not name one beyond.
pub(crate) const MOST_TILES_A_SIDE: i32 = 1024;

/// Values for some tiles. They are listed, and saved, in the order of their keys.
#[derive(Clone, Debug)]
pub(crate) struct TileMap<T> {
    columns: Vec<Vec<Option<T>>>,
    len: usize,
}

impl<T> Default for TileMap<T> {
    fn default() -> Self {
        Self { columns: Vec::new(), len: 0 }
    }
}

impl<T> TileMap<T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Any key may be asked for, also one outside the world.
    #[inline(always)]
    pub(crate) fn get(&self, [x, y]: TileKey) -> Option<&T> {
        self.columns.get(x as usize)?.get(y as usize)?.as_ref()
    }

    pub(crate) fn get_mut(&mut self, [x, y]: TileKey) -> Option<&mut T> {
        self.columns.get_mut(x as usize)?.get_mut(y as usize)?.as_mut()
    }

    pub(crate) fn contains(&self, key: TileKey) -> bool {
        self.get(key).is_some()
    }

    /// The value of a tile of the world, which is made if it has none.
    #[inline]
    pub(crate) fn get_or_insert_with(&mut self, key: TileKey, make: impl FnOnce() -> T) -> &mut T {
        if !self.contains(key) {
            self.make_room_for(key);
            self.len += 1;
        }
        self.columns[key[0] as usize][key[1] as usize].get_or_insert_with(make)
    }

    /// Gives a tile of the world a value, in place of any that it had.
    pub(crate) fn insert(&mut self, key: TileKey, value: T) {
        self.remove(key);
        self.get_or_insert_with(key, || value);
    }

    pub(crate) fn remove(&mut self, [x, y]: TileKey) -> Option<T> {
        let value = self.columns.get_mut(x as usize)?.get_mut(y as usize)?.take()?;
        self.len -= 1;
        Some(value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (TileKey, &T)> {
        self.columns.iter().enumerate().flat_map(|(x, column)| {
            let slots = column.iter().enumerate();
            slots.filter_map(move |(y, value)| Some(([x as i32, y as i32], value.as_ref()?)))
        })
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = TileKey> {
        self.iter().map(|(key, _)| key)
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.columns.iter_mut().flatten().flatten()
    }

    /// Moves the values of another map into this one.
    pub(crate) fn append(&mut self, mut other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        let keys: Vec<_> = other.keys().collect();
        self.extend(keys.into_iter().filter_map(|key| Some((key, other.remove(key)?))));
    }

    /// Keeps only the tiles whose keys pass a test.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(TileKey) -> bool) {
        for key in self.keys().filter(|&key| !is_kept(key)).collect::<Vec<_>>() {
            self.remove(key);
        }
    }

    fn make_room_for(&mut self, key: TileKey) {
        assert!(is_possible(key), "the tile {key:?} lies outside every world");
        let [x, y] = key.map(|along| along as usize);
        if self.columns.len() <= x {
            self.columns.resize_with(x + 1, Vec::new);
        }
        let column = &mut self.columns[x];
        if column.len() <= y {
            // Columns are mostly filled from the bottom up, and would otherwise grow for each tile.
            column.resize_with((y + 1).next_multiple_of(8), || None);
        }
    }
}

fn is_possible(key: TileKey) -> bool {
    key.iter().all(|along| (0..MOST_TILES_A_SIDE).contains(along))
}

impl<T> Extend<(TileKey, T)> for TileMap<T> {
    fn extend<I: IntoIterator<Item = (TileKey, T)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.insert(key, value));
    }
}

impl<T> FromIterator<(TileKey, T)> for TileMap<T> {
    fn from_iter<I: IntoIterator<Item = (TileKey, T)>>(entries: I) -> Self {
        let mut map = Self::default();
        map.extend(entries);
        map
    }
}

impl<T: Serialize> Serialize for TileMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A save starts a map with its length, which a list tells and the iterator does not.
        serializer.collect_map(self.iter().collect::<Vec<_>>())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TileMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = BTreeMap::<TileKey, T>::deserialize(deserializer)?;
        if !entries.keys().copied().all(is_possible) {
            return Err(de::Error::custom("a tile lies outside every world"));
        }
        Ok(entries.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_map_lists_finds_and_saves_the_same_tiles_as_a_sorted_map_after_any_changes() {
        let mut rng = crate::testing::rng(5);
        let mut map = TileMap::default();
        let mut expected = BTreeMap::new();
        for value in 0..500_u32 {
            let key = [rng.random_range(0..7), rng.random_range(0..20)];
            match value % 5 {
                0 => assert_eq!(map.remove(key), expected.remove(&key)),
                1 => assert_eq!(
                    map.get_or_insert_with(key, || value),
                    expected.entry(key).or_insert(value)
                ),
                2 if value % 35 == 2 => {
                    map.retain(|[x, _]| x != key[0]);
                    expected.retain(|&[x, _], _| x != key[0]);
                }
                _ => {
                    map.append([(key, value)].into_iter().collect());
                    expected.insert(key, value);
                }
            }
            let asked = [rng.random_range(-2..9), rng.random_range(-2..30)];
            assert_eq!(map.get(asked), expected.get(&asked));
            assert_eq!(map.len(), expected.len());
        }
        let saved = postcard::to_stdvec(&map).unwrap();
        assert_eq!(saved, postcard::to_stdvec(&expected).unwrap());
        let opened: TileMap<u32> = postcard::from_bytes(&saved).unwrap();
        assert!(opened.iter().eq(expected.iter().map(|(&key, value)| (key, value))));
    }

    #[test]
    fn a_saved_tile_that_no_world_has_is_refused() {
        for key in [[-1, 0], [0, i32::MAX]] {
            let saved = postcard::to_stdvec(&BTreeMap::from([(key, 0_u32)])).unwrap();
            assert!(postcard::from_bytes::<TileMap<u32>>(&saved).is_err(), "{key:?}");
        }
    }
}
