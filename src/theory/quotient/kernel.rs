//! Taking the rest of a quotient from the game's nim-values, once large heaps behave as in normal
//! play.
//!
//! The *kernel* of a quotient is its least ideal. It is a group, whose identity we call `z`. Suppose
//! that it copies the nim-values: `z` times a heap's element stands for that heap's value, a product
//! stands for the xor, and `z` is its only P-element. Then a position that has a heap in the kernel
//! is P just if its value is 0.
//!
//! Suppose too that no move takes more than `k` sticks, and that the heaps from `s` up to `2s + k`
//! are in the kernel. Every move in a larger heap leaves a part of at least `s`. So, by induction on
//! play, a position with a larger heap is P just if its value is 0, and that heap has the kernel's
//! element for its value. A value that the kernel lacks doubles the kernel, and changes nothing else.

use std::task::Poll;

use super::monoid::{Cayley, Class};
use super::{Element, Quotient};
use crate::game::Game;
use crate::search::{Budget, Halt};
use crate::theory::values::NimValues;

/// The most heaps that one step checks or adds.
const HEAPS_A_STEP: usize = 4096;
/// The work that is counted for each heap beyond that of its nim-value. It is enough to keep the
/// searches for a period coming when the values repeat, and so cost nothing.
const WORK_A_HEAP: u64 = 80;

/// A kernel that seems to copy the nim-values, with those values.
#[derive(Debug)]
pub(super) struct Kernel {
    values: NimValues,
    /// The work that the values had taken when they last reported.
    values_work: u64,
    /// The element for each nim-value, up to a power of two. The first is `z`.
    elements: Vec<Element>,
    /// How many heaps, from 0, are known to fit it.
    checked: usize,
}

impl Kernel {
    /// The kernel, if the game splits heaps, and the quotient's heaps from some `s` through
    /// `2s + k` are in it. [`Self::check`] tests the other conditions.
    pub fn find(game: &Game, quotient: &Quotient, threads: usize, work: &mut u64) -> Option<Self> {
        let code = game.as_code().filter(|code| code.splits() && code.digits().is_some())?;
        let start = quotient.last_heap().checked_sub(code.largest_take())? as usize / 2;
        let z = kernel_identity(quotient);
        let large = quotient.heaps[start..].iter().rev();
        let inside = large.take_while(|&&element| quotient.times(z, element) == element).count();
        *work += (50 + 2 * inside) as u64;
        (start > 0 && start + inside == quotient.heaps.len() && quotient.is_p(z)).then(|| {
            let mut values = NimValues::new(game);
            values.set_threads(threads);
            Self { values, values_work: 0, elements: vec![z], checked: 0 }
        })
    }

    /// Compares some more heaps with their nim-values. Ready with whether the kernel copies them.
    pub fn check(&mut self, quotient: &Quotient, work: &mut u64) -> Result<Poll<bool>, Halt> {
        // The values' own work may vary with the processor. It is left out, so that the builder
        // goes on in the same way everywhere if the check fails.
        let last = self.compute_values(self.checked, quotient.last_heap(), &mut 0)?;
        *work += WORK_A_HEAP * (last + 1 - self.checked) as u64;
        for heap in self.checked..=last {
            let element = quotient.times(self.elements[0], quotient.heaps[heap]);
            if self.value(heap) == self.elements.len() && !self.double(element, quotient) {
                return Ok(Poll::Ready(false));
            }
            if self.elements.get(self.value(heap)) != Some(&element) {
                return Ok(Poll::Ready(false));
            }
        }
        self.checked = last + 1;
        Ok(if self.checked == quotient.heaps.len() { Poll::Ready(true) } else { Poll::Pending })
    }

    /// Adds some heaps, up to `goal` at most, to a quotient that has passed the check. False if the
    /// next heap has a value that the kernel lacks.
    pub fn extend(
        &mut self,
        quotient: &mut Quotient,
        goal: u64,
        work: &mut u64,
    ) -> Result<bool, Halt> {
        let next = quotient.heaps.len();
        let last = self.compute_values(next, goal, work)?;
        quotient.heaps.extend((next..=last).map_while(|heap| self.elements.get(self.value(heap))));
        *work += WORK_A_HEAP * (quotient.heaps.len() - next) as u64;
        Ok(last < next || quotient.heaps.len() > next)
    }

    /// The order that the quotient has with the next power of two among its values.
    pub fn next_order(&self, quotient: &Quotient) -> usize {
        quotient.order() + self.elements.len()
    }

