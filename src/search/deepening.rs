//! Iterative deepening until an outcome is forced, which finds the quickest win or the longest
//! resistance.
//!
//! Each round asks whether the mover wins within the depth, and then whether the mover loses within
//! it. The first depth with a yes is the distance to the end. If the rounds have skipped some
//! depths, the distance is then found by bisection.

use super::{Board, Goal, Halt, Keyed, Outcome, Search, TableCache, Threads};

/// The most plies of the expected play that are worked out.
const MAX_SHOWN: usize = 256;

/// The depth of the next round, when those below `at_least` are done. A search gets past 64 plies
/// only where depth is cheap, so from there on it takes longer steps.
pub(crate) fn next_depth(at_least: u32) -> u32 {
    if at_least <= 64 { at_least } else { at_least + at_least / 2 }
}

/// The rounds of one position, and what they have found.
pub(crate) struct Deepening<B: Board> {
    /// An outcome, and a depth within which it is forced.
    pub proof: Option<(Outcome, u32)>,
    /// The depth of the deepest round that was finished.
    pub deepest: u32,
    /// The best play found. With no proof it is a move that is not lost within the depth, if any
    /// round had to look for one.
    pub line: Vec<B::Move>,
    /// No outcome is forced within fewer plies than this.
    at_least: u32,
    /// The outcome, if it was known beforehand and only its distance is sought.
    expected: Outcome,
    /// The outcome for a player who has no move.
    at_the_end: Outcome,
    /// The move to prefer among those that are not lost within the depth.
    tie_break: Option<B::Move>,
}

impl<B: Keyed> Deepening<B> {
    pub fn new(expected: Outcome, at_the_end: Outcome, tie_break: Option<B::Move>) -> Self {
        let line = Vec::from_iter(tie_break.clone());
        Self { proof: None, deepest: 0, line, at_least: 0, expected, at_the_end, tie_break }
    }

    /// Whether rounds up to a depth of `limit` have nothing more to tell.
    pub fn is_finished(&self, limit: u32) -> bool {
        self.proof.map_or(self.at_least > limit, |(_, within)| self.at_least >= within)
    }

    /// Searches one round. What earlier rounds found survives a halt.
    pub fn advance(
        &mut self,
        search: &mut Search<B, TableCache>,
        threads: Threads,
        limit: u32,
    ) -> Result<(), Halt> {
        let depth = match self.proof {
            Some((_, within)) => self.at_least.midpoint(within),
            None => next_depth(self.at_least).min(limit),
        };
        let found = self.round(search, threads, depth)?;
        self.deepest = self.deepest.max(depth);
        if found.is_proved() {
            (self.expected, self.proof) = (found, Some((found, depth)));
        } else {
            self.at_least = depth + 1;
        }
        match self.proof {
            Some((_, within)) if !search.cache.keeps_distances => self.at_least = within,
            Some((outcome, distance)) if self.at_least >= distance => {
                self.line = best_line(search, threads, outcome, distance)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The outcome that is forced within `depth`, or unknown.
    fn round(
        &mut self,
        search: &mut Search<B, TableCache>,
        threads: Threads,
        depth: u32,
    ) -> Result<Outcome, Halt> {
        // If no shorter game is forced, the parity of the depth says who can be left with no move.
        let is_exact = search.cache.keeps_distances && depth <= self.at_least;
        let by_parity = if depth.is_multiple_of(2) { self.at_the_end } else { -self.at_the_end };
        for outcome in [Outcome::Win, Outcome::Loss] {
            if is_exact && outcome != by_parity || self.expected == -outcome {
                continue;
            }
            if let Some(tie_break) = &self.tie_break
                && outcome == Outcome::Loss
                && depth > 0
            {
                search.budget.spend(1)?;
                search.board.make(tie_break);
                let reply = search.minimax_on(threads, Goal::within(Outcome::Win, depth - 1))?;
                search.board.unmake(tie_break);
                if reply.outcome != Outcome::Win {
                    break;
                }
                self.tie_break = None;
            }
            let answer = search.minimax_on(threads, Goal::within(outcome, depth))?;
            // When all moves lose, the one that held out in the round before resists longest.
            let holds = if outcome == Outcome::Win { Outcome::Win } else { Outcome::Unknown };
            if let Some(best) = answer.best.filter(|_| answer.outcome >= holds) {
                self.line = vec![best];
            }
            if answer.outcome == outcome {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Unknown)
    }
}

/// Plays out the best line of a position that ends in `outcome` in exactly `distance` plies.
fn best_line<B: Keyed>(
    search: &mut Search<B, TableCache>,
    threads: Threads,
    mut outcome: Outcome,
    distance: u32,
) -> Result<Vec<B::Move>, Halt> {
    let mut line = Vec::new();
    for plies in (1..=distance).rev().take(MAX_SHOWN) {
        let depth = if outcome == Outcome::Win { plies } else { (plies - 1).max(1) };
        let answer = search.minimax_on(threads, Goal::within(outcome, depth))?;
        let Some(best) = answer.best else { break };
        search.board.make(&best);
        line.push(best);
        outcome = -outcome;
    }
    line.iter().rev().for_each(|played| search.board.unmake(played));
    Ok(line)
}
