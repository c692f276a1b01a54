//! The analysis of one position. `Solver::analyse` prepares theory and chooses a board, and
//! `Analysis::find_outcomes` chooses how minimax runs on that board:
//!
//! - **To a depth**, for `go depth m` and `nim c m`: 1 ply, then 2, and so on to m, with theory at
//!   the horizon. That is `search_each_depth`. It skips some depths past 64, and stops early when
//!   its budget of positions runs out, or once it has seen every line to the end of the game.
//! - **To a proof**, for `solve` and a bare `go`: one pass with no horizon. That is `prove`.
//! - **Until an outcome is forced**, for `Eval none` under any limit, and for `go mate`: one ply
//!   deeper each round. That is `deepen`.
//!
//! With [`Eval::None`] that is all. With [`Eval::Exact`], theory is asked first, so that there is a
//! perfect move however soon the work is stopped. Afterwards a short search chooses, among the
//! equally good moves, the quickest win or the longest resistance. If the outcome is still unknown,
//! the move is a guess.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::time::Duration;

use smallvec::SmallVec;

use super::sieve::SieveSearch;
use super::sorted_board::{MoveBySize, SortedBoard};
use super::theory_board::{AskTheory, HeapBoard, WithTheory};
use super::{Eval, NumberedBoard, Request, Solution, Solver};
use crate::game::{Game, Position, Turn};
use crate::search::instant::Instant;
use crate::search::{
    Board, Budget, DecidedBy, Deepening, DepthCache, Goal, Halt, Keyed, Limits, Outcome, Progress,
    Prove, Search, SearchResult, TableCache, Threads, next_depth,
};

/// The time between two reports of progress. Work that ends sooner makes none.
const PROGRESS_GAP: Duration = Duration::from_millis(50);
/// The positions that a search to a depth may visit, when there is only one heap.
const DEPTH_NODES: u64 = 1_000_000;
/// The positions to find distances, when there are few heaps, and for `go mate`.
const DISTANCE_NODES: u64 = 100_000;
const MATE_NODES: u64 = 100_000_000;
/// The positions for a search to a proof that has next to no chance.
const HOPELESS_NODES: u64 = 100_000;
/// A position with more turns than this is hopeless, unless its game has a code.
const MAX_HOPEFUL_TURNS: usize = 10_000;
/// The heaps that theory looks at before it can be stopped.
const HEAPS_BEFORE_A_STOP: usize = 100_000;
/// The most turns that are ranked for `MultiPV`, beside the best.
const MAX_RANKED: usize = 500;

