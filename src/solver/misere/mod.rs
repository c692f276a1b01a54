//! The board and the memory with which the frame loop proves misère positions that no quotient
//! covers. `docs/misere-search.md` explains the method.
//!
//! Nearly all of a proof goes on showing, for each option of a lost position, that it has a move
//! to some position already known to be lost. So [`Refutations`] index the known losses by what
//! leads to them, and the board's `sieve` strikes out the options that they refute, many at a
//! time. The frame loop sees only the few that are left.

mod board;
mod endings;
mod memory;
mod options;
mod refutations;
mod sieve;

use board::ReducedBoard;
use endings::Endings;
use memory::Proofs;
use options::Options;
use refutations::Refutations;

use crate::game::{Game, Move, Position};
use crate::search::{Answer, Budget, Halt, Limits, NoJudge, Question, Search, Table, Team};
use crate::theory::quotient::Quotient;

/// What is kept for this search from one position to the next.
pub(super) struct MisereSearch {
    options: Options,
    endings: Endings,
    refutations: Refutations,
}

/// All that a board refers to.
#[derive(Clone, Copy)]
struct Context<'a> {
    options: &'a Options,
    endings: &'a Endings,
    quotient: &'a Quotient,
    refutations: &'a Refutations,
    table: &'a Table,
}

impl MisereSearch {
    /// The largest heap that it takes.
    pub const LARGEST_HEAP: u64 = 511;

    /// It keeps at most `mib` mebibytes of refutations, unless the system refuses them.
    pub fn new(game: &Game, mib: usize) -> Option<Self> {
        Some(Self {
            options: Options::new(game),
            endings: Endings::default(),
            refutations: Refutations::new(mib)?,
        })
    }

    #[cfg(test)]
    pub fn tiny(game: &Game) -> Self {
        Self { refutations: Refutations::tiny(), ..Self::new(game, 1).unwrap() }
    }

    pub fn clear(&mut self) {
        self.refutations.clear();
    }

    /// Lists the options of heaps up to `largest`, and what `quotient` says of them.
    pub fn prepare(
        &mut self,
        largest: u64,
        quotient: &Quotient,
        limits: &Limits,
    ) -> Result<(), Halt> {
        self.options.extend(largest, limits)?;
        self.endings.update(&self.options, quotient, limits)
    }

    /// Whether it is prepared for heaps up to `largest`.
    pub fn covers(&self, largest: u64, quotient: &Quotient) -> bool {
        self.endings.cover(largest, quotient)
    }

    pub fn prove(
        &self,
        position: &Position,
        quotient: &Quotient,
        table: &Table,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<Answer<Move>, Halt> {
        let Self { options, endings, refutations } = self;
        let context = Context { options, endings, quotient, refutations, table };
        let board = &mut ReducedBoard::new(context, position);
        let search = Search { board, memory: &mut Proofs(context), judge: &NoJudge, budget };
        let Answer { outcome, best } = Team { search, threads }.ask(Question::PROOF)?;
        Ok(Answer { outcome, best: best.and_then(|best| best.on_heaps().in_position(position)) })
    }
}
