//! Recognising the shapes of moves that have a quicker method: octal codes and rays.
//!
//! Each is proved for all heaps, by algebra and never by trying sizes. The loops and tests of a
//! choice become linear inequalities, and those are compared with the shape's own. What is not
//! linear is not recognised, and neither is anything that could be a fault.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::syntax::{Choice, Expression, Operator, Qualifier, Rule};
use crate::game::{Code, Digit};

/// The most operations that are spent on recognising a code.
const MAX_OPERATIONS: u64 = 200_000;
/// The most regions that the tests of one choice may describe.
const MAX_REGIONS: usize = 256;
/// A bit beside those of an octal digit, where 4 is then for unequal parts and this for equal ones.
const EQUAL_PARTS: u8 = 8;

/// A constant plus a multiple of each variable. The constant comes first.
#[derive(Clone, Debug)]
struct Linear(Vec<i128>);

/// The points at which all these are at least 0.
type Region = Vec<Linear>;

impl Linear {
    fn constant(number: i128) -> Self {
        Self(vec![number])
    }

    fn variable(index: usize) -> Self {
        Self((0..=index + 1).map(|place| (place == index + 1).into()).collect())
    }

    fn coefficient(&self, index: usize) -> i128 {
        self.0.get(index + 1).copied().unwrap_or(0)
    }

    fn as_constant(&self) -> Option<i128> {
        self.0[1..].iter().all(|&coefficient| coefficient == 0).then_some(self.0[0])
    }

    /// `self + factor * other`, if its numbers are so small that no heap can make it overflow.
    fn plus(&self, factor: i128, other: &Self) -> Option<Self> {
        let term = |place: usize| {
            let [own, other]: [i128; 2] =
                [self, other].map(|it| it.0.get(place).copied().unwrap_or(0));
            let limit = if place == 0 { 1 << 70 } else { 1 << 20 };
            own.checked_add(other.checked_mul(factor)?).filter(|sum| sum.unsigned_abs() < limit)
        };
        (0..self.0.len().max(other.0.len())).map(term).collect::<Option<_>>().map(Self)
    }

    fn times(&self, factor: i128) -> Option<Self> {
        Self::constant(0).plus(factor, self)
    }

    fn shifted(&self, number: i128) -> Option<Self> {
        self.plus(number, &Self::constant(1))
    }

    /// With each variable replaced by its entry in `values`.
    fn substituted(&self, values: &[Self]) -> Option<Self> {
        let mut terms = self.0[1..].iter().zip(values);
        terms.try_fold(Self::constant(self.0[0]), |sum, (&factor, value)| sum.plus(factor, value))
    }

    /// Whether it is at least 0 at `corner`, and at all that is reached from there by `steps`.
    fn holds_from(&self, corner: &[i128], steps: &[&[i128]]) -> bool {
        let change =
            |step: &[i128]| step.iter().zip(&self.0[1..]).map(|(a, b)| a * b).sum::<i128>();
        self.0[0] + change(corner) >= 0 && steps.iter().all(|step| change(step) >= 0)
    }

    /// Whether it is below 0 at all those points.
    fn fails_from(&self, corner: &[i128], steps: &[&[i128]]) -> bool {
        Self::constant(-1).plus(-1, self).is_some_and(|opposite| opposite.holds_from(corner, steps))
    }
}

/// `expression` as a linear function, given the variables as such.
fn linear(expression: &Expression, variables: &[Linear]) -> Option<Linear> {
    if let Expression::Name(name) = expression {
        return Some(variables[name.index].clone());
    }
    let is_constant = |index: usize| variables[index].as_constant().is_some();
    if (0..variables.len()).all(|index| is_constant(index) || !expression.uses(index)) {
        let values: Vec<i128> = variables.iter().map(|variable| variable.0[0]).collect();
        return Linear::constant(expression.evaluate(&values).ok()?).times(1);
    }
    let Expression::Apply(operator, operands) = expression else { return None };
    let operand = |index| linear(&operands[index], variables);
    match operator {
        Operator::Negate => operand(0)?.times(-1),
        Operator::Add => operand(0)?.plus(1, &operand(1)?),
        Operator::Subtract => operand(0)?.plus(-1, &operand(1)?),
        Operator::Multiply => {
            let (left, right) = (operand(0)?, operand(1)?);
            left.as_constant()
                .map_or_else(|| left.times(right.as_constant()?), |it| right.times(it))
        }
        _ => None,
    }
}

