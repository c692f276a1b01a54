//! An entry is known by its name. Whatever is done to a roster between runs with `--resume`, the
//! standings are those of a fresh tournament, and only missing and outdated games are played.

use std::collections::BTreeSet;

use bouton::game::Random;

use super::folder::{Folder, mocks};

/// Resumes the tournament of this roster, checks it against a fresh one, and gives the number of
/// games that were played.
#[track_caller]
fn resume(folder: &Folder, roster: &str, flags: &str) -> usize {
    folder.write("roster.csv", roster);
    folder.write("list", "1 2 1\n3 2\n");
    let command = format!("match --roster roster.csv --openings list --csv {flags}");
    let before = folder.read("out");
    let log = format!("log-{}", before.len());
    folder.write(&log, "");
    let resumed =
        folder.nim(&format!("{command} --records out --resume --log {log}")).with_status(0);
    assert!(folder.read("out").starts_with(&before));
    assert_eq!(resumed.stdout, folder.nim(&command).with_status(0).stdout, "{roster}");
    // Engines of equal rank may come in another order.
    let reported = folder.nim("report out --csv").with_status(0);
    assert_eq!(
        BTreeSet::from_iter(resumed.lines()),
        BTreeSet::from_iter(reported.lines()),
        "{roster}"
    );
    folder.read(&log).matches(" against ").count()
}

const CLASS: &str = "name,depth,option.Eval\nann,1,\nbob,4,none\ncat,2,none\ndan,1,none\n";
const REVERSED: &str = "name,depth,option.Eval\ndan,1,none\ncat,2,none\nbob,4,none\nann,1,\n";

#[test]
fn rows_may_be_removed_sorted_renamed_changed_and_put_back() {
    let folder = Folder::new();
    for (roster, played) in [
        (CLASS.to_owned(), 24),
        (CLASS.replace("bob,4,none\n", ""), 0),
        (REVERSED.to_owned(), 0),
        (CLASS.replace("cat", "cath"), 12),
        (CLASS.replace("dan,1", "dan,3"), 12),
        (CLASS.to_owned(), 12),
    ] {
        assert_eq!(resume(&folder, &roster, ""), played, "{roster}");
    }
}

#[test]
#[ignore = "slow"]
fn any_series_of_edits_ends_as_a_fresh_tournament_would() {
    let kinds =
        ["sh,mock.sh", "sh,mock.sh says 9:9", "sh,mock.sh says 2:1", "builtin,", ",", "./absent,"];
    let mut random = Random::new(7);
    for flags in ["--skip-broken", "--skip-broken --tournament gauntlet --concurrency 2"] {
        let (folder, mut rows) = (Folder::new(), Vec::new());
        for _ in 0..10 {
            for _ in 0..2 {
                let name = format!("s{},", random.below(5));
                rows.retain(|row: &String| !row.starts_with(&name));
                if let Some(kind) = kinds.get(random.below(7) as usize) {
                    rows.insert(random.below(rows.len() as u64 + 1) as usize, name + kind);
                }
            }
            let roster =
                format!("name,cmd,args\nfirst,sh,mock.sh\n{}\nlast,sh,mock.sh", rows.join("\n"));
            resume(&folder, &roster, flags);
        }
    }
}

#[test]
fn an_entry_that_was_withdrawn_plays_again_once_it_is_mended() {
    let (folder, flags) = (Folder::new(), "--withdraw-after 2");
    let roster = "name,cmd,arg\na,sh,mock.sh\nmine,sh,mine.sh\nb,sh,mock.sh\n";
    folder.write("mine.sh", "set -- says 9:9; . ./mock.sh");
    assert_eq!(resume(&folder, roster, flags), 12);
    folder.nim("report out --csv").shows(",6,withdrawn");
    assert_eq!(resume(&folder, roster, flags), 0);

    folder.write("mine.sh", ". ./mock.sh");
    assert_eq!(resume(&folder, roster, flags), 8);
    let feedback = folder.nim("report out --engine mine").with_status(0);
    assert!(!feedback.stdout.contains("forfeit"), "{feedback:?}");
}

#[test]
fn code_in_the_folder_of_an_entry_is_part_of_it_and_other_files_are_not() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("mine")).unwrap();
    folder.write("mine/main.sh", ". ./helper.sh; . ../mock.sh");
    folder.write("mine/helper.sh", "set -- says 9:9");
    let roster = "name,cmd,arg,dir\na,sh,mock.sh,\nmine,sh,main.sh,mine\nb,sh,mock.sh,\n";
    assert_eq!(resume(&folder, roster, ""), 12);
    folder.write("mine/notes.txt", "written during play");
    assert_eq!(resume(&folder, roster, ""), 0);
    folder.write("mine/helper.sh", "");
    assert_eq!(resume(&folder, roster, ""), 8);
    folder.program("chmod +x mine/notes.txt", "--version").run().with_status(0);
    assert_eq!(resume(&folder, roster, ""), 8);
}

#[test]
fn a_longer_timeout_replays_only_the_games_that_were_lost_by_it() {
    let folder = Folder::new();
    let play = |timeout: &str| {
        let slow = format!("--engine cmd=sh args='mock.sh slow 0.3' name=slow timeout={timeout}");
        let flags = "--openings one.txt --games 1 --records out --resume --json";
        folder.nim(&format!("match {slow} {} {flags}", mocks("a b"))).with_status(0).json()
    };
    assert_eq!(play("0.1")["terminations"]["stall"], 2);
    assert_eq!(play("60")["terminations"]["normal"], 3);
    assert_eq!(play("50")["terminations"]["normal"], 3);
    assert_eq!(folder.records("out").len(), 5);
}

/// The file was written by version 0.2.0, with `dan` as a late entry, and is never edited.
#[test]
fn a_tournament_of_the_second_release_reports_and_resumes() {
    let old = include_str!("../data/tournament-0.2.0.jsonl");
    let (late, fewer) = (format!("{CLASS}eve,3,none"), CLASS.replace("bob,4,none\n", ""));
    // That version did not record each entry's keys, so without bob's row nothing vouches for the rest.
    for (roster, played) in [(CLASS, 0), (REVERSED, 0), (&late, 16), (&fewer, 12)] {
        let folder = Folder::with("out", old);
        folder.nim("report out").with_status(0).shows("24 games");
        assert_eq!(resume(&folder, roster, ""), played, "{roster}");
    }
}

#[test]
fn a_name_that_was_edited_in_the_records_is_not_dropped_in_silence() {
    let folder = Folder::new();
    folder.play(&format!("{} --openings one.txt", mocks("a b c")));
    folder.write("edited", folder.read("games.jsonl").replace(r#":"c""#, r#":"x""#));
    folder.nim("report edited").with_status(0).says("games of 'x' do not count");
}
