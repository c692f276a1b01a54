//! Engines that misbehave. A short timeout is given only to an engine that is meant to miss it.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::folder::{Folder, GOOD, TWO, bad, column};
use crate::common::running::wait_until;

/// Plays one pair in bounded memory, in which `engine` must forfeit both games in this way.
#[track_caller]
fn forfeits(folder: &Folder, engine: &str, termination: &str) -> Vec<Value> {
    let arguments = format!("match {engine} {GOOD} --openings one.txt --records out.jsonl --json");
    let run = folder.program("ulimit -d 65536", &arguments).run().with_status(0);
    run.says(&format!("bad loses game 1 by {termination}: it "));
    assert_eq!(run.json()["terminations"], json!({ termination: 2 }));
    let records = folder.records("out.jsonl");
    assert_eq!(column(&records, "winner"), json!(["p2", "p1"]));
    records
}

#[track_caller]
fn plays_on(engine: &str) -> Vec<Value> {
    let (run, records) = Folder::new().play(&format!("{engine} {GOOD} --openings one.txt"));
    assert_eq!(column(&records, "termination"), json!(["normal", "normal"]), "{run:?}");
    records
}

#[test]
fn an_engine_that_does_not_start_is_named_before_any_game() {
    for (engine, cause) in [
        ("--engine cmd=./absent name=bad".to_owned(), "bad: cannot start './absent'"),
        ("--engine 'cmd=sh mock.sh'".to_owned(), "write cmd=sh arg=mock.sh"),
        ("--engine cmd=mock.sh".to_owned(), "write ./mock.sh"),
        ("--engine cmd=./mock.sh".to_owned(), "make the file executable"),
        ("--engine cmd=sh dir=nowhere".to_owned(), "there is no folder 'nowhere'"),
        (bad("dies-at-start"), "exited with status 4, after writing: no licence file"),
        (bad("no-handshake") + " timeout=0.1", "bad: 'sh mock.sh no-handshake' did not send ugiok"),
    ] {
        let folder = Folder::new();
        let run = folder.nim(&format!("match {GOOD} {engine} --records out.jsonl")).with_status(1);
        assert_eq!(run.says(cause).stdout, "");
        assert!(!folder.path("out.jsonl").exists());
    }
}

#[test]
fn an_exit_is_a_crash() {
    let records = forfeits(&Folder::new(), &bad("exits"), "crash");
    assert_eq!(records[0]["reason"], "exited with status 3, after writing: out of cheese");
    forfeits(&Folder::new(), &bad("exits-leaving-child"), "crash");
    forfeits(&Folder::new(), &bad("closes-stdout"), "crash");
}

#[test]
fn a_crashed_engine_is_restarted_and_set_up_again() {
    let folder = Folder::new();
    let engine = bad("exits-once") + " option.Style=bold";
    let (_, records) = folder.play(&format!("{engine} {GOOD} --games 3"));
    assert_eq!(column(&records, "termination"), json!(["crash", "normal", "normal"]));
    assert_eq!(
        folder.read("heard.exits-once").matches("setoption name Style value bold").count(),
        2
    );
}

#[test]
fn an_engine_that_cannot_be_restarted_ends_the_match_with_its_games_kept() {
    let folder = Folder::new();
    let run = folder.nim(&format!("match {} {GOOD} --records out.jsonl", bad("starts-once")));
    run.with_status(1).says("exited with status 5").shows("1 game of");
    assert_eq!(column(&folder.records("out.jsonl"), "termination"), json!(["crash"]));
}

#[test]
fn silence_is_a_stall_without_a_clock() {
    forfeits(&Folder::new(), &(bad("silent") + " timeout=0.1"), "stall");
    for keys in [" timeout=0.1", " timeout=0.1 option.Style=bold"] {
        forfeits(&Folder::new(), &(bad("never-ready") + keys), "stall");
    }
}

#[test]
fn silence_is_a_loss_on_time_with_one() {
    for limit in ["st=0.01", "tc=0.01+5"] {
        let folder = Folder::new();
        forfeits(&folder, &format!("{} {limit}", bad("silent")), "time");
    }
    forfeits(&Folder::new(), &(bad("never-ready") + " st=1 timeout=0.1"), "time");
}

#[test]
fn a_clock_runs_down_over_several_moves() {
    forfeits(&Folder::new(), &(bad("slow 0.1") + " tc=0.15 timemargin=0"), "time");
}

#[test]
fn the_margin_forgives_an_overrun_and_no_clock_is_negative() {
    plays_on(&(bad("slow 0.015") + " st=0.01 timemargin=30000"));
    let folder = Folder::new();
    let engine = bad("slow 0.02") + " tc=0.01 timemargin=30000";
    folder.play(&format!("{engine} {GOOD} --openings one.txt --games 1"));
    assert!(folder.read("heard.slow").contains("go p1time 1 p2time 1 p1inc 0 p2inc 0\n"));
}

