//! Moves and turns, and their notation.
//!
//! A [`Cut`] is what is done to one heap, whichever that is. A [`Move`] names the heap, as in
//! `2:1`. A [`Turn`] is all that one player does, as in `1:3+2:3`. Reading one does not check that
//! it is legal.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use itertools::{Either, Itertools};
use smallvec::SmallVec;

use crate::text::{InputError, join_list, quoted};

/// What a move does to its heap, whichever heap that is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cut {
    /// How many sticks are taken.
    pub take: u64,
    /// The smallest part of a split, or 0 when the heap stays in one piece.
    pub split: u64,
    /// The middle part of a split in three, or else 0.
    pub middle: u64,
}

impl Cut {
    /// The cut that takes this many sticks, and leaves the rest in one heap.
    pub fn taking(take: u64) -> Self {
        Self::splitting(take, 0)
    }

    /// The cut that takes `take` sticks, and splits `smaller` off the rest.
    #[inline]
    pub fn splitting(take: u64, smaller: u64) -> Self {
        Self { take, split: smaller, middle: 0 }
    }

    /// The cut that leaves these parts of a heap of `size`. They may come in any order, and 0 is no
    /// part.
    pub fn leaving(size: u64, mut parts: [u64; 3]) -> Self {
        parts.sort_unstable();
        let take = size - parts.iter().sum::<u64>();
        match parts {
            [0, smaller, _] => Self::splitting(take, smaller),
            [split, middle, _] => Self { take, split, middle },
        }
    }

    /// The heaps that the cut leaves of `size`, with the largest last. 0 is no heap.
    #[inline]
    pub fn parts(self, size: u64) -> [u64; 3] {
        [self.split, self.middle, size - self.take - self.split - self.middle]
    }

    /// As [`Self::parts`], for a cut that does not split in three, such as one of an octal code.
    #[inline]
    pub(crate) fn two_parts(self, size: u64) -> [u64; 2] {
        debug_assert_eq!(self.middle, 0);
        [self.split, size - self.take - self.split]
    }

    /// The move that makes this cut in the heap at `index`, counted from 0.
    #[inline]
    pub fn at(self, index: usize) -> Move {
        let split = match (self.split, self.middle) {
            (0, _) => None,
            (stay, 0) => Some(Rest::InTwo(stay)),
            (stay, middle) => Some(Rest::InThree(stay, middle)),
        };
        Move { heap: index + 1, take: self.take, split }
    }
}

/// A move as it is written, legal or not. `H:N` takes N sticks from heap H.
///
/// ```
/// use bouton::game::{Move, Rest};
///
/// let played: Move = "1:2:3".parse()?;
/// assert_eq!(played, Move { heap: 1, take: 2, split: Some(Rest::InTwo(3)) });
/// assert_eq!(played.to_string(), "1:2:3");
/// # Ok::<(), bouton::text::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// The heap's number, counted from 1.
    pub heap: usize,
    /// How many sticks are taken.
    pub take: u64,
    /// What becomes of the rest of the heap, unless it simply stays.
    pub split: Option<Rest>,
}

/// What becomes of the sticks that a move leaves in its heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rest {
    /// `H:N:A`: A sticks stay in place, and the others become a new last heap.
    InTwo(u64),
    /// `H:N:A:B`: A sticks stay in place, and B and then the others become two new last heaps.
    InThree(u64, u64),
    /// `H=N`: nothing is taken, and the heap grows to N sticks.
    GrownTo(u64),
}

impl Move {
    /// The move that changes the heap at `index`, counted from 0, from `old` sticks to `new`.
    pub fn resizing(index: usize, old: u64, new: u64) -> Self {
        let split = (new > old).then_some(Rest::GrownTo(new));
        Self { heap: index + 1, take: old.saturating_sub(new), split }
    }

    /// The move as an instruction: `take 1 from heap 2`.
    pub fn in_words(self) -> String {
        let Self { heap, take, split } = self;
        let places = match split {
            None => return format!("take {take} from heap {heap}"),
            Some(Rest::GrownTo(size)) => return format!("make heap {heap} up to {size}"),
            Some(Rest::InTwo(stay)) => format!("after {stay}"),
            Some(Rest::InThree(stay, middle)) => format!("after {stay} and after {middle} more"),
        };
        if take == 0 {
            format!("split heap {heap} {places}")
        } else {
            format!("take {take} from heap {heap} and split it {places}")
        }
    }

    /// The sticks that stay in place, if the move splits its heap.
    pub fn stay(self) -> Option<u64> {
        match self.split? {
            Rest::InTwo(stay) | Rest::InThree(stay, _) => Some(stay),
            Rest::GrownTo(_) => None,
        }
    }

