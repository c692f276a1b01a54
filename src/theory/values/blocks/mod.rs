//! The method for games with a sparse [`space`](super::space): some 500 heaps at a time.
//!
//! Call what a move leaves to be split its rest. A block has a lane for each of a run of rests,
//! and for each value a row of bits that says in which lanes some split has that value. [`far`]
//! fills the rows from the heaps before the block. That leaves each heap a few candidates for its
//! mex, which [`low`] and [`near`] settle. The space bears only on the speed: any space gives the
//! right values.

#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

mod far;
mod low;
mod near;
mod tile;

use self::far::{Far, Target};
use self::near::Near;
use self::tile::{Bitmaps, Layout, PIECE, Parts, Tile};
use super::space::Space;
use super::takes::Takes;
use super::threads;
use super::vectors::{LANES, Vectors};

/// Values are below this. Beyond it a row for each costs more than trying the splits.
pub(super) const BOUND: usize = 1 << 12;
/// The first heap of a block is at least this, so that a near split has one small, finished part.
pub(super) const FIRST_HEAP: usize = 2 * LANES + 64;
/// No common part is larger than this.
const COMMON_PARTS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Blocks {
    layout: Layout,
    tiles: Vec<Tile>,
    /// The heaps below these are in the tiles, if they are rare and if they are common.
    rare_end: usize,
    common_end: usize,
    targets: Vec<Target>,
    /// One for each thread.
    bitmaps: Vec<Bitmaps>,
    near: Near,
    /// The largest value of the last few blocks.
    ceiling: [usize; 4],
    stage: Stage,
    /// The work of the far splits in this block and in the last.
    far_work: [u64; 2],
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Filing,
    Far { tile: usize },
    Near,
}

impl Blocks {
    /// Prepares to go on from `values`, which are below `bound`, a power of two.
    pub fn new(values: &[u16], bound: usize, space: Space, usual: usize) -> Self {
        Self {
            layout: Layout::new(bound, usual),
            tiles: Vec::new(),
            rare_end: 1,
            common_end: 1,
            targets: (0..bound).map(Target::new).collect(),
            bitmaps: Vec::new(),
            near: Near::new(values, bound, space),
            ceiling: [0; 4],
            stage: Stage::Filing,
            far_work: [0; 2],
        }
    }

    /// The work for a heap, roughly, given how many heaps are `rare` and how many values `usual`.
    pub fn cost(rare: usize, usual: usize, bound: usize) -> u64 {
        let rows = (bound / 2).min(usual + 8);
        (rare * rows * (1 + usual / 256) / 800 + rare / 8 + bound / 2 + 10) as u64
    }

    /// Whether a new one would be made as this one was.
    pub fn suits(&self, space: Space, usual: usize) -> bool {
        self.near.space == space && self.layout == Layout::new(self.layout.bound, usual)
    }

    /// Does about `quota` of work towards `end` values, and returns how much. After a value that
    /// reaches the bound it returns, and must not be called again.
    pub fn advance<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        end: usize,
        quota: u64,
        threads: usize,
    ) -> u64 {
        match self.stage {
            Stage::Filing => self.file(takes, values, quota),
            Stage::Far { tile } => self.sweep(vectors, values, tile, quota, threads),
            Stage::Near => {
                let work = self.near.extend(vectors, takes, &mut self.targets, values, end, quota);
                if values.len() == self.near.end {
                    self.stage = Stage::Filing;
                }
                work
            }
        }
    }

    /// Puts the finished heaps in their tiles, and begins a block when all are in.
    fn file(&mut self, takes: &Takes, values: &[u16], quota: u64) -> u64 {
        let (layout, space) = (self.layout, self.near.space);
        if !self.near.has_rare {
            self.rare_end = values.len();
        }
        let heaps = self.rare_end..values.len().min(self.rare_end + quota as usize / 2 + 1);
        let work = 2 * heaps.len() as u64;
        self.rare_end = heaps.end;
        for heap in heaps.filter(|&heap| space.is_rare(values[heap].into(), heap)) {
            layout.add(&mut self.tile_of(heap).rare, heap, values[heap]);
            self.near.rare.push(heap as u32);
        }
        if self.rare_end < values.len() {
            return work;
        }
        self.near.restart(takes, values);
        // Below half of each rest, no part is its own other part, which Grundy's game forbids.
        let most = COMMON_PARTS.min(self.near.first / 2);
        self.ceiling.rotate_right(1);
        self.ceiling[0] = values[values.len() - LANES..].iter().copied().max().unwrap_or(0).into();
        let ceiling = self.ceiling.into_iter().max().unwrap_or(0);
        let mut pieces = 0;
        for target in &mut self.targets {
            let [even, odd] = [0, 1].map(|rest| space.needs_rare_part(target.value, rest));
            let likely = target.value <= ceiling;
            target.restart(likely && (even || odd), likely && !(even && odd), most);
            pieces = pieces.max(target.pieces);
        }
        let heaps = self.common_end..most.min(2 * pieces * PIECE).max(self.common_end);
        self.common_end = heaps.end;
        for heap in heaps.filter(|&heap| !space.is_rare(values[heap].into(), heap)) {
            let common = &mut self.tile_of(heap).common;
            if common.last().is_none_or(|piece| piece.count == PIECE) {
                common.push(Parts::default());
            }
            let last = common.len() - 1;
            layout.add(&mut common[last], heap, values[heap]);
        }
        (self.stage, self.far_work) = (Stage::Far { tile: 0 }, [0, self.far_work[0]]);
        work + 4 * self.targets.len() as u64
    }

    fn tile_of(&mut self, part: usize) -> &mut Tile {
        let number = part / self.layout.span();
        let place = self.tiles.partition_point(|tile| tile.number < number);
        if self.tiles.get(place).is_none_or(|tile| tile.number != number) {
            self.tiles.insert(place, Tile { number, ..Tile::default() });
        }
        &mut self.tiles[place]
    }

    /// Fills the rows from some tiles, beginning with `tile`.
    fn sweep<V: Vectors>(
        &mut self,
        vectors: V,
        values: &[u16],
        tile: usize,
        quota: u64,
        threads: usize,
    ) -> u64 {
        let far = Far { vectors, layout: self.layout, values, first: self.near.first };
        let threads = threads::worthwhile(threads, self.far_work[1]);
        let quota = threads::quota(threads, quota);
        let rows = self.targets.iter().filter(|target| target.exhaustive).count();
        let hungry = self.targets.iter().filter(|target| target.pieces > 0).count();
        let (mut end, mut planned) = (tile, 0);
        while let Some(tile) = self.tiles.get(end).filter(|_| planned < quota) {
            let loads = rows * tile.rare.count + hungry * tile.common.len() * PIECE;
            planned += (LANES + loads / 2) as u64;
            end += 1;
        }
        if self.bitmaps.len() < threads {
            self.bitmaps.resize(threads, Bitmaps::new(self.layout));
        }
        let mut shares: Vec<_> =
            self.bitmaps[..threads].iter_mut().map(|bitmaps| (Vec::new(), bitmaps)).collect();
        for (place, targets) in self.targets.chunks_mut(8).enumerate() {
            shares[place % threads].0.extend(targets);
        }
        let tiles = &self.tiles[tile..end];
        let work = threads::sum(threads, &mut shares, |(targets, bitmaps)| {
            far.sweep(tiles, targets, bitmaps)
        });
        self.far_work[0] += work;
        self.stage = Stage::Far { tile: end };
        if end == self.tiles.len() {
            self.near.learn(vectors, &self.targets);
            self.stage = Stage::Near;
        }
        work + self.targets.len() as u64
    }
}
