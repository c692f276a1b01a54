//! The far splits of a block: those whose parts were both finished before it began.
//!
//! A split has the value `t` when its parts have the values `u` and `u ^ t`. Of each such pair of
//! values, the heaps of the rarer are listed, and each shifts the bitmap of the other onto the
//! block. Frequent values come first, so a `t` that is easy to reach fills its row at once. One
//! that is hard to reach has a rare value in every pair, so its lists are short.

use super::index::Index;
use crate::theory::values::vectors::{LANES, Row, Vectors, WORDS};

/// How many parts are tried between looks at whether a row is full.
const RUN: usize = 48;

/// The search for one key among the far splits. It can stop anywhere and go on later.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Target {
    /// The rests that are known to have a split with this key.
    pub found: Row,
    key: usize,
    /// Each frequent key is a turn, twice over: first with the small parts, then with the others.
    turn: usize,
    /// How many parts of this turn have been tried.
    tried: usize,
    /// The turns of the second round that have parts.
    later: (usize, usize),
    /// The work spent in this block, and how much to spend before any heap has asked.
    spent: u64,
    budget: u64,
    asked: bool,
}

/// The turn of a search that is over.
const OVER: usize = usize::MAX;

impl Target {
    pub fn new(key: usize, budget: u64) -> Self {
        Self { key, spent: budget, budget, ..Self::default() }
    }

    /// Begins a block. The budget follows demand, as large values are seldom candidates.
    pub fn restart(&mut self, parity: usize, first: usize) {
        let ample = 2 * self.spent + RUN as u64;
        self.budget = if self.asked { ample } else { self.budget.min(ample) * 7 / 8 };
        // A key with a parity says nothing of every other rest.
        let others = 0xAAAA_AAAA_AAAA_AAAA_u64 >> ((self.key ^ first) & 1);
        self.found = [others * parity as u64; WORDS];
        (self.turn, self.tried, self.later) = (0, 0, (OVER, 0));
        (self.spent, self.asked) = (0, false);
    }

    #[inline]
    pub fn has(&self, lane: usize) -> bool {
        self.found[lane / 64 % WORDS] >> (lane % 64) & 1 != 0
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.turn == OVER
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        !self.is_over() && self.spent < self.budget
    }
}

/// What the searches of one block read.
#[derive(Clone, Copy)]
pub(super) struct Far<'a, V> {
    pub vectors: V,
    pub index: &'a Index,
    /// The values of the heaps in the index.
    pub values: &'a [u16],
    /// The rest in lane 0.
    pub first: usize,
    /// Whether equal parts are forbidden. Then only parts below `first / 2` are tried for key 0.
    pub unequal: bool,
}

impl<V: Vectors> Far<'_, V> {
    /// Spends the targets' budgets, or about `quota` of them, and returns the work. They go in
    /// step, so that each bitmap is brought into the cache once.
    pub fn sweep(self, mut targets: Vec<&mut Target>, quota: u64) -> u64 {
        self.vectors.run(
            #[inline(always)]
            || {
                let mut work = 0;
                let mut turn = targets.iter().map(|target| target.turn).min().unwrap_or(OVER);
                while !targets.is_empty() && work < quota {
                    let (mut kept, mut next) = (0, OVER);
                    for place in 0..targets.len() {
                        let target = &mut *targets[place];
                        if target.turn == turn {
                            work += self.step(target);
                        }
                        if target.is_due() {
                            next = next.min(target.turn);
                            targets.swap(kept, place);
                            kept += 1;
                        }
                    }
                    targets.truncate(kept);
                    turn = next;
                }
                work
            },
        )
    }

    /// Searches past the budget, until `lane` is decided or `quota` is spent. Returns the work.
    #[cold]
    pub fn ask(self, target: &mut Target, lane: usize, quota: u64) -> u64 {
        self.vectors.run(
            #[inline(always)]
            || {
                target.asked = true;
                let mut work = 0;
                while !target.is_over() && !target.has(lane) && work < quota {
                    work += self.step(target);
                }
                work
            },
        )
    }

    /// Tries one run of parts, and returns the work.
    #[inline(always)]
    fn step(self, target: &mut Target) -> u64 {
        let keys = self.index.order.len();
        let second_round = target.turn >= keys;
        let rank = target.turn - if second_round { keys } else { 0 };
        let frequent = usize::from(self.index.order[rank]);
        let rare = &self.index.classes[frequent ^ target.key];
        let mut work = 1;
        if rare.rank as usize >= rank && !rare.heaps.is_empty() {
            let mut parts = &rare.heaps[..];
            if self.unequal && target.key == 0 {
                parts = &parts[..parts.partition_point(|&part| (part as usize) < self.first / 2)];
            }
            let (small, large) = parts.split_at(parts.len().min(rare.small as usize));
            let parts = &(if second_round { large } else { small })[target.tried..];
            let run = &parts[..parts.len().min(RUN)];
            if second_round {
                self.compare(&mut target.found, frequent, run);
                work += 3 + 10 * run.len() as u64;
            } else {
                let (bitmap, origin) = (self.index.bitmap(frequent), self.index.origin(self.first));
                self.vectors.or_shifted(&mut target.found, bitmap, origin, run);
                work += 3 + run.len() as u64;
                if !large.is_empty() {
                    target.later = (target.later.0.min(keys + rank), keys + rank);
                }
            }
            if target.found == [!0; WORDS] {
                target.turn = OVER;
            }
            target.tried = if run.len() < parts.len() { target.tried + RUN } else { 0 };
        }
        if target.tried == 0 && !target.is_over() {
            target.turn = match target.turn + 1 {
                turn if turn == keys => target.later.0,
                turn if second_round && turn > target.later.1 => OVER,
                turn => turn,
            };
        }
        target.spent += work;
        work
    }

    /// Does for large parts what the bitmap does for small ones, by reading the values.
    #[inline(always)]
    fn compare(self, found: &mut Row, key: usize, parts: &[u32]) {
        let value = (key >> self.index.parity) as u16;
        for part in parts.iter().map(|&part| part as usize) {
            let start = self.first.checked_sub(part).filter(|&start| start > 0);
            if let Some(others) = start.and_then(|start| self.values.get(start..start + LANES)) {
                for (word, others) in found.iter_mut().zip(others.as_chunks().0) {
                    *word |= self.vectors.equal(others, value);
                }
            } else {
                for lane in (part + 1).saturating_sub(self.first)..LANES {
                    let other = self.values.get(self.first + lane - part);
                    found[lane / 64] |= u64::from(other == Some(&value)) << (lane % 64);
                }
            }
        }
    }
}
