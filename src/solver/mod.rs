//! The facade: given rules and limits, it joins search and theory, and keeps what was learnt.

mod analysis;
mod guess;
mod judges;
mod line;
mod memory;
mod prepare;
mod proof;
mod request;
mod settings;
mod sifted;
mod solution;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt;

use memory::Memory;
use proof::largest_heap;

pub(crate) use request::{Event, Request};
pub use settings::{Eval, SettingError};
pub use solution::{Basis, Progress, Solution, WinningMoves};

use crate::game::{Position, Rules, count};
use crate::search::{Limits, Outcome};
use crate::theory::Theory;

/// Solves positions under one set of rules. Nim-values, quotients and searched positions are kept
/// from one call to the next.
///
/// ```
/// use bouton::game::{Play, Rules};
/// use bouton::search::{Limits, Outcome};
/// use bouton::solver::Solver;
///
/// let mut solver = Solver::new(Rules { game: "kayles".parse()?, play: Play::Misere });
/// let solution = solver.solve(&"5 5".parse()?, &Limits::default(), &mut |_progress| ());
/// assert_eq!(solution.outcome, Outcome::Win);
/// # Ok::<(), bouton::game::NotationError>(())
/// ```
pub struct Solver {
    rules: Rules,
    eval: Eval,
    threads: usize,
    theory: Theory,
    effort: prepare::Effort,
    memory: Memory,
}

impl Solver {
    /// A solver with [`Eval::Exact`], one thread and a table of [`Self::DEFAULT_HASH`] MiB.
    ///
    /// # Panics
    ///
    /// If the system cannot spare that much memory.
    pub fn new(rules: Rules) -> Self {
        let memory = Memory::new(Self::DEFAULT_HASH).expect("out of memory");
        let theory = Theory::new(&rules);
        Self {
            rules,
            eval: Eval::Exact,
            threads: 1,
            theory,
            effort: prepare::Effort::default(),
            memory,
        }
    }

    /// Finds the outcome and a move to play. With no limit on depth it searches to a proof.
    /// `progress` hears of long work several times a second.
    pub fn solve(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(Progress),
    ) -> Solution {
        let request = Request { deepens: limits.depth.is_some(), ..Request::default() };
        let progress = RefCell::new(progress);
        let listener = |event: Event| {
            if let Event::Progress(step) = event {
                progress.borrow_mut()(step);
            }
        };
        self.analyse(position, limits, &request, &listener).swap_remove(0)
    }

    /// The first `most` winning moves, by heap and then fewest taken.
    pub fn winning_moves(
        &mut self,
        position: &Position,
        most: usize,
        limits: &Limits,
    ) -> WinningMoves {
        let whole = self.solve(position, limits, &mut |_| ());
        let wanted = most.saturating_add(1);
        let (mut moves, mut complete) = (Vec::new(), whole.outcome.is_proved());
        if whole.outcome == Outcome::Win && whole.basis == Basis::Theory {
            (moves, complete) =
                self.theory.winning_moves(&self.rules.game, position, wanted, limits);
        } else if whole.outcome == Outcome::Win {
            let game = self.rules.game.clone();
            let limits = Limits {
                depth: limits.depth.map(|depth| depth.saturating_sub(1)),
                ..limits.clone()
            };
            for played in game.moves(position) {
                let reply = self.solve(&position.after(played), &limits, &mut |_| ());
                moves.extend((reply.outcome == Outcome::Loss).then_some(played));
                complete &= reply.outcome.is_proved();
                if moves.len() == wanted || reply.halt.is_some() {
                    break;
                }
            }
        }
        let more = moves.len() > most;
        moves.truncate(most);
        if moves.is_empty() && !more && whole.outcome == Outcome::Win {
            moves.extend(whole.best);
        }
        WinningMoves { moves, more, complete }
    }

    /// Why `solution`, which this solver gave for `position`, is as it is, in a sentence or two.
    pub fn explain(&self, position: &Position, solution: &Solution) -> String {
        let winning = solution.best.filter(|_| solution.outcome == Outcome::Win);
        match solution.basis {
            Basis::GameOver => {
                let fate = if solution.outcome == Outcome::Win {
                    "misère play wins"
                } else {
                    "normal play loses"
                };
                format!("The player to move has no move, which in {fate}.")
            }
            Basis::Theory => self.theory.reason(position, winning).unwrap_or_default(),
            Basis::Search => match winning {
                Some(played) => format!("Search proves that every reply to {played} loses."),
                None => "Search proves that every move has a winning reply.".to_owned(),
            },
            Basis::Guess => match &solution.shortfall {
                Some(why) => format!("Nothing is proved: {why}."),
                None => format!("Nothing is forced within {}.", count(solution.depth, "move")),
            },
        }
    }

    /// The heaps' nim-values, if their binary columns decide the position and a call to
    /// [`solve`](Self::solve) has computed them. In Nim they are the heaps themselves.
    pub(crate) fn nim_values(&self, position: &Position) -> Option<Vec<u64>> {
        self.theory.nim_values(position)
    }

    /// Computes what theory it can for `position`, for [`Self::known_outcome`].
    pub(crate) fn prepare_for(&mut self, position: &Position, limits: &Limits) {
        if self.eval == Eval::Exact {
            // What is not reached stays unknown.
            let _ = self.prepare(largest_heap(position), limits, &|_| ());
        }
    }

    /// The outcome by the theory at hand, which [`Eval::None`] does not consult.
    pub(crate) fn known_outcome(&self, position: &Position) -> Outcome {
        if self.eval == Eval::Exact { self.theory.outcome_of(position) } else { Outcome::Unknown }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("rules", &self.rules)
            .field("eval", &self.eval)
            .finish_non_exhaustive()
    }
}
