//! Finding a sparse space (Berlekamp): a bit mask that divides the heaps into a few *rare* ones
//! and many *common* ones.
//!
//! A heap's *key* is its value with its parity appended as a last bit. The heap is on the odd side
//! if the mask selects an odd number of the key's 1 bits, and otherwise on the even side. One side
//! holds the rare heaps, and the other the common ones. The key of a split is the xor of its parts'
//! keys, so a split on the odd side has one part from each side, and hence a rare part. To find all
//! such splits it is enough to try the few rare heaps.

use super::plain::Takes;

/// How many heaps have each key.
#[derive(Clone, Debug, Default)]
pub(super) struct ValueCounts {
    counts: Vec<u32>,
    /// The heaps from 1 up to this one have been counted or skipped.
    pub last: usize,
    pub total: usize,
}

/// A division of the heaps into rare and common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SparseSpace {
    mask: usize,
    rare_is_odd: bool,
}

#[inline]
fn key(value: usize, heap: usize) -> usize {
    value << 1 | heap & 1
}

impl SparseSpace {
    /// The space of `mask`, if it is one for this game and for the values below `bound`.
    ///
    /// A heap is common if an option with the heap's own value would need a rare part. That fixes
    /// which side is common. The parity bit can be used only if all the remainders of a heap have
    /// the same parity.
    pub fn with_mask(takes: &Takes, mask: usize, bound: usize) -> Option<Self> {
        let odd_take = takes.splitting.first()? & 1;
        let has_one_parity =
            || !takes.unequal && takes.splitting.iter().all(|take| take & 1 == odd_take);
        let is_valid = bound.is_power_of_two() && (1..bound).contains(&(mask >> 1));
        (is_valid && (mask & 1 == 0 || has_one_parity()))
            .then_some(Self { mask, rare_is_odd: mask & odd_take == 1 })
    }

    pub fn mask(self) -> usize {
        self.mask
    }

    /// Whether `heap` is rare if it has this value.
    #[inline]
    pub fn is_rare(self, value: usize, heap: usize) -> bool {
        ((key(value, heap) & self.mask).count_ones() % 2 == 1) == self.rare_is_odd
    }

    /// Whether a value that is common for a heap is also common for the heap `distance` larger.
    pub fn stays_common(self, distance: usize) -> bool {
        self.mask & distance & 1 == 0
    }

    /// The bits of a value below the lowest that the mask selects.
    #[inline]
    fn low_bits(self) -> u16 {
        let of_value = (self.mask >> 1) as u16;
        (of_value - 1) & !of_value
    }

    /// The value without the lowest bit that the mask selects. In a common value the higher bits
    /// decide that one, so this numbers the common values in order.
    #[inline]
    pub fn number(self, value: u16) -> u16 {
        value & self.low_bits() | value >> 1 & !self.low_bits()
    }

    /// The common value of `heap` that has this number.
    #[inline]
    pub fn common_value(self, number: u16, heap: u16) -> u16 {
        let value = number & self.low_bits() | (number & !self.low_bits()) << 1;
        // This is `is_rare` in 16 bits, of which vectors hold the most.
        let is_odd = ((value << 1 | heap & 1) & self.mask as u16).count_ones() % 2 == 1;
        if is_odd == self.rare_is_odd { value | (self.low_bits() + 1) } else { value }
    }
}

impl ValueCounts {
    /// Counts the new heaps of `values`, which are below `bound`, a power of two.
    pub fn extend(&mut self, values: &[u16], bound: usize) {
        self.counts.resize(2 * bound, 0);
        for (heap, &value) in values.iter().enumerate().skip(self.last + 1) {
            self.counts[key(value.into(), heap)] += 1;
        }
        self.total += values.len() - 1 - self.last;
        self.last = values.len() - 1;
    }

    /// The space with the fewest rare heaps, and how many it has, unless all values are 0. The
    /// Walsh-Hadamard transform gives the difference between the two sides for every mask at once.
    pub fn sparsest(&self, takes: &Takes) -> Option<(SparseSpace, usize)> {
        let mut excess: Vec<i64> = self.counts.iter().map(|&count| count.into()).collect();
        for half in (0..excess.len().ilog2()).map(|bit| 1 << bit) {
            for pair in excess.chunks_exact_mut(2 * half) {
                let (low, high) = pair.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let spaces = (0..excess.len()).filter_map(|mask| {
            let space = SparseSpace::with_mask(takes, mask, excess.len() / 2)?;
            let surplus = if space.rare_is_odd { -excess[mask] } else { excess[mask] };
            Some((space, (excess[0] + surplus).unsigned_abs() as usize / 2))
        });
        spaces.min_by_key(|&(_, rare)| rare)
    }

    /// The value that only one heap in 100 exceeds.
    pub fn usual_largest(&self) -> usize {
        let counts = self.counts.chunks_exact(2).map(|parities| parities[0] + parities[1]);
        let (total, mut below) = (counts.clone().sum::<u32>(), 0);
        let is_below = |count: &u32| {
            below += count;
            below < total - total / 100
        };
        counts.take_while(is_below).count()
    }
}
