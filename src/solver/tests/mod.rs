//! The solver against brute force, a plain recursive minimax and published outcomes.

mod depth;
mod limits;
#[path = "../../../tests/common/oracle.rs"]
#[allow(dead_code, reason = "these tests need only a part of it")]
mod oracle;
mod proofs;

use std::iter::repeat_n;

use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::{DecidedBy, Eval, Request, SieveSearch, Solution, Solver};
use crate::game::Play::{Misere, Normal};
use crate::game::{Play, Position, Rules, Turn};
use crate::search::Outcome::{Loss, Unknown, Win};
pub(super) use crate::search::tests::seeded;
use crate::search::{Halt, Limits, Outcome, Threads, TranspositionTable};
use crate::theory::Theory;

pub(super) fn rules(game: &str, play: Play) -> Rules {
    Rules { game: game.parse().unwrap(), play }
}

fn at(heaps: &[u64]) -> Position {
    heaps.to_vec().into()
}

fn up_to_nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn exact(game: &str, play: Play) -> Solver {
    Solver::new(rules(game, play))
}

fn pure(game: &str, play: Play) -> Solver {
    Solver::of(&rules(game, play), Eval::None)
}

impl Solver {
    fn of(rules: &Rules, eval: Eval) -> Self {
        Self { eval, ..Self::new(rules.clone()) }
    }

    /// With threads that share even a tiny search, and perhaps with tables that forget all the time.
    fn strained(mut self, threads: usize, tiny: bool) -> Self {
        self.threads = Threads::eager(threads);
        if tiny {
            self.table = TranspositionTable::tiny();
            self.sieve = Some(SieveSearch::tiny(&self.rules, self.eval));
        }
        self
    }

    /// Takes the quotient to `heap`, and lets it go no further by itself.
    fn end_quotient_at(&mut self, heap: u64) {
        let Theory::Heaps(heaps) = &mut self.theory else { panic!("{self:?}") };
        heaps.end_quotient_at(heap, 1_000_000);
    }

    fn within(&mut self, position: &Position, limits: &Limits) -> Solution {
        self.solve(position, limits, &mut |_| ())
    }

    fn prove(&mut self, position: &Position) -> Solution {
        self.within(position, &Limits::default())
    }

    /// What the daemon asks for `go depth`.
    fn go(&mut self, position: &Position, depth: u64, request: &Request) -> Vec<Solution> {
        let limits = Limits { depth: Some(depth), ..Limits::default() };
        self.analyse(position, &limits, request, &mut |_| (), &|_| ())
    }

    fn go_depth(&mut self, position: &Position, depth: u64) -> Solution {
        self.go(position, depth, &Request::default()).remove(0)
    }
}

/// Every position of up to `heaps` heaps of up to `sticks` sticks.
fn all_positions(heaps: usize, sticks: u64) -> impl Iterator<Item = Position> {
    let of_length = move |length| repeat_n(0..=sticks, length).multi_cartesian_product();
    (0..=heaps).flat_map(of_length).map(Position::from)
}

pub(super) fn any_code() -> impl Strategy<Value = String> {
    prop_oneof![12 => "[04]\\.[0-7]{1,4}", 1 => "grundy|0\\.07|0\\.6"]
}

fn any_eval() -> impl Strategy<Value = Eval> {
    prop_oneof![Just(Eval::Exact), Just(Eval::None)]
}

fn any_rules() -> impl Strategy<Value = Rules> {
    let game = prop_oneof![6 => any_code(), 3 => "sub:[1-4](,[1-9]){0,3}", 1 => "nim"];
    (game, prop_oneof![Just(Misere), Just(Normal)]).prop_map(|(game, play)| rules(&game, play))
}

pub(super) fn any_position(heaps: usize, sticks: u64) -> impl Strategy<Value = Position> {
    proptest::collection::vec(0..=sticks, 1..=heaps).prop_map(Position::from)
}

/// The tests' oracle in the solver's terms. It shares only the move generator with the solver.
pub(super) struct BruteForce {
    rules: Rules,
    oracle: oracle::Oracle<Position>,
}

impl BruteForce {
    pub(super) fn new(rules: &Rules) -> Self {
        let Rules { game, play } = rules.clone();
        let options = move |position: &Position| {
            let after = |turn| game.standard_form(&game.after(position, &turn));
            game.turns(position).map(after).collect()
        };
        let oracle = oracle::Oracle::new(options, move |_| play == Misere);
        Self { rules: rules.clone(), oracle }
    }

    /// The outcome, and the plies to the end when the winner hurries and the loser delays.
    pub(super) fn value(&mut self, position: &Position) -> (Outcome, u64) {
        let value = self.oracle.value(position);
        (Outcome::win_if(value.wins), value.plies)
    }

    /// The value of a legal move, for the player who makes it.
    fn value_of(&mut self, position: &Position, played: &Turn) -> (Outcome, u64) {
        let mut after = position.clone();
        self.rules.game.try_play(&mut after, played).unwrap();
        let (outcome, plies) = self.value(&after);
        (-outcome, plies + 1)
    }

    /// The outcome is right, and so is the move: legal, and winning if there is a win.
    fn check(&mut self, position: &Position, solution: &Solution) {
        let context = format!("{} {position}", self.rules);
        assert_eq!(solution.outcome, self.value(position).0, "{context}");
        assert_eq!(solution.best.is_none(), self.rules.game.is_over(position), "{context}");
        if let Some(best) = &solution.best {
            assert_eq!(self.value_of(position, best).0, solution.outcome, "{context}, {best}");
        }
    }
}
