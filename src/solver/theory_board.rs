//! What the solver asks of a board, beyond what minimax does, and how theory guides a search on one.

use crate::game::{Position, Turn};
use crate::search::{Board, Goal, Key, Keyed, Outcome};
use crate::theory::Theory;

/// A board whose moves can be put back on the user's numbered heaps.
pub(super) trait HeapBoard: Keyed<Move: Send> {
    /// The position that the board is at, or one that is the same game.
    fn position(&self) -> Position;

    /// The outcome of that position by `theory`, or unknown.
    fn outcome_by(&self, theory: &Theory) -> Outcome;

    /// A legal turn of `position`, as this board makes it.
    fn move_of(position: &Position, turn: &Turn) -> Self::Move;

    /// The turn of `position` that this board's move stands for.
    fn turn_of(position: &Position, played: &Self::Move) -> Option<Turn>;
}

/// Where theory evaluates the positions of a search.
#[derive(Clone, Copy)]
pub(super) enum AskTheory {
    /// Only at the horizon, as in m-ply minimax.
    AtHorizon,
    /// A line ends as soon as theory covers its position.
    Everywhere,
    /// A line ends only when theory says that it goes against the goal, as a lost position does when
    /// a win is looked for. The other lines are played to their ends, so their lengths are true.
    ToPrune,
}

/// A board with theory as its evaluation. It can also try first the move which theory says wins.
/// Minimax still has to prove that move, but need not try the others.
#[derive(Clone)]
pub(super) struct WithTheory<'a, B: Board> {
    board: B,
    theory: &'a Theory,
    asks: AskTheory,
    /// Whether theory is asked for a winning move at every position.
    pub orders_moves: bool,
    /// A winning move of the position that was opened last, until the search takes it. The caller may
    /// set it for the root.
    pub first_move: Option<B::Move>,
}

impl<'a, B: HeapBoard> WithTheory<'a, B> {
    pub fn new(board: B, theory: &'a Theory, asks: AskTheory) -> Self {
        Self { board, theory, asks, orders_moves: false, first_move: None }
    }
}

impl<B: HeapBoard> Board for WithTheory<'_, B> {
    type Move = B::Move;
    /// The board's own cursor is made only if it is needed.
    type Cursor = (Goal, Option<B::Cursor>);

    fn result(&self) -> Option<Outcome> {
        self.board.result()
    }

    fn cursor(&mut self, goal: Goal) -> Self::Cursor {
        if self.orders_moves
            && self.first_move.is_none()
            && self.board.outcome_by(self.theory) == Outcome::Win
        {
            let position = self.board.position();
            let winning = self.theory.winning_turn(&position);
            self.first_move = winning.map(|turn| B::move_of(&position, &turn));
        }
        (goal, None)
    }

    /// The first move wins, so the search does not come to it a second time among the rest.
    fn next_move(&mut self, (goal, rest): &mut Self::Cursor) -> Option<B::Move> {
        if self.first_move.is_some() {
            return self.first_move.take();
        }
        let rest = rest.get_or_insert_with(|| self.board.cursor(*goal));
        self.board.next_move(rest)
    }

    fn make(&mut self, played: &B::Move) {
        self.board.make(played);
    }

    fn unmake(&mut self, played: &B::Move) {
        self.board.unmake(played);
    }

    #[inline]
    fn evaluate(&self, goal: Goal) -> Outcome {
        match (self.asks, goal.is_at_horizon()) {
            (AskTheory::AtHorizon, false) | (AskTheory::ToPrune, true) => Outcome::Unknown,
            (AskTheory::ToPrune, false) => {
                let outcome = self.board.outcome_by(self.theory);
                if outcome == goal.target() { Outcome::Unknown } else { outcome }
            }
            _ => self.board.outcome_by(self.theory),
        }
    }
}

impl<B: HeapBoard> Keyed for WithTheory<'_, B> {
    fn key(&self) -> Key {
        self.board.key()
    }

    fn key_after(&self, played: &B::Move) -> Key {
        self.board.key_after(played)
    }
}
