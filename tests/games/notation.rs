//! Reading games, plays, moves and positions.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;

use bouton::game::{Game, Move, Play, Position, Rest};
use bouton::text::InputError;

use super::game;
use crate::common::program::bouton;

fn refusal<T: FromStr<Err = InputError>>(text: &str) -> String {
    text.parse::<T>().err().unwrap_or_else(|| panic!("{text:?} was accepted")).to_string()
}

fn set(size: u64) -> String {
    format!("sub:{}", Position::from((1..=size).collect::<Vec<_>>()))
}

#[test]
fn a_game_is_read_however_it_is_spelt() {
    for (typed, name) in [
        (" NIM\r", "nim"),
        ("Dawson's Chess", "dawson-chess"),
        ("dawson_kayles", "dawson-kayles"),
        ("Grundy\u{2019}s game", "grundy"),
        (".137", "0.137"),
        ("0.7700", "0.77"),
        ("4.", "4.0"),
        ("SUB:{4, 1, 3, 1}", "sub:1,3,4"),
        ("sub:1,2,3", "sub:1,2,3"),
        ("sub:1-10", "sub:1-10"),
        ("SUB:1..10", "sub:1-10"),
        ("sub:{1 - 10}", "sub:1-10"),
        ("sub:1\u{2013}10", "sub:1-10"),
        ("sub:4-5, 1, 3-4", "sub:1,3-5"),
        ("sub:1-18446744073709551615", "sub:1-18446744073709551615"),
        ("Sub: Squares", "sub:squares"),
        ("sub:powers_of_2", "sub:powers-of-2"),
        ("all-but:4,2", "allbut:2,4"),
        ("Lasker's Nim", "lasker"),
        ("Wythoff's Game", "wythoff"),
        ("Moore: 2", "moore:2"),
        ("staircase-nim", "staircase"),
    ] {
        assert_eq!(game(typed).to_string(), name);
        assert_eq!(game(name), game(typed));
    }
    assert_eq!(game("sub:1-3"), game("sub:1,2,3"));
    assert_eq!("sub:1,2".parse::<Game>(), "one-or-two".parse());
    assert_eq!(["MISÈRE", "Normal "].map(str::parse), [Ok(Play::Misere), Ok(Play::Normal)]);
    assert_eq!(refusal::<Play>("last"), "'last' is not a play: choose misere or normal");
}

#[test]
fn a_bad_game_gets_a_short_error_that_says_what_is_accepted() {
    let long = format!("0.{}", "7".repeat(10_000));
    let (code, set) = ("1 to 256 digits from 0 to 7", "1 to 1000 numbers, each from 1 to 1000000");
    let codes = ["0.8", "0.", ".", "1.7", "0.7.7", "77", "0.7 7", &long].map(|text| (text, code));
    let sets = ["sub:", "sub:0", "sub:1,x", "sub:-1", "sub:1.5", "sub:3-1"].map(|text| (text, set));
    for (text, limit) in codes.into_iter().chain(sets).chain([("kayls", "'kayls'"), ("", "''")]) {
        let error = refusal::<Game>(text);
        let pieces = [limit, "kayles", "sub:1,3,4", "0.137"];
        assert!(pieces.iter().all(|piece| error.contains(piece)), "{error}");
        assert!(error.len() < 400, "{error}");
    }
}

#[test]
fn a_wrong_name_is_refused_with_its_cause() {
    for (text, cause) in [
        ("sub:5-3", "'5-3' runs backwards, so write 3-5"),
        ("sub:0-3", "no move takes 0"),
        ("sub:1-", "'1-' is neither"),
        ("sub:1-2-3", "'1-2-3' is neither"),
        ("sub:cubes", "'cubes' is neither"),
        ("sub:1-18446744073709551616", "below 2^64"),
        ("sub:1,3-2000", "unless it is one range"),
        ("allbut:", "1 to 1000 numbers"),
        ("allbut:1-2000", "1 to 1000 numbers"),
        ("moore", "write moore:K"),
        ("moore:0", "from 1 to 1000000"),
        ("moore:1000001", "from 1 to 1000000"),
    ] {
        let error = refusal::<Game>(text);
        assert!(error.contains(text) && error.contains(cause), "{error}");
    }
}

