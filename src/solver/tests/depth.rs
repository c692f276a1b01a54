//! Searches to a depth: what they claim, their distances and their lines. Minimax decides, and theory
//! judges only the horizon.

use super::*;
use crate::game::{Move, Ruleset, Theorem, Turns};
use crate::search::random::mix;
use crate::solver::sorted_board::MoveBySize;

/// The textbook algorithm, with no table, no pruning and no symmetry. The game's theorem, if it has
/// one, judges the horizon.
fn minimax(rules: &Rules, position: &Position, depth: u64) -> Outcome {
    let Rules { game, play } = rules;
    if depth == 0 && !game.is_over(position) {
        return game.theorem().map_or(Unknown, |theorem| theorem.outcome(position, *play));
    }
    let outcome_of = |turn| -minimax(rules, &game.after(position, &turn), depth - 1);
    game.turns(position).map(outcome_of).max().unwrap_or(Outcome::win_if(*play == Misere))
}

/// The outcome and distance are the true ones if they lie within `depth`, and the line keeps to them.
fn check_line(
    brute: &mut BruteForce,
    position: &Position,
    value: (Outcome, u64),
    solution: &Solution,
    depth: u64,
) {
    let context = format!("{} {position} at depth {depth}: {solution:?}", brute.rules);
    let Some(best) = &solution.best else { return assert_eq!(value.1, 0, "{context}") };
    if value.1 > depth {
        assert_eq!(solution.distance, None, "{context}");
        let (outcome, plies) = brute.value_of(position, best);
        return assert!(outcome == Win || plies > depth, "{context}");
    }
    assert_eq!((solution.outcome, solution.distance), (value.0, Some(value.1)), "{context}");
    let (mut reached, mut left) = (position.clone(), value);
    for played in solution.line() {
        assert_eq!(brute.value_of(&reached, played), left, "{context}");
        (reached, left) = (brute.rules.game.after(&reached, played), (-left.0, left.1 - 1));
    }
    assert_eq!(left.1, 0, "{context}");
}

#[test]
fn eval_none_agrees_with_plain_minimax_at_every_depth() {
    for play in [Misere, Normal] {
        let rules = rules("nim", play);
        let mut solver = Solver::of(&rules, Eval::None);
        for position in all_positions(3, 3) {
            // Deepest first, so that the table knows more than the shallow searches may say.
            for depth in (0..=10).rev() {
                let found = solver.go_depth(&position, depth).outcome;
                let expected = minimax(&rules, &position, depth);
                assert_eq!(found, expected, "{rules} {position} at {depth}");
            }
        }
    }
}

