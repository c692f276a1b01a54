//! The three examples: against what is known of their games, and as the programs that they are.

#[path = "../../examples/chomp.rs"]
#[expect(dead_code, reason = "its main is run as a program")]
pub mod chomp;
#[path = "../../examples/divisors.rs"]
#[expect(dead_code, reason = "its main is run as a program")]
pub mod divisors;
#[path = "../../examples/fibonacci_nim.rs"]
#[expect(dead_code, reason = "its main is run as a program")]
mod fibonacci_nim;

use std::path::Path;

use bouton::search::{Halt, Limits, nim_value};
use bouton::tree::Minimax;
use fibonacci_nim::FibonacciNim;

use crate::common::program::example;

/// Gale (1974): a square bar is won by leaving an L, and two rows by leaving the upper one longer.
#[test]
fn chomp_is_solved_and_shown() {
    example("chomp", "solve --game chomp 3 3 3").run().with_status(0).shows("by 2:2+3:2");
    let list = "5 5 5 5 5\n9 9\n9 8\n";
    let answers = example("chomp", "solve --game chomp --json --all --file -")
        .run_with_input(list)
        .json_lines();
    let moves: Vec<String> = answers.iter().map(|answer| answer["moves"].to_string()).collect();
    assert_eq!(moves, [r#"["2:4+3:4+4:4+5:4"]"#, r#"["2:1"]"#, "[]"]);
    example("chomp", "strategy --game CHOMP 3 3").run().with_status(0).shows("(2:1), leaving 3 2");
    example("chomp", "solve --game chomp 2 3")
        .run()
        .with_status(2)
        .says("row 2 is longer than row 1");
    example("chomp", "values chomp --to 5").run().with_status(2).says("not independent");
}

#[test]
fn chomp_gets_the_daemon_the_terminal_game_and_matches() {
    let commands = "setoption name Game value chomp\nposition heaps 3 3 3 moves 3:1\ngo searchmoves 2:1\n\
                    position heaps 3 3 3\ngo\nmoves 3:2+2:2\nquery fen\n";
    example("chomp", "")
        .run_with_input(commands)
        .shows("bestmove 2:2+3:2")
        .shows("response 3,1,1 p2");
    let game = example("chomp", "nim c 4 2 2 --game chomp").run_with_input("1:1\n1:1\n");
    game.with_status(0).shows("(2:1)").shows("Computer wins");
    let played =
        example("chomp", "nim match --game chomp --engine --engine --games 4 --records /dev/null");
    played.run().with_status(0).shows("4 games of misère chomp");
}

/// The nim-value of a heap in Aliquot is the number of times that 2 divides it (Silverman, 1971).
#[test]
fn divisors_gets_values_a_quotient_and_perfect_play() {
    let expected: Vec<String> =
        (1..=300_u64).map(|heap| format!("{heap} {}", heap.trailing_zeros())).collect();
    assert_eq!(example("divisors", "values divisors --from 1 --to 300").run().lines(), expected);
    let quotient =
        example("divisors", "quotient DIVISORS --max-heap 16 --json").run().with_status(0).json();
    assert_eq!(quotient["heap"], 16);
    for (heaps, outcome) in [("24 40000", "win"), ("24 1000", "loss")] {
        let args = format!("solve --game divisors --play normal --json {heaps}");
        assert_eq!(example("divisors", &args).run().json()["outcome"], outcome);
    }
}

/// Whinihan (1963): the first player loses just if the heap is a Fibonacci number.
#[test]
fn fibonacci_nim_is_lost_from_the_fibonacci_numbers() {
    let lost: Vec<u32> =
        (1..100).filter(|&sticks| Minimax::search(&FibonacciNim::new(sticks)).is_none()).collect();
    assert_eq!(lost, [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]);
    for sticks in 1..40 {
        let value = nim_value(&FibonacciNim::new(sticks), &Limits::default());
        assert_eq!(value == Ok(0), lost.contains(&sticks));
    }
    let few = Limits { nodes: Some(10), ..Limits::default() };
    assert_eq!(nim_value(&FibonacciNim::new(40), &few), Err(Halt::Nodes));
    example("fibonacci_nim", "12")
        .run()
        .with_status(0)
        .shows("1. At 12 (take up to 11), move to 11");
}

/// Gale (1974): the only winning turn on a square bar leaves an L.
#[test]
fn chomp_gets_the_check_and_the_blunder_report() {
    let check = example("chomp", "nim check --game chomp --timeout 60");
    let engine = Path::new(env!("CARGO_BIN_EXE_bouton")).with_file_name("examples").join("chomp");
    check.arg(engine).run().with_status(0).shows("All 20 checks passed.");

    let record = serde_json::json!({
        "format": 1, "match": "m", "index": 0, "game": "chomp", "play": "misere", "p1": "a", "p2": "b",
        "heaps": [3, 3, 3], "moves": [{"move": "2:1+3:1"}], "winner": "p1", "termination": "crash",
    });
    let report = example("chomp", "nim report - --blunders --think 60 --forfeits");
    let report = report.run_with_input(record.to_string()).with_status(0);
    report.shows("in 3 3 3 it played 2:1+3:1, where 2:2+3:2 wins").shows("in 3 2 2 it forfeited");
}
