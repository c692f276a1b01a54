//! Generating, checking and playing moves, against the model.

use bouton::game::{Move, Play, Player, Position, Rest, Rules};

use super::game;
use crate::common::model;

/// The named games, and every code of up to two digits, and some longer ones.
fn games() -> impl Iterator<Item = String> {
    let short = (0..0o200).map(|code| format!("{}.{:02o}", code / 0o100 * 4, code % 0o100));
    let others = ["sub:1,3,4", "sub:7", "0.1234567", "4.7654321", "0.00000004"];
    model::GAMES.into_iter().chain(others).map(str::to_owned).chain(short)
}

#[test]
fn the_moves_are_those_of_the_definition_in_order() {
    for name in games() {
        let game = game(&name);
        for size in 0..14 {
            let heaps = vec![size, 0, 13 - size];
            let position = Position::from(heaps.clone());
            let moves: Vec<_> = game
                .turns(&position)
                .map(|turn| turn.single().unwrap())
                .map(|m| (m.heap, m.take, m.stay()))
                .collect();
            assert_eq!(moves, model::moves(&name, &heaps), "{name} on {position}");
            assert_eq!(game.is_over(&position), moves.is_empty(), "{name} on {position}");
            assert_eq!(game.has_move(size), moves.iter().any(|m| m.0 == 1), "{name} on {size}");
        }
        let splits = model::moves(&name, &[13]).iter().any(|played| played.2.is_some());
        assert_eq!(game.splits(), splits, "{name}");
    }
}

#[test]
fn a_move_is_accepted_just_when_the_definition_allows_it() {
    let heaps = vec![0, 1, 2, 3, 4, 5, 10];
    for name in games() {
        let game = game(&name);
        for (heap, take) in (0..=8).flat_map(|heap| (0..=11).map(move |take| (heap, take))) {
            for split in (0..=10).chain([u64::MAX]).map(Some).chain([None]) {
                let played = Move { heap, take, split: split.map(Rest::InTwo) };
                let (mut position, case) = (heaps.clone().into(), format!("{name}: {played}"));
                let expected = model::after(&name, &heaps, (heap, take, split));
                let refused = game.try_play(&mut position, &played.into()).err().map(|it| it.turn);
                assert_eq!(refused, expected.is_none().then(|| played.to_string()), "{case}");
                assert_eq!(position.heaps(), expected.as_ref().unwrap_or(&heaps), "{case}");
            }
        }
    }
}

#[test]
fn the_largest_heap_has_its_moves() {
    let (most, half) = (u64::MAX, u64::MAX / 2);
    let position = Position::from(vec![most]);
    for (name, take, split, legal) in [
        ("nim", most, None, true),
        ("kayles", most, None, false),
        ("kayles", 1, Some(half), true),
        ("kayles", 1, Some(most - 2), true),
        ("kayles", 1, Some(most - 1), false),
        ("grundy", 0, Some(half), true),
        ("grundy", 0, Some(half + 1), true),
        ("4.0", 0, Some(most), false),
    ] {
        let (game, played) = (game(name), Move { heap: 1, take, split: split.map(Rest::InTwo) });
        assert_eq!(game.check_turn(&position, &played.into()).is_ok(), legal, "{name}: {played}");
        assert_eq!(game.turns(&position).take(3).count(), 3);
    }
}

#[test]
fn a_refusal_says_why_and_what_would_be_legal() {
    for (name, heaps, played, reason) in [
        ("nim", "1 0 5", "4:1", "there is no heap 4; you can move in heap 1 or 3"),
        ("nim", "0", "0:1", "there is no heap 0; the game is over"),
        ("nim", "1 0", "2:1", "heap 2 is empty; you can move in heap 1"),
        ("nim", "5", "1:6", "heap 1 has only 5 sticks; you can take 1 to 5"),
        ("nim", "2", "1:0", "a move takes at least one stick; from heap 1 you can take 1 or 2"),
        ("nim", "5", "1:1:2", "this game never splits a heap; play 1:1"),
        (
            "sub:2,3",
            "1 4",
            "1:1",
            "this game has no move in a heap of 1 stick; you can move in heap 2",
        ),
        (
            "sub:1,3,4",
            "9",
            "1:2",
            "this game cannot take 2 from a heap of 9 sticks; you can take 1, 3 or 4",
        ),
        ("sub:1,3", "2", "1:2", "this game cannot take 2 from a heap of 2 sticks; you can take 1"),
        (
            "0.4",
            "5",
            "1:1",
            "the 4 sticks left must be split in two; say how many stay, as in 1:1:1",
        ),
        ("0.137", "9", "1:2:3", "taking 2 cannot split this heap; play 1:2"),
        ("kayles", "5", "1:1:4", "each part of the 4 sticks left needs at least one, as in 1:1:1"),
        ("grundy", "6", "1:0:3", "the two parts must be unequal, as in 1:0:1"),
        ("grundy", "6", "1:1", "this game takes no sticks, it only splits, as in 1:0:1"),
    ] {
        let refusal = game(name).check_turn(&heaps.parse().unwrap(), &played.parse().unwrap());
        assert_eq!(refusal.unwrap_err().reason, reason);
    }
}

#[test]
fn the_play_decides_who_has_won_when_no_move_is_left() {
    for (play, winner, summary) in [
        (Play::Misere, Player::P2, "Whoever makes the last move loses."),
        (Play::Normal, Player::P1, "Whoever makes the last move wins."),
    ] {
        let rules = Rules { game: "sub:2,3".parse().unwrap(), play };
        assert_eq!(rules.winner(&vec![1, 1].into(), Player::P2), Some(winner));
        assert_eq!(rules.winner(&vec![1, 2].into(), Player::P2), None);
        assert_eq!(rules.summary(), format!("Take 2 or 3 sticks from one heap. {summary}"));
    }
    for (game, clears) in [("nim", true), ("sub:1,4", true), ("0.31", false)] {
        let rules = Rules { game: game.parse().unwrap(), play: Play::Misere };
        assert_eq!(rules.summary().ends_with("takes the last stick loses."), clears, "{game}");
        assert_eq!(rules.to_string(), format!("misère {game}"));
    }
    assert_eq!([Player::P1, Player::P2].map(Player::other), [Player::P2, Player::P1]);
}

#[test]
fn a_heap_has_a_move_just_if_one_is_listed() {
    for code in (0..0o1000).flat_map(|digits| ["0", "4"].map(|lead| format!("{lead}.{digits:03o}")))
    {
        let game = game(&code);
        for size in (0..8).chain([u64::MAX]) {
            let listed = game.turns(&vec![size].into()).next().is_some();
            assert_eq!(game.has_move(size), listed, "{code} {size}");
        }
    }
}
