//! `--resume`: matches that are taken up again, lengthened, or joined by late entries.

use nix::sys::signal::Signal;
use serde_json::json;

use super::folder::{Folder, GOOD, TWO, bad, column, mocks, timeless};
use crate::common::running::wait_until;

#[test]
fn a_killed_match_resumes_with_each_game_played_once() {
    let folder = Folder::new();
    let arguments = format!("{} {GOOD} --games 8 --timeout 600", bad("hangs-in-game 4"));
    let resume = format!("match {arguments} --records out.jsonl --resume --json");
    let mut child = folder.start("", &resume);
    wait_until(|| folder.path("hung").exists());
    folder.nim(&resume).with_status(2).says("in use by another run");
    child.signal(Signal::SIGKILL);
    assert_eq!(child.finish().status, None);
    let kept = folder.read("out.jsonl");
    assert_eq!(kept.lines().count(), 3);

    folder.write("out.jsonl", kept.clone() + &kept[..100]);
    assert_eq!(folder.nim(&resume).with_status(0).json()["games"], 8);
    assert!(folder.read("out.jsonl").starts_with(&kept));
    assert_eq!(timeless(folder.records("out.jsonl")), timeless(folder.play(&arguments).1));
}

#[test]
fn a_file_may_be_cut_anywhere() {
    let folder = Folder::new();
    let arguments = format!("{TWO} --openings one.txt --games 3");
    let expected = timeless(folder.play(&arguments).1);
    let whole = folder.read("games.jsonl");
    let line = whole.find('\n').unwrap();
    for (cut, filler) in
        [(1, ""), (line - 1, ""), (line, ""), (line + 1, "\0\0"), (line + 30, "\0")]
    {
        folder.write("out.jsonl", whole[..cut].to_owned() + filler);
        folder.nim(&format!("match {arguments} --records out.jsonl --resume")).with_status(0);
        assert_eq!(timeless(folder.records("out.jsonl")), expected, "cut at {cut}");
    }
}

#[test]
fn resuming_fills_holes_and_lengthens_a_match() {
    let folder = Folder::new();
    let engines = TWO.to_owned();
    let (_, records) = folder.play(&format!("{engines} --games 4"));
    folder.write("out.jsonl", format!("{}\n{}\n", records[3], records[0]));
    folder.nim(&format!("match {engines} --games 6 --records out.jsonl --resume")).with_status(0);
    assert_eq!(column(&folder.records("out.jsonl"), "index"), json!([0, 1, 2, 3, 4, 5]));
}

#[test]
fn a_file_of_another_match_is_refused_and_untouched() {
    let folder = Folder::new();
    let other = bad("none");
    folder.play(&format!("{GOOD} {other} --games 2"));
    let content = folder.read("games.jsonl") + "{\"format\":1,\"ma";
    folder.write("games.jsonl", &content);
    for (change, cause) in [
        ("", "add --resume"),
        ("--play normal --resume", "other rules: misère nim, not normal nim"),
        ("--seed 2 --resume", "other openings or seed"),
        ("--openings one.txt --resume", "other openings"),
        ("--resume --log ./games.jsonl", "other than a log"),
    ] {
        let run = folder.nim(&format!("match {GOOD} {other} {change} --records games.jsonl"));
        run.with_status(2).says(cause);
        assert_eq!(folder.read("games.jsonl"), content);
    }
    let strangers = folder.nim(&format!("match {} --records games.jsonl --resume", mocks("a b")));
    strangers.with_status(2).says("played by other engines: 'good' and 'bad'");
    assert_eq!(folder.read("games.jsonl"), content);
}

#[test]
fn a_file_of_something_else_is_refused_and_untouched() {
    let folder = Folder::new();
    for content in ["my notes", "{\"mine\": 1", "{\"format\":2}", "\u{1}\u{2}\n"] {
        folder.write("mine", content);
        let run = folder.nim(&format!("match {TWO} --records mine --resume"));
        run.with_status(2).says("mine: line 1: ");
        assert_eq!(folder.read("mine"), content);
    }
}

/// The file was written by version 0.1.0, and is never edited.
#[test]
fn a_tournament_of_the_first_release_resumes_and_takes_a_late_entry() {
    let (folder, old) = (Folder::new(), include_str!("../data/tournament-v1.jsonl"));
    folder.write("out", old);
    let play = |names: &str, games: u64| {
        folder
            .nim(&format!("match {} --games {games} --records out --resume --json", mocks(names)))
            .quiet()
            .json()
    };
    assert_eq!(play("a b c", 2)["games"], 6);
    assert_eq!(folder.read("out"), old);
    assert_eq!(play("a b c d", 4)["games"], 24);
    assert!(folder.read("out").starts_with(old));
    let id = old.lines().next().unwrap().parse::<serde_json::Value>().unwrap()["match"].clone();
    assert_eq!(folder.records("out").iter().filter(|record| record["match"] == id).count(), 12);
}

#[test]
fn late_entries_play_only_their_own_games_wherever_they_are_listed() {
    for kind in ["roundrobin", "gauntlet"] {
        let folder = Folder::new();
        let play = |names: &str, file: &str| {
            let flags = format!("--tournament {kind} --games 4 --records {file} --resume --csv");
            let run = folder.nim(&format!("match {} {flags}", mocks(names))).with_status(0);
            // On a busy machine stderr may have the running score.
            assert!(!run.stderr.contains("warning"), "{run:?}");
            run.stdout
        };
        play("a c e", "out");
        // The last game is lost, so its pair must be completed after the late entry has come.
        let lines: Vec<String> =
            folder.read("out").lines().map(|line| format!("{line}\n")).collect();
        let before = lines[..lines.len() - 1].concat();
        folder.write("out", &before);
        play("a b c e", "out");
        let standings = play("a b c d e f", "out");
        let after = folder.read("out");
        assert!(after.starts_with(&before));
        assert_eq!(standings, play("a b c d e f", "whole"));
        assert_eq!((play("a b c d e f", "out"), folder.read("out")), (standings, after));

        let games = |file| {
            let games = folder.records(file).into_iter();
            let mut games: Vec<_> =
                games.map(|it| json!([it["p1"], it["p2"], it["heaps"]]).to_string()).collect();
            games.sort();
            games
        };
        assert_eq!(games("out"), games("whole"));
        let report = folder.nim("report out --json").quiet().json();
        let is_whole = |it: &serde_json::Value| {
            ["won", "split", "lost"].map(|key| it[key].as_u64().unwrap()).iter().sum::<u64>() == 2
        };
        assert!(report["pairings"].as_array().unwrap().iter().all(is_whole), "{report}");
    }
}

#[test]
fn an_entry_that_was_left_out_joins_once_it_is_mended() {
    let folder = Folder::new();
    let play = |second: &str| {
        let engines = format!("{} --engine name=b {second} {}", mocks("a"), mocks("c d"));
        folder
            .nim(&format!("match {engines} --games 2 --skip-broken --records out --resume --json"))
    };
    assert_eq!(play("cmd=./typo").with_status(0).json()["games"], 6);

    assert_eq!(play("cmd=sh arg=mock.sh").quiet().json()["games"], 12);
    assert_eq!(folder.records("out").len(), 12);
}
