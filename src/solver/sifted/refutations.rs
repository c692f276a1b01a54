//! Known losses, indexed by what leads to them.
//!
//! A heap's *company* is the rest of its position. For each company this keeps the heaps that
//! have, beside it, a move to a known loss. One probe then does for all the options of a heap.
//!
//! An entry is four words: the two halves of the set, and each half xored with half of the key.
//! Words from different writes do not fit together, so a torn entry matches nothing.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::{Bucket, Buckets, Entry, Key, touch};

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

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Starts to load what is kept at each place that it is given.
    #[inline]
    pub fn fetcher<'a>(&'a self) -> impl Fn(Key) -> Fetched<'a> + Copy {
        let find = self.0.finder();
        move |place| {
            let bucket = find(place);
            touch(bucket);
            Fetched { place, bucket }
        }
    }

    #[inline]
    pub fn add(&self, Fetched { place, bucket }: Fetched, mut set: HeapSet) {
        let halves = place.halves();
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

/// A place whose bucket is on its way to the cache.
#[derive(Clone, Copy)]
pub(super) struct Fetched<'a> {
    place: Key,
    bucket: &'a Bucket<4>,
}

impl Fetched<'_> {
    /// Whether `heap` is known to have a winning move in this company. It takes no branch, since
    /// no processor could predict one.
    #[inline]
    pub fn holds(self, heap: u16, star: bool) -> bool {
        let [first, second] = self.place.halves();
        let is_likely = |entry: &Entry<4>| entry[0].load(Relaxed) ^ entry[2].load(Relaxed) == first;
        let entry = self.bucket[1..].iter().fold(&self.bucket[0], |found, entry| {
            select_unpredictable(is_likely(entry), entry, found)
        });
        let [check, other_check, without, with] = words(entry);
        let bit = select_unpredictable(star, with, without) >> (heap % 64) & 1;
        (check ^ without ^ first) | (other_check ^ with ^ second) | (bit ^ 1) == 0
    }
}

#[inline]
fn words(entry: &Entry<4>) -> [u64; 4] {
    [entry[0].load(Relaxed), entry[1].load(Relaxed), entry[2].load(Relaxed), entry[3].load(Relaxed)]
}

#[inline]
fn is_free(entry: &Entry<4>) -> bool {
    entry[0].load(Relaxed) == 0
}

#[inline]
fn bits_in(entry: &Entry<4>, place: Key) -> Option<[u64; 2]> {
    let [first, second, without, with] = words(entry);
    (first ^ without == place.halves()[0] && second ^ with == place.halves()[1])
        .then_some([without, with])
}
