//! Evaluating a rule a column at a time, as a query engine does.
//!
//! A *batch* has a column for each variable, and a row for each of a few hundred combinations of
//! their values. Each operator runs over a whole column in a loop that the compiler turns into
//! vector instructions. A `for` makes many rows of each row, and an `if` marks rows as inactive.
//!
//! A bound on the numbers that can occur is worked out first, so nothing overflows. Wherever a
//! rule may be at fault this gives `None`, and the plain reading takes over.

use std::borrow::Cow;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Range, Sub};
use std::sync::Arc;

use self::Operand::{Column, Constant};
use super::evaluator::MAX_OPERATIONS;
use super::syntax::{Choice, Expression, Operator, Qualifier};

/// The most rows of a batch. Its columns then stay in the fastest cache.
const ROWS: usize = 512;
/// The rows that a block of positions should come to, and the most that it may.
const ROWS_OF_A_BLOCK: usize = 20_000;
const MAX_ROWS_OF_A_BLOCK: usize = 8_000_000;

/// The results of one choice in a block of positions, when its pattern matches certain heaps.
#[derive(Clone, Debug)]
pub(super) struct Results {
    choice: Arc<Choice>,
    /// The index of the heap that each part of the pattern stands for.
    pub places: Vec<usize>,
    /// A column for each size in the result. It includes the results that change nothing. In the
    /// other rows that are no move, the first size is negative and the rest are 0.
    pub sizes: Vec<Vec<i32>>,
    /// Whether the pattern is one heap, and some move leaves more sticks than that has.
    pub exceeds_heap: bool,
    /// The first row of each position, and then the number of rows.
    starts: Vec<usize>,
}

impl Results {
    pub fn new(choice: &Arc<Choice>, places: Vec<usize>) -> Self {
        let sizes = vec![Vec::new(); choice.results.len()];
        Self { choice: choice.clone(), places, sizes, exceeds_heap: false, starts: Vec::new() }
    }

    /// The rows of the block's position at `index`.
    pub fn rows(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1]
    }
}

/// Lists the moves of a *block* of positions, which differ only in that the last heap counts up.
/// It chooses the length of each block from the work that the one before took.
pub(super) struct BlockLister {
    pub choices: Vec<Results>,
    /// The operations that the last block took.
    pub operations: u64,
    length: usize,
}

impl BlockLister {
    pub fn new(choices: Vec<Results>) -> Self {
        Self { choices, operations: 0, length: 1 }
    }

    /// Lists the moves of `first` and the positions after it, and says for how many, up to `most`.
    pub fn list(&mut self, first: &[u64], most: usize) -> Option<usize> {
        self.operations = 0;
        if self.choices.is_empty() {
            return Some(most.min(ROWS));
        }
        let length = self.length.min(most);
        let Some(rows) = self.list_block(first, length) else {
            self.length = 1;
            return if length > 1 { self.list(first, 1) } else { None };
        };
        self.length = (length * ROWS_OF_A_BLOCK / rows.max(1)).clamp(1, ROWS.min(2 * self.length));
        Some(length)
    }

    fn list_block(&mut self, first: &[u64], length: usize) -> Option<usize> {
        let largest_heap = first.iter().max()? + length as u64;
        let mut rows = 0;
        for results in &mut self.choices {
            let cost = results.choice.cost;
            let allowed = ((MAX_OPERATIONS - self.operations) / cost) as usize;
            let allowed = allowed.min(MAX_ROWS_OF_A_BLOCK - rows);
            // The spare bits leave room for sums of the results, and for the steps of a division.
            let taken = match largest_number(&results.choice, largest_heap.into()).ilog2() {
                ..29 => Listing::<i32>::run(results, first, length, allowed),
                29..61 => Listing::<i64>::run(results, first, length, allowed),
                _ => None,
            }?;
            rows += taken;
            self.operations += cost * taken as u64;
        }
        Some(rows)
    }
}

/// A bound on the size of every number that occurs in `choice`, on heaps up to `largest_heap`.
fn largest_number(choice: &Choice, largest_heap: u128) -> u128 {
    let (mut bounds, mut largest) = (vec![largest_heap; choice.pattern.len()], largest_heap);
    for qualifier in &choice.qualifiers {
        match qualifier {
            Qualifier::If(test) => drop(bound(test, &bounds, &mut largest)),
            Qualifier::For { first, last, .. } => {
                let ends = [first, last].map(|end| bound(end, &bounds, &mut largest));
                bounds.push(ends[0].max(ends[1]));
            }
        }
    }
    for result in &choice.results {
        bound(result, &bounds, &mut largest);
    }
    largest
}

