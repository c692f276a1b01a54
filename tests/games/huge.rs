//! Heaps of 64 bits, where only the theorems can tell who wins.

use itertools::Itertools;
use proptest::prelude::*;

use super::{after, game, listed_turns, solve, written};
use crate::common::program::bouton;
use crate::common::seeded;

const MAX: u64 = u64::MAX;

/// Checks that the outcomes, and those after each listed turn, are as `is_lost` says.
fn check(name: &str, play: &str, positions: &[Vec<u64>], is_lost: impl Fn(&[u64]) -> bool) {
    let answers = solve(name, &format!("--play {play} --all"), positions);
    for (heaps, answer) in positions.iter().zip(answers) {
        let (turns, case) = (listed_turns(&answer), format!("{name} {heaps:?}"));
        let wins = |turn: &String| is_lost(&after(&game(name), heaps, &turn.parse().unwrap()));
        assert_eq!(answer["outcome"], if is_lost(heaps) { "loss" } else { "win" }, "{case}");
        assert_eq!(turns.is_empty(), is_lost(heaps), "{case}");
        assert!(turns.iter().all(wins) && turns.iter().all_unique(), "{case}");
    }
}

fn fibonacci_numbers() -> Vec<u64> {
    let next = |&(a, b): &(u64, u64)| Some((b, a.checked_add(b)?));
    std::iter::successors(Some((1, 1)), next).map(|(_, last)| last).collect()
}

/// Write the smaller heap as a sum of Fibonacci numbers, greedily. The pair is lost if the last of
/// them is 1, 3, 8, ..., and moving each up one place gives the larger heap. This needs no φ.
fn wythoff_partner(smaller: u64) -> Option<u128> {
    let numbers = fibonacci_numbers();
    let (mut left, mut shifted, mut lowest) = (smaller, 0, 0);
    for (place, &number) in numbers.iter().enumerate().rev() {
        if number <= left {
            let next = u128::from(number) + u128::from(numbers[place.saturating_sub(1)]);
            (left, shifted, lowest) = (left - number, shifted + next, place);
        }
    }
    (lowest % 2 == 0).then_some(shifted)
}

fn is_lost_in_wythoff(heaps: &[u64]) -> bool {
    wythoff_partner(heaps[0].min(heaps[1])) == Some(heaps[0].max(heaps[1]).into())
}

/// Next to a Fibonacci number, a multiple of φ comes closest to a whole number.
#[test]
fn wythoff_is_exact_where_rounding_is_hardest() {
    let near = fibonacci_numbers().into_iter().skip(5).flat_map(|number| number - 2..=number + 2);
    let sizes: Vec<u64> = near.chain(MAX - 3..=MAX).collect();
    let pairs = sizes.iter().flat_map(|&a| {
        let partner =
            wythoff_partner(a).and_then(|partner| u64::try_from(partner).ok()).unwrap_or(MAX - 1);
        [
            vec![a, partner],
            vec![partner + 1, a],
            vec![partner - 1, a],
            vec![a, MAX],
            vec![MAX - a, MAX],
        ]
    });
    check("wythoff", "normal", &pairs.collect::<Vec<_>>(), is_lost_in_wythoff);
}

#[test]
fn the_largest_heap_of_lasker_has_a_value_of_65_bits() {
    let ran = bouton(&format!("values lasker --from {} --to {MAX}", MAX - 1)).run().quiet();
    assert_eq!(ran.stdout, format!("{0} {0}\n{MAX} 18446744073709551616\n", MAX - 1));
    let answers =
        solve("lasker", "--play normal --all", &[vec![MAX], vec![MAX, MAX], vec![MAX, 1 << 63]]);
    assert_eq!(listed_turns(&answers[0]), [format!("1:{MAX}")]);
    assert_eq!(answers[1]["outcome"], "loss");
    assert_eq!(answers[2]["outcome"], "win");
}

#[test]
fn a_position_that_a_game_cannot_have_is_refused() {
    for (name, heaps, cause) in [
        ("wythoff", &[1, 2, 3][..], "two heaps, and this position has 3"),
        ("wythoff", &[1], "two heaps"),
        ("staircase", &[MAX, 1], "add up to at most 18446744073709551615"),
    ] {
        bouton(&format!("solve --game {name} {}", written(heaps))).run().with_status(2).says(cause);
    }
}

#[test]
fn a_heap_past_the_computed_values_is_unknown() {
    let ran = bouton(&format!("solve --game sub:squares --timeout 1 --json {MAX}")).run();
    assert_eq!(ran.with_status(1).json()["outcome"], "unknown");
}

fn any_heaps() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![4 => any::<u64>(), 1 => MAX - 4..=MAX], 2..7)
}

fn xor(values: impl Iterator<Item = u128>) -> u128 {
    values.fold(0, |xor, value| xor ^ value)
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn every_listed_turn_wins(positions in prop::collection::vec(any_heaps(), 8)) {
        let by_values = |name, value: fn(u128) -> u128| {
            check(name, "normal", &positions, |heaps| xor(heaps.iter().map(|&heap| value(heap.into()))) == 0);
        };
        by_values("sub:1-1000000000000", |n| n % 1_000_000_000_001);
        by_values("sub:1000000-18446744073709551615", |n| n / 1_000_000);
        by_values("sub:3000000000-7000000000", |n| n % 10_000_000_000 / 3_000_000_000);
        by_values("sub:powers-of-2", |n| n % 3);
        by_values("allbut:5", |n| n / 10 * 5 + n % 5);
        by_values("lasker", |n| [n.saturating_sub(1), n, n, n + 1][(n % 4) as usize]);

        let column = |heaps: &[u64], bit: u32| heaps.iter().filter(|&&heap| heap >> bit & 1 == 1).count();
        check("moore:3", "normal", &positions, |heaps| (0..64).all(|bit| column(heaps, bit) % 4 == 0));
        let pairs: Vec<_> = positions.iter().map(|heaps| heaps[..2].to_vec()).collect();
        check("wythoff", "normal", &pairs, is_lost_in_wythoff);
        let steps: Vec<_> = positions.iter().map(|heaps| heaps.iter().map(|heap| heap / 8).collect()).collect();
        check("staircase", "normal", &steps, |heaps| xor(heaps.iter().step_by(2).map(|&heap| heap.into())) == 0);
    }
}
