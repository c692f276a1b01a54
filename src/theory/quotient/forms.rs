//! Which level of the tower stands for each heap.
//!
//! Heaps with the same options are the same game, and share a level. In particular a heap with no
//! move is level 0, the empty position.

use std::task::Poll;

use rustc_hash::FxHashMap;

use super::level::Options;
use super::limits::Limit;
use super::sets::Class;
use super::tower::Tower;
use crate::game::Game;

/// A tower for the heaps of a game, from the smallest up.
#[derive(Clone, Debug)]
pub(super) struct Forms {
    pub tower: Tower,
    level_of_heap: Vec<u32>,
    level_of_options: FxHashMap<Options, u32>,
}

impl Forms {
    pub fn new(max_order: usize) -> Self {
        let level_of_options = [([].into(), 0)].into_iter().collect();
        Self { tower: Tower::new(max_order), level_of_heap: vec![0], level_of_options }
    }

    /// Works towards the quotient of the heaps up to `last`.
    pub fn step(&mut self, game: &Game, last: usize, work: &mut u64) -> Result<Poll<()>, Limit> {
        if self.tower.step(work)?.is_pending() {
            return Ok(Poll::Pending);
        }
        let heap = self.level_of_heap.len();
        if heap > last {
            return Ok(Poll::Ready(()));
        }
        let mut options: Vec<[u32; 2]> = (game.cuts(heap as u64))
            .map(|cut| {
                let parts = [cut.split, heap as u64 - cut.take - cut.split];
                let [left, right] = parts.map(|part| self.level_of_heap[part as usize]);
                [left.min(right), left.max(right)]
            })
            .collect();
        *work += 50 + 20 * options.len() as u64;
        options.sort_unstable();
        options.dedup();
        let level = self.level_of_options.entry(options.into());
        self.level_of_heap
            .push(*level.or_insert_with_key(|options| self.tower.raise(options.clone())));
        Ok(Poll::Pending)
    }

    /// The class of each heap in the tower's top level.
    pub fn classes(&self) -> impl DoubleEndedIterator<Item = Class> {
        self.level_of_heap.iter().map(|&level| self.tower.top().heaps[level as usize])
    }

    pub fn bytes(&self) -> usize {
        self.tower.bytes()
            + 4 * self.level_of_heap.capacity()
            + 32 * self.level_of_options.capacity()
    }
}