/// A bound on the absolute value of `expression`. It raises `largest` to that of each part.
fn bound(expression: &Expression, variables: &[u128], largest: &mut u128) -> u128 {
    let combine = |left: u128, right: u128| match expression {
        Expression::Apply(Operator::Add | Operator::Subtract, _) => left.saturating_add(right),
        Expression::Apply(Operator::Multiply, _) => left.saturating_mul(right),
        Expression::Apply(Operator::Divide, _) => left,
        Expression::Apply(Operator::Remainder, _) => right,
        Expression::Apply(Operator::Power, _) => left.saturating_pow(right.min(128) as u32),
        Expression::Apply(Operator::Xor | Operator::BitAnd | Operator::BitOr, _) => {
            left.max(right).saturating_mul(2)
        }
        _ => left.max(right),
    };
    let operands = expression.operands().iter().map(|operand| bound(operand, variables, largest));
    let of_operands = operands.reduce(combine).unwrap_or(0);
    let own = match expression {
        Expression::Number(number) => number.unsigned_abs(),
        Expression::Name(name) => variables[name.index],
        Expression::Compare(..) | Expression::Apply(Operator::Not | Operator::Prime, _) => 1,
        Expression::Apply(Operator::Isqrt, _) => of_operands.isqrt(),
        Expression::Apply(..) => of_operands,
    };
    *largest = own.max(*largest);
    own.max(1)
}

/// The integer type of a column.
trait Integer:
    Copy
    + Ord
    + From<bool>
    + Into<i64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    const ZERO: Self;
    const ONE: Self;

    /// The low bits of `number`.
    fn of(number: i64) -> Self;

    /// The column in 32 bits. A number that is too large becomes one that is no heap of any table.
    fn narrow(column: &[Self]) -> Cow<'_, [i32]>;

    /// A whole number less than 1 away from the exact quotient.
    fn rough_quotient(self, divisor: Self) -> Self;
}

impl Integer for i32 {
    const ZERO: Self = 0;
    const ONE: Self = 1;

    fn of(number: i64) -> Self {
        number as Self
    }

    fn narrow(column: &[Self]) -> Cow<'_, [i32]> {
        column.into()
    }

    /// Vectors divide only in floating point. Adding 1.5 * 2^52 rounds to a whole number, and
    /// leaves it in the low bits. By a constant, the compiler works out the reciprocal only once.
    fn rough_quotient(self, divisor: Self) -> Self {
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        (f64::from(self) * f64::from(divisor).recip() + ROUNDER).to_bits() as Self
    }
}

impl Integer for i64 {
    const ZERO: Self = 0;
    const ONE: Self = 1;

    fn of(number: i64) -> Self {
        number
    }

    fn narrow(column: &[Self]) -> Cow<'_, [i32]> {
        column.iter().map(|&number| number.clamp(-1, 1 << 30) as i32).collect()
    }

    fn rough_quotient(self, divisor: Self) -> Self {
        self / divisor
    }
}

struct Batch<T> {
    variables: Vec<[T; ROWS]>,
    /// For each run of rows, the index in the block of their position, and the row after them.
    origins: Vec<(usize, usize)>,
    /// 1 for the rows that have passed every test so far, and 0 for the others.
    active: [T; ROWS],
    rows: usize,
}

impl<T: Integer> Batch<T> {
    fn new(variables: usize) -> Self {
        let variables = vec![[T::ZERO; ROWS]; variables];
        Self { variables, origins: Vec::new(), active: [T::ONE; ROWS], rows: 0 }
    }

    fn clear(&mut self) {
        self.origins.clear();
        self.active.fill(T::ONE);
        self.rows = 0;
    }

