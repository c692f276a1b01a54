//! Nim: take any number of sticks from one heap. A heap is its own nim-value (Bouton, 1901).
//!
//! In Lasker's Nim a move may also split a heap in two without taking. A heap is then its own
//! nim-value, except that the heaps 4k + 3 and 4k + 4 have each other's. So the largest heap,
//! 2^64 − 1, has a value that needs 65 bits.

use std::iter::successors;

use itertools::Itertools;

use super::octal::OctalGame;
use crate::game::{Code, Cut, Cuts, Digit, Formula, Game, HeapRule, Period, Position, Turn};

struct Nim(Code);

/// The default game is Nim.
impl Default for Game {
    fn default() -> Self {
        Self::new(Nim(Code::new([(1..=u64::MAX, Digit::SUBTRACT)])))
    }
}

impl HeapRule for Nim {
    fn name(&self) -> String {
        "nim".to_owned()
    }

    fn rule(&self) -> String {
        "Take any number of sticks from one heap.".to_owned()
    }

    fn cuts(&self, size: u64) -> Cuts<'_> {
        Box::new((1..=size).map(Cut::taking))
    }

    fn formula(&self) -> Option<&dyn Formula> {
        Some(self)
    }

    fn code(&self) -> Option<&Code> {
        Some(&self.0)
    }
}

impl Formula for Nim {
    fn value(&self, size: u64) -> Option<u128> {
        Some(size.into())
    }

    fn cuts_to(&self, size: u64, value: u128) -> Cuts<'_> {
        let left = u64::try_from(value).ok().filter(|&left| left < size);
        Box::new(left.map(|left| Cut::taking(size - left)).into_iter())
    }

    fn statement(&self) -> Option<String> {
        None
    }
}

/// The turn that takes `sticks` from the heap at `index`.
pub(super) fn from_one(index: usize, sticks: u64) -> Turn {
    Cut::taking(sticks).at(index).into()
}

/// Checks that each move of a turn takes some sticks from a heap that has them. The games whose
/// turns are made of such moves share Nim's words for what is wrong.
pub(super) fn check_as_in_nim(position: &Position, turn: &Turn) -> Result<(), String> {
    let nim = Game::default();
    let moves = turn.moves();
    if moves.is_empty() || moves.windows(2).any(|pair| pair[0].heap == pair[1].heap) {
        return Err(
            "a turn has one move for each heap that it changes, and at least one".to_owned()
        );
    }
    moves
        .iter()
        .try_for_each(|&played| nim.check_turn(position, &played.into()).map_err(|it| it.reason))
}

pub(super) fn lasker() -> Game {
    let rule = "Take any number of sticks from one heap, or split one heap in two.";
    Game::new(OctalGame {
        name: "lasker".to_owned(),
        code: Code::new([(0..=0, Digit::SPLIT), (1..=u64::MAX, Digit::SUBTRACT)]),
        formula: Some(Box::new(Lasker)),
        describe: || ("Lasker's Nim".to_owned(), rule.to_owned()),
    })
}

struct Lasker;

/// The value of a heap, and also the heap that has a value.
fn swapped(number: u128) -> u128 {
    match number % 4 {
        3 => number + 1,
        0 if number > 0 => number - 1,
        _ => number,
    }
}

impl Formula for Lasker {
    fn value(&self, size: u64) -> Option<u128> {
        Some(swapped(size.into()))
    }

    fn cuts_to(&self, size: u64, value: u128) -> Cuts<'_> {
        // No option has so large a value, and the bound keeps the arithmetic from overflowing.
        let (size, value) = (u128::from(size), value.min(1 << 66));
        let parts = |first| smaller_parts(size, value, first);
        let splits = parts(1).merge(parts(2)).merge(parts(3).merge(parts(4)));
        let take = size.checked_sub(swapped(value)).filter(|&take| take > 0);
        let splits = splits.map(|part| Cut::splitting(0, part as u64));
        Box::new(splits.chain(take.map(|take| Cut::taking(take as u64))))
    }

    fn statement(&self) -> Option<String> {
        Some("A heap is its own nim-value, except that 4k + 3 and 4k + 4 swap.".to_owned())
    }

    fn decides_misere_play(&self) -> bool {
        true
    }

    fn period(&self) -> Option<Period> {
        Some(Period { preperiod: 1, period: 4, saltus: 4 })
    }
}

/// The smaller parts, among `first`, `first + 4` and so on, of the splits of `size` whose parts'
/// values xor to `value`. They come in rising order.
///
/// Adding 4 to one part and taking 4 from the other does the same to their values, so all these
/// splits have the same sum of values. As `x + y = (x xor y) + 2·(x and y)`, that fixes the bits
/// that the two values share. Each bit of `value` then goes to one or the other, freely but for the
/// lowest two.
fn smaller_parts(size: u128, value: u128, first: u128) -> impl Iterator<Item = u128> {
    let fixed_bits = || {
        let other = size.checked_sub(first).filter(|&other| other >= first)?;
        let twice_shared = (swapped(first) + swapped(other)).checked_sub(value)?;
        let (shared, lowest) = (twice_shared / 2, swapped(first) & 3);
        let is_possible =
            twice_shared % 2 == 0 && shared & value == 0 && lowest & !value == shared & 3;
        is_possible.then_some(shared | lowest)
    };
    let free = value & !3;
    let subsets = successors(Some(0), move |&subset: &u128| {
        (subset != free).then(|| subset.wrapping_sub(free) & free)
    });
    let values = fixed_bits().map(|fixed| subsets.map(move |subset| fixed | subset));
    let parts = values.into_iter().flatten().filter(|&value| value > 0).map(swapped);
    parts.take_while(move |&part| part <= size / 2)
}
