//! Searching one position to a proof, on the board that suits it.

use super::judges::ByTheory;
use super::misere::MisereSearch;
use super::{Eval, Solver};
use crate::game::{Move, Piles, Position};
use crate::search::{Answer, Budget, Halt, Judge, NoJudge, Question, Search, Team, Transpositions};
use crate::theory::Theory;

impl Solver {
    /// Whether there is any hope in searching a misère position with this largest heap.
    pub(super) fn can_search(&self, largest: u64) -> bool {
        largest <= MisereSearch::LARGEST_HEAP || !self.rules.game.splits()
    }

    pub(super) fn prove(
        &self,
        position: &Position,
        budget: &mut Budget,
    ) -> Result<Answer<Move>, Halt> {
        if self.eval == Eval::None {
            return self.prove_on_piles(position, &NoJudge, budget);
        }
        match (&self.theory, &self.memory.misere) {
            (Theory::Quotient(builder, _), Some(misere))
                if misere.covers(largest_heap(position), builder.quotient()) =>
            {
                misere.prove(position, builder.quotient(), &self.memory.table, self.threads, budget)
            }
            (theory, _) => self.prove_on_piles(position, &ByTheory(theory), budget),
        }
    }

    fn prove_on_piles<J>(
        &self,
        position: &Position,
        judge: &J,
        budget: &mut Budget,
    ) -> Result<Answer<Move>, Halt>
    where
        J: for<'r> Judge<Piles<'r>> + Sync,
    {
        let board = &mut Piles::new(&self.rules, position);
        let memory = &mut Transpositions::new(&self.memory.table, false);
        let search = Search { board, memory, judge, budget };
        let Answer { outcome, best } =
            Team { search, threads: self.threads }.ask(Question::PROOF)?;
        Ok(Answer { outcome, best: best.and_then(|best| best.in_position(position)) })
    }
}

pub(super) fn largest_heap(position: &Position) -> u64 {
    position.heaps().iter().copied().max().unwrap_or(0)
}
