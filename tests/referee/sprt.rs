//! `--sprt`, and openings that only repeat their games.

use serde_json::json;

use super::folder::{Folder, GOOD, TWO, bad};

#[test]
fn a_sweep_has_no_nan_and_ends_an_sprt() {
    let folder = Folder::new();
    let arguments = format!("{GOOD} {} --sprt elo1=100 --concurrency 3", bad("says 0:0"));
    let (run, records) = folder.play(&arguments);
    run.shows("Elo at least +").shows("after 12 pairs\n  H1 accepted");
    assert!(records.len().is_multiple_of(2));

    let summary = folder.nim("report games.jsonl --json --sprt elo1=100").json();
    assert_eq!([&summary["sprt"]["result"], &summary["sprt"]["model"]], ["H1", "logistic"]);
    assert!(summary["pairings"][0]["elo"]["difference"].is_null());
    folder.nim(&format!("match {arguments} --records games.jsonl --resume")).with_status(0);
    assert_eq!(folder.records("games.jsonl"), records, "a test that has ended needs no more games");

    // Each pair adds ln(1 + t / √(1 + t²)) = 0.320, where t = 100 √2 ln(10) / 800.
    let run = folder.nim("report games.jsonl --sprt elo1=100 model=normalized");
    run.shows("against 100 normalized Elo: LLR 3.20 (-2.94, 2.94) after 10 pairs");
}

#[test]
fn splitting_every_pair_ends_an_sprt() {
    let (run, _) = Folder::new().play(&format!("{TWO} --sprt elo1=100"));
    run.quiet().shows("Elo +0.0 ± ").shows("superiority 50.0%").shows("H0 accepted");
}

#[test]
fn one_pair_that_is_played_over_and_over_decides_nothing() {
    let folder = Folder::new();
    let arguments = format!("{GOOD} {} --openings one.txt --sprt elo1=100", bad("says 0:0"));
    let (run, records) = folder.play(&arguments);
    run.says("it needs more openings").says("40 of the 42 games repeat").says("not independent");
    run.shows("21 won, 0 split, 0 lost; 20 not counted").shows("after 1 pair\n  Undecided");

    let all = folder.nim("report games.jsonl --json --sprt elo1=100").json();
    folder.write("first", format!("{}\n{}\n", records[0], records[1]));
    let first = folder.nim("report first --json --sprt elo1=100").json();
    assert_eq!(
        json!([all["sprt"], all["pairings"][0]["elo"]]),
        json!([first["sprt"], first["pairings"][0]["elo"]])
    );
}

#[test]
fn every_listed_opening_is_played_before_the_match_gives_up() {
    let folder = Folder::with("list", "1 2\n".repeat(30) + "1 3\n");
    let (run, _) = folder.play(&format!("{GOOD} {} --openings list --sprt", bad("says 0:0")));
    run.says("it needs more openings").shows("after 2 pairs\n  Undecided");
}

#[test]
fn the_weaker_of_two_engines_is_not_accepted_from_one_opening() {
    let folder = Folder::with("f", "1 2 1 7\n");
    let engines = "--engine option.Skill=50 --engine option.Skill=80 --each depth=1";
    let (run, _) = folder.play(&format!("{engines} --openings f --sprt --json"));
    assert_eq!(run.says("more openings").json()["sprt"]["result"], "undecided");
}