    /// The monoid with a generator for that value. The old elements keep their numbers, and the
    /// generator times the element for `v` has the number `order + v`.
    pub fn next_monoid(&self, quotient: &Quotient) -> Cayley {
        let order = quotient.order();
        let mut value_of = vec![0; order];
        self.elements.iter().zip(0..).for_each(|(element, v)| value_of[element.index()] = v);
        let value = |x: Class| value_of[quotient.times(self.elements[0], Element(x)).index()];
        let mut monoid = Cayley::new(self.next_order(quotient));
        for action in &quotient.monoid.actions {
            monoid.adjoin(|x| match x.checked_sub(order) {
                None => action[x],
                Some(v) => (order + (v ^ value(action[0]))) as Class,
            });
        }
        monoid.adjoin(|x| match x.checked_sub(order) {
            None => (order + value(x as Class)) as Class,
            Some(v) => self.elements[v].0,
        });
        monoid
    }

    /// Takes `element` for the next power of two. False if that does not make a copy of the values
    /// in which only 0 is P.
    pub fn double(&mut self, element: Element, quotient: &Quotient) -> bool {
        let old = self.elements.len();
        self.elements.extend_from_within(..);
        self.elements[old..].iter_mut().for_each(|new| *new = quotient.times(*new, element));
        quotient.times(element, element) == self.elements[0]
            && !self.elements[old..].iter().any(|&new| quotient.is_p(new))
    }

    /// Works a little towards the value of `goal`, unless that of `next` is known. It gives the
    /// last heap for this step, which is `next − 1` if no new value is known yet.
    fn compute_values(&mut self, next: usize, goal: u64, work: &mut u64) -> Result<usize, Halt> {
        if self.values.get(next as u64).is_none() {
            match self.values.reach(goal, Budget::default().with_work(0)) {
                Err(Halt::Work) => {
                    let total = self.values.work();
                    *work += total - std::mem::replace(&mut self.values_work, total);
                }
                Ok(()) if self.values.get(next as u64).is_none() => {
                    return Err(Halt::Heaps(self.values.last_heap()));
                }
                other => other?,
            }
        }
        let known = if self.values.period().is_some() { goal } else { self.values.last_heap() };
        Ok(known.min(goal).min((next + next.min(HEAPS_A_STEP)) as u64) as usize)
    }

    fn value(&self, heap: usize) -> usize {
        self.values.get(heap as u64).expect("only heaps with known values are looked at") as usize
    }
}

/// The product of all generators is in the kernel, and so one of its powers is the identity there.
fn kernel_identity(quotient: &Quotient) -> Element {
    let all = Element(quotient.monoid.actions.iter().fold(0, |x, action| action[usize::from(x)]));
    let mut power = all;
    while quotient.times(power, power) != power {
        power = quotient.times(power, all);
    }
    power
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::quotient::Bits;
    use crate::theory::quotient::builder::tests::quotient_to;

    /// Whether the nim-values may take over from this quotient.
    fn takes_over(game: &Game, quotient: &Quotient) -> bool {
        let Some(mut kernel) = Kernel::find(game, quotient, 1, &mut 0) else { return false };
        loop {
            if let Poll::Ready(verdict) = kernel.check(quotient, &mut 0).unwrap() {
                return verdict;
            }
        }
    }

    #[test]
    fn the_values_take_over_only_after_the_whole_run_of_heaps_in_the_kernel() {
        let kayles: Game = "kayles".parse().unwrap();
        let whole = quotient_to(&kayles, 160);
        let z = kernel_identity(&whole);
        let start = 1 + whole.heaps.iter().rposition(|&x| whole.times(z, x) != x).unwrap() as u64;
        assert!(!takes_over(&kayles, &quotient_to(&kayles, 2 * start + 1)));
        assert!(takes_over(&kayles, &quotient_to(&kayles, 2 * start + 2)));
    }

    #[test]
    fn a_kernel_that_does_not_copy_the_values_is_not_used() {
        let kayles: Game = "kayles".parse().unwrap();
        let right = quotient_to(&kayles, 160);
        assert!(takes_over(&kayles, &right));

        let mut swapped = right.clone();
        swapped.heaps.swap(150, 151);
        assert!(!takes_over(&kayles, &swapped));

        let mut with_two_losses = right.clone();
        with_two_losses.p.add(right.heaps[150].0);
        assert!(!takes_over(&kayles, &with_two_losses));
    }
}