#[test]
fn what_is_no_legal_move_loses_and_is_kept() {
    for said in ["9:9", "1:0", "0:1", "2:1:1", "e2e4", "", "(none)", "1:99999999999999999999"] {
        let records = forfeits(&Folder::new(), &bad(&format!("says '{said}'")), "illegal-move");
        assert_eq!(records[1]["sent"], format!("bestmove {said}"));
        assert_eq!(records[1]["moves"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_move_that_comes_too_late_reaches_no_later_game() {
    let folder = Folder::new();
    let engine = bad("late-once") + " st=0.5";
    let (_, records) = folder.play(&format!("{engine} {GOOD} --openings one.txt --log log.txt"));
    assert_eq!(records[0]["termination"], "time");
    assert_ne!(records[1]["termination"], "illegal-move");
    assert!(folder.read("log.txt").contains("bad > stop\n"));
}

#[test]
fn a_second_bestmove_reaches_no_later_turn() {
    plays_on(&bad("twice"));
}

#[test]
fn a_flood_does_not_stop_the_clock() {
    for fault in ["floods", "floods-stderr", "endless-line"] {
        forfeits(&Folder::new(), &(bad(fault) + " st=0.01"), "time");
    }
}

#[test]
fn output_beyond_the_size_of_a_pipe_is_no_deadlock() {
    plays_on(&bad("verbose"));
}

#[test]
fn an_engine_that_stops_reading_is_no_deadlock() {
    let folder = Folder::new();
    // The position is longer than a pipe holds, so the opponent never needs to read it.
    folder.write("one.txt", "1000000 ".repeat(50_000));
    let engine = bad("deaf") + " timeout=0.2";
    let (_, records) = folder.play(&format!("{engine} {GOOD} --openings one.txt --games 1"));
    assert_eq!(column(&records, "termination"), json!(["stall"]));
}

#[test]
fn banners_crlf_odd_numbers_and_ponder_are_harmless() {
    let ply = &plays_on(&bad("chatty"))[0]["moves"][0];
    assert_eq!([&ply["depth"], &ply["score"]], [&json!(3), &json!({"cp": 7})]);
}

#[test]
fn an_engine_that_cannot_be_told_the_rules_is_named_once() {
    let engines = format!("{GOOD} {} --games 6 --concurrency 3", bad("options"));
    let (run, _) = Folder::new().play(&format!("{engines} --play normal"));
    let warning =
        "warning: good has no Game or Play option, so it is not told that this is normal nim\n";
    assert_eq!(run.stderr, warning);
    assert_eq!(Folder::new().play(&engines).0.stderr, "");
}

#[test]
fn nothing_outlives_a_match() {
    let folder = Folder::new();
    let processes = folder.watch_processes();
    let (_, records) =
        folder.play(&format!("{} {GOOD} --games 4 --concurrency 2", bad("stubborn")));
    assert_eq!(records.len(), 4);
    wait_until(|| processes.are_gone());
}

#[test]
fn paths_and_names_stay_text() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my engines")).unwrap();
    // Written by another process, or a fork in another test could hold it open as it is run.
    folder.program("cp mock.sh 'my engines/the $best; one'", "--version").run().with_status(0);
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(folder.path("my engines/the $best; one"), executable).unwrap();
    let name = "\"a\"\n<b>\u{1b}[2J";
    let (run, records) = folder.play(&format!(
        "--engine 'cmd=my engines/the $best; one' 'name={name}' \
         --engine 'dir=my engines' 'cmd=the $best; one' arg=named 'arg=\u{1b}[1m $(x)' --log log.txt --games 2"
    ));
    assert_eq!([&records[0]["p1"], &records[0]["p2"]], [name, "\u{1b}[1m $(x)"]);
    for text in [run.stdout, folder.read("log.txt"), folder.nim("report games.jsonl").stdout] {
        assert!(text.contains(r#""a"\n<b>\u{1b}[2J"#) && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn a_game_that_cannot_end_within_the_limit_is_not_begun() {
    let folder = Folder::new();
    let play = |heap: u64, each: &str| {
        folder.write("long.txt", heap.to_string());
        let engines = format!("{} {GOOD} --each {each}", bad("exits"));
        folder.nim(&format!("match {engines} --game 0.2 --openings long.txt"))
    };
    play(200_002, "st=60").with_status(1).says("no game from '200002' is over in 200000 moves");
    play(200_001, "st=60").with_status(0).says("by crash");
    play(200_002, "tc=60").with_status(0).says("by crash");
}

#[test]
fn a_name_cannot_steer_a_terminal_through_json() {
    let (folder, name) = (Folder::new(), "a\u{9b}2J\u{202e}b");
    let (run, records) = folder.play(&format!("{TWO} name={name} --json --games 2"));
    assert_eq!([&run.json()["engines"][1]["name"], &records[0]["p2"]], [name, name]);
    let report = folder.nim("report games.jsonl --blunders --json").stdout;
    for json in [run.stdout, folder.read("games.jsonl"), report] {
        assert!(json.replace("misère", "").is_ascii(), "{json}");
    }
}

#[test]
fn what_an_engine_wrote_to_stderr_is_shown_however_it_fails() {
    let traceback = "\n    ! Traceback:\n    !   in choose\n    ! IndexError\n";
    for (ending, keys) in [("'exit 1'", ""), ("return", "timeout=1"), ("move=9:9", "")] {
        let (folder, engine) = (Folder::new(), bad(&format!("complains {ending}")));
        let (run, _) = folder.play(&format!("{engine} {keys} {GOOD} --games 1"));
        run.says(traceback);
        folder.nim("report games.jsonl --engine bad").quiet().shows(traceback);
    }
}