    /// Whether the move makes its heap larger.
    pub fn grows(self) -> bool {
        matches!(self.split, Some(Rest::GrownTo(_)))
    }

    /// What the move does to a heap of `size`, if that has the sticks for it and does not grow.
    pub(crate) fn cut_of(self, size: u64) -> Option<Cut> {
        let rest = size.checked_sub(self.take)?;
        let parts = match self.split {
            None => return Some(Cut::taking(self.take)),
            Some(Rest::InTwo(stay @ 1..)) => [0, stay, rest.checked_sub(stay)?],
            Some(Rest::InThree(stay @ 1.., middle @ 1..)) => {
                [stay, middle, rest.checked_sub(stay)?.checked_sub(middle)?]
            }
            Some(_) => return None,
        };
        (parts[2] > 0).then(|| Cut::leaving(size, parts))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { heap, take, split } = *self;
        match split {
            None => write!(f, "{heap}:{take}"),
            Some(Rest::InTwo(stay)) => write!(f, "{heap}:{take}:{stay}"),
            Some(Rest::InThree(stay, middle)) => write!(f, "{heap}:{take}:{stay}:{middle}"),
            Some(Rest::GrownTo(size)) => write!(f, "{heap}={size}"),
        }
    }
}

impl FromStr for Move {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let read = || {
            let (heap, fields) = text.trim().split_once([':', '='])?;
            let grows = text.trim()[heap.len()..].starts_with('=');
            let mut fields = fields.splitn(3, ':').map(|field| field.parse().ok());
            let (first, stay, middle) = (fields.next()??, fields.next(), fields.next());
            let (take, split) = match (grows, stay, middle) {
                (false, None, _) => (first, None),
                (false, Some(stay), None) => (first, Some(Rest::InTwo(stay?))),
                (false, Some(stay), Some(middle)) => (first, Some(Rest::InThree(stay?, middle?))),
                (true, None, _) => (0, Some(Rest::GrownTo(first))),
                (true, Some(_), _) => return None,
            };
            Some(Self { heap: heap.parse().ok()?, take, split })
        };
        read().ok_or_else(|| {
            InputError(format!(
                "{} is not a move: write HEAP:TAKE, as in 2:1, or HEAP:TAKE:STAY to split",
                quoted(text)
            ))
        })
    }
}

/// A turn as it is written, legal or not: a [`Move`] for each heap that it changes, by rising
/// heap. In a game of independent heaps it is always one move.
///
/// ```
/// let turn: bouton::game::Turn = "2:3+1:3".parse()?;
/// assert_eq!(turn.to_string(), "1:3+2:3");
/// assert_eq!(turn.moves()[0].heap, 1);
/// # Ok::<(), bouton::text::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Turn(
    /// A single move is always on the left, so it is as small and as quick to copy as a `Move`.
    Either<Move, Vec<Move>>,
);

/// Turns that are listed lazily, since a position may have more than memory holds.
pub type Turns<'a> = Box<dyn Iterator<Item = Turn> + 'a>;

impl Turn {
    /// Its moves, by rising heap.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        self.0.as_ref().either(std::slice::from_ref, Vec::as_slice)
    }

    /// The turn as an instruction: `take 3 from heap 1 and take 3 from heap 2`.
    pub fn in_words(&self) -> String {
        match self.moves() {
            [played] => played.in_words(),
            moves => join_list(moves.iter().map(|played| played.in_words()), "and"),
        }
    }

    /// Its move, if it has only one.
    pub fn single(&self) -> Option<Move> {
        self.0.as_ref().left().copied()
    }
}

impl From<Move> for Turn {
    fn from(played: Move) -> Self {
        Self(Either::Left(played))
    }
}

/// The moves may come in any order. There must be at least one, and no two in the same heap.
impl FromIterator<Move> for Turn {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let mut moves: SmallVec<[Move; 1]> = moves.into_iter().collect();
        moves.sort_unstable();
        if let [played] = moves[..] { played.into() } else { Self(Either::Right(moves.into_vec())) }
    }
}

impl Ord for Turn {
    fn cmp(&self, other: &Self) -> Ordering {
        self.moves().cmp(other.moves())
    }
}

impl PartialOrd for Turn {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves().iter().format("+").fmt(f)
    }
}

impl FromStr for Turn {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let not_a_turn = match text.parse::<Move>() {
            Ok(played) => return Ok(played.into()),
            Err(error) => error,
        };
        let turn: Self =
            text.split('+').map(str::parse).collect::<Result<_, _>>().or(Err(not_a_turn))?;
        match turn.moves().windows(2).find(|pair| pair[0].heap == pair[1].heap) {
            Some(pair) => Err(InputError(format!(
                "{} names heap {} twice: write one move for each heap",
                quoted(text),
                pair[0].heap
            ))),
            None => Ok(turn),
        }
    }
}
