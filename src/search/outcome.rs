//! The outcome of a position for the player to move: a win, a loss, or unknown, and
//! what decided it.

use std::ops::Neg;

/// How a position ends for the player to move, ordered from worst to best. Its negative is how it
/// ends for the other player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// Proved lost: a P-position.
    Loss,
    /// Not proved either way.
    #[default]
    Unknown,
    /// Proved won: an N-position.
    Win,
}

impl Outcome {
    /// A win if `wins`, and otherwise a loss.
    pub(crate) fn win_if(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }

    /// Whether it is a win or a loss.
    pub fn is_proved(self) -> bool {
        self != Self::Unknown
    }

    /// 1, -1, or 0 for unknown.
    pub(crate) fn sign(self) -> i64 {
        self as i64 - 1
    }
}

impl Neg for Outcome {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Unknown => Self::Unknown,
            Self::Win => Self::Loss,
        }
    }
}

/// What decided an outcome or a move. It displays as the protocol words it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum DecidedBy {
    /// The player to move has no move.
    #[strum(serialize = "the rules")]
    GameOver,
    /// Bouton's rule, nim-values, a misère quotient or the game's own theorem. In a search to a
    /// depth, it judged the positions at the horizon.
    Theory,
    /// Minimax.
    Search,
    /// Nothing: the outcome is unknown, and the move is a guess.
    #[default]
    Guess,
    /// An engine's mistake on purpose, because its skill is below 100.
    Chance,
}