/// Where `expression` is at least `bound`, if `sign` is 1, or at most `bound`, if it is -1.
fn beyond(
    expression: &Expression,
    sign: i128,
    bound: &Linear,
    variables: &[Linear],
) -> Option<Region> {
    if let Some(value) = linear(expression, variables) {
        return Some(vec![value.plus(-1, bound)?.times(sign)?]);
    }
    match (expression, sign) {
        (Expression::Apply(Operator::Min, operands), 1)
        | (Expression::Apply(Operator::Max, operands), -1) => {
            let each = operands.iter().map(|operand| beyond(operand, sign, bound, variables));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        }
        (Expression::Apply(Operator::Divide, operands), _) => {
            let divisor = linear(&operands[1], variables)?.as_constant().filter(|&it| it > 0)?;
            let bound = bound.times(divisor)?.shifted(if sign == 1 { 0 } else { divisor - 1 })?;
            beyond(&operands[0], sign, &bound, variables)
        }
        _ => None,
    }
}

/// Where the variable of a loop, which is `value`, lies in its range.
fn within(
    value: &Linear,
    first: &Expression,
    last: &Expression,
    variables: &[Linear],
) -> Option<Region> {
    Some([beyond(first, -1, value, variables)?, beyond(last, 1, value, variables)?].concat())
}

/// The points that lie in one of `regions` and in one of `others`.
fn intersection(regions: &[Region], others: &[Region]) -> Option<Vec<Region>> {
    let pairs =
        regions.iter().flat_map(|one| others.iter().map(move |other| [&one[..], other].concat()));
    (regions.len() * others.len() <= MAX_REGIONS).then(|| pairs.collect())
}

/// The regions in which `test` is true.
fn where_true(test: &Expression, variables: &[Linear]) -> Option<Vec<Region>> {
    if let Some(constant) = linear(test, variables).and_then(|value| value.as_constant()) {
        return Some(if constant == 0 { Vec::new() } else { vec![Region::new()] });
    }
    let of_operand = |index: usize| where_true(&test.operands()[index], variables);
    match test {
        Expression::Apply(Operator::And, _) => intersection(&of_operand(0)?, &of_operand(1)?),
        Expression::Apply(Operator::Or, _) => Some([of_operand(0)?, of_operand(1)?].concat()),
        Expression::Compare(operators, operands) => {
            let mut links = operators.iter().zip(operands.windows(2));
            links.try_fold(vec![Region::new()], |regions, (operator, pair)| {
                // Where the right side exceeds the left by `gap`, or the reverse if `sign` is -1.
                let exceeds = |sign: i128, gap: i128| {
                    let (bound, other, sign) = match linear(&pair[0], variables) {
                        Some(left) => (left, &pair[1], sign),
                        None => (linear(&pair[1], variables)?, &pair[0], -sign),
                    };
                    beyond(other, sign, &bound.shifted(sign * gap)?, variables)
                };
                let link = match operator {
                    Operator::AtMost => vec![exceeds(1, 0)?],
                    Operator::Less => vec![exceeds(1, 1)?],
                    Operator::AtLeast => vec![exceeds(-1, 0)?],
                    Operator::Greater => vec![exceeds(-1, 1)?],
                    Operator::Equal => vec![[exceeds(1, 0)?, exceeds(-1, 0)?].concat()],
                    _ => vec![exceeds(1, 1)?, exceeds(-1, 1)?],
                };
                intersection(&regions, &link)
            })
        }
        _ => None,
    }
}

/// If `choice` is a *ray*, the step that it takes in each heap of its pattern. A ray leaves every
/// position that some number of those steps reaches, as `a-k, b-k for k in 1..a` does.
pub(super) fn ray(choice: &Choice) -> Option<Vec<u64>> {
    let [Qualifier::For { first, last, .. }] = &choice.qualifiers[..] else { return None };
    let heaps = choice.pattern.len();
    let variables: Vec<Linear> = (0..=heaps).map(Linear::variable).collect();
    let take = |(index, result)| match choice.pattern[index] {
        Expression::Name(_) => Linear::variable(index).plus(-1, &linear(result, &variables)?),
        _ => None,
    };
    let takes: Vec<Linear> = choice.results.iter().enumerate().map(take).collect::<Option<_>>()?;
    let step: Vec<i128> = takes.iter().map(|take| take.coefficient(heaps).abs()).collect();
    let (take, &length) = takes.iter().zip(&step).find(|&(_, &length)| length > 0)?;
    let steps_taken = Linear(take.0.iter().map(|number| number / length).collect());
    for (take, &length) in takes.iter().zip(&step) {
        take.plus(-length, &steps_taken)?.as_constant().filter(|&rest| rest == 0)?;
    }
    // From here on the variables are the sizes that are left, and the number of steps.
    let before = |(index, &length)| Linear::variable(index).plus(length, &variables[heaps]);
    let mut values: Vec<Linear> = step.iter().enumerate().map(before).collect::<Option<_>>()?;
    let offset = steps_taken.substituted(&values)?;
    values.push(variables[heaps].plus(-1, &offset)?.times(steps_taken.coefficient(heaps))?);
    let region = within(&values[heaps], first, last, &values)?;
    let rises = |limit: &Linear| limit.0[1..].iter().all(|&coefficient| coefficient >= 0);
    let allows_all =
        region.iter().all(|limit| rises(limit) && limit.0[0] + limit.coefficient(heaps) >= 0);
    let forbids_going_back = region.iter().any(|limit| {
        (0..heaps).all(|index| limit.coefficient(index) == 0)
            && limit.0[0] < limit.coefficient(heaps)
    });
    (allows_all && forbids_going_back)
        .then(|| step.iter().map(|length| length.unsigned_abs() as u64).collect())
}

