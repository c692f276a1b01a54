//! Nim-values: the value of a heap is the least that none of its options has (the mex), and the
//! value of two heaps is the xor of theirs.
//!
//! [`NimValues`] takes them from the game's formula, if it has one, and otherwise computes them as
//! far as it is asked: by `octal` for a finite octal code, and by `non_octal` for any other rule.
//!
//! For an octal code, three methods give the same values at different speeds: `plain` is the
//! definition, `sparse` suits games in which nearly all heaps have one of a set of *common* values
//! and only a few are *rare*, and `dense` suits the others. `octal` chooses among them, and
//! `window` takes a sparse game past what memory holds. They share some words: a *take* is the
//! number of sticks that a move removes, the *remainder* is what it leaves of the heap, and a
//! *split* divides that remainder into two *parts*.

mod array;
mod dense;
mod long_search;
mod non_octal;
mod octal;
mod plain;
mod sparse;
mod sparse_space;
#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
mod threads;
mod vectors;
mod window;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::RangeInclusive;

use self::array::ValueArray;
use self::non_octal::NonOctalValues;
use self::octal::{OctalValues, Sequence};
use self::plain::Takes;
use self::window::{MAX_WINDOW_HEAP, WindowSearch};
use crate::game::{Game, Period};
use crate::search::{Budget, Halt, Progress};

/// The work between two payments from the budget, and before the first.
const SLICE: u64 = 100_000;
const FIRST_SLICE: u64 = 300_000;

/// The normal-play nim-values of a game's heaps, computed on demand.
///
/// ```
/// use bouton::game::Period;
/// use bouton::search::Limits;
/// use bouton::theory::values::NimValues;
///
/// let mut kayles = NimValues::new(&"kayles".parse()?);
/// assert_eq!(kayles.reach(u64::MAX, &Limits::default()), Ok(()));
/// assert_eq!(kayles.period(), Some(Period::new(71, 12)));
/// assert_eq!(kayles.get(u64::MAX), Some(8));
/// # Ok::<(), bouton::text::InputError>(())
/// ```
#[derive(Debug)]
pub struct NimValues {
    computation: Computation,
}

/// How the values are found, which depends on what the game says of itself.
#[derive(Debug)]
enum Computation {
    Formula(Game),
    Octal(OctalValues),
    /// Only [`NimValues::search_period`] leads here.
    Window(WindowSearch),
    NonOctal(NonOctalValues),
}

impl NimValues {
    /// The largest heap whose value is computed. Larger ones are known only by a period or a
    /// formula.
    pub const MAX_HEAP: u64 = 250_000_000;

    /// The last heap that [`Self::search_period`] reaches in a sparse game.
    pub(crate) const MAX_SPARSE_HEAP: u64 = MAX_WINDOW_HEAP;

    /// Knows heap 0 of `game`.
    pub fn new(game: &Game) -> Self {
        let computation = if game.formula().is_some() {
            Computation::Formula(game.clone())
        } else if let Some(takes) = Takes::of(game) {
            Computation::Octal(OctalValues::new(Sequence::new(takes, ValueArray::Narrow(vec![0]))))
        } else {
            Computation::NonOctal(NonOctalValues::new(game, vec![0]))
        };
        Self { computation }
    }

    /// Allows this many threads, but no more than there are cores, where they pay and the feature
    /// `parallel` is on. The values do not depend on it.
    pub fn set_threads(&mut self, threads: usize) {
        if let Computation::Octal(OctalValues { sequence, .. })
        | Computation::Window(WindowSearch { sequence, .. }) = &mut self.computation
        {
            sequence.threads.allow(threads);
        }
    }

    /// Lets it compute further past the proof of a period, where that is quicker than searching for
    /// one often. This is so for the first thousand heaps of a game that has no splits.
    pub(crate) fn allow_overshoot(&mut self) {
        if let Computation::Octal(octal) = &mut self.computation
            && octal.sequence.takes.splitting.is_empty()
        {
            octal.few_searches_to = 1000;
        }
    }

