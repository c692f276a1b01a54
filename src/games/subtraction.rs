//! Subtraction games, such as `sub:1,3,4` or `sub:1-10`: a move takes one of a set of numbers from
//! one heap. Four infinite sets have names, such as `sub:squares`. Formulas give the nim-values of
//! a single range and of the powers of 2, and the others' are computed.

use std::fmt::{self, Display};
use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use itertools::Itertools;
use primal_check::miller_rabin;

use super::octal::OctalGame;
use crate::game::{Code, Cut, Cuts, Digit, Formula, Game, HeapRule, Period};
use crate::text::{InputError, join_list, noun_for, quoted, words};

pub(super) fn read(set: &str) -> Result<Game, InputError> {
    let takes = NumberSet::read(set, true)?;
    Ok(Game::new(OctalGame {
        name: format!("sub:{}", takes.items("-").format(",")),
        code: Code::new(takes.ranges.iter().map(|range| (range.clone(), Digit::SUBTRACT))),
        formula: takes.single_range.map(|range| Box::new(range) as _),
        describe: move || {
            let (numbers, sticks) = (takes.in_words(), noun_for(takes.largest(), "stick"));
            (takes.title("Subtraction"), format!("Take {numbers} {sticks} from one heap."))
        },
    }))
}

/// The game that takes `a` to `b` sticks, in which heap `n` has the value `(n mod (a + b)) div a`.
#[derive(Clone, Copy)]
struct TakeRange {
    least: u64,
    largest: u64,
}

impl TakeRange {
    fn cycle(self) -> u128 {
        u128::from(self.least) + u128::from(self.largest)
    }
}

impl Formula for TakeRange {
    fn value(&self, size: u64) -> Option<u128> {
        let within_cycle = self.least.checked_add(self.largest).map_or(size, |cycle| size % cycle);
        Some((within_cycle / self.least).into())
    }

    /// In each cycle the heaps of one value are consecutive. The heaps that a move can leave span
    /// less than a cycle, so they lie in the heap's own cycle and the one before.
    fn cuts_to(&self, size: u64, value: u128) -> Cuts<'_> {
        let (size, least, cycle) = (u128::from(size), u128::from(self.least), self.cycle());
        let offset = value.saturating_mul(least).min(cycle);
        let length = least.min(cycle - offset);
        let (lowest_left, left_end) =
            (size.saturating_sub(self.largest.into()), (size + 1).saturating_sub(least));
        let own_cycle = size - size % cycle;
        let starts = [Some(own_cycle), own_cycle.checked_sub(cycle)].into_iter().flatten();
        let left = starts.flat_map(move |start| {
            ((start + offset).max(lowest_left)..(start + offset + length).min(left_end)).rev()
        });
        Box::new(left.map(move |left| Cut::taking((size - left) as u64)))
    }

    fn statement(&self) -> Option<String> {
        let (least, cycle) = (self.least, self.cycle());
        Some(if least == 1 {
            format!("A heap of n has the nim-value n mod {cycle}.")
        } else {
            format!("A heap of n has the nim-value (n mod {cycle}) div {least}.")
        })
    }

    fn period(&self) -> Option<Period> {
        Some(Period::new(0, self.cycle().try_into().ok()?))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NamedSet {
    Squares,
    Primes,
    Fibonacci,
    PowersOfTwo,
}

pub(super) fn named() -> [Game; 4] {
    [NamedSet::Squares, NamedSet::Primes, NamedSet::Fibonacci, NamedSet::PowersOfTwo].map(Game::new)
}

/// 1, 2, 3, 5, 8 and so on, as far as they fit.
fn fibonacci_numbers() -> impl Iterator<Item = u64> {
    let next = |&(before, last): &(u64, u64)| Some((last, before.checked_add(last)?));
    successors(Some((1, 1)), next).map(|(_, last)| last)
}

fn powers_of_two_up_to(size: u64) -> impl Iterator<Item = u64> {
    (0..u64::BITS - size.leading_zeros()).map(|exponent| 1 << exponent)
}

/// Whether each small number is prime, by the sieve of Eratosthenes. A rule may ask for every move.
static SMALL_PRIMES: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let mut sieve = vec![true; 1 << 17];
    sieve[..2].fill(false);
    for factor in 2..=sieve.len().isqrt() {
        if sieve[factor] {
            sieve[factor * factor..].iter_mut().step_by(factor).for_each(|it| *it = false);
        }
    }
    sieve
});