/// Ranges of takes, each with some bits of its octal digit.
type Digits = Vec<(RangeInclusive<i128>, u8)>;

/// The octal code of a rule of independent heaps, if it can be seen to have one.
pub(super) fn code(rule: &Rule) -> Option<Code> {
    let (heap, mut operations) = (Linear::variable(0), 0);
    let mut changes: BTreeMap<i128, [i32; 4]> = BTreeMap::new();
    for choice in rule.choices() {
        let mut variables = vec![heap.clone()];
        let region = within(&heap, &choice.pattern[0], &choice.pattern[0], &variables)?;
        let digits =
            digits(choice, &choice.qualifiers, &mut variables, &[region], &mut operations)?;
        for (takes, bits) in digits.into_iter().filter(|(takes, _)| !takes.is_empty()) {
            for bit in (0..4).filter(|bit| bits >> bit & 1 == 1) {
                changes.entry(*takes.start()).or_default()[bit] += 1;
                changes.entry(takes.end() + 1).or_default()[bit] -= 1;
            }
        }
    }
    let (mut counts, mut spans, mut only_whole) = ([0; 4], Vec::new(), 0);
    for ((&first, change), &end) in changes.iter().zip(changes.keys().skip(1)) {
        counts = [0, 1, 2, 3].map(|bit| counts[bit] + change[bit]);
        let bits: u8 = (0..4).map(|bit| u8::from(counts[bit] > 0) << bit).sum();
        // A code's takes are tried one by one. Of those that must take a whole heap, all but one are
        // tried in vain, so there may only be a few.
        only_whole += if bits == 1 { end - first } else { 0 };
        if only_whole > Code::MAX_LISTED as i128 {
            return None;
        } else if bits > 0 {
            spans.push((first.try_into().ok()?..=(end - 1).try_into().ok()?, bits));
        }
    }
    if spans == [(0..=0, Digit::SPLIT.0)] {
        return Some(Code::unequal_splits());
    }
    let is_octal = |bits: u8| (bits & Digit::SPLIT.0 == 0) == (bits & EQUAL_PARTS == 0);
    let spans =
        spans.into_iter().map(|(takes, bits)| is_octal(bits).then_some((takes, Digit(bits & 7))));
    Some(Code::new(spans.collect::<Option<Vec<_>>>()?))
}

/// The digits of `choice` in `regions`, with `qualifiers` still to run. The heap is variable 0, and
/// one loop may stay as variable 1. The other loops must have fixed ends, and are unrolled.
fn digits(
    choice: &Choice,
    qualifiers: &[Qualifier],
    variables: &mut Vec<Linear>,
    regions: &[Region],
    operations: &mut u64,
) -> Option<Digits> {
    *operations += choice.cost + regions.iter().map(|region| region.len() as u64).sum::<u64>();
    if *operations > MAX_OPERATIONS {
        return None;
    }
    let has_free_loop = variables.iter().any(|variable| variable.coefficient(1) != 0);
    match qualifiers.split_first() {
        _ if regions.is_empty() => Some(Digits::new()),
        Some((Qualifier::If(test), rest)) => {
            let regions = intersection(regions, &where_true(test, variables)?)?;
            digits(choice, rest, variables, &regions, operations)
        }
        Some((Qualifier::For { first, last, .. }, rest)) => {
            let free = Linear::variable(1);
            let range = within(&free, first, last, variables).filter(|_| !has_free_loop);
            let ends = [first, last].map(|end| linear(end, variables)?.as_constant());
            let mut with = |value, regions: &[Region]| {
                variables.push(value);
                let digits = digits(choice, rest, variables, regions, operations);
                variables.pop();
                digits
            };
            range.and_then(|range| with(free, &intersection(regions, &[range])?)).or_else(|| {
                let each =
                    (ends[0]?..=ends[1]?).map(|value| with(Linear::constant(value), regions));
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            })
        }
        None => {
            let parts = choice.results.iter().map(|result| linear(result, variables));
            let parts: Vec<Linear> = parts.collect::<Option<_>>()?;
            let each = regions.iter().map(|region| match &parts[..] {
                [part] => digits_of_one_part(part, region, has_free_loop),
                [one, other] => digits_of_a_split(one, other, region),
                _ => None,
            });
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        }
    }
}

