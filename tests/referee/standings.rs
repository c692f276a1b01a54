//! The report of a tournament: the standings, the crosstable, CSV, and each engine's own part.

use serde_json::{Value, json};

use super::folder::{Folder, bad, column, fields, mocks};

/// A folder whose `games.jsonl` has `last` losing every game by an illegal move.
fn tournament() -> Folder {
    let folder = Folder::with("list", "1 2 1\n3 3\n");
    let engines = format!(
        "{} name=last {} --engine name=best depth=1",
        bad("says 9:9"),
        mocks("=1+1 名前,x")
    );
    folder.play(&format!("{engines} --openings list"));
    folder
}

#[test]
fn the_standings_come_first_and_are_ranked() {
    let folder = tournament();
    let run = folder.nim("report games.jsonl").quiet();
    let expected = "24 games of misère nim

Rank  Engine  Games  Wins  Losses   Score   Elo    ±  illegal-move
   1  best       12    12       0  100.0%  +380  315             0
   2  =1+1       12     6       6   50.0%    +0  142             0
   2  名前,x     12     6       6   50.0%    +0  142             0
   4  last       12     0      12    0.0%  -380  315            12

Wins of each row against each column:

         1 2 3 4
1 best   . 4 4 4
2 =1+1   0 . 2 4
3 名前,x 0 2 . 4
4 last   0 0 0 .
";
    assert_eq!(run.stdout, expected);

    let narrow = folder.program("export COLUMNS=15", "report games.jsonl --pairings").run();
    narrow
        .shows("The crosstable is too wide")
        .shows("\nlast against best: 2 pairs, 0 won, 0 split, 2 lost\n");
}

#[test]
fn the_json_keeps_its_order_and_gains_ranks() {
    let summary = tournament().nim("report games.jsonl --json").json();
    let engines = summary["engines"].as_array().unwrap();
    assert_eq!(column(engines, "name"), json!(["last", "=1+1", "名前,x", "best"]));
    assert_eq!(column(engines, "rank"), json!([4, 2, 2, 1]));
    assert!(engines.iter().map(|engine| engine["elo"].as_f64().unwrap()).sum::<f64>().abs() < 0.05);
    assert_eq!(summary["pairings"].as_array().unwrap().len(), 6);
}

#[test]
fn the_csv_has_the_standings_with_names_as_text() {
    let lines = tournament().nim("report games.jsonl --csv").quiet().lines();
    assert_eq!(
        lines[0],
        "rank,name,games,wins,losses,score,elo,margin,illegal-move,time,crash,stall,group,unplayed,status"
    );
    let starts = ["1,best,12,", "2,'=1+1,12,", "2,\"名前,x\",12,", "4,last,12,0,12,0.0000,-"];
    assert!(
        lines[1..].iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{lines:?}"
    );
    assert!(lines.len() == 5 && lines[4].ends_with(",12,0,0,0,1,0,ok"), "{lines:?}");
}

#[test]
fn an_author_gets_the_part_of_one_engine() {
    let folder = tournament();
    let run = folder.nim("report games.jsonl --engine last --examples 2").quiet();
    run.shows("12 games of").shows("\n   4  last  ").shows("\nbest  ");
    run.shows(
        "First forfeits of last:\n  in 1 2 1 it sent the illegal move 9:9: there is no heap 9",
    );
    run.shows("(illegal-move; misère nim, game 0, move 1)\n    < bestmove 9:9\n  in 0 2 1 it sent");
    assert_eq!(run.stdout.matches("< bestmove").count(), 2);
    assert!(!run.stdout.contains("  best "));

    let part =
        folder.nim("report games.jsonl --engine =1+1 --blunders --think 60 --json").quiet().json();
    let names = |field: &str| fields(&part[field], "name");
    assert_eq!(
        [names("engines"), names("blunders"), names("forfeits")],
        [json!(["=1+1"]), json!(["=1+1"]), json!([])]
    );
    let first: Vec<&Value> =
        part["pairings"].as_array().unwrap().iter().map(|it| &it["engines"][0]).collect();
    assert_eq!((first, &part["games"]), (vec![&json!("=1+1"); 3], &json!(12)));

    folder.nim("report games.jsonl --forfeits").quiet().shows("First forfeits of last:");
    folder
        .nim("report games.jsonl --engine lost")
        .with_status(2)
        .says("the records have 'last', '=1+1'");
}

#[test]
fn no_cell_is_a_formula_wherever_a_spreadsheet_splits_the_row() {
    let engines = mocks("'x;=2+2' 'y;\"@a' 'z,-1' +1");
    let (run, _) = Folder::new().play(&format!("{engines} --openings one.txt --csv"));
    let rows = run.shows("x;'=2+2").lines();
    for row in &rows[1..] {
        // The cells from the score onwards are figures, of which some are negative.
        let cells = row.split(",6,").next().unwrap().split([';', ',']);
        let is_formula =
            |cell: &str| cell.trim_start_matches('"').starts_with(['=', '+', '-', '@']);
        assert!(!cells.into_iter().any(is_formula), "{row}");
    }
}

#[test]
fn engines_that_no_game_links_are_ranked_apart() {
    let folder = Folder::new();
    for (winner, loser) in [("a", "b"), ("c", "d")] {
        let engines = format!("{} {} name={loser}", mocks(winner), bad("says 9:9"));
        folder.nim(&format!("match {engines} --games 2 --records {winner}")).with_status(0);
    }
    let summary = folder.nim("report a c --json").json();
    let engines = summary["engines"].as_array().unwrap().iter();
    let mut places: Vec<_> =
        engines.map(|it| json!([it["name"], it["group"], it["rank"]])).collect();
    places.sort_by_key(Value::to_string);
    assert_eq!(json!(places), json!([["a", 1, 1], ["b", 1, 2], ["c", 2, 1], ["d", 2, 2]]));
    folder.nim("report a c").shows("Group 1").shows("Group 2").shows("   1  c ");
}
