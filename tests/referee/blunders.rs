//! `nim report --blunders`, against brute force.

use bouton::game::{Game, Position};
use serde_json::{Value, json};

use super::folder::Folder;
use crate::common::oracle::Oracle;

struct BruteForce(Game, Oracle<Position>);

impl BruteForce {
    fn new(name: &str, play: &str) -> Self {
        let (game, is_misere): (Game, _) = (name.parse().unwrap(), play == "misere");
        let rules = game.clone();
        let options = move |position: &Position| {
            let after = |turn| {
                let mut next = position.clone();
                rules.play(&mut next, &turn);
                rules.standard_form(&next)
            };
            rules.turns(position).map(after).collect()
        };
        Self(game, Oracle::new(options, move |_| is_misere))
    }

    fn after(&self, position: &Position, played: &Value) -> Position {
        let (turn, mut next) = (played.as_str().unwrap().parse().unwrap(), position.clone());
        self.0.check_turn(position, &turn).unwrap();
        self.0.play(&mut next, &turn);
        next
    }

    /// Each move of these records: who made it, and the positions before and after it.
    fn moves<'a>(&self, records: &'a [Value]) -> Vec<(&'a Value, Position, Position)> {
        let mut moves = Vec::new();
        for record in records {
            let (mut position, plies) = (heaps(record), record["moves"].as_array().unwrap());
            for (ply, side) in plies.iter().zip(["p1", "p2"].iter().cycle()) {
                let next = self.after(&position, &ply["move"]);
                moves.push((&record[side], position, next.clone()));
                position = next;
            }
        }
        moves
    }

    /// Minimax to `depth` plies: 1 for a win of the mover, -1 for a loss, and 0 for neither.
    fn value(&self, position: &Position, play: &str, depth: u64) -> i8 {
        if self.0.is_over(position) {
            return if play == "misere" { 1 } else { -1 };
        }
        let turns = self.0.turns(position).filter(|_| depth > 0);
        turns
            .map(|turn| -self.value(&self.0.after(position, &turn), play, depth - 1))
            .max()
            .unwrap_or(0)
    }

    fn wins(&mut self, position: &Position) -> bool {
        self.1.wins(position)
    }
}

fn heaps(holder: &Value) -> Position {
    holder["heaps"].to_string().parse().unwrap()
}

#[test]
fn every_verdict_agrees_with_brute_force() {
    let (many_heaps, two_heaps) = ("3 5 7\n2 4 6 1\n9 8\n5 5 4\n", "9 8\n4 11\n7 7\n12 5\n");
    for (game, play, openings) in [
        ("nim", "misere", many_heaps),
        ("kayles", "normal", many_heaps),
        ("officers", "misere", many_heaps),
        ("wythoff", "misere", two_heaps),
        ("moore:2", "normal", many_heaps),
        ("staircase", "normal", "3 2 4\n2 1 2 1\n5 4\n"),
        ("kayles(5) + nim(3, 4)", "normal", "7 2 3\n9 1 1\n"),
        ("kayles(5) + wythoff(3, 4)", "misere", "6 2 3\n5 4 1\n"),
        ("(n, m) -> (n-k, 2*k) for k in 1..min(n, m)", "normal", "20 19\n7 2\n"),
    ] {
        let folder = Folder::with("list", openings);
        let engines = "--engine name=weak depth=0 option.Eval=none --engine name=other depth=2 option.Eval=none";
        let (_, records) =
            folder.play(&format!("{engines} --openings list --game '{game}' --play {play}"));
        let mut brute = BruteForce::new(game, play);

        let (mut won, mut sizes) = (0, Vec::new());
        for (name, position, next) in brute.moves(&records) {
            if name == "weak" && brute.wins(&position) {
                won += 1;
                sizes.extend(brute.wins(&next).then(|| position.heaps().iter().sum::<u64>()));
            }
        }

        let run = folder.nim("report games.jsonl --blunders --think 60 --json").with_status(0);
        let weak = &run.json()["blunders"][0];
        let counts = json!([weak["name"], weak["won"], weak["blunders"], weak["unproved"]]);
        assert_eq!(counts, json!(["weak", won, sizes.len(), 0]), "{play} {game}");
        let examples = weak["examples"].as_array().unwrap();
        assert_eq!(Some(heaps(&examples[0]).heaps().iter().sum()), sizes.into_iter().min());
        for example in examples {
            // After a split, only `position` says which part of a sum each heap is in.
            let shown = example["position"].as_str().unwrap();
            let mut position = heaps(example);
            if shown.contains('+') {
                brute = BruteForce::new(shown, play);
                position = brute.0.start();
            }
            assert!(brute.wins(&brute.after(&position, &example["played"])), "{example}");
            assert!(!brute.wins(&brute.after(&position, &example["right"])), "{example}");
        }
    }
}

#[test]
fn a_blunder_is_shown_with_the_right_move() {
    let folder = Folder::with("in.jsonl", include_str!("../data/records-v1.jsonl"));
    let run = folder.nim("report in.jsonl --blunders --think 60").with_status(0);
    run.shows("of mine:\n  in 1 2 1 it played 2:2, where 2:1 wins (misère nim, game 1, move 1)\n");
}

#[test]
fn what_is_not_proved_is_no_blunder() {
    let folder = Folder::new();
    let record = json!({
        "format": 1, "match": "m", "index": 0, "game": "officers", "play": "misere", "p1": "a", "p2": "b",
        "heaps": [5000, 7001], "moves": [{"move": "1:1"}], "winner": "p1", "termination": "crash",
    });
    folder.write("in.jsonl", record.to_string());
    let account =
        &folder.nim("report in.jsonl --blunders --think 0.01 --json").json()["blunders"][0];
    assert_eq!(json!([account["won"], account["blunders"], account["unproved"]]), json!([0, 0, 1]));
}

#[test]
fn blunders_to_a_depth_agree_with_minimax_and_a_correct_engine_has_none() {
    for (game, play, depth) in [
        ("nim", "misere", 1),
        ("nim", "misere", 2),
        ("nim", "misere", 3),
        ("nim", "normal", 4),
        ("kayles", "normal", 3),
        ("kayles(4) + nim(2, 2)", "misere", 3),
    ] {
        let folder = Folder::with("list", "3 4 2\n1 2 5\n4 1 1\n2 2 3\n");
        let engines =
            format!("--engine name=right depth={depth} --engine name=random option.Skill=0");
        let rules = format!("--game '{game}' --play {play} --each option.Eval=none");
        let (_, records) = folder.play(&format!("{engines} --openings list {rules}"));

        let (brute, mut counts) = (BruteForce::new(game, play), [[0; 2]; 2]);
        for (name, position, next) in brute.moves(&records) {
            let [moves, blunders] = &mut counts[usize::from(name == "random")];
            let played = -brute.value(&next, play, depth - 1);
            *moves += 1;
            *blunders += i32::from(played < brute.value(&position, play, depth));
        }
        assert!(counts[0][1] == 0 && (counts[1][1] > 0 || depth == 1), "{game}: {counts:?}");

        let flags = format!("--blunders --depth {depth} --think 60 --csv");
        let rows = folder.nim(&format!("report games.jsonl {flags}")).with_status(0).lines();
        assert_eq!(rows[0], "name,moves,blunders,won,unproved,rate,forfeits,status");
        for ((row, name), [moves, blunders]) in
            rows[1..].iter().zip(["right", "random"]).zip(counts)
        {
            assert!(
                row.starts_with(&format!("{name},{moves},{blunders},")),
                "{game} {depth}: {row}"
            );
        }
    }
}
