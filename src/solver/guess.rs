//! The move to play when nothing is proved.
//!
//! With large heaps about, a misère game mostly goes as its normal game does. So the guess is a
//! move that would win in normal play, or failing that the slowest move, which keeps the position
//! hard. A move that the search has seen to lose is passed over.

use super::Solver;
use super::judges::ByTheory;
use crate::game::{Move, PileMove, Piles, Position};
use crate::search::{
    Board, Budget, Judge, Keyed, Limits, Outcome, Question, Search, Transpositions,
};

/// The most moves that are put first because they would win in normal play.
const MOST_LIKELY: usize = 64;
/// The most moves that are checked on the plain board.
const MOST_TRIED: usize = 128;
/// The most moves that are looked up among the sifted search's proofs, which costs far less.
const MOST_LOOKED_UP: usize = 4096;
/// Positions in which to confirm, mostly from the table, that a move is not lost within the depth.
const CHECK_NODES: u64 = 2_000;

impl Solver {
    /// A move that is not known to lose, nor lost within the `depth` that was searched.
    pub(super) fn guess(&self, position: &Position, depth: u32) -> Option<Move> {
        let game = &self.rules.game;
        let likely = self.theory.normal_play_moves(game, position, MOST_LIKELY);
        let others = game.slowest_move(position).into_iter().chain(game.moves(position));
        let mut refuter = self.sifted_refuter(position);
        let standing = likely.into_iter().chain(others).take(MOST_LOOKED_UP).filter(|&played| {
            !refuter.as_mut().is_some_and(|refutes| refutes(PileMove::of(position, played)))
        });

        let (limits, mut silent) =
            (Limits { nodes: Some(CHECK_NODES), ..Limits::default() }, |_| ());
        let search = &mut Search {
            board: &mut Piles::new(&self.rules, position),
            memory: &mut Transpositions::new(&self.memory.table, false),
            judge: &ByTheory(&self.theory),
            budget: &mut Budget::new(&limits, &mut silent),
        };
        let question = Question::within(Outcome::Win, depth.saturating_sub(1));
        for played in standing.take(MOST_TRIED) {
            let cut = PileMove::of(position, played);
            search.board.make(cut);
            let loses = Transpositions::proved(&self.memory.table, search.board.key())
                == Outcome::Win
                || search.judge.judge(search.board, question) == Outcome::Win
                || search.minimax(question).ok()?.outcome == Outcome::Win;
            if !loses {
                return Some(played);
            }
            search.board.unmake(cut);
        }
        None
    }
}
