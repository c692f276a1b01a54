//! Guessing that each next heap is common, and finding the value that it then has.
//!
//! The common values are numbered in order, and the *number* of an xor is the xor of the numbers.
//! Each heap has a set of the numbers of its options, and the guess is the least that is missing.
//!
//! The heaps come in *blocks* of about 500, and a heap's place in its block is its *lane*.
//! [`FarSplits`] fills the sets for the whole block at once. [`NearOptions`] adds the options that
//! lie within the block, for a *strip* of 16 lanes at a time, as the earlier lanes get their values.
//!
//! The sets cover only the first few *groups* of 16 numbers, which suffice for nearly all heaps. If
//! a heap's set is full, its splits are tried one by one.

use std::convert::identity;
use std::ops::Range;

use super::option_sets::{FarSplits, Heaps, NearOptions};
use crate::theory::values::plain::Takes;
use crate::theory::values::sparse_space::SparseSpace;
use crate::theory::values::threads::Threads;
use crate::theory::values::vectors::{GROUP, LANES, STRIP, Vectors};

/// Values are below this. Beyond it the sets of values cost more than trying the splits.
pub(super) const BOUND: usize = 1 << 12;
/// The most heaps in a block: the lanes, less one strip that may run past its end.
pub(super) const BLOCK: usize = LANES - STRIP;
/// How many of the last heaps show which numbers are usual.
const SAMPLE: usize = 1024;
/// The most words of 64 numbers in a set.
const MAX_WORDS: usize = 16;

#[derive(Debug)]
pub(in crate::theory::values) struct Guesser {
    pub space: SparseSpace,
    /// The rare heaps, in order.
    pub rare: Vec<usize>,
    pub bound: usize,
    far: FarSplits,
    near: NearOptions,
    /// How many groups of numbers the sets cover, and the heap at which that is chosen anew.
    groups: usize,
    next_choice: usize,
    /// How many values have been removed from the middle.
    removed: usize,
    block: Range<usize>,
    is_filled: bool,
    /// For each group, the set of each lane, without the near options.
    sets: Vec<[u16; LANES]>,
    /// The numbers guessed for the lanes, which are final as far as the last heap with a value.
    numbers: [u16; LANES],
    /// The lanes before this one have been entered in `near`.
    guessed: usize,
}

impl Guesser {
    /// Prepares to go on from `values`, which are below `bound`, a power of two.
    pub fn new(takes: &Takes, values: &[u16], bound: usize, space: SparseSpace) -> Self {
        let is_rare = |&heap: &usize| space.is_rare(values[heap].into(), heap);
        let rare: Vec<usize> = (1..values.len()).filter(is_rare).collect();
        Self::with_rare_heaps(takes, Heaps { values, rare: &rare, space }, bound)
    }

    /// A new guesser with the same rare heaps, which goes on from `values`.
    pub fn restarted(&self, takes: &Takes, values: &[u16]) -> Self {
        let heaps = Heaps { values, rare: &self.rare, space: self.space };
        Self::with_rare_heaps(takes, heaps, self.bound)
    }

    fn with_rare_heaps(takes: &Takes, heaps: Heaps, bound: usize) -> Self {
        let Heaps { values, rare, space } = heaps;
        let mut far = FarSplits::new(bound);
        for &heap in rare.iter().filter(|&&heap| heap >= LANES) {
            far.add(heap, space.number(values[heap]));
        }
        Self {
            space,
            near: NearOptions::new(takes, heaps, bound),
            rare: rare.to_vec(),
            bound,
            far,
            groups: 0,
            next_choice: 0,
            removed: 0,
            block: 0..0,
            is_filled: false,
            sets: Vec::new(),
            numbers: [0; LANES],
            guessed: 0,
        }
    }

    pub fn block_start(&self) -> usize {
        self.block.start
    }

    /// The last rare heap, or 0.
    pub fn last_rare(&self) -> usize {
        self.rare.last().copied().unwrap_or(0)
    }

    /// While no new rare heap comes, guessing reads only this many of the first values, and as many
    /// of the last. The sample is longer than any take or near option.
    pub fn reach(&self) -> usize {
        self.last_rare() + SAMPLE
    }

