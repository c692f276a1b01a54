//! The board that keeps heap numbers and the order of `movelist`, for perft and drawn trees.

use super::{Move, Position, Rules};
use crate::collections::Stack;
use crate::search::{Board, Outcome, Question};

#[derive(Clone, Debug)]
pub(crate) struct Numbered<'a> {
    rules: &'a Rules,
    position: Position,
    line: Stack<Move>,
    /// Whether to pass over a heap that equals an earlier one.
    merges: bool,
}

#[derive(Default)]
pub(crate) struct NumberedCursor {
    heap: usize,
    take: u64,
    split: u64,
}

impl<'a> Numbered<'a> {
    pub fn new(rules: &'a Rules, position: &Position, merges: bool) -> Self {
        Self { rules, position: position.clone(), line: Stack::new(), merges }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn last_move(&self) -> Option<Move> {
        self.line.top().copied()
    }
}

impl Board for Numbered<'_> {
    type Move = Move;
    type Cursor = NumberedCursor;

    fn result(&self) -> Option<Outcome> {
        self.rules.game.is_over(&self.position).then(|| self.rules.play.stuck())
    }

    fn cursor(&mut self, _: Question) -> NumberedCursor {
        NumberedCursor::default()
    }

    fn next_move(&mut self, cursor: &mut NumberedCursor) -> Option<Move> {
        let (game, heaps) = (&self.rules.game, self.position.heaps());
        loop {
            let size = *heaps.get(cursor.heap)?;
            // Looking back is slow among many heaps, so it is done once, and only for a live heap.
            let is_merged = self.merges
                && (cursor.take, cursor.split) == (0, 0)
                && game.has_move(size)
                && heaps[..cursor.heap].contains(&size);
            if is_merged || cursor.take == game.take_count(size) {
                *cursor = NumberedCursor { heap: cursor.heap + 1, take: 0, split: 0 };
            } else if let Some(cut) = game.take(size, cursor.take).nth_cut(cursor.split) {
                cursor.split += 1;
                return Some(cut.at(cursor.heap));
            } else {
                (cursor.take, cursor.split) = (cursor.take + 1, 0);
            }
        }
    }

    fn make(&mut self, played: Move) {
        self.position.make(played);
        self.line.push(played);
    }

    fn unmake(&mut self, played: Move) {
        self.position.unmake(played);
        self.line.pop();
    }
}
