//! Search and theory joined. A [`Solver`] proves outcomes and keeps what it has learnt, and an
//! [`Engine`] uses one to play.
//!
//! This file has the solver's settings and tables. A search goes from `engine.rs` to `analysis.rs`,
//! which prepares theory, chooses a board and calls [minimax](crate::search).

mod analysis;
mod engine;
mod numbered_board;
mod reasons;
mod sieve;
mod solution;
mod sorted_board;
#[cfg(test)]
mod tests;
mod theory_board;

use std::fmt;
use std::io::{self, Read, Write};

pub use engine::{BestMove, Engine};
pub(crate) use numbered_board::NumberedBoard;
pub use reasons::{Columns, Reason, Reply};
use sieve::SieveSearch;
pub use solution::{Eval, Request, Solution, WinningMoves};

use crate::game::{Play, Position, Rules};
use crate::search::word_io::{self, damaged};
pub use crate::search::{DecidedBy, Progress};
use crate::search::{Limits, Outcome, Threads, TranspositionTable};
use crate::text::InputError;
use crate::theory::quotient::Quotient;
use crate::theory::{Theory, TurnList};

/// Solves positions of any game under one set of rules. What theory has computed and search has
/// proved is kept from one call to the next.
///
/// Every position that it is given must have passed the game's
/// [`check_position`](crate::game::Ruleset::check_position).
///
/// ```
/// use bouton::game::{Rules, Play};
/// use bouton::search::Limits;
/// use bouton::solver::Solver;
///
/// let mut solver = Solver::new(Rules { game: "nim".parse()?, play: Play::Normal });
/// let solution = solver.solve(&"3 5".parse()?, &Limits::default(), &mut |_progress| ());
/// assert_eq!(solution.best, Some("2:2".parse()?));
/// # Ok::<(), bouton::text::InputError>(())
/// ```
pub struct Solver {
    rules: Rules,
    eval: Eval,
    threads: Threads,
    theory: Theory,
    /// The mebibytes that the table and the sieve share.
    hash: usize,
    table: TranspositionTable,
    /// Made when it is first needed, and then given most of the memory.
    sieve: Option<SieveSearch>,
    /// Is called very often in a search, at moments when the tables can be saved.
    on_poll: Option<OnPoll>,
}

type OnPoll = Box<dyn Fn(&Solver) + Send + Sync>;

impl Solver {
    /// Finds the outcome and a turn to play. With a limit on depth it is minimax to that depth, and
    /// without one it asks theory and then searches to a proof. `progress` hears of long work
    /// several times a second.
    pub fn solve(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(Progress),
    ) -> Solution {
        let request = Request { distances: limits.depth.is_some(), ..Request::default() };
        self.analyse(position, limits, &request, progress, &|_| ()).swap_remove(0)
    }

    /// The first `most` winning turns, in the order in which the game or its theorem lists them.
    /// Under a limit on depth, they are those that the search to that depth proves.
    pub fn winning_moves(
        &mut self,
        position: &Position,
        most: usize,
        limits: &Limits,
    ) -> WinningMoves {
        let whole = self.solve(position, limits, &mut |_| ());
        let wanted = most.saturating_add(1);
        let TurnList { turns: mut moves, complete } = match whole.outcome {
            Outcome::Win if self.known_outcome(position).is_proved() => {
                self.theory.winning_turns(position, wanted, limits)
            }
            Outcome::Win => self.search_each_turn(position, wanted, limits),
            _ => TurnList { turns: Vec::new(), complete: whole.is_final(limits) },
        };
        let more = moves.len() > most;
        moves.truncate(most);
        if moves.is_empty() && !more && whole.outcome == Outcome::Win {
            moves.extend(whole.best);
        }
        if self.rules.game.fault().is_some() {
            return WinningMoves { moves: Vec::new(), more: false, complete: false };
        }
        WinningMoves { moves, more, complete }
    }

    fn search_each_turn(&mut self, position: &Position, most: usize, limits: &Limits) -> TurnList {
        /// The most turns whose outcome may stay unknown before the rest are left untried.
        const MAX_UNKNOWN: usize = 1000;
        let game = self.rules.game.clone();
        let limits =
            Limits { depth: limits.depth.map(|depth| depth.saturating_sub(1)), ..limits.clone() };
        let (mut turns, mut unknown) = (Vec::new(), 0);
        for turn in game.turns(position) {
            let reply = self.solve(&game.after(position, &turn), &limits, &mut |_| ());
            turns.extend((reply.outcome == Outcome::Loss).then_some(turn));
            let is_stopped = reply.halt.is_some() || limits.check().is_err();
            unknown += usize::from(!reply.is_final(&limits) || is_stopped);
            if turns.len() == most || is_stopped || unknown == MAX_UNKNOWN {
                break;
            }
        }
        TurnList { turns, complete: unknown == 0 }
    }

