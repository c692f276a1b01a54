//! What must hold of every game, whether it is built in, written as a rule or made in Rust.

use std::collections::HashSet;

use bouton::game::{Game, Move, Play, Position, Random, Rules, Ruleset, Theorem, Turn, Turns};
use bouton::search::{Limits, Outcome};
use bouton::solver::{Eval, Solver};

use super::definitions::positions_up_to;
use super::examples::{chomp::Chomp, divisors::Divisors};
use super::oracle_of;

/// Some games of each family that takes parameters, and a rule of each form.
const WRITTEN: &[&str] = &[
    "sub:2,3",
    "sub:2-4",
    "sub:1,3-5",
    "allbut:2,4",
    "0.145",
    "4.12",
    "moore:1",
    "moore:2",
    "moore:3",
    "n -> n-k for k in 1..n//2",
    "n -> n-2 | a, b, n-a-b for a in 1..2 for b in 1..n-a-1",
    "a, b -> k, a-1-k for k in 0..a-1",
    "(n, m) -> (n-k, 2*k) for k in 1..min(n, m)",
];

fn known_games() -> impl Iterator<Item = Game> {
    Game::named().chain(WRITTEN.iter().map(|name| name.parse().unwrap()))
}

/// The examples' games are not registered here, since every other test of this process would then
/// find them among the named games. They are registered where the examples run as programs.
fn games() -> Vec<Game> {
    known_games().chain([Chomp.into(), Game::new(Divisors)]).collect()
}

/// Every position of the game with one heap up to 12, two up to 6, three up to 4 or four up to 2.
fn positions(game: &Game) -> Vec<Position> {
    let largest: [&[u64]; 4] = [&[12], &[6; 2], &[4; 3], &[2; 4]];
    let all = largest.into_iter().flat_map(positions_up_to).map(Position::from);
    let allowed: Vec<_> = all.filter(|position| game.check_position(position).is_ok()).collect();
    assert!(allowed.len() >= 49, "{game}");
    allowed
}

#[test]
fn names_go_round_and_every_game_has_a_start_and_openings() {
    for game in known_games() {
        assert_eq!(game.name().to_uppercase().parse::<Game>().unwrap().name(), game.name());
    }
    for game in games() {
        assert!(game.rule().ends_with('.'), "{game}");
        let mut random = Random::new(1);
        let openings = (0..50).map(|_| game.opening(&mut random).unwrap());
        let starts: HashSet<Position> = openings.chain([game.start()]).collect();
        assert!(starts.len() > 20, "{game}");
        for start in starts {
            assert!(game.check_position(&start).is_ok() && !game.is_over(&start), "{game} {start}");
        }
    }
}

#[test]
fn just_the_generated_turns_are_legal_and_their_notation_goes_round() {
    for game in games() {
        let mut random = Random::new(2);
        for position in positions(&game) {
            let context = format!("{game} {position}");
            let turns: Vec<Turn> = game.turns(&position).collect();
            assert_eq!(turns.iter().collect::<HashSet<_>>().len(), turns.len(), "{context}");
            assert_eq!(game.is_over(&position), turns.is_empty(), "{context}");
            for turn in &turns {
                assert_eq!(game.check_turn(&position, turn), Ok(()), "{context}, {turn}");
                assert_eq!(game.check_position(&game.after(&position, turn)), Ok(()), "{context}");
                assert_eq!(turn.to_string().parse().as_ref(), Ok(turn), "{context}");
                assert!(!game.in_words(&position, turn).is_empty(), "{context}");
            }
            for chosen in [game.slowest_turn(&position), game.random_turn(&position, &mut random)] {
                assert!(chosen.map_or(turns.is_empty(), |turn| turns.contains(&turn)), "{context}");
            }
            for _ in 0..12 {
                let heaps = random.below(63) + 1;
                let takes =
                    (0..6).filter(|heap| heaps >> heap & 1 == 1).take(1 + random.below(3) as usize);
                let turn: Turn =
                    takes.map(|heap| Move { heap, take: random.below(5), split: None }).collect();
                let is_legal = game.check_turn(&position, &turn).is_ok();
                assert_eq!(is_legal, turns.contains(&turn), "{context}, {turn}");
            }
        }
    }
}

#[test]
fn theory_search_and_every_depth_agree_with_brute_force() {
    check_the_solver(games().into_iter().filter(|game| !game.name().contains("->")).collect());
}

