//! Confirming guesses: each heap must have an option of every rare value below its guess.
//!
//! Such an option is a *witness*. A split is one if its parts' values xor to the value that is
//! wanted, so each small part needs the large part to have one particular value. The guesses come
//! in a *block* of consecutive heaps, and a heap's place in the block is its *lane*. With the small
//! part fixed, the large parts of consecutive heaps are consecutive. So one range of that value's
//! bitmap tries the small part for all lanes, and *covers* those for which it gives a witness.
//!
//! The best small parts, the [`Candidates`], are those that need the most frequent values. Each rare
//! value keeps a list of them that covers nearly every lane. For each lane that is left, a *scan*
//! goes through the heap's splits in order.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::theory::values::plain::Takes;
use crate::theory::values::sparse_space::SparseSpace;
use crate::theory::values::threads::{self, Threads};
use crate::theory::values::vectors::{BitRanges, LANES, LaneBits, Vectors, WORDS};

#[derive(Debug)]
pub(in crate::theory::values) struct Confirmer {
    space: SparseSpace,
    bitmaps: Bitmaps,
    candidates: Candidates,
    /// The heap at which the candidates and the lists start afresh.
    next_renewal: usize,
    /// The lists of each value.
    lists: Vec<WitnessLists>,
    /// The first heap of the block that the lists' lanes are about.
    block: usize,
    /// No scan tries a larger small part.
    pub max_small: usize,
    /// No witness so far has had a larger small part.
    pub largest_small: usize,
    /// The work of the last call.
    work: u64,
}

impl Confirmer {
    /// For values below `bound`, a power of two.
    pub fn new(bound: usize, space: SparseSpace) -> Self {
        Self {
            space,
            bitmaps: Bitmaps::default(),
            candidates: Candidates::default(),
            next_renewal: 0,
            lists: vec![WitnessLists::default(); bound],
            block: 0,
            max_small: usize::MAX,
            largest_small: 0,
            work: 0,
        }
    }

    /// Checks the guesses in `values` from heap `from` on, in the block that starts at `block`. The
    /// first that is wrong gets its rare value, and the later ones are removed. Returns the work.
    pub fn correct<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        block: usize,
        from: usize,
        threads: Threads,
    ) -> u64 {
        if block != self.block && from >= self.next_renewal {
            self.next_renewal = 2 * from;
            self.bitmaps = Bitmaps::new(&values[..from], self.lists.len(), self.max_small);
            self.candidates =
                Candidates::new(takes, &values[..from], self.lists.len(), &self.bitmaps);
            for (value, lists) in (0..).zip(&mut self.lists) {
                *lists = WitnessLists::new(value);
            }
        }
        if block != self.block {
            self.block = block;
            self.bitmaps.move_to(block);
            self.lists.iter_mut().for_each(WitnessLists::begin_block);
        }
        let largest = vectors.run(
            #[inline(always)]
            || self.mark_needed(values, from),
        );
        let guesses = Guesses {
            vectors,
            takes,
            values,
            bitmaps: &self.bitmaps,
            candidates: &self.candidates,
            max_small: self.max_small,
            first_wrong: AtomicUsize::new(usize::MAX),
            largest_small: AtomicUsize::new(self.largest_small.max(self.bitmaps.history)),
            work: AtomicU64::new((values.len() - from + 4 * largest) as u64),
        };
        let shares = &mut vec![(); threads.count_for(self.work)];
        threads::share(shares, self.lists[..largest].chunks_mut(16), |(), lists| {
            let work = vectors.run(
                #[inline(always)]
                || {
                    let mut work = 0;
                    for lists in lists {
                        lists.confirm(&guesses, &mut work);
                    }
                    work
                },
            );
            guesses.work.fetch_add(work, Relaxed);
        });
        let first_wrong = guesses.first_wrong.into_inner();
        (self.work, self.largest_small) =
            (guesses.work.into_inner(), guesses.largest_small.into_inner());
        if first_wrong != usize::MAX {
            let heap = self.bitmaps.first + (first_wrong >> 16);
            self.bitmaps.flip(values, heap..values.len());
            values.truncate(heap);
            values.push(first_wrong as u16);
            self.bitmaps.flip(values, heap..values.len());
        }
        self.work
    }

    /// Follows the removal of `count` values from the middle, a multiple of 8.
    pub fn cut(&mut self, count: usize) {
        if self.block > 0 {
            self.block -= count;
            self.bitmaps.first -= count;
        }
    }

    /// Enters the guesses in the bitmaps, finds the lanes that need each value, and returns the
    /// largest guess.
    #[inline(always)]
    fn mark_needed(&mut self, values: &[u16], from: usize) -> usize {
        self.bitmaps.flip(values, from..values.len());
        let largest = values[from..].iter().fold(0, |largest, &value| value.max(largest)).into();
        let new = lanes_from(from - self.bitmaps.first);
        let mut above = [0; WORDS];
        for (value, lists) in self.lists[..largest].iter_mut().enumerate().rev() {
            let (even, odd) = (self.space.is_rare(value, 0), self.space.is_rare(value, 1));
            let rare = (u64::from(even) | u64::from(odd) << 1) * (u64::MAX / 3);
            let next = self.bitmaps.lanes_of(value + 1);
            for word in 0..WORDS {
                above[word] |= next[word];
                lists.needed[word] = above[word] & new[word] & rare;
            }
        }
        largest
    }
}

