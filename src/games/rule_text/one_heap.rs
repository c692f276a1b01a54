//! The game of a rule in which every pattern is one heap, and its nim-values from heap 0 up.
//!
//! A *window*, such as `n-k for k in 1..n//2`, leaves a run of consecutive heaps. The run moves
//! little from one heap to the next, so we keep a count of each value in it, and update only the
//! ends. The other choices are evaluated in columns, and mark their values afresh for each heap.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::evaluator::in_order;
use super::shapes;
use super::syntax::{Choice, Expression, Operator, Qualifier, Rule};
use super::vectorised::{BlockLister, Results};
use crate::game::{Code, Cut, Cuts, Formula, Game, HeapRule, NextValue};
use crate::games::{nim, subtraction};
use crate::text::InputError;

/// The cuts of this many heaps are kept, where they are no more than `MAX_KEPT_CUTS`. Searches and
/// quotients ask for them again and again.
const KEPT_HEAPS: usize = 512;
const MAX_KEPT_CUTS: usize = 1024;

pub(super) struct OneHeap {
    rule: Arc<Rule>,
    code: Option<Code>,
    /// A built-in game with the same moves, if it has a formula that the code alone would not give.
    same_game: Option<Game>,
    /// The choices, if all are windows. Those need not be listed, so their heaps may be huge.
    windows: Option<Vec<Window>>,
    kept: Vec<OnceLock<Option<Vec<Cut>>>>,
}

impl OneHeap {
    /// The error is a fault in the empty heap, which nothing else would ask about.
    pub fn new(rule: Rule) -> Result<Self, InputError> {
        let code = shapes::code(&rule);
        if code.is_none() {
            let advice = ". An empty heap counts, unless a test such as if n > 0 leaves it out";
            rule.for_each_move(&[0], |_, _| ()).map_err(|fault| InputError(fault.0 + advice))?;
        }
        let same_game = code.as_ref().filter(|code| code.digits().is_none()).and_then(|code| {
            let span = code.spans(u64::MAX).first()?;
            let range = subtraction::read(&format!("{}-{}", span.first, span.last));
            let mut games = [Game::default(), nim::lasker()].into_iter().chain(range);
            games.find(|it| it.as_code() == Some(code))
        });
        let windows = rule.choices().map(Window::of).collect();
        let kept = vec![OnceLock::new(); if code.is_some() { 0 } else { KEPT_HEAPS }];
        Ok(Self { rule: rule.into(), code, same_game, windows, kept })
    }

    /// The heaps that the windows leave of `size`, as runs that do not overlap, from the highest.
    fn runs(&self, size: u64) -> Option<Vec<Range<u64>>> {
        let runs = self.windows.as_ref()?.iter().map(|window| window.run(size));
        let mut runs: Vec<Range<u64>> = runs.collect::<Option<_>>()?;
        runs.sort_unstable_by_key(|run| Reverse(run.end));
        let mut lowest = size;
        for run in &mut runs {
            run.end = run.end.min(lowest);
            lowest = lowest.min(run.start);
        }
        Some(runs)
    }

    /// The cuts of a heap as the rule gives them, or none if it is at fault.
    fn list(&self, size: u64) -> Vec<Cut> {
        let part = |sizes: &[u64], index: usize| sizes.get(index).copied().unwrap_or(0);
        self.rule.moves(&[size], |_, sizes| Cut::leaving(size, [0, 1, 2].map(|it| part(sizes, it))))
    }

    fn kept_cuts(&self, size: u64) -> Option<&[Cut]> {
        let keep = || {
            let cuts: Vec<Cut> = in_order(|| self.list(size)).take(MAX_KEPT_CUTS + 1).collect();
            (cuts.len() <= MAX_KEPT_CUTS).then_some(cuts)
        };
        self.kept.get(usize::try_from(size).ok()?)?.get_or_init(keep).as_deref()
    }
}

impl HeapRule for OneHeap {
    fn name(&self) -> String {
        self.rule.to_string()
    }

    fn rule(&self) -> String {
        format!("A move changes one heap by the rule {}.", self.rule)
    }

