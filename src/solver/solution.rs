//! What a solver is asked, and what it gives back.

use std::str::FromStr;

use crate::game::Turn;
use crate::search::{DecidedBy, Halt, Limits, Outcome};
use crate::text::{InputError, quoted};

/// What judges a position that is not searched to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Eval {
    /// Theory, wherever it knows the game.
    #[default]
    Exact,
    /// Nothing: pure minimax, with no theory even to order moves.
    None,
}

impl FromStr for Eval {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let known = [Self::Exact, Self::None]
            .into_iter()
            .find(|eval| text.trim().eq_ignore_ascii_case(&eval.to_string()));
        known.ok_or_else(|| {
            InputError(format!("{} is not an evaluation: choose exact or none", quoted(text)))
        })
    }
}

/// What is wanted of a search, beyond the outcome and a move. The default is what a bare `go` asks.
#[derive(Clone, Debug)]
pub struct Request {
    /// Whether a pure search deepens ply by ply, and so has a move whenever it is stopped. With a
    /// limit on depth it always does.
    pub deepens: bool,
    /// Whether to look for the quickest win or the longest resistance.
    pub distances: bool,
    /// Whether to look only for a game that ends within the depth, as `go mate` asks.
    pub mate: bool,
    /// How many of the best moves to give a line each.
    pub lines: usize,
    /// The only moves to consider, all of them legal, or none to consider all.
    pub candidates: Vec<Turn>,
    /// A legal move that pure search plays when it proves nothing, unless it is seen to lose.
    pub tie_break: Option<Turn>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            deepens: false,
            distances: true,
            mate: false,
            lines: 1,
            candidates: Vec::new(),
            tie_break: None,
        }
    }
}

/// What is known of a position, and what to play in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The outcome for the player to move.
    pub outcome: Outcome,
    /// A legal move whatever the outcome, and a winning one in a win. `None` if the game is over,
    /// or its rule is faulty.
    pub best: Option<Turn>,
    /// What decided the outcome.
    pub decided_by: DecidedBy,
    /// The positions visited.
    pub nodes: u64,
    /// The plies that were looked ahead. Under a limit on depth, it is the deepest search that was
    /// finished, which is less if the game ends sooner or the work would be too much.
    pub depth: u64,
    /// The plies in which the game ends when the winner hurries and the loser delays, if a search
    /// to a depth has found that.
    pub distance: Option<u64>,
    /// The play expected after `best`.
    pub(crate) continuation: Vec<Turn>,
    pub(crate) halt: Option<Halt>,
    /// Whether a search to a depth ended short of it, because its positions were used up.
    pub(crate) over_budget: bool,
    /// Why the outcome is unknown, if it is more than that the horizon was too near.
    pub(crate) why_unknown: Option<String>,
}

impl Solution {
    /// The expected play, starting with [`best`](Self::best).
    pub fn line(&self) -> impl Iterator<Item = &Turn> {
        self.best.iter().chain(&self.continuation)
    }

    /// The best turn, if it is proved to win.
    pub(crate) fn winning_turn(&self) -> Option<&Turn> {
        self.best.as_ref().filter(|_| self.outcome == Outcome::Win)
    }

    /// Why the work stopped before its end, if it did.
    pub fn halt(&self) -> Option<Halt> {
        self.halt.clone().or(self.over_budget.then_some(Halt::Nodes))
    }

    /// Whether it is all that `limits` ask for: an outcome, or that none is forced within the depth.
    pub(crate) fn is_final(&self, limits: &Limits) -> bool {
        self.outcome.is_proved() || limits.depth.is_some() && self.halt().is_none()
    }

    /// All that can be said of a game whose rule is faulty.
    pub(super) fn faulty(fault: Halt) -> Self {
        Self {
            nodes: 1,
            why_unknown: Some(fault.to_string()),
            halt: Some(fault),
            ..Self::default()
        }
    }
}

/// The answer of [`Solver::winning_moves`](super::Solver::winning_moves).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMoves {
    /// Moves that are proved to win.
    pub moves: Vec<Turn>,
    /// Whether more win than were asked for.
    pub more: bool,
    /// Whether every move left out before the end of the list is proved to lose.
    pub complete: bool,
}
