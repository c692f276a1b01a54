//! The theory of Moore's Nim: the binary columns that decide it, and its nim-values, which sums of
//! games need.

use std::iter::{once, successors};
use std::rc::Rc;

use parking_lot::Mutex;

use crate::game::{Cut, Play, Position, Turns};
use crate::search::{Budget, Halt, Progress};

/// The binary columns of some heaps, and the turns after which each column has a given sum, modulo
/// k + 1.
///
/// A turn is chosen column by column, from the highest. A heap is *reduced* at the highest bit that
/// the turn changes, which goes from 1 to 0, and after that its lower bits are free. In each column
/// the turn may reduce more heaps, up to k in all, and chooses the bits of those reduced before.
/// Whatever it has chosen so far, it can still make the next column a multiple of k + 1. So
/// listing the winning turns never runs into a dead end.
pub(super) struct ColumnSums<'a> {
    sizes: &'a [u64],
    k: usize,
    /// How many heaps have each bit.
    ones: [usize; 64],
    /// Bit `b` is the sum that column `b` should have, modulo k + 1.
    wanted: u64,
}

/// The heaps that a turn has reduced so far, by rising index, each with the high bits that it
/// keeps.
type ReducedHeaps = Vec<(usize, u64)>;

impl<'a> ColumnSums<'a> {
    pub fn new(sizes: &'a [u64], k: usize, wanted: u64) -> Self {
        let mut ones = [0; 64];
        let bits = sizes
            .iter()
            .fold(0, |any, size| any | size)
            .checked_ilog2()
            .map_or(0, |top| top as usize + 1);
        for &size in sizes {
            for (bit, ones) in ones[..bits].iter_mut().enumerate() {
                *ones += (size >> bit & 1) as usize;
            }
        }
        Self { sizes, k, ones, wanted }
    }

    /// With the sums that a lost position has, if it is this one or one turn away.
    ///
    /// A lost position with a heap above 1 has at least k + 1 of them. So with fewer, a winning
    /// turn leaves none. With more, no turn can leave none, and misère play is as normal play.
    pub fn for_a_loss(sizes: &'a [u64], k: usize, play: Play) -> Self {
        let is_ending = play == Play::Misere && sizes.iter().filter(|&&size| size > 1).count() <= k;
        Self::new(sizes, k, is_ending.into())
    }

    pub fn ones(&self, bit: usize) -> usize {
        self.ones[bit]
    }

    /// The highest column that does not have its wanted sum.
    pub fn first_wrong(&self) -> Option<usize> {
        (0..64).rfind(|&bit| (self.ones[bit] % (self.k + 1)) as u64 != self.wanted >> bit & 1)
    }

    /// Every turn after which each column has its wanted sum.
    pub fn turns(self) -> Turns<'a> {
        let (sizes, bits) = (self.sizes, self.first_wrong().map_or(0, |bit| bit + 1));
        let columns = Rc::new(self);
        let mut choices: Box<dyn Iterator<Item = ReducedHeaps>> = Box::new(once(Vec::new()));
        for bit in (0..bits).rev() {
            let columns = Rc::clone(&columns);
            choices = Box::new(choices.flat_map(move |reduced| columns.choices(bit, reduced)));
        }
        let to_move = move |(index, left): (usize, u64)| Cut::taking(sizes[index] - left).at(index);
        let turns = choices.filter(|reduced| !reduced.is_empty());
        Box::new(turns.map(move |reduced| reduced.into_iter().map(to_move).collect()))
    }

    /// The ways to give column `bit` its wanted sum, from those that reduce the fewest heaps.
    fn choices(
        &self,
        bit: usize,
        reduced: ReducedHeaps,
    ) -> impl Iterator<Item = ReducedHeaps> + use<'a> {
        let (sizes, modulus, free) = (self.sizes, self.k + 1, reduced.len());
        let has_bit = move |index: usize| sizes[index] >> bit & 1 == 1;
        let fixed_ones =
            self.ones[bit] - reduced.iter().filter(|&&(index, _)| has_bit(index)).count();
        let lacking = (self.wanted >> bit & 1) as usize + modulus - fixed_ones % modulus;
        // How many more heaps are reduced, and how many of those reduced before then get a 1.
        let counts =
            (0..=fixed_ones.min(self.k - free)).map(move |more| (more, (lacking + more) % modulus));
        let reduced = Rc::new(reduced);
        counts.filter(move |&(_, set)| set <= free).flat_map(move |(more, set)| {
            let is_fixed =
                |index: &usize| reduced.binary_search_by_key(index, |&(index, _)| index).is_err();
            let looked_at = if more == 0 { 0 } else { sizes.len() };
            let candidates =
                (0..looked_at).filter(|&index| has_bit(index)).filter(is_fixed).collect();
            let reduced = Rc::clone(&reduced);
            subsets(candidates, more).flat_map(move |newly_reduced| {
                let reduced = Rc::clone(&reduced);
                subsets((0..free).collect(), set).map(move |places| {
                    let mut next = Vec::clone(&reduced);
                    for place in places {
                        next[place].1 |= 1 << bit;
                    }
                    next.extend(
                        newly_reduced
                            .iter()
                            .map(|&index| (index, sizes[index] >> bit >> 1 << 1 << bit)),
                    );
                    next.sort_unstable();
                    next
                })
            })
        })
    }
}

