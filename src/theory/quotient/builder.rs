//! Extending a quotient heap by heap, in steps so small that the work can stop at any time.

use std::mem;
use std::ops::ControlFlow;
use std::task::Poll;

use super::extension::Extension;
use super::forms::Forms;
use super::guess::Guess;
use super::limits::{Limit, Limits, MAX_HEAP, Shortfall};
use super::sets::Bits;
use super::table::Tabulation;
use super::{Element, Quotient};
use crate::game::{Game, Kind};
use crate::theory::period::PeriodSearch;
use crate::theory::{Step, Watch};

/// The work that a call does before it first consults its watch, and the work between two looks.
const HEAD_START: u64 = 300_000;
const WATCH_INTERVAL: u64 = 100_000;

/// The work from one search for a period to the next, for each heap that it must look through.
const PERIOD_INTERVAL: u64 = 40;

/// Computes the misère quotient of a game, as far as it is asked to.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use bouton::theory::quotient::QuotientBuilder;
///
/// let mut builder = QuotientBuilder::new(&"dawson-kayles".parse()?);
/// builder.reach(24, &mut |_| ControlFlow::Continue(()))?;
/// assert_eq!(builder.quotient().order(), 24);
/// assert_eq!(builder.quotient().element(25), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct QuotientBuilder {
    game: Game,
    limits: Limits,
    quotient: Quotient,
    growth: Vec<Growth>,
    forms: Forms,
    task: Task,
    period_search: Option<PeriodSearch>,
    work: u64,
    /// The work that had been done when each of these last happened.
    grown_at: u64,
    audited_at: u64,
    period_sought_at: u64,
}

/// A heap at which the quotient gained elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// The heap.
    pub heap: u64,
    /// The order of the quotient with that heap.
    pub order: usize,
    /// The size of its P-portion.
    pub p_size: usize,
}

/// How the next heap is being worked on.
#[derive(Debug)]
enum Task {
    /// Raising the tower to it, which always gives its element.
    Raise,
    /// Filling the table of the larger quotient that it has led to.
    Tabulate(Box<Tabulation>),
    /// Testing it against the elements that there are, which is far quicker once set up.
    Extend(Box<Extension>),
    /// Trying a short cut to the larger quotient that it needs.
    Guess(Box<Guess>),
    GivenUp(Limit),
}

impl QuotientBuilder {
    /// Starts with heap 0, under the default limits.
    pub fn new(game: &Game) -> Self {
        Self::with_limits(game, Limits::default())
    }

    /// Starts with heap 0.
    pub fn with_limits(game: &Game, limits: Limits) -> Self {
        Self {
            game: game.clone(),
            limits,
            quotient: Quotient::trivial(),
            growth: Vec::new(),
            forms: Forms::new(limits.largest_order()),
            task: Task::Raise,
            period_search: None,
            work: 0,
            grown_at: 0,
            audited_at: 0,
            period_sought_at: 0,
        }
    }

    /// The last quotient that was finished. Its elements mean nothing in a later, larger one.
    pub fn quotient(&self) -> &Quotient {
        &self.quotient
    }

    /// The heaps at which the quotient has grown so far.
    pub fn growth(&self) -> &[Growth] {
        &self.growth
    }

    /// Extends the quotient until it covers `heap`, directly or by a proved period, and no further.
    ///
    /// # Errors
    ///
    /// If `watch` breaks, after which another call goes on from the same point; or if a limit is
    /// passed, after which every call for a heap beyond the quotient fails at once.
    pub fn reach(&mut self, heap: u64, watch: Watch) -> Result<(), Shortfall> {
        let mut next_look = self.work + HEAD_START;
        while self.quotient.period.is_none() {
            let next = self.quotient.last_heap() + 1;
            if self.period_search.is_some() {
                self.seek_period();
            } else if next > heap {
                break;
            } else if let Err(limit) = self.step() {
                let limit = self.limits.blame(limit);
                self.task = Task::GivenUp(limit);
                self.forms = Forms::new(0);
                return Err(Shortfall::Limit { heap: next, limit });
            } else if self.quotient.last_heap() == next && (next == heap || self.is_period_due()) {
                self.start_period_search();
            }
            if self.work >= next_look {
                next_look = self.work + WATCH_INTERVAL;
                let last = self.quotient.last_heap();
                if watch(Step { heap: last, work: self.work }).is_break() {
                    let covered = self.quotient.element(heap).is_some();
                    return if covered {
                        Ok(())
                    } else {
                        Err(Shortfall::Interrupted { heap: last + 1 })
                    };
                }
            }
        }
        Ok(())
    }

