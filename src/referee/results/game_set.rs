//! Which games have been seen, in a few bits each.

use std::collections::HashMap;

use crate::referee::fingerprint::Fingerprint;

/// A set of games, each named by its match and its index.
#[derive(Debug, Default)]
pub(crate) struct GameSet {
    /// A bit for each of 64 games in a row.
    words: HashMap<(u64, u64), u64>,
}

impl GameSet {
    /// Adds a game, and says whether it is new.
    pub fn insert(&mut self, match_id: &str, index: u64) -> bool {
        let (key, bit) = locate(match_id, index);
        let word = self.words.entry(key).or_default();
        std::mem::replace(word, *word | bit) & bit == 0
    }

    pub fn contains(&self, match_id: &str, index: u64) -> bool {
        let (key, bit) = locate(match_id, index);
        self.words.get(&key).is_some_and(|word| word & bit != 0)
    }
}

fn locate(match_id: &str, index: u64) -> ((u64, u64), u64) {
    ((Fingerprint::default().text(match_id).0, index / 64), 1 << (index % 64))
}
