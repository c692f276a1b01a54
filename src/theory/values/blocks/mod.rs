//! The method for games in which some values are rare: some 500 heaps at a time.
//!
//! Call what a move leaves to be split its rest. A block has a lane for each of [`LANES`] rests in
//! a row, and a row of bits for each value, which says in which lanes some split has that value.
//! [`far`] fills the rows from the heaps that were finished before the block. That leaves each heap
//! a few candidates for its mex, and only its near splits, with a part inside the block, to try.
//!
//! This does the work of Berlekamp's sparse spaces, but by counting values and with no mask, so
//! it is exact for any game, and as fast as the game's values are uneven.

#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

mod far;
mod index;
mod near;

use std::thread;

use self::far::{Far, Target};
use self::index::Index;
use self::near::Near;
use super::takes::Takes;
use super::vectors::{LANES, Row, Vectors, WORDS};

/// Values are below this. Beyond it there are more pairs of values than splits.
pub(super) const BOUND: usize = 1 << 12;
/// The first heap of a block is at least this, so that a near split has one small, finished part.
pub(super) const FIRST_HEAP: usize = 2 * LANES + 64;
/// The least work that repays starting a thread.
const THREAD_WORK: u64 = if cfg!(test) { 1000 } else { 100_000 };

#[derive(Clone, Debug)]
pub(super) struct Blocks {
    bound: usize,
    index: Index,
    targets: Vec<Target>,
    /// The rows transposed: for each 64 values, the set of them that each lane has.
    sets: Vec<[Row; 64]>,
    near: Near,
    stage: Stage,
    /// The work of the far splits in this block and in the last.
    far_work: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Filing,
    Far,
    Near,
}

/// What one call of [`Blocks::advance`] did.
pub(super) struct Slice {
    pub work: u64,
    /// The part of the work that other threads took over.
    pub shared: u64,
}

impl Blocks {
    /// Prepares to go on from `values`, which are below `bound`, a power of two.
    pub fn new(values: &[u16], bound: usize) -> Self {
        let index = Index::new(bound, usize::from(follows_parity(values, bound)), values.len());
        let likely = values[values.len() - LANES..].iter().max().map_or(0, |&most| most.into());
        let budget = |key: usize| if key >> index.parity <= likely { u32::MAX.into() } else { 0 };
        Self {
            bound,
            targets: (0..index.classes.len()).map(|key| Target::new(key, budget(key))).collect(),
            index,
            sets: vec![[[0; WORDS]; 64]; bound.div_ceil(64)],
            near: Near::new(values),
            stage: Stage::Filing,
            far_work: [0; 2],
        }
    }

    /// Whether the heaps are still filed in the way that suits `values`.
    pub fn suits(&self, values: &[u16]) -> bool {
        usize::from(follows_parity(values, self.bound)) == self.index.parity
    }