fn lanes_from(lane: usize) -> LaneBits {
    std::array::from_fn(|word| u64::MAX.unbounded_shl(lane.saturating_sub(64 * word) as u32))
}

/// The work of trying one entry of a list.
const ENTRY_COST: u64 = 6;
/// A scan of one lane costs about as much as this many entries of a list. So the lists stop growing
/// while a few lanes are left, which only much longer lists would cover.
const ENTRIES_PER_SCAN: usize = 16;

/// The small parts that have made witnesses for one value, and what they show for this block.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct WitnessLists {
    /// The lanes that need a witness.
    needed: LaneBits,
    /// The lanes that have none from the first `tried` of `far`.
    uncovered: LaneBits,
    tried: usize,
    /// The candidates whose large parts lie before the block, so that a wrong guess in the block
    /// does not spoil the witnesses that they gave.
    far: CandidateList,
    near: CandidateList,
    cursor: Cursor,
    value: u16,
}

/// What the threads share while they confirm some guesses.
struct Guesses<'a, V> {
    vectors: V,
    takes: &'a Takes,
    values: &'a [u16],
    bitmaps: &'a Bitmaps,
    candidates: &'a Candidates,
    max_small: usize,
    /// The first lane that is known to lack a witness, and the least value that it lacks, as
    /// `lane << 16 | value`.
    first_wrong: AtomicUsize,
    largest_small: AtomicUsize,
    work: AtomicU64,
}

impl<V: Vectors> Guesses<'_, V> {
    /// Removes from `uncovered` the lanes for which a range of `list`, moved on by `offset` bytes,
    /// shows a witness. It stops when none of `needed` is left, and returns how many entries it used.
    #[inline(always)]
    fn cover(
        &self,
        list: &[BitRanges],
        offset: usize,
        needed: &LaneBits,
        uncovered: &mut LaneBits,
    ) -> usize {
        let (bytes, shifts) = (&self.bitmaps.bytes()[offset..], &self.candidates.shifts);
        self.vectors.cover(bytes, list, shifts, needed, uncovered)
    }
}

impl WitnessLists {
    fn new(value: u16) -> Self {
        Self { value, ..Self::default() }
    }

    fn begin_block(&mut self) {
        (self.uncovered, self.tried) = ([!0; WORDS], 0);
    }

