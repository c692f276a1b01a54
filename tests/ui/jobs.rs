//! The solver's work for the page: it can be overtaken, stopped and cancelled.

use std::thread;

use serde_json::json;

use super::assert_has;
use super::server::{Server, list, text};
use crate::common::program::nim;

/// A server whose analysis would go on for its whole minute, and is running.
fn analysing() -> Server {
    let server = Server::start("h 1 900 800 700 --eval none");
    assert_eq!(server.act("analyse")["analysing"], true);
    server
}

#[test]
fn a_hint_and_a_tree_overtake_the_analysis_which_then_goes_on() {
    let server = analysing();
    assert_eq!(server.act("hint")["outcome"], "win");
    assert_has(text(&server.ask("tree", json!({ "depth": "0" }))["summary"]), "1 node");
    assert_eq!(server.view_when(|view| !view["search"].is_null())["analysing"], true);
}

#[test]
fn stop_and_a_new_position_each_end_the_analysis() {
    let server = analysing();
    server.act("stop");
    assert_eq!(server.view_when(|view| view["analysing"] == false)["search"]["proof"], json!(null));

    let view = analysing().play("1:1");
    assert_eq!((&view["analysing"], &view["search"]), (&json!(false), &json!(null)));
}

#[test]
fn a_watcher_hears_of_a_move_that_another_window_makes() {
    let server = Server::start("");
    let seen = server.settled();
    thread::scope(|scope| {
        let watcher = scope.spawn(|| server.ask("watch", json!({ "viewId": seen["viewId"] })));
        server.play("4:7");
        assert_eq!(watcher.join().unwrap()["moves"][0]["move"], "4:7");
    });
}

#[test]
fn the_page_plays_the_moves_of_the_daemon_with_the_same_notes() {
    for args in ["c 4 3 4 5", "c 2 9 8 7 --eval none", "c 3 9 8 7 --skill 0 --seed 5"] {
        let view = Server::start(args).settled();
        let (detail, note) = (text(&view["detail"]), text(&view["moves"][0]["note"]));
        nim(args).run().shows(&format!("{detail}\n  {note}\n"));
    }
}

#[test]
fn the_page_gives_the_reasons_of_the_terminal() {
    for args in [
        "h 4 3 4 5",
        "h 4 9 14 --game wythoff --play normal",
        "h 4 5 5 --game kayles",
        "h 4 kayles(5)+nim(3,4) --play normal",
    ] {
        let hint = Server::start(args).act("hint");
        let reason: Vec<&str> = list(&hint["reason"]).iter().map(text).collect();
        nim(args).run_with_input("hint\n").shows(&format!(
            "({}).\n  {}\n",
            text(&hint["turn"]),
            reason.join("\n  ")
        ));
    }
}
