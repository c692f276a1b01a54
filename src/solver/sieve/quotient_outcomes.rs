//! What the partial quotient says of positions in which at most one heap lies beyond it.
//!
//! It decides a position only if it covers every heap. But if it covers all but one, and that
//! one has a move to covered heaps that leaves a P-position, the position is a win.

use super::options::{Change, OptionLists};
use crate::search::{Halt, Limits, Outcome};
use crate::theory::Valuation;
use crate::theory::quotient::{Bits, ClassSet, Element, Quotient, empty_set};

#[derive(Default)]
pub(super) struct QuotientOutcomes {
    /// The last heap of the quotient that all of this was read from.
    read_from: Option<u64>,
    /// By heap. A heap of 0 is the identity.
    elements: Vec<Option<Element>>,
    /// The products of no star and of one.
    stars: [Option<Element>; 2],
    /// By heap, the set of the elements beside which it makes a known win.
    wins: Vec<Box<[u64]>>,
    /// By element, the set of those with which it makes a P-position, once that is needed.
    complements: Vec<Option<ClassSet>>,
}

impl QuotientOutcomes {
    pub fn cover(&self, largest: u64, quotient: &Quotient) -> bool {
        self.read_from == Some(quotient.last_heap()) && largest < self.wins.len() as u64
    }

    /// Catches up with the heaps that are listed, and with a quotient that has grown.
    pub fn update(
        &mut self,
        options: &OptionLists,
        quotient: &Quotient,
        limits: &Limits,
    ) -> Result<(), Halt> {
        if self.read_from != Some(quotient.last_heap()) {
            let stars = [Some(Element::IDENTITY), quotient.element(options.star_heap().into())];
            let (read_from, complements) =
                (Some(quotient.last_heap()), vec![None; quotient.order()]);
            *self = Self { read_from, stars, complements, ..Self::default() };
        }
        for (size, heap) in options.heaps().iter().enumerate().skip(self.wins.len()) {
            limits.check()?;
            let element = quotient.element(size as u64);
            let mut wins = empty_set(quotient.order());
            if let Some(element) = element {
                wins.fill(u64::MAX);
                wins.subtract(self.complement(element, quotient));
            } else {
                for change in &heap.changes {
                    let [smaller, larger] = change.parts.map(|part| self.element(part));
                    let parts = times(quotient, smaller, larger);
                    if let Some(left) = times(quotient, parts, self.star(change.flips_star)) {
                        wins.unite(self.complement(left, quotient));
                    }
                }
            }
            self.elements.push(element);
            self.wins.push(wins.into_boxed_slice());
        }
        Ok(())
    }

    #[inline]
    fn element(&self, heap: u16) -> Option<Element> {
        self.elements[usize::from(heap)]
    }

    #[inline]
    fn star(&self, present: bool) -> Option<Element> {
        self.stars[usize::from(present)]
    }

    /// Whether a reduced heap beside heaps of the element `others` is known to make a win. For a heap that the quotient
    /// covers, the position is otherwise a loss.
    #[inline]
    fn wins(&self, heap: u16, others: Element) -> bool {
        self.wins[usize::from(heap)].has(others.0)
    }

    fn complement(&mut self, element: Element, quotient: &Quotient) -> &[u64] {
        self.complements[element.index()].get_or_insert_with(|| {
            let mut set = empty_set(quotient.order());
            quotient.add_complement(element.0, &mut set);
            set
        })
    }
}

/// Some heaps, of which the quotient covers all but perhaps the largest, beside which a move is
/// made.
pub(super) struct OtherHeaps<'a> {
    outcomes: &'a QuotientOutcomes,
    quotient: &'a Quotient,
    top: u16,
    /// Their element without the largest, and with it; each as the star is, and with it flipped.
    without_top: [Option<Element>; 2],
    with_top: [Option<Element>; 2],
}

impl<'a> OtherHeaps<'a> {
    /// `groups` are sizes with their counts, from the largest.
    #[inline]
    pub fn of(
        mut groups: impl Iterator<Item = (u64, u64)>,
        star: bool,
        (outcomes, quotient): (&'a QuotientOutcomes, &'a Quotient),
    ) -> Option<Self> {
        let (top, count) = groups.next().unwrap_or((0, 1));
        let mut below = if count > 1 {
            quotient.repeated(outcomes.element(top as u16)?, count - 1)
        } else {
            Element::IDENTITY
        };
        for (size, count) in groups {
            below = quotient.times(below, quotient.repeated(outcomes.element(size as u16)?, count));
        }
        let without = |star| times(quotient, Some(below), outcomes.star(star));
        let with = |without| times(quotient, without, outcomes.element(top as u16));
        let without_top = [without(star), without(!star)];
        let with_top = [with(without_top[0]), with(without_top[1])];
        Some(Self { outcomes, quotient, top: top as u16, without_top, with_top })
    }

    /// The outcome of these heaps alone.
    pub fn outcome(&self) -> Outcome {
        match self.without_top[0].map(|others| self.outcomes.wins(self.top, others)) {
            Some(true) => Outcome::Win,
            Some(false) if self.with_top[0].is_some() => Outcome::Loss,
            _ => Outcome::Unknown,
        }
    }

    /// Whether these heaps, with what `change` leaves, are known to make a win.
    #[inline]
    pub fn refute(&self, change: &Change) -> bool {
        let Self { outcomes, quotient, .. } = self;
        let ([smaller, larger], flips) = (change.parts, usize::from(change.flips_star));
        let (largest, others) = if larger > self.top {
            (larger, self.with_top[flips])
        } else {
            (self.top, times(quotient, self.without_top[flips], outcomes.element(larger)))
        };
        times(quotient, others, outcomes.element(smaller))
            .is_some_and(|others| outcomes.wins(largest, others))
    }
}

/// The product, if both are covered.
#[inline]
fn times(quotient: &Quotient, left: Option<Element>, right: Option<Element>) -> Option<Element> {
    Some(quotient.times(left?, right?))
}