    /// Writes the value of each `active` row to `out`, and some number within the bound to the others.
    fn evaluate(&self, expression: &Expression, active: &[T], out: &mut [T]) -> Option<()> {
        let (operator, operands) = match expression {
            Expression::Number(number) => {
                out.fill(T::of(*number as i64));
                return Some(());
            }
            Expression::Name(name) => {
                out.copy_from_slice(&self.variables[name.index][..out.len()]);
                return Some(());
            }
            Expression::Compare(operators, operands) if operators.len() > 1 => {
                return self.evaluate_chain(operators, operands, active, out);
            }
            Expression::Compare(operators, operands) => (operators[0], operands),
            Expression::Apply(operator, operands) => (*operator, operands),
        };
        self.evaluate(&operands[0], active, out)?;
        if operator.is_unary() {
            return apply(operator, out, Constant(T::ZERO), active);
        }
        operands[1..].iter().try_for_each(|operand| match operand {
            Expression::Number(number) => {
                apply(operator, out, Constant(T::of(*number as i64)), active)
            }
            Expression::Name(name) => {
                apply(operator, out, Column(&self.variables[name.index]), active)
            }
            _ => {
                let right = &mut [T::ZERO; ROWS][..out.len()];
                let needed = needs_right_operand(operator, out, active);
                self.evaluate(operand, needed.as_deref().unwrap_or(active), right)?;
                apply(operator, out, Column(right), active)
            }
        })
    }

    fn evaluate_chain(
        &self,
        operators: &[Operator],
        operands: &[Expression],
        active: &[T],
        out: &mut [T],
    ) -> Option<()> {
        let (mut left, mut right) = (vec![T::ZERO; out.len()], vec![T::ZERO; out.len()]);
        out.copy_from_slice(&active[..out.len()]);
        self.evaluate(&operands[0], out, &mut left)?;
        for (&operator, operand) in operators.iter().zip(&operands[1..]) {
            self.evaluate(operand, out, &mut right)?;
            apply(operator, &mut left, Column(&right), out)?;
            combine(out, Column(&left), T::bitand);
            (left, right) = (right, left);
        }
        Some(())
    }
}

/// For `and` and `or`, the rows in which the left operand does not settle the matter.
fn needs_right_operand<T: Integer>(operator: Operator, left: &[T], active: &[T]) -> Option<Vec<T>> {
    matches!(operator, Operator::And | Operator::Or).then(|| {
        let (mut needed, is_or) = (left.to_vec(), operator == Operator::Or);
        combine(&mut needed, Column(active), |left, active| {
            active & T::from((left == T::ZERO) == is_or)
        });
        needed
    })
}

#[derive(Clone, Copy)]
enum Operand<'a, T> {
    Constant(T),
    Column(&'a [T]),
}

/// Runs a loop, compiled for AVX2 if the processor has that.
fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has AVX2, as just checked.
        #[expect(unsafe_code, reason = "instructions that not every x86-64 processor has")]
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Replaces each number of `left` by `operation` of it and `right`. It gives the bitwise
/// or of the results, which shows whether any is other than 0, or is negative.
fn combine<T: Integer>(left: &mut [T], right: Operand<T>, operation: impl Fn(T, T) -> T) -> T {
    with_vectors(
        // Only inlined code gets its caller's instruction set.
        #[inline(always)]
        move || {
            let mut bits = T::ZERO;
            let mut update = |left: &mut T, right: T| {
                *left = operation(*left, right);
                bits = bits | *left;
            };
            match right {
                Constant(right) => {
                    for left in left {
                        update(left, right);
                    }
                }
                Column(right) => {
                    for row in 0..left.len().min(right.len()) {
                        update(&mut left[row], right[row]);
                    }
                }
            }
            bits
        },
    )
}