    fn cuts(&self, size: u64) -> Cuts<'_> {
        if let Some(code) = &self.code {
            Box::new(code.cuts(size))
        } else if let Some(runs) = self.runs(size) {
            let heaps = runs.into_iter().flat_map(Range::rev);
            Box::new(heaps.map(move |left| Cut::taking(size - left)))
        } else if let Some(cuts) = self.kept_cuts(size) {
            Box::new(cuts.iter().copied())
        } else {
            Box::new(in_order(move || self.list(size)))
        }
    }

    fn title(&self) -> Option<String> {
        Some(self.name())
    }

    fn has_move(&self, size: u64) -> bool {
        if self.windows.is_some() || size < KEPT_HEAPS as u64 {
            self.cuts(size).next().is_some()
        } else {
            self.rule.noting_fault(|| self.rule.has_move(&[size]))
        }
    }

    fn allows(&self, size: u64, cut: Cut) -> bool {
        let left = size.checked_sub(cut.take).filter(|_| cut.split == 0);
        match self.runs(size) {
            Some(runs) => left.is_some_and(|left| runs.iter().any(|run| run.contains(&left))),
            None => self.list(size).contains(&cut),
        }
    }

    fn splits(&self) -> bool {
        self.rule.choices().any(|choice| choice.results.len() > 1)
    }

    fn formula(&self) -> Option<&dyn Formula> {
        self.same_game.as_ref()?.formula()
    }

    fn next_value(&self) -> Option<NextValue> {
        // A code lists its own cuts, and only windows can do better.
        if self.code.is_some() && self.windows.is_none() {
            return None;
        }
        let (rule, mut finder) = (self.rule.clone(), ValueFinder::new(self.rule.clone()));
        Some(Box::new(move |values, work| rule.noting_fault(|| finder.next(values, work))))
    }

    fn fault(&self) -> Option<&str> {
        self.rule.fault.get().map(String::as_str)
    }

    fn code(&self) -> Option<&Code> {
        self.code.as_ref()
    }
}

/// A choice that leaves one heap, which rises or falls by 1 in each round of its only loop.
struct Window(Arc<Choice>);

impl Window {
    fn of(choice: &Arc<Choice>) -> Option<Self> {
        let (Qualifier::For { .. }, tests) = choice.qualifiers.split_last()? else { return None };
        let is_window = tests.iter().all(|test| matches!(test, Qualifier::If(_)))
            && matches!(&choice.results[..], [result] if moves_by_one(result));
        is_window.then(|| Self(choice.clone()))
    }

    /// The heaps that it leaves of `heap`, or `None` if the rule is at fault there.
    fn run(&self, heap: u64) -> Option<Range<u64>> {
        let size = i128::from(heap);
        let value = |expression: &Expression| expression.evaluate(&[size]).ok();
        for qualifier in self.0.qualifiers.iter().filter(|_| self.0.pattern[0].matches(heap)) {
            let (first, last) = match qualifier {
                Qualifier::If(test) if value(test)? == 0 => break,
                Qualifier::If(_) => continue,
                Qualifier::For { first, last, .. } => (value(first)?, value(last)?),
            };
            if first <= last {
                let left = |round| self.0.results[0].evaluate(&[size, round]).ok();
                let (one, other) = (left(first)?, left(last)?);
                let within = |end: i128| end.clamp(0, size).unsigned_abs() as u64;
                let (lowest, highest) = (one.min(other), one.max(other));
                return (highest <= size).then(|| within(lowest)..within(highest + 1));
            }
        }
        Some(0..0)
    }
}

/// Whether the loop's variable occurs just once in `expression`, and is only added or subtracted.
fn moves_by_one(expression: &Expression) -> bool {
    let mut with_loop = expression.operands().iter().filter(|operand| operand.uses(1));
    match expression {
        Expression::Name(name) => name.index == 1,
        Expression::Apply(Operator::Add | Operator::Subtract | Operator::Negate, _) => {
            with_loop.next().is_some_and(moves_by_one) && with_loop.next().is_none()
        }
        _ => false,
    }
}

/// How often each value occurs in the windows' runs.
#[derive(Default)]
struct Counts {
    counts: Vec<u32>,
    /// The values below the length of `counts` that do not occur.
    missing: BTreeSet<u32>,
}

impl Counts {
    fn add(&mut self, value: u32) {
        while self.counts.len() <= value as usize {
            self.missing.insert(self.counts.len() as u32);
            self.counts.push(0);
        }
        if self.counts[value as usize] == 0 {
            self.missing.remove(&value);
        }
        self.counts[value as usize] += 1;
    }

    fn remove(&mut self, value: u32) {
        self.counts[value as usize] -= 1;
        if self.counts[value as usize] == 0 {
            self.missing.insert(value);
        }
    }

    /// Moves a run from the heaps `old` to the heaps `new`, and says how many came or went.
    fn shift(&mut self, values: &[u32], old: &Range<u64>, new: &Range<u64>) -> u64 {
        let only_in = |one: &Range<u64>, other: &Range<u64>| {
            (one.start..one.end.min(other.start)).chain(one.start.max(other.end)..one.end)
        };
        let came = only_in(new, old).inspect(|&heap| self.add(values[heap as usize])).count();
        let went = only_in(old, new).inspect(|&heap| self.remove(values[heap as usize])).count();
        (came + went) as u64
    }
}