impl Solver {
    /// The best lines, of which there is at least one, with the best first. `on_round` is given
    /// those so far after each round of deepening.
    pub(super) fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        request: &Request,
        on_progress: &mut dyn FnMut(Progress),
        on_round: &dyn Fn(&[Solution]),
    ) -> Vec<Solution> {
        let mut due = None;
        let mut report = |progress| {
            let now = Instant::now();
            if now >= *due.get_or_insert(now + PROGRESS_GAP) {
                due = Some(now + PROGRESS_GAP);
                on_progress(progress);
            }
            ControlFlow::Continue(())
        };
        let prepared = self.prepare(position, request, &mut Budget::new(limits, &mut report));
        let (solver, rules) = (&*self, &self.rules);
        let mut poll = |progress| {
            solver.on_poll.iter().for_each(|on_poll| on_poll(solver));
            report(progress)
        };
        let budget = Budget::new(limits, &mut poll);
        let solutions = if let Err(fault @ Halt::Fault(_)) = prepared {
            vec![Solution::faulty(fault)]
        } else if rules.game.is_over(position) {
            let outcome = rules.play.outcome_with_no_move();
            vec![Solution {
                outcome,
                decided_by: DecidedBy::GameOver,
                nodes: 1,
                ..Solution::default()
            }]
        } else if let Some(code) = rules.game.as_code() {
            let board = || SortedBoard::new(code, rules.play, position);
            Analysis::new(solver, position, limits, request, on_round, &board).run(prepared, budget)
        } else {
            let board = || NumberedBoard::new(solver, position);
            let budget = budget.with_line_limit(NumberedBoard::max_line(position));
            Analysis::new(solver, position, limits, request, on_round, &board).run(prepared, budget)
        };
        rules.game.check_rule().map_or_else(|fault| vec![Solution::faulty(fault)], |()| solutions)
    }

    /// Makes theory and the sieve ready for `position`. If theory falls short, gives the reason.
    fn prepare(
        &mut self,
        position: &Position,
        request: &Request,
        budget: &mut Budget,
    ) -> Result<Option<String>, Halt> {
        let limits = budget.limits();
        if limits.depth == Some(0) || self.rules.game.is_over(position) {
            return Ok(None);
        }
        let (why_unknown, needs_sieve) = if self.eval == Eval::Exact {
            let why_unknown = self.theory.prepare(position, self.threads.count, budget)?;
            let needs_sieve = why_unknown.is_some() && self.quotient().is_some();
            (why_unknown, needs_sieve)
        } else {
            (None, !request.deepens && limits.depth.is_none())
        };
        if needs_sieve && SieveSearch::suits(&self.rules.game, position) {
            self.make_sieve();
            if let Some(mut sieve) = self.sieve.take() {
                let prepared = sieve.prepare(position.largest_heap(), self.quotient(), limits);
                self.sieve = Some(sieve);
                prepared?;
            }
        }
        Ok(why_unknown)
    }

    /// The sieve, if it is ready for `position`.
    pub(super) fn sieve_for(&self, position: &Position) -> Option<&SieveSearch> {
        self.sieve.as_ref().filter(|sieve| sieve.covers(position, self.quotient()))
    }
}

/// The work on one position, on boards of type `B`.
pub(super) struct Analysis<'a, B> {
    solver: &'a Solver,
    game: &'a Game,
    position: &'a Position,
    request: &'a Request,
    on_round: &'a dyn Fn(&[Solution]),
    /// Theory often answers with no board at all, so it is made only when it is needed.
    board: LazyCell<B, &'a dyn Fn() -> B>,
    /// The plies to the horizon.
    depth: u32,
    /// Usually there is just one, which stands for the whole position.
    root_moves: Vec<RootMove>,
    /// Whether a search to a depth ended short of it, because its positions were used up.
    over_budget: bool,
}

impl<'a, B: HeapBoard> Analysis<'a, B> {
    pub fn new(
        solver: &'a Solver,
        position: &'a Position,
        limits: &Limits,
        request: &'a Request,
        on_round: &'a dyn Fn(&[Solution]),
        board: &'a dyn Fn() -> B,
    ) -> Self {
        let (game, board) = (&solver.rules.game, LazyCell::new(board));
        let depth = limits.depth.unwrap_or(u64::MAX).min(Limits::MAX_LINE.into()) as u32;
        let root_moves = RootMove::for_each(&request.candidates);
        Self {
            solver,
            game,
            position,
            request,
            on_round,
            board,
            depth,
            root_moves,
            over_budget: false,
        }
    }

    /// The best lines, with the best first. `prepared` is what [`Solver::prepare`] gave.
    pub fn run(
        mut self,
        prepared: Result<Option<String>, Halt>,
        mut budget: Budget,
    ) -> Vec<Solution> {
        let (why_no_theory, halt) = match prepared {
            Ok(why_no_theory) if self.depth == 0 => (why_no_theory, None),
            Ok(why_no_theory) => {
                let searched = self
                    .choose_ranked_turns(&mut budget)
                    .and_then(|()| self.find_outcomes(&mut budget))
                    .and_then(|()| self.find_distances(&mut budget));
                (why_no_theory, searched.err())
            }
            Err(halt) => (None, Some(halt)),
        };
        let mut solutions = self.solutions(budget.nodes());
        let best = &mut solutions[0];
        if !best.outcome.is_proved() {
            let hopeless = || why_no_theory.as_ref().and_then(|_| self.why_hopeless());
            let why_no_search = halt.as_ref().map(Halt::to_string).or_else(hopeless);
            let reasons = why_no_theory.into_iter().chain(why_no_search);
            best.why_unknown = reasons.reduce(|first, second| format!("{first}, and {second}"));
        }
        (best.halt, best.over_budget) = (halt, self.over_budget);
        solutions
    }

