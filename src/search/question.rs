//! What the search is asked of a position: how far to look, and when it has seen enough.

use super::Outcome;

/// What is wanted of a position. A win or a loss in the answer is always proved, but an aim at
/// one of them may leave the other as unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// The outcome. One winning move settles it: this is short-circuiting.
    Outcome,
    /// Only whether the mover wins.
    Win,
    /// Only whether the mover loses, which any move that does not lose settles. Asking the two
    /// apart is alpha-beta with a null window.
    Loss,
    /// The outcome of every position in the tree, with nothing pruned.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    pub aim: Aim,
    /// Plies to the horizon, if there is one.
    pub depth: Option<u32>,
}

impl Question {
    /// The outcome, however far off it is.
    pub const PROOF: Self = Self { aim: Aim::Outcome, depth: None };

    /// Whether the game ends in `outcome` for the mover within `depth` plies.
    pub fn within(outcome: Outcome, depth: u32) -> Self {
        Self { aim: if outcome == Outcome::Win { Aim::Win } else { Aim::Loss }, depth: Some(depth) }
    }

    /// The one outcome that is aimed at, or unknown if both are.
    #[inline]
    pub fn target(self) -> Outcome {
        match self.aim {
            Aim::Win => Outcome::Win,
            Aim::Loss => Outcome::Loss,
            Aim::Outcome | Aim::Everything => Outcome::Unknown,
        }
    }

    /// What must be asked of a position one move on.
    #[inline]
    pub fn after_move(self) -> Self {
        let aim = match self.aim {
            Aim::Win => Aim::Loss,
            Aim::Loss => Aim::Win,
            both => both,
        };
        Self { aim, depth: self.depth.map(|depth| depth - 1) }
    }

    #[inline]
    pub fn is_at_horizon(self) -> bool {
        self.depth == Some(0)
    }

    /// Whether a move that gives `best` makes the other moves needless.
    #[inline]
    pub fn is_settled_by(self, best: Outcome) -> bool {
        match self.aim {
            Aim::Outcome | Aim::Win => best == Outcome::Win,
            Aim::Loss => best != Outcome::Loss,
            Aim::Everything => false,
        }
    }
}
