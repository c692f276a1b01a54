//! The periods of a quotient's elements, against their definition and brute force.

use std::collections::BTreeSet;

use bouton::game::Game;
use bouton::theory::quotient::Quotient;
use proptest::prelude::*;

use super::{any_game, game, is_lost, quotient, rows, seeded, small_quotient};
use crate::common::oracle::Oracle;
use crate::common::program::bouton;

/// The game `m` of the family in docs/findings.md.
fn family(m: u64) -> String {
    format!(
        "1 -> 0; 2 -> 0 | 1; 3 -> 2; 4 -> 1 | 2 | 2, 1 | 3, 1; 5 -> 4 | 4, 1; 6 -> 1; \
         n -> n-1, 1 if 6 < n < {m} | 3, k for k in 0..1 if 5 < n < {m}; {m} -> 1 | {m}-1"
    )
}

/// Plain minimax in misère play. Two heaps of 1 never change an outcome, so they are left out.
fn oracle(game: Game) -> Oracle<Vec<u64>> {
    let options = move |heaps: &Vec<u64>| {
        let mut options = BTreeSet::new();
        for (index, &size) in heaps.iter().enumerate() {
            for cut in game.cuts(size) {
                let mut option = [&heaps[..index], &heaps[index + 1..], &cut.parts(size)].concat();
                let ones = option.iter().filter(|&&heap| heap == 1).count();
                option.retain(|&heap| heap > 1);
                option.extend(vec![1; ones % 2]);
                option.sort_unstable();
                options.insert(option);
            }
        }
        options.into_iter().collect()
    };
    Oracle::new(options, |_| true)
}

/// Lists the powers of each element until one comes again.
fn by_definition(quotient: &Quotient) -> Vec<u64> {
    let period = |x| {
        let mut powers = vec![x];
        loop {
            let next = quotient.times(powers[powers.len() - 1], x);
            match powers.iter().position(|&power| power == next) {
                Some(first) => return (powers.len() - first) as u64,
                None => powers.push(next),
            }
        }
    };
    quotient.elements().map(period).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn octal_games_have_elements_of_periods_3_6_8_and_12() {
    assert_eq!(quotient("nim", 7).element_periods(), [1, 2]);
    for (name, heap, order, wanted) in
        [("0.774", 10, 152, &[8][..]), ("0.315472", 16, 70, &[3, 6]), ("0.315472", 17, 390, &[12])]
    {
        let found = quotient(name, heap);
        let periods = found.element_periods();
        assert_eq!((found.order(), &periods), (order, &by_definition(&found)), "{name}");
        assert!(wanted.iter().all(|period| periods.contains(period)), "{name}: {periods:?}");
    }
}

#[test]
fn a_small_tree_has_elements_of_periods_5_and_10() {
    let tree = "1 -> 0; 2 -> 0 | 1; 3 -> 2; 4 -> 0 | 3; 5 -> 4; 6 -> 0 | 3; 7 -> 5; \
                8 -> 1 | 3 | 6 | 7; 9 -> 3 | 5 | 7 | 8; 10 -> 4 | 9; \
                11 -> 1 | 2 | 4 | 6 | 7 | 8 | 10; 12 -> 1 | 11";
    let found = quotient(tree, 12);
    let periods = found.element_periods();
    assert_eq!((found.order(), &periods), (386, &by_definition(&found)));
    assert!(periods.contains(&5) && periods.contains(&10), "{periods:?}");

    let mut oracle = oracle(game(tree));
    for copies in 0..=20 {
        let heaps = [vec![2, 4], vec![12; copies]].concat();
        assert_eq!(is_lost(&found, &heaps), copies % 5 == 0, "{heaps:?}");
        assert!(copies > 5 || is_lost(&found, &heaps) != oracle.wins(&heaps), "{heaps:?}");
    }
}

/// The periods in the quotient to `heap`, which `verify` must accept with this order.
fn verified_periods(rule: &str, heap: u64, order: u64) -> Vec<u64> {
    let found = bouton(&format!("quotient --json --max-heap {heap}")).arg(rule).run();
    let periods = serde_json::from_value(found.json()["element_periods"].take()).unwrap();
    bouton("verify -").run_with_input(found.stdout).shows(&format!("has order {order}."));
    periods
}

#[test]
fn the_smallest_quotients_found_have_their_periods() {
    for row in rows(include_str!("../../docs/periods.tsv")).skip(1) {
        let [period, order, heap] = [0, 1, 2].map(|column| row[column].parse().unwrap());
        assert!(verified_periods(row[3], heap, order).contains(&period), "{row:?}");
    }
}

#[test]
fn the_family_has_every_period_that_divides_2m_minus_8() {
    for m in 7..=15 {
        let divisors: Vec<u64> = (1..=2 * m).filter(|period| (2 * m - 8) % period == 0).collect();
        assert_eq!(verified_periods(&family(m), m, 36 * m - 140), divisors);
    }
}

/// The proof says that heap 5 with copies of heap `m` is lost with no copy, won with the next
/// `m - 3` counts, lost with the `m - 5` after those, and so on.
#[test]
fn the_outcomes_in_the_family_are_those_of_the_proof() {
    for m in 7..=12 {
        let (found, mut oracle) = (quotient(&family(m), m), oracle(game(&family(m))));
        for copies in 0..100 {
            let heaps = [vec![5], vec![m; copies as usize]].concat();
            let expected = !(1..=m - 3).contains(&(copies % (2 * m - 8)));
            assert_eq!(is_lost(&found, &heaps), expected, "{heaps:?}");
            assert!(m > 8 || copies > 8 || oracle.wins(&heaps) != expected, "{heaps:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn the_periods_are_those_of_the_definition(game in any_game()) {
        let quotient = small_quotient(&game, 30, 150);
        prop_assert_eq!(quotient.element_periods(), by_definition(&quotient));
    }
}
