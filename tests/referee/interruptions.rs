//! Matches that are cut short, by a signal or by a limit of the system.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use super::folder::{Folder, GOOD, TWO, bad};
use crate::common::running::wait_until;

#[test]
fn a_signal_leaves_nothing_running_and_blames_no_engine() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let folder = Folder::new();
        let processes = folder.watch_processes();
        let engines = format!("{} {GOOD} --timeout 600", bad("silent stubborn"));
        let mut child =
            folder.start("", &format!("match {engines} --concurrency 2 --records out.jsonl"));
        wait_until(|| folder.read("heard.silent").matches("go depth").count() == 2);
        assert!(!processes.are_gone());
        child.signal(signal);
        assert_eq!(child.finish().with_status(130).stderr, "");
        assert_eq!(folder.read("out.jsonl"), "");
        wait_until(|| processes.are_gone());
    }
}

#[test]
fn a_check_leaves_nothing_running_either() {
    let folder = Folder::new();
    let processes = folder.watch_processes();
    let mut child = folder.start("", "check --timeout 600 sh mock.sh no-handshake stubborn");
    wait_until(|| !folder.read("heard.no-handshake").is_empty());
    child.signal(Signal::SIGINT);
    assert_eq!(child.finish().with_status(130).stdout, "");
    wait_until(|| processes.are_gone());
}

#[test]
fn a_huge_match_starts_at_once_within_small_limits_and_ctrl_c_shows_its_score() {
    let folder = Folder::new();
    let engines = format!("{} {GOOD}", bad("exits"));
    let arguments = format!("match {engines} --games 100000000 --records out.jsonl --json");
    // The engine is restarted for every game, so a file that leaked would soon be one too many.
    let mut child = folder.start("ulimit -d 65536; ulimit -n 32", &arguments);
    wait_until(|| folder.read("out.jsonl").lines().count() >= 40);
    child.signal(Signal::SIGINT);
    let run = child.finish().with_status(130);
    assert_eq!(run.json()["games"], folder.records("out.jsonl").len());
}

#[test]
fn a_signal_that_reaches_the_engines_first_records_no_crash() {
    for fault in ["silent", "obeys-term"] {
        let folder = Folder::new();
        let engines = format!("{} {GOOD} --timeout 600", bad(fault));
        let mut child = folder.start("", &format!("match {engines} --records out.jsonl"));
        wait_until(|| folder.read("pid").ends_with('\n'));
        let engine = Pid::from_raw(folder.read("pid").trim().parse().unwrap());
        kill(engine, Signal::SIGTERM).unwrap();
        // The process is there until the referee has noticed its end.
        wait_until(|| kill(engine, None).is_err());
        assert_eq!(child.signal(Signal::SIGTERM).finish().with_status(130).stderr, "");
        assert_eq!(folder.read("out.jsonl"), "", "{fault}");
    }
}

#[test]
fn the_output_never_overwrites_a_record_or_the_log() {
    let folder = Folder::new();
    let play = |files: &str| folder.nim(&format!("match {TWO} --games 2 {files}"));
    for files in ["--records /dev/stdout > f", "--records f > f", "--records f >> f"] {
        play(files).with_status(2).says("the output goes there too");
    }
    play("--records f 2> f").with_status(2);
    assert_eq!(play("--records /dev/stdout --json").quiet().json_lines().len(), 3);
    play("--log f > f").quiet();
    let log = folder.read("f");
    assert!(
        log.lines().next().unwrap().ends_with("good > ugi") && log.contains("2 games of"),
        "{log}"
    );
}

#[test]
fn the_limit_on_open_files_is_raised_or_else_named_at_the_start() {
    let arguments = format!("match {GOOD} {} --games 24 --concurrency 12 --json", bad("slow 0.05"));
    let arguments = arguments + " --openings one.txt";
    let folder = Folder::new();
    let refused = folder.program("ulimit -n 48", &arguments).run().with_status(2);
    refused.says("the limit is 48: use --concurrency 4");
    assert!(!folder.path("heard.none").exists());
    for (limit, more) in [("ulimit -S -n 32", 12), ("ulimit -n 48", 4)] {
        let arguments = arguments.replace("12", &more.to_string());
        let run = folder.program(limit, &arguments).run().with_status(0);
        assert_eq!(run.json()["terminations"], json!({"normal": 24}));
    }
}

#[test]
fn a_batch_job_shows_signs_of_life() {
    let folder = Folder::new();
    let arguments = format!("match {GOOD} {} --timeout 600 2> err", bad("hangs-in-game 3"));
    let mut child = folder.start("", &arguments);
    wait_until(|| folder.read("err").contains("2 of 100 games: good 1, bad 1\n"));
    child.signal(Signal::SIGTERM).finish().with_status(130);
}

#[test]
fn a_full_disk_is_an_error_and_the_games_so_far_still_open() {
    let folder = Folder::new();
    // The limit on file size is the referee's alone.
    folder.write("engine.sh", "ulimit -S -f unlimited; exec sh mock.sh");
    let engines = "--engine --engine --each cmd=sh arg=engine.sh";
    let mut child =
        folder.start("ulimit -S -f 8", &format!("match {engines} --records out.jsonl --json"));
    let run = child.finish().with_status(1);
    run.says("cannot record a game in out.jsonl");
    let report = folder.nim("report out.jsonl --json").with_status(0);
    assert!(!folder.records("out.jsonl").is_empty());
    assert_eq!((report.json(), report.stderr.as_str()), (run.json(), ""));
}
