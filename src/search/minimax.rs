//! Depth-first minimax, on a [`Stack`] rather than by recursion.
//!
//! It has the negamax form. Each outcome is for the player to move, so Max and Min do the same:
//! a position is worth the best of the negated outcomes of its options. Outcomes are ordered
//! `Loss < Unknown < Win`, and `-` swaps a win and a loss. With recursion it would be this:
//!
//! ```text
//! minimax(position, depth):
//!     if the game is over: return its result
//!     if depth = 0: return evaluate(position)
//!     best = Loss
//!     for each move, until best = Win: best = max(best, -minimax(after the move, depth - 1))
//!     return best
//! ```
//!
//! The loop comes first. Below it are the three things that it is given: the [`Board`] that it walks,
//! the [`Cache`] of what it has found, and the [`Goal`], which says how far it may look.
//!
//! The simplest board is in `state.rs`. To run it on a game of your own, see [`Minimax`](crate::tree::Minimax).

use std::mem;

use super::{Budget, Halt, Outcome};
use crate::collections::Stack;

/// One search: a board, and what helps and bounds the walk over it.
pub(crate) struct Search<'s, 'b, B, C> {
    pub board: &'s mut B,
    pub cache: &'s mut C,
    pub budget: &'s mut Budget<'b>,
}

/// The outcome at the root, and the first move that gives it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchResult<Move> {
    pub outcome: Outcome,
    pub best: Option<Move>,
}

/// A position whose moves are being tried: what one call of a recursive minimax would hold.
struct Frame<Cursor> {
    goal: Goal,
    cursor: Cursor,
    best_outcome: Outcome,
    nodes_before: u64,
}

impl<B: Board, C: Cache<B>> Search<'_, '_, B, C> {
    /// Searches the board's position, as far as `goal` needs.
    ///
    /// After a halt the board is left wherever the search was, and is of no more use: going back
    /// along a million plies would make `stop` slow.
    pub fn minimax(&mut self, goal: Goal) -> Result<SearchResult<B::Move>, Halt> {
        let at_horizon = || goal.is_at_horizon().then(|| self.board.evaluate(goal));
        if let Some(outcome) = self.board.result().or_else(at_horizon) {
            return Ok(SearchResult { outcome, best: None });
        }
        let mut line = Stack::new();
        let mut frame = self.open(goal);
        let mut best_move = None;
        loop {
            let (played, reply) = if let Some(played) = self.next_move(&mut frame) {
                // Go down by one move, where a recursive minimax would call itself.
                self.budget.spend(line.len() + 1)?;
                self.board.make(&played);
                let goal = frame.goal.after_move();
                let Some(outcome) = self.known_outcome(goal) else {
                    let parent = mem::replace(&mut frame, self.open(goal));
                    line.try_push((parent, played)).map_err(|_| Halt::OutOfMemory)?;
                    continue;
                };
                (played, outcome)
            } else {
                // This position is done, so go back up, where a recursive minimax would return.
                self.close(&frame);
                let Some((parent, played)) = line.pop() else {
                    return Ok(SearchResult { outcome: frame.best_outcome, best: best_move });
                };
                (played, mem::replace(&mut frame, parent).best_outcome)
            };
            // `reply` is the outcome for the opponent after `played`.
            self.board.unmake(&played);
            if line.empty() && (best_move.is_none() || -reply > frame.best_outcome) {
                best_move = Some(played);
            }
            frame.best_outcome = frame.best_outcome.max(-reply);
        }
    }

    #[inline]
    fn open(&mut self, goal: Goal) -> Frame<B::Cursor> {
        let cursor = self.board.cursor(goal);
        Frame { goal, cursor, best_outcome: Outcome::Loss, nodes_before: self.budget.nodes() }
    }

    /// The next move to try, unless one already tried has met the goal.
    #[inline]
    fn next_move(&mut self, frame: &mut Frame<B::Cursor>) -> Option<B::Move> {
        if frame.goal.is_settled_by(frame.best_outcome) {
            None
        } else {
            self.board.next_move(&mut frame.cursor)
        }
    }

