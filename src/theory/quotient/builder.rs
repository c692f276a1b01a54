//! Extending a quotient heap by heap, in steps so small that the work can stop at any time.

use std::mem;
use std::ops::ControlFlow;
use std::task::Poll;

use super::kernel::Kernel;
use super::laws::LawChecker;
use super::monoid::{Bits, Class};
use super::tower::Tower;
use super::{Element, Quotient};
use crate::game::Game;
use crate::search::{Budget, Halt, Progress};
use crate::theory::memory::check_room;
use crate::theory::period::PeriodSearch;

/// The last heap that is computed, so that a heap's number fits in 32 bits.
pub(crate) const MAX_HEAP: u64 = 1_000_000_000;

/// The work that a call does before it first pays from its budget, and the work between two payments.
const FIRST_SLICE: u64 = 300_000;
const SLICE: u64 = 100_000;
/// The work from one search for a period to the next, for each heap that it must look through.
const PERIOD_INTERVAL: u64 = 40;
/// A trial that multiplies the order by more than this is almost surely wrong, and is dropped.
const MAX_TRIAL_GROWTH: usize = 3;

/// Computes the misère quotient of a game, as far as it is asked to.
/// The [module](super) has an example.
#[derive(Debug)]
pub struct QuotientBuilder {
    game: Game,
    max_order: usize,
    max_memory: usize,
    /// The largest order within both limits. Each level of the tower is a submonoid of the quotient
    /// in the making, so the first level to outgrow it ends the work.
    largest_order: usize,
    quotient: Quotient,
    growth: Vec<Growth>,
    tower: Tower,
    stage: Stage,
    /// The limit that ended the work for good.
    given_up: Option<Halt>,
    /// The search for a period in the heaps' elements, while one is under way.
    period_search: Option<PeriodSearch>,
    /// The number of heaps at which the kernel is next looked at.
    kernel_due: usize,
    threads: usize,
    work: u64,
    /// The memory that may be used before the system is asked again whether it has more.
    granted_bytes: usize,
    /// The work that had been done when each of these last happened.
    grown_at: u64,
    memory_checked_at: u64,
    period_searched_at: u64,
}

/// A heap at which the quotient gained elements.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// The heap.
    pub heap: u64,
    /// The order of the quotient with that heap.
    pub order: usize,
    /// The size of its P-portion.
    pub p_size: usize,
    /// Its [`Quotient::element_periods`].
    pub element_periods: Vec<u64>,
}

/// How the next heap is being worked on.
///
/// A *trial* is a short cut to a larger quotient, after a long run of heaps that needed no new element.
/// The tower would need a level for each heap of that run. But heaps that have had the same element
/// for so long nearly always keep it. So a second tower assumes that they are the same game, and the
/// quotient that it gives is verified against the true options of every heap. A trial that fails is
/// dropped.
#[derive(Debug, Default)]
enum Stage {
    /// Adding levels to the tower as far as that heap, which always gives its element.
    #[default]
    AddLevels,
    /// Filling the table of a larger quotient. The kernel is given if the nim-values are in use.
    Tabulate(Box<Quotient>, Option<Box<Kernel>>),
    /// Testing the heap against the existing elements, which is far quicker than a level.
    Extend(Box<LawChecker>),
    AddTrialLevels(Box<Tower>),
    TabulateTrial(Box<Quotient>),
    VerifyTrial(Box<Quotient>, Box<LawChecker>),
    /// Checking whether the nim-values can take over. If not, the stage that is kept here goes on.
    CheckKernel(Box<Kernel>, Box<Stage>),
    /// Taking the heap's element from its nim-value, as for every later heap.
    FollowValues(Box<Kernel>),
}

