//! What is known without search: Bouton's rule, nim-values, periods and misère quotients.
//!
//! The solver asks all of it through `Theory`, which is in this file.

pub mod quotient;
pub mod values;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod verify;

mod by_theorem;
mod heap_theory;
mod memory;
pub(crate) mod period;

use self::by_theorem::ByTheorem;
pub(crate) use self::heap_theory::{HeapTheory, TurnList, Valuation};
pub(crate) use self::memory::check_room;
use crate::game::{Game, Part, Play, Position, Sum, Turn};
use crate::search::{Budget, Halt, Limits, Outcome};

/// All that is known of a game in one play without searching it, and has been computed so far.
pub(crate) enum Theory {
    /// The heaps are independent, so each has a nim-value or an element of a misère quotient.
    Heaps(Box<HeapTheory>),
    /// They are not, and there is only the game's own theorem, if it has one.
    Theorem(ByTheorem),
    /// A sum of games in normal play, with the theory of each. The player to move loses just if the
    /// nim-values of the parts xor to 0 (Sprague, 1935; Grundy, 1939).
    Sum(Game, Vec<Theory>),
}

impl Theory {
    /// The theory of a game, with nothing computed yet.
    pub fn new(game: &Game, play: Play) -> Self {
        let heaps = match game.downcast::<Sum>().map(|sum| &sum.games[..]) {
            Some(terms) if play == Play::Normal => {
                let theories = terms.iter().map(|term| Self::new(term, play));
                return Self::Sum(game.clone(), theories.collect());
            }
            // A sum of heaps of one game is a position of that game.
            Some([first, others @ ..]) if others.iter().all(|term| term == first) => first,
            _ => game,
        };
        if heaps.has_independent_heaps() {
            Self::Heaps(HeapTheory::new(heaps, play).into())
        } else {
            Self::Theorem(ByTheorem::new(game, play))
        }
    }

    /// The theory of the heaps, if they are independent.
    #[inline]
    pub fn heaps(&self) -> Option<&HeapTheory> {
        if let Self::Heaps(heaps) = self { Some(heaps) } else { None }
    }

    /// Computes what `position` needs. If that falls short, gives the reason as a clause.
    pub fn prepare(
        &mut self,
        position: &Position,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<Option<String>, Halt> {
        match self {
            Self::Heaps(heaps) => heaps.prepare(position.largest_heap(), threads, budget),
            Self::Theorem(theorem) => theorem.prepare(position, budget),
            Self::Sum(game, theories) => {
                // Even after a halt every part is prepared, so that each knows if its work is done.
                let mut whole = Ok(None);
                for (part, theory) in game.parts(position).zip(theories) {
                    let prepared = match theory {
                        Self::Theorem(theorem) => theorem.prepare_value(&part.position, budget),
                        other => other.prepare(&part.position, threads, budget),
                    };
                    let in_part = |why| format!("in {}, {why}", part.written());
                    whole = whole.and_then(|earlier| Ok(earlier.or(prepared?.map(in_part))));
                }
                whole
            }
        }
    }

    /// The outcome, or unknown if the position is not covered.
    pub fn outcome(&self, position: &Position) -> Outcome {
        match self {
            Self::Heaps(heaps) => heaps.outcome(position.heaps().iter().map(|&size| (size, 1))),
            Self::Theorem(theorem) => theorem.outcome(position),
            Self::Sum(..) => match self.nim_value(position) {
                Some(value) => Outcome::win_if(value != 0),
                None => self
                    .deciding_part(position)
                    .map_or(Outcome::Unknown, |(part, theory)| theory.outcome(&part.position)),
            },
        }
    }

    /// In normal play, the position's nim-value, if it is known.
    pub fn nim_value(&self, position: &Position) -> Option<u128> {
        match self {
            Self::Heaps(heaps) => heaps.nim_value(position),
            Self::Theorem(theorem) => theorem.nim_value(position),
            Self::Sum(..) => self.part_values(position).try_fold(0, |xor, part| Some(xor ^ part?)),
        }
    }

    /// A winning turn of a won position, if theory can name one.
    pub fn winning_turn(&self, position: &Position) -> Option<Turn> {
        match self {
            Self::Heaps(heaps) => heaps.winning_turn(position),
            Self::Theorem(theorem) => theorem.winning_turn(position),
            Self::Sum(..) => {
                let Some(total) = self.nim_value(position) else {
                    let (part, theory) = self.deciding_part(position)?;
                    return Some(part.in_sum(&theory.winning_turn(&part.position)?));
                };
                // A part has an option of every value below its own.
                self.parts(position).find_map(|(part, theory)| {
                    let own = theory.nim_value(&part.position).filter(|&own| own ^ total < own)?;
                    let found = theory.turns_to(&part.position, own ^ total, 1, &Limits::default());
                    Some(part.in_sum(found.turns.first()?))
                })
            }
        }
    }

    /// Whether [`Self::winning_turn`] is quick enough to ask at every position of a search.
    pub fn names_turns_quickly(&self, position: &Position) -> bool {
        match self {
            Self::Heaps(heaps) => heaps.names_turns_quickly(position),
            Self::Theorem(_) => true,
            Self::Sum(..) => self
                .parts(position)
                .all(|(part, theory)| theory.names_turns_quickly(&part.position)),
        }
    }

    /// The first `most` winning turns of a won position.
    pub fn winning_turns(&self, position: &Position, most: usize, limits: &Limits) -> TurnList {
        match self {
            Self::Heaps(heaps) => heaps.winning_turns(position, 0, most, limits),
            Self::Theorem(theorem) => theorem.winning_turns(position, most, limits),
            Self::Sum(..) => self.turns_to(position, 0, most, limits),
        }
    }

    /// In normal play, the first `most` turns that leave the nim-value `value`.
    fn turns_to(&self, position: &Position, value: u128, most: usize, limits: &Limits) -> TurnList {
        match self {
            Self::Heaps(heaps) => heaps.winning_turns(position, value, most, limits),
            Self::Theorem(theorem) => theorem.turns_to(position, value, most, limits),
            Self::Sum(..) => {
                let Some(total) = self.nim_value(position) else { return TurnList::default() };
                let mut all = TurnList { turns: Vec::new(), complete: true };
                for (part, theory) in self.parts(position) {
                    let goal = theory.nim_value(&part.position).unwrap_or(0) ^ total ^ value;
                    let found =
                        theory.turns_to(&part.position, goal, most - all.turns.len(), limits);
                    all.turns.extend(found.turns.iter().map(|turn| part.in_sum(turn)));
                    all.complete &= found.complete;
                }
                all
            }
        }
    }

    /// In a sum, the nim-value of each part, where it is known.
    pub fn part_values<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Option<u128>> {
        self.parts(position).map(|(part, theory)| theory.nim_value(&part.position))
    }

    /// In a sum, each part with its theory.
    fn parts<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = (Part<'a>, &'a Self)> {
        let sum = if let Self::Sum(game, theories) = self { Some((game, theories)) } else { None };
        sum.into_iter().flat_map(|(game, theories)| game.parts(position).zip(theories))
    }

    /// The one part of a sum whose nim-value is not known, if the others cancel. The sum then goes
    /// as it does.
    pub fn deciding_part<'a>(&'a self, position: &'a Position) -> Option<(Part<'a>, &'a Self)> {
        let (mut unknown, mut xor) = (Vec::new(), 0);
        for (part, theory) in self.parts(position) {
            match theory.nim_value(&part.position) {
                Some(value) => xor ^= value,
                None => unknown.push((part, theory)),
            }
        }
        unknown.pop().filter(|_| unknown.is_empty() && xor == 0)
    }
}