#[test]
fn nim_distances_and_lines_are_exact_on_every_small_position() {
    for (play, eval) in iproduct!([Misere, Normal], [Eval::Exact, Eval::None]) {
        let rules = rules("nim", play);
        let (mut solver, mut brute) = (Solver::of(&rules, eval), BruteForce::new(&rules));
        for position in all_positions(4, 5) {
            let value = brute.value(&position);
            for depth in [value.1 + 1, value.1.max(1), value.1.max(2) - 1] {
                let solution = &solver.go_depth(&position, depth);
                check_line(&mut brute, &position, value, solution, depth);
                let known = eval == Eval::Exact || value.1 <= depth;
                assert_eq!(solution.outcome, if known { value.0 } else { Unknown });
                assert!(solution.depth <= depth);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn pure_search_finds_what_is_forced_and_no_more(rules in any_rules(), position in any_position(3, 6), depth in 1..12_u64, threads in 1..3_usize, tiny: bool, choice in 0..6_usize) {
        let (mut solver, mut brute) = (Solver::of(&rules, Eval::None).strained(threads, tiny), BruteForce::new(&rules));
        let value = brute.value(&position);
        let tie_break = rules.game.turns(&position).nth(choice);
        let solution = &solver.go(&position, depth, &Request { tie_break: tie_break.clone(), ..Request::default() })[0];
        prop_assert_eq!(solution.outcome, if value.1 <= depth { value.0 } else { Unknown });
        if let Some(tie_break) = tie_break.filter(|played| value.1 > depth && brute.value_of(&position, played).1 > depth) {
            prop_assert_eq!(MoveBySize::of(&position, solution.best.as_ref().unwrap()), MoveBySize::of(&position, &tie_break));
        }
        check_line(&mut brute, &position, value, solution, depth);
    }

    #[test]
    fn several_lines_are_the_best_moves_in_order(rules in any_rules(), position in any_position(3, 5), lines in 2..6_usize, eval in any_eval(), odd_only: bool) {
        let (mut solver, mut brute) = (Solver::of(&rules, eval), BruteForce::new(&rules));
        let moves: Vec<Turn> = rules.game.turns(&position).step_by(1 + usize::from(odd_only)).collect();
        let mut values: Vec<_> = moves.iter().map(|played| brute.value_of(&position, played)).collect();
        values.sort_by_key(|&(outcome, plies)| (-outcome, outcome.sign() * plies.cast_signed()));
        let request = Request { lines, candidates: if odd_only { moves.clone() } else { Vec::new() }, ..Request::default() };
        let solutions = solver.go(&position, 40, &request);
        prop_assert_eq!(solutions.len(), moves.len().clamp(1, lines));
        for (solution, value) in solutions.iter().zip(values) {
            prop_assert!(moves.contains(solution.best.as_ref().unwrap()));
            check_line(&mut brute, &position, value, solution, 40);
        }
    }
}

#[test]
fn long_steps_still_find_the_exact_distance() {
    for (sticks, play) in [(200, Normal), (301, Misere), (302, Misere)] {
        let (rules, position) = (rules("one-or-two", play), at(&[sticks]));
        let mut brute = BruteForce::new(&rules);
        let value = brute.value(&position);
        for depth in [value.1 - 1, value.1, 5000] {
            let solution = &Solver::of(&rules, Eval::None).go_depth(&position, depth);
            check_line(&mut brute, &position, value, solution, depth);
        }
    }
}

#[test]
fn a_line_longer_than_the_tables_weights_keeps_its_length() {
    let mut solver = pure("nim", Normal);
    let position = Position::from(vec![1; 9001]);
    for (depth, distance) in [(100_000, Some(9001)), (9000, None), (9001 - 4096, None)] {
        assert_eq!(solver.go_depth(&position, depth).distance, distance);
    }
}

#[test]
fn among_too_many_moves_to_rank_the_best_still_comes_first() {
    for eval in [Eval::Exact, Eval::None] {
        let mut solver = Solver::of(&rules("nim", Normal), eval);
        let solutions = solver.go(&at(&[5000]), 1, &Request { lines: 3, ..Request::default() });
        let moves = solutions.iter().map(|solution| solution.best.as_ref().unwrap().to_string());
        assert_eq!(moves.collect::<Vec<_>>(), ["1:5000", "1:1", "1:2"]);
        assert_eq!(solutions[0].distance, Some(1));
    }
}

#[test]
fn a_lost_position_is_played_slowly() {
    let mut solver = exact("nim", Normal);
    for depth in [1, 2, 9] {
        let solution = &solver.go_depth(&at(&[3, 1 << 50, (1 << 50) + 3]), depth);
        assert_eq!((solution.outcome, &solution.best), (Loss, &"3:1".parse().ok()));
    }
}

fn nim_to_depth(heaps: &[u64], depth: u64) -> Solution {
    exact("nim", Misere).go_depth(&at(heaps), depth)
}

/// Nim, with a theorem that is wrong about half of the time. An answer then shows where it was asked.
struct Misjudged;

impl Ruleset for Misjudged {
    fn name(&self) -> String {
        "misjudged".to_owned()
    }

    fn rule(&self) -> String {
        "As in Nim.".to_owned()
    }

    fn start(&self) -> Position {
        at(&[3, 4, 5])
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        Box::new((1..).zip(position.heaps()).flat_map(|(heap, &size)| {
            (1..=size).map(move |take| Move { heap, take, split: None }.into())
        }))
    }

    fn theorem(&self) -> Option<&dyn Theorem> {
        Some(self)
    }
}

impl Theorem for Misjudged {
    fn outcome(&self, position: &Position, _: Play) -> Outcome {
        let hash = position.heaps().iter().fold(1, |hash, size| mix(hash ^ size));
        Outcome::win_if(hash % 4 != 0)
    }

    fn reason(&self, _: &Position, _: Play) -> String {
        "By chance.".to_owned()
    }

    fn winning_turn(&self, position: &Position, _: Play) -> Option<Turn> {
        self.turns(position).last()
    }
}

#[test]
fn the_outcome_and_the_move_are_those_of_textbook_minimax() {
    let (rules, mut overruled) = (Rules { game: Misjudged.into(), play: Misere }, 0);
    let request = &Request { distances: false, ..Request::default() };
    for (position, depth) in iproduct!(all_positions(3, 3), 1..5) {
        let found = Solver::new(rules.clone()).go(&position, depth, request).remove(0);
        assert_eq!(found.outcome, minimax(&rules, &position, depth), "{position} to {depth}");
        if let Some(best) = found.best {
            let after = rules.game.after(&position, &best);
            assert_eq!(-minimax(&rules, &after, depth - 1), found.outcome);
        }
        overruled += u32::from(found.outcome != Misjudged.outcome(&position, Misere));
    }
    assert!(overruled > 50, "{overruled}");
}

#[test]
fn a_loss_needs_every_move_seen_and_each_ply_costs_more() {
    let found = [1, 2, 3, 4].map(|depth| nim_to_depth(&[7, 9, 14], depth));
    assert!(found[0].nodes > 30 && found.is_sorted_by(|less, more| less.nodes < more.nodes));
    for (depth, found) in (1..).zip(found) {
        assert_eq!((found.outcome, found.depth, found.halt()), (Loss, depth, None));
        assert_eq!(found.decided_by, DecidedBy::Theory);
    }
}

#[test]
fn a_search_that_sees_every_line_end_needs_no_theory_and_goes_no_deeper() {
    let found = nim_to_depth(&[1, 2, 1], 1_000_000);
    assert_eq!((found.decided_by, found.depth, found.distance), (DecidedBy::Search, 4, Some(4)));
    assert_eq!(found.line().map(Turn::to_string).collect::<Vec<_>>(), ["2:1", "1:1", "2:1", "3:1"]);
    let found = nim_to_depth(&[7, 9, 14], 1_000_000);
    assert_eq!((found.decided_by, found.halt()), (DecidedBy::Search, None));
    assert!(found.depth <= 30 && found.distance <= Some(found.depth));
}

#[test]
fn past_the_budget_the_depth_is_the_last_finished_and_theory_gives_the_move() {
    let huge = 1 << 60;
    for (heaps, outcome, depth) in
        [([huge, huge], Loss, 0), ([huge, huge + 5], Win, 1), ([3000, 3000], Loss, 4)]
    {
        let found = nim_to_depth(&heaps, 50);
        assert_eq!((found.outcome, found.decided_by), (outcome, DecidedBy::Theory));
        assert_eq!(found.halt(), Some(Halt::Nodes));
        assert!(found.depth.abs_diff(depth) <= depth / 2 && found.nodes < 1_000_000, "{found:?}");
        assert!(outcome == Loss || found.best == "2:5".parse().ok());
    }
}

#[test]
fn depth_0_consults_nothing() {
    for heaps in [[3, 4, 5], [1, 1, 9], [5, 5, 40]] {
        let found = nim_to_depth(&heaps, 0);
        assert_eq!((found.outcome, found.decided_by), (Unknown, DecidedBy::Guess));
        assert_eq!(found.best, "3:1".parse().ok());
    }
}

#[test]
fn beyond_the_quotient_nothing_is_claimed_from_past_the_horizon() {
    let mut solver = exact("grundy", Misere);
    let position = at(&[60, 61, 62]);
    assert!(solver.prove(&position).outcome.is_proved());
    let found = &solver.go_depth(&position, 2);
    assert_eq!((found.outcome, found.depth), (Unknown, 2));
}
