//! One analysis, from start to answer. It goes through up to four stages:
//!
//! 1. theory, which is prepared and then asked;
//! 2. search, for the outcomes that theory does not know;
//! 3. deepening, within a fixed budget, for the distances of outcomes that came without one;
//! 4. a guess, if the outcome is still unknown.
//!
//! With [`Eval::None`] there is only the second.

use super::judges::{ByTheory, Veto};
use super::line::Line;
use super::request::{Event, Pace, Request};
use super::{Basis, Eval, Progress, Solution, Solver, largest_heap};
use crate::game::{Move, PileMove, Piles, Position};
use crate::search::{Budget, Halt, Judge, Limits, NoJudge, Outcome, Search, Team, Transpositions};
use crate::theory::Theory;

/// Positions for the third stage, when there are few heaps.
const DISTANCE_NODES: u64 = 100_000;
/// Positions for a search among heaps so large that their splits cannot all be tried.
const HOPELESS_NODES: u64 = 100_000;
/// The most moves that are ranked for `MultiPV`, beside the best.
const MOST_RANKED: usize = 500;

impl Solver {
    /// The best lines, of which there is at least one, with the best first.
    pub(crate) fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        request: &Request,
        listener: &dyn Fn(Event),
    ) -> Vec<Solution> {
        if self.rules.game.is_over(position) {
            let mut over = Line::new(None);
            (over.outcome, over.basis) = (self.rules.play.stuck(), Basis::GameOver);
            return vec![over.solution(1, || None)];
        }
        let pace = Pace::default();
        let report = |progress| {
            if pace.tick() {
                listener(Event::Progress(progress));
            }
        };
        let largest = largest_heap(position);
        let prepared = match self.eval {
            _ if limits.depth == Some(0) => Ok(None),
            Eval::Exact => self.prepare(largest, limits, &report),
            Eval::None if request.deepens => Ok(None),
            Eval::None => self.prepare_search(largest, limits).map(|()| None),
        };

        let mut heartbeat = |nodes| report(Progress::Search(nodes));
        let budget = &mut Budget::new(limits, &mut heartbeat);
        let depth = limits.depth.unwrap_or(u64::MAX).min(Limits::MAX_LINE.into()) as u32;
        let mut analysis = Analysis {
            solver: self,
            position,
            request,
            listener,
            largest,
            depth,
            lines: Vec::new(),
        };
        analysis.choose_lines(&request.candidates);
        let halt = prepared.as_ref().err().copied().or_else(|| analysis.run(budget).err());

        let mut solutions = analysis.solutions(budget.nodes());
        solutions[0].halt = halt;
        if !solutions[0].outcome.is_proved() {
            let reasons: Vec<String> =
                prepared.into_iter().flatten().chain(halt.map(|halt| halt.to_string())).collect();
            solutions[0].shortfall = (!reasons.is_empty()).then(|| reasons.join(", and "));
        }
        solutions
    }
}

/// What a deepening looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quest {
    /// The outcomes of the lines that are not proved. Each round is reported.
    Outcomes,
    /// The distances of those that are. It is too short to report, or to share among threads.
    Distances,
}

struct Analysis<'a> {
    solver: &'a Solver,
    position: &'a Position,
    request: &'a Request,
    listener: &'a dyn Fn(Event),
    largest: u64,
    depth: u32,
    lines: Vec<Line>,
}

