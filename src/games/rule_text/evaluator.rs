//! The plain reading of a rule: one result at a time, in exact arithmetic. It defines what a rule
//! means. The quicker methods are tested against it, and leave it to report every fault.

use std::fmt::Display;

use itertools::Itertools;
use smallvec::SmallVec;

use super::syntax::{Choice, Expression, Operator, Qualifier, Rule};
use crate::game::Position;
use crate::games::subtraction::is_prime;
use crate::text::{InputError, quoted};

/// The most results of one position, before equal ones are merged.
const MAX_MOVES: u64 = 2_000_000;
/// The most operations for one position. It bounds the time for which a search cannot be stopped.
pub(super) const MAX_OPERATIONS: u64 = 100_000_000;

const OVERFLOW: &str = "overflows, as numbers must stay below 2**127";

/// The sizes of a few heaps.
pub(super) type Sizes = SmallVec<[u64; 8]>;

impl Operator {
    /// The result for two operands, as in Python. An operator that has only one ignores `right`.
    /// The error says what the operation does wrong.
    #[inline]
    pub(super) fn apply(self, left: i128, right: i128) -> Result<i128, &'static str> {
        let result = match self {
            Self::Or => Some(if left == 0 { right } else { left }),
            Self::And => Some(if left == 0 { left } else { right }),
            Self::Not => Some((left == 0).into()),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::Less => Some((left < right).into()),
            Self::Greater => Some((left > right).into()),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return Err("divides by zero"),
            Self::Divide => divide(left, right).map(|(quotient, _)| quotient),
            Self::Remainder => Some(divide(left, right).map_or(0, |(_, remainder)| remainder)),
            Self::Power if right < 0 => return Err("has a negative exponent"),
            // The powers of 0, 1 and -1 repeat, and all others overflow long before.
            Self::Power => left.checked_pow(right.min(128 + right % 2).unsigned_abs() as u32),
            Self::Negate => left.checked_neg(),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Abs => left.checked_abs(),
            Self::Gcd => gcd(left.unsigned_abs(), right.unsigned_abs()).try_into().ok(),
            Self::Isqrt => Some(left.checked_isqrt().ok_or("is the root of a negative number")?),
            Self::Prime => match u64::try_from(left.max(0)) {
                Ok(number) => Some(is_prime(number).into()),
                Err(_) => return Err("overflows, as prime tests only numbers below 2**64"),
            },
            Self::Xor => Some(left ^ right),
            Self::BitAnd => Some(left & right),
            Self::BitOr => Some(left | right),
        };
        result.ok_or(OVERFLOW)
    }
}

/// The quotient, rounded down, and the remainder, which has the sign of the divisor.
fn divide(dividend: i128, divisor: i128) -> Option<(i128, i128)> {
    let quotient = dividend.checked_div(divisor)?;
    let remainder = dividend - quotient * divisor;
    if remainder != 0 && (remainder < 0) != (divisor < 0) {
        Some((quotient - 1, remainder + divisor))
    } else {
        Some((quotient, remainder))
    }
}

fn gcd(mut one: u128, mut other: u128) -> u128 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}

impl Expression {
    /// The value, given those of the variables. The error names the part at fault.
    #[inline]
    pub(super) fn evaluate(&self, variables: &[i128]) -> Result<i128, InputError> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Name(name) => Ok(variables[name.index]),
            Self::Apply(operator, operands) => self.fold(*operator, operands, variables),
            Self::Compare(operators, operands) => compare(operators, operands, variables),
        }
    }

    fn fold(
        &self,
        operator: Operator,
        operands: &[Self],
        variables: &[i128],
    ) -> Result<i128, InputError> {
        let fault = |problem| fault_in(self, problem);
        let first = operands[0].evaluate(variables)?;
        match operator {
            Operator::And if first == 0 => Ok(first),
            Operator::Or if first != 0 => Ok(first),
            _ if operands.len() == 1 => operator.apply(first, 0).map_err(fault),
            _ => operands[1..].iter().try_fold(first, |left, right| {
                operator.apply(left, right.evaluate(variables)?).map_err(fault)
            }),
        }
    }

    /// Whether a heap of `size` fits this part of a pattern.
    pub(super) fn matches(&self, size: u64) -> bool {
        !matches!(self, Self::Number(number) if *number != i128::from(size))
    }
}

/// A fault that names the part of the rule where it lies.
#[cold]
fn fault_in(part: impl Display, problem: impl Display) -> InputError {
    InputError(format!("{} {problem}", quoted(part.to_string().trim())))
}