/// What is kept from one heap to the next, while values are computed.
struct ValueFinder {
    rule: Arc<Rule>,
    /// Each window, with the run that is now counted for it.
    windows: Vec<(Window, Range<u64>)>,
    counts: Counts,
    lister: BlockLister,
    /// The heaps whose moves the lister holds.
    block: Range<usize>,
    /// For each value, the last heap that had an option of that value. It never needs clearing.
    /// No value reaches its last place, which is for the results that are no move.
    marks: Vec<u32>,
}

impl ValueFinder {
    fn new(rule: Arc<Rule>) -> Self {
        let (mut windows, mut others) = (Vec::new(), Vec::new());
        for choice in rule.choices() {
            match Window::of(choice) {
                Some(window) => windows.push((window, 0..0)),
                None => others.push(Results::new(choice, vec![0])),
            }
        }
        let (counts, lister) = (Counts::default(), BlockLister::new(others));
        Self { rule, windows, counts, lister, block: 0..0, marks: Vec::new() }
    }

    /// The value of the heap after those of `values`. It adds about how many nanoseconds that took
    /// to `work`. The error is a fault of the rule.
    fn next(&mut self, values: &[u32], work: &mut u64) -> Result<u32, InputError> {
        let heap = values.len() as u32;
        if self.marks.is_empty() {
            self.make_room_for(values.iter().copied().max().unwrap_or(0));
        }
        *work += 20;
        if self.shift_windows(values, work).and_then(|()| self.mark_columns(values, work)).is_none()
        {
            *work += 5 * self.rule.for_each_move(&[heap.into()], |_, parts| {
                let value = parts.iter().fold(0, |xor, &part| xor ^ values[part as usize]);
                self.marks[value as usize] = heap;
            })?;
        }
        Ok(self.mex(heap))
    }

    /// No xor of values reaches the next power of two.
    fn make_room_for(&mut self, value: u32) {
        let length = (value as usize + 1).next_power_of_two() + 1;
        self.marks.resize(self.marks.len().max(length), 0);
    }

    fn shift_windows(&mut self, values: &[u32], work: &mut u64) -> Option<()> {
        for (window, counted) in &mut self.windows {
            let run = window.run(values.len() as u64)?;
            *work += 7 * window.0.cost + 5 * self.counts.shift(values, counted, &run);
            *counted = run;
        }
        Some(())
    }

    /// Marks the options of the next heap that are in no window.
    fn mark_columns(&mut self, values: &[u32], work: &mut u64) -> Option<()> {
        let heap = values.len();
        if !self.block.contains(&heap) {
            let length = self.lister.list(&[heap as u64], usize::MAX);
            *work += self.lister.operations / 4;
            let may_grow = self.lister.choices.iter().any(|results| results.exceeds_heap);
            self.block = heap..heap + length.filter(|_| !may_grow)?;
        }
        for results in &self.lister.choices {
            let rows = results.rows(heap - self.block.start);
            let column = |part: usize| &results.sizes[part][rows.clone()];
            match results.sizes.len() {
                1 => mark(&mut self.marks, values, [0].map(column)),
                2 => mark(&mut self.marks, values, [0, 1].map(column)),
                _ => mark(&mut self.marks, values, [0, 1, 2].map(column)),
            }
        }
        Some(())
    }

    /// The least value that is neither in a window nor marked for `heap`.
    fn mex(&mut self, heap: u32) -> u32 {
        let marks = &self.marks[..self.marks.len() - 1];
        let Counts { counts, missing } = &self.counts;
        let gap = missing.iter().copied().find(|&value| marks[value as usize] != heap);
        let mex = gap.unwrap_or_else(|| {
            let marked = marks[counts.len()..].iter().take_while(|&&mark| mark == heap).count();
            (counts.len() + marked) as u32
        });
        self.make_room_for(mex);
        mex
    }
}

/// Marks the value of each row of `parts`, for the heap after those of `values`.
///
/// Most of the time goes here, and in a function of its own the loop has all the registers.
#[inline(never)]
fn mark<const PARTS: usize>(marks: &mut [u32], values: &[u32], parts: [&[i32]; PARTS]) {
    // A negative size is no move, and nor is the heap itself. They get a value that no option has.
    let (unused, rows) = (marks.len() as u32 - 1, parts[0].len());
    let value = |size: i32| *values.get(size.cast_unsigned() as usize).unwrap_or(&unused);
    let parts = parts.map(|column| &column[..rows]);
    for row in 0..rows {
        let xor = parts.iter().fold(0, |xor, column| xor ^ value(column[row]));
        marks[xor as usize] = values.len() as u32;
    }
}