/// On a command line it means that the shell has cut the set short. Elsewhere it cannot.
#[test]
fn a_last_comma_is_refused_only_on_the_command_line() {
    for name in ["sub", "allbut"] {
        bouton(&format!("solve --game {name}:1, 3, 8 22"))
            .run()
            .with_status(2)
            .says("ends in a comma");
    }
    assert_eq!("sub:1,3,".parse::<Game>().unwrap().to_string(), "sub:1,3");
}

#[test]
fn each_limit_is_reached_and_not_passed() {
    let accepted = |text: String| text.parse::<Game>().is_ok();
    assert_eq!([256, 257].map(|n| accepted(format!("0.{}", "7".repeat(n)))), [true, false]);
    assert_eq!([1000, 1001].map(|n| accepted(set(n))), [true, false]);
    assert_eq!([1_000_000, 1_000_001].map(|n| accepted(format!("sub:{n}"))), [true, false]);
    let most = Position::MAX_HEAPS;
    for heap in ["1 ", "1;"] {
        assert_eq!(heap.repeat(most).parse::<Position>().unwrap().heaps().len(), most);
        let past = refusal::<Position>(&heap.repeat(most + 1));
        assert_eq!(past, format!("a position has at most {most} heaps"));
    }
    assert_eq!("18446744073709551615".parse(), Ok(Position::from(vec![u64::MAX])));
    assert!(refusal::<Position>("18446744073709551616").contains("too large"));
}

#[test]
fn a_code_is_put_in_words() {
    for (code, rule) in [
        ("nim", "Take any number of sticks from one heap."),
        ("0.0", "No heap has a move."),
        (
            "4.12",
            "Split a heap in two; or take a whole heap of 1; or take 2 sticks from a larger heap.",
        ),
        ("0.404", "Take 1 or 3 sticks and split what is left in two."),
        ("0.05", "Take 2 sticks, splitting in two whatever is left."),
        ("0.06", "Take 2 sticks from a larger heap, and split what is left in two if you like."),
        ("0.7", "Take 1 stick, and split what is left in two if you like."),
        (&set(12), "Take 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 or 12 sticks from one heap."),
        (&set(20), "Take 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ... or 20 sticks from one heap."),
    ] {
        assert_eq!(game(code).rule(), rule);
    }
}

#[test]
fn a_named_game_is_its_code_in_all_but_the_name() {
    let hasher = RandomState::new();
    let named: Vec<Game> = Game::named().filter(Game::has_independent_heaps).collect();
    let codes: Vec<_> = named.iter().filter_map(Game::code).collect();
    assert_eq!(codes, ["0.33", "0.77", "0.137", "0.07", "0.6", "0.007"]);
    for (game, code) in named.iter().filter_map(|game| Some((game, game.code()?))) {
        let coded: Game = code.parse().unwrap();
        assert_eq!((&coded, coded.rule(), coded.code()), (game, game.rule(), None));
        assert_eq!(hasher.hash_one(&coded), hasher.hash_one(game));
    }
    let hashes: HashSet<_> = named.iter().map(|game| hasher.hash_one(game)).collect();
    assert!(hashes.len() == named.len() && named.len() >= 13);
}

#[test]
fn a_move_is_put_in_words() {
    for (played, words) in [
        ("2:1", "take 1 from heap 2"),
        ("1:0:3", "split heap 1 after 3"),
        ("1:2:3", "take 2 from heap 1 and split it after 3"),
    ] {
        assert_eq!(played.parse::<Move>().unwrap().in_words(), words);
    }
}

#[test]
fn a_move_has_two_to_four_numbers() {
    assert_eq!("2:1".parse(), Ok(Move { heap: 2, take: 1, split: None }));
    assert_eq!(" 1:0:3 ".parse(), Ok(Move { heap: 1, take: 0, split: Some(Rest::InTwo(3)) }));
    for (text, split) in [("1:0:3:4", Rest::InThree(3, 4)), ("1=4", Rest::GrownTo(4))] {
        assert_eq!(text.parse(), Ok(Move { heap: 1, take: 0, split: Some(split) }));
    }
    for text in [
        "",
        "2",
        "2:",
        ":1",
        "1:2:",
        "1:2:3:4:5",
        "1=",
        "1=2:3",
        "1:-1",
        "a:1",
        "1:18446744073709551616",
    ] {
        assert!(refusal::<Move>(text).starts_with(&format!("'{text}' is not a move")));
    }
}

