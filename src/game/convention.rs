//! The two players, and the convention by which one of them wins: misère or normal play.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::search::Outcome;
use crate::text::{InputError, quoted};

/// What becomes of a player who has no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Play {
    /// They win, so whoever makes the last move loses.
    #[default]
    Misere,
    /// They lose, so whoever makes the last move wins.
    Normal,
}

impl Play {
    /// Whether a player with no move has won.
    pub(crate) fn stuck_player_wins(self) -> bool {
        self == Self::Misere
    }

    /// The winner of a game that is over with `mover` to move.
    pub(crate) fn winner(self, mover: Player) -> Player {
        if self.stuck_player_wins() { mover } else { mover.other() }
    }

    /// The outcome for a player with no move.
    #[inline]
    pub(crate) fn outcome_with_no_move(self) -> Outcome {
        Outcome::win_if(self.stuck_player_wins())
    }
}

impl FromStr for Play {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        match text.trim().to_lowercase().as_str() {
            "misere" | "misère" | "mise\u{300}re" => Ok(Self::Misere),
            "normal" => Ok(Self::Normal),
            _ => {
                Err(InputError(format!("{} is not a play: choose misere or normal", quoted(text))))
            }
        }
    }
}

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Player {
    /// The player who moves first, `p1`.
    #[default]
    P1,
    /// The other, `p2`.
    P2,
}

impl Player {
    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::P1 => Self::P2,
            Self::P2 => Self::P1,
        }
    }

    /// Whose turn it is `plies` moves after this player's.
    pub(crate) fn after(self, plies: usize) -> Self {
        if plies.is_multiple_of(2) { self } else { self.other() }
    }

    /// 0 for `p1` and 1 for `p2`.
    pub(crate) fn index(self) -> usize {
        self as usize
    }
}
