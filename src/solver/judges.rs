//! The two ways in which theory takes part in a search.

use crate::game::Piles;
use crate::search::{Judge, Outcome, Question};
use crate::theory::Theory;

/// Ends a line as soon as theory covers every heap.
pub(super) struct ByTheory<'a>(pub &'a Theory);

impl Judge<Piles<'_>> for ByTheory<'_> {
    const KEEPS_DISTANCES: bool = false;

    #[inline]
    fn judge(&self, board: &Piles, _: Question) -> Outcome {
        // The largest heap comes first, as the likeliest not to be covered.
        self.0.outcome(board.piles().iter().rev().map(|pile| (pile.size, pile.count)))
    }
}

/// Ends only the lines that cannot give the outcome aimed at. The others are played to their
/// ends, so their lengths are true.
pub(super) struct Veto<'a>(pub &'a Theory);

impl Judge<Piles<'_>> for Veto<'_> {
    const KEEPS_DISTANCES: bool = true;

    #[inline]
    fn judge(&self, board: &Piles, question: Question) -> Outcome {
        if question.is_at_horizon() {
            return Outcome::Unknown;
        }
        let outcome = ByTheory(self.0).judge(board, question);
        if outcome == question.target() { Outcome::Unknown } else { outcome }
    }
}
