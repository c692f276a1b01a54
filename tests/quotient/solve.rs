//! The engine plays by quotients, and only where they hold.

use std::collections::BTreeMap;

use bouton::game::{Game, Move, Position};
use proptest::prelude::*;
use serde_json::Value;

use super::{any_game, game, is_lost, quotient, rows, seeded, small_quotient};
use crate::common::program;

fn bouton(args: &[&str], input: String) -> String {
    program::bouton(&args.join(" ")).run_with_input(input).with_status(0).stdout
}

fn solve_all(game: &Game, positions: &[Position]) -> Vec<Value> {
    let lines: Vec<String> = positions.iter().map(ToString::to_string).collect();
    let args = ["solve", "--game", &game.to_string(), "--all", "--json", "--file", "-"];
    let answers = bouton(&args, lines.join("\n"));
    assert_eq!(answers.lines().count(), positions.len());
    answers.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn after(game: &Game, position: &Position, played: Move) -> Position {
    let mut next = position.clone();
    game.try_play(&mut next, &played.into()).unwrap();
    next
}

fn moves_of(answer: &Value) -> impl Iterator<Item = Move> {
    answer["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap().parse().unwrap())
}

#[test]
fn outcomes_are_those_of_misere_solver_and_winning_moves_lead_to_losses() {
    let mut games: BTreeMap<&str, (Vec<Position>, Vec<&str>)> = BTreeMap::new();
    for row in rows(include_str!("../data/misere-positions.tsv")) {
        let (positions, outcomes) = games.entry(row[0]).or_default();
        positions.push(row[2].parse().unwrap());
        outcomes.push(row[1]);
    }
    assert!(games.len() > 5);
    for (name, (positions, outcomes)) in games {
        let game = game(name);
        let mut options = Vec::new();
        for ((position, outcome), answer) in
            positions.iter().zip(outcomes).zip(solve_all(&game, &positions))
        {
            assert_eq!(answer["outcome"], outcome, "{name}: {position}");
            let has_winning_move = outcome == "win" && !game.is_over(position);
            assert_eq!(moves_of(&answer).count() > 0, has_winning_move, "{name}: {position}");
            let best = answer["move"]
                .as_str()
                .filter(|_| has_winning_move)
                .map(|text| text.parse().unwrap());
            options.extend(
                moves_of(&answer).take(20).chain(best).map(|played| after(&game, position, played)),
            );
        }
        for answer in solve_all(&game, &options) {
            assert_eq!(answer["outcome"], "loss", "{name}: {answer}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// `laws` ties the quotient to brute force.
    #[test]
    fn the_winning_moves_are_just_those_to_the_p_portion(
        game in any_game(),
        sizes in prop::collection::vec(prop::collection::vec(0..120u64, 1..5), 8),
    ) {
        let quotient = small_quotient(&game, 120, 100);
        let largest = if quotient.period().is_some() { 120 } else { quotient.last_heap() };
        let covered = |heaps: Vec<u64>| heaps.iter().map(|heap| 1 + heap % largest).collect::<Vec<_>>();
        let positions: Vec<Position> = sizes.into_iter().map(|heaps| covered(heaps).into()).collect();
        let is_p = |position: &Position| is_lost(&quotient, position.heaps());
        for (position, answer) in positions.iter().zip(solve_all(&game, &positions)) {
            prop_assert_eq!(&answer["outcome"], if is_p(position) { "loss" } else { "win" });
            let winning = game.turns(position).map(|turn| turn.moves()[0]).filter(|&played| is_p(&after(&game, position, played)));
            let winning: Vec<Move> = winning.take(1000).collect();
            prop_assert_eq!(moves_of(&answer).collect::<Vec<_>>(), winning, "{}", position);
        }
    }
}

#[test]
fn the_daemon_wins_kayles_on_the_largest_heaps() {
    let (game, kayles) = (game("kayles"), quotient("kayles", u64::MAX));
    let is_p = |position: &Position| is_lost(&kayles, position.heaps());
    let position = Position::from(vec![u64::MAX, 1_000_000_000, 5]);
    assert!(!is_p(&position));
    let replies = bouton(
        &[],
        format!("setoption name Game value kayles\nposition heaps {position}\ngo depth 1\n"),
    );
    let best = replies.lines().find_map(|line| line.strip_prefix("bestmove ")).unwrap();
    assert!(is_p(&after(&game, &position, best.parse().unwrap())), "{replies}");
}

#[test]
fn the_reason_is_in_the_words_of_the_presentation() {
    let told = bouton(&["solve", "--game", "kayles", "5", "27"], String::new());
    let kayles = quotient("kayles", 27);
    let word = kayles.word(kayles.product([5, 27]).unwrap());
    assert!(
        told.contains("misère quotient") && told.contains(&format!("element {word},")),
        "{told}"
    );
}

#[test]
fn nothing_is_claimed_of_a_heap_beyond_a_partial_quotient() {
    let ran = program::bouton("solve --game officers --json --timeout 0.3 1000000007").run();
    let answer = ran.with_status(1).json();
    assert_eq!(answer["outcome"], "unknown");
}
