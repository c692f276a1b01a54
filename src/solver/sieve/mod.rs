//! The quickest way to a proof, for independent heaps of moderate size. `docs/search.md` explains
//! the method.
//!
//! To prove 7 5 lost, the search must show that each option, such as 7 4, has a move to a lost
//! position. Nearly always that loss is known already, and the work lies in finding it. So the
//! [refutations] index the known losses by what leads to them, and the *sieve* strikes out the
//! options that they refute, many at a time. Minimax sees only the few that are left.
//!
//! That needs no theory. With `Eval::Exact`, which comes here only for a misère game that no
//! quotient covers, heaps are also reduced, the partial quotient ends lines, and a long search
//! builds a [tablebase] of the lighter positions.

mod board;
mod options;
mod quotient_outcomes;
mod reduction;
mod refutations;
mod tablebase;

use std::io::{self, Read, Write};

use board::{SieveBoard, SieveTables};
use options::{OptionLists, ReducedPosition};
use parking_lot::RwLock;
use quotient_outcomes::QuotientOutcomes;
use refutations::Refutations;
use tablebase::{Plan, Tablebase};

use super::Eval;
use super::sorted_board::MoveBySize;
use crate::game::{Game, Position, Rules, Turn};
use crate::search::word_io::{self, damaged};
use crate::search::{
    Budget, Goal, Halt, Limits, Outcome, Search, SearchResult, Threads, TranspositionTable,
};
use crate::theory::quotient::Quotient;

/// What is kept for this search from one position to the next.
pub(super) struct SieveSearch {
    options: OptionLists,
    outcomes: QuotientOutcomes,
    /// It is locked for writing only between two searches, to work on a tablebase.
    store: RwLock<Store>,
}

impl SieveSearch {
    /// The largest heap that it takes.
    pub const LARGEST_HEAP: u64 = options::MAX_HEAP;
    /// The most sticks, after reduction. Each position on the line keeps a list of moves, so memory
    /// may grow with their square.
    const MAX_STICKS: u64 = 2048;

    /// Whether it is for this kind of position.
    pub fn suits(game: &Game, position: &Position) -> bool {
        game.has_independent_heaps() && position.largest_heap() <= Self::LARGEST_HEAP
    }

    /// It keeps at most `mib` mebibytes of refutations and tablebase, unless the system refuses them.
    pub fn new(rules: &Rules, eval: Eval, mib: usize) -> Option<Self> {
        let (options, store) = (OptionLists::new(rules, eval), Store::new(mib)?.into());
        Some(Self { options, outcomes: QuotientOutcomes::default(), store })
    }

    #[cfg(test)]
    pub fn tiny(rules: &Rules, eval: Eval) -> Self {
        let mut search = Self::new(rules, eval, 1).unwrap();
        search.store.get_mut().refutations.buckets.make_tiny();
        search
    }

    /// Forgets the positions, and gives all the memory back to the refutations.
    pub fn clear(&mut self) {
        let store = self.store.get_mut();
        if store.tablebase.take().is_some()
            && let Some(whole) = Store::new(store.mib)
        {
            *store = whole;
        }
        store.refutations.buckets.clear();
        store.searched = 0;
    }

    /// Lists the options of heaps up to `largest`, and what `quotient` says of them.
    pub fn prepare(
        &mut self,
        largest: u64,
        quotient: Option<&Quotient>,
        limits: &Limits,
    ) -> Result<(), Halt> {
        self.options.extend(largest, limits)?;
        quotient.map_or(Ok(()), |quotient| self.outcomes.update(&self.options, quotient, limits))
    }

    /// Whether it takes `position`, and is prepared for it.
    pub fn covers(&self, position: &Position, quotient: Option<&Quotient>) -> bool {
        let (largest, heaps) = (position.largest_heap(), self.options.heaps());
        let sticks = position.heaps().iter().map(|&size| heaps[size as usize].reduced.heap);
        largest < heaps.len() as u64
            && sticks.sum::<u64>() <= Self::MAX_STICKS
            && quotient.is_none_or(|quotient| self.outcomes.cover(largest, quotient))
    }

