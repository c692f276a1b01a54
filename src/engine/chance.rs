//! The choices that `Seed` makes. Each depends only on the seed and the position.

use super::session::Session;
use crate::game::Move;
use crate::random::{Random, mix};
use crate::solver::Eval;

impl Session {
    /// The random move to play in place of the best, if the engine errs here: at a skill of s, in
    /// 100 - s positions of 100. It is one of `candidates`, unless there are none.
    pub fn slip(&self, candidates: &[Move]) -> Option<Move> {
        if self.options.skill == 100 {
            return None;
        }
        let mut random = self.dice();
        if random.below(100) < self.options.skill {
            None
        } else if candidates.is_empty() {
            self.random_move(&mut random)
        } else {
            Some(candidates[random.below(candidates.len() as u64) as usize])
        }
    }

    /// The move that pure search prefers among equal ones. Without it two engines would shave the
    /// heaps level, stick by stick, and parity would decide every game.
    pub fn favourite(&self) -> Option<Move> {
        (self.solver.eval() == Eval::None).then(|| self.random_move(&mut self.dice()))?
    }

    fn dice(&self) -> Random {
        let heaps = self.position.heaps().iter();
        Random::new(
            heaps.fold(mix(self.options.seed), |hash, &size| mix(hash ^ size).wrapping_add(1)),
        )
    }

    fn random_move(&self, random: &mut Random) -> Option<Move> {
        let (game, heaps) = (&self.solver.rules().game, self.position.heaps());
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