#[test]
fn a_position_is_read_however_it_is_punctuated() {
    for text in [
        "1,2,1",
        " 1\t2  1\r",
        "[1, 2, 1],",
        "(1;2;1)",
        "1,2 1",
        "\"1,2,1\"",
        "|1|2|1|",
        "1.0,2.00,1,,",
        "\"1\",'2',“1”",
        "\u{feff}01 +2 1",
    ] {
        assert_eq!(text.parse(), Ok(Position::from(vec![1, 2, 1])), "{text}");
    }
    for text in [
        "7,100,200",
        "7 100 200",
        "7 100 200,",
        "7, 100, 200",
        "[7, 100, 200]",
        "007 100 200",
        "'7' '100' '200'",
    ] {
        assert_eq!(text.parse(), Ok(Position::from(vec![7, 100, 200])), "{text}");
    }
    assert_eq!("5;12345 007".parse(), Ok(Position::from(vec![5, 12345, 7])));
    assert_eq!("5;1 0000;9".parse(), Ok(Position::from(vec![5, 1, 0, 9])));
    assert_eq!("007 008".parse(), Ok(Position::from(vec![7, 8])));
}

#[test]
fn a_position_that_could_be_misread_is_refused_by_the_word_at_fault() {
    for (text, start) in [
        ("1 -2", "'-2' is negative"),
        ("1 two", "'two' is not a whole number"),
        ("1.5", "'1.5' is not a whole number"),
        ("1.000", "'1.000' is not a whole number"),
        ("-1.0", "'-1.0' is not a whole number"),
        ("1e3", "'1e3' is not a whole number"),
        ("1 \x1b[2J", "'\\u{1b}' is not a whole number"),
        ("1,000", "'1,000' could be one heap or several"),
        ("5 1,200", "'1,200' could be one heap or several"),
        ("\"1,200\",5", "'1,200' could be one heap or several"),
        ("\"1,200\"", "'1,200' could be one heap or several"),
        ("'1,200,300'", "'1,200,300' could be one heap or several"),
        ("3,0;4,0", "'3,0' could be one heap or several"),
        ("3,5\t4", "'3,5' could be one heap or several"),
        ("3,0 4,00", "'3,0' could be one heap or several"),
        ("\"3,0\",\"4,0\"", "'3,0' could be one heap or several"),
        ("1 200;7", "'1 200' could be one heap or several"),
        ("7,1 200", "'1 200' could be one heap or several"),
        ("5 12 000", "'12 000' could be one heap or several"),
        ("1234 5 000", "'5 000' could be one heap or several"),
        ("5 000 7", "'5 000' could be one heap or several"),
        ("5;1'200", "'1'200' could be one heap or several"),
        ("120\u{202f}500", "'120\u{202f}500' could be one heap or several"),
        ("[[1,2],[3,4]]", "'[[1,2],[3,4]]' has brackets among its heaps"),
        ("100 000", "'100 000' could be one heap or several"),
        ("1,,1", "there is an empty cell before heap 2"),
        ("[, 1]", "there is an empty cell before heap 1"),
        ("1) 3 4 5", "'1) 3 4 5' has brackets among its heaps"),
    ] {
        let error = refusal::<Position>(text);
        assert!(error.starts_with(start), "{error}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::common::seeded(2000))]

    #[test]
    fn what_a_program_writes_reads_back(heaps in proptest::collection::vec(0..2000_u64, 0..12)) {
        let position = Position::from(heaps.clone());
        let words: Vec<String> = heaps.iter().map(u64::to_string).collect();
        let aligned: Vec<String> = heaps.iter().map(|heap| format!("{heap:4}")).collect();
        for text in [format!("{heaps:?}"), aligned.join(" ")]
            .into_iter()
            .chain([" ", ",", ";", "\t"].map(|separator| words.join(separator)))
        {
            proptest::prop_assert_eq!(text.parse(), Ok(position.clone()));
        }
    }
}