    /// Searches to a proof, and builds a larger tablebase whenever the search has paid for one.
    pub fn prove(
        &self,
        position: &Position,
        quotient: Option<&Quotient>,
        table: &TranspositionTable,
        threads: Threads,
        budget: &mut Budget,
    ) -> Result<SearchResult<Turn>, Halt> {
        let search = |budget: &mut Budget| {
            let before = budget.nodes();
            let answer = self.with_tables(quotient, table, |mut tables| {
                let board = &mut SieveBoard::new(tables, position);
                Search { board, cache: &mut tables, budget }.minimax_on(threads, Goal::PROOF)
            });
            let mut store = self.store.write();
            store.searched = store.searched.saturating_add(budget.nodes() - before);
            let SearchResult { outcome, best } = answer?;
            Ok(SearchResult { outcome, best: best.and_then(|best| best.in_position(position)) })
        };
        while self.options.reduces() {
            let short = self.store.read().short_search();
            if let Some(answer) = budget.allowing(short, search)? {
                return Ok(answer);
            }
            let reduced = ReducedPosition::new(position, &self.options);
            let next = self.store.read().next(&reduced, &self.options);
            let Some((nodes, plan)) = next else { break };
            if let Some(answer) = budget.allowing(nodes, search)? {
                return Ok(answer);
            }
            let threads = threads.count_within(budget.limits());
            let begin = |plan| self.store.write().begin(plan, &self.options, threads);
            if plan.is_some_and(|plan| begin(plan).is_none()) {
                break;
            }
            self.build_tablebase(threads, budget)?;
        }
        search(budget)
    }

    /// No write lock is held while the budget is polled, since a checkpoint may be saved then.
    fn build_tablebase(&self, threads: usize, budget: &mut Budget) -> Result<(), Halt> {
        let prepare = || self.store.write().tablebase.as_mut().map_or(0, Tablebase::prepare);
        while let nodes @ 1.. = prepare() {
            (0..nodes).try_for_each(|_| budget.spend(0))?;
        }
        let built = self.store.read().tablebase.iter().try_for_each(|it| it.build(threads, budget));
        self.store.write().tablebase.iter_mut().for_each(Tablebase::end_build);
        built
    }

    /// Tells of any legal move in a position that it covers whether it is known to lose.
    pub fn refuter(
        &self,
        position: &Position,
        quotient: Option<&Quotient>,
        table: &TranspositionTable,
    ) -> impl Fn(MoveBySize) -> bool {
        let reduced = ReducedPosition::new(position, &self.options);
        move |played| {
            let (change, mut after) = (self.options.change(played), reduced.clone());
            after.exchange(&change, &[change.gone], &change.parts);
            if after.is_empty() {
                return self.options.play().outcome_with_no_move() == Outcome::Win;
            }
            self.with_tables(quotient, table, |tables| tables.known(&after)) == Some(Outcome::Win)
        }
    }

    /// Does `work` while the store is locked for reading.
    fn with_tables<T>(
        &self,
        quotient: Option<&Quotient>,
        table: &TranspositionTable,
        work: impl FnOnce(SieveTables) -> T,
    ) -> T {
        let (options, store) = (&self.options, self.store.read());
        let (refutations, tablebase) = (&store.refutations, store.tablebase.as_ref());
        let outcomes = quotient.map(|quotient| (&self.outcomes, quotient));
        work(SieveTables { options, outcomes, refutations, tablebase, table })
    }

    /// Writes its tables, after the reductions that give their keys a meaning.
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        let reductions = self.reductions();
        word_io::write(out, &[reductions.len() as u64])?;
        word_io::write(out, &reductions)?;
        self.store.read().save(out)
    }

    /// Reads what [`Self::save`] wrote into a search that is new.
    pub fn load(&mut self, input: &mut dyn Read) -> io::Result<()> {
        let [listed] = word_io::read(input)?;
        if let Some(last) = listed.checked_sub(1) {
            self.options.extend_to(last, &Limits::default()).map_err(io::Error::other)?;
        }
        let mut reductions = self.reductions();
        if reductions.len() as u64 != listed {
            return Err(damaged("it lists too many heaps"));
        }
        word_io::read_into(input, &mut reductions)?;
        if reductions != self.reductions() {
            return Err(io::Error::other("it is from a version that reduces heaps in another way"));
        }
        self.store.write().load(input, &self.options)
    }

    /// What each listed heap is reduced to, as a number.
    fn reductions(&self) -> Vec<u64> {
        let reduced = self.options.heaps().iter().map(|heap| heap.reduced);
        reduced.map(|reduced| 2 * reduced.heap + u64::from(reduced.star)).collect()
    }
}

