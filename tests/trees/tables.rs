//! `bouton table`.

use super::{play, refused, stdout};
use crate::common::model;
use crate::common::program::bouton;
use crate::games::definitions::{oracle, positions_up_to};

/// The cells of a table in CSV, whose header and first column are checked.
fn cells(csv: &str, last: usize) -> Vec<Vec<&str>> {
    let sizes: Vec<String> = (0..=last).map(|size| size.to_string()).collect();
    let mut rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.remove(0)[1..], sizes);
    assert_eq!(rows.iter_mut().map(|row| row.remove(0)).collect::<Vec<_>>(), sizes);
    assert!(rows.iter().all(|row| row.len() == sizes.len()));
    rows
}

#[test]
fn every_cell_agrees_with_brute_force() {
    let games = model::GAMES.into_iter().chain(["lasker", "wythoff", "moore:2", "staircase"]);
    for (game, misere) in games.flat_map(|game| [(game, true), (game, false)]) {
        let mut oracle = oracle(game, misere);
        for eval in ["exact", "none"] {
            let rules = format!("--game {game} --play {} --eval {eval}", play(misere));
            let csv = stdout(&format!("table {rules} --to 8 --format csv"));
            for (first, row) in (0..).zip(cells(&csv, 8)) {
                for (second, cell) in (0..).zip(row) {
                    let expected = if oracle.wins(&vec![first, second]) { "N" } else { "P" };
                    assert_eq!(cell, expected, "{rules} {first} {second}");
                }
            }
        }
    }
}

/// Wythoff (1907): each losing pair starts with the least number not yet used, and the nth pair
/// differs by n.
#[test]
fn wythoffs_game_has_its_two_rays_in_every_format() {
    let (mut pairs, mut used) = (vec![(0, 0)], vec![0]);
    for difference in 1..=300 {
        let least = (0..1000).find(|size| !used.contains(size)).unwrap();
        used.extend([least, least + difference]);
        pairs.extend([(least, least + difference), (least + difference, least)]);
    }
    pairs.retain(|&(first, second)| first.max(second) <= 300);
    pairs.sort_unstable();
    let [csv, text, svg] = ["csv", "text", "svg"].map(|format| {
        stdout(&format!("table --game wythoff --play normal --to 300 --format {format}"))
    });
    let text = text.lines().skip(4).map(|line| line.split_whitespace().skip(1).collect());
    for rows in [cells(&csv, 300), text.collect()] {
        let all = (0..=300).flat_map(|first| (0..=300).map(move |second| (first, second)));
        assert_eq!(all.filter(|&(a, b)| rows[a][b] == "P").collect::<Vec<_>>(), pairs);
    }
    let squares: Vec<_> = pairs.iter().map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    assert!(svg.contains(&format!("d=\"{}\"", squares.concat())));
}

#[test]
fn a_cell_that_is_not_proved_is_neither_p_nor_n() {
    let stopped = |format| {
        let line = format!("table --eval none --to 3 --timeout 0 --format {format}");
        let ran = bouton(&line).run().with_status(1);
        ran.says("no outcome is proved in 16 cells: the time ran out").stdout.clone()
    };
    assert_eq!(cells(&stopped("csv"), 3), [["?"; 4]; 4]);
    assert!(stopped("text").ends_with("\n3 ? ? ? ?\n"));
    let svg = stopped("svg");
    assert!(svg.contains("not proved") && !svg.contains(">P<") && !svg.contains(">N<"));
}

#[test]
fn a_table_that_is_too_large_or_badly_asked_for_is_refused() {
    refused(bouton("table --to 5001"), 1, "at most 5,000");
    bouton("table --to -1").run().with_status(2).says("negative");
    assert_eq!(stdout("table --to 0 --format CSV"), ",0\n0,N\n");
}

const GAMES_OF_SEVERAL_HEAPS: [&str; 5] = ["nim", "kayles", "wythoff", "moore:2", "staircase"];

