//! The search of `bouton period`, which may go past what memory holds. It decides when to keep only
//! a `window` of the values and when to go back to all of them, and it saves and resumes the work.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::array::ValueArray;
use super::non_octal::NonOctalValues;
use super::octal::{OctalValues, Sequence};
use super::window::{MIN_DEPTH, WindowProgress, WindowSearch};
use super::{Computation, NimValues};
use crate::game::Game;
use crate::search::{Budget, Halt};

/// No computed value is above both this and its heap, since with splits time grows with the square
/// of the values.
const MAX_VALUE: u32 = 1 << 22;

impl NimValues {
    /// Like [`Self::reach`], but in a sparse game it may drop all but the first and the last
    /// values, and so go beyond [`Self::MAX_HEAP`].
    #[doc(hidden)]
    pub fn search_period<'a>(
        &mut self,
        heap: u64,
        budget: impl Into<Budget<'a>>,
    ) -> Result<(), Halt> {
        // A formula's period does not depend on the heaps that are asked for.
        let heap = if self.last_computed().is_some() { heap } else { u64::MAX };
        self.search_at_depth(heap, MIN_DEPTH, &mut budget.into())
    }

    pub(super) fn search_at_depth(
        &mut self,
        heap: u64,
        min_depth: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.run(heap, budget, |values| {
            if values.last_computed().is_some_and(|last| last < heap) {
                values.change_computation(min_depth);
            }
            values.advance(heap)
        })
    }

    /// Whether the search ended because the next heap needs values that were dropped.
    pub(crate) fn is_stuck(&self) -> bool {
        matches!(&self.computation, Computation::Window(window) if window.sequence.is_stuck)
    }

    /// Begins a window when one can begin. When one is stuck at a heap that memory could hold with
    /// all those before it, goes back to compute them again.
    fn change_computation(&mut self, min_depth: usize) {
        match &mut self.computation {
            Computation::Octal(octal) if octal.period.is_none() && octal.may_prove_period() => {
                let is_late = octal.sequence.array.len() as u64 >= octal.window_from;
                if let Some(depth) =
                    WindowSearch::depth_for(&octal.sequence, min_depth).filter(|_| is_late)
                {
                    let unused = octal.sequence.starting_from(vec![0]);
                    let sequence = std::mem::replace(&mut octal.sequence, unused);
                    self.computation = Computation::Window(WindowSearch::new(sequence, depth));
                }
            }
            Computation::Window(window)
                if window.sequence.is_stuck && window.len() <= Self::MAX_HEAP =>
            {
                let mut octal =
                    OctalValues::new(window.sequence.starting_from(window.first_values().to_vec()));
                octal.window_from = window.len() + 1;
                self.computation = Computation::Octal(octal);
            }
            _ => {}
        }
    }

    /// All that is needed to go on from here.
    pub(crate) fn save(&self) -> SavedValues<'_> {
        let (sequence, window_from, window) = match &self.computation {
            Computation::Formula(_) => return SavedValues(Saved::Formula),
            Computation::NonOctal(NonOctalValues { values, .. }) => {
                return SavedValues(Saved::Wide(Cow::Borrowed(values)));
            }
            Computation::Octal(octal) => (&octal.sequence, octal.window_from, None),
            Computation::Window(window) => {
                (&window.sequence, 0, Some(Cow::Borrowed(&window.progress)))
            }
        };
        SavedValues(match &sequence.array {
            ValueArray::Wide(values) => Saved::Wide(Cow::Borrowed(values)),
            ValueArray::Narrow(values) => {
                let witness_bound = sequence.witness_bound;
                Saved::Narrow { values: Cow::Borrowed(values), witness_bound, window_from, window }
            }
        })
    }

    /// Goes on from what was saved for `game`, unless that is plainly no such thing.
    #[doc(hidden)]
    pub fn resume(game: &Game, SavedValues(saved): SavedValues) -> Option<Self> {
        let fresh = Self::new(game);
        let computation = match (fresh.computation, saved) {
            (formula @ Computation::Formula(_), Saved::Formula) => formula,
            (fresh, Saved::Wide(values))
                if are_values(&values, MAX_VALUE.max(values.len() as u32)) =>
            {
                match fresh {
                    Computation::NonOctal(_) => {
                        Computation::NonOctal(NonOctalValues::new(game, values.into_owned()))
                    }
                    Computation::Octal(OctalValues { sequence, .. }) => {
                        Computation::Octal(OctalValues::new(Sequence::new(
                            sequence.takes,
                            ValueArray::Wide(values.into_owned()),
                        )))
                    }
                    Computation::Formula(_) | Computation::Window(_) => return None,
                }
            }
            (
                Computation::Octal(fresh),
                Saved::Narrow { values, witness_bound, window_from, window },
            ) if are_values(&values, u16::MAX) && witness_bound <= Self::MAX_HEAP as usize => {
                let mut sequence = fresh.sequence.starting_from(values.into_owned());
                sequence.witness_bound = witness_bound;
                if let Some(progress) = window {
                    Computation::Window(WindowSearch::resume(sequence, progress.into_owned())?)
                } else {
                    let mut octal = OctalValues::new(sequence);
                    octal.window_from = window_from;
                    Computation::Octal(octal)
                }
            }
            _ => return None,
        };
        Some(Self { computation })
    }
}

/// Whether these could be the values of heaps 0 and up, of which none is above `max`.
fn are_values<T: Copy + Ord + Default>(values: &[T], max: T) -> bool {
    values.len() as u64 <= NimValues::MAX_HEAP + 1
        && values.first() == Some(&T::default())
        && values.iter().all(|&value| value <= max)
}

/// The state of a [`NimValues`], without its game. A change to this type, or to those that it holds,
/// changes the format of checkpoints.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedValues<'a>(Saved<'a>);

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Saved<'a> {
    /// A formula has no work to save.
    Formula,
    /// The values of heaps 0 and up, in a game that needs four bytes for each.
    Wide(Cow<'a, [u32]>),
    /// The values of an octal game: all of them, or those that `window` keeps.
    Narrow {
        values: Cow<'a, [u16]>,
        witness_bound: usize,
        /// No window begins before this many values are known.
        window_from: u64,
        window: Option<Cow<'a, WindowProgress>>,
    },
}
