//! The loop and its helpers on a toy game. The solver's tests hold them to brute force.

use std::collections::HashSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use proptest::test_runner::{Config, RngSeed};

use super::*;

/// The settings of a property test that tries the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1901), failure_persistence: None, ..Config::default() }
}

/// One heap, from which a move takes one to three sticks. The multiples of four lose.
#[derive(Clone)]
pub(super) struct Sticks(pub u64);

impl Board for Sticks {
    type Move = u64;
    type Cursor = std::ops::RangeInclusive<u64>;

    fn result(&self) -> Option<Outcome> {
        (self.0 == 0).then_some(Outcome::Loss)
    }

    fn cursor(&mut self, _: Goal) -> Self::Cursor {
        1..=self.0.min(3)
    }

    fn next_move(&mut self, cursor: &mut Self::Cursor) -> Option<u64> {
        cursor.next()
    }

    fn make(&mut self, take: &u64) {
        self.0 -= take;
    }

    fn unmake(&mut self, take: &u64) {
        self.0 += take;
    }

    /// Knows the positions of 50 to 100 sticks.
    fn evaluate(&self, _: Goal) -> Outcome {
        let is_known = (50..=100).contains(&self.0);
        if is_known { Outcome::win_if(!self.0.is_multiple_of(4)) } else { Outcome::Unknown }
    }
}

impl Keyed for Sticks {
    fn key(&self) -> Key {
        Key::of(self.0)
    }

    fn key_after(&self, take: &u64) -> Key {
        Key::of(self.0 - take)
    }
}

/// Recalls nothing, and lists each position with its cost.
#[derive(Default)]
struct Costs(Vec<(u64, u64)>);

impl Cache<Sticks> for Costs {
    fn get(&mut self, _: &Sticks, _: Goal) -> Option<Outcome> {
        None
    }

    fn put(&mut self, board: &Sticks, _: Goal, _: Outcome, cost: u64) {
        self.0.push((board.0, cost));
    }
}

fn prove(sticks: u64, cache: &mut impl Cache<Sticks>) -> (Outcome, Option<u64>) {
    let budget = &mut Budget::default();
    let answer = Search { board: &mut Sticks(sticks), cache, budget }.minimax(Goal::PROOF);
    answer.map(|answer| (answer.outcome, answer.best)).unwrap()
}

#[test]
fn the_best_move_is_the_first_that_gives_the_outcome() {
    for sticks in 1..14 {
        let expected = (Outcome::win_if(sticks % 4 > 0), Some((sticks % 4).max(1)));
        assert_eq!(prove(sticks, &mut Costs::default()), expected, "{sticks}");
    }
}

#[test]
fn a_position_costs_those_that_were_visited_below_it() {
    let mut costs = Costs::default();
    prove(2, &mut costs);
    assert_eq!(costs.0, [(0, 0), (1, 1), (0, 0), (2, 3)]);
}

#[test]
fn a_dear_proof_outlasts_cheap_ones() {
    let table = TranspositionTable::tiny();
    table.keep_proof(Key::of(0), Outcome::Loss, 1000);
    for part in 1..1000 {
        table.keep_proof(Key::of(part), Outcome::Win, 500);
    }
    assert_eq!(table.proved(Key::of(0)), Outcome::Loss);
}

#[test]
fn each_half_of_a_key_tells_parts_apart() {
    let parts: HashSet<u64> = (0..64).flat_map(|bit| (0..64).map(move |low| low << bit)).collect();
    for half in 0..2 {
        let halves: HashSet<u64> = parts.iter().map(|&part| Key::of(part).0[half]).collect();
        assert_eq!(halves.len(), parts.len());
    }
}

