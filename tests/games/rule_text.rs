//! Games that are written as rules: the language, published values, and each quick method against
//! the plain reading and brute force.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use bouton::game::{Game, Play, Position, Random, Rules, Turn};
use bouton::games::rule_text::{Conjecture, Contents, DenseTable};
use bouton::search::{Budget, Halt, Limits, Outcome};
use bouton::solver::{Eval, Solver};
use bouton::theory::values::NimValues;
use itertools::iproduct;

use super::definitions::positions_up_to;
use super::random_rules::RuleMaker;
use super::{game, mex, oracle_of, written};
use crate::common::program::{bouton, shell};

const HALF: &str = "n -> n-k for k in 1..n//2";
const KAYLES: &str = "n -> a, n-t-a for t in 1..2 for a in 0..n";
const WYTHOFF: &str = "a -> a-k for k in 1..a; a, b -> a-k, b-k for k in 1..a";
const FIBONACCI: &str = "(n, m) -> (n-k, 2*k) for k in 1..min(n, m)";

/// The same game, with a clause that has no move. It is of no shape, so the cuts are read plainly.
fn read_plainly(rule: &str) -> Game {
    game(&format!("{rule}; n -> n if prime(n)"))
}

fn values(game: &Game, last: u64) -> Result<Vec<u64>, Halt> {
    let mut values = NimValues::new(game);
    values.reach(last, &Limits::default())?;
    Ok((0..=last).map(|heap| values.get(heap).unwrap()).collect())
}

fn numbers(text: &str) -> Vec<u64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn table(game: &Game, contents: Contents, heaps: usize, last: u64) -> Option<DenseTable> {
    DenseTable::new(game, contents, heaps, last, &mut Budget::default()).unwrap()
}

/// Every position of `heaps` heaps up to `last`, in dictionary order.
fn positions(heaps: usize, last: u64) -> impl Iterator<Item = Position> {
    positions_up_to(&vec![last; heaps]).into_iter().map(Position::from)
}

fn solve(rule: &str, heaps: &str) -> serde_json::Value {
    let run = bouton(&format!("solve --play normal --all --json {heaps} --game")).arg(rule).run();
    run.with_status(0).json_lines().remove(0)
}

#[test]
fn a_rule_is_read_as_people_type_it_and_tidied() {
    for (text, tidy) in [
        ("N->N-K FOR K IN 1..N//2", HALF),
        (" n → n−k\r\n\tfor k in 1 ..= (n // 2); ", HALF),
        ("{n -> n-k for k in 1..n//2}", HALF),
        ("'n -> +n-k for k in 1..n//2'", HALF),
        ("n -> (n % 3 or n//2)", "n -> (n % 3 or n//2)"),
        ("1->0;2->0|1;3->2", "1 -> 0; 2 -> 0 | 1; 3 -> 2"),
        ("(x,y)->(x-2,y-1)|((x-1),y-3)", "(x, y) -> (x-2, y-1) | (x-1, y-3)"),
        ("n->n-(1+(n%3))if(n≥1_000)or not(n≠7)", "n -> n - (1 + n % 3) if n >= 1000 or not n != 7"),
        ("n->n-(2**2)**(3-2)-(1-2)if(1<n)<2<3", "n -> n-(2**2)**(3-2)-(1-2) if (1 < n) < 2 < 3"),
    ] {
        assert_eq!(game(text).to_string(), tidy);
        assert_eq!((game(tidy).to_string(), game(tidy)), (tidy.to_owned(), game(text)));
    }
    assert_ne!(game(HALF), game("n -> n-k for k in 1..n//3"));
    assert_ne!(game("(n) -> (n-1)"), game("n -> n-1"));
}

/// The values are those that Python 3 gives.
#[test]
fn numbers_are_as_in_python() {
    for (formula, value) in [
        ("-n//2 * 100 + n//-2", -404),
        ("-n%3 * 10 + n%-3", 18),
        ("-2**2 + 2**3**2 + 0**0 + (-1)**(2**100+1)", 508),
        ("1 < n <= 7 != 8", 1),
        ("n < 3 < 1//0", 0),
        ("(n and 5) + (0 or n) + (0 and 1//0) + (1 or 1//0) + (not n == 3)", 14),
        ("gcd(-12, 18, 0) + isqrt(99) + abs(-n) + min(n, 3, 5) + max(-1, -2)", 24),
        ("xor(n, -2, 1) + bitand(n, -3) + bitor(n, 8)", 12),
        ("prime(n) + prime(-n) + prime(1) + prime(2**61-1)", 2),
        ("2**126 // 2**120", 64),
    ] {
        let conjecture: Conjecture = format!("n -> {formula}").parse().unwrap();
        assert_eq!(conjecture.evaluate(&[7]), Ok(value), "{formula}");
    }
    assert!("a==b".parse::<Conjecture>().unwrap_err().to_string().contains("name the heaps first"));
}

