//! What Bouton's rule and misère quotients have in common: each heap has a value in a commutative
//! monoid, and the sum of a position's values says who wins. Outcomes and winning moves follow from
//! that alone. Here `rest` is always the value of the rest of the position, without one heap.

use rustc_hash::FxHashSet;

use super::quotient::{Element, Quotient};
use super::values::NimValues;
use crate::game::{Cut, Formula, Game, Move, Period, Play, Position, Take};
use crate::search::Outcome;

pub(crate) trait Valuation: Copy {
    type Value: Copy;
    /// The value of no heaps.
    const EMPTY: Self::Value;

    /// A heap's value. If it is known, so are those of all smaller heaps.
    fn of(self, heap: u64) -> Option<Self::Value>;

    fn plus(self, left: Self::Value, right: Self::Value) -> Self::Value;

    /// Whether the positions of this value are lost for the mover.
    fn is_p(self, value: Self::Value) -> bool;

    fn period(self) -> Option<Period>;

    /// Whether `heap` is a good place to look first for a winning move, beside `rest`.
    fn is_promising(self, _heap: Self::Value, _rest: Self::Value) -> bool {
        true
    }

    /// The cuts of a heap that win beside `rest`, by fewest taken and then smallest part.
    fn winning_cuts(self, game: &Game, size: u64, rest: Self::Value) -> impl Iterator<Item = Cut> {
        try_cuts(self, game, size, rest)
    }

    /// Whether a cut of a heap of `size` leaves a P-position beside `rest`, if that is known.
    #[inline]
    fn wins(self, size: u64, cut: Cut, rest: Self::Value) -> Option<bool> {
        let [smallest, middle, largest] = cut.parts(size);
        let mut left = self.plus(self.of(smallest)?, self.of(largest)?);
        if middle > 0 {
            left = self.plus(left, self.of(middle)?);
        }
        Some(self.is_p(self.plus(rest, left)))
    }

    /// The value of `count` equal heaps, by repeated doubling.
    #[inline]
    fn repeated(self, mut value: Self::Value, mut count: u64) -> Self::Value {
        let mut sum = if count & 1 == 1 { value } else { Self::EMPTY };
        while count > 1 {
            (value, count) = (self.plus(value, value), count >> 1);
            if count & 1 == 1 {
                sum = self.plus(sum, value);
            }
        }
        sum
    }

    /// The outcome of heaps that are given as sizes with their counts.
    #[inline]
    fn outcome(self, mut groups: impl Iterator<Item = (u64, u64)>) -> Outcome {
        let sum = groups.try_fold(Self::EMPTY, |sum, (size, count)| {
            Some(self.plus(sum, self.repeated(self.of(size)?, count)))
        });
        sum.map_or(Outcome::Unknown, |sum| Outcome::win_if(!self.is_p(sum)))
    }

    /// The moves that win beside another game of the value `other`, lazily and in the order of
    /// `movelist`, in the heaps that are `wanted` given their size and whether they are promising.
    /// There are none if some value is not known.
    fn winning_moves(
        self,
        game: &Game,
        position: &Position,
        other: Self::Value,
        mut wanted: impl FnMut(u64, bool) -> bool,
    ) -> impl Iterator<Item = Move> {
        let heaps = position.heaps();
        // A monoid cannot subtract, so the rest is the heaps before plus the heaps after.
        let mut after = Self::EMPTY;
        let valued = heaps.iter().rev().map(|&size| {
            let value = self.of(size)?;
            let later = after;
            after = self.plus(after, value);
            Some((value, later))
        });
        let valued: Vec<_> = valued.collect::<Option<_>>().unwrap_or_default();
        let mut before = other;
        let wanted_heaps =
            valued.into_iter().rev().enumerate().filter_map(move |(index, (value, later))| {
                let rest = self.plus(before, later);
                before = self.plus(before, value);
                wanted(heaps[index], self.is_promising(value, rest)).then_some((index, rest))
            });
        wanted_heaps.flat_map(move |(index, rest)| {
            self.winning_cuts(game, heaps[index], rest).map(move |cut| cut.at(index))
        })
    }

    fn winning_move(self, game: &Game, position: &Position) -> Option<Move> {
        // Equal heaps have equal moves. A short list is not worth the set.
        let mut tried = (position.heaps().len() > 16).then(FxHashSet::default);
        let mut is_new = |size| tried.as_mut().is_none_or(|tried| tried.insert(size));
        [true, false].into_iter().find_map(|first| {
            let wanted = |size, promising| promising == first && is_new(size);
            self.winning_moves(game, position, Self::EMPTY, wanted).next()
        })
    }
}

