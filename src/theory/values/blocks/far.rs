//! The far splits of a block: those whose parts were both finished before it began.
//!
//! A value that needs a rare part gets all the rare parts, and then its row is the whole truth.
//! Any other value is easy to reach, and gets a few pieces of common parts, to fill most of its row.

use super::tile::{Bitmaps, Layout, PIECE, Parts, Tile};
use crate::theory::values::vectors::{GROUP, Row, Vectors, WORDS};

/// What is known of one value in this block, and how hard to look for it.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Target {
    /// The rests that are known to have a split of this value.
    pub found: Row,
    pub value: usize,
    /// Whether it gets the rare parts.
    pub exhaustive: bool,
    /// How many more pieces of common parts it gets.
    pub pieces: usize,
    /// How many common parts it should get in a block.
    budget: usize,
    /// The work that heaps have spent in this block on scans that found the value.
    pub regret: usize,
}

impl Target {
    pub fn new(value: usize) -> Self {
        Self { value, budget: 2 * PIECE, ..Self::default() }
    }

    /// Begins a block. The budget follows demand: large values are seldom candidates, and the
    /// last few lanes of a row cost more to fill than to scan.
    pub fn restart(&mut self, exhaustive: bool, easy: bool, most: usize) {
        let unspent = self.pieces * PIECE;
        self.budget = if self.regret > (self.budget + PIECE) / 5 {
            (self.budget + self.budget / 4 + PIECE).min(most)
        } else {
            (self.budget - unspent / 4) * 31 / 32
        };
        self.pieces = if easy { self.budget / PIECE } else { 0 };
        (self.exhaustive, self.regret) = (exhaustive, 0);
        // The shifts lose the last lanes, which no block uses. They must not keep a row from full.
        self.found = [0; WORDS];
        self.found[WORDS - 1] = 0xFF << 56;
    }

    #[inline(always)]
    fn wants_piece(&self) -> bool {
        self.pieces > 0 && self.found.iter().fold(!0, |all, word| all & word) != !0
    }

    #[inline(always)]
    fn take_piece(&mut self) -> bool {
        let wanted = self.wants_piece();
        self.pieces -= usize::from(wanted);
        wanted
    }
}

/// What the searches of one block read.
#[derive(Clone, Copy)]
pub(super) struct Far<'a, V> {
    pub vectors: V,
    pub layout: Layout,
    /// The values of the heaps before the block.
    pub values: &'a [u16],
    /// The rest in lane 0.
    pub first: usize,
}

impl<V: Vectors> Far<'_, V> {
    /// Gives the targets their parts of `tiles`, and returns the work.
    pub fn sweep(
        self,
        tiles: &[Tile],
        targets: &mut Vec<&mut Target>,
        bitmaps: &mut Bitmaps,
    ) -> u64 {
        targets.retain(|target| target.exhaustive || target.pieces > 0);
        let mut work = 0;
        for tile in tiles {
            let pieces = targets.iter().map(|target| target.pieces).max().unwrap_or(0);
            let common = &tile.common[..pieces.min(tile.common.len())];
            let used = common.iter().chain([&tile.rare]).filter(|parts| parts.count > 0);
            let ranges = used.map(|parts| parts.range.clone());
            let Some(parts) = ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else {
                continue;
            };
            work += bitmaps.with(self.values, self.first, tile.number, parts, |bitmaps| {
                let exhaustive = targets
                    .iter_mut()
                    .filter_map(|target| target.exhaustive.then_some(&mut **target));
                let mut work = self.gather(bitmaps, &tile.rare, exhaustive);
                for piece in common {
                    let hungry = targets
                        .iter_mut()
                        .filter_map(|target| target.take_piece().then_some(&mut **target));
                    work += self.gather(bitmaps, piece, hungry);
                }
                work
            });
            targets.retain(|target| target.exhaustive || target.wants_piece());
        }
        work
    }

    /// Adds the splits with these parts to the targets' rows, and returns the work.
    fn gather<'a>(
        self,
        bitmaps: &[u8],
        parts: &Parts,
        mut targets: impl Iterator<Item = &'a mut Target>,
    ) -> u64 {
        self.vectors.run(
            #[inline(always)]
            || {
                let mut work = 0;
                while let Some(lead) = targets.next() {
                    let group = [Some(lead), targets.next(), targets.next(), targets.next()];
                    let mut offsets = [0; GROUP];
                    for (member, target) in group.iter().flatten().enumerate() {
                        offsets[member] = target.value * self.layout.width;
                    }
                    let rows = self.vectors.gather(bitmaps, &parts.bytes, offsets);
                    for (member, target) in group.into_iter().flatten().enumerate() {
                        (0..WORDS).for_each(|word| target.found[word] |= rows[member][word]);
                    }
                    work += (GROUP * (parts.count + 16) / 2) as u64;
                }
                work
            },
        )
    }
}
