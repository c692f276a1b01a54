//! A tablebase: one bit for the outcome of every reduced position up to some weight.
//!
//! A heap *weighs* its size plus a *tare*, which is the fewest sticks that a split removes. So no
//! move adds weight, and the options of a position in the tablebase are in it too. It has some tens
//! of times as many positions as a proof needs, but each takes a bit, and a few nanoseconds.
//!
//! Threads share the building by the largest heap. While one does the positions that begin 60 41,
//! another can do those that begin 61 40, since each of their options is finished.

mod builder;
mod layout;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;

use builder::{Block, Builder};
use layout::{HALF, Layout, Shape, weigh};
use parking_lot::{Mutex, MutexGuard};

use super::options::{OptionLists, ReducedPosition};
use crate::search::word_io::{self, damaged};
use crate::search::{Budget, Halt, Limits, Outcome};
use crate::solver::sorted_board::Group;

pub(super) struct Tablebase {
    layout: Layout,
    /// One for each thread that may build. A position is won if any of them has its bit set, and the
    /// first has all the bits of the finished blocks.
    shares: Vec<Share>,
    /// From this word on, a clear bit says nothing yet.
    finished: usize,
    /// The first word that no thread has taken on.
    unclaimed: Mutex<usize>,
    builder: Option<Builder>,
}

/// What one thread writes as it builds. It has a cache line to itself.
#[repr(align(128))]
struct Share {
    wins: Box<[AtomicU64]>,
    /// The first word of the block that the thread is at, or [`IDLE`].
    at: AtomicUsize,
}

const IDLE: usize = usize::MAX;

impl Tablebase {
    /// One with all its work still to do, unless the system refuses its memory. Each of the `threads`
    /// needs the words of the plan.
    pub fn new(plan: Plan, options: &OptionLists, threads: usize) -> Option<Self> {
        let share = |_| {
            let wins = bytemuck::try_zeroed_slice_box(plan.words.try_into().ok()?).ok()?;
            Some(Share { wins, at: IDLE.into() })
        };
        let shares: Vec<Share> = (0..threads).map(share).collect::<Option<_>>()?;
        // The first bit is that of the position with no heaps.
        shares[0].wins[0]
            .store(u64::from(options.play().outcome_with_no_move() == Outcome::Win), Relaxed);
        let layout = Layout::new(plan.shape, options);
        let builder = Some(Builder::new(&layout, options));
        Some(Self { layout, shares, finished: 0, unclaimed: 0.into(), builder })
    }

    pub fn words(&self) -> u64 {
        self.shares[0].wins.len() as u64
    }

    pub fn unfinished_words(&self) -> u64 {
        self.words() - self.finished as u64
    }

    /// Does a step of what comes before [`Self::build`], and says for how many positions that
    /// counts. It is 0 once all is done.
    pub fn prepare(&mut self) -> usize {
        self.builder
            .as_mut()
            .map_or(0, |builder| builder.list_more(&self.layout, self.shares.len()))
    }

    /// Finishes the blocks on up to `threads` threads. It can be saved meanwhile. However it ends,
    /// [`Self::end_build`] must follow.
    pub fn build(&self, threads: usize, budget: &mut Budget) -> Result<(), Halt> {
        let helper_limits = &Limits::default();
        thread::scope(|scope| {
            for share in self.shares.iter().take(threads).skip(1) {
                // If the system has no thread to give, the others do the work.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || self.work(share, &mut helper_limits.into()));
            }
            let result = self.work(&self.shares[0], budget).and_then(|()| {
                wait_until(budget, || self.first_unfinished() as u64 == self.words())
            });
            helper_limits.cancel.cancel();
            result
        })
    }

    /// Makes the blocks that were finished ready for use.
    pub fn end_build(&mut self) {
        self.finished = self.first_unfinished();
        self.unclaimed = self.finished.into();
        self.shares.iter_mut().for_each(|share| share.at = IDLE.into());
        if self.unfinished_words() == 0 {
            self.builder = None;
            self.shares.truncate(1);
        }
    }

    /// One thread's part of the building. Each block counts as a position.
    fn work(&self, share: &Share, budget: &mut Budget) -> Result<(), Halt> {
        let (layout, Some(builder)) = (&self.layout, &self.builder) else { return Ok(()) };
        let (block, mut ready) = (&mut Block::default(), None);
        while let Some((mut start, end)) = self.claim(share) {
            while start < end {
                budget.spend(0)?;
                let (large, spare) = layout.block_at(start);
                let first_two = two_largest(&large);
                if ready.replace(first_two) != Some(first_two) {
                    wait_until(budget, || self.has_options_finished(start, first_two))?;
                }
                let words = start..start + layout.block_length(spare);
                block.wins.clear();
                block.wins.extend(words.clone().map(|word| self.wins_at(word)));
                builder.find_losses(block, layout.small_within(spare));
                for (word, &wins) in self.shares[0].wins[words.clone()].iter().zip(&block.wins) {
                    word.store(wins, Relaxed);
                }
                builder.mark_later_blocks(layout, &share.wins, block, &large, spare);
                start = words.end;
                if start < end {
                    share.at.store(start, Release);
                }
            }
        }
        Ok(())
    }

