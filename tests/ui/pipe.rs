//! Whole games through a pipe, as a script plays them.

use bouton::game::{Game, Position, Turn};

use super::{FAULTY, assert_has, small_games};
use crate::common::program::nim;

#[test]
fn the_computer_wins_the_classic_position() {
    let run = nim("c 4 1 2 1").run_with_input("1 1\n2 1\n3 1\n");
    run.shows("Take any number of sticks from one heap. Whoever takes the last stick loses.\n");
    run.shows("\nComputer takes 1 from heap 2 (2:1).\n  It looked 4 plies ahead, at ");
    run.shows("The computer looks 4 plies ahead. A ply is one move by one player.\n");
    run.shows("> heap 2: 1  | x\n");
    assert_eq!((run.status, run.last_line(), run.stderr.as_str()), (Some(0), "Computer wins.", ""));
    assert!(!run.stdout.contains('\x1b'), "a pipe gets no colour");
}

#[test]
fn the_computer_says_what_decided() {
    for (args, said) in [
        ("c 1 3 4 5", "a formula decided"),
        ("c 4 1 2 1 --eval none", "search decided"),
        ("c 1 3 4 5 --eval none", "it guessed"),
    ] {
        nim(args).run().shows(said);
    }
}

#[test]
fn the_computer_says_why_it_looked_less_far_than_it_was_asked() {
    for (args, said) in [
        ("c 3 3 4 5", "a formula decided who wins from there.\n"),
        ("c 50 1 2 1", "It did not need all 50 plies to see who wins."),
        ("c 50 900 800 700", "There are too many positions to look 50 plies ahead."),
        (
            "c 0 3 4 5",
            "It looked 0 plies ahead, at 1 position; search proved nothing, so it guessed.\n",
        ),
    ] {
        nim(args).run().shows(said);
    }
}

#[test]
fn each_mistake_gets_its_reason_and_the_same_turn_again() {
    let mistakes: [(&[u8], &str); 8] = [
        (b"9 1", "no heap 9; you can move in heap 2 or 3"),
        (b"1 1", "heap 1 is empty; you can move in heap 2 or 3"),
        (b"2 5", "only 2 sticks; you can take 1 or 2"),
        (b"2 0", "at least one stick"),
        (b"2 1 1", "never splits"),
        (b"pass", "'pass' is not a move; type a heap and how many to take, as in 2 1"),
        (b"\xff\x1b[2J", "is not a move"),
        (&[b'1'; 10_000], "is not a move"),
    ];
    for (line, reason) in mistakes {
        let run = nim("h 4 0 2 1").run_with_input([line, b"\n2 2\n"].concat());
        run.shows(reason);
        assert!(!run.stdout.contains('\x1b'));
        assert_eq!((run.status, run.last_line()), (Some(0), "You win!"));
    }
}

#[test]
fn input_as_people_save_it_plays_the_same_game() {
    for input in ["\u{feff}2 2\r\n", "\n\n 2,\t2", "2:2\r"] {
        let run = nim("h 4 0 2 1").run_with_input(input);
        assert!(!run.stdout.contains("Not quite"), "{}", run.stdout);
        assert_eq!(run.last_line(), "You win!");
    }
}

#[test]
fn quit_and_the_end_of_input_leave_cleanly() {
    for input in ["", "QUIT\n1 1\n"] {
        let run = nim("h 4 3 4").run_with_input(input);
        assert_has(run.last_line(), "unfinished");
        assert_eq!((run.status, run.stdout.contains("You take")), (Some(0), false));
    }
}

#[test]
fn undo_takes_back_a_move_with_its_reply_and_redo_restores_both() {
    let run = nim("h 4 3 4 5").run_with_input("undo\nredo\n3 5\nundo\nredo\n");
    let boards: Vec<&str> =
        run.stdout.split("\n\n").filter(|part| part.contains("heap 1:")).collect();
    let [start, _, replied, undone, redone] = boards[..] else { panic!("{}", run.stdout) };
    assert_eq!((undone, redone), (start, replied));
    run.shows("no move of yours to undo");
    run.shows("no move of yours to redo");
    nim("c 4 3 4 5").run_with_input("undo\n").shows("no move of yours to undo");
}

#[test]
fn a_hint_gives_the_move_and_the_binary_columns() {
    let run = nim("h 4 3 4 5").run_with_input("hint\n");
    run.shows("Hint: to win, take 2 from heap 1 (1:2).");
    for row in ["heap 1  0 1 1", "heap 2  1 0 0", "heap 3  1 0 1", "nim-sum  0 1 0", "odd    ^\n"] {
        run.shows(row);
    }
    nim("h 4 1 3 5 7").run_with_input("hint\n").shows("every move loses");
}

/// Plays by the hints, following the game by the rules. Gives whether the first hint promised a win,
/// and the last line.
fn follow_hints(game: &Game, play: &str, mut position: Position) -> (bool, String) {
    let mut running = nim(&format!("h 2 {position} --game {game} --play {play}")).start();
    let mut promised = None;
    for speaker in ["Hint", "Computer"].into_iter().cycle() {
        if game.is_over(&position) {
            break;
        }
        if speaker == "Hint" {
            running.send("hint");
        }
        let line = running.until(speaker).pop().unwrap();
        let turn: Turn =
            line.strip_suffix(").").unwrap().rsplit_once('(').unwrap().1.parse().unwrap();
        game.check_turn(&position, &turn).unwrap();
        game.play(&mut position, &turn);
        if speaker == "Hint" {
            promised.get_or_insert(line.contains("to win"));
            running.send(&turn.to_string());
        }
    }
    (promised.unwrap(), running.finish().quiet().last_line().to_owned())
}

