//! Known losses, indexed by what leads to them.
//!
//! A heap's *company* is the rest of its position. For each company this keeps the heaps that
//! have, beside it, a move to a known loss. One probe then does for all the options of a heap.
//!
//! An entry is four words: the two halves of the set, and each half xored with half of the key.
//! Words from different writes do not fit together, so a torn entry matches nothing.

use std::sync::atomic::Ordering::Relaxed;

use crate::search::{Buckets, Entry, Key};

/// Some heaps within one band of 64 sizes, apart for a company without a star and with one.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeapSet {
    pub band: u16,
    bits: [u64; 2],
}

impl HeapSet {
    #[inline]
    pub fn of(heap: u16, star: bool) -> Self {
        let bit = 1 << (heap % 64);
        Self { band: heap / 64, bits: if star { [0, bit] } else { [bit, 0] } }
    }

    /// Added to the key of a company's heaps, it gives the place of this set's band.
    #[inline]
    pub fn salt(self) -> Key {
        Key::salt(self.band.into())
    }

    /// Adds a set of the same band.
    #[inline]
    pub fn absorb(&mut self, other: Self) {
        self.bits = [self.bits[0] | other.bits[0], self.bits[1] | other.bits[1]];
    }

    /// With its halves changed over, if `flips`.
    #[inline]
    pub fn flipped(self, flips: bool) -> Self {
        Self { bits: if flips { [self.bits[1], self.bits[0]] } else { self.bits }, ..self }
    }
}

/// The heaps of one band and one company are kept at a *place*: the key of the company's heaps,
/// without its star, plus a salt for the band.
pub(super) struct Refutations(Buckets<4>);

impl Refutations {
    pub fn new(mib: usize) -> Option<Self> {
        Buckets::new(mib).map(Self)
    }

    #[cfg(test)]
    pub fn tiny() -> Self {
        Self(Buckets::tiny())
    }

    /// Whether all its memory is in use, so that entries are often crowded out.
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    #[inline]
    pub fn touch(&self, place: Key) {
        self.0.touch(place);
    }

    /// Whether `heap` is known to have a winning move in the company of `place`.
    #[inline]
    pub fn holds(&self, place: Key, heap: u16, star: bool) -> bool {
        for entry in self.0.bucket(place) {
            if let Some(bits) = bits_in(entry, place) {
                return bits[usize::from(star)] >> (heap % 64) & 1 == 1;
            }
            if is_free(entry) {
                break;
            }
        }
        false
    }

    #[inline]
    pub fn add(&self, place: Key, mut set: HeapSet) {
        let (bucket, halves) = (self.0.bucket(place), place.halves());
        let own_or_free = bucket.iter().find_map(|entry| {
            Some((entry, bits_in(entry, place).or(is_free(entry).then_some([0, 0]))?))
        });
        // The older entries, at the front, are of the smaller companies that come up most.
        let (entry, bits) =
            own_or_free.unwrap_or((&bucket[2 + (halves[0] >> 63) as usize], [0, 0]));
        set.absorb(HeapSet { bits, ..set });
        if set.bits != bits {
            let words =
                [halves[0] ^ set.bits[0], halves[1] ^ set.bits[1], set.bits[0], set.bits[1]];
            entry.iter().zip(words).for_each(|(word, value)| word.store(value, Relaxed));
        }
        if own_or_free.is_none() {
            self.0.note_eviction(|entry| entry[0].load(Relaxed) ^ entry[2].load(Relaxed));
        }
    }
}

#[inline]
fn is_free(entry: &Entry<4>) -> bool {
    entry[0].load(Relaxed) == 0
}

#[inline]
fn bits_in(entry: &Entry<4>, place: Key) -> Option<[u64; 2]> {
    let word = |index: usize| entry[index].load(Relaxed);
    let (first, second, without, with) = (word(0), word(1), word(2), word(3));
    (first ^ without == place.halves()[0] && second ^ with == place.halves()[1])
        .then_some([without, with])
}
