//! Sums of different games, against brute force over their parts.

use bouton::game::{Move, Random, Turn};
use itertools::Itertools;
use serde_json::Value;

use super::{after, check_answer, game};
use crate::common::oracle::Oracle;
use crate::common::program::bouton;

const GAMES: [&str; 9] =
    ["nim", "kayles", "grundy", "lasker", "sub:2-3", "allbut:2", "wythoff", "moore:2", "staircase"];

/// A sum as a list of games with their heaps.
type Terms = Vec<(&'static str, Vec<u64>)>;

/// Each turn as the sum numbers it, with the terms that it leaves.
fn options(terms: &Terms) -> Vec<(String, Terms)> {
    let mut options = Vec::new();
    for (index, (name, heaps)) in terms.iter().enumerate() {
        let before: usize = terms[..index].iter().map(|(_, heaps)| heaps.len()).sum();
        for turn in game(name).turns(&heaps.clone().into()) {
            let mut left = terms.clone();
            left[index].1 = after(&game(name), heaps, &turn);
            let moves = turn.moves().iter().map(|&it| Move { heap: it.heap + before, ..it });
            options.push((moves.collect::<Turn>().to_string(), left));
        }
    }
    options
}

fn written(terms: &Terms) -> String {
    terms.iter().map(|(name, heaps)| format!("{name}({})", heaps.iter().join(", "))).join(" + ")
}

#[test]
fn every_pair_of_games_agrees_with_brute_force_in_both_plays() {
    let mut random = Random::new(15);
    let mut term = |name| (name, vec![random.below(5), random.below(4)]);
    let pairs = GAMES.into_iter().flat_map(|first| GAMES.map(|second| [first, second]));
    let sums: Vec<Terms> = pairs.map(|names| names.map(&mut term).into()).collect();
    let list: String = sums.iter().map(|terms| written(terms) + "\n").collect();
    for play in ["normal", "misere"] {
        let mut oracle = Oracle::new(
            |terms| options(terms).into_iter().map(|(_, left)| left).collect(),
            move |_| play == "misere",
        );
        for eval in ["exact", "none"] {
            let run = bouton(&format!("solve --play {play} --eval {eval} --all --json --file -"));
            let answers = run.run_with_input(list.clone()).with_status(0).json_lines();
            assert_eq!(answers.len(), sums.len());
            for (terms, answer) in sums.iter().zip(answers) {
                let context = format!("{play} {}, {eval}: {answer}", written(terms));
                let winning = options(terms).into_iter().filter(|(_, left)| !oracle.wins(left));
                let winning = winning.map(|(turn, _)| turn).sorted().collect_vec();
                check_answer(&answer, oracle.wins(terms), &winning, &context);
                if (play, eval) == ("normal", "exact") {
                    let values: Vec<u64> =
                        terms.iter().map(|term| oracle.nim_value(&vec![term.clone()])).collect();
                    assert_eq!(answer["values"], Value::from(values), "{context}");
                    assert_eq!(answer["value"], oracle.nim_value(terms), "{context}");
                }
            }
        }
    }
}

#[test]
fn huge_parts_are_decided_by_their_values_or_not_at_all() {
    let solve = |sum: &str| bouton("solve --play normal --json").arg(sum).run().json();
    let max = u64::MAX;
    assert_eq!(solve(&format!("nim({max}) + staircase({}, 1)", max - 1))["move"], "1:1");
    assert_eq!(solve("kayles(1000000000000) + nim(1)")["outcome"], "loss");
    // Equal heaps of Wythoff's game are a win, though no formula gives their value.
    assert_eq!(solve("wythoff(1000000000000, 1000000000000) + nim(2, 2)")["outcome"], "win");
    assert_eq!(solve("wythoff(1000000000000, 1000000000000) + nim(2)")["outcome"], "unknown");
}

#[test]
fn a_bad_term_is_named() {
    for (sum, cause) in [
        ("kayls(5) + nim(3)", "'kayls' is not a game"),
        ("kayles(5) nim(3)", "+ between terms"),
        ("kayles(5) + wythoff(1, 2, 3)", "'wythoff(1, 2, 3)'"),
        ("kayles(5) + nim()", "no heaps"),
        ("kayles(-5) + nim(1)", "negative"),
    ] {
        bouton("solve").arg(sum).run().with_status(2).says(cause);
    }
}
