//! The quotients that others have computed or proved.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use bouton::game::Period;
use bouton::theory::quotient::QuotientBuilder;

use super::{game, quotient, rows};

#[test]
fn orders_and_periods_are_those_of_misere_solver() {
    let mut games = 0;
    for row in rows(include_str!("../data/misere-quotients.tsv")) {
        let number = |column: usize| row[column].parse::<u64>().ok();
        let found = quotient(row[0], number(1).unwrap_or(u64::MAX));
        let sizes = [found.order(), found.p_portion().count()].map(|size| Some(size as u64));
        assert_eq!(sizes, [number(2), number(3)], "{row:?}");
        let period =
            number(4).zip(number(5)).map(|(preperiod, period)| Period::new(preperiod, period));
        assert_eq!(found.period(), period, "{row:?}");
        games += 1;
    }
    assert_eq!(games, 17);
}

#[test]
fn outcomes_are_those_of_misere_solver() {
    let mut builders = HashMap::new();
    for row in rows(include_str!("../data/misere-positions.tsv")) {
        let heaps = row[2].split(' ').map(|heap| heap.parse::<u64>().unwrap());
        let builder = builders.entry(row[0]).or_insert_with(|| QuotientBuilder::new(&game(row[0])));
        builder.reach(heaps.clone().max().unwrap(), &mut |_| ControlFlow::Continue(())).unwrap();
        let found = builder.quotient();
        assert_eq!(found.is_p(found.product(heaps).unwrap()), row[1] == "loss", "{row:?}");
    }
    assert!(builders.len() > 5);
}

/// Plambeck, "Taming the wild in impartial combinatorial games", Integers 5 (2005), as the
/// repository `sneakyweasel/balanced_ternary` quotes it. Its generators are our heaps 1, 3, 8 and 9.
#[test]
fn the_quotient_of_0_123_is_that_of_plambeck() {
    let found = quotient("0.123", u64::MAX);
    assert_eq!((found.order(), found.period()), (20, Some(Period::new(5, 5))));
    let heap = |letter| [1, 3, 8, 9]["xzab".find(letter).unwrap()];
    let element = |word: &str| found.product(word.chars().map(heap)).unwrap();
    for relation in ["xx=", "aa=", "zzzz=zz", "bbbb=bb", "abz=b", "bbbx=bb", "zzza=zz"] {
        let (left, right) = relation.split_once('=').unwrap();
        assert_eq!(element(left), element(right), "{relation}");
    }
    let p_portion = HashSet::from(["x", "xa", "bb", "zz", "zb"].map(element));
    assert_eq!(p_portion, found.p_portion().collect());
}

/// Plambeck and Siegel's figures for Dawson's Kayles, from the same repository.
#[test]
fn the_quotient_of_dawsons_kayles_grows_as_published() {
    let orders = [24, 26, 29, 30, 31, 32, 33].map(|heap| quotient("0.07", heap).order());
    assert_eq!(orders, [24, 144, 176, 360, 520, 552, 638]);
}

/// Bouton's rule makes the quotient of the heaps below `2ⁿ` a group of that order and two more.
#[test]
fn nim_doubles_at_each_power_of_two() {
    for (heap, order) in [(0, 1), (1, 2), (2, 6), (3, 6), (4, 10), (31, 34), (32, 66), (100, 130)] {
        let nim = quotient("nim", heap);
        assert_eq!((nim.order(), nim.period()), (order, None), "to heap {heap}");
    }
}

/// The large heaps of 0.56 play as Nim heaps do, so they repeat as ogsolve finds its nim-values to.
#[test]
fn a_late_period_is_that_of_the_nim_values() {
    let solved = quotient("0.56", u64::MAX);
    assert_eq!(solved.period(), Some(Period::new(326_640, 144)));
}
