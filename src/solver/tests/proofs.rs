//! Outcomes and winning moves: by theory, by search, and by the sieve where the quotient falls short.

use super::*;
use crate::search::Budget;
use crate::solver::analysis::Analysis;
use crate::solver::sorted_board::{MoveBySize, SortedBoard};

#[test]
fn nim_agrees_with_brute_force_on_every_small_position() {
    let deciders = [(Eval::Exact, DecidedBy::Theory), (Eval::None, DecidedBy::Search)];
    for (play, (eval, decided_by)) in iproduct!([Misere, Normal], deciders) {
        let rules = rules("nim", play);
        let (mut solver, mut brute) = (Solver::of(&rules, eval), BruteForce::new(&rules));
        for position in all_positions(4, 5) {
            let solution = solver.prove(&position);
            brute.check(&position, &solution);
            let expected = solution.best.map_or(DecidedBy::GameOver, |_| decided_by);
            assert_eq!(solution.decided_by, expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_game_agrees_with_brute_force(rules in any_rules(), positions in proptest::collection::vec(any_position(3, 8), 6)) {
        let mut brute = BruteForce::new(&rules);
        for eval in [Eval::Exact, Eval::None] {
            let mut solver = Solver::of(&rules, eval);
            for position in &positions {
                let solution = solver.prove(position);
                brute.check(position, &solution);
                prop_assert!(solver.explain(position, &solution).ends_with('.'));

                let winning: Vec<Turn> = rules.game.turns(position).filter(|played| brute.value_of(position, played).0 == Win).collect();
                for most in [0, 1, 1000] {
                    let found = solver.winning_moves(position, most, &Limits::default());
                    prop_assert_eq!(&found.moves, &winning[..most.min(winning.len())]);
                    prop_assert_eq!((found.more, found.complete), (winning.len() > most, true));
                }
            }
        }
    }

    #[test]
    fn threads_and_a_tiny_table_change_no_outcome(rules in any_rules(), position in any_position(3, 6), threads in 1..4_usize, tiny: bool) {
        let mut solver = Solver::of(&rules, Eval::None).strained(threads, tiny);
        let mut brute = BruteForce::new(&rules);
        brute.check(&position, &solver.prove(&position));
        // Without the sieve the solver uses the plain board, as it does for large heaps.
        solver.reset_tables();
        let (request, board) = (Request::default(), || SortedBoard::new(rules.game.as_code().unwrap(), rules.play, &position));
        let analysis = Analysis::new(&solver, &position, &Limits::default(), &request, &|_| (), &board);
        prop_assert_eq!(analysis.run(Ok(None), Budget::default())[0].outcome, brute.value(&position).0);
    }
}

#[test]
fn a_period_carries_outcomes_and_moves_to_the_largest_heaps() {
    for (game, period) in [("kayles", 12), ("dawson-chess", 34), ("sub:1,3,4", 7), ("4.12", 7)] {
        let mut solver = exact(game, Normal);
        let mut plain = exact(game, Normal);
        for size in u64::MAX - 40..=u64::MAX {
            let fold = |size| 200 + (size - 200) % period;
            let (position, folded) = (at(&[size, 5, 1 << 40]), at(&[fold(size), 5, fold(1 << 40)]));
            let solution = solver.prove(&position);
            assert_eq!(solution.outcome, plain.prove(&folded).outcome, "{game} {position}");
            let mut after = position.clone();
            solver.rules().game.try_play(&mut after, &solution.best.unwrap()).unwrap();
            assert_eq!(solver.prove(&after).outcome, -solution.outcome, "{game} {position}");
        }
    }
}

#[test]
fn every_winning_split_is_listed_far_past_the_period() {
    let rules = rules("kayles", Normal);
    let (mut solver, position) = (Solver::of(&rules, Eval::Exact), at(&[900]));
    let listed = solver.winning_moves(&position, 10_000, &Limits::default()).moves;
    let wins = |turn: &Turn| solver.prove(&rules.game.after(&position, turn)).outcome == Loss;
    let tried: Vec<Turn> = rules.game.turns(&position).filter(wins).collect();
    assert!(tried.iter().any(|played| played.moves()[0].stay() > Some(400)));
    assert_eq!(listed, tried);
}

#[test]
fn a_reason_names_what_decided() {
    for (mut solver, position, reason) in [
        (
            exact("nim", Normal),
            at(&[3, 4, 5]),
            "By Bouton's rule: the nim-sum is 2. After 1:2 the nim-sum is 0, which loses for the opponent.",
        ),
        (
            exact("nim", Misere),
            at(&[1, 0]),
            "By Bouton's rule: no heap is above 1 and there is 1 heap of 1, an odd number, which loses for the player to move.",
        ),
        (
            exact("nim", Misere),
            at(&[2, 2]),
            "By Bouton's rule: some heap is above 1 and the nim-sum is 0, which loses for the player to move.",
        ),
        (
            exact("kayles", Normal),
            at(&[1, 4]),
            "The heaps have the nim-values 1 and 1: the nim-sum is 0, which loses for the player to move.",
        ),
        (
            exact("kayles", Misere),
            at(&[1]),
            "In the misère quotient of heaps up to 1, of order 2, the position has the element a, which is in the P-portion and so loses for the player to move.",
        ),
        (pure("nim", Misere), at(&[2]), "Search proves that every reply to 1:1 loses."),
        (pure("nim", Normal), at(&[2, 2]), "Search proves that every move has a winning reply."),
        (
            exact("sub:2", Normal),
            at(&[1]),
            "The player to move has no move, which in normal play loses.",
        ),
    ] {
        let solution = solver.prove(&position);
        assert_eq!(solver.explain(&position, &solution), reason);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn reduced_parallel_and_tiny_table_searches_agree_with_brute_force(code in any_code(), covered in 0..7_u64, threads in 1..4_usize, tiny: bool, positions in proptest::collection::vec(any_position(3, 7), 4)) {
        let rules = rules(&code, Misere);
        let (mut solver, mut brute) = (Solver::of(&rules, Eval::Exact).strained(threads, tiny), BruteForce::new(&rules));
        let singles = (0..=if tiny { 14 } else { 21 }).map(|size| at(&[size]));
        for (count, position) in (0..).zip(positions.into_iter().chain(singles)) {
            // The quotient grows now and then, as it does between the moves of a game.
            solver.end_quotient_at(covered + count / 8);
            brute.check(&position, &solver.prove(&position));
        }
    }

    #[test]
    fn a_search_to_a_depth_claims_only_what_is_true(code in any_code(), covered in 0..5_u64, position in any_position(2, 10), depth in 1..6_u64) {
        let rules = rules(&code, Misere);
        let (mut solver, mut brute) = (Solver::of(&rules, Eval::Exact), BruteForce::new(&rules));
        solver.end_quotient_at(covered);
        let (solution, value) = (&solver.go_depth(&position, depth), brute.value(&position));
        if solution.outcome.is_proved() || value.1 <= depth {
            brute.check(&position, solution);
        } else {
            let (outcome, plies) = brute.value_of(&position, solution.best.as_ref().unwrap());
            prop_assert!(outcome == Win || plies > depth);
        }
        // No distance rests on a reduction.
        prop_assert_eq!(solution.distance, Some(value.1).filter(|plies| (1..=depth).contains(plies)));
    }

    #[test]
    fn a_lost_position_has_every_move_refuted_and_a_winning_move_never_is(code in any_code(), position in any_position(3, 9)) {
        let rules = rules(&code, Misere);
        let (mut solver, mut brute) = (Solver::of(&rules, Eval::Exact), BruteForce::new(&rules));
        solver.end_quotient_at(1);
        let solution = solver.prove(&position);
        if let Some(sieve) = solver.sieve_for(&position) {
            let refutes = sieve.refuter(&position, solver.quotient(), &solver.table);
            for turn in rules.game.turns(&position) {
                let refuted = refutes(MoveBySize::of(&position, &turn));
                prop_assert!(!refuted || brute.value_of(&position, &turn).0 == Loss);
                prop_assert!(refuted || (solution.outcome, solution.decided_by) != (Loss, DecidedBy::Search));
            }
        }
    }
}

#[test]
fn single_heaps_lose_as_recorded() {
    let table = include_str!("../../../tests/data/misere-single-heaps.tsv");
    for (row, threads) in table.lines().filter(|line| !line.starts_with('#')).zip([1, 2, 1]) {
        let [game, largest, losing] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        // The benchmark checks the rest.
        let largest = largest.parse::<u64>().unwrap().min(145);
        let mut solver = exact(game, Misere).strained(threads, false);
        let found = (1..=largest).filter(|&size| solver.prove(&at(&[size])).outcome == Loss);
        let recorded = losing.split(' ').map(|size| size.parse::<u64>().unwrap());
        let recorded: Vec<u64> = recorded.filter(|&size| size <= largest).collect();
        assert_eq!(found.collect::<Vec<_>>(), recorded, "{game}");
    }
}

#[test]
fn the_table_is_kept_from_one_position_to_the_next() {
    let (mut solver, position) = (exact("grundy", Misere), at(&[115]));
    let first = solver.prove(&position);
    // The second search finds each move of the root in the table, and so opens no other position.
    let moves = solver.rules().game.turns(&position).count() as u64;
    assert!(solver.prove(&position).nodes <= 1 + moves && first.nodes > 10 * moves);
    solver.clear();
    assert_eq!(solver.prove(&position), first);
}

#[test]
fn with_nothing_proved_the_guess_would_win_in_normal_play() {
    let position = at(&[300, 251, 190]);
    let solution = exact("dawson-chess", Misere).within(&position, &up_to_nodes(2000));
    assert_eq!((solution.outcome, solution.decided_by), (Unknown, DecidedBy::Guess));
    assert_eq!(solution.distance, None);
    let mut normal = exact("dawson-chess", Normal);
    let after = normal.rules.game.after(&position, solution.best.as_ref().unwrap());
    assert_eq!(normal.prove(&after).outcome, Loss);
}

/// Their numbers do not fit in a word, so only the table can recall them.
#[test]
fn positions_of_very_many_heaps_are_proved_too() {
    for (game, eval, heaps) in [
        ("nim", Eval::None, [1, 2]),
        ("kayles", Eval::None, [1, 4]),
        ("0.3102", Eval::Exact, [2, 9]),
    ] {
        let rules = rules(game, Misere);
        let (mut solver, mut brute) = (Solver::of(&rules, eval), BruteForce::new(&rules));
        solver.end_quotient_at(2);
        for copies in 36..40 {
            let position = [vec![heaps[0]; copies], vec![heaps[1]; 2]].concat().into();
            brute.check(&position, &solver.prove(&position));
        }
    }
}

/// In a won position, guessing and then refuting the guess must come to a winning move.
#[test]
fn the_guess_is_no_move_that_the_search_has_refuted() {
    for game in ["dawson-kayles", "grundy", "officers"] {
        let rules = rules(game, Misere);
        let (mut oracle, mut refuted) = (Solver::of(&rules, Eval::Exact), Vec::new());
        let positions = (40..60).map(|size| at(&[size]));
        for position in positions.filter(|won| oracle.prove(won).outcome == Win) {
            let mut solver = Solver::of(&rules, Eval::Exact);
            solver.end_quotient_at(8);
            loop {
                let guess = solver.within(&position, &up_to_nodes(1));
                assert_eq!(guess.decided_by, DecidedBy::Guess);
                let after = rules.game.after(&position, guess.best.as_ref().unwrap());
                if solver.prove(&after).outcome == Loss {
                    break;
                }
                assert!(!refuted.contains(&after), "{game} {position} to {after}");
                refuted.push(after);
            }
        }
        assert!(!refuted.is_empty(), "{game}");
    }
}
