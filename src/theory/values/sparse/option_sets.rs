//! Collecting, for many heaps at once, the common values that their options have.
//!
//! The common values are numbered from 0 up, and 16 consecutive numbers make a *group*. One vector
//! instruction can turn a number's place in its group into a bit of a set, for many heaps at once.
//! So each group has a row of bytes, one for each heap: the place of the heap's value in that
//! group, or [`ABSENT`] if it is in another.
//!
//! Fix the rare part of a split. As the heap goes through a *block* of consecutive heaps, the other
//! part goes through consecutive heaps too, and so through consecutive bytes of a row. A heap's place
//! in the block is its *lane*. An option is *far* if all its parts lie before the block, whatever
//! the lane, and otherwise *near*.

use std::ops::Range;

use crate::theory::values::plain::Takes;
use crate::theory::values::sparse_space::SparseSpace;
use crate::theory::values::threads::{self, Threads};
use crate::theory::values::vectors::{
    ABSENT, FAR_WIDTH, GROUP, LANES, MARGIN, RarePart, STRIP, Vectors,
};

/// The most heaps in a row.
const MAX_WIDTH: usize = 2048;

/// A row of bytes for each group.
#[derive(Debug)]
struct GroupRows {
    /// The bytes of a row. It is a power of two, so an xor leads from one row to another.
    width: usize,
    bytes: Vec<u8>,
    /// Working memory: the group and the place of each heap that is being filled in.
    groups: Vec<u8>,
    places: Vec<u8>,
}

impl GroupRows {
    /// Rows for the common values below `bound`.
    fn new(bound: usize, width: usize) -> Self {
        let bytes = vec![ABSENT; (bound / 2).div_ceil(GROUP) * width + MARGIN];
        Self { width, bytes, groups: vec![0; width], places: vec![0; width] }
    }

    /// Fills `columns` with the heaps from `first` on. Rare heaps are absent from every row, and so
    /// are those before heap 1 or after `values`.
    #[inline(always)]
    fn fill(&mut self, columns: Range<usize>, first: isize, heaps: Heaps) {
        let Self { groups, places, .. } = self;
        places[..columns.len()].fill(ABSENT);
        let known = |heap: isize| heap.max(1).cast_unsigned().min(heaps.values.len());
        let known = known(first)..known(first + columns.len().cast_signed());
        let column = |heap: usize| (heap.cast_signed() - first).cast_unsigned().min(columns.len());
        let pairs =
            groups[column(known.start)..].iter_mut().zip(&mut places[column(known.start)..]);
        for ((group, place), &value) in pairs.zip(&heaps.values[known.clone()]) {
            let number = heaps.space.number(value);
            (*group, *place) = (group_of(number), place_of(number));
        }
        let rare = &heaps.rare[heaps.rare.partition_point(|&heap| heap < known.start)..];
        for &heap in rare.iter().take_while(|&&heap| heap < known.end) {
            places[column(heap)] = ABSENT;
        }
        for (row, bytes) in (0..=u8::MAX).zip(self.bytes.chunks_exact_mut(self.width)) {
            write_row(&mut bytes[columns.clone()], row, groups, places);
        }
    }

    /// Fills the columns from `first` with common heaps whose values have these numbers.
    #[inline(always)]
    fn set(&mut self, first: usize, numbers: &[u16; STRIP]) {
        let (mut groups, mut places) = ([0; STRIP], [0; STRIP]);
        for lane in 0..STRIP {
            (groups[lane], places[lane]) = (group_of(numbers[lane]), place_of(numbers[lane]));
        }
        for (row, bytes) in (0..=u8::MAX).zip(self.bytes.chunks_exact_mut(self.width)) {
            write_row(&mut bytes[first..first + STRIP], row, &groups, &places);
        }
    }

    fn clear(&mut self, columns: Range<usize>) {
        for bytes in self.bytes.chunks_exact_mut(self.width) {
            bytes[columns.clone()].fill(ABSENT);
        }
    }
}

#[inline(always)]
fn group_of(number: u16) -> u8 {
    (number / GROUP as u16) as u8
}

#[inline(always)]
fn place_of(number: u16) -> u8 {
    (number % GROUP as u16) as u8
}

#[inline(always)]
fn write_row(bytes: &mut [u8], row: u8, groups: &[u8], places: &[u8]) {
    for ((byte, &group), &place) in bytes.iter_mut().zip(groups).zip(places) {
        *byte = place | if group == row { 0 } else { ABSENT };
    }
}