impl Stage {
    /// The memory that it takes beside `quotient`, or soon will.
    fn bytes(&self, quotient: &Quotient) -> usize {
        match self {
            Self::AddLevels => 0,
            Self::Tabulate(larger, _) | Self::TabulateTrial(larger) => table_bytes(larger.order()),
            Self::Extend(_) => LawChecker::bytes(quotient.order()),
            Self::AddTrialLevels(tower) => tower.bytes() + table_bytes(tower.monoid().order()),
            Self::VerifyTrial(trial, _) => trial.bytes() + LawChecker::bytes(trial.order()),
            Self::CheckKernel(_, kept) => kept.bytes(quotient),
            Self::FollowValues(_) => 2 * quotient.heaps.len(),
        }
    }
}

/// The size of the multiplication table of a monoid of this order.
fn table_bytes(order: usize) -> usize {
    size_of::<Class>() * order * order
}

impl QuotientBuilder {
    /// The order at which the work is given up, unless [`Self::with_max_order`] sets another. Many
    /// quotients are infinite, but reaching a limit proves nothing.
    pub const DEFAULT_MAX_ORDER: usize = 10_000;
    /// The same for memory, in bytes. A quotient's multiplication table takes `2·order²`.
    pub const DEFAULT_MAX_MEMORY: usize = 1 << 30;

    /// Starts with heap 0.
    pub fn new(game: &Game) -> Self {
        Self::within(game, Self::DEFAULT_MAX_ORDER, Self::DEFAULT_MAX_MEMORY)
    }

    /// A new builder that gives up past this many elements. More than 65,535 counts as that.
    #[must_use]
    pub fn with_max_order(self, order: usize) -> Self {
        Self::within(&self.game, order.min(Class::MAX.into()), self.max_memory)
    }

    /// A new builder that gives up past this many bytes.
    #[must_use]
    pub fn with_max_memory(self, bytes: usize) -> Self {
        Self::within(&self.game, self.max_order, bytes)
    }

    fn within(game: &Game, max_order: usize, max_memory: usize) -> Self {
        let largest_order = max_order.min((max_memory / size_of::<Class>()).isqrt());
        Self {
            game: game.clone(),
            max_order,
            max_memory,
            largest_order,
            quotient: Quotient::trivial(),
            growth: Vec::new(),
            tower: Tower::new(largest_order),
            stage: Stage::AddLevels,
            given_up: None,
            period_search: None,
            kernel_due: 0,
            threads: 1,
            work: 0,
            granted_bytes: 1 << 20,
            grown_at: 0,
            memory_checked_at: 0,
            period_searched_at: 0,
        }
    }