#[test]
fn they_also_agree_in_rules() {
    check_the_solver(games().into_iter().filter(|game| game.name().contains("->")).collect());
}

fn check_the_solver(games: Vec<Game>) {
    for (game, play) in games.iter().flat_map(|game| [(game, Play::Misere), (game, Play::Normal)]) {
        let (rules, mut oracle) = (Rules { game: game.clone(), play }, oracle_of(game, play));
        for (eval, depth) in
            [(Eval::Exact, None), (Eval::None, None), (Eval::Exact, Some(2)), (Eval::None, Some(3))]
        {
            let (mut solver, limits) =
                (Solver::new(rules.clone()), Limits { depth, ..Limits::default() });
            solver.set_eval(eval);
            for position in positions(game) {
                let context = format!("{rules} {position}, {eval} to {depth:?}");
                let (truth, found) =
                    (oracle.value(&position), solver.solve(&position, &limits, &mut |_| ()));
                let is_in_sight = depth.is_none_or(|depth| truth.plies <= depth);
                if found.outcome == Outcome::Unknown {
                    assert!(!is_in_sight, "{context}");
                    continue;
                }
                assert!(is_in_sight || eval == Eval::Exact, "{context}");
                assert_eq!(found.outcome == Outcome::Win, truth.wins, "{context}");
                assert!(solver.explain(&position, &found).ends_with('.'), "{context}");
                let wins = |turn: &Turn| !oracle.wins(&game.after(&position, turn));
                let winning: HashSet<Turn> = game.turns(&position).filter(wins).collect();
                assert!(winning.is_empty() || winning.contains(&found.best.unwrap()), "{context}");
                if depth.is_none() {
                    let listed = solver.winning_moves(&position, 1000, &limits);
                    assert!(listed.complete && listed.moves.len() == winning.len(), "{context}");
                    assert_eq!(HashSet::from_iter(listed.moves), winning, "{context}");
                }
            }
        }
    }
}

/// Nim, with a theorem that gives outcomes and names no turns.
struct OutcomesOnly(Game);

impl Ruleset for OutcomesOnly {
    fn name(&self) -> String {
        "outcomes-only".to_owned()
    }

    fn rule(&self) -> String {
        self.0.rule()
    }

    fn start(&self) -> Position {
        self.0.start()
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        self.0.turns(position)
    }

    fn theorem(&self) -> Option<&dyn Theorem> {
        Some(self)
    }
}

impl Theorem for OutcomesOnly {
    fn outcome(&self, position: &Position, _: Play) -> Outcome {
        let nim_sum = position.heaps().iter().fold(0, |xor, size| xor ^ size);
        if nim_sum == 0 { Outcome::Loss } else { Outcome::Win }
    }

    fn reason(&self, _: &Position, _: Play) -> String {
        "The nim-sum decides.".to_owned()
    }
}

#[test]
fn a_theorem_need_not_name_the_winning_turn() {
    for depth in [None, Some(1), Some(2), Some(5)] {
        let game = OutcomesOnly(Game::default()).into();
        let mut solver = Solver::new(Rules { game, play: Play::Normal });
        let limits = Limits { depth, ..Limits::default() };
        let found = solver.solve(&vec![20, 27].into(), &limits, &mut |_| ());
        assert_eq!(found.best, "2:7".parse().ok(), "{depth:?}");
    }
}

#[test]
fn a_standard_form_is_the_same_game_and_no_game_is_shorter_than_promised() {
    for game in games() {
        let (mut normal, mut misere) =
            (oracle_of(&game, Play::Normal), oracle_of(&game, Play::Misere));
        for position in positions(&game) {
            let (form, context) = (game.standard_form(&position), format!("{game} {position}"));
            assert_eq!(game.standard_form(&form), form, "{context}");
            assert_eq!(normal.nim_value(&form), normal.nim_value(&position), "{context}");
            assert_eq!(misere.value(&form), misere.value(&position), "{context}");
            assert!(game.fewest_turns(&position) <= normal.value(&position).plies, "{context}");
            let options: HashSet<_> =
                game.turns(&position).map(|turn| game.after(&position, &turn)).collect();
            assert!(game.fewest_options(&position) <= options.len() as u64, "{context}");
            let stated = game.theorem().and_then(|theorem| theorem.nim_value(&position));
            let value = normal.nim_value(&position).into();
            assert!(stated.is_none_or(|stated| stated == value), "{context}");
        }
    }
}