    fn find_outcomes(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let has_depth = budget.limits().depth.is_some();
        if self.solver.eval == Eval::None {
            return if self.request.deepens || has_depth {
                self.deepen(self.board.clone(), Find::Ends, budget)
            } else {
                self.prove(budget)
            };
        }
        self.ask_theory(budget.limits())?;
        if self.request.mate {
            let board = self.with_theory(AskTheory::ToPrune);
            budget.allowing(MATE_NODES, |budget| self.deepen(board, Find::Ends, budget)).map(drop)
        } else if has_depth {
            self.search_to_depth(budget)
        } else {
            self.prove_within(u64::MAX, budget)
        }
    }

    fn ask_theory(&mut self, limits: &Limits) -> Result<(), Halt> {
        let Self { solver: Solver { theory, .. }, game, position, .. } = *self;
        for (count, root) in (1..).zip(&mut self.root_moves) {
            if let Some(first) = &root.first {
                // A position of ordinary size gets its perfect move however soon it is stopped.
                if count * position.heaps().len() > HEAPS_BEFORE_A_STOP {
                    limits.check()?;
                }
                root.decide(theory.outcome(&game.after(position, first)), None, DecidedBy::Theory);
            } else {
                let outcome = theory.outcome(position);
                if outcome != Outcome::Win {
                    root.decide(outcome, None, DecidedBy::Theory);
                } else if let Some(winning) = theory.winning_turn(position) {
                    // A win for which theory names no turn is left to the search, which soon finds one.
                    root.decide(outcome, Some(winning), DecidedBy::Theory);
                }
            }
            if root.is_proved() && limits.depth.is_none() {
                root.found.depth = 1;
            }
        }
        Ok(())
    }

    /// Stops at the last depth that fits in the budget, and then sets `over_budget`.
    fn search_to_depth(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let allowed = self.scaled(DEPTH_NODES, 2);
        let searched = budget.allowing(allowed, |budget| {
            if self.root_moves.iter().all(RootMove::is_proved) {
                // Theory knows the answer. The user asked for m plies, so they are searched all the same.
                self.search_each_depth(allowed, budget)
            } else if self.solver.theory.outcome(self.position) == Outcome::Win
                && self.root_moves[0].first.is_none()
            {
                // Theory names no winning turn, and deepening would end at depth 0 without one.
                self.prove(budget)
            } else {
                self.deepen(self.with_theory(AskTheory::AtHorizon), Find::Outcomes, budget)
            }
        });
        if let Ok(None) | Err(Halt::LineTooLong) = searched {
            self.over_budget = true;
            // A search with no horizon is often far cheaper, so one is tried within 4^depth positions.
            return self.prove_within(4_u64.saturating_pow(self.depth), budget);
        }
        searched.map(drop)
    }

