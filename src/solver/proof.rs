//! Searching one position to a proof.

use super::judges::ByTheory;
use super::{Eval, Solver};
use crate::game::{Move, Piles, Position};
use crate::search::{Answer, Budget, Halt, NoJudge, Search, Transpositions};

impl Solver {
    pub(super) fn can_search(&self, largest: u64) -> bool {
        largest < 1024 || !self.rules.game.splits()
    }

    pub(super) fn prove(
        &self,
        position: &Position,
        budget: &mut Budget,
    ) -> Result<Answer<Move>, Halt> {
        let board = &mut Piles::new(&self.rules, position);
        let memory = &mut Transpositions::new(&self.table, false);
        let answer = match self.eval {
            Eval::None => Search { board, memory, judge: &NoJudge, budget }.prove(),
            Eval::Exact => Search { board, memory, judge: &ByTheory(&self.theory), budget }.prove(),
        }?;
        Ok(Answer {
            outcome: answer.outcome,
            best: answer.best.and_then(|best| best.in_position(position)),
        })
    }
}
