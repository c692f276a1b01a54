//! The moves that the board offers, checked against the rules and brute force.

use std::collections::BTreeSet;

use bouton::game::{Game, Move, Position, Turn};
use serde_json::{Value, json};

use super::server::{Server, heaps, list, text};
use super::{assert_has, small_games};
use crate::common::oracle::Oracle;
use crate::common::program::example;

/// The position after a turn, which must be legal, in its standard form.
fn after(game: &Game, position: &Position, turn: &Turn) -> Position {
    let mut next = position.clone();
    game.check_turn(position, turn).unwrap();
    game.play(&mut next, turn);
    game.standard_form(&next)
}

fn turn(value: &Value) -> Turn {
    text(value).parse().unwrap()
}

#[test]
fn every_move_can_be_pointed_at_and_is_marked_as_brute_force_marks_it() {
    let server = Server::start("");
    for (game, position) in small_games() {
        for play in ["misere", "normal"] {
            let entries =
                json!({ "heaps": position.to_string(), "game": game.name(), "play": play });
            let view = server.new_game(entries);
            let targets = list(&view["heaps"]).iter().flat_map(|heap| list(&heap["targets"]));
            let offered: BTreeSet<Turn> = targets.clone().map(|t| turn(&t["listed"])).collect();
            let mut legal: BTreeSet<Turn> = game.turns(&position).collect();
            if view["heaps"][0]["composed"] == true {
                let parts = legal.iter().flat_map(Turn::moves).map(|&part: &Move| part.into());
                assert_eq!(offered, parts.collect(), "{game}");
            } else {
                assert_eq!(offered, legal, "{game}");
                for target in targets {
                    let result = |key| after(&game, &position, &turn(&target[key]));
                    assert_eq!(result("move"), result("listed"));
                }
            }

            let hint = server.ask("hint", json!({ "everyMove": true }));
            let marked: BTreeSet<Turn> = list(&hint["winning"]).iter().map(turn).collect();
            let rules = game.clone();
            let options =
                move |at: &Position| rules.turns(at).map(|t| after(&rules, at, &t)).collect();
            let mut oracle = Oracle::new(options, move |_| play == "misere");
            legal.retain(|turn| !oracle.wins(&after(&game, &position, turn)));
            assert_eq!(marked, legal, "{play} {game}");
            assert_eq!(hint["complete"], true);
        }
    }
}

#[test]
fn every_turn_of_a_rule_is_offered_even_if_it_splits_in_three_or_grows() {
    let server = Server::start("");
    for (rule, start) in [
        ("n -> n-1 | a, b, n-a-b for a in 1..n for b in 1..n-a-1", "7 4"),
        ("(n, m) -> (n-k, 2*k) for k in 1..min(n, m)", "9 4"),
        ("(a, b) -> (a-1, b+k) for k in 0..2", "3 1"),
    ] {
        let view = server.new_game(json!({ "game": rule, "heaps": start }));
        let in_heaps = |list_name, key| {
            let offers = list(&view["heaps"]).iter().flat_map(move |heap| list(&heap[list_name]));
            offers.map(move |offer| turn(&offer[key]))
        };
        let offered: BTreeSet<Turn> =
            in_heaps("targets", "listed").chain(in_heaps("others", "move")).collect();
        let game: Game = rule.parse().unwrap();
        assert_eq!(offered, game.turns(&start.parse().unwrap()).collect(), "{rule}");
    }
}

#[test]
fn chomp_gets_the_page_with_one_click_for_each_bite() {
    let server = Server::of(example("chomp", "nim h 4 3 3 3 --game chomp"));
    let view = server.settled();
    let bite =
        &view["heaps"][1]["targets"].as_array().unwrap().iter().find(|t| t["take"] == 2).unwrap();
    assert_eq!((&view["heaps"][1]["composed"], &bite["move"]), (&json!(false), &json!("2:2+3:2")));
    assert_eq!(bite["also"], json!([{ "heap": 3, "from": 1, "take": 2, "splits": false }]));
    assert_eq!(server.act("hint")["winning"], json!(["2:2+3:2"]));
    // Typed, the first row of a bite stands for all of it.
    assert_eq!(heaps(&server.play("2 2")), "3 1 1");
    assert_eq!(server.settled()["ply"], 2);
}

#[test]
fn a_field_of_a_large_heap_holds_one_number_and_gets_the_blame_for_it() {
    let server = Server::start("h 4 1000000000000 --game kayles");
    let read =
        |take, stay| server.ask("read-fields", json!({ "heap": 1, "take": take, "stay": stay }));
    assert_eq!(read("2", "1,500")["move"], "1:2:1500");
    assert_eq!(read("1", "")["move"], "1:1");
    for (take, stay, field, cause) in [
        ("1,500", "", "take", "1 or 2"),
        ("1,500", "7", "take", "1 or 2"),
        ("1,5", "", "take", "'1,5'"),
        ("1:2", "", "take", "'1:2'"),
        ("", "", "take", "how many"),
        ("1", "x", "stay", "'x'"),
        ("1", "1000000000000", "stay", "Each part"),
    ] {
        let refusal = &read(take, stay)["refusal"];
        assert_eq!(refusal["field"], field, "{take} {stay}");
        assert_has(text(&refusal["message"]), cause);
    }
}
