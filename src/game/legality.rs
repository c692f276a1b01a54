//! Checking a move, and saying why it is not legal and what would be.

use super::{Game, Kind, Move, Position, Take, count, listed};

/// A move that the rules do not allow. It displays as the reason, with what would be legal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct IllegalMove {
    played: Move,
    reason: String,
}

impl IllegalMove {
    /// The move that was refused.
    pub fn played(&self) -> Move {
        self.played
    }
}

impl Game {
    /// Checks a move by the rules. A split may name either of its parts.
    ///
    /// # Errors
    ///
    /// If the move is not legal in `position`.
    pub fn check(&self, position: &Position, played: Move) -> Result<(), IllegalMove> {
        if self.allows(position, played) {
            Ok(())
        } else {
            Err(IllegalMove { played, reason: self.objection(position, played) })
        }
    }

    /// Whether a move is legal, without the cost of saying why not.
    pub(crate) fn allows(&self, position: &Position, played: Move) -> bool {
        let Some(&size) = position.heaps().get(played.heap.wrapping_sub(1)) else { return false };
        self.take_of(size, played.take).is_some_and(|take| {
            let rest = size - played.take;
            match played.split {
                None => take.splits.contains(&0),
                Some(stay) => {
                    0 < stay && stay < rest && take.splits.contains(&stay.min(rest - stay))
                }
            }
        })
    }

    /// What is wrong with a move that is not legal.
    fn objection(&self, position: &Position, played: Move) -> String {
        let heap = played.heap;
        let Some(&size) = position.heaps().get(heap.wrapping_sub(1)) else {
            return format!("there is no heap {heap}; {}", self.playable_heaps(position));
        };
        match self.take_of(size, played.take) {
            Some(take) => self.wrong_split(played, &take, size - played.take),
            None => self.wrong_take(position, played, size),
        }
    }

    fn take_of(&self, size: u64, count: u64) -> Option<Take> {
        // The largest take that a heap of `count` sticks could have, if it has any.
        let index = self.take_count(count).saturating_sub(1);
        let take = (index < self.take_count(size)).then(|| self.take(size, index))?;
        (take.count == count && !take.splits.is_empty()).then_some(take)
    }

    fn playable_heaps(&self, position: &Position) -> String {
        let heaps = (1..).zip(position.heaps()).filter(|&(_, &size)| self.has_move(size));
        let numbers: Vec<usize> = heaps.map(|(number, _)| number).collect();
        if numbers.is_empty() {
            "the game is over".to_owned()
        } else {
            format!("you can move in heap {}", listed(numbers, "or"))
        }
    }

    fn wrong_take(&self, position: &Position, played: Move, size: u64) -> String {
        let Move { heap, take, .. } = played;
        let sticks = count(size, "stick");
        if size == 0 {
            return format!("heap {heap} is empty; {}", self.playable_heaps(position));
        }
        if !self.has_move(size) {
            return format!(
                "this game has no move in a heap of {sticks}; {}",
                self.playable_heaps(position)
            );
        }
        let choices = match self.kind() {
            Kind::Grundy => {
                return format!("this game takes no sticks, it only splits, as in {heap}:0:1");
            }
            Kind::Nim if size > 2 => format!("1 to {size}"),
            _ => listed(self.takes(size).map(|take| take.count), "or"),
        };
        if take > size {
            format!("heap {heap} has only {sticks}; you can take {choices}")
        } else if take == 0 {
            format!("a move takes at least one stick; from heap {heap} you can take {choices}")
        } else {
            format!("this game cannot take {take} from a heap of {sticks}; you can take {choices}")
        }
    }

    fn wrong_split(&self, played: Move, take: &Take, rest: u64) -> String {
        let unsplit = Move { split: None, ..played };
        let example = Move { split: Some(1), ..played };
        let left = count(rest, "stick");
        match played.split {
            None => {
                format!("the {left} left must be split in two; say how many stay, as in {example}")
            }
            Some(_) if !self.splits() => format!("this game never splits a heap; play {unsplit}"),
            Some(_) if take.splits.end <= 1 => {
                format!("taking {} cannot split this heap; play {unsplit}", take.count)
            }
            Some(stay) if stay == 0 || stay >= rest => {
                format!("each part of the {left} left needs at least one, as in {example}")
            }
            Some(_) => format!("the two parts must be unequal, as in {example}"),
        }
    }
}