/// Replaces each number of `left` by the result of `operator`.
fn apply<T: Integer>(
    operator: Operator,
    left: &mut [T],
    right: Operand<T>,
    active: &[T],
) -> Option<()> {
    let is_at_fault = |active, divisor| active & T::from(divisor == T::ZERO);
    let divides_by_zero = || match right {
        Constant(divisor) if divisor != T::ZERO => false,
        _ => combine(&mut active[..left.len()].to_vec(), right, is_at_fault) != T::ZERO,
    };
    match operator {
        Operator::Divide | Operator::Remainder if divides_by_zero() => return None,
        Operator::Divide => combine(left, right, |a, b| divide(a, b).0),
        Operator::Remainder => combine(left, right, |a, b| divide(a, b).1),
        Operator::Or => combine(left, right, |a, b| if a == T::ZERO { b } else { a }),
        Operator::And => combine(left, right, |a, b| if a == T::ZERO { a } else { b }),
        Operator::Equal | Operator::Not => combine(left, right, |a, b| T::from(a == b)),
        Operator::Unequal => combine(left, right, |a, b| T::from(a != b)),
        Operator::AtMost => combine(left, right, |a, b| T::from(a <= b)),
        Operator::AtLeast => combine(left, right, |a, b| T::from(a >= b)),
        Operator::Less => combine(left, right, |a, b| T::from(a < b)),
        Operator::Greater => combine(left, right, |a, b| T::from(a > b)),
        Operator::Add => combine(left, right, T::add),
        Operator::Subtract => combine(left, right, T::sub),
        Operator::Multiply => combine(left, right, T::mul),
        Operator::Negate => combine(left, right, |a, _| -a),
        Operator::Min => combine(left, right, T::min),
        Operator::Max => combine(left, right, T::max),
        Operator::Abs => combine(left, right, |a, _| a.max(-a)),
        Operator::Xor => combine(left, right, T::bitxor),
        Operator::BitAnd => combine(left, right, T::bitand),
        Operator::BitOr => combine(left, right, T::bitor),
        Operator::Power | Operator::Gcd | Operator::Isqrt | Operator::Prime => {
            return apply_by_rows(operator, left, right, active);
        }
    };
    Some(())
}

/// The same for the operators that vectors cannot do.
fn apply_by_rows<T: Integer>(
    operator: Operator,
    left: &mut [T],
    right: Operand<T>,
    active: &[T],
) -> Option<()> {
    for (row, left) in left.iter_mut().enumerate() {
        let right = match right {
            Constant(right) => right,
            Column(right) => right[row],
        };
        let exact = |a: i64, b: i64| operator.apply(a.into(), b.into()).ok();
        *left = if active[row] == T::ZERO {
            T::ZERO
        } else {
            T::of(exact((*left).into(), right.into())? as i64)
        };
    }
    Some(())
}

/// The quotient and remainder as in Python. A divisor of 0, in an inactive row, counts as 1.
#[inline]
fn divide<T: Integer>(dividend: T, divisor: T) -> (T, T) {
    let divisor = divisor + T::from(divisor == T::ZERO);
    let quotient = dividend.rough_quotient(divisor);
    let remainder = dividend - quotient * divisor;
    let excess = T::from(remainder != T::ZERO && (remainder ^ divisor) < T::ZERO);
    (quotient - excess, remainder + (divisor & -excess))
}

/// The work on one choice in one block.
struct Listing<'a, T> {
    choice: &'a Choice,
    results: &'a mut Results,
    rows_left: usize,
    /// Columns for the work on each batch, which would take time to clear anew.
    spare: [[T; ROWS]; 3],
}

