//! Who plays whom in a tournament, and what becomes of broken entries.

use std::collections::BTreeSet;

use serde_json::json;

use super::folder::{Folder, bad, fields, mocks};

#[test]
fn in_a_gauntlet_the_seeds_meet_each_of_the_rest() {
    for (seeds, pairings) in [("", "ab ac ad"), ("--seeds 2", "ac ad bc bd")] {
        let arguments = format!("{} --tournament gauntlet {seeds} --games 2", mocks("a b c d"));
        let (_, records) = Folder::new().play(&arguments);
        let names = |it: &serde_json::Value| {
            [&it["p1"], &it["p2"]].map(|name| name.as_str().unwrap()).concat()
        };
        assert_eq!(records.iter().step_by(2).map(names).collect::<Vec<_>>().join(" "), pairings);
    }
}

fn with_broken_entries() -> String {
    let broken = format!(
        "--engine cmd=./absent name=lost {} --engine option.Eval=x name=typo",
        bad("dies-at-start")
    );
    format!("{} {broken} {} --games 2", mocks("a"), mocks("b c"))
}

#[test]
fn every_entry_that_does_not_start_is_named() {
    let run = Folder::new().nim(&format!("match {}", with_broken_entries())).with_status(1);
    run.says("lost: cannot start './absent'")
        .says("no licence file")
        .says("typo: our engine refused");
    assert_eq!(run.says("--skip-broken").stdout, "");
}

#[test]
fn broken_entries_can_be_left_out() {
    let (folder, arguments) = (Folder::new(), with_broken_entries() + " --skip-broken");
    let (run, records) = folder.play(&format!("{arguments} --json"));
    let summary = run.says("lost: cannot start").json();
    assert_eq!(fields(&summary["excluded"], "name"), json!(["lost", "bad", "typo"]));
    assert!(summary["excluded"][1]["reason"].as_str().unwrap().ends_with("no licence file"));
    assert_eq!((fields(&summary["engines"], "name"), records.len()), (json!(["a", "b", "c"]), 6));
    folder.nim("report games.jsonl").quiet();
    folder.play(&arguments).0.shows("\nlost was left out: cannot start './absent'");
}

#[test]
fn leaving_entries_out_must_leave_a_game() {
    for arguments in [
        format!("{} --engine cmd=./absent", mocks("a")),
        format!("--engine cmd=./absent {} --tournament gauntlet", mocks("a b")),
    ] {
        Folder::new()
            .nim(&format!("match {arguments} --skip-broken"))
            .with_status(1)
            .says("no two engines");
    }
}

#[test]
fn an_entry_that_stops_starting_loses_its_games_and_the_rest_go_on() {
    let arguments =
        format!("{} {} --games 2 --skip-broken --json", mocks("a b"), bad("starts-once"));
    let summary = Folder::new().play(&arguments).0.json();
    assert_eq!(summary["terminations"], json!({"normal": 2, "crash": 4}));
}

#[test]
fn an_engine_that_keeps_stalling_is_withdrawn() {
    let folder = Folder::new();
    let arguments = format!("{} timeout=0.1 {} --withdraw-after 3", bad("silent"), mocks("a b"));
    let (run, records) = folder.play(&format!("{arguments} --games 10"));
    run.says("bad is withdrawn after 3 forfeits in a row");
    let line = "bad was withdrawn for its forfeits, and lost 17 games without playing.";
    assert_eq!(folder.nim("report games.jsonl").quiet().shows(line).stdout, run.stdout);
    assert_eq!(records.iter().filter(|record| record["withdrawn"] == true).count(), 17);
    let row = folder.nim("report games.jsonl --csv").last_line().to_owned();
    assert!(row.starts_with("3,bad,20,0,20,") && row.ends_with(",0,0,0,3,1,17,withdrawn"), "{row}");

    let resume = format!("match {arguments} --games 12 --records games.jsonl --resume --json");
    let engine = &folder.nim(&resume).with_status(0).json()["engines"][0];
    assert_eq!(json!([engine["losses"], engine["unplayed"]]), json!([24, 21]));
    assert_eq!(folder.read("heard.silent").matches("go depth").count(), 3);
}

#[test]
fn a_game_without_a_forfeit_ends_the_run_of_them() {
    let folder = Folder::new();
    // From one stick the second player wins without a move, so every second game is no forfeit.
    folder.write("list", "1\n");
    let arguments =
        format!("{} {} --openings list --games 8 --withdraw-after 2", bad("says 9:9"), mocks("a"));
    let (_, records) = folder.play(&arguments);
    assert!(records.iter().all(|record| record["withdrawn"].is_null()));
    assert_eq!(records.iter().filter(|record| record["termination"] == "illegal-move").count(), 4);
}

#[test]
fn only_the_engines_of_the_game_in_progress_are_running() {
    let folder = Folder::new();
    folder.play(&format!(
        "{} --each args='mock.sh counts' cmd=sh --openings one.txt",
        "--engine ".repeat(5)
    ));
    let counts = folder.read("counts");
    assert_eq!(counts.split_whitespace().collect::<BTreeSet<_>>(), ["2"].into());
}

#[test]
fn an_option_that_an_engine_does_not_list_is_refused() {
    let (folder, engines) = (Folder::new(), format!("{} {}", bad("options"), mocks("a")));
    let run = |keys: &str| folder.nim(&format!("match {engines} {keys} --openings one.txt"));
    run("option.Style=bold").with_status(2).says("a: ").says("no option 'Style'; it lists none");
    run("--each option.Dept=3").with_status(2).says("no engine has the option 'Dept'");
    run("--each option.Style=bold").quiet();
    assert!(folder.read("heard.options").contains("setoption name Style value bold"));
    assert!(!folder.read("heard.none").contains("setoption"));
}
