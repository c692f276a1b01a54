//! Moore's Nim, such as `moore:2`: take any numbers of sticks from one heap, or from up to k heaps.
//!
//! Write the heaps in binary, one below another. The position is lost just if every column has a
//! multiple of k + 1 ones (Moore, 1910). In misère play the same holds, except that when no heap is
//! above 1 it is lost just if the heaps of 1 number one more than such a multiple.

use std::iter::{once, successors};
use std::rc::Rc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::nim::{check_as_in_nim, from_one};
use crate::game::{Cut, Game, Move, Play, Position, Random, Ruleset, Theorem, Turn, Turns};
use crate::search::{Budget, Halt, Outcome, Progress};
use crate::text::{InputError, pluralize};

/// The most heaps of a start or an opening.
const MAX_START_HEAPS: usize = 100;

struct Moore {
    /// The most heaps that a turn may change.
    k: usize,
    /// The last table that was computed. It usually covers the positions that are asked for next.
    table: Mutex<MooreTable>,
}

pub(super) fn read(text: &str) -> Result<Game, InputError> {
    let k = text.strip_prefix(':').and_then(|k| k.trim().parse().ok());
    let Some(k @ 1..=Position::MAX_HEAPS) = k else {
        let advice = "write moore:K, where K is the most heaps that a turn may change";
        return Err(InputError(format!("{advice}, from 1 to {}", Position::MAX_HEAPS)));
    };
    Ok(Game::from(Moore { k, table: Mutex::default() }))
}

/// The indices of the heaps that are not empty.
fn live_heaps(position: &Position) -> impl Iterator<Item = usize> {
    position.heaps().iter().positions(|&size| size > 0)
}

/// Every turn that changes just these heaps, with the last heap's take rising fastest.
fn turns_in(sizes: &[u64], indices: Vec<usize>) -> impl Iterator<Item = Turn> {
    let first: Turn = indices.into_iter().map(|index| Cut::taking(1).at(index)).collect();
    successors(Some(first), |turn| {
        let rising =
            turn.moves().iter().rposition(|played| played.take < sizes[played.heap - 1])?;
        let next = |(place, &played): (usize, &Move)| match place {
            _ if place < rising => played,
            _ if place == rising => Move { take: played.take + 1, ..played },
            _ => Move { take: 1, ..played },
        };
        Some(turn.moves().iter().enumerate().map(next).collect())
    })
}

impl Moore {
    /// With k + 1 heaps or fewer the game is over in two turns, so a start has more.
    fn start_heaps(&self) -> u64 {
        (self.k + 2).clamp(4, MAX_START_HEAPS) as u64
    }

    /// The nim-value, which sums of games need. It has a formula when k is 1 or at most k heaps are
    /// left. Otherwise it is computed in a table of all the positions up to this one.
    fn value(&self, position: &Position, budget: &mut Budget) -> Result<Option<u128>, Halt> {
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
        if table.get(sizes).is_none() {
            table.extend_to(sizes, self.k, budget)?;
        }
        let is_lost = || self.outcome(position, Play::Normal) == Outcome::Loss;
        Ok(table.get(sizes).map(u128::from).or_else(|| is_lost().then_some(0)))
    }
}

impl Ruleset for Moore {
    fn name(&self) -> String {
        format!("moore:{}", self.k)
    }

    fn rule(&self) -> String {
        match self.k {
            1 => "Take any number of sticks from one heap.".to_owned(),
            k => format!("Take any numbers of sticks from one heap, or from up to {k} heaps."),
        }
    }

    fn start(&self) -> Position {
        (0..self.start_heaps()).map(|index| 2 + index % 6).collect()
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        let heaps = position.heaps().iter().enumerate();
        let in_one_heap =
            heaps.flat_map(|(index, &size)| (1..=size).map(move |take| from_one(index, take)));
        let most = self.k.min(live_heaps(position).count());
        let choices = (2..=most).flat_map(|heaps| live_heaps(position).combinations(heaps));
        Box::new(in_one_heap.chain(choices.flat_map(|indices| turns_in(position.heaps(), indices))))
    }

