//! The theory that fits a game and its play, and how much of it has been computed.

use super::Valuation;
use super::bouton::BoutonsRule;
use super::quotient::QuotientBuilder;
use super::values::NimValues;
use crate::game::{Game, Kind, Move, Play, Position, Rules};
use crate::search::{Limits, Outcome};

pub(crate) enum Theory {
    /// Nim.
    Bouton(Play),
    /// Normal play, and misère subtraction games.
    Values(Play, Box<NimValues>),
    /// The other misère games. Their nim-values decide nothing, but make a fair guess.
    Quotient(Box<QuotientBuilder>, Box<NimValues>),
}

/// Evaluates `$body` with `$valuation` bound to the theory's [`Valuation`], whatever its type.
macro_rules! with_valuation {
    ($theory:expr, $valuation:ident => $body:expr) => {
        match $theory {
            Theory::Bouton(play) => {
                let $valuation = BoutonsRule { play: *play, values: None };
                $body
            }
            Theory::Values(play, values) => {
                let $valuation = BoutonsRule { play: *play, values: Some(values) };
                $body
            }
            Theory::Quotient(builder, _) => {
                let $valuation = builder.quotient();
                $body
            }
        }
    };
}

impl Theory {
    /// The most memory that the engine gives to a quotient, beside its table.
    const QUOTIENT_BYTES: usize = 32 << 20;

    pub fn new(Rules { game, play }: &Rules) -> Self {
        if *game.kind() == Kind::Nim {
            Self::Bouton(*play)
        } else if *play == Play::Normal || game.is_subtraction() {
            Self::Values(*play, NimValues::new(game).into())
        } else {
            let limits =
                super::quotient::Limits { memory: Self::QUOTIENT_BYTES, ..Default::default() };
            Self::Quotient(
                QuotientBuilder::with_limits(game, limits).into(),
                NimValues::new(game).into(),
            )
        }
    }

    /// The outcome of heaps given as sizes with their counts, or unknown if one is not covered.
    #[inline]
    pub fn outcome(&self, piles: impl Iterator<Item = (u64, u64)>) -> Outcome {
        with_valuation!(self, valuation => valuation.outcome(piles))
    }

    pub fn outcome_of(&self, position: &Position) -> Outcome {
        self.outcome(position.heaps().iter().map(|&size| (size, 1)))
    }

    /// One winning move of a covered position, found as quickly as can be.
    pub fn winning_move(&self, game: &Game, position: &Position) -> Option<Move> {
        with_valuation!(self, valuation => valuation.winning_move(game, position))
    }

    /// The first `most` winning moves of a won position, in the order of `movelist`, and whether
    /// `limits` let every heap before the last of them be tried. Trying one may take long.
    pub fn winning_moves(
        &self,
        game: &Game,
        position: &Position,
        most: usize,
        limits: &Limits,
    ) -> (Vec<Move>, bool) {
        let mut whole = true;
        let in_time = |_, _| {
            whole = whole && (matches!(self, Self::Bouton(_)) || limits.check().is_ok());
            whole
        };
        let moves = with_valuation!(self, valuation => valuation.winning_moves(game, position, in_time).take(most).collect());
        (moves, whole)
    }

    /// In a misère game that needs a quotient, the first `most` moves that would win in normal play.
    pub fn normal_play_moves(&self, game: &Game, position: &Position, most: usize) -> Vec<Move> {
        let Self::Quotient(_, values) = self else { return Vec::new() };
        let rule = BoutonsRule { play: Play::Normal, values: Some(values) };
        rule.winning_moves(game, position, |_, promising| promising).take(most).collect()
    }

    /// The heaps' nim-values, if Bouton's rule on them decides the position.
    pub fn nim_values(&self, position: &Position) -> Option<Vec<u64>> {
        match self {
            Self::Bouton(_) => Some(position.heaps().to_vec()),
            Self::Values(_, values) => {
                position.heaps().iter().map(|&size| values.get(size)).collect()
            }
            Self::Quotient(..) => None,
        }
    }
}