/// A part whose value has this number, and whose other parts begin at `column` of rows of `width`.
fn rare_part(number: u16, column: usize, width: usize) -> RarePart {
    let start = usize::from(group_of(number)) * width + column;
    RarePart { start: start as u32, place: place_of(number) }
}

/// The heaps whose values are known.
#[derive(Clone, Copy)]
pub(super) struct Heaps<'a> {
    pub values: &'a [u16],
    /// Those that are rare, in order.
    pub rare: &'a [usize],
    pub space: SparseSpace,
}

/// For each remainder of a block, a set of the values of one group.
pub(super) type GroupSets = [u16; LANES];

/// A *tile*: rare parts so close together that all their other parts fit in the fastest cache.
#[derive(Debug)]
struct Tile {
    /// It has the rare heaps from `number * tile_length` up.
    number: usize,
    parts: Vec<RarePart>,
    /// From the smallest of those heaps to the largest.
    heaps: Range<usize>,
}

/// What one thread needs for its share of the tiles.
#[derive(Debug)]
struct Share {
    rows: GroupRows,
    sets: Vec<GroupSets>,
}

/// The splits whose rare part is so large that the other part lies before the block.
#[derive(Debug)]
pub(super) struct FarSplits {
    bound: usize,
    /// The width of the rows, and how many heaps a tile covers.
    width: usize,
    tile_length: usize,
    tiles: Vec<Tile>,
    /// The tiles before this one have been added to the sets of this block.
    next_tile: usize,
    shares: Vec<Share>,
}

impl FarSplits {
    pub fn new(bound: usize) -> Self {
        let width = if bound <= 512 { MAX_WIDTH } else { MAX_WIDTH / 2 };
        let (tiles, shares) = (Vec::new(), Vec::new());
        Self { bound, width, tile_length: width - LANES, tiles, next_tile: 0, shares }
    }

    /// Adds a rare heap that is larger than those before it, and whose value has this number.
    pub fn add(&mut self, heap: usize, number: u16) {
        let tile = heap / self.tile_length;
        if self.tiles.last().is_none_or(|last| last.number != tile) {
            self.tiles.push(Tile { number: tile, parts: Vec::new(), heaps: heap..heap });
        }
        let last = self.tiles.len() - 1;
        let column = self.tile_length - 1 - heap % self.tile_length;
        self.tiles[last].parts.push(rare_part(number, column, self.width));
        self.tiles[last].heaps.end = heap + 1;
    }

    /// Empties the sets for a new block, which needs this many groups.
    pub fn restart(&mut self, groups: usize) {
        self.next_tile = 0;
        for share in &mut self.shares {
            share.sets.clear();
            share.sets.resize(groups, [0; LANES]);
        }
    }

    pub fn is_done(&self) -> bool {
        self.next_tile == self.tiles.len()
    }

    /// The sets that each thread has filled, by group.
    pub fn sets(&self) -> impl Iterator<Item = &[GroupSets]> {
        self.shares.iter().map(|share| &share.sets[..])
    }

    /// Adds the splits of some more tiles for the remainders from `first`, and returns the work.
    pub fn advance<V: Vectors>(
        &mut self,
        vectors: V,
        heaps: Heaps,
        first: usize,
        groups: usize,
        quota: u64,
        threads: Threads,
    ) -> u64 {
        let cost = |tile: &Tile| (6 * groups * tile.parts.len() + 50 + self.bound / 4) as u64;
        let (start, mut work) = (self.next_tile, 0);
        while let Some(tile) =
            self.tiles.get(self.next_tile).filter(|_| work < threads.quota(quota))
        {
            work += cost(tile);
            self.next_tile += 1;
        }
        let count = threads.count_for(work);
        while self.shares.len() < count {
            let rows = GroupRows::new(self.bound, self.width);
            self.shares.push(Share { rows, sets: vec![[0; LANES]; groups] });
        }
        let (tiles, tile_length) = (&self.tiles[start..self.next_tile], self.tile_length);
        threads::share(&mut self.shares[..count], tiles.iter(), |share, tile| {
            vectors.run(
                #[inline(always)]
                || share.add(vectors, heaps, first, tile, tile_length),
            );
        });
        work
    }
}

