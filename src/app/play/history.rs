//! The turns of a game, and a place among them that can go back and forth.

use super::setup::{Setup, Side};
use super::{sentences, turns};
use crate::app::record::Ply;
use crate::collections::Stack;
use crate::game::{Game, IllegalTurn, Player, Position, Rules, Turn, Undo};

/// A turn that was played.
#[derive(Clone, Debug)]
pub struct Entry {
    pub ply: Ply,
    /// What it does, as in `take 1 from heap 2`.
    pub instruction: String,
    /// What the engine said of it.
    pub note: Option<String>,
    /// The heaps that it changed or made, by rising number.
    pub changes: Vec<HeapChange>,
    undo: Undo,
}

/// What a turn did to one heap.
#[derive(Clone, Copy, Debug)]
pub struct HeapChange {
    /// The heap's number, counted from 1.
    pub heap: usize,
    /// Its size before, unless the turn made it.
    pub before: Option<u64>,
    pub after: u64,
}

impl Entry {
    pub fn turn(&self) -> &Turn {
        &self.ply.played
    }

    /// How many sticks the turn names as taken from `heap`.
    pub fn taken_from(&self, heap: usize) -> u64 {
        self.turn().moves().iter().find(|played| played.heap == heap).map_or(0, |m| m.take)
    }
}

#[derive(Clone, Debug)]
pub struct History {
    rules: Rules,
    start: Position,
    position: Position,
    played: Stack<Entry>,
    undone: Stack<Entry>,
}

impl History {
    pub fn new(rules: Rules, start: Position) -> Self {
        let start = turns::with_parts(&rules.game, start);
        Self { rules, position: start.clone(), start, played: Stack::new(), undone: Stack::new() }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn game(&self) -> &Game {
        &self.rules.game
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How many turns led to the position.
    pub fn ply(&self) -> usize {
        self.played.len()
    }

    /// How many turns there are, counting those that were undone.
    pub fn length(&self) -> usize {
        self.played.len() + self.undone.len()
    }

    /// The ply after the next turn that was undone, if there is one.
    pub fn next_ply(&self) -> Option<usize> {
        (self.ply() < self.length()).then(|| self.ply() + 1)
    }

    pub fn mover(&self) -> Player {
        Player::P1.after(self.ply())
    }

    /// A faulty rule may only seem to leave no move, so it has no winner.
    pub fn winner(&self) -> Option<Player> {
        self.rules.winner(&self.position, self.mover()).filter(|_| self.game().fault().is_none())
    }

    pub fn last(&self) -> Option<&Entry> {
        self.played.top()
    }

    /// Every turn from the first, including those that were undone.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.played.iter().chain(self.undone.iter().rev())
    }

    /// The turns that led to the position, as a record holds them.
    pub fn plies(&self) -> Vec<Ply> {
        self.played.iter().map(|entry| entry.ply.clone()).collect()
    }

    /// Checks a turn and plays it, in place of any that were undone.
    pub fn play(&mut self, ply: Ply, note: Option<String>) -> Result<(), IllegalTurn> {
        self.game().check_turn(&self.position, &ply.played)?;
        let instruction = sentences::instruction(self.game(), &self.position, &ply.played);
        let count = self.position.heaps().len();
        let undo = self.rules.game.make(&mut self.position, &ply.played);
        let heaps = self.position.heaps();
        let old = undo.old_sizes.iter().map(|&(index, size)| (index, Some(size)));
        let changed = old.chain((count..heaps.len()).map(|index| (index, None)));
        let change = |(index, before): (usize, _)| {
            Some(HeapChange { heap: index + 1, before, after: *heaps.get(index)? })
        };
        let changes = changed.filter_map(change).collect();
        self.played.push(Entry { ply, instruction, note, changes, undo });
        self.undone.clear();
        Ok(())
    }

    /// Goes to the position after `ply` turns, or as near as there is one.
    pub fn seek(&mut self, ply: usize) {
        while self.ply() > ply
            && let Some(entry) = self.played.pop()
        {
            entry.undo.apply(&mut self.position);
            self.undone.push(entry);
        }
        while self.ply() < ply
            && let Some(entry) = self.undone.pop()
        {
            self.rules.game.play(&mut self.position, entry.turn());
            self.played.push(entry);
        }
    }

    /// What the last turn did to `heap`, if it changed it.
    pub fn change_of(&self, heap: usize) -> Option<HeapChange> {
        let changes = &self.last()?.changes;
        changes.binary_search_by_key(&heap, |change| change.heap).ok().map(|at| changes[at])
    }

    /// The terms of a game that the person starts from this position, and are otherwise `other`.
    pub fn setup_from_here(&self, other: &Setup) -> Setup {
        Setup {
            rules: self.rules.clone(),
            start: self.position.clone(),
            first: Side::Human,
            ..*other
        }
    }

    /// The heaps to show, by number and size, with those of each part of a sum together. Up to `few`
    /// heaps are all shown. Of more, at most `limit` are: those that just changed, and the first that
    /// have a move.
    pub fn heaps_to_show(&self, few: usize, limit: usize) -> Vec<(usize, u64)> {
        let (position, heaps) = (&self.position, self.position.heaps());
        let numbers = 1..=heaps.len();
        let has_changed = |&heap: &usize| self.change_of(heap).is_some();
        let is_wanted =
            |&heap: &usize| heaps.len() <= few || turns::may_change(self.game(), position, heap);
        let others = numbers.clone().filter(|heap| !has_changed(heap) && is_wanted(heap));
        let mut shown: Vec<usize> = numbers.filter(has_changed).chain(others).take(limit).collect();
        shown.sort_unstable_by_key(|&heap| (turns::part_of(position, heap), heap));
        shown.into_iter().map(|heap| (heap, heaps[heap - 1])).collect()
    }
}
