//! What the server tells the page, checked against the rules and brute force.

use std::collections::{BTreeSet, HashMap};

use bouton::game::{Game, Move, Position};
use serde_json::{Value, json};

use crate::assert_has;
use crate::http::Server;

impl Server {
    fn ask(&self, action: &str, body: Value) -> Value {
        let response = self.post(action, body.to_string().as_bytes());
        assert_eq!(response.status, 200, "{}", response.body);
        serde_json::from_str(&response.body).unwrap()
    }

    /// The view once the server has nothing left to do.
    fn settled(&self) -> Value {
        std::iter::repeat_with(|| self.ask("wait", json!({})))
            .find(|view| view["busy"] == false)
            .unwrap()
    }

    fn play(&self, played: &str) -> Value {
        self.ask("move", json!({ "move": played, "version": self.settled()["version"] }))
    }

    fn new_game(&self, changes: Value) -> Value {
        let mut entries = self.ask("setup", json!({}))["setup"].take();
        entries.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        self.ask("new", entries)
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn heaps(view: &Value) -> String {
    list(&view["heaps"]).iter().map(|heap| text(&heap["size"])).collect::<Vec<_>>().join(" ")
}

fn after(game: &Game, position: &Position, played: Move) -> Position {
    let mut next = position.clone();
    next.play(game, played).unwrap();
    let mut heaps: Vec<u64> = next.heaps().iter().copied().filter(|&size| size > 0).collect();
    heaps.sort_unstable();
    heaps.into()
}

fn wins(
    game: &Game,
    misere: bool,
    position: &Position,
    known: &mut HashMap<Position, bool>,
) -> bool {
    if let Some(&won) = known.get(position) {
        return won;
    }
    let won = (misere && game.is_over(position))
        || game
            .moves(position)
            .any(|played| !wins(game, misere, &after(game, position, played), known));
    known.insert(position.clone(), won);
    won
}

#[test]
fn every_move_can_be_pointed_at_and_is_marked_as_brute_force_marks_it() {
    let server = Server::start(&[]);
    let position: Position = "9 4 1".parse().unwrap();
    let others = ["sub:1,3,4", "4.12", "0.777"].map(|code| code.parse().unwrap());
    for game in Game::named().chain(others) {
        for play in ["misere", "normal"] {
            let view = server
                .new_game(json!({ "heaps": "9 4 1", "game": game.to_string(), "play": play }));
            let mut offered = BTreeSet::new();
            for target in list(&view["heaps"]).iter().flat_map(|heap| list(&heap["targets"])) {
                let [played, listed] =
                    ["move", "listed"].map(|key| text(&target[key]).parse().unwrap());
                assert_eq!(after(&game, &position, played), after(&game, &position, listed));
                offered.insert(listed);
            }
            assert_eq!(offered, game.moves(&position).collect(), "{game}");

            let advice = server.ask("advice", json!({ "everyMove": true }));
            let marked =
                list(&advice["winning"]).iter().map(|played| text(played).parse().unwrap());
            let mut known = HashMap::new();
            offered.retain(|&played| {
                !wins(&game, play == "misere", &after(&game, &position, played), &mut known)
            });
            assert_eq!(marked.collect::<BTreeSet<Move>>(), offered, "{play} {game}");
            assert_eq!(advice["complete"], true);
        }
    }
}

#[test]
fn a_bad_entry_names_its_field_and_leaves_the_game() {
    let server = Server::start(&[]);
    let before = server.settled();
    assert_eq!(heaps(&before), "1 3 5 7");
    for (field, entry) in
        [("heaps", "1 x"), ("heaps", ""), ("game", "0.9"), ("depth", "-1"), ("skill", "101")]
    {
        assert_eq!(server.new_game(json!({ field: entry }))["refusal"]["field"], field);
    }
    assert_has(text(&server.play("1 2")["refusal"]["message"]), "only 1 stick");
    assert_eq!(server.settled(), before);
}

#[test]
fn a_move_meant_for_an_earlier_position_is_dropped() {
    let server = Server::start(&[]);
    let click = json!({ "move": "4:1", "version": server.settled()["version"] });
    server.ask("move", click.clone());
    assert_eq!(server.settled()["ply"], 2);
    assert_eq!(server.ask("move", click)["ply"], 2);
}

#[test]
fn undo_abandons_a_search_and_its_move_never_arrives() {
    let server = Server::start(&["h", "9999", "900", "800", "700", "--eval", "none"]);
    server.play("1:1");
    assert_eq!(server.ask("wait", json!({}))["phase"], "computer");
    server.ask("undo", json!({}));
    assert_eq!(heaps(&server.settled()), "900 800 700");
    server.play("2:800");
    server.ask("wait", json!({}));
    server.ask("hurry", json!({}));
    assert_eq!(server.settled()["ply"], 2);
}

#[test]
fn a_game_is_recorded_once_however_often_its_end_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let server = Server::start(&["h", "4", "3", "--record", path.to_str().unwrap()]);
    let games = || std::fs::read_to_string(&path).unwrap().lines().count();
    server.play("1:2");
    assert_eq!((text(&server.settled()["status"]), games()), ("You win!", 1));
    server.ask("undo", json!({}));
    assert_eq!((text(&server.ask("redo", json!({}))["phase"]), games()), ("over", 1));
    server.ask("undo", json!({}));
    assert_eq!((text(&server.play("1:3")["status"]), games()), ("Computer wins.", 2));
}

#[test]
fn a_record_replays_the_same_however_it_was_saved() {
    const RECORD: &str = r#"{"format":1,"match":"0","index":0,"game":"nim","play":"misere","heaps":[1,2,1],"p1":"a\u001b","p2":"b","moves":[{"move":"2:2"},{"move":"1:1"},{"move":"3:1"}],"winner":"p2","termination":"normal"}"#;
    let server = Server::start(&[]);
    let saved = format!("\u{feff}# games\r\n\r\n{RECORD}\r\n");
    let utf16 = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let torn = format!("{RECORD}\n{}", &RECORD[..40]);
    for file in [RECORD.into(), saved.into_bytes(), utf16, torn.into_bytes()] {
        server.post("replay/open", &file);
        let view = server.settled();
        let blunders: Vec<_> =
            list(&view["moves"]).iter().map(|ply| ply["blunder"].as_str()).collect();
        assert_eq!(blunders, [Some("Blunder: 2:1 would have won."), None, None]);
        assert_eq!(view["players"][0], r"a\u{1b}");
        assert_eq!(heaps(&server.ask("replay/close", json!({}))), "1 3 5 7");
    }
    let illegal = format!("{RECORD}\n{}\n", RECORD.replace("2:2", "2:3"));
    assert_has(
        &server.post("replay/open", illegal.as_bytes()).body,
        "Line 2: move 1, 2:3, is illegal",
    );
    assert_has(&server.post("replay/open", b"").body, "holds no game");
}

#[test]
fn trees_past_their_limits_are_refused() {
    let server = Server::start(&[]);
    let refusal = |request| text(&server.ask("tree", request)["refusal"]["message"]).to_owned();
    assert_has(&refusal(json!({ "depth": "9" })), "choose a smaller depth");
    assert_has(&refusal(json!({ "depth": "deep" })), "'deep'");
    server.new_game(json!({ "heaps": u64::MAX.to_string() }));
    assert_has(&refusal(json!({})), "smaller heaps");
    let strategy = server.ask("tree", json!({ "strategy": true }));
    assert_eq!(strategy["nodes"][0]["heaps"], "18446744073709551615");
}