    /// Allows this many threads for the nim-values, from which the large heaps of most games take
    /// their elements. Call it before the work starts. The quotient does not depend on it.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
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
    /// If the budget ends the work, after which another call goes on from the same point; or if a
    /// limit is passed, after which every call for a heap beyond the quotient fails at once. Also
    /// if the game's rule is faulty, or its heaps are not independent.
    pub fn reach<'a>(&mut self, heap: u64, budget: impl Into<Budget<'a>>) -> Result<(), Halt> {
        let game = self.game.clone();
        game.check_single_heaps()?;
        let extended = self.extend(heap, &mut budget.into());
        // A faulty rule may have left out moves, so nothing that was built from it is kept.
        let forget = |_: &Halt| *self = Self::within(&game, self.max_order, self.max_memory);
        game.check_rule().inspect_err(forget).and(extended)
    }

    /// The work so far, in the units of [`Budget::with_work`].
    pub fn work(&self) -> u64 {
        self.work
    }

    fn extend(&mut self, heap: u64, budget: &mut Budget) -> Result<(), Halt> {
        let (mut paid, mut due) = (self.work, FIRST_SLICE);
        while self.quotient.period.is_none() {
            let next = self.quotient.last_heap() + 1;
            if self.period_search.is_some() {
                self.search_for_period();
            } else if next > heap {
                break;
            } else if let Err(limit) = self.step(heap.min(MAX_HEAP)) {
                // The tower knows only a largest order, which may come from the limit on memory.
                let limit = match limit {
                    Halt::Order(order) if order < self.max_order => Halt::Memory(self.max_memory),
                    other => other,
                };
                (self.tower, self.stage) = (Tower::new(0), Stage::AddLevels);
                self.given_up = Some(limit.clone());
                return Err(limit);
            } else if self.quotient.last_heap() >= next {
                let heaps = self.quotient.heaps.len();
                let is_due = self.work - self.period_searched_at >= PERIOD_INTERVAL * heaps as u64;
                if is_due || self.quotient.last_heap() == heap.min(MAX_HEAP) {
                    // Plambeck and Siegel state the theorem with one heap more than Guy and Smith do.
                    let start = |take| PeriodSearch::new(heaps, take + 1, true);
                    self.period_search = self.largest_take().map(start);
                }
            }
            if self.work - paid >= due {
                self.game.check_rule()?;
                let progress = Progress::Quotient(self.quotient.last_heap());
                if let Err(halt) = budget.spend_work(self.work - paid, progress) {
                    // Only the search for a period may be left to do.
                    return self.quotient.element(heap).map(drop).ok_or(halt);
                }
                (paid, due) = (self.work, SLICE);
            }
        }
        Ok(())
    }

    /// Does a little work on the next heap, and perhaps on more heaps up to `goal`.
    fn step(&mut self, goal: u64) -> Result<(), Halt> {
        self.given_up.clone().map_or(Ok(()), Err)?;
        if self.work > self.memory_checked_at + SLICE + 200 * self.tower.height() as u64 {
            self.check_memory(0)?;
        }
        if self.quotient.last_heap() >= MAX_HEAP {
            return Err(Halt::Heaps(MAX_HEAP));
        }
        if self.quotient.heaps.len() >= self.kernel_due {
            self.look_at_kernel();
        }
        let stage = mem::take(&mut self.stage);
        self.stage = self.advance(stage, goal)?;
        Ok(())
    }

    /// Does a step of `stage`, and gives the stage of the next step.
    fn advance(&mut self, stage: Stage, goal: u64) -> Result<Stage, Halt> {
        let (game, heap, work) = (&self.game, self.quotient.heaps.len(), &mut self.work);
        Ok(match stage {
            Stage::AddLevels => match self.tower.step(game, heap, work)? {
                Poll::Pending => Stage::AddLevels,
                Poll::Ready(()) => self.read_tower()?,
            },
            Stage::Tabulate(mut larger, kernel) => {
                if larger.fill_row(work).is_pending() {
                    return Ok(Stage::Tabulate(larger, kernel));
                }
                self.grow(*larger);
                kernel.map_or(Stage::AddLevels, |mut kernel| {
                    kernel.double(self.quotient.heaps[heap], &self.quotient);
                    Stage::FollowValues(kernel)
                })
            }
            Stage::Extend(mut checker) => {
                let verdict = checker.verify(&self.quotient, work);
                debug_assert!(
                    verdict != Poll::Ready(false),
                    "the tower and the laws are both exact"
                );
                if verdict.is_pending() || checker.extend(&mut self.quotient, work) {
                    Stage::Extend(checker)
                } else if checker.group_count() < heap - self.tower.heaps() {
                    // A trial needs a level for each element, and the tower for each heap it lacks.
                    self.trial()
                } else {
                    Stage::AddLevels
                }
            }
            Stage::AddTrialLevels(mut tower) => match tower.step(game, heap, work) {
                Ok(Poll::Pending) => Stage::AddTrialLevels(tower),
                Ok(Poll::Ready(())) => Stage::TabulateTrial(tower.quotient(work)?),
                // The full tower would only take far longer to pass this limit too.
                Err(limit) if limit == Halt::Order(self.largest_order) => return Err(limit),
                Err(_) => Stage::AddLevels,
            },
            Stage::TabulateTrial(mut trial) => {
                if trial.fill_row(work).is_pending() {
                    return Ok(Stage::TabulateTrial(trial));
                }
                let checker = LawChecker::new(game, &trial, work);
                Stage::VerifyTrial(trial, checker.into())
            }
            Stage::VerifyTrial(trial, mut checker) => match checker.verify(&trial, work) {
                Poll::Pending => Stage::VerifyTrial(trial, checker),
                Poll::Ready(false) => Stage::AddLevels,
                Poll::Ready(true) => {
                    self.grow(*trial);
                    Stage::Extend(checker)
                }
            },
            Stage::CheckKernel(mut kernel, kept) => match kernel.check(&self.quotient, work)? {
                Poll::Pending => Stage::CheckKernel(kernel, kept),
                Poll::Ready(false) => *kept,
                Poll::Ready(true) => {
                    (self.tower, self.kernel_due) = (Tower::new(0), usize::MAX);
                    Stage::FollowValues(kernel)
                }
            },
            Stage::FollowValues(mut kernel) => {
                if kernel.extend(&mut self.quotient, goal, work)? {
                    Stage::FollowValues(kernel)
                } else {
                    Stage::Tabulate(self.double_kernel(&kernel)?, Some(kernel))
                }
            }
        })
    }

    /// Goes on from a tower that has reached the next heap.
    fn read_tower(&mut self) -> Result<Stage, Halt> {
        let order = self.tower.monoid().order();
        if order > self.quotient.order() {
            self.check_memory(table_bytes(order))?;
            return Ok(Stage::Tabulate(self.tower.quotient(&mut self.work)?, None));
        }
        // The monoid is as it was, and so is the order in which its elements are listed.
        let class = self.tower.classes().next_back();
        let place = self.tower.monoid().listing.iter().position(|&listed| Some(listed) == class);
        self.quotient.heaps.extend(place.map(|place| Element(place as Class)));
        // If the quotient grows again, the tower will need levels for all these heaps anyway. So
        // the checker is set up only once the levels since the last growth have cost as much.
        if self.work - self.grown_at <= LawChecker::cost(order) {
            return Ok(Stage::AddLevels);
        }
        self.check_memory(LawChecker::bytes(order))?;
        Ok(Stage::Extend(LawChecker::new(&self.game, &self.quotient, &mut self.work).into()))
    }

    fn trial(&self) -> Stage {
        let max_order = self.largest_order.min(MAX_TRIAL_GROWTH * self.quotient.order());
        Stage::AddTrialLevels(Tower::assuming(&self.quotient, max_order).into())
    }

    /// Starts to check the kernel, if the large heaps are in it.
    fn look_at_kernel(&mut self) {
        let heaps = self.quotient.heaps.len();
        self.kernel_due = heaps + heaps / 8 + 1;
        if matches!(self.stage, Stage::AddLevels | Stage::Extend(_))
            && let Some(kernel) =
                Kernel::find(&self.game, &self.quotient, self.threads, &mut self.work)
        {
            self.stage = Stage::CheckKernel(kernel.into(), mem::take(&mut self.stage).into());
        }
    }

    /// The larger quotient, without its table, for a heap whose nim-value the kernel lacks.
    fn double_kernel(&mut self, kernel: &Kernel) -> Result<Box<Quotient>, Halt> {
        let order = kernel.next_order(&self.quotient);
        if order > self.largest_order {
            return Err(Halt::Order(self.largest_order));
        }
        self.check_memory(table_bytes(order) + 2 * self.quotient.heaps.len())?;
        let old = &self.quotient;
        let heaps = old.heaps.iter().map(|element| element.0).chain([old.order() as Class]);
        Quotient::without_table(&kernel.next_monoid(old), &old.p, heaps, &mut self.work)
    }

    fn grow(&mut self, larger: Quotient) {
        let (heap, order, p_size) = (larger.last_heap(), larger.order(), larger.p.count());
        self.growth.push(Growth { heap, order, p_size, element_periods: larger.element_periods() });
        (self.quotient, self.grown_at) = (larger, self.work);
    }

    /// The most sticks that a move takes, if the game has a finite octal code, as a proof of a period
    /// needs.
    fn largest_take(&self) -> Option<usize> {
        let code = self.game.as_code()?;
        (code.digits().is_some() && !code.has_unequal_parts()).then(|| code.largest_take() as usize)
    }

    /// Goes on with that search, and gives the quotient its period if that is proved.
    fn search_for_period(&mut self) {
        let (Some(search), heaps) = (&mut self.period_search, &self.quotient.heaps) else { return };
        self.work += heaps.len().min(SLICE as usize) as u64;
        let ControlFlow::Break(period) = search.resume(heaps, SLICE as usize) else { return };
        (self.quotient.period, self.period_search) = (period, None);
        self.period_searched_at = self.work;
        // Only the heaps of the proof are kept, so the result is the same whenever it is found.
        if let Some((found, take)) = period.zip(self.largest_take()) {
            let proof = 2 * (found.preperiod.max(1) + found.period) as usize + take;
            self.quotient.heaps.truncate(proof + 1);
        }
    }

    /// Checks that the memory in use, and `more`, is within the limit and what the system has.
    fn check_memory(&mut self, more: usize) -> Result<(), Halt> {
        self.memory_checked_at = self.work;
        let stage = self.stage.bytes(&self.quotient);
        let bytes = self.tower.bytes() + self.quotient.bytes() + stage + more;
        if bytes > self.max_memory {
            return Err(Halt::Memory(self.max_memory));
        }
        if bytes > self.granted_bytes {
            // The arrays with an item for each heap may double before the next check.
            let room = more + bytes / 4 + 4 * self.quotient.heaps.capacity();
            check_room(room)?;
            self.granted_bytes = bytes + bytes / 16;
        }
        Ok(())
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn quotient_to(game: &Game, heap: u64) -> Quotient {
        let mut builder = QuotientBuilder::new(game);
        builder.reach(heap, Budget::default()).unwrap();
        builder.quotient
    }

    /// The builder makes a trial only where it is all but sure to work. Here one is made at every
    /// heap.
    #[test]
    fn a_trial_is_proved_only_if_it_is_the_quotient() {
        let mut verdicts = [0, 0];
        for (code, last) in [("0.77", 27), ("0.07", 30), ("0.4107", 35), ("0.15", 30), ("0.6", 16)]
        {
            let game: Game = code.parse().unwrap();
            for heap in 1..=last {
                let mut builder = QuotientBuilder::new(&game);
                (builder.quotient, builder.kernel_due) = (quotient_to(&game, heap - 1), usize::MAX);
                builder.stage = builder.trial();
                let mut found = None;
                while !matches!(builder.stage, Stage::AddLevels | Stage::Extend(_)) {
                    if let Stage::VerifyTrial(trial, _) = &builder.stage {
                        found.get_or_insert_with(|| trial.clone());
                    }
                    builder.step(heap).unwrap();
                }
                let (is_proved, right) =
                    (builder.quotient.last_heap() == heap, quotient_to(&game, heap));
                verdicts[usize::from(is_proved)] += usize::from(found.is_some());
                let is_right = found.is_some_and(|found| {
                    (found.table, found.p, found.heaps) == (right.table, right.p, right.heaps)
                });
                assert_eq!(is_proved, is_right, "{code} at heap {heap}");
            }
        }
        assert!(verdicts.iter().all(|&count| count > 0), "wrong and right trials: {verdicts:?}");
    }

    /// Each generator recurs among the heaps, so that no change is a mere renaming.
    #[test]
    fn any_wrong_element_of_a_heap_breaks_a_law() {
        for (code, last, heaps) in
            [("0.77", 50, 0..=30), ("0.123", 20, 0..=12), ("0.156", 600, 590..=592)]
        {
            let game: Game = code.parse().unwrap();
            let right = quotient_to(&game, last);
            for (heap, element) in heaps.flat_map(|heap| right.elements().map(move |x| (heap, x))) {
                let mut quotient = right.clone();
                let was = mem::replace(&mut quotient.heaps[heap], element);
                let mut checker = LawChecker::new(&game, &quotient, &mut 0);
                while checker.verify(&quotient, &mut 0).is_pending() {}
                let is_lawful = checker.verify(&quotient, &mut 0);
                assert_eq!(
                    is_lawful,
                    Poll::Ready(element == was),
                    "{code}, heap {heap} as {element:?}"
                );
            }
        }
    }
}