    /// The m-ply minimax. Theory knows every position at the horizon, so each depth gives a win or a
    /// loss, and a search that is stopped keeps the last depth that it finished. A depth that is sure
    /// to need more than `allowed` positions is not begun.
    fn search_each_depth(&mut self, allowed: u64, budget: &mut Budget) -> Result<(), Halt> {
        let Self { solver, game, position, .. } = *self;
        let board = &mut self.with_theory(AskTheory::AtHorizon);
        board.orders_moves = solver.theory.names_turns_quickly(position);
        // Once all the play that matters ends before the horizon, a deeper search would be the same.
        let is_open = |root: &RootMove| root.found.decided_by != DecidedBy::Search;
        // Except for `MultiPV` and `searchmoves`, there is one root, with no `first` and an offset of 0.
        let offset = self.root_moves[0].offset();
        let (mut depth, last) = (1 - offset, self.depth - offset);
        loop {
            for root in self.root_moves.iter_mut().filter(|root| is_open(root)) {
                if root.fewest_nodes(game, position, depth) > allowed {
                    return Err(Halt::Nodes);
                }
                let first = root.first.as_ref().map(|turn| B::move_of(position, turn));
                if let Some(first) = &first {
                    budget.spend(1)?;
                    board.make(first);
                }
                board.first_move = root.best_reply().map(|turn| B::move_of(position, turn));
                let cache = &mut DepthCache::new(&solver.table);
                let goal = Goal { prove: Prove::Outcome, depth: Some(depth) };
                let answer = Search { board, cache, budget }.minimax(goal)?;

                let saw_the_end = board.result().is_some() || depth > 0 && !cache.met_horizon();
                let decided_by = if saw_the_end { DecidedBy::Search } else { DecidedBy::Theory };
                let best = answer.best.filter(|_| first.is_none());
                let best = best.and_then(|best| B::turn_of(position, &best));
                root.decide(answer.outcome, best, decided_by);
                root.found.depth = (depth + offset).into();
                first.inspect(|first| board.unmake(first));
            }
            if depth == last || !self.root_moves.iter().any(is_open) {
                return Ok(());
            }
            depth = next_depth(depth + 1).min(last);
        }
    }

    /// Proves what is still unknown, if about `nodes` positions are enough.
    fn prove_within(&mut self, mut nodes: u64, budget: &mut Budget) -> Result<(), Halt> {
        if self.root_moves.iter().all(RootMove::is_proved) {
            return Ok(());
        }
        if self.why_hopeless().is_some() {
            nodes = nodes.min(self.scaled(HOPELESS_NODES, 32));
        }
        budget.allowing(nodes, |budget| self.prove(budget)).map(drop)
    }

    /// Proves the root moves in order, until enough of them win.
    fn prove(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let mut wins = self.root_moves.iter().filter(|root| root.is_won()).count();
        for index in 0..self.root_moves.len() {
            if wins >= self.request.lines || self.root_moves[index].is_proved() {
                continue;
            }
            let answer = self.prove_after(self.root_moves[index].first.as_ref(), budget)?;
            let root = &mut self.root_moves[index];
            root.decide(answer.outcome, answer.best, DecidedBy::Search);
            if budget.limits().depth.is_none() {
                let longest = (budget.longest_line() as u32).min(self.depth - 1);
                root.found.depth = (longest + root.offset()).max(1).into();
            }
            wins += usize::from(root.is_won());
        }
        Ok(())
    }

    /// Searches the position after `first` to a proof, with the sieve if that is ready for it.
    fn prove_after(
        &self,
        first: Option<&Turn>,
        budget: &mut Budget,
    ) -> Result<SearchResult<Turn>, Halt> {
        let Solver { table, threads, theory, eval, .. } = self.solver;
        let after = first.map(|first| self.game.after(self.position, first));
        let position = after.as_ref().unwrap_or(self.position);
        if let Some(sieve) = self.solver.sieve_for(position) {
            return sieve.prove(position, self.solver.quotient(), table, *threads, budget);
        }
        let mut board = self.board.clone();
        first.inspect(|first| board.make(&B::move_of(self.position, first)));
        let cache = &mut TableCache { table, keeps_distances: false };
        let SearchResult { outcome, best } = if *eval == Eval::Exact {
            let board = &mut WithTheory::new(board, theory, AskTheory::Everywhere);
            Search { board, cache, budget }.minimax_on(*threads, Goal::PROOF)?
        } else {
            Search { board: &mut board, cache, budget }.minimax_on(*threads, Goal::PROOF)?
        };
        Ok(SearchResult { outcome, best: best.and_then(|best| B::turn_of(position, &best)) })
    }

    /// Why a search to a proof has next to no chance, if that is so.
    fn why_hopeless(&self) -> Option<String> {
        let Self { solver, game, position, .. } = *self;
        let lacks_values = solver.theory.heaps().is_some() && solver.quotient().is_none();
        if SieveSearch::suits(game, position) {
            None
        } else if game.splits() || lacks_values {
            Some(format!("search is hopeless past heap {}", SieveSearch::LARGEST_HEAP))
        } else if game.as_code().is_none() && game.turns(position).nth(MAX_HOPEFUL_TURNS).is_some()
        {
            Some(format!("search is hopeless among more than {MAX_HOPEFUL_TURNS} moves"))
        } else {
            None
        }
    }

