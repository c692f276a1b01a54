//! Sums and games that are written as rules, in matches, records, reports and `nim check`.

use serde_json::json;

use super::folder::{Folder, TWO, column};

const IN_THREE: &str = "n -> a, b, n-a-b for a in 1..n for b in 1..n-a-1";
const FIBONACCI: &str = "(n, m) -> (n-k, 2*k) for k in 1..min(n, m)";
const SUM: &str = "kayles(7) + {n -> n-1 | n-4}(9) + wythoff(3, 5)";

#[test]
fn they_are_played_recorded_resumed_and_judged() {
    for game in [IN_THREE, FIBONACCI, SUM, "kayles + nim", "1 -> 0; 2 -> 0 | 1; 3 -> 2"] {
        let folder = Folder::new();
        // Where heaps grow, only search makes our engine perfect.
        let depth = if game == FIBONACCI { 30 } else { 1 };
        let arguments =
            format!("--engine --engine --each depth={depth} --game '{game}' --play normal");
        let (_, records) = folder.play(&format!("{arguments} --games 2"));
        assert!(records.iter().all(|it| it["moves"] != json!([])), "{game}");
        let resume = format!("match {arguments} --games 4 --records games.jsonl --resume --json");
        assert_eq!(folder.nim(&resume).with_status(0).json()["terminations"], json!({"normal": 4}));
        assert_eq!(folder.records("games.jsonl").len(), 4, "{game}");

        let report =
            folder.nim("report games.jsonl --blunders --think 60 --json").with_status(0).json();
        let judged = report["blunders"].as_array().unwrap();
        assert_eq!(
            [column(judged, "blunders"), column(judged, "unproved")],
            [json!([0, 0]), json!([0, 0])],
            "{game}"
        );
    }
}

#[test]
fn a_split_in_three_and_a_heap_that_grows_are_recorded_as_they_are_written() {
    for (game, opening, turn) in [(IN_THREE, "3", "1:0:1:1"), (FIBONACCI, "7 2", "1:2+2=4")] {
        let folder = Folder::with("list", opening);
        let flags = format!("--game '{game}' --play normal --openings list");
        let (_, records) = folder.play(&format!("--engine --engine --each depth=30 {flags}"));
        assert_eq!(records[0]["moves"][0]["move"], turn);
    }
}

#[test]
fn our_engine_passes_the_checks_in_them() {
    let folder = Folder::new();
    let start = |game| folder.start("", &format!("check --timeout 60 --game '{game}' nim engine"));
    for game in [IN_THREE, FIBONACCI, SUM] {
        start(game).finish().with_status(0).shows("All 20 checks passed.");
    }
}

#[test]
fn a_faulty_rule_gives_an_error_and_no_result() {
    let (folder, mocks) = (Folder::new(), TWO.to_owned());
    folder.write("list", "5\n");
    for (game, cause) in [
        ("n -> n-1 if 6 // (n-3) != 0", "zero"),
        ("(n) -> (n-1) if n > 2 | (n+1) if n == 2", "play can return to"),
    ] {
        for command in ["match --engine --engine", "match --engine --engine --openings list"] {
            let run =
                folder.nim(&format!("{command} --game '{game}' --records out")).with_status(2);
            assert_eq!((&*run.says(cause).stdout, &*folder.read("out")), ("", ""), "{command}");
        }
        folder.nim(&format!("check --game '{game}' nim engine")).with_status(2).says(cause);
    }
    let game = "--game 'n -> n-1 if 6 // (n-3) != 0' --openings list";
    assert_eq!(folder.nim(&format!("match {mocks} {game}")).with_status(2).says("zero").stdout, "");
    let endless = folder.nim("match --engine --engine --game '(n) -> (n+1)'");
    endless.with_status(2).says("is not over after 200000 moves");
}

#[test]
fn a_record_whose_rule_is_faulty_gives_no_report() {
    let folder = Folder::new();
    for (moves, flags) in [(3, ""), (1, "--blunders")] {
        let record = json!({
            "format": 1, "match": "m", "index": 0, "game": "n -> n-1 if 6 // (n-3) != 0", "play": "normal",
            "p1": "a", "p2": "b", "heaps": [5], "moves": vec![json!({"move": "1:1"}); moves],
            "winner": "p1", "termination": "crash",
        });
        folder.write("in", record.to_string());
        let run = folder.nim(&format!("report in {flags}")).with_status(2);
        assert_eq!(run.says("zero").stdout, "");
    }
}
