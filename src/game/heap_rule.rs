//! The trait of a game whose heaps are independent, so that one heap's moves say everything, and the
//! [`Ruleset`] that it makes.

use std::sync::OnceLock;

use itertools::{Either, Itertools};

use super::ruleset::MAX_DRAWN_FROM;
use super::{Code, Cut, Move, Position, Random, Rest, Ruleset, Take, Turn, Turns};
use crate::search::{Budget, Halt};
use crate::text::{join_list, pluralize};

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
        !self.is_subtraction() && (0..=64).flat_map(|size| self.cuts(size)).any(|cut| cut.split > 0)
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

    /// As [`Ruleset::fault`].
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

/// How many sizes a heap of a random opening may have. With four to six heaps that makes three
/// million openings, each long enough for a weak engine to go wrong and small enough to solve.
const OPENING_SIZES: usize = 12;
/// The most numbers that a message lists of a rule that has no code.
const MAX_CHOICES: usize = 8;

/// The ruleset in which a turn is one of a rule's cuts, in any one heap. It keeps those of the rule's
/// answers that are asked for often, and says why a move is not legal, and what would be.
pub(super) struct IndependentHeaps {
    pub rule: Box<dyn HeapRule>,
    pub code: Option<Code>,
    pub splits: bool,
    opening_sizes: OnceLock<Vec<u64>>,
}

impl Ruleset for IndependentHeaps {
    fn name(&self) -> String {
        self.rule.name()
    }

    fn rule(&self) -> String {
        self.rule.rule()
    }

    fn start(&self) -> Position {
        vec![1, 3, 5, 7].into()
    }

    fn turns<'a>(&'a self, position: &'a Position) -> Turns<'a> {
        let heaps = position.heaps().iter().enumerate();
        let live =
            heaps.filter(|&(_, &size)| self.code.as_ref().is_none_or(|code| code.has_move(size)));
        let turns = |(index, &size)| self.rule.cuts(size).map(move |cut| cut.at(index).into());
        Box::new(live.flat_map(turns))
    }

    fn title(&self) -> Option<String> {
        self.rule.title()
    }

    fn check_turn(&self, position: &Position, turn: &Turn) -> Result<(), String> {
        match turn.single() {
            None => Err(format!("in {} a turn changes only one heap", self.name())),
            Some(played) if self.allows(position, played) => Ok(()),
            Some(played) => Err(self.objection(position, played)),
        }
    }

    fn is_over(&self, position: &Position) -> bool {
        !position.heaps().iter().any(|&size| self.has_move(size))
    }

    /// A split names all of its parts.
    fn in_words(&self, position: &Position, turn: &Turn) -> String {
        let Some(Move { heap, take, split }) = turn.single() else { return turn.in_words() };
        let rest = position.heaps()[heap - 1] - take;
        let parts = match split {
            Some(Rest::InTwo(stay)) => join_list([stay, rest - stay], "and"),
            Some(Rest::InThree(stay, next)) => join_list([stay, next, rest - stay - next], "and"),
            Some(Rest::GrownTo(_)) | None => return turn.in_words(),
        };
        if take == 0 {
            format!("split heap {heap} into {parts}")
        } else {
            format!("take {take} from heap {heap} and split the rest into {parts}")
        }
    }

