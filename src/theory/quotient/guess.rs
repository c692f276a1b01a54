//! A short cut to the next quotient, after a long run of heaps that needed no new element.
//!
//! The tower would need a level for each heap of that run. But heaps that have had the same element
//! for so long nearly always keep it. So a second tower takes them for the same game, and its
//! quotient is then verified against the true options of every heap. A wrong guess is dropped.

use std::task::{Poll, ready};

use super::Quotient;
use super::extension::Extension;
use super::forms::Forms;
use super::table::Tabulation;
use crate::game::Game;

/// A guess that multiplies the order by more than this is taken to have gone astray.
const MAX_GROWTH: usize = 3;

#[derive(Debug)]
pub(super) enum Guess {
    Raise(Forms),
    Tabulate(Tabulation),
    Verify(Quotient, Extension),
}

impl Guess {
    /// Starts on the first heap beyond `known`.
    pub fn new(known: &Quotient, max_order: usize) -> Self {
        Self::Raise(Forms::assuming(known, max_order.min(MAX_GROWTH * known.order())))
    }

    /// Ready with whether the guess is proved. It is then left in the state [`Guess::Verify`].
    pub fn step(&mut self, game: &Game, heap: usize, work: &mut u64) -> Poll<bool> {
        match self {
            Self::Raise(forms) => match forms.step(game, heap, work) {
                Ok(Poll::Pending) => {}
                Ok(Poll::Ready(())) => *self = Self::Tabulate(Tabulation::new(forms, work)),
                Err(_) => return Poll::Ready(false),
            },
            Self::Tabulate(tabulation) => {
                let quotient = ready!(tabulation.step(work));
                let extension = Extension::new(game, &quotient, work);
                *self = Self::Verify(quotient, extension);
            }
            Self::Verify(quotient, extension) => return extension.verify(quotient, work),
        }
        Poll::Pending
    }

    /// The memory in use, or soon to be.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Raise(forms) => forms.bytes() + Tabulation::bytes(forms.tower.top().order()),
            Self::Tabulate(_) => 0,
            Self::Verify(quotient, _) => quotient.bytes() + Extension::bytes(quotient.order()),
        }
    }
}
