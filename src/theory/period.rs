//! Periods of sequences indexed by heap, and their proof by the theorem of Guy and Smith.
//!
//! Let no move take more than `k` sticks. If `G(n + p) = G(n)` for `s ≤ n < 2s + p + k`, where
//! `s ≥ 1`, then it holds for all `n ≥ s`. With `N` values known, the best `s` for any `p` has
//! `s + p = ⌊(N − k) / 2⌋`, so the theorem asks just this: does the run of values from that heap to
//! the last also occur earlier in the sequence? The nearest such occurrence gives the least period.

use std::ops::ControlFlow;

use crate::game::Period;

/// A search, in slices, for the least period and preperiod that the theorem proves. It needs the
/// values from heap 0 through heap `2·max(preperiod, 1) + 2·period + largest_take − 1`.
///
/// This is the string matching of Galil and Seiferas, run from the end: linear in time, and
/// logarithmic in space, where a table of borders would outweigh the values themselves.
#[derive(Clone, Debug)]
pub(crate) struct PeriodSearch {
    /// How many values there are, and how many of the last must repeat.
    len: usize,
    needed: usize,
    /// The period on trial, and how many of the last values are known to repeat by it.
    shift: usize,
    matched: usize,
    /// The *runs*: each least period that the end of the values repeats at least three times, with
    /// the number of values that it covers.
    runs: Vec<(usize, usize)>,
}

/// How many values are compared at once to rule out a period quickly. Once the shift is at least
/// this, a shorter match cannot contain a run, so nothing is lost by skipping it.
const WINDOW: usize = 8;
/// How many shifts are ruled out at once.
const RUN: usize = 64;

impl PeriodSearch {
    /// Where no move splits, the last `largest_take` values decide the next, so they suffice.
    pub fn new(len: usize, largest_take: usize, splits: bool) -> Self {
        let needed = if splits { len - len.saturating_sub(largest_take) / 2 } else { largest_take };
        Self { len, needed: needed.max(1), shift: 1, matched: 0, runs: Vec::new() }
    }

    /// Makes about `steps` more comparisons, and breaks with the answer if it has one.
    pub fn resume<T: Eq>(&mut self, values: &[T], mut steps: usize) -> ControlFlow<Option<Period>> {
        let Self { len, needed, .. } = *self;
        // Heap 0 is no part of any option, so the copy must start at heap 1 or later.
        let shifts = len.saturating_sub(needed);
        while self.shift < shifts {
            if steps == 0 {
                return ControlFlow::Continue(());
            }
            let earlier = &values[..len - self.shift - self.matched];
            let pairs = earlier.iter().rev().zip(values[..len - self.matched].iter().rev());
            let more = pairs.take(steps).take_while(|(a, b)| a == b).count();
            self.matched += more;
            if more == steps {
                return ControlFlow::Continue(());
            }
            if self.matched >= needed {
                let preperiod = (len - self.shift - self.matched) as u64;
                return ControlFlow::Break(Some(Period::new(preperiod, self.shift as u64)));
            }
            steps -= more + 1;
            self.next_shift();
            steps -= self.skip_mismatches(&values[..len], steps.min(shifts));
        }
        ControlFlow::Break(None)
    }

    /// After a mismatch the shift may grow by the least period of what did match. That is the
    /// period of a run, or else more than a third of the match.
    fn next_shift(&mut self) {
        let (matched, covered) = (self.matched, self.shift + self.matched);
        if matched >= 2 * self.shift && self.runs.last().is_none_or(|run| covered > run.1) {
            self.runs.push((self.shift, covered));
        }
        let run = self.runs.iter().find(|&&(period, end)| (2 * period..=end).contains(&matched));
        (self.shift, self.matched) = match run {
            Some(&(period, _)) => (self.shift + period, matched - period),
            None => (self.shift + matched / 3 + 1, 0),
        };
    }

    /// Skips up to `max` shifts that already differ in the last [`WINDOW`] values, as nearly all
    /// do, and returns how many it skipped.
    #[expect(clippy::needless_bitwise_bool, reason = "a branch would keep vectors out")]
    fn skip_mismatches<T: Eq>(&mut self, values: &[T], max: usize) -> usize {
        if self.matched > 0 || self.shift < WINDOW || self.needed < WINDOW {
            return 0;
        }
        let Some(last) = values.last_chunk::<WINDOW>() else { return 0 };
        let earlier = &values[..values.len().saturating_sub(self.shift)];
        // Whole runs of shifts are ruled out first, in a loop that the compiler turns into vectors.
        let runs = earlier.array_windows::<{ RUN + WINDOW - 1 }>().rev().step_by(RUN);
        let has_copy = |run: &[T; RUN + WINDOW - 1]| {
            let is_copy =
                |at: usize| (0..WINDOW).fold(true, |all, i| all & (run[at + i] == last[i]));
            (0..RUN).fold(false, |any, at| any | is_copy(at))
        };
        let in_runs = RUN * runs.take(max / RUN).take_while(|run| !has_copy(run)).count();
        let copies = earlier[..earlier.len() - in_runs].array_windows().rev();
        let skipped = in_runs + copies.take(max - in_runs).take_while(|&copy| copy != last).count();
        self.shift += skipped;
        skipped
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::search::tests::seeded;

    /// The theorem as it is stated, tried on every period.
    fn by_the_theorem(values: &[u8], take: usize, splits: bool) -> Option<Period> {
        (1..values.len()).find_map(|period| {
            let differs = |&n: &usize| values[n] != values[n + period];
            let preperiod = (0..values.len() - period).rfind(differs).map_or(0, |n| n + 1);
            let start = preperiod.max(1);
            let end = if splits { 2 * start + period + take } else { start + take.max(1) };
            (end + period <= values.len()).then_some(Period::new(preperiod as u64, period as u64))
        })
    }

    /// Repeats within repeats, which are the hard case of string matching.
    fn nested_repeats() -> impl Strategy<Value = Vec<u8>> {
        let layer = (prop::collection::vec(0..2u8, 0..4), 1..6usize);
        (prop::collection::vec(layer, 1..5), 0..20usize).prop_map(|(layers, cut)| {
            let mut values = Vec::new();
            for (prefix, copies) in layers {
                values = [prefix, values].concat().repeat(copies);
            }
            values.truncate(values.len().saturating_sub(cut));
            values
        })
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn a_search_in_slices_agrees_with_the_theorem(
            values in nested_repeats(), take in 0..40usize, splits: bool, steps in 1..50usize,
        ) {
            let mut search = PeriodSearch::new(values.len(), take, splits);
            let found = loop {
                if let ControlFlow::Break(found) = search.resume(&values, steps) {
                    break found;
                }
            };
            prop_assert_eq!(found, by_the_theorem(&values, take, splits));
        }
    }

    #[test]
    fn long_runs_take_linear_time() {
        let run = vec![0u8; 100_000];
        let values = [&run[..], &run, &[1], &run, &[2], &run].concat();
        let mut search = PeriodSearch::new(values.len(), 1, true);
        assert_eq!(search.resume(&values, 4 * values.len()), ControlFlow::Break(None));
    }
}