    /// Finds a witness for each lane that needs one, or reports the first that has none.
    #[inline(always)]
    fn confirm<V: Vectors>(&mut self, guesses: &Guesses<V>, work: &mut u64) {
        let Guesses { vectors, takes, values, bitmaps, max_small, .. } = *guesses;
        if self.needed.iter().fold(0, |any, word| any | word) == 0 {
            return;
        }
        let untried = &self.far.entries[self.tried..];
        let far = guesses.cover(untried, 0, &self.needed, &mut self.uncovered);
        self.tried += far;
        let mut uncovered = self.uncovered;
        let near = guesses.cover(&self.near.entries, 0, &self.needed, &mut uncovered);
        *work += 10 + ENTRY_COST * (far + near) as u64;
        while self.is_too_short(&uncovered)
            && let Some((batch, large)) = guesses.candidates.next(self.value, &mut self.cursor)
        {
            let (offset, before) = (usize::from(large) * bitmaps.width, uncovered);
            guesses.cover(batch, offset, &self.needed, &mut self.uncovered);
            (0..WORDS).for_each(|word| uncovered[word] &= self.uncovered[word]);
            if (0..WORDS).any(|word| (before[word] ^ uncovered[word]) & self.needed[word] != 0) {
                self.far.extend(batch, offset);
            }
            *work += 20 + 2 * ENTRY_COST * batch.len() as u64;
        }
        while let Some(lane) = first_of_both(&self.needed, &uncovered) {
            let wrong = lane << 16 | usize::from(self.value);
            if wrong > guesses.first_wrong.load(Relaxed) {
                return;
            }
            let wanted = Wanted { values, heap: bitmaps.first + lane, value: self.value };
            let Some(witness) = wanted.find(vectors, takes, max_small, work) else {
                guesses.first_wrong.fetch_min(wrong, Relaxed);
                return;
            };
            if witness.from + LANES > bitmaps.history {
                guesses.largest_small.fetch_max(witness.from + LANES, Relaxed);
            }
            // The part must stay the smaller one, since Grundy's game forbids equal parts. A move
            // that leaves one heap cannot be shared with the takes that split.
            let is_shared = guesses.candidates.shifts.len() > 1;
            if witness.from + LANES < bitmaps.history.min(bitmaps.first / 2)
                && !(is_shared && witness.from == 0)
                && self.is_too_short(&uncovered)
            {
                let small = wanted.small_of(witness);
                let take = if is_shared { takes.splitting_range().1 } else { witness.take };
                let bit = bitmaps.bit_of(self.value ^ values[small], small + take);
                if small < LANES { &mut self.near } else { &mut self.far }.push(bit);
                guesses.cover(&[BitRanges::one(bit)], 0, &self.needed, &mut uncovered);
                *work += 40;
            }
            uncovered[lane / 64] &= !(1 << (lane % 64));
        }
    }

    /// Whether longer lists would cost less than scans for the lanes that are left.
    #[inline(always)]
    fn is_too_short(&self, uncovered: &LaneBits) -> bool {
        let left: u32 =
            (0..WORDS).map(|word| (self.needed[word] & uncovered[word]).count_ones()).sum();
        left as usize > (self.far.entries.len() + self.near.entries.len()) / ENTRIES_PER_SCAN
    }
}

#[inline(always)]
fn first_of_both(a: &LaneBits, b: &LaneBits) -> Option<usize> {
    let word = (0..WORDS).find(|&word| a[word] & b[word] != 0)?;
    Some(64 * word + (a[word] & b[word]).trailing_zeros() as usize)
}

/// Where a scan found a witness: it takes `take` sticks, and its smaller part is from `from` to
/// `from + LANES`. If `from` is 0, the move leaves one heap.
#[derive(Clone, Copy, Debug)]
struct Witness {
    take: usize,
    from: usize,
}

/// The heap and the value that a witness is wanted for.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    values: &'a [u16],
    heap: usize,
    value: u16,
}

impl Wanted<'_> {
    /// A witness whose smaller part is at most `max_small`. It adds to `work` for what it tries.
    #[inline(always)]
    fn find<V: Vectors>(
        self,
        vectors: V,
        takes: &Takes,
        max_small: usize,
        work: &mut u64,
    ) -> Option<Witness> {
        let Self { values, heap, value } = self;
        if let Some(&take) = takes.shrinking.iter().find(|&take| values[heap - take] == value) {
            return Some(Witness { take, from: 0 });
        }
        // The takes go in turns, since one of them may have no witness at all.
        let mut smalls = 1..1 + LANES;
        while smalls.start <= max_small.min(heap / 2) {
            for &take in &takes.splitting {
                let end = smalls.end.min(takes.split_count(heap - take).min(max_small) + 1);
                let found = self.scan(vectors, take, smalls.start.min(end)..end);
                *work += 20 + (found.unwrap_or(end).saturating_sub(smalls.start) / 32) as u64;
                if let Some(from) = found {
                    return Some(Witness { take, from });
                }
            }
            smalls = smalls.end..4 * smalls.end - 3;
        }
        None
    }

    /// If one of `smalls` makes a witness with `take`, a part shortly before the first that does.
    #[inline(always)]
    fn scan<V: Vectors>(self, vectors: V, take: usize, smalls: Range<usize>) -> Option<usize> {
        let remainder = self.heap - take;
        let small = self.values[smalls.clone()].as_chunks().0;
        let large = &self.values[remainder + 1 - smalls.end..=remainder - smalls.start];
        let mut from = smalls.start;
        for (small, large) in small.iter().zip(large.as_rchunks().1.iter().rev()) {
            if vectors.any_opposite(small, large, self.value) {
                return Some(from);
            }
            from += small.len();
        }
        (from..smalls.end).find(|&small| self.fits(take, small))
    }

    /// The smaller part of `witness`.
    fn small_of(self, witness: Witness) -> usize {
        let mut smalls = witness.from..self.heap;
        smalls.find(|&small| self.fits(witness.take, small)).expect("the witness was found there")
    }

    #[inline(always)]
    fn fits(self, take: usize, small: usize) -> bool {
        self.values[small] ^ self.values[self.heap - take - small] == self.value
    }
}

