//! The driver to a depth: iterative deepening, which finds the quickest win or the longest
//! resistance.
//!
//! Each round asks whether the mover wins within the depth, and then whether the mover loses
//! within it. The first depth with a yes is the distance to the end.

use super::{Halt, Judge, Keyed, Memory, Outcome, Question, Team};

/// How far the deepening of one position has come.
#[derive(Clone, Debug)]
pub(crate) struct Deepening<Move> {
    /// The outcome, if it was known beforehand and only its distance is sought.
    expected: Outcome,
    /// No outcome is forced within fewer plies than this.
    at_least: u32,
    /// An outcome, and a depth within which it is forced.
    proof: Option<(Outcome, u32)>,
    deepest: u32,
    line: Vec<Move>,
    /// The move to prefer among those that are not lost within the depth.
    favourite: Option<Move>,
}

impl<Move: Copy> Deepening<Move> {
    /// A search gets this deep only where depth is cheap, so from here on it takes longer steps,
    /// and halves its way back to the distance.
    const STEP_BY_ONE: u32 = 64;
    const LONGEST_LINE: usize = 256;

    pub fn new(expected: Outcome, favourite: Option<Move>) -> Self {
        Self {
            expected,
            at_least: 0,
            proof: None,
            deepest: 0,
            line: favourite.into_iter().collect(),
            favourite,
        }
    }

    pub fn proof(&self) -> Option<(Outcome, u32)> {
        self.proof
    }

    /// The depth of the deepest round that was finished.
    pub fn deepest(&self) -> u32 {
        self.deepest
    }

    /// The best play found. With no proof it is a move that is not lost within the depth, if any
    /// round had to look for one.
    pub fn line(&self) -> &[Move] {
        &self.line
    }

    /// Whether rounds up to a depth of `limit` have nothing more to tell.
    pub fn is_finished(&self, limit: u32) -> bool {
        self.proof.map_or(self.at_least > limit, |(_, within)| self.at_least >= within)
    }

    /// Searches one round. What earlier rounds found survives a halt.
    pub fn advance<B, M, J>(&mut self, team: &mut Team<B, M, J>, limit: u32) -> Result<(), Halt>
    where
        B: Keyed<Move = Move> + Clone + Send,
        M: Memory<B> + Clone + Send,
        J: Judge<B> + Sync,
    {
        let depth = self.next_depth().min(limit);
        let found = self.round(team, depth)?;
        self.deepest = self.deepest.max(depth);
        if found.is_proved() {
            (self.expected, self.proof) = (found, Some((found, depth)));
        } else {
            self.at_least = depth + 1;
        }
        match self.proof {
            Some((_, within)) if !J::KEEPS_DISTANCES => self.at_least = within,
            Some((outcome, distance)) if self.at_least >= distance => {
                self.follow_line(team, outcome, distance)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn next_depth(&self) -> u32 {
        match self.proof {
            Some((_, within)) => self.at_least.midpoint(within),
            None if self.at_least <= Self::STEP_BY_ONE => self.at_least,
            None => self.at_least + self.at_least / 2,
        }
    }

    fn round<B, M, J>(&mut self, team: &mut Team<B, M, J>, depth: u32) -> Result<Outcome, Halt>
    where
        B: Keyed<Move = Move> + Clone + Send,
        M: Memory<B> + Clone + Send,
        J: Judge<B> + Sync,
    {
        for outcome in [Outcome::Win, Outcome::Loss] {
            let in_reach = !J::KEEPS_DISTANCES
                || depth > self.at_least
                || team.search.board.may_end_in(outcome, depth);
            if !in_reach || self.expected == -outcome {
                continue;
            }
            if let Some(favourite) =
                self.favourite.filter(|_| outcome == Outcome::Loss && depth > 0)
            {
                team.search.budget.spend(1)?;
                team.search.board.make(favourite);
                let reply = team.ask(Question::within(Outcome::Win, depth - 1))?;
                team.search.board.unmake(favourite);
                if reply.outcome != Outcome::Win {
                    break;
                }
                self.favourite = None;
            }
            let answer = team.ask(Question::within(outcome, depth))?;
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

    /// Plays out the best line of a position that ends in `outcome` in exactly `distance` plies.
    fn follow_line<B, M, J>(
        &mut self,
        team: &mut Team<B, M, J>,
        mut outcome: Outcome,
        distance: u32,
    ) -> Result<(), Halt>
    where
        B: Keyed<Move = Move> + Clone + Send,
        M: Memory<B> + Clone + Send,
        J: Judge<B> + Sync,
    {
        let mut line = Vec::new();
        for plies in (1..=distance).rev().take(Self::LONGEST_LINE) {
            let depth = if outcome == Outcome::Win { plies } else { (plies - 1).max(1) };
            let Some(best) = team.ask(Question::within(outcome, depth))?.best else { break };
            team.search.board.make(best);
            line.push(best);
            outcome = -outcome;
        }
        line.iter().rev().for_each(|&played| team.search.board.unmake(played));
        self.line = line;
        Ok(())
    }
}