/// Each choice of `size` of the items, in their order.
pub(super) fn subsets(items: Vec<usize>, size: usize) -> impl Iterator<Item = Vec<usize>> {
    let spare = items.len().checked_sub(size);
    let places = successors(spare.map(|_| (0..size).collect()), move |places: &Vec<usize>| {
        let spare = spare?;
        let rising = (0..size).rfind(|&at| places[at] < at + spare)?;
        Some(places[..rising].iter().copied().chain(places[rising] + 1..).take(size).collect())
    });
    places.map(move |places| places.iter().map(|&place| items[place]).collect())
}

/// The nim-values. They have a formula when k is 1 or at most k heaps are left. Otherwise they are
/// computed in a table of all the positions up to a given one.
pub(super) struct MooreValues {
    k: usize,
    /// The last table that was computed. It usually covers the positions that are asked for next.
    table: Mutex<MooreTable>,
}

impl MooreValues {
    pub fn new(k: usize) -> Self {
        Self { k, table: Mutex::default() }
    }

    pub fn get(&self, position: &Position, budget: &mut Budget) -> Result<Option<u128>, Halt> {
        let sorted = position.sorted_without_empty_heaps();
        let sizes = sorted.heaps();
        if self.k == 1 {
            return Ok(Some(sizes.iter().fold(0, |xor, &size| xor ^ u128::from(size))));
        }
        if sizes.len() <= self.k {
            // A turn can leave any smaller number of sticks, as in one Nim heap.
            return Ok(Some(total(sizes)));
        }
        let mut table = self.table.lock();
        if table.get(sizes).is_none()
            && let Some(larger) = table.extended_to(sizes, self.k, budget)?
        {
            *table = larger;
        }
        let is_lost =
            || ColumnSums::for_a_loss(sizes, self.k, Play::Normal).first_wrong().is_none();
        Ok(table.get(sizes).map(u128::from).or_else(|| is_lost().then_some(0)))
    }

    /// The turns that leave `value`, where there may be too many turns to try each.
    pub fn turns_to<'a>(&self, position: &'a Position, value: u128) -> Option<Turns<'a>> {
        let sizes = position.heaps();
        if value == 0 || self.k == 1 {
            let turns =
                u64::try_from(value).map(|wanted| ColumnSums::new(sizes, self.k, wanted).turns());
            return Some(Box::new(turns.into_iter().flatten()));
        }
        let has_few_heaps = sizes.iter().filter(|&&size| size > 0).count() <= self.k;
        has_few_heaps.then(|| turns_taking(sizes, total(sizes).saturating_sub(value)))
    }
}

fn total(sizes: &[u64]) -> u128 {
    sizes.iter().copied().map(u128::from).sum()
}

/// Every way to take `sticks` from the heaps together, from those that take most from the last.
fn turns_taking(sizes: &[u64], sticks: u128) -> Turns<'_> {
    let fill_from_end = move |mut takes: Vec<u64>, start: usize, mut sticks: u128| {
        for (take, &size) in takes[start..].iter_mut().zip(&sizes[start..]).rev() {
            *take = sticks.min(size.into()) as u64;
            sticks -= u128::from(*take);
        }
        takes
    };
    let first = (sticks > 0).then(|| fill_from_end(vec![0; sizes.len()], 0, sticks));
    let all = successors(first, move |takes| {
        let last = takes.iter().rposition(|&take| take > 0)?;
        let rising = (0..last).rfind(|&index| takes[index] < sizes[index])?;
        let mut next = takes.clone();
        next[rising] += 1;
        Some(fill_from_end(next, rising + 1, total(&takes[rising + 1..]) - 1))
    });
    Box::new(all.map(|takes| {
        let changed = takes.into_iter().enumerate().filter(|&(_, take)| take > 0);
        changed.map(|(index, take)| Cut::taking(take).at(index)).collect()
    }))
}

