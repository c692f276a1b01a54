//! Erring on purpose. At a skill of s, the engine plays at random in 100 - s positions of 100.
//! The choice depends only on the seed and the position.

use super::session::Session;
use crate::game::Move;
use crate::search::{Random, mix};

impl Session {
    /// The random move to play in place of the best, if the engine errs here. It is one of
    /// `candidates`, unless there are none.
    pub fn slip(&self, candidates: &[Move]) -> Option<Move> {
        if self.options.skill == 100 {
            return None;
        }
        let (game, heaps) = (&self.solver.rules().game, self.position.heaps());
        let mut random = Random::new(
            heaps
                .iter()
                .fold(mix(self.options.seed), |hash, &size| mix(hash ^ size).wrapping_add(1)),
        );
        if random.below(100) < self.options.skill {
            return None;
        }
        if !candidates.is_empty() {
            return Some(candidates[random.below(candidates.len() as u64) as usize]);
        }
        let live: Vec<usize> =
            (0..heaps.len()).filter(|&index| game.has_move(heaps[index])).collect();
        let index = *live.get(random.below(live.len() as u64) as usize)?;
        let takes = game.take_count(heaps[index]);
        let start = random.below(takes);
        let take = (start..takes)
            .chain(0..start)
            .map(|take| game.take(heaps[index], take))
            .find(|take| !take.splits.is_empty())?;
        let split = random.below(take.splits.end - take.splits.start);
        take.nth_cut(split).map(|cut| cut.at(index))
    }
}
