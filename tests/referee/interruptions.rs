//! Matches that are cut short, and taken up again.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::arena::{Arena, GOOD, Run, bad, column, timeless, wait_until};

fn send(child: &std::process::Child, signal: Signal) {
    kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
}

#[test]
fn a_signal_leaves_nothing_running_and_blames_no_engine() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let arena = Arena::new();
        let processes = arena.watch_processes();
        let engines = format!("{} {GOOD} --timeout 600", bad("silent stubborn"));
        let child =
            arena.start("", &format!("match {engines} --concurrency 2 --records out.jsonl"));
        wait_until(|| arena.read("heard.silent").matches("go depth").count() == 2);
        assert!(!processes.are_gone());
        send(&child, signal);
        assert_eq!(Run::of(child).with_status(130).stderr, "");
        assert_eq!(arena.read("out.jsonl"), "");
        wait_until(|| processes.are_gone());
    }
}

#[test]
fn a_check_leaves_nothing_running_either() {
    let arena = Arena::new();
    let processes = arena.watch_processes();
    let child = arena.start("", "check --timeout 600 sh mock.sh no-handshake stubborn");
    wait_until(|| !arena.read("heard.no-handshake").is_empty());
    send(&child, Signal::SIGINT);
    assert_eq!(Run::of(child).with_status(130).stdout, "");
    wait_until(|| processes.are_gone());
}

#[test]
fn a_huge_match_starts_at_once_within_small_limits_and_ctrl_c_shows_its_score() {
    let arena = Arena::new();
    let engines = format!("{} {GOOD}", bad("exits"));
    let arguments = format!("match {engines} --games 100000000 --records out.jsonl --json");
    // The engine is restarted for every game, so a file that leaked would soon be one too many.
    let child = arena.start("ulimit -d 65536; ulimit -n 32", &arguments);
    wait_until(|| arena.read("out.jsonl").lines().count() >= 40);
    send(&child, Signal::SIGINT);
    let run = Run::of(child).with_status(130);
    assert_eq!(run.json()["games"], arena.records("out.jsonl").len());
}

#[test]
fn a_killed_match_resumes_with_each_game_played_once() {
    let arena = Arena::new();
    let arguments = format!("{} {GOOD} --games 8 --timeout 600", bad("hangs-in-game 4"));
    let resume = format!("match {arguments} --records out.jsonl --resume --json");
    let child = arena.start("", &resume);
    wait_until(|| arena.path("hung").exists());
    arena.nim(&resume).with_status(2).says("another nim is recording there");
    send(&child, Signal::SIGKILL);
    assert_eq!(Run::of(child).status, None);
    let kept = arena.read("out.jsonl");
    assert_eq!(kept.lines().count(), 3);

    arena.write("out.jsonl", kept.clone() + &kept[..100]);
    assert_eq!(arena.nim(&resume).with_status(0).json()["games"], 8);
    assert!(arena.read("out.jsonl").starts_with(&kept));
    assert_eq!(timeless(arena.records("out.jsonl")), timeless(arena.play(&arguments).1));
}

#[test]
fn a_file_may_be_cut_anywhere() {
    let arena = Arena::new();
    let arguments = format!("{GOOD} {} --openings one.txt --games 3", bad("none"));
    let expected = timeless(arena.play(&arguments).1);
    let whole = arena.read("games.jsonl");
    let line = whole.find('\n').unwrap();
    for (cut, filler) in
        [(1, ""), (line - 1, ""), (line, ""), (line + 1, "\0\0"), (line + 30, "\0")]
    {
        arena.write("out.jsonl", whole[..cut].to_owned() + filler);
        arena.nim(&format!("match {arguments} --records out.jsonl --resume")).with_status(0);
        assert_eq!(timeless(arena.records("out.jsonl")), expected, "cut at {cut}");
    }
}

#[test]
fn resuming_fills_holes_and_lengthens_a_match() {
    let arena = Arena::new();
    let engines = format!("{GOOD} {}", bad("none"));
    let (_, records) = arena.play(&format!("{engines} --games 4"));
    arena.write("out.jsonl", format!("{}\n{}\n", records[3], records[0]));
    arena.nim(&format!("match {engines} --games 6 --records out.jsonl --resume")).with_status(0);
    assert_eq!(column(&arena.records("out.jsonl"), "index"), json!([0, 1, 2, 3, 4, 5]));
}

#[test]
fn a_file_of_another_match_is_refused_and_untouched() {
    let arena = Arena::new();
    let other = bad("none");
    arena.play(&format!("{GOOD} {other} --games 2"));
    let content = arena.read("games.jsonl") + "{\"format\":1,\"ma";
    arena.write("games.jsonl", &content);
    for (change, cause) in [
        ("", "add --resume"),
        ("name=new --resume", "other engines: game 0 is between 'good' and 'bad'"),
        ("depth=2 --resume", "limits"),
        ("option.Style=bold --resume", "options"),
        ("--play normal --resume", "other rules: misère nim, not normal nim"),
        ("--seed 2 --resume", "other openings or seed"),
        ("--openings one.txt --resume", "other openings"),
        ("--resume --log ./games.jsonl", "the same file"),
    ] {
        let run = arena.nim(&format!("match {GOOD} {other} {change} --records games.jsonl"));
        run.with_status(2).says(cause);
        assert_eq!(arena.read("games.jsonl"), content);
    }
}

#[test]
fn a_file_of_something_else_is_refused_and_untouched() {
    let arena = Arena::new();
    for content in ["my notes", "{\"mine\": 1", "{\"format\":2}", "\u{1}\u{2}\n"] {
        arena.write("mine", content);
        let run = arena.nim(&format!("match {GOOD} {} --records mine --resume", bad("none")));
        run.with_status(2).says("mine: line 1: ");
        assert_eq!(arena.read("mine"), content);
    }
}

#[test]
fn a_full_disk_is_an_error_and_the_games_so_far_still_open() {
    let arena = Arena::new();
    // The limit on file size is the referee's alone.
    arena.write("engine.sh", "ulimit -S -f unlimited; exec sh mock.sh");
    let engines = "--engine --engine --each cmd=sh arg=engine.sh";
    let child =
        arena.start("ulimit -S -f 8", &format!("match {engines} --records out.jsonl --json"));
    let run = Run::of(child).with_status(1);
    run.says("cannot record a game in out.jsonl");
    let report = arena.nim("report out.jsonl --json").with_status(0);
    assert!(!arena.records("out.jsonl").is_empty());
    assert_eq!((report.json(), report.stderr.as_str()), (run.json(), ""));
}
