//! The theory of a game of independent heaps, and how much work it is given.
//!
//! Work is counted in the units of [`Budget::with_work`], over the life of the theory, so an attempt
//! that has failed is not made again.

use super::quotient::{Element, Quotient, QuotientBuilder};
use super::valuation::{BoutonsRule, NimSum, Valuation};
use super::values::NimValues;
use crate::game::{Formula, Game, Play, Position, Turn};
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
