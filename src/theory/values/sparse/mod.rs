//! The method for games with a sparse [`space`](super::sparse_space), in which a few heaps are *rare* and
//! all others *common*. It takes a *block* of some 500 consecutive heaps through two steps.
//!
//! 1. [`guess`] supposes that the heaps are common. Each then has the least common value that none
//!    of its options has, and the few splits with a rare part decide that.
//! 2. [`confirm`] checks that each of those heaps has an option for every rare value below the
//!    guess. The first heap that lacks one has that rare value, and the later guesses are dropped.
//!
//! Only confirmed values are kept, so the choice of the space affects only the speed.

#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

mod confirm;
mod guess;
mod option_sets;

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use self::confirm::Confirmer;
use self::guess::{BLOCK, BOUND, Guesser};
use super::plain::Takes;
use super::sparse_space::SparseSpace;
use super::threads::{self, Threads};
use super::vectors::{LANES, STRIP, Vectors};
use crate::collections::Queue;

/// The first heap of a block is at least this, so that no heap of a block is a split's small part
/// within that block.
pub(super) const MIN_HEAP: usize = 1088;

/// Whether the method can go on from `heap`, in a game whose values so far are below `bound`.
pub(super) fn can_start(takes: &Takes, heap: usize, bound: usize) -> bool {
    heap >= MIN_HEAP && bound <= BOUND && takes.largest() <= LANES / 2
}

#[derive(Debug)]
pub(super) struct SparseMethod {
    pub guesser: Guesser,
    pub confirmer: Confirmer,
    /// How many heaps to guess before confirming them. It is small while rare heaps come often.
    guess_count: usize,
    /// While there is one, it guesses in place of `guesser`.
    pipeline: Option<Pipeline>,
}

impl SparseMethod {
    /// Prepares to go on from `values`, which are below `bound`, a power of two.
    pub fn new(takes: &Takes, values: &[u16], bound: usize, space: SparseSpace) -> Self {
        Self {
            guesser: Guesser::new(takes, values, bound, space),
            confirmer: Confirmer::new(bound, space),
            guess_count: STRIP,
            pipeline: None,
        }
    }

    /// The work for a heap, roughly, given how many heaps are `rare` and the `usual` largest value.
    pub fn cost<V: Vectors>(takes: &Takes, heap: usize, rare: usize, usual: usize) -> u64 {
        let parts = rare + rare.min(200) * takes.splitting.len();
        let slowdown = if V::HAS_FAST_LOOKUP { 1 } else { 4 };
        let wrong_guesses = rare * (heap / 32 + 30 * usual) / heap;
        (slowdown * parts * (usual / 32 + 1) / 70
            + usual * (1 + usual / 300) / 2
            + wrong_guesses
            + 10) as u64
    }

    /// Does about `quota` of work, or less, towards `end` values, and returns how much. After a
    /// value that reaches the bound it returns, and must not be called again.
    pub fn advance<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        end: usize,
        quota: u64,
        threads: Threads,
    ) -> u64 {
        let guesser = &self.guesser;
        if threads.allowed == 1 {
            self.pipeline = None;
        } else if guesser.is_past_block(values.len())
            && Pipeline::pays(values.len(), guesser.last_rare())
        {
            return self.advance_pipeline(vectors, takes, values, end, quota, threads);
        }
        if !self.guesser.is_ready(values.len()) {
            return self.guesser.prepare(vectors, takes, values, quota, threads);
        }
        let from = values.len();
        let mut work =
            self.guesser.extend(vectors, takes, values, end.min(from + self.guess_count));
        let block = self.guesser.block_start();
        work += self.confirmer.correct(vectors, takes, values, block, from, threads);
        let last = values.len() - 1;
        if self.guesser.space.is_rare(values[last].into(), last) {
            self.guesser.add_rare(takes, values);
            self.guess_count = (self.guess_count / 4 + (last - from)).next_multiple_of(STRIP);
        } else {
            self.guess_count = (2 * self.guess_count).min(MIN_HEAP);
        }
        work
    }

    /// Confirms some guesses of the pipeline.
    fn advance_pipeline<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        end: usize,
        quota: u64,
        threads: Threads,
    ) -> u64 {
        let Self { guesser, confirmer, pipeline, .. } = self;
        let pipeline = pipeline.get_or_insert_with(|| Pipeline::new(takes, values, guesser));
        let mut work = 0;
        while work < quota && values.len() < end {
            let from = values.len();
            values.extend(pipeline.take(vectors, BLOCK.min(end - from), threads, &mut work));
            if values.len() == from {
                break;
            }
            work += confirmer.correct(vectors, takes, values, from, from, threads);
            let (last, value) = (values.len() - 1, values[values.len() - 1].into());
            if value == guesser.bound {
                break;
            }
            if guesser.space.is_rare(value, last) {
                guesser.rare.push(last);
                (*guesser, self.pipeline) = (guesser.restarted(takes, values), None);
                break;
            }
        }
        work
    }
}