/// How many of the last heaps show which values are frequent.
const SAMPLE: usize = 8192;
/// Takes that differ by no more than this share their candidates.
const MAX_SHIFT: usize = 16;
/// The most takes that are tried with each small part, if they cannot share it.
const MAX_TAKES: usize = 4;
/// How many entries of candidates are tried, and kept or dropped, together.
const BATCH: usize = 4;
/// The most entries in a [`CandidateList`].
const MAX_ENTRIES: usize = 1024;
/// The most heaps before the block that the [`Bitmaps`] keep.
const MAX_HISTORY: usize = 1 << 16;

#[derive(Debug, Default)]
struct Candidates {
    /// How much less than the largest each take that splits is, if the takes lie close together.
    /// A smaller take leaves the same remainder from an earlier heap, so one range then serves all
    /// takes, shifted by these. Otherwise each take has its own ranges, and this is just 0.
    shifts: Vec<u32>,
    /// The values of recent heaps, from the most frequent.
    frequent: Vec<u16>,
    /// For each value of a small part, where its ranges lie within a bitmap.
    by_small_value: Vec<CandidateList>,
}

/// How far one rare value has come through the candidates.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    frequent: usize,
    entry: usize,
}

impl Candidates {
    /// Those for the heaps after `values`, which are below `bound`. Their large parts lie before
    /// the block but within the bitmaps, and their small parts are always the smaller.
    fn new(takes: &Takes, values: &[u16], bound: usize, bitmaps: &Bitmaps) -> Self {
        let mut counts = vec![0; bound];
        for &value in values.iter().rev().take(SAMPLE.min(values.len() / 2)) {
            counts[usize::from(value)] += 1;
        }
        let mut frequent: Vec<u16> = (0..bound as u16).collect();
        frequent.retain(|&value| counts[usize::from(value)] > 0);
        frequent.sort_by_key(|&value| Reverse(counts[usize::from(value)]));
        let (least, most) = takes.splitting_range();
        let (tried, shifts) = if most - least <= MAX_SHIFT {
            (&[most][..], takes.splitting.iter().map(|take| (most - take) as u32).collect())
        } else {
            (&takes.splitting[..takes.splitting.len().min(MAX_TAKES)], vec![0])
        };
        let mut by_small_value = vec![CandidateList::default(); bound];
        for small in LANES..(bitmaps.history - LANES).min((values.len() - LANES) / 2) {
            for take in tried {
                by_small_value[usize::from(values[small])].push(bitmaps.bit_of(0, small + take));
            }
        }
        Self { shifts, frequent, by_small_value }
    }

    /// The next best candidates for a witness of `value`, and the value of their large parts.
    #[inline(always)]
    fn next(&self, value: u16, cursor: &mut Cursor) -> Option<(&[BitRanges], u16)> {
        loop {
            let large = *self.frequent.get(cursor.frequent)?;
            let entries = &self.by_small_value[usize::from(value ^ large)].entries;
            if let Some(batch) = entries[cursor.entry..].chunks(BATCH).next() {
                cursor.entry += batch.len();
                return Some((batch, large));
            }
            *cursor = Cursor { frequent: cursor.frequent + 1, entry: 0 };
        }
    }
}

/// Some candidates, each given by the first bit of its range.
#[derive(Clone, Debug, Default)]
struct CandidateList {
    /// The ranges of an entry begin at the same bit of a byte, so that one shift serves them all.
    /// An entry that is not full repeats its first range.
    entries: Vec<BitRanges>,
    /// For each bit of a byte, its last entry and how many places are free there.
    open: [(u16, u8); 8],
}