    /// Does about `quota` of work towards `end` values. After a value that reaches the bound it
    /// returns, and must not be called again.
    pub fn advance<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        end: usize,
        quota: u64,
        threads: usize,
    ) -> Slice {
        let work = match self.stage {
            Stage::Filing => self.file(takes, values, quota),
            Stage::Far => return self.sweep(vectors, takes, values, quota, threads),
            Stage::Near => vectors.run(
                #[inline(always)]
                || self.finish(vectors, takes, values, end, quota),
            ),
        };
        Slice { work, shared: 0 }
    }

    fn first_rest(&self, takes: &Takes) -> usize {
        self.index.end - takes.splitting_range().1
    }

    fn file(&mut self, takes: &Takes, values: &[u16], quota: u64) -> u64 {
        let count = (values.len() - self.index.end).min(quota as usize / 4 + LANES);
        self.index.extend(&values[..self.index.end + count]);
        if self.index.end == values.len() {
            let first = self.first_rest(takes);
            self.index.rank(first);
            self.targets.iter_mut().for_each(|target| target.restart(self.index.parity, first));
            self.near.restart(values);
            (self.stage, self.far_work) = (Stage::Far, [0, self.far_work[0]]);
        }
        (3 * count + 10 * self.targets.len()) as u64
    }

    fn sweep<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &[u16],
        quota: u64,
        threads: usize,
    ) -> Slice {
        let first = self.first_rest(takes);
        let far = Far { vectors, index: &self.index, values, first, unequal: takes.unequal };
        let left = self.far_work[0].abs_diff(self.far_work[1]);
        let threads = threads.min((left / THREAD_WORK) as usize).max(1);
        let due = self.targets.iter_mut().filter(|target| target.is_due());
        let work = if threads == 1 {
            far.sweep(due.collect(), quota)
        } else {
            let mut shares: Vec<Vec<_>> = (0..threads).map(|_| Vec::new()).collect();
            due.enumerate().for_each(|(place, target)| shares[place % threads].push(target));
            sweep_together(far, shares, 8 * quota)
        };
        self.far_work[0] += work;
        if !self.targets.iter().any(Target::is_due) {
            vectors.run(
                #[inline(always)]
                || self.transpose(),
            );
            self.stage = Stage::Near;
        }
        Slice { work: work + self.targets.len() as u64, shared: work - work / threads as u64 }
    }

    #[inline(always)]
    fn transpose(&mut self) {
        let keys = 1 << self.index.parity;
        for (rows, targets) in self.sets.iter_mut().zip(self.targets.chunks(64 * keys)) {
            rows.fill([0; WORDS]);
            for (row, targets) in rows.iter_mut().zip(targets.chunks_exact(keys)) {
                *row = std::array::from_fn(|i| targets[0].found[i] & targets[keys - 1].found[i]);
            }
            swap_corners::<32>(rows);
            swap_corners::<16>(rows);
            swap_corners::<8>(rows);
            swap_corners::<4>(rows);
            swap_corners::<2>(rows);
            swap_corners::<1>(rows);
        }
    }

    /// Finds the block's values one by one, and returns the work.
    #[inline(always)]
    fn finish<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        end: usize,
        quota: u64,
    ) -> u64 {
        let (start, first) = (self.index.end, self.first_rest(takes));
        let block_end = first + LANES + takes.splitting_range().0;
        let moves = (takes.splitting.len() + takes.shrinking.len()) as u64;
        let mut work = 0;
        while values.len() < end.min(block_end) && work < quota {
            let heap = values.len();
            let mut mex = self.bound;
            'groups: for (group, sets) in self.sets.iter_mut().enumerate() {
                let mut seen = 0;
                for lane in takes.splitting.iter().map(|take| heap - take - first) {
                    seen |= sets[lane % 64][lane / 64 % WORDS];
                }
                for value in takes.shrinking.iter().map(|take| usize::from(values[heap - take])) {
                    seen |= u64::from(value / 64 == group) << (value % 64);
                }
                work += moves;
                'candidates: while seen != !0 {
                    let bit = !seen & (seen + 1);
                    seen |= bit;
                    let value = 64 * group + bit.trailing_zeros() as usize;
                    if value == self.bound {
                        break 'groups;
                    }
                    for rest in takes.splitting.iter().map(|take| heap - take) {
                        let lane = rest - first;
                        let target = &mut self.targets[self.index.key(value, rest)];
                        work += 10;
                        let mut found = target.has(lane)
                            || self.near.has(vectors, values, rest, value, self.bound);
                        if !found && !target.is_over() {
                            let (index, values) = (&self.index, &values[..start]);
                            let far = Far { vectors, index, values, first, unequal: takes.unequal };
                            work += far.ask(target, lane, quota);
                            found = target.has(lane);
                            if !found && !target.is_over() {
                                return work;
                            }
                        }
                        if found || takes.unequal && value == 0 && twins(values, first, rest) {
                            sets[lane % 64][lane / 64 % WORDS] |= bit;
                            continue 'candidates;
                        }
                    }
                    mex = value;
                    break 'groups;
                }
            }
            values.push(mex as u16);
            self.near.record(heap, mex);
            if mex == self.bound {
                break;
            }
        }
        if values.len() == block_end {
            self.stage = Stage::Filing;
        }
        work
    }
}

/// Sweeps each share of the targets on a thread of its own, and returns the work of all.
fn sweep_together<V: Vectors>(far: Far<V>, mut shares: Vec<Vec<&mut Target>>, quota: u64) -> u64 {
    thread::scope(|scope| {
        let own = shares.pop().unwrap_or_default();
        // A share whose thread cannot be started stays due, for a later sweep.
        let start =
            |share| thread::Builder::new().spawn_scoped(scope, move || far.sweep(share, quota));
        let others: Vec<_> = shares.into_iter().flat_map(start).collect();
        let work = far.sweep(own, quota);
        let joined = others.into_iter().map(thread::ScopedJoinHandle::join);
        work + joined
            .map(|work| work.unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
            .sum::<u64>()
    })
}

/// Whether unequal parts near the middle of `rest`, which [`far`] leaves out, have equal values.
fn twins(values: &[u16], first: usize, rest: usize) -> bool {
    (first / 2..rest.div_ceil(2)).any(|part| values[part] == values[rest - part])
}

/// Whether, of late, each value keeps to even heaps or to odd ones.
fn follows_parity(values: &[u16], bound: usize) -> bool {
    let sample = &values[values.len().saturating_sub(4 * bound + LANES)..];
    let mut counts = vec![[0; 2]; bound];
    for (heap, &value) in sample.iter().enumerate() {
        counts[usize::from(value)][heap % 2] += 1;
    }
    counts.iter().map(|&[even, odd]| usize::min(even, odd)).sum::<usize>() < sample.len() / 12
}

/// One step of transposing squares of 64 bits: in each smaller square of side `2 * SIDE`, swaps
/// the two corners off the diagonal.
#[inline(always)]
fn swap_corners<const SIDE: usize>(rows: &mut [Row; 64]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for square in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = square.split_at_mut(SIDE);
        for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
            let change = (*upper >> SIDE ^ *lower) & low_halves;
            *upper ^= change << SIDE;
            *lower ^= change;
        }
    }
}
