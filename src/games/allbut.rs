//! All-but subtraction games, such as `allbut:2,4`: a move takes any number that is not listed.
//!
//! Their nim-values repeat with a *saltus*: they gain a fixed amount in each period (Angela
//! Siegel).

use std::sync::OnceLock;

use itertools::Itertools;
use parking_lot::Mutex;

use super::octal::OctalGame;
use super::subtraction::NumberSet;
use crate::game::{Code, Cut, Cuts, Digit, Formula, Game, Period};
use crate::search::{Budget, Halt, Progress};
use crate::text::InputError;

/// The work after which the values so far are put to use, in steps of about a nanosecond. The work
/// goes on to the next amount only if neither the heap nor a period is reached.
const WORK: [u64; 3] = [1_000_000, 20_000_000, 400_000_000];
/// The work between two payments from the budget.
const SLICE: u64 = 100_000;

/// The nim-values of a game, as far as they have been asked for.
struct AllBut {
    forbidden: NumberSet,
    /// The values after each amount of [`WORK`].
    values: [OnceLock<AllButValues>; WORK.len()],
    /// The work in progress, which a halt does not lose.
    filling: Mutex<Option<Filling>>,
}

pub(super) fn read(set: &str) -> Result<Game, InputError> {
    let forbidden = NumberSet::read(set, false)?;
    let starts = [1].into_iter().chain(forbidden.ranges.iter().map(|range| range.end() + 1));
    let ends = forbidden.ranges.iter().map(|range| range.start() - 1).chain([u64::MAX]);
    let code = Code::new(starts.zip(ends).map(|(start, end)| (start..=end, Digit::SUBTRACT)));
    let name = format!("allbut:{}", forbidden.items("-").format(","));
    let (values, filling) = Default::default();
    let formula = Box::new(AllBut { forbidden: forbidden.clone(), values, filling });
    let describe = move || {
        let rule = format!("Take any number of sticks but {} from one heap.", forbidden.in_words());
        (forbidden.title("All but"), rule)
    };
    Ok(Game::new(OctalGame { name, code, formula: Some(formula), describe }))
}

impl AllBut {
    /// The values after the work `WORK[stage]`, once those of the earlier stages are known.
    fn compute(&self, stage: usize, budget: &mut Budget) -> Result<&AllButValues, Halt> {
        let mut kept = self.filling.lock();
        if let Some(values) = self.values[stage].get() {
            return Ok(values);
        }
        let filling = kept.get_or_insert_with(|| Filling::new(&self.forbidden));
        let (mut period, mut paid) = (None, filling.work);
        while period.is_none() && filling.work <= WORK[stage] {
            if filling.work >= paid + SLICE {
                let last = filling.first_without_value as u64 - 1;
                budget.spend_work(filling.work - paid, Progress::Values(last))?;
                paid = filling.work;
            }
            period = filling.step();
        }
        let values = filling.values[..filling.first_without_value].to_vec();
        let first_heaps = filling.first_heaps.clone();
        if period.is_some() || stage + 1 == WORK.len() {
            *kept = None;
        }
        Ok(self.values[stage].get_or_init(|| AllButValues { values, first_heaps, period }))
    }

    /// The most values that are known. The first stage is so short that it needs no budget.
    fn known(&self) -> &AllButValues {
        let first = || self.compute(0, &mut Budget::default()).expect("the budget has no limit");
        self.values.iter().rev().find_map(OnceLock::get).unwrap_or_else(first)
    }
}

impl Formula for AllBut {
    fn prepare(&self, size: u64, budget: &mut Budget) -> Result<(), Halt> {
        for stage in 1..WORK.len() {
            if self.known().get(size).is_none() {
                self.compute(stage, budget)?;
            }
        }
        Ok(())
    }

    fn value(&self, size: u64) -> Option<u128> {
        self.known().get(size).map(u128::from)
    }

    /// No heap of a value is an option of another, so each lies a forbidden number above the first.
    fn cuts_to(&self, size: u64, value: u128) -> Cuts<'_> {
        let first = value.try_into().ok().and_then(|value| self.known().first_heap(value));
        let distances = [0].into_iter().chain(self.forbidden.numbers());
        let heaps = distances
            .map_while(|distance| first?.checked_add(distance))
            .take_while(|&heap| heap < size);
        let takes = heaps.filter(|&heap| self.value(heap) == Some(value)).map(|heap| size - heap);
        let allowed = takes.filter(|&take| !self.forbidden.contains(take)).collect_vec();
        Box::new(allowed.into_iter().rev().map(Cut::taking))
    }

    fn statement(&self) -> Option<String> {
        Some(match self.period() {
            Some(Period { preperiod, period, saltus }) => format!(
                "From heap {preperiod} on, {period} more sticks add {saltus} to the nim-value."
            ),
            None => "Each nim-value is computed as the least that no option has.".to_owned(),
        })
    }

    fn period(&self) -> Option<Period> {
        self.known().period
    }
}

/// Stands for a heap that has no value yet.
const NONE: u32 = u32::MAX;
/// The work of keeping a heap, which also bounds the memory.
const WORK_A_HEAP: usize = 40;

struct AllButValues {
    /// The values of heaps 0 and up. With a period, they cover at least one of it.
    values: Vec<u32>,
    /// For each value, the first heap that has it.
    first_heaps: Vec<u32>,
    period: Option<Period>,
}

impl AllButValues {
    fn get(&self, heap: u64) -> Option<u64> {
        let computed = |heap| self.values.get(usize::try_from(heap).ok()?).copied().map(u64::from);
        computed(heap).or_else(|| {
            let Period { period, saltus, .. } = self.period?;
            let periods = (heap - self.values.len() as u64) / period + 1;
            Some(computed(heap - periods * period)? + periods * saltus)
        })
    }