    /// Does a little work on the next heap.
    fn step(&mut self) -> Result<(), Limit> {
        if self.work > self.audited_at + WATCH_INTERVAL + 200 * self.forms.tower.height() as u64 {
            self.audit(0)?;
        }
        if self.quotient.last_heap() >= MAX_HEAP {
            return Err(Limit::Heaps(MAX_HEAP));
        }
        let (heap, work) = (self.quotient.heaps.len(), &mut self.work);
        match &mut self.task {
            Task::Raise => {
                if self.forms.step(&self.game, heap, work)?.is_ready() {
                    self.read_tower()?;
                }
            }
            Task::Tabulate(tabulation) => {
                if let Poll::Ready(quotient) = tabulation.step(work) {
                    self.grow(quotient, Task::Raise);
                }
            }
            Task::Extend(extension) => {
                let Poll::Ready(is_lawful) = extension.verify(&self.quotient, work) else {
                    return Ok(());
                };
                debug_assert!(is_lawful, "the tower and the test of heaps are both exact");
                if !extension.extend(&mut self.quotient, work) {
                    // A guess needs a level for each element, and the tower for each heap it lacks.
                    self.task = if extension.variety() < heap - self.forms.heaps() {
                        Task::Guess(Box::new(Guess::new(&self.quotient, self.limits)))
                    } else {
                        Task::Raise
                    };
                }
            }
            Task::Guess(guess) => {
                let Poll::Ready(is_proved) = guess.step(&self.game, heap, self.limits, work)?
                else {
                    return Ok(());
                };
                if let Task::Guess(guess) = mem::replace(&mut self.task, Task::Raise)
                    && let (true, Guess::Verify(quotient, extension)) = (is_proved, *guess)
                {
                    self.grow(quotient, Task::Extend(extension));
                }
            }
            Task::GivenUp(limit) => return Err(*limit),
        }
        Ok(())
    }

    /// Goes on from a tower that has reached the next heap.
    fn read_tower(&mut self) -> Result<(), Limit> {
        let monoid = &self.forms.tower.top().monoid;
        let order = monoid.order();
        if order > self.quotient.order() {
            self.audit(Tabulation::bytes(order))?;
            self.task = Task::Tabulate(Box::new(Tabulation::new(&self.forms, &mut self.work)));
            return Ok(());
        }
        // The monoid is as it was, and so is the order in which its elements are listed.
        let class = self.forms.classes().next_back();
        let places = (0..).zip(monoid.listing()).filter(|&(_, &listed)| Some(listed) == class);
        self.quotient.heaps.extend(places.map(|(place, _)| Element(place)).take(1));
        // Levels are needed up to the last heap that makes the quotient grow, so the test saves
        // work only if no such heap follows soon. It is set up once levels have cost as much.
        if self.work - self.grown_at > Extension::cost(order) {
            self.audit(Extension::bytes(order))?;
            self.task =
                Task::Extend(Box::new(Extension::new(&self.game, &self.quotient, &mut self.work)));
        }
        Ok(())
    }

    fn grow(&mut self, quotient: Quotient, next: Task) {
        let (heap, order, p_size) = (quotient.last_heap(), quotient.order(), quotient.p.count());
        self.growth.push(Growth { heap, order, p_size });
        (self.quotient, self.task, self.grown_at) = (quotient, next, self.work);
    }

    /// Checks that the memory in use, and `more`, is within the limit.
    fn audit(&mut self, more: usize) -> Result<(), Limit> {
        self.audited_at = self.work;
        let task = match &self.task {
            Task::Raise => 0,
            Task::Tabulate(tabulation) => Tabulation::bytes(tabulation.order()),
            Task::Extend(_) => Extension::bytes(self.quotient.order()),
            Task::Guess(guess) => guess.bytes(),
            Task::GivenUp(limit) => return Err(*limit),
        };
        let bytes = self.forms.bytes() + self.quotient.bytes() + task + more;
        if bytes > self.limits.memory { Err(Limit::Memory(self.limits.memory)) } else { Ok(()) }
    }

    fn is_period_due(&self) -> bool {
        self.work - self.period_sought_at >= PERIOD_INTERVAL * self.quotient.heaps.len() as u64
    }

    /// No theorem proves a period of Nim, which has none, or of Grundy's game.
    fn start_period_search(&mut self) {
        let Kind::Octal(digits) = self.game.kind() else { return };
        let largest_take = digits.last().map_or(0, |digit| digit.take as usize);
        let heaps = self.quotient.heaps.len();
        // The theorem for quotients is stated with one heap more than that for nim-values.
        self.period_search = Some(PeriodSearch::new(heaps, largest_take + 1, true));
    }

    fn seek_period(&mut self) {
        let Some(search) = &mut self.period_search else { return };
        let heaps = &self.quotient.heaps;
        self.work += heaps.len().min(WATCH_INTERVAL as usize) as u64;
        if let ControlFlow::Break(period) = search.resume(heaps, WATCH_INTERVAL as usize) {
            self.quotient.period = period;
            self.period_search = None;
            self.period_sought_at = self.work;
        }
    }
}