impl CandidateList {
    /// Adds the range that begins at `bit`, unless the list is full.
    #[inline]
    fn push(&mut self, bit: usize) {
        let (range, (entry, free)) = (BitRanges::one(bit), &mut self.open[bit % 8]);
        if *free > 0 {
            self.entries[usize::from(*entry)].bytes[usize::from(*free)] = range.bytes[0];
            *free -= 1;
        } else if self.entries.len() < MAX_ENTRIES {
            (*entry, *free) = (self.entries.len() as u16, range.bytes.len() as u8 - 1);
            self.entries.push(range);
        }
    }

    /// Adds the ranges of `entries`, each `offset` bytes later.
    fn extend(&mut self, entries: &[BitRanges], offset: usize) {
        for &BitRanges { bytes: [first, ref others @ ..], bit } in entries {
            for &byte in others.iter().filter(|&&byte| byte != first).chain([&first]) {
                self.push(8 * (offset + byte as usize) + bit as usize);
            }
        }
    }
}

/// For each value, a bitmap of the recent heaps that have it.
#[derive(Debug, Default)]
struct Bitmaps {
    bytes: Vec<u8>,
    /// How many heaps before the block they keep.
    history: usize,
    /// The bytes of one bitmap. It is an odd number of cache lines, to spread them over the cache.
    width: usize,
    /// The heap in lane 0, a multiple of 8, and the byte of each bitmap that has it.
    first: usize,
    byte: usize,
}

impl Bitmaps {
    /// The bitmaps of the last of `values`, with room for values as large as `bound`.
    fn new(values: &[u16], bound: usize, max_history: usize) -> Self {
        // The more values there are, the farther the best candidates lie apart.
        let wanted = (values.len() / 2).min(128 * bound).clamp(4 * LANES, MAX_HISTORY);
        let history = wanted.min(max_history) / LANES * LANES;
        let (first, width) = (values.len() / 8 * 8, 2 * history / 8 + 64);
        let bytes = vec![0; (bound + 1) * width];
        let mut bitmaps = Self { bytes, history, width, first, byte: history / 8 };
        bitmaps.flip(values, first.saturating_sub(history).max(1)..values.len());
        bitmaps
    }

    /// Moves the lanes on to the block that starts at `heap`.
    fn move_to(&mut self, heap: usize) {
        (self.byte, self.first) = (self.byte + (heap - self.first) / 8, heap / 8 * 8);
        if self.byte + LANES / 8 > self.width {
            for bitmap in self.bytes.chunks_exact_mut(self.width) {
                let kept = self.byte - self.history / 8..self.width;
                bitmap.copy_within(kept.clone(), 0);
                bitmap[kept.len()..].fill(0);
            }
            self.byte = self.history / 8;
        }
    }

    /// Enters `heaps`, or takes them out if they are in.
    #[inline(always)]
    fn flip(&mut self, values: &[u16], heaps: Range<usize>) {
        let (start, values) = (8 * self.byte + heaps.start - self.first, &values[heaps]);
        let (bytes, width) = (&mut self.bytes[..], self.width);
        let (head, rest) = values.split_at((start.wrapping_neg() % 8).min(values.len()));
        let (eights, tail) = rest.as_chunks::<8>();
        let mut flip_byte = |byte: usize, first_bit: usize, values: &[u16]| {
            for (bit, &value) in (first_bit..).zip(values) {
                bytes[usize::from(value) * width + byte] ^= 1 << bit;
            }
        };
        flip_byte(start / 8, start % 8, head);
        for (byte, eight) in (start.div_ceil(8)..).zip(eights) {
            flip_byte(byte, 0, eight);
        }
        flip_byte(start.div_ceil(8) + eights.len(), 0, tail);
    }

    /// The lanes whose heaps have `value`.
    #[inline(always)]
    fn lanes_of(&self, value: usize) -> LaneBits {
        let mut lanes = [0; WORDS];
        let words = self.bytes[value * self.width + self.byte..][..LANES / 8].as_chunks().0;
        for word in 0..WORDS {
            lanes[word] = u64::from_le_bytes(words[word]);
        }
        lanes
    }

    /// The bytes in which [`Self::bit_of`] counts.
    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        &self.bytes[self.byte - self.history / 8..]
    }

    /// The first bit of the range that shows for which lanes the heap `distance` back has `value`.
    #[inline(always)]
    fn bit_of(&self, value: u16, distance: usize) -> usize {
        8 * usize::from(value) * self.width + self.history - distance
    }
}