    /// The first heap that has `value`, if it is known and fits in 64 bits.
    fn first_heap(&self, value: u64) -> Option<u64> {
        let computed =
            |value| self.first_heaps.get(usize::try_from(value).ok()?).copied().map(u64::from);
        computed(value).or_else(|| {
            let Period { period, saltus, .. } = self.period?;
            let periods = (value - self.first_heaps.len() as u64) / saltus + 1;
            computed(value - periods * saltus)?.checked_add(periods.checked_mul(period)?)
        })
    }
}

/// Hands out the values in rising order, as Sleator and Slusky do.
///
/// The next value goes to the first heap without one, and then to each later heap without one that
/// has no move to a heap of that value. Such a heap must lie a forbidden number above the first. So
/// all that follows depends only on the *pattern*: which heaps beyond the first without a value have
/// one already. When a pattern is met again, everything between the two times repeats for ever.
#[derive(Default)]
struct Filling {
    forbidden: Vec<usize>,
    /// For each forbidden number, a bit for each larger one that exceeds it by a forbidden number.
    /// Two heaps at such distances from the first can share its value.
    compatible: Vec<Vec<u64>>,
    /// The bits of the distances at which a heap may still get the current value.
    candidates: Vec<u64>,
    /// The values, as far beyond the first heap without one as the largest forbidden number.
    values: Vec<u32>,
    first_heaps: Vec<u32>,
    first_without_value: usize,
    /// How many heaps have a value.
    filled: usize,
    /// An earlier pattern, as distances, and the first heap without a value and the next value then.
    saved_pattern: Vec<usize>,
    saved_at: (usize, usize),
    /// The period and the saltus, once the saved pattern has come again.
    cycle: Option<(usize, u32)>,
    work: u64,
}

impl Filling {
    fn new(set: &NumberSet) -> Self {
        let forbidden: Vec<usize> = set.numbers().map(|number| number as usize).collect();
        let mut is_forbidden = vec![false; set.largest() as usize + 1];
        for &number in &forbidden {
            is_forbidden[number] = true;
        }
        let bits_for = |&smaller: &usize| {
            let fits = |&larger: &usize| larger > smaller && is_forbidden[larger - smaller];
            let word = |numbers: &[usize]| {
                numbers.iter().rev().fold(0, |bits, number| 2 * bits + u64::from(fits(number)))
            };
            forbidden.chunks(64).map(word).collect()
        };
        Self {
            compatible: forbidden.iter().map(bits_for).collect(),
            candidates: vec![0; forbidden.len().div_ceil(64)],
            values: vec![NONE; is_forbidden.len()],
            forbidden,
            ..Self::default()
        }
    }

    /// Hands out the next value.
    fn hand_out(&mut self) {
        let (first, value) = (self.first_without_value, self.first_heaps.len() as u32);
        self.first_heaps.push(first as u32);
        self.values[first] = value;
        self.candidates.fill(!0);
        let mut heaps = 1;
        for (index, &distance) in self.forbidden.iter().enumerate() {
            if self.candidates[index / 64] >> (index % 64) & 1 == 1
                && self.values[first + distance] == NONE
            {
                self.values[first + distance] = value;
                heaps += 1;
                for (word, fits) in self.candidates.iter_mut().zip(&self.compatible[index]) {
                    *word &= fits;
                }
            }
        }
        self.filled += heaps;
        let passed = self.values[first..].iter().take_while(|&&value| value != NONE).count();
        self.first_without_value += passed;
        self.values.resize(self.values.len() + passed, NONE);
        self.work += (self.forbidden.len() + WORK_A_HEAP * heaps) as u64;
    }

    /// Whether the pattern is the saved one.
    fn has_saved_pattern(&mut self) -> bool {
        if self.filled - self.first_without_value != self.saved_pattern.len() {
            return false;
        }
        let ahead = &self.values[self.first_without_value..];
        let matched =
            self.saved_pattern.iter().take_while(|&&distance| ahead[distance] != NONE).count();
        self.work += matched as u64;
        matched == self.saved_pattern.len()
    }

    /// Hands out a value, and gives the period if that proves it.
    ///
    /// This is Brent's way to find a cycle: each pattern is compared with one saved pattern, which
    /// is renewed whenever the number of values reaches a power of two.
    fn step(&mut self) -> Option<Period> {
        self.hand_out();
        let (heap, value) = (self.first_without_value, self.first_heaps.len());
        let (saved_heap, saved_value) = self.saved_at;
        if self.cycle.is_none() && self.has_saved_pattern() {
            self.cycle = Some((heap - saved_heap, (value - saved_value) as u32));
        } else if self.cycle.is_none() && value.is_power_of_two() {
            self.saved_pattern = self.values[heap..].iter().positions(|&it| it != NONE).collect();
            self.saved_at = (heap, value);
        }
        // The heaps of the pattern had their values earlier, so the proof covers only those beyond.
        let proved_from = saved_heap + self.saved_pattern.last().map_or(0, |last| last + 1);
        let (period, saltus) = self.cycle.filter(|&(period, _)| heap >= proved_from + period)?;
        let breaks_period =
            |&heap: &usize| self.values[heap] + saltus != self.values[heap + period];
        let preperiod = (0..proved_from).rfind(breaks_period).map_or(0, |heap| heap + 1);
        Some(Period { preperiod: preperiod as u64, period: period as u64, saltus: saltus.into() })
    }
}