    fn find_distances(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let Self { solver, game, position, request, .. } = *self;
        if solver.eval == Eval::None || !request.distances {
            return Ok(());
        }
        let nodes = self.scaled(if request.mate { MATE_NODES } else { DISTANCE_NODES }, 32);
        // With more moves than positions to spend, only a move that ends the game at once could be
        // found. A game of independent heaps tries such large takes first, and other games do not.
        let is_in_reach = game.has_independent_heaps() || game.fewest_options(position) <= nodes;
        let lacks_distance = |root: &RootMove| root.is_proved() && root.found.distance.is_none();
        if is_in_reach && self.root_moves.iter().any(lacks_distance) {
            let board = self.with_theory(AskTheory::ToPrune);
            budget.allowing(nodes, |budget| self.deepen(board, Find::Distances, budget))?;
        }
        Ok(())
    }

    /// Deepens the root moves that `find` is about, all in step.
    fn deepen(
        &mut self,
        mut board: impl Keyed<Move = B::Move>,
        find: Find,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let Self { solver, game, position, request, .. } = *self;
        let (is_main, keeps_distances) = (find != Find::Distances, find != Find::Outcomes);
        let threads = if is_main { solver.threads } else { Threads::ONE };
        // A search for distances does not deepen the minimax that a depth asks for.
        let counts_depth = is_main || budget.limits().depth.is_none() || request.mate;
        let cache = &mut TableCache { table: &solver.table, keeps_distances };
        let search = &mut Search { board: &mut board, cache, budget };
        let offset = self.root_moves[0].offset();
        let tie_break =
            request.tie_break.as_ref().filter(|_| solver.eval == Eval::None && offset == 0);
        let start = |root: &RootMove| {
            let at_the_end = solver.rules.play.outcome_with_no_move();
            let tie_break = tie_break.map(|turn| B::move_of(position, turn));
            Deepening::new(root.negate_if_after_first(root.found.outcome), at_the_end, tie_break)
        };
        let wanted =
            self.root_moves.iter().enumerate().filter(|(_, root)| root.is_proved() != is_main);
        let mut open: Vec<_> = wanted.map(|(index, root)| (index, start(root))).collect();
        let (last, mut wins, mut reported) = (self.depth - offset, 0, 0);
        loop {
            for (index, deepening) in &mut open {
                // The first round visits no position, and so would never look at the limits.
                search.budget.limits().check()?;
                let root = &mut self.root_moves[*index];
                let first = root.first.as_ref().map(|first| B::move_of(position, first));
                first.as_ref().inspect(|first| search.board.make(first));
                let advanced = deepening.advance(search, threads, last);
                if counts_depth {
                    root.found.depth = root.found.depth.max((deepening.deepest + offset).into());
                }
                if let Some((outcome, within)) = deepening.proof {
                    if !root.is_proved() {
                        root.found.outcome = root.negate_if_after_first(outcome);
                        root.found.decided_by = DecidedBy::Search;
                    }
                    root.found.distance = keeps_distances.then_some((within + offset).into());
                }
                root.expect_moves::<B>(game, position, &deepening.line);
                advanced?;
                first.inspect(|first| search.board.unmake(first));
            }
            let finished = open.extract_if(.., |(_, deepening)| deepening.is_finished(last));
            wins += finished.filter(|&(index, _)| self.root_moves[index].is_won()).count();
            let Some(&(first_open, _)) = open.first().filter(|_| wins < request.lines) else {
                return Ok(());
            };
            let depth = self.root_moves[first_open].found.depth;
            if is_main && depth > reported && game.fault().is_none() {
                reported = depth;
                (self.on_round)(&self.solutions(search.budget.nodes()));
            }
        }
    }

