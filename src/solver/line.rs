//! One line of an analysis: the position itself, or one move in it that was asked about.

use std::cmp::Reverse;

use super::{Basis, Solution};
use crate::game::{Move, PileMove, Piles, Position};
use crate::search::{Board, Deepening, Halt, Judge, Outcome, Team, Transpositions};

#[derive(Clone, Debug)]
pub(super) struct Line {
    /// The move that the line must start with.
    pub first: Option<Move>,
    /// For the player to move in the analysed position.
    pub outcome: Outcome,
    pub basis: Basis,
    pub depth: u32,
    pub distance: Option<u32>,
    pub moves: Vec<Move>,
    /// Of the position after `first`.
    deepening: Deepening<PileMove>,
}

impl Line {
    pub fn new(first: Option<Move>) -> Self {
        let (outcome, moves) = (Outcome::Unknown, first.into_iter().collect());
        Self {
            first,
            outcome,
            basis: Basis::Guess,
            depth: 0,
            distance: None,
            moves,
            deepening: Deepening::new(outcome, None),
        }
    }

    /// The plies from the analysed position to the one that this line searches.
    fn offset(&self) -> u32 {
        self.first.is_some().into()
    }

    /// Turns an outcome after `first` into one before it, or back.
    fn across(&self, outcome: Outcome) -> Outcome {
        if self.first.is_some() { -outcome } else { outcome }
    }

    /// Records the outcome of the position that this line searches, and a move there that wins.
    pub fn decide(&mut self, outcome: Outcome, winning: Option<Move>, basis: Basis, depth: u32) {
        if outcome.is_proved() {
            (self.outcome, self.basis) = (self.across(outcome), basis);
            self.depth = self.depth.max(depth + self.offset()).max(1);
            self.moves = self.first.into_iter().chain(winning).collect();
        }
    }

    /// Starts deepening afresh, for the distance if the outcome is known.
    pub fn restart(&mut self, favourite: Option<PileMove>) {
        self.deepening =
            Deepening::new(self.across(self.outcome), favourite.filter(|_| self.first.is_none()));
    }

    pub fn is_finished(&self, limit: u32) -> bool {
        self.deepening.is_finished(limit - self.offset())
    }

    /// Searches one round deeper. The team's board holds `position`.
    pub fn advance<'a, J: Judge<Piles<'a>> + Sync>(
        &mut self,
        team: &mut Team<Piles<'a>, Transpositions, J>,
        position: &Position,
        limit: u32,
    ) -> Result<(), Halt> {
        let first = self.first.map(|first| PileMove::of(position, first));
        first.inspect(|&first| team.search.board.make(first));
        let result = self.deepening.advance(team, limit - self.offset());
        self.depth = self.depth.max(self.deepening.deepest() + self.offset());
        if let Some((outcome, within)) = self.deepening.proof() {
            if !self.outcome.is_proved() {
                (self.outcome, self.basis) = (self.across(outcome), Basis::Search);
            }
            self.distance = J::KEEPS_DISTANCES.then_some(within + self.offset());
        }
        if !self.deepening.line().is_empty() {
            self.number_moves(position);
        }
        result?;
        first.inspect(|&first| team.search.board.unmake(first));
        Ok(())
    }

    /// Puts the deepening's line on the user's own heaps.
    fn number_moves(&mut self, position: &Position) {
        let mut reached =
            self.first.map_or_else(|| position.clone(), |first| position.after(first));
        let numbered = self.deepening.line().iter();
        let numbered = numbered.map_while(|played| {
            played.in_position(&reached).inspect(|&played| reached.make(played))
        });
        self.moves = self.first.into_iter().chain(numbered).collect();
    }

    /// Best first: quick wins, wins, unknowns, losses, and last the losses known to come soon.
    pub fn rank(&self) -> impl Ord + use<> {
        let plies = i64::from(self.distance.unwrap_or(u32::MAX));
        (Reverse(self.outcome), self.outcome.sign() * plies)
    }

    /// `fallback` is the move to play if the line has found none.
    pub fn solution(&self, nodes: u64, fallback: impl FnOnce() -> Option<Move>) -> Solution {
        Solution {
            outcome: self.outcome,
            best: self.moves.first().copied().or_else(fallback),
            basis: self.basis,
            nodes,
            depth: self.depth.into(),
            distance: self.distance.map(u64::from),
            continuation: self.moves.iter().skip(1).copied().collect(),
            halt: None,
            shortfall: None,
        }
    }
}
