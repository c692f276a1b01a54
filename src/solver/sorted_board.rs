//! The quick board, for games that have an octal code. It keeps the heaps sorted and without their
//! numbers. So positions that differ only in order count as one, and of several equal heaps only
//! one has its moves tried.

use super::theory_board::HeapBoard;
use crate::game::{Code, Cut, Play, Position, Turn};
use crate::search::{Board, Goal, Key, Keyed, Outcome, Prove};
use crate::theory::Theory;

/// A cut in some heap of a given size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveBySize {
    pub size: u64,
    pub cut: Cut,
}

impl MoveBySize {
    /// A legal move, without its heap's number.
    pub fn of(position: &Position, turn: &Turn) -> Self {
        let played = turn.moves()[0];
        let size = position.heaps()[played.heap - 1];
        Self { size, cut: played.cut_of(size).expect("the move is legal") }
    }

    /// The move in the first heap of its size.
    pub fn in_position(self, position: &Position) -> Option<Turn> {
        let index = position.heaps().iter().position(|&size| size == self.size)?;
        Some(self.cut.at(index).into())
    }
}

/// The heaps that have moves, in groups by rising size.
#[derive(Clone, Debug)]
pub(crate) struct SortedBoard<'a> {
    code: &'a Code,
    play: Play,
    heaps: Multiset,
}

/// Goes through the groups from the largest.
#[derive(Clone, Copy, Default)]
pub(crate) struct SortedCursor {
    groups_done: u32,
    spans_done: u16,
    /// A player who only wants to last takes few sticks first. Otherwise large takes come first,
    /// since they leave the least to search.
    slowly: bool,
    takes_done: u64,
    splits_done: u64,
}

impl<'a> SortedBoard<'a> {
    pub fn new(code: &'a Code, play: Play, position: &Position) -> Self {
        let live = position.heaps().iter().copied().filter(|&size| code.has_move(size));
        Self { code, play, heaps: live.collect() }
    }

    #[inline]
    fn is_live(&self, size: u64) -> bool {
        size > 0 && self.code.has_move(size)
    }
}

impl Board for SortedBoard<'_> {
    type Move = MoveBySize;
    type Cursor = SortedCursor;

    #[inline]
    fn result(&self) -> Option<Outcome> {
        self.heaps.groups.is_empty().then(|| self.play.outcome_with_no_move())
    }

    #[inline]
    fn cursor(&mut self, goal: Goal) -> SortedCursor {
        SortedCursor { slowly: goal.prove == Prove::Loss, ..SortedCursor::default() }
    }

    #[inline]
    fn next_move(&mut self, cursor: &mut SortedCursor) -> Option<MoveBySize> {
        loop {
            let size = self.heaps.groups.iter().nth_back(cursor.groups_done as usize)?.size;
            let (spans, slowly) = (self.code.spans(size), cursor.slowly);
            while usize::from(cursor.spans_done) < spans.len() {
                let done = usize::from(cursor.spans_done);
                let span = spans[if slowly { done } else { spans.len() - 1 - done }];
                let (first, last) = span.up_to(size).into_inner();
                while cursor.takes_done <= last - first {
                    let count =
                        if slowly { first + cursor.takes_done } else { last - cursor.takes_done };
                    if let Some(cut) =
                        self.code.take_by(span.digit, size, count).nth_cut(cursor.splits_done)
                    {
                        cursor.splits_done += 1;
                        return Some(MoveBySize { size, cut });
                    }
                    (cursor.takes_done, cursor.splits_done) = (cursor.takes_done + 1, 0);
                }
                (cursor.spans_done, cursor.takes_done) = (cursor.spans_done + 1, 0);
            }
            (cursor.groups_done, cursor.spans_done) = (cursor.groups_done + 1, 0);
        }
    }

    #[inline]
    fn make(&mut self, played: &MoveBySize) {
        self.heaps.remove(played.size);
        for part in played.cut.two_parts(played.size) {
            if self.is_live(part) {
                self.heaps.add(part);
            }
        }
    }

    #[inline]
    fn unmake(&mut self, played: &MoveBySize) {
        for part in played.cut.two_parts(played.size) {
            if self.is_live(part) {
                self.heaps.remove(part);
            }
        }
        self.heaps.add(played.size);
    }
}

impl Keyed for SortedBoard<'_> {
    #[inline]
    fn key(&self) -> Key {
        self.heaps.key
    }

    #[inline]
    fn key_after(&self, &MoveBySize { size, cut }: &MoveBySize) -> Key {
        let parts = cut.two_parts(size).into_iter().filter(|&part| self.is_live(part));
        parts.fold(self.key() - Key::of(size), |key, part| key + Key::of(part))
    }
}

impl HeapBoard for SortedBoard<'_> {
    fn position(&self) -> Position {
        self.heaps.groups.iter().flat_map(|group| (0..group.count).map(|_| group.size)).collect()
    }

    #[inline]
    fn outcome_by(&self, theory: &Theory) -> Outcome {
        // The largest heap comes first, as the likeliest not to be covered.
        let groups = self.heaps.groups.iter().rev().map(|group| (group.size, group.count));
        theory.heaps().map_or(Outcome::Unknown, |heaps| heaps.outcome(groups))
    }

    fn move_of(position: &Position, turn: &Turn) -> MoveBySize {
        MoveBySize::of(position, turn)
    }

    fn turn_of(position: &Position, played: &MoveBySize) -> Option<Turn> {
        played.in_position(position)
    }
}

/// All the heaps of one size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    pub size: u64,
    pub count: u64,
}

/// Heaps without their order, and their key in the transposition table.
#[derive(Clone, Debug)]
pub(crate) struct Multiset {
    groups: Vec<Group>,
    key: Key,
}

impl Multiset {
    /// The groups, by rising size.
    #[inline]
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.key
    }

    #[inline]
    pub fn add(&mut self, size: u64) {
        self.key = self.key + Key::of(size);
        match self.groups.binary_search_by_key(&size, |group| group.size) {
            Ok(index) => self.groups[index].count += 1,
            Err(index) => self.groups.insert(index, Group { size, count: 1 }),
        }
    }

    /// Removes a heap that is there.
    #[inline]
    pub fn remove(&mut self, size: u64) {
        self.key = self.key - Key::of(size);
        let index = self.groups.partition_point(|group| group.size < size);
        self.groups[index].count -= 1;
        if self.groups[index].count == 0 {
            self.groups.remove(index);
        }
    }
}

impl FromIterator<u64> for Multiset {
    fn from_iter<I: IntoIterator<Item = u64>>(sizes: I) -> Self {
        let mut sizes: Vec<u64> = sizes.into_iter().collect();
        sizes.sort_unstable();
        let groups = sizes
            .chunk_by(u64::eq)
            .map(|equal| Group { size: equal[0], count: equal.len() as u64 });
        let key = sizes.iter().fold(Key::default(), |key, &size| key + Key::of(size));
        Self { groups: groups.collect(), key }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn the_key_after_a_move_is_the_key_of_its_position() {
        let position = Position::from(vec![7, 2, 7, 0]);
        for game in Game::named() {
            let Some(code) = game.as_code() else { continue };
            let board = |position: &Position| SortedBoard::new(code, Play::Misere, position);
            for turn in game.turns(&position) {
                let key = board(&position).key_after(&MoveBySize::of(&position, &turn));
                assert_eq!(key, board(&game.after(&position, &turn)).key());
            }
        }
    }
}
