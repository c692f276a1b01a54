//! The trait of a game whose heaps are independent, so that one heap's moves say everything.

use super::{Code, Cut};
use crate::search::{Budget, Halt};

/// The moves of one heap, listed lazily.
pub type Cuts<'a> = Box<dyn Iterator<Item = Cut> + Send + Sync + 'a>;

/// Gives the nim-value of the next heap from those of all smaller heaps, and adds what that took to
/// a count of work, in units of about a nanosecond. It is asked of one heap after another, from any
/// heap on.
pub type NextValue = Box<dyn FnMut(&[u32], &mut u64) -> u32 + Send + Sync>;

/// The moves of one heap. That is enough for nim-values, misère quotients and perfect play:
/// [`Game::new`](super::Game::new) makes a whole game of it. Only the first three methods are
/// needed, and the others make it quicker.
///
/// ```
/// use bouton::game::{Cut, Cuts, Game, HeapRule};
///
/// struct AtMostHalf;
///
/// impl HeapRule for AtMostHalf {
///     fn name(&self) -> String {
///         "at-most-half".to_owned()
///     }
///
///     fn rule(&self) -> String {
///         "Take up to half of one heap.".to_owned()
///     }
///
///     fn cuts(&self, size: u64) -> Cuts<'_> {
///         Box::new((1..=size / 2).map(Cut::taking))
///     }
/// }
///
/// assert_eq!(Game::new(AtMostHalf).turns(&vec![1, 5].into()).count(), 2);
/// ```
pub trait HeapRule: Send + Sync + 'static {
    /// The name for `--game`, in lower case and without spaces.
    fn name(&self) -> String;

    /// What a move is, in a sentence.
    fn rule(&self) -> String;

    /// The moves of a heap of `size`, by fewest taken and then smallest part. A split names its
    /// smaller parts, and every heap that a move leaves is smaller than `size`.
    fn cuts(&self, size: u64) -> Cuts<'_>;

    /// The name as a book prints it, if that is more than the name with a capital.
    fn title(&self) -> Option<String> {
        None
    }

    /// Whether a heap of `size` has a move, for a rule that can tell without listing one.
    fn has_move(&self, size: u64) -> bool {
        self.cuts(size).next().is_some()
    }

    /// Whether `cut` is among [`Self::cuts`], for a rule that can tell without listing them.
    fn allows(&self, size: u64, cut: Cut) -> bool {
        self.cuts(size).take_while(|listed| listed.take <= cut.take).any(|listed| listed == cut)
    }

    /// Whether some move splits a heap. The default looks at the heaps up to 64.
    fn splits(&self) -> bool {
        let by_listing = || (0..=64).flat_map(|size| self.cuts(size)).any(|cut| cut.split > 0);
        self.code().map_or_else(by_listing, Code::splits)
    }

    /// Whether a move takes any number in one fixed set, with no other condition. Misère play then
    /// follows from the nim-values (Ferguson, 1974).
    fn is_subtraction(&self) -> bool {
        self.code().is_some_and(Code::is_subtraction)
    }

    /// The nim-values, if a theorem gives them.
    fn formula(&self) -> Option<&dyn Formula> {
        None
    }

    /// A quicker way to the nim-values than listing each heap's cuts.
    fn next_value(&self) -> Option<NextValue> {
        None
    }

    /// As [`Ruleset::fault`](super::Ruleset::fault).
    fn fault(&self) -> Option<&str> {
        None
    }

    /// The same moves as [`Self::cuts`], as an octal code.
    #[doc(hidden)]
    fn code(&self) -> Option<&Code> {
        None
    }
}

/// The nim-values of a [`HeapRule`] in closed form, which give perfect play on heaps of any size.
pub trait Formula: Sync {
    /// Does whatever long work the values up to heap `size` need.
    ///
    /// # Errors
    ///
    /// If the budget ends the work.
    fn prepare(&self, _size: u64, _budget: &mut Budget) -> Result<(), Halt> {
        Ok(())
    }

    /// The nim-value of a heap. If it is known, so are those of all smaller heaps.
    fn value(&self, size: u64) -> Option<u128>;

    /// The cuts of a heap that leave the nim-value `value`, in the order of [`HeapRule::cuts`].
    fn cuts_to(&self, size: u64, value: u128) -> Cuts<'_>;

    /// The formula in a sentence, or `None` if each heap is its own value, as in Nim.
    fn statement(&self) -> Option<String>;

    /// Whether Bouton's rule for misère Nim holds of these values, though the game is no
    /// subtraction game.
    fn decides_misere_play(&self) -> bool {
        false
    }

    /// The least period of the values, if they have one.
    fn period(&self) -> Option<Period> {
        None
    }
}

/// A proved period: from heap `preperiod` on, `period` more sticks add `saltus` to a heap's value.
///
/// ```
/// let kayles = bouton::game::Period::new(71, 12);
/// assert_eq!([kayles.fold(70), kayles.fold(83)], [70, 71]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The first heap from which it holds.
    pub preperiod: u64,
    /// The length of the period, at least 1.
    pub period: u64,
    /// What the values gain in each period. It is 0 if they simply repeat.
    pub saltus: u64,
}

impl Period {
    /// The period of values that simply repeat.
    pub fn new(preperiod: u64, period: u64) -> Self {
        Self { preperiod, period, saltus: 0 }
    }

    /// The least heap that has the same place in the period as `heap`.
    #[inline]
    pub fn fold(self, heap: u64) -> u64 {
        match heap.checked_sub(self.preperiod) {
            Some(past) => self.preperiod + past % self.period,
            None => heap,
        }
    }
}