fn compare(
    operators: &[Operator],
    operands: &[Expression],
    variables: &[i128],
) -> Result<i128, InputError> {
    let mut left = operands[0].evaluate(variables)?;
    for (operator, operand) in operators.iter().zip(&operands[1..]) {
        let right = operand.evaluate(variables)?;
        if operator.apply(left, right) == Ok(0) {
            return Ok(0);
        }
        left = right;
    }
    Ok(1)
}

impl Rule {
    /// Calls `visit` for each move of `heaps`, with the indices of the heaps that the pattern
    /// matched and the sizes that they become. Equal moves are not merged.
    ///
    /// It says how many operations that took. The error names the position and the part of the rule.
    pub(super) fn for_each_move(
        &self,
        heaps: &[u64],
        mut visit: impl FnMut(&[usize], &[u64]),
    ) -> Result<u64, InputError> {
        self.read(heaps, u64::MAX, &mut visit)
    }

    pub(super) fn has_move(&self, heaps: &[u64]) -> Result<bool, InputError> {
        let mut has_move = false;
        self.read(heaps, 1, &mut |_, _| has_move = true).map(|_| has_move)
    }

    /// What `make` gives for each move of `heaps`. After a fault there are none.
    pub(super) fn moves<T>(&self, heaps: &[u64], make: impl Fn(&[usize], &[u64]) -> T) -> Vec<T> {
        self.noting_fault(|| {
            let mut moves = Vec::new();
            self.for_each_move(heaps, |places, sizes| moves.push(make(places, sizes)))?;
            Ok(moves)
        })
    }

    /// The result of `work`. If that fails the fault is recorded, and from then on every result is
    /// empty, so that whatever asks for them soon ends.
    pub(super) fn noting_fault<T: Default>(
        &self,
        work: impl FnOnce() -> Result<T, InputError>,
    ) -> T {
        if self.fault.get().is_none() {
            match work() {
                Ok(result) => return result,
                Err(why) => drop(self.fault.set(format!("the rule fails: {why}"))),
            }
        }
        T::default()
    }

    fn read(&self, heaps: &[u64], wanted: u64, visit: Visit) -> Result<u64, InputError> {
        let (places, variables) = Default::default();
        let mut reading = Reading {
            rule: self,
            heaps,
            places,
            variables,
            operations: 0,
            moves: 0,
            wanted,
            visit,
        };
        for choice in self.choices() {
            reading.match_pattern(choice).map_err(|fault| reading.locate(choice, fault))?;
        }
        Ok(reading.operations)
    }
}

type Visit<'a> = &'a mut dyn FnMut(&[usize], &[u64]);

/// The work on the moves of one position. After a fault it is left as it was at the fault.
struct Reading<'a> {
    rule: &'a Rule,
    heaps: &'a [u64],
    /// The index of each heap that the pattern has matched so far.
    places: SmallVec<[usize; 8]>,
    variables: SmallVec<[i128; 8]>,
    operations: u64,
    moves: u64,
    /// The work ends when it has found this many moves.
    wanted: u64,
    visit: Visit<'a>,
}

