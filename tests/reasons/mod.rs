//! What a reason claims, against brute force.

use std::collections::HashSet;

use bouton::game::{Game, Play, Position, Rules, Turn};
use bouton::search::Limits;
use bouton::solver::{Columns, Reason, Solver};

use crate::common::oracle::Oracle;

fn solver(game: &str, play: Play) -> Solver {
    Solver::new(Rules { game: game.parse().unwrap(), play })
}

fn reason(game: &str, play: Play, heaps: &[u64]) -> Reason {
    reason_within(game, play, heaps, &Limits::default())
}

fn reason_within(game: &str, play: Play, heaps: &[u64], limits: &Limits) -> Reason {
    let (mut solver, position) = (solver(game, play), heaps.to_vec().into());
    let solution = solver.solve(&position, limits, &mut |_| ());
    solver.reason(&position, &solution, limits)
}

fn oracle(game: &Game, play: Play) -> Oracle<Position> {
    let game = game.clone();
    let options = move |position: &Position| {
        game.turns(position).map(|turn| game.standard_form(&game.after(position, &turn))).collect()
    };
    Oracle::new(options, move |_| play == Play::Misere)
}

/// Every position whose heaps are at most `largest`.
fn positions(largest: &[u64]) -> Vec<Position> {
    let mut all = vec![Vec::new()];
    for &most in largest {
        let longer = |heaps: Vec<u64>| (0..=most).map(move |size| [&heaps[..], &[size]].concat());
        all = all.into_iter().flat_map(longer).collect();
    }
    all.into_iter().map(Position::from).collect()
}

/// The first move that the text names.
fn named_turn(reason: &Reason) -> Option<Turn> {
    reason.text.iter().flat_map(|text| text.split(' ')).find_map(|word| {
        word.trim_end_matches([',', '.', ':']).parse().ok().filter(|_| word.contains(':'))
    })
}

/// The rows are what they are said to be, and the columns are balanced just if the position is lost.
fn check_columns(columns: &Columns, game: &Game, position: &Position, is_lost: bool) {
    for (name, number) in &columns.rows {
        let expected = if let Some(heap) = name.strip_prefix("heap ") {
            let size = position.heaps()[heap.parse::<usize>().unwrap() - 1];
            let value = || oracle(game, Play::Normal).nim_value(&vec![size].into());
            if columns.label == "sticks" { size } else { value() }
        } else {
            let part: Game = name.parse().unwrap();
            oracle(&part, Play::Normal).nim_value(&part.start())
        };
        assert_eq!(*number, expected.into(), "{game} {position}: {name}");
    }
    for (column, &ones) in columns.ones.iter().enumerate() {
        let digits =
            columns.rows.iter().map(|&(_, number)| columns.bits(number).as_bytes()[column]);
        assert_eq!(digits.filter(|&digit| digit == b'1').count(), ones, "{game} {position}");
    }
    assert_eq!(!columns.unbalanced().contains(&true), is_lost, "{game} {position}");
}

/// Each answer wins, and no move is left out in silence.
fn check_replies(reason: &Reason, game: &Game, lost: &Position, oracle: &mut Oracle<Position>) {
    let option = |turn: &Turn| game.standard_form(&game.after(lost, turn));
    for reply in &reason.replies {
        let mut position = lost.clone();
        game.try_play(&mut position, &reply.turn).unwrap();
        if let Some(answer) = &reply.answer {
            assert!(reply.text.contains(&format!("leaves {}, and", game.show(&position))));
            game.try_play(&mut position, answer).unwrap();
            assert!(!oracle.wins(&position), "{game} {lost}: {}", reply.text);
        } else {
            assert!(game.is_over(&position) && oracle.wins(&position), "{game} {lost}");
        }
    }
    let listed: HashSet<_> = reason.replies.iter().map(|reply| option(&reply.turn)).collect();
    let has_more = game.turns(lost).any(|turn| !listed.contains(&option(&turn)));
    assert_eq!(reason.text.concat().contains("more moves"), has_more, "{game} {lost}");
}

