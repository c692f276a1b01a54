//! Wythoff's game, on two heaps: take any number of sticks from one, or the same number from both.
//!
//! The lost positions are the pairs (⌊kφ⌋, ⌊kφ⌋ + k), where φ is the golden ratio (Wythoff, 1907).
//! In misère play (0, 1) and (2, 2) take the place of (0, 0) and (1, 2).
//! They are computed in exact integers, since a float has too few digits for a large k.

use parking_lot::RwLock;

use super::nim::{check_as_in_nim, from_one};
use crate::game::{Cut, Play, Position, Random, Ruleset, Theorem, Turn, Turns};
use crate::search::{Budget, Halt, Outcome, Progress};
use crate::text::pluralize;

pub(super) struct Wythoff;

fn heaps(position: &Position) -> [u64; 2] {
    [0, 1].map(|index| position.heaps().get(index).copied().unwrap_or(0))
}

fn from_both(take: u64) -> Turn {
    [0, 1].map(|index| Cut::taking(take).at(index)).into_iter().collect()
}

impl Ruleset for Wythoff {
    fn name(&self) -> String {
        "wythoff".to_owned()
    }

    fn rule(&self) -> String {
        "Of two heaps, take any number of sticks from one, or the same number from both.".to_owned()
    }

    fn start(&self) -> Position {
        vec![9, 14].into()
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        let [first, second] = heaps(position);
        let from = |index, size| (1..=size).map(move |take| from_one(index, take));
        let diagonal = (1..=first.min(second)).map(from_both);
        Box::new(from(0, first).chain(from(1, second)).chain(diagonal))
    }

    fn title(&self) -> Option<String> {
        Some("Wythoff's Game".to_owned())
    }

    fn check_position(&self, position: &Position) -> Result<(), String> {
        if position.heaps().len() == 2 {
            return Ok(());
        }
        let heaps = pluralize(position.heaps().len() as u64, "heap");
        Err(format!("wythoff is played on two heaps, and this position has {heaps}"))
    }

    fn check_turn(&self, position: &Position, turn: &Turn) -> Result<(), String> {
        check_as_in_nim(position, turn)?;
        match turn.moves() {
            [one, other] if one.take != other.take => Err(format!(
                "a turn in both heaps takes the same number from each, as in {}",
                from_both(one.take.min(other.take))
            )),
            _ => Ok(()),
        }
    }

    fn is_over(&self, position: &Position) -> bool {
        heaps(position) == [0, 0]
    }

    fn in_words(&self, _: &Position, turn: &Turn) -> String {
        match turn.moves() {
            [played, _] => format!("take {} from both heaps", played.take),
            _ => turn.in_words(),
        }
    }

    fn last_turn_in_words(&self) -> &'static str {
        "takes the last stick"
    }

    fn standard_form(&self, position: &Position) -> Position {
        let [first, second] = heaps(position);
        vec![first.min(second), first.max(second)].into()
    }

    /// Two different heaps of 8 to 47, so that no turn ends the game at once.
    fn opening(&self, random: &mut Random) -> Option<Position> {
        let first = random.below(40);
        let second = (first + 1 + random.below(39)) % 40;
        Some(vec![8 + first, 8 + second].into())
    }

    fn random_turn(&self, position: &Position, random: &mut Random) -> Option<Turn> {
        let [first, second] = heaps(position);
        let mut kinds = (0..).zip([first, second, first.min(second)]).filter(|&(_, most)| most > 0);
        let choices = kinds.clone().count() as u64;
        let (kind, most) = kinds.nth(random.below(choices) as usize)?;
        let take = 1 + random.below(most);
        Some(if kind < 2 { from_one(kind, take) } else { from_both(take) })
    }

    fn slowest_turn(&self, position: &Position) -> Option<Turn> {
        let [first, second] = heaps(position);
        (first.max(second) > 0).then(|| from_one(usize::from(second > first), 1))
    }

    fn fewest_options(&self, position: &Position) -> u64 {
        position.largest_heap()
    }

    fn theorem(&self) -> Option<&dyn Theorem> {
        Some(self)
    }
}

impl Theorem for Wythoff {
    fn prepare_value(&self, position: &Position, budget: &mut Budget) -> Result<(), Halt> {
        nim_value(position, budget).map(drop)
    }

    fn outcome(&self, position: &Position, play: Play) -> Outcome {
        let [first, second] = heaps(position);
        Outcome::win_if(partner(first, play) != u128::from(second))
    }

    fn statement(&self, play: Play) -> Option<String> {
        let (first_pairs, exception) = match play {
            Play::Normal => ("0 0, 1 2", ""),
            Play::Misere => ("0 1, 2 2", ", except for the first two"),
        };
        Some(format!(
            "The player to move loses just if the heaps are a losing pair: {first_pairs}, 3 5, 4 7, \
             6 10, 8 13 and so on. In the pair that differs by k, the smaller heap is k times the \
             golden ratio, 1.618..., rounded down{exception}. No two pairs share a heap or a \
             difference, so no move leads from one to another."
        ))
    }

    fn reason(&self, position: &Position, play: Play) -> String {
        let [first, second] = heaps(position);
        let difference = first.abs_diff(second);
        let smaller = smaller_heap(difference, play);
        let larger = smaller + u128::from(difference);
        let verdict =
            if smaller == u128::from(first.min(second)) { "as here" } else { "not this one" };
        format!(
            "The heaps differ by {difference}. By Wythoff's theorem, the only losing pair with that \
             difference is {smaller} {larger}, {verdict}."
        )
    }

