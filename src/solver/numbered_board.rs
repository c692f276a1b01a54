//! The board of any game. It keeps the heaps' numbers, and asks the game's
//! [`Ruleset`](crate::game::Ruleset) for its turns.

use std::ops::Add;

use rustc_hash::FxHashSet;
use self_cell::self_cell;

use super::Solver;
use super::theory_board::HeapBoard;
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
    /// Whether play might return to a position. If so, the keys of those on the line are kept.
    may_return: bool,
    on_the_line: FxHashSet<Key>,
    /// The proofs by which a search to a proof orders the turns.
    table: &'a TranspositionTable,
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
    pub fn new(Solver { rules, table, .. }: &'a Solver, position: &Position) -> Self {
        let (position, may_return) = (position.clone(), rules.game.heaps_can_grow());
        let on_the_line = may_return.then(|| key_of(&rules.game, &position)).into_iter().collect();
        let (earlier, spare) = Default::default();
        Self { rules, position, earlier, spare, may_return, on_the_line, table }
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
    fn order<'t>(&self, turns: Turns<'t>) -> Turns<'t> {
        let (game, mut turns, mut after) = (&self.rules.game, turns.fuse(), Position::default());
        let mut look_ups = turns.by_ref().take(MAX_LOOKED_UP).map(|turn| {
            after.copy_from(&self.position);
            game.play(&mut after, &turn);
            let key = key_of(game, &after);
            self.table.touch(key);
            (key, after.heaps().iter().copied().fold(0, u64::saturating_add), turn)
        });
        let (mut unknown, mut losing) = (Vec::with_capacity(16), None);
        // Two more look-ups are begun before one is read. That hides its wait for memory, and wastes
        // little if it finds a loss.
        let mut begun = [look_ups.next(), look_ups.next()];
        while let [Some((key, sticks, turn)), next] = begun {
            begun = [next, look_ups.next()];
            match self.table.proved(key) {
                Outcome::Loss => return Box::new(std::iter::once(turn)),
                Outcome::Win => losing = Some(turn),
                Outcome::Unknown => unknown.push((sticks, turn)),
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
}

fn key_of(game: &Game, position: &Position) -> Key {
    let form = game.standard_form(position);
    // In a sum, a heap's part is as much its place as its number is.
    let part = |index: usize| u64::from(form.parts().get(index).copied().unwrap_or(0));
    let key = |(index, &size)| Key::at_quickly(part(index) << 32 | index as u64, size);
    form.heaps().iter().enumerate().map(key).fold(Key::default(), Key::add)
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
        TurnCursor::new((&self.rules.game, self.position.clone()), |(game, position)| {
            let turns = game.turns(position);
            if goal == Goal::PROOF && is_small { self.order(turns) } else { turns }
        })
    }

    fn next_move(&mut self, cursor: &mut TurnCursor<'a>) -> Option<Turn> {
        cursor.with_dependent_mut(|_, turns| turns.next())
    }

    fn make(&mut self, turn: &Turn) {
        let mut before = self.spare.pop().unwrap_or_default();
        before.copy_from(&self.position);
        self.earlier.push(before);
        self.rules.game.play(&mut self.position, turn);
        if self.may_return && !self.on_the_line.insert(self.key()) {
            self.rules.game.note_return_to(&self.position);
        }
    }

    fn unmake(&mut self, _: &Turn) {
        if self.may_return {
            self.on_the_line.remove(&self.key());
        }
        if let Some(before) = self.earlier.pop() {
            self.spare.push(std::mem::replace(&mut self.position, before));
        }
    }
}

impl Keyed for NumberedBoard<'_> {
    fn key(&self) -> Key {
        key_of(&self.rules.game, &self.position)
    }

    fn key_after(&self, turn: &Turn) -> Key {
        key_of(&self.rules.game, &self.rules.game.after(&self.position, turn))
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
