//! Whole games through a pipe, as a script plays them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use bouton::game::{Game, Position};

use crate::{assert_has, command, finish, nim};

#[test]
fn the_computer_wins_the_classic_position() {
    let run = nim("c 4 1 2 1", "1 1\n2 1\n3 1\n");
    assert_has(
        &run.out,
        "Take any number of sticks from one heap. Whoever takes the last stick loses.\n",
    );
    assert_has(&run.out, "\nComputer takes 1 from heap 2 (2:1).\n  It looked 4 plies ahead, at ");
    assert_has(&run.out, "> heap 2: 1  | x\n");
    assert_eq!((run.status, run.last_line(), run.err.as_str()), (Some(0), "Computer wins.", ""));
    assert!(!run.out.contains('\x1b'), "a pipe gets no colour");
}

#[test]
fn the_computer_says_what_decided() {
    for (args, said) in [
        ("c 1 3 4 5", "theory decided"),
        ("c 4 1 2 1 --eval none", "search decided"),
        ("c 1 3 4 5 --eval none", "it guessed"),
    ] {
        assert_has(&nim(args, "").out, said);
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
        let run = nim("h 4 0 2 1", [line, b"\n2 2\n"].concat());
        assert_has(&run.out, reason);
        assert!(!run.out.contains('\x1b'));
        assert_eq!((run.status, run.last_line()), (Some(0), "You win!"));
    }
}

#[test]
fn input_as_people_save_it_plays_the_same_game() {
    let utf16 = "\u{feff}2 2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in ["\u{feff}2 2\r\n".into(), "\n\n 2,\t2".into(), "2:2\r".into(), utf16] {
        let input: Vec<u8> = input;
        let run = nim("h 4 0 2 1", input);
        assert!(!run.out.contains("Not quite"), "{}", run.out);
        assert_eq!(run.last_line(), "You win!");
    }
}

#[test]
fn quit_and_the_end_of_input_leave_cleanly() {
    for input in ["", "QUIT\n1 1\n"] {
        let run = nim("h 4 3 4", input);
        assert_has(run.last_line(), "unfinished");
        assert_eq!((run.status, run.out.contains("You take")), (Some(0), false));
    }
}

#[test]
fn undo_takes_back_a_move_with_its_reply_and_redo_restores_both() {
    let run = nim("h 4 3 4 5", "undo\nredo\n3 5\nundo\nredo\n");
    let boards: Vec<&str> = run.out.split("\n\n").filter(|part| part.contains("heap 1:")).collect();
    let [start, _, replied, undone, redone] = boards[..] else { panic!("{}", run.out) };
    assert_eq!((undone, redone), (start, replied));
    assert_has(&run.out, "no move of yours to undo");
    assert_has(&run.out, "no move of yours to redo");
    assert_has(&nim("c 4 3 4 5", "undo\n").out, "no move of yours to undo");
}

#[test]
fn a_hint_gives_the_move_and_the_binary_columns() {
    let run = nim("h 4 3 4 5", "hint\n");
    assert_has(&run.out, "Hint: to win, take 2 from heap 1 (1:2).");
    for row in ["heap 1  0 1 1", "heap 2  1 0 0", "heap 3  1 0 1", "nim-sum  0 1 0", "odd    ^\n"] {
        assert_has(&run.out, row);
    }
    assert_has(&nim("h 4 1 3 5 7", "hint\n").out, "every move loses");
}

/// Plays by the hints, a line at a time, following the game by the rules. Gives the last line.
fn follow_hints(game: &str, play: &str, heaps: &str) -> (bool, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_nim"))
        .args(["h", "2", heaps, "--game", game, "--play", play])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let (game, mut position): (Game, Position) = (game.parse().unwrap(), heaps.parse().unwrap());
    let (mut promised, mut last) = (None, String::new());
    writeln!(input, "hint").unwrap();
    for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if let Some((_, played)) = line.strip_suffix(").").and_then(|line| line.rsplit_once('('))
            && (line.starts_with("Hint") || line.starts_with("Computer"))
        {
            position.play(&game, played.parse().unwrap()).unwrap();
            if line.starts_with("Hint") {
                promised.get_or_insert(line.contains("to win"));
                input.write_all(format!("{played}\nhint\n").as_bytes()).unwrap();
            }
        }
        last = line;
    }
    assert!(child.wait().unwrap().success() && game.is_over(&position));
    (promised.unwrap(), last)
}

#[test]
fn in_every_game_the_first_hint_foretells_the_result() {
    let games = Game::named().map(|game| game.to_string());
    for game in games.chain(["sub:1,3,4", "0.137", "4.12"].map(String::from)) {
        for play in ["misere", "normal"] {
            let (promised, result) = follow_hints(&game, play, "9 6");
            let expected = if promised { "You win!" } else { "Computer wins." };
            assert_eq!(result, expected, "{play} {game}");
        }
    }
}

#[test]
fn a_split_is_told_in_words() {
    let run = nim("h 1 10 4 --game kayles", "1 2 3\n");
    assert_has(&run.out, "You take 2 from heap 1 and split the rest into 3 and 5.");
}

#[test]
fn huge_heaps_are_exact_in_a_narrow_window() {
    let run =
        finish(command().args(["c", "4", "1000000000000000000", "5000"]).env("COLUMNS", "30"), "");
    assert_has(&run.out, "Computer takes 999999999999995000 from heap 1");
    assert_has(&run.out, "\n  1: 1000000000000000000");
}

#[test]
fn finished_games_are_added_to_the_record() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let play = |input| finish(command().args(["h", "4", "2", "1", "--record"]).arg(&path), input);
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
    assert_has(&run.err, "games.jsonl");
    assert_eq!((run.status, std::fs::read(&path).unwrap()), (Some(2), b"my notes\n".into()));
}