    /// For `MultiPV`, makes a root move of each turn, or if they are too many, of the best and the first
    /// of the others.
    fn choose_ranked_turns(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let Self { solver, game, position, request, .. } = *self;
        if request.lines <= 1 || !request.candidates.is_empty() {
            return Ok(());
        }
        let mut turns: Vec<Turn> = game.turns(position).take(MAX_RANKED + 1).collect();
        if turns.len() > MAX_RANKED {
            self.find_outcomes(budget)?;
            let mut best = Vec::new();
            if solver.known_outcome(position) == Outcome::Win {
                best = solver.theory.winning_turns(position, request.lines, budget.limits()).turns;
            }
            let found = self.solutions(0).swap_remove(0).best;
            best.extend(found.filter(|found| !best.contains(found)));
            turns.retain(|other| !best.contains(other));
            turns.splice(..0, best);
        }
        self.root_moves = RootMove::for_each(&turns);
        Ok(())
    }

    /// The best lines so far, with the best first: quick wins, wins, unknowns, losses, and last the
    /// losses known to come soon.
    fn solutions(&self, nodes: u64) -> Vec<Solution> {
        let mut ranked: SmallVec<[&RootMove; 1]> = self.root_moves.iter().collect();
        ranked.sort_by_key(|RootMove { found, .. }| {
            let plies = found.distance.map_or(i64::MAX, u64::cast_signed);
            (Reverse(found.outcome), found.outcome.sign() * plies)
        });
        // At depth 0 nothing is looked at, not even theory.
        let guesses = self.solver.eval == Eval::Exact && self.depth > 0;
        let solution = |root: &&RootMove| {
            let mut solution = Solution { nodes, ..root.found.clone() };
            if guesses && root.first.is_none() && !root.is_proved() {
                solution.best = self.guess(solution.depth as u32).or(solution.best);
            }
            solution.best = solution.best.or_else(|| self.game.slowest_turn(self.position));
            solution
        };
        ranked.iter().take(self.request.lines).map(solution).collect()
    }

    /// A turn that is not known to lose, nor lost within the `depth` that was searched.
    ///
    /// With large heaps about, a misère game mostly goes as its normal game does. So the guess is a
    /// move that would win in normal play, or failing that the slowest turn, which keeps the position
    /// hard.
    fn guess(&self, depth: u32) -> Option<Turn> {
        /// The most moves that are put first because they would win in normal play.
        const MAX_LIKELY: usize = 64;
        /// The most moves that are looked up among the sieve's proofs, and then on the board.
        const MAX_LOOKED_UP: usize = 4096;
        const MAX_TRIED: usize = 128;
        /// Positions in which to confirm, mostly from the table, that a turn is not lost.
        const CHECK_NODES: u64 = 2_000;

        let Self { solver: solver @ Solver { theory, table, .. }, game, position, .. } = *self;
        let likely = theory.heaps().map(|heaps| heaps.normal_play_turns(position, MAX_LIKELY));
        let turns = likely.into_iter().flatten().chain(game.slowest_turn(position));
        // The sieve keeps its proofs by reduced positions, which the board's keys miss.
        let sieve = solver.sieve_for(position);
        let refuter = sieve.map(|sieve| sieve.refuter(position, solver.quotient(), table));
        let standing = turns.chain(game.turns(position)).take(MAX_LOOKED_UP).filter(|turn| {
            !refuter.as_ref().is_some_and(|refutes| refutes(MoveBySize::of(position, turn)))
        });
        let limits =
            Limits { nodes: Some(self.scaled(CHECK_NODES, 32).max(1)), ..Limits::default() };
        let search = &mut Search {
            board: &mut self.with_theory(AskTheory::Everywhere),
            cache: &mut TableCache { table, keeps_distances: false },
            budget: &mut Budget::from(&limits),
        };
        let goal = Goal::within(Outcome::Win, depth.saturating_sub(1));
        for turn in standing.take(MAX_TRIED) {
            let played = B::move_of(position, &turn);
            search.board.make(&played);
            let loses = table.proved(search.board.key()) == Outcome::Win
                || search.board.evaluate(goal) == Outcome::Win
                || search.minimax(goal).ok()?.outcome == Outcome::Win;
            if !loses {
                return Some(turn);
            }
            search.board.unmake(&played);
        }
        None
    }

