//! The board of any game. It keeps the heaps' numbers, and asks the game's
//! [`Ruleset`](crate::game::Ruleset) for its turns.

use std::ops::Add;

use rustc_hash::FxHashSet;
use self_cell::self_cell;

use super::board::HeapBoard;
use crate::collections::Stack;
use crate::game::{Game, Position, Rules, Turn, Turns};
use crate::search::{
    Board, Budget, Cache, Goal, Halt, Key, Keyed, Limits, Outcome, Prove, Search,
    TranspositionTable,
};
use crate::theory::Theory;

/// The most heaps that the positions of one line may hold in all.
const MAX_HEAPS_ON_A_LINE: usize = 1 << 25;
/// The most turns of a position that are looked up in the table before any is searched, and the most
/// plies and heaps for which that is done. They bound the memory and the time between two polls.
const MAX_LOOKED_UP: usize = 1024;
const MAX_LOOKING_PLIES: usize = 1024;
const MAX_LOOKING_HEAPS: usize = 64;

/// A ruleset cannot take a turn back, so this board keeps each position of the line.
#[derive(Clone, Debug)]
pub(crate) struct NumberedBoard<'a> {
    rules: &'a Rules,
    position: Position,
    /// The positions before this one.
    earlier: Stack<Position>,
    /// Positions that are done with, whose memory the next turns use again.
    spare: Stack<Position>,
    /// The keys of the earlier positions, in a game where play might return to one.
    on_the_line: Option<FxHashSet<Key>>,
    /// The proofs by which a search to a proof orders the turns.
    table: Option<&'a TranspositionTable>,
}

self_cell! {
    /// The turns that are left of a position. It owns a copy of the position, which they borrow.
    pub(crate) struct TurnCursor<'a> {
        owner: (&'a Game, Position),
        #[covariant]
        dependent: Turns,
    }
}

impl<'a> NumberedBoard<'a> {
    pub fn new(rules: &'a Rules, position: &Position) -> Self {
        Self {
            rules,
            position: position.clone(),
            earlier: Stack::new(),
            spare: Stack::new(),
            table: None,
            on_the_line: rules.game.heaps_can_grow().then(FxHashSet::default),
        }
    }

    /// This board, using the proofs in `table` to order the turns of a search to a proof.
    pub fn looking_up(self, table: &'a TranspositionTable) -> Self {
        Self { table: Some(table), ..self }
    }

    /// The number of lines of exactly `depth` plies from here. It checks a move generator.
    pub fn perft(&mut self, depth: u32, budget: &mut Budget) -> Result<u64, Halt> {
        let mut leaves = LeafCount(u64::from(depth == 0));
        let goal = Goal { prove: Prove::Everything, depth: Some(depth) };
        Search { board: self, cache: &mut leaves, budget }.minimax(goal)?;
        Ok(leaves.0)
    }

    /// Looks up the position after each turn, which is an enhanced transposition cut-off. A turn to a
    /// known loss is the only one to try. Turns to known wins are left out, and of the others those
    /// that leave fewest sticks come first, since small positions have small proofs.
    fn order<'t>(&self, table: &TranspositionTable, turns: Turns<'t>) -> Turns<'t> {
        const BATCH: usize = 8;
        let mut turns = turns.fuse();
        let (mut unknown, mut losing) = (Vec::with_capacity(64), None);
        let (mut after, mut batch) = (Position::default(), Vec::with_capacity(BATCH));
        for _ in 0..MAX_LOOKED_UP / BATCH {
            // The waits for memory overlap within a batch.
            batch.extend(turns.by_ref().take(BATCH).map(|turn| {
                after.copy_from(&self.position);
                self.rules.game.play(&mut after, &turn);
                let key = self.key_of(&after);
                table.touch(key);
                (key, after.heaps().iter().copied().fold(0, u64::saturating_add), turn)
            }));
            if batch.is_empty() {
                break;
            }
            for (key, sticks, turn) in batch.drain(..) {
                match table.proved(key) {
                    Outcome::Loss => return Box::new(std::iter::once(turn)),
                    Outcome::Win => losing = Some(turn),
                    Outcome::Unknown => unknown.push((sticks, turn)),
                }
            }
        }
        unknown.sort_by_key(|&(sticks, _)| sticks);
        // The table keeps only what took some search, so one turn is tried even if all are known.
        let losing = losing.filter(|_| unknown.is_empty());
        Box::new(unknown.into_iter().map(|(_, turn)| turn).chain(losing).chain(turns))
    }

    /// The most plies of a line from `position`, so that the board's memory stays bounded.
    pub fn max_line(position: &Position) -> usize {
        (MAX_HEAPS_ON_A_LINE / position.heaps().len().max(1)).min(Limits::MAX_LINE as usize)
    }

    fn key_of(&self, position: &Position) -> Key {
        let form = self.rules.game.standard_form(position);
        // In a sum, a heap's part is as much its place as its number is.
        let part = |index: usize| u64::from(form.parts().get(index).copied().unwrap_or(0));
        let key = |(index, &size)| Key::at_quickly(part(index) << 32 | index as u64, size);
        form.heaps().iter().enumerate().map(key).fold(Key::default(), Key::add)
    }
}