    /// In normal play, the position's nim-value, if theory knows it after a call to [`Self::solve`].
    pub(crate) fn nim_value(&self, position: &Position, limits: &Limits) -> Option<u128> {
        let Rules { game, play } = &self.rules;
        let theory = self.theory().filter(|_| *play == Play::Normal)?;
        if let Some(theorem) = game.theorem() {
            theorem.prepare_value(position, &mut limits.into()).ok()?;
        }
        let value = theory.nim_value(position).or_else(|| game.is_over(position).then_some(0));
        value.filter(|_| game.fault().is_none())
    }

    /// In a sum of games in normal play, the nim-value of each part, where it is known.
    pub(crate) fn part_values(&self, position: &Position) -> Vec<Option<u128>> {
        self.theory().into_iter().flat_map(|theory| theory.part_values(position)).collect()
    }

    /// Computes what theory it can for `position`, for [`Self::known_outcome`].
    pub(crate) fn prepare_for(&mut self, position: &Position, limits: &Limits) {
        if self.eval == Eval::Exact {
            // What is not reached stays unknown.
            let _ = self.theory.prepare(position, self.threads.count, &mut limits.into());
        }
    }

    /// The outcome by the theory at hand.
    pub(crate) fn known_outcome(&self, position: &Position) -> Outcome {
        let outcome = self.theory().map(|theory| theory.outcome(position));
        outcome.filter(|_| self.rules.game.fault().is_none()).unwrap_or(Outcome::Unknown)
    }

    /// The theory, unless the search is pure and may not consult it.
    fn theory(&self) -> Option<&Theory> {
        (self.eval == Eval::Exact).then_some(&self.theory)
    }

    fn quotient(&self) -> Option<&Quotient> {
        self.theory()?.heaps()?.quotient()
    }
}

/// Settings.
impl Solver {
    /// The size of a new solver's table, in MiB.
    pub const DEFAULT_HASH: usize = 16;
    /// The largest table, in MiB.
    pub const MAX_HASH: usize = 1 << 20;
    /// The most threads.
    pub const MAX_THREADS: usize = 256;

    /// A solver with [`Eval::Exact`], one thread and a table of 16 MiB, or of 1 MiB if memory is short.
    ///
    /// # Panics
    ///
    /// If the system cannot spare even that.
    pub fn new(rules: Rules) -> Self {
        let solver = Self::with_hash(rules.clone(), Self::DEFAULT_HASH);
        solver.or_else(|_| Self::with_hash(rules, 1)).expect("out of memory")
    }

    /// As [`Self::new`] and then [`Self::set_hash`], without ever holding the default table.
    pub(crate) fn with_hash(rules: Rules, hash: usize) -> Result<Self, InputError> {
        let (table, theory) = (new_table(hash)?, Theory::new(&rules.game, rules.play));
        let (eval, threads) = (Eval::Exact, Threads::ONE);
        Ok(Self { rules, eval, threads, theory, hash, table, sieve: None, on_poll: None })
    }

    /// The rules that positions are solved under.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Changes the rules. If they differ from the old ones, all that was learnt is forgotten.
    pub fn set_rules(&mut self, rules: Rules) {
        if rules != self.rules || self.rules.game.fault().is_some() {
            self.theory = Theory::new(&rules.game, rules.play);
            self.reset_tables();
            self.rules = rules;
        } else if rules.game.as_code().is_some() {
            // Only the name can differ. Any other game must stay the very one that theory holds,
            // since a fault shows only in the copy that meets it.
            self.rules = rules;
        }
    }

    pub(crate) fn eval(&self) -> Eval {
        self.eval
    }

    /// Chooses what judges positions.
    pub fn set_eval(&mut self, eval: Eval) {
        // The table holds what theory proved, which pure minimax may not use.
        if std::mem::replace(&mut self.eval, eval) != eval {
            self.reset_tables();
        }
    }