const WORDS_IN_A_MIB: u64 = 1 << 17;
/// The words of a tablebase that are built in about the time that a search visits one position.
const WORDS_FOR_A_NODE: u64 = 2;

/// The refutations and the tablebase, which share their memory, and when a tablebase is built.
///
/// Nobody knows how long a search will take, while the time to build a tablebase is known. So the
/// search goes first, and a tablebase is built only when about as much time has been spent without
/// it. A short search never pays for one, and a long one loses at most a constant factor.
struct Store {
    mib: usize,
    refutations: Refutations,
    tablebase: Option<Tablebase>,
    /// The positions searched since the last tablebase was begun.
    searched: u64,
    /// Whether the tablebase was read unfinished from a checkpoint, whose work is to go on.
    is_resumed: bool,
}

impl Store {
    /// It takes at most `mib` mebibytes, unless the system refuses them.
    fn new(mib: usize) -> Option<Self> {
        let refutations = Refutations::new(mib)?;
        Some(Self { mib, refutations, tablebase: None, searched: 0, is_resumed: false })
    }

    /// The words that a tablebase may take.
    fn room(&self) -> u64 {
        (self.mib * 3 / 4) as u64 * WORDS_IN_A_MIB
    }

    /// The positions that are searched before a tablebase is even planned.
    fn short_search(&self) -> u64 {
        let before_the_first = if self.tablebase.is_none() { 16_384_u64 } else { 0 };
        before_the_first.saturating_sub(self.searched).max(4096)
    }

    /// What to do next about `position`, unless no tablebase would help: how many positions to search
    /// first, and then which tablebase to begin, unless the present one is to be finished.
    fn next(
        &self,
        position: &ReducedPosition,
        options: &OptionLists,
    ) -> Option<(u64, Option<Plan>)> {
        let tablebase = self.tablebase.as_ref();
        let [present, unfinished] =
            [Tablebase::words, Tablebase::unfinished_words].map(|words| tablebase.map_or(0, words));
        // Whatever was spent on earlier positions, an easy one must not wait for a long build.
        let fewest = |words: u64| words / WORDS_FOR_A_NODE / 16;
        if unfinished > 0 {
            let nodes = if self.is_resumed { 0 } else { fewest(unfinished) };
            return Some((nodes, None));
        }
        let plan = Plan::next(position, options, present, self.room())?;
        // The time that the present one has saved counts too, or searches would lag far behind it.
        let unpaid = plan.words.saturating_sub(5 * present / 2) / WORDS_FOR_A_NODE;
        let nodes = unpaid.saturating_sub(self.searched).max(fewest(plan.words));
        Some((nodes, Some(plan)))
    }

    /// Replaces the tablebase with an unfinished one, unless the system refuses its memory. As many of
    /// the `threads` will build it as there is room for.
    fn begin(&mut self, plan: Plan, options: &OptionLists, threads: usize) -> Option<()> {
        let helpers = ((self.room() - plan.all_words) / plan.words).min(threads as u64 - 1);
        let tablebase = Tablebase::new(plan, options, 1 + helpers as usize)?;
        self.install(tablebase, plan.all_words + helpers * plan.words)
    }

    /// The refutations start afresh in the memory that is left. Most are of positions that the
    /// tablebase has.
    fn install(&mut self, tablebase: Tablebase, words: u64) -> Option<()> {
        let taken = words.div_ceil(WORDS_IN_A_MIB) as usize;
        self.refutations = Refutations::new(self.mib - taken)?;
        (self.tablebase, self.searched, self.is_resumed) = (Some(tablebase), 0, false);
        Some(())
    }

    fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        word_io::write(out, &[self.searched, self.tablebase.is_some().into()])?;
        self.tablebase.iter().try_for_each(|tablebase| tablebase.save(out))?;
        self.refutations.save(out)
    }

    /// Reads what [`Self::save`] wrote into a store that is new.
    fn load(&mut self, input: &mut dyn Read, options: &OptionLists) -> io::Result<()> {
        let [searched, has_tablebase] = word_io::read(input)?;
        if has_tablebase != 0 {
            let (tablebase, plan) = Tablebase::load(input, options, self.room())?;
            self.install(tablebase, plan.all_words).ok_or(io::ErrorKind::OutOfMemory)?;
        }
        (self.searched, self.is_resumed) = (searched, true);
        self.refutations.load(input)
    }
}
