//! The laws that make a monoid with a P-portion the misère quotient of some heaps.
//!
//! Call a position P if its element is in the P-portion, and otherwise N. By induction on play
//! these are the true outcomes just if a position with no move is N, no move leads from P to P (the
//! first law), and every N-position that has a move has one to P (the second law). A heap, or a
//! part of a position, is judged in its *context*: the element of the rest of the position.

use std::collections::HashMap;
use std::iter::successors;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::certificate::{Rejection, ensure};
use super::monoid::Monoid;
use super::options::OptionSets;
use crate::game::Game;

/// For each element, the contexts with which it is P.
pub(super) fn losing_contexts(monoid: &Monoid, p_portion: &FixedBitSet) -> Vec<FixedBitSet> {
    let of_row = |row: &Vec<u16>| {
        let mut losing = FixedBitSet::with_capacity(row.len());
        losing.extend((0..row.len()).filter(|&context| p_portion.contains(row[context].into())));
        losing
    };
    monoid.table.iter().map(of_row).collect()
}

/// Checks that no two elements have the same outcome in every context.
pub(super) fn check_reduced(monoid: &Monoid, losing: &[FixedBitSet]) -> Result<(), Rejection> {
    let mut first_with = HashMap::new();
    for (x, contexts) in losing.iter().enumerate() {
        let first = *first_with.entry(contexts).or_insert(x);
        let word = |element| monoid.word(element);
        ensure!(first == x, "it is not reduced: no context tells {} from {}", word(first), word(x));
    }
    Ok(())
}

/// What the second law needs to know of the heaps that have moves and share an element.
struct Wins {
    /// The contexts in which every one of them has a move to P.
    all_win: FixedBitSet,
    /// For each other context, a heap that has none.
    exceptions: Vec<usize>,
}

/// Checks the outcome of every sum of `heaps`.
pub(super) fn check_outcomes(
    game: &Game,
    monoid: &Monoid,
    losing: &[FixedBitSet],
    heaps: &[u16],
) -> Result<(), Rejection> {
    let order = losing.len();
    ensure!(!losing[0].contains(0), "1 is in the P-portion, but the empty position is a win");
    let mut option_sets = OptionSets::new(game, heaps, order, |x, y| monoid.times(x, y));
    let mut by_element: Vec<Option<Wins>> = (0..order).map(|_| None).collect();
    for (size, x) in heaps.iter().map(|&x| usize::from(x)).enumerate() {
        let options = option_sets.of(size);
        if options.is_clear() {
            ensure!(x == 0, "heap {size} has no move, so its element is 1, not {}", monoid.word(x));
            continue;
        }
        let mut wins = FixedBitSet::with_capacity(order);
        options.ones().for_each(|option| wins.union_with(&losing[option]));
        ensure!(
            wins.is_disjoint(&losing[x]),
            "the first law fails: heap {size} with a position of element {} is P, but has a move to P",
            monoid.word(wins.intersection(&losing[x]).next().unwrap_or_default())
        );
        let shared = by_element[x]
            .get_or_insert_with(|| Wins { all_win: wins.clone(), exceptions: vec![size; order] });
        shared.all_win.difference(&wins).for_each(|context| shared.exceptions[context] = size);
        shared.all_win.intersect_with(&wins);
    }
    let passive = find_passive_position(monoid, losing, &by_element).unwrap_or_default();
    let heaps = passive.iter().sorted().join(" ");
    ensure!(
        passive.is_empty(),
        "the second law fails: the position {heaps} is N, but has no move to P"
    );
    Ok(())
}

/// Finds the heaps of a position that breaks the second law, if there is one.
///
/// A position is *passive* in a context if together they are N, and none of its own moves leads to
/// P. The empty position is passive in each context that is N. If a position of element `y` is
/// passive in context `c·x`, then with a heap of element `x` it is passive in context `c`, unless
/// that heap wins in context `c·y`. Every passive position arises so. The law is broken if one that
/// has a heap is passive in context 1.
fn find_passive_position(
    monoid: &Monoid,
    losing: &[FixedBitSet],
    by_element: &[Option<Wins>],
) -> Option<Vec<u32>> {
    let order = losing.len() as u16;
    // For each context, the ways to write it as `c·x`, with `x` the element of a heap.
    let mut factors = vec![Vec::new(); order.into()];
    for (x, wins) in (0..order).zip(by_element).filter_map(|(x, wins)| Some((x, wins.as_ref()?))) {
        (0..order).for_each(|c| factors[usize::from(monoid.times(c, x))].push((c, x, wins)));
    }
    let mut seen = vec![FixedBitSet::with_capacity(order.into()); order.into()];
    let mut found = Vec::new();
    for context in (0..order).filter(|&context| !losing[0].contains(context.into())) {
        seen[usize::from(context)].insert(0);
        found.push(Passive { context, element: 0, made_from: None });
    }
    let mut next = 0;
    while let Some(&Passive { context, element: y, .. }) = found.get(next) {
        for &(c, x, wins) in &factors[usize::from(context)] {
            let (rest, sum) = (usize::from(monoid.times(y, c)), monoid.times(y, x));
            if wins.all_win.contains(rest) {
                continue;
            }
            let made_from = Some((next as u32, wins.exceptions[rest] as u32));
            if c == 0 {
                let steps = successors(made_from, |&(place, _)| found[place as usize].made_from);
                return Some(steps.map(|(_, heap)| heap).collect());
            }
            if !seen[usize::from(c)].put(sum.into()) {
                found.push(Passive { context: c, element: sum, made_from });
            }
        }
        next += 1;
    }
    None
}

/// A position that is passive in a context.
struct Passive {
    context: u16,
    element: u16,
    /// Unless it is empty: the place of an earlier one among those found, and the heap added to it.
    made_from: Option<(u32, u32)>,
}
