//! Nim-values and periods, against published tables and the definition.

use std::ops::ControlFlow;

use bouton::game::Period;
use bouton::theory::values::NimValues;
use proptest::prelude::*;
use serde_json::json;

use super::definitions::{turns, turns_to};
use super::{game, listed_turns, mex, solve};
use crate::common::program::bouton;
use crate::common::{model, seeded};

fn rows(table: &str) -> Vec<Vec<u64>> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').map(|cell| cell.parse().unwrap()).collect()).collect()
}

/// The values to `last`, from work that is broken off as often as can be.
fn computed(name: &str, last: u64) -> Vec<u64> {
    let mut values = NimValues::new(&game(name));
    for heap in [last / 3, last] {
        while values.reach(heap, &mut |_| ControlFlow::Break(())).is_err() {}
    }
    (0..=last).map(|heap| values.get(heap).unwrap()).collect()
}

/// The values of a subtraction game to `last`, each the mex of its options' values.
fn by_definition(name: &str, last: u64) -> Vec<u64> {
    let is_take = |&take: &u64| model::after(name, &[take], (1, take, None)).is_some();
    let takes: Vec<usize> = (1..=last).filter(is_take).map(|take| take as usize).collect();
    let (mut values, mut seen) = (vec![0], vec![0; takes.len() + 1]);
    for heap in 1..=last as usize {
        for take in takes.iter().take_while(|&&take| take <= heap) {
            seen[values[heap - take] as usize] = heap;
        }
        values.push(seen.iter().position(|&mark| mark != heap).unwrap() as u64);
    }
    values
}

#[test]
fn published_values() {
    let squares = rows(include_str!("../data/subtract-a-square.tsv"));
    let primes = rows(include_str!("../data/subtract-a-prime.tsv"));
    for (name, rows) in [("sub:squares", squares), ("sub:primes", primes)] {
        let published: Vec<u64> = rows.iter().map(|row| row[1]).collect();
        assert_eq!(computed(name, rows.last().unwrap()[0]), published, "{name}");
    }
    let (wythoff, rows) = (game("wythoff"), rows(include_str!("../data/wythoff-values.tsv")));
    assert_eq!(rows.len(), 49);
    for row in rows {
        let value = wythoff.theorem().unwrap().nim_value(&row[..2].to_vec().into());
        assert_eq!(value, Some(row[2].into()), "{row:?}");
    }
}

#[test]
fn large_heaps_follow_the_definition() {
    for (name, last) in [
        ("sub:squares", 40_000),
        ("sub:primes", 9000),
        ("sub:fibonacci", 20_000),
        ("sub:powers-of-2", 5000),
        ("sub:17-1200", 4000),
        ("allbut:2,8,10", 3000),
        ("allbut:700", 3500),
        ("allbut:3-50,61-99,140", 3000),
    ] {
        assert_eq!(computed(name, last), by_definition(name, last), "{name}");
    }
}

#[test]
fn wythoffs_values_are_the_mex_of_their_options_in_every_table() {
    // A process has one table, so stopping it must be tried before it is filled.
    crate::values::stopping::assert_table_stops("wythoff", &[2000, 2047]);
    let wythoff = game("wythoff");
    let value = |a: u64, b: u64| wythoff.theorem().unwrap().nim_value(&vec![a, b].into());
    for [a, b] in [[63, 64], [100, 127], [300, 5], [1023, 1024], [2047, 2047]] {
        let options = (0..a).map(|left| (left, b)).chain((0..b).map(|left| (a, left)));
        let options = options.chain((1..=a.min(b)).map(|take| (a - take, b - take)));
        let seen: Vec<u128> = options.map(|(a, b)| value(a, b).unwrap()).collect();
        assert_eq!(value(a, b), (0..10_000).find(|value| !seen.contains(value)), "{a} {b}");
    }
    assert_eq!(value(1, 2048), None);
}

/// Beside a heap of each value, so that the splits to each value are asked for.
#[test]
fn laskers_winning_splits_are_all_found() {
    let xor =
        |values: &[u64], left: &[u64]| left.iter().fold(0, |xor, &it| xor ^ values[it as usize]);
    let mut values = Vec::new();
    for heap in 0..=130 {
        values.push(mex(turns("lasker", &[heap]).iter().map(|(_, left)| xor(&values, left))));
    }
    assert_eq!(computed("lasker", 130), values);
    let positions: Vec<_> =
        (0..=70).flat_map(|a| (a % 5..=130).step_by(5).map(move |b| vec![a, b])).collect();
    let answers = solve("lasker", "--play normal --all", &positions);
    for (heaps, answer) in positions.iter().zip(answers) {
        let winning = turns_to("lasker", heaps, |left| xor(&values, left) == 0);
        assert_eq!(listed_turns(&answer), winning, "{heaps:?}");
    }
}