#[test]
fn the_values_are_those_of_brute_force_in_every_format() {
    for game in GAMES_OF_SEVERAL_HEAPS {
        let mut oracle = oracle(game, false);
        let row = |first| {
            (0..=8).map(|second| oracle.nim_value(&vec![first, second]).to_string()).collect()
        };
        let expected: Vec<Vec<String>> = (0..=8).map(row).collect();
        for eval in ["exact", "none"] {
            let [csv, text, svg] = ["csv", "text", "svg"].map(|format| {
                stdout(&format!(
                    "table --values --game {game} --eval {eval} --to 8 --format {format}"
                ))
            });
            assert_eq!(cells(&csv, 8), expected, "{game} {eval}");
            let rows = text.lines().skip(4).map(|line| line.split_whitespace().skip(1).collect());
            assert_eq!(rows.collect::<Vec<Vec<_>>>(), expected);
            let signs =
                svg.split(r#"class="in-"#).skip(1).map(|text| text.split(['>', '<']).nth(1));
            assert_eq!(signs.flatten().collect::<Vec<_>>(), expected.concat());
        }
    }
}

#[test]
fn the_losses_are_those_of_brute_force_and_rise_where_order_does_not_matter() {
    for (game, misere) in
        GAMES_OF_SEVERAL_HEAPS.into_iter().flat_map(|game| [(game, true), (game, false)])
    {
        for count in if game == "wythoff" { 2..=2 } else { 1..=3 } {
            let mut oracle = oracle(game, misere);
            let mut lost = positions_up_to(&vec![5; count]);
            lost.retain(|heaps| (game == "staircase" || heaps.is_sorted()) && !oracle.wins(heaps));
            lost.sort();
            let line = format!(
                "table --losses --game {game} --play {} --heaps {count} --to 5",
                play(misere)
            );
            for (flags, separator) in [("", ' '), ("--eval none --format csv", ',')] {
                let listed = stdout(&format!("{line} {flags}"));
                let read = |line: &str| line.split(separator).map(|n| n.parse().unwrap()).collect();
                assert_eq!(listed.lines().map(read).collect::<Vec<Vec<u64>>>(), lost, "{line}");
            }
        }
    }
}

#[test]
fn solve_reads_the_list_of_losses() {
    let rules = "--game moore:2 --play normal";
    let losses = stdout(&format!("table {rules} --heaps 4 --to 5 --losses"));
    let solved = bouton(&format!("solve {rules} --file - --json")).run_with_input(losses.clone());
    assert_eq!(
        solved.quiet().stdout.matches(r#""outcome":"loss""#).count(),
        losses.lines().count()
    );
}

#[test]
fn a_blank_table_has_the_grid_of_its_key_and_no_answers() {
    assert_eq!(cells(&stdout("table --blank --to 3 --format csv"), 3), [[""; 4]; 4]);
    assert!(stdout("table --blank --values --to 3").ends_with("\n3 _ _ _ _\n"));
    let [key, blank] = ["", "--blank"].map(|flag| stdout(&format!("table {flag} --format svg")));
    assert_eq!(key.lines().next(), blank.lines().next());
    assert!(blank.contains(">Take any number of sticks from one heap.<"));
    assert!(
        blank.contains("class=\"grid\"")
            && !blank.contains("class=\"lost\"")
            && !blank.contains(">P<")
    );
}

#[test]
fn a_list_or_values_that_cannot_be_had_are_refused_with_the_cause() {
    for (flags, status, cause) in [
        ("--values --play misere", 2, "normal play"),
        ("--heaps 3", 2, "--losses"),
        ("--losses --heaps 0", 2, "1 to 100 heaps"),
        ("--losses --heaps 3 --game wythoff", 2, "two heaps"),
        ("--losses --format svg", 2, "text or csv"),
        ("--losses --heaps 9 --to 1000", 1, "more than 10,000,000,000 positions"),
        ("--losses --timeout 0", 1, "the time ran out"),
    ] {
        refused(bouton(&format!("table {flags}")), status, cause);
    }
}