#[test]
fn in_every_game_the_first_hint_foretells_the_result() {
    for (game, start) in small_games() {
        for play in ["misere", "normal"] {
            let (promised, result) = follow_hints(&game, play, start.clone());
            let expected = if promised { "You win!" } else { "Computer wins." };
            assert_eq!(result, expected, "{play} {game}");
        }
    }
}

#[test]
fn a_split_is_told_in_words() {
    nim("h 1 10 4 --game kayles")
        .run_with_input("1 2 3\n")
        .shows("You take 2 from heap 1 and split the rest into 3 and 5.");
}

#[test]
fn a_turn_on_several_heaps_is_typed_told_and_drawn() {
    let run = nim("h 1 5 7 --game wythoff --play normal").run_with_input("1 1 + 2 2\n2 2 + 1 2\n");
    run.shows("with + between heaps, as in 1 1 + 2 1.").shows("Not quite: ");
    run.shows("> heap 1: 3  | | | x x\n> heap 2: 5  | | | | |  x x\n");
    nim("h 1 0 1 3 --game staircase")
        .run_with_input("3 2\n")
        .shows("> heap 2: 3  | | |\n> heap 3: 1  | x x\n");
}

#[test]
fn a_sum_marks_its_parts_and_keeps_a_split_heap_in_its_own() {
    let run = nim("h 1 kayles(5)+nim(3,4) --play normal").run_with_input("2 1 1\n1 1 2\n");
    run.shows("Kayles + Nim, normal play\n").shows("Not quite: in nim(3, 4), ");
    run.shows("Part 1: Kayles\n> heap 1: 2  | | x\n> heap 4: 2  | |\nPart 2: Nim\n  heap 2: 3");
}

#[test]
fn a_rule_may_split_in_three_or_make_a_heap_grow() {
    let play = |heaps: &str, rule, input| {
        nim(&format!("h 1 {heaps} --game")).arg(rule).run_with_input(input)
    };
    play("9", "n -> a, b, n-a-b for a in 1..n for b in 1..n-a-1", "1 0 2 3\n")
        .shows("You split heap 1 into 2, 3 and 4.");
    play("9 2", "(n, m) -> (n-k, 2*k) for k in 1..min(n, m)", "1 2 + 2=4\n").shows("> heap 2: 4 ");
}

#[test]
fn a_faulty_rule_ends_the_game_with_its_fault_and_no_winner() {
    for (args, rule, fault) in [
        ("h 1 5000", FAULTY, "zero"),
        ("h 1 5001 --eval none", FAULTY, "zero"),
        ("h 9 5005 --eval none", FAULTY, "zero"),
        ("c 1 6000", FAULTY, "zero"),
        ("c 9 1 0", "(a, b) -> (b, a)", "return"),
    ] {
        let run = nim(args).args(["--game", rule]).run_with_input("1 1\n1 1\n1 1\n").with_status(2);
        run.says(fault);
        assert!(!run.stdout.contains("You win") && !run.stdout.contains("Computer wins"));
    }
}

#[test]
fn a_hint_is_exact_on_the_largest_heaps_of_every_game_that_has_a_theorem() {
    for game in ["wythoff", "moore:2", "lasker", "sub:1-1000000000000"] {
        let args = format!("h 1 {} {} --play normal --game {game}", u64::MAX, u64::MAX - 7);
        nim(&args).run_with_input("hint\n").quiet().shows("Hint: to win, ");
    }
}

#[test]
fn huge_heaps_are_exact_in_a_narrow_window() {
    let run = nim("c 4 1000000000000000000 5000").env("COLUMNS", "30").run();
    run.shows("Computer takes 999999999999995000 from heap 1");
    run.shows("\n  1: 1000000000000000000");
}

#[test]
fn finished_games_are_added_to_the_record() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let play = |input| nim("h 4 2 1 --record").arg(&path).run_with_input(input);
    for input in ["1 2\n", "quit\n", "1 1\n1 1\n2 1\n", "2 1\n1\n"] {
        assert_eq!(play(input).status, Some(0));
    }
    let text = std::fs::read_to_string(&path).unwrap();
    let games: Vec<serde_json::Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let winners: Vec<_> = games.iter().map(|game| game["winner"].as_str().unwrap()).collect();
    assert_eq!(winners, ["p1", "p2", "p2"]);
    assert_eq!((&games[0]["p1"], &games[0]["moves"][0]["move"]), (&"Human".into(), &"1:2".into()));
    assert_ne!(games[0]["match"], games[1]["match"]);

    std::fs::write(&path, "my notes\n").unwrap();
    let run = play("1 2\n");
    run.says("games.jsonl");
    assert_eq!((run.status, std::fs::read(&path).unwrap()), (Some(2), b"my notes\n".into()));
}
