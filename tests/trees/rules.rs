//! Trees, tables and conjectures for games that are written as rules.

use serde_json::{Value, json};

use super::{edges, heaps, nodes, refused};
use crate::common::program::{Program, bouton};

const WYTHOFF: &str = "a -> a-k for k in 1..a; a, b -> a-k, b-k for k in 1..a";
const KAYLES: &str = "n -> a, n-t-a for t in 1..2 for a in 0..n";
const FIBONACCI: &str = "(n, m) -> (n-k, 2*k) for k in 1..min(n, m)";
const IN_THREE: &str = "n -> a, n-a for a in 1..n-1 | a, b, n-a-b for a in 1..n for b in 1..n-a-1";

fn in_game(line: &str, game: &str) -> Program {
    bouton(line).args(["--game", game])
}

fn conjecture(flags: &str, formula: &str, game: &str) -> Program {
    bouton(&format!("conjecture {flags}")).arg(formula).args(["--game", game])
}

#[test]
fn a_rule_has_the_tables_of_the_named_game() {
    for (name, rule) in [("wythoff", WYTHOFF), ("kayles", KAYLES)] {
        for flags in ["--values", "--play normal", "", "--losses", "--losses --play normal"] {
            let line = format!("table --to 9 --format csv {flags}");
            let expected = in_game(&line, name).run().quiet().stdout;
            for eval in ["exact", "none"] {
                let table = in_game(&format!("{line} --eval {eval}"), rule).run().quiet().stdout;
                assert_eq!(table, expected, "{name} {flags} {eval}");
            }
        }
    }
}

/// The figures are those of Project Euler's problem 260.
#[test]
fn the_losses_have_as_many_heaps_as_the_rule() {
    let rule = format!("{WYTHOFF}; a, b, c -> a-k, b-k, c-k for k in 1..a");
    let losses = in_game("table --losses --play normal --to 100", &rule).run().quiet().stdout;
    let sum: u64 = losses.split_whitespace().map(|size| size.parse::<u64>().unwrap()).sum();
    assert_eq!((losses.lines().count(), sum), (1264, 173_895));
}

/// Whinihan (1963): the first player, who may not take all, loses just at the Fibonacci numbers.
#[test]
fn a_heap_may_grow_out_of_the_table() {
    let losses = in_game("table --losses --play normal --to 25", FIBONACCI).run().quiet().stdout;
    let is_lost = |n: &u64| losses.lines().any(|line| line == format!("{n} {}", n - 1));
    assert_eq!((2..=25).filter(is_lost).collect::<Vec<_>>(), [2, 3, 5, 8, 13, 21]);
    let values = in_game("table --values --to 25 --format csv", FIBONACCI).run().quiet().stdout;
    let zeros = values.split([',', '\n']).filter(|&cell| cell == "0").count();
    // The first row and column are headed 0.
    assert_eq!(zeros - 2, losses.lines().count());
    let strategy = in_game("strategy --play normal --json 7 2", FIBONACCI).run().quiet().json();
    assert_eq!(strategy["nodes"][0]["children"][0]["move"], "1:2+2=4");
}

/// A heap of 5 splits in two ways in two, and in two ways in three. Its nim-value is 1.
#[test]
fn a_tree_has_splits_in_three() {
    let tree = in_game("tree --play normal --json 5", IN_THREE).run().quiet().json();
    let moves: Vec<_> = edges(&nodes(&tree)[0]).map(|(played, _)| played).collect();
    assert_eq!(moves.len(), 4);
    assert!(moves.contains(&"1:0:1:1") && moves.contains(&"1:0:1:2"), "{moves:?}");
    assert!(nodes(&tree).iter().all(|node| heaps(node).iter().sum::<u64>() == 5));
    assert_eq!(nodes(&tree)[0]["value"], 1);
}