#[test]
fn a_mistake_is_pointed_at_with_what_to_write() {
    let deep = format!("n -> {}n{}", "(".repeat(5000), ")".repeat(5000));
    for (text, advice) in [
        ("n -> n/2", "column 7, '/2': / has several meanings, so write a//b"),
        ("n -> n^2", "column 7, '^2': ^ has several meanings, so write a**b for a power, or xor("),
        ("n -> n-2k for k in 1..n", "column 8, '2k for k in 1..n': write * to multiply"),
        ("n -> n-j for k in 1..n", "column 8, 'j for k in 1..n': 'j' is not known"),
        ("n -> n-k if k > 1 for k in 1..n", "column 13"),
        ("n -> n-k for k in range(1, n)", "as in 1..n"),
        ("n -> n-1 if n = 3", "write == to compare"),
        ("n -> n-1 if n % 2 else n-2", "write two choices"),
        ("n -> n-1 or n-2", "column 10, 'or n-2': write | between choices"),
        (
            "n -> n-k for k in 1..n if k | n",
            "column 31, 'n': | stands between choices, so write n % k",
        ),
        ("n -> n-k for k in 1,3,4", "a set as choices: n-1 | n-4"),
        ("n -> n-k for k in 1...n", "two dots"),
        ("n -> n-k for k in 1..n where k > 2", "write if before a test"),
        ("n -> floor(n/2)", "write a//b to round down"),
        ("n -> sqrt(n)", "isqrt"),
        ("n -> min(n)", "give min two numbers or more"),
        ("n -> 0.5*n", "write a whole number"),
        ("n -> (n-1", "at its end, write ')'"),
        ("n ->", "at its end, write a number, a name or a bracket"),
        ("-> 1", "column 1, '-> 1': write a name or a number for a heap"),
        ("a, A -> a, a", "this name is in use"),
        ("a, b -> (a-1, b)", "brackets round the heaps on both sides"),
        ("(a, b) -> a-1, b", "the new position in brackets"),
        ("a, b -> a-1", "write 2 sizes"),
        ("(a, b) -> (a-1, b); n -> n-1", "column 21"),
        ("n -> 1, n-2; a, b -> a-1, b", "a heap can split only if every pattern is one heap"),
        ("n -> 1, 1, 1, n-3", "at most three parts"),
        ("n -> n-1\u{1b}[2J", "\\u{1b}"),
        ("n -> n+1", "in a heap of 0, 'n+1' leaves 1, but a heap can grow only"),
        ("n -> n - 6//n", "in a heap of 0, '6//n' divides by zero. An empty heap counts, unless"),
        (&deep, "at most 64 brackets or operators"),
        (&format!("n -> n{}", "-1".repeat(65)), "at most 64 brackets or operators"),
        (&format!("n -> n{}", "|n-1".repeat(5000)), "more than 20000 characters"),
    ] {
        let error = text.parse::<Game>().unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
    let deepest = game(&format!("n -> {}n{}", "n-(".repeat(64), ")".repeat(64)));
    assert_eq!(game(&deepest.to_string()), deepest);
}

#[test]
fn a_faulty_rule_gives_no_outcome() {
    for (rule, heaps, fault) in [
        ("n -> n - 1 - 0//(n-5)", "9", "in a heap of 5, '0//(n-5)' divides by zero"),
        ("n -> n-2**k for k in 0..n", "200", "with k = 127, '2**k' overflows"),
        ("n -> n-1 | 9 if n == 4", "6", "in a heap of 4, '9' leaves 9, but a heap can grow only"),
        (
            "n -> n-1, n-2",
            "6",
            "in a heap of 6, 'n-1, n-2' leaves 9, but the parts of a split add up",
        ),
        ("(a, b) -> (a-1, b % (a-2))", "3 3", "in the position 2 0, 'b % (a-2)' divides by zero"),
        ("(a) -> (a*a*a)", "2", "'a*a*a' overflows, as a heap must stay below 2**64"),
        ("(a, b) -> (b, a)", "1 2", "play can return to"),
        ("a, b -> a-1, b+1", "3 3", "play can return to"),
        ("(a) -> (a-k) for k in 1..10**20", "5", "'for k in 1..10**20' is too long"),
    ] {
        for flags in ["--play normal", "--play misere", "--eval none"] {
            let run =
                bouton(&format!("solve {flags} {heaps} --game")).arg(rule).run().with_status(2);
            run.says(fault);
            assert!(!run.stdout.contains("win") && !run.stdout.contains("loss"), "{}", run.stdout);
        }
    }
}

#[test]
fn every_command_refuses_a_faulty_rule() {
    let of_one_heap = ["values --to 9", "period", "quotient"];
    let of_any_game = [
        "table --to 9 --game",
        "table --to 9 --losses --game",
        "table --to 9 --values --play normal --game",
        "tree 8 9 --game",
        "strategy 8 9 --game",
        "solve --all --json 8 9 --game",
    ];
    for (rule, commands, fault) in [
        ("n -> n-1 | n-1-0//(n-7)", &of_one_heap[..], "divides by zero"),
        ("n -> n-1 | n-1-0//(n-7)", &of_any_game, "divides by zero"),
        ("a, b -> a-1, b-0//(a-1)", &of_any_game, "divides by zero"),
        ("(a, b) -> (b, a) if a+b > 0 | (1, 0) if a == b", &of_any_game, "can return to"),
    ] {
        for command in commands {
            bouton(command).arg(rule).run().with_status(2).says(fault);
        }
    }
    let conjecture = bouton("conjecture --to 9 --play normal --loses n->n%2==0 --game");
    conjecture.arg("n -> n-1 | n-1-0//(n-7)").run().with_status(2).says("divides by zero");
}

#[test]
#[ignore = "slow"]
fn endless_growth_gives_no_outcome() {
    for command in ["solve", "solve --play normal --eval none", "strategy", "tree"] {
        let run = bouton(&format!("{command} 1 --game")).arg("(a) -> (a+1)").run().with_status(1);
        assert!(run.stdout.is_empty() || run.stdout.starts_with("1: unknown;"), "{}", run.stdout);
    }
}

/// Each differs from the one before in a sign, a number or a pair of brackets.
const NEARLY_THE_SAME: [&str; 7] = [
    "n -> n-k for k in 1..n//2",
    "n -> n-k for k in 1..n//3",
    "n -> n-k for k in 1..n//3+1",
    "n -> n-k for k in 1..n//(3+1)",
    "a, b -> a-k, b-1 for k in 1..a//2",
    "(a, b) -> (a-k, b-1) for k in 1..a//2",
    "(a, b) -> (a-k, b-2) for k in 1..a//2",
];

#[test]
fn a_solver_keeps_nothing_of_one_rule_for_another() {
    for (play, eval) in
        [(Play::Normal, Eval::Exact), (Play::Misere, Eval::Exact), (Play::Misere, Eval::None)]
    {
        let mut solver = Solver::new(Rules::default());
        solver.set_eval(eval);
        for game in NEARLY_THE_SAME.map(game) {
            let mut oracle = oracle_of(&game, play);
            solver.set_rules(Rules { game: game.clone(), play });
            for heaps in positions(2, 9) {
                let found = solver.solve(&heaps, &Limits::default(), &mut |_| ());
                let truth = if oracle.wins(&heaps) { Outcome::Win } else { Outcome::Loss };
                assert_eq!(found.outcome, truth, "{game} {heaps:?}");
            }
        }
    }
}

#[test]
fn a_checkpoint_serves_only_its_own_rule() {
    let folder = tempfile::tempdir().unwrap();
    for (index, pair) in NEARLY_THE_SAME.windows(2).enumerate() {
        // No period of these is proved, which gives the status 1.
        for (command, status) in [("solve --eval none 9 9 --game", 0), ("period --max-heap 99", 1)]
        {
            if command.starts_with("period") && !pair[1].starts_with('n') {
                continue;
            }
            let file = folder.path().join(format!("{index}-{status}"));
            let run = |rule: &str| bouton(command).arg(rule).arg("--checkpoint").arg(&file).run();
            run(pair[0]).with_status(status);
            run(pair[1]).with_status(2).says(pair[0]);
            run(&pair[0].to_uppercase()).with_status(status);
        }
    }
}

#[test]
fn named_games_are_the_same_as_their_spelling() {
    for (name, rule) in [
        ("nim", "n -> k for k in 0..n-1"),
        ("one-or-two", "n -> n-1 | n-2"),
        ("kayles", KAYLES),
        ("dawson-chess", "1 -> 0; n -> n-2 | a, n-3-a for a in 0..n"),
        ("officers", "n -> a, n-1-a for a in 0..(n-1)//2 if n > 1"),
        ("grundy", "n -> a, n-a for a in 1..n-1 if a != n-a"),
        ("grundy", "n -> a, n-a for a in 1..n if 2*a < n"),
        ("lasker", "n -> n-k for k in 1..n | a, n-a for a in 1..n-1"),
        ("sub:1,4,9", "n -> n-k*k for k in 1..3"),
        ("sub:3-1000000000", "n -> n-k for k in 3..min(n, 10**9)"),
        ("allbut:2,4", "n -> n-k for k in 1..n if k != 2 and k != 4"),
    ] {
        assert_eq!(game(name), game(rule), "{name}");
        assert_eq!(values(&game(name), 200), values(&read_plainly(rule), 200), "{name}");
    }
    for (name, rule) in [
        ("sub:squares", "n -> n-k*k for k in 1..isqrt(n)"),
        ("sub:primes", "n -> n-k for k in 1..n if prime(k)"),
        ("sub:powers-of-2", "n -> n-2**k for k in 0..63"),
        (
            "sub:fibonacci",
            "n -> n-k for k in 1..n if isqrt(5*k*k+4)**2 == 5*k*k+4 or isqrt(5*k*k-4)**2 == 5*k*k-4",
        ),
    ] {
        assert_eq!(values(&game(name), 300), values(&game(rule), 300), "{name}");
    }
    for (name, rule, heaps) in [
        ("wythoff", WYTHOFF, 2),
        ("moore:2", "a, b -> a-j, b-k for j in 0..a for k in 0..b", 3),
        (
            "staircase",
            "(a, b, c) -> (a-k, b, c) for k in 1..a | (a+k, b-k, c) for k in 1..b | (a, b+k, c-k) for k in 1..c",
            3,
        ),
    ] {
        let games = [game(name), game(rule)];
        for heaps in positions(heaps, 4) {
            let options =
                |game: &Game| game.turns(&heaps).map(|it| game.after(&heaps, &it)).collect();
            let [named, spelt]: [HashSet<Position>; 2] = games.each_ref().map(options);
            assert_eq!(named, spelt, "{name} {heaps:?}");
        }
    }
}

#[test]
fn a_period_is_proved_only_for_a_rule_with_a_code() {
    // Up to a million these have the moves of Kayles and of one-or-two.
    for rule in [&format!("{KAYLES}; 1000000 -> 7, 7"), "n -> n-1 | n-2 if n < 10**6"] {
        let run = bouton("period --max-heap 500").arg(rule).run();
        run.with_status(1).shows("no theorem covers this game");
    }
    bouton("period").arg(KAYLES).run().with_status(0).shows("period 12 from heap 71");
    let huge = solve("n -> n-k for k in 1..n", "1000000000000000000 1");
    assert_eq!(huge["move"], "1:999999999999999999");
}

/// The sources are in the comments. The figures of the first five come from a separate brute force.
#[test]
fn single_heaps_have_their_known_values() {
    // AtCoder ARC091 F; Project Euler 509; arXiv 2601.18715; arXiv 1803.02621.
    assert_eq!(values(&game(HALF), 12), Ok(numbers("0 0 1 0 2 1 3 0 4 2 5 1 6")));
    assert_eq!(solve(HALF, "9 14 22")["moves"], serde_json::json!(["3:1"]));
    let divisors = values(&game("n -> n-k for k in 1..n-1 if n % k == 0"), 40).unwrap();
    assert_eq!([divisors[12], divisors[18], divisors[40]], [2, 1, 3]);
    let sink = game("n -> max(n-2, 0) | max(n-5, 0) | max(n-7, 0)");
    assert_eq!(values(&sink, 12), Ok(numbers("0 1 1 2 2 1 3 2 0 0 3 1 0")));
    let cut = game("n -> a, n-a for a in 1..n-1 | a, b, n-a-b for a in 1..n for b in 1..n-a-1");
    assert_eq!(values(&cut, 13), Ok(numbers("0 0 1 2 3 1 4 3 2 4 5 6 7 8")));
    // Saliquant: Ellis, Shi, Thanatipanonda and Tu, arXiv 2309.01231, by way of OEIS A365533.
    let even = numbers(
        "0 1 1 3 2 4 6 7 4 7 5 10 12 10 13 15 8 13 9 17 17 16 11 22 22 19 25 24 14 22 30 31 16 33 32 31 18 28 \
         19 37 20 38 21 38 37 34 23 46 45 37 42 51 26 40 27 52 28 43 29 52 60 61 52 63 58 49 66 59 34 52 35 67 36 55 62",
    );
    let saliquant = values(&game("n -> n-k for k in 1..n if n % k != 0"), 150).unwrap();
    let published: Vec<u64> = (0..).zip(even).flat_map(|(odd, even)| [odd, even]).collect();
    assert_eq!(saliquant[1..], published);
}

#[test]
fn several_heaps_have_their_known_values() {
    let values = |rule: &str, positions: &[Vec<u64>]| -> Vec<u64> {
        let value = |heaps: &Vec<u64>| {
            let table = table(&game(rule), Contents::NimValues, heaps.len(), 8).unwrap();
            let value = table.get(heaps).unwrap();
            assert_eq!(solve(rule, &written(heaps))["value"], value, "{rule} {heaps:?}");
            u64::from(value)
        };
        positions.iter().map(value).collect()
    };
    // Delete Nim, arXiv 2301.12964; exact slow Nim, arXiv 2304.06498; vectors, arXiv 2307.12458.
    let row: Vec<_> = (0..=8).map(|size| vec![2, size]).collect();
    assert_eq!(values("a, b -> k, a-1-k for k in 0..a-1", &row), numbers("0 2 0 2 0 3 0 3 0"));
    assert_eq!(values("a, b -> a-1, b-1", &["1 2 3", "2 3 4", "3 5 7"].map(numbers)), [3, 0, 1]);
    let column: Vec<_> = (0..=7).map(|size| vec![size, 3]).collect();
    assert_eq!(values("(x, y) -> (x-2, y-1) | (x-1, y-3)", &column), numbers("0 1 1 1 2 2 1 1"));
    // Gale's Nim with a pass.
    let pass = "(a, b, c, p) -> (k, b, c, p) for k in 0..a-1 | (a, k, c, p) for k in 0..b-1 \
                | (a, b, k, p) for k in 0..c-1 | (a, b, c, 0) if a+b+c > 0";
    let lost = ["0 1 2 1", "1 1 1 1", "2 2 2 1", "2 3 5 1", "2 4 7 1"].map(numbers);
    assert_eq!(values(pass, &lost), [0; 5]);
    // Project Euler 260.
    let three = format!("{WYTHOFF}; a, b, c -> a-k, b-k, c-k for k in 1..a");
    let losses = table(&game(&three), Contents::Outcomes(Play::Normal), 3, 100).unwrap();
    assert_eq!((losses.losses().count(), losses.losses().flatten().sum()), (1264, 173_895_u64));
    assert_eq!(solve(&three, "2 3 8")["outcome"], "loss");
}

#[test]
fn fibonacci_nim_is_lost_at_the_fibonacci_numbers() {
    let mut solver = Solver::new(Rules { game: game(FIBONACCI), play: Play::Normal });
    let mut is_lost = |&n: &u64| {
        solver.solve(&vec![n, n - 1].into(), &Limits::default(), &mut |_| ()).outcome
            == Outcome::Loss
    };
    assert_eq!((2..=60).filter(|n| is_lost(n)).collect::<Vec<_>>(), [2, 3, 5, 8, 13, 21, 34, 55]);
    assert_eq!(solve(FIBONACCI, "20 19")["moves"], serde_json::json!(["1:2+2:15"]));
    assert_eq!(solve(FIBONACCI, "7 2")["moves"], serde_json::json!(["1:2+2=4"]));
}

/// Fraenkel, "Aperiodic subtraction games" (2011), with the values of OEIS A229764.
#[test]
fn mark_has_its_published_values() {
    let published = numbers(
        "0 1 0 2 1 2 0 1 0 2 0 1 2 1 0 2 1 2 0 1 2 1 0 2 0 1 0 2 1 2 0 1 0 2 0 1 2 1 0 2 0 1 0 2 1 2 0 1 \
         2 1 0 2 1 2 0 1 0 2 0 1 2 1 0 2 1 2 0 1 2 1 0 2 0 1 0 2 1 2 0 1 2 1 0 2 1 2 0 1 0 2 0 1 2 1 0 2 \
         0 1 0 2 1",
    );
    assert_eq!(values(&game("n -> n-1 | n//2"), 100), Ok(published));
}

/// Mem0 of Larsson, Rubinstein-Salzedo and Siegel, "Memgames", arXiv 1912.10517, in which no move
/// may take as many as the one before. The values are those of OEIS A131469.
#[test]
fn mem0_has_its_published_values() {
    let published = numbers(
        "0 1 1 2 3 3 2 4 5 5 6 7 7 6 4 8 9 9 8 10 11 11 12 13 13 14 15 15 16 17 17 14 18 19 16 17 18 20 \
         10 19 20 21 21 22 23 23 24 25 25 24 26 27 27 28",
    );
    let mem0 = game("(n, last) -> (n-k, k) for k in 1..n if k != last");
    let values = table(&mem0, Contents::NimValues, 2, 53).unwrap();
    assert!((0..=53).map(|n| u64::from(values.get(&[n, 0]).unwrap())).eq(published));
}

/// Connell, "A generalization of Wythoff's game" (1959): from one heap a move takes an even number.
/// OEIS A001954 has the larger heaps of the losses whose heaps differ by an odd number.
#[test]
fn connells_game_has_its_published_losses() {
    let published = numbers(
        "1 5 8 11 15 18 22 25 29 32 35 39 42 46 49 52 56 59 63 66 69 73 76 80 83 87 90 93 97 100 104 107 \
         110 114 117 121 124 128 131 134 138 141 145 148 151 155 158 162 165 169 172 175 179 182 186 189 \
         192 196 199",
    );
    let rule = "a -> a-2*k for k in 1..a; a, b -> a-k, b-k for k in 1..a";
    let run = bouton("table --play normal --to 200 --losses --game").arg(rule).run().with_status(0);
    let losses = run.stdout.lines().map(numbers).filter(|heaps| (heaps[1] - heaps[0]) % 2 == 1);
    assert_eq!(losses.map(|heaps| heaps[1]).collect::<Vec<_>>(), published);
}

/// Nivasch, Discrete Mathematics 306 (2006), gives the first. Ho, arXiv 1202.3186, proves the second.
#[test]
fn euclid_and_restricted_wythoff_follow_their_theorems() {
    let euclid = game("a, b -> a-k*b, b for k in 1..a if b > 0 and a > k*b");
    let values = table(&euclid, Contents::NimValues, 2, 50).unwrap();
    for (x, y) in (1..=50_u64).flat_map(|x| (1..=50).map(move |y| (x, y))) {
        assert_eq!(values.get(&[x, y]).map(u64::from), Some((x * x).abs_diff(y * y) / (x * y)));
    }
    // Play reaches few positions from here, so a table of them all would be the slow way.
    assert_eq!(solve(&euclid.to_string(), "20000 32360")["outcome"], "loss");
    let restricted = game("a, b -> a-k, b for k in 1..a if a >= b | a-k, b-k for k in 1..a");
    let losses = table(&restricted, Contents::Outcomes(Play::Normal), 2, 100).unwrap();
    let golden = (0..=38_u64).map(|k| (k, u64::midpoint(k, (5 * k * k).isqrt())));
    assert!(losses.losses().eq(golden.map(|(k, smaller)| vec![smaller, smaller + k])));
}

#[test]
fn codes_windows_and_columns_agree_with_the_plain_reading() {
    let (mut faulty, mut coded) = (0, 0);
    for seed in 0..400 {
        let mut maker = RuleMaker(Random::new(seed));
        let rule = if seed % 2 == 0 { maker.linear() } else { maker.of_one_heap() };
        let Ok(quick) = rule.parse::<Game>() else { continue };
        assert_eq!(game(&quick.to_string()).to_string(), quick.to_string());
        let plain = read_plainly(&rule);
        coded += u32::from(quick == game(&format!("{rule}; 0 -> 0")));
        let mut by_definition: Vec<u64> = Vec::new();
        for heap in 0..=40 {
            let is_sound = plain.fault().is_none();
            assert!(quick.cuts(heap).eq(plain.cuts(heap)) || !is_sound, "{rule}: {heap}");
            let value = |parts: [u64; 3]| {
                parts.iter().fold(0, |xor, &part| xor ^ by_definition[part as usize])
            };
            by_definition.push(mex(plain.cuts(heap).map(|cut| value(cut.parts(heap)))));
        }
        faulty += u32::from(plain.fault().is_some());
        assert_eq!(values(&game(&rule), 40), plain.check_rule().map(|()| by_definition), "{rule}");
    }
    assert!(coded > 40 && faulty > 3, "{coded} codes and {faulty} faults");
}

#[test]
fn random_formulas_have_the_same_values_in_columns() {
    for seed in 0..300 {
        let formula = RuleMaker(Random::new(seed)).expression(&["n", "k", "(k-9)"], 3);
        let rule =
            format!("n -> ({formula}) % n for k in 1..min(n, 3) | n-k for k in 4..n if {formula}");
        let (plain, mut known) = (game(&rule), vec![0]);
        for heap in 1..=25 {
            known.push(mex(plain.cuts(heap).map(|cut| known[(heap - cut.take) as usize])));
        }
        assert_eq!(values(&game(&rule), 25), plain.check_rule().map(|()| known), "{rule}");
    }
}

#[test]
fn dense_tables_agree_with_brute_force() {
    let mut filled = 0;
    for seed in 0..90 {
        let mut maker = RuleMaker(Random::new(seed));
        let (rule, heaps, last) = match seed % 3 {
            0 => (maker.of_two_heaps(), 2, 9),
            1 => (maker.of_any_heaps(), 2, 8),
            _ => (maker.of_any_heaps(), 3, 4),
        };
        let game = game(&rule);
        let Some(values) = table(&game, Contents::NimValues, heaps, last) else {
            continue;
        };
        filled += 1;
        for play in [Play::Normal, Play::Misere] {
            let outcomes = table(&game, Contents::Outcomes(play), heaps, last).unwrap();
            let mut oracle = oracle_of(&game, play);
            for at in positions(heaps, last) {
                assert_eq!(outcomes.get(at.heaps()), Some(oracle.wins(&at).into()), "{rule} {at}");
                if play == Play::Normal {
                    assert_eq!(
                        values.get(at.heaps()),
                        Some(oracle.nim_value(&at) as u32),
                        "{rule}"
                    );
                }
            }
            let listed =
                positions(heaps, last).filter(|at| seed % 3 == 0 || at.heaps().is_sorted());
            let losses = listed.filter(|at| !oracle.wins(at));
            assert!(outcomes.losses().map(Position::from).eq(losses), "{rule}");
        }
    }
    assert!(filled > 60, "{filled}");
}

#[test]
fn the_solver_agrees_with_brute_force_in_both_plays() {
    let kinds = [
        RuleMaker::of_one_heap,
        RuleMaker::of_any_heaps,
        RuleMaker::of_two_heaps,
        RuleMaker::linear,
    ];
    for seed in 0..120 {
        let mut maker = RuleMaker(Random::new(seed));
        let rule = kinds[seed as usize % kinds.len()](&mut maker);
        let Ok(game) = rule.parse::<Game>() else { continue };
        let position = Position::from(vec![1 + maker.0.below(6), 1 + maker.0.below(8)]);
        for (play, eval) in iproduct!([Play::Normal, Play::Misere], [Eval::Exact, Eval::None]) {
            let mut oracle = oracle_of(&game, play);
            let wins = oracle.wins(&position);
            let mut solver = Solver::new(Rules { game: game.clone(), play });
            solver.set_eval(eval);
            let solution = solver.solve(&position, &Limits::default(), &mut |_| ());
            if game.fault().is_some() {
                assert_eq!(solution.outcome, Outcome::Unknown, "{rule}");
                continue;
            }
            let truth = if wins { Outcome::Win } else { Outcome::Loss };
            assert_eq!(solution.outcome, truth, "{rule} {position}");
            let after = solution.best.filter(|_| wins).map(|turn| game.after(&position, &turn));
            assert!(after.is_none_or(|after| !oracle.wins(&after)), "{rule} {position}");
        }
    }
}

#[test]
fn equal_results_are_one_move_and_a_swap_is_none() {
    let turns = |rule: &str, heaps: &str| {
        let position = heaps.parse().unwrap();
        game(rule).turns(&position).map(|turn| turn.to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(turns("n -> n | n-1 | 1+n-2 | n-9 | 2, 1, n-3 | 0, n-1, 0", "7"), "1:0:1:2 1:1");
    assert_eq!(turns("a, b -> b, a | a-1, b-1", "1 2"), "1:1+2:1");
    assert_eq!(turns("a, 0 -> a-1, 1 if a > 1", "3 0 1"), "1:1+2=1");
    assert_eq!(game("n -> n-k for k in 1..n if k % 3 > 0").cuts(30_000).count(), 20_000);
}

#[test]
fn a_window_needs_no_list_of_its_moves() {
    let (half, position) = (game(HALF), Position::from(vec![u64::MAX]));
    let check =
        |take: u64| half.check_turn(&position, &format!("1:{take}").parse::<Turn>().unwrap());
    assert!(check(u64::MAX / 2).is_ok() && check(u64::MAX / 2 + 1).is_err());
    assert_eq!(values(&half, 100_000).unwrap()[100_000], 50_000);
}

#[test]
fn a_huge_heap_that_can_only_be_taken_whole_has_its_move_at_once() {
    for rule in ["n -> 0 if n > 0", "n -> 0 if n >= 1048575; 11 -> 0"] {
        let (whole, position) = (game(rule), Position::from(vec![u64::MAX]));
        let turns: Vec<String> = whole.turns(&position).map(|turn| turn.to_string()).collect();
        assert_eq!(turns, [format!("1:{}", u64::MAX)], "{rule}");
    }
}

/// Two spellings of a rule are the same game only if they are read as a code.
#[test]
fn a_code_has_few_takes_that_only_a_whole_heap_allows() {
    for (ranges, is_code) in [(2, true), (3, false), (5000, false)] {
        let rule = format!("n -> 0 for k in 1..{ranges} if 2000*k < n <= 2000*k+500");
        assert_eq!(game(&rule) == game(&rule.replace('k', "j")), is_code, "{rule}");
        assert!(game(&rule).has_move(4500) && !game(&rule).has_move(4501), "{rule}");
    }
}

#[test]
fn work_on_a_rule_ends_at_its_deadline() {
    let any_divisor = "n -> n-k for k in 1..n if gcd(n, k) > 1";
    for (rule, heaps) in [(HALF, "200000000"), (any_divisor, "100000"), (WYTHOFF, "900 950 1000")] {
        let deadline = Some(Instant::now() + Duration::from_millis(100));
        let mut solver = Solver::new(Rules { game: game(rule), play: Play::Normal });
        let solution = solver.solve(
            &heaps.parse().unwrap(),
            &Limits { deadline, ..Limits::default() },
            &mut |_| (),
        );
        assert_eq!(solution.outcome, Outcome::Unknown, "{rule}");
    }
}

#[test]
fn openings_are_small_and_have_a_move() {
    for rule in [HALF, WYTHOFF, FIBONACCI, "n -> n-5000 if n % 2 == 0", "(a, 0) -> (a-30, 0)"] {
        let game = game(rule);
        let opening = game.opening(&mut Random::new(1)).unwrap();
        assert!(game.check_position(&opening).is_ok() && !game.is_over(&opening), "{rule}");
    }
    assert!(!game(FIBONACCI).is_over(&game(FIBONACCI).start()));
    assert_eq!(game("n -> n-1 if n*n < 0").opening(&mut Random::new(1)), None);
}

#[test]
fn a_rule_stands_in_braces_in_a_sum() {
    let sum = format!("{{n -> n-1 | n-4}}(9, 14) + nim(3) + {{{FIBONACCI}}}(4, 2)");
    let answer = bouton("solve --play normal --json").arg(&sum).run().with_status(0).json_lines();
    let last = oracle_of(&game(FIBONACCI), Play::Normal).nim_value(&vec![4, 2].into());
    assert_eq!(answer[0]["outcome"] == "win", 3 ^ last != 0);
    assert_eq!(game(&sum).to_string(), sum);
    assert_eq!(game("{(a)->(a+1-2)} + nim").to_string(), "{(a) -> (a+1-2)} + nim");
    shell("bouton solve 'nim(3) + n -> n-1(4)'")
        .run()
        .with_status(2)
        .says("a rule stands in braces");
}
