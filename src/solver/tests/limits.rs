//! Whatever stops the work, the answer has a legal move and claims nothing unproved. The tables can
//! then be saved, and the work can go on from them.

use std::time::Instant;

use super::*;

fn cancelled() -> Limits {
    let limits = Limits::default();
    limits.cancel.cancel();
    limits
}

#[test]
fn each_limit_ends_hopeless_work_with_its_reason() {
    let stops = [
        (cancelled(), Halt::Cancelled),
        (Limits { deadline: Some(Instant::now()), ..Limits::default() }, Halt::Deadline),
        (up_to_nodes(500), Halt::Nodes),
    ];
    let hopeless = [
        ("nim", Normal, Eval::None, 90),
        ("officers", Misere, Eval::Exact, 300),
        ("treblecross", Normal, Eval::Exact, 9_000_000),
    ];
    for ((game, play, eval, size), (limits, halt)) in iproduct!(hopeless, &stops) {
        let (rules, position) = (rules(game, play), at(&[size, size + 7, size + 20, 41]));
        let mut solver = Solver::of(&rules, eval).strained(2, false);
        let solution = solver.within(&position, limits);
        assert_eq!((solution.outcome, solution.halt.as_ref()), (Unknown, Some(halt)), "{rules}");
        assert!(solution.nodes <= 500);
        assert!(rules.game.check_turn(&position, solution.best.as_ref().unwrap()).is_ok());
        assert!(solver.explain(&position, &solution).contains(&halt.to_string()));
    }
}

#[test]
fn nim_is_played_perfectly_even_when_stopped_beforehand() {
    let solution = exact("nim", Misere).within(&at(&[1, 2, 1]), &cancelled());
    assert_eq!((solution.outcome, solution.best), (Win, "2:1".parse().ok()));
}

#[test]
fn a_line_may_reach_its_limit_and_no_further() {
    let mut solver = pure("sub:1", Normal);
    let longest = u64::from(Limits::MAX_LINE);
    let beyond = solver.prove(&at(&[longest + 1]));
    assert_eq!((beyond.outcome, beyond.halt), (Unknown, Some(Halt::LineTooLong)));
    assert_eq!(solver.prove(&at(&[longest])).outcome, Loss);
}

#[test]
fn one_thread_is_deterministic() {
    let run = || pure("nim", Misere).prove(&at(&[5, 7, 9, 11, 13]));
    assert_eq!(run(), run());
}

#[test]
fn what_theory_proved_does_not_reach_pure_search() {
    let (rules, position) = (rules("grundy", Misere), at(&[40]));
    let mut used = Solver::of(&rules, Eval::Exact);
    used.prove(&position);
    used.set_eval(Eval::None);
    assert_eq!(used.prove(&position), Solver::of(&rules, Eval::None).prove(&position));
}

#[test]
fn new_rules_forget_the_old() {
    for eval in [Eval::Exact, Eval::None] {
        let (mut solver, position) = (Solver::of(&rules("nim", Misere), eval), at(&[1; 5]));
        assert_eq!(solver.prove(&position).outcome, Loss);
        solver.set_rules(rules("nim", Normal));
        assert_eq!(solver.prove(&position).outcome, Win);
    }
}

#[test]
fn listing_moves_among_many_huge_heaps_can_be_stopped() {
    let mut solver = exact("0.156", Normal);
    let mut heaps = vec![1_000_000_000; Position::MAX_HEAPS];
    assert_eq!(solver.winning_moves(&heaps.clone().into(), 9, &Limits::default()).moves, []);
    heaps[0] = 1;
    let position = Position::from(heaps);
    let (stopped, outcome) =
        (solver.winning_moves(&position, 9, &cancelled()), solver.prove(&position).outcome);
    assert_eq!((outcome, stopped.moves.len(), stopped.complete), (Win, 1, false));
}

#[test]
fn threads_do_not_walk_a_long_line_many_times() {
    let mut solver = pure("sub:1", Normal).strained(2, false);
    let solution = solver.prove(&at(&[50_001]));
    assert!(solution.outcome == Win && solution.nodes < 500_000, "{solution:?}");
}

#[test]
fn a_heap_that_no_period_could_reach_is_given_up_at_once() {
    let (mut solver, position) = (exact("grundy", Normal), at(&[1 << 40]));
    let solution = solver.prove(&position);
    assert!(solver.explain(&position, &solution).contains("no theorem can prove a period"));
}

fn saved(solver: &Solver) -> Vec<u8> {
    let mut bytes = Vec::new();
    solver.save(&mut bytes).unwrap();
    bytes
}

/// Each run has a new solver, and far too few positions to end the work alone.
#[test]
fn short_runs_add_up_to_a_proof() {
    for (game, play, eval, heaps) in [
        ("0.6", Misere, Eval::Exact, "115"),
        ("grundy", Misere, Eval::None, "60"),
        ("moore:2", Normal, Eval::None, "9 10 11 12 13"),
    ] {
        let new = || Solver::of(&rules(game, play), eval);
        let position = heaps.parse().unwrap();
        let whole = new().prove(&position);
        let (mut bytes, mut outcomes) = (Vec::new(), Vec::new());
        while outcomes.len() < 20 && outcomes.iter().all(|&outcome| outcome == Unknown) {
            let mut solver = new();
            if !outcomes.is_empty() {
                solver.load(&mut &bytes[..]).unwrap();
            }
            outcomes.push(solver.within(&position, &up_to_nodes(whole.nodes / 3)).outcome);
            bytes = saved(&solver);
        }
        assert!(outcomes.len() > 1 && outcomes.ends_with(&[whole.outcome]), "{game}: {outcomes:?}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn saved_tables_serve_any_position_and_any_hash(rules in any_rules(), eval in any_eval(), nodes in 1..400_u64, hash in 1..9_usize, positions in proptest::collection::vec(any_position(3, 8), 4)) {
        let (mut first, mut second) = (Solver::of(&rules, eval), Solver::of(&rules, eval));
        first.end_quotient_at(2);
        first.within(&positions[0], &up_to_nodes(nodes));
        second.set_hash(hash).unwrap();
        second.end_quotient_at(nodes % 6);
        second.load(&mut &saved(&first)[..]).unwrap();
        let mut brute = BruteForce::new(&rules);
        for position in &positions {
            brute.check(position, &second.prove(position));
        }
    }
}

#[test]
fn tables_that_would_mean_something_else_are_refused() {
    let officers = || exact("0.6", Misere);
    let mut first = officers();
    first.prove(&at(&[115]));
    let bytes = saved(&first);
    let refusal = |mut solver: Solver, bytes: &[u8]| {
        let refusal = solver.load(&mut &bytes[..]).unwrap_err().to_string();
        assert!(solver.sieve.is_none(), "{refusal}");
        refusal
    };
    assert_eq!(refusal(pure("0.6", Misere), &bytes), "it is for --eval exact, not none");
    assert!(refusal(exact("0.07", Misere), &bytes).contains("reduces heaps in another way"));

    let mut small = officers();
    small.set_hash(1).unwrap();
    let advice = refusal(small, &bytes);
    let mut advised = officers();
    advised.set_hash(advice.split(' ').find_map(|word| word.parse().ok()).unwrap()).unwrap();
    advised.load(&mut &bytes[..]).unwrap();

    // With no search yet, the sample of a key follows two words.
    let mut other_keys = saved(&officers());
    other_keys[16] ^= 1;
    assert!(refusal(officers(), &other_keys).contains("names positions"));
}