/// The test is exact for every number of 64 bits.
pub(super) fn is_prime(number: u64) -> bool {
    if number < SMALL_PRIMES.len() as u64 {
        return SMALL_PRIMES[number as usize];
    }
    // Most numbers have a small factor, which is quicker to find.
    [3, 5, 7, 11, 13].iter().all(|&factor| !number.is_multiple_of(factor)) && miller_rabin(number)
}

impl NamedSet {
    /// The words for the set in its name, in its title and in its rule.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Squares => ("squares", "a Square", "a square number of sticks (1, 4, 9, ...)"),
            Self::Primes => ("primes", "a Prime", "a prime number of sticks (2, 3, 5, ...)"),
            Self::Fibonacci => (
                "fibonacci",
                "a Fibonacci Number",
                "a Fibonacci number of sticks (1, 2, 3, 5, ...)",
            ),
            Self::PowersOfTwo => {
                ("powers-of-2", "a Power of 2", "a power of 2 sticks (1, 2, 4, ...)")
            }
        }
    }
}

impl HeapRule for NamedSet {
    fn name(&self) -> String {
        format!("sub:{}", self.words().0)
    }

    fn rule(&self) -> String {
        format!("Take {} from one heap.", self.words().2)
    }

    fn cuts(&self, size: u64) -> Cuts<'_> {
        match self {
            Self::Squares => Box::new((1..=size.isqrt()).map(|root| Cut::taking(root * root))),
            Self::Primes => Box::new((2..=size).filter(|&take| is_prime(take)).map(Cut::taking)),
            Self::Fibonacci => {
                Box::new(fibonacci_numbers().take_while(move |&take| take <= size).map(Cut::taking))
            }
            Self::PowersOfTwo => Box::new(powers_of_two_up_to(size).map(Cut::taking)),
        }
    }

    fn title(&self) -> Option<String> {
        Some(format!("Subtract {}", self.words().1))
    }

    fn allows(&self, size: u64, Cut { take, split, .. }: Cut) -> bool {
        let is_member = match self {
            Self::Squares => take.isqrt().pow(2) == take,
            Self::Primes => is_prime(take),
            Self::Fibonacci => fibonacci_numbers().find(|&number| number >= take) == Some(take),
            Self::PowersOfTwo => take.is_power_of_two(),
        };
        is_member && split == 0 && (1..=size).contains(&take)
    }

    fn is_subtraction(&self) -> bool {
        true
    }

    fn formula(&self) -> Option<&dyn Formula> {
        (*self == Self::PowersOfTwo).then_some(self)
    }
}

/// The nim-values of the powers of 2, the only one of these sets that offers a formula. No power of 2
/// is a multiple of 3, so a move always changes a heap's remainder by 3, and taking 1 or 2 reaches
/// each smaller remainder.
impl Formula for NamedSet {
    fn value(&self, size: u64) -> Option<u128> {
        Some((size % 3).into())
    }

    fn cuts_to(&self, size: u64, value: u128) -> Cuts<'_> {
        let leaves_value = move |take: &u64| u128::from((size - take) % 3) == value;
        Box::new(powers_of_two_up_to(size).filter(leaves_value).map(Cut::taking))
    }

    fn statement(&self) -> Option<String> {
        Some("A heap of n has the nim-value n mod 3.".to_owned())
    }

    fn period(&self) -> Option<Period> {
        Some(Period::new(0, 3))
    }
}

/// A set of positive numbers that is not empty, as it is written after `sub:` or `allbut:`.
#[derive(Clone)]
pub(super) struct NumberSet {
    /// They rise, and do not overlap. If the set was written with no range, each is one number.
    pub ranges: Vec<RangeInclusive<u64>>,
    /// Its ends, if it was written with a range and has no gap.
    single_range: Option<TakeRange>,
}

impl NumberSet {
    /// Reads numbers and ranges, in any order. One range alone may be of any size, if
    /// `allows_huge_range`.
    pub fn read(text: &str, allows_huge_range: bool) -> Result<Self, InputError> {
        let (max_count, max_number) = (Code::MAX_LISTED, Code::MAX_LISTED_TAKE);
        let exception = if allows_huge_range { ", unless it is one range" } else { "" };
        let limits = || {
            format!("a set holds 1 to {max_count} numbers, each from 1 to {max_number}{exception}")
        };
        let is_plain_list = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
        let text = if is_plain_list { text } else { &with_plain_dashes(text)? };
        let mut written = Vec::with_capacity(16);
        for word in words(text).take(max_count + 1) {
            let range = read_range(word);
            written.push(range.map_err(|fault| InputError(format!("{fault}; {}", limits())))?);
        }
        let is_too_long = written.len() > max_count;
        let set = Self::of(written, text.contains('-'));
        let count = set.numbers().take(max_count + 1).count();
        let is_small = (1..=max_count).contains(&count) && set.largest() <= max_number;
        if !is_too_long && (is_small || allows_huge_range && set.single_range.is_some()) {
            Ok(set)
        } else {
            Err(InputError(limits()))
        }
    }

