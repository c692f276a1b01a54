//! The theory of a game of independent heaps: Bouton's rule on their nim-values, or else their misère
//! quotient; and how much work it is given.
//!
//! Work is counted in the units of [`Budget::with_work`], over the life of the theory, so an attempt
//! that has failed is not made again.

use rustc_hash::FxHashSet;

use super::quotient::{Element, Quotient, QuotientBuilder};
use super::values::NimValues;
use crate::game::{Cut, Formula, Game, Move, Period, Play, Position, Take, Turn};
use crate::search::{Budget, Halt, Limits, Outcome};

/// The work for nim-values that may never reach the heap, or that a search to a depth waits for.
const BOUNDED_VALUES: u64 = 6_000_000_000;
/// The work for a quotient, when the position is small enough to be searched without it.
const QUOTIENT_BESIDE_SEARCH: u64 = 100_000_000;
const MAX_SEARCHABLE_HEAP: u64 = 200;
/// The work for a quotient, when the position is too large to search.
const QUOTIENT_ALONE: u64 = 2_000_000_000;
/// The work for nim-values that serve only for a guess.
const VALUES_FOR_A_GUESS: u64 = 5_000_000;
/// The most memory that the engine gives to a quotient, beside its table.
const QUOTIENT_BYTES: usize = 32 << 20;
/// Up to this size, trying every move of a heap is quick.
const SMALL_HEAP: u64 = 1000;

/// Turns that were looked for.
#[derive(Default)]
pub(crate) struct TurnList {
    pub turns: Vec<Turn>,
    /// Whether no turn was left untried before the last of them, or the end.
    pub complete: bool,
}

pub(crate) struct HeapTheory {
    game: Game,
    play: Play,
    /// The nim-values decide normal play, and misère play in some games. In the others they give a
    /// fair guess.
    values: NimValues,
    /// For the misère games that nim-values do not decide.
    builder: Option<Box<QuotientBuilder>>,
    /// The work spent so far on the nim-values and on the quotient.
    values_work: u64,
    quotient_work: u64,
}

impl HeapTheory {
    pub fn new(game: &Game, play: Play) -> Self {
        let values_decide = play == Play::Normal
            || game.is_subtraction()
            || game.formula().is_some_and(Formula::decides_misere_play);
        let builder = || QuotientBuilder::new(game).with_max_memory(QUOTIENT_BYTES).into();
        Self {
            game: game.clone(),
            play,
            values: NimValues::new(game),
            builder: (!values_decide).then(builder),
            values_work: 0,
            quotient_work: 0,
        }
    }

    /// Builds the quotient to `heap`, if `work` is enough, and never any further.
    #[cfg(test)]
    pub fn end_quotient_at(&mut self, heap: u64, work: u64) {
        if let Some(builder) = &mut self.builder {
            let _ = builder.reach(heap, Budget::default().with_work(work));
            self.quotient_work = u64::MAX;
        }
    }

    /// The misère quotient so far, if the game needs one.
    #[inline]
    pub fn quotient(&self) -> Option<&Quotient> {
        self.builder.as_deref().map(QuotientBuilder::quotient)
    }

    /// The formula of the heaps' nim-values, if they have one and they decide the game.
    pub fn formula(&self) -> Option<&dyn Formula> {
        self.game.formula().filter(|_| self.builder.is_none())
    }

