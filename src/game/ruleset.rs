//! Which moves a heap has. [`Game::take`] is the one place that says so.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::{Cut, Move, Position};

/// A ruleset: Nim, a subtraction game, an octal game or Grundy's game. It is read from its name
/// or code, and two games are equal when their moves are.
///
/// ```
/// use bouton::game::Game;
///
/// assert_eq!("Kayles".parse::<Game>()?, ".77".parse()?);
/// assert_eq!("sub:4,1,3".parse::<Game>()?.to_string(), "sub:1,3,4");
/// assert_eq!(Game::default().to_string(), "nim");
/// # Ok::<(), bouton::game::NotationError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) name: Arc<str>,
    pub(super) kind: Kind,
    /// Every larger heap has a move. Up to this size, only one that can be taken whole has.
    too_small: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Nim,
    /// The digits that are not 0, by rising take. A subtraction game's are all 3.
    Octal(Arc<[Digit]>),
    Grundy,
}

/// A digit of an octal code: what may be left after taking `take` sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Digit {
    pub take: u64,
    pub bits: u8,
}

impl Digit {
    pub fn may_leave_nothing(self) -> bool {
        self.bits & 1 != 0
    }

    pub fn may_leave_one_heap(self) -> bool {
        self.bits & 2 != 0
    }

    pub fn may_leave_two_heaps(self) -> bool {
        self.bits & 4 != 0
    }
}

/// The cuts of one heap that take the same number of sticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Take {
    pub count: u64,
    /// The smaller part of each cut, where 0 is the cut that does not split. It may be empty.
    pub splits: Range<u64>,
}

impl Take {
    #[inline]
    pub fn nth_cut(self, index: u64) -> Option<Cut> {
        let split = self.splits.start + index;
        self.splits.contains(&split).then_some(Cut { take: self.count, split })
    }

    #[inline]
    pub fn cuts(self) -> impl Iterator<Item = Cut> + Clone {
        self.splits.map(move |split| Cut { take: self.count, split })
    }
}

impl Game {
    pub(super) fn new(name: &str, kind: Kind) -> Self {
        let last_too_small = |digit: &Digit| {
            let split = digit.may_leave_two_heaps().then_some(digit.take + 1);
            digit.may_leave_one_heap().then_some(digit.take).or(split)
        };
        let too_small = match &kind {
            Kind::Nim => 0,
            Kind::Octal(digits) => {
                digits.iter().filter_map(last_too_small).min().unwrap_or(u64::MAX)
            }
            Kind::Grundy => 2,
        };
        Self { name: name.into(), kind, too_small }
    }

    pub(super) fn one_or_two() -> Self {
        Self::new("one-or-two", Kind::Octal([1, 2].map(|take| Digit { take, bits: 3 }).into()))
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.kind
    }

    /// How many different numbers of sticks a move might take from a heap of `size`.
    #[inline]
    pub(crate) fn take_count(&self, size: u64) -> u64 {
        match &self.kind {
            Kind::Nim => size,
            Kind::Octal(digits) => digits.partition_point(|digit| digit.take <= size) as u64,
            Kind::Grundy => u64::from(size > 0),
        }
    }

    /// The take at `index`, which is below [`Self::take_count`], counted from the smallest.
    #[inline]
    pub(crate) fn take(&self, size: u64, index: u64) -> Take {
        match &self.kind {
            Kind::Nim => Take { count: index + 1, splits: 0..1 },
            Kind::Octal(digits) => {
                let digit = digits[index as usize];
                let rest = size - digit.take;
                let unsplit =
                    if rest == 0 { digit.may_leave_nothing() } else { digit.may_leave_one_heap() };
                let largest = if digit.may_leave_two_heaps() { rest / 2 } else { 0 };
                Take { count: digit.take, splits: u64::from(!unsplit)..largest + 1 }
            }
            Kind::Grundy => Take { count: 0, splits: 1..size.div_ceil(2) },
        }
    }

    /// The takes that a heap of `size` really has, from the smallest.
    pub(crate) fn takes(&self, size: u64) -> impl DoubleEndedIterator<Item = Take> + Clone {
        (0..self.take_count(size))
            .map(move |index| self.take(size, index))
            .filter(|take| !take.splits.is_empty())
    }