#[test]
fn every_claim_holds_on_small_positions() {
    // Each game with its largest position, and whether a rule explains normal and misère play.
    for (name, largest, has_rule) in [
        ("nim", &[2, 3, 4][..], [true, true]),
        ("sub:1,3,4", &[4, 9], [true, true]),
        ("lasker", &[2, 4], [true, true]),
        ("kayles", &[3, 7], [true, false]),
        ("wythoff", &[7, 8], [true, true]),
        ("moore:2", &[1, 2, 2, 3], [true, true]),
        ("staircase", &[2, 2, 3], [true, false]),
        ("kayles(4) + nim(2) + wythoff(1, 2)", &[4, 2, 1, 2], [true, false]),
        ("(n, m) -> (n-k, 2*k) for k in 1..min(n, m)", &[8, 3], [false, false]),
    ] {
        for (play, has_rule) in [Play::Normal, Play::Misere].into_iter().zip(has_rule) {
            let mut solver = solver(name, play);
            let game = solver.rules().game.clone();
            let mut oracle = oracle(&game, play);
            for position in positions(largest).iter().filter(|position| !game.is_over(position)) {
                for asked in game.turns(position).step_by(3).map(Some).chain([None]) {
                    let winning = asked.filter(|turn| !oracle.wins(&game.after(position, turn)));
                    let mut solution = solver.solve(position, &Limits::default(), &mut |_| ());
                    solution.best = winning.clone().or(solution.best);
                    let reason = solver.reason(position, &solution, &Limits::default());
                    let (named, text) = (named_turn(&reason), reason.text.join(" "));
                    let context = format!("{play:?} {name} {position}: {text}");
                    assert_eq!(named.is_some(), oracle.wins(position), "{context}");
                    assert!(winning.is_none() || named == winning, "{context}");
                    let lost = named.map_or(position.clone(), |turn| game.after(position, &turn));
                    assert!(!oracle.wins(&lost), "{context}");
                    for columns in &reason.columns {
                        let shown = if columns.title == "Now" { position } else { &lost };
                        check_columns(columns, &game, shown, !oracle.wins(shown));
                    }
                    if has_rule {
                        assert!(reason.replies.is_empty() && reason.text.len() > 1, "{context}");
                    } else {
                        check_replies(&reason, &game, &lost, &mut oracle);
                    }
                    assert!(!text.contains("P-portion") && !text.contains("quotient"), "{context}");
                    assert!(!text.contains("nim-sum") || text.contains("nim-sum has"), "{context}");
                }
            }
        }
    }
}

#[test]
fn the_pairs_named_in_wythoff_are_lost() {
    for play in [Play::Normal, Play::Misere] {
        let mut oracle = oracle(&"wythoff".parse().unwrap(), play);
        for position in positions(&[6, 9]).iter().skip(1) {
            let text = reason("wythoff", play, position.heaps()).text;
            let between = |text: &str, start, end| -> String {
                text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
            };
            for pair in between(&text[0], "pair: ", " and so on").split(", ") {
                assert!(!oracle.wins(&pair.parse().unwrap()), "{play:?} {pair}");
            }
            let pair: Position = between(&text[1], "difference is ", ",").parse().unwrap();
            let difference = |pair: &Position| pair.heaps()[0].abs_diff(pair.heaps()[1]);
            assert!(!oracle.wins(&pair) && difference(&pair) == difference(position), "{text:?}");
            assert_eq!(text[1].ends_with("as here."), !oracle.wins(position), "{text:?}");
        }
    }
}

#[test]
fn theory_that_the_text_leaves_out_is_given_apart() {
    assert!(reason("kayles", Play::Misere, &[5]).theory.unwrap().contains("misère quotient"));
    assert_eq!(reason("kayles", Play::Normal, &[5]).theory, None);
}

#[test]
fn the_misere_exception_shows_no_columns() {
    let ones = reason("nim", Play::Misere, &[1, 1]);
    assert!(ones.columns.is_empty() && ones.text[1].contains("the columns do not count"));
    assert!(ones.text[2].contains("2 heaps of 1, an even number. After"), "{ones:?}");
    let before = reason("nim", Play::Misere, &[1, 2]).columns;
    assert!(before.len() == 1 && before[0].title == "Now");
    assert!(reason("moore:2", Play::Misere, &[1, 1, 1]).columns.is_empty());
}

#[test]
fn the_columns_are_those_of_the_game() {
    let stairs = &reason("staircase", Play::Normal, &[1, 2, 3, 4]).columns[0];
    assert_eq!(stairs.rows, [("heap 1".to_owned(), 1), ("heap 3".to_owned(), 3)]);
    assert_eq!(stairs.nim_sum(), Some(2));
    let moore = reason("moore:2", Play::Normal, &[2, 3, 4, 5]).columns;
    assert_eq!((&moore[0].ones[..], moore[0].nim_sum()), (&[2, 2, 2][..], None));
    assert_eq!(moore[1].ones, [3, 3]);
    let many = &reason("nim", Play::Normal, &[3; 31]).columns[0];
    assert_eq!((many.rows.len(), many.more, &many.ones[..]), (20, 11, &[31, 31][..]));
}

#[test]
fn a_part_with_no_known_value_is_explained_by_its_theorem() {
    let text = reason("wythoff(5000, 5001) + nim(3, 3)", Play::Normal, &[5000, 5001, 3, 3]).text;
    let text = text.join(" ");
    assert!(text.contains("so wythoff(5000, 5001) decides") && text.contains("is 1 2,"), "{text}");
}

#[test]
fn a_reason_keeps_to_its_limits_and_claims_nothing_unproved() {
    let huge = reason("kayles", Play::Misere, &[u64::MAX, 1_000_000_000, 5]);
    assert_eq!(huge.replies.len(), 12);
    let wide = reason("kayles", Play::Misere, &vec![7; 20_000]);
    assert!(wide.text[0].len() < 200 && wide.text.concat().contains("more moves"), "{wide:?}");
    let faulty = reason("(n, m) -> (n-1, m) if 1//(n-1) >= 0", Play::Normal, &[4, 0]);
    assert!(faulty.text.concat().starts_with("Nothing is proved"), "{faulty:?}");
    let limits = Limits::default();
    limits.cancel.cancel();
    let stopped = reason_within("officers", Play::Misere, &[90, 91], &limits);
    assert!(stopped.text.concat().starts_with("Nothing is proved") && stopped.replies.is_empty());
}