/// `region` in new variables, in which the heap is `heap` and the result `part` is variable 1.
fn solved_for(part: &Linear, heap: Linear, region: &[Linear]) -> Option<Region> {
    let sign = Some(part.coefficient(1)).filter(|sign| sign.abs() == 1)?;
    let offset = part.substituted(std::slice::from_ref(&heap))?;
    let values = [heap, Linear::variable(1).plus(-1, &offset)?.times(sign)?];
    region.iter().map(|limit| limit.substituted(&values)).collect()
}

fn digits_of_one_part(part: &Linear, region: &[Linear], has_free_loop: bool) -> Option<Digits> {
    // From here on variable 0 is the take, and variable 1 what it leaves.
    let heap = Linear(vec![0, 1, 1]);
    let region = if has_free_loop {
        solved_for(part, heap, region)?
    } else {
        let difference = Linear::variable(1).plus(-1, part)?;
        let limits = [region, &[difference.times(-1)?, difference]].concat();
        solved_for(&Linear::variable(1), heap, &limits)?
    };
    let whole = takes_allowed(region.iter())?;
    if region.iter().any(|limit| limit.fails_from(&[0, 1], &[&[0, 1], &[1, 0], &[-1, 0]])) {
        return Some(vec![(whole, 1)]);
    }
    let (of_take, others): (Vec<_>, Vec<_>) =
        region.iter().partition(|limit| limit.coefficient(1) == 0);
    let takes = takes_allowed(of_take.into_iter())?;
    let corner = [*takes.start(), 1];
    let steps: &[&[i128]] = &[&[0, 1], &[(takes.start() < takes.end()).into(), 0]];
    if others.iter().all(|limit| limit.holds_from(&corner, steps)) {
        Some(vec![(whole, 1), (takes, 2)])
    } else {
        others.iter().any(|limit| limit.fails_from(&corner, steps)).then(|| vec![(whole, 1)])
    }
}

/// The takes from 1 on that all `limits` allow where variable 1 is 0, unless they allow a negative
/// one, which makes a heap grow.
fn takes_allowed<'a>(limits: impl Iterator<Item = &'a Linear>) -> Option<RangeInclusive<i128>> {
    let (mut first, mut last) = (-1, i128::from(u64::MAX));
    for limit in limits {
        match (limit.0[0], limit.coefficient(0)) {
            (..0, 0) => return Some(RangeInclusive::new(1, 0)),
            (_, 0) => {}
            (constant, slope @ 1..) => first = first.max(-constant.div_euclid(slope)),
            (constant, slope) => last = last.min(constant.div_euclid(-slope)),
        }
    }
    (first >= 0).then(|| first.max(1)..=last)
}

fn digits_of_a_split(one: &Linear, other: &Linear, region: &[Linear]) -> Option<Digits> {
    let take =
        Linear::variable(0).plus(-1, one)?.plus(-1, other)?.as_constant().filter(|&it| it >= 0)?;
    // From here on the variables are the two parts.
    let region = solved_for(one, Linear(vec![take, 1, 1]), region)?;
    let mirrored = [Linear::variable(1), Linear::variable(0)];
    let mirrored =
        region.iter().map(|limit| limit.substituted(&mirrored)).collect::<Option<_>>()?;
    let either_way: [Region; 2] = [region, mirrored];
    // Each bit, with the least parts that it stands for, and the steps that lead to all the others.
    let no_steps: &[&[i128]] = &[];
    let kinds = [
        (1, [0, 0], no_steps),
        (2, [0, 1], &[&[0, 1]]),
        (Digit::SPLIT.0, [1, 2], &[&[0, 1], &[1, 1]]),
        (EQUAL_PARTS, [1, 1], &[&[1, 1]]),
    ];
    let mut bits = 0;
    // Without a take, a move that does not split changes nothing.
    for (bit, corner, steps) in &kinds[if take == 0 { 2 } else { 0 }..] {
        let allows = |region: &Region| region.iter().all(|limit| limit.holds_from(corner, steps));
        let forbids = |region: &Region| region.iter().any(|limit| limit.fails_from(corner, steps));
        if either_way.iter().any(allows) {
            bits |= bit;
        } else if !either_way.iter().all(forbids) {
            return None;
        }
    }
    Some(vec![(take..=take, bits)])
}