    fn title(&self) -> Option<String> {
        Some(format!("Moore's Nim on {}", pluralize(self.k as u64, "heap")))
    }

    fn check_turn(&self, position: &Position, turn: &Turn) -> Result<(), String> {
        if turn.moves().len() > self.k {
            let most = pluralize(self.k as u64, "heap");
            return Err(format!("in {} a turn changes at most {most}", self.name()));
        }
        check_as_in_nim(position, turn)
    }

    fn is_over(&self, position: &Position) -> bool {
        position.heaps().iter().all(|&size| size == 0)
    }

    fn last_turn_in_words(&self) -> &'static str {
        "takes the last stick"
    }

    fn standard_form(&self, position: &Position) -> Position {
        position.sorted_without_empty_heaps()
    }

    fn opening(&self, random: &mut Random) -> Option<Position> {
        let heaps = self.start_heaps() + random.below(2);
        Some((0..heaps).map(|_| 1 + random.below(7)).collect())
    }

    fn random_turn(&self, position: &Position, random: &mut Random) -> Option<Turn> {
        let mut live = Some(live_heaps(position).collect_vec()).filter(|live| !live.is_empty())?;
        let heaps = 1 + random.below(self.k.min(live.len()) as u64);
        let random_move = |_| {
            let index = live.swap_remove(random.below(live.len() as u64) as usize);
            Cut::taking(1 + random.below(position.heaps()[index])).at(index)
        };
        Some((0..heaps).map(random_move).collect())
    }

    fn slowest_turn(&self, position: &Position) -> Option<Turn> {
        let largest = position.largest_heap();
        let index = position.heaps().iter().position(|&size| size == largest && size > 0)?;
        Some(from_one(index, 1))
    }

    fn fewest_turns(&self, position: &Position) -> u64 {
        live_heaps(position).count().div_ceil(self.k) as u64
    }

    fn fewest_options(&self, position: &Position) -> u64 {
        position.largest_heap()
    }

    fn theorem(&self) -> Option<&dyn Theorem> {
        Some(self)
    }
}

impl Theorem for Moore {
    fn prepare_value(&self, position: &Position, budget: &mut Budget) -> Result<(), Halt> {
        self.value(position, budget).map(drop)
    }

    fn outcome(&self, position: &Position, play: Play) -> Outcome {
        let sums = ColumnSums::for_a_loss(position.heaps(), self.k, play);
        Outcome::win_if(sums.first_wrong().is_some())
    }

    fn statement(&self, play: Play) -> Option<String> {
        let (modulus, most) = (self.k + 1, pluralize(self.k as u64, "heap"));
        let exception = match play {
            Play::Normal => "",
            Play::Misere => " Misère play has one exception, when no heap is above 1.",
        };
        Some(format!(
            "Write the heaps in binary, one below another, and count the 1s in each column. The \
             player to move loses just if every count is a multiple of {modulus}. A turn changes at \
             most {most}, so it then spoils some count. In any other position some turn makes \
             them all multiples.{exception}"
        ))
    }

    fn reason(&self, position: &Position, play: Play) -> String {
        let modulus = self.k + 1;
        let sums = ColumnSums::for_a_loss(position.heaps(), self.k, play);
        if play == Play::Misere && position.largest_heap() <= 1 {
            let verdict = if sums.first_wrong().is_some() { "won" } else { "lost" };
            return format!(
                "No heap is above 1, so in misère play the position is lost just if the heaps of 1 \
                 number one more than a multiple of {modulus}. They number {}, so it is {verdict}.",
                sums.ones[0]
            );
        }
        let rule = format!(
            "By Moore's theorem, a position is lost just if each binary column of the heaps has a \
             multiple of {modulus} ones"
        );
        match sums.first_wrong() {
            Some(bit) => format!("{rule}. The column of {}s has {}.", 1u64 << bit, sums.ones[bit]),
            None => format!("{rule}, as here."),
        }
    }