#[test]
fn a_strip_of_treblecross_is_a_heap_of_two_more() {
    bouton("games").run().quiet().shows("A strip of n cells is the heap n + 2.");
    // A mark within two cells of another lets the opponent make three in a row.
    let options = |marks: &(u64, Vec<u64>)| {
        let free = (0..marks.0).filter(|cell| marks.1.iter().all(|mark| mark.abs_diff(*cell) > 2));
        free.map(|cell| (marks.0, [&marks.1[..], &[cell]].concat())).collect()
    };
    let mut oracle = crate::common::oracle::Oracle::new(options, |_| false);
    let strips: Vec<_> = (1..=13).map(|cells| vec![cells + 2]).collect();
    for (cells, answer) in (1..).zip(solve("treblecross", "--play normal", &strips)) {
        assert_eq!(answer["outcome"] == "win", oracle.wins(&(cells, Vec::new())), "{cells}");
        assert_eq!(answer["outcome"] == "loss", [6, 12].contains(&cells), "{cells}");
    }
}

#[test]
fn periods_come_with_their_saltus() {
    let multiples: Vec<String> = (1..=1000).map(|times| (1000 * times).to_string()).collect();
    let multiples = format!("allbut:{}", multiples.join(","));
    for (name, expected) in [
        ("lasker", [4, 1, 4]),
        ("allbut:3", [6, 0, 3]),
        ("allbut:1000000", [2_000_000, 0, 1_000_000]),
        (&multiples, [1_001_000, 0, 1000]),
        ("sub:3-7", [10, 0, 0]),
        ("sub:1-1000000000000", [1_000_000_000_001, 0, 0]),
        ("sub:powers-of-2", [3, 0, 0u64]),
    ] {
        let found = bouton(&format!("period {name} --json")).run().quiet().json();
        let figures = ["period", "preperiod", "saltus"].map(|key| &found[key]);
        assert_eq!(json!(figures), json!(expected), "{name}");
    }
    bouton("period lasker").run().quiet().shows("period 4 from heap 1 on, with saltus 4");
    bouton("period sub:squares").run().with_status(1).shows("no theorem covers");
}

#[test]
fn only_independent_heaps_have_values_periods_and_quotients() {
    for command in ["values --to 9", "period", "quotient"] {
        for name in ["wythoff", "moore:2", "staircase"] {
            bouton(&format!("{command} {name}")).run().with_status(2).says("are not independent");
        }
    }
    // A game that misère Nim's rule decides has the quotient of Nim heaps of its nim-values.
    for (args, order) in [
        ("sub:1-3", 6),
        ("sub:1-4", 10),
        ("lasker --max-heap 6", 10),
        ("allbut:1 --max-heap 17", 18),
        ("sub:squares --max-heap 30", 10),
    ] {
        let found = bouton(&format!("quotient {args} --json")).run().quiet().json();
        assert_eq!(found["order"], order, "{args}");
    }
    bouton("quotient sub:primes").run().with_status(1).says("--max-heap says how far to go");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn an_all_but_game_has_its_least_period(name in "allbut:[1-9](,1?[1-9]){0,3}") {
        let found = NimValues::new(&name.parse().unwrap()).arithmetic_period().unwrap();
        let Period { preperiod, period, saltus } = found;
        let last = preperiod + 4 * period + 200;
        let values = by_definition(&name, last);
        prop_assert_eq!(&computed(&name, last), &values);
        let gain = |heap: u64, by: u64| values[(heap + by) as usize].checked_sub(values[heap as usize]);
        let holds = |from: u64, by: u64| (from..=last - by).all(|heap| gain(heap, by) == gain(from, by));
        prop_assert!(holds(preperiod, period) && gain(preperiod, period) == Some(saltus));
        prop_assert!(preperiod == 0 || !holds(preperiod - 1, period));
        prop_assert!((1..period).all(|shorter| !holds(preperiod, shorter)));
    }
}
