//! The method for dense games: look at every split, but through a sieve.
//!
//! Marking a value as seen is a scatter, which no vector does. But after the first few splits
//! nearly every value has been seen before, and the set of those still missing fits in a
//! register. So vectors look each split's value up in it, and only the rare hits are marked.

#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::takes::Takes;
use super::vectors::{SIFT, Vectors, pack};

/// Values are below this, so that vectors may take them as signed.
pub(super) const BOUND: usize = 1 << 15;
/// The most vectors of splits that go through the sieve before it learns from their hits.
const BATCH: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Sieve {
    /// The values of the small parts, from the largest down to heap 1.
    reversed: Vec<u16>,
    /// A ring of the last few rests. Several digits of a code split the same rest, in turn.
    rests: Vec<Rest>,
    marks: Vec<u8>,
    /// The values that no option of the current heap is known to have.
    missing: Vec<u64>,
}

/// What is known of the splits of some number of sticks.
#[derive(Clone, Debug)]
struct Rest {
    sticks: usize,
    /// The splits that were not marked outright, which are those with the largest small parts.
    unmarked: usize,
    missing: Vec<u64>,
    /// The spans of `missing` that have been through the sieve, and so are final.
    sifted: Vec<bool>,
}

impl Sieve {
    /// A sieve for values below `bound`, a power of two.
    pub fn new<V: Vectors>(takes: &Takes, bound: usize) -> Self {
        let bound = bound.max(V::SPAN);
        let (least, most) = takes.splitting_range();
        let missing = vec![0; bound / 64];
        let sifted = vec![false; bound / V::SPAN];
        let rest = Rest { sticks: 0, unmarked: 0, missing: missing.clone(), sifted };
        let rests = vec![rest; (most - least + 1).next_power_of_two()];
        Self { reversed: Vec::new(), rests, marks: vec![0; bound], missing }
    }

    /// The work that [`Self::next`] takes, roughly.
    pub fn cost<V: Vectors>(takes: &Takes, heap: usize, bound: usize) -> u64 {
        (heap / 2 / V::PACE + bound + takes.splitting.len() * (2 + bound / 128)) as u64
    }

    /// The value of the heap after `values`, which is larger than any take.
    #[inline(always)]
    pub fn next<V: Vectors>(&mut self, vectors: V, takes: &Takes, values: &[u16]) -> usize {
        let heap = values.len();
        if self.reversed.len() < heap / 2 {
            self.reversed = values[1..].iter().rev().copied().collect();
        }
        self.missing.fill(!0);
        for &take in &takes.shrinking {
            remove(&mut self.missing, values[heap - take]);
        }
        let words = V::SPAN / 64;
        for (span, missing) in self.missing.chunks_exact_mut(words).enumerate() {
            for sticks in takes.splitting.iter().map(|take| heap - take) {
                let count = takes.split_count(sticks);
                let large = &values[sticks - count..sticks];
                let small = &self.reversed[self.reversed.len() - count..];
                let slot = sticks & (self.rests.len() - 1);
                let rest = &mut self.rests[slot];
                if rest.sticks != sticks {
                    rest.sticks = sticks;
                    rest.mark::<V>(large, small, &mut self.marks);
                }
                let wanted = &mut rest.missing[span * words..][..words];
                if !std::mem::replace(&mut rest.sifted[span], true) {
                    let (large, small) = (&large[..rest.unmarked], &small[..rest.unmarked]);
                    sift(vectors, large, small, (span * V::SPAN) as u16, wanted);
                }
                missing.iter_mut().zip(wanted).for_each(|(all, one)| *all &= *one);
            }
            if let Some(word) = missing.iter().position(|&word| word != 0) {
                return span * V::SPAN + word * 64 + missing[word].trailing_zeros() as usize;
            }
        }
        self.marks.len()
    }
}

impl Rest {
    /// Marks the first splits one by one, since most of them would be hits.
    #[inline(always)]
    fn mark<V: Vectors>(&mut self, large: &[u16], small: &[u16], marks: &mut [u8]) {
        let spare = if V::PACE > 1 { large.len().saturating_sub(marks.len()) } else { 0 };
        self.unmarked = spare - spare % SIFT;
        marks.fill(1);
        let mask = marks.len() - 1;
        for (a, b) in large[self.unmarked..].iter().zip(&small[self.unmarked..]) {
            marks[usize::from(a ^ b) & mask] = 0;
        }
        for (word, bytes) in self.missing.iter_mut().zip(marks.as_chunks().0) {
            *word = pack(bytes);
        }
        self.sifted.fill(false);
    }
}

/// Removes the values of the splits from `wanted`, the span of values from `base` on.
#[inline(always)]
fn sift<V: Vectors>(vectors: V, large: &[u16], small: &[u16], base: u16, wanted: &mut [u64]) {
    let (mut large, mut small) = (large.as_chunks::<SIFT>().0, small.as_chunks::<SIFT>().0);
    let mut hits = [(0u32, 0u32); BATCH];
    let mut batch = BATCH / 8;
    while !large.is_empty() && wanted.iter().any(|&word| word != 0) {
        let start = large.len().saturating_sub(batch);
        // Hits come at random, so they are listed without a branch.
        let mut count = 0;
        for (index, (a, b)) in large[start..].iter().zip(&small[start..]).enumerate() {
            let lanes = vectors.sift(a, b, base, wanted);
            hits[count % BATCH] = ((start + index) as u32, lanes);
            count += usize::from(lanes != 0);
        }
        while count > 0 {
            for entry in 0..std::mem::take(&mut count) {
                let (index, lanes) = hits[entry % BATCH];
                let lane = lanes.trailing_zeros() as usize % SIFT;
                remove(wanted, large[index as usize][lane] ^ small[index as usize][lane] ^ base);
                let others = lanes & (lanes - 1);
                hits[count % BATCH] = (index, others);
                count += usize::from(others != 0);
            }
        }
        (large, small) = (&large[..start], &small[..start]);
        batch = BATCH.min(batch + batch / 2);
    }
}

#[inline(always)]
fn remove(set: &mut [u64], value: u16) {
    set[usize::from(value / 64)] &= !(1 << (value % 64));
}