    fn binary_heaps(&self, position: &Position, play: Play) -> Option<(Vec<usize>, usize)> {
        (play == Play::Normal || position.largest_heap() > 1)
            .then(|| (live_heaps(position).collect(), self.k + 1))
    }

    fn winning_turns<'a>(&'a self, position: &'a Position, play: Play) -> Option<Turns<'a>> {
        Some(ColumnSums::for_a_loss(position.heaps(), self.k, play).turns())
    }

    fn nim_value(&self, position: &Position) -> Option<u128> {
        self.value(position, &mut Budget::default()).ok()?
    }

    /// It names the turns where there may be too many to try each.
    fn turns_to<'a>(&'a self, position: &'a Position, value: u128) -> Option<Turns<'a>> {
        let sizes = position.heaps();
        if value == 0 || self.k == 1 {
            let turns =
                u64::try_from(value).map(|wanted| ColumnSums::new(sizes, self.k, wanted).turns());
            return Some(Box::new(turns.into_iter().flatten()));
        }
        let has_few_heaps = live_heaps(position).count() <= self.k;
        has_few_heaps.then(|| turns_taking(sizes, total(sizes).saturating_sub(value)))
    }
}

/// The binary columns of some heaps, and the turns after which each column has a given sum, modulo
/// k + 1.
///
/// A turn is chosen column by column, from the highest. A heap is *reduced* at the highest bit that
/// the turn changes, which goes from 1 to 0, and after that its lower bits are free. In each column
/// the turn may reduce more heaps, up to k in all, and chooses the bits of those reduced before.
/// Whatever it has chosen so far, it can still make the next column a multiple of k + 1. So
/// listing the winning turns never runs into a dead end.
struct ColumnSums<'a> {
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
    fn new(sizes: &'a [u64], k: usize, wanted: u64) -> Self {
        let mut ones = [0; 64];
        let bits = 64 - sizes.iter().fold(0, |any, size| any | size).leading_zeros() as usize;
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
    fn for_a_loss(sizes: &'a [u64], k: usize, play: Play) -> Self {
        let is_ending = play == Play::Misere && sizes.iter().filter(|&&size| size > 1).count() <= k;
        Self::new(sizes, k, is_ending.into())
    }

    /// The highest column that does not have its wanted sum.
    fn first_wrong(&self) -> Option<usize> {
        (0..64).rfind(|&bit| (self.ones[bit] % (self.k + 1)) as u64 != self.wanted >> bit & 1)
    }

    /// Every turn after which each column has its wanted sum.
    fn turns(self) -> Turns<'a> {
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
            let (reduced, earlier) = (Rc::clone(&reduced), Rc::clone(&reduced));
            let is_fixed =
                move |index: &usize| earlier.binary_search_by_key(index, |it| it.0).is_err();
            let candidates = (0..sizes.len()).filter(move |&index| has_bit(index)).filter(is_fixed);
            let choices =
                candidates.combinations(more).cartesian_product((0..free).combinations(set));
            choices.map(move |(newly_reduced, places)| {
                let mut next = Vec::clone(&reduced);
                for place in places {
                    next[place].1 |= 1 << bit;
                }
                let high_bits = |index: usize| (index, sizes[index] >> bit >> 1 << 1 << bit);
                next.extend(newly_reduced.into_iter().map(high_bits));
                next.sort_unstable();
                next
            })
        })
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

    /// Becomes a table that has these heaps, in rising order, unless that would be too large. If it
    /// can, it keeps all that it has, so that a list of positions needs few tables.
    fn extend_to(&mut self, sizes: &[u64], k: usize, budget: &mut Budget) -> Result<(), Halt> {
        let mut both = sizes.to_vec();
        for (size, &own) in both.iter_mut().rev().zip(self.sizes.iter().rev()) {
            *size = own.max(*size);
        }
        if let Some((mut table, choices)) = Self::empty(&both, k).or_else(|| Self::empty(sizes, k))
        {
            table.fill(&choices, budget)?;
            *self = table;
        }
        Ok(())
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
        let choices = (0..sizes.len()).combinations(k).take(max_choices + 1).collect_vec();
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
