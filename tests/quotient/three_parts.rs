//! Rules that split a heap in three, against brute force on their definition.

use bouton::game::{Game, Play, Position, Rules};
use bouton::search::{Limits, Outcome};
use bouton::solver::Solver;
use bouton::theory::values::NimValues;
use proptest::prelude::*;

use super::laws::positions;
use super::{game, is_lost, seeded, small_quotient};
use crate::common::oracle::Oracle;

/// The most sticks in a position.
const STICKS: u64 = 13;

/// Each kind of move: how many sticks it takes, and how many heaps it leaves.
type Moves = Vec<(u64, usize)>;

fn any_moves() -> impl Strategy<Value = Moves> {
    let others = prop::collection::vec((1..4u64, 0..4usize), 0..4);
    (0..3u64, others).prop_map(|(take, others)| [vec![(take, 3)], others].concat())
}

fn as_rule(moves: &Moves) -> Game {
    let choice = |&(take, heaps): &(u64, usize)| match heaps {
        0 => format!("0 if n == {take}"),
        1 => format!("n-{take} if n > {take}"),
        2 => format!("a, n-{take}-a for a in 1..n-{take}-1"),
        _ => format!("a, b, n-{take}-a-b for a in 1..n for b in 1..n-{take}-a-1"),
    };
    game(&format!("n -> {}", moves.iter().map(choice).collect::<Vec<_>>().join(" | ")))
}

fn oracle(moves: Moves, play: Play) -> Oracle<Vec<u64>> {
    let options = move |heaps: &Vec<u64>| {
        let mut options = Vec::new();
        for (index, &size) in heaps.iter().enumerate() {
            for parts in positions(size, size) {
                if moves.contains(&(size - parts.iter().sum::<u64>(), parts.len())) {
                    let mut option = [&heaps[..index], &heaps[index + 1..], &parts].concat();
                    option.sort_unstable();
                    options.push(option);
                }
            }
        }
        options
    };
    Oracle::new(options, move |_| play == Play::Misere)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn quotients_and_nim_values_agree_with_brute_force(moves in any_moves()) {
        let (game, mut oracle) = (as_rule(&moves), oracle(moves, Play::Misere));
        let quotient = small_quotient(&game, STICKS, 200);
        prop_assert!(quotient.last_heap() >= 6 && quotient.period().is_none());
        for heaps in positions(STICKS + 4, quotient.last_heap()) {
            prop_assert_eq!(is_lost(&quotient, &heaps), !oracle.wins(&heaps), "{:?}", heaps);
        }
        let mut values = NimValues::new(&game);
        values.reach(STICKS, &Limits::default()).unwrap();
        for heap in 0..=STICKS {
            prop_assert_eq!(values.get(heap), Some(oracle.nim_value(&vec![heap])));
        }
    }

    #[test]
    fn outcomes_and_winning_moves_agree_with_brute_force(moves in any_moves(), misere: bool) {
        let play = if misere { Play::Misere } else { Play::Normal };
        let (game, mut oracle) = (as_rule(&moves), oracle(moves, play));
        let (mut solver, limits) = (Solver::new(Rules { game: game.clone(), play }), Limits::default());
        for heaps in positions(STICKS, STICKS) {
            let position = Position::from(heaps.clone());
            let solution = solver.solve(&position, &limits, &mut |_| ());
            let expected = if oracle.wins(&heaps) { Outcome::Win } else { Outcome::Loss };
            prop_assert_eq!(solution.outcome, expected, "{}", position);
            let wins = |turn: &_| !oracle.wins(&game.after(&position, turn).heaps().to_vec());
            let winning: Vec<_> = game.turns(&position).filter(wins).collect();
            prop_assert!(winning.is_empty() || winning.contains(&solution.best.unwrap()));
            prop_assert_eq!(solver.winning_moves(&position, 1000, &limits).moves, winning);
        }
    }
}

/// Large heaps are tested against the two laws, and get no level of the tower.
#[test]
fn outcomes_follow_from_options_on_large_heaps() {
    for moves in [vec![(0, 3)], vec![(1, 3), (1, 1), (1, 0)], vec![(1, 3), (1, 2), (1, 1), (1, 0)]]
    {
        let game = as_rule(&moves);
        let quotient = small_quotient(&game, 50, 200);
        let heaps: Vec<u64> = (0..=quotient.last_heap()).collect();
        super::laws::check_outcomes_follow_from_options(&game, &quotient, &heaps, &heaps[..7]);
    }
}