    /// The value of `heap`, if it has been computed or follows from the period or a formula, and
    /// fits in 64 bits.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u64> {
        match &self.computation {
            Computation::Octal(octal) => octal.get(heap),
            _ => self.get_wide(heap)?.try_into().ok(),
        }
    }

    /// The same as [`Self::get`], for a value of any size.
    #[inline]
    pub(crate) fn get_wide(&self, heap: u64) -> Option<u128> {
        match &self.computation {
            Computation::Formula(game) => game.formula()?.value(heap),
            Computation::Octal(octal) => octal.get(heap).map(u128::from),
            Computation::Window(window) => window.get(heap).map(u128::from),
            Computation::NonOctal(other) => {
                other.values.get(usize::try_from(heap).ok()?).map(|&value| value.into())
            }
        }
    }

    /// Calls `visit` with the value of each of `heaps` that is known. For many heaps it is quicker
    /// than [`Self::get_wide`].
    #[inline]
    pub(crate) fn for_each(&self, heaps: RangeInclusive<u64>, visit: impl FnMut(u128)) {
        match &self.computation {
            Computation::Octal(octal) => {
                heaps.filter_map(|heap| octal.get(heap)).map(u128::from).for_each(visit);
            }
            Computation::Formula(game) => {
                let formula = game.formula();
                heaps.filter_map(|heap| formula?.value(heap)).for_each(visit);
            }
            _ => heaps.filter_map(|heap| self.get_wide(heap)).for_each(visit),
        }
    }

    /// The last heap that has been computed, unless a formula gives the values.
    pub(crate) fn last_computed(&self) -> Option<u64> {
        let count = match &self.computation {
            Computation::Formula(_) => return None,
            Computation::Octal(octal) => octal.sequence.array.len() as u64,
            Computation::Window(window) => window.len(),
            Computation::NonOctal(other) => other.values.len() as u64,
        };
        Some(count - 1)
    }

    /// The last heap that has been computed. With a formula it is the last that the formula knows,
    /// which in Nim is `u64::MAX`.
    pub fn last_heap(&self) -> u64 {
        let with_bit = |known: u64, bit: u32| {
            known | u64::from(self.get_wide(known | 1 << bit).is_some()) << bit
        };
        self.last_computed().unwrap_or_else(|| (0..u64::BITS).rev().fold(0, with_bit))
    }

    /// The least period and preperiod, once it is proved that the values repeat.
    pub fn period(&self) -> Option<Period> {
        self.arithmetic_period().filter(|found| found.saltus == 0)
    }

    /// The same as [`Self::period`], but the values may also gain a fixed amount in each period.
    pub fn arithmetic_period(&self) -> Option<Period> {
        match &self.computation {
            Computation::Formula(game) => game.formula()?.period(),
            Computation::Octal(octal) => octal.period,
            Computation::Window(window) => window.period(),
            Computation::NonOctal(_) => None,
        }
    }

    /// Whether a theorem covers this game, so that more values might prove a period. Nim has no
    /// period, and no theorem covers Grundy's game or an infinite subtraction set.
    pub fn may_prove_period(&self) -> bool {
        match &self.computation {
            Computation::Octal(octal) => octal.may_prove_period(),
            other => matches!(other, Computation::Window(_)),
        }
    }

    /// The largest value computed, and the first heap that has it. With a formula, as in Nim, no
    /// value is computed.
    pub fn largest(&self) -> Option<(u64, u64)> {
        match &self.computation {
            Computation::Formula(_) => None,
            Computation::Octal(octal) => octal.sequence.array.largest(),
            Computation::Window(window) => Some(window.largest()),
            Computation::NonOctal(other) => array::largest(&other.values),
        }
    }

    /// Computes until [`Self::get`] knows `heap`, and no heap beyond it or [`Self::MAX_HEAP`].
    ///
    /// # Errors
    ///
    /// If the budget ends the work, which it can first do after a fraction of a millisecond, or if
    /// memory runs out. What was done is kept, and the next call goes on from there. Also if the
    /// game's rule is faulty, or its heaps are not independent.
    pub fn reach<'a>(&mut self, heap: u64, budget: impl Into<Budget<'a>>) -> Result<(), Halt> {
        self.run(heap, &mut budget.into(), |values| values.advance(heap))
    }

    fn run(
        &mut self,
        heap: u64,
        budget: &mut Budget,
        mut advance: impl FnMut(&mut Self) -> Result<bool, Halt>,
    ) -> Result<(), Halt> {
        if let Computation::Formula(game) = &self.computation {
            return game.formula().map_or(Ok(()), |formula| formula.prepare(heap, budget));
        }
        let (mut paid, mut due) = (self.work(), FIRST_SLICE);
        while advance(self)? {
            let work = self.work();
            if work - paid >= due {
                budget.spend_work(work - paid, Progress::Values(self.last_heap()))?;
                (paid, due) = (work, SLICE);
            }
        }
        Ok(())
    }

    /// Looks for a period in all the values so far, as after a call of [`Self::reach`] that was
    /// broken off. It takes about a nanosecond a heap.
    pub fn find_period(&mut self) -> Option<Period> {
        if let Computation::Octal(octal) = &mut self.computation {
            octal.find_period(SLICE);
        }
        self.period()
    }

    /// The work so far, in the units of [`Budget::with_work`].
    pub fn work(&self) -> u64 {
        match &self.computation {
            Computation::Formula(_) => 0,
            Computation::Octal(octal) => octal.sequence.work,
            Computation::Window(window) => window.sequence.work,
            Computation::NonOctal(other) => other.work,
        }
    }

    /// Does a slice of the work towards `heap`, or says that none can be done.
    fn advance(&mut self, heap: u64) -> Result<bool, Halt> {
        let end = heap.min(Self::MAX_HEAP) as usize + 1;
        match &mut self.computation {
            Computation::Formula(_) => Ok(false),
            Computation::Octal(octal) => octal.advance(end, SLICE),
            Computation::Window(window) => window.advance(heap.min(MAX_WINDOW_HEAP) + 1, SLICE),
            Computation::NonOctal(other) => other.advance(end, SLICE),
        }
    }
}