impl Analysis<'_> {
    /// One line for each move, or with no moves, one for the position.
    fn choose_lines(&mut self, moves: &[Move]) {
        self.lines = moves.iter().map(|&first| Line::new(Some(first))).collect();
        if moves.is_empty() {
            self.lines.push(Line::new(None));
        }
    }

    fn run(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        if self.depth == 0 {
            return Ok(());
        }
        if self.request.lines > 1 && self.request.candidates.is_empty() {
            self.choose_ranked_lines(budget)?;
        }
        self.find_outcomes(budget)?;
        if self.solver.eval == Eval::Exact && self.request.distances {
            self.find_distances(budget)?;
        }
        Ok(())
    }

    /// All moves, or if they are too many, the first of them behind the best.
    fn choose_ranked_lines(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let (Solver { rules, theory, eval, .. }, position) = (self.solver, self.position);
        let mut moves: Vec<Move> = rules.game.moves(position).take(MOST_RANKED + 1).collect();
        if moves.len() > MOST_RANKED {
            self.find_outcomes(budget)?;
            let is_known_win = *eval == Eval::Exact && self.lines[0].outcome == Outcome::Win;
            let known = if is_known_win { self.request.lines } else { 0 };
            let (mut best, _) = theory.winning_moves(&rules.game, position, known, budget.limits());
            best.extend(self.solutions(0)[0].best.filter(|found| !best.contains(found)));
            moves.retain(|other| !best.contains(other));
            moves.splice(..0, best);
        }
        self.choose_lines(&moves);
        Ok(())
    }

    fn find_outcomes(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let theory = &self.solver.theory;
        if self.solver.eval == Eval::None {
            return if self.request.deepens {
                self.deepen(&NoJudge, budget, Quest::Outcomes)
            } else {
                self.prove(budget)
            };
        }
        self.ask_theory(budget.limits())?;
        // Where nim-values fall short, search has no chance.
        if !matches!(theory, Theory::Quotient(..))
            || self.lines.iter().all(|line| line.outcome.is_proved())
        {
            return Ok(());
        }
        let allowed = if self.solver.can_search(self.largest) { u64::MAX } else { HOPELESS_NODES };
        let searched = budget.allowing(allowed, |budget| {
            if budget.limits().depth.is_none() {
                return self.prove(budget);
            }
            // A proof is far cheaper than a deep horizon, so it is tried first, at a like cost.
            match budget.allowing(4_u64.saturating_pow(self.depth), |budget| self.prove(budget)) {
                Ok(None) | Err(Halt::LineTooLong) => {
                    self.deepen(&ByTheory(theory), budget, Quest::Outcomes)
                }
                done => done.map(drop),
            }
        });
        searched.map(drop)
    }

    fn ask_theory(&mut self, limits: &Limits) -> Result<(), Halt> {
        let (Solver { rules, theory, .. }, position) = (self.solver, self.position);
        let mut heaps_seen = 0;
        for line in &mut self.lines {
            if let Some(first) = line.first {
                // A position of ordinary size gets its perfect move however soon it is stopped.
                heaps_seen += position.heaps().len();
                if heaps_seen > Position::MAX_HEAPS {
                    limits.check()?;
                }
                line.decide(theory.outcome_of(&position.after(first)), None, Basis::Theory, 0);
            } else {
                let outcome = theory.outcome_of(position);
                let winning =
                    (outcome == Outcome::Win).then(|| theory.winning_move(&rules.game, position));
                line.decide(outcome, winning.flatten(), Basis::Theory, 1);
            }
        }
        Ok(())
    }

    fn prove(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let mut wins = self.lines.iter().filter(|line| line.outcome == Outcome::Win).count();
        for line in self.lines.iter_mut().filter(|line| !line.outcome.is_proved()) {
            if wins >= self.request.lines {
                break;
            }
            let after = line.first.map(|first| self.position.after(first));
            let answer = self.solver.prove(after.as_ref().unwrap_or(self.position), budget)?;
            let depth = (budget.longest_line() as u32).min(self.depth - 1);
            line.decide(
                answer.outcome,
                answer.best.filter(|_| answer.outcome == Outcome::Win),
                Basis::Search,
                depth,
            );
            wins += usize::from(line.outcome == Outcome::Win);
        }
        Ok(())
    }

    fn find_distances(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        // Theory looks at every pile of every position, so with many heaps it gets fewer positions.
        let nodes = DISTANCE_NODES / (1 + self.position.heaps().len() as u64 / 32);
        let theory = &self.solver.theory;
        if self.lines.iter().any(|line| line.outcome.is_proved()) {
            budget
                .allowing(nodes, |budget| self.deepen(&Veto(theory), budget, Quest::Distances))?;
        }
        Ok(())
    }

    /// Deepens in step the lines that `quest` is about.
    fn deepen<J>(&mut self, judge: &J, budget: &mut Budget, quest: Quest) -> Result<(), Halt>
    where
        J: for<'r> Judge<Piles<'r>> + Sync,
    {
        let board = &mut Piles::new(&self.solver.rules, self.position);
        let memory = &mut Transpositions::new(
            &self.solver.memory.table,
            <J as Judge<Piles>>::KEEPS_DISTANCES,
        );
        let threads = if quest == Quest::Outcomes { self.solver.threads } else { 1 };
        let team = &mut Team { search: Search { board, memory, judge, budget }, threads };
        let mut open: Vec<usize> = (0..self.lines.len())
            .filter(|&index| self.lines[index].outcome.is_proved() == (quest == Quest::Distances))
            .collect();
        let favourite = self.request.favourite.filter(|_| self.solver.eval == Eval::None);
        for &index in &open {
            self.lines[index].restart(favourite.map(|played| PileMove::of(self.position, played)));
        }
        let (mut wins, mut told) = (0, 0);
        loop {
            for &index in &open {
                // The first round visits no position, and so would never look at the limits.
                team.search.budget.limits().check()?;
                self.lines[index].advance(team, self.position, self.depth)?;
            }
            let finished = open.extract_if(.., |index| self.lines[*index].is_finished(self.depth));
            wins += finished.filter(|&index| self.lines[index].outcome == Outcome::Win).count();
            if open.is_empty() || wins >= self.request.lines {
                return Ok(());
            }
            let reached = self.lines[open[0]].depth;
            if reached > told && quest == Quest::Outcomes {
                told = reached;
                (self.listener)(Event::Lines(&self.solutions(team.search.budget.nodes())));
            }
        }
    }

    fn solutions(&self, nodes: u64) -> Vec<Solution> {
        let mut ranked: Vec<&Line> = self.lines.iter().collect();
        ranked.sort_by_key(|line| line.rank());
        let solution = |line: &&Line| {
            let mut solution =
                line.solution(nodes, || self.solver.rules.game.slowest_move(self.position));
            if line.first.is_none() && !line.outcome.is_proved() && self.solver.eval == Eval::Exact
            {
                solution.best = self.solver.guess(self.position, line.depth).or(solution.best);
            }
            solution
        };
        ranked.iter().take(self.request.lines).map(solution).collect()
    }
}
