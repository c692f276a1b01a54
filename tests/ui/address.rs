//! The game that follows the # of an address.

use serde_json::json;

use super::server::{Server, heaps, refusal, text};
use super::{assert_has, small_games};

#[test]
fn an_address_brings_back_every_game_with_its_undone_moves() {
    let server = Server::start("");
    for (game, start) in small_games() {
        let entries = json!({ "game": game.name(), "heaps": start.to_string(), "depth": "2" });
        server.play(text(&server.new_game(entries)["example"]));
        let played = server.settled();
        for view in [played, server.act("undo")] {
            server.new_game(json!({ "game": "nim", "heaps": "1 1", "depth": "9" }));
            let opened = server.open(text(&view["address"]));
            for key in ["address", "title", "heaps", "ply", "canRedo", "last"] {
                assert_eq!(opened[key], view[key], "{game}: {key}");
            }
        }
    }
}

#[test]
fn an_address_reads_the_same_however_it_was_written() {
    let server = Server::start("");
    for address in [
        "game=kayles&play=normal&heaps=10,600",
        "heaps=10%2C600&Play=Normal&game=KAYLES&",
        "game=kayles&play=normal&heaps=10+600&moves=",
    ] {
        let view = server.open(address);
        assert_eq!(view["address"], "game=kayles&play=normal&heaps=10,600", "{address}");
    }
    assert_eq!(heaps(&server.open("play=normal")), "1 3 5 7");
}

#[test]
fn a_bad_address_names_its_fault_and_leaves_the_game() {
    let server = Server::start("h 4 2 2");
    for (address, fault) in [
        ("game=kayls", "'kayls' is not a game"),
        ("heap=3", "'heap' is none of its keys"),
        ("heaps=1&heaps=2", "heaps twice"),
        ("heaps=1,,1&game=staircase", "empty"),
        ("heaps=1,000", "one heap or several"),
        ("heaps=3&ply=one", "'one'"),
        ("tab=trees", "alpha-beta"),
        ("game=nim&heaps=kayles(5)+nim(3)", "names its own games"),
        ("game=n -> n/2", "//"),
        ("heaps=3&moves=1:1,1:3", "Move 2, '1:3', is illegal"),
        ("heaps=3&moves=e2e4", "'e2e4' is not a move"),
        ("heaps=3&ply=1", "past its last move"),
        ("game=%1b%ff", "\\u{1b}"),
    ] {
        assert_has(refusal(&server.open(address)), fault);
    }
    assert_eq!(heaps(&server.settled()), "2 2");
}

#[test]
fn sums_and_rules_come_back_from_their_addresses() {
    let server = Server::start("");
    for (game, start) in [
        ("", "kayles(5) + nim(3, 4)"),
        ("", "{n -> n-1 | n-4}(9, 14) + wythoff(2, 4)"),
        ("n -> n-k for k in 1..n//2 if (n+k) % 3 != 0", "9 14"),
        ("n -> a, b, n-a-b for a in 1..n for b in 1..n-a-1", "9 8"),
        ("(n, m) -> (n-k, 2*k) for k in 1..min(n, m)", "20 3"),
    ] {
        server.play(text(&server.new_game(json!({ "game": game, "heaps": start }))["example"]));
        let view = server.settled();
        assert_eq!(view["ply"], 2, "{}", view["trouble"]);
        server.open("");
        let opened = server.open(text(&view["address"]));
        for key in ["address", "title", "rule", "heaps", "ply"] {
            assert_eq!(opened[key], view[key], "{game} {start}: {key}");
        }
    }
}

#[test]
fn a_rule_without_heaps_opens_where_it_has_a_move() {
    let server = Server::start("");
    for rule in ["n -> n-20", "(n, m) -> (n-k, 2*k) for k in 1..min(n, m)", "50 -> 3; 3 -> 0"] {
        assert_eq!(server.open(&format!("game={rule}"))["phase"], "human", "{rule}");
        let random = server.ask("random-heaps", json!({ "game": rule }));
        assert_eq!(server.new_game(random)["phase"], "human", "{rule}");
    }
}