    /// Replaces the table with an empty one of `mib` mebibytes.
    ///
    /// # Errors
    ///
    /// If `mib` is not from 1 to 1,048,576, or the system refuses the memory.
    pub fn set_hash(&mut self, mib: usize) -> Result<(), InputError> {
        (self.table, self.hash, self.sieve) = (new_table(mib)?, mib, None);
        Ok(())
    }

    /// Sets the number of threads, kept within 1 to 256. With one, the solver is deterministic;
    /// with more, only the choice among equal moves may vary.
    pub fn set_threads(&mut self, threads: usize) {
        // Threads beyond the cores would only take turns, and make stopping slow.
        let cores = || std::thread::available_parallelism().map_or(Self::MAX_THREADS, usize::from);
        let most = if threads <= 2 { 2 } else { cores().clamp(2, Self::MAX_THREADS) };
        self.threads = Threads::new(threads.clamp(1, most));
    }

    /// Makes every search call `on_poll` very often, at moments when [`Self::save`] may be called.
    pub(crate) fn set_on_poll(&mut self, on_poll: impl Fn(&Self) + Send + Sync + 'static) {
        self.on_poll = Some(Box::new(on_poll));
    }
}

/// The tables. All that is saved is the outcomes of positions. They are true whatever the quotient had
/// reached, and whichever position is asked next. What gives them their meaning is checked: the rules
/// by the caller, and the making of keys and the reductions by the tables themselves.
impl Solver {
    /// Forgets the positions that were searched. Nim-values and quotients are kept.
    pub fn clear(&mut self) {
        self.table.clear();
        self.sieve.iter_mut().for_each(SieveSearch::clear);
    }

    /// Also drops the sieve, which knows the game, and gives all the memory back to the table.
    fn reset_tables(&mut self) {
        if self.sieve.take().is_some()
            && let Some(whole) = TranspositionTable::new(self.hash)
        {
            self.table = whole;
        }
        self.table.clear();
    }

    /// Makes the sieve if there is none, unless the system refuses its memory.
    fn make_sieve(&mut self) {
        let proofs = self.hash.div_ceil(3);
        if self.sieve.is_none()
            && let Some(smaller) = TranspositionTable::new(proofs)
        {
            self.table = smaller;
            self.sieve = SieveSearch::new(&self.rules, self.eval, (self.hash - proofs).max(1));
        }
    }

    /// Writes the tables. Nim-values and quotients are not among them.
    ///
    /// # Errors
    ///
    /// If `out` cannot be written, or the game has shown a fault, after which the tables may be wrong.
    #[doc(hidden)]
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        self.rules.game.check_rule().map_err(io::Error::other)?;
        word_io::write(out, &[self.eval == Eval::Exact, self.sieve.is_some()].map(u64::from))?;
        self.sieve.iter().try_for_each(|sieve| sieve.save(out))?;
        self.table.save(out)
    }

    /// Replaces the tables with those that [`Self::save`] wrote under the same rules.
    ///
    /// # Errors
    ///
    /// If they cannot be read, or do not suit this solver. Its tables are then empty.
    #[doc(hidden)]
    pub fn load(&mut self, input: &mut dyn Read) -> io::Result<()> {
        self.reset_tables();
        self.read_tables(input).inspect_err(|_| self.reset_tables())
    }

    fn read_tables(&mut self, input: &mut dyn Read) -> io::Result<()> {
        let [is_exact, has_sieve] = word_io::read(input)?.map(|flag| flag != 0);
        let saved = if is_exact { Eval::Exact } else { Eval::None };
        if saved != self.eval {
            return Err(io::Error::other(format!("it is for --eval {saved}, not {}", self.eval)));
        }
        if has_sieve {
            if !self.rules.game.has_independent_heaps() {
                return Err(damaged("its tables are for another kind of game"));
            }
            self.make_sieve();
            self.sieve.as_mut().ok_or(io::ErrorKind::OutOfMemory)?.load(input)?;
        }
        self.table.load(input)
    }
}

fn new_table(mib: usize) -> Result<TranspositionTable, InputError> {
    if !(1..=Solver::MAX_HASH).contains(&mib) {
        return Err(InputError(format!("a table takes 1 to {} MiB, not {mib}", Solver::MAX_HASH)));
    }
    TranspositionTable::new(mib)
        .ok_or_else(|| InputError(format!("the system cannot spare {mib} MiB for the table")))
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solver({}, eval {})", self.rules, self.eval)
    }
}
