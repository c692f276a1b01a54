//! The atlas's page and list agree with each other, with other people's work and with today's program.

use std::collections::{BTreeMap, BTreeSet};

use super::{survey_of, verify};
use crate::common::program::bouton;

const PAGE: &str = include_str!("../../docs/survey.md");
const LIST: &str = include_str!("../../docs/atlas.csv");
const LIMITS: &str = "--max-order 1024 --max-heap 1000000";

/// A line of the list.
struct Row {
    line: &'static str,
    result: &'static str,
    order: usize,
    p_size: usize,
    solution: &'static str,
    /// The order, P-portion, preperiod and period, separated by tabs.
    figures: String,
    heap: u64,
}

impl Row {
    fn is_wild(&self) -> bool {
        let is_tame = self.order <= 2 || self.p_size == 2 && (self.order - 2).is_power_of_two();
        self.result == "solved" && !is_tame
    }
}

fn list() -> BTreeMap<&'static str, Row> {
    let row = |line: &'static str| {
        let cells: Vec<&str> = line.split(',').collect();
        let [order, p_size] = [3, 4].map(|column| cells[column].parse().unwrap());
        let (figures, heap) = (cells[3..7].join("\t"), cells[8].parse().unwrap());
        (cells[0], Row { line, result: cells[2], order, p_size, solution: cells[9], figures, heap })
    };
    LIST.lines().skip(1).map(row).collect()
}

/// One game of each wild solution: the first with the shortest code.
fn wild_solutions(list: &BTreeMap<&'static str, Row>) -> BTreeMap<&'static str, &'static str> {
    let mut wild: Vec<&str> = list.keys().copied().filter(|game| list[game].is_wild()).collect();
    wild.sort_by_key(|game| game.len());
    wild.into_iter().rev().map(|game| (list[game].solution, game)).collect()
}

#[test]
fn the_page_sums_up_the_list() {
    let list = list();
    assert_eq!(list.len(), 8191);
    let with = |result| list.values().filter(|row| row.result == result).count();
    let wild: BTreeSet<&str> = list.keys().copied().filter(|game| list[game].is_wild()).collect();
    let page = PAGE.replace(',', "");
    for (phrase, count) in [
        ("and wild", wild.len()),
        ("and tame", with("solved") - wild.len()),
        ("by the last heap", with("max-heap")),
        ("limit on order", with("max-order")),
        ("copies of one heap", with("max-copies")),
    ] {
        assert!(page.contains(&format!("{phrase} | {count} |")), "{phrase}: {count}");
    }
    let solutions = wild_solutions(&list);
    for game in wild {
        let (row, named) = (&list[game], &list[solutions[list[game].solution]]);
        assert_eq!((row.order, row.p_size), (named.order, named.p_size), "{game}");
    }
    let all = list.values().map(|row| row.solution).filter(|hash| !hash.is_empty());
    let (all, wild) = (all.collect::<BTreeSet<_>>().len(), solutions.len());
    assert!(page.contains(&format!("{wild} distinct solutions and the tame ones {}.", all - wild)));
}

#[test]
fn misere_solver_confirms_the_games_that_the_page_names() {
    let table = include_str!("../data/misere-quotients.tsv").lines();
    let solved: BTreeMap<&str, &str> =
        table.filter_map(|line| line.split_once("\tall\t")).collect();
    let list = list();
    for (game, figures) in &solved {
        assert_eq!(list[game].figures, *figures, "{game}");
    }
    let games = solved.keys().copied().collect::<Vec<_>>().join(", ");
    assert!(PAGE.replace(" and 4.", ", 4.").contains(&format!("the period of {games} |")));
    let solutions: BTreeSet<&str> = solved.keys().map(|game| list[game].solution).collect();
    assert!(PAGE.contains(&format!("only {} of the", solutions.len())));
}

/// Thane Plambeck's notes "Four digit quaternaries" of May 2003, on plambeck.org, list the games
/// with no digit above 3 in which one of the first 50 heaps has a wild genus.
#[test]
fn the_quaternary_games_that_are_not_tame_are_those_of_plambeck() {
    let published = "0.0122 0.0123 0.1023 0.1032 0.1033 0.123 0.1231 0.1232 0.1233 0.1321 0.1323 \
        0.1331 0.2012 0.2112 0.3101 0.3102 0.3103 0.3112 0.312 0.3122 0.3123 0.3131 0.3312";
    let mut list = list();
    list.retain(|game, _| !game.contains(['4', '5', '6', '7']));
    assert_eq!(list.len(), 255);
    list.retain(|_, row| row.is_wild() || row.result != "solved");
    assert_eq!(list.keys().copied().collect::<Vec<_>>().join(" "), published);
    list.retain(|_, row| row.result != "solved");
    assert_eq!(list.into_keys().collect::<Vec<_>>(), ["0.3102", "0.3122", "0.3123", "0.3312"]);
}

/// Aaron Siegel, "The structure and classification of misère quotients", arXiv math/0703070. It
/// holds for the partial quotients of the unsolved games too.
#[test]
fn a_quotient_with_two_p_elements_has_an_order_that_siegel_allows() {
    let list = list();
    let rows: Vec<&Row> = list.values().filter(|row| row.p_size == 2).collect();
    assert!(rows.len() > 1000);
    for row in rows {
        assert!([2, 4].iter().any(|extra| (row.order - extra).is_power_of_two()), "{}", row.line);
    }
}

/// A game of each wild solution and a sample of the rest, if they are quick.
#[test]
#[ignore = "slow"]
fn the_list_is_what_a_survey_finds_today() {
    let list = list();
    let chosen = wild_solutions(&list).into_values().chain(list.keys().copied().step_by(401));
    let quick: BTreeSet<&str> = chosen.filter(|game| list[game].heap < 10_000).collect();
    assert!(quick.len() > 100);
    let records = survey_of(&Vec::from_iter(quick.clone()).join(" "), LIMITS).stdout;
    let found = bouton("survey --report - --csv").run_with_input(&*records).quiet().lines();
    assert_eq!(found[1..], quick.iter().map(|game| list[game].line).collect::<Vec<_>>());
    verify(records).quiet();
}
