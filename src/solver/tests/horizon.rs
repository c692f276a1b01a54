//! With a depth, minimax decides, and theory judges only the horizon.

use super::*;
use crate::game::{Game, Move, Ruleset, Theorem, Turns};
use crate::search::Halt;
use crate::solver::DecidedBy;

fn nim_to_depth(heaps: &[u64], depth: u64) -> Solution {
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    solver(&Rules::default(), Eval::Exact).solve(&heaps.to_vec().into(), &limits, &mut |_| ())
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
        vec![1, 3, 5, 7].into()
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
        let hash =
            position.heaps().iter().fold(1, |hash, size| crate::search::random::mix(hash ^ size));
        Outcome::win_if(hash % 4 != 0)
    }

    fn reason(&self, _: &Position, _: Play) -> String {
        "By chance.".to_owned()
    }

    fn winning_turn(&self, position: &Position, _: Play) -> Option<Turn> {
        self.turns(position).last()
    }
}

/// The textbook algorithm in misère play, with the theorem at the horizon.
fn minimax(game: &Game, position: &Position, depth: u64) -> Outcome {
    if depth == 0 && !game.is_over(position) {
        return Misjudged.outcome(position, Play::Misere);
    }
    let options = game.turns(position).map(|turn| game.after(position, &turn));
    options.map(|option| -minimax(game, &option, depth - 1)).max().unwrap_or(Outcome::Win)
}

#[test]
fn the_outcome_and_the_move_are_those_of_textbook_minimax() {
    let (game, mut overruled) = (Game::from(Misjudged), 0);
    for (position, depth) in
        all_positions(3, 3).flat_map(|at| (1..5).map(move |depth| (at.clone(), depth)))
    {
        let mut solver = Solver::new(Rules { game: game.clone(), play: Play::Misere });
        let (limits, request) = (
            Limits { depth: Some(depth), ..Limits::default() },
            Request { distances: false, ..Request::default() },
        );
        let found = solver.analyse(&position, &limits, &request, &mut |_| (), &|_| ()).remove(0);
        assert_eq!(found.outcome, minimax(&game, &position, depth), "{position} to {depth}");
        if let Some(best) = found.best {
            assert_eq!(-minimax(&game, &game.after(&position, &best), depth - 1), found.outcome);
        }
        overruled += u32::from(found.outcome != Misjudged.outcome(&position, Play::Misere));
    }
    assert!(overruled > 50, "{overruled}");
}

#[test]
fn a_loss_needs_every_move_seen_and_each_ply_costs_more() {
    let found = [1, 2, 3, 4].map(|depth| nim_to_depth(&[7, 9, 14], depth));
    assert!(found[0].nodes > 30 && found.is_sorted_by(|less, more| less.nodes < more.nodes));
    for (depth, found) in (1..).zip(found) {
        assert_eq!((found.outcome, found.depth(), found.halt()), (Outcome::Loss, depth, None));
        assert_eq!(found.decided_by, DecidedBy::Theory);
    }
}

#[test]
fn a_search_that_sees_every_line_end_needs_no_theory_and_goes_no_deeper() {
    let found = nim_to_depth(&[1, 2, 1], 1_000_000);
    assert_eq!(
        (found.decided_by, found.depth(), found.distance()),
        (DecidedBy::Search, 4, Some(4))
    );
    assert_eq!(found.line().map(Turn::to_string).collect::<Vec<_>>(), ["2:1", "1:1", "2:1", "3:1"]);
    let found = nim_to_depth(&[7, 9, 14], 1_000_000);
    assert_eq!((found.decided_by, found.halt()), (DecidedBy::Search, None));
    assert!(found.depth() <= 30 && found.distance() <= Some(found.depth()));
}

#[test]
fn past_the_budget_the_depth_is_the_last_finished_and_theory_gives_the_move() {
    let huge = 1 << 60;
    for (heaps, outcome, depth) in [
        ([huge, huge], Outcome::Loss, 0),
        ([huge, huge + 5], Outcome::Win, 1),
        ([3000, 3000], Outcome::Loss, 4),
    ] {
        let found = nim_to_depth(&heaps, 50);
        assert_eq!(
            (found.outcome, found.decided_by, found.halt()),
            (outcome, DecidedBy::Theory, Some(Halt::Nodes))
        );
        assert!(found.depth().abs_diff(depth) <= depth / 2 && found.nodes < 1_000_000, "{found:?}");
        assert!(outcome == Outcome::Loss || found.best == "2:5".parse().ok());
    }
}

#[test]
fn depth_0_consults_nothing() {
    for heaps in [[3, 4, 5], [1, 1, 9], [5, 5, 40]] {
        let found = nim_to_depth(&heaps, 0);
        assert_eq!(
            (found.outcome, found.decided_by, found.best),
            (Outcome::Unknown, DecidedBy::Guess, "3:1".parse().ok())
        );
    }
}

#[test]
fn beyond_the_quotient_nothing_is_claimed_from_past_the_horizon() {
    let mut solver = solver(&rules("grundy", Play::Misere), Eval::Exact);
    let position = Position::from(vec![60, 61, 62]);
    assert!(solve(&mut solver, &position).outcome.is_proved());
    let found = &to_depth(&mut solver, &position, 2, Request::default())[0];
    assert_eq!((found.outcome, found.depth()), (Outcome::Unknown, 2));
}