    fn last_turn_in_words(&self) -> &'static str {
        let clears_the_table = self.rule.is_subtraction() && self.has_move(1);
        if clears_the_table { "takes the last stick" } else { "makes the last move" }
    }

    fn standard_form(&self, position: &Position) -> Position {
        position.sorted_without_empty_heaps()
    }

    /// Four to six heaps, each with a move in it.
    fn opening(&self, random: &mut Random) -> Option<Position> {
        let sizes = self.opening_sizes();
        let heaps = 4 + random.below(3);
        let heap = |_| sizes.get(random.below(sizes.len() as u64) as usize).copied();
        (0..heaps).map(heap).collect()
    }

    /// It draws first the heap, then the number taken, then the split.
    fn random_turn(&self, position: &Position, random: &mut Random) -> Option<Turn> {
        let heaps = position.heaps();
        let live = self.live_heaps(position).collect_vec();
        let index = *live.get(random.below(live.len() as u64) as usize)?;
        let size = heaps[index];
        let cut = if let Some(code) = &self.code {
            let skipped = random.below(code.take_count(size));
            let take = code.takes_from(size, skipped).chain(code.takes(size)).next()?;
            let split = random.below(take.splits.end - take.splits.start);
            take.nth_cut(split)
        } else {
            let count = self.cuts(size).take(MAX_DRAWN_FROM).count();
            self.cuts(size).nth(random.below(count as u64) as usize)
        };
        cut.map(|cut| cut.at(index).into())
    }

    /// The smallest take from the largest heap that has one.
    fn slowest_turn(&self, position: &Position) -> Option<Turn> {
        let live = position.heaps().iter().enumerate().filter(|&(_, &size)| self.has_move(size));
        let (index, &size) = live.rev().max_by_key(|&(_, size)| size)?;
        self.cuts(size).next().map(|cut| cut.at(index).into())
    }

    fn fewest_options(&self, position: &Position) -> u64 {
        self.code.as_ref().map_or(0, |code| code.fewest_cuts(position.largest_heap()))
    }

    fn fewest_turns(&self, position: &Position) -> u64 {
        let Some(code) = self.code.as_ref() else { return 0 };
        position.heaps().iter().map(|&size| code.fewest_moves(size)).fold(0, u64::saturating_add)
    }

    fn fault(&self) -> Option<&str> {
        self.rule.fault()
    }
}

impl IndependentHeaps {
    pub fn new(rule: impl HeapRule) -> Self {
        let code = rule.code().cloned();
        let splits = code.as_ref().map_or_else(|| rule.splits(), Code::splits);
        Self { rule: Box::new(rule), code, splits, opening_sizes: OnceLock::new() }
    }

    pub fn cuts(&self, size: u64) -> impl Iterator<Item = Cut> {
        match &self.code {
            Some(code) => Either::Left(code.cuts(size)),
            None => Either::Right(self.rule.cuts(size)),
        }
    }

    #[inline]
    pub fn has_move(&self, size: u64) -> bool {
        match &self.code {
            Some(code) => code.has_move(size),
            None => self.rule.has_move(size),
        }
    }

    /// The indices of the heaps that have a move.
    fn live_heaps(&self, position: &Position) -> impl Iterator<Item = usize> {
        position.heaps().iter().positions(|&size| self.has_move(size))
    }

    /// Whether a move is legal. A split may name its parts in any order.
    fn allows(&self, position: &Position, played: Move) -> bool {
        let Some(&size) = position.heaps().get(played.heap.wrapping_sub(1)) else { return false };
        played.cut_of(size).is_some_and(|cut| match &self.code {
            Some(code) => code.allows(size, cut),
            None => self.rule.allows(size, cut),
        })
    }

    /// The sizes that the heaps of a random opening may have. Each has a move.
    fn opening_sizes(&self) -> &[u64] {
        self.opening_sizes.get_or_init(|| {
            let first_take = self.code.as_ref().and_then(|code| code.spans(u64::MAX).first());
            let start = first_take.map_or(1, |span| span.first.max(1));
            // Without a code each heap's moves must be listed, so only the small ones are all tried.
            let all = if self.code.is_some() { Code::MAX_LISTED_TAKE } else { 1000 };
            let mut candidates =
                (start..=start.saturating_add(all)).chain((10..=20).map(|bit| 1 << bit));
            let Some(least) = candidates.find(|&size| self.has_move(size)) else {
                return Vec::new();
            };
            // Where even the smallest move is large, the heaps are spread to last several moves.
            let step = (least / 2).max(1) | 1;
            let spread = (0..1000).map_while(|steps| least.checked_add(step.checked_mul(steps)?));
            spread.filter(|&size| self.has_move(size)).take(OPENING_SIZES).collect()
        })
    }