impl<'a> Board for NumberedBoard<'a> {
    type Move = Turn;
    type Cursor = TurnCursor<'a>;

    fn result(&self) -> Option<Outcome> {
        // After a fault no result counts, so the search only unwinds.
        let game = &self.rules.game;
        (game.fault().is_some() || game.is_over(&self.position))
            .then(|| self.rules.play.outcome_with_no_move())
    }

    fn cursor(&mut self, goal: Goal) -> TurnCursor<'a> {
        let is_small = self.earlier.len() < MAX_LOOKING_PLIES
            && self.position.heaps().len() <= MAX_LOOKING_HEAPS;
        let table = self.table.filter(|_| goal == Goal::PROOF && is_small);
        TurnCursor::new((&self.rules.game, self.position.clone()), |(game, position)| {
            let turns = game.turns(position);
            match table {
                Some(table) => self.order(table, turns),
                None => turns,
            }
        })
    }

    fn next_move(&mut self, cursor: &mut TurnCursor<'a>) -> Option<Turn> {
        cursor.with_dependent_mut(|_, turns| turns.next())
    }

    fn make(&mut self, turn: &Turn) {
        let mut before = self.spare.pop().unwrap_or_default();
        before.copy_from(&self.position);
        self.earlier.push(before);
        let left = self.on_the_line.is_some().then(|| self.key());
        self.rules.game.play(&mut self.position, turn);
        if let Some(left) = left {
            let reached = self.key();
            let line = self.on_the_line.get_or_insert_default();
            line.insert(left);
            if line.contains(&reached) {
                self.rules.game.note_return_to(&self.position);
            }
        }
    }

    fn unmake(&mut self, _: &Turn) {
        if let Some(before) = self.earlier.pop() {
            self.spare.push(std::mem::replace(&mut self.position, before));
        }
        if self.on_the_line.is_some() {
            let key = self.key();
            self.on_the_line.get_or_insert_default().remove(&key);
        }
    }
}

impl Keyed for NumberedBoard<'_> {
    fn key(&self) -> Key {
        self.key_of(&self.position)
    }

    fn key_after(&self, turn: &Turn) -> Key {
        self.key_of(&self.rules.game.after(&self.position, turn))
    }
}

impl HeapBoard for NumberedBoard<'_> {
    fn position(&self) -> Position {
        self.position.clone()
    }

    fn outcome_by(&self, theory: &Theory) -> Outcome {
        theory.outcome(&self.position)
    }

    fn move_of(_: &Position, turn: &Turn) -> Turn {
        turn.clone()
    }

    fn turn_of(_: &Position, turn: &Turn) -> Option<Turn> {
        Some(turn.clone())
    }
}

/// Counts the positions at the horizon.
struct LeafCount(u64);

impl<B> Cache<B> for LeafCount {
    fn get(&mut self, _: &B, goal: Goal) -> Option<Outcome> {
        goal.is_at_horizon().then(|| {
            self.0 += 1;
            Outcome::Unknown
        })
    }

    fn put(&mut self, _: &B, _: Goal, _: Outcome, _: u64) {}
}