    /// One lost position has each size of heap, and one has each difference. So at most three turns
    /// win.
    fn winning_turns<'a>(&'a self, position: &'a Position, play: Play) -> Option<Turns<'a>> {
        let [first, second] = heaps(position);
        let down_to =
            |size: u64, wanted: u128| (wanted < size.into()).then(|| size - wanted as u64);
        let turns = [
            down_to(first, partner(second, play)).map(|take| from_one(0, take)),
            down_to(second, partner(first, play)).map(|take| from_one(1, take)),
            down_to(first.min(second), smaller_heap(first.abs_diff(second), play)).map(from_both),
        ];
        Some(Box::new(turns.into_iter().flatten()))
    }

    fn nim_value(&self, position: &Position) -> Option<u128> {
        nim_value(position, &mut Budget::default()).ok()?
    }

    fn turns_to<'a>(&'a self, position: &'a Position, value: u128) -> Option<Turns<'a>> {
        let sizes = heaps(position);
        if value == 0 {
            return self.winning_turns(position, Play::Normal);
        }
        // Beside an empty heap the other is a Nim heap. Otherwise there are few turns to try.
        let index = 1 - sizes.iter().position(|&size| size == 0)?;
        let turn =
            (value < sizes[index].into()).then(|| from_one(index, sizes[index] - value as u64));
        Some(Box::new(turn.into_iter()))
    }
}

/// 2^64 divided by the golden ratio φ, rounded down.
const INVERSE_OF_PHI: u128 = 0x9e37_79b9_7f4a_7c15;

/// ⌊n/φ⌋.
///
/// The product with the rounded inverse is right or 1 too small. As φ² = φ + 1, a number m is below
/// n/φ just if m² + mn < n², which settles it.
fn divided_by_phi(n: u64) -> u64 {
    let n = u128::from(n);
    let estimate = (n * INVERSE_OF_PHI) >> 64;
    let next = estimate + 1;
    let is_next_below = next.checked_mul(next + n).is_some_and(|product| product < n * n);
    (estimate + u128::from(is_next_below)) as u64
}

/// ⌊nφ⌋, since φ = 1 + 1/φ.
fn times_phi(n: u64) -> u128 {
    u128::from(n) + u128::from(divided_by_phi(n))
}

/// The smaller heap of the one lost position whose heaps differ by `difference`.
fn smaller_heap(difference: u64, play: Play) -> u128 {
    match (play, difference) {
        (Play::Misere, 0) => 2,
        (Play::Misere, 1) => 0,
        _ => times_phi(difference),
    }
}

/// The one heap beside which a heap of `size` is lost.
///
/// If `size` is the smaller heap ⌊kφ⌋ of its pair, then k is ⌊size/φ⌋ + 1. If not, it is the
/// larger, and the smaller is ⌊size/φ⌋.
fn partner(size: u64, play: Play) -> u128 {
    if play == Play::Misere && size <= 2 {
        return [1, 0, 2][size as usize];
    }
    let below = divided_by_phi(size);
    let (size, k) = (u128::from(size), below + 1);
    if times_phi(k) == size { size + u128::from(k) } else { below.into() }
}

/// The nim-values, which sums of games need. They have no formula, so they are computed in a table
/// that grows as far as it is asked to.
///
/// The options of a pair of heaps are the earlier pairs that share a heap or the difference with it.
/// So a set of the values seen is kept for each size of heap and for each difference.
struct ValueTable {
    /// The values of the pairs, by larger heap and then by smaller.
    values: Vec<u16>,
    by_heap: Vec<ValueSet>,
    by_difference: Vec<ValueSet>,
}

/// A bit for each value. No value is more than the number of sticks.
type ValueSet = [u64; 2 * ValueTable::SIDE as usize / 64];

static TABLE: RwLock<ValueTable> =
    RwLock::new(ValueTable { values: Vec::new(), by_heap: Vec::new(), by_difference: Vec::new() });

impl ValueTable {
    /// The table has only heaps below this.
    const SIDE: u64 = 2048;
    /// The rows below this take too little time to be paid for.
    const FREE_ROWS: usize = 128;

    /// Adds the pairs whose larger heap is the next size.
    fn add_row(&mut self) {
        let larger = self.by_heap.len();
        self.by_heap.push([0; _]);
        self.by_difference.push([0; _]);
        for smaller in 0..=larger {
            let (one, other) = (&self.by_heap[smaller], &self.by_heap[larger]);
            let diagonal = &mut self.by_difference[larger - smaller];
            let seen = |word: usize| one[word] | other[word] | diagonal[word];
            let word = (0..one.len()).find(|&word| seen(word) != !0).expect("a value is missing");
            let bit = seen(word).trailing_ones();
            diagonal[word] |= 1 << bit;
            self.by_heap[smaller][word] |= 1 << bit;
            self.by_heap[larger][word] |= 1 << bit;
            self.values.push(64 * word as u16 + bit as u16);
        }
    }
}

/// The nim-value of a position, unless it needs the table and is beyond it.
fn nim_value(position: &Position, budget: &mut Budget) -> Result<Option<u128>, Halt> {
    let [first, second] = heaps(position);
    let (smaller, larger) = (first.min(second), first.max(second));
    if smaller == 0 {
        return Ok(Some(larger.into()));
    } else if partner(smaller, Play::Normal) == u128::from(larger) {
        return Ok(Some(0));
    } else if larger >= ValueTable::SIDE {
        return Ok(None);
    }
    let index = (larger * (larger + 1) / 2 + smaller) as usize;
    loop {
        if let Some(&value) = TABLE.read().values.get(index) {
            return Ok(Some(value.into()));
        }
        let mut table = TABLE.write();
        let row = table.by_heap.len();
        if row as u64 <= larger {
            table.add_row();
        }
        drop(table);
        if row >= ValueTable::FREE_ROWS {
            budget.spend_work((row * row / 64) as u64, Progress::Values(row as u64))?;
        }
    }
}
