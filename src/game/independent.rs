//! The [`Ruleset`] of a [`HeapRule`]: a turn is one of the rule's cuts, in any one heap. It also
//! says why a move is not legal, and what would be.

use std::sync::OnceLock;

use itertools::{Either, Itertools};

use super::ruleset::MAX_DRAWN_FROM;
use super::{Code, Cut, HeapRule, Move, Position, Random, Rest, Ruleset, Take, Turn, Turns};
use crate::text::{join_list, pluralize};

/// How many sizes a heap of a random opening may have. With four to six heaps that makes three
/// million openings, each long enough for a weak engine to go wrong and small enough to solve.
const OPENING_SIZES: usize = 12;
/// The most numbers that a message lists of a rule that has no code.
const MAX_CHOICES: usize = 8;

/// A rule, with those of its answers that are asked for often.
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
        let (code, splits) = (rule.code().cloned(), rule.splits());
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
