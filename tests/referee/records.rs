//! Record files, and what `nim report` makes of them.

use serde_json::json;

use super::folder::Folder;
use crate::common::running::Finished;

/// Files of format 1 must open for ever, so this one is never edited.
const VERSION_1: &str = include_str!("../data/records-v1.jsonl");

/// Runs `nim report` on a file of this content, which is also its stdin.
fn report(content: impl AsRef<[u8]>, arguments: &str) -> Finished {
    Folder::with("in.jsonl", content).nim(&format!("report {arguments} < in.jsonl"))
}

#[test]
fn version_1_opens() {
    let run = report(VERSION_1, "in.jsonl").with_status(0);
    let table = "6 games of misère nim and normal kayles

Engine  Wins  Losses  Score  As p1  As p2  normal  illegal-move  time  crash  stall
deep       4       2  66.7%    2-2    2-0     2-0           1-0   0-1    1-0    0-1
mine       2       4  33.3%    0-2    2-2     0-2           0-1   1-0    0-1    1-0

deep against mine: 2 pairs, 1 won, 1 split, 0 lost
  Elo +190.8, at least -67.9 (95%), likelihood of superiority 92.1%
";
    assert_eq!(run.says("these are 2 matches").stdout, table);

    let summary = report(VERSION_1, "--json -").json();
    let terminations = json!({"normal": 2, "illegal-move": 1, "time": 1, "crash": 1, "stall": 1});
    assert_eq!([&summary["games"], &summary["terminations"]], [&json!(6), &terminations]);
    let deep = &summary["engines"][0];
    assert_eq!(json!([deep["name"], deep["wins"], deep["losses"]]), json!(["deep", 4, 2]));
}

#[test]
fn a_file_may_be_saved_in_any_way() {
    let text = |content: &[u8]| report(content, "in.jsonl").with_status(0).stdout;
    let windows = format!("\u{feff}# games\r\n{}", VERSION_1.replace('\n', "\r\n \r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let reversed = VERSION_1.lines().rev().collect::<Vec<_>>().join("\n");
    for content in [windows.as_bytes(), &utf16, reversed.as_bytes()] {
        assert_eq!(text(content), text(VERSION_1.as_bytes()));
    }
}

#[test]
fn a_torn_last_record_is_passed_over_with_a_warning() {
    let run = report(&VERSION_1[..VERSION_1.len() - 9], "in.jsonl").with_status(0);
    run.shows("5 games").says("in.jsonl: line 6: the last record is cut short");
}

#[test]
fn an_empty_file_has_no_games() {
    report("", "in.jsonl").with_status(0).shows("No games.");
    assert_eq!(report("", "in.jsonl --json").json()["games"], 0);
}

#[test]
fn a_record_that_is_wrong_is_named_by_its_line() {
    for (right, wrong, cause) in [
        (r#""winner":"p2","termination":"normal"}"#, r#""win"#, "line 2: the record is cut short"),
        (r#""move":"2:2""#, r#""move":"2:3""#, "line 2: move 1, 2:3, is illegal"),
        (r#",{"move":"3:1"}"#, "", "line 2: the moves do not finish the game"),
        (r#""winner":"p1""#, r#""winner":"p2""#, "line 1: the moves make p1 the winner"),
        (r#""winner":"p1""#, r#""winner":"deep""#, "expected `p1` or `p2`"),
        ("kayles", "chess", "line 5: not a game record: 'chess' is not a game"),
        (r#""heaps":[4],"#, "", "line 5: not a game record: missing field `heaps`"),
        (r#""format":1"#, r#""format":2"#, "line 1: the record has format 2"),
    ] {
        let run = report(VERSION_1.replace(right, wrong), "in.jsonl").with_status(2);
        assert_eq!(run.says(cause).stdout, "");
    }
    Folder::new().nim("report absent").with_status(2).says("cannot open absent");
}
