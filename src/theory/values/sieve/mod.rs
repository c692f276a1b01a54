//! The method for dense games: look at every split, but through a sieve.
//!
//! Marking a value as seen is a scatter, which no vector does. But after the first few splits
//! nearly every value has been seen before, and the set of those still missing fits in a
//! register. So vectors look each split's value up in it, and only the rare hits are marked.

#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

mod rest;

use self::rest::{MARKED, MARKING, Marks, Rest, Splits, new_marks, remove, sifting};
use super::takes::Takes;
use super::threads;
use super::vectors::Vectors;

/// Values are below this, so that vectors may take them as signed.
pub(super) const BOUND: usize = 1 << 15;
/// The most rests that threads work on ahead of the heaps.
const AHEAD: usize = 128;
#[derive(Clone, Debug)]
pub(super) struct Sieve {
    /// The values of the small parts, from the largest down to heap 1.
    reversed: Vec<u16>,
    /// A ring of rests, which are what a move leaves to be split. Several digits of a code split
    /// the same rest, in turn.
    rests: Vec<Rest>,
    /// The rests below this one have been begun by threads.
    ahead: usize,
    marks: Box<Marks>,
    /// The values that no option of the current heap is known to have.
    missing: Vec<u64>,
}

impl Sieve {
    /// A sieve for values below `bound`, a power of two.
    pub fn new<V: Vectors>(takes: &Takes, bound: usize) -> Self {
        let (least, most) = takes.splitting_range();
        Self {
            reversed: Vec::new(),
            rests: vec![Rest::default(); (most - least + 1 + AHEAD).next_power_of_two()],
            ahead: 0,
            marks: new_marks(),
            missing: vec![0; bound.max(V::SPAN) / 64],
        }
    }

    /// The work for a heap, roughly.
    pub fn cost<V: Vectors>(takes: &Takes, heap: usize, bound: usize) -> u64 {
        let marked = (heap / 2).min(MARKED * bound);
        let splits = marked * MARKING + (heap / 2 - marked) * sifting::<V>(bound).min(MARKING);
        (100 + splits / 16 + takes.splitting.len() * (4 + bound / 128)) as u64
    }

    /// Has threads do most of the work for the next few heaps below `end`, if that pays. They
    /// cannot finish it, since each heap is a part of the next one's splits.
    pub fn work_ahead<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &[u16],
        end: usize,
        quota: u64,
        allowed: usize,
    ) {
        let (heap, words) = (values.len(), self.missing.len());
        let first = heap - takes.splitting_range().0;
        let cost = Self::cost::<V>(takes, heap, 64 * words);
        let count = ((threads::quota(allowed, quota) / cost) as usize)
            .min(AHEAD)
            .min(end - heap)
            .min(first / 2);
        let threads = threads::worthwhile(allowed, count as u64 * cost).min(count);
        if threads < 2 || first < self.ahead {
            return;
        }
        self.reverse(values);
        self.ahead = first + count;
        // With one rest to a heap, the first missing value is likely its mex.
        let recent = values[heap - 64..].iter().max().map_or(0, |&most| most.into());
        let least_spans = if takes.splitting.len() == 1 { 1 } else { recent / V::SPAN + 1 };
        let (reversed, mask) = (&self.reversed, self.rests.len() - 1);
        let due = self
            .rests
            .iter_mut()
            .enumerate()
            .map(|(slot, rest)| (first + (slot.wrapping_sub(first) & mask), rest));
        let mut due: Vec<_> = due.filter(|(sticks, _)| *sticks < first + count).collect();
        let mut shares: Vec<_> = due.chunks_mut(count.div_ceil(8 * threads)).collect();
        threads::sum(threads, &mut shares, |share| {
            vectors.run(
                #[inline(always)]
                || {
                    let marks = &mut *new_marks();
                    for (sticks, rest) in share.iter_mut() {
                        let splits = Splits::of(*sticks, takes, values, reversed);
                        rest.begin(vectors, *sticks, splits, words, marks);
                        for span in 0..64 * words / V::SPAN {
                            let missing = rest.span(vectors, span, splits, marks);
                            if span + 1 >= least_spans && missing.iter().any(|&word| word != 0) {
                                break;
                            }
                        }
                    }
                },
            );
            0
        });
    }

    /// Makes sure of the small parts of every rest that may be begun after `values`.
    fn reverse(&mut self, values: &[u16]) {
        if self.reversed.len() < 3 * values.len() / 4 {
            self.reversed.clear();
            self.reversed.extend(values[1..].iter().rev());
        }
    }

    /// The value of the heap after `values`, which is larger than any take.
    #[inline(always)]
    pub fn next<V: Vectors>(&mut self, vectors: V, takes: &Takes, values: &[u16]) -> usize {
        let (heap, words, mask) = (values.len(), self.missing.len(), self.rests.len() - 1);
        self.reverse(values);
        self.missing.fill(!0);
        for &take in &takes.shrinking {
            remove(&mut self.missing, values[heap - take]);
        }
        for (span, missing) in self.missing.chunks_exact_mut(V::SPAN / 64).enumerate() {
            for sticks in takes.splitting.iter().map(|take| heap - take) {
                let splits = Splits::of(sticks, takes, values, &self.reversed);
                let rest = &mut self.rests[sticks & mask];
                if rest.sticks != sticks {
                    rest.begin(vectors, sticks, splits, words, &mut self.marks);
                }
                rest.catch_up(splits);
                let lacking = rest.span(vectors, span, splits, &mut self.marks);
                missing.iter_mut().zip(lacking).for_each(|(all, one)| *all &= *one);
            }
            if let Some(word) = missing.iter().position(|&word| word != 0) {
                return span * V::SPAN + word * 64 + missing[word].trailing_zeros() as usize;
            }
        }
        64 * words
    }
}
