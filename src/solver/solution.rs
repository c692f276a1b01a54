//! What a solver gives back.

use std::fmt;

use crate::game::Move;
use crate::search::{Halt, Outcome};

/// What is known of a position, and what to play in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The outcome for the player to move.
    pub outcome: Outcome,
    /// A legal move whatever the outcome, and a winning one in a win. `None` if the game is over.
    pub best: Option<Move>,
    /// What decided the outcome.
    pub basis: Basis,
    /// The positions visited.
    pub nodes: u64,
    /// The plies looked ahead.
    pub(crate) depth: u64,
    /// The plies within which the game is proved to end.
    pub(crate) distance: Option<u64>,
    /// The play expected after `best`.
    pub(crate) continuation: Vec<Move>,
    /// The caller's limit that ended the work early.
    pub(crate) halt: Option<Halt>,
    /// Why the outcome is unknown, if it is more than that the horizon was too near.
    pub(crate) shortfall: Option<String>,
}

/// What decided an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The player to move has no move.
    GameOver,
    /// Bouton's rule, nim-values or a misère quotient.
    Theory,
    /// Minimax.
    Search,
    /// Nothing: the outcome is unknown, and the move a guess.
    Guess,
}

/// The answer of [`Solver::winning_moves`](super::Solver::winning_moves).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMoves {
    /// Moves that are proved to win.
    pub moves: Vec<Move>,
    /// Whether more win than were asked for.
    pub more: bool,
    /// Whether every move left out before the end of the list is proved to lose.
    pub complete: bool,
}

/// How far long work has come. It displays as a short phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Nim-values are known up to this heap.
    Values(u64),
    /// The misère quotient covers heaps up to this one.
    Quotient(u64),
    /// The search has visited this many positions.
    Search(u64),
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Values(heap) => write!(f, "nim-values to heap {heap}"),
            Self::Quotient(heap) => write!(f, "misère quotient to heap {heap}"),
            Self::Search(nodes) => write!(f, "{nodes} positions searched"),
        }
    }
}
