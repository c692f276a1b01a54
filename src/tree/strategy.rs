//! Minimax for any game, and the winning strategy that it finds: an and-or tree.
//!
//! It takes two steps, and neither uses recursion. The loop in `search/minimax.rs` goes depth
//! first, on a `Stack`, and finds a winning move in each won position. Then `and_or_tree` goes
//! breadth first, on a `Queue`, and keeps those moves and every reply to them.

use super::builder::{Builder, TreeError};
use super::nodes::{NodeKind, NodeState, Tree, position_in_rules};
use crate::game::Position;
use crate::search::{Halt, Limits, Outcome, State, winning_successors};
use crate::solver::{Progress, Solver};

/// How a player wins against every reply. The levels of OR and AND nodes alternate, and equal
/// positions share a node. It displays as numbered instructions.
pub type Strategy<S> = Tree<S>;

/// Finds winning strategies by minimax.
///
/// In Wythoff's game a move takes from one heap, or the same number from both:
///
/// ```
/// use std::fmt;
///
/// use bouton::search::State;
/// use bouton::tree::Minimax;
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Wythoff(u32, u32);
///
/// impl State for Wythoff {
///     fn successors(&self) -> impl Iterator<Item = Self> {
///         let Self(a, b) = *self;
///         let left = (1..=a).map(move |n| Self(a - n, b));
///         let right = (1..=b).map(move |n| Self(a, b - n));
///         let both = (1..=a.min(b)).map(move |n| Self(a - n, b - n));
///         left.chain(right).chain(both)
///     }
///
///     fn is_terminal(&self) -> bool {
///         *self == Self(0, 0)
///     }
///
///     fn find_value(&self) -> bool {
///         false // The other player took the last stick, and won.
///     }
/// }
///
/// impl fmt::Display for Wythoff {
///     fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
///         write!(f, "({}, {})", self.0, self.1)
///     }
/// }
///
/// assert!(Minimax::search(&Wythoff(3, 5)).is_none());
///
/// let strategy = Minimax::search(&Wythoff(4, 6)).unwrap();
/// let reply = strategy.children(strategy.root()).next().unwrap();
/// assert_eq!(*reply.state(), Wythoff(3, 5));
/// assert!(strategy.to_string().starts_with("1. At (4, 6), move to (3, 5)."));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Minimax;

impl Minimax {
    /// The winning strategy of the player to move in `state`, or `None` if there is none.
    ///
    /// # Panics
    ///
    /// If play can return to a state, since the game is then not finite, or if the memory runs out.
    pub fn search<S: State>(state: &S) -> Option<Strategy<S>> {
        Self::search_within(state, &Limits::default()).unwrap_or_else(|halt| panic!("{halt}"))
    }

    /// As [`Self::search`], but it gives up at a limit on depth, positions or time, or when it is
    /// cancelled. `Ok(None)` is always a proved loss.
    ///
    /// ```
    /// use bouton::game::{HeapState, Play};
    /// use bouton::search::{Halt, Limits};
    /// use bouton::tree::Minimax;
    ///
    /// let state = HeapState::one_or_two(4, Play::Normal);
    /// let plies = |depth| Limits { depth: Some(depth), ..Limits::default() };
    /// assert_eq!(Minimax::search_within(&state, &plies(2)), Err(Halt::Depth));
    /// assert!(Minimax::search_within(&state, &plies(3))?.is_some());
    /// # Ok::<(), Halt>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The limit that was met before the answer was known, or [`Halt::Fault`] if play can return
    /// to a state.
    pub fn search_within<S: State>(
        state: &S,
        limits: &Limits,
    ) -> Result<Option<Strategy<S>>, Halt> {
        let Some(winning) = winning_successors(state, limits)? else { return Ok(None) };
        let builder = Builder::new(NodeKind::Or, state, u64::MAX, limits);
        let winning_move = |state: &S| Ok(winning.get(state).map(|next| ((), next.clone())));
        match and_or_tree((), builder, winning_move) {
            Ok(strategy) => Ok(Some(strategy)),
            Err(TreeError::Halted(halt)) => Err(halt),
            Err(_) => unreachable!("the size has no limit, and every winning move is known"),
        }
    }
}

/// Keeps one winning move at each OR node, and every reply at each AND node. A won state is always
/// an OR node and a lost one an AND node, so each state needs only one node.
fn and_or_tree<S: NodeState>(
    game: S::Game,
    mut builder: Builder<S>,
    mut winning_move: impl FnMut(&S) -> Result<Option<(S::Move, S)>, TreeError>,
) -> Result<Tree<S>, TreeError> {
    while let Some((kind, state, _)) = builder.next_node() {
        if kind == NodeKind::And {
            for (reply, next) in state.moves(&game) {
                builder.add_move(reply, next)?;
            }
        } else if let Some((winning, next)) = winning_move(&state)? {
            builder.add_move(winning, next)?;
        }
    }
    Ok(Tree::new(game, builder.nodes))
}

impl Tree {
    /// How the player to move, or the `second` player, wins a heap position against every reply. If
    /// they cannot, the tree has no nodes. The solver finds each winning turn, so theory serves too.
    ///
    /// # Errors
    ///
    /// If the strategy has more than `max_nodes`, the rule is at fault, or an outcome is not proved
    /// within `limits`.
    pub fn strategy(
        solver: &mut Solver,
        position: &Position,
        second: bool,
        max_nodes: u64,
        limits: &Limits,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, TreeError> {
        let rules = solver.rules().clone();
        let mut prove = |position: &Position| {
            let solution = solver.solve(position, limits, progress);
            rules.game.check_rule()?;
            if solution.outcome.is_proved() {
                Ok(solution)
            } else {
                Err(TreeError::NotReached(solver.explain(position, &solution)))
            }
        };
        let subject = position_in_rules(position, &rules);
        let mover_wins = prove(position)?.outcome == Outcome::Win;
        if mover_wins == second {
            let (whom, fate) =
                if second { ("the second player of ", "wins with") } else { ("", "loses against") };
            let title = format!("There is no winning strategy for {whom}{subject}");
            let introduction = format!("{title}: the player to move {fate} best play.\n");
            let notes = vec![title.clone()];
            return Ok(Self { title, introduction, notes, ..Self::new(rules.game, Vec::new()) });
        }
        let (kind, how) = if second {
            (NodeKind::And, "How the second player wins")
        } else {
            (NodeKind::Or, "How to win")
        };
        let builder = Builder::new(kind, position, max_nodes, limits);
        let strategy = and_or_tree(rules.game.clone(), builder, |position| {
            let best = prove(position)?.best;
            Ok(best.map(|turn| (turn.clone(), rules.game.after(position, &turn))))
        })?;
        rules.game.check_rule()?;
        let (title, rule) = (format!("{how} {subject}"), rules.summary());
        let introduction = format!("{title}. {rule}\n\n");
        Ok(Self { notes: vec![title.clone(), rule], title, introduction, ..strategy })
    }
}
