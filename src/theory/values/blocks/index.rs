//! The finished heaps, filed by value: as lists, and the latest of them as bitmaps too.

use std::cmp::Reverse;

use crate::theory::values::vectors::{LANES, WORDS};

/// All bitmaps together take this many words, or 8 MiB, at most.
const BITMAP_WORDS: usize = 1 << 20;
/// The words of one bitmap, at most. Tests shorten it, to reach heaps that have left it.
const LONGEST: usize = if cfg!(test) { 48 } else { 4096 };

/// Heaps are filed under a key. It is the value, or in games whose even and odd heaps take
/// different values, the value followed by the heap's parity. Either way, the xor of two parts'
/// keys is the key of their split.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// 1 if keys end in the parity, else 0.
    pub parity: usize,
    /// The heaps from 1 up to this one, which is left out, are filed.
    pub end: usize,
    pub classes: Vec<Class>,
    /// The keys that have heaps, from the most frequent.
    pub order: Vec<u16>,
    bitmaps: Vec<u64>,
    stride: usize,
    /// The place of bit 0 in each bitmap. A heap's place is its size plus [`LANES`], so that a
    /// row may start below heap 0.
    base: usize,
}

/// The heaps with one key.
#[derive(Clone, Debug, Default)]
pub(super) struct Class {
    /// From the smallest.
    pub heaps: Vec<u32>,
    /// The key's place in [`Index::order`].
    pub rank: u32,
    /// How many of the heaps are so small that the other part of their splits is in the bitmaps.
    pub small: u32,
}

impl Index {
    /// An empty index for values below `bound`, whose bitmaps will hold the heaps before `heap`.
    pub fn new(bound: usize, parity: usize, heap: usize) -> Self {
        let keys = bound << parity;
        // One cache line short of a power of two, so that the bitmaps do not evict each other.
        let stride = (BITMAP_WORDS / keys).min(LONGEST) - WORDS;
        let (classes, bitmaps) = (vec![Class::default(); keys], vec![0; keys * stride]);
        let base = base_for(heap, stride);
        Self { parity, end: 1, classes, order: Vec::new(), bitmaps, stride, base }
    }

    #[inline]
    pub fn key(&self, value: usize, heap: usize) -> usize {
        value << self.parity | heap & self.parity
    }

    /// Files the rest of `values`, which is a block's worth at most once the bitmaps have begun.
    pub fn extend(&mut self, values: &[u16]) {
        if values.len() + 2 * LANES + 64 > self.base + 64 * self.stride {
            self.slide(base_for(values.len(), self.stride));
        }
        for (heap, &value) in values.iter().enumerate().skip(self.end) {
            let key = self.key(value.into(), heap);
            let heaps = &mut self.classes[key].heaps;
            if heaps.len() == heaps.capacity() {
                if heaps.is_empty() {
                    self.order.push(key as u16);
                }
                heaps.reserve_exact(heaps.len() / 4 + 16);
            }
            heaps.push(heap as u32);
            if let Some(bit) = (heap + LANES).checked_sub(self.base) {
                self.bitmaps[key * self.stride + bit / 64] |= 1 << (bit % 64);
            }
        }
        self.end = values.len();
    }

    fn slide(&mut self, base: usize) {
        let words = ((base - self.base) / 64).min(self.stride);
        for &key in &self.order {
            let bitmap = &mut self.bitmaps[usize::from(key) * self.stride..][..self.stride];
            bitmap.copy_within(words.., 0);
            bitmap[self.stride - words..].fill(0);
        }
        self.base = base;
    }

    /// Ranks the keys for a block whose first rest is `first`.
    pub fn rank(&mut self, first: usize) {
        self.order.sort_by_key(|&key| Reverse(self.classes[usize::from(key)].heaps.len()));
        let origin = self.origin(first) as u32;
        for (rank, &key) in self.order.iter().enumerate() {
            let class = &mut self.classes[usize::from(key)];
            class.rank = rank as u32;
            // This count hardly moves from one block to the next.
            let mut small = class.small as usize;
            small -= class.heaps[..small].iter().rev().take_while(|&&heap| heap > origin).count();
            small += class.heaps[small..].iter().take_while(|&&heap| heap <= origin).count();
            class.small = small as u32;
        }
    }

    /// Where `heap` is in each bitmap.
    #[inline]
    pub fn origin(&self, heap: usize) -> usize {
        heap + LANES - self.base
    }

    #[inline]
    pub fn bitmap(&self, key: usize) -> &[u64] {
        &self.bitmaps[key * self.stride..][..self.stride]
    }
}

/// The base that fills bitmaps of `stride` words by three quarters, with the heaps before `heap`.
fn base_for(heap: usize, stride: usize) -> usize {
    (heap + LANES).saturating_sub(48 * stride) / 64 * 64
}
