//! `nim check` finds each fault of the mock engine.

use serde_json::json;

use super::folder::Folder;
use crate::common::running::Finished;

const CHECKS: usize = 20;

/// The checks that were not passed, as in `warn  stop`. Every check must have been run.
#[track_caller]
fn failures(run: &Finished) -> Vec<&str> {
    let has_label =
        |line: &&str| ["ok    ", "FAIL  ", "warn  "].iter().any(|label| line.starts_with(label));
    let results: Vec<&str> = run.stdout.lines().filter(has_label).collect();
    assert_eq!(results.len(), CHECKS, "{}", run.stdout);
    let failed = results.into_iter().filter(|line| !line.starts_with("ok"));
    failed.filter_map(|line| line.split(':').next()).collect()
}

fn check(arguments: &str) -> Finished {
    Folder::new().nim(&format!("check {arguments}"))
}

#[test]
fn an_engine_that_behaves_passes() {
    check("--timeout 60 sh mock.sh").with_status(0).shows("All 20 checks passed.");
}

#[test]
fn our_engine_passes() {
    check("--timeout 60 --proto uci --game kayles nim engine").with_status(0).shows("All 20");
}

/// Each run is mostly waiting, so they all go at once.
#[test]
fn a_wrong_answer_fails_its_own_check_alone() {
    let cases = [
        (
            "impatient",
            "warn  infinite",
            "sent bestmove before stop.\n        > ugi\n        < ugiok\n",
        ),
        ("answers-stop", "warn  idle stop", "a bestmove that no go asked for"),
        ("moves-when-over", "warn  finished positions", "played 1:1 in 0 0 0"),
        ("wrong-result", "warn  query", "answered query result with 'draw', not none"),
        ("fen-only", "warn  position heaps", "give it the key fen=true"),
    ];
    let folder = Folder::new();
    let start = |fault| folder.start("", &format!("check --timeout 60 sh mock.sh {fault}"));
    for (mut child, (_, name, shown)) in cases.map(|case| start(case.0)).into_iter().zip(cases) {
        assert_eq!(failures(child.finish().with_status(0).shows(shown)), [name]);
    }
}

/// With so short a timeout, a busy machine may fail other checks too.
#[test]
fn every_other_fault_fails_its_check() {
    let cases = [
        ("no-handshake", "FAIL  handshake"),
        ("never-ready", "FAIL  isready"),
        ("says 9:9", "FAIL  legal moves"),
        ("exits", "FAIL  legal moves"),
        ("twice", "FAIL  one bestmove"),
        ("floods", "FAIL  nodes"),
        ("slow 0.35", "FAIL  movetime"),
        ("slow 0.35", "FAIL  clocks"),
        ("busy", "warn  isready in a search"),
        ("unstoppable", "warn  stop"),
        ("ignores-quit", "warn  quit"),
        ("ignores-eof", "warn  end of input"),
    ];
    let folder = Folder::new();
    let start = |fault| folder.start("", &format!("check --timeout 0.2 sh mock.sh {fault}"));
    for (mut child, (fault, name)) in cases.map(|case| start(case.0)).into_iter().zip(cases) {
        let run = child.finish();
        assert_eq!(run.status, Some(failures(&run).iter().any(|it| it.starts_with("FAIL")).into()));
        assert!(failures(&run).contains(&name), "{fault}: {}", run.stdout);
        assert!(run.stdout.lines().count() < CHECKS * 50, "{fault}: the dialogue is kept short");
    }
}

#[test]
fn a_crash_shows_what_the_engine_wrote() {
    check("--timeout 60 'sh mock.sh dies-at-start'").with_status(1).shows("! no licence file");
    check("./absent").with_status(1).says("cannot start './absent'");
}

#[test]
fn the_json_says_which_checks_a_match_needs() {
    let results = check("--json --timeout 60 sh mock.sh heaps-only").with_status(0).json();
    let checks = results["checks"].as_array().unwrap();
    assert_eq!((&results["passed"], checks.len()), (&json!(true), CHECKS));
    assert_eq!(checks[0], json!({"name": "handshake", "required": true, "passed": true}));
    let missed = checks.iter().filter(|check| check["passed"] == false);
    let missed: Vec<_> = missed.map(|check| json!([check["name"], check["required"]])).collect();
    assert_eq!(
        missed,
        ["position fen", "position startpos", "query"].map(|name| json!([name, false]))
    );

    let results = check("--json --timeout 60 sh mock.sh says 9:9").with_status(1).json();
    assert_eq!([&results["passed"], &results["checks"][5]["required"]], [false, true]);
    let reason = results["checks"][5]["reason"].as_str().unwrap();
    assert!(reason.starts_with("sent the illegal move 9:9: ") && reason.contains(" (in "));
}

#[test]
fn games_whose_turns_change_several_heaps_can_be_checked() {
    let folder = Folder::new();
    let start = |game| folder.start("", &format!("check --timeout 60 --game {game} nim engine"));
    for mut child in ["wythoff", "moore:2", "staircase"].map(start) {
        child.finish().with_status(0).shows("All 20 checks passed.");
    }
}
