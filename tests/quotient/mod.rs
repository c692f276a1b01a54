//! Misère quotients, against published figures, brute force and the laws that define them.

mod builder;
mod command;
mod element_periods;
mod laws;
mod presentation;
mod published;
mod solve;
mod three_parts;

use bouton::game::Game;
use bouton::search::Budget;
use bouton::theory::quotient::{Quotient, QuotientBuilder};
use proptest::prelude::*;

use crate::common::seeded;

fn game(name: &str) -> Game {
    name.parse().unwrap()
}

/// The quotient to `heap`, which must be within the default limits.
fn quotient(name: &str, heap: u64) -> Quotient {
    let mut builder = QuotientBuilder::new(&game(name));
    builder.reach(heap, Budget::default()).unwrap();
    builder.quotient().clone()
}

/// The quotient to `heap`, or the last one with at most `order` elements.
fn small_quotient(game: &Game, heap: u64, order: usize) -> Quotient {
    let mut builder = QuotientBuilder::new(game).with_max_order(order);
    let reached = builder.reach(heap, Budget::default());
    assert_eq!(reached.is_ok(), builder.quotient().element(heap).is_some());
    builder.quotient().clone()
}

/// Whether `quotient`, which covers these heaps, says that the player to move loses.
fn is_lost(quotient: &Quotient, heaps: &[u64]) -> bool {
    quotient.is_p(quotient.product(heaps.iter().copied()).unwrap())
}

/// The rows of a table in tests/data.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

fn any_game() -> impl Strategy<Value = Game> {
    prop_oneof![
        16 => "[04]\\.[0-7]{1,5}",
        2 => "sub:[1-4](,[1-9]){1,3}",
        1 => "nim|grundy",
    ]
    .prop_map(|name| game(&name))
}
