//! Turns, outcomes and nim-values on every small position.

use bouton::game::{Move, Position, Turn};
use itertools::Itertools;

use super::definitions::{oracle, positions_up_to, turns, turns_to};
use super::{after, check_answer, game, solve};

/// Each game with the largest position that is tried.
const GAMES: [(&str, &[u64]); 18] = [
    ("sub:1-4", &[3, 11, 12]),
    ("sub:3-7", &[12, 25]),
    ("sub:2-2", &[9, 9]),
    ("sub:1,3-5", &[12, 20]),
    ("sub:squares", &[12, 30]),
    ("sub:primes", &[12, 30]),
    ("sub:fibonacci", &[12, 25]),
    ("sub:powers-of-2", &[2, 8, 18]),
    ("allbut:2,4", &[2, 9, 18]),
    ("allbut:1", &[9, 14]),
    ("allbut:1-3,7", &[12, 25]),
    ("lasker", &[2, 5, 12]),
    ("wythoff", &[18, 18]),
    ("moore:1", &[3, 4, 5]),
    ("moore:2", &[2, 3, 4, 5]),
    ("moore:3", &[1, 2, 2, 3, 4]),
    ("moore:9", &[2, 2, 3]),
    ("staircase", &[2, 3, 2, 2, 1]),
];

#[test]
fn the_turns_are_those_of_the_definition() {
    for (name, largest) in GAMES {
        let game = game(name);
        // Every turn of any of these games on the largest heaps, so that most are not legal.
        let written = ["moore:9", "lasker"].into_iter().flat_map(|name| turns(name, largest));
        let candidates: Vec<Turn> = written.map(|(turn, _)| turn.parse().unwrap()).collect();
        for heaps in positions_up_to(largest).into_iter().step_by(7) {
            let position = Position::from(heaps.clone());
            let played = |turn: Turn| (turn.to_string(), after(&game, &heaps, &turn));
            let found = game.turns(&position).map(played).sorted().collect_vec();
            let expected = turns(name, &heaps).into_iter().sorted().collect_vec();
            assert_eq!(found, expected, "{name} {heaps:?}");
            assert_eq!(game.is_over(&position), expected.is_empty());
            for turn in &candidates {
                // A split may also be named by its larger part.
                let names_larger_part =
                    |played: &Move| played.stay() > Some(heaps[played.heap - 1] / 2);
                let is_legal = expected.iter().any(|(legal, _)| *legal == turn.to_string());
                if !turn.moves().iter().any(names_larger_part) {
                    let is_accepted = game.check_turn(&position, turn).is_ok();
                    assert_eq!(is_accepted, is_legal, "{name} {heaps:?} {turn}");
                }
            }
        }
    }
}

#[test]
fn outcomes_and_winning_turns_are_right_with_and_without_theory() {
    for (name, largest) in GAMES {
        let positions = positions_up_to(largest);
        for play in ["normal", "misere"] {
            let mut oracle = oracle(name, play == "misere");
            let winning: Vec<_> = positions
                .iter()
                .map(|heaps| turns_to(name, heaps, |left| !oracle.wins(left)))
                .collect();
            for eval in ["exact", "none"] {
                let answers =
                    solve(name, &format!("--play {play} --eval {eval} --all"), &positions);
                for ((heaps, answer), winning) in positions.iter().zip(answers).zip(&winning) {
                    let case = format!("{play} {name} {heaps:?} under {eval}: {answer}");
                    check_answer(&answer, oracle.wins(heaps), winning, &case);
                }
            }
        }
    }
}

#[test]
fn the_theorems_give_nim_values_and_the_turns_to_each() {
    for (name, largest) in GAMES.into_iter().filter(|(name, _)| !game(name).has_independent_heaps())
    {
        let (game, mut oracle) = (game(name), oracle(name, false));
        let theorem = game.theorem().unwrap();
        for heaps in positions_up_to(largest) {
            let position = Position::from(heaps.clone());
            let value = oracle.nim_value(&heaps).into();
            assert_eq!(theorem.nim_value(&position), Some(value), "{name} {heaps:?}");
            for value in 0..9 {
                let Some(named) = theorem.turns_to(&position, value.into()) else { continue };
                let named = named.map(|turn| turn.to_string()).sorted().collect_vec();
                let expected = turns_to(name, &heaps, |left| oracle.nim_value(left) == value);
                assert_eq!(named, expected, "{name} {heaps:?} to {value}");
            }
        }
    }
}

/// With values above 63 the sets in Moore's table have several words.
#[test]
fn moores_table_holds_large_values() {
    let (game, mut oracle) = (game("moore:2"), oracle("moore:2", false));
    for heaps in [vec![1, 2, 70], vec![2, 1, 66], vec![1, 1, 64]] {
        let value = game.theorem().unwrap().nim_value(&heaps.clone().into());
        assert_eq!(value, Some(oracle.nim_value(&heaps).into()), "{heaps:?}");
    }
}