    /// Whether `heap` lies past the block that was last begun.
    pub fn is_past_block(&self, heap: usize) -> bool {
        heap >= self.block.end
    }

    /// Follows the removal of `count` values from the middle, a multiple of 8.
    pub fn cut(&mut self, count: usize) {
        self.block = self.block.start.saturating_sub(count)..self.block.end.saturating_sub(count);
        self.removed += count;
    }

    /// Whether `heap` can be guessed, or [`Self::prepare`] must be called first.
    pub fn is_ready(&self, heap: usize) -> bool {
        self.is_filled && heap < self.block.end
    }

    /// Does about `quota` of work, or less, on the block after `values`, and returns how much.
    pub fn prepare<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &[u16],
        quota: u64,
        threads: Threads,
    ) -> u64 {
        let (start, (least, largest)) = (values.len(), takes.splitting_range());
        if start + self.removed >= self.next_choice {
            self.choose_groups(takes, values);
        }
        if self.is_past_block(start) {
            let length = BLOCK.min(LANES - (largest - least)) / STRIP * STRIP;
            (self.block, self.is_filled, self.guessed) = (start..start + length, false, 0);
            self.far.restart(self.groups);
        }
        let heaps = Heaps { values, rare: &self.rare, space: self.space };
        let work = self.far.advance(vectors, heaps, start - largest, self.groups, quota, threads);
        if self.far.is_done() {
            vectors.run(
                #[inline(always)]
                || self.fill_sets(takes, values),
            );
        }
        work + 100 + self.bound as u64 / 2
    }

    /// Lets the sets cover the values of all but one heap in 200, since for those one more group
    /// would cost more than it saved. With more takes that split, such a heap costs more.
    fn choose_groups(&mut self, takes: &Takes, values: &[u16]) {
        let mut sample = values[values.len() - SAMPLE..].to_vec();
        let left_out = (SAMPLE / 200 / takes.splitting.len()).max(1);
        let usual = *sample.select_nth_unstable(SAMPLE - left_out).1;
        self.groups = (usize::from(self.space.number(usual)) / GROUP + 1).min(4 * MAX_WORDS);
        let heap = values.len() + self.removed;
        self.next_choice = heap + (heap / 16).min(64 * SAMPLE);
    }

    /// Gives each heap of the block the far splits of all its remainders.
    #[inline(always)]
    fn fill_sets(&mut self, takes: &Takes, values: &[u16]) {
        self.sets.clear();
        self.sets.resize(self.groups, [0; LANES]);
        let largest = takes.splitting_range().1;
        for by_remainder in self.far.sets() {
            for (sets, far) in self.sets.iter_mut().zip(by_remainder) {
                for take in &takes.splitting {
                    sets.iter_mut().zip(&far[largest - take..]).for_each(|(set, far)| *set |= far);
                }
            }
        }
        self.near.restart(
            Heaps { values, rare: &self.rare, space: self.space },
            self.groups.div_ceil(4),
        );
        let within_reach = self.rare.partition_point(|heap| heap + takes.largest() < values.len());
        for place in within_reach..self.rare.len() {
            self.add_single_options(takes, values, self.rare[place]);
        }
        self.is_filled = true;
    }

    /// Notes that the last of `values` is rare, against the guess, and drops the later guesses.
    pub fn add_rare(&mut self, takes: &Takes, values: &[u16]) {
        let rare = values.len() - 1;
        self.drop_guesses(rare - self.block.start);
        self.guessed = values.len() - self.block.start;
        self.rare.push(rare);
        if usize::from(values[rare]) == self.bound {
            return;
        }
        self.far.add(rare, self.space.number(values[rare]));
        self.add_single_options(takes, values, rare);
        for take in &takes.splitting {
            for (heap, &small) in (rare + take + 1..self.block.end).zip(&values[1..]) {
                self.add_option(heap, small ^ values[rare]);
            }
        }
    }

    fn drop_guesses(&mut self, from: usize) {
        if from < self.guessed {
            self.near.clear(from..self.guessed);
            self.guessed = from;
        }
    }

    /// Adds the moves that leave just the heap `rare`.
    fn add_single_options(&mut self, takes: &Takes, values: &[u16], rare: usize) {
        for heap in takes.shrinking.iter().map(|take| rare + take) {
            if self.block.contains(&heap) {
                self.add_option(heap, values[rare]);
            }
        }
    }

    fn add_option(&mut self, heap: usize, value: u16) {
        let number = usize::from(self.space.number(value));
        if let Some(sets) = self.sets.get_mut(number / GROUP) {
            let is_common = !self.space.is_rare(value.into(), heap);
            sets[heap - self.block.start] |= u16::from(is_common) << (number % GROUP);
        }
    }

    /// Appends guesses, block after block, until there are `end` values, `quota` is spent, or a guess
    /// reaches the bound. Returns the work.
    pub fn guess_to<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        end: usize,
        quota: u64,
        threads: Threads,
    ) -> u64 {
        let mut work = 0;
        while values.len() < end && work < quota && values.last() != Some(&(self.bound as u16)) {
            work += if self.is_ready(values.len()) {
                self.extend(vectors, takes, values, end)
            } else {
                self.prepare(vectors, takes, values, quota, threads)
            };
        }
        work
    }

    /// Appends guesses until there are `end` values, the block ends, or a guess reaches the bound.
    /// Returns the work.
    pub fn extend<V: Vectors>(
        &mut self,
        vectors: V,
        takes: &Takes,
        values: &mut Vec<u16>,
        end: usize,
    ) -> u64 {
        let (start, mut large) = (self.block.start, LargeNumbers::default());
        let (from, mut end) = (values.len() - start, end.min(self.block.end) - start);
        self.drop_guesses(from);
        vectors.run(
            #[inline(always)]
            || {
                while self.guessed < end {
                    let strip = Strip {
                        vectors,
                        takes,
                        heaps: Heaps { values, rare: &self.rare, space: self.space },
                        bound: self.bound,
                        start,
                        before: &self.numbers[..self.guessed],
                        sets: &self.sets,
                        near: &self.near,
                    };
                    let (numbers, done) = strip.guess(&mut large);
                    self.numbers[self.guessed..][..STRIP].copy_from_slice(&numbers);
                    self.near.set(self.guessed, &numbers);
                    if done < STRIP {
                        end = end.min(self.guessed + done + 1);
                    }
                    self.guessed += STRIP;
                }
                values.resize(start + end, 0);
                let (space, bound) = (self.space, self.bound as u16);
                let mut heap = (start + from) as u16;
                for (value, &number) in
                    values[start + from..].iter_mut().zip(&self.numbers[from..end])
                {
                    (*value, heap) =
                        (space.common_value(number, heap).min(bound), heap.wrapping_add(1));
                }
            },
        );
        large.work + ((end - from) * (4 + self.groups * (8 + self.near.len()) / 64)) as u64
    }
}

