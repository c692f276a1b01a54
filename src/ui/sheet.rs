//! The score sheet: the moves of a game, and a place among them that can go back and forth.

use std::time::Duration;

use super::opponent::Thought;
use crate::collections::Stack;
use crate::game::{IllegalMove, Move, Player, Position, Rules};

/// A move on the sheet.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub played: Move,
    /// The size of its heap before it.
    pub size: u64,
    /// What an engine said of it.
    pub thought: Option<Thought>,
    pub time: Duration,
}

#[derive(Clone, Debug)]
pub(super) struct Sheet {
    rules: Rules,
    start: Position,
    position: Position,
    played: Stack<Entry>,
    undone: Stack<Entry>,
}

impl Sheet {
    pub fn new(rules: Rules, start: Position) -> Self {
        Self { rules, position: start.clone(), start, played: Stack::new(), undone: Stack::new() }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How many moves led to the position.
    pub fn ply(&self) -> usize {
        self.played.len()
    }

    /// How many moves there are, counting those that were undone.
    pub fn length(&self) -> usize {
        self.played.len() + self.undone.len()
    }

    /// The ply after the next move that was undone, if there is one.
    pub fn next_ply(&self) -> Option<usize> {
        (self.ply() < self.length()).then(|| self.ply() + 1)
    }

    pub fn mover(&self) -> Player {
        Player::P1.after(self.ply())
    }

    pub fn winner(&self) -> Option<Player> {
        self.rules.winner(&self.position, self.mover())
    }

    pub fn last(&self) -> Option<&Entry> {
        self.played.top()
    }

    /// Every move from the first, including those that were undone.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.played.iter().chain(self.undone.iter().rev())
    }

    /// The moves that led to the position.
    pub fn moves(&self) -> Vec<Move> {
        self.entries().take(self.ply()).map(|entry| entry.played).collect()
    }

    /// Checks a move and plays it, in place of any that were undone.
    pub fn play(
        &mut self,
        played: Move,
        thought: Option<Thought>,
        time: Duration,
    ) -> Result<(), IllegalMove> {
        self.rules.game.check(&self.position, played)?;
        let size = self.position.heaps()[played.heap - 1];
        self.position.make(played);
        self.played.push(Entry { played, size, thought, time });
        self.undone.clear();
        Ok(())
    }

    /// Goes to the position after `ply` moves, or as near as there is one.
    pub fn seek(&mut self, ply: usize) {
        while self.ply() > ply
            && let Some(entry) = self.played.pop()
        {
            self.position.unmake(entry.played);
            self.undone.push(entry);
        }
        while self.ply() < ply
            && let Some(entry) = self.undone.pop()
        {
            self.position.make(entry.played);
            self.played.push(entry);
        }
    }

    /// The numbers of the heaps that the last move changed: its own, and the one that it split off.
    pub fn changed(&self) -> [Option<usize>; 2] {
        let last = self.last().map(|entry| entry.played);
        let split_off = last.and_then(|played| played.split).map(|_| self.position.heaps().len());
        [last.map(|played| played.heap), split_off]
    }

    /// The heaps to show, by number and size: all of them if there are at most `most`, and
    /// otherwise those that just changed and the first that have a move.
    pub fn heaps_to_show(&self, most: usize) -> Vec<(usize, u64)> {
        let heaps = (1..).zip(self.position.heaps().iter().copied());
        if self.position.heaps().len() <= most {
            return heaps.collect();
        }
        let changed = self.changed();
        let is_changed = |&(number, _): &(usize, u64)| changed.contains(&Some(number));
        let live =
            heaps.clone().filter(|heap| !is_changed(heap) && self.rules.game.has_move(heap.1));
        let mut shown: Vec<_> = heaps.filter(is_changed).chain(live).take(most).collect();
        shown.sort_unstable();
        shown
    }
}
