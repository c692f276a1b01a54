//! The near splits of a block: those whose larger part is inside it, so whose other part is small.

use crate::theory::values::vectors::{LANES, Vectors};

/// The low bytes of the values that near splits need, laid out for vectors.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Near {
    /// Heaps [`LANES`] down to 1.
    small: [u8; LANES],
    /// The 64 heaps before the block, and then the block.
    large: [u8; 64 + LANES],
    start: usize,
}

impl Near {
    pub fn new(values: &[u16]) -> Self {
        let small = std::array::from_fn(|place| values[LANES - place] as u8);
        Self { small, large: [0; 64 + LANES], start: 0 }
    }

    /// Begins a block after `values`.
    pub fn restart(&mut self, values: &[u16]) {
        self.start = values.len();
        for (byte, &value) in self.large.iter_mut().zip(&values[self.start - 64..]) {
            *byte = value as u8;
        }
    }

    #[inline(always)]
    pub fn record(&mut self, heap: usize, value: usize) {
        self.large[64 + heap - self.start] = value as u8;
    }

    /// Whether a near split of `rest` has `value`. It may try a few far ones too.
    #[inline(always)]
    pub fn has<V: Vectors>(
        &self,
        vectors: V,
        values: &[u16],
        rest: usize,
        value: usize,
        bound: usize,
    ) -> bool {
        let Some(count) = rest.checked_sub(self.start) else { return false };
        let rounded = count.next_multiple_of(64);
        let large = self.large[64 + count - rounded..64 + count].as_chunks().0;
        let small = self.small[LANES - rounded..].as_chunks().0;
        vectors.any_xor(large, small, value as u8)
            && (bound <= 256 || {
                let pairs = values[self.start..rest].iter().rev().zip(&values[1..]);
                pairs.fold(false, |any, (a, b)| any | (a ^ b == value as u16))
            })
    }
}