    /// Takes on the blocks of the next largest heap, and gives their first word and their end.
    fn claim(&self, share: &Share) -> Option<(usize, usize)> {
        let mut unclaimed = self.unclaimed();
        let start = Some(*unclaimed).filter(|&start| (start as u64) < self.words());
        share.at.store(start.unwrap_or(IDLE), Release);
        *unclaimed = self.layout.end_of_largest_heap(start?);
        Some((start?, *unclaimed))
    }

    /// Whether the threads at earlier blocks have passed all the options of the block at `start`. An
    /// option whose largest heap is k has the same `second` heap, or a part of at most `largest` - k.
    fn has_options_finished(&self, start: usize, [largest, second]: [u16; 2]) -> bool {
        let earlier =
            self.shares.iter().map(|share| share.at.load(Acquire)).filter(|&at| at < start);
        earlier
            .map(|at| two_largest(&self.layout.block_at(at).0))
            .all(|[k, its_second]| its_second > second.max(largest - k))
    }

    fn first_unfinished(&self) -> usize {
        let unclaimed = self.unclaimed();
        self.shares.iter().map(|share| share.at.load(Acquire)).fold(*unclaimed, usize::min)
    }

    fn unclaimed(&self) -> MutexGuard<'_, usize> {
        self.unclaimed.lock()
    }

    #[inline]
    fn wins_at(&self, word: usize) -> u64 {
        self.shares.iter().fold(0, |wins, share| wins | share.wins[word].load(Relaxed))
    }

    /// The outcome, if the position is in the part that is finished.
    #[inline]
    pub fn outcome(&self, position: &ReducedPosition) -> Option<Outcome> {
        let (layout, groups) = (&self.layout, position.sizes.groups());
        let Shape { weight, largest, largest_small } = layout.shape;
        let is_too_large = groups.last().is_some_and(|group| group.size > largest.into());
        if is_too_large || weigh(groups, layout.tare) > weight.into() {
            return None;
        }
        let (small, large) =
            groups.split_at(groups.partition_point(|group| group.size <= largest_small.into()));
        let bit = layout.bit(from_largest(small), weigh(small, layout.tare) as usize)
            + HALF * usize::from(position.star);
        let word = layout.block_start(from_largest(large)) + bit / 64;
        let wins = self.shares[0].wins[..self.finished].get(word)?.load(Relaxed);
        Some(Outcome::win_if(wins >> (bit % 64) & 1 == 1))
    }

    /// Writes all of it, so that the work can go on from the same block.
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        let Shape { weight, largest, largest_small } = self.layout.shape;
        word_io::write(out, &[weight, largest, largest_small].map(u64::from))?;
        word_io::write(out, &[self.words(), self.first_unfinished() as u64])?;
        (0..self.words() as usize).try_for_each(|word| word_io::write(out, &[self.wins_at(word)]))
    }

    /// Reads what [`Self::save`] wrote, with its plan. The plan may take `room` words.
    pub fn load(
        input: &mut dyn Read,
        options: &OptionLists,
        room: u64,
    ) -> io::Result<(Self, Plan)> {
        let sizes = word_io::read(input)?.map(|size| size.try_into().unwrap_or(u16::MAX));
        let ([weight, largest, largest_small], [length, finished]) = (sizes, word_io::read(input)?);
        let plan = Plan::with_shape(Shape { weight, largest, largest_small }, options)
            .filter(|plan| plan.words == length && finished <= length)
            .ok_or_else(|| damaged("its tablebase has an impossible shape"))?;
        if plan.all_words > room {
            let hash = (plan.all_words >> 16) + 8;
            return Err(io::Error::new(
                io::ErrorKind::QuotaExceeded,
                format!("it needs a --hash of {hash} or more"),
            ));
        }
        let mut tablebase = Self::new(plan, options, 1).ok_or(io::ErrorKind::OutOfMemory)?;
        if finished < length && !tablebase.layout.starts_a_block(finished as usize) {
            return Err(damaged("its tablebase ends inside a block"));
        }
        for word in &mut tablebase.shares[0].wins {
            [*word.get_mut()] = word_io::read(input)?;
        }
        tablebase.unclaimed = (finished as usize).into();
        tablebase.end_build();
        Ok((tablebase, plan))
    }
}

fn wait_until(budget: &mut Budget, is_ready: impl Fn() -> bool) -> Result<(), Halt> {
    while !is_ready() {
        budget.spend(0)?;
        thread::yield_now();
    }
    Ok(())
}

/// The first two of `heaps`, with 0 for none.
#[inline]
fn two_largest(heaps: &[u16]) -> [u16; 2] {
    [0, 1].map(|index| heaps.get(index).copied().unwrap_or(0))
}