/// Guesses 16 consecutive heaps, one after another, from what is known before the first.
struct Strip<'a, V> {
    vectors: V,
    takes: &'a Takes,
    heaps: Heaps<'a>,
    bound: usize,
    /// The block's first heap.
    start: usize,
    /// The numbers guessed for the block's lanes before this strip.
    before: &'a [u16],
    /// For each group that the sets cover, the set of each lane, without the near options.
    sets: &'a [[u16; LANES]],
    near: &'a NearOptions,
}

/// Working memory for the few heaps whose numbers are 64 or more.
#[derive(Default)]
struct LargeNumbers {
    /// The later words of the strip's sets, as far as they have been needed.
    words: Vec<[u64; STRIP]>,
    /// The work of trying splits one by one.
    work: u64,
}

impl<V: Vectors> Strip<'_, V> {
    /// Guesses the numbers, as far as the first heap that has no common value below the bound.
    /// Returns them, and how many come before that heap.
    #[inline(always)]
    fn guess(&self, large: &mut LargeNumbers) -> ([u16; STRIP], usize) {
        let (sets, table, limit) = (self.sets(0), &self.near.tables[0][..], self.limit().min(64));
        let (mut numbers, mut earlier) = ([0; STRIP], [&[0; STRIP]; STRIP]);
        large.words.clear();
        let mut done = 0;
        // A closure can have an attribute only as an argument, which is what `identity` is for.
        let mut guess = identity(
            #[inline(always)]
            |lane: usize| {
                let mut set = sets[lane];
                for before in 0..lane {
                    set |= earlier[before][lane - before];
                }
                let mut number = set.trailing_ones() as usize;
                if number >= limit {
                    number = self.large_number(&numbers[..lane], number, large);
                }
                numbers[lane] = number as u16;
                let Some(options) = table.get(number) else { return false };
                (earlier[lane], done) = (options, lane + 1);
                true
            },
        );
        // The compiler would not unroll a loop over the lanes, nor then the loop within.
        let mut four = identity(
            #[inline(always)]
            |lane| guess(lane) && guess(lane + 1) && guess(lane + 2) && guess(lane + 3),
        );
        let _ = four(0) && four(4) && four(8) && four(12);
        (numbers, done)
    }

    /// The sets say nothing of the numbers from this one on.
    #[inline(always)]
    fn limit(&self) -> usize {
        (GROUP * self.sets.len()).min(self.bound / 2)
    }

    /// One word of the sets, without the options that lie within the strip.
    #[inline(always)]
    fn sets(&self, word: usize) -> [u64; STRIP] {
        match self.sets.len() - 4 * word {
            1 => self.joined_sets::<1>(4 * word),
            2 => self.joined_sets::<2>(4 * word),
            3 => self.joined_sets::<3>(4 * word),
            _ => self.joined_sets::<4>(4 * word),
        }
    }

    #[inline(always)]
    fn joined_sets<const N: usize>(&self, group: usize) -> [u64; STRIP] {
        let first = self.before.len();
        let near = self.near.sets::<V, N>(self.vectors, group, first);
        let mut words = [0; STRIP];
        for (next, near) in near.iter().enumerate() {
            let far = &self.sets[group + next][first..][..STRIP];
            for lane in 0..STRIP {
                words[lane] |= u64::from(near[lane] | far[lane]) << (GROUP * next);
            }
        }
        words
    }

    /// The number of the heap after those of `numbers`, which is known to be at least `least`.
    #[inline(never)]
    fn large_number(&self, numbers: &[u16], least: usize, large: &mut LargeNumbers) -> usize {
        let (mut number, mut word, lane) = (least, 1, numbers.len());
        while number == 64 * word && number < self.limit() {
            if large.words.len() < word {
                large.words.push(self.vectors.run(
                    #[inline(always)]
                    || self.sets(word),
                ));
            }
            let table = &self.near.tables[word];
            let mut set = large.words[word - 1][lane];
            for &distance in self.near.short_distances().iter().take_while(|&&back| back <= lane) {
                set |= table[usize::from(numbers[lane - distance])][distance];
            }
            (number, word) = (number + set.trailing_ones() as usize, word + 1);
        }
        if number < self.limit() { number } else { self.by_single_splits(numbers, large) }
    }

    /// The number of the heap after those of `numbers`, by trying each rare part.
    fn by_single_splits(&self, numbers: &[u16], large: &mut LargeNumbers) -> usize {
        let Heaps { values, rare, space } = self.heaps;
        let first = self.start + self.before.len();
        let heap = first + numbers.len();
        let guess = |part: usize| match part.checked_sub(first) {
            Some(lane) => space.common_value(numbers[lane], part as u16),
            None => space.common_value(self.before[part - self.start], part as u16),
        };
        let value = |part: usize| values.get(part).copied().unwrap_or_else(|| guess(part));
        let seen = &mut [false; BOUND];
        for remainder in self.takes.splitting.iter().map(|take| heap - take) {
            // With the smallest rare parts, the other part has only been guessed.
            let rare = &rare[..rare.partition_point(|&part| part < remainder)];
            let (small, others) =
                rare.split_at(rare.partition_point(|part| part + values.len() <= remainder));
            for &part in small {
                seen[usize::from(values[part] ^ guess(remainder - part))] = true;
            }
            for &part in others {
                seen[usize::from(values[part] ^ values[remainder - part]) % BOUND] = true;
            }
            large.work += 30 + rare.len() as u64;
        }
        for take in &self.takes.shrinking {
            seen[usize::from(value(heap - take))] = true;
        }
        let is_seen = |&number: &u16| seen[usize::from(space.common_value(number, heap as u16))];
        (0..self.bound as u16 / 2).take_while(is_seen).count()
    }
}