impl Reading<'_> {
    /// Adds the position and the values of the loops to a fault.
    fn locate(&self, choice: &Choice, fault: InputError) -> InputError {
        let place = if self.rule.has_independent_heaps() { "a heap of" } else { "the position" };
        let loops = choice.qualifiers.iter().filter_map(|qualifier| match qualifier {
            Qualifier::For { name, .. } => {
                Some(format!(", with {} = {}", name.text, self.variables.get(name.index)?))
            }
            Qualifier::If(_) => None,
        });
        let position = Position::from(self.heaps.to_vec());
        InputError(format!("in {place} {position}{}, {fault}", loops.format("")))
    }

    /// Tries each way to match the heaps of the pattern that are still free.
    fn match_pattern(&mut self, choice: &Choice) -> Result<(), InputError> {
        let (pattern, next) = (&choice.pattern, self.places.len());
        if next == pattern.len() {
            return self.qualify(&choice.qualifiers, choice);
        }
        let candidates = if self.rule.is_ordered { next..next + 1 } else { 0..self.heaps.len() };
        self.spend(candidates.len() as u128, choice.cost)?;
        for place in candidates {
            let Some(&size) = self.heaps.get(place).filter(|_| self.moves < self.wanted) else {
                break;
            };
            if pattern[next].matches(size) && !self.places.contains(&place) {
                self.places.push(place);
                self.variables.push(size.into());
                self.match_pattern(choice)?;
                self.places.pop();
                self.variables.pop();
            }
        }
        Ok(())
    }

    /// Runs the loops and tests that are left.
    fn qualify(&mut self, qualifiers: &[Qualifier], choice: &Choice) -> Result<(), InputError> {
        match qualifiers.split_first() {
            None => self.give_result(&choice.results)?,
            Some((Qualifier::If(test), rest)) => {
                if test.evaluate(&self.variables)? != 0 {
                    self.qualify(rest, choice)?;
                }
            }
            Some((qualifier @ Qualifier::For { first, last, .. }, rest)) => {
                let (first, last) =
                    (first.evaluate(&self.variables)?, last.evaluate(&self.variables)?);
                let length = if first <= last { last.abs_diff(first).saturating_add(1) } else { 0 };
                self.spend(length, choice.cost)
                    .map_err(|limit| fault_in(qualifier, format!("is too long: {limit}")))?;
                for value in first..=last {
                    self.variables.push(value);
                    self.qualify(rest, choice)?;
                    self.variables.pop();
                    if self.moves == self.wanted {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Pays for a whole loop before it starts, so that one which is too long is refused at once.
    fn spend(&mut self, rounds: u128, cost: u64) -> Result<(), InputError> {
        let rounds = u64::try_from(rounds).unwrap_or(u64::MAX);
        self.operations = self.operations.saturating_add(rounds.saturating_mul(cost));
        if self.operations > MAX_OPERATIONS {
            return Err(InputError(format!(
                "the moves of a position may take at most {MAX_OPERATIONS} operations to list"
            )));
        }
        Ok(())
    }

    fn give_result(&mut self, results: &[Expression]) -> Result<(), InputError> {
        let fault = |problem: String| fault_in(results.iter().format(", "), problem);
        let (mut sizes, mut is_negative, mut total) = (Sizes::new(), false, 0_i128);
        let mut largest = 0;
        for result in results {
            let size = result.evaluate(&self.variables)?;
            is_negative |= size < 0;
            (largest, total) = (largest.max(size), total.saturating_add(size));
            sizes.push(size.unsigned_abs() as u64);
        }
        if is_negative {
            return Ok(());
        }
        if self.rule.has_independent_heaps() && total > self.variables[0] {
            let advice = if results.len() > 1 {
                "the parts of a split add up to the heap at most; write | between choices"
            } else {
                "a heap can grow only in a pattern with brackets, such as (n)"
            };
            return Err(fault(format!("leaves {total}, but {advice}")));
        }
        if largest > i128::from(u64::MAX) {
            return Err(fault("overflows, as a heap must stay below 2**64".to_owned()));
        }
        if self.changes_nothing(&sizes) {
            return Ok(());
        }
        self.moves += 1;
        if self.moves > MAX_MOVES {
            return Err(fault(format!(
                "gives too many moves: a position may have at most {MAX_MOVES}"
            )));
        }
        (self.visit)(&self.places, &sizes);
        Ok(())
    }

    /// Without brackets the order of the heaps does not matter, so swapping two changes nothing.
    fn changes_nothing(&self, sizes: &[u64]) -> bool {
        let before = || self.places.iter().map(|&place| self.heaps[place]);
        if self.rule.is_ordered {
            before().eq(sizes.iter().copied())
        } else {
            let times_after = |size| sizes.iter().filter(|&&other| other == size).count();
            // The parts of an empty heap are all empty, however many they are.
            before()
                .all(|size| before().filter(|&other| other == size).count() <= times_after(size))
        }
    }
}

/// The items that `list` gives, in rising order and each once.
///
/// A search keeps such an iterator for each ply, and mostly wants only the first few items. So this
/// holds a few, and calls `list` again for many more whenever they run out.
pub(super) fn in_order<T: Ord>(list: impl Fn() -> Vec<T>) -> impl Iterator<Item = T> {
    let (mut given, mut is_done) = (0, false);
    let pages = std::iter::from_fn(move || {
        if is_done {
            return None;
        }
        let mut items = list();
        items.sort_unstable();
        items.dedup();
        let end = items.len().min(64 + 64 * given);
        let page: Vec<T> = items.drain(given..end).collect();
        (is_done, given) = (items.len() == given, end);
        Some(page)
    });
    pages.flatten()
}