#[test]
fn a_faulty_rule_gives_no_tree_and_no_table() {
    for (rule, cause) in [
        ("n -> n-1 if 6 // (n-2) != 0", "zero"),
        ("(a, b) -> (b, a) | (a-1, b)", "return"),
        ("n -> n+1", "grow"),
    ] {
        for line in [
            "tree 3 2",
            "tree --share 3 2",
            "tree --alpha-beta --leaves random 3 2",
            "strategy --eval none --second 3 2",
            "table --to 3",
            "table --to 3 --values",
            "table --to 3 --values --eval none",
        ] {
            refused(in_game(line, rule), 2, cause);
        }
    }
}

#[test]
fn a_rule_stays_text_in_every_picture() {
    let rule = "n -> n-1 if n % 9 < 7 | n-2";
    for (format, written) in [
        ("svg", "n -&gt; n-1 if n % 9 &lt; 7 | n-2"),
        ("dot", rule),
        ("tikz", r"n {\symbol{37}} 9 {\symbol{60}} 7 {\symbol{124}} n-{}2"),
    ] {
        let picture = in_game(&format!("tree --format {format} 3"), rule).run().quiet().stdout;
        assert!(picture.contains(written), "{picture}");
        assert!(format == "dot" || !picture.contains("< 7"));
    }
    assert!(!in_game("table --format svg", rule).run().quiet().stdout.contains("< 7"));
}

/// These are theorems: Bouton's, the values of a subtraction game, and Wythoff's pairs.
#[test]
fn a_true_formula_holds() {
    let pairs = "(a, b) -> min(a, b) == (abs(a-b) + isqrt(5 * (a-b)**2)) // 2";
    for (flags, formula, game) in [
        ("--play normal --to 7 --loses", "(a, b, c) -> xor(a, b) == c", "nim"),
        ("--to 9 --loses", "(a, b) -> a == b and a > 1 or a + b == 1", "nim"),
        ("--to 9 --value", "(a, b) -> xor(a, b)", "nim"),
        ("--to 99 --value", "(n) -> n % 4", "n -> n-k for k in 1..3"),
        ("--play normal --to 30 --loses", pairs, "wythoff"),
        ("--play normal --to 30 --loses", pairs, WYTHOFF),
        ("--play normal --to 9 --rising --loses", "(a, b) -> a >= b", "nim"),
    ] {
        for eval in ["exact", "none"] {
            let ran = conjecture(&format!("--eval {eval} {flags}"), formula, game).run().quiet();
            assert!(ran.stdout.starts_with("The formula holds for all"), "{formula}");
        }
    }
}

#[test]
fn a_false_formula_gets_its_first_counterexample() {
    let answer = |flags, formula, game| -> Value {
        let line = format!("--json --to 9 {flags}");
        conjecture(&line, formula, game).run().with_status(1).json()
    };
    assert_eq!(
        answer("--play normal --loses", "(a, b) -> a + b == 0", WYTHOFF),
        json!({"holds": false, "heaps": [1, 2], "outcome": "loss", "formula": 0, "to": 9})
    );
    assert_eq!(answer("--play normal --loses", "(a, b) -> a >= b", "nim")["heaps"], json!([1, 0]));
    let wrong = answer("--value", "(n) -> n", KAYLES);
    assert_eq!([&wrong["heaps"][0], &wrong["value"], &wrong["formula"]], [4, 1, 4]);
}

#[test]
fn a_formula_that_cannot_be_tested_is_refused_with_the_cause() {
    for (flags, formula, game, status, cause) in [
        ("--loses", "(a, b) -> a ^ b", "nim", 2, "xor"),
        ("--loses", "(a, b) -> c", "nim", 2, "'c'"),
        ("--value", "(a, b) -> a // b", "nim", 2, "position 0 0"),
        ("--loses", "(a, b, c) -> a", "wythoff", 2, "two heaps"),
        ("--play misere --value", "(a) -> a", "nim", 2, "normal play"),
        ("--to 9999 --loses", "(a, b, c) -> a", "nim", 1, "10,000,000,000 positions"),
        ("--timeout 0 --value", "(a) -> a", "nim", 1, "the time ran out"),
    ] {
        refused(conjecture(flags, formula, game), status, cause);
    }
}
