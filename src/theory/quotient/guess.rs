//! A short cut to the next quotient, after a long run of heaps that needed no new element.
//!
//! The tower would need a level for each heap of that run. But heaps that have had the same element
//! for so long nearly always keep it. So a second tower takes them for the same game, and its
//! quotient is then verified against the true options of every heap. A wrong guess is dropped.

use std::task::{Poll, ready};

use super::Quotient;
use super::extension::Extension;
use super::forms::Forms;
use super::limits::{Limit, Limits};
use super::table::Tabulation;
use crate::game::Game;

/// A guess that multiplies the order by more than this is taken to have gone astray.
const MAX_GROWTH: usize = 3;

#[derive(Debug)]
pub(super) enum Guess {
    Raise(Forms),
    Tabulate(Tabulation),
    Verify(Quotient, Box<Extension>),
}

impl Guess {
    /// Starts on the first heap beyond `known`.
    pub fn new(known: &Quotient, limits: Limits) -> Self {
        Self::Raise(Forms::assuming(known, limits.largest_order().min(MAX_GROWTH * known.order())))
    }

    /// Ready with whether the guess is proved. It is then left in the state [`Guess::Verify`].
    /// To pass the limit on order is an error, for the full tower would take far longer to do so.
    pub fn step(
        &mut self,
        game: &Game,
        heap: usize,
        limits: Limits,
        work: &mut u64,
    ) -> Poll<Result<bool, Limit>> {
        match self {
            Self::Raise(forms) => match forms.step(game, heap, work) {
                Ok(Poll::Pending) => {}
                Ok(Poll::Ready(())) => *self = Self::Tabulate(Tabulation::new(forms, work)),
                Err(limit) if limit == Limit::Order(limits.largest_order()) => {
                    return Poll::Ready(Err(limit));
                }
                Err(_) => return Poll::Ready(Ok(false)),
            },
            Self::Tabulate(tabulation) => {
                let quotient = ready!(tabulation.step(work));
                let extension = Extension::new(game, &quotient, work);
                *self = Self::Verify(quotient, Box::new(extension));
            }
            Self::Verify(quotient, extension) => return extension.verify(quotient, work).map(Ok),
        }
        Poll::Pending
    }

    /// The memory in use, or soon to be.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Raise(forms) => forms.bytes() + Tabulation::bytes(forms.tower.top().order()),
            Self::Tabulate(tabulation) => Tabulation::bytes(tabulation.order()),
            Self::Verify(quotient, _) => quotient.bytes() + Extension::bytes(quotient.order()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::super::{Element, QuotientBuilder};
    use super::*;

    fn finish<T>(mut step: impl FnMut(&mut u64) -> Poll<T>) -> T {
        loop {
            if let Poll::Ready(result) = step(&mut 0) {
                return result;
            }
        }
    }

    fn quotient_to(game: &Game, heap: usize) -> Quotient {
        let mut builder = QuotientBuilder::new(game);
        builder.reach(heap as u64, &mut |_| ControlFlow::Continue(())).unwrap();
        builder.quotient().clone()
    }

    /// The builder guesses only where that is all but sure to work. Here it guesses at every growth.
    #[test]
    fn a_guess_is_proved_only_if_it_is_the_quotient() {
        let mut verdicts = [0, 0];
        for (code, last) in [("0.77", 27), ("0.07", 30), ("0.4107", 35), ("0.15", 30), ("0.6", 16)]
        {
            let game: Game = code.parse().unwrap();
            for heap in 1..=last {
                let (known, right) = (quotient_to(&game, heap - 1), quotient_to(&game, heap));
                let mut guess = Guess::new(&known, Limits::default());
                let is_proved =
                    finish(|work| guess.step(&game, heap, Limits::default(), work)).unwrap();
                if let Guess::Verify(found, _) = guess {
                    let is_right =
                        (found.table, found.p, found.heaps) == (right.table, right.p, right.heaps);
                    assert_eq!(is_proved, is_right, "{code} at heap {heap}");
                    verdicts[usize::from(is_proved)] += 1;
                } else {
                    assert!(!is_proved, "{code} at heap {heap}");
                }
            }
        }
        assert!(verdicts.iter().all(|&count| count > 0), "wrong and right guesses: {verdicts:?}");
    }

    /// Each generator recurs among the heaps, so that no change is a mere renaming.
    #[test]
    fn any_wrong_element_of_a_heap_breaks_a_law() {
        for (code, last, heaps) in
            [("0.77", 50, 0..=30), ("0.123", 20, 0..=12), ("0.156", 600, 590..=592)]
        {
            let game: Game = code.parse().unwrap();
            let right = quotient_to(&game, last);
            for (heap, element) in heaps.flat_map(|heap| right.elements().map(move |x| (heap, x))) {
                let mut quotient = right.clone();
                let was: Element = std::mem::replace(&mut quotient.heaps[heap], element);
                let mut extension = Extension::new(&game, &quotient, &mut 0);
                let is_lawful = finish(|work| extension.verify(&quotient, work));
                assert_eq!(is_lawful, element == was, "{code}, heap {heap} as {element:?}");
            }
        }
    }
}