    #[inline]
    fn boutons_rule(&self, play: Play) -> BoutonsRule<'_> {
        BoutonsRule { play, formula: self.game.formula(), computed: &self.values }
    }

    /// Computes what the heaps up to `largest` need. If that falls short, gives the reason.
    pub fn prepare(
        &mut self,
        largest: u64,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<Option<String>, Halt> {
        let Some(builder) = &mut self.builder else {
            return self.prepare_values(largest, threads, budget);
        };
        let cap =
            if largest <= MAX_SEARCHABLE_HEAP { QUOTIENT_BESIDE_SEARCH } else { QUOTIENT_ALONE };
        let mut cause = String::new();
        if self.quotient_work < cap {
            let part = budget.part().with_work(cap - self.quotient_work).in_half_the_time();
            match builder.reach(largest, part) {
                Err(fault @ Halt::Fault(_)) => return Err(fault),
                Err(halt @ Halt::OutOfMemory) => cause = format!(", as {halt}"),
                _ => {}
            }
            self.quotient_work = builder.work();
        }
        if builder.quotient().element(largest).is_some() {
            return Ok(None);
        }
        if self.values_work < VALUES_FOR_A_GUESS {
            // These values serve only for a guess, so it does no harm if they end early.
            let part = budget.part().with_work(VALUES_FOR_A_GUESS - self.values_work);
            let _ = self.values.reach(largest, part);
            self.values_work = self.values.work();
        }
        let reached = builder.quotient().last_heap();
        Ok(Some(format!("the misère quotient was reached only to heap {reached}{cause}")))
    }

    fn prepare_values(
        &mut self,
        largest: u64,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<Option<String>, Halt> {
        if let Some(formula) = self.game.formula() {
            formula.prepare(largest, budget)?;
            let why = || format!("heap {largest} is beyond the known nim-values");
            return Ok(formula.value(largest).is_none().then(why));
        }
        let values = &mut self.values;
        if largest > NimValues::MAX_HEAP && !values.may_prove_period() {
            return Ok(Some(format!(
                "heap {largest} is beyond reach, and no theorem can prove a period of this game"
            )));
        }
        let is_bounded = largest > NimValues::MAX_HEAP
            || budget.limits().depth.is_some()
            || self.game.as_code().is_none();
        let cap = if is_bounded { BOUNDED_VALUES } else { u64::MAX };
        values.set_threads(threads);
        if self.values_work < cap {
            let reached = values.reach(largest, budget.part().with_work(cap - self.values_work));
            self.values_work = values.work();
            if values.get(largest).is_none() && reached != Err(Halt::Work) {
                reached?;
            }
        }
        if values.get(largest).is_some() {
            return Ok(None);
        }
        let last = values.last_heap();
        let cause = if values.may_prove_period() {
            format!("the nim-values to heap {last} show no proved period")
        } else {
            format!("the nim-values were computed only to heap {last}")
        };
        Ok(Some(format!("heap {largest} is beyond reach, as {cause}")))
    }

    /// The outcome of heaps given as sizes with their counts, or unknown if one is not covered.
    #[inline]
    pub fn outcome(&self, groups: impl Iterator<Item = (u64, u64)>) -> Outcome {
        match self.quotient() {
            Some(quotient) => quotient.outcome(groups),
            None => self.boutons_rule(self.play).outcome(groups),
        }
    }

    pub fn nim_value(&self, position: &Position) -> Option<u128> {
        let rule = self.boutons_rule(Play::Normal);
        position.heaps().iter().try_fold(0, |xor, &size| Some(xor ^ rule.nim_value(size)?))
    }

    /// The heaps' nim-values, if Bouton's rule on them decides the position. In Nim they are the
    /// heaps themselves.
    pub fn heap_values(&self, position: &Position) -> Option<Vec<u128>> {
        let rule = self.builder.is_none().then(|| self.boutons_rule(self.play))?;
        position.heaps().iter().map(|&size| rule.nim_value(size)).collect()
    }

    pub fn winning_turn(&self, position: &Position) -> Option<Turn> {
        let found = match self.quotient() {
            Some(quotient) => quotient.winning_move(&self.game, position),
            None => self.boutons_rule(self.play).winning_move(&self.game, position),
        };
        found.map(Turn::from)
    }

    pub fn names_turns_quickly(&self, position: &Position) -> bool {
        let period = || self.quotient().map_or_else(|| self.values.period(), Quotient::period);
        self.formula().is_some()
            || period().is_some_and(|known| known.preperiod + known.period <= SMALL_HEAP)
            || position.largest_heap() <= SMALL_HEAP
    }

    /// The first `most` turns that win beside a game of the nim-value `beside`, which is 0 except in
    /// a sum in normal play. Trying one heap may take long, so the limits are checked before each.
    pub fn winning_turns(
        &self,
        position: &Position,
        beside: u128,
        most: usize,
        limits: &Limits,
    ) -> TurnList {
        // If one turn is enough and the nim-value must fall, some promising heap is sure to have it.
        let is_sure =
            most == 1 && self.play == Play::Normal && self.nim_value(position) > Some(beside);
        let mut complete = true;
        let wanted = |_, promising| {
            complete = complete && (self.formula().is_some() || limits.check().is_ok());
            complete && (promising || !is_sure)
        };
        let turns = if let Some(quotient) = self.quotient() {
            let moves = quotient.winning_moves(&self.game, position, Element::IDENTITY, wanted);
            moves.take(most).map(Turn::from).collect()
        } else {
            let rule = self.boutons_rule(self.play);
            let moves = rule.winning_moves(&self.game, position, NimSum::of(beside), wanted);
            moves.take(most).map(Turn::from).collect()
        };
        TurnList { turns, complete }
    }

    /// In a misère game that needs a quotient, the first `most` turns that would win in normal play.
    pub fn normal_play_turns(&self, position: &Position, most: usize) -> Vec<Turn> {
        let most = if self.builder.is_some() { most } else { 0 };
        let rule = self.boutons_rule(Play::Normal);
        let moves =
            rule.winning_moves(&self.game, position, NimSum::of(0), |_, promising| promising);
        moves.take(most).map(Turn::from).collect()
    }
}

/// What Bouton's rule and misère quotients have in common: each heap has a value in a commutative
/// monoid, and the sum of a position's values says who wins. Outcomes and winning moves follow from
/// that alone. Here `rest` is always the value of the rest of the position, without one heap.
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
        self.try_cuts(game, size, rest)
    }

    /// Finds those cuts by trying them.
    fn try_cuts(self, game: &Game, size: u64, rest: Self::Value) -> impl Iterator<Item = Cut> {
        let takes = game.as_code().into_iter().flat_map(move |code| code.takes(size));
        let coded = takes.flat_map(move |take| self.winning_splits(size, take, rest));
        let listed = game.as_code().is_none().then(|| game.cuts(size)).into_iter().flatten();
        coded.chain(listed.filter(move |&cut| self.wins(size, cut, rest) == Some(true)))
    }

    /// Once the smaller part is past the preperiod, so is the larger, and the values of the splits
    /// repeat. So if a whole period of them has no winning split, none of the rest has.
    fn winning_splits(self, size: u64, take: Take, rest: Self::Value) -> impl Iterator<Item = Cut> {
        let mut give_up_at =
            self.period().map_or(u64::MAX, |known| known.preperiod.max(1) + known.period);
        let tried = take.cuts().map_while(move |cut| {
            if cut.split >= give_up_at {
                return None;
            }
            let wins = self.wins(size, cut, rest)?;
            if wins && let Some(known) = self.period() {
                give_up_at = give_up_at.max(cut.split + known.period + 1);
            }
            Some(wins.then_some(cut))
        });
        tried.flatten()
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
struct NimSum {
    xor: u128,
    any_above_one: bool,
}

impl NimSum {
    /// The sum of one nim-value.
    #[inline]
    const fn of(value: u128) -> Self {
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
struct BoutonsRule<'a> {
    play: Play,
    /// The nim-values come from the formula if there is one, and are otherwise the computed ones.
    formula: Option<&'a dyn Formula>,
    computed: &'a NimValues,
}

impl BoutonsRule<'_> {
    #[inline]
    fn nim_value(self, heap: u64) -> Option<u128> {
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
        let tried = formula.is_none().then(|| self.try_cuts(game, size, rest));
        named
            .filter(move |&cut| self.wins(size, cut, rest) == Some(true))
            .chain(tried.into_iter().flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_to_a_depth_gives_nim_values_only_so_much_work() {
        let mut theory = HeapTheory::new(&"officers".parse().unwrap(), Play::Normal);
        theory.values_work = BOUNDED_VALUES;
        let mut falls_short = |depth| {
            let limits = &Limits { depth, ..Limits::default() };
            theory.prepare(1000, 1, &mut limits.into()).unwrap().is_some()
        };
        assert_eq!([falls_short(Some(2)), falls_short(None)], [true, false]);
    }
}
