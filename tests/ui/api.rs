//! Playing, recording and replaying through the server's routes.

use serde_json::json;

use super::server::{Server, heaps, list, refusal, text};
use super::{FAULTY, assert_has};
use crate::common::program::nim;

#[test]
fn a_bad_entry_names_its_field_and_leaves_the_game() {
    let server = Server::start("");
    let before = server.settled();
    assert_eq!(heaps(&before), "1 3 5 7");
    for (field, entry) in [
        ("heaps", "1 x"),
        ("heaps", "1,234,567,890,123"),
        ("heaps", ""),
        ("heaps", "1,,1"),
        ("game", "n -> n -"),
        ("game", "n -> n - 1 // (n - 3)"),
        ("game", "0.9"),
        ("depth", "-1"),
        ("skill", "101"),
    ] {
        assert_eq!(server.new_game(json!({ field: entry }))["refusal"]["field"], field);
    }
    assert_has(refusal(&server.play("1 2")), "only 1 stick");
    assert_eq!(server.settled(), before);
}

#[test]
fn a_move_meant_for_an_earlier_position_is_dropped() {
    let server = Server::start("");
    let click = json!({ "move": "4:1", "positionId": server.settled()["positionId"] });
    server.ask("move", click.clone());
    assert_eq!(server.settled()["ply"], 2);
    assert_has(refusal(&server.ask("move", click)), "was not played");
    assert_eq!(server.settled()["ply"], 2);
}

#[test]
fn undo_abandons_a_search_and_its_move_never_arrives() {
    let server = Server::start("h 9999 900 800 700 --eval none");
    server.play("1:1");
    assert_eq!(server.view_when(|view| !view["search"].is_null())["phase"], "computer");
    server.act("undo");
    assert_eq!(heaps(&server.settled()), "900 800 700");
    server.play("2:800");
    server.view_when(|view| !view["search"].is_null());
    server.act("hurry");
    assert_eq!(server.settled()["ply"], 2);
}

#[test]
fn a_game_is_recorded_once_however_often_its_end_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let server = Server::of(nim("h 4 3 --record").arg(&path));
    let games = || std::fs::read_to_string(&path).unwrap().lines().count();
    server.play("1:2");
    assert_eq!((text(&server.settled()["status"]), games()), ("You win!", 1));
    server.act("undo");
    assert_eq!((text(&server.act("redo")["phase"]), games()), ("over", 1));
    server.act("undo");
    assert_eq!((text(&server.play("1:3")["status"]), games()), ("Computer wins.", 2));
}

#[test]
fn a_record_replays_the_same_however_it_was_saved() {
    const RECORD: &str = r#"{"format":1,"match":"0","index":0,"game":"nim","play":"misere","heaps":[1,2,1],"p1":"a\u001b","p2":"b","moves":[{"move":"2:2"},{"move":"1:1"},{"move":"3:1"}],"winner":"p2","termination":"normal"}"#;
    let server = Server::start("");
    let saved = format!("\u{feff}# games\r\n\r\n{RECORD}\r\n");
    let utf16 = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let torn = format!("{RECORD}\n{}", &RECORD[..40]);
    for file in [RECORD.into(), saved.into_bytes(), utf16, torn.into_bytes()] {
        server.post("replay-open", &file);
        let view = server.settled();
        let blunders: Vec<_> =
            list(&view["moves"]).iter().map(|ply| ply["blunder"].as_str()).collect();
        let blunder = "Blunder: 2:1 would have won. It takes 1 from heap 2.";
        assert_eq!(blunders, [Some(blunder), None, None]);
        assert_eq!(view["players"][0], r"a\u{1b}");
        assert_eq!(heaps(&server.act("replay-close")), "1 3 5 7");
    }
    let illegal = format!("{RECORD}\n{}\n", RECORD.replace("2:2", "2:3"));
    assert_has(
        &server.post("replay-open", illegal.as_bytes()).body,
        "Line 2: move 1, 2:3, is illegal",
    );
    assert_has(&server.post("replay-open", b"").body, "holds no game");
}

#[test]
fn trees_past_their_limits_are_refused() {
    let server = Server::start("");
    let tree = |request| server.ask("tree", request);
    assert_has(refusal(&tree(json!({ "depth": "9" }))), "choose a smaller depth");
    assert_has(refusal(&tree(json!({ "depth": "deep" }))), "'deep'");
    server.new_game(json!({ "heaps": u64::MAX.to_string() }));
    assert_has(refusal(&tree(json!({}))), "smaller heaps");
    assert_eq!(tree(json!({ "tab": "strategy" }))["nodes"][0]["heaps"], "18446744073709551615");
}

/// The leaves are those of Russell and Norvig's figure 5.5, whose search skips 4 and 6.
#[test]
fn alpha_beta_takes_the_steps_of_the_textbook() {
    let server = Server::start("h 4 9 --game sub:1-3");
    let tree =
        |leaves| server.ask("tree", json!({ "tab": "alpha-beta", "depth": "2", "leaves": leaves }));
    let reply = tree("3 12 8, 2 4 6, 14 5 2");
    let steps = list(&reply["steps"]);
    let skipped = steps.iter().flat_map(|step| list(&step["skipped"]));
    let value =
        |node: &serde_json::Value| text(&reply["nodes"][node.as_u64().unwrap() as usize]["value"]);
    assert_eq!(skipped.map(value).collect::<Vec<_>>(), ["4", "6"]);
    assert_has(
        text(&steps.last().unwrap()["sentence"]),
        "value 3. Alpha-beta visits 11 nodes and skips 2.",
    );
    assert_has(text(&reply["address"]), "&leaves=3,12,8,2,4,6,14,5,2");
    assert_has(refusal(&tree("1, 2")), "needs 9 values");
}

#[test]
fn a_fault_that_play_meets_is_a_message_and_gives_no_winner() {
    let server = Server::start("");
    for (heaps, depth) in [("5001", "1"), ("5005", "9")] {
        let view = server
            .new_game(json!({ "game": FAULTY, "heaps": heaps, "depth": depth, "eval": "none" }));
        assert_eq!(view["phase"], "human", "{view}");
        server.play("1:1");
        let view = server.settled();
        assert_has(text(&view["trouble"]), "zero");
        assert_ne!(view["phase"], "over");
    }
}

#[test]
fn a_game_of_a_sum_is_recorded_and_reviewed_with_its_parts() {
    let server = Server::start("h 4 kayles(5)+nim(2) --play normal");
    server.play("1:1:2");
    while let Some(example) = server.settled()["example"].as_str() {
        server.play(example);
    }
    server.post("replay-open", text(&server.act("record")["text"]).as_bytes());
    server.act("redo");
    let view = server.settled();
    let parts: Vec<&str> =
        list(&view["heaps"]).iter().map(|heap| text(&heap["part"]["title"])).collect();
    assert_eq!(parts, ["Part 1: Kayles", "Part 1: Kayles", "Part 2: Nim"]);
}
