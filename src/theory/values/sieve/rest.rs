//! The values that the splits of one number of sticks lack.

use super::BOUND;
use crate::theory::values::takes::Takes;
use crate::theory::values::vectors::{SIFT, Vectors};

/// The most vectors of splits that go through the sieve before it learns from their hits.
const BATCH: usize = 64;

/// The mark of a value that has not been seen. Marks are bytes, since setting a bit is slower.
const MISSING: u8 = 0x80;

/// The work of marking 16 splits one by one.
pub(super) const MARKING: usize = 6;
/// How many splits for each possible value are marked before the sieve takes over. Tests
/// lower it, to sift small heaps.
pub(super) const MARKED: usize = if cfg!(test) { 1 } else { 6 };

pub(super) type Marks = [u8; BOUND];

pub(super) fn new_marks() -> Box<Marks> {
    vec![0; BOUND].try_into().expect("the vector has this length")
}

/// What is known of the splits of some number of sticks.
#[derive(Clone, Debug, Default)]
pub(super) struct Rest {
    pub sticks: usize,
    /// Of its splits, those before `unmarked` are left to the sieve, and those from `known` on
    /// had a part that was not finished.
    unmarked: usize,
    known: usize,
    missing: Vec<u64>,
    /// How many spans of `missing` have been through the sieve.
    sifted: usize,
}

/// The values of the two parts of some splits, from the most even split.
#[derive(Clone, Copy)]
pub(super) struct Splits<'a> {
    large: &'a [u16],
    small: &'a [u16],
}

impl<'a> Splits<'a> {
    /// Those of `sticks` whose parts are among `values`.
    #[inline(always)]
    pub fn of(sticks: usize, takes: &Takes, values: &'a [u16], reversed: &'a [u16]) -> Self {
        let count = takes.split_count(sticks);
        let large = &values[sticks - count..sticks.min(values.len())];
        Self { large, small: &reversed[reversed.len() - count..][..large.len()] }
    }
}

/// The work of sifting 16 splits, in as many passes as a typical mex needs spans.
pub(super) fn sifting<V: Vectors>(bound: usize) -> usize {
    if V::SIFTS { (2 * bound / (3 * V::SPAN)).max(2) } else { MARKING }
}

impl Rest {
    /// Marks the least even splits one by one, since most of them would be hits.
    #[inline(always)]
    pub fn begin<V: Vectors>(
        &mut self,
        vectors: V,
        sticks: usize,
        splits: Splits,
        words: usize,
        marks: &mut Marks,
    ) {
        let (Splits { large, small }, bound) = (splits, 64 * words);
        let spare = if sifting::<V>(bound) < MARKING {
            large.len().saturating_sub(MARKED * bound)
        } else {
            0
        };
        (self.sticks, self.unmarked, self.known) = (sticks, spare - spare % SIFT, large.len());
        marks[..bound].fill(MISSING);
        let ((large, last_large), (small, last_small)) =
            (large[self.unmarked..].as_chunks(), small[self.unmarked..].as_chunks());
        for (&a, &b) in large.iter().zip(small) {
            let four = bytemuck::cast::<[u16; 4], u64>(a) ^ bytemuck::cast::<[u16; 4], u64>(b);
            for shift in [0, 16, 32, 48] {
                marks[(four >> shift) as usize % BOUND] = 0;
            }
        }
        for (a, b) in last_large.iter().zip(last_small) {
            marks[usize::from(a ^ b)] = 0;
        }
        self.missing.resize(words, 0);
        for (word, bytes) in self.missing.iter_mut().zip(marks.as_chunks().0) {
            *word = vectors.top_bits(bytes);
        }
        self.sifted = if self.unmarked == 0 { usize::MAX } else { 0 };
    }

    /// Marks the splits whose parts have been finished since it was begun.
    #[inline(always)]
    pub fn catch_up(&mut self, splits: Splits) {
        for place in self.known..splits.large.len() {
            remove(&mut self.missing, splits.large[place] ^ splits.small[place]);
        }
        self.known = splits.large.len();
    }

    /// The values of a span that no split has. Spans are asked for from the lowest.
    #[inline(always)]
    pub fn span<V: Vectors>(
        &mut self,
        vectors: V,
        span: usize,
        splits: Splits,
        marks: &mut Marks,
    ) -> &[u64] {
        let wanted = &mut self.missing[span * V::SPAN / 64..][..V::SPAN / 64];
        if span == self.sifted {
            let (large, small) = (&splits.large[..self.unmarked], &splits.small[..self.unmarked]);
            sift(vectors, large, small, (span * V::SPAN) as u16, wanted, marks);
            self.sifted += 1;
        }
        wanted
    }
}

#[inline(always)]
pub(super) fn remove(set: &mut [u64], value: u16) {
    set[usize::from(value / 64)] &= !(1 << (value % 64));
}

/// Removes the values of the splits from `wanted`, the span of values from `base` on.
#[inline(always)]
fn sift<V: Vectors>(
    vectors: V,
    large: &[u16],
    small: &[u16],
    base: u16,
    wanted: &mut [u64],
    marks: &mut [u8],
) {
    let (mut large, mut small) = (large.as_chunks::<SIFT>().0, small.as_chunks::<SIFT>().0);
    let marks = &mut marks[..V::SPAN];
    marks.fill(MISSING);
    let (mut places, mut hits) = ([0; BATCH], [0; BATCH]);
    let mut batch = BATCH / 8;
    while !large.is_empty() && wanted.iter().fold(0, |any, word| any | word) != 0 {
        let start = large.len().saturating_sub(batch);
        let (left, right) = (&large[start..], &small[start..large.len()]);
        // Hits come at random, so they are listed without a branch.
        let mut count = 0;
        for (place, (a, b)) in left.iter().zip(right).enumerate() {
            let lanes = vectors.sift(a, b, base, wanted);
            (places[count % BATCH], hits[count % BATCH]) = (place as u8, lanes);
            count += usize::from(lanes != 0);
        }
        while count > 0 {
            for entry in 0..std::mem::take(&mut count).min(BATCH) {
                let (place, lanes) = (usize::from(places[entry]), hits[entry]);
                let lane = lanes.trailing_zeros() as usize % SIFT;
                marks[usize::from(left[place][lane] ^ right[place][lane]) % V::SPAN] = 0;
                let others = lanes & (lanes - 1);
                (places[count % BATCH], hits[count % BATCH]) = (place as u8, others);
                count += usize::from(others != 0);
            }
        }
        for (word, bytes) in wanted.iter_mut().zip(marks.as_chunks().0) {
            *word &= vectors.top_bits(bytes);
        }
        (large, small) = (&large[..start], &small[..start]);
        batch = BATCH.min(batch + batch / 2);
    }
}
