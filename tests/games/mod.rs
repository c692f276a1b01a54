//! The games: their notation and moves, and their outcomes against brute force, published values and
//! theorems. That is for the built-in games, rule text, the examples and sums.

mod brute_force;
mod contract;
pub mod definitions;
mod examples;
mod huge;
mod lists;
mod moves;
mod notation;
mod random_rules;
mod rule_text;
mod sums;
mod values;

use bouton::game::{Game, Play, Position, Turn};
use itertools::Itertools;

use crate::common::oracle::Oracle;

fn game(name: &str) -> Game {
    name.parse().unwrap()
}

/// The heaps as they are written.
fn written(heaps: &[u64]) -> String {
    heaps.iter().join(" ")
}

/// The heaps after a turn, which must be legal.
fn after(game: &Game, heaps: &[u64], turn: &Turn) -> Vec<u64> {
    let mut position = Position::from(heaps.to_vec());
    game.try_play(&mut position, turn).unwrap();
    position.heaps().to_vec()
}

/// Brute force over the game's own turns, with no symmetry.
fn oracle_of(game: &Game, play: Play) -> Oracle<Position> {
    let game = game.clone();
    let options = move |at: &Position| game.turns(at).map(|turn| game.after(at, &turn)).collect();
    Oracle::new(options, move |_| play == Play::Misere)
}

/// The least number that is none of `values`.
fn mex(values: impl IntoIterator<Item = u64>) -> u64 {
    let values = values.into_iter().collect_vec();
    (0..u64::MAX).find(|value| !values.contains(value)).unwrap()
}

/// Checks that `solve --all` has given the outcome, just the `winning` turns, and one of them.
fn check_answer(answer: &serde_json::Value, wins: bool, winning: &[String], case: &str) {
    assert_eq!(answer["outcome"], if wins { "win" } else { "loss" }, "{case}");
    assert_eq!(listed_turns(answer), winning, "{case}");
    assert!(winning.is_empty() || winning.iter().any(|turn| answer["move"] == **turn), "{case}");
}

/// What `solve --json` says of each position.
fn solve(name: &str, flags: &str, positions: &[Vec<u64>]) -> Vec<serde_json::Value> {
    let lines: Vec<String> = positions.iter().map(|heaps| format!("{heaps:?}")).collect();
    let program =
        crate::common::program::bouton(&format!("solve --game {name} {flags} --json --file -"));
    let answers = program.run_with_input(lines.join("\n")).with_status(0).json_lines();
    assert_eq!(answers.len(), positions.len());
    answers
}

/// The turns that `solve --all` lists, sorted as text.
fn listed_turns(answer: &serde_json::Value) -> Vec<String> {
    let mut turns: Vec<String> = serde_json::from_value(answer["moves"].clone()).unwrap();
    turns.sort();
    turns
}