/// The counts at which a budget looks at the clock, when each position from `slow_from` on is slow.
fn looks(positions: u64, slow_from: u64) -> Vec<u64> {
    let (limits, mut looks) = (Limits::default(), Vec::new());
    let mut on_poll = |progress| {
        let Progress::Search(nodes) = progress else { panic!("{progress}") };
        looks.push(nodes);
        std::ops::ControlFlow::Continue(())
    };
    let mut budget = Budget::new(&limits, &mut on_poll);
    for position in 0..positions {
        budget.spend(1).unwrap();
        if position >= slow_from {
            std::thread::sleep(Duration::from_micros(20));
        }
    }
    looks
}

#[test]
fn the_clock_is_seen_seldom_among_quick_positions_and_after_each_slow_one() {
    let looks = looks(102_000, 100_000);
    assert!(looks.windows(2).all(|pair| pair[1] - pair[0] <= 512));
    assert!(looks.len() < 50_000, "{}", looks.len());
    assert!(looks.ends_with(&[101_998, 101_999, 102_000]));
}

#[test]
fn a_budget_bounds_the_line_unless_told_not_to_and_counts_what_others_visit() {
    let (mut budget, longest) = (Budget::default(), Limits::MAX_LINE as usize);
    assert_eq!(budget.spend(longest), Ok(()));
    for more in [1, 9] {
        assert_eq!(budget.spend(longest + more), Err(Halt::LineTooLong));
    }
    let mut budget = budget.with_line_limit(usize::MAX);
    budget.add(10);
    assert_eq!((budget.spend(longest + 1), budget.nodes()), (Ok(()), 13));
}

/// The outcome of 203 sticks within `depth` plies, and the positions that were counted.
fn as_a_team(threads: usize, depth: u32, limits: &Limits) -> (Outcome, u64) {
    let table = TranspositionTable::new(1).unwrap();
    let cache = &mut TableCache { table: &table, keeps_distances: false };
    let mut search = Search { board: &mut Sticks(203), cache, budget: &mut limits.into() };
    let answer = search.minimax_on(Threads::eager(threads), Goal::within(Outcome::Win, depth));
    (answer.unwrap().outcome, search.budget.nodes())
}

#[test]
fn a_team_heeds_the_evaluation_and_under_a_limit_on_positions_is_one_thread() {
    // With no evaluation the win would take 101 plies.
    assert_eq!(as_a_team(3, 60, &Limits::default()).0, Outcome::Win);
    let counted = Limits { nodes: Some(u64::MAX), ..Limits::default() };
    assert_eq!(as_a_team(3, 60, &counted), as_a_team(1, 60, &Limits::default()));
}

/// Recalls nothing, and counts the visits of the leader and of its helpers. Once the helpers have
/// started, the leader waits for them to make a thousand.
#[derive(Clone, Copy)]
struct Visits<'a> {
    leader: ThreadId,
    counts: &'a [AtomicU64; 2],
}

impl Cache<Sticks> for Visits<'_> {
    fn get(&mut self, _: &Sticks, _: Goal) -> Option<Outcome> {
        let [own, helped] = self.counts;
        if thread::current().id() != self.leader {
            helped.fetch_add(1, SeqCst);
        } else if own.fetch_add(1, SeqCst) == 100 {
            let patience = Instant::now() + Duration::from_mins(1);
            while helped.load(SeqCst) < 1000 && Instant::now() < patience {
                thread::yield_now();
            }
        }
        None
    }

    fn put(&mut self, _: &Sticks, _: Goal, _: Outcome, _: u64) {}
}

#[test]
fn a_team_counts_its_helpers_positions_once() {
    let counts = Default::default();
    let cache = &mut Visits { leader: thread::current().id(), counts: &counts };
    let budget = &mut Budget::default();
    let mut search = Search { board: &mut Sticks(16), cache, budget };
    assert_eq!(search.minimax_on(Threads::eager(2), Goal::PROOF).unwrap().outcome, Outcome::Loss);
    let [own, helped] = counts.map(AtomicU64::into_inner);
    // A helper's last stint goes uncounted.
    assert!((own + 500..=1 + own + helped).contains(&budget.nodes()), "{own} {helped}");
}
