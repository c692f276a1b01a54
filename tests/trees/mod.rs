//! Strategies, game trees and tables, replayed by checkers that share no code with them.

mod alpha_beta;
mod commands;
mod library;
mod limits;
mod pictures;
mod rules;
mod tables;
mod teaching;

use serde_json::Value;

use crate::common::program::{Program, bouton};
use crate::common::running::Finished;

fn game(name: &str) -> bouton::game::Game {
    name.parse().unwrap()
}

fn stdout(line: &str) -> String {
    bouton(line).run().quiet().stdout
}

/// Asserts that `program` prints nothing, and ends with this status and cause.
#[track_caller]
fn refused(program: Program, status: i32, cause: &str) -> Finished {
    let ran = program.run().with_status(status);
    assert_eq!(ran.says(cause).stdout, "");
    ran
}

fn play(misere: bool) -> &'static str {
    if misere { "misere" } else { "normal" }
}

fn json(command: &str, game: &str, misere: bool, heaps: &[u64]) -> Value {
    let line = format!("{command} --format json --game {game} --play {} {heaps:?}", play(misere));
    bouton(&line).run().quiet().json()
}

fn heaps(node: &Value) -> Vec<u64> {
    serde_json::from_value(node["heaps"].clone()).unwrap()
}

fn nodes(tree: &Value) -> &[Value] {
    tree["nodes"].as_array().unwrap()
}

/// A node's moves, each with the index of the node that it leads to.
fn edges(node: &Value) -> impl Iterator<Item = (&str, usize)> {
    let edges = node["children"].as_array().unwrap().iter();
    edges.map(|edge| (edge["move"].as_str().unwrap(), edge["node"].as_u64().unwrap() as usize))
}

/// A position of each kind of game, in misère and in normal play.
fn cases() -> impl Iterator<Item = (&'static str, &'static [u64], bool)> {
    const GAMES: [(&str, &[u64]); 12] = [
        ("nim", &[1, 2, 3]),
        ("nim", &[2, 0, 2, 1]),
        ("one-or-two", &[7]),
        ("sub:2,3", &[4, 5]),
        ("kayles", &[5]),
        ("grundy", &[8, 3]),
        ("4.12", &[4, 1]),
        ("lasker", &[3, 1]),
        ("wythoff", &[4, 3]),
        ("wythoff", &[1, 2]),
        ("moore:2", &[2, 1, 2]),
        ("staircase", &[1, 1, 2]),
    ];
    GAMES.into_iter().flat_map(|(game, heaps)| [(game, heaps, true), (game, heaps, false)])
}
