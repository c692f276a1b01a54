//! What is printed.

use serde_json::{Value, json};

use super::{solve, start};
use crate::common::model;
use crate::common::program::bouton;

#[test]
fn every_game_is_solved_as_by_brute_force() {
    let positions: Vec<[u64; 3]> =
        (0..8).flat_map(|a| (0..=a).map(move |b| [a, b % 3, b])).collect();
    let list: Vec<_> = positions.iter().map(|heaps| format!("{heaps:?}")).collect();
    for (game, misere) in model::GAMES.into_iter().flat_map(|game| [(game, true), (game, false)]) {
        let winning: Vec<_> =
            positions.iter().map(|p| model::winning_moves(game, misere, p)).collect();
        let mut oracle = model::oracle(game, misere);
        for eval in ["exact", "none --threads 2"] {
            let play = if misere { "misere" } else { "normal" };
            let args =
                format!("--game {game} --play {play} --eval {eval} --hash 1 --all --json --file -");
            let lines = start(&args).send(&list.join("\n")).end_input().finish().quiet().lines();
            assert_eq!(lines.len(), positions.len());
            for ((heaps, winning), line) in positions.iter().zip(&winning).zip(lines) {
                let answer: Value = serde_json::from_str(&line).unwrap();
                let legal =
                    model::moves(game, heaps).into_iter().map(model::notation).collect::<Vec<_>>();
                let outcome =
                    if !winning.is_empty() || misere && legal.is_empty() { "win" } else { "loss" };
                let right = if winning.is_empty() { &legal } else { winning };
                let best = right.iter().find(|best| answer["move"] == **best).or(right.first());
                let mut expected = json!({
                    "heaps": heaps, "outcome": outcome, "move": best, "moves": winning, "game": game, "play": play
                });
                if !misere && eval == "exact" {
                    expected["value"] = oracle.nim_value(&heaps.to_vec()).into();
                }
                assert_eq!(answer, expected, "{args}");
            }
        }
    }
}

#[test]
fn json_has_its_fields_in_order() {
    for (args, line) in [
        ("1 2 1", r#"{"heaps":[1,2,1],"outcome":"win","move":"2:1","game":"nim","play":"misere"}"#),
        (
            "1,2,1 --play NORMAL --game Nim",
            r#"{"heaps":[1,2,1],"outcome":"win","move":"2:2","game":"nim","play":"normal","value":2}"#,
        ),
        (
            "--all 1",
            r#"{"heaps":[1],"outcome":"loss","move":"1:1","moves":[],"game":"nim","play":"misere"}"#,
        ),
        ("0 0", r#"{"heaps":[0,0],"outcome":"win","move":null,"game":"nim","play":"misere"}"#),
        ("[]", r#"{"heaps":[],"outcome":"win","move":null,"game":"nim","play":"misere"}"#),
        (
            "18446744073709551615",
            r#"{"heaps":[18446744073709551615],"outcome":"win","move":"1:18446744073709551614","game":"nim","play":"misere"}"#,
        ),
    ] {
        assert_eq!(solve(&format!("--json {args}")), [line]);
    }
}

#[test]
fn text_gives_the_outcome_the_move_and_the_reason() {
    for (args, verdict, reason) in [
        (
            "1 1 5",
            "1 1 5: win for the player to move, by 3:4 (take 4 from heap 3)",
            "Bouton's rule",
        ),
        ("1 1 1", "1 1 1: loss for the player to move", "Bouton's rule"),
        ("--eval none 2 2", "2 2: loss for the player to move", "Search proves"),
        ("[]", "[]: win for the player to move; the game is over", "no move"),
        ("--play normal 0", "0: loss for the player to move; the game is over", "no move"),
        (
            "--game grundy --play normal 3",
            "3: win for the player to move, by 1:0:1 (split heap 1 into 1 and 2)",
            "nim-value",
        ),
    ] {
        let lines = solve(args);
        assert!(lines.len() == 2 && lines[0] == verdict && lines[1].contains(reason), "{lines:?}");
    }
    assert_eq!(solve("--all 3 5 7")[2], "  Winning moves: 1:1 2:1 3:1");
}

#[test]
fn the_reason_names_the_rules_and_who_wins() {
    for (args, rules) in [
        ("1 1", "misère nim: whoever takes the last stick loses"),
        ("--play normal 1 1", "normal nim: whoever takes the last stick wins"),
        ("--game grundy 2", "misère grundy: whoever makes the last move loses"),
    ] {
        assert!(solve(args)[1].contains(rules), "{:?}", solve(args));
    }
}

#[test]
fn all_lists_a_thousand_moves_and_says_if_there_are_more() {
    for (heaps, more) in [(1000, false), (1002, true)] {
        let ones = "1 ".repeat(heaps);
        let answer: Value =
            serde_json::from_str(&solve(&format!("--all --json {ones}"))[0]).unwrap();
        assert_eq!(answer["moves"].as_array().unwrap().len(), 1000);
        assert_eq!(answer.get("more"), more.then_some(&json!(true)));
        assert_eq!(solve(&format!("--all {ones}"))[2].ends_with("1000:1, and more"), more);
    }
}

#[test]
fn a_script_gets_each_answer_before_it_sends_the_next_line() {
    let mut solver = start("--json --file -");
    for (sent, heaps) in
        [("1 2\n", "1,2"), ("3\r\n# 4 comes next\n", "3"), ("4\n5", "4"), (" 6\r", "5,6")]
    {
        let lines = solver.send_bytes(sent.as_bytes()).until("{");
        assert!(lines[0].starts_with(&format!("{{\"heaps\":[{heaps}]")), "{lines:?}");
    }
    assert!(solver.end_input().finish().quiet().lines().is_empty());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn a_long_list_takes_constant_memory() {
    let mut solver = start("--json --file -");
    let mut peak_after = |lines: usize| {
        solver.send(&("1000001 2000002 3000003\n".repeat(lines) + "7")).until("{\"heaps\":[7]");
        solver.peak_mib()
    };
    let (early, late) = (peak_after(10_000), peak_after(200_000));
    assert!(late <= early + 1, "{early} MiB, then {late}");
}

#[test]
fn games_lists_the_named_games() {
    let lines = bouton("games").run().quiet().lines();
    for (line, name) in lines.iter().zip(&model::GAMES[..8]) {
        assert!(line.starts_with(&format!("{name} ")) && line.ends_with('.'), "{line}");
    }
    assert!(lines.len() > 8);
}
