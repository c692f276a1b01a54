//! Checking a misère quotient, or a period of nim-values, from the rules of the game alone.
//!
//! This code shares nothing with the code that finds them, and is meant to be read. For a quotient:
//!
//! 1. `monoid` builds the multiplication table from the presentation.
//! 2. `options` collects the elements of each heap's options.
//! 3. `laws` checks that the P-portion gives the true outcome of every sum of those heaps.
//! 4. This file checks that the elements repeat far enough to repeat for ever.
//!
//! Each gives the reason why its check is enough.

mod certificate;
mod laws;
mod monoid;
mod options;

use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

pub(crate) use self::certificate::ensure;
pub use self::certificate::{Certificate, Generator, Rejection};
use self::monoid::Monoid;
use self::options::{OptionSets, octal_digits};
use crate::game::Game;

/// The largest order that is checked.
pub const MAX_ORDER: usize = 5_000;
const MAX_GENERATORS: usize = 256;
const MAX_RELATIONS: usize = 100_000;
/// The last heap that is checked.
pub const MAX_HEAP: usize = 50_000_000;

/// Checks all that a certificate claims.
///
/// # Errors
///
/// With the first claim that is false, or if the certificate cannot be read or is past a limit.
pub fn quotient(claim: &Certificate) -> Result<(), Rejection> {
    let game =
        claim.game.parse().and_then(Game::with_independent_heaps).map_err(Rejection::unreadable)?;
    Rejection::unless_within(claim.order, MAX_ORDER, "elements")?;
    Rejection::unless_within(claim.generators.len(), MAX_GENERATORS, "generators")?;
    Rejection::unless_within(claim.relations.len(), MAX_RELATIONS, "relations")?;
    Rejection::unless_within(claim.heap, MAX_HEAP, "heaps")?;
    let monoid = Monoid::presented_by(claim)?;
    let heaps = heap_elements(claim, &monoid)?;

    let p_portion = claim.p_portion.iter().map(|word| monoid.element(word).map(usize::from));
    let p_portion: FixedBitSet = p_portion.collect::<Result<_, _>>()?;
    let p_size = p_portion.count_ones(..);
    let losing = laws::losing_contexts(&monoid, &p_portion);
    let outcomes = laws::check_outcomes(&game, &monoid, &losing, &heaps);
    game.check_rule().map_err(Rejection::unreadable).and(outcomes)?;
    laws::check_reduced(&monoid, &losing)?;
    ensure!(p_size == claim.p_size, "the P-portion has {p_size} elements, not {}", claim.p_size);
    if let Some(claimed) = &claim.element_periods {
        let periods = monoid.element_periods();
        ensure!(periods == *claimed, "the elements have the periods {periods:?}, not {claimed:?}");
    }
    // Every generator is a heap's element, so every element is a position's.
    for Generator { name, heap } in &claim.generators {
        let element = monoid.element(name)?;
        let first = heaps.iter().position(|&other| other == element);
        ensure!(first == Some(*heap), "heap {heap} is not the first that has the generator {name}");
    }

    match (claim.preperiod, claim.period, claim.not_reached) {
        (Some(preperiod), Some(period), None) => check_period(&game, &heaps, preperiod, period),
        (None, None, next) if next.is_none_or(|next| next == heaps.len()) => Ok(()),
        _ => Err(Rejection::Broken(
            "period, preperiod and not_reached do not fit the heaps".to_owned(),
        )),
    }
}

/// The element of each heap.
fn heap_elements(claim: &Certificate, monoid: &Monoid) -> Result<Vec<u16>, Rejection> {
    let (count, last) = (claim.heaps.len(), claim.heap);
    ensure!(count.checked_sub(1) == Some(last), "{count} heaps are listed, not heaps 0 to {last}");
    let distinct = claim.heaps.iter().unique().map(|word| Ok((word, monoid.element(word)?)));
    let elements: HashMap<_, _> = distinct.try_collect()?;
    Ok(claim.heaps.iter().map(|word| elements[word]).collect())
}

/// Checks that `values` are the nim-values of the heaps from 0.
///
/// # Errors
///
/// With the first heap that shows otherwise.
pub fn nim_values(game: &Game, values: &[u16]) -> Result<(), Rejection> {
    let bound = (usize::from(values.iter().copied().max().unwrap_or(0)) + 1).next_power_of_two();
    let mut options = OptionSets::new(game, values, bound, |left, right| left ^ right);
    for (heap, &value) in values.iter().enumerate() {
        let mex = options.of(heap).zeroes().next().unwrap_or(bound);
        game.check_rule().map_err(Rejection::unreadable)?;
        ensure!(mex == usize::from(value), "heap {heap} has the nim-value {mex}, not {value}");
    }
    Ok(())
}

/// Checks that `values` are the nim-values of the heaps from 0, and that they prove this period.
///
/// # Errors
///
/// With the first heap that shows otherwise.
pub fn nim_period(
    game: &Game,
    values: &[u16],
    preperiod: usize,
    period: usize,
) -> Result<(), Rejection> {
    nim_values(game, values)?;
    check_period(game, values, preperiod, period)
}

/// Whether the game has a finite octal code, so that the theorem of Guy and Smith covers it.
pub(crate) fn has_period_theorem(game: &Game) -> bool {
    octal_digits(game).is_some()
}

/// The heap `2s + 2p + k`, through which the heaps must repeat for that theorem.
pub(crate) fn last_heap_of_proof(game: &Game, preperiod: u64, period: u64) -> u64 {
    let digits = game.as_code().and_then(|code| code.digits());
    let largest_take = digits.and_then(Iterator::last).map_or(0, |(take, _)| take);
    preperiod.max(1).saturating_add(period).saturating_mul(2).saturating_add(largest_take)
}

/// Checks that `heaps` prove the period, and that neither it nor the preperiod could be less.
///
/// This is the periodicity theorem of Guy and Smith, which holds for elements as for nim-values.
/// Let no move take more than `k` sticks, and let the heaps repeat with period `p` from heap
/// `s ≥ 1` through heap `2s + 2p + k`. Each option of a larger heap has a part of at least `s + p`,
/// which can give up `p` sticks and keep its element. So the heap has the same options as the one
/// that is `p` smaller, and may take its element, for ever.
fn check_period(
    game: &Game,
    heaps: &[u16],
    preperiod: usize,
    period: usize,
) -> Result<(), Rejection> {
    ensure!(
        has_period_theorem(game),
        "no theorem proves a period of {game}, which has no finite code"
    );
    ensure!(period > 0, "a period is at least 1");
    let last_change = |shift: usize| {
        (0..heaps.len().saturating_sub(shift)).rfind(|&heap| heaps[heap] != heaps[heap + shift])
    };
    let start = last_change(period).map_or(0, |heap| heap + 1);
    ensure!(
        start <= preperiod,
        "the period fails: heap {} differs from heap {}",
        start - 1,
        start - 1 + period
    );
    let needed = last_heap_of_proof(game, preperiod as u64, period as u64);
    ensure!(
        needed < heaps.len() as u64,
        "period {period} from heap {preperiod} is not proved: that takes the heaps up to {needed}"
    );
    ensure!(start == preperiod, "the period starts at heap {start}, before heap {preperiod}");
    for shorter in (1..period).filter(|&shorter| period.is_multiple_of(shorter)) {
        let fails = last_change(shorter).is_some_and(|heap| heap >= preperiod);
        ensure!(fails, "the period is {shorter}, which is less than {period}");
    }
    Ok(())
}