/// The most words of working memory for a table. Filling so many takes some tens of milliseconds.
const MAX_WORDS: usize = 4 << 20;
/// The positions of a table that are filled between two payments from the budget.
const SLICE: usize = 4096;

/// The values of all the positions whose heaps are at most `sizes`, heap by heap.
#[derive(Default)]
struct MooreTable {
    /// In rising order.
    sizes: Vec<u64>,
    /// For each heap, what one more stick in it adds to the index of a position.
    strides: Vec<usize>,
    /// The words that a set of values takes.
    words: usize,
    values: Vec<u16>,
}

impl MooreTable {
    /// The value of heaps in rising order, if the table has them.
    fn get(&self, sizes: &[u64]) -> Option<u16> {
        let skipped = self.sizes.len().checked_sub(sizes.len())?;
        let mut heaps = sizes.iter().zip(&self.sizes[skipped..]).zip(&self.strides[skipped..]);
        let index = heaps.try_fold(0, |index, ((&size, &most), stride)| {
            (size <= most).then(|| index + size as usize * stride)
        })?;
        self.values.get(index).copied()
    }

    /// A table that has these heaps, in rising order, unless that would be too large. If it can,
    /// it also has all that this one has, so that a list of positions needs few tables.
    fn extended_to(
        &self,
        sizes: &[u64],
        k: usize,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Halt> {
        let mut both = sizes.to_vec();
        for (size, &own) in both.iter_mut().rev().zip(self.sizes.iter().rev()) {
            *size = own.max(*size);
        }
        let Some((mut table, choices)) = Self::empty(&both, k).or_else(|| Self::empty(sizes, k))
        else {
            return Ok(None);
        };
        table.fill(&choices, budget)?;
        Ok(Some(table))
    }

    /// A table that is yet to be filled, with each choice of k heaps, unless it would be too large.
    fn empty(sizes: &[u64], k: usize) -> Option<(Self, Vec<Vec<usize>>)> {
        let (mut strides, mut positions) = (Vec::new(), 1usize);
        for &size in sizes {
            strides.push(positions);
            positions = positions.checked_mul(usize::try_from(size).ok()?.checked_add(1)?)?;
        }
        // No value is more than the number of sticks.
        let words = usize::from(u16::try_from(sizes.iter().sum::<u64>()).ok()?) / 64 + 1;
        let max_choices = MAX_WORDS / words / positions;
        let choices: Vec<_> =
            subsets((0..sizes.len()).collect(), k).take(max_choices + 1).collect();
        (choices.len() <= max_choices).then(|| {
            (Self { sizes: sizes.to_vec(), strides, words, values: vec![0; positions] }, choices)
        })
    }

    /// For each position and each choice of k heaps, it keeps the set of the values of that
    /// position and of all that a turn in those heaps leads to. Such a set is the union of the sets
    /// of the positions with one stick fewer in one of the heaps, so no turn has to be tried.
    fn fill(&mut self, choices: &[Vec<usize>], budget: &mut Budget) -> Result<(), Halt> {
        let (sizes, strides, words) = (&self.sizes, &self.strides, self.words);
        let width = choices.len() * words;
        let (mut sets, mut heaps) = (vec![0u64; self.values.len() * width], vec![0; sizes.len()]);
        for (position, value) in self.values.iter_mut().enumerate() {
            if (position + 1).is_multiple_of(SLICE) {
                budget.spend_work((4 * SLICE * width) as u64, Progress::Search(position as u64))?;
            }
            let (earlier, own) = sets[..(position + 1) * width].split_at_mut(position * width);
            for (number, (choice, set)) in choices.iter().zip(own.chunks_mut(words)).enumerate() {
                for &heap in choice.iter().filter(|&&heap| heaps[heap] > 0) {
                    let fewer = &earlier[(position - strides[heap]) * width + number * words..];
                    set.iter_mut().zip(fewer).for_each(|(word, theirs)| *word |= theirs);
                }
            }
            let seen = (0..words)
                .map(|word| own[word..].iter().step_by(words).fold(0, |all, set| all | set));
            let (word, seen) =
                seen.enumerate().find(|&(_, seen)| seen != !0).expect("a value is missing");
            own.chunks_mut(words).for_each(|set| set[word] |= 1 << seen.trailing_ones());
            *value = 64 * word as u16 + seen.trailing_ones() as u16;
            for (heap, &size) in heaps.iter_mut().zip(sizes) {
                *heap = if *heap < size { *heap + 1 } else { 0 };
                if *heap > 0 {
                    break;
                }
            }
        }
        Ok(())
    }
}