    /// A board at the analysed position, which theory evaluates.
    fn with_theory(&self, asks: AskTheory) -> WithTheory<'a, B> {
        WithTheory::new(self.board.clone(), &self.solver.theory, asks)
    }

    /// Theory looks at every heap of every position, so a position with many heaps is allowed fewer
    /// of them: half of `nodes` if it has `heaps` heaps, a third if it has twice as many, and so on.
    fn scaled(&self, nodes: u64, heaps: u64) -> u64 {
        nodes / (1 + self.position.heaps().len() as u64 / heaps)
    }
}

/// What a deepening looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Find {
    /// The outcomes that are not known yet, with theory at the horizon.
    Outcomes,
    /// The same outcomes and their distances, by lines that are played to the end of the game.
    Ends,
    /// The distances of the known outcomes. It is too short to report, or to share among threads.
    Distances,
}

/// What is found of the analysed position, or for `MultiPV` and `searchmoves`, of one move in it.
struct RootMove {
    /// That move, or `None` in an ordinary search. With one, the search starts at the position after it.
    first: Option<Turn>,
    /// For the player to move in the analysed position.
    found: Solution,
}

impl RootMove {
    /// One for each turn, or with no turns, one for the whole position.
    fn for_each(turns: &[Turn]) -> Vec<Self> {
        let firsts = turns.iter().cloned().map(Some).chain(turns.is_empty().then_some(None));
        let new = |first: Option<Turn>| Self {
            found: Solution { best: first.clone(), ..Solution::default() },
            first,
        };
        firsts.map(new).collect()
    }

    fn is_proved(&self) -> bool {
        self.found.outcome.is_proved()
    }

    fn is_won(&self) -> bool {
        self.found.outcome == Outcome::Win
    }

    /// The plies from the analysed position to the one where the search starts.
    fn offset(&self) -> u32 {
        self.first.is_some().into()
    }

    /// Turns an outcome where the search starts into one in the analysed position, or back.
    fn negate_if_after_first(&self, outcome: Outcome) -> Outcome {
        if self.first.is_some() { -outcome } else { outcome }
    }

    /// The best turn that is known where the search starts.
    fn best_reply(&self) -> Option<&Turn> {
        self.found.line().nth(self.offset() as usize)
    }

    /// Records the outcome where the search starts, and the best turn there if that wins.
    fn decide(&mut self, outcome: Outcome, best: Option<Turn>, decided_by: DecidedBy) {
        if outcome.is_proved() {
            self.found.outcome = self.negate_if_after_first(outcome);
            self.found.decided_by = decided_by;
            self.expect(best.filter(|_| outcome == Outcome::Win));
        }
    }

    /// Records the play that is expected from where the search starts.
    fn expect(&mut self, turns: impl IntoIterator<Item = Turn>) {
        let mut turns = self.first.iter().cloned().chain(turns);
        (self.found.best, self.found.continuation) = (turns.next(), turns.collect());
    }

    /// The same for a board's moves, if there are any, which are put on the user's heaps.
    fn expect_moves<B: HeapBoard>(&mut self, game: &Game, position: &Position, moves: &[B::Move]) {
        if !moves.is_empty() {
            let mut reached = position.clone();
            self.first.iter().for_each(|first| game.play(&mut reached, first));
            self.expect(moves.iter().map_while(|played| {
                B::turn_of(&reached, played).inspect(|turn| game.play(&mut reached, turn))
            }));
        }
    }

    /// A lower bound on the positions that a search to `depth` visits. Every move of the first lost
    /// position on the line must be tried.
    fn fewest_nodes(&self, game: &Game, position: &Position, depth: u32) -> u64 {
        let is_won = self.negate_if_after_first(self.found.outcome) == Outcome::Win;
        if depth <= u32::from(is_won) || is_won && self.best_reply().is_none() {
            return 0;
        }
        let mut lost = position.clone();
        self.found.line().for_each(|turn| game.play(&mut lost, turn));
        game.fewest_options(&lost)
    }
}
