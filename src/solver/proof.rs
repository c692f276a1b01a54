//! Searching one position to a proof, on the board that suits it.

use super::judges::ByTheory;
use super::sifted::SiftedSearch;
use super::{Eval, Solver};
use crate::game::{Move, PileMove, Piles, Position};
use crate::search::{Answer, Budget, Halt, Judge, Limits, NoJudge, Search, Team, Transpositions};
use crate::theory::Theory;
use crate::theory::quotient::Quotient;

impl Solver {
    /// Whether there is any hope in searching a misère position with this largest heap.
    pub(super) fn can_search(&self, largest: u64) -> bool {
        largest <= SiftedSearch::LARGEST_HEAP || !self.rules.game.splits()
    }

    /// Makes the sifted search ready, if it takes a heap this large.
    pub(super) fn prepare_search(&mut self, largest: u64, limits: &Limits) -> Result<(), Halt> {
        let quotient = quotient_to_use(&self.theory, self.eval);
        let search = (largest <= SiftedSearch::LARGEST_HEAP)
            .then(|| self.memory.sifted_search(&self.rules, self.eval));
        search.flatten().map_or(Ok(()), |search| search.prepare(largest, quotient, limits))
    }

    pub(super) fn prove(
        &self,
        position: &Position,
        budget: &mut Budget,
    ) -> Result<Answer<Move>, Halt> {
        let quotient = quotient_to_use(&self.theory, self.eval);
        match (&self.memory.sifted, self.eval) {
            (Some(sifted), _) if sifted.covers(position, quotient) => {
                sifted.prove(position, quotient, &self.memory.table, self.threads, budget)
            }
            (_, Eval::Exact) => self.prove_on_piles(position, &ByTheory(&self.theory), budget),
            (_, Eval::None) => self.prove_on_piles(position, &NoJudge, budget),
        }
    }

    /// What tells whether the sifted search knows a move to lose, if it takes this position. It
    /// keeps its proofs by reduced positions, so the plain board's keys miss them.
    pub(super) fn sifted_refuter(
        &self,
        position: &Position,
    ) -> Option<impl FnMut(PileMove) -> bool> {
        let quotient = quotient_to_use(&self.theory, self.eval);
        let sifted = self.memory.sifted.as_ref().filter(|s| s.covers(position, quotient))?;
        Some(sifted.refuter(position, quotient, &self.memory.table))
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
        Team { search, threads: self.threads }.prove(|best| best.in_position(position))
    }
}

fn quotient_to_use(theory: &Theory, eval: Eval) -> Option<&Quotient> {
    match (theory, eval) {
        (Theory::Quotient(builder, _), Eval::Exact) => Some(builder.quotient()),
        _ => None,
    }
}

pub(super) fn largest_heap(position: &Position) -> u64 {
    position.heaps().iter().copied().max().unwrap_or(0)
}