/// Finds the winning cuts of a heap by trying them.
fn try_cuts<V: Valuation>(
    valuation: V,
    game: &Game,
    size: u64,
    rest: V::Value,
) -> impl Iterator<Item = Cut> {
    let takes = game.as_code().into_iter().flat_map(move |code| code.takes(size));
    let coded = takes.flat_map(move |take| winning_splits(valuation, size, take, rest));
    let listed = game.as_code().is_none().then(|| game.cuts(size)).into_iter().flatten();
    coded.chain(listed.filter(move |&cut| valuation.wins(size, cut, rest) == Some(true)))
}

/// Once the smaller part is past the preperiod, so is the larger, and the values of the splits
/// repeat. So if a whole period of them has no winning split, none of the rest has.
fn winning_splits<V: Valuation>(
    valuation: V,
    size: u64,
    take: Take,
    rest: V::Value,
) -> impl Iterator<Item = Cut> {
    let mut give_up_at =
        valuation.period().map_or(u64::MAX, |known| known.preperiod.max(1) + known.period);
    let tried = take.cuts().map_while(move |cut| {
        if cut.split >= give_up_at {
            return None;
        }
        let wins = valuation.wins(size, cut, rest)?;
        if wins && let Some(known) = valuation.period() {
            give_up_at = give_up_at.max(cut.split + known.period + 1);
        }
        Some(wins.then_some(cut))
    });
    tried.flatten()
}

impl Valuation for &Quotient {
    type Value = Element;
    const EMPTY: Element = Element::IDENTITY;

    #[inline]
    fn of(self, heap: u64) -> Option<Element> {
        self.element(heap)
    }

    #[inline]
    fn plus(self, left: Element, right: Element) -> Element {
        self.times(left, right)
    }

    #[inline]
    fn is_p(self, value: Element) -> bool {
        Quotient::is_p(self, value)
    }

    fn period(self) -> Option<Period> {
        Quotient::period(self)
    }
}

/// All that Bouton's rule needs to know of some nim-values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NimSum {
    xor: u128,
    any_above_one: bool,
}

impl NimSum {
    /// The sum of one nim-value.
    #[inline]
    pub const fn of(value: u128) -> Self {
        Self { xor: value, any_above_one: value > 1 }
    }

    /// The value that one more heap must have to make a P-position.
    #[inline]
    fn complement(self, play: Play) -> u128 {
        self.xor ^ u128::from(play == Play::Misere && !self.any_above_one)
    }
}

/// Bouton's rule, applied to the heaps' nim-values.
///
/// In normal play the mover loses exactly when the values xor to 0. In misère play the answer
/// flips when no value is larger than 1; that holds for Nim (Bouton, 1901) and for subtraction
/// games (Ferguson, 1974), and not for heap games in general.
#[derive(Clone, Copy)]
pub(crate) struct BoutonsRule<'a> {
    pub play: Play,
    /// The nim-values come from the formula if there is one, and are otherwise the computed ones.
    pub formula: Option<&'a dyn Formula>,
    pub computed: &'a NimValues,
}

impl BoutonsRule<'_> {
    #[inline]
    pub fn nim_value(self, heap: u64) -> Option<u128> {
        match self.formula {
            Some(formula) => formula.value(heap),
            None => self.computed.get(heap).map(u128::from),
        }
    }
}

impl Valuation for BoutonsRule<'_> {
    type Value = NimSum;
    const EMPTY: NimSum = NimSum::of(0);

    #[inline]
    fn of(self, heap: u64) -> Option<NimSum> {
        self.nim_value(heap).map(NimSum::of)
    }

    #[inline]
    fn plus(self, left: NimSum, right: NimSum) -> NimSum {
        let any_above_one = left.any_above_one || right.any_above_one;
        NimSum { xor: left.xor ^ right.xor, any_above_one }
    }

    #[inline]
    fn is_p(self, sum: NimSum) -> bool {
        sum.complement(self.play) == 0
    }

    fn period(self) -> Option<Period> {
        self.computed.period().filter(|_| self.formula.is_none())
    }

    /// A heap has an option of every value below its own, since its own is the mex.
    fn is_promising(self, heap: NimSum, rest: NimSum) -> bool {
        rest.complement(self.play) < heap.xor
    }

    /// A huge heap has too many cuts to try, but a formula can name those that leave a given value.
    fn winning_cuts(self, game: &Game, size: u64, rest: NimSum) -> impl Iterator<Item = Cut> {
        let formula = self.formula;
        // In misère play a split into two large values changes which nim-sum loses.
        let wanted = rest.complement(self.play);
        let by_splitting = (wanted != rest.xor && game.splits()).then_some(rest.xor);
        let values = [wanted].into_iter().chain(by_splitting);
        let named = values.filter_map(move |value| Some(formula?.cuts_to(size, value))).flatten();
        let tried = formula.is_none().then(|| try_cuts(self, game, size, rest));
        named
            .filter(move |&cut| self.wins(size, cut, rest) == Some(true))
            .chain(tried.into_iter().flatten())
    }
}
