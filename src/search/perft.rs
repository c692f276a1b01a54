//! Perft: counting the lines of a given length, which checks a move generator.

use super::{Aim, Board, Budget, Halt, Memory, NoJudge, Outcome, Question, Search};

/// The number of lines of exactly `depth` plies from the board's position.
pub(crate) fn perft<B: Board>(board: &mut B, depth: u32, budget: &mut Budget) -> Result<u64, Halt> {
    let mut leaves = Leaves(u64::from(depth == 0));
    let question = Question { aim: Aim::Everything, depth: Some(depth) };
    Search { board, memory: &mut leaves, judge: &NoJudge, budget }.minimax(question)?;
    Ok(leaves.0)
}

struct Leaves(u64);

impl<B> Memory<B> for Leaves {
    fn recall(&mut self, _: &B, question: Question) -> Option<Outcome> {
        question.is_at_horizon().then(|| {
            self.0 += 1;
            Outcome::Unknown
        })
    }

    fn remember(&mut self, _: &B, _: Question, _: Outcome, _: u64) {}
}