impl<T: Integer> Listing<'_, T> {
    /// Fills `results` for a block, and says how many rows that took, unless they are over `allowed`.
    fn run(results: &mut Results, first: &[u64], length: usize, allowed: usize) -> Option<usize> {
        let choice = &*results.choice.clone();
        let pattern = &choice.pattern;
        let Results { places, sizes, exceeds_heap, starts, .. } = results;
        sizes.iter_mut().for_each(Vec::clear);
        (*exceeds_heap, *starts) = (false, vec![0; length + 1]);
        let mut batch = Batch::new(pattern.len());
        for row in 0..length {
            let size =
                |place: usize| first[place] + if place + 1 == first.len() { row as u64 } else { 0 };
            if pattern.iter().zip(&*places).all(|(heap, &place)| heap.matches(size(place))) {
                for (column, &place) in batch.variables.iter_mut().zip(&*places) {
                    column[batch.rows] = T::of(size(place).cast_signed());
                }
                batch.origins.push((row, batch.rows + 1));
                batch.rows += 1;
            }
        }
        let (rows_left, spare) = (allowed.checked_sub(length)?, [[T::ZERO; ROWS]; 3]);
        let mut listing = Listing { choice, results, rows_left, spare };
        listing.qualify(&choice.qualifiers, &mut batch)?;
        // So far each position has had its number of rows, in the entry after its own.
        let starts = &mut listing.results.starts;
        (0..length).for_each(|index| starts[index + 1] += starts[index]);
        Some(allowed - listing.rows_left)
    }

    /// Runs the loops and tests that are left, on the active rows of `batch`.
    fn qualify(&mut self, qualifiers: &[Qualifier], batch: &mut Batch<T>) -> Option<()> {
        for (index, qualifier) in qualifiers.iter().enumerate() {
            match qualifier {
                Qualifier::For { first, last, .. } => {
                    return self.expand(first, last, &qualifiers[index + 1..], batch);
                }
                Qualifier::If(test) => {
                    let passed = &mut self.spare[0][..batch.rows];
                    batch.evaluate(test, &batch.active, passed)?;
                    let stays = |active, passed| active & T::from(passed != T::ZERO);
                    if combine(&mut batch.active, Column(passed), stays) == T::ZERO {
                        return Some(());
                    }
                }
            }
        }
        self.give_results(batch)
    }

    /// Makes a row for each value of a loop in each active row of `outer`, and goes on with those.
    fn expand(
        &mut self,
        first: &Expression,
        last: &Expression,
        rest: &[Qualifier],
        outer: &Batch<T>,
    ) -> Option<()> {
        let (mut firsts, mut lasts) = (vec![T::ZERO; outer.rows], vec![T::ZERO; outer.rows]);
        outer.evaluate(first, &outer.active, &mut firsts)?;
        outer.evaluate(last, &outer.active, &mut lasts)?;
        let counting: Vec<T> = (0..ROWS).map(|row| T::of(row.cast_signed() as i64)).collect();
        let mut inner = Box::new(Batch::new(outer.variables.len() + 1));
        let mut origins = outer.origins.iter().peekable();
        for row in (0..outer.rows).filter(|&row| outer.active[row] != T::ZERO) {
            while origins.next_if(|&&(_, end)| end <= row).is_some() {}
            let &&(origin, _) = origins.peek()?;
            let mut next = firsts[row];
            let mut left = usize::try_from((lasts[row] - next).into().max(-1) + 1).ok()?;
            self.rows_left = self.rows_left.checked_sub(left)?;
            while left > 0 {
                let added = left.min(ROWS - inner.rows);
                let rows = inner.rows..inner.rows + added;
                let (counter, copies) = inner.variables.split_last_mut()?;
                for (column, source) in copies.iter_mut().zip(&outer.variables) {
                    combine(&mut column[rows.clone()], Constant(source[row]), |_, it| it);
                }
                combine(&mut counter[rows.clone()], Column(&counting), move |_, it| next + it);
                inner.origins.push((origin, rows.end));
                (inner.rows, left, next) =
                    (rows.end, left - added, next + counting[added - 1] + T::ONE);
                if inner.rows == ROWS {
                    self.qualify(rest, &mut inner)?;
                    inner.clear();
                }
            }
        }
        self.qualify(rest, &mut inner)
    }

    fn give_results(&mut self, batch: &Batch<T>) -> Option<()> {
        let (rows, results) = (batch.rows, &mut *self.results);
        let [column, signs, left_over] = self.spare.each_mut().map(|it| &mut it[..rows]);
        // A row of `signs` is negative if it is inactive or has a negative size, and so is no move.
        let mut all_signs = combine(signs, Column(&batch.active), |_, active| active - T::ONE);
        let mut all_left_over = T::ZERO;
        left_over.copy_from_slice(&batch.variables[0][..rows]);
        for (result, sizes) in self.choice.results.iter().zip(&mut results.sizes) {
            batch.evaluate(result, &batch.active, column)?;
            all_signs = combine(signs, Column(column), T::bitor);
            if results.places.len() == 1 {
                all_left_over = combine(left_over, Column(column), T::sub);
            }
            sizes.extend_from_slice(&T::narrow(column));
        }
        results.exceeds_heap |= all_left_over < T::ZERO
            && combine(left_over, Column(signs), |left, sign| left & (sign ^ -T::ONE)) < T::ZERO;
        if all_signs < T::ZERO {
            let signs = T::narrow(signs);
            for (index, sizes) in results.sizes.iter_mut().enumerate() {
                let (sizes, signs) = (sizes.rchunks_mut(rows).next()?, Column(&signs[..]));
                match index {
                    0 => combine(sizes, signs, |size, sign| size | (sign & i32::MIN)),
                    _ => combine(sizes, signs, |size, sign| size.min(sign | i32::MAX).max(0)),
                };
            }
        }
        let mut start = 0;
        for &(origin, end) in &batch.origins {
            results.starts[origin + 1] += end - start;
            start = end;
        }
        Some(())
    }
}