    /// Every cut of a heap of `size`, by fewest taken and then smallest part.
    pub(crate) fn cuts(&self, size: u64) -> impl Iterator<Item = Cut> + Clone {
        self.takes(size).flat_map(Take::cuts)
    }

    /// Whether a heap of `size` has a move.
    #[inline]
    pub fn has_move(&self, size: u64) -> bool {
        let is_possible = |index| !self.take(size, index).splits.is_empty();
        size > self.too_small || self.take_count(size).checked_sub(1).is_some_and(is_possible)
    }

    /// Whether the player to move has no move.
    pub fn is_over(&self, position: &Position) -> bool {
        !position.heaps().iter().any(|&size| self.has_move(size))
    }

    /// The legal moves, lazily: by heap, then fewest taken, then smallest part.
    pub fn moves(&self, position: &Position) -> impl Iterator<Item = Move> {
        let heaps = position.heaps().iter().enumerate();
        heaps.flat_map(|(index, &size)| self.cuts(size).map(move |cut| cut.at(index)))
    }

    /// The move that changes least: the smallest take from the largest heap that has one.
    pub(crate) fn slowest_move(&self, position: &Position) -> Option<Move> {
        let live = position.heaps().iter().enumerate().filter(|&(_, &size)| self.has_move(size));
        let (index, &size) = live.rev().max_by_key(|&(_, size)| size)?;
        self.cuts(size).next().map(|cut| cut.at(index))
    }

    /// A number of moves that every game from `position` lasts, at the least.
    ///
    /// No heap is left above `too_small`. A move takes a bounded number of sticks, and makes at
    /// most one more heap in which sticks can stay.
    pub(crate) fn fewest_moves(&self, position: &Position) -> u64 {
        let most_taken = match &self.kind {
            Kind::Nim => u64::MAX,
            Kind::Octal(digits) => digits.last().map_or(0, |digit| digit.take),
            Kind::Grundy => 0,
        };
        let pace = most_taken.saturating_add(if self.splits() { self.too_small } else { 0 });
        let needed = |size: &u64| size.saturating_sub(self.too_small).div_ceil(pace.max(1));
        position.heaps().iter().map(needed).fold(0, u64::saturating_add)
    }

    /// Whether some move splits a heap in two.
    pub fn splits(&self) -> bool {
        match &self.kind {
            Kind::Nim => false,
            Kind::Octal(digits) => digits.iter().any(|digit| digit.may_leave_two_heaps()),
            Kind::Grundy => true,
        }
    }

    /// Whether a move takes one of a fixed set of numbers, with no other condition.
    pub(crate) fn is_subtraction(&self) -> bool {
        matches!(&self.kind, Kind::Octal(digits) if digits.iter().all(|digit| digit.bits == 3))
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new("nim", Kind::Nim)
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shortest game of each heap below `end`, by its definition.
    fn shortest(game: &Game, end: u64) -> Vec<u64> {
        (0..end).fold(Vec::new(), |mut lengths, size| {
            let after = |cut: Cut| cut.parts(size).map(|part| lengths[part as usize]);
            let least = game.cuts(size).map(|cut| 1 + after(cut).iter().sum::<u64>()).min();
            lengths.push(least.unwrap_or(0));
            lengths
        })
    }

    #[test]
    fn no_game_is_shorter_than_its_fewest_moves() {
        let codes = (0..0o2000).map(|code| format!("{}.{:03o}", code / 0o1000 * 4, code % 0o1000));
        for game in codes.map(|code| code.parse().unwrap()).chain(Game::named()) {
            for (size, length) in (0..).zip(shortest(&game, 30)) {
                assert!(game.fewest_moves(&vec![size].into()) <= length, "{game} {size}");
            }
        }
    }

    #[test]
    fn the_fewest_moves_are_exact_in_the_plainest_games() {
        for name in ["nim", "0.2", "0.022", "4.0"] {
            let game: Game = name.parse().unwrap();
            let lengths = shortest(&game, 30);
            for size in 0..30 {
                let fewest = game.fewest_moves(&vec![size as u64, 0, 7].into());
                assert_eq!(fewest, lengths[size] + lengths[7], "{game} {size}");
            }
        }
    }
}