    /// What is wrong with a move that is not legal.
    fn objection(&self, position: &Position, played: Move) -> String {
        let (heap, unsplit) = (played.heap, Move { split: None, ..played });
        let Some(&size) = position.heaps().get(heap.wrapping_sub(1)) else {
            return format!("there is no heap {heap}; {}", self.playable_heaps(position));
        };
        if !self.splits && self.allows(position, unsplit) {
            return format!("this game never splits a heap; play {unsplit}");
        }
        if let Some(take) = self.code.as_ref().and_then(|code| code.take(size, played.take)) {
            return wrong_split(played, &take, size - played.take);
        }
        if self.code.is_none()
            && self.splits
            && let Some(cut) = self.cuts(size).find(|cut| cut.take >= played.take)
            && cut.take == played.take
        {
            return format!("this game cannot leave that; it can play {}", cut.at(heap - 1));
        }
        self.wrong_take(position, played, size)
    }

    fn playable_heaps(&self, position: &Position) -> String {
        if self.is_over(position) {
            return "the game is over".to_owned();
        }
        let numbers = self.live_heaps(position).map(|index| index + 1);
        format!("you can move in heap {}", join_list(numbers, "or"))
    }

    fn wrong_take(&self, position: &Position, played: Move, size: u64) -> String {
        let Move { heap, take, .. } = played;
        let sticks = pluralize(size, "stick");
        let others = || self.playable_heaps(position);
        if size == 0 {
            return format!("heap {heap} is empty; {}", others());
        } else if !self.has_move(size) {
            return format!("this game has no move in a heap of {sticks}; {}", others());
        }
        let choices = match self.code.as_ref() {
            Some(code) if code.largest_take() == 0 => {
                return format!("this game takes no sticks, it only splits, as in {heap}:0:1");
            }
            Some(code) => coded_choices(code, size),
            None => self.first_choices(size),
        };
        if take > size {
            format!("heap {heap} has only {sticks}; you can take {choices}")
        } else if take == 0 {
            format!("a move takes at least one stick; from heap {heap} you can take {choices}")
        } else {
            format!("this game cannot take {take} from a heap of {sticks}; you can take {choices}")
        }
    }

    /// The first few numbers that a move can take from a heap, as in `1, 4 or 9`.
    fn first_choices(&self, size: u64) -> String {
        let takes = self.cuts(size).take(MAX_CHOICES + 1).map(|cut| cut.take).collect_vec();
        let more = if takes.len() > MAX_CHOICES { ", among others" } else { "" };
        join_list(takes.iter().dedup(), "or") + more
    }
}

/// What is wrong with a move whose take the code allows, and which leaves `rest` sticks.
fn wrong_split(played: Move, take: &Take, rest: u64) -> String {
    let unsplit = Move { split: None, ..played };
    let example = Move { split: Some(Rest::InTwo(1)), ..played };
    let left = pluralize(rest, "stick");
    match played.split {
        None => {
            format!("the {left} left must be split in two; say how many stay, as in {example}")
        }
        Some(_) if take.splits.end <= 1 => {
            format!("taking {} cannot split this heap; play {unsplit}", take.count)
        }
        Some(Rest::InThree(..)) => format!("a split leaves only two parts, as in {example}"),
        Some(Rest::InTwo(stay)) if stay == 0 || stay >= rest => {
            format!("each part of the {left} left needs at least one, as in {example}")
        }
        Some(_) => format!("the two parts must be unequal, as in {example}"),
    }
}

/// The numbers that a move can take from a heap. A code that is too long to list gives ranges.
fn coded_choices(code: &Code, size: u64) -> String {
    if code.digits().is_some() {
        return join_list(code.takes(size).map(|take| take.count), "or");
    }
    let ranges = code.spans(size).iter().flat_map(|span| match span.up_to(size).into_inner() {
        (first, last) if last - first > 1 => vec![format!("{first} to {last}")],
        (first, last) => (first..=last).map(|take| take.to_string()).collect(),
    });
    join_list(ranges, "or")
}