#[inline]
fn from_largest(groups: &[Group]) -> impl Iterator<Item = u16> {
    let copies = |group: &Group| std::iter::repeat_n(group.size as u16, group.count as usize);
    groups.iter().rev().flat_map(copies)
}

/// No tablebase has heavier positions. Far lighter ones fill any memory, except in odd games.
const MAX_WEIGHT: u16 = 1024;
/// The most sizes that count as small, and the most multisets of them. The builder's lists of bits
/// then fit in 32 bits.
const MAX_SMALL_SIZES: usize = 12;
const MAX_SMALL_MULTISETS: u64 = 1 << 22;
/// About the words that the builder needs for each multiset of small heaps.
const BUILDER_WORDS: u64 = 32;
/// Each tablebase is built from nothing, so it should be this many times as large as the last.
const GROWTH: u64 = 3;
/// A tablebase ends a search soon if it is within this factor of the one that has the position
/// itself. A smaller one does little for it.
const HELPFUL_SHARE: u64 = 4;
/// How much weight past a position's own a tablebase may have.
const WEIGHT_AHEAD: u16 = 48;

/// A tablebase that is not yet made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub shape: Shape,
    /// The words of its bits, which also measure the time to build it.
    pub words: u64,
    /// Those, and the words of its builder.
    pub all_words: u64,
}

impl Plan {
    /// The tablebase to search `position` with, after one of `present` words. It takes at most
    /// `room` words. There is none if the game has no splits, or if none that fits would help.
    pub fn next(
        position: &ReducedPosition,
        options: &OptionLists,
        present: u64,
        room: u64,
    ) -> Option<Self> {
        let (largest, groups) = (options.heaps().len() as u16 - 1, position.sizes.groups());
        let tare = options.fewest_removed_by_a_split(largest)?;
        let own = weigh(groups, tare);
        let own = u16::try_from(own).ok().filter(|own| *own <= MAX_WEIGHT - WEIGHT_AHEAD)?;
        let shape = |weight: u16, small_sizes| {
            let largest = largest.min(weight.saturating_sub(tare));
            let largest_small = options.reduced_sizes(largest).take(small_sizes).last();
            Shape { weight, largest, largest_small: largest_small.unwrap_or(0) }
        };
        // The size depends little on which heaps are small, so any layout will do to choose a weight.
        let trial = Layout::new(shape(own + WEIGHT_AHEAD, 6), options);
        let helpful = trial.words(own) / HELPFUL_SHARE;
        let wanted = helpful.max(GROWTH * present);
        let heaviest = (0..own + WEIGHT_AHEAD).find(|&weight| trial.words(weight) >= wanted);
        let heaviest = heaviest.unwrap_or(own + WEIGHT_AHEAD);
        let fits = |&weight: &u16| trial.words(weight) <= room;
        let weight =
            (0..=heaviest).rev().find(fits).filter(|&weight| trial.words(weight) >= helpful)?;

        // More small sizes make fewer and longer blocks, but the builder must first list their multisets.
        let words = trial.words(weight);
        let most = (words / 16).min(64 * words.isqrt()).min(room / 8 / BUILDER_WORDS);
        let most = most.clamp(1, MAX_SMALL_MULTISETS);
        let layouts = (0..=MAX_SMALL_SIZES).map(|sizes| Layout::new(shape(weight, sizes), options));
        let layout = layouts.take_while(|layout| small_multisets(layout) <= most).last()?;
        let mut plans = (0..=weight).rev().map(|weight| Self::of(&layout, weight));
        let plan = plans.find(|plan| plan.all_words <= room)?;
        let is_larger = plan.words > present + present / 4;
        (is_larger && trial.words(plan.shape.weight) >= helpful).then_some(plan)
    }

    /// The plan of this shape, unless no tablebase can have it.
    pub fn with_shape(shape: Shape, options: &OptionLists) -> Option<Self> {
        let is_sound = shape.weight <= MAX_WEIGHT
            && usize::from(shape.largest) < options.heaps().len()
            && shape.largest_small <= shape.largest
            && options.reduced_sizes(shape.largest_small).count() <= MAX_SMALL_SIZES;
        let layout = is_sound.then(|| Layout::new(shape, options))?;
        (small_multisets(&layout) <= MAX_SMALL_MULTISETS).then(|| Self::of(&layout, shape.weight))
    }

    fn of(layout: &Layout, weight: u16) -> Self {
        let (words, small) = (layout.words(weight), layout.small_within(weight.into()) as u64);
        let all_words = words.saturating_add(small * BUILDER_WORDS);
        Self { shape: Shape { weight, ..layout.shape }, words, all_words }
    }
}

/// The multisets of small heaps that the builder lists.
fn small_multisets(layout: &Layout) -> u64 {
    layout.small_within(layout.shape.weight.into()) as u64
}
