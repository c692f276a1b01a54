//! How much work theory is given before a position is judged.
//!
//! Work is counted in the units of [`Step::work`], over the life of the theory, so an attempt
//! that has failed is not made again.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use super::sifted::SiftedSearch;
use super::{Progress, Solver};
use crate::search::{Halt, Limits};
use crate::theory::values::NimValues;
use crate::theory::{Step, Theory};

/// The search for a period, for a heap too large to reach by computing values.
const PERIOD_HUNT: u64 = 6_000_000_000;
/// A quotient, when the position is small enough to be searched without it.
const QUOTIENT_BESIDE_SEARCH: u64 = 100_000_000;
/// A quotient, when there is no other hope.
const QUOTIENT_ALONE: u64 = 2_000_000_000;
const LARGEST_SEARCHABLE_HEAP: u64 = 200;
/// Nim-values that serve only for a guess.
const GUESSING: u64 = 5_000_000;
/// What a limit on positions allows for each.
const WORK_A_NODE: u64 = 200;

/// The work that the theory has had so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    deciding: u64,
    guessing: u64,
}

impl Effort {
    /// No more work will be given.
    #[cfg(test)]
    pub const SPENT: Self = Self { deciding: u64::MAX, guessing: 0 };
}

impl Solver {
    /// Computes the theory as far as the heap `largest`. If it falls short, gives the reason.
    pub(super) fn prepare(
        &mut self,
        largest: u64,
        limits: &Limits,
        report: &dyn Fn(Progress),
    ) -> Result<Option<String>, Halt> {
        let effort = &mut self.effort;
        match &mut self.theory {
            Theory::Bouton(_) => Ok(None),
            Theory::Values(_, values)
                if largest > NimValues::MAX_HEAP && !values.may_prove_period() =>
            {
                Ok(Some(format!(
                    "heap {largest} is beyond reach, and no theorem can prove a period of this game"
                )))
            }
            Theory::Values(_, values) => {
                let cap = if largest <= NimValues::MAX_HEAP { u64::MAX } else { PERIOD_HUNT };
                values.set_threads(self.threads);
                let mut allowance = Allowance::new(&mut effort.deciding, cap, limits);
                if allowance.is_left() {
                    let _ = values.reach(largest, &mut |step| {
                        allowance.watch(step, || report(Progress::Values(step.heap)))
                    });
                }
                if values.get(largest).is_some() {
                    return Ok(None);
                }
                allowance.halt.map_or(Ok(()), Err)?;
                let last = values.last_heap();
                Ok(Some(format!(
                    "heap {largest} is beyond reach, as the nim-values to heap {last} show no proved period"
                )))
            }
            Theory::Quotient(builder, values) => {
                let cap = if largest <= LARGEST_SEARCHABLE_HEAP {
                    QUOTIENT_BESIDE_SEARCH
                } else {
                    QUOTIENT_ALONE
                };
                let mut allowance =
                    Allowance::new(&mut effort.deciding, cap, limits).in_half_the_time();
                if allowance.is_left() {
                    let _ = builder.reach(largest, &mut |step| {
                        allowance.watch(step, || report(Progress::Quotient(step.heap)))
                    });
                }
                if builder.quotient().element(largest).is_some() {
                    return Ok(None);
                }
                let mut allowance = Allowance::new(&mut effort.guessing, GUESSING, limits);
                if allowance.is_left() {
                    let _ = values.reach(largest, &mut |step| allowance.watch(step, || ()));
                }
                let reached = builder.quotient().last_heap();
                self.prepare_search(largest, limits)?;
                let mut why = format!("the misère quotient was reached only to heap {reached}");
                if !self.can_search(largest) {
                    let _ = write!(
                        why,
                        ", and search is hopeless past heap {}",
                        SiftedSearch::LARGEST_HEAP
                    );
                }
                Ok(Some(why))
            }
        }
    }
}

/// Watches one piece of theory's work for its cap and for the caller's limits.
struct Allowance<'s> {
    done: &'s mut u64,
    cap: u64,
    node_cap: u64,
    until: Option<Instant>,
    limits: &'s Limits,
    halt: Option<Halt>,
}

impl<'s> Allowance<'s> {
    fn new(done: &'s mut u64, cap: u64, limits: &'s Limits) -> Self {
        let node_cap = limits
            .nodes
            .map_or(u64::MAX, |nodes| done.saturating_add(nodes.saturating_mul(WORK_A_NODE)));
        Self { done, cap, node_cap, until: None, limits, halt: None }
    }

    /// Leaves the other half for the search.
    fn in_half_the_time(self) -> Self {
        let halfway = |deadline: Instant| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now) / 2
        };
        Self { until: self.limits.deadline.map(halfway), ..self }
    }

    fn is_left(&self) -> bool {
        *self.done < self.cap
    }

    fn watch(&mut self, step: Step, report: impl FnOnce()) -> ControlFlow<()> {
        *self.done = step.work;
        report();
        let now = self.limits.check();
        self.halt = now.err().or((step.work >= self.node_cap).then_some(Halt::Nodes));
        let overdue = now.is_ok_and(|now| self.until.is_some_and(|until| now >= until));
        if self.halt.is_none() && !overdue && self.is_left() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}
