//! Nim: take any number of sticks from one heap. A heap is its own nim-value (Bouton, 1901).

use crate::game::{Code, Cut, Cuts, Digit, Formula, Game, HeapRule, Position, Turn};

struct Nim(Code);

/// The default game is Nim.
impl Default for Game {
    fn default() -> Self {
        Self::new(Nim(Code::new([(1..=u64::MAX, Digit::SUBTRACT)])))
    }
}

impl HeapRule for Nim {
    fn name(&self) -> String {
        "nim".to_owned()
    }

    fn rule(&self) -> String {
        "Take any number of sticks from one heap.".to_owned()
    }

    fn cuts(&self, size: u64) -> Cuts<'_> {
        Box::new((1..=size).map(Cut::taking))
    }

    fn formula(&self) -> Option<&dyn Formula> {
        Some(self)
    }

    fn code(&self) -> Option<&Code> {
        Some(&self.0)
    }
}

impl Formula for Nim {
    fn value(&self, size: u64) -> Option<u128> {
        Some(size.into())
    }

    fn cuts_to(&self, size: u64, value: u128) -> Cuts<'_> {
        let left = u64::try_from(value).ok().filter(|&left| left < size);
        Box::new(left.map(|left| Cut::taking(size - left)).into_iter())
    }

    fn statement(&self) -> Option<String> {
        None
    }
}

/// Checks that each move of a turn takes some sticks from a heap that has them. The games whose
/// turns are made of such moves share Nim's words for what is wrong.
pub(super) fn check_as_in_nim(position: &Position, turn: &Turn) -> Result<(), String> {
    let nim = Game::default();
    let moves = turn.moves();
    if moves.is_empty() || moves.windows(2).any(|pair| pair[0].heap == pair[1].heap) {
        return Err(
            "a turn has one move for each heap that it changes, and at least one".to_owned()
        );
    }
    moves
        .iter()
        .try_for_each(|&played| nim.check_turn(position, &played.into()).map_err(|it| it.reason))
}