impl Share {
    /// Adds the splits with a part in `tile` to the sets of the remainders from `first`.
    #[inline(always)]
    fn add<V: Vectors>(
        &mut self,
        vectors: V,
        heaps: Heaps,
        first: usize,
        tile: &Tile,
        tile_length: usize,
    ) {
        let (largest, smallest) = (tile.heaps.end - 1, tile.heaps.start);
        let columns = tile_length - 1 - largest % tile_length
            ..tile_length - 1 - smallest % tile_length + LANES;
        self.rows.fill(columns, first.cast_signed() - largest.cast_signed(), heaps);
        for (group, sets) in self.sets.iter_mut().enumerate() {
            for (step, sets) in sets.as_chunks_mut().0.iter_mut().enumerate() {
                let (row, column) = (group * self.rows.width, step * FAR_WIDTH);
                vectors.add_far_splits(&self.rows.bytes, &tile.parts, row, column, sets);
            }
        }
    }
}

/// The options that one heap gives to the heaps 0 to 15 after it, as sets of 64 numbers.
type ShortOptions = [u64; STRIP];

/// The options that depend on the last few hundred heaps: splits with a small rare part, and moves
/// that leave one heap. Each is the heap at a fixed distance back, with a fixed value xored in.
///
/// Vectors add them to the sets of a *strip* of 16 heaps at once. That misses the options at
/// distances so short that they lie within the strip, and those come from a table.
#[derive(Debug)]
pub(super) struct NearOptions {
    parts: Vec<RarePart>,
    /// The largest distance, which is also the column of the block's first heap.
    reach: usize,
    rows: GroupRows,
    /// The distances below a strip's length, from the least, and the numbers that they xor in.
    short: (Vec<usize>, Vec<u16>),
    /// For each 64 numbers that are in use, the short options of a heap with each number.
    pub tables: Vec<Vec<ShortOptions>>,
    bound: usize,
}

impl NearOptions {
    pub fn new(takes: &Takes, heaps: Heaps, bound: usize) -> Self {
        let Heaps { values, rare, space } = heaps;
        let small = rare.iter().take_while(|&&part| part < LANES);
        let splits = small.flat_map(|&part| {
            takes.splitting.iter().map(move |take| (part + take, space.number(values[part])))
        });
        let single = takes.shrinking.iter().filter(|&&take| space.stays_common(take));
        let mut options: Vec<_> = splits.chain(single.map(|&take| (take, 0))).collect();
        // The nearest come last, since they wait for the values of the strip before.
        options.sort_unstable_by(|a, b| b.cmp(a));
        options.dedup();
        let reach = options.first().map_or(0, |&(distance, _)| distance);
        let part = |&(distance, number)| rare_part(number, reach - distance, MAX_WIDTH);
        Self {
            parts: options.iter().map(part).collect(),
            reach,
            rows: GroupRows::new(bound, MAX_WIDTH),
            short: options.into_iter().rev().filter(|&(distance, _)| distance < STRIP).unzip(),
            tables: Vec::new(),
            bound,
        }
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    pub fn short_distances(&self) -> &[usize] {
        &self.short.0
    }

    /// Begins a block after `heaps`, whose sets have this many `words` of 64 numbers.
    #[inline(always)]
    pub fn restart(&mut self, heaps: Heaps, words: usize) {
        let first = (heaps.values.len() - self.reach).cast_signed();
        self.rows.fill(0..self.reach + LANES, first, heaps);
        for word in self.tables.len()..words {
            self.tables
                .push((0..self.bound / 2).map(|number| self.short_options(number, word)).collect());
        }
    }

    fn short_options(&self, number: usize, word: usize) -> ShortOptions {
        let mut sets = [0; STRIP];
        for (&distance, &other) in self.short.0.iter().zip(&self.short.1) {
            let option = number ^ usize::from(other);
            sets[distance] |= u64::from(option / 64 == word) << (option % 64);
        }
        sets
    }

    /// The sets of `N` groups from `group` on, for the strip that begins at `lane` of the block.
    #[inline(always)]
    pub fn sets<V: Vectors, const N: usize>(
        &self,
        vectors: V,
        group: usize,
        lane: usize,
    ) -> [[u16; STRIP]; N] {
        let mut rows = [0; N];
        for (next, row) in (group..).zip(&mut rows) {
            *row = next * MAX_WIDTH;
        }
        vectors.near_splits(&self.rows.bytes, &self.parts, rows, lane)
    }

    /// Enters the numbers of the strip that begins at `lane`.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, numbers: &[u16; STRIP]) {
        self.rows.set(self.reach + lane, numbers);
    }

    /// Undoes [`Self::set`] for some lanes.
    pub fn clear(&mut self, lanes: Range<usize>) {
        self.rows.clear(self.reach + lanes.start..self.reach + lanes.end);
    }
}
