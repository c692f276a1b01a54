//! Tablebases of every shape against brute force, also when their work is stopped and taken up.

use proptest::prelude::*;

use super::*;
use crate::game::{Play, Position};
use crate::solver::Eval;
use crate::solver::tests::{BruteForce, any_code, rules, seeded};

fn options_of(game: &str) -> OptionLists {
    let mut options = OptionLists::new(&rules(game, Play::Misere), Eval::Exact);
    options.extend(0, &Limits::default()).unwrap();
    options
}

fn unbuilt(shape: Shape, options: &OptionLists, threads: usize) -> Tablebase {
    Tablebase::new(Plan::with_shape(shape, options).unwrap(), options, threads).unwrap()
}

/// Builds until the first thread has done about `blocks` more, and says whether that was all.
fn build(tablebase: &mut Tablebase, blocks: u64) -> bool {
    while tablebase.prepare() > 0 {}
    let limits = Limits { nodes: Some(blocks), ..Limits::default() };
    let built = tablebase.build(usize::MAX, &mut Budget::from(&limits));
    tablebase.end_build();
    built.is_ok()
}

/// Every position of at most so many sticks, in heaps of at most `largest`.
fn partitions(sticks: u64, largest: u64) -> Vec<Vec<u64>> {
    let led_by = |first| {
        partitions(sticks - first, first).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    (1..=largest.min(sticks)).flat_map(led_by).chain([Vec::new()]).collect()
}

fn reloaded(tablebase: &Tablebase, options: &OptionLists) -> Tablebase {
    let mut bytes = Vec::new();
    tablebase.save(&mut bytes).unwrap();
    Tablebase::load(&mut &bytes[..], options, u64::MAX).unwrap().0
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn it_has_just_the_positions_of_its_shape_with_their_outcomes(code in any_code(), weight in 0..26_u16, largest in 9..20_u16, largest_small in 0..9_u16, threads in 1..4_usize) {
        let (options, mut brute) = (options_of(&code), BruteForce::new(&rules(&code, Play::Misere)));
        let mut tablebase = unbuilt(Shape { weight, largest, largest_small }, &options, threads);
        build(&mut tablebase, u64::MAX);
        for position in partitions(15, 15).into_iter().map(Position::from) {
            let reduced = ReducedPosition::new(&position, &options);
            let groups = reduced.sizes.groups();
            let is_within = weigh(groups, tablebase.layout.tare) <= weight.into()
                && groups.iter().all(|group| group.size <= largest.into());
            let expected = is_within.then(|| brute.value(&position).0);
            prop_assert_eq!(tablebase.outcome(&reduced), expected, "{}", position);
        }
    }
}

/// Blocks here have many words, and there are more sticks than brute force could take.
#[test]
fn which_heaps_count_as_small_changes_no_outcome_and_nor_does_a_stop() {
    for game in ["0.6", "0.137", "4.045"] {
        let options = options_of(game);
        let shape = |largest_small| Shape { weight: 44, largest: 44, largest_small };
        let mut plain = unbuilt(shape(0), &options, 1);
        build(&mut plain, u64::MAX);
        let positions = partitions(40, 40).into_iter().step_by(101);
        let positions: Vec<_> =
            positions.map(|heaps| ReducedPosition::new(&heaps.into(), &options)).collect();
        for (largest_small, threads) in [(4, 1), (12, 1), (0, 2), (4, 3)] {
            let (mut other, mut stops) = (unbuilt(shape(largest_small), &options, threads), 0);
            while !build(&mut other, 2 << stops) {
                stops += 1;
                let agrees = |tablebase: &Tablebase, position| {
                    let own = tablebase.outcome(position);
                    own.is_none() || own == plain.outcome(position)
                };
                let mut copy = reloaded(&other, &options);
                assert!(
                    positions.iter().all(|it| agrees(&other, it) && agrees(&copy, it)),
                    "{game}"
                );
                build(&mut copy, u64::MAX);
                assert!(positions.iter().all(|it| copy.outcome(it) == plain.outcome(it)), "{game}");
            }
            assert!(stops > 2 || threads > 1, "{game}");
            let agrees = |position| other.outcome(position) == plain.outcome(position);
            assert!(positions.iter().all(agrees), "{game}");
        }
    }
}

#[test]
fn a_plan_fits_its_room_and_is_made_only_if_it_helps() {
    let plan = |game, heaps: &[u64], present, room| {
        let mut options = options_of(game);
        options.extend(heaps[0], &Limits::default()).unwrap();
        let position = ReducedPosition::new(&heaps.to_vec().into(), &options);
        Plan::next(&position, &options, present, room)
    };
    let first = plan("grundy", &[200], 0, 1 << 30).unwrap();
    assert!((170..200).contains(&first.shape.weight), "{first:?}");
    assert!(plan("grundy", &[200], first.words, 1 << 30).unwrap().words > 2 * first.words);
    let cramped = plan("grundy", &[200], first.words, 2 * first.words).unwrap();
    assert!(cramped.all_words <= 2 * first.words, "{cramped:?}");
    assert!(plan("grundy", &[200], cramped.words, 2 * first.words).is_none());
    assert!(plan("grundy", &[200], 0, first.words / 2).is_none());
    assert!(plan("grundy", &[200, 200, 200], 0, 1 << 30).is_none());
    assert!(plan("0.3102", &[200], 0, 1 << 30).is_none());
}
