//! Bouton's rule, for Nim and for the games that nim-values turn into Nim.
//!
//! In normal play the mover loses exactly when the values xor to 0. In misère play the answer
//! flips when no value is larger than 1; that holds for Nim (Bouton, 1901) and for subtraction
//! games (Ferguson, 1974), and not for heap games in general.

use super::period::Period;
use super::valuation::{Valuation, try_cuts};
use super::values::NimValues;
use crate::game::{Cut, Game, Play};

/// All that the rule needs to know of some nim-values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NimSum {
    pub xor: u64,
    pub any_above_one: bool,
}

impl NimSum {
    /// The value that one more heap must have to make a P-position.
    #[inline]
    fn complement(self, play: Play) -> u64 {
        self.xor ^ u64::from(play == Play::Misere && !self.any_above_one)
    }
}

/// The rule, applied to the heaps' nim-values, or with no values to Nim's heaps themselves.
#[derive(Clone, Copy)]
pub(crate) struct BoutonsRule<'a> {
    pub play: Play,
    pub values: Option<&'a NimValues>,
}

impl Valuation for BoutonsRule<'_> {
    type Value = NimSum;
    const EMPTY: NimSum = NimSum { xor: 0, any_above_one: false };

    #[inline]
    fn of(self, heap: u64) -> Option<NimSum> {
        let value = self.values.map_or(Some(heap), |values| values.get(heap))?;
        Some(NimSum { xor: value, any_above_one: value > 1 })
    }

    #[inline]
    fn plus(self, left: NimSum, right: NimSum) -> NimSum {
        NimSum {
            xor: left.xor ^ right.xor,
            any_above_one: left.any_above_one || right.any_above_one,
        }
    }

    #[inline]
    fn is_p(self, sum: NimSum) -> bool {
        sum.complement(self.play) == 0
    }

    fn period(self) -> Option<Period> {
        self.values?.period()
    }

    /// A heap has an option of every value below its own, since its own is the mex.
    fn is_promising(self, heap: NimSum, company: NimSum) -> bool {
        company.complement(self.play) < heap.xor
    }

    /// A Nim heap may have too many cuts to try, but the winning one can be named.
    fn winning_cuts(self, game: &Game, size: u64, company: NimSum) -> impl Iterator<Item = Cut> {
        let take = size.saturating_sub(company.complement(self.play));
        let named = (self.values.is_none() && take > 0).then_some(Cut { take, split: 0 });
        let tried = self.values.map(|_| try_cuts(self, game, size, company));
        named.into_iter().chain(tried.into_iter().flatten())
    }
}
