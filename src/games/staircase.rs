//! Staircase Nim: move any number of sticks from a heap to the one before it. From heap 1 they
//! leave the game.
//!
//! In normal play it is Nim on the odd-numbered heaps. Every move changes exactly one of those, and
//! sticks that are added to one can be moved on at once. No such theorem is known for misère play.

use super::nim::{check_as_in_nim, from_one};
use crate::game::{Move, Play, Position, Random, Ruleset, Theorem, Turn, Turns};
use crate::search::Outcome;
use crate::text::join_list;

pub(super) struct Staircase;

fn odd_heaps(position: &Position) -> impl Iterator<Item = u64> {
    position.heaps().iter().copied().step_by(2)
}

fn nim_sum(position: &Position) -> u64 {
    odd_heaps(position).fold(0, |xor, size| xor ^ size)
}

fn highest_index(position: &Position) -> Option<usize> {
    position.heaps().iter().rposition(|&size| size > 0)
}

impl Ruleset for Staircase {
    fn name(&self) -> String {
        "staircase".to_owned()
    }

    fn rule(&self) -> String {
        "Move any number of sticks from a heap to the one before it; from heap 1 they leave the game."
            .to_owned()
    }

    fn start(&self) -> Position {
        vec![1, 2, 3, 4].into()
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        let heaps = position.heaps().iter().enumerate();
        Box::new(heaps.flat_map(|(index, &size)| (1..=size).map(move |take| from_one(index, take))))
    }

    fn title(&self) -> Option<String> {
        Some("Staircase Nim".to_owned())
    }

    fn check_position(&self, position: &Position) -> Result<(), String> {
        let total =
            position.heaps().iter().try_fold(0, |total: u64, &size| total.checked_add(size));
        total.map(drop).ok_or_else(|| {
            format!("the sticks of a staircase may all meet in one heap, so they must add up to at most {}", u64::MAX)
        })
    }

    fn check_turn(&self, position: &Position, turn: &Turn) -> Result<(), String> {
        turn.single().ok_or("in staircase a turn moves sticks from only one heap")?;
        check_as_in_nim(position, turn)
    }

    fn play(&self, position: &mut Position, turn: &Turn) {
        for &played in turn.moves() {
            position.make(played);
            if played.heap > 1 {
                position.heaps_mut()[played.heap - 2] += played.take;
            }
        }
    }

    fn is_over(&self, position: &Position) -> bool {
        position.heaps().iter().all(|&size| size == 0)
    }

    fn in_words(&self, _: &Position, turn: &Turn) -> String {
        let in_words = |&played: &Move| match played {
            Move { heap: 0 | 1, .. } => played.in_words(),
            Move { heap, take, .. } => format!("move {take} from heap {heap} to heap {}", heap - 1),
        };
        join_list(turn.moves().iter().map(in_words), "and")
    }

    fn last_turn_in_words(&self) -> &'static str {
        "takes the last stick"
    }

    fn standard_form(&self, position: &Position) -> Position {
        position.heaps()[..highest_index(position).map_or(0, |index| index + 1)].to_vec().into()
    }

    /// Four or five heaps, few enough sticks for misère play to be searched.
    fn opening(&self, random: &mut Random) -> Option<Position> {
        let heaps = 4 + random.below(2);
        Some((0..heaps).map(|_| 1 + random.below(5)).collect())
    }

    fn random_turn(&self, position: &Position, random: &mut Random) -> Option<Turn> {
        let mut live = position.heaps().iter().enumerate().filter(|&(_, &size)| size > 0);
        let count = live.clone().count() as u64;
        let (index, &size) = live.nth(random.below(count) as usize)?;
        Some(from_one(index, 1 + random.below(size)))
    }

    fn slowest_turn(&self, position: &Position) -> Option<Turn> {
        highest_index(position).map(|index| from_one(index, 1))
    }

    /// A stick of the highest heap has to go down every step.
    fn fewest_turns(&self, position: &Position) -> u64 {
        highest_index(position).map_or(0, |index| index as u64 + 1)
    }

    fn fewest_options(&self, position: &Position) -> u64 {
        position.largest_heap()
    }

    fn theorem(&self) -> Option<&dyn Theorem> {
        Some(self)
    }
}

impl Theorem for Staircase {
    fn outcome(&self, position: &Position, play: Play) -> Outcome {
        match play {
            Play::Normal => Outcome::win_if(nim_sum(position) != 0),
            Play::Misere => Outcome::Unknown,
        }
    }

    fn statement(&self, _: Play) -> Option<String> {
        let statement = "Sticks that are moved to an odd-numbered heap can be moved on at once, so \
            the game is Nim on heaps 1, 3, 5 and so on. Write those in binary, one below another. \
            Their nim-sum has a 1 under each column that has an odd number of 1s, and the player to \
            move loses just if it is 0.";
        Some(statement.to_owned())
    }

    fn reason(&self, position: &Position, _: Play) -> String {
        let (sizes, xor) = (join_list(odd_heaps(position), "and"), nim_sum(position));
        let verdict = match xor {
            0 => "which loses for the player to move",
            _ => "and a move can make it 0",
        };
        format!(
            "Only the odd-numbered heaps count, and they hold {sizes}. Their nim-sum is {xor}, \
             {verdict}."
        )
    }

    fn binary_heaps(&self, position: &Position, play: Play) -> Option<(Vec<usize>, usize)> {
        (play == Play::Normal).then(|| ((0..position.heaps().len()).step_by(2).collect(), 2))
    }

    fn winning_turns<'a>(&'a self, position: &'a Position, play: Play) -> Option<Turns<'a>> {
        self.turns_to(position, 0).filter(|_| play == Play::Normal)
    }

    fn nim_value(&self, position: &Position) -> Option<u128> {
        Some(nim_sum(position).into())
    }

    /// Each odd-numbered heap has one size that would give the value. It can shrink to that size,
    /// or grow to it from the heap above.
    fn turns_to<'a>(&'a self, position: &'a Position, value: u128) -> Option<Turns<'a>> {
        let change = u64::try_from(value).ok().map(|value| value ^ nim_sum(position));
        let turns = position.heaps().chunks(2).enumerate().filter_map(move |(pair, sizes)| {
            let (size, above) = (sizes[0], sizes.get(1).copied().unwrap_or(0));
            let wanted = size ^ change?;
            if wanted < size {
                Some(from_one(2 * pair, size - wanted))
            } else {
                (1..=above)
                    .contains(&(wanted - size))
                    .then(|| from_one(2 * pair + 1, wanted - size))
            }
        });
        Some(Box::new(turns))
    }
}