    /// Sorts ranges, and joins those that overlap. If `has_range`, it also joins those that touch.
    fn of(mut ranges: Vec<RangeInclusive<u64>>, has_range: bool) -> Self {
        ranges.sort_unstable_by_key(|range| *range.start());
        ranges.dedup_by(|next, kept| {
            let joins = next.start() - u64::from(has_range) <= *kept.end();
            if joins {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            joins
        });
        let only = ranges.iter().exactly_one().ok().filter(|_| has_range);
        Self {
            single_range: only.map(|it| TakeRange { least: *it.start(), largest: *it.end() }),
            ranges,
        }
    }

    /// In rising order.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.ranges.iter().cloned().flatten()
    }

    pub fn contains(&self, number: u64) -> bool {
        let index = self.ranges.partition_point(|range| *range.end() < number);
        self.ranges.get(index).is_some_and(|range| range.contains(&number))
    }

    pub fn largest(&self) -> u64 {
        self.ranges.last().map_or(0, |range| *range.end())
    }

    /// Its numbers and ranges as text, with `dash` between the ends of a range.
    pub fn items(&self, dash: &'static str) -> impl Iterator<Item = impl Display> {
        self.ranges.iter().map(move |range| {
            fmt::from_fn(move |f| match (range.start(), range.end()) {
                (first, last) if first == last && self.single_range.is_none() => first.fmt(f),
                (first, last) => write!(f, "{first}{dash}{last}"),
            })
        })
    }

    /// As in `Subtraction {1, 3 to 5}`.
    pub fn title(&self, family: &str) -> String {
        format!("{family} {{{}}}", self.items(" to ").format(", "))
    }

    /// As in `1 or 3 to 5`.
    pub fn in_words(&self) -> String {
        match self.single_range {
            Some(TakeRange { least, largest }) if least == largest => least.to_string(),
            _ => join_list(self.items(" to "), "or"),
        }
    }
}

/// The same text with each range spelt as `1-10`, and not as `1..10` or `1 - 10`.
fn with_plain_dashes(text: &str) -> Result<String, InputError> {
    if text.contains("...") || text.contains('\u{2026}') {
        let advice = "a set cannot go on by dots: list all its numbers, write a range such as \
                      1-10, or write a rule such as 'n -> n-3**k for k in 0..20'";
        return Err(InputError(advice.to_owned()));
    }
    let dashes = text.replace("..=", "-").replace("..", "-").replace(['\u{2013}', '\u{2212}'], "-");
    Ok(dashes.split('-').map(str::trim).join("-"))
}

/// Reads `3` or `3-5`.
fn read_range(word: &str) -> Result<RangeInclusive<u64>, InputError> {
    if let Ok(number @ 1..) = word.parse() {
        return Ok(number..=number);
    }
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    let problem = match (first.parse::<u64>(), last.parse::<u64>()) {
        (Ok(0), Ok(_)) => return Err(InputError("no move takes 0".to_owned())),
        (Ok(first), Ok(last)) if first <= last => return Ok(first..=last),
        (Ok(first), Ok(last)) => format!("runs backwards, so write {last}-{first}"),
        _ => "is neither a whole number below 2^64 nor a range such as 1-10".to_owned(),
    };
    Err(InputError(format!("{} {problem}", quoted(word))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_test_for_primes_agrees_with_trial_division() {
        let by_division = |n: u64| n > 1 && (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
        // 3,215,031,751 is the least composite number that passes the test for 2, 3, 5 and 7.
        for number in (0..150_000).chain(3_215_031_551..3_215_031_951) {
            assert_eq!(is_prime(number), by_division(number), "{number}");
        }
    }

    #[test]
    fn the_test_for_primes_is_exact_on_large_numbers() {
        assert!(is_prime((1 << 61) - 1));
        assert_eq!((0..100).find(|&less| is_prime(u64::MAX - less)), Some(58));
        // This product passes the test for every prime base up to 31.
        assert!(!is_prime(149_491 * 747_451 * 34_233_211));
    }
}
