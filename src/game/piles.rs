//! The board that the engine searches: heaps without their numbers, so that positions which
//! differ only in order are one, and equal heaps are moved in once.

use super::{Cut, Move, Multiset, Pile, Position, Rules};
use crate::search::{Aim, Board, Key, Keyed, Outcome, Question};

/// A cut in some heap of a given size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PileMove {
    pub size: u64,
    pub cut: Cut,
}

impl PileMove {
    /// A legal move, without its heap's number.
    pub fn of(position: &Position, played: Move) -> Self {
        Self { size: position.heaps()[played.heap - 1], cut: played.cut() }
    }

    /// The move in the first heap of its size.
    pub fn in_position(self, position: &Position) -> Option<Move> {
        position.heaps().iter().position(|&size| size == self.size).map(|index| self.cut.at(index))
    }
}

/// The heaps that have moves, in piles by rising size.
#[derive(Clone, Debug)]
pub(crate) struct Piles<'a> {
    rules: &'a Rules,
    heaps: Multiset,
}

/// Goes through the piles from the largest.
#[derive(Clone, Copy)]
pub(crate) struct PileCursor {
    piles_done: u32,
    /// A player who only wants to last takes few sticks first. Otherwise large takes come first,
    /// since they leave the least to search.
    slowly: bool,
    takes_done: u64,
    splits_done: u64,
}

impl<'a> Piles<'a> {
    pub fn new(rules: &'a Rules, position: &Position) -> Self {
        let live = position.heaps().iter().copied().filter(|&size| rules.game.has_move(size));
        Self { rules, heaps: live.collect() }
    }

    pub fn piles(&self) -> &[Pile] {
        self.heaps.piles()
    }

    #[inline]
    fn is_live(&self, size: u64) -> bool {
        size > 0 && self.rules.game.has_move(size)
    }
}

impl Board for Piles<'_> {
    type Move = PileMove;
    type Cursor = PileCursor;

    #[inline]
    fn result(&self) -> Option<Outcome> {
        self.piles().is_empty().then(|| self.rules.play.stuck())
    }

    #[inline]
    fn cursor(&mut self, question: Question) -> PileCursor {
        PileCursor {
            piles_done: 0,
            slowly: question.aim == Aim::Loss,
            takes_done: 0,
            splits_done: 0,
        }
    }

    #[inline]
    fn next_move(&mut self, cursor: &mut PileCursor) -> Option<PileMove> {
        let game = &self.rules.game;
        loop {
            let size = self.piles().iter().nth_back(cursor.piles_done as usize)?.size;
            let takes = game.take_count(size);
            while cursor.takes_done < takes {
                let index =
                    if cursor.slowly { cursor.takes_done } else { takes - 1 - cursor.takes_done };
                if let Some(cut) = game.take(size, index).nth_cut(cursor.splits_done) {
                    cursor.splits_done += 1;
                    return Some(PileMove { size, cut });
                }
                (cursor.takes_done, cursor.splits_done) = (cursor.takes_done + 1, 0);
            }
            (cursor.piles_done, cursor.takes_done) = (cursor.piles_done + 1, 0);
        }
    }

    #[inline]
    fn make(&mut self, played: PileMove) {
        self.heaps.remove(played.size);
        for part in played.cut.parts(played.size) {
            if self.is_live(part) {
                self.heaps.add(part);
            }
        }
    }

    #[inline]
    fn unmake(&mut self, played: PileMove) {
        for part in played.cut.parts(played.size) {
            if self.is_live(part) {
                self.heaps.remove(part);
            }
        }
        self.heaps.add(played.size);
    }

    /// Whoever is stuck at the end, the parity of the plies says who that is.
    fn may_end_in(&self, outcome: Outcome, plies: u32) -> bool {
        (outcome == self.rules.play.stuck()) == plies.is_multiple_of(2)
    }
}

impl Keyed for Piles<'_> {
    #[inline]
    fn key(&self) -> Key {
        self.heaps.key()
    }

    #[inline]
    fn key_after(&self, PileMove { size, cut }: PileMove) -> Key {
        let parts = cut.parts(size).into_iter().filter(|&part| self.is_live(part));
        parts.fold(self.key() - Key::of(size), |key, part| key + Key::of(part))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn the_key_after_a_move_is_the_key_of_its_position() {
        let position = Position::from(vec![7, 2, 7, 0]);
        for rules in Game::named().map(|game| Rules { game, ..Rules::default() }) {
            let piles = Piles::new(&rules, &position);
            for played in rules.game.moves(&position) {
                let after = Piles::new(&rules, &position.after(played)).key();
                assert_eq!(piles.key_after(PileMove::of(&position, played)), after);
            }
        }
    }
}