/// Appends guesses to `values`, unconfirmed, until there are `end`. Returns the work.
pub(super) fn guess_to<V: Vectors>(
    vectors: V,
    takes: &Takes,
    values: &mut Vec<u16>,
    bound: usize,
    space: SparseSpace,
    end: usize,
) -> u64 {
    let mut guesser = Guesser::new(takes, values, bound, space);
    let work = guesser.guess_to(vectors, takes, values, end, u64::MAX, Threads::default());
    // Only values that no game has, from a made-up checkpoint, can reach the bound.
    if values.pop_if(|last| usize::from(*last) == bound).is_some() {
        values.extend((values.len()..end).map(|heap| space.common_value(0, heap as u16)));
    }
    work
}

/// The last rare heap with which a pipeline starts. After a later one its copy of the values would
/// be too large.
const MAX_RARE: usize = 1 << 22;
/// The work that goes into a batch of guesses, and the most batches that wait to be confirmed.
const BATCH_WORK: u64 = 100_000;
const MAX_BATCHES: usize = 64;

/// Guesses on another thread, while this one confirms the earlier guesses and looks for a period.
///
/// Within a block the two steps are too short to share. But once rare heaps have stopped coming, no
/// guess is wrong, so the guesses can run many blocks ahead.
#[derive(Debug)]
struct Pipeline {
    shared: Arc<Mutex<Shared>>,
    /// The batch that is being confirmed, and how much of it has been taken.
    batch: Vec<u16>,
    taken: usize,
}

#[derive(Debug)]
struct Shared {
    /// The batches that wait, each with its work.
    batches: Queue<(Vec<u16>, u64)>,
    /// The producer is here while no thread runs it.
    paused: Option<Producer>,
}

#[derive(Debug)]
struct Producer {
    takes: Takes,
    guesser: Guesser,
    /// The guesser's own values. Those beyond its [reach](Guesser::reach) from both ends are removed
    /// from time to time.
    values: Vec<u16>,
}

impl Pipeline {
    /// Whether a pipeline should save time from `heap` on. A new rare heap ends it, at a cost that
    /// grows with `heap`.
    fn pays(heap: usize, last_rare: usize) -> bool {
        last_rare <= MAX_RARE && heap > last_rare + last_rare / 32 + 4 * BLOCK
    }

    /// Takes over from `guesser`, after `values`.
    fn new(takes: &Takes, values: &[u16], guesser: &Guesser) -> Self {
        let reach = guesser.reach();
        let (first, rest) = values.split_at(reach.min(values.len()));
        let values = [first, &rest[spare(values, reach)..]].concat();
        let guesser = guesser.restarted(takes, &values);
        let paused = Some(Producer { takes: takes.clone(), guesser, values });
        let shared = Arc::new(Mutex::new(Shared { batches: Queue::new(), paused }));
        Self { shared, batch: Vec::new(), taken: 0 }
    }

    /// Up to `count` of the next guesses. It adds the work of making them to `work`.
    fn take<V: Vectors>(
        &mut self,
        vectors: V,
        count: usize,
        threads: Threads,
        work: &mut u64,
    ) -> &[u16] {
        while self.taken == self.batch.len() {
            let (batch, paused) = {
                let mut shared = self.shared.lock();
                (shared.batches.pop(), shared.paused.take())
            };
            if let Some(producer) = paused {
                let shared = Arc::downgrade(&self.shared);
                threads::spawn(move || producer.run(vectors, &shared, threads));
            }
            if let Some((batch, batch_work)) = batch {
                (self.batch, self.taken) = (batch, 0);
                *work += batch_work;
                break;
            }
            threads::help();
        }
        let start = self.taken;
        self.taken = self.batch.len().min(start + count);
        &self.batch[start..self.taken]
    }
}

impl Producer {
    /// Makes batches until enough are waiting, or the pipeline is gone.
    fn run<V: Vectors>(mut self, vectors: V, shared: &Weak<Mutex<Shared>>, threads: Threads) {
        let Self { takes, guesser, values } = &mut self;
        let reach = guesser.reach();
        while let Some(shared) = shared.upgrade() {
            let spare = spare(values, reach);
            if spare > reach {
                values.drain(reach..reach + spare);
                guesser.cut(spare);
            }
            let start = values.len();
            let work = guesser.guess_to(vectors, takes, values, usize::MAX, BATCH_WORK, threads);
            let batch = values[start..].to_vec();
            let mut shared = shared.lock();
            shared.batches.push((batch, work));
            if shared.batches.len() >= MAX_BATCHES {
                shared.paused = Some(self);
                return;
            }
        }
    }
}

/// How many of `values` can be removed after the first `reach`. It is a multiple of 8.
fn spare(values: &[u16], reach: usize) -> usize {
    values.len().saturating_sub(2 * reach) / 8 * 8
}
