//! A winning strategy as an and-or tree.

use std::convert::Infallible;
use std::fmt;

use rustc_hash::FxHashMap;

use super::figure::{Edge, Figure, Shape};
use super::instructions::instructions;
use super::{dot, svg};
use crate::collections::Queue;
use crate::search::{State, winning_successors};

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
    /// If play can return to a state, since the game is then not finite.
    pub fn search<S: State>(state: &S) -> Option<Strategy<S>> {
        let winning = winning_successors(state)?;
        let choose = |state: &S| Ok::<_, Infallible>(winning[state].clone());
        let Ok(strategy) = Strategy::grow(state.clone(), choose, |_, _| Ok(()));
        Some(strategy)
    }
}

/// Whose turn it is at a node of a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// The winner's. One winning move is kept.
    Or,
    /// The opponent's. Every reply is kept.
    And,
}

/// A position in a strategy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node<S> {
    kind: NodeKind,
    state: S,
    children: Vec<usize>,
}

impl<S> Node<S> {
    /// Whose turn it is.
    pub fn kind(&self) -> NodeKind {
        self.kind
    }

    /// The position.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// The places in [`Strategy::nodes`] of the positions one move on. A finished game has none.
    pub fn children(&self) -> &[usize] {
        &self.children
    }
}

/// How the first player wins against every reply. The root is an OR node and the levels
/// alternate. Equal positions share a node. It displays as numbered instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy<S> {
    nodes: Vec<Node<S>>,
}

impl<S> Strategy<S> {
    /// The position that the strategy starts from.
    pub fn root(&self) -> &Node<S> {
        &self.nodes[0]
    }

    /// All nodes, breadth first from the root.
    pub fn nodes(&self) -> &[Node<S>] {
        &self.nodes
    }

    /// The nodes one move on from `node`, which is one of this strategy's.
    pub fn children(&self, node: &Node<S>) -> impl ExactSizeIterator<Item = &Node<S>> {
        node.children.iter().map(|&child| &self.nodes[child])
    }
}

impl<S: State> Strategy<S> {
    /// Walks breadth first from a won `root`. `choose` gives the winning successor of a state, and
    /// `admit` may refuse each state that is met, given the number of nodes so far.
    pub(super) fn grow<E>(
        root: S,
        mut choose: impl FnMut(&S) -> Result<S, E>,
        mut admit: impl FnMut(&S, usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        // A won state is always an OR node and a lost one an AND node, so the state is key enough.
        let mut places = FxHashMap::from_iter([(root.clone(), 0)]);
        let mut waiting = Queue::from([(NodeKind::Or, root)]);
        let mut nodes = Vec::new();
        while let Some((kind, state)) = waiting.pop() {
            let mut link = |kind, child: S| {
                let place = places.get(&child).copied();
                admit(&child, places.len() + usize::from(place.is_none()))?;
                Ok(place.unwrap_or_else(|| {
                    places.insert(child.clone(), places.len());
                    waiting.push((kind, child));
                    places.len() - 1
                }))
            };
            let children = match kind {
                _ if state.is_terminal() => Vec::new(),
                NodeKind::Or => vec![link(NodeKind::And, choose(&state)?)?],
                NodeKind::And => state
                    .successors()
                    .map(|reply| link(NodeKind::Or, reply))
                    .collect::<Result<_, E>>()?,
            };
            nodes.push(Node { kind, state, children });
        }
        Ok(Self { nodes })
    }

    /// The strategy in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        dot::dot(&self.figure(String::new(), |_, _| String::new())).to_string()
    }

    /// The strategy as an SVG picture.
    pub fn to_svg(&self) -> String {
        svg::svg(&self.figure(String::new(), |_, _| String::new())).to_string()
    }

    /// `name` names the move from one state to another.
    pub(super) fn figure(&self, title: String, name: impl Fn(&S, &S) -> String) -> Figure {
        let shape = |node: &Node<S>| Shape {
            label: node.state.to_string(),
            second_player: node.kind == NodeKind::And,
            edges: node
                .children
                .iter()
                .map(|&to| Edge { label: name(&node.state, &self.nodes[to].state), to })
                .collect(),
            ..Shape::default()
        };
        let players = ["You move: one move wins (OR)", "They move: every reply loses (AND)"];
        Figure { title, players, shapes: self.nodes.iter().map(shape).collect() }
    }
}

impl<S: fmt::Display> fmt::Display for Strategy<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        instructions(f, self, |_, to| format!("move to {to}"))
    }
}
