//! Heaps without their order, with the key that names them.

use crate::search::Key;

/// All the heaps of one size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pile {
    pub size: u64,
    pub count: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Multiset {
    piles: Vec<Pile>,
    key: Key,
}

impl Multiset {
    /// The piles, by rising size.
    #[inline]
    pub fn piles(&self) -> &[Pile] {
        &self.piles
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.key
    }

    #[inline]
    pub fn add(&mut self, size: u64) {
        self.key = self.key + Key::of(size);
        match self.piles.binary_search_by_key(&size, |pile| pile.size) {
            Ok(index) => self.piles[index].count += 1,
            Err(index) => self.piles.insert(index, Pile { size, count: 1 }),
        }
    }

    /// Removes a heap that is there.
    #[inline]
    pub fn remove(&mut self, size: u64) {
        self.key = self.key - Key::of(size);
        let index = self.piles.partition_point(|pile| pile.size < size);
        self.piles[index].count -= 1;
        if self.piles[index].count == 0 {
            self.piles.remove(index);
        }
    }
}

impl FromIterator<u64> for Multiset {
    fn from_iter<I: IntoIterator<Item = u64>>(sizes: I) -> Self {
        let mut sizes: Vec<u64> = sizes.into_iter().collect();
        sizes.sort_unstable();
        let piles =
            sizes.chunk_by(u64::eq).map(|equal| Pile { size: equal[0], count: equal.len() as u64 });
        Self {
            piles: piles.collect(),
            key: sizes.iter().fold(Key::default(), |key, &size| key + Key::of(size)),
        }
    }
}