    /// The outcome, if it can be had without trying moves.
    #[inline]
    fn known_outcome(&mut self, goal: Goal) -> Option<Outcome> {
        if let Some(known) = self.cache.get(self.board, goal) {
            return Some(known);
        }
        let outcome = self.board.result().unwrap_or_else(|| self.board.evaluate(goal));
        (outcome.is_proved() || goal.is_at_horizon()).then(|| {
            self.cache.put(self.board, goal, outcome, 0);
            outcome
        })
    }

    #[inline]
    fn close(&mut self, frame: &Frame<B::Cursor>) {
        let cost = self.budget.nodes() - frame.nodes_before;
        self.cache.put(self.board, frame.goal, frame.best_outcome, cost);
    }
}

/// A position that is changed in place, so that a line of any length needs only one.
pub(crate) trait Board {
    type Move: Clone;
    /// A place in the list of a position's moves. It borrows nothing, so it can wait on the stack
    /// while the board is elsewhere, and it is used only while the board is at that position.
    type Cursor;

    /// The outcome for the mover, if the game is over.
    fn result(&self) -> Option<Outcome>;

    /// A cursor at the first move, in the order that suits the goal.
    fn cursor(&mut self, goal: Goal) -> Self::Cursor;

    fn next_move(&mut self, cursor: &mut Self::Cursor) -> Option<Self::Move>;

    fn make(&mut self, played: &Self::Move);

    fn unmake(&mut self, played: &Self::Move);

    /// What is known of the position without trying its moves. In pure minimax that is nothing.
    #[inline]
    fn evaluate(&self, _goal: Goal) -> Outcome {
        Outcome::Unknown
    }
}

/// What the search keeps of the positions that it has been to.
pub(crate) trait Cache<B> {
    /// The outcome, if it is known. This is asked once at each position below the root.
    fn get(&mut self, board: &B, goal: Goal) -> Option<Outcome>;

    /// Is given each outcome that [`Self::get`] did not know, with the number of positions visited below it.
    fn put(&mut self, board: &B, goal: Goal, outcome: Outcome, cost: u64);
}

/// What is to be proved of a position. A search that looks only for a win may leave a loss as
/// unknown, and the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prove {
    /// The outcome. One winning move settles it, so the other moves are skipped.
    Outcome,
    /// Only whether the mover wins.
    Win,
    /// Only whether the mover loses, which any move that does not lose settles. Asking the two
    /// apart is alpha-beta with a null window.
    Loss,
    /// The outcome of every position in the tree, with nothing pruned.
    Everything,
}

/// What a search must prove, and how deep it may look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub prove: Prove,
    /// Plies to the horizon, if there is one.
    pub depth: Option<u32>,
}

impl Goal {
    /// The outcome, however far off it is.
    pub const PROOF: Self = Self { prove: Prove::Outcome, depth: None };

    /// Whether the game ends in `outcome` for the mover within `depth` plies.
    pub fn within(outcome: Outcome, depth: u32) -> Self {
        let prove = if outcome == Outcome::Win { Prove::Win } else { Prove::Loss };
        Self { prove, depth: Some(depth) }
    }

    /// The one outcome that is looked for, or unknown if both are.
    #[inline]
    pub fn target(self) -> Outcome {
        match self.prove {
            Prove::Win => Outcome::Win,
            Prove::Loss => Outcome::Loss,
            Prove::Outcome | Prove::Everything => Outcome::Unknown,
        }
    }

    /// The goal in a position one move on.
    #[inline]
    pub fn after_move(self) -> Self {
        let prove = match self.prove {
            Prove::Win => Prove::Loss,
            Prove::Loss => Prove::Win,
            both => both,
        };
        Self { prove, depth: self.depth.map(|depth| depth - 1) }
    }

    #[inline]
    pub fn is_at_horizon(self) -> bool {
        self.depth == Some(0)
    }

    /// Whether a move that gives `outcome` makes the other moves needless.
    #[inline]
    pub fn is_settled_by(self, outcome: Outcome) -> bool {
        match self.prove {
            Prove::Outcome | Prove::Win => outcome == Outcome::Win,
            Prove::Loss => outcome != Outcome::Loss,
            Prove::Everything => false,
        }
    }
}
