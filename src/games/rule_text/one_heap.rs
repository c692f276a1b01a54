//! The game of a rule in which every pattern is one heap, so that the heaps are independent.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::evaluator::in_order;
use super::shapes;
use super::syntax::Rule;
use super::values::{ValueFinder, Window};
use crate::game::{Code, Cut, Cuts, Formula, Game, HeapRule, InputError, NextValue};
use crate::games::{lasker, subtraction};

/// The cuts of this many heaps are kept, where they are no more than `MAX_KEPT_CUTS`. Searches and
/// quotients ask for them again and again.
const KEPT_HEAPS: usize = 512;
const MAX_KEPT_CUTS: usize = 1024;

/// What a built-in game is called, and how it is described, in place of its rule.
#[derive(Clone, Copy)]
pub(in crate::games) struct Naming {
    pub name: &'static str,
    pub title: &'static str,
    pub sentence: &'static str,
}

pub(super) struct OneHeap {
    rule: Arc<Rule>,
    naming: Option<Naming>,
    code: Option<Code>,
    /// A built-in game with the same moves, if it has a formula that the code alone would not give.
    same_game: Option<Game>,
    /// The choices, if all are windows. Those need not be listed, so their heaps may be huge.
    windows: Option<Vec<Window>>,
    kept: Vec<OnceLock<Option<Vec<Cut>>>>,
}

impl OneHeap {
    /// The error is a fault in the empty heap, which nothing else would ask about.
    pub fn new(rule: Rule, naming: Option<Naming>) -> Result<Self, InputError> {
        let code = shapes::code(&rule);
        if code.is_none() {
            let advice = ". An empty heap counts, unless a test such as if n > 0 leaves it out";
            rule.for_each_move(&[0], |_, _| ()).map_err(|fault| InputError(fault.0 + advice))?;
        }
        let same_game = code.as_ref().filter(|code| code.digits().is_none()).and_then(|code| {
            let span = code.spans(u64::MAX).first()?;
            let games = [Game::default(), lasker::game()];
            games
                .into_iter()
                .chain(subtraction::read(&format!("{}-{}", span.first, span.last)))
                .find(|game| game.as_code() == Some(code))
        });
        let windows = rule.choices().map(Window::of).collect();
        let kept = vec![OnceLock::new(); if code.is_some() { 0 } else { KEPT_HEAPS }];
        Ok(Self { rule: rule.into(), naming, code, same_game, windows, kept })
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
        self.naming.map_or_else(|| self.rule.to_string(), |naming| naming.name.to_owned())
    }

    fn rule(&self) -> String {
        let spelt_out = || format!("A move changes one heap by the rule {}.", self.rule);
        self.naming.map_or_else(spelt_out, |naming| naming.sentence.to_owned())
    }

    fn cuts(&self, size: u64) -> Cuts<'_> {
        if let Some(code) = &self.code {
            Box::new(code.cuts(size))
        } else if let Some(runs) = self.runs(size) {
            Box::new(
                runs.into_iter().flat_map(Range::rev).map(move |left| Cut::taking(size - left)),
            )
        } else if let Some(cuts) = self.kept_cuts(size) {
            Box::new(cuts.iter().copied())
        } else {
            Box::new(in_order(move || self.list(size)))
        }
    }

    fn title(&self) -> Option<String> {
        Some(self.naming.map_or_else(|| self.name(), |naming| naming.title.to_owned()))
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
        let has_parts = || self.rule.choices().any(|choice| choice.results.len() > 1);
        self.code.as_ref().map_or_else(has_parts, Code::splits)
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
